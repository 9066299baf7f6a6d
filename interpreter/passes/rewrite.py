"""Rebuilds one function through the constant folder, with all that is known at each point.

It goes forward through the code. It knows which locals are copies or constants, which rows are
somebody, and for some integers the few values that they can have. The pass that it works for says
what is known of cells and effects, and what to do with a call.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Protocol, assert_never

from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Block, Const, Expr, Function, Prim, Var
from houserule.interpreter.ir.operations import BOOL, CHANGES_LINEUP, INT, ROW, Op, Point, Register
from houserule.interpreter.state import Column, Sheet

# All that an integer can be, or None if that is not known.
Values = frozenset[int] | None

# Pseudo-columns, for facts that are about no cell: whether anyone comes or goes, and the register.
LINEUP_CHANGES: Column = ("(line-up changes)",)
CANCELLING: Column = ("(cancelling)",)

_MOST_COMBINATIONS = 32
_LARGEST_FORMULA = 60
_LARGEST_REPEATED = 4
_ONLY_ZERO = frozenset({0})


class Context(Protocol):
    # Whether traces are dropped, and choices left to their policies.
    is_unattended: bool

    def values(self, column: Column, of_somebody: bool) -> Values: ...
    def note_store(self, column: Column, values: Values, is_constant: bool) -> None: ...
    def note_new(self, sheet: Sheet) -> None: ...
    def procedure(self, source: Function) -> Function: ...
    def formula(self, source: Function, somebodies: tuple[bool, ...]) -> Function: ...
    def inlines(self, source: Function, into: Rewriter) -> bool: ...


class Rewriter:
    def __init__(self, context: Context) -> None:
        self._context = context
        # How many statements there are so far, and how deep in blocks and in loops this point is.
        self.size = self.depth = self.loops = 0
        self.inlined: list[Function] = []
        self._out: Block = []
        # What each local of the source has become.
        self._locals: dict[Var, Expr] = {}
        # The rest is about the new tree.
        self._current: dict[Expr, Expr] = {}
        self._assigned: set[Expr] = set()
        self._somebodies: set[Expr] = set()
        self._values: dict[Expr, frozenset[int]] = {}
        self._only_item: dict[Expr, Expr] = {}

    def run(self, source: Function, target: Function, somebodies: Sequence[bool] = ()) -> None:
        self._locals = dict(zip(source.params, target.params, strict=True))
        pairs = zip(target.params, somebodies, strict=False)
        self._somebodies = {param for param, known in pairs if known and not param.mutable}
        self.inlined.append(source)
        target.body = self._block(source.body)[0]

    # ------------------------------------------------------------ Expressions

    def _expr(self, expr: Expr) -> Expr:
        match expr:
            case Var():
                local = self._locals[expr]
                return self._current.get(local, local)
            case Prim():
                return self._prim(expr)
            case Const():
                return expr
            case n.Load():
                row = self._expr(expr.args[0])
                new = fold.load(row, expr.column, expr.type)
                if expr.type is not INT or row is fold.NOBODY:
                    return new
                return self._within(new, self._context.values(expr.column, row in self._somebodies))
            case n.Call():
                return self._call(expr.function, self._exprs(expr.args))
            case n.Get():
                if expr.register is Register.CANCELLING:
                    return self._within(
                        n.Get(expr.register), self._context.values(CANCELLING, True)
                    )
                return expr
            case n.Trace():
                if not self._context.is_unattended:
                    return fold.trace(expr.point, self._exprs(expr.args), expr.type)
                is_touch = expr.point is Point.TOUCH
                return self._expr(expr.args[1]) if is_touch else fold.zero(expr.type)
            case _:
                assert_never(expr)

    def _exprs(self, exprs: Sequence[Expr]) -> list[Expr]:
        return [self._expr(each) for each in exprs]

    def _prim(self, prim: Prim) -> Expr:
        op = prim.op
        if op is Op.AND or op is Op.OR:
            return self._connective(prim, op is Op.AND)
        if op is Op.SELECT:
            return self._select(prim)
        if not prim.args:
            return prim
        args = self._exprs(prim.args)
        if args[0] in self._somebodies and args[-1] is fold.NOBODY and op in (Op.EQ, Op.NE):
            return fold.boolean(op is Op.NE)
        if op is Op.COPY and self._context.values(LINEUP_CHANGES, True) == _ONLY_ZERO:
            return args[0] if args[0] is fold.LINEUP else fold.primitive(prim.type, op, *args)
        new = fold.primitive(prim.type, op, *args)
        if isinstance(new, Const) or op not in fold.EVALUATE:
            return new
        known = [values for arg in args if (values := self._values_of(arg))]
        if len(known) < len(args) or prod(map(len, known)) > _MOST_COMBINATIONS:
            return new
        results = {each: fold.EVALUATE[op](*each) for each in product(*known)}
        if op in (Op.MIN, Op.MAX) and all(each[0] == result for each, result in results.items()):
            new = new if new.has_effect else args[0]
        return self._within(new, frozenset(results.values()))

    def _values_of(self, expr: Expr) -> Values:
        return frozenset((expr.value,)) if isinstance(expr, Const) else self._values.get(expr)

    def _within(self, expr: Expr, values: Values) -> Expr:
        if values is None:
            return expr
        if len(values) == 1 and not expr.has_effect:
            return fold.constant(expr.type, *values)
        if expr.type is INT:
            self._values[expr] = values
        return expr

    def _connective(self, prim: Prim, is_and: bool) -> Expr:
        args: list[Expr] = []
        learnt: list[Expr] = []
        for arg in prim.args:
            args.append(self._expr(arg))
            if args[-1] is (fold.FALSE if is_and else fold.TRUE):
                break
            learnt += self._assume(args[-1], is_and)
        self._somebodies.difference_update(learnt)
        return fold.and_(*args) if is_and else fold.or_(*args)

    def _select(self, prim: Prim) -> Expr:
        args: list[Expr] = []
        for test, value in zip(prim.args[:-1:2], prim.args[1::2], strict=True):
            test = self._expr(test)
            if test is fold.TRUE:
                args.append(self._expr(value))
                break
            if test is not fold.FALSE:
                args += test, self._expr(value)
        else:
            args.append(self._expr(prim.args[-1]))
        new = fold.select(*args)
        if len(args) == 1 or prim.type is not INT:
            return new
        known = [self._values_of(each) for each in (*args[1::2], args[-1])]
        return self._within(new, frozenset().union(*filter(None, known)) if all(known) else None)

    def _assume(self, test: Expr, truth: bool) -> list[Expr]:
        """Learn who is somebody if the test comes out so. Gives what has to be forgotten after."""
        learnt = [row for row in _somebodies_if(test, truth) if row not in self._somebodies]
        self._somebodies.update(learnt)
        return learnt

    def _call(self, source: Function, args: list[Expr]) -> Expr:
        callee = self._context.formula(source, tuple(arg in self._somebodies for arg in args))
        last = callee.body[-1]
        if not isinstance(last, n.Return) or any(arg.has_effect for arg in args):
            return fold.call(callee, args)
        (result,) = last.values
        if isinstance(result, Const) and not callee.has_effect:
            return result
        if len(callee.body) > 1 or result.size > _LARGEST_FORMULA:
            return fold.call(callee, args)
        bound = dict(zip(callee.params, args, strict=True))
        costly = [param for param, arg in bound.items() if arg.size > _LARGEST_REPEATED]
        if any(n.variables([result]).count(param) > 1 for param in costly):
            return fold.call(callee, args)
        outer, self._locals = self._locals, bound
        new = self._expr(result)
        self._locals = outer
        return new if new.size <= _LARGEST_FORMULA else fold.call(callee, args)

    # ------------------------------------------------------------ Locals

    def _emit(self, statement: n.Statement) -> None:
        self._out.append(statement)
        self.size += 1

    def _discard(self, *values: Expr) -> None:
        for value in (value for value in values if value.has_effect):
            self._emit(n.Eval(value))

    def _fresh(self, source: Var) -> Var:
        new = self._locals[source] = Var(source.type, source.mutable)
        return new

    def _bind(self, source: Var, value: Expr) -> None:
        if not source.mutable and fold.is_atom(value):
            self._locals[source] = value
            return
        new = self._fresh(source)
        self._emit(n.Let(new, value))
        if source.mutable:
            if fold.is_atom(value):
                self._current[new] = value
        elif value in self._values:
            self._values[new] = self._values[value]
        elif isinstance(value, Prim) and value.size == 2 and value.op is Op.LIST:
            (item,) = value.args
            if fold.is_atom(item):
                self._only_item[new] = item

    def _assign(self, source: Var, value: Expr) -> None:
        var = self._locals[source]
        assert isinstance(var, Var)
        if value is not var:
            self._emit(n.Assign(var, value))
            self._assigned.add(var)
            self._current.pop(var, None)
            if isinstance(value, Const):
                self._current[var] = value

    # ------------------------------------------------------------ Statements

    def _block(self, block: Block) -> tuple[Block, bool]:
        """The new block, and whether it never runs on past its end."""
        outer, self._out = self._out, []
        self.depth += 1
        ends = self._statements(block)
        self.depth -= 1
        new, self._out = self._out, outer
        return new, ends

    def _statements(self, block: Sequence[n.Statement]) -> bool:
        for statement in block:  # noqa: SIM110 - `any` would double the depth of the stack
            if self._statement(statement):
                return True
        return False

    def _statement(self, statement: n.Statement) -> bool:
        context = self._context
        match statement:
            case n.If():
                return self._if(statement)
            case n.Let():
                value = statement.value
                if isinstance(value, n.Call) and context.inlines(value.function, self):
                    return self._inline(value.function, self._exprs(value.args), [statement.var])
                self._bind(statement.var, self._expr(value))
            case n.Eval():
                value = statement.value
                is_dropped = context.is_unattended and isinstance(value, n.Trace)
                for each in value.args if is_dropped else (value,):
                    if each.has_effect:
                        self._discard(self._expr(each))
            case n.Assign():
                value = statement.value
                if isinstance(value, n.Call) and context.inlines(value.function, self):
                    result = Var(value.type)
                    if self._inline(value.function, self._exprs(value.args), [result]):
                        return True
                    value = result
                self._assign(statement.var, self._expr(value))
            case n.Store():
                value = self._expr(statement.value)
                context.note_store(
                    statement.column, self._values_of(value), isinstance(value, Const)
                )
                self._emit(n.Store(self._expr(statement.row), statement.column, value))
            case n.Invoke():
                return self._invoke(statement.function, statement.args, statement.results)
            case n.For():
                return self._for(statement)
            case n.Do():
                self._do(statement)
            case n.Site():
                body, ends = self._block(statement.body)
                self._out += [n.Site(statement.rule, body)] * bool(body)
                return ends
            case n.Return():
                self._emit(n.Return(tuple(self._exprs(statement.values))))
                return True
            case n.Break() | n.Trap():
                self._emit(n.Trap(statement.fault) if isinstance(statement, n.Trap) else n.Break())
                return True
            case n.Put():
                value = self._expr(statement.value)
                if statement.register is Register.CANCELLING:
                    context.note_store(CANCELLING, self._values_of(value), True)
                self._emit(n.Put(statement.register, value))
            case n.Roll():
                die, count, advantage, explodes, *cut = self._exprs(statement.args)
                total, faces = self._fresh(statement.total), statement.faces
                dice = die, count, advantage, explodes, cut[0] if cut else None
                sort = statement.shown, statement.chosen
                self._emit(n.Roll(total, faces and self._fresh(faces), *dice, *sort))
            case n.Choose():
                return self._choose(statement)
            case n.Repeat():
                return self._repeat(statement)
            case n.Loop():
                body = self._loop_body(statement.body)
                if body[-1:] and isinstance(body[-1], n.Break) and not n.breaks(body[:-1]):
                    self._out += body[:-1]
                else:
                    self._emit(n.Loop(body))
            case _:
                assert_never(statement)
        return False

    def _do(self, statement: n.Do) -> None:
        instruction, args = statement.instruction, tuple(self._exprs(statement.args))
        result = statement.result and self._fresh(statement.result)
        if result and isinstance(args[0], Const):
            self._context.note_new(args[0].value)
            self._somebodies.add(result)
        elif instruction in CHANGES_LINEUP:
            self._context.note_store(LINEUP_CHANGES, None, False)
        self._emit(n.Do(instruction, args, result))

    def _invoke(self, source: Function, args: Sequence[Expr], results: Sequence[Var]) -> bool:
        new = self._exprs(args)
        if self._context.inlines(source, self):
            return self._inline(source, new, results)
        callee = self._context.procedure(source)
        self._emit(n.Invoke(callee, tuple(new), tuple(map(self._fresh, results))))
        return False

    def _inline(self, source: Function, args: list[Expr], results: Sequence[Var]) -> bool:
        """The callee returns only at its end."""
        outer, self._locals = self._locals, {}
        for param, arg in zip(source.params, args, strict=True):
            self._bind(param, arg)
        last = source.body[-1] if source.body else None
        returns = isinstance(last, n.Return)
        self.inlined.append(source)
        ends = self._statements(source.body[:-1] if returns else source.body)
        self.inlined.pop()
        values = self._exprs(last.values) if isinstance(last, n.Return) and not ends else ()
        self._locals = outer
        for result, value in zip(results, values, strict=False):
            self._bind(result, value)
        return ends

    def _choose(self, statement: n.Choose) -> bool:
        policy, results = statement.policy, n.declared(statement)
        if self._context.is_unattended and isinstance(policy, Function):
            return self._invoke(policy, statement.args, results)
        args = tuple(self._exprs(statement.args))
        if isinstance(policy, Function):
            policy = self._context.procedure(policy)
        elif policy:
            policy = self._expr(policy)
        if not self._context.is_unattended:
            result = statement.result and self._fresh(statement.result)
            self._emit(n.Choose(result, statement.decision, statement.about, args, policy))
        else:
            self._discard(*args)
            if statement.result and policy and not isinstance(policy, Function):
                self._bind(statement.result, policy)
        return False

    # ------------------------------------------------------------ Control flow

    def _if(self, statement: n.If) -> bool:
        test = self._expr(statement.test)
        decided = test.args[-1] if isinstance(test, Prim) and test.op in (Op.AND, Op.OR) else test
        if isinstance(decided, Const):
            self._discard(test)
            return self._statements(statement.then if decided.value else statement.otherwise)
        before = self._current
        branches: list[Block] = []
        reaching: list[dict[Expr, Expr]] = []
        for block, truth in ((statement.then, True), (statement.otherwise, False)):
            self._current, new, ends = before, list[n.Statement](), False
            if block:
                self._current, learnt = dict(before), self._assume(test, truth)
                new, ends = self._block(block)
                self._somebodies.difference_update(learnt)
            branches.append(new)
            reaching += [self._current] * (not ends)
        self._current = {
            var: value
            for var, value in before.items()
            if all(each.get(var) is value for each in reaching)
        }
        match branches:
            case [], []:
                self._discard(test)
            case [], otherwise:
                self._emit(n.If(fold.not_(test), otherwise, []))
            case [n.If(otherwise=[]) as inner], []:
                self._emit(n.If(fold.and_(test, inner.test), inner.then, []))
            case then, otherwise:
                self._emit(n.If(test, then, otherwise))
        return not reaching

    def _loop_body(self, body: Block) -> Block:
        """What the body may assign is unknown inside it, but known after if it does not."""
        before, outer = self._current, self._assigned
        inside = n.statements(body) if before else ()
        changed = {self._locals.get(each.var) for each in inside if isinstance(each, n.Assign)}
        self._current = {var: value for var, value in before.items() if var not in changed}
        self._assigned = set()
        self.loops += 1
        new = self._block(body)[0]
        self.loops -= 1
        self._current = {var: value for var, value in before.items() if var not in self._assigned}
        self._assigned |= outer
        return new

    def _for(self, loop: n.For) -> bool:
        items = self._expr(loop.items)
        if items in self._only_item and not n.breaks(loop.body):
            self._locals |= {loop.index: fold.ZERO, loop.item: self._only_item[items]}
            return self._statements(loop.body)
        if fold.equals(items, ()):
            return False
        # The solver tells where a loop stands by its index and its list, so that needs a name.
        if items.args:
            self._bind(name := Var(items.type), items)
            items = self._locals[name]
        index, item = self._fresh(loop.index), self._fresh(loop.item)
        self._somebodies.update([item] * (item.type is ROW))
        if body := self._loop_body(loop.body):
            self._emit(n.For(index, item, items, body))
        return False

    def _repeat(self, loop: n.Repeat) -> bool:
        count = self._expr(loop.count)
        if isinstance(count, Const) and count.value <= 1 and not n.breaks(loop.body):
            self._locals[loop.left] = fold.ONE
            return count.value == 1 and self._statements(loop.body)
        left = self._fresh(loop.left)
        if body := self._loop_body(loop.body):
            self._emit(n.Repeat(left, count, body))
        else:
            self._discard(count)
        return False


def _somebodies_if(test: Expr, truth: bool) -> Iterator[Expr]:
    if not isinstance(test, Prim) or test.type is not BOOL:
        return
    if test.op is (Op.AND if truth else Op.OR):
        for arg in test.args:
            yield from _somebodies_if(arg, truth)
    elif test.op is Op.NOT:
        yield from _somebodies_if(test.args[0], not truth)
    elif test.op is (Op.NE if truth else Op.EQ) and fold.equals(test.args[1], 0):
        # Every cell of nobody is 0, so a row with another value is a creature.
        row = test.args[0].args[0] if isinstance(test.args[0], n.Load) else test.args[0]
        if isinstance(row, Var) and row.type is ROW and not row.mutable:
            yield row
