"""Finds the stalemates in a chain, by the definition in `stalemate.py`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from houserule.dsl.analysis.graphs import components
from houserule.dsl.text.diagnostics import RulesError
from houserule.interpreter.odds.chain import Chain, Groups
from houserule.interpreter.odds.chains import with_chain
from houserule.interpreter.odds.distributions import TooBigError
from houserule.interpreter.odds.kernels import graph
from houserule.interpreter.odds.kernels.graph import START
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.state import Scene

_RANDOM_STEPS = 100
_MOST_PASSES = 3_000
# Chances that agree to so many digits are the same but for rounding.
_DIGITS = 12


class Stalemates(NamedTuple):
    # For each of them, the node where it is called off.
    draws: dict[int, int]
    # Whether the first round is sure to open on one.
    is_hopeless: bool = False
    # Whether the fight can also go round for ever among states that are not stalemates.
    has_endless: bool = False


def find_stalemates(chain: Chain, groups: Groups, most_plays: int) -> Stalemates | None:
    """None if the chain had to start over."""
    first, last, targets, _, kinds, _ = chain.arrays
    if not chain.run(graph.mark_endless, groups.size, first, last, targets, kinds, *groups[1:]):
        return Stalemates({})
    endless, listed = set(chain.of_kind(graph.ENDLESS)), chain.listed(groups)
    opening = [node for node in chain.of_kind(graph.OPENS_ROUND) if node in endless]
    endings = chain.add_draws(opening, chain.plays + most_plays)
    if endings is None:
        return None
    draws, onward = dict(zip(opening, endings, strict=True)), chain.successors()
    outcome_at = {ending: _outcome(chain, onward, ending) for ending in set(endings)}
    # For each node, what the fight can come to if it is called off from there on. Two are enough.
    outcomes: dict[int, tuple[Hashable, ...]] = {}
    loops_on = False
    for group in (group for group in reversed(listed) if group[0] in endless):
        found = {outcome_at[draws[node]] for node in group if node in draws}
        found.update(each for node in group for t in onward(node) for each in outcomes.get(t, ()))
        outcomes |= dict.fromkeys(group, tuple(found)[:2])
        loops_on |= len(found) > 1 and {*group}.issuperset(t for n in group for t in onward(n))
    settled = {node: ending for node, ending in draws.items() if len(outcomes[node]) == 1}
    before = components([START], lambda node: () if node in draws else onward(node))
    is_hopeless = START in endless and all(g[0] in settled for g in before if g[0] in draws)
    return Stalemates(settled, is_hopeless, loops_on)


def _outcome(chain: Chain, onward: Callable[[int], Sequence[int]], ending: int) -> Hashable:
    """Who stands, what is measured, and each creature's chance of each fate."""
    arrays, count = chain.arrays, chain.count
    first, last, kinds = (
        chain.view(each, count) for each in (arrays.first, arrays.last, arrays.kinds)
    )
    shares, fates = defaultdict(float, {ending: 1.0}), defaultdict[int, float](float)
    measures = set()
    for node in _downstream(ending, onward, shares):
        if kinds[node] & graph.UNPLAYED:
            raise TooBigError
        chances = chain.view(arrays.chances, last[node], 0.0)[first[node] + 1 : last[node] : 2]
        share = shares.pop(node, 0.0)
        for target, chance in zip(onward(node), chances, strict=True):
            shares[target] += share * chance
        if kinds[node] & graph.FATES:
            measures.add(chain.measure(node))
            for at, is_met in enumerate(chain.fates(node)):
                fates[at] += share * is_met
    chances = tuple(round(fates[at], _DIGITS) for at in sorted(fates))
    return chain.ending(ending)[1], frozenset(measures), chances


def _downstream(
    start: int, onward: Callable[[int], Sequence[int]], shares: Mapping[int, float]
) -> Iterator[int]:
    """Upstream first. The nodes of a `while` come round until next to no share is left in them."""
    for group in reversed(list(components([start], onward))):
        for _ in range(_MOST_PASSES):
            yield from group
            if sum(shares.get(node, 0.0) for node in group) < graph.NEGLIGIBLE / 1e5:
                break
        else:
            raise TooBigError


def leads_only_to_stalemates(
    code: Specialised, scene: Scene, size: int, most_plays: int
) -> tuple[bool, int]:
    """Whether it is proved that the next round opens on one, and how many plays that took."""
    try:
        return with_chain(code, scene, size, partial(_prove, most_plays=most_plays))
    # A runaway that this fight has not come to yet is no reason to stop it now.
    except (TooBigError, MemoryError, RulesError):
        return False, most_plays


def _prove(chain: Chain, most_plays: int) -> tuple[bool, int]:
    return _is_proved(chain, most_plays), chain.plays + _RANDOM_STEPS


def _is_proved(chain: Chain, most_plays: int) -> bool:
    visits = chain.wander(_RANDOM_STEPS)
    seen = {visit.standing for visit in visits if visit.kind & graph.BETWEEN_ROUNDS}
    if any(visit.kind & graph.ENDING for visit in visits) or (chain.is_under_way and len(seen) > 1):
        return False
    while chain.plays < most_plays:
        chain.explore(0.0, min(most_plays, 2 * chain.plays + 200))
        if chain.of_kind(graph.ENDING):
            return False
        if chain.is_whole and (found := find_stalemates(chain, chain.groups(), most_plays)):
            return found.is_hopeless
    return False
