"""The counts that a sample is made of, and how it is cut into batches."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from attrs import Factory, frozen

from houserule.interpreter.odds.estimate import Estimate, half_width
from houserule.interpreter.state import Scene


class Task(NamedTuple):
    """So many fights, in whole batches but for the last."""

    first_batch: int
    fights: int


# In a trial, each block of fights has random numbers of its own, and each fight in it starts on a
# fresh filling of the generator. So two policies meet the same dice for as long as they act alike.
FIGHTS_IN_A_BLOCK = 16


class Trial(NamedTuple):
    """Fights under one policy, which are cut off after a round, and scored for one side."""

    policy: Sequence[int]
    side: int
    blocks: range
    last_round: int


class TrialResult(NamedTuple):
    """The first two have a sum for each block."""

    scores: Sequence[int]
    wins: Sequence[int]
    rounds: int


@frozen
class Tally:
    """`wins` has a count for each side, then for draws. The others have one for each creature."""

    wins: tuple[int, ...]
    rounds: int
    drops: tuple[int, ...]
    fates: tuple[tuple[int, ...], ...]
    # How often what the scenario measures had each value.
    measures: Counter[int] = Factory(Counter)

    @property
    def fights(self) -> int:
        return sum(self.wins)

    def __add__(self, other: Tally) -> Tally:
        fates = tuple(map(_added, self.fates, other.fates))
        return Tally(
            _added(self.wins, other.wins),
            self.rounds + other.rounds,
            _added(self.drops, other.drops),
            fates,
            self.measures + other.measures,
        )

    def estimate(self, interrupted: bool = False) -> Estimate:
        count = self.fights
        *win, draw = (each / count for each in self.wins)
        creatures = range(len(self.drops))
        return Estimate(
            "sampled",
            tuple(win),
            draw,
            max(half_width(share, count) for share in win),
            self.rounds / count,
            tuple(self.drops[number] / count for number in creatures),
            tuple(tuple(fate[number] / count for fate in self.fates) for number in creatures),
            fights=count,
            interrupted=interrupted,
            measures=tuple((value, met / count) for value, met in sorted(self.measures.items())),
        )


def _added(one: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(int.__add__, one, other))


def batch_size(scene: Scene) -> int:
    """Each batch has its own random numbers, so this is part of what a seed means."""
    return max(1, 2_000 // (len(scene.creatures) + len(scene.creatures) ** 2 // 200))
