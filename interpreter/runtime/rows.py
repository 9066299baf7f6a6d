"""The state of a fight as compiled code keeps it: rows of cells, in the order of a layout."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.backends.faults import trap
from houserule.interpreter.backends.python.library import Row as Row
from houserule.interpreter.ir.operations import Fault
from houserule.interpreter.runtime.compiler import General, Specialised
from houserule.interpreter.state import Cell, Column, Scene, Sheet
from houserule.interpreter.state.sheets import sheet_of

Cells = tuple[Cell, ...]


class Snapshot(NamedTuple):
    """A state as this program keeps it, which is quicker to take than a scene."""

    creatures: tuple[Cells, ...]
    sides: tuple[Cells, ...]
    game: Cells
    clock: tuple[int, ...]


class Rows:
    """`rows[n]` is the creature with number n, and `rows[0]` is nobody. `line` is the line-up."""

    def __init__(self, code: General | Specialised) -> None:
        self.code, self.layout = code, code.layout
        self.unit, self.reachable = code.unit, code.unit.reachable
        self.ruleset, self.symbols = code.unit.ruleset, code.unit.symbols
        self.nobody: Row = []
        self.game: Row = []
        self.rows: list[Row] = [self.nobody]
        self.line: list[Row] = []
        self.sides: list[Row] = []
        self.order: list[Row] = []
        self.clock = state.new_clock()
        self.names: list[str] = ["nobody"]
        self.policy: list[int] = []
        self._loaded: Sequence[Sheet] = ()
        self._new_rows: dict[int, Row] = {}
        self._widen()

    def place(self, column: Column) -> int:
        """Where a column is, making room for it if it is new."""
        places = self.layout.places
        if column not in places:
            self.layout.place(column)
            self._widen()
        return places[column]

    def _widen(self) -> None:
        columns = islice(self.layout.places, len(self.nobody), None)
        if blanks := [state.blank(self.ruleset, column) for column in columns]:
            for row in (*self.rows[1:], *self.sides, self.game):
                row += blanks
            self.nobody += [() if cell == () else 0 for cell in blanks]
            self._new_rows.clear()

    def row_for(self, sheet: Sheet) -> Row:
        for column in sheet if isinstance(self.code, General) else ():
            self.place(column)
        ruleset = self.ruleset
        return [sheet[c] if c in sheet else state.blank(ruleset, c) for c in self.layout.places]

    def _new_row(self, sheet: Sheet) -> Row:
        if id(sheet) not in self._new_rows:
            self._new_rows[id(sheet)] = self.row_for(sheet)
        return self._new_rows[id(sheet)][:]

    def enlist(self, row: Row) -> None:
        if len(self.line) >= limits.CREATURES:
            trap(Fault.CREATURES)
        if len(self.rows) > limits.ARRIVALS:
            trap(Fault.ARRIVALS)
        row[0] = len(self.rows)
        self.rows.append(row)
        self.line.append(row)

    def sheet(self, row: Sequence[Cell]) -> Sheet:
        cells = islice(zip(self.layout.places, row, strict=False), 1, None)
        return {column: cell for column, cell in cells if cell != state.blank(self.ruleset, column)}

    # ------------------------------------------------------------ Whole states

    def load(self, scene: Scene) -> None:
        place = self.place(state.PLACE)
        self._loaded = scene.creatures
        self.line.clear()
        del self.rows[1:]
        self.game[:] = self.row_for(scene.game)
        self.sides.clear()
        for sheet in scene.sides:
            self.sides.append(self.row_for(sheet))
        for sheet in scene.creatures:
            self.enlist(self.row_for(sheet))
            if sheet.get(state.GONE):
                self.line.pop()
        self.names[1:] = scene.names
        self.clock[:], self.policy[:] = scene.clock, scene.policy
        self.order[:] = sorted((row for row in self.rows if row[place]), key=lambda r: r[place])

    def saved(self) -> Callable[[], None]:
        """A function that puts the state back as it is now."""
        common = [self.game, *self.sides] if self.layout.has_common_rows else []
        lists = [self.rows, self.line] if self.layout.lineup_changes else []
        parts: list[list[Any]] = [*self.rows[1:], *common, *lists, self.order, self.clock]
        copies = [(part, part[:]) for part in parts]

        def restore() -> None:
            for part, copy in copies:
                part[:] = copy

        return restore

    def snapshot(self) -> Snapshot:
        creatures, sides = (tuple(map(tuple, rows)) for rows in (self.rows[1:], self.sides))
        return Snapshot(creatures, sides, tuple(self.game), tuple(self.clock))

    def scene(self, snapshot: Snapshot | None = None) -> Scene:
        """The state now, or as it was."""
        creatures, sides, game, clock = snapshot or self.snapshot()
        sheets = [self._unseen(row) | self.sheet(row) for row in creatures]
        names = (self.names[1:] + [""] * len(sheets))[: len(sheets)]
        common = [*map(self.sheet, sides)], self.sheet(game)
        asked = self.unit.scenario, tuple(self.policy)
        return Scene(self.symbols, sheets, names, *common, [*clock], None, *asked)

    def _unseen(self, row: Sequence[Any]) -> Sheet:
        """The cells of a creature that a specialised program took as constants, or never needs."""
        if isinstance(self.code, General):
            return {}
        first, kind = self._loaded, self.symbols.name(row[self.place(state.KIND)])
        is_first = row[0] <= len(first)
        whole = first[row[0] - 1] if is_first else sheet_of(self.ruleset, self.symbols, kind)
        return {column: cell for column, cell in whole.items() if column not in self.layout.places}
