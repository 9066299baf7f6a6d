"""The types of stores, and the fields of events.

A type may rest on a declaration further down, so each is worked out when it is first needed.
"""

from __future__ import annotations

from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import rolls, selections, values
from houserule.dsl.model.declarations import Field
from houserule.dsl.model.terms import (
    ELEMENT_OF,
    YES,
    Const,
    Fields,
    Local,
    Term,
    Type,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.vocabulary import FORMS
from houserule.dsl.text.wording import a, capital, suggest

_LINKS = {
    "creature": Type.CREATURE,
    "side": Type.SIDE,
    "trait": Type.TRAIT,
    "action": Type.ACTION,
    "kind": Type.KIND,
    "die": Type.DIE,
    "text": Type.TEXT,
}


def store_type(names: Names, key: str) -> Type:
    definition = names.stores[key].definition
    if definition.word.text in ("counter", "pool"):
        return Type.NUMBER
    if key not in names.store_types:
        if names.typing_depth > limits.STAT_DEPTH:
            message = f"At most {limits.STAT_DEPTH} stats can each rest on the next."
            names.report.error(definition.name.span, "limit", message)
            return Type.UNKNOWN
        names.store_types[key] = None
        names.typing_depth += 1
        names.store_types[key] = store_base(names, key).type
        names.typing_depth -= 1
    # None means that the stat rests on itself, which is reported along with all such cycles.
    return names.store_types[key] or Type.NUMBER


def store_base(names: Names, key: str) -> Term:
    entry = names.stores[key]
    definition = entry.definition
    assert isinstance(definition, t.Store)
    word, value = definition.word.text, definition.value
    scope = participants.holder_scope(names, entry.owner, capital(a(word)))
    if value is None:
        hint = f"The usual form is: {FORMS[word]}"
        return scope.error(definition.span, "syntax", f"This {word} has no value.", hint)
    if word == "link":
        if isinstance(value, t.Name) and value.text in _LINKS:
            return Const(_LINKS[value.text], 0)
        hint = f"It can keep a {', '.join(_LINKS)}. For a number, use a counter."
        return scope.error(value.span, "type", "Say what sort of thing this link keeps.", hint)
    if word != "stat":
        return start_value(scope, value) if word == "counter" else values.number(scope, value)
    base = values.value(scope, value)
    if values.is_keepable(base.type):
        return base
    hint = "A stat is one number, die, creature, or yes or no."
    if base.type is Type.DICE:
        hint = "Keep the die in one stat and how many in another. Roll `my HOW_MANY of my DIE`."
    return scope.error(value.span, "type", f"A stat cannot be {base.type.value}.", hint)


def start_value(scope: Scope, node: t.Value) -> Term:
    term = values.number(scope, node)
    if isinstance(term, Const):
        return term
    hint = "To start from a stat, make it a `pool`, or `set` it in a `before fight:` rule."
    return scope.error(node.span, "type", "A counter starts at a plain number.", hint)


def signature(names: Names, event: str) -> tuple[Field, ...]:
    if event not in names.events:
        return ()
    if event not in names.signatures:
        names.signatures[event] = None
        definition = names.events[event].definition
        scope = participants.body_scope(names, event)
        amount = getattr(definition, "amount", None)
        first = (Field(amount.text, Type.NUMBER),) if amount else ()
        scope = scope.with_locals(*(Local(each.type, each.name) for each in first))
        declared = [detail for detail in definition.details if isinstance(detail, t.Field)]
        names.signatures[event] = first + fields_of(scope, declared)
    return names.signatures[event] or ()


def fields_of(scope: Scope, declared: list[t.Field]) -> tuple[Field, ...]:
    found = []
    for each in declared:
        name = each.name.text
        if name in scope.locals or (scope.on_roll and name in rolls.PARTS):
            scope.error(each.name.span, "duplicate", f"`{name}` means something here already.")
            continue
        if isinstance(each.value, t.Choice):
            found.append(_choice(scope.without_dice("A choice"), name, each.value))
        else:
            default = values.value(scope.without_dice("What a field starts as"), each.value)
            if not values.is_keepable(default.type):
                message = f"A field cannot be {default.type.value}."
                default = scope.error(each.value.span, "type", message)
            found.append(Field(name, default.type, default))
        scope = scope.with_locals(Local(found[-1].type, name))
    return tuple(found)


def _choice(scope: Scope, name: str, choice: t.Choice) -> Field:
    among = choice.among
    if isinstance(among, tuple):
        ends = values.number(scope, among[0]), values.number(scope, among[1])
        return Field(name, Type.NUMBER, options=ends)
    if [word.text for word in among.words] == ["text"] and "text" not in scope.names.bundles:
        return Field(name, Type.TEXT, options=YES)
    options = selections.selection(scope, among)
    return Field(name, ELEMENT_OF.get(options.type, Type.UNKNOWN), options=options)


def arguments(scope: Scope, event: str, given: t.Details) -> tuple[Fields, tuple[str, ...]]:
    """The fields and tags that are given to an event as it is started."""
    details = Details(scope, given)
    known = {field.name: field.type for field in signature(scope.names, event)}
    found = given_fields(scope, details.take(t.Field), known, event)
    tags = details.tags()
    details.finish(f"`{event}` here")
    return found, tags


def given_fields(scope: Scope, given: list[t.Field], known: dict[str, Type], of: str) -> Fields:
    found = {}
    for field in given:
        name = field.name.text
        if name in known:
            found[name] = values.typed(scope, field.value, known[name])
        else:
            message = f"`{of}` has no `{name}` to set."
            scope.error(field.name.span, "unknown-name", message, suggest(name, known, "ones"))
    return tuple(found.items())


def trait_fields(names: Names, trait: str) -> dict[str, tuple[str, Type]]:
    """The counters and links that `give` can fill in: their keys and types, by name."""
    return {
        entry.definition.name.text: (key, store_type(names, key))
        for key, entry in names.stores.items()
        if entry.owner in names.lineages[trait]
        and entry.definition.word.text != "stat"
        and not getattr(entry.definition, "key", None)
    }
