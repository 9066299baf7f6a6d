"""Events, actions and rolls: their fields, what a rule on one can see, and their bodies."""

from __future__ import annotations

from itertools import pairwise

from attrs import evolve

from houserule.dsl.checker.declarations import prices
from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.names import Names, label_of
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import rolls, selections, signatures, values
from houserule.dsl.checker.statements import blocks
from houserule.dsl.model.declarations import Event, Field, Label, Price, Row, Throwing
from houserule.dsl.model.enums import Operator
from houserule.dsl.model.terms import (
    ACTOR,
    CAUSE,
    INVALID,
    ONE,
    TARGET,
    YES,
    Local,
    Op,
    Term,
    Type,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.source import NOWHERE
from houserule.dsl.text.vocabulary import FORMS, LOOP_EVENTS
from houserule.dsl.text.wording import a, spaced, title_of

ACTION_FLAGS = ("free", "manual", "anytime", "downtime", "referee", "quiet")


def rule_scope(scope: Scope, event: str, timing: str, with_fields: bool = True) -> Scope:
    """The scope of a rule on an event. "gain X", "lose X", "begin X" and "end X" are ones too."""
    names = scope.names
    scope = evolve(scope, event=event, timing=timing)
    changes = timing in ("before", "on")
    if " " in event:
        counted = event.partition(" ")[2] in names.stores and with_fields
        amount = [Local(Type.NUMBER, "amount")] * counted
        cause = [CAUSE] * event.startswith(("gain ", "lose "))
        return scope.with_locals(ACTOR, *cause).with_locals(*amount, writable=changes)
    scope = scope.with_locals(*participants.locals_of(names, event))
    if timing == "before" and participants.needs_target(names, event):
        scope = scope.with_locals(TARGET, writable=True)
    if event == "act":
        return scope.with_locals(Local(Type.ACTION, "action"))
    if not with_fields:
        return scope
    if names.event_word(event) == "roll":
        parts = {name: Local(type, name, event) for name, type in rolls.PARTS.items()}
        scope = scope.with_locals(parts.pop("faces"))
        scope = scope.with_locals(*parts.values(), writable=changes)
    own = (Local(field.type, field.name) for field in signatures.signature(names, event))
    return scope.with_locals(*own, writable=changes)


def loop_events() -> dict[str, Event]:
    return {
        name: Event(
            name,
            "",
            NOWHERE,
            Label("event", name, title_of(name), about, NOWHERE),
            (Field("action", Type.ACTION),) * (name == "act"),
            flags=frozenset({"referee"} if name in participants.ACTORLESS else ()),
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
    scope = participants.body_scope(names, name)
    details = Details(scope, definition.details)
    details.take(t.Field)
    label = label_of(definition)
    if name == entry.owner:
        label = evolve(
            label_of(names.bundles[name].definition), word=word, span=definition.word.span
        )
    tags = frozenset(details.tags())
    made = Event(name, entry.owner, label.span, label, signatures.signature(names, name), tags=tags)
    inner = scope.with_locals(*(Local(f.type, f.name) for f in made.fields), writable=True)
    if isinstance(definition, t.Store):
        throwing = _throwing(inner.without_dice("A roll's own numbers"), definition, details)
        made = evolve(made, flags=details.flags(("quiet",)), throwing=throwing)
    elif isinstance(definition, t.Event):
        made = evolve(
            made,
            amount=definition.amount.text if definition.amount else "",
            target=_target(scope, definition),
            condition=values.condition(scope, definition.condition),
            body=blocks.body(inner, definition.body or ()),
            tag_choices=details.tag_choices(),
            flags=details.flags(ACTION_FLAGS if word == "action" else ("quiet",)),
            price=prices.price_in(scope, details, name) if word == "action" else Price(),
        )
        if definition.amount and word == "action":
            hint = f"Let it be chosen instead: `, {definition.amount.text} = choose from 1 to 3`."
            scope.error(definition.amount.span, "misplaced", "An action takes no `by`.", hint)
    details.finish(a(word))
    return made


def _target(scope: Scope, definition: t.Event) -> Term | None:
    if definition.target is None:
        return YES if participants.needs_target(scope.names, definition.name.text) else None
    selections.warn_if_includes_fallen(scope, definition.target)
    return selections.described(scope, definition.target)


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
    return Throwing(
        count, die, bonus, target, under, *values.bounds(scope, details, Type.NUMBER), rows
    )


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
