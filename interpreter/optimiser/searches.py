"""Quicker ways to look through the line-up."""

from __future__ import annotations

import ast

from houserule.interpreter.optimiser import trees
from houserule.interpreter.optimiser.trees import at, name_of


def stop_at_first(block: list[ast.stmt]) -> None:
    """Make the variable that a search fills the variable of its loop."""
    for index in reversed(range(len(block))):
        for inner in trees.blocks(block[index]):
            stop_at_first(inner)
        match block[index : index + 2]:
            case [
                ast.Assign([ast.Name(id=found)], ast.Name(id="NOBODY")) as start,
                ast.For(
                    ast.Name(id=one),
                    _,
                    [ast.If(_, [ast.Assign([kept], given), ast.Break()], []) as test],
                    [],
                ) as loop,
            ] if (name_of(kept), name_of(given)) == (found, one):
                del test.body[0], block[index]
                for node in ast.walk(loop):
                    if isinstance(node, ast.Name) and node.id == one:
                        node.id = found
                loop.orelse = [start]


def read_once(block: list[ast.stmt]) -> None:
    """What a search compares everyone with is read before it starts."""
    for loop in block[:]:
        for inner in trees.blocks(loop):
            read_once(inner)
        if isinstance(loop, ast.For) and (only := test_of(loop)):
            match trees.conjuncts(only.test)[0]:
                case ast.Compare(_, [ast.Eq()], [ast.Subscript(ast.Name(id=row)) as cell]) as test:
                    if row != name_of(loop.target) and trees.column_of(cell) is not None:
                        block.insert(
                            block.index(loop), trees.parsed(loop, f"s = {ast.unparse(cell)}")
                        )
                        test.comparators = [at(loop, ast.Name("s", ast.Load()))]


def selective_first(block: list[ast.stmt], side: int) -> None:
    """In a search's test, ask first what the fewest will pass."""
    for loop in trees.statements(block):
        if isinstance(loop, ast.For) and (only := test_of(loop)):
            tests = trees.conjuncts(only.test)
            if not any(isinstance(node, ast.Call) for node in ast.walk(only.test)):
                only.test = all_of(loop, sorted(tests, key=lambda test: _passing(test, side)))


def _passing(test: ast.expr, side: int) -> int:
    match test:
        case ast.Compare(ast.Subscript(ast.Name()) as cell, [ast.Eq()], _):
            return int(trees.column_of(cell) == side)
        case ast.Compare(_, [ast.IsNot()], _):
            return 2
    return 1


def test_of(loop: ast.For) -> ast.If | None:
    """The `if` that is the whole of a loop which does no more than note what it finds."""
    match loop.body:
        case [ast.If(orelse=[]) as only] if all(map(_only_notes, trees.statements(only.body))):
            return only
    return None


def all_of(place: ast.stmt, tests: list[ast.expr]) -> ast.expr:
    if len(tests) < 2:
        return tests[0] if tests else at(place, ast.Constant(1))
    return at(place, ast.BoolOp(ast.And(), tests))


def _only_notes(statement: ast.stmt) -> bool:
    call = trees.called_by(statement)
    if isinstance(statement, ast.Assign):
        return bool(name_of(statement.targets[0])) and not call
    return (
        isinstance(call.func, ast.Attribute) if call else isinstance(statement, ast.If | ast.Break)
    )
