"""The same rules with some altered, to measure what the fights that were tried do not show."""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import Any

from attrs import evolve

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Auto, Event, Ruleset


def always_taken(ruleset: Ruleset, trait: str) -> Ruleset:
    """Its actions are taken whenever they can be, even those that the tactics leave to players."""
    own = [rule for rule in ruleset.rules_of.get(trait, ()) if isinstance(rule, Event)]
    keys = {each.key for each in own}
    kept = tuple(auto for auto in ruleset.tactics if not (auto.never and auto.subject in keys))
    listed = {auto.subject for auto in kept}
    autos = [
        Auto("", "", each.span, each.key)
        for each in own
        if each.in_fights and each.key not in listed
    ]
    tactics = (*autos, *kept)
    return ruleset if tactics == ruleset.tactics else evolve(ruleset, tactics=tactics)


def without(ruleset: Ruleset, keys: Set[str]) -> Ruleset:
    """Those rules are gone. An action can still be taken, and does nothing."""
    events = {n: evolve(e, body=()) if e.key in keys else e for n, e in ruleset.events.items()}
    return evolve(
        ruleset, rules=tuple(r for r in ruleset.rules if r.key not in keys), events=events
    )


def settled(ruleset: Ruleset, truths: Mapping[t.Term, bool]) -> Ruleset:
    """Each of these tests is always true, or always false."""

    def replaced(item: Any) -> Any:
        if isinstance(item, tuple):
            parts = tuple(map(replaced, item))
            return item if parts == item else parts
        if not isinstance(item, t.Node):
            return item
        if item in truths:
            return t.YES if truths[item] else t.NO  # type: ignore[index]
        changed = {k: new for k, old in vars(item).items() if (new := replaced(old)) is not old}
        return evolve(item, **changed) if changed else item  # type: ignore[misc]

    # An action is among the events alone, and a test is in one rule alone.
    events = {name: replaced(event) for name, event in ruleset.events.items()}
    return evolve(ruleset, rules=replaced(ruleset.rules), events=events)
