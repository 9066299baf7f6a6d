"""Puts together again what the author wrote as one thing, and the checker has taken apart."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import groupby

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Label
from houserule.dsl.model.enums import Operator, WriteVerb
from houserule.dsl.model.terms import Term, Type
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import bare

# All the dice of the roll in hand, with their bonus.
ALL_DICE = t.Local(Type.DICE, "(all dice)")


def shape(item: object) -> Hashable:
    """Equal for nodes that say the same, wherever they are written."""
    if isinstance(item, t.Node | Label):
        parts = (shape(each) for each in vars(item).values() if not isinstance(each, Span))
        return type(item).__qualname__, *parts
    return tuple(map(shape, item)) if isinstance(item, tuple) else item


def lines(body: t.Body) -> t.Body:
    groups = groupby(body, key=lambda statement: id(statement.span))
    return tuple(each for _, group in groups for each in _line(tuple(group)))


def _line(parts: t.Body) -> Iterator[t.Statement]:
    match parts:
        case (t.If(span=span, otherwise=(t.Start() as own,), branches=branches),) if all(
            isinstance(each, t.Start) and each.span is span and bare(each.event) == bare(own.event)
            for each in (own, *(statement for _, then in branches for statement in then))
        ):
            # Each creature that has an action of this name does its own.
            yield own
        case (t.Let(name="(dice)") as kept, *_):
            yield t.Write(kept.span, WriteVerb.SET, ALL_DICE, kept.value)
        case (t.Write(place=t.Local(name="dice")) as count, t.Write() as die, *rest):
            added = next((each.value for each in rest if isinstance(each, t.Adjust)), None)
            whole, bonus = dice_of(count.value, die.value, added)
            whole = t.Op(Type.DICE, Operator.ADD, (whole, bonus)) if bonus else whole
            yield t.Write(count.span, WriteVerb.SET, ALL_DICE, whole)
        case _:
            yield from parts


def held_action(choice: t.If) -> tuple[Term, t.Start] | None:
    """For `I do stolen target`: what keeps the action, and the branch that shows the most."""
    starts = [then[0] for _, then in choice.branches if then and then[0].span is choice.span]
    test = choice.branches[0][0] if choice.branches else None
    shown = sorted((s for s in starts if isinstance(s, t.Start)), key=lambda s: not s.target)
    return (test.operands[0], shown[0]) if shown and isinstance(test, t.Op) else None


def dice_of(count: Term, die: Term, bonus: Term | None) -> tuple[Term, Term | None]:
    """The dice that these are the parts of, and what is added beyond any bonus of their own."""
    match count, die:
        case (
            t.Op(operator=Operator.COUNT_OF_DICE, operands=(kept,)),
            t.Op(operator=Operator.DIE_OF_DICE, operands=(same,)),
        ) if kept is same and any(_is_bonus_of(kept, each) for each in t.walk(bonus)):
            return kept, _beyond(kept, bonus)
    return t.Op(Type.DICE, Operator.DICE, (count, die)), bonus


def _is_bonus_of(kept: Term, term: object) -> bool:
    is_bonus = isinstance(term, t.Op) and term.operator == Operator.BONUS_OF_DICE
    return is_bonus and isinstance(term, t.Op) and term.operands[0] is kept


def _beyond(kept: Term, bonus: Term | None) -> Term | None:
    if isinstance(bonus, t.Op) and bonus.operator == Operator.ADD:
        first, last = _beyond(kept, bonus.operands[0]), bonus.operands[1]
        return t.Op(Type.NUMBER, Operator.ADD, (first, last)) if first else last
    return None if _is_bonus_of(kept, bonus) else bonus


def measure_of(term: Term) -> tuple[str, Term] | None:
    """For the `max` or the `average` of kept dice: that word, and the dice."""
    match term:
        case t.Op(
            operator=Operator.ADD,
            operands=(size, t.Op(operator=Operator.BONUS_OF_DICE, operands=(kept,))),
        ):
            count = t.Op(Type.NUMBER, Operator.COUNT_OF_DICE, (kept,))
            die = t.Op(Type.DIE, Operator.DIE_OF_DICE, (kept,))
            sides = t.Op(Type.NUMBER, Operator.SIDES, (die,))
            ends = t.Op(Type.NUMBER, Operator.ADD, (sides, t.ONE))
            twice = t.Op(Type.NUMBER, Operator.MULTIPLY, (count, ends))
            sizes = {
                "max": t.Op(Type.NUMBER, Operator.MULTIPLY, (count, sides)),
                "average": t.Op(Type.NUMBER, Operator.DIVIDE, (twice, t.Const(Type.NUMBER, 2))),
            }
            return next(
                ((w, kept) for w, each in sizes.items() if shape(each) == shape(size)), None
            )
    return None
