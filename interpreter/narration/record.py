"""The record of a narrated fight: a list of events, each with its sentence and its sources."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import Factory, frozen


@frozen
class Origin:
    """Where a rule is written. With `is_change`, where it or something it reads is changed."""

    name: str
    file: str
    line: int
    is_change: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.file}:{self.line})"


@frozen
class Event:
    """One thing that happened, and the sentence that tells it.

    `kind` is round, action, roll, change, gain, lose, say, note, void, cancel, join, leave, why
    or end. `name` is that of the roll, action, counter or trait. `rules` are all that contributed
    to it. Events with the same `paragraph` belong together, as the parts of one attack do.
    """

    kind: str
    text: str
    round: int
    paragraph: int
    name: str = ""
    actor: str | None = None
    target: str | None = None
    rules: tuple[Origin, ...] = ()
    details: Mapping[str, object] = Factory(dict)
