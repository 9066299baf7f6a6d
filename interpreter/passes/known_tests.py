"""Drops the tests whose answer is known from earlier tests and assignments.

Each rule checks its own conditions, so inlined code asks the same thing many times. An `if` that
cannot hold after the one before it has held moves into that one's `else`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Block, Const, Expr, Prim, Var
from houserule.interpreter.ir.operations import BOOL, INT, ROW, Instruction, Op

# Stands for every cell and register.
_STATE = "state"
_COMPARISONS = (Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE)
_DEEPEST = 40


class _Fact(NamedTuple):
    value: Const
    # The locals, columns and registers that it rests on.
    inputs: frozenset[object]


_Facts = dict[object, _Fact]


def without_known_tests(body: Block) -> Block:
    """The body itself is not changed."""
    return _block(body, {}, 0)[0]


def _key(expr: Expr) -> object:
    """The same for expressions that are written the same. None for one that is not followed."""
    if isinstance(expr, Var):
        return expr
    if isinstance(expr, n.Get):
        return (expr.register,)
    if isinstance(expr, Const):
        return expr.value if expr.type in (INT, BOOL, ROW) else None
    if isinstance(expr, n.Load) or (isinstance(expr, Prim) and expr.op in _COMPARISONS):
        key = expr.column if isinstance(expr, n.Load) else expr.op, *map(_key, expr.args)
        return None if None in key else key
    return None


def _inputs(expr: Expr) -> Iterator[object]:
    for each in n.subexpressions([expr]):
        if isinstance(each, Var):
            yield each
        elif isinstance(each, n.Load | n.Get):
            yield from (_STATE, each.column if isinstance(each, n.Load) else each.register)


def _written(statement: n.Statement) -> object:
    match statement:
        case n.Assign():
            return statement.var
        case n.Store():
            return statement.column
        case n.Put():
            return statement.register
        case n.Invoke() | n.Choose() | n.Do(instruction=Instruction.ENLIST):
            return _STATE
    return None


def _surviving(facts: _Facts, block: Block) -> _Facts:
    written = set(map(_written, n.statements(block))) if facts else set()
    return {key: fact for key, fact in facts.items() if written.isdisjoint(fact.inputs)}


def _noting(facts: _Facts, expr: Expr, value: Expr) -> _Facts:
    if not isinstance(value, Const) or (key := _key(expr)) is None or isinstance(expr, Const):
        return facts
    return facts | {key: _Fact(value, frozenset(_inputs(expr)))}


def _assuming(facts: _Facts, test: Expr, truth: bool) -> _Facts:
    if isinstance(test, Prim):
        if test.op is Op.NOT:
            return _assuming(facts, test.args[0], not truth)
        if test.op is (Op.AND if truth else Op.OR):
            for arg in test.args:
                facts = _assuming(facts, arg, truth)
            return facts
        if test.op is (Op.EQ if truth else Op.NE):
            facts = _noting(facts, *test.args)
        if test.op in _COMPARISONS:
            facts = _noting(facts, fold.not_(test), fold.boolean(not truth))
    return _noting(facts, test, fold.boolean(truth))


def _test(test: Expr, facts: _Facts) -> Expr:
    if fact := facts.get(_key(test)):
        return fact.value
    if not isinstance(test, Prim):
        return test
    if test.op in (Op.AND, Op.OR):
        args: list[Expr] = []
        for arg in test.args:
            args.append(_test(arg, facts))
            facts = _assuming(facts, args[-1], test.op is Op.AND)
        return fold.primitive(BOOL, test.op, *args)
    if test.op is Op.NOT or test.op in _COMPARISONS:
        return fold.primitive(BOOL, test.op, *(_test(arg, facts) for arg in test.args))
    return test


def _block(block: Block, facts: _Facts, depth: int) -> tuple[Block, _Facts]:
    """The new block, and what is known at its end."""
    new: Block = []
    waiting = block[::-1]
    while waiting:
        statement = waiting.pop()
        if isinstance(statement, n.If):
            test = _test(statement.test, facts)
            if isinstance(test, Const):
                waiting += reversed(statement.then if test.value else statement.otherwise)
                continue
            then, one = _block(statement.then, _assuming(facts, test, True), depth + 1)
            rest = list(statement.otherwise)
            while depth < _DEEPEST and waiting and _is_skipped(waiting[-1], one):
                rest.append(waiting.pop())
            otherwise, other = _block(rest, _assuming(facts, test, False), depth + 1)
            statement = n.If(test, then, otherwise)
            facts = {key: fact for key, fact in one.items() if other.get(key) == fact}
        elif isinstance(statement, n.Site):
            body, facts = _block(statement.body, facts, depth)
            statement = n.Site(statement.rule, body)
        else:
            facts = _surviving(facts, [statement])
            if isinstance(statement, n.For | n.Repeat | n.Loop):
                statement = evolve(statement, body=_block(statement.body, facts, depth + 1)[0])
            elif isinstance(statement, n.Let | n.Assign):
                facts = _noting(facts, statement.var, statement.value)
        new.append(statement)
    return new, facts


def _is_skipped(statement: n.Statement, facts: _Facts) -> bool:
    if not isinstance(statement, n.If) or statement.otherwise:
        return False
    return _test(statement.test, facts) is fold.FALSE
