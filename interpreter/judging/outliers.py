"""Finds the situation in which something most exceeds what is allowed there."""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot

from attrs import frozen

from houserule.interpreter.judging.subject import Situation
from houserule.interpreter.judging.trials import CLOSE, GLANCE, SOLVED, Care, Shift, Trials

# How many are measured closely at the most, and how far luck can have lowered a glance.
_MOST_MEASURED, _LUCK = 3, 0.06
_RIVALS_MEASURED = 2
# A glance that shows no more excess than this is not looked into.
_NOTHING = 0.02


@frozen
class Outlier:
    """`limit` is what the `rival` does there. Without one, the limit is to do nothing."""

    own: Shift
    rival: str = ""
    limit: Shift | None = None
    # How many times over the rival is allowed.
    times: int = 1

    def most(self, by_fate: bool) -> float:
        return max(0.0, self.limit.change(by_fate)) * self.times if self.limit else 0.0

    def _over(self, by_fate: bool) -> float:
        return (self.own.change(by_fate) - self.most(by_fate)) / (2 if by_fate else 1)

    @property
    def by_fate(self) -> bool:
        return self._over(True) > max(0.0, self._over(False))

    @property
    def excess(self) -> float:
        """In wins or in fates, of which a point counts half."""
        return self._over(self.by_fate)

    @property
    def sure_excess(self) -> float:
        """What is left of it if the dice were as kind as they are likely to be."""
        results = (self.own.new, self.limit.new if self.limit else self.own.old)
        errors = (each.fate_error / 2 if self.by_fate else each.error for each in results if each)
        return self.excess - hypot(*errors)


def outlier(
    trials: Trials, situations: Sequence[Situation], rivals: Sequence[str], times: int = 1
) -> Outlier:
    """Against whichever rival does best in each. If it is near no fault: where it does most."""
    leeway, order = trials.criteria.leeway / 100, list(rivals)
    glances = [trials.shift(each, GLANCE) for each in situations]
    glances.sort(key=lambda shift: (not shift.differs, -shift.size))
    bar, seen = max(_NOTHING, leeway - _LUCK), []
    for own in (each for each in glances if max(each.win, each.fate / 2) > bar):
        found = _against(trials, own, order, GLANCE, times, bar)
        if found[0].excess > bar:
            seen.append(found)
        order.sort(key=lambda rival: rival != found[0].rival)
    measured = []
    for found in sorted(seen, key=lambda found: -found[0].excess)[:_MOST_MEASURED]:
        measured.append(_closely(trials, trials.shift(found[0].own.situation, CLOSE), found))
        if measured[-1].sure_excess > leeway:
            break
    if over := [each for each in measured if each.sure_excess > 0]:
        return max(over, key=lambda each: each.sure_excess)
    # A creature has no fight without it, so its highest chance says only how weak the foes are.
    even = min(glances, key=lambda shift: abs(shift.win - 0.5))
    most = glances[0] if trials.subject.has_baseline else even
    return beside(trials, trials.shift(most.situation, CLOSE), order, times)


def beside(trials: Trials, own: Shift, rivals: Sequence[str], times: int) -> Outlier:
    """With the first rival that does as well in its situation, or else the best."""
    glanced = _against(trials, trials.shift(own.situation, GLANCE), rivals, GLANCE, times, 0.0)
    return _closely(trials, own, glanced[:1])


def _closely(trials: Trials, own: Shift, glanced: Sequence[Outlier]) -> Outlier:
    best = [each.rival for each in glanced[:_RIVALS_MEASURED] if each.rival]
    care = CLOSE if own.new.fights else SOLVED
    return _against(trials, own, best, care, glanced[0].times, -2.0)[0]


def _against(
    trials: Trials, own: Shift, rivals: Sequence[str], care: Care, times: int, bar: float
) -> list[Outlier]:
    """With the best rival first. It stops at one that brings the excess down to the bar."""
    found = []
    for rival in (each for each in rivals if trials.allows(own.situation, each)):
        found.append(Outlier(own, rival, trials.shift(own.situation, care, rival), times))
        if found[-1].excess <= bar:
            break
    return sorted(found, key=lambda each: each.excess) or [Outlier(own)]


def furthest(
    trials: Trials, situations: Sequence[Situation], sign: int, with_fates: bool
) -> Shift | None:
    """The one in which it most helps (1) or harms (-1), if it surely does so in any."""

    def far(shift: Shift) -> float:
        return sign * (shift.merit if with_fates else shift.win)

    glances = sorted((trials.shift(each, GLANCE) for each in situations), key=far, reverse=True)
    for glance in [each for each in glances if far(each) > 0][:_MOST_MEASURED]:
        found = trials.shift(glance.situation, CLOSE)
        # Half as much again as the margin, since it has had several tries.
        if far(found) > 1.5 * found.error():
            return found
    return None
