"""Plays one unattended fight from start to finish, and tells it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Lineup, Ruleset
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.interpreter import state
from houserule.interpreter.odds import stalemate
from houserule.interpreter.runtime.compiler import reachable_in, specialised
from houserule.interpreter.runtime.loop import Fight
from houserule.interpreter.runtime.ports import GivenDice, SeededDice
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.runtime.setup import named_in
from houserule.interpreter.session.results import FightResult, creature_in
from houserule.interpreter.session.session import Session
from houserule.interpreter.state import Scene, Style

if TYPE_CHECKING:
    from houserule.interpreter.odds.optimal import Follower


def tell_fight(
    ruleset: Ruleset,
    lineup: Lineup | Scene,
    seed: int,
    faces: Sequence[int] = (),
    watched: str = "",
) -> FightResult:
    """A scene has its own scenario and policy. A line-up is for one fight under the tactics."""
    if isinstance(lineup, Scene):
        reachable = reachable_in(ruleset, lineup.held(), lineup.scenario)
        session = Session(reachable, SeededDice(seed), lineup.symbols, watched, lineup.scenario)
    else:
        session = Session(Reachable(ruleset, named_in(lineup)), SeededDice(seed), watched=watched)
    program, solved = session.program, _solved_choices(ruleset, lineup, seed, faces)
    _start(session, lineup)
    prover = stalemate.Prover(ruleset, program.scene())

    def play(last_round: int) -> int | None:
        session.story.dice = GivenDice(faces, SeededDice(seed))
        session.chooser.solved = iter(solved)
        winner = session.open(renew=False)
        with program.guarded():
            return session.fight.play(last_round) if winner is None else winner

    winner, is_hopeless = play(stalemate.FIRST_LOOK), False
    if winner is None:
        with program.guarded():
            winner, last_round = stalemate.play_on(program, session.fight, prover)
        is_hopeless = winner is None and prover.is_hopeless()
        if is_hopeless or (winner is None and last_round < program.clock[state.ROUND]):
            _start(session, lineup)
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


def _start(session: Session, lineup: Lineup | Scene) -> None:
    if isinstance(lineup, Scene):
        session.load(lineup)
        session.story.events.clear()
    else:
        session.set_up(lineup)


def _solved_choices(
    ruleset: Ruleset, scene: Lineup | Scene, seed: int, faces: Sequence[int]
) -> list[int]:
    """Those of a side that plays its best, from playing the fight untold with the same dice."""
    if not isinstance(scene, Scene) or Style.BEST not in scene.scenario.styles:
        return []
    from houserule.interpreter.odds.methods import solve_best

    chosen: list[int] = []

    def play(follower: Follower) -> None:
        code, dice = specialised(ruleset, scene), GivenDice(faces, SeededDice(seed))
        program = Program(code, code.enumerating)
        program.load(scene)
        program.globals |= {"WALK": follower, "spent": 0}
        follower.begin(lambda sides: dice.roll(sides, "a roll"))
        # The told fight meets the same fault, and says more about it.
        with suppress(HouseruleError), program.guarded():
            fight = Fight(program)
            winner = fight.open()
            winner = fight.play(limits.ROUNDS) if winner is None else winner
            fight.close(state.NO_WINNER if winner is None else winner)
        chosen[:] = follower.chosen

    if solve_best(ruleset, scene, None, play).interrupted:
        raise KeyboardInterrupt
    return chosen


def _leave_out_what_changed_nothing(session: Session, lineup: Lineup | Scene) -> None:
    """An opening that leads to no fight is not worth telling, unless someone came off worse."""

    def outcome() -> list[object]:
        rows = session.program.rows[1:]
        return [(session.program.standing(row), session.fight.fates(row)) for row in rows]

    scene, events, after = session.program.scene(), session.story.events[:], outcome()
    _start(session, lineup)
    if outcome() == after:
        session.tell_end(state.NO_WINNER, stalemate.HOPELESS)
    else:
        session.load(scene)
        session.story.events[:] = events
