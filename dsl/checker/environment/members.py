"""The members of a creature or trait, with each short form written out in full."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from houserule.dsl.checker.environment.names import Names
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import singulars


def members_of(names: Names, name: str) -> tuple[t.Member, ...]:
    if name not in names.members:
        written = getattr(names.bundles[name].definition, "members", ())
        full = (_in_full(names, name, member) for member in written)
        names.members[name] = (*full, *_endings(names, name))
    return names.members[name]


def _in_full(names: Names, owner: str, member: t.Member) -> t.Member:
    """A ruleset's own names come before the words of the forms that 1.0 did not have."""
    span = member.span
    match member:
        case t.Setting(if_keyed=t.Modifier() as keyed) if _is_keyed(names, owner, member.name):
            return keyed
        case t.Turns(word="", condition=None) if "turn" in names.bundles:
            return t.Holding(span, "has", (t.Name(span, "turn"),))
        case t.Auto(never=True, subject=None) if names.what_is("never"):
            return evolve(member, never=False, subject=t.Name(span, "never"))
        case t.Cannot(allows=True, role="doing", names=(value,)) if names.store_key("can", owner):
            if not names.is_event(value.text):
                return t.Setting(span, t.Name(span, "can"), value, member.condition)
        case t.Hook(trigger=t.Trigger() as trigger):
            return _on_any_action(names, member, trigger)
    return _as_rule(names, owner, member)


def _is_keyed(names: Names, owner: str, name: t.Name) -> bool:
    key = names.store_key(name.text, owner)
    return bool(key and getattr(names.stores[key].definition, "key", None))


def _as_rule(names: Names, owner: str, member: t.Member) -> t.Member:
    """`damage +2`, where that is a roll, is short for `on my damage: +2`."""
    if not isinstance(member, t.Modifier) or (roll := member.shift.name) is None:
        return member
    if names.event_word(roll.text) != "roll" or names.store_key(roll.text, owner):
        return member
    others, span = member.others, member.span
    if others and (others.where or others.owner):
        message = "Only plain words can say whose rolls change."
        hint = f"Write it as a rule: `on any {roll.text} if actor ...: +1`"
        names.report.error(others.span, "misplaced", message, hint)
    whose = "any" if others or names.sorts[owner] == "rule" else "my"
    trigger = t.Trigger(
        span, "on", whose, (*(others.words if others else ()), roll), (), None, None
    )
    change = evolve(member.shift, name=t.Name(roll.span, "die") if member.shift.steps else None)
    return t.Hook(span, trigger, member.condition, member.details, (change,))


def _on_any_action(names: Names, hook: t.Hook, trigger: t.Trigger) -> t.Hook:
    """`before enemy spell` is short for `before enemy act if spell`, for a tag or a kind."""
    *before, last = trigger.words
    forms = list(singulars(last.text))
    is_gain = any(word.text in ("gain", "gains", "lose", "loses") for word in before)
    if is_gain or trigger.others or trigger.timing == "on" or any(map(names.is_meant, forms)):
        return hook
    test: t.Value
    if tag := next((each for each in forms if each in names.tags), None):
        test = t.Name(last.span, tag)
        _warn_if_meant_for_events(names, trigger, t.Name(last.span, tag))
    elif kind := next((each for each in forms if each in names.kinds), None):
        if names.root(kind) != "trait":
            return hook
        test = t.Is(last.span, t.Name(last.span, "action"), t.Name(last.span, kind))
    else:
        return hook
    both = t.Operation(hook.span, "and", (test, hook.condition)) if hook.condition else test
    acting = evolve(trigger, words=(*before, t.Name(last.span, "act")))
    return evolve(hook, trigger=acting, condition=both)


def _warn_if_meant_for_events(names: Names, trigger: t.Trigger, tag: t.Name) -> None:
    """It may be if it names no doer, as in `before fire against me`, or if events have the tag."""
    written = t.walk(tuple(entry.definition for entry in names.catalogue.entries.values()))
    starts = (each for each in written if isinstance(each, t.Call | t.Throw))
    has_doer = trigger.whose or trigger.words[1:]
    if not has_doer or any(t.Flag(tag.span, (tag,)) in each.details for each in starts):
        message = f"This is only about chosen actions that are `{tag.text}` as a whole."
        hint = f"Say which event: `{tag.text} act` for those, or `{tag.text} EVENT` for another."
        names.report.warn(tag.span, "ambiguous", message, hint)


def _endings(names: Names, owner: str) -> Iterator[t.Hook]:
    """`while X` in a trait's head is short for `when not X, even if fallen: end this`."""
    details = names.bundles[owner].definition.details if names.root(owner) == "trait" else ()
    for each in (detail for detail in details if isinstance(detail, t.While)):
        over = t.Operation(each.span, "not", (each.condition,))
        end = t.Call(each.span, t.Name(each.span, "end"), t.Name(each.span, "this"), None, ())
        fallen = t.Flag(each.span, (t.Name(each.span, "even if fallen"),))
        yield t.Hook(each.span, None, over, (fallen,), (end,))
