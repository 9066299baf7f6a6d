"""What follows any change to the state: pools fall with their maximum, and `when` rules look again.

A change is described by the names of `analysis.dependencies`, or by None if it may touch anything.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from houserule.dsl.analysis.dependencies import CLOCK
from houserule.dsl.model.declarations import Role, Store, Timing
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import ROWS, Op
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import Poll
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import stores
from houserule.interpreter.lowering.values import creatures

# Everyone in the fight, safe to go through while creatures come and go.
EVERYONE = fold.primitive(ROWS, Op.COPY, fold.LINEUP)


class Change(NamedTuple):
    names: frozenset[str] | None
    # The one creature that has changed, or nobody.
    who: Expr = fold.NOBODY


def change_to(names: Iterable[str], who: Expr = fold.NOBODY) -> Change:
    return Change(frozenset(names), who)


def settle(scope: Scope, change: Change, cause: Expr | None = None) -> None:
    trim_pools(scope, change)
    poll(scope, change, cause or scope.doer)


def _pools_that_may_fall(scope: Scope, change: Change) -> tuple[Store, ...]:
    """No other's maximum is read, since a story names each rule that goes into one."""
    dependencies, pools = scope.unit.dependencies, scope.unit.reachable.pools()
    if change.names is None:
        return tuple(pools)
    # What the clock stands for changes without notice, so what rests on it is always looked at.
    names = {*dependencies.affected(change.names).names, CLOCK}
    return tuple(p for p in pools if dependencies.of_derived(("stat", p.key)).names & names)


def trim_pools(scope: Scope, change: Change) -> None:
    dependencies, pools = scope.unit.dependencies, _pools_that_may_fall(scope, change)
    inputs = {p: dependencies.of_derived(("stat", p.key)) for p in scope.unit.reachable.pools()}
    if change.who not in (fold.NOBODY, fold.GAME) and any(
        not i.own and p not in pools for p, i in inputs.items()
    ):
        # One who is out of the fight has missed what has happened to others, and catches up now.
        with scope.out.if_(fold.not_(is_listed(change.who))):
            calls.subroutine(scope, _trim, (tuple(inputs), True, True), change.who)
    if not pools:
        return
    is_own = all(
        inputs[p].own and CLOCK not in inputs[p].names and not stores.is_games(scope, p)
        for p in pools
    )
    everyone = not is_own or change.who in (fold.NOBODY, fold.GAME)
    who = fold.NOBODY if change.who is fold.GAME else change.who
    calls.subroutine(scope, _trim, (pools, everyone, rest_on_each_other(scope, pools)), who)


def trim_own_pools(scope: Scope, change: Change) -> None:
    """For one who is not in the line-up, so that nobody else's maximum rests on it."""
    if pools := _pools_that_may_fall(scope, change):
        calls.subroutine(scope, _trim, (pools, False, rest_on_each_other(scope, pools)), change.who)


def rest_on_each_other(scope: Scope, pools: Collection[Store]) -> bool:
    """Whether what is in one of the pools can move the maximum of one."""
    keys, dependencies = {pool.key for pool in pools}, scope.unit.dependencies
    return any(dependencies.of_derived(("stat", key)).names & keys for key in keys)


def is_listed(who: Expr) -> Expr:
    return fold.and_(cells.is_set(who, state.NUMBER), fold.not_(cells.is_set(who, state.GONE)))


def _trim(scope: Scope, pools: tuple[Store, ...], everyone: bool, again: bool, who: Expr) -> None:
    """With `again`, cutting one pool can lower the maximum of another."""
    out = scope.out
    with out.loop():
        has_cut = out.variable(fold.FALSE)
        is_apart = fold.not_(is_listed(who)) if everyone else fold.TRUE
        with out.if_(fold.and_(fold.nonzero(who), is_apart)):
            _trim_one(scope, pools, who, has_cut)
        if everyone:
            with out.for_(fold.LINEUP) as one:
                _trim_one(scope, pools, one, has_cut)
        out.break_if(fold.not_(has_cut) if again else fold.TRUE)
        calls.spend(scope, fold.ONE)


def _trim_one(scope: Scope, pools: tuple[Store, ...], one: Expr, has_cut: Expr) -> None:
    out = scope.out
    for pool in pools:
        who = stores.holder_of(scope, pool, one)
        most = out.keep(fold.clamp(stores.bounds(scope, pool, who)[1], fold.ZERO, None))
        with out.if_(fold.gt(creatures.read(scope, pool.key, who), most)):
            out.assign(has_cut, fold.TRUE)
            # A trait's pool is kept for everyone, but matters only to those who hold the trait.
            with stores.recounting(scope, pool, who, holder_only=True):
                stores.put(scope, pool, who, most)


def poll(scope: Scope, change: Change, cause: Expr = fold.NOBODY) -> None:
    """Look again at each `when` that rests on what has changed."""
    dependencies, out, who = scope.unit.dependencies, scope.out, change.who
    changed = None if change.names is None else dependencies.affected(change.names)
    stays_local = changed.own if changed else dependencies.pools_are_own
    is_one = who not in (fold.NOBODY, fold.GAME) and stays_local
    for hook in scope.unit.hooks("", Timing.WHEN):
        inputs = dependencies.of(hook.condition)
        if changed and changed.names.isdisjoint({*inputs.names, f"holds {hook.owner}"}):
            continue
        if hook.role is Role.GAME:
            calls.request(scope, Poll(hook), fold.GAME, who, cause)
        elif inputs.own and is_one:
            calls.request(scope, Poll(hook), who, who, cause)
        else:
            with out.for_(EVERYONE) as one, out.if_(creatures.holds(scope, one, hook.owner)):
                calls.request(scope, Poll(hook), one, who, cause)
