"""What a creature is made of: becoming another kind, changing back, and being copied."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Role, Sort, Store, Timing
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import Point
from houserule.interpreter.lowering.context import cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import changes, stores, timers
from houserule.interpreter.lowering.statements.changes import Change
from houserule.interpreter.lowering.values import creatures, terms
from houserule.interpreter.state import Column, former
from houserule.interpreter.state.sheets import copies, sheet_of


def _held(scope: Scope) -> list[str]:
    return [name for name in sorted(scope.unit.reachable.bundles) if creatures.is_held(scope, name)]


def _bases(scope: Scope) -> list[Column]:
    derived = (store for store in scope.unit.reachable.stores if store.is_derived)
    return [state.KIND, *(state.base(store.key) for store in derived)]


def _own_pools(scope: Scope) -> list[Store]:
    return [pool for pool in scope.unit.reachable.pools() if not stores.is_games(scope, pool)]


def become(scope: Scope, who: Expr, kind: str) -> None:
    """Swap all that a creature is and holds for another kind's. Counters and timed traits stay."""
    unit, out = scope.unit, scope.out
    sheet, aged = sheet_of(unit.ruleset, unit.symbols, kind), creatures.aged(scope)

    def put(column: Column) -> None:
        out.store(who, column, cells.literal(sheet.get(column, state.blank(unit.ruleset, column))))

    out.trace(Point.BECAME, who, fold.ref(kind))
    before = _remember(scope, who) if unit.reachable.reverts else {}
    for column in _bases(scope):
        put(column)
    for name in _held(scope):
        with out.if_(fold.not_(timers.is_timed(scope, who, name))):
            for column in (state.holds(name), *timers.columns_of(scope, name)):
                put(column)
            if name in aged:
                put(state.recency(name))
    for pool in unit.reachable.pools():
        if pool.owner and sheet.get(state.holds(pool.owner)):
            stores.reset(scope, pool, who)
    changes.trim_pools(scope, Change(None, who))
    for column, had in before.items():
        cut = fold.maximum(fold.subtract(had, fold.load(who, column)), fold.ZERO)
        out.store(who, former(column), fold.add(fold.load(who, former(column)), cut))
    changes.poll(scope, Change(None, who), scope.doer)


def _remember(scope: Scope, who: Expr) -> dict[Column, Expr]:
    """Keep its first shape, however often it changes. Gives what is in its pools now."""
    out = scope.out
    with out.if_(fold.not_(cells.is_set(who, former(state.KIND)))):
        for column in _bases(scope):
            out.store(who, former(column), fold.load(who, column))
        for name in _held(scope):
            with out.if_(fold.not_(timers.is_timed(scope, who, name))):
                out.store(who, former(state.holds(name)), fold.load(who, state.holds(name)))
    columns = (state.stored(pool.key) for pool in _own_pools(scope))
    return {column: out.keep(fold.load(who, column)) for column in columns}


def revert(scope: Scope, statement: t.Revert) -> None:
    """The creature loses what came with its new kind, and regains what `become` took."""
    out, who = scope.out, terms.kept(scope, statement.who)
    with out.if_(cells.is_set(who, former(state.KIND))):
        out.trace(Point.BECAME, who, fold.ref(""))
        _restore_traits(scope, who)
        for column in _bases(scope):
            out.store(who, column, fold.load(who, former(column)))
        for pool in _own_pools(scope):
            column = state.stored(pool.key)
            with stores.recounting(scope, pool, who):
                whole = fold.add(fold.load(who, column), fold.load(who, former(column)))
                stores.put_within_bounds(scope, pool, who, whole)
        for column in _former_columns(scope):
            out.store(who, column, fold.ZERO)
        changes.settle(scope, Change(None, who))


def _restore_traits(scope: Scope, who: Expr) -> None:
    unit, out, aged = scope.unit, scope.out, creatures.aged(scope)
    kinds = (name for name in _held(scope) if unit.ruleset.bundles[name].sort is Sort.CREATURE)
    sheets = {kind: sheet_of(unit.ruleset, unit.symbols, kind) for kind in kinds}
    for name in _held(scope):
        column = state.holds(name)
        counts = ((kind, copies(sheet, name)) for kind, sheet in sheets.items())
        cases = [(kind, t.Const(t.Type.NUMBER, count)) for kind, count in counts if count]
        borrowed = creatures.by_kind(scope, who, cases, fold.ZERO)
        gained = fold.maximum(fold.subtract(fold.load(who, column), borrowed), fold.ZERO)
        had = out.keep(fold.load(who, former(column)))
        now = out.keep((fold.add if creatures.stacks(scope, name) else fold.maximum)(gained, had))
        out.store(who, column, now)
        with out.if_(fold.or_(fold.nonzero(had), fold.eq(now, fold.ZERO))):
            timers.clear(scope, who, name)
            if name in aged:
                out.store(who, state.recency(name), fold.ZERO)


def _former_columns(scope: Scope) -> Iterator[Column]:
    pools = (state.stored(pool.key) for pool in _own_pools(scope))
    return map(former, (*_bases(scope), *map(state.holds, _held(scope)), *pools))


def own_columns(scope: Scope) -> Iterator[Column]:
    """All that a copy has from its original: not its place in the fight, nor its past rolls."""
    reachable = scope.unit.reachable
    yield from _bases(scope)
    yield from map(state.holds, _held(scope))
    for name in reachable.traits():
        yield from (state.source(name), *timers.columns_of(scope, name))
    yield from map(state.recency, creatures.aged(scope))
    for store in reachable.stores:
        if store.is_stored and not stores.is_games(scope, store) and "shared" not in store.flags:
            yield state.stored(store.key)
    yield from (state.used(limit.key) for limit, _ in reachable.limits())
    whens = reachable.hooks("", Timing.WHEN)
    yield from (state.was_true(hook.key) for hook in whens if hook.role is not Role.GAME)
    yield from _former_columns(scope) if reachable.reverts else ()


def copy(scope: Scope, origin: Expr, who: Expr, columns: Iterable[Column]) -> None:
    for column in columns:
        scope.out.store(who, column, cells.load(scope, origin, column))
