"""Solves a fight: exactly if its chain can be played out, or else to within a proved bound."""

from __future__ import annotations

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING

from attrs import evolve

from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.odds import last_round, linear_solve
from houserule.interpreter.odds.chain import Chain, Groups
from houserule.interpreter.odds.chains import with_chain
from houserule.interpreter.odds.distributions import TooBigError
from houserule.interpreter.odds.estimate import Estimate, Progress
from houserule.interpreter.odds.kernels import graph
from houserule.interpreter.odds.last_round import Flow
from houserule.interpreter.odds.proof import find_stalemates
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.state import Scene, Style

if TYPE_CHECKING:
    from houserule.interpreter.odds.optimal import Follower

_CLOSE_ENOUGH = 1e-13
# A chain that may be endless gets this far before a bound is settled for, in case it does end.
_SMALL = 1_500
# A `while` adds few nodes as it goes on, and each is slower to come to than the last.
_FAR_INTO_A_LOOP = 1e-24
# After so many plays, more digits are not worth the wait.
_LONG = 300_000
_FIRST_LOOK = 20_000
_FIRST_GUESS = 6_000


@contextmanager
def _no_collecting() -> Iterator[None]:
    """A chain in Python is millions of objects without cycles, so collecting only costs time."""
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
    scene: Scene,
    most_plays: int,
    worst_error: float,
    progress: Progress | None = None,
    fractions: bool = True,
    then: Callable[[Follower], None] | None = None,
) -> Estimate:
    """Raises TooBigError if the bound is still worse than `worst_error` after that many plays.

    If a side plays its best, `then` is given the choices that were found.
    """
    best = Style.BEST in scene.scenario.styles
    # A play costs time, and its node memory, in step with the number of creatures, or more.
    size = len(scene.creatures)
    most_plays = most_plays * 8 // max(8, size + 3 + size**2 // 40)

    def job(chain: Chain) -> Estimate:
        def pulse() -> None:
            if progress:
                progress(chain.plays, most_plays)

        try:
            while True:
                _explore(chain, most_plays, worst_error, pulse)
                if best:
                    if found := _solve_best(chain, most_plays, pulse, then):
                        return found
                elif chain.unplayed > worst_error:
                    raise TooBigError
                elif found := _solve(chain, most_plays, fractions):
                    return found
        except KeyboardInterrupt:
            # Until the choices are settled, nothing is known.
            return _unknown(chain) if best else _so_far(chain)

    found = with_chain(code, scene, size, job)
    if found.error > worst_error and not found.interrupted:
        raise TooBigError
    return found


def _explore(chain: Chain, most_plays: int, worst_error: float, pulse: Callable[[], None]) -> None:
    chain.wander(120)
    may_grow, has_choices = _may_grow(chain.code), Style.BEST in chain.scene.scenario.styles
    chain.explore(1e-9 if may_grow else 0.0, min(_FIRST_LOOK, most_plays), pulse)
    is_large = not chain.is_whole and chain.plays >= _FIRST_LOOK
    if is_large and _is_vast(chain, most_plays, may_grow and not has_choices):
        raise TooBigError
    # With choices, what is worth playing in an endless chain is only known once they are weighed.
    for wave in count(3) if not (may_grow and has_choices) else ():
        if chain.is_whole or chain.plays >= most_plays:
            return
        enough = _CLOSE_ENOUGH if chain.plays < _LONG else 10 * worst_error**2
        if may_grow and chain.unplayed < enough and chain.count > _SMALL:
            return
        if chain.code.unit.reachable.loops_freely and chain.unplayed < _FAR_INTO_A_LOOP:
            return
        chain.explore(0.1 ** (1.5 * wave) if may_grow or wave < 8 else 0.0, most_plays, pulse)


def _is_vast(chain: Chain, most_plays: int, may_grow: bool) -> bool:
    """Whether it looks too big to solve. The plays per state are from the shipped games."""
    guess = _states_at_least(chain, min(_FIRST_GUESS, most_plays // 40))
    if guess * 60 > most_plays:
        return True
    steps, plays = min(most_plays // 50, graph.MOST_WANDERED), 120 if may_grow else 30
    # A longer look raises the estimate, but not tenfold.
    is_close = steps > _FIRST_GUESS and 10 * guess * plays > most_plays
    return is_close and _states_at_least(chain, steps) * plays > most_plays


def _states_at_least(chain: Chain, steps: int) -> float:
    """Judged by how seldom random fights come to the same state twice (Chao's lower estimate)."""
    seen = Counter(Counter(visit.identity for visit in chain.wander(steps)).values())
    return sum(seen.values()) + seen[1] * (seen[1] - 1) / (2 * (seen[2] + 1))


def _may_grow(code: Specialised) -> bool:
    """Whether the fight might have no end of states."""
    reachable, ruleset = code.unit.reachable, code.unit.ruleset
    stores = [ruleset.stores[key] for key in reachable.incremented]
    unbounded = [state.stored(s.key) for s in stores if not (s.most or s.is_derived)]
    stacking = [state.holds(name) for name in reachable.traits() if state.stacks(ruleset, name)]
    is_written = not code.layout.written.isdisjoint((*unbounded, *stacking))
    piles_up = reachable.loops_freely or "fight" in reachable.waits
    return reachable.last_round == limits.ROUNDS or is_written or piles_up


def _solve(chain: Chain, most_plays: int, fractions: bool) -> Estimate | None:
    """None if the chain had to start over."""
    groups = chain.groups()
    found = find_stalemates(chain, groups, most_plays)
    if found is None:
        return None
    for node, ending in found.draws.items():
        chain.call_off(node, ending)
    groups = chain.groups() if found.draws or found.has_endless else groups
    counts_rounds = chain.code.unit.reachable.last_round == limits.ROUNDS
    if (found.is_hopeless and not chain.is_under_way) or (
        not found.draws and (counts_rounds or last_round.is_out_of_reach(chain, groups, most_plays))
    ):
        flow: Flow | None = last_round.pour(chain, groups, most_plays)
    else:
        flow = last_round.pour_by_rounds(chain, most_plays)
    if flow is None:
        return None
    is_timeless = flow.at_the_limit < graph.NEGLIGIBLE and not found.has_endless
    return _estimate(chain, flow, groups if fractions and is_timeless else None)


def _solve_best(
    chain: Chain,
    most_plays: int,
    pulse: Callable[[], None],
    then: Callable[[Follower], None] | None,
) -> Estimate | None:
    from houserule.interpreter.odds.optimal import Follower, settle_choices

    gap = settle_choices(chain, chain.scene.scenario.best_side, most_plays, pulse)
    found = _solve(chain, most_plays, fractions=False)
    if found and then:
        then(Follower(chain))
    if found and gap > graph.NEGLIGIBLE:
        return evolve(found, method="bounded", error=max(found.error, gap))
    return found


def _so_far(chain: Chain) -> Estimate:
    """After an interruption. If the fight may last until the limit, nothing is known yet."""
    groups, plays = chain.groups(), chain.plays // 8
    if last_round.is_out_of_reach(chain, groups, plays):
        return _estimate(chain, last_round.pour(chain, groups, plays), None, interrupted=True)
    return _unknown(chain)


def _unknown(chain: Chain) -> Estimate:
    nothing = Flow(chain.new_array(chain.count, 0.0), 1.0, 0.0)
    return _estimate(chain, nothing, None, interrupted=True)


def _estimate(
    chain: Chain, flow: Flow, groups: Groups | None, interrupted: bool = False
) -> Estimate:
    """With `groups`, it gives fractions too if that is cheap."""
    visits, size = chain.view(flow.visits, chain.count, 0.0), chain.size
    error = flow.lost + visits[graph.UNKNOWN] + chain.total(graph.UNPLAYED, flow.visits)
    is_exact = chain.is_whole and not visits[graph.UNKNOWN] and flow.lost < graph.NEGLIGIBLE
    win, drops = [0.0] * (len(chain.scene.sides) + 1), [0.0] * size
    winners = {}
    for node in chain.of_kind(graph.ENDING):
        winners[node], standing = chain.ending(node)
        win[winners[node]] += visits[node]
        for index in (index for index, stands in enumerate(standing) if not stands):
            drops[index] += visits[node]
    width = len(chain.code.unit.ruleset.fates)
    fates = [0.0] * (size * width)
    measures = defaultdict[int, float](float)
    for node in chain.of_kind(graph.FATES):
        if chain.scene.scenario.is_measured and visits[node]:
            measures[chain.measure(node)] += visits[node]
        fates = [s + visits[node] * met for s, met in zip(fates, chain.fates(node), strict=True)]
    exact = None
    if is_exact and groups and chain.count <= graph.MOST_IN_FRACTIONS:
        exact = _win_fractions(chain, chain.listed(groups), winners, len(win))
        win = [float(share) for share in exact] if exact else win
    win, drops, fates = ([min(share, 1.0) for share in each] for each in (win, drops, fates))
    return Estimate(
        "exact" if is_exact else "bounded",
        tuple(win[:-1]),
        win[-1],
        0.0 if is_exact else min(error, 1.0),
        flow.rounds,
        tuple(drops),
        tuple(tuple(fates[index * width : (index + 1) * width]) for index in range(size)),
        states=chain.run(graph.count_of, chain.count, chain.arrays.kinds, graph.STATE),
        win_fraction=tuple(exact[:-1]) if exact else None,
        interrupted=interrupted,
        measures=tuple((value, min(share, 1.0)) for value, share in sorted(measures.items())),
    )


def _win_fractions(
    chain: Chain, groups: list[list[int]], winners: dict[int, int], count: int
) -> list[Fraction] | None:
    """Only who wins is wanted here, so every ending leads straight to a node for its winner."""
    first = chain.count
    moved = {node: first + winner % count for node, winner in winners.items()}
    after = {*chain.of_kind(graph.AFTERMATH | graph.FATES)}
    own = (None if node in after else chain.edges(node) for node in range(first))
    edges = [e and (tuple(moved.get(t, t) for t in e[0]), e[1], e[2]) for e in own]
    fighting = [group for group in groups if group[0] not in after]
    ends = ([first + side] for side in range(count))
    visits = linear_solve.in_fractions([*edges, *[None] * count], [*fighting, *ends])
    return visits[first:] if visits else None
