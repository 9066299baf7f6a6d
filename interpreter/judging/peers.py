"""Places a creature or trait among the game's own of its kind."""

from __future__ import annotations

from math import hypot
from statistics import fmean

from attrs import frozen

from houserule.dsl.model.declarations import PEERS, Event, Member, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.wording import a, plural
from houserule.interpreter.judging.form import changes_of
from houserule.interpreter.judging.trials import Trials, margin, mean
from houserule.interpreter.judging.verdict import ACCEPT, REFER, REJECT, Finding, points
from houserule.interpreter.judging.worth import at_best, only_acts
from houserule.interpreter.odds.report import is_prose, is_unused


@frozen
class Placing:
    finding: Finding
    worth: float
    error: float
    best: str
    best_worth: float


def place(trials: Trials, name: str, known: float | None) -> Placing | None:
    """None if the game has no other of its kind. `known` is a trait's worth, as it was judged."""
    ruleset, kind, panel = trials.ruleset, trials.criteria.label.name, trials.criteria.panel
    is_creature = ruleset.bundles[name].sort == Sort.CREATURE
    worths: dict[str, float] = {}
    error = 0.0
    peers = list(_peers(ruleset, kind, name))
    # The solver does better with code for one line-up alone, but peers are sampled.
    if trials.criteria.ceiling == PEERS and not is_creature:
        trials.try_all(panel, peers)
    for each in (*peers, name):
        if is_creature:
            own = trials.of(Member(each, ruleset.bundles[each].label.span))
            results = [own.result(lineup) for lineup in panel]
            worths[each] = fmean(result.win for result in results)
            error = hypot(*(result.error for result in results)) / len(results)
        else:
            shifts = trials.shifts(panel, each)
            # The holder has this one already, or cannot use it, so the fights are the same.
            if each != name and not any(s.sign() or s.sign(True) or s.error for s in shifts):
                continue
            shifts = at_best(shifts) if only_acts(changes_of(ruleset, each)) else shifts
            worths[each], error = mean(shifts), margin(shifts)
    worth = worths.pop(name)
    worth = worth if known is None else known
    if not worths:
        return None

    def called(peer: str) -> str:
        return a(ruleset.title(peer).lower()) if is_creature else ruleset.title(peer)

    def figure(value: float) -> str:
        return f"{value:.0%}" if is_creature else points(value)

    middle = fmean(worths.values()) if is_creature else 0.0
    ranked = sorted(worths, key=worths.__getitem__)
    below = [f"{called(peer)} ({figure(worths[peer])})" for peer in ranked if worths[peer] <= worth]
    above = [f"{called(peer)} ({figure(worths[peer])})" for peer in ranked if worths[peer] > worth]
    does = (
        f"It wins {figure(worth)} of the panel's fights, where the average is {figure(middle)}"
        if is_creature
        else f"It is worth {figure(worth)} on the panel"
    )
    if worth - worths[ranked[-1]] > error:
        reason = (
            f"{does}. That outclasses all of the game's own {plural(kind)}. "
            f"The best of those is {below[-1]}."
        )
        finding = Finding(
            REFER, reason, "Lower one of its numbers, or add a limit or a condition.", panel, 1
        )
    elif is_creature and worth == 0:
        finding = Finding(
            REJECT,
            "It does nothing: it won none of the panel's fights.",
            "Raise one of its numbers.",
            panel,
        )
    elif below and above:
        finding = Finding(ACCEPT, f"{does}: between {below[-1]} and {above[0]}.")
    else:
        finding = Finding(
            ACCEPT, f"{does}: {f'on a par with {below[-1]}' if below else f'below {above[0]}'}."
        )
    return Placing(
        finding, worth - middle, error, ruleset.title(ranked[-1]), worths[ranked[-1]] - middle
    )


def _peers(ruleset: Ruleset, kind: str, name: str) -> list[str]:
    added = {change.name for change in ruleset.changes if change.verb == "add"}
    own_files = {label.span.source.path for label in (ruleset.label, *ruleset.chapters)}
    own = [each for each in ruleset.bundles.values() if each.label.span.source.path in own_files]
    named = {n for b in own for names in (b.has, *(p.options for p in b.picks)) for n in names}
    found = []
    for each, bundle in ruleset.bundles.items():
        is_shipped = each not in added and bundle.label.span.source.path in own_files
        # Homebrew can make a `resist(fire)` of its own from the game's `resist`.
        is_shipped = is_shipped and ("(" not in each or each in named)
        if kind in bundle.family and bundle.sort != Sort.KIND and each != name and is_shipped:
            rules = ruleset.rules_of.get(each, ())
            fights = any(rule.in_fights if isinstance(rule, Event) else True for rule in rules)
            if bundle.sort == Sort.CREATURE or (
                fights and not is_prose(ruleset, each) and not is_unused(ruleset, each)
            ):
                found.append(each)
    return found
