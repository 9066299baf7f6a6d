"""What either method finds out, before it is put into a report."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import sqrt
from typing import TYPE_CHECKING

from attrs import frozen

if TYPE_CHECKING:
    from houserule.interpreter.odds.usage import Usage

# Told how much is done, and of how much. It may raise KeyboardInterrupt to stop the work.
Progress = Callable[[int, int], None]
Z_95 = 1.959963984540054


@frozen
class Estimate:
    """`drops` has a chance for each creature, and `fates` a chance for each of the game's fates."""

    method: str
    win: tuple[float, ...]
    draw: float
    error: float
    rounds: float
    drops: tuple[float, ...]
    fates: tuple[tuple[float, ...], ...]
    fights: int | None = None
    states: int | None = None
    win_fraction: tuple[Fraction, ...] | None = None
    interrupted: bool = False
    # The chance of each value of what the scenario measures, from the lowest.
    measures: tuple[tuple[int, float], ...] = ()
    usage: Usage | None = None


def half_width(share: float, count: int) -> float:
    """Of Wilson's 95% interval, which stays honest when a side never or always wins."""
    spread = share * (1 - share) / count + Z_95**2 / (4 * count**2)
    return Z_95 * sqrt(spread) / (1 + Z_95**2 / count)
