"""The plain functions that generated code calls. It can reach nothing else."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import floor
from operator import itemgetter
from typing import Any, NoReturn

from houserule.dsl.text import limits

# Cells are integers or tuples of them, and generated code knows which is where.
Row = list[Any]


class Cancelled(Exception):
    """Carries a `cancel NAME` out to the event of that name."""


class RunawayError(Exception):
    """A limit was passed. `Program.guarded` adds the chain of rules that led there."""


def too_deep() -> NoReturn:
    raise RunawayError(f"events went more than {limits.EVENT_DEPTH} deep inside one another")


def too_long() -> NoReturn:
    raise RunawayError(f"one turn took more than {limits.STEPS_IN_A_TURN:,} steps")


def product(left: int, right: int) -> int:
    result = left * right
    if not -limits.NUMBER <= result <= limits.NUMBER:
        raise RunawayError(f"a number went past {limits.NUMBER:,}")
    return result


def quotient(left: int, right: int) -> int:
    return left // right if right else 0


def entry(cell: tuple[int, ...], key: int, start: int) -> int:
    """A counter with keys is kept as key, value, key, value... in the order of the keys."""
    return dict(zip(cell[::2], cell[1::2], strict=True)).get(int(key), start) if cell else start


def with_entry(cell: tuple[int, ...], key: int, value: int, start: int) -> tuple[int, ...]:
    entries = dict(zip(cell[::2], cell[1::2], strict=True)) | {int(key): value}
    return tuple(each for pair in sorted(entries.items()) if pair[1] != start for each in pair)


def face(faces: tuple[int, ...], place: int) -> int:
    return faces[place - 1] if 0 < place <= len(faces) else 0


def matches(faces: tuple[int, ...]) -> int:
    return len(faces) - len(set(faces))


def ranked(pairs: list[tuple[tuple[int, ...], Any]]) -> list[Any]:
    return [item for _, item in sorted(pairs, key=itemgetter(0))]


def all_but(items: Sequence[Any], left: list[int]) -> list[Any]:
    unpicked = set(left)
    return [item for place, item in enumerate(items) if place not in unpicked]


def nearest(options: Sequence[Any], wish: Any, none: Any) -> Any:
    """What `auto` wishes for if that is legal; else the nearest number, or the first option."""
    if not options:
        return none
    if wish is None:
        return options[0]
    if isinstance(options, range):
        return min(max(wish, options[0]), options[-1])
    legal = any(each is wish for each in options) if isinstance(wish, list) else wish in options
    return wish if legal else options[0]


def row_reached(total: int, lows: tuple[int, ...], outcomes: tuple[int, ...]) -> int:
    place = len(lows) - 1
    while place and total < lows[place]:
        place -= 1
    return outcomes[place]


def step(ladder: Sequence[int], sides: int, steps: int) -> int:
    """A die that is not on the ladder reaches the next rung with its first step."""
    rungs = (
        [rung for rung in ladder if rung > sides]
        if steps > 0
        else [r for r in ladder if r < sides][::-1]
    )
    return rungs[min(abs(steps), len(rungs)) - 1] if rungs and steps and sides else sides


class Memo(dict[Any, Any]):
    """A table that fills itself, since indexing is quicker than calling."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self._compute(key)
        return value


def check_dice(sides: int, count: int) -> None:
    if count > limits.DICE_IN_A_THROW:
        raise RunawayError(f"more than {limits.DICE_IN_A_THROW:,} dice were thrown at once")


def throws(
    roll: Callable[[int], int], sides: int, count: int, lean: int, explodes: int
) -> list[list[int]]:
    """The faces of each time that the dice are thrown, as they fell."""
    check_dice(sides, count)
    tries = []
    for _ in range(abs(lean) + 1):
        faces: list[int] = []
        for _ in range(count):
            faces.append(roll(sides))
            while explodes and faces[-1] == sides:
                faces.append(roll(sides))
                check_dice(sides, len(faces))
        tries.append(faces)
    return tries


def kept(tries: list[list[int]], lean: int) -> tuple[int, ...]:
    return tuple(sorted((max if lean > 0 else min)(tries, key=sum), reverse=True))


def dice_from(random: Callable[[], float]) -> dict[str, object]:
    """The dice of a fast program. They use the random numbers just as a told fight does."""

    def roll(sides: int) -> int:
        return floor(random() * sides) + 1

    def faces_of(sides: int, count: int, lean: int, explodes: int) -> tuple[int, ...]:
        return kept(throws(roll, sides, count, lean, explodes), lean)

    return dict(zip(DICE, (random, faces_of), strict=True))


DICE = ("random", "faces_of")
_BUILT_IN = (abs, enumerate, int, len, list, min, range, reversed, sum)
_OURS = (all_but, entry, face, floor, matches, nearest, product, quotient, ranked, row_reached)
GLOBALS: dict[str, object] = {
    "__builtins__": {},
    **{
        each.__name__: each
        for each in (*_BUILT_IN, *_OURS, Cancelled, too_deep, too_long, with_entry)
    },
}
