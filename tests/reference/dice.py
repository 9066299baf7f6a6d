"""Dice that are kept, and not yet thrown."""

from typing import NamedTuple

from houserule.dsl.model import terms as t
from houserule.dsl.model.dice import unpacked
from houserule.dsl.model.terms import Operator
from houserule.dsl.text import limits
from reference import values
from reference.state import RunawayError


class Dice(NamedTuple):
    number: int
    die: int
    bonus: int

    def __str__(self):
        if not self.number:
            return str(self.bonus)
        return f"{self.number}d{self.die}" + (f"{self.bonus:+}" if self.bonus else "")


def of_constant(value):
    return Dice(*unpacked(value))


def evaluate(scope, term):
    """Dice that are thrown at once are not held to the limits on those that are kept."""
    if not isinstance(term, t.Op) or term.operator == Operator.IF:
        return values.evaluate(scope, term)
    first, second = term.operands
    if term.operator == Operator.DICE:
        return Dice(values.evaluate(scope, first), values.evaluate(scope, second), 0)
    (number, die, bonus), by = evaluate(scope, first), values.evaluate(scope, second)
    match term.operator:
        case Operator.ADD:
            return Dice(number, die, bonus + by)
        case Operator.MULTIPLY:
            return Dice(values.within_limit(number * by), die, bonus)
        case Operator.STEP:
            return Dice(number, values.stepped(scope.rules.ruleset.ladder, die, by), bonus)
    raise NotImplementedError(term.operator)


def to_keep(dice):
    too_big = dice.number > limits.DICE_IN_A_THROW or dice.die > limits.DIE_SIDES
    if too_big or abs(dice.bonus) > limits.DICE_BONUS:
        raise RunawayError("kept dice")
    return dice._replace(number=max(dice.number, 0))
