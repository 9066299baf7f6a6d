"""Builds the chain of a fight with the Python back end."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from math import lcm
from typing import Any

from houserule.interpreter import state
from houserule.interpreter.odds.chain import Array, Arrays, Chain, Edges, Visit, overrun
from houserule.interpreter.odds.distributions import TOO_FAR, TooBigError
from houserule.interpreter.odds.enumerate import Meeting, RandomWalk, Walk
from houserule.interpreter.odds.kernels import graph
from houserule.interpreter.odds.state_key import Key, NeededError, StateKeys, standing_in
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.runtime.loop import Fight
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.state import Scene

# About 1 GB, in a small fight.
_MOST_PLAYS = 2_600_000


class OutgrownError(TooBigError):
    """The chain needs more plays than this back end was to spend on it."""


class _Fates(tuple[Any, ...]):
    """They end with the measure."""


class PythonChain(Chain):
    def __init__(
        self, code: Specialised, scene: Scene, size: int, most_plays: int = _MOST_PLAYS
    ) -> None:
        super().__init__(code, scene, size)
        self.program = program = Program(code, code.enumerating)
        program.load(scene)
        self._plays, self._most_plays = 0, most_plays
        self._fight, self._keys = Fight(program), StateKeys(code, program)
        self._walk = program.globals["WALK"] = Walk(self._keys.whole_key, program.rows)
        self._first_rows = program.rows[1 : size + 1]
        self._start_over()

    def _start_over(self) -> None:
        # For each node: a state or outcome; or for a meeting, a state and the dice that lead on.
        self._nodes: list[Any] = [None, None]
        self._exact: list[Edges | None] = [None, ((), (), 1)]
        self._numbers: dict[Hashable, int] = {}
        self._unplayed = 1
        edges: list[float] = []
        self._arrays = Arrays([0, 0], [0, 0], edges, edges, [graph.UNPLAYED, 0], [1.0, 0.0])

    @property
    def plays(self) -> int:
        return self._plays

    @property
    def count(self) -> int:
        return len(self._nodes)

    @property
    def is_whole(self) -> bool:
        return not self._unplayed

    def explore(
        self, least: float, most_plays: int, pulse: Callable[[], None] | None = None
    ) -> None:
        while not self._explore(least, most_plays, pulse):
            self._start_over()

    def _explore(self, least: float, most_plays: int, pulse: Callable[[], None] | None) -> bool:
        reach = self._arrays.reach
        with self.program.guarded(), suppress(NeededError):
            for node, kind in enumerate(self._arrays.kinds):
                if self._plays >= most_plays:
                    break
                if kind & graph.UNPLAYED and (kind & graph.AFTERMATH or reach[node] >= least):
                    self._expand(node, min(overrun(most_plays), self._most_plays))
                    if pulse and not node % 1024:
                        pulse()
            return True
        return False

    def _player(self, origin: Key | None) -> Callable[[], Any]:
        """What plays one step from a state. From the start, that is the opening, if any."""
        keys, fight, counts = self._keys, self._fight, self.program.globals
        unpacked = keys.start if origin is None else keys.unpack(origin)
        restore, key = keys.restore, keys.key
        advance = fight.step if origin else fight.winner if self.is_under_way else fight.open
        result = origin[0].result if origin else state.UNDECIDED

        def play() -> Key | _Fates:
            restore(unpacked)
            counts["steps"] = counts["spent"] = 0
            if result != state.UNDECIDED:
                fight.close(result)
                fates = (met for row in self._first_rows for met in fight.fates(row))
                return _Fates((*fates, fight.measure() if fight.measure else 0))
            winner = advance()
            return key(state.UNDECIDED if winner is None else winner)

        return play

    def _cost(self) -> int:
        counts = self.program.globals
        return 1 + int(counts["spent"] + counts["steps"]) // graph.STEPS_IN_A_PLAY

    def _expand(self, node: int, most_plays: int) -> None:
        payload, numbers, arrays = self._nodes[node], self._numbers, self._arrays
        origin, thrown = payload if payload.__class__ is list else (payload, ())
        ways, chances = [], dict[int, float]()
        for result, chance, weight, total in self._walk.every_way(self._player(origin), thrown):
            target, key = graph.UNKNOWN, result.key if result.__class__ is Meeting else result
            if result is not TOO_FAR:
                target = numbers.get(key) or self._add(key, result, origin)
            self._plays += 1 if result is TOO_FAR else self._cost()
            if self._plays > most_plays:
                raise OutgrownError if most_plays == self._most_plays else TooBigError
            chances[target] = chances.get(target, 0.0) + chance
            ways.append((target, weight, total))
        for target, chance in chances.items():
            arrays.reach[target] += arrays.reach[node] * chance
        self._set_edges(
            node, chances, _exact(ways) if self.count <= graph.MOST_IN_FRACTIONS else None
        )
        arrays.kinds[node] |= graph.CHOICE * self._walk.is_choice

    def follow(self, node: int, script: Sequence[int]) -> tuple[int, int]:
        payload = self._nodes[node]
        origin, thrown = payload if payload.__class__ is list else (payload, ())
        result, used = self._walk.one_way(self._player(origin), thrown, script)
        return self._numbers[result.key if result.__class__ is Meeting else result], used

    def _set_edges(self, node: int, chances: dict[int, float], exact: Edges | None) -> None:
        first, last, edges, _, kinds, _ = self._arrays
        first[node] = len(edges)
        for edge in chances.items():
            edges += edge
        last[node], self._exact[node] = len(edges), exact
        self._unplayed -= bool(kinds[node] & graph.UNPLAYED)
        kinds[node] = graph.once_played(kinds[node])

    def _add(self, key: Hashable, result: Any, origin: Key | None) -> int:
        if result.__class__ is Meeting:
            is_aftermath = origin and origin[0].result != state.UNDECIDED
            kind = graph.UNPLAYED | (graph.AFTERMATH if is_aftermath else 0)
            result = [origin, result.thrown]
        else:
            kind = self._kind(result)
        node = self._numbers[key] = len(self._nodes)
        self._nodes.append(result)
        self._exact.append(((), (), 1) if kind == graph.FATES else None)
        self._unplayed += kind != graph.FATES
        first, last, _, _, kinds, reach = self._arrays
        for array, value in ((first, 0), (last, 0), (kinds, kind), (reach, 0.0)):
            array.append(value)
        return node

    def _kind(self, result: Key | _Fates) -> int:
        if isinstance(result, _Fates):
            return graph.FATES
        self._keys.check(result)
        moment: Any = result[0]
        if moment.result != state.UNDECIDED:
            return graph.ending(moment.result)
        return graph.UNPLAYED | graph.STATE | (0 if moment.slot else graph.BETWEEN_ROUNDS)

    def wander(self, steps: int) -> list[Visit]:
        self.program.globals["WALK"] = RandomWalk()
        visits: list[Visit] = []
        now: Any = None
        with self.program.guarded():
            while steps > 0:
                steps -= 1
                try:
                    now = self._player(now)()
                    kind = self._kind(now)
                except NeededError:
                    now = None
                    self._start_over()
                    continue
                steps -= self._cost() - 1
                if kind == graph.FATES:
                    now = None
                else:
                    visits.append(Visit(now, kind, standing_in(now, self.size)))
        self.program.globals["WALK"] = self._walk
        return visits

    def add_draws(self, nodes: Sequence[int], most_plays: int) -> list[int] | None:
        keys, found = self._keys, []
        with self.program.guarded(), suppress(NeededError):
            for node in nodes:
                keys.restore(keys.unpack(self._nodes[node]))
                ending = keys.key(state.NO_WINNER)
                found.append(self._numbers.get(ending) or self._add(ending, ending, None))
            if self._explore(float("inf"), most_plays, None):
                return found
        self._start_over()
        return None

    def call_off(self, node: int, ending: int) -> None:
        self._set_edges(node, {ending: 1.0}, ((ending,), (1,), 1))
        self._arrays.kinds[node] = graph.STATE | graph.STALEMATE

    def edges(self, node: int) -> Edges | None:
        return self._exact[node]

    def ending(self, node: int) -> tuple[int, tuple[bool, ...]]:
        return self._nodes[node][0].result, standing_in(self._nodes[node], self.size)

    def fates(self, node: int) -> Sequence[bool]:
        met: _Fates = self._nodes[node]
        return met[:-1]

    def measure(self, node: int) -> int:
        return int(self._nodes[node][-1])

    @property
    def arrays(self) -> Arrays:
        return self._arrays

    def new_array(self, size: int, zero: float = 0) -> Array:
        return [zero] * size

    def view(self, array: Array, size: int, zero: float = 0) -> Any:
        return array

    def run(self, kernel: Callable[..., Any], *args: Any) -> Any:
        return kernel(*args)


def _exact(ways: list[tuple[int, int, int]]) -> Edges:
    whole = lcm(*{total for _, _, total in ways})
    weights: dict[int, int] = {}
    for target, weight, total in ways:
        weights[target] = weights.get(target, 0) + weight * (whole // total)
    return tuple(weights), tuple(weights.values()), whole
