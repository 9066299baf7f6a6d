"""Searches a range for the place where a chance, known only roughly, comes nearest to a target.

The whole range is surveyed with little effort. Each crossing of the target is then bisected, and a
place is measured again with more effort while it is unclear on which side of the target it lies.
Last, those that cannot be told from the nearest get more effort too. The search only says what to
measure next, so its course does not depend on who does the work.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

# A range of this size is measured everywhere. A larger one is, at so many even steps.
_SMALL, _STEPS = 40, 12
# The survey halves each gap over which the chance moves by more than this.
_STEEP = 0.25
_MOST_CROSSINGS = 3
# A smaller rise or fall would not show in a report.
_FLAT = 1e-3
# Many pairs are compared for a rise or a fall, so their 95% intervals are widened this much.
_CAUTION = 1.75
_ROUNDING = 1e-9


class Point(NamedTuple):
    """A chance and its interval, as found at some level of effort. More cannot help if solved."""

    level: int
    chance: float
    low: float
    high: float
    is_solved: bool


class Search:
    """Places are numbered from 0. `budgets` has the most measurements at each level of effort.

    `zero` is the place of the value that is nearest to 0.
    """

    def __init__(self, size: int, target: float, budgets: Sequence[int], zero: int = 0) -> None:
        self._size, self._target, self._budgets, self._zero = size, target, budgets, zero
        self._spent: Counter[int] = Counter()
        self.points: dict[int, Point] = {}

    def wanted(self) -> list[tuple[int, int]]:
        """The places to measure next, each with its level. None, once the search is over."""
        for stage in (self._survey, self._bisection, self._around_the_nearest, self._rivals):
            granted = []
            for place in dict.fromkeys(stage()):
                if self._can_measure(place):
                    self._spent[level := self._next_level(place)] += 1
                    granted.append((place, level))
            if granted:
                return granted
        return []

    def nearest(self) -> int:
        """Out of reach, it is an end of the range unless another place is surely nearer."""
        best = min(sorted(self.points), key=lambda place: round(self._distance(place), 12))
        ends = [end for end in (0, self._size - 1) if end in self._tied_with(best)]
        return best if self.is_in_reach() or not ends else min(ends, key=self._distance)

    def ties(self) -> list[int]:
        """The other places that may be as near as the nearest."""
        best = self.nearest()
        return sorted(self._tied_with(best) - {best})

    def is_in_reach(self) -> bool:
        lowest = min(point.low for point in self.points.values())
        highest = max(point.high for point in self.points.values())
        return lowest - _ROUNDING <= self._target <= highest + _ROUNDING

    def is_monotone(self) -> bool:
        spans = [
            (p.chance - _CAUTION * (p.chance - p.low), p.chance + _CAUTION * (p.high - p.chance))
            for _, p in sorted(self.points.items())
        ]
        rises = any(later[0] - early[1] > _FLAT for early, later in combinations(spans, 2))
        falls = any(early[0] - later[1] > _FLAT for early, later in combinations(spans, 2))
        return not (rises and falls)

    def other_crossings(self) -> list[int]:
        """The nearest place in each passage of the target, but for that of the nearest of all."""
        if self.is_monotone():
            return []
        best = self.nearest()
        others = (places for places in self._passages() if best not in places)
        return [min(places, key=self._distance) for places in others]

    # ------------------------------------------------------------ The stages

    def _survey(self) -> list[int]:
        last = self._size - 1
        if self.points:
            changes = (
                (a, b, self.points[a].chance - self.points[b].chance) for a, b in self._gaps()
            )
            return [(a + b) // 2 for a, b, change in changes if abs(change) > _STEEP and b - a > 1]
        if self._size <= _SMALL:
            return list(range(self._size))
        # In a long range, most of what happens is often at small values.
        steps = [0, *(6**power for power in range(1, 12) if 6**power < last // _STEPS)]
        small = (self._zero + sign * step for step in steps for sign in (-1, 1))
        even = (last * step // _STEPS for step in range(_STEPS + 1))
        return sorted({place for place in (*small, *even) if 0 <= place <= last})

    def _bisection(self) -> list[int]:
        wanted = []
        for places in self._passages()[:_MOST_CROSSINGS]:
            unsure = sorted((p for p in places if not self._side(p)), key=self._distance)
            if not unsure:
                wanted += [sum(places) // 2] * (places[1] - places[0] > 1)
            elif self._can_measure(unsure[0]):
                wanted.append(unsure[0])
        return wanted

    def _around_the_nearest(self) -> list[int]:
        """Its neighbours. If it surely misses, a peak may hide in the gap on either side."""
        best = self.nearest()
        gaps = [(a, b) for a, b in self._gaps() if best in (a, b) and b - a > 1]
        if self._side(best) and best not in (0, self._size - 1):
            return [(a + b) // 2 for a, b in gaps]
        return [best + 1 if best == a else best - 1 for a, _ in gaps]

    def _rivals(self) -> list[int]:
        best = self.nearest()
        ties = sorted(self.ties(), key=self._distance)[:2] if self.is_in_reach() else []
        # The answer and its neighbours are not left with the survey's rough figures.
        shown = (place for place in (best, best - 1, best + 1) if place in self.points)
        rough = [p for p in shown if self.points[p].level == 0 and self._can_measure(p)]
        if rough or not ties:
            return rough
        rivals = [place for place in (best, *ties) if self._can_measure(place)]
        least = min((self.points[place].level for place in rivals), default=0)
        return [place for place in rivals if self.points[place].level == least]

    # ------------------------------------------------------------ What is known

    def _next_level(self, place: int) -> int:
        return self.points[place].level + 1 if place in self.points else 0

    def _can_measure(self, place: int) -> bool:
        level = self._next_level(place)
        is_solved = place in self.points and self.points[place].is_solved
        return (
            not is_solved
            and level < len(self._budgets)
            and self._spent[level] < self._budgets[level]
        )

    def _gaps(self) -> list[tuple[int, int]]:
        return list(pairwise(sorted(self.points)))

    def _distance(self, place: int) -> float:
        return abs(self.points[place].chance - self._target)

    def _side(self, place: int) -> int:
        """1 if it is surely over the target, -1 if surely under, and else 0."""
        point = self.points[place]
        return (point.low > self._target + _ROUNDING) - (point.high < self._target - _ROUNDING)

    def _passages(self) -> list[list[int]]:
        """Each run of places from one that is surely on one side to the next on the other."""
        found: list[list[int]] = []
        run: list[int] = []
        for place in sorted(self.points):
            run.append(place)
            if side := self._side(place):
                found += [run] * (side != self._side(run[0]))
                run = [place]
        is_open = any(not self._side(place) for place in run)
        return found + [run] * is_open

    def _tied_with(self, best: int) -> set[int]:
        def distances(point: Point) -> tuple[float, float]:
            under, over = self._target - point.low, point.high - self._target
            return max(0.0, -under, -over), max(under, over)

        farthest = distances(self.points[best])[1] + _ROUNDING
        return {place for place, point in self.points.items() if distances(point)[0] <= farthest}
