"""An event: its `before` rules, the first `instead of` or else its body, then its `after` rules."""

from itertools import takewhile

from houserule.dsl.model.declarations import BanRole, Sort, Timing
from houserule.dsl.model.terms import Type
from reference import choices, hooks, periods, rolls, statements, stats, values, waiting
from reference.scope import CurrentEvent
from reference.state import NOBODY

# Rules marked `last`, and those that `precede` or `follow` them, are in the tiers from here up.
LAST_TIERS = 750


class Cancelled(Exception):
    """Carries a `cancel NAME` out to the nearest event of that name."""


def with_tags(scope, event, tags=()):
    """The scope from which to start an event. An action has the tags of its trait too."""
    owner = scope.rules.bundles.get(event.owner) if event.is_action else None
    return scope.tagged((*tags, *event.tags, *(owner.tags if owner else ())))


def with_marks(scope, marks):
    """Each is a further tag, or a trait or an action that what is started counts as `from`."""
    ruleset = scope.rules.ruleset
    for mark in marks:
        name, flow = values.evaluate(scope, mark), scope.flow
        if mark.type is Type.TAG:
            scope = scope.tagged([name] if name else [])
        elif mark.type is Type.TRAIT and name:
            family = ruleset.bundles[name].family
            scope = scope.handing_on(flow._replace(origins=flow.origins.union(family)))
        elif name in ruleset.events:
            own = {name, *ruleset.answers_to(ruleset.events[name].owner)}
            scope = scope.handing_on(flow._replace(origins=flow.origins | own))
    return scope


def with_tags_of(scope, actor):
    """The tags in a creature's own head go onto each action that it takes."""
    held = (scope.rules.bundles[name] for name in actor.copies)
    return scope.tagged([tag for each in held if each.sort == Sort.CREATURE for tag in each.tags])


def about(scope, actor, target, chosen=False):
    """The scope in which to ask about an event that has not begun."""
    event = CurrentEvent(scope.flow, chosen=chosen)
    return scope.inside(event, me=actor, actor=actor, target=target).handing_on(event.flow)


def fits_target(scope, event, target):
    if event.target is None:
        return True
    return target is not NOBODY and values.evaluate(scope.bind(it=target), event.target)


def bans_on(scope, name):
    """Each `cannot` on an event, with the creature that would have to hold it."""
    for role, who in ((BanRole.DOING, scope["actor"]), (BanRole.SUFFERING, scope["target"])):
        for ban in scope.rules.bans[role, name] if who is not NOBODY else ():
            yield ban, who


def is_banned(scope, name, event, firmly=False):
    """With `firmly`, only by a `cannot` that holds even if declared."""
    found = ((ban, who) for ban, who in bans_on(scope, name) if ban.even_if_declared or not firmly)
    return any(stats.forbids(scope, who, ban, name, event.key) for ban, who in found)


def start(scope, event, actor, target, given, is_later):
    """Start an event from a rule or a body, if it can happen. It spends no turn, use or cost."""
    scope = choices.settle_tags(scope, event, actor, target)
    if event.is_action:
        scope = with_tags_of(scope, actor)
    asking, is_reaction = about(scope, actor, target).bind(**given), scope.reacting
    for field in takewhile(
        lambda field: not field.options, event.fields if event.condition else ()
    ):
        if field.name not in given:
            asking = asking.bind(**{field.name: values.evaluate(asking, field.default)})
    if (
        fits_target(asking, event, target)
        and values.all_hold(asking, event.condition)
        and not is_banned(asking, event.key, event)
        and not (
            event.is_action
            and (is_reaction or is_later)
            and is_banned(asking.bind(action=event.key), "act", event, firmly=not is_reaction)
        )
        and choices.are_available(asking, [f for f in event.fields if f.name not in given])
    ):
        fields = choices.fill_fields(scope, event, actor, target, given)
        happen(scope, event, actor, target, fields, chosen=False)


def happen(scope, event, actor, target, fields, chosen):
    scope = enter(scope.deeper(), event, actor, target, fields, chosen)
    unfold(scope, lambda inner: statements.run_block(inner, event.body), event.body)


def enter(scope, event, actor, target, fields, chosen):
    """The scope inside an event. What an action starts is also `from` the action's trait."""
    names = frozenset({event.key})
    if event.is_action:
        names |= scope.rules.ruleset.answers_to(event.owner)
    current = CurrentEvent(scope.flow, event.key, names, chosen, stoppable=True)
    return scope.inside(current, me=actor, actor=actor, target=target, **fields)


def unfold(scope, body, written=()):
    event = scope.event
    with waiting.during(scope, event.name):
        try:
            commence(scope)
            if not event.stopped:
                event.stoppable = False
                with rolls.in_hand(scope, written) as inner:
                    body(inner)
                    conclude(scope, event.name)
        except Cancelled as cancelled:
            if cancelled.args != (event.name,):
                raise


def commence(scope):
    name = scope.event.name
    periods.begin(scope, name, scope.person("actor"))
    hooks.run(scope, scope.rules.hooks[name, Timing.BEFORE])
    hooks.run(scope, scope.rules.hooks[name, Timing.INSTEAD])


def conclude(scope, name):
    """What lasts until after an event ends after its `after` rules, bar those marked `last`."""
    scope.event.stoppable, after = False, scope.rules.hooks[name, Timing.AFTER]
    hooks.run(scope, [hook for hook in after if hook.tier < LAST_TIERS])
    periods.end(scope, name, scope.person("actor"))
    hooks.run(scope, [hook for hook in after if hook.tier >= LAST_TIERS])
