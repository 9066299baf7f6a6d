"""A fight as a Markov chain, found by playing each state forward in every way that the dice allow.

A node is the start, a state between slots, a place in the middle of a slot where walks meet, the
state at the end of the fighting, or a final outcome. The likeliest nodes are played first, so that
if the chain is endless or too big, what is left unplayed is as unlikely as can be.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from math import lcm
from typing import Any

from houserule.dsl.model.declarations import Ruleset
from houserule.interpreter import state
from houserule.interpreter.compiler import loop
from houserule.interpreter.compiler.unit import Mode
from houserule.interpreter.odds.distributions import TOO_FAR, TooBigError
from houserule.interpreter.odds.enumerate import Meeting, RandomWalk, Walk
from houserule.interpreter.odds.state_key import Freezer, Frozen, NeededError, Thawed
from houserule.interpreter.runtime.loop import PARTS, Fight
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.state import Scene

START, UNKNOWN = 0, 1
# Where a node leads: the other nodes, a weight for each, and the total of the weights.
Edges = tuple[tuple[int, ...], tuple[int, ...], int]


class Fates(tuple[tuple[bool, ...], ...]):
    """A final outcome: for each creature of the line-up, which of the game's fates are its."""


class Chain:
    def __init__(self, ruleset: Ruleset, scene: Scene) -> None:
        self.program = Program.for_scene(
            ruleset, scene, Mode.BRANCHING, PARTS | {"fates": loop.fates}
        )
        self.plays = 0
        self.least = 0.0
        self._fight = Fight(self.program)
        self._freezer = Freezer(self.program)
        self._walk = self.program.globals["WALK"] = Walk(
            self._freezer.freeze_whole, self.program.rows
        )
        self._first = self.program.rows[1:]
        self._start_over()

    def _start_over(self) -> None:
        self._freezer.forget()
        # For each node: a state or outcome; or for a meeting, a state and the dice that lead on.
        self.nodes: list[Any] = [None, None]
        self.edges: list[Edges | None] = [None, ((), (), 1)]
        self._numbers: dict[Hashable, int] = {}
        # Roughly how likely each node is, not counting the ways round and back to it.
        self._reach = [1.0, 0.0]
        self._waiting = [START]

    @property
    def unplayed(self) -> float:
        """About how likely a fight is to come to a node that has not been played."""
        return sum(self._reach[node] for node in self._waiting)

    @property
    def is_whole(self) -> bool:
        return not self._waiting

    def explore(
        self, least: float, most_plays: int, pulse: Callable[[], None] = lambda: None
    ) -> None:
        """Play the nodes that are at least that likely, and those that they lead to."""
        self.least = least
        with self.program.guarded():
            while True:
                try:
                    return self._explore(least, most_plays, pulse)
                except NeededError:
                    self._start_over()

    def _explore(self, least: float, most_plays: int, pulse: Callable[[], None]) -> None:
        waiting, reach = self._waiting, self._reach
        try:
            for count, node in enumerate(waiting):
                if self.plays >= most_plays:
                    break
                if reach[node] >= least or is_ending(self.nodes[node]):
                    self._expand(node)
                if not count % 1024:
                    pulse()
        finally:
            waiting[:] = [node for node in waiting if self.edges[node] is None]

    def _player(self, origin: Frozen | None) -> Callable[[], Any]:
        """What plays one step from a state, or from the start."""
        freezer, fight, clock = self._freezer, self._fight, self.program.clock
        thawed: Thawed = freezer.start if origin is None else freezer.thaw(origin)
        restore, freeze = freezer.restore, freezer.freeze
        idle = thawed.clock[state.PHASE] == state.IDLE
        advance = fight.open if idle else fight.step

        def step() -> Frozen:
            restore(thawed)
            if (winner := advance()) is not None:
                clock[state.SLOT :] = 0, state.IDLE, winner, 0
            return freeze()

        def end() -> Fates:
            restore(thawed)
            fight.close(clock[state.WINNER])
            return Fates(map(self.program["fates"], self._first))

        return end if origin is not None and idle else step

    def _expand(self, node: int) -> None:
        payload = self.nodes[node]
        origin, thrown = payload if payload.__class__ is list else (payload, ())
        numbers = self._numbers
        ways = []
        for result, weight, total in self._walk.every_way(self._player(origin), thrown):
            key = result.key if result.__class__ is Meeting else result
            target = numbers.get(key) if result is not TOO_FAR else UNKNOWN
            ways.append(
                (self._add(key, result, origin) if target is None else target, weight, total)
            )
        self.plays += len(ways)
        whole = lcm(*{total for _, _, total in ways})
        weights: dict[int, int] = {}
        for target, weight, total in ways:
            weights[target] = weights.get(target, 0) + weight * (whole // total)
        reach = self._reach
        for target, weight in weights.items():
            reach[target] += reach[node] * (weight / whole)
        self.edges[node] = tuple(weights), tuple(weights.values()), whole

    def _add(self, key: Hashable, result: Any, origin: Frozen | None) -> int:
        is_final = result.__class__ is Fates
        if result.__class__ is tuple:
            self._freezer.check(result)
        node = self._numbers[key] = len(self.nodes)
        self.nodes.append([origin, result.thrown] if result.__class__ is Meeting else result)
        self.edges.append(((), (), 1) if is_final else None)
        self._reach.append(0.0)
        if not is_final:
            self._waiting.append(node)
        return node

    def call_off(self, nodes: list[int]) -> None:
        """End the fight as a draw at each of these states."""
        freezer = self._freezer
        try:
            for node in nodes:
                freezer.restore(freezer.thaw(self.nodes[node]))
                self.program.clock[state.SLOT :] = 0, state.IDLE, state.NO_WINNER, 0
                ending = freezer.freeze()
                target = self._numbers.get(ending) or self._add(ending, ending, None)
                self.edges[node] = (target,), (1,), 1
                self.nodes[node] = None
        except NeededError:
            self._start_over()

    def wander(self, steps: int) -> Iterator[Frozen]:
        """The states of fights played at random. This finds most of what must be kept, cheaply."""
        self.program.globals["WALK"] = RandomWalk()
        now: Any = None
        try:
            with self.program.guarded():
                for _ in range(steps):
                    try:
                        now = self._player(now)()
                        if now.__class__ is Fates:
                            now = None
                        else:
                            self._freezer.check(now)
                            yield now
                    except NeededError:
                        now = None
                        self._start_over()
        finally:
            self.program.globals["WALK"] = self._walk


def is_ending(payload: Any) -> bool:
    """Whether a node is the state as the fighting stops, before its aftermath."""
    return payload.__class__ is tuple and payload[0][state.PHASE] == state.IDLE


def opens_round(payload: Any) -> bool:
    return payload.__class__ is tuple and payload[0][state.SLOT] == 0 and not is_ending(payload)


def can_end(ruleset: Ruleset, scene: Scene, most_plays: int) -> bool:
    """False only if it is proved that no fall of the dice ends the fight."""
    chain = Chain(ruleset, scene)
    try:
        if any(map(is_ending, chain.wander(100))):
            return True
        while (
            not chain.is_whole and chain.plays < most_plays and not any(map(is_ending, chain.nodes))
        ):
            chain.explore(0.0, min(most_plays, 2 * chain.plays + 200))
    except TooBigError:
        return True
    return not chain.is_whole or any(map(is_ending, chain.nodes))
