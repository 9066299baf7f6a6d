"""Events, actions and rolls: their fields, what a rule on one can see, and their bodies."""

from __future__ import annotations

from itertools import pairwise

from attrs import evolve

from houserule.dsl.checker import bundles, rolling, selections, statements, values
from houserule.dsl.checker.details import Details
from houserule.dsl.checker.names import Names, label_of
from houserule.dsl.checker.scope import Scope
from houserule.dsl.model.declarations import Event, Field, Label, Price, Row, Throwing
from houserule.dsl.model.enums import Operator
from houserule.dsl.model.terms import (
    ACTOR,
    CAUSE,
    ELEMENT_OF,
    INVALID,
    IT,
    ME,
    NOBODY,
    ONE,
    TARGET,
    YES,
    Fields,
    Local,
    Op,
    Term,
    Type,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.source import NOWHERE
from houserule.dsl.text.vocabulary import FORMS, LOOP_EVENTS
from houserule.dsl.text.wording import a, spaced, suggest, title_of

ACTION_FLAGS = ("free", "manual", "anytime", "downtime", "referee", "quiet")
_ACTORLESS = ("fight", "round")


def has_actor(names: Names, event: str) -> bool:
    return event not in _ACTORLESS and "referee" not in names.event_flags(event)


def needs_target(names: Names, event: str) -> bool:
    definition = names.events[event].definition if event in names.events else None
    if not isinstance(definition, t.Event):
        return False
    if definition.target or definition.word.text == "action":
        return definition.target is not None
    return any(node == t.Name(NOWHERE, "target") for node in t.walk(definition))


def _people(names: Names, event: str) -> list[Local]:
    aimed = event == "act" or names.event_word(event) == "roll" or needs_target(names, event)
    return [ACTOR] * has_actor(names, event) + [TARGET] * aimed


def _own_scope(names: Names, event: str) -> Scope:
    people = _people(names, event)
    scope = Scope(names, names.events[event].owner, event=event, timing="body")
    aim = TARGET if TARGET in people else NOBODY
    return evolve(scope.with_locals(*people, *[ME] * (ACTOR in people)), aim=aim)


def seen_from(scope: Scope, event: str, timing: str, with_fields: bool = True) -> Scope:
    """The scope of a rule on an event. "gain X", "lose X", "begin X" and "end X" are ones too."""
    names = scope.names
    scope = evolve(scope, event=event, timing=timing)
    changes = timing in ("before", "on")
    if " " in event:
        counted = event.partition(" ")[2] in names.stores and with_fields
        amount = [Local(Type.NUMBER, "amount")] * counted
        cause = [CAUSE] * event.startswith(("gain ", "lose "))
        return scope.with_locals(ACTOR, *cause).with_locals(*amount, writable=changes)
    scope = scope.with_locals(*_people(names, event))
    if timing == "before" and needs_target(names, event):
        scope = scope.with_locals(TARGET, writable=True)
    if event == "act":
        return scope.with_locals(Local(Type.ACTION, "action"))
    if not with_fields:
        return scope
    if names.event_word(event) == "roll":
        parts = {name: Local(type, name, event) for name, type in rolling.PARTS.items()}
        scope = scope.with_locals(parts.pop("faces"))
        scope = scope.with_locals(*parts.values(), writable=changes)
    own = (Local(field.type, field.name) for field in signature(names, event))
    return scope.with_locals(*own, writable=changes)


def signature(names: Names, event: str) -> tuple[Field, ...]:
    if event not in names.events:
        return ()
    if event not in names.signatures:
        names.signatures[event] = None
        definition = names.events[event].definition
        scope = _own_scope(names, event)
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
        if name in scope.locals or (scope.on_roll and name in rolling.PARTS):
            scope.error(each.name.span, "duplicate", f"`{name}` means something here already.")
            continue
        if isinstance(each.value, t.Choice):
            found.append(_choice(scope.diceless("A choice"), name, each.value))
        else:
            default = values.value(scope.diceless("What a field starts as"), each.value)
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


def loop_events() -> dict[str, Event]:
    return {
        name: Event(
            name,
            "",
            NOWHERE,
            Label("event", name, title_of(name), about, NOWHERE),
            (Field("action", Type.ACTION),) * (name == "act"),
            flags=frozenset({"referee"} if name in _ACTORLESS else ()),
        )
        for name, about in LOOP_EVENTS.items()
    }


def event(names: Names, name: str) -> Event:
    entry = names.events[name]
    definition = entry.definition
    word = definition.word.text
    if name in LOOP_EVENTS:
        message = f"`{name}` is an event of the fight's own loop."
        names.report.error(definition.name.span, "duplicate", message, "Pick another name.")
    scope = _own_scope(names, name)
    details = Details(scope, definition.details)
    details.take(t.Field)
    label = label_of(definition)
    if name == entry.owner:
        label = evolve(
            label_of(names.bundles[name].definition), word=word, span=definition.word.span
        )
    tags = frozenset(details.tags())
    made = Event(name, entry.owner, label.span, label, signature(names, name), tags=tags)
    inner = scope.with_locals(*(Local(f.type, f.name) for f in made.fields), writable=True)
    if isinstance(definition, t.Store):
        throwing = _throwing(inner.diceless("A roll's own numbers"), definition, details)
        made = evolve(made, flags=details.flags(("quiet",)), throwing=throwing)
    elif isinstance(definition, t.Event):
        made = evolve(
            made,
            amount=definition.amount.text if definition.amount else "",
            target=_target(scope, definition),
            condition=values.condition(scope, definition.condition),
            body=statements.body(inner, definition.body or ()),
            tag_choices=details.tag_choices(),
            flags=details.flags(ACTION_FLAGS if word == "action" else ("quiet",)),
            price=bundles.price_in(scope, details, name) if word == "action" else Price(),
        )
        if definition.amount and word == "action":
            hint = f"Let it be chosen instead: `, {definition.amount.text} = choose from 1 to 3`."
            scope.error(definition.amount.span, "misplaced", "An action takes no `by`.", hint)
    details.finish(a(word))
    return made


def _target(scope: Scope, definition: t.Event) -> Term | None:
    if definition.target is None:
        return YES if needs_target(scope.names, definition.name.text) else None
    selections.warn_of_the_fallen(scope, definition.target)
    return described(scope, definition.target)


def described(scope: Scope, node: t.Selection) -> Term:
    """Whether the creature `it` fits a description."""
    inner = scope.with_locals(IT).diceless("A condition")
    where = values.typed(inner, node.where, Type.YES_NO) if node.where else YES
    viewer = values.typed(inner, node.owner, Type.CREATURE) if node.owner else None
    return values.all_of(selections.described_as(scope, IT, node.words, viewer), where)


def _throwing(scope: Scope, definition: t.Store, details: Details) -> Throwing:
    name, node = definition.name.text, definition.value
    bonus: Term | None = None
    while isinstance(node, t.Operation) and node.operator in ("+", "-"):
        term = values.number(scope, node.operands[1])
        term = term if node.operator == "+" else values.negative(term)
        bonus = Op(Type.NUMBER, Operator.ADD, (term, bonus)) if bonus else term
        node = node.operands[0]
    dice = values.value(scope, node) if node else INVALID
    if node is None or definition.key or dice.type not in (Type.DIE, Type.DICE, Type.UNKNOWN):
        hint = f"The usual form is: {FORMS['roll']}"
        scope.error((node or definition).span, "type", "A roll starts with its dice.", hint)
    count, die = (
        dice.operands if isinstance(dice, Op) and dice.operator == Operator.DICE else (ONE, dice)
    )
    needs = details.one(t.Needs)
    rows = _rows(scope, name)
    if needs and (rows or needs.how not in ("least", "most")):
        hint = "Its table says what happens." if rows else "Write `needs 4+` or `needs at most 3`."
        scope.error(needs.span, "misplaced", "This cannot be the roll's target number.", hint)
    target = values.number(scope, needs.value) if needs else None
    under = needs is not None and needs.how == "most"
    return Throwing(count, die, bonus, target, under, *details.bounds(scope, Type.NUMBER), rows)


def _rows(scope: Scope, roll: str) -> tuple[Row, ...]:
    table = scope.names.tables[roll].definition if roll in scope.names.tables else None
    rows = sorted(table.rows, key=lambda row: row.low) if isinstance(table, t.Table) else []
    for row in rows:
        if row.high < row.low:
            hint = f"Write `{row.high} to {row.low}`."
            scope.error(row.span, "table", "A row runs from its lower number to its higher.", hint)
    for lower, higher in pairwise(rows):
        if higher.low <= lower.high:
            message = f"{higher.low} is in two rows of this table."
            scope.error(higher.span, "table", message, f"The other is on line {lower.span.line}.")
        elif higher.low > lower.high + 1:
            message = f"No row of this table has {lower.high + 1}."
            scope.error(higher.span, "table", message, "Add a row, or widen one.")
    return tuple(
        Row(r.low, r.high, r.outcome.text, r.title or spaced(r.outcome.text)) for r in rows
    )
