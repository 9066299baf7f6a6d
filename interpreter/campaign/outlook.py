"""The odds from a moment of a campaign.

The solver starts between slots. That is this very moment so long as nothing has been rolled or
chosen in the slot under way. Otherwise the fight is played on from here, many times over.
"""

from __future__ import annotations

from contextlib import suppress

from attrs import evolve

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter import state
from houserule.interpreter.campaign import fights
from houserule.interpreter.campaign.dice_source import DiceSource
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.prompter import TO_THE_END, Prompter, Waiting
from houserule.interpreter.campaign.recording import record
from houserule.interpreter.campaign.saved import Moment
from houserule.interpreter.campaign.script import StaleError
from houserule.interpreter.campaign.table import Table
from houserule.interpreter.campaign.waits import queued
from houserule.interpreter.odds.estimate import Estimate, Progress
from houserule.interpreter.odds.tally import Tally
from houserule.interpreter.runtime.ports import stream
from houserule.interpreter.state import Scene

# Narrated fights are slow, so the work is bounded by the number of events: a few seconds' worth.
_MOST_EVENTS = 60_000
_FEWEST_FIGHTS, _MOST_FIGHTS = 30, 2_000
# The first stream used for sampling, far beyond any that a campaign's own dice reach.
_FAR = 2**60


class _HypotheticalDice(DiceSource):
    """Replays the dice already rolled, then uses another stream, so odds reveal no future roll."""

    def __init__(self, seed: int, number: int, prompter: Prompter) -> None:
        super().__init__(seed)
        self._prompter, self._other = prompter, stream(seed, _FAR + number).random

    def next_face(self, live: LiveState, sides: int) -> int:
        if not self._prompter.script.is_fresh:
            return super().next_face(live, sides)
        live.dice = evolve(live.dice, given=())
        return self.drawn(live, sides)

    def drawn(self, live: LiveState, sides: int) -> int:
        if not self._prompter.script.is_fresh:
            return super().drawn(live, sides)
        return int(self._other() * sides) + 1


def scene_against(table: Table, moment: Moment, seed: int, lineup: str) -> Scene:
    """The party as it is, about to fight a line-up."""
    table.play(moment, seed)
    live = table.live
    if not lineup and not live.others():
        raise UsageError("No fight is going on. Say against whom: odds LINEUP")
    prompter = table.prompter_at(record(live), DiceSource(seed))
    prompter.auto_until = TO_THE_END
    with live.program.guarded():
        fights.line_up(prompter, lineup)
    if prompter.thrown:
        raise UsageError("The odds are for one line-up. Give a number in place of the dice.")
    return live.program.scene()


def scene_before_step(table: Table, moment: Moment, seed: int) -> Scene | None:
    """A scene between slots that leads to this very moment with no die or choice, if any does."""
    if any(line.asked for line in moment.pending):
        return None
    table.play(moment, seed)
    live = table.live
    now = record(live)
    prompter = table.prompter_at(evolve(moment, pending=()), DiceSource(seed))
    with suppress(UsageError, StaleError, Waiting), live.program.guarded():
        for line in moment.pending:
            prompter.command(line)
        start, scene = record(live), live.program.scene()
        # Odds compile only the rules that those present lead to, and a body outlasts its trait.
        known = Reachable(live.ruleset, scene.held()).waits if start.waiting else {}
        if any(wait not in known.get(wait.queue, ()) for wait, _ in queued(live, start.fight)):
            return None
        prompter = table.prompter_at(start, DiceSource(seed))
        with suppress(Waiting):
            fights.Steps(prompter).take()
        if not prompter.thrown and record(live) == now:
            return scene
    return None


def sampled(
    table: Table, moment: Moment, seed: int, progress: Progress | None
) -> tuple[Scene, Estimate]:
    """The scene as it is, and how it went on under the tactics with other dice each time."""
    table.play(moment, seed)
    live = table.live
    scene, told = live.program.scene(), 0
    tally: Tally | None = None
    try:
        for number in range(_MOST_FIGHTS):
            one = _play_on(table, moment, seed, number, scene)
            tally = tally + one if tally else one
            told += len(live.session.story.events) + len(scene.creatures)
            if told > _MOST_EVENTS and number + 1 >= _FEWEST_FIGHTS and number % 10 == 9:
                break
            if progress:
                progress(min(told, _MOST_EVENTS), _MOST_EVENTS)
    except KeyboardInterrupt:
        if tally is None:
            raise
        return scene, tally.estimate(interrupted=True)
    assert tally is not None
    return scene, tally.estimate()


def _play_on(table: Table, moment: Moment, seed: int, number: int, scene: Scene) -> Tally:
    live, program = table.live, table.live.program
    prompter = table.prompter_at(moment, DiceSource(seed), "/auto")
    prompter.dice_source = _HypotheticalDice(seed, number, prompter)
    steps = fights.Steps(prompter)
    with program.guarded():
        while live.fight and live.fight.phase != "ending":
            steps.take()
        assert live.fight is not None
        winner = None if live.fight.called_off else live.session.fight.winner()
        rows = program.rows[1 : len(scene.creatures) + 1]
        drops = tuple(int(not live.stands(row)) for row in rows)
        live.session.fight.close(state.NO_WINNER if winner is None else winner)
        met = [live.session.fight.fates(row) for row in rows]
    wins = [0] * (len(scene.sides) + 1)
    wins[state.NO_WINNER if winner is None else winner] = 1
    fates = tuple(tuple(int(own[n]) for own in met) for n in range(len(live.ruleset.fates)))
    return Tally(tuple(wins), program.clock[state.ROUND], drops, fates)
