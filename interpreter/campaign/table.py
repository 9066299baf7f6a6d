"""From one moment of a campaign and one line to the next moment."""

from __future__ import annotations

from functools import partial

from attrs import evolve, frozen

from houserule.dsl.model.declarations import Ruleset
from houserule.interpreter import state
from houserule.interpreter.campaign import fights
from houserule.interpreter.campaign.approval import Approval
from houserule.interpreter.campaign.commands import Dispatch
from houserule.interpreter.campaign.dice_source import Rolling
from houserule.interpreter.campaign.options import described
from houserule.interpreter.campaign.prompter import Cancelled, Door, Waiting
from houserule.interpreter.campaign.recording import record
from houserule.interpreter.campaign.restoring import restore
from houserule.interpreter.campaign.saved import Line, Moment
from houserule.interpreter.campaign.script import Script, StaleError
from houserule.interpreter.campaign.stage import Stage
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.ports import Question


@frozen
class Outcome:
    """`set_aside` is what was said in the step under way, and that edited rules do not ask for."""

    moment: Moment
    events: tuple[Event, ...]
    question: Question | None
    set_aside: tuple[Line, ...] = ()


class Table:
    """After `play`, its `stage` is as that left things, even in the middle of a turn."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.stage = Stage(ruleset)
        self.approval = Approval(self.stage)

    def play(self, moment: Moment, seed: int, said: str | None = None) -> Outcome:
        """Go on until a person is needed. With nothing `said`, the step under way is told again."""
        set_aside: list[Line] = []
        while True:
            try:
                return evolve(self._play(moment, seed, said), set_aside=tuple(set_aside))
            except StaleError as stale:
                set_aside.append(stale.line)
                lines = tuple(line for line in moment.pending if line is not stale.line)
                moment = evolve(moment, pending=lines)
            except Cancelled as cancelled:
                given_up, *later = moment.pending[cancelled.start :]
                # What the referee ruled in the meantime still stands.
                lines = (*moment.pending[: cancelled.start], *(x for x in later if not x.asked))
                outcome = self.play(evolve(moment, pending=lines), seed)
                told = Event("table", f"Given up: {given_up.said}", 0, 0)
                return evolve(outcome, events=(told,))

    def door(self, moment: Moment, rolling: Rolling, said: str | None = None) -> Door:
        """Set the stage as it was at a moment, with what was pending still to be played."""
        stage = self.stage
        restore(stage, moment)
        stage.offer = None
        stage.session.story.events.clear()
        script = Script(moment.pending, said, stage.session.story.events)
        door = Door(stage, script, rolling, Dispatch())
        stage.session.picks.approves = partial(self.approval.approves, door)
        return door

    def _play(self, moment: Moment, seed: int, said: str | None) -> Outcome:
        stage, question = self.stage, None
        door = self.door(moment, Rolling(seed), said)
        steps, script = fights.Steps(door), door.script
        try:
            with stage.program.guarded():
                while self._go_on(door, steps):
                    door.next_step()
                    self._stop_auto(door)
                    if not door.is_auto:
                        # Every step starts from what a save would hold, so a replay cannot differ.
                        moment = record(stage)
                        restore(stage, moment)
        except Waiting as waiting:
            question = described(stage, waiting.question)
        events = tuple(stage.session.story.events[script.known :])
        return Outcome(evolve(moment, pending=tuple(script.kept)), events, question)

    def _go_on(self, door: Door, steps: fights.Steps) -> bool:
        stage, script = self.stage, door.script
        if stage.fight:
            steps.take()
            return True
        line = script.old.popleft() if script.old else None
        if line is None and (said := script.take_new()) is not None:
            line = Line(said)
        if line is None:
            return False
        if line.asked:
            raise StaleError(line)
        door.command(line)
        if not stage.fight:
            fights.tidy(stage)
        return True

    def _stop_auto(self, door: Door) -> None:
        clock, fight = self.stage.program.clock, self.stage.fight
        if door.auto_until is not None:
            is_due = clock[state.ROUND] >= door.auto_until and not clock[state.SLOT]
            if fight is None or is_due:
                door.auto_until = None
