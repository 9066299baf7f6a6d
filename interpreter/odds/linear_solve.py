"""How often a fight passes through each node of its chain, on average.

Probability is poured in at the start and flows along the edges. Fights mostly run downhill, so the
nodes fall into small groups that can lead back to one another. Each group is solved once, when all
that flows into it is known. One pass thus gives the chance of every ending, and the length too.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import gcd
from typing import TypeVar

from houserule.interpreter.odds.chain import START, Edges

_Number = TypeVar("_Number", float, Fraction)
_MOST_TO_ELIMINATE = 120
_MOST_SWEEPS = 3_000
# Past this, fractions are slow to work with and of no use to read.
_MOST_BITS = 6_000


class DivergenceError(Exception):
    """As much comes round again as went in, or more."""


def in_floats(
    edges: Sequence[Edges | None], groups: Sequence[list[int]]
) -> tuple[list[float], float]:
    """The visits to each node, and how much was still going round when the work was cut short."""
    visits = [0.0] * len(edges)
    visits[START] = 1.0
    lost = 0.0
    for group in groups:
        members = set(group)
        if len(group) > _MOST_TO_ELIMINATE:
            lost += _push_round(edges, group, visits)
        elif _is_cycle(edges, group):
            links = {
                n: {t: w / e[2] for t, w in zip(e[0], e[1], strict=True) if t in members}
                for n in group
                if (e := edges[n])
            }
            for node, count in _eliminate(links, {node: visits[node] for node in group}).items():
                visits[node] = count
        for node in group:
            targets, weights, total = edges[node] or ((), (), 1)
            for target, weight in zip(targets, weights, strict=True):
                if target not in members:
                    visits[target] += visits[node] * (weight / total)
    return visits, lost


def in_fractions(
    edges: Sequence[Edges | None], groups: Sequence[list[int]]
) -> list[Fraction] | None:
    """The same without rounding, or None if the fractions get out of hand."""
    if max(map(len, groups)) > _MOST_TO_ELIMINATE:
        return None
    # What has flowed in so far, not yet in lowest terms: that is done once for each node.
    tops, bottoms = [0] * len(edges), [1] * len(edges)
    tops[START] = 1
    visits = [Fraction(0)] * len(edges)
    for group in groups:
        members = set(group)
        counts = {node: Fraction(tops[node], bottoms[node]) for node in group}
        if _is_cycle(edges, group):
            links = {
                n: {t: Fraction(w, e[2]) for t, w in zip(e[0], e[1], strict=True) if t in members}
                for n in group
                if (e := edges[n])
            }
            counts = _eliminate(links, counts)
        for node, count in counts.items():
            visits[node] = count
            targets, weights, total = edges[node] or ((), (), 1)
            top, bottom = count.numerator, count.denominator * total
            if bottom.bit_length() > _MOST_BITS:
                return None
            for target, weight in zip(targets, weights, strict=True):
                if target not in members:
                    common = gcd(bottom, bottoms[target])
                    scale = bottom // common
                    tops[target] = tops[target] * scale + top * weight * (bottoms[target] // common)
                    bottoms[target] *= scale
    return visits


def _is_cycle(edges: Sequence[Edges | None], group: list[int]) -> bool:
    own = edges[group[0]]
    return len(group) > 1 or (own is not None and group[0] in own[0])


def _eliminate(
    links: dict[int, dict[int, _Number]], inflow: dict[int, _Number]
) -> dict[int, _Number]:
    """Gaussian elimination. Each node in turn is bypassed, and then its visits are read back."""
    feeders: dict[int, dict[int, _Number]] = {node: {} for node in links}
    for node, onward in links.items():
        for target, chance in onward.items():
            feeders[target][node] = chance
    order = list(links)[::-1]
    for node in order:
        sources, onward = feeders[node], links.pop(node)
        if node in sources:
            del onward[node]
            leaves = 1 - sources.pop(node)
            if leaves <= 0:
                raise DivergenceError
            inflow[node] /= leaves
            for source in sources:
                sources[source] /= leaves
        for source in sources:
            del links[source][node]
        for target in onward:
            into = feeders[target]
            chance = into.pop(node)
            inflow[target] += inflow[node] * chance
            for source, share in sources.items():
                into[source] = links[source][target] = into.get(source, 0) + share * chance
    for node in reversed(order):
        for source, share in feeders[node].items():
            inflow[node] += inflow[source] * share
    return inflow


def _push_round(edges: Sequence[Edges | None], group: list[int], visits: list[float]) -> float:
    """For a big group: keep passing on what is in it until next to nothing is left."""
    places = {node: place for place, node in enumerate(group)}
    links = [
        [(places[t], w / e[2]) for t, w in zip(e[0], e[1], strict=True) if t in places]
        for n in group
        if (e := edges[n])
    ]
    left = [visits[node] for node in group]
    passed = [0.0] * len(group)
    for _ in range(_MOST_SWEEPS):
        for place, onward in enumerate(links):
            if (amount := left[place]) > 1e-24:
                passed[place] += amount
                left[place] = 0.0
                for target, chance in onward:
                    left[target] += amount * chance
        if sum(left) < 1e-17:
            break
        if sum(left) > 1e100:
            raise DivergenceError
    for node, amount in zip(group, passed, strict=True):
        visits[node] = amount
    return sum(left)
