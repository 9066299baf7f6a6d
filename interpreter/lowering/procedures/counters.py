"""Gaining and losing some of a counter or a pool, and changing sides."""

from __future__ import annotations

from houserule.dsl.analysis.dependencies import SIDES
from houserule.dsl.model.declarations import CHANGE_OF_SIDE, Timing
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import Point
from houserule.interpreter.lowering.context.requests import ChangeCounter
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import events, hooks, picks
from houserule.interpreter.lowering.statements import blocks, changes, stores
from houserule.interpreter.lowering.values import creatures


def change_counter(
    scope: Scope,
    request: ChangeCounter,
    who: Expr,
    cause: Expr,
    amount: Expr,
    key: Expr | None = None,
) -> None:
    """The amount is clamped to the store's bounds. If that leaves zero, nothing happens."""
    unit, out, store, name = scope.unit, scope.out, request.store, request.name
    who, before = stores.holder_of(scope, store, who), unit.hooks(name, Timing.BEFORE)
    amount = out.variable(amount) if before else amount
    scope = events.inside(
        scope.only(actor=who, cause=cause, amount=amount), name, (), tuple(before)
    )
    is_refused = creatures.refuses(scope, who, store.key) if request.gains else fold.FALSE
    with out.if_(fold.not_(is_refused)):
        hooks.run(scope, before)
        hooks.run(scope, unit.hooks(name, Timing.INSTEAD))
        now = creatures.read(scope, store.key, who, key=key)
        least, most = stores.bounds(scope, store, who, key)
        room = fold.subtract(most, now) if request.gains else fold.subtract(now, least)
        real = out.keep(fold.minimum(amount, room))
        with out.if_(fold.and_(fold.not_(scope.event.stopped), fold.gt(real, fold.ZERO))):
            new = fold.add(now, real) if request.gains else fold.subtract(now, real)
            stores.put(scope, store, who, new, key)
            signed = real if request.gains else fold.negate(real)
            out.trace(Point.OPEN_COUNT, fold.ref(store), who, signed, now, *filter(None, [key]))
            _react(scope.bind({"amount": real}).with_event(stopped=fold.FALSE), request, who, cause)


def _react(scope: Scope, request: ChangeCounter, who: Expr, cause: Expr) -> None:
    unit, store = scope.unit, request.store
    is_told = blocks.tell(scope, request.name)
    scope.out.trace(Point.CLOSE_CHANGE, fold.boolean(not is_told and "quiet" not in store.flags))
    change = changes.change_to([store.key], who)
    changes.trim_pools(scope, change)
    hooks.run(scope, unit.hooks(request.name, Timing.AFTER))
    changes.poll(scope, change, cause)
    counts = tuple(pick.count for pick in unit.reachable.picks())
    if store.key in unit.dependencies.of(counts).names:
        picks.top_up(scope, who)


def change_side(scope: Scope, who: Expr, cause: Expr, side: Expr) -> None:
    unit, out, name = scope.unit, scope.out, CHANGE_OF_SIDE
    before = unit.hooks(name, Timing.BEFORE)
    scope = events.inside(scope.only(actor=who, cause=cause), name, (), tuple(before))
    hooks.run(scope, before)
    hooks.run(scope, unit.hooks(name, Timing.INSTEAD))
    with out.if_(fold.not_(scope.event.stopped)):
        scope, change = scope.with_event(stopped=fold.FALSE), changes.change_to([SIDES], who)
        out.store(who, state.SIDE, side)
        out.trace(Point.TURNED, who)
        changes.trim_pools(scope, change)
        hooks.run(scope, unit.hooks(name, Timing.AFTER))
        changes.poll(scope, change, cause)
