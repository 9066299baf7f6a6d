"""A narrated program with its story, dice and chooser. Fights, tests and campaigns run on it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from attrs import evolve

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Lineup
from houserule.dsl.text.wording import counted, listed
from houserule.interpreter import state
from houserule.interpreter.ir.operations import Decision
from houserule.interpreter.lowering import entries
from houserule.interpreter.narration.story import Story
from houserule.interpreter.runtime.compiler import General
from houserule.interpreter.runtime.loop import Fight
from houserule.interpreter.runtime.ports import Dice
from houserule.interpreter.runtime.program import Program, Row
from houserule.interpreter.runtime.setup import add_sides
from houserule.interpreter.session.asking import Asking
from houserule.interpreter.session.picks import Picks
from houserule.interpreter.state import PLAIN, Scenario, Scene, Symbols

AT_THE_LIMIT = "that is the limit"


class _Chooser:
    """The handler of each `Decision`."""

    def __init__(self, asking: Asking, picks: Picks) -> None:
        self._asking, self.value = asking, asking.value
        self.declare, self.follow_up = asking.declare, asking.follow_up
        self.renew_picks, self.top_up_picks = picks.renew, picks.top_up
        # What the solver has chosen, in the order in which it will be asked for.
        self.solved: Iterator[int] = iter(())

    def face(self, options: int) -> int:
        """The highest is what the tactics would do."""
        return next(self.solved, options)

    def attends(self, decision: str, who: Row) -> bool:
        """Whether to ask, and not to follow the policy. Picks are asked for whoever has them."""
        if decision == Decision.TOP_UP_PICKS:
            return self._asking.chooser is not None
        return self._asking.attends(who)


class Session:
    def __init__(
        self,
        reachable: Reachable,
        dice: Dice,
        symbols: Symbols | None = None,
        watched: str = "",
        scenario: Scenario = PLAIN,
        *,
        new_program: Callable[[General], Program] = Program.general,
        new_story: Callable[[Program, Dice], Story] = Story,
    ) -> None:
        code = General(reachable, symbols or Symbols(), watched, scenario)
        self.program = program = new_program(code)
        self.story, self._new_story = new_story(program, dice), new_story
        self.asking = Asking(program, self.story)
        self.picks = Picks(program, self.story, self.asking)
        self.chooser = _Chooser(self.asking, self.picks)
        program.globals |= {"STORY": self.story, "CHOOSER": self.chooser}

    def set_up(self, lineup: Lineup) -> None:
        """Start afresh with these creatures."""
        self.load(Scene(self.program.symbols, [], [], []))
        try:
            with self.program.guarded():
                add_sides(self.program, lineup)
        finally:
            self.story.events.clear()

    def load(self, scene: Scene) -> None:
        self.program.load(scene)
        self.story.start_over()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Narrate in a separate story while a question has a roll or event suspended."""
        story, start = self.story, len(self.story.events)
        apart = self._new_story(self.program, story.dice)
        apart.events = story.events
        offer, self.asking.offer = self.asking.offer, None
        self.story = self.asking.story = self.program.globals["STORY"] = apart
        try:
            yield
        finally:
            self.story = self.asking.story = self.program.globals["STORY"] = story
            self.asking.offer = offer
            told = story.events[start:]
            # Negative numbers cannot clash with the suspended story's paragraphs.
            firsts = {e.paragraph: at for at, e in reversed(list(enumerate(told, start + 1)))}
            story.events[start:] = [evolve(e, paragraph=-firsts[e.paragraph]) for e in told]

    @cached_property
    def fight(self) -> Fight:
        return Fight(self.program)

    @property
    def is_fighting(self) -> bool:
        return self.program.clock[state.PHASE] != state.IDLE

    def open(self, renew: bool) -> int | None:
        """Start a fight. Without `renew`, what is counted per fight stays as it is."""
        self.story.new_paragraph()
        with self.program.guarded():
            if renew:
                self.renew()
            return self.fight.open()

    def renew(self) -> None:
        self.program.function(entries.renew)()

    def step(self) -> int | None:
        with self.program.guarded():
            return self.fight.step()

    def close(self, winner: int, why_drawn: str = "") -> None:
        self.tell_end(winner, why_drawn)
        with self.program.guarded():
            self.fight.close(winner)

    def tell_end(self, winner: int, why_drawn: str) -> None:
        program, story = self.program, self.story
        story.new_paragraph()
        rounds = program.clock[state.ROUND]
        when = f"after {counted(rounds, 'round')}" if rounds else "before a blow is struck"
        if winner == state.NO_WINNER:
            if not why_drawn and self.fight.winner() is None:
                why_drawn = AT_THE_LIMIT
            story.tell(
                "end", f"A draw, {when}: {why_drawn or 'nobody is left standing'}.", winner=None
            )
        else:
            left = [story.roster.name(row) for row in program.line if program.standing(row)]
            side, standing = story.roster.side(winner), listed(left) or "nobody"
            text = f"{side} wins {when}, with {standing} standing."
            text = f"{left[0]} wins {when}." if len(left) == 1 else text
            story.tell("end", text, winner=winner)
        story.new_paragraph()
