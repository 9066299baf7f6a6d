"""The findings on what outlasts the fight, so that no fight can show the whole of it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from houserule.dsl.analysis import effects as fx
from houserule.dsl.analysis.parts import events_within, parts_of
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Hook, Modifier, Ruleset
from houserule.dsl.model.enums import ControlKind, Facet, WriteVerb
from houserule.dsl.text.wording import bare
from houserule.interpreter.judging.subject import (
    WITHIN_A_FIGHT,
    Subject,
    counted_for_picks,
    criteria_for,
)
from houserule.interpreter.judging.verdict import REFER, Finding, Remedy


def lasting(subject: Subject) -> Finding | None:
    reason = next(
        chain(*(each(subject) for each in (_left_on_others, _taken, _rewritten, _kept))), ""
    )
    return Finding(REFER, reason, (Remedy.FEWER_LINES,)) if reason else None


def _left_on_others(subject: Subject) -> Iterator[str]:
    ruleset = subject.ruleset
    in_fights = {
        name
        for event in ruleset.events.values()
        if event.is_built_in or (event.is_action and event.in_fights)
        for name in events_within(ruleset, event.key)
    }
    for give in (each for each in t.walk(subject.parts.own) if isinstance(each, t.Give)):
        if t.is_local(give.who, "me") or not isinstance(give.trait, t.Symbol):
            continue
        bundle = ruleset.bundles[name := give.trait.name]
        ends = {each.event for each in give.durations or bundle.durations}
        if ends & in_fights or not subject.is_new(bundle):
            continue
        parts = parts_of(ruleset, name)
        heard = {rule.event for rule in parts.rules if isinstance(rule, Hook)}
        later = [e for e in sorted(heard - in_fights) if _is_between_fights(ruleset, e)]
        is_spent = any(isinstance(e, fx.Takes) and e.trait == name for e in fx.effects(parts.rules))
        if later:
            yield f"It leaves `{name}` on others, and no fight shows what it does at `{later[0]}`."
        elif subject.criteria.holder_alone and parts.rules and not is_spent:
            yield f"It leaves `{name}` on others from fight to fight, which can come to any number."


def _is_between_fights(ruleset: Ruleset, event: str) -> bool:
    actions = (each for each in ruleset.events.values() if each.is_action and not each.in_fights)
    return any(event in events_within(ruleset, each.key) for each in actions)


def _taken(subject: Subject) -> Iterator[str]:
    """A fate, or a trait that is judged itself: any of another's, or one that harms the holder."""
    ruleset = subject.ruleset
    fates = set(_traits_in(tuple(test for _, test in ruleset.fates)))
    for each in (s for s in t.walk(subject.parts.own) if isinstance(s, t.Take | t.Give)):
        loser = each.who if isinstance(each, t.Take) else each.origin
        # A trait that was chosen earlier can be any that the rules choose from.
        among = subject.parts.own if isinstance(each.trait, t.Local) else each.trait
        for name in _traits_in(among) if loser else ():
            if name in fates:
                yield f"Line {each.span.line} undoes `{bare(name)}`, and not in the game's way."
            criteria = name not in subject.parts.bundles and criteria_for(ruleset, name)
            if criteria and (criteria.direction < 0 or not t.is_local(loser, "me")):
                yield (
                    f"Line {each.span.line} takes `{bare(name)}` away for good, and no fight "
                    "shows what that is worth afterwards."
                )


def _traits_in(root: object) -> Iterator[str]:
    for each in t.walk(root):
        if isinstance(each, t.Symbol) and each.type is t.Type.TRAIT:
            yield each.name
        elif isinstance(each, t.Selection):
            yield from each.traits


def _rewritten(subject: Subject) -> Iterator[str]:
    """What counts anyone's picks, and another's own numbers."""
    ruleset = subject.ruleset
    counts = counted_for_picks(ruleset, subject.holder.kind)
    for rule in (each for each in subject.parts.own if isinstance(each, Modifier)):
        if rule.store in counts:
            yield f"Line {rule.span.line} changes `{bare(rule.store)}`, and so a sheet's picks."
    for write in (each for each in t.walk(subject.parts.own) if isinstance(each, t.Write)):
        places = (write.place, write.value) if write.verb is WriteVerb.SWAP else (write.place,)
        for place in (each for each in places if isinstance(each, t.Read)):
            store = ruleset.stores[place.store]
            is_base = not store.is_stored or place.part is Facet.MAX
            if subject.is_new(store) or store.period in WITHIN_A_FIGHT:
                continue
            if store.key in counts or (is_base and not t.is_local(place.who, "me")):
                yield (
                    f"Line {write.span.line} changes someone's `{bare(store.key)}` for good, and "
                    "no fight shows what that is worth afterwards."
                )


def _kept(subject: Subject) -> Iterator[str]:
    for each in t.walk(subject.parts.own) if not subject.is_creature else ():
        if isinstance(each, t.Summon) and not each.durations:
            yield f"Line {each.span.line} brings in a creature that stays after the fight."
        if isinstance(each, Hook) and each.event.startswith(("lose ", "end ")):
            name = each.event.partition(" ")[2]
            is_kept = any(getattr(s, "how", None) is ControlKind.CANCEL for s in t.walk(each.body))
            if is_kept and name in subject.ruleset.bundles and not each.price.limit:
                yield f"Line {each.span.line} keeps `{bare(name)}` from ever ending."
        if isinstance(each, t.Give) and not (each.durations or isinstance(each.trait, t.Symbol)):
            yield f"Line {each.span.line} gives a trait for good, and which one is left open."
