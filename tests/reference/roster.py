"""Creatures as they are made, come, go and change, and their places in the turn order."""

from itertools import groupby

from houserule.dsl.analysis.dependencies import CLOCK, SIDES
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import CHANGE_OF_SIDE, VISITOR, LoopEffect, Timing
from houserule.dsl.model.terms import Type, has_chance
from houserule.dsl.text import limits
from reference import events, hooks, shapes, stats, stores, traits, values
from reference.scope import CurrentEvent
from reference.state import NO_WINNER, NOBODY, Creature, RunawayError, Stage

# ---------------------------------------------------------------- Making


def bare(scope, kind, side):
    """A creature as its declaration has it, without its picks, and with its pools empty."""
    bundle = scope.rules.bundles[kind]
    one = Creature(kind, side=side, home=side, copies=dict.fromkeys(bundle.family, 1))
    for key, start in bundle.bases:
        if not scope.rules.stores[key].is_derived:
            one.stored[key] = start.value
    hold(scope, one, bundle.has)
    return one


def hold(scope, who, names):
    """Traits that are there from the start fire no rule. A length that would be rolled is 1."""
    for name in names:
        copies = min(who.copies.get(name, 0) + 1, limits.COPIES) if stats.stacks(scope, name) else 1
        who.copies[name] = copies
        for duration in scope.rules.bundles[name].durations:
            count = duration.count
            is_plain = isinstance(count, t.Const) and count.type is Type.NUMBER
            length = count.value if is_plain else 0 if count is None else 1
            who.timers[name, duration.event, duration.phase, bool(duration.whose)] = (
                length,
            ) * copies


def made_by_a_rule(scope, kind, side):
    """It takes only the picks whose counts are plain numbers."""
    one = bare(scope, kind, side)
    for pick in scope.rules.bundles[kind].picks:
        if isinstance(pick.count, t.Const) and not pick.optional:
            hold(scope, one, pick.options[: max(0, pick.count.value)])
    return one


def enlist(scope, who):
    if len(scope.world.lineup) >= limits.CREATURES:
        raise RunawayError("creatures")
    scope.world.creatures.append(who)
    who.number = len(scope.world.creatures)


def extra(scope, kind, side):
    """Someone who does one deed, and is never in the line-up."""
    one = made_by_a_rule(scope, kind, side)
    _start_stores(scope, [one])
    stores.trim_pools_of(scope, [one])
    return one


def _start_stores(scope, group):
    stores.refill(scope, [(one, pool) for one in group for pool in scope.rules.own_pools])
    for one in group:
        stores.bound_own_counters(scope, one)


def summon(scope, statement):
    count, side = values.evaluate(scope, statement.count), values.evaluate(scope, statement.side)
    lengths = traits.lengths_of(scope, statement.durations)
    given = {key: values.evaluate(scope, term) for key, term in statement.fields}
    original = values.optional(scope, statement.original)
    if count <= 0 or side < 0 or original is NOBODY:
        return
    if original:
        group = [_copy(scope, original, side, lengths, given) for _ in range(count)]
    else:
        group = [_newcomer(scope, statement.kind, side, lengths, given) for _ in range(count)]
        _start_stores(scope, group)
    stores.trim_pools(scope)
    if scope.world.stage is Stage.FIGHTING:
        arrive(scope, group)
    hooks.look_at_whens(scope, None, cause=scope.doer)


def _copy(scope, original, side, lengths, given):
    """A value given for a pool is what is in it."""
    scope.machine.spend(1)
    one = shapes.copy_of(original, side)
    traits.start_timers(scope, VISITOR, one, lengths)
    enlist(scope, one)
    for key, value in given.items():
        store = scope.rules.stores[key]
        if store.is_stored:
            stores.put_given(scope, store, one, value)
        else:
            one.bases[key] = value.number if store.type is Type.CREATURE else value
    return one


def _newcomer(scope, kind, side, lengths, given):
    """A value given for a stat is its base, and one given for a pool is the base of its maximum."""
    scope.machine.spend(1)
    one = made_by_a_rule(scope, kind, side)
    one.newcomer = True
    traits.start_timers(scope, VISITOR, one, lengths)
    enlist(scope, one)
    stores.fill_pools(scope, one)
    for key, value in given.items():
        store = scope.rules.stores[key]
        if store.is_derived:
            one.bases[key] = value.number if store.type is Type.CREATURE else value
        else:
            stores.put_given(scope, store, one, value)
        stores.fill_pools(scope, one)
    return one


# ---------------------------------------------------------------- Going and changing


def dismiss(scope, who):
    if who.number and not who.gone:
        who.gone = True
        stores.trim_pools(scope, who)
        hooks.look_at_whens(scope, None, cause=scope.doer)


def change_side(scope, who, side, cause):
    if side < 0 or side == who.side:
        return
    before, instead, after = (
        scope.rules.hooks[CHANGE_OF_SIDE, each]
        for each in (Timing.BEFORE, Timing.INSTEAD, Timing.AFTER)
    )
    event = CurrentEvent(scope.flow, CHANGE_OF_SIDE, stoppable=True)
    scope = (scope.deeper() if before or instead or after else scope).inside(
        event, actor=who, cause=cause
    )
    hooks.run(scope, before)
    hooks.run(scope, instead)
    if not event.stopped:
        event.stoppable, who.side = False, side
        stores.trim_pools(scope, who)
        hooks.run(scope, after)
        hooks.look_at_whens(scope, {SIDES}, who, cause)


def winner(scope):
    """The only side that has anyone standing, NO_WINNER if none has, or None if several do."""
    sides = {
        one.home if stats.has_loop_rule(scope, one, LoopEffect.COUNTS_FOR_HOME) else one.side
        for one in scope.world.lineup
        if stats.is_standing(scope, one)
        or stats.has_loop_rule(scope, one, LoopEffect.COUNTS_IF_FALLEN)
    }
    return None if len(sides) > 1 else next(iter(sides), NO_WINNER)


# ---------------------------------------------------------------- The turn order


def arrive(scope, group):
    """They take their places in the order, whatever larger event is cancelled meanwhile."""
    scope = scope.handing_on(scope.flow.through_a_rule()).deeper()
    for one in group:
        one.arriving = True
    arrival, ruleset = scope.rules.events["arrival"], scope.rules.ruleset
    try:
        for one in group:
            inner = events.enter(scope, arrival, one, NOBODY, {}, chosen=False)
            events.unfold(inner, lambda _: None)
    except events.Cancelled as cancelled:
        under_way = cancelled
    else:
        under_way = None
    for one in group:
        one.arriving = False
    # Dice for an order that is made anew each round are thrown only then.
    if not ("per round" in ruleset.order_flags and has_chance(ruleset.order)):
        rank(scope.handing_on(scope.flow._replace(enclosing=frozenset())), group)
    if under_way:
        raise under_way


def rank(scope, group):
    """`by side`, the first standing member of a side settles the first value for all of it."""
    order, flags = scope.rules.ruleset.order, scope.rules.ruleset.order_flags
    by_side = "by side" in flags
    for one in group if by_side else ():
        if one is _leader(scope, one):
            one.rank = _order_key(scope, one, order[:1])
    for one in group:
        key = _order_key(scope, one, order[1:] if by_side else order)
        if by_side:
            key = (*(_leader(scope, one).rank[:1] or (0,)), one.side, *key)
        one.rank = key if "together" in flags else (*key, one.number)
    scope.world.ranks_changed = True


def _leader(scope, who):
    side = (one for one in scope.world.lineup if one.side == who.side)
    return next((one for one in side if stats.is_standing(scope, one)), NOBODY)


def _order_key(scope, who, ranking):
    """The fallen throw no dice."""
    if scope.rules.once(has_chance, ranking) and not stats.is_standing(scope, who):
        return (0,) * len(ranking)
    return values.sort_key(scope.only(me=who, actor=who), who, ranking)


def swap_places(scope, one, other):
    if one.number and other.number:
        one.rank, other.rank = other.rank, one.rank
        scope.world.ranks_changed = True
        stores.after_change(scope, {CLOCK}, NOBODY)


def arrange(scope):
    """Make the slots from the ranks. Until ranks change again, those who go leave gaps in them."""
    world = scope.world
    if not world.ranks_changed:
        return
    ranked = sorted(world.lineup, key=lambda one: one.rank)
    if "together" in scope.rules.ruleset.order_flags:
        slots = [list(ties) for _, ties in groupby(ranked, key=lambda one: one.rank)]
    else:
        slots = [[one] for one in ranked]
    for one in world.creatures:
        one.place = next((place for place, slot in enumerate(slots, 1) if one in slot), 0)
    world.order = tuple(tuple(one.number for one in slot) for slot in slots)
    world.ranks_changed = False
