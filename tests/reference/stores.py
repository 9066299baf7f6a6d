"""Changing counters, pools and links, and keeping each within its bounds."""

from houserule.dsl.model.declarations import Timing
from houserule.dsl.model.terms import Type, WriteVerb
from houserule.dsl.text import limits
from reference import hooks, picks, stats, values
from reference.scope import CurrentEvent
from reference.state import NOBODY


def change(scope, verb, store, who, value, key=None):
    """A change to a number is a gain or a loss. Taking less than nothing takes nothing."""
    if store.type is not Type.NUMBER:
        put(scope, store, who, value)
        after_change(scope, {store.key}, who)
        return
    match verb:
        case WriteVerb.SET:
            difference = value - stats.stored(scope, store, who, key)
        case WriteVerb.ADD:
            difference = value
        case WriteVerb.TAKE:
            difference = -max(value, 0)
        case _:
            raise NotImplementedError(verb)
    if difference:
        _gain_or_lose(scope, store, who, key, "gain" if difference > 0 else "lose", abs(difference))


def _gain_or_lose(scope, store, who, key, way, amount):
    rules, name, cause = scope.rules, f"{way} {store.key}", scope.doer
    before, instead, after = (
        rules.hooks[name, timing] for timing in (Timing.BEFORE, Timing.INSTEAD, Timing.AFTER)
    )
    if before or instead or after:
        scope = scope.deeper()
    if rules.ruleset.is_game_rule(store.owner):
        who = scope.world.game
    event = CurrentEvent(scope.flow, name, stoppable=True)
    scope = scope.inside(event, actor=who, cause=cause, amount=amount)
    if way == "gain" and stats.cannot_gain(scope, who, store.key):
        return
    hooks.run(scope, before)
    hooks.run(scope, instead)
    event.stoppable = False
    old, (least, most) = stats.stored(scope, store, who, key), _bounds(scope, store, who, key)
    # At or past the bound there is no room, so nothing happens.
    amount = min(scope["amount"], most - old if way == "gain" else old - least)
    if event.stopped or amount <= 0:
        return
    put(scope, store, who, old + amount if way == "gain" else old - amount, key)
    trim_pools(scope, who)
    hooks.run(scope.bind(amount=amount), after)
    hooks.look_at_whens(scope, {store.key}, who, cause)
    if store.key in rules.pick_inputs:
        picks.top_up(scope, who)


def _bounds(scope, store, who, key=None):
    if store.is_derived:
        return 0, stats.capacity(scope, store, who, key)
    scope = scope.only(me=who)
    return values.optional(scope, store.least, 0), values.optional(scope, store.most, limits.NUMBER)


def put(scope, store, who, value, key=None):
    """Write a value as it is, without any rule firing."""
    if key is not None and store.is_derived and value >= stats.capacity(scope, store, who, key):
        reset(scope, store, who, key)
        return
    kept = value.number if store.type is Type.CREATURE else value
    stats.keeper(scope, store, who).stored[store.key if key is None else (store.key, key)] = kept


def put_given(scope, store, who, value):
    """Write a value that is given with a trait or to a newcomer."""
    if store.type is Type.NUMBER:
        value = values.clamp(value, *_bounds(scope, store, who))
    put(scope, store, who, value)


def reset(scope, store, who, key=None):
    """Put a store back to how it starts, without any rule firing. With no key, all of them go."""
    kept = stats.keeper(scope, store, who)
    if store.is_pool:
        put(scope, store, who, stats.capacity(scope, store, kept))
    elif key is not None:
        kept.stored.pop((store.key, key), None)
    elif "keyed" in store.flags:
        entries = [each for each in kept.stored if isinstance(each, tuple) and each[0] == store.key]
        for entry in entries:
            del kept.stored[entry]
    else:
        put(scope, store, who, values.evaluate(scope, stats.declared_base(scope, store, kept)))
        bound_start(scope, store, who)


def bound_start(scope, store, who):
    """Hold a counter's starting value to the bounds that it declares. It may start below 0."""
    if store.label.word == "counter" and "keyed" not in store.flags:
        scope = scope.only(me=who)
        least, most = values.optional(scope, store.least), values.optional(scope, store.most)
        put(scope, store, who, values.clamp(stats.stored(scope, store, who), least, most))


def bound_own_counters(scope, who):
    for store in scope.rules.stores.values():
        if stats.keeper(scope, store, who) is who:
            bound_start(scope, store, who)


def fill_pools(scope, who):
    for pool in scope.rules.pools:
        if scope.rules.ruleset.is_game_rule(pool.owner) == (who is scope.world.game):
            reset(scope, pool, who)


def refill(scope, pools):
    """Each of `pools` is a creature and a pool. A maximum can rest on a pool that comes later."""
    for _ in range(limits.REFILLS):
        before = [stats.stored(scope, pool, who) for who, pool in pools]
        for who, pool in pools:
            reset(scope, pool, who)
        if before == [stats.stored(scope, pool, who) for who, pool in pools]:
            return


def trim_pools(scope, changed=NOBODY):
    is_outside = changed not in (NOBODY, scope.world.game) and (changed.gone or not changed.number)
    trim_pools_of(scope, [changed] * is_outside + scope.world.lineup)


def trim_pools_of(scope, creatures):
    """Pools fall with their maximums. One cut can lower another maximum, so it goes in passes."""
    has_cut = True
    while has_cut:
        has_cut = False
        for who in creatures:
            for pool in scope.rules.pools:
                most = stats.capacity(scope, pool, stats.keeper(scope, pool, who))
                if stats.stored(scope, pool, who) > most:
                    put(scope, pool, who, most)
                    has_cut = True


def after_change(scope, names, who):
    """What follows any change that has no rules of its own. `names` are as for `look_at_whens`."""
    trim_pools(scope, who)
    hooks.look_at_whens(scope, names, who, scope.doer)
