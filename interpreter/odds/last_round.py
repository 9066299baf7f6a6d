"""Pours probability up to the last round, through a chain whose states do not count rounds.

Most fights are over long before the limit, and a bound shows that cheaply. For the others, and to
count the rounds of a stalemate, probability is pushed through the chain one round at a time.
"""

from __future__ import annotations

from typing import NamedTuple

from houserule.dsl.text import limits
from houserule.interpreter.odds.chain import Array, Chain, Groups
from houserule.interpreter.odds.distributions import TooBigError
from houserule.interpreter.odds.kernels import graph

# The first suits fights that can drag on, and the second those that are long but steady.
_GROWTHS = (1.04, 1.2)
_PUSHES_FOR_A_PLAY = 40


class Flow(NamedTuple):
    """`visits` are to each node, on average. `lost` is what was not followed to any end."""

    visits: Array
    lost: float
    rounds: float
    at_the_limit: float = 0.0


def pour(chain: Chain, groups: Groups, most_plays: int, growth: float = 1.0) -> Flow:
    """As if there were no limit."""
    first, last, targets, chances, kinds, _ = chain.arrays
    visits = chain.new_array(chain.count, 0.0)
    with chain.scratch():
        room = max(chain.count, min(chain.count, graph.MOST_TO_ELIMINATE) ** 2)
        work = visits, chain.new_array(chain.count), chain.new_array(room, 0.0)
        edges, budget = (first, last, targets, chances, kinds), most_plays * _PUSHES_FOR_A_PLAY
        lost = chain.run(graph.pour, groups.size, *edges, *groups[1:], growth, budget, *work)
    return Flow(visits, lost, chain.first_round + chain.total(graph.OPENS_ROUND, visits))


def is_out_of_reach(chain: Chain, groups: Groups, most_plays: int) -> bool:
    """By Markov's inequality: P(rounds >= n) <= E[z ** rounds] / z ** n, for any z over 1.

    That mean is all that flows out of the chain if each node that opens a round multiplies by z.
    """
    for growth in _GROWTHS:
        with chain.scratch():
            visits, lost, *_ = pour(chain, groups, most_plays, growth)
            mean = chain.total(graph.ENDING | graph.UNPLAYED, visits)
        if not 0.0 <= lost <= graph.NEGLIGIBLE * max(mean, 1.0):
            return False
        if mean < graph.NEGLIGIBLE * growth ** (limits.ROUNDS - chain.first_round):
            return True
    return False


def pour_by_rounds(chain: Chain, most_plays: int) -> Flow | None:
    """None if the chain had to start over."""
    opening = chain.of_kind(graph.OPENS_ROUND)
    endings = chain.add_draws(opening, chain.plays + most_plays)
    if endings is None:
        return None
    draws = chain.new_array(count := chain.count)
    view = chain.view(draws, count)
    for node, ending in zip(opening, endings, strict=True):
        view[node] = ending
    order = chain.groups(cut=graph.OPENS_ROUND).order
    visits, *work, found = (chain.new_array(count, 0.0) for _ in range(4))
    budget, may_circle = most_plays * _PUSHES_FOR_A_PLAY, chain.code.unit.reachable.loops_freely
    timing = order, draws, chain.first_round, budget, may_circle
    if not chain.run(graph.pour_by_rounds, count, *chain.arrays[:5], *timing, visits, *work, found):
        raise TooBigError
    return Flow(visits, 0.0, *chain.view(found, 2, 0.0)[:2])
