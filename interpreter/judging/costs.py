"""Finds the cost that would fit a creature, from how the game's own of each cost fare."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, log
from statistics import fmean, linear_regression

from houserule.dsl.model.declarations import Member
from houserule.dsl.text.source import NOWHERE
from houserule.dsl.text.wording import plural
from houserule.interpreter.judging.subject import Subject
from houserule.interpreter.judging.survey import Survey
from houserule.interpreter.judging.trials import Care, Trials
from houserule.interpreter.judging.verdict import ACCEPT, REFER, Finding
from houserule.interpreter.runtime.setup import read_store

# A cost is far off if the fitting one is this many times more, or less. The game's own are not.
FAR = 2.5
_ROUGHLY = Care(400, 1, 100_000)
# A chance that is nearer than this to 0 or 1 says little about strength.
_EDGE = 0.02
# Strengths that differ by less than this many fights won are much the same.
_NEAR = 0.15


def cost_of(trials: Trials, name: str) -> int:
    subject, program = trials.subject, trials.bench.program
    program.load(trials.bench.scene(((Member(name, NOWHERE),),)))
    return read_store(program, subject.criteria.cost, program.rows[1])


def rivals_within(trials: Trials, peers: Sequence[str]) -> list[str]:
    """Those that cost up to the most that it could fairly be worth, with the dearest first."""
    costs = {peer: cost_of(trials, peer) for peer in peers}
    most = max(FAR * cost_of(trials, trials.name), min(costs.values(), default=0))
    return sorted((peer for peer in peers if costs[peer] <= most), key=lambda peer: -costs[peer])


def costing(survey: Survey, peers: Sequence[str]) -> Finding | None:
    """None if the game has too few to go by."""
    trials, subject = survey.trials, survey.subject
    costs = {peer: cost for peer in peers if (cost := cost_of(trials, peer)) > 0}
    if len({*costs.values()}) < 2:
        return None
    trials.expect_peers(ladder := [*subject.panel, *survey.ordinary], list(costs))

    def strength(name: str) -> float:
        return sum(trials.result(each, name, _ROUGHLY).win for each in ladder)

    scale = {name: strength(name) for name in costs}
    own, claimed = strength(subject.name), cost_of(trials, subject.name)
    fitting = _fitting(own, [(scale[name], cost) for name, cost in costs.items()])
    return _finding(subject, claimed, fitting, sorted({*costs.values()}), own > len(ladder) - _EDGE)


def _fitting(own: float, known: Sequence[tuple[float, int]]) -> float:
    """By a straight line through the logarithms of the costs, bent towards the nearest."""
    strengths, costs = [each for each, _ in known], [log(cost) for _, cost in known]
    if len({*strengths}) < 2:
        return exp(fmean(costs))
    slope, start = linear_regression(strengths, costs)
    misses = [cost - start - slope * each for each, cost in zip(strengths, costs, strict=True)]
    weights = [1 / ((each - own) ** 2 + _NEAR**2) for each in strengths]
    return exp(start + slope * own + fmean(misses, weights))


def _finding(
    subject: Subject, claimed: int, fitting: float, usual: Sequence[int], is_off_the_scale: bool
) -> Finding:
    store = subject.ruleset.stores[subject.criteria.cost].label.name
    kind = plural(subject.criteria.peers or subject.criteria.label.name)
    named = min(usual, key=lambda cost: abs(log(cost / fitting)))
    named = named if abs(log(named / fitting)) < log(FAR) / 2 else int(float(f"{fitting:.2g}"))
    if is_off_the_scale:
        reason = f"It wins every fight tried, so its `{store}` can only be said to be over {named}."
        return Finding(REFER, reason)
    reason = (
        f"It fights as the game's own {kind} of about {named} `{store}` do, and it has {claimed}."
    )
    is_cheapest = claimed <= usual[0] and fitting <= usual[0]
    if fitting / FAR <= claimed <= fitting * FAR or is_cheapest:
        return Finding(ACCEPT, reason)
    far = "stronger" if claimed < fitting else "weaker"
    reason = f"It is far {far} than its cost. {reason}"
    return Finding(REFER, reason, fitting=(subject.criteria.cost, named))
