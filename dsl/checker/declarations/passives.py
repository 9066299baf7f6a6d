"""Rules that simply hold while their trait is held: changes to stats, bans and repetitions."""

from __future__ import annotations

from houserule.dsl.checker.declarations import events
from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, selections, signatures, values
from houserule.dsl.checker.statements import assignments, verbs
from houserule.dsl.model.declarations import Ban, Modifier, Repetition, Rule
from houserule.dsl.model.enums import BanRole, ModifierVerb
from houserule.dsl.model.terms import GAME, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.vocabulary import LOOP_EVENTS


def passive_rules(names: Names, owner: str, key: str, member: t.Member) -> list[Rule]:
    scope = participants.holder_scope(names, owner, "A standing change")
    match member:
        case t.Setting() if member.condition or names.root(owner) != "creature":
            return _modifier(scope, key, member)
        case t.Modifier():
            return _modifier(scope, key, member)
        case t.Cannot():
            return [ban for name in member.names if (ban := _ban(scope, key, member, name))]
        case t.Ignore():
            ignored = set(names.traits_called(verbs.ignorable(scope, member.name))) - {owner}
            condition = values.condition(scope, member.condition)
            return [Ban(key, owner, member.span, BanRole.IGNORING, frozenset(ignored), condition)]
        case t.Repetition():
            action = member.action.text
            if names.event_word(action) != "action":
                names.unknown(member.action, "action", names.event_names("action"), "actions")
                return []
            inner = events.rule_scope(scope, action, "", with_fields=False)
            count = values.number(inner.allowing_dice(), member.count)
            condition = values.condition(inner.allowing_dice(), member.condition)
            details = Details(scope, member.details)
            one_target = any(each.name.text == "target" for each in details.options("one"))
            details.finish("a `repeat`, which can only be on `one target`")
            return [Repetition(key, owner, member.span, action, count, condition, one_target)]
    return []


def _modifier(scope: Scope, key: str, member: t.Setting | t.Modifier) -> list[Rule]:
    name = member.name if isinstance(member, t.Setting) else member.shift.name
    assert name is not None
    condition = values.condition(scope.allowing_dice(), member.condition)
    if (store := lookups.settable(scope, name)) is None:
        return []
    if scope.names.stores[store].definition.word.text == "counter":
        message = f"`{name.text}` is a counter: it is changed at some moment, not by being held."
        hint = f"Say when: `before fight: add 1 to my {name.text}`"
        scope.error(name.span, "type", message, hint)
        return []
    type = signatures.store_type(scope.names, store)
    if isinstance(member, t.Setting):
        verb, value = ModifierVerb.SET, values.typed(scope, member.value, type)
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
    return [Modifier(key, scope.owner, member.span, store, verb, value, condition, others)]


def _ban(scope: Scope, key: str, member: t.Cannot, name: t.Name) -> Ban | None:
    names, scope = scope.names, scope.allowing_dice()
    details = Details(scope, member.details)
    firm = bool(details.flags(("even if declared",) * (member.role == "doing")))
    details.finish("a `cannot`")
    if member.role == "gaining":
        store = names.store_key(name.text, scope.owner)
        if (
            store
            and name.text not in names.bundles
            and signatures.store_type(names, store) is Type.NUMBER
        ):
            banned = [store]
        elif names.sorts.get(name.text) == "tag":
            banned = [name.text]
        else:
            banned = names.traits_called(verbs.ignorable(scope, name))
    else:
        known = [n for n in names.event_names("action", "event") if n not in LOOP_EVENTS] + ["act"]
        if name.text not in known:
            hint = f"Write: cannot gain {name.text}" * (names.root(name.text) == "trait")
            hint = f"Write: cannot act if {name.text}" if name.text in names.tags else hint
            names.unknown(name, "action or event", known, "ones", hint)
            return None
        banned = [name.text]
        scope = events.rule_scope(scope, name.text, "", with_fields=False)
    condition = values.condition(scope, member.condition)
    return Ban(
        key, scope.owner, member.span, BanRole(member.role), frozenset(banned), condition, firm
    )
