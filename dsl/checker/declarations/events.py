"""Events, actions and rolls: their fields, what a rule on one can see, and their bodies."""

from __future__ import annotations

from itertools import pairwise, takewhile

from attrs import evolve

from houserule.dsl.checker.declarations import prices
from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.names import Names, label_of
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import dice, rolls, selections, signatures, values
from houserule.dsl.checker.statements import blocks, verbs
from houserule.dsl.model.declarations import (
    CHANGE_OF_SIDE,
    Event,
    Field,
    Label,
    Price,
    Row,
    Throwing,
)
from houserule.dsl.model.enums import Operator
from houserule.dsl.model.terms import (
    ACTOR,
    CAUSE,
    INVALID,
    ONE,
    ROLL_PARTS,
    TARGET,
    YES,
    Condition,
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
        counted = (
            event.partition(" ")[2] in names.stores and with_fields and event != CHANGE_OF_SIDE
        )
        amount = [Local(Type.NUMBER, "amount")] * counted
        cause = [CAUSE] * event.startswith(("gain ", "lose ", "change "))
        return scope.with_locals(ACTOR, *cause).with_locals(*amount, writable=changes)
    scope = scope.with_locals(*participants.locals_of(names, event))
    if timing == "before" and participants.needs_target(names, event):
        scope = scope.with_locals(TARGET, writable=True)
    if event == "act":
        return scope.with_locals(Local(Type.ACTION, "action"))
    if event == "use" and names.is_built_in(event):
        return scope.with_locals(Local(Type.TRAIT, "trait"))
    if not with_fields:
        return scope
    if names.event_word(event) == "roll":
        parts = {name: Local(type, name, event) for name, type in ROLL_PARTS.items()}
        scope = scope.with_locals(parts.pop("faces"))
        scope = scope.with_locals(*parts.values(), writable=changes)
    return _with_fields(scope, signatures.signature(names, event), changes)


def _with_fields(scope: Scope, fields: tuple[Field, ...], writable: bool) -> Scope:
    for field in fields:
        is_open = writable and values.is_keepable(field.type)
        scope = scope.with_locals(Local(field.type, field.name), writable=is_open)
    return scope


def loop_events() -> dict[str, Event]:
    fields = {"act": (Field("action", Type.ACTION),), "use": (Field("trait", Type.TRAIT),)}
    return {
        name: Event(
            name,
            "",
            NOWHERE,
            Label("event", name, title_of(name), about, NOWHERE),
            fields.get(name, ()),
            flags=frozenset({"referee"} if name in participants.ACTORLESS else ()),
        )
        for name, about in LOOP_EVENTS.items()
    }


def event(names: Names, name: str) -> Event:
    entry = names.events[name]
    definition = entry.definition
    word = definition.word.text
    if names.is_built_in(name):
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
    inner = _with_fields(scope, made.fields, writable=True)
    if own := inner.locals.get(signatures.OWN_DICE):
        inner = evolve(inner, locals={**inner.locals, "dice": own})
    if isinstance(definition, t.Store):
        throwing = _throwing(inner.without_dice(rolls.OWN_NUMBERS), definition, details)
        made = evolve(made, flags=details.flags(("quiet",)), throwing=throwing)
    elif isinstance(definition, t.Event):
        made = evolve(
            made,
            amount=definition.amount.text if definition.amount else "",
            target=_target(scope, definition),
            condition=_condition(scope, made, definition.condition),
            body=blocks.body(inner, definition.body or ()),
            tag_choices=details.tag_choices(),
            flags=details.flags(ACTION_FLAGS if word == "action" else ("quiet",)),
            price=prices.price_in(scope, details, name, made.fields)
            if word == "action"
            else Price(),
            most_targets=_most_targets(scope, definition),
            replaced_in=names.replaced_in(name),
        )
        if definition.amount and word == "action":
            hint = f"Let it be chosen instead: `, {definition.amount.text} = choose from 1 to 3`."
            scope.error(definition.amount.span, "misplaced", "An action takes no `by`.", hint)
    details.finish(a(word))
    return made


def _condition(scope: Scope, event: Event, node: t.Value | None) -> Condition:
    """It is asked before anything is chosen, so it sees only the fields up to the first choice."""
    known = () if event.is_action else takewhile(lambda field: not field.options, event.fields)
    inner = scope.with_locals(*(Local(field.type, field.name) for field in known))
    later = [field.name for field in event.fields if field.name not in inner.locals]
    for name in (each for each in t.walk(node) if isinstance(each, t.Name) and each.text in later):
        if not scope.names.what_is(name.text):
            message = f"This `if` is asked before `{name.text}` is settled."
            scope.error(name.span, "misplaced", message, "Ask it in the body: `if ...:`")
            return ()
    return values.condition(inner, node)


def _target(scope: Scope, definition: t.Event) -> Term | None:
    if definition.target is None:
        return YES if participants.needs_target(scope.names, definition.name.text) else None
    selections.warn_if_includes_fallen(scope, definition.target)
    return selections.described(scope, definition.target)


def _most_targets(scope: Scope, definition: t.Event) -> Term | None:
    if definition.target is None or definition.target.count is None:
        return None
    unaimed = evolve(scope, locals={k: v for k, v in scope.locals.items() if k != "target"})
    return values.number(unaimed.without_dice("A number of targets"), definition.target.count)


def _throwing(scope: Scope, definition: t.Store, details: Details) -> Throwing:
    name, node = definition.name.text, definition.value
    bonus: Term | None = None
    more: list[Term] = []
    while isinstance(node, t.Operation) and node.operator in ("+", "-"):
        added = node.operands[1]
        is_sum = isinstance(added, t.Operation) and node.operator == "+"
        term = values.value(scope, added, Type.DICE if is_sum else Type.NUMBER)
        if term.type in (Type.DIE, Type.DICE) and node.operator == "+":
            more.insert(0, values.coerce(scope, term, Type.DICE, added.span))
        else:
            term = values.coerce(scope, term, Type.NUMBER, added.span)
            term = term if node.operator == "+" else values.negative(term)
            bonus = Op(Type.NUMBER, Operator.ADD, (term, bonus)) if bonus else term
        node = node.operands[0]
    thrown = values.value(scope, node) if node else INVALID
    if node is None or definition.key or thrown.type not in (Type.DIE, Type.DICE, Type.UNKNOWN):
        hint = f"The usual form is: {FORMS['roll']}"
        scope.error((node or definition).span, "type", "A roll starts with its dice.", hint)
    if node and isinstance(thrown, Op) and thrown.operator is Operator.MAX:
        _warn_of_one_die(scope, node, thrown)
    count, die, own = dice.split(thrown) if thrown.type is Type.DICE else (ONE, thrown, None)
    bonus = Op(Type.NUMBER, Operator.ADD, (own, bonus)) if own and bonus else own or bonus
    needs = details.one(t.Needs)
    rows = rows_of(scope, name)
    if needs and (rows or needs.how not in ("least", "most")):
        hint = "Its table says what happens." if rows else "Write `needs 4+` or `needs at most 3`."
        scope.error(needs.span, "misplaced", "This cannot be the roll's target number.", hint)
    target = values.number(scope, needs.value) if needs else None
    under = needs is not None and needs.how == "most"
    least, most = values.bounds(scope, details, Type.NUMBER)
    on_faces = evolve(scope.with_locals(Local(Type.FACES, "faces")), timing="on")
    calls = (t.Call(o.span, o.word, o.name, o.count, ()) for o in details.options("keep", "drop"))
    sifting = tuple(each for call in calls for each in verbs.verb(on_faces, call))
    counted = details.one(t.Counts)
    counts = (counted.most, values.number(scope, counted.value)) if counted else None
    shape = count, die, bonus, target, under, least, most, rows, sifting
    return Throwing(*shape, tuple(more), counts)


def _warn_of_one_die(scope: Scope, node: t.Value, thrown: Term) -> None:
    if isinstance(node, t.Apply) and thrown.type is Type.DIE:
        both = " + ".join(each.span.text for each in node.arguments)
        hint = f"To throw them all and keep the best, write: {both}, keep highest 1"
        scope.names.report.warn(node.span, "ambiguous", "This throws only the largest die.", hint)


def rows_of(scope: Scope, roll: str) -> tuple[Row, ...]:
    table = scope.names.tables[roll].definition if roll in scope.names.tables else None
    rows = sorted(table.rows, key=lambda row: row.low) if isinstance(table, t.Table) else []
    for row in rows:
        if row.high < row.low:
            hint = f"Write `{row.high} to {row.low}`."
            scope.error(row.span, "table", "A row runs from its lower number to its higher.", hint)
    for lower, higher in pairwise(rows):
        if (lower.value is None) != (higher.value is None):
            message = "A table gives either names, or numbers and dice."
            scope.error(higher.span, "table", message, f"Line {lower.span.line} gives the other.")
        if higher.low <= lower.high:
            message = f"{higher.low} is in two rows of this table."
            scope.error(higher.span, "table", message, f"The other is on line {lower.span.line}.")
        elif higher.low > lower.high + 1:
            message = f"No row of this table has {lower.high + 1}."
            scope.error(higher.span, "table", message, "Add a row, or widen one.")
    return tuple(
        Row(r.low, r.high, r.outcome.text, r.title or spaced(r.outcome.text)) for r in rows
    )
