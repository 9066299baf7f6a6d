"""Keeps a list of each side's enemies, so that a search for one passes over nobody else."""

from __future__ import annotations

import ast

from houserule.interpreter.optimiser import searches, trees
from houserule.interpreter.optimiser.trees import at, name_of, row_of
from houserule.interpreter.runtime.primitives import Row


class Foes:
    """A list is replaced and never changed, so those from the start can be put back."""

    def __init__(self, line: list[Row], side: int, sides: int) -> None:
        self._line, self._side, self._sides = line, side, range(sides)
        self._others = [[own for own in self._sides if own != it] for it in self._sides]
        self._foes: list[list[Row]] = []
        self._regroup()
        self.globals = {"FOES": self._foes, "regroup": self._regroup, "oppose": self._oppose}

    def _regroup(self) -> None:
        line, side = self._line, self._side
        self._foes[:] = [[row for row in line if row[side] != own] for own in self._sides]

    def _oppose(self, row: Row) -> None:
        foes = self._foes
        for own in self._others[row[self._side]]:
            foes[own] = [*foes[own], row]


def search_among_them(block: list[ast.stmt], side: int) -> None:
    for loop in trees.statements(block):
        if not isinstance(loop, ast.For) or name_of(loop.iter) != "LINE":
            continue
        if only := searches.test_of(loop):
            _narrow(loop, only, side)


def _narrow(loop: ast.For, only: ast.If, side: int) -> None:
    one, tests = name_of(loop.target), trees.conjuncts(only.test)
    for test in tests:
        match test:
            case ast.Compare(left, [ast.NotEq()], [right]) if row_of(left, side) == one and row_of(
                right, side
            ) not in ("", one):
                foes = at(loop, ast.Name("FOES", ast.Load()))
                loop.iter = at(loop, ast.Subscript(foes, right, ast.Load()))
                only.test = searches.all_of(loop, [each for each in tests if each is not test])
                return


def keep_them_up(block: list[ast.stmt], side: int, sideless: set[str]) -> None:
    """`sideless` are new rows, whose first side is no change of sides."""
    for statement in block[:]:
        for inner in trees.blocks(statement):
            keep_them_up(inner, side, sideless)
        if upkeep := _upkeep(statement, side, sideless):
            block.insert(block.index(statement) + 1, trees.parsed(statement, upkeep))


def _upkeep(statement: ast.stmt, side: int, sideless: set[str]) -> str:
    match statement:
        case ast.Assign([ast.Name(id=name)], ast.Subscript(ast.Name(id=kind))) if "KIND" in kind:
            sideless.add(name)
        case ast.Assign([ast.Subscript(ast.Name(id="LINE"))]):
            return "FOES[:] = FIRST_FOES"
        case ast.Assign([ast.Subscript(row) as cell]) if trees.column_of(cell) == side:
            if name_of(row) not in sideless:
                return "regroup()"
            sideless.remove(name_of(row))
        case ast.Expr(ast.Call(ast.Name(id="enlist"), [row])):
            return f"oppose({name_of(row)})"
        case ast.Expr(ast.Call(ast.Name(id="delist"))):
            return "regroup()"
    return ""
