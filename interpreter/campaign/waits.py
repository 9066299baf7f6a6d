"""The bodies that wait for the end of a round or a fight, or are delayed, to and from a save.

No other event lasts from one step to the next. `state.waiting` describes the cells.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from houserule.dsl.model.terms import DELAYED, Wait
from houserule.interpreter import state
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.saved import Clock
from houserule.interpreter.state import Column, Sheet, tables

# A body, with a cell for each name that it keeps.
Queued = tuple[Wait, Mapping[str, int]]


def _under_way(live: LiveState, fight: Clock | None) -> list[str]:
    events = [DELAYED]
    if fight and fight.phase != "opening":
        events += ("fight", "round") if fight.slot else ("fight",)
    return [event for event in events if event in live.program.reachable.waits]


def queued(live: LiveState, fight: Clock | None) -> Iterator[Queued]:
    """Those of each event are in the order in which they will run."""
    program = live.program

    def cell(place: int, event: str, *part: str) -> int:
        return tables.entry(live.get(program.game, state.waiting(event, *part)), place, 0)

    for event in _under_way(live, fight):
        waits = {wait.key: wait for wait in program.reachable.waits[event]}
        for place in range(1, live.get(program.game, state.waiting(event))):
            wait = waits[program.symbols.name(cell(place, event, ""))]
            yield wait, {name: cell(place, event, wait.key, name) for name, _ in wait.kept}


def sheet_for(live: LiveState, fight: Clock | None, bodies: Iterable[Queued]) -> Sheet:
    """The cells of the game's row that queue these bodies."""
    ends = dict.fromkeys(_under_way(live, fight), 1)
    found: dict[Column, state.Table] = {}
    for wait, kept in (each for each in bodies if each[0].queue in ends):
        cells = {state.waiting(wait.queue, wait.key, name): cell for name, cell in kept.items()}
        cells[state.waiting(wait.queue, "")] = live.program.symbols.number(wait.key)
        for column, cell in cells.items():
            found[column] = tables.with_entry(found.get(column, ()), ends[wait.queue], cell, 0)
        ends[wait.queue] += 1
    ends = {queue: end for queue, end in ends.items() if (queue, end) != (DELAYED, 1)}
    return {**found, **{state.waiting(event): end for event, end in ends.items()}}
