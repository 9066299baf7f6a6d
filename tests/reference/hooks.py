"""The rules on an event, in their order, and the `when` rules that a change sets off."""

from attrs import evolve

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Role, Timing
from houserule.dsl.model.terms import WriteVerb
from reference import choices, prices, rolls, statements, stats, values
from reference.scope import CurrentEvent
from reference.state import NOBODY


def run(scope, hooks):
    """Rules that can change the target run first, so that the new target's rules apply."""
    if hooks:
        redirects = [hook for hook in hooks if scope.rules.once(_writes_target, hook)]
        _run_by_tier(scope, redirects)
        _run_by_tier(scope, [hook for hook in hooks if hook not in redirects])


def _writes_target(hook):
    writes = [each for each in t.walk(hook.body) if isinstance(each, t.Write)]
    places = [w.place for w in writes] + [w.value for w in writes if w.verb == WriteVerb.SWAP]
    return any(t.is_local(place, "target") for place in places)


def _run_by_tier(scope, hooks):
    """In each tier: the actor's, the target's, everyone else's in line-up order, the game's."""
    actor, target = scope.person("actor"), scope.person("target")
    for tier in sorted({hook.tier for hook in hooks}):
        others = [one for one in scope.world.lineup if one not in (actor, target)]
        turns = [
            (actor, (Role.ACTOR, Role.ANY)),
            (target, (Role.TARGET,) if target is actor else (Role.TARGET, Role.ANY)),
            *((other, (Role.ANY,)) for other in others),
            (scope.world.game, (Role.GAME,)),
        ]
        for holder, roles in turns:
            for hook in hooks:
                if hook.tier == tier and hook.role in roles:
                    _fire(scope, hook, holder, must_stand=holder in others)


def _is_held(scope, hook, holder):
    return hook.role == Role.GAME or stats.holds(scope, holder, hook.owner)


def _fire(scope, hook, holder, must_stand):
    """What a rule starts carries only its trait's tags, but is inside all that the rule is."""
    if not _is_held(scope, hook, holder):
        return
    bundle = scope.rules.bundles[hook.owner]
    flow, family = scope.flow.through_a_rule(), frozenset(bundle.family)
    flow = flow._replace(tags=bundle.tags, origins=family, during=flow.during | family)
    scope = scope.for_rule(holder, flow, reacting=hook.timing != Timing.INSTEAD)
    # Each copy of a trait that stacks fires, bar these rules, which are about the trait as a whole.
    once = hook.timing in (Timing.WHEN, Timing.INSTEAD) or hook.event.startswith(("begin ", "end "))
    copies = 1 if once else stats.copies(scope, holder, hook.owner)
    scope.machine.charge(copies - 1)
    for _ in range(copies):
        if _may_fire(scope, hook, holder, must_stand) and (inner := choices.decide(scope, hook)):
            _do(inner, hook, holder)


def _may_fire(scope, hook, holder, must_stand):
    event = scope.event
    return (
        _is_held(scope, hook, holder)
        and not event.stopped
        and (not must_stand or hook.even_if_fallen or stats.is_standing(scope, holder))
        and (hook.role == Role.GAME or not stats.is_switched_off(scope, holder, hook.owner))
        and event.flow.ignored.isdisjoint(scope.rules.ruleset.answers_to(hook.owner))
        and (holder, hook.key) not in scope.machine.running
        and not (event.roll and (holder, hook.key) in event.roll.fired_earlier)
        and (hook.timing == Timing.WHEN or values.all_hold(scope, hook.condition))
        and prices.can_pay(scope, hook, holder)
        and choices.are_available(scope, hook.choices, hook.price.costs)
        and (not hook.group or _beyond_its_group(scope, hook, _worth(scope, hook)) != 0)
    )


def _worth(scope, hook):
    return values.evaluate(scope, hook.body[0].value) if hook.is_ranked_in_group else 1


def _beyond_its_group(scope, hook, worth):
    """How much more of a bonus, or of a penalty, it is than any that has counted."""
    counted = (0, *scope.event.counted.get(hook.group, ()))
    return max(worth - max(counted), 0) + min(worth - min(counted), 0)


def _do(scope, hook, holder):
    if scope.event.roll and hook.stage:
        scope.event.roll.fired.add((holder, hook.key))
    if not hook.repeats:
        scope.machine.running.add((holder, hook.key))
    worth = _worth(scope, hook)

    def body():
        if hook.timing == Timing.INSTEAD:
            scope.event.stopped = True
        written = hook.body
        if hook.is_ranked_in_group:
            more = t.Const(t.Type.NUMBER, _beyond_its_group(scope, hook, worth))
            written = (evolve(written[0], value=more),)
        scope.event.counted.setdefault(hook.group, []).append(worth)
        with rolls.in_hand(scope, hook.body) as inner:
            statements.run_block(inner, written)

    try:
        prices.pay(scope, hook, holder)
        prices.use(scope, hook, holder, NOBODY, body)
    finally:
        scope.machine.running.discard((holder, hook.key))


# ---------------------------------------------------------------- when


def look_at_whens(scope, names, changed=NOBODY, cause=NOBODY):
    """Look at each `when` that rests on one of these names, as `Dependencies` spells them.

    With None for `names`, anything may have changed. A condition that asks only about its holder
    is looked at only for the creature that `changed`, unless others' pools may have fallen too.
    """
    rules, game = scope.rules, scope.world.game
    whens = sorted(rules.hooks["", Timing.WHEN], key=lambda hook: hook.tier)
    if not whens:
        return
    pools = rules.pools if names is None else _pools_resting_on(rules, names)
    is_local = changed not in (NOBODY, game) and all(_inputs(rules, pool).own for pool in pools)
    for hook in whens:
        inputs = rules.once(rules.dependencies.of, hook.condition)
        watched = {*inputs.names, f"holds {hook.owner}"}
        if names is not None and watched.isdisjoint({*names, *(pool.key for pool in pools)}):
            continue
        if hook.role == Role.GAME:
            _look(scope, hook, game, changed, cause)
        elif inputs.own and is_local:
            _look(scope, hook, changed, changed, cause)
        else:
            for holder in scope.world.lineup:
                if stats.holds(scope, holder, hook.owner):
                    _look(scope, hook, holder, changed, cause)


def _inputs(rules, pool):
    return rules.dependencies.of_derived(("stat", pool.key))


def _pools_resting_on(rules, names):
    """The pools whose maximums rest on these names, or on one another."""
    found = []
    while True:
        keys = {*names, *(pool.key for pool in found)}
        more = [p for p in rules.pools if p not in found and keys & _inputs(rules, p).names]
        if not more:
            return found
        found += more


def _look(scope, hook, holder, changed, cause):
    flow = scope.flow.through_a_rule()
    scope = scope.deeper().inside(CurrentEvent(flow), me=holder, cause=cause).handing_on(flow)
    is_true = _is_held(scope, hook, holder) and values.all_hold(scope, hook.condition)
    was_true = holder.was_true.get(hook.key, False)
    holder.was_true[hook.key] = is_true
    if is_true and not was_true:
        _fire(scope, hook, holder, must_stand=holder not in (changed, scope.world.game))
