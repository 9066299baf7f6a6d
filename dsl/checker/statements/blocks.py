"""Statements: what a rule, an event or a test does."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, signatures, values
from houserule.dsl.checker.statements import assignments, durations, steps, verbs
from houserule.dsl.model.terms import (
    ELEMENT_OF,
    INVALID,
    NOBODY,
    ONE,
    Body,
    Give,
    If,
    Let,
    Local,
    Loop,
    Start,
    Statement,
    Summon,
    Symbol,
    Take,
    Term,
    Type,
    walk,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.vocabulary import LOOP_EVENTS
from houserule.dsl.text.wording import closest, quoted


def body(scope: Scope, nodes: t.Body) -> Body:
    checked: list[Statement] = []
    scope = evolve(scope, asks_ability=True)
    for node in nodes:
        if isinstance(node, t.Let):
            term = values.bound_value(scope, node.value)
            local = Local(term.type, _new_name(scope, node.name), getattr(term, "roll", ""))
            scope = scope.with_locals(local, writable=values.is_keepable(term.type))
            checked.append(Let(node.span, local.name, term))
        elif scope.timing == "tell" and not _only_tells(node):
            scope.error(node.span, "misplaced", "A `tell` can only `say`.", "Put this in a rule.")
        else:
            checked += _statement(scope, node)
    return tuple(checked)


def _only_tells(node: t.Statement) -> bool:
    return isinstance(node, t.If) or (isinstance(node, t.Call) and node.name.text == "say")


def _new_name(scope: Scope, name: t.Name) -> str:
    if name.text in scope.locals or name.text in ("me", "it", "actor", "target"):
        hint = f"Pick another name, or change it with `set {name.text} to ...`."
        scope.error(name.span, "duplicate", f"`{name.text}` means something here already.", hint)
    return name.text


def _statement(scope: Scope, node: t.Statement) -> list[Statement]:
    match node:
        case t.If():
            branches = [
                (values.typed(scope, c, Type.YES_NO), body(scope, b)) for c, b in node.branches
            ]
            return [If(node.span, tuple(branches), body(scope, node.otherwise))]
        case t.Loop():
            return [_loop(scope, node)]
        case t.Call():
            return _call(scope, node)
        case t.Give():
            return [_give(scope, node)]
        case t.Summon():
            return [_summon(scope, node)]
        case t.Assign(verb="take", value=t.Selection() as traits):
            return _take_held(scope, node, traits)
        case t.Assign():
            return assignments.assign(scope, node)
        case t.Shift():
            return assignments.shift(scope, node)
        case t.Keep():
            return assignments.keep(scope, node)
        case t.Boundary():
            return assignments.boundary(scope, node)
        case t.Let():
            raise AssertionError("A `let` changes the scope, so `body` checks it.")
        case _:
            return steps.step(scope, node)


def _loop(scope: Scope, node: t.Loop) -> Loop:
    over: Term
    last: Term | None = None
    element = Type.NUMBER
    if node.name is None:
        over, last = ONE, values.number(scope, node.over)
    elif node.last:
        over, last = values.number(scope, node.over), values.number(scope, node.last)
    else:
        over = values.value(scope, node.over)
        element = ELEMENT_OF.get(over.type, Type.UNKNOWN)
        if over.type not in ELEMENT_OF and over.type is not Type.UNKNOWN:
            message = f"`for` goes through several things, and this is {over.type.value}."
            hint = "Write `every standing enemy`, or `1 to 3`."
            scope.error(node.over.span, "type", message, hint)
    name = _new_name(scope, node.name) if node.name else ""
    loop = Loop(
        node.span, name, over, last, body(scope.with_locals(Local(element, name)), node.body)
    )
    if _loop_depth(loop) == limits.LOOP_DEPTH + 1:
        message = f"Loops are nested more than {limits.LOOP_DEPTH} deep, which is the limit."
        scope.error(node.span, "limit", message)
    return loop


def _loop_depth(loop: Loop) -> int:
    inner = [each for each in walk(loop.body) if isinstance(each, Loop)]
    return 1 + max(map(_loop_depth, inner), default=0)


def _call(scope: Scope, node: t.Call) -> list[Statement]:
    names, name = scope.names, node.name.text
    if name in names.events and names.event_word(name) != "roll":
        return [_start(scope, node)]
    if name in verbs.VERBS:
        return verbs.verb(scope, node)
    if name != "roll" and names.event_word(name) == "roll" and (node.operand or node.amount):
        counting = [n for n, e in names.events.items() if getattr(e.definition, "amount", None)]
        hint = f"The events that take `by` are {quoted(counting)}." * bool(counting)
        scope.error(node.name.span, "type", f"`{name}` is a roll, not something to do.", hint)
    elif name == "roll" or names.event_word(name) == "roll":
        hint = "Write `if roll NAME: ...`, or `let result = roll NAME`."
        scope.error(node.span, "misplaced", "Nothing is done with this roll.", hint)
    elif name in LOOP_EVENTS:
        scope.error(node.name.span, "misplaced", f"Only the fight itself starts `{name}`.")
    else:
        hint = f"To hand it to someone: give {name} to target" * (names.root(name) == "trait")
        known = [each for each in names.event_names("event", "action") if each not in LOOP_EVENTS]
        near = [*known, *verbs.VERBS] if closest(name, verbs.VERBS) else known
        names.unknown(node.name, "event or action", near, "events and actions", hint)
    return []


def _start(scope: Scope, node: t.Call) -> Start:
    names, name = scope.names, node.name.text
    definition = names.events[name].definition
    assert isinstance(definition, t.Event)
    actor = values.typed(scope, node.doer, Type.CREATURE) if node.doer else scope.doer
    is_action = definition.word.text == "action"
    if not participants.has_actor(names, name):
        actor = NOBODY
    elif actor is NOBODY and is_action:
        hint = f"Say who: `CREATURE does {node.span.text}`."
        scope.error(node.span, "ambiguous", f"Who does `{name}`?", hint)
    aimed = participants.needs_target(names, name)
    form = f"It is written: {name}{' target' * aimed}{' by 2' * bool(definition.amount)}"
    target = None
    if node.operand and aimed and not isinstance(node.operand, t.Number | t.Dice):
        target = values.creatures(scope, node.operand)
    elif aimed:
        scope.error(node.span, "type", f"Say whom to {name}.", form)
    elif node.operand:
        scope.error(node.operand.span, "type", f"`{name}` takes no target.", form)
    fields, tags = signatures.arguments(scope, name, node.details)
    if definition.amount and node.amount:
        fields = ((definition.amount.text, values.number(scope, node.amount)), *fields)
    elif definition.amount and definition.amount.text not in dict(fields):
        scope.error(node.span, "type", f"Say by how much to {name}.", form)
    elif node.amount:
        scope.error(node.amount.span, "type", f"`{name}` takes no `by`.", form)
    extra = lookups.creature_kind(scope, node.extra) if node.extra else ""
    chosen = is_action and scope.timing == "test" and not extra
    return Start(node.span, name, actor, target, fields, tags, extra, chosen)


def _give(scope: Scope, node: t.Give) -> Give:
    trait = lookups.name(scope, node.trait, Type.TRAIT)
    trait = values.coerce(scope, trait, Type.TRAIT, node.trait.span)
    who = values.creatures(scope, node.receiver)
    details = Details(scope, node.details)
    give = Give(node.span, trait, who, scope.doer, durations.stated(details, who) or None)
    if isinstance(trait, Symbol):
        give = _to_named_trait(scope, give, trait.name, details)
    details.finish("what is given")
    return give


def _to_named_trait(scope: Scope, give: Give, trait: str, details: Details) -> Give:
    own = signatures.trait_fields(scope.names, trait)
    known = {name: type for name, (_, type) in own.items()}
    fields = signatures.given_fields(scope, details.take(t.Field), known, trait)
    return evolve(
        give,
        fields=tuple((own[name][0], term) for name, term in fields),
        durations=give.durations and durations.with_kinds_limit(scope.names, trait, give.durations),
    )


def _summon(scope: Scope, node: t.Summon) -> Summon:
    count = values.number(scope, node.count) if node.count else ONE
    details = Details(scope, node.details)
    stay = durations.stated(details, NOBODY)
    kind = lookups.creature_kind(scope, node.kind)
    given = details.take(t.Field)
    keys = {
        f.name.text: key
        for f in given
        if (key := lookups.settable(evolve(scope, owner=kind), f.name))
    }
    known = {name: signatures.store_type(scope.names, key) for name, key in keys.items()}
    fields = signatures.given_fields(scope, [f for f in given if f.name.text in keys], known, kind)
    details.finish("a newcomer")
    side = values.typed(scope, node.side, Type.SIDE)
    return Summon(node.span, count, kind, side, stay, tuple((keys[n], v) for n, v in fields))


def _take_held(scope: Scope, node: t.Assign, traits: t.Selection) -> list[Statement]:
    """`take every status from target` goes through those that the target holds."""
    held = evolve(traits, owner=traits.owner or node.place)
    term = values.value(scope, held) if isinstance(node.place, t.Name | t.Dot) else None
    if term and term.type is Type.TRAIT:
        return [Take(node.span, term, values.typed(scope, node.place, Type.CREATURE))]
    if term and term.type is Type.TRAITS:
        name = traits.words[-1]
        while name.text in scope.locals:
            name = evolve(name, text=f"{name.text}_")
        each = t.Loop(node.span, name, held, None, (evolve(node, value=name),))
        return list(body(scope, (each,)))
    if term is not INVALID:
        hint = "Write `take every KIND from target`. For several, start with `for one in ...:`."
        scope.error(node.span, "type", "Only traits can be taken so, and from one creature.", hint)
    return []
