"""Creatures coming and going."""

from __future__ import annotations

from collections.abc import Mapping

from houserule.dsl.analysis.dependencies import LINEUP
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import VISITOR, Store
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import ROWS, Instruction, Point, Register
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import Arrive
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import changes, shapes, stores, targets, timers
from houserule.interpreter.lowering.statements.changes import Change, change_to
from houserule.interpreter.lowering.values import terms
from houserule.interpreter.state.sheets import sheet_of


def _new(scope: Scope, kind: str, side: Expr) -> Expr:
    one = scope.out.new_row(sheet_of(scope.unit.ruleset, scope.unit.symbols, kind) if kind else {})
    scope.out.store(one, state.SIDE, side)
    scope.out.store(one, state.HOME, side)
    return one


def extra(scope: Scope, kind: str, leader: Expr) -> Expr:
    """Someone on the leader's side who acts once, and is never in the line-up."""
    one = _new(scope, kind, fold.load(leader, state.SIDE))
    stores.fill_pools(scope, one)
    stores.bound_starts(scope, scope.unit.reachable.stores, one)
    return one


def summon(scope: Scope, statement: t.Summon) -> None:
    unit, out = scope.unit, scope.out
    count, side = terms.kept(scope, statement.count), terms.kept(scope, statement.side)
    lengths = timers.by_column(VISITOR, timers.lengths(scope, statement.durations))
    given = {unit.ruleset.stores[key]: terms.kept(scope, term) for key, term in statement.fields}
    original = terms.kept(scope, statement.original) if statement.original else None
    is_possible = fold.gt(count, fold.ZERO), fold.ge(side, fold.ZERO)
    with out.if_(fold.and_(*is_possible, fold.nonzero(original) if original else fold.TRUE)):
        group = out.new_list(ROWS)
        with out.repeat(count):
            one = _new(scope, statement.kind, side)
            out.store(one, state.NEWCOMER, fold.ONE)
            if original:
                shapes.copy(scope, original, one, shapes.own_columns(scope))
            timers.start(scope, one, lengths)
            out.do(Instruction.ENLIST, one)
            out.push(group, one)
            (_give_to_copy if original else _give_to_new)(scope, one, given)
        if not original:
            # A maximum can rest on those who came later.
            with out.for_(group) as one:
                stores.fill_pools(scope, one)
            with out.for_(group) as one:
                stores.bound_starts(scope, unit.reachable.stores, one)
        out.trace(Point.JOINED, group)
        bounded = (store for store in unit.reachable.stores if stores.has_bounded_start(store))
        changes.trim_pools(scope, change_to([LINEUP, *(each.key for each in (*given, *bounded))]))
        with out.if_(fold.eq(nodes.Get(Register.PHASE), fold.integer(state.FIGHTING))):
            calls.request(scope, Arrive(), group)
        changes.poll(scope, Change(None), scope.doer)


def _give_to_new(scope: Scope, one: Expr, given: Mapping[Store, Expr]) -> None:
    stores.fill_pools(scope, one)
    for store, value in given.items():
        if store.is_derived:
            # A pool that is given a value has it as its maximum too.
            scope.out.store(one, state.base(store.key), cells.to_cell(value))
        else:
            stores.put_within_bounds(scope, store, one, value)
        stores.fill_pools(scope, one)


def _give_to_copy(scope: Scope, one: Expr, given: Mapping[Store, Expr]) -> None:
    for store, value in given.items():
        if store.is_stored:
            stores.put_within_bounds(scope, store, one, value)
        else:
            scope.out.store(one, state.base(store.key), cells.to_cell(value))


def transform(scope: Scope, statement: t.Transform) -> None:
    with targets.each(scope, terms.kept(scope, statement.who)) as who:
        if statement.kind:
            with scope.out.if_(fold.nonzero(who)):
                shapes.become(scope, who, statement.kind)
        else:
            dismiss(scope, who)


def dismiss(scope: Scope, who: Expr) -> None:
    out = scope.out
    with out.if_(changes.is_listed(who)):
        out.trace(Point.LEFT, who)
        out.store(who, state.GONE, fold.ONE)
        out.do(Instruction.DELIST, who)
        changes.trim_pools(scope, change_to([LINEUP], who))
        changes.poll(scope, Change(None), scope.doer)
