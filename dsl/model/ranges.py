"""Ranges of numbers and dice in a line-up: `1..5`, `10..100 by 10`, `d4..d12`, `1d6..4d6`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from houserule.dsl.model import dice

# Marks the place of a range among a trait's arguments. No line-up can contain it.
HOLE = "\n"
# For a game that has no ladder of its own.
USUAL_LADDER = (4, 6, 8, 10, 12, 20)


class Range(NamedTuple):
    """`key` is a store, or a trait with a HOLE. `part` is as in `Member.values`."""

    name: str
    key: str
    part: str
    values: Sequence[int]
    step: int = 1

    @property
    def is_argument(self) -> bool:
        return HOLE in self.key

    @property
    def written(self) -> str:
        first, last = (written_value(self.part, self.values[end]) for end in (0, -1))
        return f"{first}..{last}" + f" by {self.step}" * (self.step != 1)

    def trait(self, value: int) -> str:
        return self.key.replace(HOLE, written_value(self.part, value))


class RangeError(ValueError):
    """Its arguments are a message and a hint."""


def written_value(part: str, value: int) -> str:
    return dice.written(value) if part == "dice" else f"{'d' * (part == 'die')}{value}"


def values_between(part: str, first: int, last: int, ladder: Sequence[int]) -> Sequence[int]:
    """Both ends are included. A die moves along the ladder, and dice in their one changing part."""
    values: Sequence[int] = range(first, last + 1)
    if part == "die":
        values = _rungs(first, last, ladder)
    elif part == "dice":
        values = _dice_between(first, last, ladder)
    if not values:
        ends = (written_value(part, end) for end in (last, first))
        raise RangeError("This range runs backwards.", f"Write it as {'..'.join(ends)}.")
    return values


def _rungs(first: int, last: int, ladder: Sequence[int]) -> tuple[int, ...]:
    rungs = ladder or USUAL_LADDER
    for end in (end for end in (first, last) if end not in rungs):
        known = " ".join(f"d{sides}" for sides in rungs)
        raise RangeError(
            f"A d{end} is not on the ladder of dice.", f"A range of dice moves along: {known}"
        )
    return tuple(sides for sides in rungs if first <= sides <= last)


def _dice_between(first: int, last: int, ladder: Sequence[int]) -> Sequence[int]:
    (count, sides, bonus), ends = dice.unpacked(first), dice.unpacked(last)
    match [one != other for one, other in zip((count, sides, bonus), ends, strict=True)]:
        case [False, True, False]:
            return tuple(dice.packed(count, each, bonus) for each in _rungs(sides, ends[1], ladder))
        case [_, False, False]:
            return range(first, last + 1, dice.packed(1, 0))
        case [False, False, True]:
            return range(first, last + 1, dice.packed(0, 0, 1))
    raise RangeError(
        "Only one part of the dice can change in a range.",
        "Write it as 1d6..4d6, or 2d4..2d12, or 2d6..2d6+5.",
    )
