"""Dice in words: those that are kept, those that are thrown, and some of those that were."""

from __future__ import annotations

from houserule.dsl.english import values
from houserule.dsl.english.naming import Voice
from houserule.dsl.model import terms as t
from houserule.dsl.model.enums import Operator, Quantifier
from houserule.dsl.model.terms import Term


def several(voice: Voice, count: Term, die: Term) -> str:
    number, each = values.number_in(count), values.value(voice, die)
    if isinstance(die, t.Const):
        if number == 0:
            return "no dice"
        return f"{number}{each}" if number else f"as many {each} as {values.value(voice, count)}"
    return each if number == 1 else f"{values.operand(voice, count)} dice like {each}"


def changed(voice: Voice, term: t.Op) -> str:
    """Kept dice with something added, or more of them, or of another size."""
    dice, by = term.operands
    if term.operator == Operator.ADD:
        if values.value(voice, dice) == "no dice":
            return values.value(voice, by)
        return values.total(voice, Operator.ADD, dice, by)
    if term.operator == Operator.MULTIPLY:
        often = "twice" if values.number_in(by) == 2 else f"{values.operand(voice, by)} times"
        return f"{values.operand(voice, dice)} with {often} as many dice"
    down, size = values.signed(by)
    moved = f"{'down' if down else 'up'} {values.steps(voice, size)}"
    return f"{values.operand(voice, dice)} with each die moved {moved}"


def thrown(voice: Voice, dice: Term) -> str:
    said = values.operand(voice, dice)
    match dice:
        case t.Const():
            return said
        case t.Op(operator=Operator.DICE, operands=(count, die)):
            if not isinstance(die, t.Const) and values.number_in(count) != 1:
                return f"the total of {said}"
            if isinstance(die, t.Const) and values.number_in(count):
                return said
    return f"a roll of {said}"


def faces(voice: Voice, chosen: Term) -> str:
    """Some of the dice of the roll in hand."""
    match chosen:
        case t.Selection(
            quantifier=Quantifier.FIRST,
            condition=t.Const(value=1),
            ranking=((most, t.Local(name="it")),),
            count=count,
        ):
            end = "highest" if most else "lowest"
            if count is None or values.number_in(count) == 1:
                return f"the {end} die"
            if values.number_in(count) is None:
                return f"as many of the {end} dice as {values.value(voice, count)}"
            return f"the {values.value(voice, count)} {end} dice"
    return values.value(voice, chosen)
