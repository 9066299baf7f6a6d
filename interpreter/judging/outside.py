"""The findings on what works outside fights, where nothing can be measured."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from houserule.dsl.analysis import effects as fx
from houserule.dsl.analysis.parts import events_within
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ban, Event, Hook, Modifier, Permit, Rule, Ruleset
from houserule.dsl.text.wording import bare
from houserule.interpreter.judging.form import MechanicChange
from houserule.interpreter.judging.subject import Subject, criteria_for, is_in_a_mod, is_the_games
from houserule.interpreter.judging.verdict import REFER, Finding, Remedy

# A change by no more than this is slight wherever it applies.
_SLIGHT = 2


class Reach(NamedTuple):
    """What has a part in some fight that the tactics play: events, traits given, stores read."""

    events: frozenset[str]
    given: frozenset[str]
    stores: frozenset[str]


@lru_cache(maxsize=4)
def reach_of_fights(ruleset: Ruleset) -> Reach:
    seeds = (
        event
        for event in ruleset.events.values()
        if event.is_built_in
        or (event.in_fights and ("manual" not in event.flags or is_in_a_mod(ruleset, event.span)))
    )
    events = {event.key for event in seeds}
    while True:
        rules = [ruleset.events[key] for key in events] + [
            rule for rule in ruleset.rules if not _waits_for_other(ruleset, rule, events)
        ]
        effects = list(fx.effects(tuple(rules)))
        if (started := {each.event for each in effects if isinstance(each, fx.Starts)}) <= events:
            break
        events |= started
    standing = (*ruleset.states.values(), *ruleset.stores.values(), *ruleset.tactics)
    reads = fx.readings((*rules, *standing))
    prices = (rule.price for rule in rules if isinstance(rule, Hook | Event))
    return Reach(
        frozenset(events),
        frozenset(each.trait for each in effects if isinstance(each, fx.Gives) and each.trait),
        frozenset(each.store for each in reads if isinstance(each, t.Read))
        | {cost.store for price in prices for cost in price.costs},
    )


def events_at_will(ruleset: Ruleset, flags: set[str]) -> set[str]:
    """What anyone can bring about by the game's own actions that have one of these flags."""
    common = (e for e in ruleset.events.values() if e.is_action and not e.owner)
    return {name for e in common if e.flags & flags for name in events_within(ruleset, e.key)}


def _waits_for_other(ruleset: Ruleset, rule: Rule, events: frozenset[str] | set[str]) -> bool:
    return isinstance(rule, Hook) and rule.event in ruleset.events and rule.event not in events


def is_outside(subject: Subject, change: MechanicChange) -> bool:
    ruleset, rule = subject.ruleset, change.rule
    reach = reach_of_fights(ruleset)
    match rule:
        case Modifier():
            return rule.store not in reach.stores
        case Ban() | Permit():
            held = {name for bundle in ruleset.bundles.values() for name in bundle.has}
            return rule.names.isdisjoint({*reach.events, *reach.given, *held, *_tags(ruleset)})
    return _waits_for_other(ruleset, rule, reach.events)


def _tags(ruleset: Ruleset) -> set[str]:
    events = (ruleset.events[key] for key in reach_of_fights(ruleset).events)
    return {tag for event in events for tags in (event.tags, *event.tag_choices) for tag in tags}


def is_slight(change: MechanicChange) -> bool:
    if isinstance(change.amount, t.Const) and change.amount.type is t.Type.NUMBER:
        return abs(change.amount.value) <= _SLIGHT and not change.extents
    return change.amount is None and change.mechanic.startswith("the dice of")


def outside(subject: Subject, changes: Sequence[MechanicChange]) -> Finding | None:
    own = [c for c in changes if c.rule in subject.parts.own and is_outside(subject, c)]
    # Several slight changes to one thing need not be slight.
    counts = Counter(getattr(change.rule, "event", change.mechanic) for change in own)
    unmeasured = (
        f"What line {change.span.line} does has no part in any fight."
        for change in own
        if not is_slight(change) or counts[getattr(change.rule, "event", change.mechanic)] > 1
    )
    reason = next(chain(_borrowed(subject), _renewed(subject), unmeasured), "")
    remedies = Remedy.SMALLER, Remedy.FEWER_LINES
    return Finding(REFER, f"{reason} Only a referee can weigh that.", remedies) if reason else None


def _borrowed(subject: Subject) -> Iterator[str]:
    """Actions for the referee or for between fights, unless the game's own traits start them."""
    ruleset = subject.ruleset
    shipped = (n for n in ruleset.bundles if criteria_for(ruleset, n) and is_the_games(ruleset, n))
    theirs = fx.effects(tuple(rule for n in shipped for rule in ruleset.rules_of.get(n, ())))
    lent = {each.event for each in theirs if isinstance(each, fx.Starts)}
    for rule in subject.parts.own:
        is_between = isinstance(rule, Event) and "downtime" in rule.flags
        for start in (each for each in t.walk(rule) if isinstance(each, t.Start)):
            event = subject.ruleset.events[start.event]
            is_kept = "referee" in event.flags or ("downtime" in event.flags and not is_between)
            if (
                event.is_action
                and is_kept
                and not (event in subject.parts.own or event.key in lent)
            ):
                when = "for the referee" if "referee" in event.flags else "for between fights"
                yield f"Line {start.span.line} starts `{bare(event.key)}`, which is {when}."


def _renewed(subject: Subject) -> Iterator[str]:
    """Limits that the tactics keep to, and that a player need not."""
    at_will = events_at_will(subject.ruleset, {"free"})
    for rule in (each for each in subject.parts.own if isinstance(each, Hook | Event)):
        if (limit := rule.price.limit) and limit.period in at_will:
            period = bare(limit.period)
            yield f"Line {rule.span.line} gets its uses back at each `{period}`, which is free."
