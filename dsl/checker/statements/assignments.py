"""Statements that change a counter, a field, or the roll in hand."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import dice, lookups, rolls, signatures, values
from houserule.dsl.model.enums import (
    Adjustment,
    AttributeName,
    Facet,
    ModifierVerb,
    Operator,
    WriteVerb,
)
from houserule.dsl.model.terms import (
    ELEMENT_OF,
    INVALID,
    ME,
    NOBODY,
    Adjust,
    Attribute,
    Const,
    Let,
    Local,
    Op,
    Place,
    Read,
    Statement,
    Symbol,
    Take,
    Term,
    Type,
    Write,
    has_chance,
    is_local,
    mentions,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import quoted, suggest


def place(scope: Scope, node: t.Value, verb: str, term: Term | None = None) -> Term:
    """Something that a statement may write to."""
    term = term or values.value(scope, node)
    text = node.span.text
    if term.type is Type.UNKNOWN or (isinstance(term, Local) and term.name in scope.writable):
        return term
    if isinstance(term, Read):
        store = scope.names.stores[term.store].definition
        if store.word.text != "stat" and term.part == Facet.VALUE:
            return term
        if scope.timing == "test" and verb == "set":
            return evolve(term, part=Facet.BASE)
        hint = f"Put `{store.name.text} +1` in a trait, and `give` that. It then undoes itself."
        message = f"`{text}` is worked out from what a creature holds, so it cannot be written to."
        return scope.error(node.span, "type", message, hint)
    if isinstance(term, Attribute) and (term.name, verb) in (("side", "set"), ("place", "swap")):
        return term
    hint = "Only a counter, a pool, a link, a field or a `let` can be changed."
    if term.type is Type.CREATURE:
        hint = f"Say which of its counters: `{text}.NAME`. For a trait, use `give` or `take`."
    elif isinstance(term, Local) and scope.timing == "wait":
        hint = f"What waits keeps its names as they were. Start a new one: `let now = {text}`."
    elif isinstance(term, Local) and scope.timing in ("after", "instead"):
        hint = "By now it is too late. Change it in a `before` rule, or `on` a roll."
    return scope.error(node.span, "type", f"`{text}` cannot be changed here.", hint)


def changes(body: t.Body, name: t.Name) -> bool:
    """Whether any of these statements writes to a name."""
    return any(name in _places(each) for each in t.walk(body))


def _places(node: t.Node) -> tuple[t.Value | None, ...]:
    match node:
        case t.Assign():
            return (node.place, node.value) if node.verb == "swap" else (node.place,)
        case t.Call(name=t.Name(text="halve" | "double")):
            return (node.operand,)
        case t.Shift():
            return (node.name,)
    return ()


def write(span: Span, verb: WriteVerb, into: Term, value: Term) -> list[Statement]:
    """`into` comes from `place`, so if it is no place, that has been reported."""
    return [Write(span, verb, into, value)] if isinstance(into, Place) else []


def assign(scope: Scope, node: t.Assign) -> list[Statement]:
    names_trait = node.verb in ("add", "take") and _names_trait(scope, node.value)
    if node.verb == "take" and names_trait:
        trait = values.typed(scope, node.value, Type.TRAIT)
        who = values.creatures(scope, node.place)
        if not isinstance(trait, Symbol):
            return [Take(node.span, trait, who)]
        meant = scope.names.traits_named(trait.name)
        return [Take(node.span, Symbol(Type.TRAIT, name), who) for name in meant]
    if node.verb == "add" and names_trait:
        hint = f"Write: give {node.value.span.text} to {node.place.span.text}"
        scope.error(node.span, "type", "A trait is given, not added.", hint)
        return []
    into = values.value(scope, node.place)
    if node.verb == "take" and isinstance(node.value, t.Name) and into.type is Type.CREATURE:
        values.typed(scope, node.value, Type.TRAIT)
        return []
    into = place(scope, node.place, node.verb, into)
    if node.verb == "swap":
        return _swap(scope, node, into)
    if node.verb != "set" and signatures.use_as_dice(scope, into, node.span):
        return []
    if node.verb != "set" and into.type is Type.DICE:
        amount = values.number(scope, node.value)
        amount = amount if node.verb == "add" else values.negative(amount)
        return write(node.span, WriteVerb.SET, into, dice.plus(into, amount))
    if node.verb != "set":
        if into.type not in (Type.NUMBER, Type.UNKNOWN):
            message = f"`{node.place.span.text}` is {into.type.value}, not a number."
            scope.error(node.place.span, "type", message, "Use `set ... to ...`.")
        return write(node.span, WriteVerb(node.verb), into, values.number(scope, node.value))
    if into.type is Type.OUTCOME:
        return write(node.span, WriteVerb.SET, into, rolls.outcome(scope, into, node.value))
    if scope.timing == "on" and is_local(into, "natural"):
        return [Adjust(node.span, Adjustment.NATURAL, values.number(scope, node.value))]
    if scope.on_roll and is_local(into, "die"):
        return _set_die(scope, node, into)
    if isinstance(into, Attribute):
        side = values.typed(scope, node.value, into.type)
        return [Write(node.span, WriteVerb.SET, into, side, _behind_change(scope, into))]
    field = signatures.declared_field(scope.names, scope.event, getattr(into, "name", ""))
    declared = field.name if field and isinstance(into, Local) else None
    new = signatures.given(scope, node.value, into.type, declared)
    return write(node.span, WriteVerb.SET, into, new)


def _behind_change(scope: Scope, side: Attribute) -> Term | None:
    """When a trait's rule turns its own holder, that is the doing of whoever gave it."""
    if side.who is not ME or scope.timing == "body" or scope.names.root(scope.owner) != "trait":
        return None
    source = Attribute(Type.CREATURE, AttributeName.SOURCE, ME, scope.owner)
    is_ungiven = Op(Type.YES_NO, Operator.EQUAL, (source, NOBODY))
    return Op(Type.CREATURE, Operator.IF, (is_ungiven, ME, source))


def _set_die(scope: Scope, node: t.Assign, into: Term) -> list[Statement]:
    is_sum = isinstance(node.value, t.Operation)
    new, span = values.value(scope, node.value, Type.DICE if is_sum else Type.DIE), node.span
    if new.type is not Type.DICE:
        return write(
            span, WriteVerb.SET, into, values.coerce(scope, new, Type.DIE, node.value.span)
        )
    first: list[Statement] = []
    if not dice.is_spelt_out(new) and (has_chance(new) or mentions(new, "die", "dice")):
        first, new = [Let(span, "(dice)", new)], Local(Type.DICE, "(dice)")
    count, die, bonus = dice.split(new)
    return [
        *first,
        *write(span, WriteVerb.SET, scope.locals["dice"], count),
        *write(span, WriteVerb.SET, into, die),
        *([Adjust(span, Adjustment.BONUS, bonus)] if bonus else []),
    ]


def _swap(scope: Scope, node: t.Assign, one: Term) -> list[Statement]:
    other, span = place(scope, node.value, "swap"), node.value.span
    if (one.type, other.type) == (Type.NUMBER, Type.DIE):
        # Elsewhere the die would be thrown, but a throw cannot be written to.
        scope.error(span, "type", f"`{span.text}` is a die, and a number belongs here.")
        return []
    other = values.coerce(scope, other, one.type, span)
    if isinstance(one, Attribute) != isinstance(other, Attribute) and INVALID not in (one, other):
        scope.error(node.span, "type", "A place can only be swapped with another's place.")
    return write(node.span, WriteVerb.SWAP, one, other)


def _names_trait(scope: Scope, node: t.Value) -> bool:
    if not isinstance(node, t.Name):
        return values.value(scope, node).type is Type.TRAIT
    if lookups.is_bound(scope, node.text):
        return lookups.name(scope, node, None).type is Type.TRAIT
    return node.text == "this" or scope.names.sorts.get(node.text) in ("trait", "tag")


def signed(scope: Scope, node: t.Shift) -> Term:
    amount = values.number(scope, node.amount)
    return values.negative(amount) if node.negative else amount


def shift_verb(scope: Scope, node: t.Shift, type: Type) -> ModifierVerb:
    """A die moves in steps, and a number does not."""
    name = node.name.text if node.name else ""
    if type is Type.DIE and not node.steps:
        hint = f"Write: {' '.join(node.span.text.split())} step"
        scope.error(node.span, "type", f"`{name}` is a die, so it changes by steps.", hint)
    elif (
        node.steps
        and type in (Type.DIE, Type.DICE)
        and ("ladder", "ladder") not in scope.names.catalogue.entries
    ):
        hint = "Add a line such as: ladder d4 d6 d8 d10 d12"
        scope.error(node.span, "type", "This game has no ladder for dice to step on.", hint)
    elif type is Type.NUMBER and node.steps:
        scope.error(
            node.span, "type", f"`{name}` is a number, so it has no steps.", "Leave it out."
        )
    elif type not in (Type.DIE, Type.DICE, Type.NUMBER, Type.UNKNOWN):
        scope.error(node.span, "type", f"`{name}` is {type.value}, so nothing can be added to it.")
    return ModifierVerb.STEP if node.steps else ModifierVerb.ADD


def shift(scope: Scope, node: t.Shift) -> list[Statement]:
    amount = signed(scope, node)
    name = node.name
    if name is None:
        if scope.timing == "on":
            return [Adjust(node.span, Adjustment.BONUS, amount)]
        counts = [
            f.name
            for f in signatures.signature(scope.names, scope.event)
            if f.default is None and f.type not in ELEMENT_OF
        ]
        field = "amount" if " " in scope.event else counts[0] if counts else ""
        if field not in scope.writable or scope.timing != "before":
            return only_on_a_roll(scope, node.span)
        name = t.Name(node.span, field)
    if not lookups.is_bound(scope, name.text) and (key := scope.names.store_key(name.text, "")):
        hint = f"Write `add ... to my {name.text}` or `take ... from my {name.text}`."
        if scope.names.stores[key].definition.word.text == "stat":
            hint = f"For a lasting change, put `{node.span.text}` on a line of its own in a trait."
        if scope.writable:
            hint += f"\nHere you can change {quoted(sorted(scope.writable), 'or')}."
        scope.error(name.span, "misplaced", f"`{name.text}` cannot be changed this way here.", hint)
        return []
    into = place(scope, name, "add")
    if not node.steps and signatures.use_as_dice(scope, into, node.span):
        return []
    verb = shift_verb(scope, node, into.type)
    if into.type is Type.DICE:
        operator = Operator.STEP if node.steps else Operator.ADD
        return write(node.span, WriteVerb.SET, into, Op(Type.DICE, operator, (into, amount)))
    return write(node.span, WriteVerb(verb), into, amount)


def only_on_a_roll(scope: Scope, span: Span) -> list[Statement]:
    known = quoted(scope.names.event_names("roll"), "or")
    hint = f"It belongs in a rule such as `on my ROLL:`, where ROLL is {known}."
    if scope.on_roll and scope.timing == "after":
        hint = "After the roll it is too late. Write `on` for `after`."
    scope.error(span, "misplaced", f"`{span.text}` changes a roll, and cannot do so here.", hint)
    return []


def keep(scope: Scope, node: t.Keep) -> list[Statement]:
    word = node.word.text
    if word not in ("best", "worst"):
        hint = suggest(word, ("best", "worst")) or "Write `best of 2` or `worst of 2`."
        scope.error(node.word.span, "unknown-name", f"`{word} of` means nothing.", hint)
    elif not 1 <= node.count <= limits.DICE_IN_A_THROW:
        scope.error(node.span, "limit", f"It can be of 1 to {limits.DICE_IN_A_THROW:,} throws.")
    elif scope.timing == "on":
        return [Adjust(node.span, Adjustment(word), Const(Type.NUMBER, node.count))]
    else:
        only_on_a_roll(scope, node.span)
    return []


def boundary(scope: Scope, node: t.Boundary) -> list[Statement]:
    if scope.timing != "on":
        return only_on_a_roll(scope, node.span)
    roll, how = scope.event, node.needs.how
    outcomes, tabled = scope.names.outcomes(roll), roll in scope.names.tables
    outcome = node.outcome.text if node.outcome else "success"
    if not outcomes:
        scope.error(
            node.span, "type", f"`{roll}` has no target number.", "Add to it instead: `+1`."
        )
    elif node.outcome and outcome not in outcomes:
        rolls.no_such_outcome(scope, roll, node.outcome)
    elif outcome not in outcomes:
        hint = f"Start with one of {quoted(outcomes[1:], 'or')}."
        scope.error(node.span, "ambiguous", f"`{roll}` has a table: say which row moves.", hint)
    elif (outcome == outcomes[0] and tabled) or (outcome == "failure" and not tabled):
        message = (
            f"`{outcome}` is what is left when nothing higher is reached, so it needs nothing."
        )
        scope.error(node.span, "type", message, "Move the row above it.")
    elif tabled and how == "most":
        scope.error(node.span, "type", "A row is moved by its lowest number.", "Write `needs 4+`.")
    value = values.number(scope, node.needs.value)
    if how in ("less", "more"):
        how, value = "move", value if how == "more" else values.negative(value)
    return [Adjust(node.span, Adjustment(how), value, outcome if tabled else "")]
