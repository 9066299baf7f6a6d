"""Gaining and losing traits, with their timers and their own stores."""

from houserule.dsl.analysis.dependencies import ANY_TRAIT
from houserule.dsl.model.declarations import Sort, Timing
from houserule.dsl.text import limits
from reference import hooks, stats, stores, values
from reference.scope import CurrentEvent
from reference.state import NOBODY


def lengths_of(scope, durations):
    """For each (event, phase, whether another's), how many have to begin, and whose they are."""
    return {
        (each.event, each.phase, bool(each.whose)): (
            values.clamp(values.optional(scope, each.count, 0), 0, limits.DURATION),
            values.optional(scope, each.whose),
        )
        for each in durations
    }


def own_lengths(scope, trait, who, giver):
    return lengths_of(scope.only(me=who, cause=giver), scope.rules.bundles[trait].durations)


def start_timers(scope, trait, who, lengths):
    """Each copy of a trait that stacks has its own timer. Any other has one, which starts anew."""
    for when, (length, whose) in lengths.items():
        others = who.timers.get((trait, *when), ()) if stats.stacks(scope, trait) else ()
        who.timers[trait, *when] = tuple(sorted((*others, length)))
        if whose is not None:
            who.clocks[trait] = whose.number


def is_timed(who, trait):
    return any(timer[0] == trait for timer in who.timers)


def clear_timers(who, trait):
    who.timers = {timer: left for timer, left in who.timers.items() if timer[0] != trait}
    who.clocks.pop(trait, None)


def gain(scope, trait, who, giver, lengths, given, origin=None):
    event = CurrentEvent(scope.flow, f"gain {trait}", stoppable=True)
    scope = scope.deeper().inside(event, actor=who, cause=giver)
    stacks = stats.stacks(scope, trait)
    if trait in who.copies and not stacks:
        _refresh(scope, trait, who, giver, lengths, given)
        return
    if who.copies.get(trait, 0) >= limits.COPIES or stats.cannot_gain(scope, who, trait):
        return
    _run_hooks(scope, "gain", trait, Timing.BEFORE)
    _run_hooks(scope, "gain", trait, Timing.INSTEAD)
    if event.stopped:
        return
    event.stoppable = False
    who.copies[trait] = who.copies.get(trait, 0) + 1 if stacks else 1
    if who.copies[trait] == 1:
        own = _own_stores(scope, scope.rules.ruleset.implied(trait))
        for pool in (store for store in own if store.is_pool):
            stores.reset(scope, pool, who)
        for store in own:
            stores.bound_start(scope, store, who)
        if origin:
            _inherit(scope, trait, who, origin)
        if trait in scope.rules.aged:
            who.gained += (trait,)
    start_timers(scope, trait, who, lengths)
    _note_gift(scope, trait, who, giver, given)
    stores.trim_pools(scope, who)
    _run_hooks(scope, "begin", trait, Timing.AFTER)
    _run_hooks(scope, "gain", trait, Timing.AFTER)
    hooks.look_at_whens(scope, _changed_names(scope, trait), who, giver)


def hand_over(scope, trait, old, new, giver):
    """Nothing moves to one who holds it already, unless it stacks, or to one who refuses it."""
    before, stacks = new.copies.get(trait, 0), stats.stacks(scope, trait)
    if new in (NOBODY, old) or trait not in old.copies or (before and not stacks):
        return
    gain(scope, trait, new, giver, own_lengths(scope, trait, new, giver) if stacks else {}, {}, old)
    if new.copies.get(trait, 0) > before and trait in old.copies:
        lose(scope, trait, old)


def _inherit(scope, trait, who, origin):
    implied = scope.rules.ruleset.implied(trait)
    for store in _own_stores(scope, implied):
        if store.is_keyed:
            stores.reset(scope, store, who)
            own = (
                each for each in origin.stored if isinstance(each, tuple) and each[0] == store.key
            )
            who.stored |= {each: origin.stored[each] for each in own}
        else:
            stores.put(scope, store, who, stats.stored(scope, store, origin))
    for limit, rule in scope.rules.limits:
        if rule.owner in implied:
            who.used[limit.key] = origin.used.get(limit.key, 0)
    if not stats.stacks(scope, trait):
        clear_timers(who, trait)
        who.timers |= {timer: left for timer, left in origin.timers.items() if timer[0] == trait}
        who.clocks |= {each: whose for each, whose in origin.clocks.items() if each == trait}


def _refresh(scope, trait, who, giver, lengths, given):
    """Giving what is held already fires no rule. What was held for good does not become passing."""
    if is_timed(who, trait):
        clear_timers(who, trait)
        start_timers(scope, trait, who, lengths)
    _note_gift(scope, trait, who, giver, given)
    sources = {f"source {name}" for name in scope.rules.ruleset.implied(trait)}
    stores.after_change(scope, {*given, *sources}, who)


def _note_gift(scope, trait, who, giver, given):
    who.sources[trait] = giver.number
    for key, value in given.items():
        stores.put_given(scope, scope.rules.stores[key], who, value)


def take(scope, trait, who):
    """Take one copy of it, and one of each trait that is like it."""
    bundles = scope.rules.bundles
    is_tag = trait in bundles and bundles[trait].sort == Sort.TAG
    for name in [trait] if is_tag else scope.rules.traits:
        if name in who.copies and trait in bundles[name].family:
            lose(scope, name, who)


def lose(scope, trait, who):
    event, cause = CurrentEvent(scope.flow, f"lose {trait}", stoppable=True), scope.doer
    scope = scope.deeper().inside(event, actor=who, cause=cause)
    _run_hooks(scope, "lose", trait, Timing.BEFORE)
    _run_hooks(scope, "lose", trait, Timing.INSTEAD)
    if event.stopped:
        return
    event.stoppable = False
    _run_hooks(scope, "end", trait, Timing.AFTER)
    if who.copies.get(trait, 0) > 1:
        who.copies[trait] -= 1
    else:
        who.copies.pop(trait, None)
        _forget(scope, trait, who)
    stores.trim_pools(scope, who)
    _run_hooks(scope, "lose", trait, Timing.AFTER)
    hooks.look_at_whens(scope, _changed_names(scope, trait), who, cause)


def _forget(scope, trait, who):
    """Clear all that a creature kept for a trait that it no longer holds, bar its uses."""
    for store in _own_stores(scope, scope.rules.bundles[trait].family):
        if not store.is_pool:
            stores.reset(scope, store, who)
    who.sources.pop(trait, None)
    who.gained = tuple(each for each in who.gained if each != trait)
    clear_timers(who, trait)
    for hook in scope.rules.hooks["", Timing.WHEN]:
        if hook.owner == trait:
            who.was_true.pop(hook.key, None)


def _own_stores(scope, owners):
    found = (store for owner in owners for store in scope.rules.ruleset.stores_of.get(owner, ()))
    return [store for store in found if store.is_stored and "shared" not in store.flags]


def _changed_names(scope, trait):
    ruleset = scope.rules.ruleset
    implied = ruleset.implied(trait)
    keys = (store.key for name in implied for store in ruleset.stores_of.get(name, ()))
    return {ANY_TRAIT, *keys, *(f"holds {name}" for name in implied)}


def _run_hooks(scope, moment, trait, timing):
    """The rules on a trait, and then those on each thing that it is like."""
    family, filed = scope.rules.bundles[trait].family, scope.rules.hooks
    hooks.run(scope, [hook for name in family for hook in filed[f"{moment} {name}", timing]])
