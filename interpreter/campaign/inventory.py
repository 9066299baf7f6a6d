"""Lists who carries what, and the room that is left."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.model.declarations import BanRole
from houserule.interpreter import state
from houserule.interpreter.campaign.live_state import PARTY, LiveState
from houserule.interpreter.campaign.lots import holders
from houserule.interpreter.campaign.prompter import Prompter, Shown
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.program import Row

_MOST_ROOM = 100


def inventory(prompter: Prompter, words: Words) -> None:
    live, form = prompter.live, "inventory [NAME]"
    rows = holders(live, words.rest, form) if words.rest.lower() not in ("", "party") else []
    is_held = (r for r in live.program.line if live.get(r, state.SIDE) == PARTY or [*live.pack(r)])
    raise Shown(*(contents(live, row) for row in rows or [*is_held, live.program.game]))


def contents(live: LiveState, row: Row) -> str:
    if row is live.program.game:
        return f"Loot: {', '.join(live.pack(row).in_words()) or 'none'}."
    room = room_for(live, row)
    more = "" if room is None else f" Room for {room} more." if room else " No room for more."
    return f"{live.name(row)}: {', '.join(carried(live, row)) or 'nothing'}.{more}"


def carried(live: LiveState, row: Row) -> Iterator[str]:
    """The traits that are of one kind with the nameable one, and then the things."""
    bundles, kind = live.ruleset.bundles, None
    if live.nameable:
        kind = bundles[live.nameable].family[1]
    for name in live.program.reachable.traits() if kind not in (None, "trait") else ():
        if kind in bundles[name].family and (copies := live.unnamed(row, name)):
            yield live.ruleset.title(name) + f" x{copies}" * (copies > 1)
    yield from live.pack(row).in_words()


def room_for(live: LiveState, row: Row) -> int | None:
    """How many more things the rules allow it, if there is an end to that."""
    trait, program = live.nameable, live.program
    bans = program.reachable.bans(BanRole.GAINING, trait) if trait else ()
    tests = [program.function(entries.ban_holds, ban, trait) for ban in bans]
    if not tests:
        return None
    held = live.get(row, state.holds(trait))
    try:
        for room in range(_MOST_ROOM):
            live.put(row, state.holds(trait), held + room)
            if any(test(row) for test in tests):
                return room
        return None
    finally:
        live.put(row, state.holds(trait), held)
