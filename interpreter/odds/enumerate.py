"""The dice of the solver: it plays one step again and again, until they have fallen every way.

Left at that, a volley of eight attacks would have millions of ways. So once a walk has branched
enough, it stops at the next throw and reports where it is: the place in the code, the variables
that are still needed there, and the state. Walks that report the same have met, and go on as one.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple, NoReturn

from houserule.interpreter.odds import distributions
from houserule.interpreter.odds.distributions import TOO_FAR, Outcomes
from houserule.interpreter.odds.kernels import graph


class Meeting(NamedTuple):
    """A place in the middle of a step, and one way in which the dice lead there."""

    key: Hashable
    thrown: tuple[Any, ...]


class _StopError(Exception):
    pass


class Walk:
    def __init__(self, whole_key: Callable[[], Hashable], rows: list[Any]) -> None:
        """`whole_key` gives the whole state, as it is in the middle of a step."""
        self._whole_key, self._rows = whole_key, rows
        self._thrown: list[Any] = []
        self._given = self._next = 0
        self._script: Sequence[int] = ()
        # Whether the ways in hand are the options of a choice.
        self.is_choice = False
        # For each throw past the given ones: its outcomes, which of them is being tried, and the
        # weight, the total, the number of branches and the chance of the walk before it.
        self._open: list[list[Any]] = []
        self._weight = self._total = self._branches = 1
        self._chance = 1.0

    def sum(
        self, here: Any, sides: int, count: int, advantage: int, explodes: int, cut: int | None
    ) -> Any:
        if self._next < len(self._thrown):
            self._next += 1
            return self._thrown[self._next - 1]
        return self._branch(here, distributions.sums(sides, count, advantage, explodes, cut))

    def faces(self, here: Any, sides: int, count: int, advantage: int, explodes: int) -> Any:
        if self._next < len(self._thrown):
            self._next += 1
            return self._thrown[self._next - 1]
        return self._branch(here, distributions.faces(sides, count, advantage, explodes))

    def choose(self, here: Any, count: int) -> Any:
        """A choice is all that branches at its node, so each edge from there is an option."""
        if self._next < len(self._thrown):
            self._next += 1
            return self._thrown[self._next - 1]
        if self._open:
            self._stop(here)
        face = self._branch(here, distributions.sums(count, 1, 0, 0, None))
        self.is_choice, self._branches = True, graph.WORTH_MEETING
        self._open[-1][4] = graph.WORTH_MEETING
        return face

    def _stop(self, here: Any) -> NoReturn:
        key = _hashable(here, self._rows), self._whole_key()
        raise _StopError(Meeting(key, tuple(self._thrown)))

    def _branch(self, here: Any, outcomes: Outcomes) -> Any:
        if self._branches >= graph.WORTH_MEETING:
            self._stop(here)
        way = self._script[len(self._open)] if len(self._open) < len(self._script) else 0
        self._open.append([outcomes, way, self._weight, self._total, self._branches, self._chance])
        self._thrown.append(outcomes.values[way])
        self._next += 1
        self._weight *= outcomes.weights[way]
        self._total *= outcomes.total
        self._chance *= outcomes.chances[way]
        self._branches *= len(outcomes.values)
        return outcomes.values[way]

    def one_way(
        self, play: Callable[[], Any], given: tuple[Any, ...], script: Sequence[int]
    ) -> tuple[Any, int]:
        """The way whose outcomes have these indexes, and how many throws it took."""
        self._script = script
        try:
            return next(self.every_way(play, given))[0], len(self._open)
        finally:
            self._script = ()

    def every_way(
        self, play: Callable[[], Any], given: tuple[Any, ...] = ()
    ) -> Iterator[tuple[Any, float, int, int]]:
        """What `play` returns, or a Meeting, or TOO_FAR; and its chance, rounded and not."""
        thrown, unfinished = self._thrown, self._open
        thrown[:] = given
        unfinished.clear()
        self.is_choice = False
        self._weight = self._total = self._branches = 1
        self._chance = 1.0
        while True:
            self._next = 0
            try:
                result = TOO_FAR if thrown and thrown[-1] is TOO_FAR else play()
            except _StopError as stop:
                result = stop.args[0]
            yield result, self._chance, self._weight, self._total
            while unfinished and unfinished[-1][1] + 1 == len(unfinished[-1][0].values):
                unfinished.pop()
                thrown.pop()
            if not unfinished:
                return
            last = unfinished[-1]
            last[1] += 1
            outcomes, index, weight, total, branches, chance = last
            self._chance = chance * outcomes.chances[index]
            thrown[-1] = outcomes.values[index]
            self._weight, self._total = weight * outcomes.weights[index], total * outcomes.total
            self._branches = branches * len(outcomes.values)


def _hashable(values: Any, rows: list[Any]) -> Hashable:
    """The variables of generated code. A creature is in the state, so its number will do."""
    found: list[Any] = []
    for each in values:
        if each.__class__ is list and each and each[0].__class__ is int:
            is_listed = 0 < each[0] < len(rows) and rows[each[0]] is each
            found.append((None, each[0]) if is_listed else tuple(each))
        else:
            found.append(_hashable(each, rows) if each.__class__ in (list, tuple) else each)
    return tuple(found)


class RandomWalk:
    """Takes just one way, at random but always the same, through the same outcomes."""

    def __init__(self) -> None:
        self._random = Random(0).random

    def sum(self, here: Any, *dice: Any) -> Any:
        return self._one(distributions.sums(*dice))

    def faces(self, here: Any, *dice: Any) -> Any:
        return self._one(distributions.faces(*dice))

    def choose(self, here: Any, count: int) -> Any:
        return self.sum(here, count, 1, 0, 0, None)

    def _one(self, outcomes: Outcomes) -> Any:
        left = self._random()
        for value, chance in zip(outcomes.values, outcomes.chances, strict=True):
            left -= chance
            if left < 0 and value is not TOO_FAR:
                return value
        return outcomes.values[0]
