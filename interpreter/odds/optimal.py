"""Solves for one side's best choices, in a chain that has a node for each, and plays by them.

If the states have no end, what is left unplayed is first taken to be a win. The choices that this
favours show where it is worth playing on, until taking it to be a loss gives the same chance.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from houserule.interpreter.odds import distributions, last_round
from houserule.interpreter.odds.chain import Chain, Groups
from houserule.interpreter.odds.distributions import TooBigError
from houserule.interpreter.odds.kernels import graph, values
from houserule.interpreter.runtime import dice

_CLOSE_ENOUGH = 2e-7
_STEPS_FOR_A_PLAY = 100


def settle_choices(chain: Chain, side: int, most_plays: int, pulse: Callable[[], None]) -> float:
    """Leave each choice only its best option. Gives by how much any policy could beat those."""
    share = 1e-4
    while True:
        with chain.scratch():
            groups = chain.groups()
            lowest = _optimise(chain, groups, side, 0.0, most_plays)
            gap = _optimise(chain, groups, side, 1.0, most_plays) - lowest
            if gap < _CLOSE_ENOUGH or chain.is_whole or chain.plays >= most_plays:
                _optimise(chain, groups, side, 0.0, most_plays)
                break
            visits = last_round.pour(chain, groups, most_plays).visits
            chain.run(values.raise_to, chain.count, chain.arrays.reach, visits)
        pulse()
        plays = chain.plays
        chain.explore(gap * share, most_plays, pulse)
        # Each pass costs as much as the chain is large, so each must add a good part to it.
        share /= 1 if chain.plays > 1.3 * plays else 100
    first, last, _, chances, kinds, _ = chain.arrays
    chain.run(values.settle, chain.count, first, last, chances, kinds)
    return max(gap, 0.0)


def _optimise(chain: Chain, groups: Groups, side: int, unknown: float, most_plays: int) -> float:
    with chain.scratch():
        worth = chain.new_array(chain.count, 0.0)
        rest = side, unknown, most_plays * _STEPS_FOR_A_PLAY, worth
        if not chain.run(values.optimise, groups.size, *chain.arrays[:5], *groups[1:], *rest):
            raise TooBigError
        return float(chain.view(worth, 1, 0.0)[graph.START])


class Follower:
    """The `WALK` of a fight that is played with real dice, and with a solved chain's choices.

    It keeps track of its node by the outcomes so far. Off the chain, the tactics choose.
    """

    def __init__(self, chain: Chain) -> None:
        self._follow = cache(chain.follow)
        self._kinds, self._onward = chain.view(chain.arrays.kinds, chain.count), chain.successors()
        self.begin(lambda sides: 1)

    def begin(self, roll: Callable[[int], int]) -> None:
        self._roll, self._node = roll, graph.START
        self._script: list[int] = []
        # The face that each choice was given.
        self.chosen: list[int] = []

    def faces(self, here: Any, *handful: int) -> tuple[int, ...]:
        faces = self._throw(*handful)
        self._note(faces, distributions.faces(*handful))
        return faces

    def sum(
        self, here: Any, sides: int, count: int, advantage: int, explodes: int, cut: int | None
    ) -> int:
        total = sum(self._throw(sides, count, advantage, explodes))
        seen = total if cut is None else cut - (total < cut)
        self._note(seen, distributions.sums(sides, count, advantage, explodes, cut))
        return total

    def _throw(self, sides: int, count: int, advantage: int, explodes: int) -> tuple[int, ...]:
        tries = dice.throws(self._roll, sides, count, advantage, explodes)
        return dice.kept(tries, advantage, sides * explodes)

    def _note(self, outcome: object, outcomes: distributions.Outcomes) -> None:
        if outcome in outcomes.values:
            self._script.append(outcomes.values.index(outcome))
        else:
            self._node = graph.UNKNOWN

    def choose(self, here: Any, count: int) -> int:
        while self._is_on_the_chain() and not self._kinds[self._node] & graph.CHOICE:
            self._node, used = self._follow(self._node, tuple(self._script))
            del self._script[:used]
        option = 0
        if self._is_on_the_chain():
            (best,) = self._onward(self._node)
            option = next(n for n in range(count) if self._follow(self._node, (n,))[0] == best)
            self._node = best
        self.chosen.append(count - option)
        return count - option

    def _is_on_the_chain(self) -> bool:
        is_cut_off = self._kinds[self._node] & (graph.UNPLAYED | graph.STALEMATE)
        return self._node != graph.UNKNOWN and not is_cut_off
