"""Turns a test that only works out a value into a scene, whose odds give that value's chances.

The test's last step is a `let`. The steps before it, if there are any, take the place of the fight.
"""

from __future__ import annotations

from typing import Any, NoReturn

from attrs import evolve

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Lineup, Member, Ruleset, Sort, Test
from houserule.dsl.model.terms import Type
from houserule.dsl.text.diagnostics import Diagnostic, RulesError, UsageError, diagnose
from houserule.dsl.text.source import NOWHERE, Span
from houserule.dsl.text.wording import suggest
from houserule.interpreter import state
from houserule.interpreter.lowering import entries
from houserule.interpreter.odds.estimate import Estimate
from houserule.interpreter.runtime.names import key_of
from houserule.interpreter.runtime.ports import SeededDice
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import named_in, scene_of
from houserule.interpreter.session.session import Session
from houserule.interpreter.state import Scenario, Scene
from houserule.interpreter.testing.runner import _Run

Value = bool | int | str

_KNOW_NO_CREATURE = (
    *(t.Const, t.Symbol, t.Local, t.Op, t.Throw, t.Part, t.Lookup, t.Among),
    *(t.Let, t.If, t.Loop, t.While, t.Write),
)
# How many seeds are tried to see whether an action is ever legal, and why it is not always.
_FEW, _MANY = 20, 300
_ILLEGAL = "illegal"


class Question:
    def __init__(self, ruleset: Ruleset, test: Test) -> None:
        """Raises a HouseruleError for a step that cannot be taken, whatever the dice."""
        *steps, last = test.steps
        assert isinstance(last, t.Let)
        _check(test.steps, last)
        is_plain = all(map(_knows_no_creature, t.walk(test.steps)))
        self.is_after_fighting = len(test.lineup) > 1 and not steps and not is_plain
        self._ruleset, self._last = ruleset, last
        self._test = evolve(test, lineup=test.lineup or _stand_in(ruleset, last, is_plain))
        reachable = Reachable(ruleset, named_in(self._test.lineup), test.steps)
        self._session = Session(reachable, SeededDice(0), state.symbols_for(ruleset))
        self._session.set_up(self._test.lineup)
        numbered = self._numbered(test.steps)
        self._scenario = Scenario(measure=numbered[-1].value)
        if not self.is_after_fighting:
            self._scenario = Scenario(measure=t.Local(last.value.type, last.name), steps=numbered)
            # Whatever always goes wrong is found before anything is compiled.
            fault = self._rehearse(0)
            if fault and (fault.code != _ILLEGAL or all(map(self._rehearse, range(1, _FEW)))):
                raise RulesError([fault])

    @property
    def is_numeric(self) -> bool:
        return self._last.value.type in (Type.NUMBER, Type.ROLL, Type.YES_NO)

    def scene(self) -> Scene:
        return evolve(scene_of(self._ruleset, self._test.lineup), scenario=self._scenario)

    def distribution(self, found: Estimate) -> list[tuple[Value, float]]:
        """Raises UsageError if the dice can fall so that a step cannot be taken."""
        measures = list(found.measures)
        if not self.is_after_fighting:
            if refused := sum(chance for measure, chance in measures if measure % 2):
                self._explain(refused)
            measures = [(measure // 2, chance) for measure, chance in measures]
        self._session.set_up(self._test.lineup)
        chances: dict[Value, float] = {}
        for measure, chance in measures:
            value = self._value_of(measure)
            chances[value] = chances.get(value, 0.0) + chance
        return list(chances.items())

    def _value_of(self, measure: int) -> Value:
        term, roster, rows = (
            self._last.value,
            self._session.story.roster,
            self._session.program.rows,
        )
        if self.is_numeric:
            return bool(measure) if term.type is Type.YES_NO else measure
        if term.type is Type.CREATURE:
            return "a newcomer" if measure >= len(rows) else roster.name(rows[measure])
        return roster.show(term.type, measure, _roll_in(term))

    def _numbered(self, node: Any) -> Any:
        """The same nodes, with each creature that is named found once and for all."""
        if isinstance(node, tuple):
            return tuple(map(self._numbered, node))
        if isinstance(node, t.Named):
            return entries.creature(self._find(node))
        if not isinstance(node, t.Node) or not any(isinstance(n, t.Named) for n in t.walk(node)):
            return node
        return type(node)(**{name: self._numbered(part) for name, part in vars(node).items()})

    def _find(self, named: t.Named) -> int:
        roster = self._session.story.roster
        if not (found := roster.find(named.label)):
            present = [key_of(roster.name(row)) for row in self._session.program.rows[1:]]
            hint = suggest(named.label, present, "creatures")
            _fail(named.span, f"There is no `{named.label}` in this line-up.", hint)
        return int(found[0])

    def _rehearse(self, seed: int) -> Diagnostic | None:
        """Take the steps once in a told scene, which can say what stops one."""
        return _Rehearsal(self._session, self._test, seed).fault()

    def _explain(self, chance: float) -> NoReturn:
        often = f"about {chance:.0%}" if chance >= 0.01 else "under 1%"
        hint = (
            f"The dice fall so in {often} of cases. "
            "To take it only when it is legal, write: if CREATURE can ACTION TARGET: ..."
        )
        for fault in filter(None, map(self._rehearse, range(_MANY))):
            raise UsageError([evolve(fault, hint=f"{fault.hint}\n{hint}")])
        chosen = (n for n in t.walk(self._test.steps) if isinstance(n, t.Start) and n.chosen)
        _fail(next(chosen).span, "An action here cannot always be taken.", hint)


class _Rehearsal(_Run):
    """A test whose dice never run out."""

    def __init__(self, session: Session, test: Test, seed: int) -> None:
        super().__init__(session, test)
        self._seeded = SeededDice(seed)

    def roll(self, sides: int, purpose: str) -> int:
        return self._seeded.roll(sides, purpose)

    def require(self, step: t.Start, actor: Row) -> None:
        failure = self._session.story.failure
        event = self._session.program.ruleset.events[step.event]
        hint = f"{event.span.place} says: {event.span.line_text.strip().removesuffix(':')}"
        if failure[0] == entries.NOT_HELD:
            hint = f"Hand it out in the line-up: CREATURE({event.owner})"
        message = f"This cannot be done: {self._reason(failure, step.event, actor)}."
        raise UsageError([diagnose(step.span, _ILLEGAL, message, hint)])

    def fault(self) -> Diagnostic | None:
        """A runaway outside any rule points at the game's header, but the step caused it."""
        if (result := self.result()).passed:
            return None
        found, header = result.diagnostics[0], self._session.program.ruleset.label.span
        if (found.file, found.line) != (header.source.path, header.line):
            return found
        return diagnose(self._step, found.code, found.message, found.hint)


def _check(steps: t.Body, last: t.Let) -> None:
    for step in steps:
        for node in t.walk(step):
            is_told = isinstance(node, t.Op) and node.operator is t.Operator.TOLD
            if is_told or isinstance(node, t.Direction | t.Expect):
                _fail(step.span, "This is only for a test.", "Here the dice fall every way.")
            if isinstance(node, t.Wait):
                _fail(node.span, "Nothing comes after these statements, so none can wait.")
    if last.value.type in t.ELEMENT_OF:
        hint = "Ask for one value, such as how many there are: count(every ...)"
        _fail(last.span, f"This is {last.value.type.value}.", hint)


def _knows_no_creature(node: t.Node) -> bool:
    is_of_faces = isinstance(node, t.Selection) and node.among is Type.FACES
    return is_of_faces or isinstance(node, _KNOW_NO_CREATURE)


def _stand_in(ruleset: Ruleset, last: t.Let, is_plain: bool) -> Lineup:
    """Odds need someone to be there, even if only dice are asked about."""
    anyone = next(ruleset.of_sort(Sort.CREATURE), None)
    if anyone is None or not is_plain:
        _fail(last.span, "This needs a line-up.", "Say who is there, after the name of the game.")
    return ((Member(anyone.label.name, NOWHERE),),)


def _roll_in(term: t.Term) -> str:
    """The named roll that an outcome is of."""
    return next(filter(None, (getattr(node, "roll", "") for node in t.walk(term))), "")


def _fail(span: Span, message: str, hint: str = "") -> NoReturn:
    raise UsageError([diagnose(span, "chances", message, hint)])
