"""Gaining and losing a trait."""

from __future__ import annotations

from collections.abc import Mapping

from houserule.dsl.model.declarations import Hook, Store, Timing
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import Point, Register
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import GainTrait, LoseTrait
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import events, hooks
from houserule.interpreter.lowering.statements import blocks, changes, shapes, stores, timers
from houserule.interpreter.lowering.values import creatures, terms
from houserule.interpreter.state import Column


def gain(scope: Scope, request: GainTrait, who: Expr, giver: Expr, *rest: Expr) -> None:
    out, trait = scope.out, request.trait
    lengths = dict(zip(request.timers, rest, strict=False))
    given = dict(zip(request.stores, rest[len(lengths) :], strict=False))
    origin = rest[-1] if request.handed_over else None
    scope = _inside(scope.only(actor=who, cause=giver), "gain", trait)
    held, stacks = fold.load(who, state.holds(trait)), creatures.stacks(scope, trait)
    with out.if_(fold.ge(held, fold.integer(limits.COPIES)) if stacks else fold.nonzero(held)):
        if not stacks:
            _refresh(scope, trait, lengths, given)
    with out.else_():
        with out.if_(creatures.refuses(scope, who, trait)):
            out.trace(Point.REFUSED, who, fold.ref(trait))
        with out.else_():
            _run(scope, "gain", trait, Timing.BEFORE)
            _run(scope, "gain", trait, Timing.INSTEAD)
            with out.if_(fold.not_(scope.event.stopped)):
                _gain(scope.with_event(stopped=fold.FALSE), trait, lengths, given, origin)


def _gain(
    scope: Scope,
    trait: str,
    lengths: Mapping[Column, Expr],
    given: Mapping[str, Expr],
    origin: Expr | None,
) -> None:
    out, who, column = scope.out, scope.actor, state.holds(trait)
    held, stacks = fold.load(who, column), creatures.stacks(scope, trait)
    out.store(who, column, fold.add(held, fold.ONE) if stacks else fold.ONE)
    with out.if_(fold.eq(held, fold.ONE) if stacks else fold.TRUE):
        own = _stores_of(scope, scope.unit.ruleset.implied(trait))
        for pool in (store for store in own if store.is_pool):
            stores.reset(scope, pool, who)
        stores.bound_starts(scope, own, who)
        if origin:
            shapes.copy(scope, origin, who, _kept_for(scope, trait))
        if trait in (aged := creatures.aged(scope)):
            last = fold.maximum(*(fold.load(who, state.recency(each)) for each in aged))
            out.store(who, state.recency(trait), fold.add(last, fold.ONE))
    timers.start(scope, who, lengths)
    _fill_in(scope, trait, given)
    change = changes.Change(scope.unit.dependencies.of_trait(trait), who)
    changes.trim_pools(scope, change)
    _tell(scope, trait, True, fold.TRUE)
    _run(scope, "begin", trait, Timing.AFTER)
    _run(scope, "gain", trait, Timing.AFTER)
    changes.poll(scope, change, scope.names["cause"])


def _kept_for(scope: Scope, trait: str) -> list[Column]:
    """What goes with a trait that is handed over. One that stacks starts its time anew."""
    implied, reachable = scope.unit.ruleset.implied(trait), scope.unit.reachable
    found = [state.stored(store.key) for store in _stores_of(scope, implied)]
    found += (state.used(limit.key) for limit, rule in reachable.limits() if rule.owner in implied)
    return found if creatures.stacks(scope, trait) else found + timers.columns_of(scope, trait)


def _refresh(
    scope: Scope, trait: str, lengths: Mapping[Column, Expr], given: Mapping[str, Expr]
) -> None:
    """Start its time afresh. A trait that had no timer gets none."""
    who = scope.actor
    with scope.out.if_(timers.is_timed(scope, who, trait)):
        timers.clear(scope, who, trait)
        timers.start(scope, who, lengths)
    _fill_in(scope, trait, given)
    sources = (f"source {name}" for name in scope.unit.ruleset.implied(trait))
    changes.settle(scope, changes.change_to((*given, *sources), who))


def _fill_in(scope: Scope, trait: str, given: Mapping[str, Expr]) -> None:
    scope.out.store(scope.actor, state.source(trait), cells.to_cell(scope.names["cause"]))
    for key, value in given.items():
        stores.put_within_bounds(scope, scope.unit.ruleset.stores[key], scope.actor, value)


def lose(scope: Scope, request: LoseTrait, who: Expr, cause: Expr) -> None:
    """Take away one copy of a trait that is held."""
    out, trait = scope.out, request.trait
    column = state.holds(trait)
    scope = _inside(scope.only(actor=who, cause=cause), "lose", trait)
    _run(scope, "lose", trait, Timing.BEFORE)
    _run(scope, "lose", trait, Timing.INSTEAD)
    with out.if_(fold.not_(scope.event.stopped)):
        scope = scope.with_event(stopped=fold.FALSE)
        _tell(scope, trait, False, _matters(scope, request.expires))
        _run(scope, "end", trait, Timing.AFTER)
        fewer = fold.maximum(fold.subtract(fold.load(who, column), fold.ONE), fold.ZERO)
        left = out.keep(fewer if creatures.stacks(scope, trait) else fold.ZERO)
        out.store(who, column, left)
        with out.if_(fold.eq(left, fold.ZERO)):
            forget(scope, trait, who)
        change = changes.Change(scope.unit.dependencies.of_trait(trait), who)
        changes.trim_pools(scope, change)
        _run(scope, "lose", trait, Timing.AFTER)
        changes.poll(scope, change, cause)


def forget(scope: Scope, trait: str, who: Expr) -> None:
    """Clear all that a creature kept for a trait which it no longer holds, bar its uses."""
    for store in _stores_of(scope, scope.unit.ruleset.bundles[trait].family):
        if not store.is_pool:
            stores.reset(scope, store, who)
    timers.clear(scope, who, trait)
    if trait in creatures.aged(scope):
        calls.subroutine(scope, _close_gap, (), who, fold.load(who, state.recency(trait)))
    whens = [hook for hook in scope.unit.hooks("", Timing.WHEN) if hook.owner == trait]
    for column in (state.source(trait), *(state.was_true(hook.key) for hook in whens)):
        scope.out.store(who, column, fold.ZERO)


def _close_gap(scope: Scope, who: Expr, lost: Expr) -> None:
    """So that the same traits in the same order are always the same state."""
    with scope.out.if_(fold.nonzero(lost)):
        for column in map(state.recency, creatures.aged(scope)):
            now = scope.out.keep(fold.load(who, column))
            later = fold.subtract(now, fold.as_int(fold.gt(now, lost)))
            scope.out.store(who, column, fold.select(fold.eq(now, lost), fold.ZERO, later))


def _stores_of(scope: Scope, bundles: list[str] | tuple[str, ...]) -> list[Store]:
    found = (store for name in bundles for store in scope.unit.ruleset.stores_of.get(name, ()))
    return [store for store in found if store.is_stored and "shared" not in store.flags]


def _hooks(scope: Scope, moment: str, trait: str, timing: Timing) -> list[Hook]:
    """The rules on gaining or losing a trait, or anything that it is like."""
    family = scope.unit.ruleset.bundles[trait].family
    found = [hook for name in family for hook in scope.unit.hooks(f"{moment} {name}", timing)]
    return sorted(found, key=lambda hook: hook.tier)


def _run(scope: Scope, moment: str, trait: str, timing: Timing) -> None:
    hooks.run(scope, _hooks(scope, moment, trait, timing))


def _inside(scope: Scope, moment: str, trait: str) -> Scope:
    before = tuple(_hooks(scope, moment, trait, Timing.BEFORE))
    return events.inside(scope, f"{moment} {trait}", (), before)


def _matters(scope: Scope, expires: bool) -> Expr:
    """Whether to tell the loss. The fallen's are not told as the fight ends, or after a fate."""
    who = scope.actor
    fates = (terms.value(scope.only(it=who), test) for _, test in scope.unit.ruleset.fates)
    is_over = (
        fold.eq(nodes.Get(Register.PHASE), fold.integer(state.IDLE)) if expires else fold.FALSE
    )
    return fold.or_(creatures.standing(scope, who), fold.not_(fold.or_(is_over, *fates)))


def _tell(scope: Scope, trait: str, gained: bool, matters: Expr) -> None:
    out, who = scope.out, scope.actor
    out.trace(Point.OPEN_HOLDING, fold.ref(trait), who, fold.boolean(gained))
    is_told = blocks.tell(scope, scope.event.name)
    is_quiet = is_told or "quiet" in scope.unit.ruleset.bundles[trait].flags
    out.trace(Point.CLOSE_CHANGE, fold.FALSE if is_quiet else matters)
