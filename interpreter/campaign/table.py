"""From one moment of a campaign and one line to the next moment."""

from __future__ import annotations

from functools import partial

from attrs import evolve, frozen

from houserule.dsl.model.declarations import Ruleset
from houserule.interpreter import state
from houserule.interpreter.campaign import fights
from houserule.interpreter.campaign.approval import Approval, Reviewed
from houserule.interpreter.campaign.commands import Dispatcher
from houserule.interpreter.campaign.dice_source import DiceSource
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.options import described
from houserule.interpreter.campaign.prompter import Cancelled, Prompter, Shown, Waiting
from houserule.interpreter.campaign.recording import record
from houserule.interpreter.campaign.restoring import restore
from houserule.interpreter.campaign.saved import Line, Moment
from houserule.interpreter.campaign.script import Script, StaleError
from houserule.interpreter.campaign.styles import STYLED, UNSTYLED, UnstyledError
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.ports import Question
from houserule.interpreter.state import Scenario


@frozen
class Outcome:
    """`set_aside` has the pending lines that were dropped because edited rules reject them.

    `events` are those that are new. `finished` has all those of the steps that have now ended, and
    `under_way` all those of the step that waits, which can still be played again otherwise.
    """

    moment: Moment
    events: tuple[Event, ...]
    question: Question | None
    finished: tuple[Event, ...] = ()
    under_way: tuple[Event, ...] = ()
    set_aside: tuple[Line, ...] = ()


class Table:
    """After `play`, `live` holds the state where it stopped, even in the middle of a turn.

    It can be another `LiveState` than before.
    """

    def __init__(self, ruleset: Ruleset, is_guided: bool = False) -> None:
        self._compile(ruleset, is_guided, UNSTYLED)

    def _compile(self, ruleset: Ruleset, is_guided: bool, scenario: Scenario) -> None:
        self.live = LiveState(ruleset, is_guided, scenario)
        self.approval = Approval(self.live)

    def play(self, moment: Moment, seed: int, said: str | None = None) -> Outcome:
        """Run until input is needed. With nothing `said`, the current step is narrated again."""
        set_aside: list[Line] = []
        while True:
            try:
                return evolve(self._play(moment, seed, said), set_aside=tuple(set_aside))
            except UnstyledError:
                self._compile(self.live.ruleset, self.live.is_guided, STYLED)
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
            except Shown as shown:
                said_so = (Event("table", text, 0, -at) for at, text in enumerate(shown.args))
                return evolve(self.play(moment, seed), events=tuple(said_so))

    def prompter_at(
        self, moment: Moment, dice_source: DiceSource, said: str | None = None
    ) -> Prompter:
        """Restore a moment, and return a prompter that will replay its pending lines."""
        live = self.live
        restore(live, moment)
        live.offer = live.session.asking.asker = None
        live.session.story.events.clear()
        script = Script(moment.pending, said, live.session.story.events)
        prompter = Prompter(live, script, dice_source, Reviewed(Dispatcher(), self.approval))
        self.approval.begin()
        live.session.picks.approves = partial(self.approval.approves, prompter)
        return prompter

    def _play(self, moment: Moment, seed: int, said: str | None) -> Outcome:
        live, question, ended = self.live, None, 0
        prompter = self.prompter_at(moment, DiceSource(seed), said)
        steps, script = fights.Steps(prompter), prompter.script
        try:
            with live.program.guarded():
                while self._go_on(prompter, steps):
                    self.approval.review()
                    prompter.next_step()
                    self._stop_auto(prompter)
                    if not prompter.is_auto:
                        # Every step starts from what a save would hold, so a replay cannot differ.
                        moment, ended = record(live), len(live.session.story.events)
                        restore(live, moment)
                        self.approval.begin()
        except Waiting as waiting:
            question = described(live, waiting.question)
        told = tuple(live.session.story.events)
        moment = evolve(moment, pending=tuple(script.kept))
        finished, under_way = (
            tuple(event for event in part if event.text not in live.unlogged)
            for part in (told[:ended], told[ended:])
        )
        return Outcome(moment, told[script.known :], question, finished, under_way)

    def _go_on(self, prompter: Prompter, steps: fights.Steps) -> bool:
        live, script = self.live, prompter.script
        if live.fight:
            steps.take()
            return True
        line = script.old.popleft() if script.old else None
        if line is None and (said := script.take_new()) is not None:
            line = Line(said)
        if line is None:
            return False
        if line.asked:
            raise StaleError(line)
        prompter.command(line)
        if not live.fight:
            fights.reset_between_fights(live)
        return True

    def _stop_auto(self, prompter: Prompter) -> None:
        clock, fight = self.live.program.clock, self.live.fight
        if prompter.auto_until is not None:
            is_due = clock[state.ROUND] >= prompter.auto_until and not clock[state.SLOT]
            if fight is None or is_due:
                prompter.auto_until = None
