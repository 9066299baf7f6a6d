"""Evaluates a term when only some of its parts are known. An unknown result is None."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any

from houserule.dsl.model import terms as t
from houserule.dsl.model.enums import Operator

# Gives the value of a term, or None if it is not known.
Known = Callable[[t.Term], int | None]
# Any other operator is taken to give an unknown value, which is always safe.
_OPERATIONS: dict[Operator, Callable[..., Any]] = {
    Operator.EQUAL: operator.eq,
    Operator.LESS: operator.lt,
    Operator.AT_MOST: operator.le,
    Operator.MORE: operator.gt,
    Operator.AT_LEAST: operator.ge,
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
    Operator.DIVIDE: lambda left, right: left // right if right else 0,
    Operator.NOT: operator.not_,
    Operator.ABS: abs,
    Operator.MIN: min,
    Operator.MAX: max,
}


def evaluate(known: Known, term: t.Term) -> int | None:
    if (given := known(term)) is not None:
        return given
    if isinstance(term, t.Const) and term.type not in (t.Type.CREATURE, t.Type.DICE):
        return term.value
    if isinstance(term, t.Lookup) and (key := evaluate(known, term.key)) is not None:
        reached = [row for low, row in term.rows if low <= key]
        return evaluate(known, reached[-1] if reached else term.rows[0][1])
    if not isinstance(term, t.Op):
        return None
    parts = [evaluate(known, operand) for operand in term.operands]
    if term.operator == Operator.IF:
        test, then, otherwise = parts
        return None if test is None and then != otherwise else then if test else otherwise
    if term.operator in (Operator.AND, Operator.OR):
        settles = term.operator == Operator.OR
        if any(part is not None and bool(part) == settles for part in parts):
            return int(settles)
        return None if None in parts else int(not settles)
    if None in parts or term.operator not in _OPERATIONS:
        return None
    return int(_OPERATIONS[term.operator](*parts))


def may_hold(known: Known, tests: Iterable[t.Term]) -> bool:
    return all(evaluate(known, test) != 0 for test in tests)


def holder_as(role: str) -> Known:
    """That the holder is the event's actor, or its target, or ("others") neither."""

    def known(term: t.Term) -> int | None:
        if isinstance(term, t.Op) and term.operator == Operator.EQUAL:
            names = {each.name for each in term.operands if isinstance(each, t.Local)}
            if names in ({"me", "actor"}, {"me", "target"}):
                return int(role in names)
        if (
            isinstance(term, t.Fits)
            and t.is_local(term.who, role)
            and t.is_local(term.viewer, "me")
        ):
            return {"ally": 0, "enemy": 0, "other": 0, "friend": 1}.get(term.adjective)
        return None

    return known
