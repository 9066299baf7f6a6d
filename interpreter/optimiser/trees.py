"""Small helpers for the shapes that generated code takes."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import TypeVar

_Node = TypeVar("_Node", bound=ast.expr | ast.stmt)


def at(place: ast.expr | ast.stmt, node: _Node) -> _Node:
    """A new node on the line of an old one."""
    node.lineno = node.end_lineno = place.lineno
    node.col_offset = node.end_col_offset = 0
    return node


def parsed(place: ast.stmt, text: str) -> ast.stmt:
    statement = ast.parse(text).body[0]
    for node in ast.walk(statement):
        if isinstance(node, ast.expr | ast.stmt):
            at(place, node)
    return statement


def name_of(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def is_variable(name: str) -> bool:
    return name[:1] == "v"


def column_of(node: ast.AST) -> int | None:
    """The column in `row[3]`, whatever the row is."""
    if not isinstance(node, ast.Subscript) or name_of(node.value) in ("CLOCK", "STEPS"):
        return None
    index = node.slice
    return index.value if isinstance(index, ast.Constant) and isinstance(index.value, int) else None


def row_of(node: ast.AST, column: int) -> str:
    """The name of the row, if this is that column of it."""
    if isinstance(node, ast.Subscript) and column_of(node) == column:
        return name_of(node.value)
    return ""


def conjuncts(test: ast.expr) -> list[ast.expr]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [part for each in test.values for part in conjuncts(each)]
    return [test]


def blocks(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    if isinstance(statement, ast.If | ast.For | ast.While):
        yield from (statement.body, statement.orelse)
    elif isinstance(statement, ast.Try):
        yield from (statement.body, *(each.body for each in statement.handlers))
        yield statement.finalbody


def statements(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in block:
        yield statement
        for inner in blocks(statement):
            yield from statements(inner)


def called_by(statement: ast.stmt) -> ast.Call | None:
    """Whatever has an effect is a call on a line of its own."""
    value = statement.value if isinstance(statement, ast.Expr | ast.Assign | ast.Return) else None
    return value if isinstance(value, ast.Call) else None
