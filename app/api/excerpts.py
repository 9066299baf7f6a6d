"""Finds the text of a declaration, to show beside what is said of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from textwrap import dedent

from attrs import frozen

from houserule.dsl.syntax.lexer import Line, lines_of, nest, opens_block
from houserule.dsl.text.source import Source, Span


@frozen
class Excerpt:
    """A declaration as it is written, from its first line to the end of its block."""

    file: str
    line: int
    text: str

    def covers(self, other: Excerpt) -> bool:
        return self.file == other.file and 0 <= other.line - self.line <= self.text.count("\n")


@lru_cache(maxsize=64)
def _lines(source: Source) -> list[Line]:
    lines = lines_of(source)
    nest(lines)
    return lines


def excerpt_at(span: Span) -> Excerpt | None:
    """The line that a span starts in, with all under it. What is built in has none."""
    lines = (line for line in _lines(span.source) if line.span.start <= span.start < line.span.end)
    return next(map(_excerpt, lines), None)


def comment_above(source: Source, number: int) -> str:
    """The description of what is declared on that line."""
    start = sum(len(each) + 1 for each in source.text.split("\n", number)[: number - 1])
    return next((line.about for line in _lines(source) if line.span.start >= start), "")


def excerpts_of(sources: Iterable[Source], *words: str) -> Iterator[Excerpt]:
    """The declaration that starts with these words, and each change since it was replaced."""
    found: list[Line] = []
    for line in (line for source in sources for line in _lines(source)):
        texts = tuple(word.text for word in line.words)
        verb = texts[0] if texts[0] in ("change", "replace") else ""
        if texts[bool(verb) :][: len(words)] == words:
            found = [*found, line] if verb == "change" else [line]
    return map(_excerpt, found)


def _excerpt(line: Line) -> Excerpt:
    last, text = line, line.source.text
    while last.children and opens_block(last):
        last = last.children[-1]
    start, end = text.rfind("\n", 0, line.span.start) + 1, text.find("\n", last.span.end)
    return Excerpt(
        line.source.path, line.span.line, dedent(text[start : end if end >= 0 else None])
    )
