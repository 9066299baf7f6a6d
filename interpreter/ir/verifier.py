"""Checks that a program is well formed: its types, its scopes, and what its nodes claim.

Tests run it after lowering and after every pass.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Block, Expr, Function, Var
from houserule.interpreter.ir.operations import (
    BOOL,
    INT,
    INTS,
    ITEM_OF,
    ROW,
    SIGNATURES,
    TABLE,
    Instruction,
    Op,
    Type,
)
from houserule.interpreter.state import Column

_CHANGES_STATE = (n.Store, n.Put, n.Invoke, n.Roll, n.Choose)


class MalformedError(Exception):
    """A fault of the compiler's own, never of the rules."""


def verify(roots: Sequence[Function]) -> None:
    columns: dict[Column, Type] = {}
    for function in n.functions(roots):
        _Verifier(function, columns).run()


class _Verifier:
    def __init__(self, function: Function, columns: dict[Column, Type]) -> None:
        self._function, self._columns = function, columns
        self._seen: set[Var] = set()

    def run(self) -> None:
        function = self._function
        self._declare(function.params)
        self._block(function.body, set(function.params), in_loop=False)
        self._need(not function.results or _never_ends(function.body), "it may give no result")
        if function.is_formula:
            self._need(len(function.results) == 1, "a formula gives one value")
            self._need(function.has_effect or not n.has_effect(function.body), "it hides an effect")

    def _need(self, holds: bool, fault: str) -> None:
        if not holds:
            raise MalformedError(f"In {self._function.name}: {fault}.")

    def _typed(self, found: Sequence[Expr | Var], wanted: Sequence[Type], what: object) -> None:
        types = [each.type for each in found]
        if types != list(wanted):
            self._need(False, f"{what} takes ({', '.join(wanted)}), not ({', '.join(types)})")

    def _declare(self, locals: Sequence[Var]) -> None:
        self._need(self._seen.isdisjoint(locals), "a local is declared twice")
        self._seen.update(locals)

    def _block(self, block: Block, outer: set[Var], in_loop: bool) -> None:
        visible = set(outer)
        for statement in block:
            for expr in n.subexpressions(n.operands(statement)):
                self._expression(expr, visible)
            self._statement(statement, visible, in_loop)
            made = n.declared(statement)
            self._declare(made)
            is_loop = isinstance(statement, n.For | n.Repeat | n.Loop)
            for inner in n.blocks(statement):
                self._block(inner, visible.union(made), in_loop or is_loop)
            visible.update(() if is_loop else made)

    def _statement(self, statement: n.Statement, visible: set[Var], in_loop: bool) -> None:
        if self._function.is_formula:
            self._need(not isinstance(statement, _CHANGES_STATE), "a formula changes the state")
        match statement:
            case n.Let():
                self._typed([statement.value], [statement.var.type], "a local")
            case n.Assign():
                self._need(statement.var in visible, "a local is assigned outside its scope")
                self._need(statement.var.mutable, "an immutable local is assigned")
                self._typed([statement.value], [statement.var.type], "a local")
            case n.Store():
                self._cell(statement.row, statement.column, statement.value.type)
            case n.Put():
                self._typed([statement.value], [INT], "a register")
            case n.Do():
                result = statement.result.type if statement.result else None
                self._signature(statement.instruction, statement.args, result)
                if statement.instruction is Instruction.PUSH:
                    items = statement.args[0]
                    self._need(isinstance(items, Var) and items.mutable, "a shared list is pushed")
            case n.Invoke():
                self._arguments(statement.function, statement.args, statement.results)
            case n.Roll():
                self._typed(
                    statement.args, [INT, INT, INT, BOOL, INT][: len(statement.args)], "roll"
                )
                made = n.declared(statement)
                self._typed(made, [INT, INTS][: len(made)], "the result of a roll")
            case n.Choose():
                self._typed(statement.args[:1], [ROW], "whoever chooses")
                if isinstance(statement.policy, Function):
                    self._arguments(statement.policy, statement.args, n.declared(statement))
                elif statement.policy:
                    self._typed(n.declared(statement), [statement.policy.type], "a choice")
            case n.If():
                self._typed([statement.test], [BOOL], "if")
            case n.For():
                self._need(ITEM_OF.get(statement.items.type) is statement.item.type, "a bad loop")
            case n.Repeat():
                self._typed([statement.count], [INT], "repeat")
            case n.Break():
                self._need(in_loop, "a break stands outside any loop")
            case n.Return():
                self._typed(statement.values, self._function.results, "return")
            case n.Eval() | n.Trap() | n.Loop() | n.Site():
                pass
            case _:
                assert_never(statement)

    def _expression(self, expr: Expr, visible: set[Var]) -> None:
        if not expr.has_effect:
            self._need(not any(arg.has_effect for arg in expr.args), "an effect is hidden")
        match expr:
            case Var():
                self._need(expr in visible, "a local is read outside its scope")
            case n.Load():
                self._cell(expr.args[0], expr.column, expr.type)
            case n.Prim(op=Op.SELECT):
                pairs = [BOOL, expr.type] * (len(expr.args) // 2)
                self._typed(expr.args, [*pairs, expr.type], "select")
            case n.Prim():
                self._signature(expr.op, expr.args, expr.type)
            case n.Call():
                self._need(expr.function.is_formula, "a procedure is called in an expression")
                self._need(expr.has_effect or not expr.function.has_effect, "an effect is hidden")
                self._arguments(expr.function, expr.args, [expr])
            case n.Const() | n.Get() | n.Trace():
                pass
            case _:
                assert_never(expr)

    def _cell(self, row: Expr, column: Column, type: Type) -> None:
        self._typed([row], [ROW], "a cell")
        self._need(type in (INT, TABLE), f"a cell cannot hold a {type}")
        self._need(self._columns.setdefault(column, type) is type, f"{column} has two types")

    def _arguments(self, callee: Function, args: Sequence[Expr], results: Sequence[Expr]) -> None:
        self._typed(args, [param.type for param in callee.params], callee.name)
        self._typed(results, callee.results, f"the result of {callee.name}")

    def _signature(self, op: Op | Instruction, args: Sequence[Expr], result: Type | None) -> None:
        types = tuple(arg.type for arg in args)
        fits = any(
            each.result is result and types == each.operands * (len(types) if each.repeats else 1)
            for each in SIGNATURES[op]
        )
        self._need(fits, f"{op} does not take ({', '.join(types)}) to {result}")


def _never_ends(block: Block) -> bool:
    """Whether every way through it returns, traps or loops."""
    match block[-1:]:
        case [n.If() as last]:
            return _never_ends(last.then) and _never_ends(last.otherwise)
        case [n.Site() as last_site]:
            return _never_ends(last_site.body)
        case [n.Loop() as loop]:
            return not n.breaks(loop.body)
        case [n.Return() | n.Trap()]:
            return True
    return False
