"""What is known at one place in a function."""

from __future__ import annotations

import ast
from math import inf
from typing import NamedTuple

from houserule.interpreter.optimiser.effects import EVERY_COLUMN, Change


class Fact(NamedTuple):
    """About one expression, for as long as nothing that it `reads` is changed."""

    reads: frozenset[Change]
    low: float = -inf
    high: float = inf
    truth: bool | None = None
    # For a variable: another that has the same value, and what holds if it is not nobody.
    same_as: str = ""
    if_somebody: ast.expr | None = None


# By the text of the expression. A place that cannot be reached has None instead.
Facts = dict[str, Fact]


def after(facts: Facts, changes: set[Change]) -> Facts:
    if EVERY_COLUMN in changes:
        changes = changes.union(
            each for fact in facts.values() for each in fact.reads if isinstance(each, int)
        )
    return {key: fact for key, fact in facts.items() if changes.isdisjoint(fact.reads)}


def either(one: Facts | None, other: Facts | None) -> Facts | None:
    """What is known where two ways meet."""
    if one is None or other is None:
        return other if one is None else one
    return {key: _weaker(fact, other[key]) for key, fact in one.items() if key in other}


def _weaker(one: Fact, other: Fact) -> Fact:
    if one is other:
        return one
    return Fact(
        one.reads | other.reads,
        min(one.low, other.low),
        max(one.high, other.high),
        one.truth if one.truth == other.truth else None,
        one.same_as if one.same_as == other.same_as else "",
    )
