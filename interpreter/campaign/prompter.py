"""The dice and the chooser of a table.

A question that the script cannot answer stops the run with `Waiting`. The run is then played again
from the same moment with one more line, so nothing ever blocks, and a save can be mid-turn.
A command that is said in place of an answer takes effect just there, in the middle of the step.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn, Protocol

from attrs import evolve

from houserule.dsl.model.declarations import Event
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter import state
from houserule.interpreter.campaign import answers, orders, texts
from houserule.interpreter.campaign.dice_source import ROLL, Rolling, faces_in
from houserule.interpreter.campaign.saved import Line
from houserule.interpreter.campaign.script import Script, StaleError
from houserule.interpreter.campaign.stage import PLAYED, Stage
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.runtime.ports import Question, Reconsider
from houserule.interpreter.runtime.program import Row

DIE, NAME = "(die)", "(name)"
TO_THE_END = limits.ROUNDS + 1
_ANYONE = -1


class Waiting(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Cancelled(Exception):
    """The pending line with this number is given up, with the answers that followed it."""

    def __init__(self, start: int) -> None:
        self.start = start


class Commands(Protocol):
    def is_command(self, door: Door, said: str, question: Question) -> bool: ...

    def run(self, door: Door, said: str) -> bool:
        """Returns whether a choice of action that is under way should start again."""


class Door:
    def __init__(self, stage: Stage, script: Script, rolling: Rolling, commands: Commands) -> None:
        self.stage, self.script, self.rolling, self._commands = stage, script, rolling, commands
        # The tactics and the seed see to everything up to the end of this round.
        self.auto_until: int | None = None
        # The questions that commands are holding up, outermost first.
        self.held_up: list[Question] = []
        self.thrown = 0
        # Where in the script each command that is under way began, outermost first.
        self._begun: list[int] = []
        # Where the last choice of action is in it, whose that was, and how many dice had fallen.
        self._chosen = (0, -1, 0)
        # Words that were typed ahead of their questions, and whether that was just now.
        self._ahead: dict[int, tuple[Words, bool]] = {}
        self._settled: dict[str, str] = {}
        stage.session.story.dice = stage.session.asking.chooser = self

    @property
    def is_auto(self) -> bool:
        return self.auto_until is not None

    def command(self, line: Line) -> bool:
        outer, self._ahead = self._ahead, {}
        self._begun.append(len(self.script.kept))
        self.script.kept.append(line)
        try:
            with self.script.blaming(line):
                return self._commands.run(self, line.said)
        finally:
            self._ahead = outer
            self._begun.pop()

    @property
    def _in_command(self) -> bool:
        return bool(self._begun)

    def cancel(self) -> NoReturn:
        """Called by a command, to give up the command or the action whose question it holds up."""
        (start, creature, thrown), question = self._chosen, self.held_up[-1]
        if len(self._begun) > 1:
            start = self._begun[-2]
        elif question.name == "action" or (creature, thrown) != (question.creature, self.thrown):
            raise UsageError("There is nothing to give up here. `undo` takes back the last line.")
        raise Cancelled(start)

    def next_step(self) -> None:
        self.script.next_step()
        self._ahead.clear()
        self.thrown, self._chosen = 0, (0, -1, 0)

    @contextmanager
    def answering(self, words: Words) -> Iterator[None]:
        """Let the rest of a command answer the questions that it leads to."""
        self._ahead[_ANYONE] = words.copy(), self.script.is_fresh
        yield
        left, is_fresh = self._ahead.pop(_ANYONE, (Words(""), False))
        # Whether an optional rule comes up can hang on the dice.
        while left.skip("yes", "no", "y", "n"):
            pass
        if left and is_fresh:
            raise UsageError(f"Nothing here asks for `{left.rest}`. Leave it out.")

    # ------------------------------------------------------------ Choices

    def plays(self, creature: int) -> bool:
        stage = self.stage
        return not self.is_auto and bool(stage.get(stage.program.rows[creature], PLAYED))

    def answer(self, question: Question) -> str:
        stage, offer = self.stage, self.stage.session.asking.offer
        if offer and (settled := self._settled.pop(question.name, None)) is not None:
            return settled
        if not offer and (typed := self._typed_ahead(question)) is not None:
            return self._as_meant(question, typed)
        if len(question.options) == 1 or len(question.numbers or ()) == 1:
            return question.default
        row = stage.program.rows[question.creature]
        shown = evolve(question, who=stage.name(row) if question.creature else "")
        is_action = offer is not None and question.name == "action"
        if offer and is_action:
            shown = orders.turn_question(stage, shown, offer)

        def read(said: str) -> tuple[str, str]:
            words = Words(shown.default if said.lower() in ("", answers.USUAL) else said)
            if _is_own_words(shown) and self.script.is_fresh:
                texts.check(stage, words)
            if offer and is_action:
                answer, self._settled, whole = orders.read_turn(stage, shown, offer, words)
                self._chosen = len(self.script.kept), question.creature, self.thrown
            elif (found := answers.by_number(shown, words) or answers.take(shown, words)) is None:
                raise self._misfit(shown, words)
            else:
                answer, whole = found, f'"{found}"' if answers.is_text(shown) else found
                if offer:
                    whole += orders.read_rest(stage, offer, question, found, words, self._settled)
            if words:
                whose = _ANYONE if self._in_command else question.creature
                self._ahead[whose] = words, self.script.is_fresh
            return answer, f"{whole} {words.rest}".strip()

        def is_wanted() -> bool:
            return not self.is_auto and (self._in_command or self.plays(question.creature))

        answer = self._reply(shown, read, is_wanted)
        return question.default if answer is None else self._as_meant(question, answer)

    def _as_meant(self, question: Question, answer: str) -> str:
        return texts.as_meant(self.stage, answer) if _is_own_words(question) else answer

    def _misfit(self, question: Question, words: Words) -> UsageError:
        """With what the action says of itself, if the choice is an action's."""
        error, asker = answers.misfit(question, words), self.stage.session.asking.asker
        if isinstance(asker, Event) and any(each.name == question.name for each in asker.fields):
            about = asker.label.about and f" {asker.label.title}: {asker.label.about}"
            return UsageError(f"{error}{about}")
        return error

    def _typed_ahead(self, question: Question) -> str | None:
        whose = _ANYONE if self._in_command else question.creature
        words, is_fresh = self._ahead.get(whose, (Words(""), False))
        if not words:
            return None
        if question.options or question.numbers:
            # A number may be how far and not where, so "to 3" cannot be taken for 3.
            words.skip("with", "by", "on", "and", question.name, *["to"] * bool(question.options))
        elif is_fresh and _is_own_words(question):
            texts.check(self.stage, words)
        found = answers.take(question, words)
        if found is None and not answers.is_yes_no(question):
            if is_fresh:
                raise self._misfit(question, words)
            del self._ahead[whose]
        return found

    # ------------------------------------------------------------ Dice

    def roll(self, sides: int, purpose: str) -> int:
        stage, roller = self.stage, self.stage.session.story.roller()
        is_spoilt = bool(stage.cup.given) and not 1 <= stage.cup.given[0] <= max(sides, 1)
        if is_spoilt:
            message = f"{stage.cup.given[0]} is not a face of the d{sides} for {purpose}."
            if self.rolling.is_fresh:
                raise UsageError(message)
            stage.cup = evolve(stage.cup, given=())
            with stage.session.aside():
                stage.say(f"{message} The dice that were waiting are set aside.")

        def read(said: str) -> tuple[str, str]:
            if said.lower() in ("", answers.USUAL, ROLL):
                return ROLL, ROLL
            faces = faces_in(said, sides)
            stage.cup = evolve(stage.cup, given=faces)
            self.rolling.is_fresh = self.script.is_fresh
            return said, " ".join(map(str, faces))

        def is_wanted() -> bool:
            is_typed = is_spoilt or self._is_typed(roller)
            return is_typed and sides > 1 and not self.is_auto and not stage.cup.given

        if is_wanted():
            who = stage.name(roller) if roller[0] else ""
            prompt = f"Roll a d{sides} for {purpose}"
            question = Question(DIE, prompt, roller[0], ROLL, numbers=range(1, sides + 1), who=who)
            self._reply(question, read, is_wanted)
            if stage.cup.given and not 1 <= stage.cup.given[0] <= sides:
                return self.roll(sides, purpose)
        self.thrown += 1
        return self.rolling.next_face(stage, sides)

    def _is_typed(self, roller: Row) -> bool:
        stage = self.stage
        if stage.cup.typed != "players":
            return stage.cup.typed == "all"
        return roller is not stage.program.game and stage.get(roller, state.SIDE) == 0

    # ------------------------------------------------------------ The script

    def _reply(
        self,
        question: Question,
        read: Callable[[str], tuple[str, str]],
        is_wanted: Callable[[], bool],
    ) -> str | None:
        """`read` gives the answer, and how to say it so that it means the same on any day."""
        script = self.script
        asked = question.prompt if question.name == DIE else f"{question.who}: {question.name}"
        while is_wanted():
            if script.old:
                line = script.old.popleft()
            elif (said := script.take_new()) is None:
                self.stage.offer = self.stage.session.asking.offer
                raise Waiting(question)
            else:
                line = Line(said, "" if self._commands.is_command(self, said, question) else asked)
            if not line.asked:
                self._interject(line, question)
                continue
            if line.asked != asked:
                raise StaleError(line)
            with script.blaming(line):
                answer, said = read(line.said)
            script.kept.append(Line(said, asked))
            return answer
        return None

    def _interject(self, line: Line, question: Question) -> None:
        self.held_up.append(question)
        try:
            with self.stage.session.aside():
                starts_again = self.command(line)
        finally:
            self.held_up.pop()
        if starts_again and self.stage.session.asking.offer:
            self._settled.clear()
            raise Reconsider


def _is_own_words(question: Question) -> bool:
    return answers.is_text(question) and question.name != NAME
