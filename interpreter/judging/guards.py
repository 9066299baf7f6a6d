"""Judges what lies behind a condition that no fight made true, as if it were always true."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook, Rule, Ruleset
from houserule.dsl.model.enums import Operator, Timing
from houserule.dsl.text.source import Span
from houserule.interpreter.judging import examples, never, outside, peers, variants, worth
from houserule.interpreter.judging.form import MechanicChange
from houserule.interpreter.judging.partial_evaluation import evaluate, holder_as
from houserule.interpreter.judging.survey import Survey
from houserule.interpreter.judging.trials import GLANCE, Trials, mean
from houserule.interpreter.judging.verdict import ACCEPT, REFER, REJECT, Finding, Remedy, points
from houserule.interpreter.state.policy import When

# Each takes a compilation.
_MOST_GUARDS = 12
Path = tuple[tuple[t.Term, bool], ...]


class Guard(NamedTuple):
    """Something happens only if each test of the `path` comes out so."""

    path: Path
    span: Span


def guards_of(rules: Sequence[Rule]) -> list[Guard]:
    found: dict[Path, Guard] = {}
    for rule in rules:
        clauses = getattr(rule, "condition", ())
        path = tuple((clause.test, True) for clause in clauses)
        inner = (getattr(rule, name, None) for name in ("body", "value", "count"))
        for guard in (Guard(path, rule.span), *_within(tuple(inner), path, rule.span)):
            for each in (guard, *_alternatives(guard)):
                found.setdefault(each.path, each)
    return [each for each in found.values() if each.path]


def tests_of(rules: Sequence[Rule]) -> tuple[t.Term, ...]:
    return tuple(test for guard in guards_of(rules) for test, _ in guard.path)


def _alternatives(guard: Guard) -> Iterator[Guard]:
    """One side of an `or` can show in fights, and so hide that the other never does."""
    for test, truth in guard.path:
        for either in (each for each in t.walk(test) if isinstance(each, t.Op) and truth):
            for operand in either.operands if either.operator is Operator.OR else ():
                yield Guard(
                    (*(s for s in guard.path if s[0] is not test), (operand, True)), guard.span
                )


def _within(item: object, path: Path, span: Span) -> Iterator[Guard]:
    span = item.span if isinstance(item, t.BaseStatement) else span
    match item:
        case t.If():
            ways = [*item.branches, (t.YES, item.otherwise)]
        case t.While():
            ways = [(item.test, item.body)]
        case t.Op(operator=Operator.IF, operands=(test, then, otherwise)):
            ways = [(test, (then,)), (t.YES, (otherwise,))]  # type: ignore[list-item]
        case _:
            parts = vars(item).values() if isinstance(item, t.Node) else item
            for each in parts if isinstance(item, t.Node | tuple) else ():  # type: ignore[attr-defined]
                yield from _within(each, path, span)
            return
    for test, body in ways:
        is_fixed = isinstance(test, t.Const)
        own = path if is_fixed else (*path, (test, True))
        yield from [Guard(own, span)] * bool(body)
        yield from _within(body, own, span)
        path = path if is_fixed else (*path, (test, False))


def forced(survey: Survey, guards: Sequence[Guard], with_dice: bool = False) -> Survey:
    """Unless `with_dice`, it still asks what was rolled. It always asks who rolled it."""
    truths: dict[t.Term, bool] = {}
    whens = (r for r in survey.subject.parts.own if isinstance(r, Hook) and r.timing is Timing.WHEN)
    turning = {clause.test for rule in whens for clause in rule.condition}
    for test, truth in (step for guard in guards for step in guard.path):
        is_kept = _is_about_roles(test) or (not with_dice and is_about_the_roll(test))
        if not (is_kept or isinstance(test, t.Const) or (test in turning and not with_dice)):
            truths.setdefault(test, truth)
    trials = survey.trials
    return (
        survey.under(trials.under(variants.settled(trials.ruleset, truths))) if truths else survey
    )


def _is_about_roles(test: t.Term) -> bool:
    return evaluate(holder_as("others"), test) == 0


def is_about_the_roll(test: object) -> bool:
    return t.has_chance(test) or t.mentions(test, "total", "natural", "outcome", "faces", t.NEEDS)


def hidden(survey: Survey) -> Iterator[Finding]:
    """For something that shows in some fights: each part of it that shows in none."""
    trials, own = survey.trials, survey.subject.parts.own
    guards = guards_of(own)
    is_whole = len(guards) == 1 and len({r.key for r in own}) == 1 and guards[0].span is own[0].span
    if is_whole and not survey.subject.is_creature:
        return
    if len(guards) > _MOST_GUARDS:
        reason = f"It has {len(guards)} conditions, which is too many to try each one."
        yield Finding(REFER, reason, (Remedy.FEWER_LINES,))
        return
    for guard in guards:
        test, truth = guard.path[-1]
        if isinstance(test, t.Const):
            continue
        blocked = variants.settled(trials.ruleset, {test: not truth})
        if _plays_alike(survey, trials, blocked) and (
            fault := _too_much(forced(survey, [guard], with_dice=True))
        ):
            reason = (
                f"No fight that was tried shows what line {guard.span.line} does, and it would be "
                f"too much if it always applied. {fault.reason}"
            )
            yield Finding(REFER, reason, (Remedy.FEWER_LINES, Remedy.SMALLER))
            return


def idle(survey: Survey, changes: Sequence[MechanicChange]) -> Iterator[Finding]:
    """For something that shows in some fights: a rule that shows in none, whatever it asks."""
    subject = survey.subject
    own = [change for change in changes if change.rule in subject.parts.own]
    if len({change.rule.key for change in own}) < 2 and not subject.is_creature:
        return
    doubtful = {c.rule.key: c.rule for c in own if not outside.is_slight(c) or _is_open(c)}
    for rule in doubtful.values():
        tried = [survey.trials, forced(survey, guards_of([rule]), with_dice=True).trials]
        if all(
            _plays_alike(survey, each, variants.without(each.played, {rule.key}), When.ALWAYS)
            for each in dict.fromkeys(tried)
        ):
            reason = f"No fight that was tried shows what line {rule.span.line} does."
            yield Finding(REFER, f"{reason} Only a referee can weigh that.", (Remedy.FEWER_LINES,))
            return


def unburdened(survey: Survey) -> Iterator[Finding]:
    """For a creature: what it is without each of its parts that anyone may put down."""
    subject, ruleset = survey.subject, survey.trials.ruleset
    common = (e for e in ruleset.events.values() if e.is_action and not e.owner)
    shedding = [e for e in common if any(isinstance(each, t.Take) for each in e.body)]
    loose = {n for s in t.walk(tuple(shedding)) if isinstance(s, t.Selection) for n in s.traits}
    for name in sorted(loose & subject.parts.bundles):
        keys = {rule.key for rule in ruleset.rules_of.get(name, ()) if rule in subject.parts.own}
        lighter = survey.trials.under(variants.without(ruleset, keys)) if keys else None
        if lighter and (fault := _too_much(survey.under(lighter))):
            reason = f"It is too much once it puts down {ruleset.title(name)}. {fault.reason}"
            yield Finding(REFER, reason, (Remedy.SMALLER,))


def _is_open(change: MechanicChange) -> bool:
    """Whether it can be done any number of times, so that a slight change adds up."""
    rule = change.rule
    return isinstance(rule, Event) and not rule.in_fights and not rule.price.limit


def _plays_alike(survey: Survey, trials: Trials, other: Ruleset, use: When | None = None) -> bool:
    variant = trials.under(other)
    variant.expect(survey.everywhere)
    return all(
        variant.result(each, trials.name, GLANCE, use).is_like(
            trials.result(each, trials.name, GLANCE, use)
        )
        for each in survey.everywhere
    )


def _too_much(survey: Survey) -> Finding | None:
    if survey.criteria.direction < 0:
        return worth.on_the_panel(survey)
    found = peers.outclassing(survey) if survey.subject.is_among_peers else None
    found = found or (None if survey.subject.is_creature else worth.on_the_panel(survey))
    return found or next(worth.elsewhere(survey), None)


def unseen(survey: Survey, changes: Sequence[MechanicChange]) -> Finding:
    """For a trait that shows in no fight."""
    trials, criteria = survey.trials, survey.criteria
    proofs = [never.proof(trials, change) for change in changes]
    if proofs and all(proofs):
        reason = f"It can never apply, and that is proved: {proofs[0]}."
        return Finding(REJECT, reason, (Remedy.NO_CONDITION, Remedy.SMALLER))
    if changes and all(outside.is_outside(survey.subject, change) for change in changes):
        return Finding(REFER, "It works only outside fights, and only a referee can weigh that.")
    is_heard = any(isinstance(change.rule, Hook) for change in changes)
    fires = is_heard and examples.firing(trials, survey.likeliest) is not None
    always = forced(survey, guards_of(survey.subject.parts.own))
    is_idle = fires and (trials.has_choices or criteria.direction)
    if not is_idle and always is not survey and always.shows:
        reason = (
            "It applied only in fights that went the same without it. "
            if fires
            else "It was not seen to apply in any fight tried, but nothing proves that it cannot. "
        )
        reason += (
            f"If it always applied it would be worth {points(mean(always.panel))} on the panel."
        )
        fault = _too_much(always)
        is_fine = criteria.direction > 0 and not (fault or fires)
        reason += f" {fault.reason}" if fault else ""
        return Finding(ACCEPT if is_fine else REFER, reason, (Remedy.NO_CONDITION, Remedy.SMALLER))
    if trials.has_choices and criteria.direction >= 0:
        reason = "In no fight tried does a player gain by using it."
        if fault := _too_much(always) if always is not survey else None:
            return Finding(REFER, f"{reason} {fault.reason}", (Remedy.SMALLER,))
        return Finding(ACCEPT if criteria.direction else REFER, reason)
    if not fires and any(not c.amount or evaluate(lambda _: None, c.amount) != 0 for c in changes):
        reason = (
            "No fight tried shows it changing anything, though that is only not seen, not proved."
        )
        return Finding(REFER, reason, (Remedy.NO_CONDITION,))
    reason = (
        "It changes nothing: wherever it applies, every fight tried has the same odds without it."
    )
    return Finding(REJECT, reason, (Remedy.NO_CONDITION,))
