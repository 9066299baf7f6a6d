"""The counts that a sample is made of, and how it is cut into batches."""

from __future__ import annotations

from typing import NamedTuple

from attrs import frozen

from houserule.interpreter.odds.estimate import Estimate, half_width
from houserule.interpreter.state import Scene


class Task(NamedTuple):
    """So many fights, in whole batches but for the last."""

    first_batch: int
    fights: int


@frozen
class Tally:
    """`wins` has a count for each side, then for draws. The others have one for each creature."""

    wins: tuple[int, ...]
    rounds: int
    drops: tuple[int, ...]
    fates: tuple[tuple[int, ...], ...]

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
        )


def _added(one: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(int.__add__, one, other))


def batch_size(scene: Scene) -> int:
    """Each batch has its own random numbers, so this is part of what a seed means."""
    return max(1, 2_000 // (len(scene.creatures) + len(scene.creatures) ** 2 // 200))
