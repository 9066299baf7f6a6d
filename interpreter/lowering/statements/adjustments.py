"""Statements that change the roll or the event in hand."""

from __future__ import annotations

from typing import assert_never

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Timing
from houserule.dsl.model.terms import Adjustment, ControlKind
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.operations import Point
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import terms


def adjust(scope: Scope, statement: t.Adjust) -> None:
    """The roll's controls are described in `procedures/rolls.py`."""
    out, controls, how = scope.out, scope.event.controls, statement.how
    if (owed := controls.get(statement)) is not None:
        out.assign(owed, fold.add(owed, fold.ONE))
        return
    amount = terms.kept(scope, statement.value)
    rows = [v for k, v in controls.items() if isinstance(k, tuple) and k[1] == statement.outcome]
    match how:
        case Adjustment.EXPLODE | Adjustment.REROLL:
            out.assign(controls[how], fold.TRUE)
        case Adjustment.BEST | Adjustment.WORST:
            out.assign(controls[how], fold.maximum(controls[how], amount))
        case Adjustment.BONUS | Adjustment.MOVE:
            for control in rows if statement.outcome else [controls[how]]:
                out.assign(control, fold.add(control, amount))
        case Adjustment.LEAST | Adjustment.MOST if statement.outcome:
            for control in rows:
                out.assign(control, amount)
        case Adjustment.LEAST | Adjustment.MOST:
            out.assign(controls["needs"], amount)
            out.assign(controls["under"], fold.boolean(how is Adjustment.MOST))
        case _:
            assert_never(how)
    out.trace(Point.ADJUST, fold.ref((how, statement.outcome)), amount)


def control(scope: Scope, statement: t.Control) -> None:
    out, event, name = scope.out, scope.event, statement.name
    match statement.how:
        case ControlKind.TAG | ControlKind.IGNORE:
            marked = scope.plus(event.flow.tags, [f"{statement.how} {name}"])
            for word, new in zip(event.flow.tags, marked, strict=True):
                out.assign(word, new)
        case ControlKind.CANCEL:
            out.trace(Point.CANCEL, fold.ref(name or event.name), scope.actor)
            if name:
                calls.start_cancel(scope, name)
            # Outside the event that it names, it still stops one that has not happened yet.
            if scope.timing is Timing.BEFORE:
                out.assign(event.stopped, fold.TRUE)
        case _:
            assert_never(statement.how)
