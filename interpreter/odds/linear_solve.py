"""The flow of `kernels/graph.py` without rounding, for a chain that is small."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import gcd

from houserule.interpreter.odds.chain import Edges
from houserule.interpreter.odds.kernels.graph import MOST_TO_ELIMINATE, START

# Past this, fractions are slow to work with and of no use to read.
_MOST_BITS = 6_000


def in_fractions(
    edges: Sequence[Edges | None], groups: Sequence[list[int]]
) -> list[Fraction] | None:
    """The visits to each node, or None if the fractions get out of hand."""
    if max(map(len, groups)) > MOST_TO_ELIMINATE:
        return None
    # What has flowed in so far, not yet in lowest terms: that is done once for each node.
    tops, bottoms = [0] * len(edges), [1] * len(edges)
    tops[START] = 1
    visits = [Fraction(0)] * len(edges)
    for group in groups:
        members = set(group)
        counts = {node: Fraction(tops[node], bottoms[node]) for node in group}
        if _is_cycle(edges, group) and any(counts.values()):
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
    links: dict[int, dict[int, Fraction]], inflow: dict[int, Fraction]
) -> dict[int, Fraction]:
    """Gaussian elimination. Each node in turn is bypassed, and then its visits are read back."""
    feeders: dict[int, dict[int, Fraction]] = {node: {} for node in links}
    for node, onward in links.items():
        for target, chance in onward.items():
            feeders[target][node] = chance
    order = list(links)[::-1]
    for node in order:
        sources, onward = feeders[node], links.pop(node)
        if node in sources:
            del onward[node]
            leaves = 1 - sources.pop(node)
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
