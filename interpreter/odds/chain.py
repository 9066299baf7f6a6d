"""A fight as a Markov chain, found by playing each state forward in every way that the dice allow.

A node is the start, a state between slots, a place in the middle of a slot where walks meet, the
state at the end of the fighting, or a final outcome. The likeliest nodes are played first, so that
if the chain is endless or too big, what is left unplayed is as unlikely as can be.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import lcm
from typing import Any

from houserule.interpreter import state
from houserule.interpreter.odds.distributions import TOO_FAR
from houserule.interpreter.odds.enumerate import Meeting, RandomWalk, Walk
from houserule.interpreter.odds.state_key import Key, NeededError, StateKeys
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.runtime.loop import Fight
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.state import Scene

START, UNKNOWN = 0, 1
# Where a node leads: the other nodes, a weight for each, and the total of the weights.
Edges = tuple[tuple[int, ...], tuple[int, ...], int]


class Fates(tuple[tuple[bool, ...], ...]):
    """A final outcome: for each creature of the line-up, which of the game's fates are its."""


class Chain:
    def __init__(self, code: Specialised, scene: Scene) -> None:
        """The scene is that of the code, or one that its fights can come to."""
        self.program = program = Program(code, code.enumerating)
        program.load(scene)
        self.size = len(code.scene.creatures)
        self.is_under_way = scene.clock[state.PHASE] != state.IDLE
        self.plays = 0
        self.least = 0.0
        # How many times all the nodes have been thrown away, since their keys left out too much.
        self.restarts = 0
        self._fight = Fight(program)
        self._keys = StateKeys(code, program)
        self._walk = program.globals["WALK"] = Walk(self._keys.whole_key, program.rows)
        self._first = program.rows[1 : self.size + 1]
        self._start_over()

    def _start_over(self) -> None:
        self.restarts += 1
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
                if reach[node] >= least or is_aftermath(self.nodes[node]):
                    self._expand(node)
                if not count % 1024:
                    pulse()
        finally:
            waiting[:] = [node for node in waiting if self.edges[node] is None]

    def _player(self, origin: Key | None) -> Callable[[], Any]:
        """What plays one step from a state. From the start, that is the opening if it is to come."""
        keys, fight = self._keys, self._fight
        unpacked = keys.start if origin is None else keys.unpack(origin)
        restore, key = keys.restore, keys.key
        advance = fight.step if origin else fight.winner if self.is_under_way else fight.open

        def step() -> Key:
            restore(unpacked)
            winner = advance()
            return key(state.UNDECIDED if winner is None else winner)

        def end() -> Fates:
            assert origin is not None
            restore(unpacked)
            fight.close(origin[0].result)
            return Fates(map(fight.fates, self._first))

        return end if is_ending(origin) else step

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

    def _add(self, key: Hashable, result: Any, origin: Key | None) -> int:
        is_final = result.__class__ is Fates
        if result.__class__ is tuple:
            self._keys.check(result)
        node = self._numbers[key] = len(self.nodes)
        self.nodes.append([origin, result.thrown] if result.__class__ is Meeting else result)
        self.edges.append(((), (), 1) if is_final else None)
        self._reach.append(0.0)
        if not is_final:
            self._waiting.append(node)
        return node

    def draws_at(self, nodes: list[int]) -> dict[int, int] | None:
        """For each state, the node where the fight is a draw there, with its aftermath played.

        Nothing leads to those yet. None if the chain had to start over.
        """
        keys, restarts, found = self._keys, self.restarts, {}
        try:
            for node in nodes:
                keys.restore(keys.unpack(self.nodes[node]))
                ending = keys.key(state.NO_WINNER)
                found[node] = self._numbers.get(ending) or self._add(ending, ending, None)
            with self.program.guarded():
                for node in self._waiting:
                    if self.edges[node] is None and is_aftermath(self.nodes[node]):
                        self._expand(node)
            self._waiting[:] = [node for node in self._waiting if self.edges[node] is None]
        except NeededError:
            self._start_over()
        return found if restarts == self.restarts else None

    def wander(self, steps: int) -> Iterator[Key]:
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
                            self._keys.check(now)
                            yield now
                    except NeededError:
                        now = None
                        self._start_over()
        finally:
            self.program.globals["WALK"] = self._walk


def is_ending(payload: Any) -> bool:
    """Whether a node is the state as the fighting stops, before its aftermath."""
    return payload.__class__ is tuple and payload[0].result != state.UNDECIDED


def is_aftermath(payload: Any) -> bool:
    return is_ending(payload[0] if payload.__class__ is list else payload)


def opens_round(payload: Any) -> bool:
    return payload.__class__ is tuple and payload[0].slot == 0 and not is_ending(payload)


def successors(edges: Sequence[Edges | None]) -> Callable[[int], tuple[int, ...]]:
    return lambda node: (edges[node] or ((),))[0]
