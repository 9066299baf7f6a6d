"""Writes to counters, pools and links that no rule hears of, and their bounds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from houserule.dsl.model.declarations import Store
from houserule.dsl.model.terms import Facet, Type
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import TABLE, Op, Point
from houserule.interpreter.lowering.context import cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import creatures, terms


def is_games(scope: Scope, store: Store) -> bool:
    return scope.unit.ruleset.is_game_rule(store.owner)


def holder_of(scope: Scope, store: Store, who: Expr) -> Expr:
    return fold.GAME if is_games(scope, store) else who


def bounds(scope: Scope, store: Store, who: Expr, key: Expr | None = None) -> tuple[Expr, Expr]:
    who = holder_of(scope, store, who)
    if store.is_derived:
        return fold.ZERO, creatures.read(scope, store.key, who, Facet.MAX, key)
    least, most = (terms.optional(scope.only(me=who), each) for each in (store.least, store.most))
    return least or fold.ZERO, most or fold.integer(limits.NUMBER)


def put(scope: Scope, store: Store, who: Expr, value: Expr, key: Expr | None = None) -> None:
    row, column = creatures.row_of(scope, store, who), state.stored(store.key)
    if key is not None:
        table, start = fold.load(row, column, TABLE), creatures.start_of_entry(scope, store)
        if store.is_derived:
            is_full = fold.ge(value, bounds(scope, store, who, key)[1])
            value = fold.select(is_full, start, value)
        value = fold.primitive(TABLE, Op.WITH_ENTRY, table, key, value, start)
    scope.out.store(row, column, cells.to_cell(value))


def put_within_bounds(scope: Scope, store: Store, who: Expr, value: Expr) -> None:
    if store.type is Type.NUMBER:
        value = fold.clamp(value, *bounds(scope, store, who))
    put(scope, store, who, value)


def reset(scope: Scope, store: Store, who: Expr) -> None:
    """Put a store back to how it starts."""
    if store.is_pool:
        put(scope, store, who, fold.clamp(bounds(scope, store, who)[1], fold.ZERO, None))
        return
    start = cells.literal(state.blank(scope.unit.ruleset, state.stored(store.key)))
    if _is_own(scope, store):
        start = creatures.by_kind(scope, who, creatures.own_bases(scope, store.key), start)
    put(scope, store, who, _within_stated_bounds(scope, store, who, start))


def _is_own(scope: Scope, store: Store) -> bool:
    return not is_games(scope, store) and not store.flags & {"shared", "keyed"}


def _within_stated_bounds(scope: Scope, store: Store, who: Expr, value: Expr) -> Expr:
    """A counter may start under 0, unless its own bounds say otherwise."""
    if store.type is not Type.NUMBER or store.is_keyed:
        return value
    inner = scope.only(me=holder_of(scope, store, who))
    return fold.clamp(value, terms.optional(inner, store.least), terms.optional(inner, store.most))


def has_bounded_start(store: Store) -> bool:
    return bool(store.least or store.most) and not store.is_derived


def bound_starts(scope: Scope, stores: Iterable[Store], who: Expr) -> None:
    """Hold the creature's own counters, which have just started, to their bounds."""
    for store in stores:
        if has_bounded_start(store) and _is_own(scope, store):
            now = fold.load(who, state.stored(store.key))
            put(scope, store, who, _within_stated_bounds(scope, store, who, now))


def fill_pools(scope: Scope, who: Expr) -> None:
    for pool in scope.unit.reachable.pools():
        if not is_games(scope, pool):
            reset(scope, pool, who)


@contextmanager
def recounting(scope: Scope, store: Store, who: Expr, holder_only: bool = False) -> Iterator[None]:
    """Trace a change that is made inside, and that is not a gain or a loss to any rule."""
    if store.type is not Type.NUMBER or store.flags & {"quiet", "keyed"}:
        yield
        return
    cell = creatures.read(scope, store.key, who)
    old = scope.out.keep(cell)
    yield
    needs_trait = holder_only and creatures.is_held(scope, store.owner)
    with scope.out.if_(creatures.holds(scope, who, store.owner) if needs_trait else fold.TRUE):
        scope.out.trace(Point.RECOUNT, fold.ref(store), who, old, cell)
