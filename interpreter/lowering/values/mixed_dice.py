"""The dice of a roll that has several sizes, such as `d8 + d6`, or that counts its successes.

A throw is a list with each die's face and size packed into one integer, highest first. So of dice
that show the same, the largest is the first to be kept, dropped or thrown again.
"""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.model.dice import RADIX
from houserule.dsl.model.terms import Adjustment
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr, Var
from houserule.interpreter.ir.operations import INT, INTS, Op, Point
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import dice, successes

# The roll's control that has its latest throw.
THROWN = "thrown"
_RADIX = fold.integer(RADIX)


def _packed(face: Expr, die: Expr) -> Expr:
    return fold.primitive(INT, Op.PACK, face, _RADIX, die)


def _face(packed: Expr) -> Expr:
    return fold.primitive(INT, Op.DIVIDE, packed, _RADIX)


def _die(packed: Expr) -> Expr:
    return fold.bit_and(packed, fold.integer(RADIX - 1))


def counted(scope: Scope, fallen: Expr) -> Expr:
    """The successes among these dice."""
    out = scope.out
    found = out.variable(fold.ZERO)
    with out.for_(out.keep(fallen)) as each:
        face, die = out.keep(_face(each)), out.keep(_die(each))
        out.assign(found, fold.add(found, successes.of_die(scope, face, die)))
    return out.keep(found)


def tell_count(scope: Scope, count: Expr) -> None:
    scope.out.trace(Point.ADJUST, fold.ref(("counted", "")), count)


def alone(face: Expr, die: Expr) -> Expr:
    return fold.list_of(INTS, _packed(face, die))


def throw(
    scope: Scope, lots: Sequence[tuple[Expr, Expr]], advantage: Expr, explodes: Expr
) -> tuple[Expr, Expr]:
    """The natural, and the faces. Each lot is a die and a count. Of equals, the first is kept."""
    out, thrown = scope.out, scope.event.controls[THROWN]
    best, is_first = out.variable(fold.ZERO), out.variable(fold.TRUE)
    with out.repeat(fold.add(fold.primitive(INT, Op.ABS, advantage), fold.ONE)):
        out.trace(Point.ADJUST, fold.ref(("try", "")), fold.ZERO)
        total, fallen = out.variable(fold.ZERO), out.new_list(INTS)
        for die, count in lots:
            out.assign(total, fold.add(total, _throw_into(scope, fallen, die, count, explodes)[0]))
        if successes.are_counted(scope):
            out.assign(total, counted(scope, fallen))
            tell_count(scope, total)
        wants_high = fold.gt(advantage, fold.ZERO)
        is_better = fold.select(wants_high, fold.gt(total, best), fold.lt(total, best))
        with out.if_(fold.or_(is_first, is_better)):
            out.assign(best, total)
            out.assign(thrown, _sorted(scope, fallen))
        out.assign(is_first, fold.FALSE)
    out.trace(Point.ADJUST, fold.ref(("tried", "")), advantage)
    faces = out.new_list(INTS)
    with out.for_(out.keep(thrown)) as each:
        out.push(faces, _face(each))
    return out.keep(best), out.keep(faces)


def _throw_into(
    scope: Scope, fallen: Var, die: Expr, count: Expr, explodes: Expr
) -> tuple[Expr, Expr]:
    total, faces = dice.throw(scope, die, count, explodes=explodes)
    with scope.out.for_(faces) as face:
        scope.out.push(fallen, _packed(face, die))
    return total, faces


def _sorted(scope: Scope, fallen: Expr) -> Expr:
    out = scope.out
    keys = out.new_list(INTS)
    with out.for_(fallen) as each:
        out.push(keys, fold.negate(each))
    return fold.primitive(INTS, Op.SORTED, fallen, keys)


def sift(scope: Scope, how: Adjustment, chosen: Expr) -> Expr:
    """Keep, drop or throw again the dice that show these faces. Gives the new faces."""
    out, controls = scope.out, scope.event.controls
    unfound = out.variable(fold.primitive(INTS, Op.COPY, chosen))
    left, fresh = out.new_list(INTS), out.new_list(INTS)
    explodes, throwing = (
        controls[Adjustment.EXPLODE],
        scope.unit.ruleset.events[scope.event.name].throwing,
    )
    is_mixed = throwing is not None and bool(throwing.more)
    with out.for_(out.keep(controls[THROWN])) as each:
        index, found = Var(INT), out.variable(fold.integer(-1))
        with out.for_(out.keep(unfound), index) as face, out.if_(fold.eq(face, _face(each))):
            out.assign(found, index)
        with out.if_(fold.ge(found, fold.ZERO)):
            out.assign(unfound, fold.primitive(INTS, Op.WITHOUT, unfound, found))
            if how is Adjustment.KEEP:
                out.push(left, each)
            elif how is Adjustment.RETHROW and is_mixed:
                out.push(
                    fresh, _throw_into(scope, left, out.keep(_die(each)), fold.ONE, explodes)[0]
                )
        if how is not Adjustment.KEEP:
            with out.else_():
                out.push(left, each)
    if how is Adjustment.RETHROW and not is_mixed:
        # Dice of one size fall together, which leaves the solver far fewer ways.
        with out.if_(fold.nonzero(fold.length(chosen))):
            die, count = scope.names["die"], fold.length(chosen)
            out.assign(fresh, _throw_into(scope, left, die, count, explodes)[1])
    out.assign(controls[THROWN], _sorted(scope, left))
    return fresh
