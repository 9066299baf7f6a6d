"""Builds the chain of a fight in WebAssembly. The work is in `kernels/exploring.py`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from houserule.interpreter import state
from houserule.interpreter.backends.faults import OutOfRoomError
from houserule.interpreter.backends.wasm import dice
from houserule.interpreter.backends.wasm.memory_map import CELL, MemoryMap, words_of_list
from houserule.interpreter.odds import distributions
from houserule.interpreter.odds.chain import Array, Arrays, Chain, Edges, Visit, overrun
from houserule.interpreter.odds.distributions import TOO_FAR
from houserule.interpreter.odds.kernels import branching, exploring, graph, keys, saving, values
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.runtime.native import Driver, NativeProgram, RestartError
from houserule.interpreter.runtime.rows import Rows
from houserule.interpreter.state import Column, Scene, Style

_PLAYS_BETWEEN_PULSES = 500_000
# Fewer nodes or plays than this take no time, and so need no thread of their own.
_BRIEF = 20_000


def _lists_of_words(code: Specialised, memory: MemoryMap) -> dict[str, int]:
    def words(columns: Iterable[Column]) -> int:
        starts = ((memory.offsets[column] // CELL, memory.width(column)) for column in columns)
        found = sorted(at for start, width in starts for at in range(start, start + width))
        return memory.constant(words_of_list(found))

    written, places = code.layout.written, code.layout.places
    lasting = {column for column in written if not state.is_transient(column)}
    return {
        "DROPPABLE": words(code.droppable),
        "ALWAYS_KEPT": words(lasting - code.droppable),
        "FIXED": words(places.keys() - lasting),
        "WRITTEN": words(written),
        "EVERY_WORD": words(places),
        "PLACE_AT": memory.offsets[state.PLACE] // CELL,
        "GONE_AT": memory.offsets[state.GONE] // CELL,
        "READS_SLOT": code.unit.reads_slot,
    }


_CALLED = (
    *(exploring.prepare_chain, exploring.start_over, exploring.explore, exploring.add_draws),
    *(exploring.call_off, exploring.begin_wandering, exploring.wander),
    *(graph.total, graph.count_of, graph.select, graph.find_groups, graph.mark_endless),
    *(graph.pour, graph.pour_by_rounds),
)
DRIVER = Driver(
    (graph, saving, keys, branching, exploring),
    tuple(each.__name__ for each in _CALLED),
    enumerates=True,
    constants=_lists_of_words,
)
_CHOOSING = DRIVER._replace(
    modules=(*DRIVER.modules, values),
    exports=(
        *DRIVER.exports,
        *(f.__name__ for f in (exploring.follow, values.optimise, values.raise_to, values.settle)),
    ),
)


class NativeChain(Chain):
    def __init__(self, code: Specialised, scene: Scene, size: int) -> None:
        super().__init__(code, scene, size)
        driver = _CHOOSING if Style.BEST in scene.scenario.styles else DRIVER
        self._program = NativeProgram(code, driver, {"outcomes_from_host": self._outcomes})
        self._machine, rows = self._program.machine, Rows(code)
        rows.load(scene)
        self._program.load(rows)
        self._tables: dict[tuple[int, ...], int] = {}
        # Those that have been read since a node was last added.
        self._globals: dict[str, int] = {}
        self._program.call("prepare_chain", self.is_under_way, size)

    def release(self) -> None:
        """A large one is dropped, to give its memory back."""
        if self.plays < _BRIEF:
            self._program.release()

    def _outcomes(self, *dice_and_cut: int) -> int:
        """The address of a table as `kernels/branching.py` describes it."""
        if dice_and_cut not in self._tables:
            *handful, with_faces, cut = dice_and_cut
            cut_or_none = None if cut == dice.NO_CUT else cut
            found = (
                distributions.faces(*handful)
                if with_faces
                else distributions.sums(*handful, cut_or_none)
            )
            words = [len(found.values), found.total * (found.total <= branching.MOST_EXACT)]
            lists = [each or () for each in found.values] if with_faces else []
            at = len(words) + 3 * len(found.values)
            table = self.new_array(at + sum(2 + len(each) for each in lists))
            for value in found.values:
                total = (
                    branching.TOO_FAR if value is TOO_FAR else sum(value) if with_faces else value
                )
                words += total, 0, table + CELL * at
                at += 2 + len(value or ()) if with_faces else 0
            self._machine.write(
                table, [*words, *(w for each in lists for w in words_of_list(each))]
            )
            chances = self.view(table, len(words), 0.0)
            for index, chance in enumerate(found.chances):
                chances[3 + 3 * index] = chance
            self._tables[dice_and_cut] = table
        return self._tables[dice_and_cut]

    def _succeeds(self, name: str, *args: float, is_long: bool = True) -> Any:
        """What the kernel gives, or None if the chain had to start over."""
        self._globals.clear()
        try:
            result = self._program.call(name, *args, is_long=is_long)
        except RestartError:
            self._tables.clear()
            self._program.call("start_over")
            return None
        return True if result is None else result

    @property
    def plays(self) -> int:
        return int(self._machine["plays"])

    @property
    def count(self) -> int:
        return self._global("count")

    @property
    def is_whole(self) -> bool:
        return not self._machine["unplayed_count"]

    def explore(
        self, least: float, most_plays: int, pulse: Callable[[], None] | None = None
    ) -> None:
        while not self._explore(least, most_plays, pulse):
            pass

    def _explore(self, least: float, most_plays: int, pulse: Callable[[], None] | None) -> bool:
        self._machine["position"] = 0
        while (plays := self.plays) < most_plays:
            until = min(most_plays, plays + _PLAYS_BETWEEN_PULSES)
            is_done = self._succeeds("explore", least, until, overrun(most_plays))
            if is_done is None or is_done:
                return bool(is_done)
            if pulse:
                pulse()
        return True

    def wander(self, steps: int) -> list[Visit]:
        visits = self._machine["wander_visits"]
        self._program.call("begin_wandering")
        while not self._succeeds("wander", min(steps, graph.MOST_WANDERED), is_long=steps > _BRIEF):
            pass
        words = self.view(visits + CELL, 3 * self.view(visits, 1)[0]).tolist()
        return list(map(Visit, words[::3], words[1::3], words[2::3]))

    def add_draws(self, nodes: Sequence[int], most_plays: int) -> list[int] | None:
        self._machine.write(found := self.new_array(len(nodes)), nodes)
        if self._succeeds("add_draws", found, len(nodes)) and self._explore(
            float("inf"), most_plays, None
        ):
            return list(self.view(found, len(nodes)))
        return None

    def call_off(self, node: int, ending: int) -> None:
        self._program.call("call_off", node, ending)

    def follow(self, node: int, script: Sequence[int]) -> tuple[int, int]:
        # The buffer for the edges of the node in hand is free between explorations.
        self._machine.write(address := self._global("ways"), words_of_list(script))
        return self._program.call("follow", node, address), self.view(address, 1)[0]

    def _global(self, name: str) -> int:
        if name not in self._globals:
            self._globals[name] = self._machine[name]
        return self._globals[name]

    def _item(self, array: str, node: int) -> int:
        return int(self.view(self._global(array) + CELL * node, 1)[0])

    def edges(self, node: int) -> Edges | None:
        if self._item("kinds", node) & graph.UNPLAYED:
            return None
        first, last = self._item("first", node), self._item("last", node)
        whole = self._item("wholes", node) if last else 1
        if not whole:
            # The weights are too large for a chance to tell them, so only Python has them.
            raise OutOfRoomError
        chances = self.view(CELL * first, last - first, 0.0)[1::2]
        targets = tuple(self.view(CELL * first, last - first)[::2])
        return targets, tuple(round(chance * whole) for chance in chances), whole

    def _key(self, node: int, size: int) -> bytes:
        words = self.view(
            self._item("records", node) + exploring.KEY_AT, (keys.HEAD + size) // CELL + 1
        )
        return bytes(words)[: keys.HEAD + size]

    def ending(self, node: int) -> tuple[int, tuple[bool, ...]]:
        key = self._key(node, self.size)
        result = (int.from_bytes(key[1:3], "little") & 0xFFF) - 2
        return result, tuple(map(bool, key[keys.HEAD :]))

    def fates(self, node: int) -> Sequence[bool]:
        size = self.size * len(self.code.unit.ruleset.fates)
        return tuple(map(bool, self._key(node, size)[keys.HEAD :]))

    def measure(self, node: int) -> int:
        if not self.scene.scenario.is_measured:
            return 0
        size = self.size * len(self.code.unit.ruleset.fates)
        return int.from_bytes(self._key(node, size + 1 + CELL)[-CELL:], "little", signed=True)

    @property
    def arrays(self) -> Arrays:
        first, last, kinds, reach = map(self._global, ("first", "last", "kinds", "reach"))
        return Arrays(first, last, 0, 0, kinds, reach)

    def new_array(self, size: int, zero: float = 0) -> Array:
        return self._program.call("allocate_cleared", CELL * size)

    def view(self, array: Array, size: int, zero: float = 0) -> Any:
        return self._machine.view(array, size, "d" if isinstance(zero, float) else "q")

    def run(self, kernel: Callable[..., Any], *args: Any) -> Any:
        return self._program.call(kernel.__name__, *args, is_long=self.count > _BRIEF)

    @contextmanager
    def scratch(self) -> Iterator[None]:
        top = self._machine["heap_top"]
        yield
        self._machine["heap_top"] = top
