"""Becoming another kind, changing back, and being copied."""

from copy import deepcopy
from dataclasses import replace

from houserule.dsl.model.declarations import VISITOR
from reference import hooks, roster, stats, stores, traits
from reference.state import Plan


def become(scope, who, kind):
    """Its bases and all that it holds are another kind's. Counters and timed traits stay."""
    model = roster.made_by_a_rule(scope, kind, who.side)
    timed = {timer[0] for timer in who.timers}
    had = {
        pool: stats.stored(scope, pool, who) for pool in _own_pools(scope) if scope.rules.reverts
    }
    if scope.rules.reverts and not who.former_kind:
        who.former_kind, who.former_bases = who.kind, who.bases
        who.former_copies = {name: count for name, count in who.copies.items() if name not in timed}
    who.kind, who.bases = kind, {}
    who.copies = {name: count for name, count in who.copies.items() if name in timed}
    who.copies |= {name: count for name, count in model.copies.items() if name not in timed}
    who.timers |= {timer: left for timer, left in model.timers.items() if timer[0] not in timed}
    who.gained = tuple(name for name in who.gained if name in timed)
    who.clocks = {name: whose for name, whose in who.clocks.items() if name in timed}
    for pool in scope.rules.pools:
        if pool.owner in model.copies:
            stores.reset(scope, pool, who)
    stores.trim_pools(scope, who)
    for pool, before in had.items():
        who.cut[pool.key] = who.cut.get(pool.key, 0) + max(
            before - stats.stored(scope, pool, who), 0
        )
    hooks.look_at_whens(scope, None, who, scope.doer)


def revert(scope, who):
    """It loses what came with the shape that it has, and keeps what it has gained in it."""
    if not who.former_kind:
        return
    borrowed = roster.made_by_a_rule(scope, who.kind, who.side).copies
    for name in scope.rules.bundles:
        gained = max(who.copies.pop(name, 0) - borrowed.get(name, 0), 0)
        had = who.former_copies.get(name, 0)
        if now := gained + had if stats.stacks(scope, name) else max(gained, had):
            who.copies[name] = now
        if had or not now:
            traits.clear_timers(who, name)
            who.gained = tuple(each for each in who.gained if each != name)
    who.kind, who.bases = who.former_kind, who.former_bases
    for pool in _own_pools(scope):
        whole = stats.stored(scope, pool, who) + who.cut.get(pool.key, 0)
        stores.put_given(scope, pool, who, whole)
    who.former_kind, who.former_bases, who.former_copies, who.cut = "", {}, {}, {}
    stores.after_change(scope, None, who)


def _own_pools(scope):
    return [pool for pool in scope.rules.pools if not scope.rules.ruleset.is_game_rule(pool.owner)]


def copy_of(original, side):
    """It has no place in the fight yet, and no past rolls. It stays if its original goes."""
    fresh = {"number": 0, "gone": False, "arriving": False, "rank": (), "place": 0, "plan": Plan()}
    fresh |= {"turn_cancelled": False, "latest": {}, "in_hand": frozenset()}
    one = replace(deepcopy(original), side=side, home=side, newcomer=True, **fresh)
    traits.clear_timers(one, VISITOR)
    return one
