"""Creatures coming and going."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext

from houserule.dsl.analysis.dependencies import LINEUP
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import VISITOR, Store
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import ROWS, Instruction, Point, Register
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import Arrive
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import changes, shapes, stores, targets, timers
from houserule.interpreter.lowering.statements.changes import Change, change_to
from houserule.interpreter.lowering.values import creatures, terms
from houserule.interpreter.state.sheets import sheet_of


def _new(scope: Scope, kind: str, side: Expr) -> Expr:
    one = scope.out.new_row(sheet_of(scope.unit.ruleset, scope.unit.symbols, kind) if kind else {})
    scope.out.store(one, state.SIDE, side)
    scope.out.store(one, state.HOME, side)
    return one


def extra(scope: Scope, kind: str, leader: Expr) -> Expr:
    """Someone on the leader's side who acts once, and is never in the line-up."""
    one = _new(scope, kind, fold.load(leader, state.SIDE))
    _start_stores(scope, one)
    changes.trim_own_pools(scope, change_to(_unsettled(scope), one))
    return one


def _unsettled(scope: Scope) -> list[str]:
    """The stores of one who is new that may have moved since its pools were filled."""
    reachable = scope.unit.reachable
    pools = reachable.pools() if changes.rest_on_each_other(scope, reachable.pools()) else []
    return [store.key for store in (*filter(stores.has_bounded_start, reachable.stores), *pools)]


def _start_stores(scope: Scope, group: Expr) -> None:
    """Fill the pools of those who are new until no maximum moves, and bound their counters."""
    out, reachable = scope.out, scope.unit.reachable
    pools = [pool for pool in reachable.pools() if not stores.is_games(scope, pool)]

    def each() -> AbstractContextManager[Expr]:
        return out.for_(group) if group.type is ROWS else nullcontext(group)

    if changes.rest_on_each_other(scope, pools):
        with out.repeat(fold.integer(limits.REFILLS)):
            has_moved = out.variable(fold.FALSE)
            with each() as one:
                for pool in pools:
                    old = out.keep(creatures.read(scope, pool.key, one))
                    stores.reset(scope, pool, one)
                    with out.if_(fold.ne(old, creatures.read(scope, pool.key, one))):
                        out.assign(has_moved, fold.TRUE)
            out.break_if(fold.not_(has_moved))
    else:
        with each() as one:
            stores.fill_pools(scope, one)
    with each() as one:
        stores.bound_starts(scope, reachable.stores, one)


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
            _start_stores(scope, group)
        out.trace(Point.JOINED, group)
        names = LINEUP, *(each.key for each in given), *_unsettled(scope)
        changes.trim_pools(scope, change_to(names))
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
