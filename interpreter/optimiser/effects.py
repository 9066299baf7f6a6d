"""What a statement can change: variables by name, and columns by number."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Mapping

from houserule.interpreter.optimiser.trees import called_by, column_of, name_of, statements
from houserule.interpreter.runtime import primitives

Change = str | int
EVERY_COLUMN = "(every column)"
_HARMLESS = {*primitives.GLOBALS, *primitives.DICE, "around"}


class Effects:
    def __init__(self, functions: Mapping[str, ast.FunctionDef]) -> None:
        self._calls: dict[str, set[str]] = {}
        self._own: dict[str, set[Change]] = {}
        for name, function in functions.items():
            inside = list(statements(function.body))
            called = (name_of(call.func) for call in map(called_by, inside) if call)
            self._calls[name] = functions.keys() & called
            self._own[name] = {change for each in inside for change in _direct(each, functions)}
        self._functions = functions
        self._of_call = {name: self.in_rows(self.reached_from(name)) for name in functions}

    def reached_from(self, name: str, but: str = "") -> set[str]:
        found, waiting = {name}, [name]
        while waiting:
            new = self._calls[waiting.pop()] - found - {but}
            found |= new
            waiting += new
        return found

    def in_rows(self, functions: Iterable[str]) -> set[Change]:
        changes = (change for name in functions for change in self._own[name])
        return {each for each in changes if isinstance(each, int) or each == EVERY_COLUMN}

    def of(self, block: Iterable[ast.stmt]) -> set[Change]:
        found: set[Change] = set()
        for statement in statements(list(block)):
            found.update(_direct(statement, self._functions))
            if call := called_by(statement):
                found.update(self._of_call.get(name_of(call.func), ()))
        return found


def _direct(statement: ast.stmt, generated: Mapping[str, object]) -> Iterator[Change]:
    if isinstance(statement, ast.Assign | ast.Delete):
        for target in statement.targets:
            yield from _through(target)
    elif isinstance(statement, ast.AugAssign | ast.For):
        yield from _through(statement.target)
    if call := called_by(statement):
        if isinstance(call.func, ast.Attribute):
            yield name_of(call.func.value)
        elif name_of(call.func) not in _HARMLESS and name_of(call.func) not in generated:
            yield EVERY_COLUMN


def _through(target: ast.expr) -> Iterator[Change]:
    if isinstance(target, ast.Tuple):
        for each in target.elts:
            yield from _through(each)
    elif not isinstance(target, ast.Subscript):
        yield name_of(target)
    elif (column := column_of(target)) is not None:
        yield column
    else:
        yield name_of(target.value)
        if isinstance(target.slice, ast.Slice) and name_of(target.value) != "CLOCK":
            yield EVERY_COLUMN
