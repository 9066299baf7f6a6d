"""Dice such as `2d6 + 4` as a value that is kept, and not yet thrown."""

from __future__ import annotations

from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import values
from houserule.dsl.model import dice as packing
from houserule.dsl.model.enums import Operator
from houserule.dsl.model.terms import INVALID, ONE, Const, Op, Term, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.source import Span

_DICE = (Type.DIE, Type.DICE)
_NO_DICE = Op(Type.DICE, Operator.DICE, (Const(Type.NUMBER, 0), Const(Type.DIE, 0)))


def of(term: Term) -> Term:
    """One die, or a number with no dice to it."""
    return (
        Op(Type.DICE, Operator.DICE, (ONE, term)) if term.type is Type.DIE else plus(_NO_DICE, term)
    )


def plus(dice: Term, amount: Term) -> Term:
    return Op(Type.DICE, Operator.ADD, (dice, amount))


def summed(scope: Scope, node: t.Operation) -> Term:
    """A sum in which dice stay dice. With none, it is a number."""
    terms = [
        values.value(scope, x, Type.DICE if isinstance(x, t.Operation) else Type.NUMBER)
        for x in node.operands
    ]
    is_dice = [term.type in _DICE for term in terms]
    if all(is_dice) or (is_dice[1] and node.operator == "-"):
        hint = (
            f"Keep `{node.operands[1].span.text}` apart, in a stat or field of its own.\n"
            "A roll can add them up: `roll NAME: first + second, first = d6, second = d6`."
        )
        return scope.error(
            node.span, "type", "Dice that are kept are of one size, plus a number.", hint
        )
    left, right = (
        values.coerce(scope, term, Type.DICE if dice else Type.NUMBER, each.span)
        for term, each, dice in zip(terms, node.operands, is_dice, strict=True)
    )
    if INVALID in (left, right):
        return INVALID
    if is_dice[0]:
        return plus(left, right if node.operator == "+" else values.negative(right))
    return (
        plus(right, left) if is_dice[1] else Op(Type.NUMBER, Operator(node.operator), (left, right))
    )


def is_spelt_out(dice: Term) -> bool:
    """Whether its count, its die and its bonus are each a value of their own."""
    if isinstance(dice, Op) and dice.operator == Operator.ADD:
        return is_spelt_out(dice.operands[0])
    return isinstance(dice, Op) and dice.operator == Operator.DICE


def split(dice: Term) -> tuple[Term, Term, Term | None]:
    """How many, of which die, and what is added."""
    match dice:
        case Op(operator=Operator.DICE, operands=(count, die)):
            return count, die, None
        case Op(operator=Operator.ADD, operands=(inner, amount)):
            count, die, bonus = split(inner)
            if isinstance(bonus, Const) and isinstance(amount, Const):
                return count, die, Const(Type.NUMBER, bonus.value + amount.value)
            return count, die, Op(Type.NUMBER, Operator.ADD, (bonus, amount)) if bonus else amount
    return (
        Op(Type.NUMBER, Operator.COUNT_OF_DICE, (dice,)),
        Op(Type.DIE, Operator.DIE_OF_DICE, (dice,)),
        Op(Type.NUMBER, Operator.BONUS_OF_DICE, (dice,)),
    )


def parts(dice: Term) -> dict[str, Term]:
    """What can follow a dot."""
    count, die, added = split(dice)
    sides, bonus = Op(Type.NUMBER, Operator.SIDES, (die,)), added or Const(Type.NUMBER, 0)

    def number(operator: Operator, *operands: Term) -> Term:
        return Op(Type.NUMBER, operator, operands)

    twice = number(Operator.MULTIPLY, count, number(Operator.ADD, sides, ONE))
    return {
        "dice": count,
        "die": die,
        "sides": sides,
        "bonus": bonus,
        "max": number(Operator.ADD, number(Operator.MULTIPLY, count, sides), bonus),
        "average": number(
            Operator.ADD, number(Operator.DIVIDE, twice, Const(Type.NUMBER, 2)), bonus
        ),
    }


def constant(scope: Scope, term: Term, span: Span) -> Term:
    """Plain dice as one constant, which a sheet can hold. Anything else stays as it is."""
    if term.type is not Type.DICE or not is_spelt_out(term):
        return term
    count, die, bonus = split(term)
    plain = [
        each.value
        for each in (count, die, bonus or Const(Type.NUMBER, 0))
        if isinstance(each, Const)
    ]
    if len(plain) < 3:
        return term
    if not packing.fits(max(plain[0], 0), *plain[1:]):
        most = f"{limits.DICE_IN_A_THROW:,} dice, plus or minus {limits.DICE_BONUS:,}"
        return scope.error(span, "limit", f"Dice that are kept are at most {most}.")
    return Const(Type.DICE, packing.packed(max(plain[0], 0), *plain[1:]))
