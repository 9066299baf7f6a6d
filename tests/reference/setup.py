"""Turns a line-up into creatures. It has to be a valid one, since nothing is checked here."""

from houserule.dsl.model.terms import Facet
from reference import dice, picks, roster, stats, stores
from reference.scope import Machine, Scope
from reference.state import Creature, World


def set_up(rules, lineup):
    """The world before the fight. No dice are thrown, and no rule fires."""
    world = World(sides=[Creature() for _ in lineup])
    scope = Scope.outermost(Machine(rules, world, roll=None))
    stores.fill_pools(scope, world.game)
    made, unset_pools = [], []
    for side, members in enumerate(lineup):
        for member in members:
            # A member's picks are settled once, before any of its creatures is there.
            picked = picks.of_member(scope, _with_values(scope, member, side), member.traits)
            given = {key for key, part, _ in member.values if part == "value"}
            for _ in range(member.count):
                one = _with_values(scope, member, side)
                roster.hold(scope, one, [each for each in picked if each not in member.traits])
                roster.hold(scope, one, member.traits)
                roster.enlist(scope, one)
                _fill(scope, one, member)
                made.append((one, member))
                unset_pools += [(one, pool) for pool in rules.own_pools if pool.key not in given]
    stores.refill(scope, unset_pools)
    for one, member in made:
        _make_room(scope, one, member)
    stores.refill(scope, unset_pools)
    for one in world.creatures:
        stores.bound_own_counters(scope, one)
    stores.trim_pools(scope)
    return world


def _with_values(scope, member, side):
    one = roster.bare(scope, member.kind, side)
    for key, part, value in member.values:
        store = scope.rules.stores[key]
        value = dice.of_constant(value) if part == "dice" else value
        if not store.is_derived:
            one.stored[key] = value
        elif not store.is_pool or part == "max":
            one.bases[key] = value
    return one


def _fill(scope, who, member):
    """Fill its pools, then write the values that its pools, its side and the game are given."""
    stores.fill_pools(scope, who)
    for key, part, value in member.values:
        store = scope.rules.stores[key]
        if store.is_stored and part != "max":
            stores.put(scope, store, who, dice.of_constant(value) if part == "dice" else value)


def _make_room(scope, who, member):
    """More in a pool than its maximum can only mean a bigger creature."""
    maximums = {key for key, part, _ in member.values if part == "max"}
    for key, _, value in member.values:
        pool = scope.rules.stores[key]
        if pool.is_pool and key not in maximums:
            excess = value - stats.stat(scope, pool, who)
            if excess > 0:
                who.bases[key] = stats.read(scope, pool, who, Facet.BASE) + excess
