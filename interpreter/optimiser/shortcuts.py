"""Two things that every turn does, done with less."""

from __future__ import annotations

import ast
from collections import Counter

from houserule.interpreter.optimiser import trees
from houserule.interpreter.optimiser.trees import at, name_of


def _is_steps(target: ast.expr) -> bool:
    return isinstance(target, ast.Subscript) and name_of(target.value) == "STEPS"


def spends_steps(function: ast.FunctionDef) -> bool:
    inside = trees.statements(function.body)
    return any(isinstance(each, ast.AugAssign) and _is_steps(each.target) for each in inside)


def stop_counting(block: list[ast.stmt]) -> None:
    """Where nothing spends a step, the count need not be started afresh."""
    for index, statement in enumerate(block):
        for inner in trees.blocks(statement):
            stop_counting(inner)
        if isinstance(statement, ast.Assign) and _is_steps(statement.targets[0]):
            block[index] = at(statement, ast.Pass())


def skip_faces(function: ast.FunctionDef) -> None:
    """A die that is only asked whether it reaches a number needs no face: x + 1 >= n will do."""
    reads = Counter(node.id for node in ast.walk(function) if isinstance(node, ast.Name))
    every = [inner for each in trees.statements(function.body) for inner in trees.blocks(each)]
    for block in every:
        for index in reversed(range(len(block))):
            match block[index : index + 2]:
                case [
                    ast.Assign(
                        [ast.Name(id=face)],
                        ast.BinOp(ast.Call(ast.Name(id="floor"), [x]), ast.Add(), ast.Constant(1)),
                    ),
                    ast.If(ast.Compare(asked, [ast.GtE()], [ast.Constant(int(n))]) as test),
                ] if name_of(asked) == face and reads[face] == 2:
                    test.left, test.comparators = x, [at(test, ast.Constant(n - 1.0))]
                    del block[index]
