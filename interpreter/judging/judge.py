"""Puts the findings on one piece of homebrew together into its verdict."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.model.declarations import PEERS, Criteria, Event, Hook, Member, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.interpreter.judging import examples, form, peers, variants
from houserule.interpreter.judging.examples import Example
from houserule.interpreter.judging.form_findings import form_findings
from houserule.interpreter.judging.trials import Result, Trials, margin, mean
from houserule.interpreter.judging.verdict import ACCEPT, REJECT, Finding, Verdict, overruled, worst
from houserule.interpreter.judging.worth import Worth
from houserule.interpreter.odds.report import is_prose


def criteria_for(ruleset: Ruleset, name: str) -> Criteria | None:
    bundle = ruleset.bundles[name]
    kinds = bundle.family if bundle.sort in (Sort.CREATURE, Sort.TRAIT) else ()
    return next((ruleset.criteria[kind] for kind in kinds if kind in ruleset.criteria), None)


class Judge:
    """Judges any number of things under one ruleset, and solves each baseline only once."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._results: dict[object, Result] = {}

    def verdict(self, name: str, holder: Member | None = None) -> Verdict:
        ruleset, label = self._ruleset, self._ruleset.bundles[name].label
        criteria = criteria_for(ruleset, name)
        assert criteria is not None
        is_creature = ruleset.bundles[name].sort == Sort.CREATURE
        holder = (
            Member(name, label.span, name=label.title) if is_creature else holder or criteria.holder
        )
        assert holder is not None
        holder = evolve(
            holder, count=1, traits=tuple(each for each in holder.traits if each != name)
        )
        trials = Trials(ruleset, criteria, holder, self._results)
        findings: list[Finding] = []
        win_change, error, ceiling, ceiling_name = None, 0.0, None, ""
        if not is_creature:
            changes = form.changes_of(ruleset, name)
            findings += form_findings(criteria, changes)
            if _is_only_prose(ruleset, name):
                findings.append(
                    Finding(
                        ACCEPT, "Only a referee can judge what it does, so it cannot be measured."
                    )
                )
            else:
                worth = Worth(trials, name, changes)
                # A trait rejected for its form needs no search for line-ups where it applies.
                if worth.shows or all(each.verdict != REJECT for each in findings):
                    findings += worth.findings()
                if worth.is_measured:
                    win_change, error = mean(worth.panel), margin(worth.panel)
        if criteria.ceiling not in ("", PEERS) and not is_creature:
            ceiling = mean(trials.shifts(criteria.panel, criteria.ceiling))
            ceiling_name = ruleset.title(criteria.ceiling)
        elif (is_creature or win_change) and (placing := peers.place(trials, name, win_change)):
            findings = [placing.finding, *(each for each in findings if each.mend)]
            win_change, error = placing.worth if is_creature else win_change, placing.error
            ceiling, ceiling_name = placing.best_worth, placing.best
        deciding = worst(findings) or [Finding(ACCEPT, "The game has nothing to compare it with.")]
        ruling = ruleset.rulings.get(name)
        return Verdict(
            name,
            label.title,
            label.word,
            overruled(deciding[0].verdict, ruling),
            tuple(finding.reason for finding in deciding),
            tuple(dict.fromkeys(finding.mend for finding in deciding if finding.mend)),
            None if deciding[0].verdict == ACCEPT else _example(trials, name, deciding[0]),
            win_change,
            error if error > 1e-8 else 0.0,
            ceiling,
            ceiling_name,
            ruling.title if ruling else None,
            label.span.source.path,
            label.span.line,
        )


def _is_only_prose(ruleset: Ruleset, name: str) -> bool:
    rules = [rule for each in ruleset.implied(name) for rule in ruleset.rules_of.get(each, ())]
    has_numbers = any(not isinstance(rule, Hook | Event) for rule in rules)
    changes = form.changes_of(ruleset, name)
    only_says = all(
        isinstance(change.rule, Event) and change.span is change.rule.span for change in changes
    )
    return is_prose(ruleset, name) and only_says and not has_numbers


def _example(trials: Trials, name: str, finding: Finding) -> Example | None:
    lineups = finding.shown_in or trials.criteria.panel
    if trials.ruleset.bundles[name].sort == Sort.CREATURE:
        return examples.a_fight(trials, lineups[0])
    always_acting = trials.under(variants.always_taken(trials.ruleset, name))
    found = examples.first_difference(always_acting, lineups[:1], name, finding.sign)
    found = found or examples.inert_example(always_acting, lineups, name)
    return found or examples.first_difference(always_acting, lineups[1:], name, finding.sign)
