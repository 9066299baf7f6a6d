"""The figures that go with a verdict: the mean over the panel, and the worst case."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from houserule.dsl.model.declarations import PICKS
from houserule.interpreter.judging import form, peers, variants
from houserule.interpreter.judging.outliers import Outlier
from houserule.interpreter.judging.subject import side_of
from houserule.interpreter.judging.survey import Survey
from houserule.interpreter.judging.trials import CLOSE, Trials, margin, mean
from houserule.interpreter.judging.verdict import WorstCase
from houserule.interpreter.state.policy import When


class OnThePanel(NamedTuple):
    win_change: float | None
    error: float
    ceiling: float | None
    ceiling_name: str


def on_the_panel(trials: Trials, known: Sequence[str], is_measured: bool) -> OnThePanel:
    """Under the tactics, except that an action counts only in the fights where it helps."""
    subject, ruleset, ceiling = trials.subject, trials.ruleset, trials.criteria.ceiling
    is_action = not subject.is_creature and form.only_acts(form.changes_of(ruleset, trials.name))
    acting = trials.under(variants.always_taken(ruleset, trials.name)) if is_action else trials
    shifts = acting.shifts(subject.panel, use=When.AS_TACTICS)
    error = peers.error_of(shifts) if subject.is_creature else margin(shifts)
    change = mean(peers.at_best(shifts) if is_action else shifts) if is_measured else None
    most, name = None, ""
    if not subject.is_among_peers and ceiling not in ("", PICKS):
        most, name = mean(trials.shifts(subject.panel, ceiling)), ceiling
    elif subject.is_among_peers and (subject.is_creature or change):
        worths = peers.worths(trials, known)
        middle = fmean(worths.values()) if worths and subject.is_creature else 0.0
        name = next(iter(worths), "")
        most = worths[name] - middle if name else None
        change = None if change is None or (subject.is_creature and not name) else change - middle
    return OnThePanel(change, error if error > 1e-8 else 0.0, most, ruleset.title(name))


def worst_case(survey: Survey, found: Outlier) -> WorstCase:
    trials = survey.trials
    shift = trials.reproducible(found.own)
    new, old, fate = shift.new, shift.old, trials.criteria.tiebreak
    limit = found.limit if found.times == 1 else None
    return WorstCase(
        str(new.encounter),
        trials.style_in(shift.situation) if new.is_searched else "tactics",
        new.fights,
        CLOSE.seed,
        side_of(shift.situation),
        new.win,
        str(old.encounter) if old else None,
        old.win if old else None,
        shift.win if old else None,
        shift.error() if old else new.error,
        fate,
        new.fate if fate else None,
        old.fate if old and fate else None,
        limit.new.win if limit else None,
        trials.ruleset.title(found.rival) if limit else "",
    )
