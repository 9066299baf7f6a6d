"""A fight as a Markov chain, found by playing each state forward in every way that the dice allow.

A node is the start, a state between slots, a place in the middle of a slot where walks meet, the
state at the end of the fighting, or a final outcome. The likeliest nodes are played first, so that
if the chain is endless or too big, what is left unplayed is as unlikely as can be.

Each back end builds the same chain, with the same numbers for its nodes, in the arrays that
`kernels/graph.py` works on. An array is a list in Python, and an address in WebAssembly.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from houserule.interpreter import state
from houserule.interpreter.odds.kernels import graph
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.state import Scene

Array = Any
# Where a node leads: the other nodes, a weight for each, and the total of the weights.
Edges = tuple[tuple[int, ...], tuple[int, ...], int]


class Visit(NamedTuple):
    """A state that a fight played at random came to."""

    identity: Hashable
    kind: int
    standing: Hashable


class Arrays(NamedTuple):
    first: Array
    last: Array
    targets: Array
    chances: Array
    kinds: Array
    # Roughly how likely each node is, not counting the ways round and back to it.
    reach: Array


class Groups(NamedTuple):
    size: int
    order: Array
    starts: Array


class Chain(ABC):
    def __init__(self, code: Specialised, scene: Scene, size: int) -> None:
        """What is reported is about the first `size` creatures."""
        self.code, self.scene, self.size = code, scene, size
        self.is_under_way = scene.clock[state.PHASE] != state.IDLE
        self.first_round = scene.clock[state.ROUND] if self.is_under_way else 0

    # ------------------------------------------------------------ Building it

    @property
    @abstractmethod
    def plays(self) -> int:
        """The work so far: one for each play of a step, and more for a long one."""

    @property
    @abstractmethod
    def count(self) -> int:
        """Of nodes."""

    @property
    @abstractmethod
    def is_whole(self) -> bool: ...

    @abstractmethod
    def explore(
        self, least: float, most_plays: int, pulse: Callable[[], None] | None = None
    ) -> None:
        """Play the nodes that are at least that likely, and those that they lead to.

        It starts on no node after `most_plays`, and raises TooBigError if one goes on far past
        that.
        """

    @abstractmethod
    def wander(self, steps: int) -> list[Visit]:
        """Play fights at random. This finds most of what must be kept in a state, cheaply."""

    @abstractmethod
    def add_draws(self, nodes: Sequence[int], most_plays: int) -> list[int] | None:
        """For each state, the node where the fight is a draw there, with its aftermath played.

        Nothing leads to those yet. None if the chain had to start over.
        """

    @abstractmethod
    def call_off(self, node: int, ending: int) -> None:
        """Make a stalemate lead straight to its draw."""

    # ------------------------------------------------------------ Reading it

    @abstractmethod
    def follow(self, node: int, script: Sequence[int]) -> tuple[int, int]:
        """Where a node that has been played leads, and how many throws it takes to get there.

        The script has the index of each throw's outcome, as `distributions` lists them.
        """

    @abstractmethod
    def edges(self, node: int) -> Edges | None:
        """With exact weights. None if it has not been played."""

    @abstractmethod
    def ending(self, node: int) -> tuple[int, tuple[bool, ...]]:
        """Who has won there, and who stands."""

    @abstractmethod
    def fates(self, node: int) -> Sequence[bool]:
        """For each creature in turn, whether it meets each of the game's fates."""

    @abstractmethod
    def measure(self, node: int) -> int:
        """What the scenario measures, at a node that has fates. 0 if it measures nothing."""

    @property
    @abstractmethod
    def arrays(self) -> Arrays: ...

    @abstractmethod
    def new_array(self, size: int, zero: float = 0) -> Array: ...

    @abstractmethod
    def view(self, array: Array, size: int, zero: float = 0) -> Any:
        """A sequence through which its first items can be read and written."""

    @abstractmethod
    def run(self, kernel: Callable[..., Any], *args: Any) -> Any: ...

    def total(self, kind: int, shares: Array) -> float:
        return float(self.run(graph.total, self.count, self.arrays.kinds, kind, shares))

    def of_kind(self, kind: int) -> list[int]:
        size = self.run(graph.count_of, self.count, self.arrays.kinds, kind)
        self.run(graph.select, self.count, self.arrays.kinds, kind, found := self.new_array(size))
        return list(self.view(found, size))

    @property
    def unplayed(self) -> float:
        """About how likely a fight is to come to a node that has not been played."""
        return self.total(graph.UNPLAYED, self.arrays.reach)

    def successors(self) -> Callable[[int], Sequence[int]]:
        """For as long as no node is added."""
        arrays, count = self.arrays, self.count
        first, last = self.view(arrays.first, count), self.view(arrays.last, count)
        targets = self.view(arrays.targets, max(last))
        return lambda node: targets[first[node] : last[node] : 2]

    def groups(self, cut: int = 0) -> Groups:
        first, last, targets, _, kinds, _ = self.arrays
        order, starts = self.new_array(self.count), self.new_array(self.count + 1)
        with self.scratch():
            work = self.new_array(self.count), self.new_array(4 * self.count)
            edges = first, last, targets
            size = self.run(graph.find_groups, self.count, *edges, kinds, cut, order, starts, *work)
        return Groups(size, order, starts)

    def listed(self, groups: Groups) -> list[list[int]]:
        """Upstream first."""
        starts = self.view(groups.starts, groups.size + 1)
        order = self.view(groups.order, starts[groups.size])
        return [list(order[starts[at] : starts[at + 1]]) for at in reversed(range(groups.size))]

    def scratch(self) -> AbstractContextManager[None]:
        """The arrays that are made inside are not needed after."""
        return nullcontext()


def overrun(most_plays: int) -> int:
    """The most that finishing the node in hand may bring the plays to."""
    return most_plays + most_plays // 4 + 250_000
