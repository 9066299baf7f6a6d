"""A distribution in a few rows and sentences, the same in the terminal and in a picture."""

from __future__ import annotations

from itertools import accumulate, count
from math import floor, log10
from typing import TYPE_CHECKING, NamedTuple

from houserule.api import captions, precision
from houserule.api.phrasing import styles_in
from houserule.api.precision import Interval, by_method
from houserule.dsl.text.wording import counted

if TYPE_CHECKING:
    from houserule.interpreter.odds.chances import Chances

# Where there are so many values, each tail that is this unlikely becomes one row.
_LONG, _TAIL = 30, 1e-3


class Bin(NamedTuple):
    """`at_least` is the chance of this bin or a higher one, where values are numbers."""

    name: str
    chance: Interval
    at_least: Interval | None = None


def bins(found: Chances, most: int) -> list[Bin]:
    """Numbers go into bins of one width, with none left out, if need be at most so many."""
    numbers = {value: chance for value, chance in found.distribution if type(value) is int}
    if not numbers:
        names: dict[object, str] = {True: "yes", False: "no"}
        return [Bin(names.get(v, str(v)), by_method(found, c)) for v, c in found.distribution]
    rows = _rows(numbers, most)
    tails = list(accumulate(chance for _, chance in reversed(rows)))[::-1]
    return [
        Bin(name, by_method(found, chance), by_method(found, min(tail, 1.0)))
        for (name, chance), tail in zip(rows, tails, strict=True)
    ]


def _rows(numbers: dict[int, float], most: int) -> list[tuple[str, float]]:
    values = sorted(numbers)
    low, high = values[0], values[-1]
    if high - low >= most and len(values) <= most // 2:
        return [(str(value), numbers[value]) for value in values]
    if high - low >= min(most, _LONG):
        low, high = (_past_the_tail(numbers, each) for each in (values, values[::-1]))
    widths = (step * 10**power for power in count() for step in (1, 2, 5))
    width = next(each for each in widths if high // each - low // each < most)
    chances = dict.fromkeys(range(low // width, high // width + 1), 0.0)
    for value, chance in numbers.items():
        chances[min(max(value, low), high) // width] += chance

    def name(index: int) -> str:
        start, end = index * width, (index + 1) * width - 1
        if index == low // width and values[0] < start:
            return f"{end} or less"
        if index == high // width and values[-1] > end:
            return f"{start} or more"
        return str(start) if width == 1 else f"{start} to {end}"

    return [(name(index), chance) for index, chance in chances.items()]


def _past_the_tail(numbers: dict[int, float], values: list[int]) -> int:
    totals = accumulate(numbers[value] for value in values)
    return next((v for v, total in zip(values, totals, strict=True) if total > _TAIL), values[0])


def heading(found: Chances) -> str:
    when = f" after {'; '.join(step.strip() for step in found.do)}" if found.do else ""
    when = " when the fighting stops" if found.tactics else when
    return f"{found.of}{when}" + f", in {found.lineup}" * bool(found.lineup)


def remarks(found: Chances) -> list[str]:
    said = [captions.STOPPED] * found.interrupted
    if found.mean is not None and not isinstance(found.distribution[0][0], bool):
        said.append(f"The mean is {_mean(found.mean, found.mean_error)}.")
    if found.fights:
        tries = counted(found.fights, "fight" if found.tactics else "try")
        widest = max((by_method(found, c) for _, c in found.distribution), key=lambda f: f.margin)
        said.append(
            f"Sampled from {tries} with seed {found.seed}. Margins are 95% intervals, "
            f"and no single value's is over {precision.margin(widest, 2)} points."
        )
    elif found.method == "exact":
        said.append("Exact.")
    else:
        said.append(captions.within_bound(found))
    return [*said, *styles_in(found.play, found.tactics)] if found.tactics else said


def _mean(mean: float, margin: float | None) -> str:
    if not margin:
        return f"{mean:z,.2f}".rstrip("0").removesuffix(".")
    places = max(0, -floor(log10(margin / 3)))
    return f"{mean:z,.{places}f} +/- {margin:,.{places}f}"
