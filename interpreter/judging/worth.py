"""The findings on what a trait is worth when it is used well: which way it works, and how far."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import fmean

from houserule.dsl.model.declarations import PICKS
from houserule.dsl.text.wording import a
from houserule.interpreter.judging.outliers import Outlier
from houserule.interpreter.judging.survey import Survey
from houserule.interpreter.judging.trials import Shift, margin, mean
from houserule.interpreter.judging.verdict import (
    ACCEPT,
    REFER,
    REJECT,
    Finding,
    Remedy,
    points,
    where,
)

TOO_MUCH = (Remedy.SMALLER, Remedy.LIMIT, Remedy.FEWER_LINES)
# So many times the leeway is past anything that a referee need think over.
_FAR_BEYOND = 3


def on_the_panel(survey: Survey) -> Finding | None:
    return _direction(survey) or _size(survey)


def elsewhere(survey: Survey) -> Iterator[Finding]:
    criteria, wanted = survey.criteria, survey.criteria.direction
    if wanted >= 0 and survey.rivals and (fault := excess(survey, survey.standout)):
        yield fault
    by_fate = not any(shift.sign() for shift in survey.panel)
    wrong = survey.furthest(-wanted, by_fate) if wanted else None
    if wrong and -wanted * (wrong.merit if by_fate else wrong.win) > criteria.leeway / 200:
        does = "harms" if wanted > 0 else "helps"
        reason = f"In some fights it {does} its holder: {_both(survey, wrong)}."
        yield Finding(REFER, reason, (Remedy.REVERSE, Remedy.LIMIT), wrong)


def excess(survey: Survey, found: Outlier) -> Finding | None:
    leeway, own = survey.criteria.leeway / 100, found.own
    if found.sure_excess <= leeway:
        return None
    is_far = survey.criteria.direction > 0 and found.sure_excess > _FAR_BEYOND * leeway
    title = survey.trials.ruleset.title(found.rival)
    if found.rival and survey.criteria.ceiling not in (found.rival, PICKS):
        title = f"the best that it is compared with, {title},"
    if not own.old:
        chances = f"{own.change(found.by_fate):.0%}", f"{found.most(found.by_fate):.0%}"
        does = f"leaves {{}} of its foes {survey.criteria.tiebreak}" if found.by_fate else "wins {}"
        told = f'It {does.format(chances[0])} in "{own.new.encounter}"'
        limit = f"{title} {does.format(chances[1])}"
    else:
        moves = f"moves its holder's chance to end up {survey.criteria.tiebreak} by"
        told = f"It {moves if found.by_fate else 'is worth'} {where(own, found.by_fate)}"
        most = points(found.most(found.by_fate) * (-1 if found.by_fate else 1))
        limit = f"{f'{found.times} times ' * (found.times != 1)}{title} gives {most}"
    reason = f"{told}, where {limit}." if found.rival else f"{told}."
    return Finding(REJECT if is_far else REFER, reason, TOO_MUCH, own)


def summary(survey: Survey) -> Finding:
    """For something that has no fault."""
    panel, own = survey.panel, survey.standout.own
    used = "Used well, it" if survey.trials.has_choices else "It"
    if any(shift.sign() for shift in panel):
        return Finding(ACCEPT, f"{used} is worth {points(mean(panel))} on the panel.")
    if any(shift.sign(by_fate=True) for shift in panel):
        best = max(panel, key=lambda shift: abs(shift.fate))
        more = "less" if best.fate > 0 else "more"
        return Finding(
            ACCEPT,
            "It wins no more and no fewer fights on the panel, but its holder ends up "
            f"{survey.criteria.tiebreak} {more} often: {where(best, by_fate=True)}.",
        )
    if own.sign() or own.sign(by_fate=True):
        return Finding(ACCEPT, f"It shows only off the panel: {_both(survey, own)}.")
    return Finding(ACCEPT, "It changes some fights, but too little to measure.")


def _both(survey: Survey, shift: Shift) -> str:
    fate = f"{points(-shift.fate)} to end up {survey.criteria.tiebreak}"
    wins = f"{points(shift.win)} to win"
    parts = [wins] * bool(shift.sign()) + [fate] * bool(shift.sign(by_fate=True))
    return f'{" and ".join(parts or [wins])} in "{shift.new.encounter}"'


def _direction(survey: Survey) -> Finding | None:
    shifts, criteria, wanted = survey.panel, survey.criteria, survey.criteria.direction
    by_fate = not any(shift.sign() for shift in shifts)
    right = [shift for shift in shifts if shift.sign(by_fate) == wanted]
    wrong = [shift for shift in shifts if shift.sign(by_fate) == -wanted]
    does, should = ("harms", "help") if wanted > 0 else ("helps", "harm")
    if not wanted:
        return None
    if not wrong:
        return _outweighed(survey, does)
    worst = max(wrong, key=lambda shift: abs(shift.change(by_fate)))
    if right:
        best = max(right, key=lambda shift: abs(shift.change(by_fate)))
        reason = (
            f"It {should}s against some opponents ({where(best, by_fate)}) and {does} against "
            f"others ({where(worst, by_fate)})."
        )
        return Finding(REFER, reason, (Remedy.REVERSE,), worst)
    kind = a(criteria.label.name)
    reason = f"It {does} its holder ({where(worst, by_fate)}), and {kind} must {should}."
    return Finding(REJECT, reason, (Remedy.REVERSE,), worst)


def _outweighed(survey: Survey, does: str) -> Finding | None:
    """The wins go the right way, but the fates go far the other way."""
    shifts, wanted = survey.panel, survey.criteria.direction
    net = fmean(shift.merit for shift in shifts)
    is_a_trade = -wanted * mean(shifts, by_fate=True) > survey.criteria.leeway / 100
    if wanted * net >= -(margin(shifts) + margin(shifts, by_fate=True)) and not is_a_trade:
        return None
    reason = (
        f"It also {does} its holder. On the panel it is worth {points(mean(shifts))} "
        f"in wins, but it moves the chance to end up {survey.criteria.tiebreak} by "
        f"{points(-mean(shifts, by_fate=True))}."
    )
    return Finding(REFER, reason, (Remedy.REVERSE,), min(shifts, key=lambda s: wanted * s.fate))


def _size(survey: Survey) -> Finding | None:
    if survey.subject.is_among_peers or not survey.rivals:
        return None
    trials, shifts, wanted = survey.trials, survey.panel, survey.criteria.direction or 1
    for by_fate in (False, True):
        limits = ((rival, trials.shifts(survey.subject.panel, rival)) for rival in survey.rivals)
        exceeded = []
        for rival, most in limits:
            if not _exceeds(shifts, most, wanted, by_fate, survey.criteria.leeway / 200 * by_fate):
                break
            exceeded.append((wanted * mean(most, by_fate), rival))
        else:
            return _not_slight(survey, by_fate, *max(exceeded))
    return None


def _exceeds(
    own: Sequence[Shift], most: Sequence[Shift], wanted: int, by_fate: bool, leeway: float
) -> bool:
    over = wanted * (mean(own, by_fate) - mean(most, by_fate))
    return over > margin(own, by_fate) + margin(most, by_fate) + leeway


def _not_slight(survey: Survey, by_fate: bool, most: float, rival: str) -> Finding:
    sign = (survey.criteria.direction or 1) * (-1 if by_fate else 1)
    own = points(mean(survey.panel, by_fate) * (-1 if by_fate else 1))
    used = "used well, " * survey.trials.has_choices
    does = f"moves the chance to end up {survey.criteria.tiebreak} by" if by_fate else "is worth"
    reason = (
        f"It is not slight: {used}it {does} {own} on the panel, "
        f"and the limit is {survey.trials.ruleset.title(rival)}, at {points(sign * most)}."
    )
    return Finding(REFER if by_fate else REJECT, reason, TOO_MUCH)
