"""The best that can be done from each node of a chain that has choices, by value iteration.

The arrays are as in `graph.py`. Like its kernels, these also run as plain Python.
"""

from __future__ import annotations

from houserule.interpreter.backends.kernel import Floats, Ints, poll
from houserule.interpreter.odds.kernels.graph import CHOICE, ENDING, UNKNOWN, UNPLAYED, winner_in

# An option has to be better by more than rounding before it takes the place of another.
_BETTER = 1e-13
_SETTLED = 1e-15


def optimise(
    groups: int, first: Ints, last: Ints, targets: Ints, chances: Floats, kinds: Ints,
    order: Ints, starts: Ints, side: int, unknown: float, budget: int, worth: Floats,
) -> bool:  # fmt: skip
    """False if it takes more than the budget. `worth` gets each node's chance that the side wins.

    It starts at 0. What has not been played is worth `unknown`. The chance of each choice's best
    option becomes 1, and that of the others 0. Values only rise, and an option is only taken up
    when it gains, so the options that are left never circle for ever where a win could be had.
    """
    for group in range(groups):
        poll()
        start, end = starts[group], starts[group + 1]
        for at in range(start, end):
            if kinds[order[at]] & CHOICE:
                _take(first, last, chances, order[at], first[order[at]])
        while True:
            change = 0.0
            for at in range(end - 1, start - 1, -1):
                node = order[at]
                if kinds[node] & ENDING:
                    worth[node] = 1.0 if winner_in(kinds[node]) == side else 0.0
                else:
                    value = unknown
                    if node != UNKNOWN and not kinds[node] & UNPLAYED:
                        value = _value(first, last, targets, chances, kinds, node, worth)
                    change = value - worth[node] if value - worth[node] > change else change
                    worth[node] = value
                    budget -= 1 + (last[node] - first[node]) // 2
            if change <= _SETTLED or end == start + 1:
                break
            if budget < 0:
                return False
            poll()
    return True


def _value(
    first: Ints, last: Ints, targets: Ints, chances: Floats, kinds: Ints, node: int, worth: Floats
) -> float:
    value, stays = 0.0, 0.0
    for edge in range(first[node], last[node], 2):
        if targets[edge] == node:
            stays = chances[edge + 1]
        else:
            value += chances[edge + 1] * worth[targets[edge]]
    if not kinds[node] & CHOICE:
        return value / (1.0 - stays) if value else 0.0
    best = -1
    for edge in range(first[node], last[node], 2):
        if worth[targets[edge]] > value + _BETTER:
            best, value = edge, worth[targets[edge]]
    if best >= 0:
        _take(first, last, chances, node, best)
    return value if value > worth[node] else worth[node]


def _take(first: Ints, last: Ints, chances: Floats, node: int, chosen: int) -> None:
    for edge in range(first[node], last[node], 2):
        chances[edge + 1] = 1.0 if edge == chosen else 0.0


def raise_to(count: int, shares: Floats, least: Floats) -> None:
    for node in range(count):
        shares[node] = least[node] if least[node] > shares[node] else shares[node]


def settle(count: int, first: Ints, last: Ints, chances: Floats, kinds: Ints) -> None:
    """Leave each choice with only the option that it takes, so that the chain has only chance."""
    for node in range(count):
        if kinds[node] & CHOICE:
            while not chances[first[node] + 1]:
                first[node] += 2
            last[node] = first[node] + 2
