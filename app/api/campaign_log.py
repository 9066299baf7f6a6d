"""A campaign's log as an account to hand to the players."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from houserule.api.campaign import Campaign, live_state_of
from houserule.dsl.text.wording import spaced
from houserule.interpreter.campaign.journal import LogEntry

_MARKDOWN = {"evening": "## {}", "fight": "### {}", "round": "**{}**", "end": "**{}**"}
_MARKDOWN |= {"note": "> {}"}
_PLAIN = {"evening": "\n{}", "fight": "\nA fight: {}", "round": "\n{}", "end": "\n{}\n"}
_PLAIN |= {"note": "Note: {}", "story": "  {}"}


def this_evening(log: Sequence[LogEntry]) -> Sequence[LogEntry]:
    starts = [at for at, entry in enumerate(log) if entry.kind == "evening"]
    return log[starts[-1] :] if starts else log


def account(campaign: Campaign, name: str, *, is_whole: bool) -> tuple[str, str]:
    """The file's name with its ending, and its text: the log, and then how the party stands."""
    name += ".md" * (not os.path.splitext(name)[1])
    log = campaign.log() if is_whole else this_evening(campaign.log())
    party = LogEntry("The party", "evening"), *map(LogEntry, _party(campaign))
    if not name.lower().endswith(".md"):
        lines = (_PLAIN[entry.kind].format(entry.text) for entry in (*log, *party))
        return name, "\n".join((campaign.game.title, *lines)) + "\n"
    lines = (_MARKDOWN.get(e.kind, "{}").format(_escaped(e.text)) for e in (*log, *party))
    return name, "\n\n".join((f"# {_escaped(campaign.game.title)}", *lines)) + "\n"


def _party(campaign: Campaign) -> Iterator[str]:
    for each in (each for each in campaign.status().characters if not each.side):
        yield f"{each.name}: {', '.join((spaced(each.kind), *each.summary))}."
    live = live_state_of(campaign)
    if loot := live.pack(live.program.game).in_words():
        yield f"Loot: {', '.join(loot)}."


def _escaped(text: str) -> str:
    """A name or a note is text, whatever marks it has in it."""
    text = re.sub(r"([\\`*_<>\[\]#|~&])", r"\\\1", text)
    return re.sub(r"^([0-9]*)([-+.)])(?= )", r"\1\\\2", text)
