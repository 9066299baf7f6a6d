"""Where everything lies in a module's memory.

Rows come first, so that a creature's address is its number times the stride, and nobody's is 0. A
cell has 8 bytes. A table lies in its row: how many entries it has, and then room for a fixed
number. A list is its length, how many items it has room for, and the items.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from houserule.dsl.text import limits
from houserule.interpreter.backends.faults import TableFullError
from houserule.interpreter.passes.layout import Layout
from houserule.interpreter.state import Cell, Column

CELL = 8
LIST_HEAD = 2 * CELL
PAGE = 65_536
MOST_ARGUMENTS = 16
MOST_POLICY = 1 << 20

# The places in the block of registers, after those of the clock.
STEP_LIMIT, ROW_COUNT, SIDE_COUNT = 5, 6, 7

_BYTES_FOR_ROWS = 64 << 20
_ARENA = 32 << 20
# Each call under way notes its site here.
_SITES = 8 << 10
_LIST_OF_EVERYONE = LIST_HEAD + CELL * limits.CREATURES
# The generator's words twice over, and then as they are drawn.
_GENERATOR = 4 * 4 * 624


class MemoryMap:
    def __init__(self, layout: Layout, is_table: Callable[[Column], bool], entries: int) -> None:
        self.layout, self.entries = layout, entries
        self.tables = {column for column in layout.places if is_table(column)}
        self.offsets: dict[Column, int] = {}
        size = 0
        for column in layout.places:
            self.offsets[column] = size
            size += CELL * self.width(column)
        # Rows are copied 16 bytes at a time.
        self.stride = size + size % 16
        wanted = limits.ARRIVALS if layout.lineup_changes else limits.CREATURES
        self.most_rows = min(wanted + 1, _BYTES_FOR_ROWS // self.stride)
        self.most_sides = min(limits.CREATURES + 1, self.most_rows)
        self.end = self.stride * self.most_rows
        self.game = self.reserve(self.stride)
        self.sides = self.reserve(self.stride * self.most_sides)
        self.registers = self.reserve(8 * CELL)
        self.lineup, self.order = self.reserve(_LIST_OF_EVERYONE), self.reserve(_LIST_OF_EVERYONE)
        self.generator, self.sites = self.reserve(_GENERATOR), self.reserve(_SITES)
        self.arguments = self.reserve(CELL * MOST_ARGUMENTS)
        self.policy = self.reserve(CELL * MOST_POLICY)
        self.arena = self.reserve(_ARENA)
        self.arena_end = self.end
        # What is to be in memory from the start, by its address.
        self.data: dict[int, list[int]] = {}

    def width(self, column: Column) -> int:
        return 1 + 2 * self.entries if column in self.tables else 1

    def reserve(self, size: int) -> int:
        address, self.end = self.end, self.end + size + -size % 16
        return address

    def constant(self, words: list[int]) -> int:
        address = self.reserve(CELL * len(words))
        self.data[address] = words
        return address

    def words_of_table(self, table: Sequence[int]) -> list[int]:
        if len(table) > 2 * self.entries:
            raise TableFullError
        return [len(table) // 2, *table, *[0] * (2 * self.entries - len(table))]

    def words_of_row(self, row: Iterable[Any]) -> list[int]:
        words: list[int] = []
        for cell in row:
            words += self.words_of_table(cell) if isinstance(cell, tuple) else (cell,)
        return words + [0] * (self.stride // CELL - len(words))

    def cells_of(self, words: Sequence[int]) -> Iterator[Cell]:
        for column, offset in self.offsets.items():
            at = offset // CELL
            yield (
                tuple(words[at + 1 : at + 1 + 2 * words[at]])
                if column in self.tables
                else words[at]
            )


def words_of_list(items: Sequence[int]) -> list[int]:
    return [len(items), len(items), *items]
