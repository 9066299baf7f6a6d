"""Where a cursor stands: what has been written on its line so far, and in what rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import frozen

from houserule.dsl.editor.colours import opens_text
from houserule.dsl.editor.lines import (
    Level,
    Placed,
    following,
    head_of,
    placed_lines,
    read,
    split_heads,
    text_of,
    without_articles,
)
from houserule.dsl.syntax.lexer import Word, words_in
from houserule.dsl.text.source import Source, Span
from houserule.dsl.text.vocabulary import TRIALS

# Stands for the word that is about to be typed, so that even an empty line has a place.
_MARKER = " x"
_LINEUP_CRITERIA = ("holder", *TRIALS)


@frozen(slots=False)
class Cursor:
    """`span` is the word under it, perhaps empty, and `words` are those before it on its line.

    Inside the quotes of a sentence or a criterion, `quoted` is the words since they opened.
    """

    span: Span
    line_level: Level
    words: tuple[Word, ...]
    parents: tuple[Placed, ...]
    above: tuple[Placed, ...]
    quoted: tuple[Word, ...] | None = None

    @cached_property
    def _own(self) -> tuple[list[Sequence[Word]], Level, Sequence[Word]]:
        return split_heads(self.line_level, self.words)

    @cached_property
    def heads(self) -> tuple[Sequence[Word], ...]:
        """What it stands under, outermost first. A head on its own line counts."""
        split = (split_heads(each.level, each.line.words) for each in self.parents)
        over = (head for heads, _, rest in split for head in (*heads, rest) if head)
        return tuple(map(head_of, (*over, *self._own[0])))

    @property
    def part(self) -> str:
        """What is being written after the line's heads: a level other than "step", or "lineup"."""
        _, level, rest = self._own
        first = text_of(rest[0]) if rest else ""
        if self.quoted is not None:
            return "lineup" if first in _LINEUP_CRITERIA else "value"
        if level == "step":
            return "lineup" if first == "given" else "statement"
        return level

    @property
    def phrase(self) -> Sequence[Word]:
        """The words of that part so far."""
        return self._own[2] if self.quoted is None else self.quoted

    @property
    def in_test(self) -> bool:
        return self._own[1] == "step"

    @cached_property
    def expected(self) -> set[str]:
        if self.quoted is not None:
            return following(read("value", self.quoted))
        return following(read(self.line_level, self.words))

    def earlier(self) -> Iterator[Placed]:
        """The lines above, nearest first, whose blocks are still open here."""
        for each in reversed(self.above if self.parents else ()):
            if each.parents and each.parents[-1] in self.parents:
                yield each
            elif not each.parents:
                return


def cursor_at(source: Source, offset: int) -> Cursor | None:
    """None in a comment, a title or a number, where no word of the rules can stand."""
    text = source.text
    end = text.find("\n", offset)
    start, end = text.rfind("\n", 0, offset) + 1, end if end >= 0 else len(text)
    words = list(words_in(source, start, end))
    quoted: list[Word] | None = None
    cut = None
    for word in (each for each in words if each.start < offset):
        if word.sort == "comment":
            return None
        if opens_text(word) or (word.sort == "STRING" and offset < word.end):
            first = words[0].text
            brace = text.rfind("{", word.start, offset)
            inside = word.start if first in _LINEUP_CRITERIA else brace
            if inside < 0 or "}" in text[inside:offset]:
                return None
            cut, stop = word.start, end if opens_text(word) else word.end - 1
            words = quoted = list(words_in(source, inside + 1, stop))
            break
    under = [w for w in words if w.start <= offset <= w.end and w.sort in ("NAME", "INT", "DICE")]
    if under and under[0].sort != "NAME" and offset > under[0].start:
        return None
    named = under and under[0].sort == "NAME"
    span = Span(source, under[0].start, under[0].end) if named else Span(source, offset, offset)
    before = text[: span.start if cut is None else cut]
    # Without its space, the marker is indented just as the word is.
    marker = _MARKER if before[start:].strip() else _MARKER.strip()
    *above, own = placed_lines(Source(source.path, before + marker))
    inner = None if quoted is None else tuple(w for w in quoted if w.end <= span.start)
    said = tuple(without_articles(own.line.words)[:-1])
    return Cursor(span, own.level, said, own.parents, tuple(above), inner)
