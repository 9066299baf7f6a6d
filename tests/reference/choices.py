"""The unattended answers to the choices in the head of a rule or an event."""

from houserule.dsl.model.terms import Type, mentions
from reference import events, stats, values

UNNAMED_TEXT = "something"


def _options(scope, field):
    if isinstance(field.options, tuple):
        low, high = (values.evaluate(scope, end) for end in field.options)
        return range(low, high + 1)
    return values.evaluate(scope, field.options)


def are_available(scope, fields):
    """Whether there is something to choose for each field that does not wait on another."""
    names = [field.name for field in fields]
    return all(
        len(_options(scope, field)) > 0
        for field in fields
        if field.options and field.type is not Type.TEXT and not mentions(field.options, *names)
    )


def _answer(scope, field, autos):
    """What the first line that names the field asks for, or the nearest that can be chosen."""
    if field.default:
        return values.evaluate(scope, field.default)
    wishes = (term for auto in autos for name, term in auto.fields if name == field.name)
    wish = values.optional(scope, next(wishes, None))
    if field.type is Type.TEXT:
        return wish or UNNAMED_TEXT
    options = _options(scope, field)
    if not options:
        return values.empty(field.type)
    if wish is not None and isinstance(options, range):
        return values.clamp(wish, options[0], options[-1])
    return wish if wish is not None and wish in options else options[0]


def _lines_in_force(scope, event):
    """The `auto` lines on an event that hold for its actor now."""
    return (
        auto
        for auto in scope.rules.ruleset.tactics
        if auto.subject == event.key and stats.applies(scope, scope["actor"], auto.holder)
        if values.all_hold(scope, auto.condition)
    )


def fill_fields(scope, event, actor, target, given):
    """All of an event's fields: as given, or as they start, or as chosen."""
    scope, fields = events.about(scope, actor, target), {}
    for field in event.fields:
        if field.name in given:
            fields[field.name] = given[field.name]
        else:
            inner = scope.bind(**fields)
            fields[field.name] = _answer(inner, field, _lines_in_force(inner, event))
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


def fill_choices(scope, hook):
    """`auto` lines answer a rule's choices whatever their `if`, which only says to take it."""
    for field in hook.choices:
        scope = scope.bind(**{field.name: _answer(scope, field, hook.autos)})
    return scope


def is_taken(scope, hook):
    if not hook.optional or not hook.autos:
        return True
    return any(values.all_hold(scope, auto.condition) for auto in hook.autos)
