"""Dice that are not yet thrown: as a count, a die and a bonus, or packed into one integer."""

from __future__ import annotations

from typing import NamedTuple

from houserule.dsl.model import dice
from houserule.dsl.model import terms as t
from houserule.dsl.model.terms import Operator
from houserule.dsl.text import limits
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INT, Fault, Op
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import terms

_RADIX = fold.integer(dice.RADIX)


class Handful(NamedTuple):
    number: Expr
    die: Expr
    bonus: Expr


def of(scope: Scope, term: t.Term, is_kept: bool = False) -> Handful:
    is_kept = is_kept or t.has_chance(term)
    lower = terms.kept if is_kept else terms.value
    if not isinstance(term, t.Op) or term.operator is Operator.IF:
        return unpacked(lower(scope, term))
    if term.operator is Operator.DICE:
        count, die = (lower(scope, each) for each in term.operands)
        return Handful(count, die, fold.ZERO)
    inner, by = of(scope, term.operands[0], is_kept), lower(scope, term.operands[1])
    if term.operator is Operator.MULTIPLY:
        return inner._replace(number=fold.multiply(inner.number, by))
    if term.operator is Operator.STEP:
        return inner._replace(die=fold.step(scope.unit.ladder, inner.die, by))
    return inner._replace(bonus=fold.add(inner.bonus, by))


def unpacked(whole: Expr) -> Handful:
    mask = fold.integer(dice.RADIX - 1)
    rest = fold.primitive(INT, Op.DIVIDE, whole, _RADIX)
    bonus = fold.primitive(INT, Op.DIVIDE, whole, fold.integer(dice.RADIX**2))
    return Handful(fold.bit_and(rest, mask), fold.bit_and(whole, mask), bonus)


def packed(scope: Scope, handful: Handful) -> Expr:
    return calls.formula(scope, _packed, (), *handful)


def _packed(scope: Scope, count: Expr, die: Expr, bonus: Expr) -> Expr:
    too_many = fold.gt(count, fold.integer(limits.DICE_IN_A_THROW))
    too_much = fold.gt(fold.primitive(INT, Op.ABS, bonus), fold.integer(limits.DICE_BONUS))
    with scope.out.if_(fold.or_(too_many, too_much)):
        scope.out.emit(nodes.Trap(Fault.KEPT_DICE))
    high = fold.primitive(INT, Op.PACK, bonus, _RADIX, fold.maximum(count, fold.ZERO))
    return fold.primitive(INT, Op.PACK, high, _RADIX, die)


def changed(scope: Scope, whole: Expr, added: Expr, steps: Expr) -> Expr:
    if fold.equals(added, 0) and fold.equals(steps, 0):
        return whole
    return calls.formula(scope, _changed, (), whole, added, steps)


def _changed(scope: Scope, whole: Expr, added: Expr, steps: Expr) -> Expr:
    count, die, bonus = unpacked(whole)
    return packed(
        scope, Handful(count, fold.step(scope.unit.ladder, die, steps), fold.add(bonus, added))
    )


def die_of(scope: Scope, sides: Expr) -> Expr:
    return calls.formula(scope, _die_of, (), sides)


def _die_of(scope: Scope, sides: Expr) -> Expr:
    with scope.out.if_(fold.gt(sides, fold.integer(limits.DIE_SIDES))):
        scope.out.emit(nodes.Trap(Fault.KEPT_DICE))
    return fold.maximum(sides, fold.ONE)
