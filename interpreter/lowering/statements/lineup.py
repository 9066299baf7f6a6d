"""Creatures coming, going and becoming something else."""

from __future__ import annotations

from houserule.dsl.analysis.dependencies import LINEUP
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import VISITOR
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import ROWS, Instruction, Point, Register
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import Arrive
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import changes, stores, targets, timers
from houserule.interpreter.lowering.statements.changes import Change, change_to
from houserule.interpreter.lowering.values import terms
from houserule.interpreter.state.sheets import sheet_of
from houserule.interpreter.state.timers import timers_of


def _new(scope: Scope, kind: str, side: Expr) -> Expr:
    one = scope.out.new_row(sheet_of(scope.unit.ruleset, scope.unit.symbols, kind))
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
    with out.if_(fold.and_(fold.gt(count, fold.ZERO), fold.ge(side, fold.ZERO))):
        group = out.new_list(ROWS)
        with out.repeat(count):
            one = _new(scope, statement.kind, side)
            out.store(one, state.NEWCOMER, fold.ONE)
            timers.start(scope, one, lengths)
            out.do(Instruction.ENLIST, one)
            out.push(group, one)
            stores.fill_pools(scope, one)
            for store, value in given.items():
                if store.is_derived:
                    # A pool that is given a value has it as its maximum too.
                    out.store(one, state.base(store.key), cells.to_cell(value))
                else:
                    stores.put_within_bounds(scope, store, one, value)
                stores.fill_pools(scope, one)
        # A maximum can rest on those who came later.
        with out.for_(group) as one:
            stores.fill_pools(scope, one)
            stores.bound_starts(scope, unit.reachable.stores, one)
        out.trace(Point.JOINED, group)
        changes.trim_pools(scope, change_to([LINEUP, *(store.key for store in given)]))
        with out.if_(fold.eq(nodes.Get(Register.PHASE), fold.integer(state.FIGHTING))):
            calls.request(scope, Arrive(), group)
        changes.poll(scope, Change(None), scope.doer)


def transform(scope: Scope, statement: t.Transform) -> None:
    with targets.each(scope, terms.kept(scope, statement.who)) as who:
        if statement.kind:
            with scope.out.if_(fold.nonzero(who)):
                _become(scope, who, statement.kind)
        else:
            dismiss(scope, who)


def dismiss(scope: Scope, who: Expr) -> None:
    out = scope.out
    is_here = fold.and_(cells.is_set(who, state.NUMBER), fold.not_(cells.is_set(who, state.GONE)))
    with out.if_(is_here):
        out.trace(Point.LEFT, who)
        out.store(who, state.GONE, fold.ONE)
        out.do(Instruction.DELIST, who)
        changes.trim_pools(scope, change_to([LINEUP], who))
        changes.poll(scope, Change(None), scope.doer)


def _become(scope: Scope, who: Expr, kind: str) -> None:
    """Swap all that a creature is and holds for another kind's. Counters and timed traits stay."""
    unit, out = scope.unit, scope.out
    sheet = sheet_of(unit.ruleset, unit.symbols, kind)

    def put(column: state.Column) -> None:
        out.store(who, column, cells.literal(sheet.get(column, state.blank(unit.ruleset, column))))

    out.trace(Point.BECAME, who, fold.ref(kind))
    put(state.KIND)
    for store in (store for store in unit.reachable.stores if store.is_derived):
        put(state.base(store.key))
    for name in sorted(unit.reachable.bundles):
        with out.if_(fold.not_(timers.is_timed(scope, who, name))):
            for column in (state.holds(name), *timers_of(unit.reachable, name)):
                put(column)
    for pool in unit.reachable.pools():
        if pool.owner and sheet.get(state.holds(pool.owner)):
            stores.reset(scope, pool, who)
    changes.settle(scope, Change(None, who))
