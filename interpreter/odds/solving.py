"""Solves a fight: exactly if its chain can be played out, or else to within a proved bound."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import count

from houserule.dsl.analysis.graphs import components
from houserule.dsl.model.declarations import Ruleset
from houserule.interpreter import state
from houserule.interpreter.compiler import layout
from houserule.interpreter.odds import linear_solve
from houserule.interpreter.odds.chain import START, UNKNOWN, Chain, Fates, is_ending, opens_round
from houserule.interpreter.odds.distributions import TooBigError
from houserule.interpreter.odds.estimate import Estimate, Progress
from houserule.interpreter.odds.state_key import standing_in
from houserule.interpreter.state import Scene

_CLOSE_ENOUGH = 1e-13
# A chain that may be endless gets this far before a bound is settled for, in case it does end.
_SMALL = 1_500
_MOST_NODES_IN_FRACTIONS = 20_000
_FIRST_LOOK = 20_000
_FIRST_GUESS = 6_000


@contextmanager
def _no_collecting() -> Iterator[None]:
    """The chain is millions of small objects without cycles, so collecting only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_collecting()
def solve(
    ruleset: Ruleset,
    scene: Scene,
    most_plays: int,
    worst_error: float,
    progress: Progress | None = None,
    fractions: bool = True,
) -> Estimate:
    """Raises TooBigError if the bound is still worse than `worst_error` after that many plays."""
    chain = Chain(ruleset, scene)
    # A play costs time, and its node memory, in step with the number of creatures, or more.
    size = len(scene.creatures)
    most_plays = most_plays * 8 // max(8, size + 3 + size**2 // 40)

    def pulse() -> None:
        if progress:
            progress(chain.plays, most_plays)

    try:
        _explore(chain, most_plays, pulse)
        if chain.unplayed > worst_error:
            raise TooBigError
        groups = _groups(chain, most_plays)
    except KeyboardInterrupt:
        return _estimate(
            chain, _groups(chain, chain.plays), scene, fractions=False, interrupted=True
        )
    found = _estimate(chain, groups, scene, fractions)
    if found.error > worst_error:
        raise TooBigError
    return found


def _explore(chain: Chain, most_plays: int, pulse: Callable[[], None]) -> None:
    for _ in chain.wander(120):
        pass
    may_grow = layout.may_grow(chain.program.unit.cast, chain.program.unit.layout.written)
    chain.explore(1e-9 if may_grow else 0.0, min(_FIRST_LOOK, most_plays), pulse)
    if not chain.is_whole and chain.plays >= _FIRST_LOOK and _is_vast(chain, most_plays, may_grow):
        raise TooBigError
    for wave in count(3):
        if chain.is_whole or chain.plays >= most_plays:
            return
        if may_grow and chain.unplayed < _CLOSE_ENOUGH and len(chain.nodes) > _SMALL:
            return
        chain.explore(0.1 ** (1.5 * wave) if may_grow or wave < 8 else 0.0, most_plays, pulse)


def _is_vast(chain: Chain, most_plays: int, may_grow: bool) -> bool:
    """The factors, of plays for each state that is estimated, are from the shipped games."""
    if _states_at_least(chain, min(_FIRST_GUESS, most_plays // 40)) * 60 > most_plays:
        return True
    steps = most_plays // 50
    plays = 120 if may_grow else 30
    return steps > _FIRST_GUESS and _states_at_least(chain, steps) * plays > most_plays


def _states_at_least(chain: Chain, steps: int) -> float:
    """Judged by how seldom random fights come to the same state twice (Chao's lower estimate)."""
    seen = Counter(Counter(chain.wander(steps)).values())
    return sum(seen.values()) + seen[1] * (seen[1] - 1) / (2 * (seen[2] + 1))


def _groups(chain: Chain, most_plays: int) -> list[list[int]]:
    """The groups of nodes, upstream first. A fight that cannot end is called off."""
    while True:
        edges = chain.edges
        groups = list(components([START], lambda node, edges=edges: (edges[node] or ((),))[0]))  # type: ignore[misc]
        can_end: set[int] = set()
        for group in groups:
            onward = [(edges[node] or ((),))[0] for node in group]
            if not all(onward) or any(not can_end.isdisjoint(targets) for targets in onward):
                can_end.update(group)
        stuck = [
            n for group in groups for n in group if n not in can_end and opens_round(chain.nodes[n])
        ]
        if not stuck:
            return groups[::-1]
        chain.call_off(stuck)
        chain.explore(chain.least, most_plays + len(stuck) * 100)


def _estimate(
    chain: Chain, groups: list[list[int]], scene: Scene, fractions: bool, interrupted: bool = False
) -> Estimate:
    edges, size = chain.edges, len(scene.creatures)
    visits, lost = linear_solve.in_floats(edges, groups)
    error = (
        lost + visits[UNKNOWN] + sum(visits[n] for n, onward in enumerate(edges) if onward is None)
    )
    is_exact = chain.is_whole and not visits[UNKNOWN] and lost < 1e-13
    win = [0.0] * (len(scene.sides) + 1)
    drops = [0.0] * size
    fates = [[0.0] * len(chain.program.ruleset.fates) for _ in range(size)]
    rounds = float(scene.clock[state.ROUND] if scene.clock[state.PHASE] else 0)
    for payload, share in zip(chain.nodes, visits, strict=True):
        if is_ending(payload):
            win[payload[0][state.WINNER]] += share
            for index, stands in enumerate(standing_in(payload, size)):
                drops[index] += 0.0 if stands else share
        elif isinstance(payload, Fates):
            for index, own in enumerate(payload):
                fates[index] = [
                    so_far + share * met for so_far, met in zip(fates[index], own, strict=True)
                ]
        elif opens_round(payload):
            rounds += share
    rounds += bool(scene.clock[state.PHASE]) and not scene.clock[state.SLOT]
    exact = None
    if is_exact and fractions and len(edges) <= _MOST_NODES_IN_FRACTIONS:
        exact = _win_fractions(chain, groups, len(win))
        win = [float(share) for share in exact] if exact else win
    return Estimate(
        "exact" if is_exact else "bounded",
        tuple(min(share, 1.0) for share in win[:-1]),
        min(win[-1], 1.0),
        0.0 if is_exact else min(error, 1.0),
        rounds,
        tuple(min(share, 1.0) for share in drops),
        tuple(tuple(min(share, 1.0) for share in own) for own in fates),
        states=sum(payload.__class__ is tuple for payload in chain.nodes),
        win_fraction=tuple(exact[:-1]) if exact else None,
        interrupted=interrupted,
    )


def _win_fractions(chain: Chain, groups: Sequence[list[int]], count: int) -> list[Fraction] | None:
    """Only who wins is wanted here, so every ending leads straight to a node for its winner."""
    first = len(chain.edges)
    winners = {
        n: first + p[0][state.WINNER] % count for n, p in enumerate(chain.nodes) if is_ending(p)
    }
    edges = [e and (tuple(winners.get(t, t) for t in e[0]), e[1], e[2]) for e in chain.edges]
    fighting = [group for group in groups if group[0] not in winners]
    visits = linear_solve.in_fractions(
        [*edges, *[None] * count], [*fighting, *([first + n] for n in range(count))]
    )
    return visits[first:] if visits else None
