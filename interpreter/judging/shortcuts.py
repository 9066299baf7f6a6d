"""The findings on what goes round the game's own way to what its criteria reserve."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from houserule.dsl.analysis.parts import parts_of
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import RESERVABLE, Ban, Hook, LoopRule, Rule
from houserule.dsl.model.enums import Adjustment, BanRole, ControlKind, LoopEffect, WriteVerb
from houserule.interpreter.judging.form import MechanicChange
from houserule.interpreter.judging.subject import Subject
from houserule.interpreter.judging.verdict import REFER, Finding, Remedy

_RESULTS = ("outcome", "total", "natural")
_BYPASS = "which bypasses the game's own way there and every protection on it."


def shortcuts(subject: Subject, changes: Sequence[MechanicChange]) -> Iterator[Finding]:
    if not (reserved := subject.criteria.reserved):
        return
    for name in dict.fromkeys(each.inflicts for each in changes if each.inflicts in reserved):
        what = RESERVABLE.get(name, f"`{name}`")
        yield Finding(REFER, f"It brings about {what} directly, {_BYPASS}")
    if subject.criteria.direction > 0:
        for line in _fixed_results(subject, changes):
            reason = f"Line {line} decides a roll of its own whatever the dice show, {_BYPASS}"
            yield Finding(REFER, reason, (Remedy.FEWER_LINES,))
    for name in _disabling(subject):
        yield Finding(REFER, f"`{name}` puts another out of the rest of the fight, {_BYPASS}")


def _fixed_results(subject: Subject, changes: Sequence[MechanicChange]) -> Iterator[int]:
    for change in changes:
        rule = change.rule
        if (
            isinstance(rule, Hook)
            and rule.role == "actor"
            and not t.mentions(change.tests, *_RESULTS)
        ):
            for each in (s for s in t.walk(rule.body) if getattr(s, "span", None) is change.span):
                match each:
                    case t.Write(verb=WriteVerb.SET) if t.is_local(each.place, *_RESULTS):
                        yield from [change.span.line] * (not t.mentions(each.value, *_RESULTS))
                    case t.Adjust(how=Adjustment.NATURAL):
                        yield change.span.line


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
