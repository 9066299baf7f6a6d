"""Plays one unattended fight from start to finish, and tells it."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Lineup, Ruleset
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.odds.stalemate import Sightings, Stalemates
from houserule.interpreter.runtime.ports import GivenDice, SeededDice
from houserule.interpreter.runtime.setup import named_in
from houserule.interpreter.session.results import FightResult, creature_in
from houserule.interpreter.session.session import Session

_HOPELESS = "neither side can ever win"


def tell_fight(
    ruleset: Ruleset, lineup: Lineup, seed: int, faces: Sequence[int] = (), watched: str = ""
) -> FightResult:
    session = Session(
        Reachable(ruleset, named_in(lineup)), GivenDice(faces, SeededDice(seed)), watched=watched
    )
    session.set_up(lineup)
    start = session.program.scene()
    stalemates = Stalemates(ruleset, start)
    winner, why_drawn = play_out(session, session.open(renew=False), stalemates)
    if why_drawn and stalemates.is_hopeless(start):
        # There is no point in telling rounds that could never have led anywhere.
        session.set_up(lineup)
        session.tell_end(winner, _HOPELESS)
    else:
        session.close(winner, why_drawn)
    program = session.program
    return FightResult(
        seed,
        None if winner == state.NO_WINNER else winner,
        program.clock[state.ROUND],
        tuple(session.story.events),
        tuple(creature_in(session, row) for row in program.rows[1:]),
    )


def play_out(session: Session, winner: int | None, stalemates: Stalemates) -> tuple[int, str]:
    """Play on to the end. Returns the winner, and for a fight that was called off, the reason."""
    program, clock = session.program, session.program.clock
    seen = Sightings()
    while winner is None:
        if clock[state.SLOT] == 0 and clock[state.ROUND] >= limits.ROUNDS:
            return state.NO_WINNER, "that is the limit"
        winner = session.step()
        over = clock[state.ROUND] - state.ROUNDS_BEFORE_LOOKING
        is_time = clock[state.SLOT] == 0 and over >= 0 and over % state.ROUNDS_BETWEEN_LOOKS == 0
        if winner is None and is_time and stalemates.is_stuck(program, seen):
            return state.NO_WINNER, _HOPELESS
    return winner, ""
