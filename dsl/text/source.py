"""Texts, and places in them."""

from __future__ import annotations

from attrs import field, frozen


@frozen(eq=False)
class Source:
    """The clean text of one file. `path` is how messages name it."""

    path: str
    text: str = field(repr=False)


@frozen(eq=False)
class Span:
    """A stretch of a source, by offsets. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def line_text(self) -> str:
        text = self.source.text
        end = text.find("\n", self.start)
        return text[self.start - self.column + 1 : end if end >= 0 else len(text)]

    @property
    def place(self) -> str:
        return f"{self.source.path}:{self.line}"

    def to(self, other: Span) -> Span:
        return Span(self.source, self.start, other.end)


NOWHERE = Span(Source("(built in)", ""), 0, 0)
