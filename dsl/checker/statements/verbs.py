"""The built-in statements that look like calls: `cancel`, `reroll`, `say "..."` and the rest."""

from __future__ import annotations

from houserule.dsl.checker.environment.members import members_of
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, signatures, tables, values
from houserule.dsl.checker.statements import assignments, faces
from houserule.dsl.model.enums import Adjustment, ControlKind, DirectionKind, Operator, WriteVerb
from houserule.dsl.model.terms import (
    Adjust,
    Const,
    Control,
    Direction,
    Op,
    Read,
    Revert,
    Say,
    Statement,
    Take,
    Term,
    Transform,
    Type,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.vocabulary import FIGHT_PERIODS
from houserule.dsl.text.wording import bare, singulars, suggest

VERBS = {
    "say": 'say "TEXT"',
    "note": 'note "TEXT"',
    "reroll": "reroll",
    "explode": "explode",
    "cancel": "cancel",
    "tag": "tag TAG",
    "ignore": "ignore TRAIT",
    "end": "end this",
    "become": "become CREATURE",
    "change": "change back",
    "keep": "keep highest 3",
    "drop": "drop lowest 1",
    "dismiss": "dismiss target",
    "reset": "reset my COUNTER",
    "halve": "halve amount",
    "double": "double amount",
    "play": "play round",
}
PLAYS = ("opening", "slot", "round", "fight", "ending")
_UNSTOPPABLE = ("fight", "round", "slot", "arrival")
_KEPT_THROWS = {"better": Adjustment.BEST, "worse": Adjustment.WORST}
_TWO = Const(Type.NUMBER, 2)


def verb(scope: Scope, node: t.Call) -> list[Statement]:
    name, operand, span = node.name.text, node.operand, node.span
    if faces.is_sifting(scope, node):
        return faces.sifting(scope, node)
    is_own = name not in ("become", "change")
    plain = not (node.amount or node.details or node.extra or (node.doer and is_own))
    match name, operand:
        case "reroll", None if keeps := _kept_throw(node):
            if scope.timing != "on":
                return assignments.only_on_a_roll(scope, span)
            return [Adjust(span, Adjustment.REROLL, keeps=keeps)]
        case _ if not plain:
            pass
        case "say" | "note", t.Text():
            parts = (p if isinstance(p, str) else _shown(scope, p) for p in operand.parts)
            return [Say(span, tuple(parts), is_note=name == "note")]
        case "reroll" | "explode", None:
            if scope.timing != "on":
                return assignments.only_on_a_roll(scope, span)
            return [Adjust(span, Adjustment(name))]
        case "cancel", None | t.Name():
            return _cancel(scope, node, operand)
        case "double", t.Name(text="all dice"):
            if scope.timing != "on":
                return assignments.only_on_a_roll(scope, span)
            return [Adjust(span, Adjustment.DOUBLE)]
        case "change", t.Name(text="back"):
            return [
                Revert(span, values.typed(scope, node.doer or t.Name(span, "me"), Type.CREATURE))
            ]
        case ("tag", t.Name() | t.Dot() | t.Apply() | t.Operation()) | ("ignore", t.Name()):
            assert operand is not None
            return _mark(scope, node, operand)
        case "end", t.Name():
            me = values.typed(scope, t.Name(span, "me"), Type.CREATURE)
            return [Take(span, values.typed(scope, operand, Type.TRAIT), me)]
        case "become", t.Name():
            who = values.typed(scope, node.doer or t.Name(span, "me"), Type.CREATURE)
            return [Transform(span, who, lookups.creature_kind(scope, operand))]
        case "dismiss", t.Value():
            return [Transform(span, values.creatures(scope, operand))]
        case "reset", t.Value():
            store = assignments.place(scope, operand, "reset", lookups.whole_store(scope, operand))
            if isinstance(store, Read) or store.type is Type.UNKNOWN:
                return assignments.write(span, WriteVerb.RESET, store, store)
        case "halve" | "double", t.Value():
            into = assignments.place(scope, operand, "set")
            if name == "double" and signatures.use_as_dice(scope, into, span):
                return []
            if into.type in (Type.NUMBER, Type.UNKNOWN) or (name, into.type) == (
                "double",
                Type.DICE,
            ):
                operator = Operator.DIVIDE if name == "halve" else Operator.MULTIPLY
                scaled = Op(into.type, operator, (into, _TWO))
                return assignments.write(span, WriteVerb.SET, into, scaled)
        case "play", t.Name() if scope.timing == "test":
            if operand.text in PLAYS:
                return [Direction(span, DirectionKind.PLAY, (operand.text,))]
            hint = suggest(operand.text, PLAYS, "things to play")
            scope.error(operand.span, "unknown-name", f"`{operand.text}` cannot be played.", hint)
            return []
    hint = f"It is written: {VERBS[name]}"
    if name == "reroll" and node.details:
        hint = "It is written `reroll`, `reroll, keep worse` or `reroll, keep better`."
    if name == "become" and any(isinstance(each, t.Until) for each in node.details):
        hint = (
            "For a while, give a status that has the duration and these two rules:\n"
            "after this begins: become CREATURE\nbefore this ends: change back"
        )
    scope.error(span, "syntax", f"`{name}` is not used like this.", hint)
    return []


def _kept_throw(node: t.Call) -> Adjustment | None:
    """Which throw stands, in `reroll, keep worse`."""
    match node:
        case t.Call(details=(t.Option(word=t.Name(text="keep"), count=None) as option,)):
            is_plain = not (node.amount or node.extra or node.doer)
            return _KEPT_THROWS.get(option.name.text) if is_plain else None
    return None


def _shown(scope: Scope, node: t.Value) -> Term:
    # A narrated fight must draw the same dice as one that is not narrated.
    term = values.value(scope.without_dice("What is said"), node)
    if term.type is Type.ROLL:
        return tables.of_roll(scope, term) or term
    if term.type is Type.DICE and isinstance(node, t.Dice):
        return values.coerce(scope.without_dice("What is said"), term, Type.NUMBER, node.span)
    return term


def _cancel(scope: Scope, node: t.Call, event: t.Name | None) -> list[Statement]:
    names = scope.names
    unstoppable = [each for each in _UNSTOPPABLE if names.is_built_in(each)]
    templates = names.templates_of(scope.event) if scope.event in names.events else ()
    if scope.timing == "wait":
        message = "By the time that this runs, the event is over."
        scope.error(node.span, "misplaced", message, "Cancel it in a `before` rule.")
    elif event and event.text not in (scope.event, bare(scope.event), *templates):
        unnamed = unstoppable + ["use"] * names.is_built_in("use")
        known = [each for each in names.event_names("event", "action") if each not in unnamed]
        if bare(event.text) in known or names.is_action(event.text):
            meant = names.events_meant(event.text, scope.owner) or [event.text]
            return [Control(node.span, ControlKind.CANCEL, each) for each in meant]
        names.unknown(event, "event that can be cancelled", known)
    elif scope.event in unstoppable or scope.on_roll or scope.event.startswith(("begin ", "end ")):
        hint = "Cancel the event that it is part of, by name: `cancel turn`."
        scope.error(node.span, "misplaced", f"`{scope.event}` cannot be cancelled.", hint)
    elif scope.timing == "before":
        return [Control(node.span, ControlKind.CANCEL)]
    else:
        hint = "Write `before` for it, or name an event that is still going on: `cancel turn`."
        scope.error(node.span, "misplaced", "Only a `before` rule can cancel its event.", hint)
    return []


def _mark(scope: Scope, node: t.Call, name: t.Value) -> list[Statement]:
    names, how = scope.names, ControlKind(node.name.text)
    if scope.timing not in ("before", "on", "body"):
        message = f"`{how}` must come before its event is under way."
        scope.error(node.span, "misplaced", message, "Put it in a `before` rule, or `on` a roll.")
    elif how == ControlKind.IGNORE and isinstance(name, t.Name):
        ignored = ignorable(scope, name)
        _warn_if_nothing_is_ignored(scope, node, ignored)
        return [Control(node.span, how, each) for each in names.traits_named(ignored)]
    elif scope.event in FIGHT_PERIODS and names.is_built_in(scope.event):
        message = f"A tag on a {scope.event} does not reach what is done in it."
        scope.error(node.span, "misplaced", message, "Write `before my act`.")
    elif not isinstance(name, t.Name) or (
        name.text not in names.tags and lookups.is_bound(scope, name.text)
    ):
        return [Control(node.span, how, tag=signatures.tag(scope, name))]
    elif name.text in names.tags:
        return [Control(node.span, how, name.text)]
    else:
        names.unknown(name, "tag", names.tags, "tags", f"Add the line: tags {name.text}")
    return []


def _warn_if_nothing_is_ignored(scope: Scope, node: t.Call, ignored: str) -> None:
    names = scope.names
    owners = [each for trait in names.traits_called(ignored) for each in names.lineages[trait]]
    members = [member for owner in owners for member in members_of(names, owner)]
    triggers = [m.trigger for m in members if isinstance(m, t.Hook) and m.trigger]
    events = {word.text for each in triggers for word in (*each.words, *each.others)}
    if owners and not triggers:
        message = f"`{ignored}` has no rule on an event, and only those are ignored."
        hint = "Passive rules still hold. Change a field of the event instead."
        names.report.warn(node.span, "no-effect", message, hint)
    elif owners and scope.event in FIGHT_PERIODS and scope.event not in {*events, *names.events}:
        message = f"This does not reach what is done in the {scope.event}."
        names.report.warn(node.span, "no-effect", message, "Write `before my act`.")


def ignorable(scope: Scope, name: t.Name) -> str:
    names = scope.names
    known = [*names.of_sort("trait", "rule"), *names.tags]
    known += [kind for kind in names.kinds if names.root(kind) == "trait"]
    found = next((each for each in singulars(name.text) if each in known), None)
    if found is None and not names.was_removed_later(name):
        names.unknown(name, "trait, rule or tag", known)
    return found or name.text
