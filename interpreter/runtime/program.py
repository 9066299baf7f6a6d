"""Compiled rules, and the rows that they work on."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from houserule.dsl.model.declarations import Hook, Rule, Ruleset
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import RulesError, diagnose
from houserule.interpreter import state
from houserule.interpreter.backends.faults import RunawayError, trap
from houserule.interpreter.backends.python.library import Row as Row
from houserule.interpreter.backends.python.module import Module
from houserule.interpreter.ir.operations import Fault
from houserule.interpreter.lowering import entries
from houserule.interpreter.lowering.entries import Entry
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


class Program:
    """`rows[n]` is the creature with number n, and `rows[0]` is nobody. `line` is the line-up."""

    def __init__(self, code: General | Specialised, module: Module) -> None:
        self.code, self.module, self.layout = code, module, code.layout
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
        self._functions: dict[Hashable, Callable[..., Any]] = {}
        self._new_rows: dict[int, Row] = {}
        # Whoever runs the program adds the handlers of its effects.
        self.globals: dict[str, Any] = {
            "NOBODY": self.nobody,
            "GAME": self.game,
            "ROWS": self.rows,
            "SIDES": self.sides,
            "LINE": self.line,
            "ORDER": self.order,
            "CLOCK": self.clock,
            "new_row": self._new_row,
            "enlist": self.enlist,
        }
        self._widen()
        self.standing: Callable[[Row], bool] = self.function(entries.standing)

    @classmethod
    def general(cls, code: General) -> Program:
        return cls(code, code.module)

    # ------------------------------------------------------------ Functions

    def function(self, entry: Entry, *key: Hashable) -> Callable[..., Any]:
        found = self._functions.get((entry, *key))
        if found is None:
            root = self.code.function(entry, *key)
            self.module.define_in(self.globals)
            self._widen()
            found = self._functions[entry, *key] = self.globals[self.module.names[root]]
        return found

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turn a runaway into an error that shows the chain of rules which led there."""
        try:
            yield
        except RunawayError as error:
            sites = self.module.sites(error.__traceback__)
            chain = [each for each in sites if isinstance(each, Rule)]
            raise _runaway(self.ruleset, str(error), chain) from None

    # ------------------------------------------------------------ Rows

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
        row[0] = len(self.rows)
        self.rows.append(row)
        self.line.append(row)

    def sheet(self, row: Sequence[Cell]) -> Sheet:
        cells = islice(zip(self.layout.places, row, strict=False), 1, None)
        return {column: cell for column, cell in cells if cell != state.blank(self.ruleset, column)}

    # ------------------------------------------------------------ Whole states

    def load(self, scene: Scene) -> None:
        place = self.place(state.PLACE)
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
        self.clock[:] = scene.clock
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
        return Scene(
            self.symbols, sheets, names, [*map(self.sheet, sides)], self.sheet(game), [*clock]
        )

    def _unseen(self, row: Sequence[Any]) -> Sheet:
        """The cells of a creature that a specialised program took as constants, or never needs."""
        if isinstance(self.code, General):
            return {}
        first, kind = self.code.scene.creatures, self.symbols.name(row[self.place(state.KIND)])
        is_first = row[0] <= len(first)
        whole = first[row[0] - 1] if is_first else sheet_of(self.ruleset, self.symbols, kind)
        return {column: cell for column, cell in whole.items() if column not in self.layout.places}


def _runaway(ruleset: Ruleset, what: str, chain: list[Rule]) -> RulesError:
    def named(rule: Rule) -> str:
        title = ruleset.title(rule.owner) if isinstance(rule, Hook) else rule.key
        return f"{title} ({rule.span.place})"

    distinct = list(dict.fromkeys(chain))
    lines = [
        f"  {named(rule)}{f', {chain.count(rule)} times' * (chain.count(rule) > 1)}"
        for rule in distinct
    ]
    hooks = [rule for rule in chain if isinstance(rule, Hook)]
    span = (hooks or chain)[-1].span if chain else ruleset.label.span
    hint = "\n".join(("The chain of rules that led there:", *lines)) if lines else ""
    hint += "\nGive it a condition or a limit that makes it stop."
    message = f"The rules ran away: {what}, which is the limit."
    return RulesError([diagnose(span, "runaway", message, hint.strip())])
