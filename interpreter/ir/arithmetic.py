"""What the operations on integers give. The constant folder and the Python back end share them."""

from __future__ import annotations

from collections.abc import Sequence


def divide(left: int, right: int) -> int:
    return left // right if right else 0


def divide_up(left: int, right: int) -> int:
    return -(-left // right) if right else 0


def step(ladder: Sequence[int], sides: int, steps: int) -> int:
    """A die that is not on the ladder reaches the next rung with its first step."""
    if steps > 0:
        rungs = [rung for rung in ladder if rung > sides]
    else:
        rungs = [rung for rung in reversed(ladder) if rung < sides]
    return rungs[min(abs(steps), len(rungs)) - 1] if rungs and steps and sides else sides
