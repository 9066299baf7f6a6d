"""Passive rules: changes to stats, bans and repetitions."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.checker.declarations import events
from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, selections, signatures, values
from houserule.dsl.checker.statements import assignments, verbs
from houserule.dsl.model.declarations import (
    Ban,
    LoopEffect,
    LoopRule,
    Modifier,
    Permit,
    Repetition,
    Rule,
)
from houserule.dsl.model.enums import BanRole, ModifierVerb
from houserule.dsl.model.terms import GAME, INVALID, ME, Attribute, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import bare


def passive_rules(names: Names, owner: str, key: str, member: t.Member) -> list[Rule]:
    scope = participants.holder_scope(names, owner, "A passive rule")
    match member:
        case t.Setting() if member.condition or member.key or names.root(owner) != "creature":
            return _modifier(scope, key, member)
        case t.Modifier():
            return _modifier(scope, key, member)
        case t.Cannot():
            return [ban for name in member.names for ban in _bans(scope, key, member, name)]
        case t.Turns():
            effect = LoopEffect(f"{member.word} turn".strip())
            condition = values.condition(scope.allowing_dice(), member.condition)
            return [LoopRule(key, owner, member.span, effect, condition)]
        case t.CountsFor():
            return _counting(scope, key, member)
        case t.Ignore():
            ignored = set(names.traits_called(verbs.ignorable(scope, member.name))) - {owner}
            condition = values.condition(scope, member.condition)
            return [Ban(key, owner, member.span, BanRole.IGNORING, frozenset(ignored), condition)]
        case t.Repetition():
            if not names.is_action(member.action.text):
                names.unknown(member.action, "action", names.event_names("action"), "actions")
                return []
            meant = names.events_meant(member.action.text, owner)
            return [_repetition(scope, key, member, action) for action in meant]
    return []


def _counting(scope: Scope, key: str, member: t.CountsFor) -> list[Rule]:
    side, details = values.typed(scope, member.side, Type.SIDE), Details(scope, member.details)
    which = side.name if isinstance(side, Attribute) and side.who is ME else ""
    effects = [LoopEffect.COUNTS_FOR_HOME] * (which == "home")
    effects += [LoopEffect.COUNTS_IF_FALLEN] * bool(details.flags(("even if fallen",)))
    details.finish("`counts for`")
    if (which not in ("home", "side") or not effects) and side is not INVALID:
        message = "It can count for its home, or go on counting once it has fallen."
        hint = "It is written `counts for my home`, or `counts for my side, even if fallen`."
        scope.error(member.side.span, "misplaced", message, hint)
    condition = values.condition(scope.allowing_dice(), member.condition)
    return [LoopRule(key, scope.owner, member.span, each, condition) for each in effects]


def _repetition(scope: Scope, key: str, member: t.Repetition, action: str) -> Rule:
    inner = events.rule_scope(scope, action, "", with_fields=False)
    count = values.number(inner.allowing_dice(), member.count)
    condition = values.condition(inner.allowing_dice(), member.condition)
    details = Details(scope, member.details)
    one_target = any(each.name.text == "target" for each in details.options("one"))
    details.finish("a `repeat`, which can only be on `one target`")
    return Repetition(key, scope.owner, member.span, action, count, condition, one_target)


def _modifier(scope: Scope, key: str, member: t.Setting | t.Modifier) -> list[Rule]:
    name = member.name if isinstance(member, t.Setting) else member.shift.name
    assert name is not None
    store = lookups.settable(scope, name)
    scope = signatures.with_key(scope, store) if store else scope
    condition = values.condition(scope.allowing_dice(), member.condition)
    if store is None:
        return []
    which = lookups.key_of(scope, (member.key,), member.key.span) if member.key else None
    if member.key and not getattr(scope.names.stores[store].definition, "key", None):
        scope.error(
            member.key.span, "type", f"`{name.text}` has no keys.", "Leave the brackets out."
        )
    if scope.names.stores[store].definition.word.text == "counter":
        message = f"`{name.text}` is a counter: it is changed at some moment, not by being held."
        hint = f"Say when: `before fight: add 1 to my {name.text}`"
        scope.error(name.span, "type", message, hint)
        return []
    type = signatures.store_type(scope.names, store)
    if isinstance(member, t.Setting):
        verb, value = ModifierVerb.SET, signatures.given_to_store(scope, member.value, store)
    else:
        verb = assignments.shift_verb(scope, member.shift, type)
        value = assignments.signed(scope, member.shift)
    others = None
    if isinstance(member, t.Modifier) and member.others:
        if (
            scope.names.stores[store].definition.word.text == "pool"
            or scope.holder_of(scope.owner) is GAME
        ):
            message = "Only a creature's trait can lend a change to others, and not to a pool."
            scope.error(
                member.others.span, "misplaced", message, "`give` them a trait that has it."
            )
        others = selections.described(scope, member.others)
    return [Modifier(key, scope.owner, member.span, store, verb, value, condition, others, which)]


def _bans(scope: Scope, key: str, member: t.Cannot, name: t.Name) -> Iterator[Rule]:
    """The bans of a `cannot` line, or the exceptions of a `can` line."""
    scope, role = scope.allowing_dice(), BanRole(member.role)
    details = Details(scope, member.details)
    firm = bool(details.flags(("even if declared",) * (role == "doing" and not member.allows)))
    excused = details.options("despite") if member.allows else []
    despite = frozenset(each for option in excused for each in _banners(scope, option.name))
    details.finish("a `can`" if member.allows else "a `cannot`")
    for banned, inner in _banned(scope, role, name):
        shape = key, scope.owner, member.span, role, frozenset(banned)
        condition = values.condition(inner, member.condition)
        yield Permit(*shape, condition, despite) if member.allows else Ban(*shape, condition, firm)


def _banners(scope: Scope, name: t.Name) -> list[str]:
    """The bundles whose `cannot` lines a name stands for."""
    names = scope.names
    own = (
        [name.text]
        if name.text in names.bundles
        else names.traits_called(verbs.ignorable(scope, name))
    )
    held = {*own, *names.traits_called(name.text)}
    return [each for bundle in held for each in names.lineages[bundle]] or [name.text]


def _banned(scope: Scope, role: BanRole, name: t.Name) -> Iterator[tuple[list[str], Scope]]:
    names = scope.names
    if role == "gaining":
        store = names.store_key(name.text, scope.owner)
        is_number = store and signatures.store_type(names, store) is Type.NUMBER
        if store and is_number and name.text not in names.bundles:
            yield [store], scope
        elif names.sorts.get(name.text) == "tag":
            yield [name.text], scope
        else:
            yield names.traits_called(verbs.ignorable(scope, name)), scope
        return
    known = [n for n in names.event_names("action", "event") if not names.is_built_in(n)] + ["act"]
    if bare(name.text) not in known and not names.is_action(name.text):
        hint = f"Write: cannot gain {name.text}" * (names.root(name.text) == "trait")
        hint = f"Write: cannot act if {name.text}" if name.text in names.tags else hint
        hint = "Write: has no turn" if name.text == "turn" else hint
        names.unknown(name, "action or event", known, "ones", hint)
        return
    for event in names.events_meant(name.text, scope.owner) or [name.text]:
        yield [event], events.rule_scope(scope, event, "", with_fields=False)
