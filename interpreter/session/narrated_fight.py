"""Plays one unattended fight from start to finish, and tells it."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Lineup, Ruleset
from houserule.interpreter import state
from houserule.interpreter.odds import stalemate
from houserule.interpreter.runtime.ports import GivenDice, SeededDice
from houserule.interpreter.runtime.setup import named_in
from houserule.interpreter.session.results import FightResult, creature_in
from houserule.interpreter.session.session import Session


def tell_fight(
    ruleset: Ruleset, lineup: Lineup, seed: int, faces: Sequence[int] = (), watched: str = ""
) -> FightResult:
    session = Session(Reachable(ruleset, named_in(lineup)), SeededDice(seed), watched=watched)
    program = session.program
    session.set_up(lineup)
    prover = stalemate.Prover(ruleset, program.scene())

    def play(last_round: int) -> int | None:
        session.story.dice = GivenDice(faces, SeededDice(seed))
        winner = session.open(renew=False)
        with program.guarded():
            return session.fight.play(last_round) if winner is None else winner

    winner, is_hopeless = play(stalemate.FIRST_LOOK), False
    if winner is None:
        with program.guarded():
            winner, last_round = stalemate.play_on(program, session.fight, prover)
        is_hopeless = winner is None and prover.is_hopeless()
        if is_hopeless or (winner is None and last_round < program.clock[state.ROUND]):
            session.set_up(lineup)
            play(0 if is_hopeless else last_round)
    why_drawn = stalemate.HOPELESS if winner is None else ""
    session.close(state.NO_WINNER if winner is None else winner, why_drawn)
    if is_hopeless:
        _leave_out_what_changed_nothing(session, lineup)
    return FightResult(
        seed,
        None if winner == state.NO_WINNER else winner,
        program.clock[state.ROUND],
        tuple(session.story.events),
        tuple(creature_in(session, row) for row in program.rows[1:]),
    )


def _leave_out_what_changed_nothing(session: Session, lineup: Lineup) -> None:
    """An opening that leads to no fight is not worth telling, unless someone came off worse."""

    def outcome() -> list[object]:
        rows = session.program.rows[1:]
        return [(session.program.standing(row), session.fight.fates(row)) for row in rows]

    scene, events, after = session.program.scene(), session.story.events[:], outcome()
    session.set_up(lineup)
    if outcome() == after:
        session.tell_end(state.NO_WINNER, stalemate.HOPELESS)
    else:
        session.load(scene)
        session.story.events[:] = events
