"""Drops all that no effect rests on: statements, locals, columns, parameters and results.

It marks and sweeps a graph of what needs what, across the whole program. So a counter that is only
read in order to be written again goes too, and the solver has no states that differ only in it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Block, Expr, Function
from houserule.interpreter.ir.operations import Instruction
from houserule.interpreter.state import Column


def remove_dead_code(roots: Sequence[Function], kept: Iterable[Column] = ()) -> None:
    """Changes the functions in place. The host reads the `kept` columns. No local is shared."""
    graph = _Graph(roots)
    results = ((root, at) for root in roots for at in range(len(root.results)))
    needed = graph.reached([*roots, *(p for root in roots for p in root.params), *results, *kept])
    functions = [function for function in graph.functions if function in needed]
    for function in functions:
        _sweep(function, function.body, needed)
    for function in (function for function in functions if not function.is_formula):
        function.params = tuple(param for param in function.params if param in needed)
        types = enumerate(function.results)
        function.results = tuple(type for at, type in types if (function, at) in needed)


class _Graph:
    """Its nodes are statements, locals, columns, functions, and results as (function, index)."""

    def __init__(self, roots: Sequence[Function]) -> None:
        self._needs: defaultdict[object, list[object]] = defaultdict(list)
        self._effects: list[object] = []
        self.functions = dict.fromkeys(roots)
        self._waiting = list(self.functions)
        for function in self._waiting:
            self._block(function, function.body, function, None)

    def reached(self, roots: Iterable[object]) -> set[object]:
        found: set[object] = set()
        waiting = [*roots, *self._effects]
        while waiting:
            if (node := waiting.pop()) not in found:
                found.add(node)
                waiting += self._needs.get(node, ())
        return found

    def _visit(self, function: Function) -> Function:
        if function not in self.functions:
            self.functions[function] = None
            self._waiting.append(function)
        return function

    def _inputs(self, exprs: Sequence[Expr]) -> Iterator[object]:
        for each in n.subexpressions(exprs):
            if isinstance(each, n.Var):
                yield each
            elif isinstance(each, n.Load):
                yield each.column
            elif isinstance(each, n.Call):
                yield from (self._visit(each.function), (each.function, 0))

    def _pass(self, statement: n.Statement, receiver: object, value: Expr) -> None:
        """The value is only needed if what receives it is."""
        self._needs[receiver] += self._inputs([value])
        if value.has_effect:
            self._effects += statement, receiver

    def _block(self, function: Function, block: Block, parent: object, loop: object) -> None:
        needs = self._needs
        for statement in block:
            needs[statement].append(parent)
            if not isinstance(statement, (n.Invoke, n.Return)):
                operands = n.operands(statement)
                needs[statement] += self._inputs(operands)
                self._effects += (statement for each in operands if each.has_effect)
            match statement:
                case n.Let() | n.Assign():
                    needs[statement.var].append(statement)
                    # An assignment that has an effect stays, and needs its local declared.
                    needs[statement].append(statement.var)
                case n.If():
                    self._block(function, statement.then, statement, loop)
                    self._block(function, statement.otherwise, statement, loop)
                case n.Store():
                    needs[statement.column].append(statement)
                case n.Invoke():
                    callee = self._visit(statement.function)
                    needs[callee].append(statement)
                    needs[statement].append(callee)
                    for param, arg in zip(callee.params, statement.args, strict=True):
                        self._pass(statement, param, arg)
                    for at, result in enumerate(statement.results):
                        needs[result] += statement, (callee, at)
                case n.Return():
                    needs[function].append(statement)
                    for at, value in enumerate(statement.values):
                        self._pass(statement, (function, at), value)
                case n.Do(instruction=Instruction.PUSH):
                    needs[statement.args[0]].append(statement)
                case n.Do() | n.Put() | n.Roll() | n.Trap():
                    self._effects.append(statement)
                case n.For() | n.Repeat() | n.Loop():
                    self._block(function, statement.body, statement, statement)
                case n.Site():
                    self._block(function, statement.body, statement, loop)
                case n.Break():
                    needs[loop].append(statement)
                case n.Eval():
                    pass
                case n.Choose():
                    raise AssertionError("Choices are answered before dead code is removed.")
                case _:
                    assert_never(statement)


def _sweep(function: Function, block: Block, needed: set[object]) -> None:
    block[:] = [statement for statement in block if statement in needed]
    for statement in block:
        for inner in n.blocks(statement):
            _sweep(function, inner, needed)
        if isinstance(statement, n.Invoke):
            callee = statement.function
            pairs = zip(callee.params, statement.args, strict=True)
            statement.args = tuple(arg for param, arg in pairs if param in needed)
            results = enumerate(statement.results)
            statement.results = tuple(var for at, var in results if (callee, at) in needed)
        elif isinstance(statement, n.Return):
            values = enumerate(statement.values)
            statement.values = tuple(value for at, value in values if (function, at) in needed)
        elif isinstance(statement, n.Roll) and statement.faces not in needed:
            statement.faces = None
            # The dice are still drawn, but the solver need not tell their sums apart.
            statement.cut = statement.cut if statement.total in needed else fold.ZERO
