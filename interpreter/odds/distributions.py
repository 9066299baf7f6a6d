"""The ways that a handful of dice can fall, as whole-number weights."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Any, NamedTuple

from houserule.interpreter.backends.faults import trap
from houserule.interpreter.ir.operations import Fault
from houserule.interpreter.runtime.dice import check_count

# Stands for all the throws that explode further than is followed. It counts toward the error.
TOO_FAR = None
_NEGLIGIBLE = 10**15
_MOST_WAYS = 200_000


class TooBigError(Exception):
    """There are too many states, or ways for the dice to fall, to go through."""


class Outcomes(NamedTuple):
    values: tuple[Any, ...]
    weights: tuple[int, ...]
    total: int
    chances: tuple[float, ...]


def _outcomes(weights: dict[Any, int], total: int) -> Outcomes:
    kept = {value: weight for value, weight in weights.items() if weight}
    if missing := total - sum(kept.values()):
        kept[TOO_FAR] = missing
    return Outcomes(
        tuple(kept), tuple(kept.values()), total, tuple(w / total for w in kept.values())
    )


@lru_cache(maxsize=4096)
def sums(sides: int, count: int, advantage: int, explodes: int, cut: int | None) -> Outcomes:
    """With `cut`, every sum that reaches it is given as `cut`, and every other as one less."""
    one, each = _each_die(sides, count, explodes)
    if len(one) ** min(count, 2) * count**2 > _MOST_WAYS * 50:
        raise TooBigError
    weights, total = {0: 1}, each ** max(count, 0)
    for _ in range(count):
        added: Counter[int] = Counter()
        for so_far, weight in weights.items():
            for face, chance in one.items():
                added[so_far + face] += weight * chance
        weights = added
    weights, total = _with_advantage(weights, advantage), total ** (abs(advantage) + 1)
    if cut is not None:
        reach = sum(weight for value, weight in weights.items() if value >= cut)
        weights = {cut: reach, cut - 1: sum(weights.values()) - reach}
    # High rolls end fights, so a search for an ending does best to try them first.
    return _outcomes(dict(sorted(weights.items(), reverse=True)), total)


def _each_die(sides: int, count: int, explodes: int) -> tuple[dict[int, int], int]:
    """The weights of one die's faces, and their total. It fails where a real throw must."""
    check_count(count)
    if sides <= 1:
        if explodes and count > 0:
            trap(Fault.DICE)
        return {1: 1}, 1
    if not explodes:
        return dict.fromkeys(range(1, sides + 1), 1), sides
    depth = next(n for n in range(1, 64) if sides**n >= _NEGLIGIBLE)
    chains = ((n, face) for n in range(depth) for face in range(1, sides))
    return {n * sides + face: sides ** (depth - 1 - n) for n, face in chains}, sides**depth


def _with_advantage(weights: dict[int, int], advantage: int) -> dict[int, int]:
    """The highest, or lowest, of several throws."""
    found, below = {}, 0
    for value in sorted(weights, reverse=advantage < 0):
        found[value] = (below + weights[value]) ** (abs(advantage) + 1) - below ** (
            abs(advantage) + 1
        )
        below += weights[value]
    return found


@lru_cache(maxsize=256)
def faces(sides: int, count: int, advantage: int, explodes: int) -> Outcomes:
    """Each set of faces, from highest to lowest."""
    count = max(count, 0)
    one, each = _each_die(sides, count, explodes)
    if comb(len(one) + count - 1, count) > _MOST_WAYS:
        raise TooBigError
    weights: Counter[tuple[int, ...]] = Counter()
    for chains in combinations_with_replacement(sorted(one, reverse=True), count):
        orders = factorial(count) // prod(map(factorial, Counter(chains).values()))
        weights[chains] += orders * prod(one[n] for n in chains)
    by_sum: Counter[int] = Counter()
    for shown_faces, weight in weights.items():
        by_sum[sum(shown_faces)] += weight
    # Of tries with equal sums the first is kept, so within one sum the faces keep their odds.
    advantaged = _with_advantage(by_sum, advantage)
    kept = {f: weight * advantaged[sum(f)] // by_sum[sum(f)] for f, weight in weights.items()}
    return _outcomes(kept, each ** (count * (abs(advantage) + 1)))
