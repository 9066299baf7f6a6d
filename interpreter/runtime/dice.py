"""Throws a handful of dice. However a fight is run, it draws the same faces in the same order."""

from __future__ import annotations

from collections.abc import Callable
from math import floor

from houserule.dsl.text import limits
from houserule.interpreter.backends.faults import trap
from houserule.interpreter.ir.operations import Fault


def check_count(count: int) -> None:
    if count > limits.DICE_IN_A_THROW:
        trap(Fault.DICE)


def throws(
    roll: Callable[[int], int], sides: int, count: int, advantage: int, explodes: int
) -> list[list[int]]:
    """The faces of each time that the dice are thrown, as they fell."""
    check_count(count)
    tries = []
    for _ in range(abs(advantage) + 1):
        faces: list[int] = []
        for _ in range(count):
            faces.append(roll(sides))
            while explodes and faces[-1] == sides:
                faces.append(roll(sides))
                check_count(len(faces))
        tries.append(faces)
    return tries


def kept(tries: list[list[int]], advantage: int, top: int) -> tuple[int, ...]:
    """One face for each die, highest first. One that explodes on `top` shows all that it threw."""
    faces, carried = [], 0
    for face in (max if advantage > 0 else min)(tries, key=sum):
        carried += face
        if face != top:
            faces.append(carried)
            carried = 0
    return tuple(sorted(faces, reverse=True))


def drawing_from(random: Callable[[], float]) -> dict[str, object]:
    """The names that sampled rolls call."""

    def roll(sides: int) -> int:
        return floor(random() * sides) + 1

    def faces_of(sides: int, count: int, advantage: int, explodes: int) -> tuple[int, ...]:
        return kept(throws(roll, sides, count, advantage, explodes), advantage, sides * explodes)

    def one_die(sides: int, advantage: int) -> int:
        drawn = [random() for _ in range(abs(advantage) + 1)]
        return floor((max(drawn) if advantage > 0 else min(drawn)) * sides) + 1

    return {"random": random, "faces_of": faces_of, "one_die": one_die}
