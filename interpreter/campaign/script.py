"""The lines that a run plays from: those said before, and then the one said just now."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.campaign.saved import Line
from houserule.interpreter.narration.record import Event


class StaleError(Exception):
    """A line that was said before no longer fits, since the rules were edited."""

    def __init__(self, line: Line) -> None:
        self.line = line


class Script:
    def __init__(self, old: Iterable[Line], new: str | None, events: list[Event]) -> None:
        self.old, self._new, self._events = deque(old), new, events
        # What has been said since the last moment between steps.
        self.kept: list[Line] = []
        # Whether the new line has been reached, and how much had been told by then.
        self.is_fresh = False
        self.known = 0

    def take_new(self) -> str | None:
        said, self._new = self._new, None
        if said is not None:
            self.is_fresh, self.known = True, len(self._events)
        return said

    @contextmanager
    def reporting_stale(self, line: Line) -> Iterator[None]:
        try:
            yield
        except UsageError:
            if self.is_fresh:
                raise
            raise StaleError(line) from None

    def next_step(self) -> None:
        """Answers belong to the step in which they were given. Commands hold for any."""
        if self.old and self.old[0].asked:
            raise StaleError(self.old[0])
        self.kept = []
