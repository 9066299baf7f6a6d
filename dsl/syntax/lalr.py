"""Feeds lines to Lark's parser, deciding for each word whether it is a keyword or a name.

A word is a keyword if the parser can take it as one just there. If the line then fails, it is
tried again with some of its keywords read as names. So `first`, `order` and `step` can all be
names, and a keyword added later cannot break a name that someone has chosen. Before that, it
is tried without its articles.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import cache
from itertools import combinations, islice, pairwise
from typing import Any, cast

from attrs import evolve, frozen
from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from houserule.dsl.syntax.lexer import Line, Word, opens_block
from houserule.dsl.text.vocabulary import ARTICLES, RESERVED
from houserule.grammar import build_parser

_COMPARISONS = frozenset({"<", "<=", ">", ">="})
_MOST_RETRIES = 60
_cache_file: str | None = None


def cache_parser_in(path: str | None) -> None:
    """Name a private file in which the built parser may be kept between runs."""
    global _cache_file
    _cache_file = path


@cache
def _lark() -> Lark:
    return build_parser(cache_file=_cache_file)


@cache
def terminals() -> dict[str, str]:
    """The name that Lark gave to each keyword and mark."""
    named = {t.pattern.value: t.name for t in _lark().terminals if t.pattern.type == "str"}
    return named | dict.fromkeys(_COMPARISONS, "COMPARE")


@frozen
class Failure:
    """Where the parser stopped: at `line.words[index]`, or past the last word at the line's end."""

    line: Line
    index: int
    # The parser as it stood before the line, and where it stopped.
    before: InteractiveParser
    parser: InteractiveParser

    def expected(self) -> set[str]:
        """Keywords and marks as they are written; otherwise NAME, INT, DICE, STRING or _NL."""
        written = {name: text for text, name in terminals().items()}
        accepted = self.parser.accepts()  # type: ignore[no-untyped-call]
        return {written.get(name, name) for name in accepted}

    def is_repaired_by(self, line: Line) -> bool:
        """Whether another line would parse in the place of this one."""
        return not isinstance(_read(self.before, line, set(), "_NL"), Failure)


def parse_block(top: Line, start: str, reinterpreted: set[int]) -> Tree[Token] | Failure:
    """Parse a line and those under it.

    `reinterpreted` gathers the offsets of keywords read as names, and of skipped articles.
    """
    end = "_NL" if start == "declaration" else "$END"
    with suppress(UnexpectedToken):
        return _tree(top, start, reinterpreted)
    # A parser that builds nothing can be copied cheaply, so each line is tried on its own.
    parser = _lark().parse_interactive(start=start)
    state = parser.parser_state
    state.parse_conf = copy(state.parse_conf)
    state.parse_conf.callbacks = {}
    for line, closed in _flattened(top):
        if isinstance(result := _read(parser, line, reinterpreted, end), Failure):
            return result
        parser = result
        for _ in range(closed):
            parser.feed_token(_token("_DEDENT", "", line.words[-1]))
    return _tree(top, start, reinterpreted)


def _tree(top: Line, start: str, reinterpreted: set[int]) -> Tree[Token]:
    parser = _lark().parse_interactive(start=start)
    for line, closed in _flattened(top):
        for _ in _feed(parser, line, reinterpreted, "_NL" if start == "declaration" else ""):
            pass
        for _ in range(closed):
            parser.feed_token(_token("_DEDENT", "", line.words[-1]))
    tree: Tree[Token] = parser.feed_token(_token("$END", "", top.words[-1]))
    return tree


def _flattened(line: Line, closed: int = 0) -> Iterator[tuple[Line, int]]:
    """Each line in turn, with the number of blocks that end with it."""
    children = line.children if opens_block(line) else []
    closed += opens_block(line)
    yield line, 0 if children else closed
    for child in children:
        yield from _flattened(child, closed if child is children[-1] else 0)


def _read(
    before: InteractiveParser, line: Line, reinterpreted: set[int], end: str
) -> InteractiveParser | Failure:
    """The parser after a line, in the first reading of it that parses."""
    first = _attempt(before, line, reinterpreted, end)
    if not isinstance(first, Failure):
        return first
    if articles := _articles(line) - reinterpreted:
        bare = _attempt(before, line, reinterpreted | articles, end)
        if not isinstance(bare, Failure) or bare.index > first.index + 1:
            reinterpreted |= articles
            return _read(before, line, reinterpreted, end)
    doubtful = _ambiguous_keywords(line, first.index, reinterpreted)[::-1]
    readings = (set(some) for size in (1, 2, 3) for some in combinations(doubtful, size))
    for names in islice(readings, _MOST_RETRIES):
        if not isinstance(after := _attempt(before, line, reinterpreted | names, end), Failure):
            reinterpreted |= names
            return after
    return first


def _attempt(
    before: InteractiveParser, line: Line, reinterpreted: set[int], end: str
) -> InteractiveParser | Failure:
    parser = before.copy(deepcopy_values=False)  # type: ignore[no-untyped-call]
    fed = 0
    try:
        for _ in _feed(parser, line, reinterpreted, end):
            fed += 1
    except UnexpectedToken:
        return Failure(line, fed, before, parser)
    return cast(InteractiveParser, parser)


def _feed(
    parser: InteractiveParser, line: Line, reinterpreted: set[int], end: str
) -> Iterator[None]:
    """Yields once for each word that the parser takes."""
    last = line.words[-1]
    for index, word in enumerate(line.words, 1):
        is_name = word.text == "half" and not _starts_a_value(line.words[index : index + 2])
        terminal = word.sort if is_name else _terminal(parser, word, reinterpreted)
        if word.start not in reinterpreted or word.text in terminals():
            parser.feed_token(_token(terminal, word.text, word))
        yield
        if terminal == "GIVEN" and (rest := line.words[index:]):
            text = " ".join(each.text for each in rest)
            parser.feed_token(_token("LINEUP", text, evolve(last, start=rest[0].start)))
            break
    if end:
        parser.feed_token(_token(end, "", last))
    if end == "_NL" and opens_block(line):
        parser.feed_token(_token("_INDENT", "", last))


def _starts_a_value(words: list[Word]) -> bool:
    """`half` is a keyword only before a value, since a line may often have it as a name."""
    if [(word.sort, word.text) for word in words[1:]] == [("mark", ".")]:
        return words[0].sort == "NAME"
    return any(
        word.text in ("my", "roll")
        or (word.sort in ("NAME", "INT") and word.text not in terminals())
        for word in words[:1]
    )


def _articles(line: Line) -> set[int]:
    found = set()
    for (before, word), after in zip(pairwise(line.words), line.words[2:], strict=False):
        is_filler = word.text in ARTICLES or (before.text, word.text) == ("for", "each")
        # `once a day` has a message of its own.
        counts = before.text in ("once", "twice", "times")
        if is_filler and word.sort == "NAME" and after.sort in ("NAME", "DICE") and not counts:
            found.add(word.start)
    return found


def _ambiguous_keywords(line: Line, index: int, reinterpreted: set[int]) -> tuple[int, ...]:
    return tuple(
        word.start
        for word in line.words[: index + 1]
        if word.sort == "NAME"
        and word.text in terminals()
        and word.text not in RESERVED
        and word.start not in reinterpreted
    )


def _terminal(parser: InteractiveParser, word: Word, reinterpreted: set[int]) -> str:
    if word.sort == "mark":
        # `..` is a mark only in a line-up.
        return terminals().get(word.text, "stray")
    if word.sort == "NAME" and word.start not in reinterpreted:
        keyword = terminals().get(word.text)
        choices = parser.choices()  # type: ignore[no-untyped-call]
        if keyword and (word.text in RESERVED or keyword in choices):
            return keyword
    return word.sort


def _token(terminal: str, text: str, word: Word) -> Token:
    return Token(terminal, text, word.start, 1, 1, 1, 1, word.end)


@cache
def parse_table() -> Any:
    """The LALR table, for an editor that follows a line a word at a time."""
    return _lark().parse_interactive(start="value").parser_state.parse_conf.parse_table
