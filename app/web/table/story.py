"""The story so far. Only what has changed is drawn again, and what is new is marked."""

from __future__ import annotations

from collections.abc import Sequence

from nicegui import ui

from houserule.interpreter.campaign.journal import LogEntry
from houserule.web.page.widgets import Text, box, button

_AT_A_TIME = 120
_HEADINGS = ("fight", "round", "end", "evening")


class Story:
    def __init__(self) -> None:
        self._log: Sequence[LogEntry] = ()
        # The paragraphs that are drawn, which are those of the log from `_first` on.
        self._drawn: list[ui.element] = []
        self._first, self._most = 0, _AT_A_TIME
        # The scroller is laid out from the bottom, so it stays there as the story grows.
        with box("story", "section", aria_label="Story", tabindex="0"), box("story-text"):
            self._earlier = button("Show what came before", self._show_earlier).classes("small")
            self._paragraphs = box("paragraphs", role="log")

    def show(self, log: Sequence[LogEntry]) -> None:
        pairs = enumerate(zip(self._log, log, strict=False))
        same = next((at for at, (old, new) in pairs if old != new), min(len(self._log), len(log)))
        if same == len(log) == len(self._log):
            self._earlier.visible = self._first > 0
            return
        for each in self._drawn:
            if "fresh" in each.classes:
                each.classes(remove="fresh")
        self._draw(log, same, is_fresh=bool(self._log) or len(log) == 1)

    def _show_earlier(self) -> None:
        self._most += _AT_A_TIME
        self._draw(self._log, 0, is_fresh=False)

    def _draw(self, log: Sequence[LogEntry], same: int, *, is_fresh: bool) -> None:
        first = max(0, len(log) - self._most)
        first = max(first, self._first) if same > self._first else first
        kept = range(first, same) if first >= self._first else range(0)
        for at, each in enumerate(self._drawn, self._first):
            if at not in kept:
                each.delete()
        self._drawn = [each for each in self._drawn if not each.is_deleted]
        with self._paragraphs:
            for at in range(first + len(self._drawn), len(log)):
                entry = log[at]
                classes = f"told-{entry.kind}" + " fresh" * (is_fresh and at >= same)
                self._drawn.append(
                    Text(entry.text, classes, "h3" if entry.kind in _HEADINGS else "p")
                )
        self._log, self._first, self._earlier.visible = log, first, first > 0
