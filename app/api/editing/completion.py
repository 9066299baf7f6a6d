"""The words that can be written where a cursor stands."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import frozen

from houserule.api.editing.analysis import Analysis
from houserule.api.files import Found, RuleText
from houserule.dsl.editor.buffer import Buffer, Place
from houserule.dsl.editor.completion import candidates
from houserule.dsl.editor.cursor import cursor_at
from houserule.dsl.editor.symbols import Index, Symbol


@frozen
class Completions:
    """What can be written in place of the word at `place`, the likeliest first.

    `is_wanted` is whether the line has begun and cannot end here.
    """

    place: Place
    symbols: tuple[Symbol, ...]
    is_wanted: bool = False


def completions(buffer: Buffer, line: int, column: int, indexes: Iterable[Index]) -> Completions:
    """From each game that the text may be for. None is looked at where no word can stand."""
    offset = buffer.offset(line, column)
    if (cursor := cursor_at(buffer.source, offset)) is None:
        return Completions(buffer.place(offset, offset), ())
    symbols: dict[str, Symbol] = {}
    for index in indexes:
        for symbol in candidates(index, cursor):
            symbols.setdefault(symbol.name, symbol)
    # A half-typed name counts as declared, and must not be offered as its own completion.
    others = tuple(each for each in symbols.values() if not each.is_at(cursor.span))
    is_wanted = bool(cursor.phrase) and not {"_NL", ":"} & cursor.expected
    return Completions(buffer.place(cursor.span.start, cursor.span.end), others, is_wanted)


def completions_in(layers: Sequence[Found], file: RuleText, line: int, column: int) -> Completions:
    """For one file of a game whose layers are known."""
    index = Index(Analysis(tuple(layers), has_game=True).names)
    return completions(Buffer(file.text, file.name), line, column, [index])
