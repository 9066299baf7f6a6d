"""A told program with its story and its doors: what a fight, a test and a table all run on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Lineup, Ruleset
from houserule.dsl.text.wording import counted, listed
from houserule.interpreter import state
from houserule.interpreter.compiler import loop
from houserule.interpreter.narration.story import Story
from houserule.interpreter.runtime.loop import Fight
from houserule.interpreter.runtime.ports import Dice, SeededDice
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.runtime.setup import christen, muster, named_in
from houserule.interpreter.session.asking import Asking
from houserule.interpreter.session.picks import Picks
from houserule.interpreter.state import Scene, Symbols


class Session:
    def __init__(
        self, cast: Reachable, dice: Dice, symbols: Symbols | None = None, watched: str = ""
    ) -> None:
        self.program = program = Program.told(cast, symbols or Symbols(), watched)
        self.story = Story(program, dice)
        self.asking = Asking(program, self.story)
        program.globals |= {"STORY": self.story, "ASK": self.asking.ask, "TURNS": self.asking}
        self.picks = program.globals["PICKS"] = Picks(program, self.story, self.asking)
        program.function("standing", loop.is_standing)
        self._fight: Fight | None = None
        self.set_up(())

    def set_up(self, lineup: Lineup) -> None:
        """Start afresh with these creatures."""
        self.load(Scene(self.program.symbols, [], [], []))
        self.story.events.clear()
        with self.program.guarded():
            for side, members in enumerate(lineup):
                muster(self.program, members, side)
        christen(self.program, tuple(member for side in lineup for member in side))

    def load(self, scene: Scene) -> None:
        self.program.load(scene)
        self.story.start_over()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Tell what is done while a door is open apart from the roll or event that it holds up."""
        story, start = self.story, len(self.story.events)
        apart = Story(self.program, story.dice)
        apart.events = story.events
        offer, self.asking.offer = self.asking.offer, None
        self.story = self.asking.story = self.program.globals["STORY"] = apart
        try:
            yield
        finally:
            self.story = self.asking.story = self.program.globals["STORY"] = story
            self.asking.offer = offer
            told = story.events[start:]
            # Numbers below 0 are no paragraph of the story that was held up.
            firsts = {e.paragraph: at for at, e in reversed(list(enumerate(told, start + 1)))}
            story.events[start:] = [evolve(e, paragraph=-firsts[e.paragraph]) for e in told]

    @property
    def fight(self) -> Fight:
        self._fight = self._fight or Fight(self.program)
        return self._fight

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
        """A `when` rule waits for the opening, and fires then if it is true, whatever it was."""
        renewal = self.program.function("renewal", loop.renewal)
        self._mark_whens(1)
        renewal()
        self._mark_whens(0)

    def _mark_whens(self, was_true: int) -> None:
        program = self.program
        for hook in program.unit.cast.hooks("", "when"):
            place = program.place(state.was_true(hook.key))
            for row in (program.game,) if hook.role == "game" else program.line:
                row[place] = was_true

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
            story.tell(
                "end", f"A draw, {when}: {why_drawn or 'nobody is left standing'}.", winner=None
            )
        else:
            left = [story.roster.name(row) for row in program.line if self.fight.standing(row)]
            text = f"{left[0]} wins {when}."
            if len(left) > 1:
                text = f"{story.roster.side(winner)} wins {when}, with {listed(left)} standing."
            story.tell("end", text, winner=winner)
        story.new_paragraph()


def scene_of(ruleset: Ruleset, lineup: Lineup) -> Scene:
    """The creatures of a line-up, ready for a fight."""
    session = Session(Reachable(ruleset, named_in(lineup)), SeededDice(0))
    session.set_up(lineup)
    return session.program.scene()
