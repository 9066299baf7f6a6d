"""Shows a program as text, for people and for tests."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Block, Expr, Function, Var
from houserule.interpreter.ir.operations import BOOL, REF, ROW
from houserule.interpreter.state import Column


def show(roots: Sequence[Function]) -> str:
    """The roots, and all that they call."""
    return "\n".join(map(show_function, n.functions(roots)))


def show_function(function: Function) -> str:
    return "".join(f"{line}\n" for line in _Printer().function(function))


def _reference(value: object) -> str:
    name = value if isinstance(value, str) else getattr(value, "key", type(value).__name__)
    return f"<{name}>"


class _Printer:
    def __init__(self) -> None:
        self._names: dict[Var, str] = {}

    def function(self, function: Function) -> Iterator[str]:
        word = "formula" if function.is_formula else "procedure"
        results = f" -> {', '.join(function.results)}" * bool(function.results)
        yield f"{word} {function.name}({self._declare(function.params)}){results}:"
        yield from self._block(function.body)

    def _name(self, var: Var) -> str:
        return self._names.setdefault(var, f"v{len(self._names)}")

    def _declare(self, locals: Iterable[Var]) -> str:
        return ", ".join(f"{self._name(var)}: {var.type}" for var in locals)

    def _block(self, block: Block) -> Iterator[str]:
        for statement in block:
            made = self._declare(n.declared(statement))
            yield f"  {self._head(statement, made)}"
            for index, inner in enumerate(n.blocks(statement)):
                if index and inner:
                    yield "  else:"
                yield from (f"  {line}" for line in self._block(inner))

    def _head(self, statement: n.Statement, made: str) -> str:
        args = self._list(n.operands(statement))
        lead = f"let {made} = " * bool(made)
        match statement:
            case n.Let():
                return f"{'var' if statement.var.mutable else 'let'} {made} = {args}"
            case n.Assign():
                return f"{self._name(statement.var)} = {args}"
            case n.Eval():
                return args
            case n.Store():
                cell = self._cell(statement.row, statement.column)
                return f"{cell} = {self._expression(statement.value)}"
            case n.Put():
                return f"{statement.register.name} = {args}"
            case n.Do():
                return f"{lead}{statement.instruction}({args})"
            case n.Invoke():
                return f"{lead}call {statement.function.name}({args}){self._live(statement.live)}"
            case n.Roll():
                verb = "option" if statement.chosen else "roll"
                return f"{lead}{verb}({args}){self._live(statement.live)}"
            case n.Choose():
                policy = statement.policy
                by = f" else {policy.name}" if isinstance(policy, Function) else ""
                return f"{lead}choose {statement.decision}({args}){by}"
            case n.Trap():
                return f"trap {statement.fault.name}"
            case n.If():
                return f"if {args}:"
            case n.For():
                return f"for {made} in {args}:"
            case n.Repeat():
                return f"repeat {made} from {args}:"
            case n.Loop():
                return "loop:"
            case n.Break():
                return "break"
            case n.Return():
                return f"return {args}".strip()
            case n.Site():
                return f"site {_reference(statement.rule)}:"
            case _:
                assert_never(statement)

    def _live(self, live: Sequence[Var]) -> str:
        return f" live {self._list(live)}" * bool(live)

    def _list(self, exprs: Iterable[Expr]) -> str:
        return ", ".join(map(self._expression, exprs))

    def _cell(self, row: Expr, column: Column) -> str:
        return f"{self._expression(row)}[{' '.join(column)}]"

    def _expression(self, expr: Expr) -> str:
        match expr:
            case n.Const():
                if expr.type is ROW:
                    return "game" if expr.value else "nobody"
                if expr.type is BOOL:
                    return "true" if expr.value else "false"
                return _reference(expr.value) if expr.type is REF else str(expr.value)
            case Var():
                return self._name(expr)
            case n.Get():
                return expr.register.name
            case n.Load():
                return self._cell(expr.args[0], expr.column)
            case n.Prim():
                return f"{expr.op}({self._list(expr.args)})"
            case n.Call():
                return f"{expr.function.name}({self._list(expr.args)})"
            case n.Trace():
                return f"trace {expr.point}({self._list(expr.args)})"
            case _:
                assert_never(expr)
