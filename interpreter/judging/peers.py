"""Places a creature or trait among the game's own of its kind."""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot
from statistics import fmean
from typing import TYPE_CHECKING

from attrs import evolve

from houserule.dsl.model.declarations import Event, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.wording import a, plural
from houserule.interpreter.judging.form import changes_of, only_acts
from houserule.interpreter.judging.subject import Subject, is_the_games
from houserule.interpreter.judging.trials import Shift, Trials, margin, mean
from houserule.interpreter.judging.verdict import ACCEPT, REFER, REJECT, Finding, Remedy, points
from houserule.interpreter.odds.report import is_prose, is_unused

if TYPE_CHECKING:
    from houserule.interpreter.judging.survey import Survey


def peers_of(subject: Subject) -> list[str]:
    ruleset, kind = subject.ruleset, subject.criteria.peers or subject.criteria.label.name
    own_files = {label.span.source.path for label in (ruleset.label, *ruleset.chapters)}
    own = [each for each in ruleset.bundles.values() if each.label.span.source.path in own_files]
    named = {n for b in own for names in (b.has, *(p.options for p in b.picks)) for n in names}
    return [
        name
        for name, bundle in ruleset.bundles.items()
        if kind in bundle.family and bundle.sort is not Sort.KIND and name != subject.name
        if bundle.label.span.source.path in own_files and is_the_games(ruleset, name)
        # Homebrew can make a `resist(fire)` of its own from the game's `resist`.
        if ("(" not in name or name in named) and _can_be_measured(ruleset, name)
    ]


def _can_be_measured(ruleset: Ruleset, name: str) -> bool:
    rules = ruleset.rules_of.get(name, ())
    fights = any(rule.in_fights if isinstance(rule, Event) else True for rule in rules)
    return ruleset.bundles[name].sort is Sort.CREATURE or (
        fights and not is_prose(ruleset, name) and not is_unused(ruleset, name)
    )


def at_best(shifts: Sequence[Shift]) -> list[Shift]:
    """What an action is worth to a player who leaves it alone where it does harm."""
    return [s if s.win > 0 or not s.old else evolve(s, new=s.old) for s in shifts]


def worths(trials: Trials, peers: Sequence[str]) -> dict[str, float]:
    """On the panel, with the best first."""
    found, panel = {}, trials.subject.panel
    for peer in peers:
        shifts = trials.shifts(panel, peer)
        # The holder has this one already, or cannot use it, so the fights are the same.
        if not trials.subject.has_baseline:
            found[peer] = mean(shifts)
        elif any(shift.differs for shift in shifts):
            is_action = only_acts(changes_of(trials.ruleset, peer))
            found[peer] = mean(at_best(shifts) if is_action else shifts)
    return dict(sorted(found.items(), key=lambda pair: -pair[1]))


def error_of(shifts: Sequence[Shift]) -> float:
    if shifts[0].old:
        return margin(shifts)
    return hypot(*(shift.new.error for shift in shifts)) / len(shifts)


def unlike(subject: Subject, peers: Sequence[str]) -> Finding | None:
    """Whether a creature lacks a kind or tag that all its peers have, and so escapes its rules."""
    families = [{*subject.ruleset.bundles[name].family} for name in (subject.name, *peers)]
    for name in sorted(set.intersection(*families[1:]) - families[0]) if peers[1:] else ():
        reason = f"It is not `{name}`, as all the game's own are, so those rules pass it by."
        return Finding(REFER, reason, (Remedy.FEWER_LINES,))
    return None


def outclassing(survey: Survey) -> Finding | None:
    found = placing(survey) if not survey.criteria.cost else None
    return found if found and found.verdict == REFER else None


def placing(survey: Survey) -> Finding | None:
    """None if the game has no other of its kind."""
    ruleset, criteria = survey.trials.ruleset, survey.criteria
    is_creature, worth = survey.subject.is_creature, mean(survey.panel)
    if not (known := worths(survey.trials, survey.rivals)):
        return None

    def called(peer: str) -> str:
        title = ruleset.title(peer)
        return f"{a(title.lower()) if is_creature else title} ({figure(known[peer])})"

    def figure(value: float) -> str:
        return f"{value:.0%}" if is_creature else points(value)

    below = [called(peer) for peer in known if known[peer] <= worth]
    above = [called(peer) for peer in known if known[peer] > worth]
    it = "Played well, it" if survey.trials.has_choices else "It"
    does = f"{it} is worth {figure(worth)} on the panel"
    if is_creature:
        middle = figure(fmean(known.values()))
        does = f"{it} wins {figure(worth)} of the panel's fights, where the average is {middle}"
    if worth - max(known.values()) > error_of(survey.panel):
        kind = plural(criteria.peers or criteria.label.name)
        reason = f"{does}. That outclasses all of the game's own {kind}. "
        remedies = Remedy.SMALLER, Remedy.LIMIT, Remedy.FEWER_LINES
        return Finding(REFER, f"{reason}The best of those is {below[0]}.", remedies)
    if is_creature and worth == 0:
        reason = "It does nothing: it won none of the panel's fights."
        return Finding(REJECT, reason, (Remedy.FEWER_LINES,))
    if below and above:
        return Finding(ACCEPT, f"{does}: between {below[0]} and {above[-1]}.")
    return Finding(
        ACCEPT, f"{does}: {f'on a par with {below[0]}' if below else f'below {above[-1]}'}."
    )
