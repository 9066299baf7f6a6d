"""Collects the statements of one function."""

from __future__ import annotations

from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Block, Expr, Function, Var
from houserule.interpreter.ir.operations import (
    INT,
    ITEM_OF,
    ROW,
    Instruction,
    Point,
    Register,
    Type,
)
from houserule.interpreter.state import Column


class _Nested:
    """Sends the statements built inside a `with` to a block, and gives the loop's local."""

    def __init__(self, open_blocks: list[Block], block: Block, local: Expr = fold.ZERO) -> None:
        self._open_blocks, self._block, self._local = open_blocks, block, local

    def __enter__(self) -> Expr:
        self._open_blocks.append(self._block)
        return self._local

    def __exit__(self, *_: object) -> None:
        self._open_blocks.pop()


class Builder:
    def __init__(self, function: Function) -> None:
        self.function = function
        self._open_blocks = [function.body]

    def emit(self, statement: n.Statement) -> None:
        self._open_blocks[-1].append(statement)

    # ------------------------------------------------------------ Locals

    def parameter(self, type: Type) -> Var:
        self.function.params += (Var(type),)
        return self.function.params[-1]

    def keep(self, value: Expr) -> Expr:
        """The value as it is now, whatever changes later."""
        if fold.is_atom(value):
            return value
        var = Var(value.type)
        self.emit(n.Let(var, value))
        return var

    def variable(self, initial: Expr) -> Var:
        var = Var(initial.type, mutable=True)
        self.emit(n.Let(var, initial))
        return var

    def assign(self, var: Expr, value: Expr) -> None:
        assert isinstance(var, Var)
        self.emit(n.Assign(var, value))

    def new_list(self, type: Type, *items: Expr) -> Var:
        return self.variable(fold.list_of(type, *items))

    def push(self, items: Var, item: Expr) -> None:
        self.do(Instruction.PUSH, items, item)

    # ------------------------------------------------------------ State and effects

    def store(self, row: Expr, column: Column, value: Expr) -> None:
        self.emit(n.Store(row, column, value))

    def put(self, register: Register, value: Expr | int) -> None:
        self.emit(n.Put(register, fold.integer(value) if isinstance(value, int) else value))

    def do(self, instruction: Instruction, *args: Expr) -> None:
        self.emit(n.Do(instruction, args))

    def new_row(self, sheet: object) -> Var:
        row = Var(ROW)
        self.emit(n.Do(Instruction.NEW, (fold.ref(sheet),), row))
        return row

    def trace(self, point: Point, *args: Expr) -> None:
        self.emit(n.Eval(fold.trace(point, args)))

    def invoke(self, function: Function, *args: Expr) -> tuple[Var, ...]:
        results = tuple(map(Var, function.results))
        self.emit(n.Invoke(function, args, results))
        return results

    # ------------------------------------------------------------ Control flow

    def if_(self, test: Expr) -> _Nested:
        statement = n.If(test, [], [])
        self.emit(statement)
        return _Nested(self._open_blocks, statement.then)

    def else_(self) -> _Nested:
        last = self._open_blocks[-1][-1]
        assert isinstance(last, n.If)
        return _Nested(self._open_blocks, last.otherwise)

    def for_(self, items: Expr, index: Var | None = None) -> _Nested:
        statement = n.For(index or Var(INT), Var(ITEM_OF[items.type]), items, [])
        self.emit(statement)
        return _Nested(self._open_blocks, statement.body, statement.item)

    def repeat(self, count: Expr) -> _Nested:
        statement = n.Repeat(Var(INT), count, [])
        self.emit(statement)
        return _Nested(self._open_blocks, statement.body, statement.left)

    def loop(self) -> _Nested:
        statement = n.Loop([])
        self.emit(statement)
        return _Nested(self._open_blocks, statement.body)

    def site(self, rule: object) -> _Nested:
        statement = n.Site(rule, [])
        self.emit(statement)
        return _Nested(self._open_blocks, statement.body)

    def break_(self) -> None:
        self.emit(n.Break())

    def break_if(self, test: Expr) -> None:
        self.emit(n.If(test, [n.Break()], []))

    def return_(self, *values: Expr) -> None:
        self.function.results = tuple(value.type for value in values)
        self.emit(n.Return(values))

    def capture(self) -> tuple[Var, ...]:
        """Make a parameter of each local that the function uses and does not declare."""
        used: dict[Var, None] = {}
        own = set(self.function.params)
        for statement in n.statements(self.function.body):
            own.update(n.declared(statement))
            used.update(dict.fromkeys(n.variables(n.operands(statement))))
            if isinstance(statement, n.Assign):
                used[statement.var] = None
        captured = tuple(var for var in used if var not in own)
        self.function.params += captured
        return captured
