"""Statements that have the form of a call: mostly, those that start an event or an action."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, selections, signatures, values
from houserule.dsl.checker.statements import faces, verbs
from houserule.dsl.model.enums import Operator
from houserule.dsl.model.terms import NOBODY, Holds, If, Op, Start, Statement, Symbol, Term, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import bare, closest, quoted

# These stand for whoever is behind something, and it still happens if nobody is.
_CAUSES = ("source", "cause", "actor", "me")


def call(scope: Scope, node: t.Call) -> list[Statement]:
    names, name = scope.names, node.name.text
    is_event = names.events_called(name) and names.event_word(name) != "roll"
    if is_event and not faces.is_sifting(scope, node):
        return [_of_its_own(scope, node)]
    if name not in verbs.VERBS and (held := _held_action(scope, node.name)):
        return _whichever_it_is(scope, node, held)
    if name in verbs.VERBS:
        return verbs.verb(scope, node)
    if name != "roll" and names.event_word(name) == "roll" and (node.operand or node.amount):
        counting = [n for n, e in names.events.items() if getattr(e.definition, "amount", None)]
        hint = f"The events that take `by` are {quoted(counting)}." * bool(counting)
        scope.error(node.name.span, "type", f"`{name}` is a roll, not something to do.", hint)
    elif name == "roll" or names.event_word(name) == "roll":
        hint = "Write `if roll NAME: ...`, or `let result = roll NAME`."
        scope.error(node.span, "misplaced", "Nothing is done with this roll.", hint)
    elif names.is_built_in(name) and name != "use":
        hint = "Write: target takes a turn" * (name == "turn")
        scope.error(node.name.span, "misplaced", f"Only the fight itself starts `{name}`.", hint)
    else:
        hint = f"To hand it to someone: give {name} to target" * (names.root(name) == "trait")
        known = [
            each for each in names.event_names("event", "action") if not names.is_built_in(each)
        ]
        near = [*known, *verbs.VERBS] if closest(name, verbs.VERBS) else known
        names.unknown(node.name, "event or action", near, "events and actions", hint)
    return []


def _held_action(scope: Scope, name: t.Name) -> Term | None:
    """The action that a link, a field or a `let` of this name keeps."""
    node: t.Value = name
    if not lookups.is_bound(scope, name.text):
        if not scope.names.store_key(name.text, scope.owner) or "me" not in scope.locals:
            return None
        node = t.Dot(name.span, t.Name(name.span, "me"), name)
    term = lookups.whole_store(scope, node)
    return term if term.type is Type.ACTION else None


def _whichever_it_is(scope: Scope, node: t.Call, held: Term) -> list[Statement]:
    """One branch for each action of a fight. One under way is skipped, or it would recurse."""
    names = scope.names
    if not node.operand or node.amount or any(isinstance(d, t.Field) for d in node.details):
        hint = f"It is written: I do {node.name.text} target"
        message = "It could be any action, so name a target, and give no values."
        scope.error(node.span, "type", message, hint)
        return []
    actor = values.typed(scope, node.doer, Type.CREATURE) if node.doer else scope.doer
    extra = lookups.creature_kind(scope, node.extra) if node.extra else ""
    branches = []
    for key in selections.actions(names, ()):
        is_itself = (scope.timing, scope.event) == ("body", key)
        if not is_itself and not names.event_flags(key) & {"downtime", "referee"}:
            aimed = node if participants.needs_target(names, key) else evolve(node, operand=None)
            test = Op(Type.YES_NO, Operator.EQUAL, (held, Symbol(Type.ACTION, key)))
            branches.append((test, (_start(scope, aimed, key, actor, extra),)))
    return [If(node.span, tuple(branches))]


def _of_its_own(scope: Scope, node: t.Call) -> Statement:
    """Where several creatures each have an event of this name, the actor does its own."""
    names = scope.names
    actor = values.typed(scope, node.doer, Type.CREATURE) if node.doer else scope.doer
    extra = lookups.creature_kind(scope, node.extra) if node.extra else ""
    keys = names.events_called(node.name.text, extra or lookups.kind_of(scope, actor))
    if node.doer and scope.lineup is None and node.doer != t.Name(node.span, "me"):
        keys = names.events_called(node.name.text)
    suited = [key for key in keys if participants.needs_target(names, key) == bool(node.operand)]
    *others, last = (_start(scope, node, key, actor, extra) for key in suited or keys[-1:])
    if extra or not others:
        return last
    owners = (Symbol(Type.TRAIT, names.events[each.event].owner) for each in others)
    tests = (Holds(Type.YES_NO, actor, owner) for owner in owners)
    return If(node.span, tuple(zip(tests, ((each,) for each in others), strict=True)), (last,))


def _start(scope: Scope, node: t.Call, key: str, actor: Term, extra: str) -> Start:
    names, name = scope.names, bare(key)
    definition = names.events[key].definition
    assert isinstance(definition, t.Event)
    is_action = definition.word.text == "action"
    has_actor = participants.has_actor(names, key)
    if has_actor and actor is NOBODY and is_action:
        hint = f"Say who: `CREATURE does {node.span.text}`."
        scope.error(node.span, "ambiguous", f"Who does `{name}`?", hint)
    aimed = participants.needs_target(names, key)
    form = f"It is written: {name}{' target' * aimed}{' by 2' * bool(definition.amount)}"
    target = None
    if node.operand and aimed and not isinstance(node.operand, t.Number | t.Dice):
        target = values.creatures(scope, node.operand)
    elif aimed:
        scope.error(node.span, "type", f"Say whom to {name}.", form)
    elif node.operand:
        scope.error(node.operand.span, "type", f"`{name}` takes no target.", form)
    fields, tags, marks = signatures.arguments(scope, key, node.details)
    if definition.amount and node.amount:
        fields = ((definition.amount.text, values.number(scope, node.amount)), *fields)
    elif definition.amount and definition.amount.text not in dict(fields):
        scope.error(node.span, "type", f"Say by how much to {name}.", form)
    elif node.amount:
        scope.error(node.amount.span, "type", f"`{name}` takes no `by`.", form)
    chosen = is_action and scope.timing == "test" and not extra
    needs_actor = has_actor and (is_action or _is_someone(node.doer))
    actor = actor if has_actor else NOBODY
    return Start(node.span, key, actor, target, fields, tags, extra, chosen, marks, needs_actor)


def _is_someone(doer: t.Value | None) -> bool:
    name = doer.name if isinstance(doer, t.Dot) else doer
    return isinstance(name, t.Name) and name.text not in (*_CAUSES, "nobody")
