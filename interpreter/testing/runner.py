"""Runs the tests that are written in the language, and finds the rules that none of them fired."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from attrs import frozen

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Hook, Rule, Ruleset, Test
from houserule.dsl.text.diagnostics import Diagnostic, HouseruleError, RulesError, diagnose
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import capital, counted, listed, quoted, suggest
from houserule.interpreter import state
from houserule.interpreter.lowering import entries
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.names import key_of
from houserule.interpreter.runtime.ports import GivenDice, Question, SeededDice
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.session import Session


@frozen
class TestResult:
    """How one test went. `diagnostics` holds why it failed, or warnings if it passed."""

    __test__ = False

    name: str
    file: str
    line: int
    passed: bool
    diagnostics: tuple[Diagnostic, ...]
    events: tuple[Event, ...]


def run_tests(ruleset: Ruleset, tests: Iterable[Test]) -> tuple[list[TestResult], set[str]]:
    """The results, and the keys of the rules that fired."""
    tests = tuple(tests)
    session = Session(Reachable(ruleset, None, tests), SeededDice(0))
    return [_Run(session, test).result() for test in tests], session.story.fired


def every_rule(ruleset: Ruleset) -> Iterator[Rule]:
    """All that a test can fire: rules, events, rolls, actions and `auto` lines."""
    autos = [auto for rule in ruleset.rules if isinstance(rule, Hook) for auto in rule.autos]
    rules = (*ruleset.events.values(), *ruleset.rules, *ruleset.tactics, *autos)
    return (rule for rule in rules if rule.key and rule.span.source.text)


class _Run:
    """One test. It is that test's dice and chooser, and its generated steps call back to it."""

    def __init__(self, session: Session, test: Test) -> None:
        self._session, self._test = session, test
        self._step = self._last_dice = test.label.span
        self._dice = GivenDice((), then=self)
        self._answers: dict[str, deque[tuple[str, Span]]] = {}
        self._winner: int | None = None

    def result(self) -> TestResult:
        session, test = self._session, self._test
        session.story.dice, session.asking.chooser = self._dice, self
        session.program.globals["TEST"] = self
        try:
            session.set_up(test.lineup)
            with session.program.guarded():
                session.program.function(entries.test, test)()
            found, passed = self._leftovers(), True
        except HouseruleError as error:
            found, passed = (
                error.diagnostics or (diagnose(self._step, "test-failed", str(error)),),
                False,
            )
        span = test.label.span
        return TestResult(
            test.label.title,
            span.source.path,
            span.line,
            passed,
            found,
            tuple(session.story.events),
        )

    def _leftovers(self) -> tuple[Diagnostic, ...]:
        for name, waiting in self._answers.items():
            if waiting:
                raise self._failure(
                    f"Nobody was asked about `{name}` for the answer `{waiting[0][0]}`.",
                    at=waiting[0][1],
                )
        if not self._dice.faces:
            return ()
        faces = [str(face) for face in self._dice.faces]
        message = f"The test left {counted(len(faces), 'face')} unrolled: {listed(faces)}."
        hint = "If a rule was meant to roll more dice, it did not fire."
        return (diagnose(self._last_dice, "unused-dice", message, hint, "warning"),)

    def _failure(self, message: str, hint: str = "", at: Span | None = None) -> RulesError:
        return RulesError([diagnose(at or self._step, "test-failed", message, hint)])

    # ------------------------------------------------------------ Dice and chooser

    def roll(self, sides: int, purpose: str) -> int:
        raise self._failure(
            f"The dice ran out: a d{sides} is needed for {purpose}.",
            "Add a face to the `dice` line.",
        )

    def plays(self, creature: int) -> bool:
        return any(self._answers.get(name) for name in ("action", "target"))

    def answer(self, question: Question) -> str:
        if not self._answers.get(question.name):
            return question.default
        answer, span = self._answers[question.name].popleft()
        if question.accepts(answer):
            return answer
        hint = f"It can be {quoted((option.key for option in question.options), 'or')}."
        if question.numbers:
            hint = f"It can be from {question.numbers[0]} to {question.numbers[-1]}."
        raise self._failure(f"`{answer}` is not an answer to `{question.name}` here.", hint, span)

    # ------------------------------------------------------------ The steps

    def at(self, step: Span) -> None:
        self._step = step

    def direct(self, step: t.Direction) -> None:
        if step.how is t.DirectionKind.DICE:
            self._dice.faces.extend(map(int, step.items))
            self._last_dice = step.span
        elif step.how is t.DirectionKind.ANSWER:
            name, *replies = map(str, step.items)
            self._answers.setdefault(name, deque()).extend((reply, step.span) for reply in replies)
        elif step.how is t.DirectionKind.PLAY:
            self._play(str(step.items[0]))

    def _play(self, what: str) -> None:
        session, clock = self._session, self._session.program.clock
        if what == "opening" and session.is_fighting:
            raise self._failure("A fight is going on already.", "End it first, with `play ending`.")
        if not session.is_fighting:
            self._winner = session.open(renew=bool(session.story.events))
        elif self._winner is not None and what in ("slot", "round"):
            raise self._failure(f"The fight is decided, so there is no {what} to play.")
        while self._winner is None and what in ("slot", "round", "fight"):
            self._winner = session.step()
            if what == "slot" or (what == "round" and clock[state.SLOT] == 0):
                break
        clock[state.WINNER] = state.NO_WINNER if self._winner is None else self._winner
        if what in ("fight", "ending"):
            winner = session.fight.winner()
            session.close(
                state.NO_WINNER if winner is None else winner, "it is broken off" * (winner is None)
            )

    def find(self, named: t.Named) -> Row:
        roster = self._session.story.roster
        if found := roster.find(named.label):
            return found
        present = [key_of(roster.name(row)) for row in self._session.program.rows[1:]]
        hint = suggest(named.label, present, "creatures") or "Start the test with a `given` line."
        raise self._failure(f"There is no `{named.label}` in this test.", hint, named.span)

    def told(self, text: int) -> bool:
        story = " ".join(event.text for event in self._session.story.events)
        return self._session.program.symbols.name(text).lower() in story.lower()

    def expect(self) -> None:
        failure = self._session.story.failure
        message = capital(self._session.story.reason(failure))
        raise self._failure(f"{message}{self._why_unable(failure[0].test)}.", at=failure[0].span)

    def _why_unable(self, term: t.Term) -> str:
        """What stands in the way of `expect X can ACTION`, as the end of a sentence."""
        if not isinstance(term, t.Able) or not isinstance(term.who, t.Named):
            return ""
        session, actor = self._session, self.find(term.who)
        event = session.program.ruleset.events[term.action]
        if isinstance(term.target, t.Named):
            targets = [self.find(term.target)]
        else:
            targets = session.program.line if event.target else [session.program.nobody]
        tags = tuple(group[0] for group in event.tag_choices)
        refusals = (session.asking.refusal(event, tags, actor, target) for target in targets)
        reasons = dict.fromkeys(self._reason(each, event.key, actor) for each in refusals if each)
        return f": {listed(reasons, 'or')}" if reasons else ""

    def _reason(self, failure: tuple[Any, ...], action: str, actor: Row) -> str:
        if failure[0] != entries.NOT_HELD:
            return self._session.story.reason(failure)
        ruleset = self._session.program.ruleset
        who, trait = self._session.story.roster.name(actor), ruleset.events[action].owner
        return f"{who} does not have `{trait}`, or something switches it off"

    def require(self, step: t.Start, actor: Row) -> None:
        failure = self._session.story.failure
        hint = "If that is the point, write: expect CREATURE cannot ACTION"
        if failure[0] == entries.NOT_HELD:
            trait = self._session.program.ruleset.events[step.event].owner
            hint = f"Hand it out in the `given` line: CREATURE({trait})\n{hint}"
        reason = self._reason(failure, step.event, actor)
        raise self._failure(f"This cannot be done: {reason}.", hint, step.span)
