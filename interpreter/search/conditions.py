"""The tests that a decision could be made to rest on, with cuts that suit the line-up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import ceil

from houserule.dsl.analysis.decisions import Point, Question, Reading
from houserule.interpreter import state
from houserule.interpreter.search.staging import Group, Staging
from houserule.interpreter.state.policy import Subject, Test

_COARSE, _FINE = 3, 12
# Standing comes first, and then what standing rests on, and how much of that is missing.
_VITAL, _FIRST_FEW = 1, 3
_MOST = 4
_MARGINS = range(-2, 4)


class Conditions:
    def __init__(self, staging: Staging, group: Group) -> None:
        self._gauges, self._stores = staging.decisions.gauges, staging.ruleset.stores
        self._sheets = staging.start.creatures
        self._everyone = range(len(self._sheets))
        self._own = group.creatures or self._everyone
        foes = sum(len(each.creatures) for each in staging.groups if each.side != group.side)
        allies = len(self._sheets) - foes - bool(group.creatures) + staging.decisions.changes_sides
        foes, allies = (
            _MOST if staging.decisions.summoned else min(_MOST, n) for n in (foes, allies)
        )
        self._counts = {"enemy": range(2, foes + 1), "ally": range(1, min(allies, 2) + 1)}
        readings = [gauge.reading for gauge in self._gauges]
        self.missing = readings.index(Reading.MISSING) if Reading.MISSING in readings else None

    def badly_hurt(self, subject: Subject) -> Test:
        assert self.missing is not None
        least = min(self._scale(self.missing, [place]) for place in self._own)
        return Test(1, subject, self.missing, max(1, least // 2))

    def for_point(self, point: Point, is_fine: bool) -> Iterator[tuple[Test, ...]]:
        """Each is one test, or two that mark out a range."""
        tests = list(self._of(Subject.ME, self._own, is_fine))
        tests += self._of(Subject.OTHER, self._everyone, is_fine) if has_other(point) else ()
        yield from ((test,) for test in tests)
        for number, _ in enumerate(point.numbers if isinstance(point, Question) else ()):
            subject, scale = Subject.NUMBER + number, self._scale(_VITAL, self._everyone)
            for cut in _cuts(max(6, scale), is_fine):
                yield from ((Test(sign, subject, 0, cut),) for sign in (1, -1))
            if is_fine and has_other(point) and self._gauges[_VITAL].reading is Reading.STORED:
                yield from self._margins(subject, point)

    def _margins(self, subject: int, point: Point) -> Iterator[tuple[Test, ...]]:
        """How a number compares with what its victim has left: whether it would just tip a blow."""
        is_mine = isinstance(point, Question) and point.other == "actor"
        for cut in _MARGINS:
            least = Test(1, subject, -_VITAL if is_mine else _VITAL, cut)
            yield from ((least,), (least._replace(sign=-1),))
            yield from ((least, least._replace(sign=-1, cut=cut + width)) for width in (1, 2))

    def _of(self, subject: Subject, creatures: Iterable[int], is_fine: bool) -> Iterator[Test]:
        for at, gauge in enumerate(self._gauges):
            cuts: Iterable[int] = ()
            if gauge.reading is Reading.COUNT:
                cuts = self._counts[gauge.name] if subject is Subject.ME else ()
            elif gauge.reading is Reading.HOLDS:
                cuts = [1] * is_fine
            elif gauge.is_yes_or_no:
                cuts = [1] * (subject is Subject.OTHER)
            elif is_fine or at < _FIRST_FEW:
                cuts = _cuts(self._scale(at, creatures), is_fine)
            yield from (Test(sign, subject, at, cut) for cut in cuts for sign in (1, -1))

    def _scale(self, gauge: int, creatures: Iterable[int]) -> int:
        """About how high it goes for these."""
        store = self._stores.get(self._gauges[gauge].name)
        if store is None:
            return 1
        cells = (self._sheets[place].get(state.stored(store.key), 0) for place in creatures)
        return max(cell for cell in cells if isinstance(cell, int)) + 3 * (not store.is_pool)


def has_other(point: Point) -> bool:
    return bool(point.other if isinstance(point, Question) else point.event.target)


def _cuts(scale: int, is_fine: bool) -> list[int]:
    parts = _FINE if is_fine else _COARSE
    return sorted({1, *(ceil(scale * part / parts) for part in range(1, parts + 1))} - {0})
