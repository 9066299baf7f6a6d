"""The same rules with one trait altered, to measure what ordinary fights do not show."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import (
    Auto,
    Event,
    Hook,
    LoopRule,
    Modifier,
    Permit,
    Rule,
    Ruleset,
)
from houserule.dsl.model.enums import Sort, Timing
from houserule.interpreter.judging.partial_evaluation import evaluate, holder_as


def _modified(ruleset: Ruleset, trait: str, modify: Callable[[Rule], Rule]) -> Ruleset:
    own = {name for name in ruleset.implied(trait) if ruleset.bundles[name].sort == Sort.TRAIT}
    rules = tuple(modify(rule) if rule.owner in own else rule for rule in ruleset.rules)
    modified = {name: modify(event) for name, event in ruleset.events.items() if event.owner in own}
    events = {
        **ruleset.events,
        **{name: each for name, each in modified.items() if isinstance(each, Event)},
    }
    return evolve(ruleset, rules=rules, events=events)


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


def with_empty_actions(ruleset: Ruleset, trait: str) -> Ruleset:
    """Its actions cost all that they did, and do nothing."""
    return _modified(
        ruleset, trait, lambda rule: evolve(rule, body=()) if isinstance(rule, Event) else rule
    )


def unconditional(ruleset: Ruleset, trait: str) -> Ruleset:
    """Its rules apply in any circumstances. They still ask what was rolled, and who rolled it."""

    def modify(rule: Rule) -> Rule:
        if isinstance(rule, Hook) and rule.timing != Timing.WHEN:
            return evolve(rule, condition=_kept(rule.condition), body=_body(rule.body))
        return (
            evolve(rule, condition=()) if isinstance(rule, Modifier | Permit | LoopRule) else rule
        )

    return _modified(ruleset, trait, modify)


def _is_about_the_roll(test: t.Term) -> bool:
    is_about_roles = evaluate(holder_as("others"), test) == 0
    return (
        is_about_roles
        or t.has_chance(test)
        or t.mentions(test, "total", "natural", "outcome", "faces", t.NEEDS)
    )


def _kept(condition: t.Condition) -> t.Condition:
    return tuple(clause for clause in condition if _is_about_the_roll(clause.test))


def _body(body: t.Body) -> t.Body:
    def unguarded(statement: t.Statement) -> t.Statement:
        if isinstance(statement, t.Wait):
            return evolve(statement, body=_body(statement.body))
        if not isinstance(statement, t.If):
            return statement
        branches = tuple(
            (test if _is_about_the_roll(test) else t.YES, _body(inner))
            for test, inner in statement.branches
        )
        return evolve(statement, branches=branches)

    return tuple(map(unguarded, body))
