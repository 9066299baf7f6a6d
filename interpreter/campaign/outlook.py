"""The odds from a moment of a campaign.

The solver starts between slots. That is this very moment so long as nothing has been rolled or
chosen in the slot under way. Otherwise the fight is played on from here, many times over.
"""

from __future__ import annotations

from contextlib import suppress

from attrs import evolve

from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter import state
from houserule.interpreter.campaign import fights
from houserule.interpreter.campaign.dice_source import Rolling
from houserule.interpreter.campaign.prompter import TO_THE_END, Door, Waiting
from houserule.interpreter.campaign.recording import record
from houserule.interpreter.campaign.saved import Moment
from houserule.interpreter.campaign.script import StaleError
from houserule.interpreter.campaign.stage import Stage
from houserule.interpreter.campaign.table import Table
from houserule.interpreter.odds.estimate import Estimate, Progress
from houserule.interpreter.odds.tally import Tally
from houserule.interpreter.runtime.ports import stream
from houserule.interpreter.state import Scene

# Told fights are slow, so the work is bounded by how much is told: a few seconds' worth.
_MOST_EVENTS = 60_000
_FEWEST_FIGHTS, _MOST_FIGHTS = 30, 2_000
# Streams of the seed that no campaign lives to reach.
_FAR = 2**60


class _Supposing(Rolling):
    """The dice that have fallen are the campaign's. Those to come are not, lest odds tell."""

    def __init__(self, seed: int, number: int, door: Door) -> None:
        super().__init__(seed)
        self._door, self._other = door, stream(seed, _FAR + number).random

    def next_face(self, stage: Stage, sides: int) -> int:
        if not self._door.script.is_fresh:
            return super().next_face(stage, sides)
        stage.cup = evolve(stage.cup, given=())
        return int(self._other() * sides) + 1


def scene_against(table: Table, moment: Moment, seed: int, lineup: str) -> Scene:
    """The party as it is, about to fight a line-up."""
    stage = table.stage
    table.play(moment, seed)
    if not lineup and not stage.others():
        raise UsageError("No fight is going on. Say against whom: odds LINEUP")
    door = table.door(record(stage), Rolling(seed))
    door.auto_until = TO_THE_END
    with stage.program.guarded():
        fights.line_up(stage, lineup)
    return stage.program.scene()


def scene_before_step(table: Table, moment: Moment, seed: int) -> Scene | None:
    """A scene between slots that leads to this very moment with no die or choice, if any does."""
    stage = table.stage
    if any(line.asked for line in moment.pending):
        return None
    table.play(moment, seed)
    now = record(stage)
    door = table.door(evolve(moment, pending=()), Rolling(seed))
    with suppress(UsageError, StaleError, Waiting), stage.program.guarded():
        for line in moment.pending:
            door.command(line)
        start, scene = record(stage), stage.program.scene()
        door = table.door(start, Rolling(seed))
        with suppress(Waiting):
            fights.Steps(door).take()
        if not door.thrown and record(stage) == now:
            return scene
    return None


def sampled(
    table: Table, moment: Moment, seed: int, progress: Progress | None
) -> tuple[Scene, Estimate]:
    """The scene as it is, and how it went on under the tactics with other dice each time."""
    stage = table.stage
    table.play(moment, seed)
    scene, told = stage.program.scene(), 0
    tally: Tally | None = None
    try:
        for number in range(_MOST_FIGHTS):
            one = _play_on(table, moment, seed, number, scene)
            tally = tally + one if tally else one
            told += len(stage.session.story.events) + len(scene.creatures)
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
    stage, program = table.stage, table.stage.program
    door = table.door(moment, Rolling(seed), "/auto")
    door.rolling = _Supposing(seed, number, door)
    steps = fights.Steps(door)
    with program.guarded():
        while stage.fight and stage.fight.phase != "ending":
            steps.take()
        assert stage.fight is not None
        winner = None if stage.fight.called_off else stage.session.fight.winner()
        rows = program.rows[1 : len(scene.creatures) + 1]
        drops = tuple(int(not stage.stands(row)) for row in rows)
        stage.session.fight.close(state.NO_WINNER if winner is None else winner)
        met = [stage.session.fight.fates(row) for row in rows]
    wins = [0] * (len(scene.sides) + 1)
    wins[state.NO_WINNER if winner is None else winner] = 1
    fates = tuple(tuple(int(own[n]) for own in met) for n in range(len(stage.ruleset.fates)))
    return Tally(tuple(wins), program.clock[state.ROUND], drops, fates)
