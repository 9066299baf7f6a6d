"""Solves a fight: exactly if its chain can be played out, or else to within a proved bound."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from houserule.dsl.analysis.graphs import components
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.odds import last_round, linear_solve
from houserule.interpreter.odds.chain import (
    START,
    UNKNOWN,
    Chain,
    Edges,
    Fates,
    is_ending,
    opens_round,
    successors,
)
from houserule.interpreter.odds.distributions import TooBigError
from houserule.interpreter.odds.estimate import Estimate, Progress
from houserule.interpreter.odds.proof import find_stalemates
from houserule.interpreter.odds.state_key import standing_in
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.runtime.program import Program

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
    code: Specialised,
    most_plays: int,
    worst_error: float,
    progress: Progress | None = None,
    fractions: bool = True,
) -> Estimate:
    """Raises TooBigError if the bound is still worse than `worst_error` after that many plays."""
    chain = Chain(code, code.scene)
    # A play costs time, and its node memory, in step with the number of creatures, or more.
    size = chain.size
    most_plays = most_plays * 8 // max(8, size + 3 + size**2 // 40)

    def pulse() -> None:
        if progress:
            progress(chain.plays, most_plays)

    try:
        flow = None
        while flow is None:
            _explore(chain, most_plays, pulse)
            if chain.unplayed > worst_error:
                raise TooBigError
            flow = _flow(chain, code.scene, most_plays)
    except KeyboardInterrupt:
        flow = _flow_so_far(chain, code.scene)
        return _estimate(chain, flow, code.scene, fractions=False, interrupted=True)
    found = _estimate(chain, flow, code.scene, fractions)
    if found.error > worst_error:
        raise TooBigError
    return found


def _explore(chain: Chain, most_plays: int, pulse: Callable[[], None]) -> None:
    for _ in chain.wander(120):
        pass
    may_grow = _may_grow(chain.program)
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


def _may_grow(program: Program) -> bool:
    """Whether the fight might have no end of states."""
    reachable, ruleset = program.reachable, program.ruleset
    stores = [ruleset.stores[key] for key in reachable.incremented]
    unbounded = [state.stored(s.key) for s in stores if not (s.most or s.is_derived)]
    stacking = [state.holds(name) for name in reachable.traits() if state.stacks(ruleset, name)]
    is_written = not program.layout.written.isdisjoint((*unbounded, *stacking))
    return reachable.last_round == limits.ROUNDS or is_written


class _Flow(NamedTuple):
    """`visits` are to each node, on average. `lost` is what was not followed to any end."""

    edges: Sequence[Edges | None]
    visits: list[float]
    lost: float
    rounds: float
    # The groups of nodes, upstream first, if the limit on rounds plays no part.
    groups: list[list[int]] | None


def _groups(edges: Sequence[Edges | None]) -> list[list[int]]:
    return list(components([START], successors(edges)))[::-1]


def _flow(chain: Chain, scene: state.Scene, most_plays: int) -> _Flow | None:
    """None if the chain had to start over."""
    groups = _groups(chain.edges)
    found = find_stalemates(chain, groups)
    if found is None:
        return None
    edges = chain.edges
    if found.draws:
        edges = [
            ((found.draws[n],), (1,), 1) if n in found.draws else e for n, e in enumerate(edges)
        ]
        groups = _groups(edges)
    first = scene.clock[state.ROUND] if chain.is_under_way else 0
    is_hopeless = found.is_hopeless and not chain.is_under_way
    opening = [n for n, p in enumerate(chain.nodes) if opens_round(p) and n not in found.draws]
    has_clock = chain.program.reachable.last_round == limits.ROUNDS
    if is_hopeless or (
        not found.draws and (has_clock or last_round.is_out_of_reach(edges, groups, opening, first))
    ):
        visits, lost = linear_solve.in_floats(edges, groups)
        return _Flow(edges, visits, lost, first + sum(visits[n] for n in opening), groups)
    draws = chain.draws_at([node for node in opening if edges[node]])
    if draws is None:
        return None
    edges = [*edges, *chain.edges[len(edges) :]]
    timed = last_round.flow_by_rounds(edges, draws, found.draws, first, most_plays)
    is_timeless = timed.at_the_limit < last_round.NEGLIGIBLE and not found.has_endless
    return _Flow(edges, timed.visits, 0.0, timed.rounds, groups if is_timeless else None)


def _flow_so_far(chain: Chain, scene: state.Scene) -> _Flow:
    """Quickly, after an interruption: what may last until the limit counts as not known."""
    edges, first = chain.edges, scene.clock[state.ROUND] if chain.is_under_way else 0
    opening = [node for node, payload in enumerate(chain.nodes) if opens_round(payload)]
    if not last_round.is_out_of_reach(edges, groups := _groups(edges), opening, first):
        edges, groups = [None] * len(edges), [[START]]
    visits, lost = linear_solve.in_floats(edges, groups)
    return _Flow(edges, visits, lost, first + sum(visits[n] for n in opening), None)


def _estimate(
    chain: Chain, flow: _Flow, scene: state.Scene, fractions: bool, interrupted: bool = False
) -> Estimate:
    edges, visits, lost, rounds, groups = flow
    size = chain.size
    error = (
        lost + visits[UNKNOWN] + sum(visits[n] for n, onward in enumerate(edges) if onward is None)
    )
    is_exact = chain.is_whole and not interrupted and not visits[UNKNOWN] and lost < 1e-13
    win = [0.0] * (len(scene.sides) + 1)
    drops = [0.0] * size
    fates = [[0.0] * len(chain.program.ruleset.fates) for _ in range(size)]
    for payload, share in zip(chain.nodes, visits, strict=True):
        if is_ending(payload):
            win[payload[0].result] += share
            for index, stands in enumerate(standing_in(payload, size)):
                drops[index] += 0.0 if stands else share
        elif isinstance(payload, Fates):
            for index, own in enumerate(payload):
                fates[index] = [
                    so_far + share * met for so_far, met in zip(fates[index], own, strict=True)
                ]
    exact = None
    if is_exact and fractions and groups and len(edges) <= _MOST_NODES_IN_FRACTIONS:
        exact = _win_fractions(chain, edges, groups, len(win))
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


def _win_fractions(
    chain: Chain, edges: Sequence[Edges | None], groups: Sequence[list[int]], count: int
) -> list[Fraction] | None:
    """Only who wins is wanted here, so every ending leads straight to a node for its winner."""
    first = len(edges)
    winners = {n: first + p[0].result % count for n, p in enumerate(chain.nodes) if is_ending(p)}
    edges = [e and (tuple(winners.get(t, t) for t in e[0]), e[1], e[2]) for e in edges]
    fighting = [group for group in groups if group[0] not in winners]
    visits = linear_solve.in_fractions(
        [*edges, *[None] * count], [*fighting, *([first + n] for n in range(count))]
    )
    return visits[first:] if visits else None
