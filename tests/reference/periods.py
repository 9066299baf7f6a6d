"""Any event can be a period: uses and stores come back as it begins, and durations run out.

It counts for its actor. One that has no actor by its nature, such as a round, counts for everyone.
"""

from itertools import product

from houserule.dsl.model.declarations import VISITOR, Hook, Role, Timing
from houserule.dsl.model.terms import Phase
from reference import hooks, roster, stats, stores, traits, waiting
from reference.state import NOBODY


def begin(scope, event, actor):
    # A new line-up has nothing to bring back, and keeps the values that it was given.
    if event != "fight":
        _renew(scope, event, actor)
    for who, timer in _counting(scope, event, actor):
        if timer in who.timers:
            who.timers[timer] = tuple(max(left - 1, 0) for left in who.timers[timer])
        if timer[2] == Phase.BEFORE:
            _run_out(scope, who, timer)
    waiting.count_down(scope, event, actor)
    waiting.run_due(scope, event, Phase.BEFORE, actor)


def end(scope, event, actor):
    waiting.run_due(scope, event, Phase.AFTER, actor)
    for who, timer in _counting(scope, event, actor):
        if timer[2] == Phase.AFTER:
            _run_out(scope, who, timer)


def _counting(scope, event, actor):
    """The timers of those whom it concerns, and then anyone's that count its actor's events."""
    phases = (Phase.AFTER, Phase.BEFORE)
    for who in _concerned(scope, event, actor):
        for trait in _in_ending_order(scope) if who.timers else ():
            yield from ((who, (trait, event, phase, False)) for phase in phases)
    for who in scope.world.lineup if actor.number else ():
        for trait, phase in product(_in_ending_order(scope) if who.timers else (), phases):
            if (who.clocks.get(trait) or who.number) == actor.number:
                yield who, (trait, event, phase, True)


def _concerned(scope, event, actor):
    if "referee" in scope.rules.events[event].flags:
        return scope.world.lineup
    return [] if actor is NOBODY else [actor]


def _renew(scope, event, actor):
    """What the game itself keeps comes back whoever the actor is."""
    rules, game = scope.rules, scope.world.game
    limits = [(limit, rule) for limit, rule in rules.limits if limit.period == event]
    renewed = [store for store in rules.stores.values() if store.period == event]
    for who in (game, *_concerned(scope, event, actor)):
        for limit, rule in limits:
            is_games = rule.role == Role.GAME if isinstance(rule, Hook) else "referee" in rule.flags
            if is_games == (who is game):
                waiting = who.used.get(limit.key, 0) if limit.every > 1 else 0
                who.used[limit.key] = max(waiting - 1, 0)
        for store in renewed:
            if rules.ruleset.is_game_rule(store.owner) == (who is game):
                stores.reset(scope, store, who)
    if renewed:
        stores.trim_pools(scope, actor)
        hooks.look_at_whens(scope, {store.key for store in renewed})


def _in_ending_order(scope):
    return scope.rules.once(_ending_order, scope.rules)


def _ending_order(rules):
    """As declared, unless a trait's `before this ends` asks to come first or last."""

    def tier(trait):
        return min((hook.tier for hook in rules.hooks[f"end {trait}", Timing.AFTER]), default=0)

    return sorted([*rules.traits, VISITOR], key=tier)


def _run_out(scope, who, timer):
    """Nobody is the cause of what ends with time."""
    lengths = who.timers.get(timer, ())
    if 0 not in lengths:
        return
    trait, scope = timer[0], scope.only()
    who.timers[timer] = tuple(left for left in lengths if left)
    if not who.timers[timer]:
        del who.timers[timer]
    for _ in range(lengths.count(0)):
        if trait == VISITOR:
            roster.dismiss(scope, who)
        elif trait in who.copies or not stats.stacks(scope, trait):
            traits.lose(scope, trait, who)
