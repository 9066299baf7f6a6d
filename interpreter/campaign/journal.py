"""The log of a campaign: its story in paragraphs, with the referee's notes."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import Literal

from attrs import frozen

from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.campaign.prompter import Prompter
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.narration.record import Event

EntryKind = Literal["story", "fight", "round", "end", "note", "evening"]
# The kinds of event that a person wrote. They change nothing else, and can still be undone.
WRITTEN = ("remark", "evening")
_KINDS: dict[str, EntryKind] = {
    "fight": "fight",
    "round": "round",
    "end": "end",
    "remark": "note",
    "evening": "evening",
}


@frozen
class LogEntry:
    """One paragraph of a campaign's log. A `fight` or an `evening` heads those that follow it."""

    text: str
    kind: EntryKind = "story"


def entries_of(events: Iterable[Event]) -> tuple[LogEntry, ...]:
    paragraphs = (list(each) for _, each in groupby(events, key=lambda event: event.paragraph))
    return tuple(
        LogEntry(" ".join(event.text for event in each), _KINDS.get(each[0].kind, "story"))
        for each in paragraphs
    )


def note(prompter: Prompter, words: Words) -> None:
    if not words:
        raise UsageError("Say what to note. The form is: note TEXT")
    prompter.live.say(_text(words), "remark")


def evening(prompter: Prompter, words: Words) -> None:
    prompter.live.say(_text(words) or "A new evening", "evening")


def _text(words: Words) -> str:
    return words.as_typed.removeprefix(":").strip()
