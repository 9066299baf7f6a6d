"""Statements that change the roll or the event in hand."""

from __future__ import annotations

from typing import assert_never

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Timing
from houserule.dsl.model.terms import Adjustment, ControlKind
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr, Var
from houserule.interpreter.ir.operations import INT, INTS, Op, Point
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import dice, marks, mixed_dice, successes, terms

# The roll's control that says which throw stands after a reroll: 1 the better, -1 the worse.
KEEPS = "keeps"
_LEADS = {Adjustment.BEST: 1, Adjustment.WORST: -1, None: 0}
_NATURAL = t.Local(t.Type.NUMBER, "natural")


def adjust(scope: Scope, statement: t.Adjust) -> None:
    """The roll's controls are described in `procedures/rolls.py`."""
    out, controls, how = scope.out, scope.event.controls, statement.how
    if (owed := controls.get(statement)) is not None:
        out.assign(owed, fold.add(owed, fold.ONE))
        return
    if how is Adjustment.BONUS and Adjustment.DOUBLE in controls:
        scope = scope.bind({terms.TIMES: controls[Adjustment.DOUBLE]})
    amount = terms.kept(scope, statement.value)
    rows = [v for k, v in controls.items() if isinstance(k, tuple) and k[1] == statement.outcome]
    match how:
        case Adjustment.EXPLODE:
            out.assign(controls[how], fold.TRUE)
        case Adjustment.REROLL:
            out.assign(controls[how], fold.TRUE)
            if KEEPS in controls:
                out.assign(controls[KEEPS], fold.integer(_LEADS[statement.keeps]))
        case Adjustment.KEEP | Adjustment.DROP | Adjustment.RETHROW:
            _sift(scope, how, amount)
            return
        case Adjustment.DOUBLE:
            out.assign(controls[how], fold.integer(2))
        case Adjustment.NATURAL if "natural" in scope.names:
            old = out.keep(scope.names["natural"])
            out.assign(scope.names["natural"], amount)
            out.trace(Point.CHANGE_FIELD, fold.ref(_NATURAL), old, amount)
            return
        case Adjustment.NATURAL:
            out.assign(controls[how], fold.TRUE)
            out.assign(controls["fixed"], amount)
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
    out.trace(Point.ADJUST, fold.ref((how, statement.keeps or statement.outcome)), amount)


def _sift(scope: Scope, how: Adjustment, chosen: Expr) -> None:
    """The natural changes by as much as the sum of the faces does, or the successes among them."""
    out, faces, natural = scope.out, scope.names["faces"], scope.names["natural"]
    thrown, counts = scope.event.controls.get(mixed_dice.THROWN), successes.are_counted(scope)
    if thrown is not None and counts:
        out.assign(natural, fold.subtract(natural, mixed_dice.counted(scope, thrown)))
    left = out.variable(fold.primitive(INTS, Op.COPY, chosen if how is Adjustment.KEEP else faces))
    if how is not Adjustment.KEEP:
        with out.for_(chosen) as face:
            index, found = Var(INT), out.variable(fold.ZERO)
            with out.for_(out.keep(left), index) as other, out.if_(fold.eq(other, face)):
                out.assign(found, index)
            out.assign(left, fold.primitive(INTS, Op.WITHOUT, left, found))
    kept, keys, fresh = out.new_list(INTS), out.new_list(INTS), out.variable(fold.zero(INTS))
    if thrown is not None:
        out.assign(fresh, mixed_dice.sift(scope, how, chosen))
    elif how is Adjustment.RETHROW:
        with out.if_(fold.nonzero(fold.length(chosen))):
            explodes = scope.event.controls[Adjustment.EXPLODE]
            _, new = dice.throw(scope, scope.names["die"], fold.length(chosen), explodes=explodes)
            out.assign(fresh, new)
    if thrown is not None and counts:
        out.assign(natural, fold.add(natural, mixed_dice.counted(scope, thrown)))
        mixed_dice.tell_count(scope, natural)
    else:
        with out.for_(out.keep(faces)) as face:
            out.assign(natural, fold.subtract(natural, face))
    for some in (left, fresh):
        with out.for_(out.keep(some)) as face:
            out.push(kept, face)
            out.push(keys, fold.negate(face))
            if not counts:
                out.assign(natural, fold.add(natural, face))
    out.assign(faces, fold.primitive(INTS, Op.SORTED, kept, keys))
    out.trace(Point.SIFT, fold.ref(how), chosen, fresh, faces)


def control(scope: Scope, statement: t.Control) -> None:
    out, event, name = scope.out, scope.event, statement.name
    match statement.how:
        case ControlKind.TAG | ControlKind.IGNORE:
            marked = scope.plus(event.flow.tags, [f"{statement.how} {name}"])
            if statement.tag:
                marked = marks.marked(scope, marked, statement.tag)
            for word, new in zip(event.flow.tags, marked, strict=True):
                out.assign(word, new)
        case ControlKind.CANCEL:
            if name:
                calls.start_cancel(scope, name)
            # Outside the event that it names, it still stops one that has not happened yet.
            if scope.timing is Timing.BEFORE:
                out.trace(Point.CANCEL, fold.ref(event.name), scope.actor)
                out.assign(event.stopped, fold.TRUE)
        case _:
            assert_never(statement.how)
