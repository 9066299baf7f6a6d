"""Makes a program for unattended fights from one scene, with no code for what cannot happen there.

It starts by assuming that each column only ever holds what it holds at the start. When it meets a
store that breaks an assumption, it widens that one and rewrites the functions that relied on it. So
what is left at the end is sound: in a fight where nobody moves, there is no code for moving.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from houserule.interpreter import state
from houserule.interpreter.ir.nodes import Function
from houserule.interpreter.passes.rewrite import Values
from houserule.interpreter.passes.simplify import Simplifier
from houserule.interpreter.state import Cell, Column, Sheet

_MOST_VALUES = 12


class Assumptions:
    """All that each column can hold."""

    def __init__(
        self,
        sheets: Sequence[Sheet],
        blank: Callable[[Column], Cell],
        unknown: Iterable[Column] = (),
    ) -> None:
        """Any other row, such as the game's, starts blank in every column that is not `unknown`."""
        self._sheets, self._blank = list(sheets), blank
        self._of_somebody: dict[Column, Values] = dict.fromkeys((state.NUMBER, *unknown))
        self._of_any_row: dict[Column, Values] = {}
        # How many times any column has been widened, and that count as each was last.
        self.version = 0
        self.widened_at: dict[Column, int] = {}

    def _cells(self, sheets: Sequence[Sheet], column: Column) -> Values:
        blank = self._blank(column)
        cells = frozenset(sheet.get(column, blank) for sheet in sheets)
        return cells if isinstance(blank, int) and len(cells) <= _MOST_VALUES else None  # type: ignore[return-value]

    def values(self, column: Column, of_somebody: bool) -> Values:
        if column not in self._of_somebody:
            self._of_somebody[column] = self._cells(self._sheets or [{}], column)
        own = self._of_somebody[column]
        if of_somebody or own is None:
            return own
        if column not in self._of_any_row:
            others = self._cells([{}], column)
            self._of_any_row[column] = None if others is None else own | others | {0}
        return self._of_any_row[column]

    def admit(self, column: Column, values: Values, is_constant: bool) -> None:
        """Only constants are collected, or a counter would be followed through all its values."""
        known = self.values(column, of_somebody=True)
        if known is None or (values and values <= known):
            return
        is_few = values and is_constant and len(known) < _MOST_VALUES
        self._of_somebody[column] = known | values if values and is_few else None
        self._of_any_row.pop(column, None)
        self.version += 1
        self.widened_at[column] = self.version

    def admit_sheet(self, sheet: Sheet) -> None:
        if sheet not in self._sheets:
            self._sheets.append(sheet)
            for column in list(self._of_somebody):
                self.admit(column, self._cells([sheet], column), is_constant=True)


def specialise(roots: Sequence[Function], assumptions: Assumptions) -> list[Function]:
    return _Specialiser(assumptions).run_all(roots)


class _Specialiser(Simplifier):
    is_unattended = True

    def __init__(self, assumptions: Assumptions) -> None:
        super().__init__()
        self._assumptions = assumptions
        # For each new function, the columns that it relies on, and as of which version.
        self._relies_on: dict[Function, dict[Column, int]] = {}
        self._reading: dict[Column, int] = {}

    def run_all(self, roots: Sequence[Function]) -> list[Function]:
        new = [self.procedure(root) for root in roots]
        while self._waiting:
            self._finish()
            self._waiting += (old for old, made in self._procedures.items() if self._is_stale(made))
        return new

    def _rewrite(
        self, source: Function, target: Function, somebodies: tuple[bool, ...] = ()
    ) -> None:
        outer, self._reading = self._reading, {}
        super()._rewrite(source, target, somebodies)
        self._relies_on[target], self._reading = self._reading, outer

    def formula(self, source: Function, somebodies: tuple[bool, ...]) -> Function:
        new = super().formula(source, somebodies)
        self._reading = self._relies_on[new] | self._reading
        return new

    def _is_stale(self, function: Function) -> bool:
        widened_at, relied = self._assumptions.widened_at, self._relies_on[function].items()
        return any(widened_at.get(column, 0) > version for column, version in relied)

    def values(self, column: Column, of_somebody: bool) -> Values:
        values = self._assumptions.values(column, of_somebody)
        if values is not None:
            self._reading.setdefault(column, self._assumptions.version)
        return values

    def note_store(self, column: Column, values: Values, is_constant: bool) -> None:
        self._assumptions.admit(column, values, is_constant)

    def note_new(self, sheet: Sheet) -> None:
        self._assumptions.admit_sheet(sheet)
