"""Text as an editor holds it, and the way to and from the clean text that the language reads."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import evolve, frozen

from houserule.dsl.text.decode import clean
from houserule.dsl.text.diagnostics import Diagnostic
from houserule.dsl.text.source import Source

# Editors end a line only at these, though `decode` knows more line ends.
_LINE_END = re.compile("\r\n|[\r\n]")
# Text that cleaning leaves alone, a line end or a terminal's colour code, or else one character.
_PIECE = re.compile(
    r"(?P<plain>[\t\n -~]+(?![^\x00-\x7f]))|(?P<whole>\r+\n|[\r\n]|\x1b\[[0-9;]*m)|.", re.DOTALL
)


@frozen
class Place:
    """A stretch of one line. `line` and `column` count from 1, and columns are code points."""

    line: int
    column: int
    length: int


class Buffer:
    def __init__(self, text: str, path: str = "") -> None:
        self.text = text
        self.source = Source(path, clean(text))
        self._lines = [0, *(found.end() for found in _LINE_END.finditer(text))]
        self._clean_lines = [0, *(found.end() for found in re.finditer("\n", self.source.text))]
        # For each clean character, where what it was made from starts and ends.
        self._starts: Sequence[int] = range(len(text) + 1)
        self._ends: Sequence[int] = range(1, len(text) + 2)
        if self.source.text != text:
            origins = [*_origins(text), (len(text), len(text) + 1)]
            self._starts, self._ends = zip(*origins, strict=True)

    def line(self, number: int) -> str:
        """One line, without its line end. Past the last there are only empty ones."""
        if not 1 <= number <= len(self._lines):
            return ""
        end = self._lines[number] if number < len(self._lines) else None
        return self.text[self._lines[number - 1] : end].rstrip("\r\n")

    @property
    def end(self) -> Place:
        return Place(len(self._lines), len(self.text) - self._lines[-1] + 1, 0)

    def place(self, start: int, end: int) -> Place:
        """Where the editor shows this stretch of the clean text, up to the end of its line."""
        last = len(self._starts) - 1
        first = self._starts[min(start, last)]
        line = bisect_right(self._lines, first)
        stop = self._ends[min(end - 1, last)] if end > start else first
        line_end = self._lines[line] if line < len(self._lines) else len(self.text)
        length = len(self.text[first : min(stop, line_end)].rstrip("\r\n"))
        return Place(line, first - self._lines[line - 1] + 1, length)

    def offset(self, line: int, column: int) -> int:
        """Where in the clean text a cursor stands. One past its line's end stands at the end."""
        if line > len(self._lines):
            return len(self.source.text)
        within = min(column - 1, len(self.line(line)))
        return bisect_left(self._starts, self._lines[line - 1] + within)

    def placed(self, diagnostic: Diagnostic) -> Diagnostic:
        """A diagnostic of the clean text, moved to where the editor shows what it is about."""
        line = min(diagnostic.line, len(self._clean_lines))
        start = self._clean_lines[line - 1] + diagnostic.column - 1
        place = self.place(start, start + diagnostic.length)
        return evolve(
            diagnostic,
            line=place.line,
            column=place.column,
            length=max(1, place.length),
            line_text=self.line(place.line),
        )


def _origins(text: str) -> Iterator[tuple[int, int]]:
    """For each clean character in turn, its share of the run that it was made from."""
    for start, end in _runs(text):
        cuts = [min(start + index, end) for index in range(len(clean(text[start:end])))]
        yield from pairwise((*cuts, end))


def _runs(text: str) -> Iterator[tuple[int, int]]:
    """Cuts a text wherever the two sides can be cleaned apart."""
    start = 0
    for piece in _PIECE.finditer(text):
        alone = bool(piece["plain"] or piece["whole"])
        if alone or not _joins(text[start : piece.start()], piece[0]):
            yield start, piece.start()
            start = piece.start()
        if alone:
            yield piece.span()
            start = piece.end()
    yield start, len(text)


def _joins(cluster: str, character: str) -> bool:
    if not cluster or clean(cluster[0]) in ("", "\n"):
        return False
    made = clean(character)
    return (
        not made
        or bool(unicodedata.combining(made[0]))
        or clean(cluster + character) != clean(cluster) + made
    )
