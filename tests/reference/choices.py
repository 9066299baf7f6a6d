"""The unattended answers to the choices in the head of a rule or an event."""

from houserule.dsl.model.terms import TARGETS, Type, mentions
from reference import events, prices, stats, values

UNNAMED_TEXT = "something"


def _options(scope, field, costs):
    """Those that can be paid for."""
    if isinstance(field.options, tuple):
        low, high = (values.evaluate(scope, end) for end in field.options)
        options = range(low, high + 1)
    else:
        options = values.evaluate(scope, field.options)
    if own := [cost for cost in costs if cost.choice == field.name]:
        scope.machine.spend(len(options))
        scopes = ((each, scope.bind(**{field.name: each})) for each in options)
        return [each for each, inner in scopes if all(prices.covers(inner, cost) for cost in own)]
    return options


def are_available(scope, fields, costs=()):
    """Whether there is something to choose for each field that does not wait on another."""
    names = [field.name for field in fields]
    return all(
        len(_options(scope, field, costs)) > 0
        for field in fields
        if field.options and field.type is not Type.TEXT and not mentions(field.options, *names)
    )


def _wish(scope, name, autos):
    wishes = (term for auto in autos for each, term in auto.fields if each == name)
    return values.optional(scope, next(wishes, None))


def _several(options, wish, most):
    wished = options if wish is None else (each for each in wish if each in options)
    return list(dict.fromkeys(wished))[: max(most, 0)]


def _answer(scope, field, autos, costs):
    """What the first line that names the field asks for, or the nearest that can be chosen."""
    if field.default:
        return values.evaluate(scope, field.default)
    wish = _wish(scope, field.name, autos)
    if field.type is Type.TEXT:
        return wish or UNNAMED_TEXT
    options = _options(scope, field, costs)
    if field.most:
        return _several(options, wish, values.evaluate(scope, field.most))
    if not options:
        return values.empty(field.type)
    if wish is not None and isinstance(options, range):
        return values.clamp(wish, options[0], options[-1])
    if wish is not None and isinstance(field.options, tuple):
        return max((each for each in options if each <= wish), default=options[0])
    return wish if wish is not None and wish in options else options[0]


def further_targets(asking, action, options):
    wish = _wish(asking, TARGETS.name, _lines_in_force(asking, action))
    return _several(options, wish, values.evaluate(asking, action.most_targets) - 1)


def _lines_in_force(scope, event):
    """The `auto` lines on an event that hold for its actor now."""
    return (
        auto
        for auto in scope.rules.ruleset.tactics
        if auto.subject == event.key and not auto.never
        if stats.applies(scope, scope["actor"], auto.holder)
        if values.all_hold(scope, auto.condition)
    )


def fill_fields(scope, event, actor, target, given, costs=()):
    """All of an event's fields: as given, or as they start, or as chosen."""
    scope, fields = events.about(scope, actor, target), {}
    for field in event.fields:
        if field.name in given:
            fields[field.name] = given[field.name]
        else:
            inner = scope.bind(**fields)
            fields[field.name] = _answer(inner, field, _lines_in_force(inner, event), costs)
    return fields


def settle_tags(scope, event, actor, target):
    """Settle each `melee or ranged` that is still open. An action takes the first."""
    for group in event.tag_choices:
        if scope.flow.tags.isdisjoint(group):
            asking = events.about(scope, actor, target)
            autos = () if event.is_action else _lines_in_force(asking, event)
            wishes = (tag for auto in autos for tag in auto.tags if tag in group)
            scope = scope.tagged([next(wishes, group[0])])
    return scope


def is_overruled(auto, never):
    """A `never` line leaves alone only the lines above it in its own block."""
    same_block = (auto.owner, auto.span.source) == (never.owner, never.span.source)
    return auto.subject == never.subject and not (same_block and auto.span.start < never.span.start)


def fill_choices(scope, hook, autos):
    for field in hook.choices:
        scope = scope.bind(**{field.name: _answer(scope, field, autos, hook.price.costs)})
    return scope


def decide(scope, hook):
    """The scope with a rule's choices made, or None if it is declined.

    The `if` of a line is asked knowing what it, and the lines that have no `if`, would choose.
    """
    always = [auto for auto in hook.autos if not auto.condition]
    holding = [
        auto
        for auto in hook.autos
        if values.all_hold(fill_choices(scope, hook, [auto, *always]), auto.condition)
    ]
    nevers = [auto for auto in holding if auto.never]
    followed = [a for a in holding if not a.never and not any(is_overruled(a, n) for n in nevers)]
    is_taken = followed if any(not auto.never for auto in hook.autos) else not nevers
    return fill_choices(scope, hook, followed) if is_taken or not hook.optional else None
