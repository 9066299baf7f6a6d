"""Chosen actions: whether one is legal, which one the tactics declare, and resolving it."""

from itertools import product

from houserule.dsl.model.declarations import BanRole
from houserule.dsl.model.terms import TARGETS, has_chance, mentions
from reference import choices, events, prices, stats, values
from reference.scope import Flow
from reference.state import NOBODY, Plan, Stage

IN_TURN = Flow(during=frozenset({"turn"}), enclosing=frozenset({"turn"}))

# ---------------------------------------------------------------- What is legal


def _asking(scope, action, actor, target):
    return events.about(scope, actor, target, chosen=True).bind(action=action.key)


def _is_aimed(scope, action, part):
    """Whether this part of an action's requirements asks about the target."""
    return action.target is not None and scope.rules.once(mentions, part, "target")


def _clauses_hold(scope, action, condition, aimed):
    clauses = [each for each in condition if _is_aimed(scope, action, each) == aimed]
    return values.all_hold(scope, clauses)


def _meets(scope, action, aimed, declared=False):
    """What an action asks of its actor or, if `aimed`, of its target. `scope` is from `_asking`.

    Once it is `declared`, its own `if` and an ordinary `cannot` are not asked again.
    """
    actor, target = scope["actor"], scope["target"]
    if aimed and not events.fits_target(scope, action, target):
        return False
    if not aimed and not stats.applies(scope, actor, action.owner):
        return False
    if not aimed and any(stats.holds(scope, actor, each) for each in action.replaced_in):
        return False
    priced = (action.price, *(field.options for field in action.fields))
    if _is_aimed(scope, action, priced) == aimed and not (
        prices.can_pay(scope, action, actor)
        and choices.are_available(scope, action.fields, action.price.costs)
    ):
        return False
    if not declared and not _clauses_hold(scope, action, action.condition, aimed):
        return False
    return not any(
        stats.forbids(scope, who, ban, name, action.key)
        for name in ("act", action.key)
        for ban, who in events.bans_on(scope, name)
        if _is_about_target(scope, action, ban) == aimed
        if ban.even_if_declared or not declared
    )


def _is_about_target(scope, action, ban):
    lifting = stats.exceptions(scope, ban, *ban.names, action.key)
    return ban.role == BanRole.SUFFERING or _is_aimed(scope, action, (ban.condition, lifting))


def _is_ruled_out(scope, action, auto, aimed):
    nevers = (each for each in scope.rules.ruleset.tactics if each.never)
    return any(
        stats.applies(scope, scope["actor"], never.holder)
        and values.all_hold(scope, never.condition)
        for never in nevers
        if choices.is_overruled(auto, never) and _is_aimed(scope, action, never.condition) == aimed
    )


def _is_legal(scope, action, actor, target, declared=False):
    scope = _asking(scope, action, actor, target)
    return _meets(scope, action, aimed=False, declared=declared) and (
        action.target is None or _meets(scope, action, aimed=True, declared=declared)
    )


def _ways(scope, action):
    """A scope for each way of settling the `melee or ranged` that the tags in hand leave open."""
    groups = [group for group in action.tag_choices if scope.flow.tags.isdisjoint(group)]
    return [events.with_tags(scope, action, tags) for tags in product(*groups)]


def is_able(scope, term):
    """`X can ACTION`: in any way, and on anyone if it names no target."""
    action, actor = scope.rules.events[term.action], values.evaluate(scope, term.who)
    named = values.optional(scope, term.target, NOBODY)
    if actor is NOBODY or ("downtime" in action.flags and scope.world.stage is not Stage.IDLE):
        return False
    targets = scope.world.lineup if action.target and not term.target else [named]
    ways = _ways(scope.handing_on(Flow()), action)
    return any(_is_legal(way, action, actor, target) for target in targets for way in ways)


# ---------------------------------------------------------------- Declaring


def tactics(scope, free):
    """The `auto` lines for the free actions, or for the others."""
    lines = (
        (auto, scope.rules.events[auto.subject])
        for auto in scope.rules.ruleset.tactics
        if not auto.never
    )
    return [auto for auto, event in lines if event.in_fights and ("free" in event.flags) == free]


def declare(scope, actor, autos):
    """Make a plan from the first line that can be followed. Gives whether there was one."""
    scope = scope.handing_on(IN_TURN)
    for auto in autos:
        if plan := _follow(scope, actor, auto):
            actor.plan = plan
            return True
    return False


def _follow(scope, actor, auto):
    action, drawn = scope.rules.events[auto.subject], None
    if not stats.applies(scope, actor, auto.holder):
        return None
    for way in _ways(events.with_tags(scope, action, auto.tags), action):
        unaimed = _asking(way, action, actor, NOBODY)
        if not _meets(unaimed, action, aimed=False):
            continue
        if not _clauses_hold(unaimed, action, auto.condition, aimed=False):
            continue
        if _is_ruled_out(unaimed, action, auto, aimed=False):
            continue
        if action.target is None:
            return Plan(action.key, 0, actor.side, way.flow.tags)
        candidates = scope.world.lineup
        if auto.target:
            # Its dice are thrown once for the line, however many ways are tried.
            if drawn is None or not has_chance(auto.target):
                drawn = values.evaluate(unaimed, auto.target)
            candidates = [drawn]
        suitable = (one for one in candidates if _suits(way, action, actor, one, auto))
        target = values.first(unaimed, suitable, auto.ranking)
        if target is not NOBODY:
            return Plan(action.key, target.number, actor.side, way.flow.tags)
    return None


def _suits(scope, action, actor, target, auto):
    scope = _asking(scope, action, actor, target)
    return (
        _meets(scope, action, aimed=True)
        and _clauses_hold(scope, action, auto.condition, aimed=True)
        and not _is_ruled_out(scope, action, auto, aimed=True)
        and values.optional(scope.bind(it=target), auto.where, True)
    )


# ---------------------------------------------------------------- Resolving


def resolve(scope, actor):
    """Take the action that was declared, unless it has become void."""
    plan = actor.plan
    if not plan.action:
        return
    action, target = scope.rules.events[plan.action], scope.world.numbered(plan.aim)
    scope = scope.handing_on(IN_TURN.tagged(plan.tags))
    if actor.side == plan.side and _is_legal(scope, action, actor, target, declared=True):
        _perform(events.with_tags_of(scope, actor), action, actor, target)


def _perform(scope, action, actor, target):
    """A chosen action is paid for, and then happens as the body of an `act`."""
    given, targets = {}, [target]
    if action.most_targets:
        others = (one for one in scope.world.lineup if one is not target)
        legal = [one for one in others if _meets(_asking(scope, action, actor, one), action, True)]
        targets += choices.further_targets(_asking(scope, action, actor, target), action, legal)
        given, scope = {TARGETS.name: targets}, scope.among_several(len(targets) > 1)
    fields = choices.fill_fields(scope, action, actor, target, given, action.price.costs)
    prices.pay(_asking(scope, action, actor, target).bind(**fields), action, actor)

    def for_each_target(acting):
        for one in [target] if mentions(action.body, TARGETS.name) else targets:
            asking = _asking(scope, action, actor, one)
            if one is target or _goes_on(asking, action):
                _repeat(acting, asking, action, fields)

    def act():
        event = scope.rules.events["act"]
        acting = events.enter(scope, event, actor, target, {"action": action.key}, chosen=True)
        events.unfold(acting, for_each_target)

    prices.use(scope, action, actor, target, act)


def _goes_on(asking, action):
    """Whether a further blow of a volley is struck."""
    return (
        stats.may_act(asking, asking["actor"])
        and not any(events.is_banned(asking, each, action, True) for each in ("act", action.key))
        and events.fits_target(asking, action, asking["target"])
    )


def _repeat(acting, asking, action, fields):
    """Of several `repeat`s the largest counts. Each time, its target has to fit."""
    actor, target = asking["actor"], asking["target"]

    def in_force():
        rules = asking.rules.repetitions[action.key]
        return [rule for rule in rules if stats.in_force(asking, actor, rule)]

    times = max((values.evaluate(asking, rule.count) for rule in in_force()), default=-1)
    if times < 0:
        events.happen(acting, action, actor, target, fields, chosen=True)
        return
    acting.machine.spend(times)
    for time in range(times):
        roams = action.target and any(not rule.one_target for rule in in_force())
        if roams and not stats.is_standing(asking, target):
            target = _next_target(asking, action, actor) or target
        aimed = _asking(asking, action, actor, target)
        if _goes_on(aimed, action) if time else events.fits_target(aimed, action, target):
            events.happen(acting, action, actor, target, fields, chosen=True)


def _next_target(scope, action, actor):
    standing = (one for one in scope.world.lineup if stats.is_standing(scope, one))
    legal = (one for one in standing if _meets(_asking(scope, action, actor, one), action, True))
    return next(legal, None)
