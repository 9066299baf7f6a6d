"""Where each column sits in a row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Function
from houserule.interpreter.ir.operations import CHANGES_LINEUP, Op
from houserule.interpreter.state import Column


class Layout:
    """It only grows, so that a program can gain functions while it runs."""

    def __init__(self, columns: Iterable[Column] = ()) -> None:
        self.places: dict[Column, int] = {}
        self.written: set[Column] = set()
        # Whether the rows of the game and the sides are used, and whether anyone comes or goes.
        self.has_common_rows = self.lineup_changes = False
        for column in (state.NUMBER, *columns):
            self.place(column)

    def place(self, column: Column) -> int:
        return self.places.setdefault(column, len(self.places))

    def add(self, functions: Sequence[Function]) -> None:
        for statement in (each for f in functions for each in n.statements(f.body)):
            if isinstance(statement, n.Store):
                self.place(statement.column)
                self.written.add(statement.column)
            elif isinstance(statement, n.Do):
                self.lineup_changes |= statement.instruction in CHANGES_LINEUP
            for each in n.subexpressions(n.operands(statement)):
                if isinstance(each, n.Load):
                    self.place(each.column)
                elif each is fold.GAME or (isinstance(each, n.Prim) and each.op is Op.SIDE):
                    self.has_common_rows = True
