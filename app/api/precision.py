"""Writes chances with no more digits than their sample or their bound supports.

Every chance is known to lie in an interval: Wilson's 95% interval if it was sampled, the solver's
bound if it was bounded, or a single point. `decimals` says how many digits that leaves.
"""

from __future__ import annotations

from math import ceil, hypot, sqrt
from typing import TYPE_CHECKING, NamedTuple

from houserule.interpreter.odds.estimate import half_width

if TYPE_CHECKING:
    from houserule.interpreter.odds.chances import Chances
    from houserule.interpreter.odds.report import Odds

# A solver's rounding errors are smaller than this.
_NOISE = 1e-13
# With a looser bound a solved chance has no digit to show, and is written as a range.
_LOOSEST_BOUND = 0.01


class Interval(NamedTuple):
    """A chance, or a change in one, and how far below and above it the true value may lie."""

    value: float
    below: float
    above: float
    is_sampled: bool

    @property
    def margin(self) -> float:
        return max(self.below, self.above)


def decimals(figure: Interval, most: int) -> int:
    """How many decimal places of a percentage to show.

    A sample's margin has one significant digit, or two if the first is 1 or 2, and the figure
    ends at the same place. A solver's bound must be no more than one in the last place.
    """
    units = 30 if figure.is_sampled else 1
    fitting = (n for n in range(most + 1) if figure.margin * 100 * 10**n <= units)
    return max(fitting, default=0)


def is_unwinnable(odds: Odds) -> bool:
    return odds.draw > 0.999999 and not odds.rounds


def interval(odds: Odds, share: float) -> Interval:
    """`share` is any of the chances in `odds`."""
    if odds.fights and is_unwinnable(odds):
        # That was proved, and no fight was played.
        return Interval(share, 0.0, 0.0, is_sampled=False)
    return by_method(odds, share)


def by_method(found: Odds | Chances, share: float) -> Interval:
    """From the size of its sample, or else from its solver's bound."""
    if not found.fights:
        return Interval(share, 0.0, min(found.error, 1 - share), is_sampled=False)
    # The centre of Wilson's interval lies towards one half.
    shift = (1 - 2 * share) * half_width(0.0, found.fights)
    half = half_width(share, found.fights)
    return Interval(share, half - shift, half + shift, is_sampled=True)


def difference(new: Interval, old: Interval) -> Interval:
    """Newcombe's interval if either was sampled. Bounds alone add up."""
    is_sampled = new.is_sampled or old.is_sampled
    pairs = (new.below, old.above), (new.above, old.below)
    below, above = (hypot(*pair) if is_sampled else sum(pair) for pair in pairs)
    return Interval(new.value - old.value, below, above, is_sampled)


def percent(figure: Interval, most: int = 1) -> str:
    """Only what is impossible shows as 0, and only what is certain as 100."""
    places = decimals(figure, most)
    low, high = figure.value - figure.below, figure.value + figure.above
    if not figure.is_sampled and figure.margin > _LOOSEST_BOUND:
        return f"{100 - _round_up(1 - low, 0):.0f}% to {_round_up(high, 0):.0f}%"
    rounded = round(figure.value * 100, places)
    if rounded == 0 and high > _NOISE:
        return f"<{_round_up(high, places):.{places}f}%"
    if rounded == 100 and 1 - low > _NOISE:
        return f">{100 - _round_up(1 - low, places):.{places}f}%"
    return f"{rounded:.{places}f}%"


def chance(odds: Odds, share: float, most: int = 1) -> str:
    return percent(interval(odds, share), most)


def is_one_sided(figure: Interval, most: int = 1) -> bool:
    """Whether `percent` writes it as a bound, which needs no margin beside it."""
    return percent(figure, most)[0] in "<>"


def points(change: Interval) -> str:
    return f"{change.value * 100:+z.{decimals(change, 1)}f}"


def margin(figure: Interval, most: int = 1) -> str:
    """In points, rounded up."""
    places = decimals(figure, most)
    return f"{_round_up(figure.margin, places):.{places}f}"


def solver_bound(found: Odds | Chances) -> str:
    """In points, rounded up to one significant digit, and no finer than one in a million."""
    places = next((n for n in range(4) if found.error * 100 * 10**n >= 1), 4)
    return f"{_round_up(found.error, places):.{places}f}"


def mean_rounds(odds: Odds) -> str:
    if not odds.fights and odds.error > _LOOSEST_BOUND:
        return f"at least {int(odds.rounds)}"
    return f"{odds.rounds:.{_round_decimals(odds)}f}"


def change_in_rounds(new: Odds, old: Odds) -> str:
    return f"{new.rounds - old.rounds:+z.{min(map(_round_decimals, (new, old)))}f}"


def _round_decimals(odds: Odds) -> int:
    """A sample keeps no variance, so its standard deviation is taken to equal its mean."""
    return 0 if odds.fights and 2 * odds.rounds / sqrt(odds.fights) >= 1 else 1


def _round_up(share: float, places: int) -> float:
    """As a percentage. Anything above 0 stays above it."""
    scale = 10.0**places
    return max(ceil(share * 100 * scale - 1e-9), share > _NOISE) / scale
