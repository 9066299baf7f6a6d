"""Finds the stalemates in a chain, by the definition in `stalemate.py`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from typing import NamedTuple

from houserule.dsl.analysis.graphs import components
from houserule.dsl.text.diagnostics import RulesError
from houserule.interpreter.odds.chain import (
    START,
    Chain,
    Fates,
    is_ending,
    opens_round,
    successors,
)
from houserule.interpreter.odds.distributions import TooBigError
from houserule.interpreter.odds.state_key import standing_in
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.state import Scene

_RANDOM_STEPS = 100


class Stalemates(NamedTuple):
    # For each of them, the node where it is called off.
    draws: dict[int, int]
    # Whether the first round is sure to open on one.
    is_hopeless: bool = False
    # Whether there are other states too from which the fight cannot end.
    has_endless: bool = False


def find_stalemates(chain: Chain, groups: list[list[int]]) -> Stalemates | None:
    """`groups` are upstream first. None if the chain had to start over."""
    onward = successors(chain.edges)
    endless: set[int] = set()
    for group in reversed(groups):
        targets = [onward(node) for node in group]
        if all(targets) and endless.issuperset({t for each in targets for t in each} - {*group}):
            endless.update(group)
    if not endless:
        return Stalemates({})
    draws = chain.draws_at([node for node in endless if opens_round(chain.nodes[node])])
    if draws is None:
        return None
    # For each node, what the fight can come to if it is called off from there on. Two are enough.
    outcomes: dict[int, tuple[Hashable, ...]] = {}
    aftermaths = {ending: _outcome(chain, ending) for ending in set(draws.values())}
    for group in (group for group in reversed(groups) if group[0] in endless):
        found = {aftermaths[draws[node]] for node in group if node in draws}
        found.update(each for node in group for t in onward(node) for each in outcomes.get(t, ()))
        outcomes |= dict.fromkeys(group, tuple(found)[:2])
    settled = {node: ending for node, ending in draws.items() if len(outcomes[node]) == 1}
    before = components([START], lambda node: () if node in draws else onward(node))
    is_hopeless = START in endless and all(g[0] in settled for g in before if g[0] in draws)
    loops_on = any(len(g) > 1 or g[0] in onward(g[0]) for g in groups if _is_unsettled(g, outcomes))
    return Stalemates(settled, is_hopeless, loops_on)


def _is_unsettled(group: list[int], outcomes: dict[int, tuple[Hashable, ...]]) -> bool:
    return len(outcomes.get(group[0], ())) > 1


def _outcome(chain: Chain, ending: int) -> Hashable:
    """Who stands, and each creature's chance of each fate."""
    chances = defaultdict(Fraction, {ending: Fraction(1)})
    fates: defaultdict[Hashable, Fraction] = defaultdict(Fraction)
    for (node,) in reversed(list(components([ending], successors(chain.edges)))):
        targets, weights, total = chain.edges[node] or ((), (), 1)
        for target, weight in zip(targets, weights, strict=True):
            chances[target] += chances[node] * Fraction(weight, total)
        if isinstance(payload := chain.nodes[node], Fates):
            for who, own in enumerate(payload):
                for at in (at for at, is_met in enumerate(own) if is_met):
                    fates[who, at] += chances[node]
    return standing_in(chain.nodes[ending], chain.size), frozenset(fates.items())


def leads_only_to_stalemates(code: Specialised, scene: Scene, most_plays: int) -> tuple[bool, int]:
    """Whether it is proved that the next round opens on one, and how many plays that took."""
    chain = Chain(code, scene)
    try:
        return _is_proved(chain, most_plays), chain.plays + _RANDOM_STEPS
    # A runaway that this fight has not come to yet is no reason to stop it now.
    except (TooBigError, RulesError):
        return False, most_plays


def _is_proved(chain: Chain, most_plays: int) -> bool:
    seen = set()
    for key in chain.wander(_RANDOM_STEPS):
        if chain.is_under_way and opens_round(key):
            seen.add(standing_in(key, chain.size))
        if is_ending(key) or len(seen) > 1:
            return False
    while chain.plays < most_plays:
        chain.explore(0.0, min(most_plays, 2 * chain.plays + 200))
        if any(map(is_ending, chain.nodes)):
            return False
        if chain.is_whole:
            groups = list(components([START], successors(chain.edges)))[::-1]
            if found := find_stalemates(chain, groups):
                return found.is_hopeless
    return False
