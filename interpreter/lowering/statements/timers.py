"""Starts and counts down the timers that `state/timers.py` describes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from houserule.dsl.model.terms import Duration
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INT, TABLE, Op
from houserule.interpreter.lowering.context import cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import terms
from houserule.interpreter.state import Column
from houserule.interpreter.state.timers import timers_of


class Length(NamedTuple):
    left: Expr
    # The number of the creature whose events count, if they are not the holder's.
    whose: Expr | None


def lengths(scope: Scope, durations: Sequence[Duration]) -> dict[Duration, Length]:
    found, keep, most = {}, scope.out.keep, fold.integer(limits.DURATION)
    for each in durations:
        count = keep(fold.clamp(terms.optional(scope, each.count) or fold.ZERO, fold.ZERO, most))
        whose = terms.optional(scope, each.whose)
        found[each] = Length(count, whose and keep(cells.to_cell(whose)))
    return found


def by_column(trait: str, lengths: Mapping[Duration, Length]) -> dict[Column, Expr]:
    clocks = {state.clock(trait): each.whose for each in lengths.values() if each.whose}
    return {state.timer(trait, duration): each.left for duration, each in lengths.items()} | clocks


def columns_of(scope: Scope, trait: str) -> list[Column]:
    """Its timers, and its clock if any of them needs one."""
    found = timers_of(scope.unit.reachable, trait)
    return found + [state.clock(trait)] * any(map(state.is_anothers, found))


def start(scope: Scope, who: Expr, lengths: Mapping[Column, Expr]) -> None:
    for column, length in lengths.items():
        timer = cells.load(scope, who, column)
        if timer.type is TABLE:
            copies = fold.add(_copies(timer, length), fold.ONE)
            started = fold.primitive(TABLE, Op.WITH_ENTRY, timer, length, copies, fold.ZERO)
        else:
            started = length if column[0] == "clock" else fold.add(length, fold.ONE)
        scope.out.store(who, column, started)


def _copies(timer: Expr, left: Expr) -> Expr:
    return fold.primitive(INT, Op.ENTRY, timer, left, fold.ZERO)


def is_running(scope: Scope, who: Expr, column: Column) -> Expr:
    timer = cells.load(scope, who, column)
    return fold.nonzero(fold.length(timer) if timer.type is TABLE else timer)


def is_timed(scope: Scope, who: Expr, trait: str) -> Expr:
    columns = timers_of(scope.unit.reachable, trait)
    return fold.or_(*(is_running(scope, who, column) for column in columns))


def clear(scope: Scope, who: Expr, trait: str) -> None:
    for column in columns_of(scope, trait):
        scope.out.store(who, column, cells.literal(state.blank(scope.unit.ruleset, column)))


def count_down(scope: Scope, who: Expr, column: Column) -> None:
    out, timer = scope.out, cells.load(scope, who, column)
    if timer.type is TABLE:
        with out.if_(is_running(scope, who, column)):
            out.store(who, column, fold.primitive(TABLE, Op.COUNTED_DOWN, timer))
    else:
        with out.if_(fold.gt(timer, fold.ONE)):
            out.store(who, column, fold.subtract(timer, fold.ONE))


def due(scope: Scope, who: Expr, column: Column) -> Expr:
    """How many copies have no time left."""
    timer = cells.load(scope, who, column)
    if timer.type is TABLE:
        return _copies(timer, fold.ZERO)
    return fold.as_int(fold.eq(timer, fold.ONE))


def clear_due(scope: Scope, who: Expr, column: Column) -> None:
    timer, zero = cells.load(scope, who, column), fold.ZERO
    is_table = timer.type is TABLE
    rest = fold.primitive(TABLE, Op.WITH_ENTRY, timer, zero, zero, zero) if is_table else zero
    scope.out.store(who, column, rest)
