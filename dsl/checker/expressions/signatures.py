"""The types of stores, and the fields of events.

A type may rest on a declaration further down, so each is worked out when it is first needed.
"""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import dice, lookups, selections, values
from houserule.dsl.model.declarations import Field
from houserule.dsl.model.terms import (
    ELEMENT_OF,
    INVALID,
    KEY,
    ROLL_PARTS,
    TARGETS,
    YES,
    Const,
    Fields,
    Local,
    Term,
    Type,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.source import Span
from houserule.dsl.text.vocabulary import FORMS
from houserule.dsl.text.wording import a, bare, capital, suggest

# The field `dice` of a roll. In its rules that word is the number of its dice.
OWN_DICE = "own dice"
_LINKS = {
    "creature": Type.CREATURE,
    "side": Type.SIDE,
    "trait": Type.TRAIT,
    "action": Type.ACTION,
    "kind": Type.KIND,
    "die": Type.DIE,
    "dice": Type.DICE,
    "text": Type.TEXT,
    "tag": Type.TAG,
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
    scope = with_key(participants.holder_scope(names, entry.owner, capital(a(word))), key)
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
    base = _start_of(scope, definition.name, value, is_field=False)
    if values.is_keepable(base.type):
        return base
    hint = "A stat is one number, die, creature or tag, some dice, or yes or no."
    return scope.error(value.span, "type", f"A stat cannot be {base.type.value}.", hint)


def with_key(scope: Scope, store: str) -> Scope:
    """In what a stat or a pool with keys is worked out from, the name of its key is a number."""
    definition = scope.names.stores[store].definition
    key = getattr(definition, "key", None)
    if not key or definition.word.text == "counter":
        return scope
    return evolve(scope, locals={**scope.locals, key.text: Local(Type.NUMBER, KEY)})


def _start_of(scope: Scope, declared: t.Name, node: t.Value, is_field: bool) -> Term:
    """In a field, a tag's name asks whether the event has it, unless the field is used as a tag."""
    if type := scope.names.retyped(declared):
        return dice.constant(scope, values.typed(scope, node, type), node.span)
    if lookups.is_tag(scope, node) and not is_field:
        return values.value(scope, node, Type.TAG)
    term = values.value(scope, node, Type.DICE if isinstance(node, t.Operation) else None)
    return dice.constant(scope, term, node.span)


def given(scope: Scope, node: t.Value, type: Type, declared: t.Name | None) -> Term:
    """A value for a stat or a field. One that starts as a single die can be given several."""
    names = scope.names
    if declared and (type is Type.DIE or (type is Type.NUMBER and scope.no_dice)):
        term = values.value(scope, node, Type.DICE if isinstance(node, t.Operation) else type)
        is_wider = term.type is Type.DICE or (term.type, type) == (Type.DIE, Type.NUMBER)
        if is_wider and names.retype(declared, Type.DICE, node.span):
            return INVALID
        return values.coerce(scope, term, type, node.span)
    if type is Type.TAG:
        return tag(scope, node)
    return dice.constant(scope, values.typed(scope, node, type), node.span)


def given_to_store(scope: Scope, node: t.Value, key: str) -> Term:
    definition = scope.names.stores[key].definition
    declared = definition.name if definition.word.text == "stat" else None
    return given(scope, node, store_type(scope.names, key), declared)


def declared_field(names: Names, event: str, name: str) -> t.Field | None:
    details = names.events[event].definition.details if event in names.events else ()
    return next((d for d in details if isinstance(d, t.Field) and d.name.text == name), None)


def use_as_dice(scope: Scope, term: Term, span: Span) -> bool:
    """Whether this is a field that starts as one die. The next pass takes it as several."""
    is_die = isinstance(term, Local) and term.type is Type.DIE
    field = declared_field(scope.names, scope.event, getattr(term, "name", "")) if is_die else None
    return field is not None and scope.names.retype(field.name, Type.DICE, span)


def tag(scope: Scope, node: t.Value) -> Term:
    term = values.value(scope, node, Type.TAG)
    return (
        INVALID
        if use_as_tag(scope, term, node.span)
        else values.coerce(scope, term, Type.TAG, node.span)
    )


def use_as_tag(scope: Scope, term: Term, span: Span) -> bool:
    """Whether this is a field that starts as a tag's name. The next pass takes it as a tag."""
    is_test = isinstance(term, Local) and term.type is Type.YES_NO
    field = declared_field(scope.names, scope.event, getattr(term, "name", "")) if is_test else None
    return field is not None and _retype_as_tag(scope, field, span)


def _retype_as_tag(scope: Scope, field: t.Field, span: Span) -> bool:
    starts_as_tag = isinstance(field.value, t.Name) and field.value.text in scope.names.tags
    return starts_as_tag and scope.names.retype(field.name, Type.TAG, span)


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
        first: tuple[Field, ...] = (Field(amount.text, Type.NUMBER),) if amount else ()
        if getattr(getattr(definition, "target", None), "count", None):
            first += (Field(TARGETS.name, TARGETS.type),)
        scope = scope.with_locals(*(Local(each.type, each.name) for each in first))
        declared = [detail for detail in definition.details if isinstance(detail, t.Field)]
        names.signatures[event] = first + fields_of(scope, declared)
    return names.signatures[event] or ()


def fields_of(scope: Scope, declared: list[t.Field]) -> tuple[Field, ...]:
    found = []
    for each in declared:
        name = each.name.text
        if scope.on_roll and scope.timing == "body" and name == "dice":
            name = OWN_DICE
        if name in scope.locals or (scope.on_roll and name in ROLL_PARTS):
            scope.error(each.name.span, "duplicate", f"`{name}` means something here already.")
            continue
        if isinstance(each.value, t.Choice):
            found.append(_choice(scope.without_dice("A choice"), name, each.value))
        else:
            inner = scope.without_dice("What a field starts as")
            default = _start_of(inner, each.name, each.value, is_field=True)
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
    options = selections.selection(scope, evolve(among, count=None))
    if among.count:
        return Field(name, options.type, options=options, most=values.number(scope, among.count))
    return Field(name, ELEMENT_OF.get(options.type, Type.UNKNOWN), options=options)


def arguments(
    scope: Scope, event: str, written: t.Details
) -> tuple[Fields, tuple[str, ...], tuple[Term, ...]]:
    """The fields, tags and marks that are given to an event as it is started."""
    details = Details(scope, written)
    fields = (
        field
        for field in signature(scope.names, event)
        if field.name != TARGETS.name or field.options or field.default
    )
    known = {field.name: field.type for field in fields}
    found = given_fields(scope, details.take(t.Field), known, event, is_event=True)
    tags = details.tags()
    kept: list[t.Value] = [*details.words(lambda word: lookups.is_bound(scope, word))]
    marks = [tag(scope, each) for each in (*kept, *(d.value for d in details.take(t.TagValue)))]
    marks += (_origin(scope, option.name) for option in details.options("from"))
    for needs in details.take(t.Needs) if scope.names.event_word(event) == "roll" else ():
        hint = (
            f"Give the roll a field: `roll {bare(event)}: ..., goal = 4, needs goal+`.\n"
            f"Then write here: goal = {needs.value.span.text}"
        )
        scope.error(
            needs.span, "misplaced", "What a roll needs is said where it is declared.", hint
        )
    details.finish(f"`{bare(event)}` here")
    return found, tags, tuple(marks)


def _origin(scope: Scope, name: t.Name) -> Term:
    term = lookups.name(scope, name, None)
    return term if term.type is Type.TRAIT else values.coerce(scope, term, Type.ACTION, name.span)


def given_fields(
    scope: Scope, written: list[t.Field], known: dict[str, Type], of: str, is_event: bool = False
) -> Fields:
    found = {}
    for field in written:
        name = OWN_DICE if field.name.text == "dice" and OWN_DICE in known else field.name.text
        if name not in known:
            message = f"`{bare(of)}` has no `{name}` to set."
            scope.error(field.name.span, "unknown-name", message, suggest(name, known, "ones"))
            continue
        declared = declared_field(scope.names, of, field.name.text) if is_event else None
        if (
            declared
            and known[name] is Type.YES_NO
            and _is_another_tag(scope, field.value, declared)
        ):
            _retype_as_tag(scope, declared, field.span)
        is_default = declared and not isinstance(declared.value, t.Choice)
        found[name] = given(
            scope, field.value, known[name], declared.name if declared and is_default else None
        )
    return tuple(found.items())


def _is_another_tag(scope: Scope, node: t.Value, field: t.Field) -> bool:
    if lookups.is_tag(scope, node):
        return node != field.value
    return (
        isinstance(node, t.Name | t.Dot) and values.value(scope, node, Type.YES_NO).type is Type.TAG
    )


def trait_fields(names: Names, trait: str) -> dict[str, tuple[str, Type]]:
    """The counters and links that `give` can fill in: their keys and types, by name."""
    return {
        entry.definition.name.text: (key, store_type(names, key))
        for key, entry in names.stores.items()
        if entry.owner in names.lineages[trait]
        and entry.definition.word.text != "stat"
        and not getattr(entry.definition, "key", None)
    }
