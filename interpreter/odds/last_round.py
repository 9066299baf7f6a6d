"""Takes account of the limit on rounds, in a chain whose states do not say which round it is.

Most fights are over long before it, and a bound shows that cheaply. For the others, and to count the
rounds of a stalemate, probability is pushed through the chain one round at a time.
"""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from houserule.dsl.analysis.graphs import components
from houserule.dsl.text import limits
from houserule.interpreter.odds import linear_solve, stalemate
from houserule.interpreter.odds.chain import START, Edges
from houserule.interpreter.odds.distributions import TooBigError

# A chance under this is less than the rounding of the others.
NEGLIGIBLE = 1e-13
# The first suits fights that can drag on, and the second those that are long but steady.
_GROWTHS = (Fraction(26, 25), Fraction(6, 5))
_PUSHES_FOR_A_PLAY = 40


def is_out_of_reach(
    edges: Sequence[Edges | None], groups: list[list[int]], opening: list[int], first: int
) -> bool:
    """By Markov's inequality: P(rounds >= n) <= E[z ** rounds] / z ** n, for any z over 1.

    That mean is all that flows out of the chain if each node that opens a round multiplies by z.
    """
    for growth in _GROWTHS:
        scaled = list(edges)
        for node in opening:
            if own := edges[node]:
                up, down = growth.as_integer_ratio()
                scaled[node] = own[0], tuple(weight * up for weight in own[1]), own[2] * down
        try:
            visits, lost = linear_solve.in_floats(scaled, groups)
        except (linear_solve.DivergenceError, OverflowError):
            return False
        if lost > NEGLIGIBLE:
            return False
        mean = sum(share for share, own in zip(visits, edges, strict=True) if not (own and own[0]))
        if mean < NEGLIGIBLE * float(growth) ** (limits.ROUNDS - first):
            return True
    return False


class Timed(NamedTuple):
    visits: list[float]
    rounds: float
    at_the_limit: float


def flow_by_rounds(
    edges: Sequence[Edges | None],
    draws: Mapping[int, int],
    stalemates: Container[int],
    first: int,
    most_plays: int,
) -> Timed:
    """`draws` has each node that opens a round, and where it leads if the fight is a draw there."""
    # Nothing comes round again within a round, so this is an order to go through it in.
    within = [[] if not own else [t for t in own[0] if t not in draws] for own in edges]
    roots = [START, *draws, *draws.values()]
    order = [group[0] for group in components(roots, within.__getitem__)][::-1]
    onward = [own and [(t, w / own[2]) for t, w in zip(*own[:2], strict=True)] for own in edges]
    visits, now = [0.0] * len(edges), [0.0] * len(edges)
    now[START] = 1.0
    rounds, at_the_limit, budget = float(first), 0.0, most_plays * _PUSHES_FOR_A_PLAY
    for played in range(first, limits.ROUNDS + 2):
        waiting = dict.fromkeys(draws, 0.0)
        for node in order:
            if share := now[node]:
                now[node] = 0.0
                visits[node] += share
                if node in stalemates:
                    rounds += share * (stalemate.called_off_after(played) - played)
                budget -= len(onward[node] or ())
                for target, chance in onward[node] or ():
                    if target in waiting:
                        waiting[target] += share * chance
                    else:
                        now[target] += share * chance
        going_on = sum(waiting.values())
        if going_on < NEGLIGIBLE / 100:
            break
        if (budget := budget - len(order) // 4) < 0:
            raise TooBigError
        is_over = played >= limits.ROUNDS
        for node, share in waiting.items():
            now[draws[node] if is_over else node] += share
        at_the_limit, rounds = going_on * is_over, rounds + going_on * (not is_over)
    return Timed(visits, rounds, at_the_limit)
