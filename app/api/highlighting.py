"""Colours for rule text, whether or not it is whole and right."""

from __future__ import annotations

from attrs import frozen

from houserule.api.loading import keep_the_parser
from houserule.dsl.editor.buffer import Buffer
from houserule.dsl.editor.colours import Kind, colours


@frozen
class Token:
    """A stretch of one line of the text as it was given.

    `line` and `column` count from 1. A column is one character as Python counts them, so a tab is
    one, and so is an emoji that takes two units in UTF-16.
    """

    line: int
    column: int
    length: int
    kind: Kind


def highlight(text: str) -> tuple[Token, ...]:
    """The words of rule text in order, none overlapping. It needs no game, and never fails."""
    keep_the_parser()
    buffer = Buffer(text)
    places = ((buffer.place(start, end), kind) for start, end, kind in colours(buffer.source))
    return tuple(Token(at.line, at.column, at.length, kind) for at, kind in places if at.length)
