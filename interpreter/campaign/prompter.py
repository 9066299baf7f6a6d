"""A campaign's `Dice` and `Chooser`: they answer from the script, or else ask the user.

A question that the script cannot answer stops the run with `Waiting`. The run is then played again
from the same moment with one more line, so nothing ever blocks, and a save can be mid-turn.
A command typed in place of an answer takes effect at that point, in the middle of the step.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NoReturn, Protocol

from attrs import evolve

from houserule.dsl.model.declarations import Event
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter import state
from houserule.interpreter.campaign import answers, orders, texts
from houserule.interpreter.campaign.dice_source import ROLL, DiceSource, faces_in
from houserule.interpreter.campaign.live_state import FLED, PLAYED, LiveState
from houserule.interpreter.campaign.saved import Line
from houserule.interpreter.campaign.script import Script, StaleError
from houserule.interpreter.campaign.throws import Throw
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.narration.rolls import AIMING
from houserule.interpreter.runtime.ports import Question, Reconsider
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.asking import PASS, Offer, is_further_target

DIE, NAME = "(die)", "(name)"
TO_THE_END = limits.ROUNDS + 1
_ANYONE = -1


class Waiting(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Cancelled(Exception):
    """Cancels the pending line with this index, and the answers that followed it."""

    def __init__(self, start: int) -> None:
        self.start = start


class Shown(Exception):
    """A command has only these paragraphs to show, and is no part of what has been said."""


class Commands(Protocol):
    def is_command(self, prompter: Prompter, said: str, question: Question) -> bool: ...

    def run(self, prompter: Prompter, said: str) -> bool:
        """Returns whether a choice of action that is under way should start again."""


class Prompter:
    def __init__(
        self, live: LiveState, script: Script, dice_source: DiceSource, commands: Commands
    ) -> None:
        self.live, self.script, self.dice_source, self._commands = (
            live,
            script,
            dice_source,
            commands,
        )
        # Until the end of this round, the tactics choose and the seed rolls, without asking.
        self.auto_until: int | None = None
        # Whether to go on so, in place of waiting, once the script has run out.
        self.goes_on_alone = False
        # The questions that commands have interrupted, outermost first.
        self.suspended: list[Question] = []
        self.thrown = 0
        # Where in the script each command that is under way began, outermost first.
        self._command_starts: list[int] = []
        # The last choice of action: its index in the script, its creature, and `thrown` then.
        self._chosen = (0, -1, 0)
        # Words that were typed ahead of their questions, and whether that was just now.
        self._ahead: dict[int, tuple[Words, bool]] = {}
        self._settled: dict[str, str] = {}
        # By creature, the targets that it named after the first. It is then asked for no more.
        self._further: dict[int, list[str]] = {}
        # By each creature that has had an order in this step, what came after a `then` in it.
        self._then: dict[int, str | None] = {}
        # Words that followed an option's number, and the error if no question takes them.
        self._doubted: tuple[Words, UsageError] | None = None
        live.session.story.dice = live.session.asking.chooser = self

    @property
    def is_auto(self) -> bool:
        return self.auto_until is not None

    def command(self, line: Line) -> bool:
        outer, self._ahead = self._ahead, {}
        self._command_starts.append(len(self.script.kept))
        self.script.kept.append(line)
        try:
            with self.script.reporting_stale(line):
                starts_again = self._commands.run(self, line.said)
            self._check_doubted()
            return starts_again
        finally:
            self._ahead = outer
            self._command_starts.pop()

    @property
    def _in_command(self) -> bool:
        return bool(self._command_starts)

    def cancel(self) -> NoReturn:
        """Called by a command, to cancel the command or action whose question it interrupted."""
        (start, creature, thrown), question = self._chosen, self.suspended[-1]
        if len(self._command_starts) > 1:
            start = self._command_starts[-2]
        elif question.name == "action" or (creature, thrown) != (question.creature, self.thrown):
            raise UsageError("There is nothing to give up here. `undo` takes back the last line.")
        raise Cancelled(start)

    def give_up(self) -> NoReturn:
        """Called by a command that has asked something, to cancel itself."""
        raise Cancelled(self._command_starts[-1])

    def next_step(self) -> None:
        self._check_doubted()
        self.script.next_step()
        self._then.clear()
        self._ahead.clear()
        self._further.clear()
        self.thrown, self._chosen = 0, (0, -1, 0)

    def _check_doubted(self) -> None:
        """`2 goblins please` is not option 2."""
        if self._doubted and _is_left_over(self._doubted[0].copy()):
            raise self._doubted[1]

    def rest_of_answer(self) -> Words:
        """Takes what followed the last answer to a command's own question."""
        return self._ahead.pop(_ANYONE, (Words(""), False))[0]

    @contextmanager
    def answering(self, words: Words) -> Iterator[None]:
        """Let the rest of a command answer the questions that it leads to."""
        self._ahead[_ANYONE] = words.copy(), self.script.is_fresh
        yield
        left, is_fresh = self._ahead.pop(_ANYONE, (Words(""), False))
        if _is_left_over(left) and is_fresh:
            self._check_doubted()
            raise UsageError(f"Nothing here asks for `{left.rest}`. Leave it out.")

    # ------------------------------------------------------------ Choices

    def plays(self, creature: int) -> bool:
        live = self.live
        return not self.is_auto and bool(live.get(live.program.rows[creature], PLAYED))

    def aim_at(self, creature: int, further: list[str]) -> None:
        """Settle the other targets of its next action, or with none, leave them to be asked."""
        self._further.pop(creature, None)
        if further:
            self._further[creature] = further

    def answer(self, question: Question) -> str:
        live, offer = self.live, self.live.session.asking.offer
        if offer and (settled := self._settled.pop(question.name, None)) is not None:
            return settled
        if self._is_further_target(question) and question.creature in self._further:
            named = filter(question.accepts, self._further[question.creature])
            return next(named, question.options[-1].key)
        if not offer and (typed := self._typed_ahead(question)) is not None:
            return self._as_meant(question, typed)
        if len(question.options) == 1 or len(question.numbers or ()) == 1:
            return question.default
        row = live.program.rows[question.creature]
        shown = evolve(question, who=live.name(row) if question.creature else "")
        is_action = offer is not None and question.name == "action"
        if offer and is_action:
            shown = orders.turn_question(live, shown, offer)
            if (settled := self._as_foreseen(shown, offer)) is not None:
                return settled

        def is_wanted() -> bool:
            return not self.is_auto and (self._in_command or self.plays(question.creature))

        answer = self._reply(shown, partial(self._read, shown, offer), is_wanted)
        return question.default if answer is None else self._as_meant(question, answer)

    def _read(self, question: Question, offer: Offer | None, said: str) -> tuple[str, str]:
        live, is_fresh, then = self.live, self.script.is_fresh, None
        if offer and question.name == "action":
            said, then = orders.split_then(live, said) if live.is_guided else (said, None)
            self._then[question.creature] = then
        words = Words(question.default if said.lower() in ("", answers.USUAL) else said)
        orders.is_said_again(live, question, words)
        is_by_number = is_fresh and bool(question.options) and words.first.isdecimal()
        misfit = self._misfit(question, words) if is_by_number else None
        if _is_free_text(question) and is_fresh:
            texts.check(live, words)
        if offer and question.name == "action":
            answer, self._settled, whole = orders.read_turn(live, question, offer, words)
            self._chosen = len(self.script.kept), question.creature, self.thrown
            if self._settled.pop(orders.SAID, None):
                live.say(f"{question.who}: {said}.")
        elif (found := answers.by_number(question, words) or answers.take(question, words)) is None:
            raise self._misfit(question, words)
        else:
            answer, whole = found, f'"{found}"' if answers.is_text(question) else found
            if offer:
                whole += orders.read_rest(live, offer, question, found, words, self._settled)
        if offer and question.name in ("action", "target"):
            self.aim_at(question.creature, orders.further_in(self._settled))
        if words:
            self._ahead[_ANYONE if self._in_command else question.creature] = words, is_fresh
            self._doubted = (words, misfit) if misfit else None
        later = "" if then is None else f"then {then}"
        return answer, " ".join(filter(None, (whole, words.rest, later))).strip()

    def _as_foreseen(self, question: Question, offer: Offer) -> str | None:
        """A guided table asks for more of a turn only if there is likely to be more."""
        live = self.live
        if not live.is_guided or question.creature not in self._then:
            return None
        if then := self._then[question.creature]:
            try:
                chosen, answer = self._chosen, self._read(question, offer, then)[0]
                self._chosen = chosen
                return answer
            except UsageError as error:
                self._then[question.creature] = ""
                live.mention(f"{question.who} cannot go on to `{then}`. {error}")
        is_idle = all("manual" in live.ruleset.events[key].flags for key in offer.ways)
        return offer.names[PASS] if then is None and is_idle and not offer.has_main else None

    def _is_further_target(self, question: Question) -> bool:
        return is_further_target(self.live.session.asking.asker, question.name)

    def _as_meant(self, question: Question, answer: str) -> str:
        return texts.as_meant(self.live, answer) if _is_free_text(question) else answer

    def _misfit(self, question: Question, words: Words) -> UsageError:
        """The error for a bad answer, with the action's description if an action is asking."""
        error, asker = answers.misfit(question, words), self.live.session.asking.asker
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
        elif is_fresh and _is_free_text(question):
            texts.check(self.live, words)
        found = answers.take(question, words)
        # The words may be for a later question, such as a spell's level.
        may_wait = answers.is_yes_no(question) or self._is_further_target(question)
        if found is None and not may_wait:
            if is_fresh:
                raise self._misfit(question, words)
            del self._ahead[whose]
        return found

    # ------------------------------------------------------------ Dice

    def roll(self, sides: int, purpose: str) -> int:
        live = self.live
        if purpose == AIMING:
            self.thrown += 1
            return self.dice_source.drawn(live, sides)
        throw, roller = live.throw or Throw(sides), live.session.story.roller()
        is_invalid = bool(live.dice.given) and not 1 <= live.dice.given[0] <= max(sides, 1)
        if is_invalid:
            message = f"{live.dice.given[0]} is not a face of the d{sides} for {purpose}."
            if self.dice_source.is_fresh:
                raise UsageError(message)
            live.dice = evolve(live.dice, given=())
            with live.session.aside():
                live.mention(f"{message} The dice that were waiting are set aside.")

        def read(said: str) -> tuple[str, str]:
            if said.lower() in ("", answers.USUAL, ROLL):
                throw.is_left = live.is_guided
                return ROLL, ROLL
            total = throw.total_in(said, is_asked_for=live.is_guided)
            faces = faces_in(said, sides) if total is None else throw.faces_for(total)
            live.dice = evolve(live.dice, given=faces)
            self.dice_source.is_fresh = self.script.is_fresh
            return said, " ".join(map(str, [total] if total else faces))

        def is_wanted() -> bool:
            is_typed = is_invalid or (self._is_typed(roller) and not throw.is_left)
            return is_typed and sides > 1 and not self.is_auto and not live.dice.given

        if is_wanted():
            who = live.name(roller) if roller[0] else ""
            asked = throw if live.is_guided else Throw(sides)
            prompt = asked.prompt(purpose)
            question = Question(DIE, prompt, roller[0], ROLL, numbers=asked.numbers(), who=who)
            self._reply(question, read, is_wanted)
            if live.dice.given and not 1 <= live.dice.given[0] <= sides:
                return self.roll(sides, purpose)
        self.thrown += 1
        throw.drawn += 1
        return self.dice_source.next_face(live, sides)

    def _is_typed(self, roller: Row) -> bool:
        live = self.live
        if live.is_guided and roller is not live.program.game and live.get(roller, FLED):
            return False
        if live.dice.typed != "players":
            return live.dice.typed == "all"
        return roller is not live.program.game and live.get(roller, state.SIDE) == 0

    # ------------------------------------------------------------ The script

    def _reply(
        self,
        question: Question,
        read: Callable[[str], tuple[str, str]],
        is_wanted: Callable[[], bool],
    ) -> str | None:
        """`read` returns the answer, and a canonical form of it that is safe to replay."""
        script = self.script
        asked = question.prompt if question.name == DIE else f"{question.who}: {question.name}"
        while is_wanted():
            if script.old:
                line = script.old.popleft()
            elif (said := script.take_new()) is None:
                if self.goes_on_alone:
                    self.auto_until = TO_THE_END
                    continue
                self._check_doubted()
                self.live.offer = self.live.session.asking.offer
                raise Waiting(question)
            else:
                line = Line(said, "" if self._commands.is_command(self, said, question) else asked)
            if not line.asked:
                self._interject(line, question)
                continue
            if line.asked != asked:
                raise StaleError(line)
            with script.reporting_stale(line):
                answer, said = read(line.said)
            script.kept.append(Line(said, asked))
            return answer
        return None

    def _interject(self, line: Line, question: Question) -> None:
        self.suspended.append(question)
        try:
            with self.live.session.aside():
                starts_again = self.command(line)
        finally:
            self.suspended.pop()
        if starts_again and self.live.session.asking.offer:
            self._settled.clear()
            raise Reconsider


def _is_left_over(words: Words) -> bool:
    """Whether an optional rule comes up can depend on the dice, so a yes or a no is not."""
    while words.skip("yes", "no", "y", "n"):
        pass
    return bool(words)


def _is_free_text(question: Question) -> bool:
    return answers.is_text(question) and question.name != NAME
