"""Prints the events of a fight as a story."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from houserule.cli import output

if TYPE_CHECKING:
    from houserule.interpreter.narration.record import Event


def print_story(events: Iterable[Event], explain: bool = False) -> None:
    for (_, is_why), group in groupby(
        events, key=lambda event: (event.paragraph, event.kind == "why")
    ):
        paragraph = list(group)
        first = paragraph[0]
        if first.kind in ("round", "end"):
            output.line()
            output.paragraph(first.text, style="bold")
        elif is_why:
            for event in paragraph:
                output.paragraph(
                    f"? {event.text}", 2, "green" if event.details["fired"] else "yellow"
                )
        elif explain:
            for index, event in enumerate(paragraph):
                output.paragraph(event.text, 4 if index else 2)
                if event.rules:
                    output.paragraph(", ".join(map(str, event.rules)), 8, "dim")
        else:
            output.paragraph(" ".join(event.text for event in paragraph), 2)
