"""The findings on what goes round the game's own way to what its criteria reserve."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from houserule.dsl.analysis.parts import parts_of
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import RESERVABLE, Ban, Hook, LoopRule, Rule
from houserule.dsl.model.enums import Adjustment, BanRole, ControlKind, LoopEffect, Sort, WriteVerb
from houserule.interpreter.judging.form import MechanicChange
from houserule.interpreter.judging.subject import Subject
from houserule.interpreter.judging.verdict import REFER, Finding, Remedy

_RESULTS = ("outcome", "total", "natural")
_BYPASS = "which bypasses the game's own way there and every protection on it."


def shortcuts(subject: Subject, changes: Sequence[MechanicChange]) -> Iterator[Finding]:
    reserved = subject.criteria.reserved
    for line in _fixed_results(subject, changes) if subject.criteria.direction >= 0 else ():
        reason = f"Line {line} decides a roll whatever the dice show."
        yield Finding(REFER, reason, (Remedy.LIMIT, Remedy.FEWER_LINES))
    for rule in (each for each in subject.parts.own if isinstance(each, LoopRule) and reserved):
        if rule.effect is LoopEffect.COUNTS_IF_FALLEN:
            yield Finding(REFER, f"Line {rule.span.line} changes when a fight is lost.")
    for name in dict.fromkeys(each.inflicts for each in changes if each.inflicts in reserved):
        what = RESERVABLE.get(name, f"`{name}`")
        yield Finding(REFER, f"It brings about {what} directly, {_BYPASS}")
    for each in t.walk(subject.parts.own) if reserved else ():
        if isinstance(each, t.Summon) and each.original and not t.is_local(each.original, "me"):
            reason = (
                f"Line {each.span.line} copies another, so it is as strong as whoever it meets."
            )
            yield Finding(REFER, reason)
        if isinstance(each, t.Control) and each.how is ControlKind.IGNORE:
            ignored = subject.ruleset.bundles.get(each.name)
            if ignored and ignored.sort is Sort.KIND:
                reason = f"Line {each.span.line} ignores every {each.name}, however many there are."
                yield Finding(REFER, reason)
    for name in _disabling(subject) if reserved else ():
        yield Finding(REFER, f"`{name}` puts another out of the rest of the fight, {_BYPASS}")


def _fixed_results(subject: Subject, changes: Sequence[MechanicChange]) -> Iterator[int]:
    """Where nothing is reserved, a limit on uses excuses it."""
    for change in (each for each in changes if each.rule in subject.parts.own):
        rule = change.rule
        if not isinstance(rule, Hook) or t.mentions(change.tests, *_RESULTS):
            continue
        is_guarding = rule.role == "target" or not subject.criteria.reserved
        own = (each for each in t.walk(rule.body) if getattr(each, "span", None) is change.span)
        if not (rule.price.limit and is_guarding) and any(_decides(subject, s) for s in own):
            yield change.span.line


def _decides(subject: Subject, statement: object) -> bool:
    match statement:
        case t.Write(verb=WriteVerb.SET) if t.is_local(statement.place, *_RESULTS):
            return not t.mentions(statement.value, *_RESULTS)
        case t.Control(how=ControlKind.IGNORE):
            # The rule that is ignored is the one that asks for the roll.
            ruleset = subject.ruleset
            rules = (
                ruleset.rules_of.get(statement.name, ())
                if ruleset.is_game_rule(statement.name)
                else ()
            )
            return t.has_chance(tuple(rules))
    return isinstance(statement, t.Adjust) and statement.how is Adjustment.NATURAL


def _disabling(subject: Subject) -> Iterator[str]:
    """What it gives to others for at least a whole fight, and that stops them from acting."""
    ruleset = subject.ruleset
    for give in (each for each in t.walk(subject.parts.own) if isinstance(each, t.Give)):
        if isinstance(give.trait, t.Symbol) and not t.is_local(give.who, "me"):
            name = give.trait.name
            durations = give.durations or ruleset.bundles[name].durations
            rules = parts_of(ruleset, name).rules
            is_spent = any(isinstance(each, t.Take) for each in t.walk(rules))
            if all(each.event == "fight" for each in durations) and not is_spent:
                yield from [name] * any(map(_stops, rules))


def _stops(rule: Rule) -> bool:
    match rule:
        case LoopRule():
            return rule.effect is LoopEffect.NO_TURN
        case Ban():
            return rule.role is BanRole.DOING
        case Hook() if rule.role == "actor" and not rule.price.limit:
            return any(getattr(each, "how", None) is ControlKind.CANCEL for each in rule.body)
    return False
