"""Builds expressions, folding whatever is known beforehand. This is the only constant folder.

Lowering calls these functions, and so does every pass as it rebuilds the tree. An operand that has
an effect is never dropped if it would have been evaluated.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

from houserule.dsl.text import limits
from houserule.interpreter.ir import arithmetic
from houserule.interpreter.ir.nodes import Call, Const, Expr, Function, Load, Prim, Trace, Var
from houserule.interpreter.ir.operations import BOOL, INT, ITEM_OF, REF, ROW, Op, Point, Type
from houserule.interpreter.state import Column

TRUE, FALSE = Const(BOOL, True), Const(BOOL, False)
ZERO, ONE = Const(INT, 0), Const(INT, 1)
NOBODY, GAME = Const(ROW, 0), Const(ROW, 1)
LINEUP = Prim(Type.ROWS, Op.LINEUP, (), False, 1)
ORDER = Prim(Type.ROWS, Op.ORDER, (), False, 1)

# What each operation gives for plain values, where that cannot trap.
EVALUATE: dict[Op, Callable[..., Any]] = {
    Op.ADD: lambda *values: sum(values),
    Op.SUBTRACT: operator.sub,
    Op.DIVIDE: arithmetic.divide,
    Op.DIVIDE_UP: arithmetic.divide_up,
    Op.MIN: min,
    Op.MAX: max,
    Op.ABS: abs,
    Op.STEP: arithmetic.step,
    Op.BIT_OR: lambda *values: reduce(operator.or_, values),
    Op.BIT_AND: operator.and_,
    Op.EQ: operator.eq,
    Op.NE: operator.ne,
    Op.LT: operator.lt,
    Op.LE: operator.le,
    Op.GT: operator.gt,
    Op.GE: operator.ge,
    Op.AS_INT: int,
    Op.PACK: lambda high, radix, low: high * radix + low,
    Op.LENGTH: len,
}
_OPPOSITE = {Op.EQ: Op.NE, Op.NE: Op.EQ, Op.LT: Op.GE, Op.GE: Op.LT, Op.GT: Op.LE, Op.LE: Op.GT}
# So that a call never counts as cheap to repeat.
_CALL_SIZE = 10
_ZEROS = {INT: ZERO, BOOL: FALSE, ROW: NOBODY}


def constant(type: Type, value: Any) -> Const:
    """Booleans and rows have one node for each value, so `is` can compare them."""
    if type is INT:
        return Const(INT, int(value))
    if type is BOOL:
        return TRUE if value else FALSE
    return (GAME if value else NOBODY) if type is ROW else Const(type, value)


def integer(value: int) -> Const:
    return Const(INT, int(value))


def boolean(value: object) -> Const:
    return TRUE if value else FALSE


def ref(value: object) -> Const:
    return Const(REF, value)


def zero(type: Type) -> Const:
    return _ZEROS.get(type) or Const(type, ())


def is_atom(expr: Expr) -> bool:
    """Whether it is cheap to repeat, and the same whenever it is read."""
    return isinstance(expr, Const) or (isinstance(expr, Var) and not expr.mutable)


def equals(expr: Expr, value: object) -> bool:
    return isinstance(expr, Const) and bool(expr.value == value)


def _prim(type: Type, op: Op, args: Sequence[Expr], has_effect: bool = False) -> Prim:
    size = 1
    for arg in args:
        size += arg.size
        has_effect = has_effect or arg.has_effect
    return Prim(type, op, tuple(args), has_effect, size)


def primitive(type: Type, op: Op, *args: Expr) -> Expr:
    """Any operation."""
    special = _SPECIAL.get(op)
    return special(*args) if special else _plain(type, op, args)


def _plain(type: Type, op: Op, args: Sequence[Expr]) -> Expr:
    values = [arg.value for arg in args if isinstance(arg, Const)]
    if len(values) == len(args) and op in EVALUATE:
        return constant(type, EVALUATE[op](*values))
    return _prim(type, op, args)


def load(row: Expr, column: Column, type: Type = INT) -> Expr:
    """Every cell of nobody is 0."""
    if row is NOBODY:
        return zero(type)
    return Load(type, column, (row,), row.has_effect, row.size + 1)


def call(function: Function, args: Sequence[Expr]) -> Expr:
    has_effect = function.has_effect or any(arg.has_effect for arg in args)
    size = _CALL_SIZE + sum(arg.size for arg in args)
    return Call(function.results[0], function, tuple(args), has_effect, size)


def trace(point: Point, args: Sequence[Expr], type: Type = INT) -> Expr:
    return Trace(type, point, tuple(args), 1 + sum(arg.size for arg in args))


# ---------------------------------------------------------------- Logic


def _connective(op: Op, args: Iterable[Expr], neutral: Const, decisive: Const) -> Expr:
    kept: list[Expr] = []
    for arg in args:
        if arg is decisive:
            while kept and not kept[-1].has_effect:
                kept.pop()
            kept.append(arg)
            break
        if isinstance(arg, Prim) and arg.op is op:
            kept += arg.args
            if kept[-1] is decisive:
                break
        elif arg is not neutral:
            kept.append(arg)
    return _prim(BOOL, op, kept) if len(kept) > 1 else kept[0] if kept else neutral


def and_(*args: Expr) -> Expr:
    return _connective(Op.AND, args, TRUE, FALSE)


def or_(*args: Expr) -> Expr:
    return _connective(Op.OR, args, FALSE, TRUE)


def not_(arg: Expr) -> Expr:
    if isinstance(arg, Const):
        return FALSE if arg.value else TRUE
    if isinstance(arg, Prim):
        if arg.op is Op.NOT:
            return arg.args[0]
        if arg.op in _OPPOSITE:
            return Prim(BOOL, _OPPOSITE[arg.op], arg.args, arg.has_effect, arg.size)
    return _prim(BOOL, Op.NOT, (arg,))


def select(*args: Expr) -> Expr:
    kept: list[Expr] = []
    default = args[-1]
    for test, value in zip(args[:-1:2], args[1::2], strict=True):
        if test is TRUE:
            default = value
            break
        if test is not FALSE:
            kept += (test, value)
    while kept and not kept[-2].has_effect and _is_same(kept[-1], default):
        del kept[-2:]
    if len(kept) == 2 and default is FALSE:
        return and_(*kept)
    return _prim(default.type, Op.SELECT, (*kept, default)) if kept else default


def _is_same(one: Expr, other: Expr) -> bool:
    if isinstance(one, Const):
        return equals(other, one.value)
    return one is other and not one.has_effect


def compare(op: Op, left: Expr, right: Expr) -> Expr:
    if left is right and not left.has_effect:
        return boolean(EVALUATE[op](0, 0))
    if isinstance(left, Prim) and equals(right, 0) and op in (Op.EQ, Op.NE):
        if left.op is Op.AS_INT:
            return left.args[0] if op is Op.NE else not_(left.args[0])
        if left.op is Op.CREATURE:
            return compare(op, left.args[0], ZERO)
    return _plain(BOOL, op, (left, right))


def eq(left: Expr, right: Expr) -> Expr:
    return compare(Op.EQ, left, right)


def ne(left: Expr, right: Expr) -> Expr:
    return compare(Op.NE, left, right)


def lt(left: Expr, right: Expr) -> Expr:
    return compare(Op.LT, left, right)


def le(left: Expr, right: Expr) -> Expr:
    return compare(Op.LE, left, right)


def gt(left: Expr, right: Expr) -> Expr:
    return compare(Op.GT, left, right)


def ge(left: Expr, right: Expr) -> Expr:
    return compare(Op.GE, left, right)


def nonzero(value: Expr) -> Expr:
    """Of a row: whether it is somebody."""
    return compare(Op.NE, value, zero(value.type))


def as_int(test: Expr) -> Expr:
    return _plain(INT, Op.AS_INT, (test,))


# ---------------------------------------------------------------- Arithmetic


def _associative(op: Op, args: Iterable[Expr], neutral: int | None) -> Expr:
    """The constants are gathered into one, which comes last."""
    rest: list[Expr] = []
    values: list[int] = []
    for arg in args:
        for each in arg.args if isinstance(arg, Prim) and arg.op is op else (arg,):
            if isinstance(each, Const):
                values.append(each.value)
            else:
                rest.append(each)
    if values:
        value = EVALUATE[op](*values) if len(values) > 1 else values[0]
        if value != neutral:
            rest.append(Const(INT, value))
    return _prim(INT, op, rest) if len(rest) > 1 else rest[0] if rest else ZERO


def add(*args: Expr) -> Expr:
    return _associative(Op.ADD, args, 0)


def bit_or(*args: Expr) -> Expr:
    return _associative(Op.BIT_OR, args, 0)


def minimum(*args: Expr) -> Expr:
    return _associative(Op.MIN, args, None)


def maximum(*args: Expr) -> Expr:
    return _associative(Op.MAX, args, None)


def clamp(value: Expr, least: Expr | None, most: Expr | None) -> Expr:
    """Where the bounds cross, the lower one wins."""
    value = value if most is None else minimum(value, most)
    return value if least is None else maximum(value, least)


def subtract(left: Expr, right: Expr) -> Expr:
    if isinstance(right, Const):
        return add(left, Const(INT, -right.value))
    return _prim(INT, Op.SUBTRACT, (left, right))


def negate(value: Expr) -> Expr:
    return subtract(ZERO, value)


def multiply(left: Expr, right: Expr) -> Expr:
    if isinstance(left, Const) and isinstance(right, Const):
        return limited(Const(INT, left.value * right.value))
    for factor, other in ((left, right), (right, left)):
        if equals(factor, 0) and not other.has_effect:
            return ZERO
    return _prim(INT, Op.MULTIPLY, (left, right), has_effect=True)


def limited(value: Expr) -> Expr:
    if isinstance(value, Const) and abs(value.value) <= limits.NUMBER:
        return value
    return _prim(INT, Op.LIMITED, (value,), has_effect=True)


def bit_and(mask: Expr, bits: Expr) -> Expr:
    if isinstance(bits, Const) and isinstance(mask, Prim) and mask.op is Op.BIT_OR:
        *unknown, known = mask.args
        if isinstance(known, Const) and not mask.has_effect:
            if known.value & bits.value == bits.value:
                return bits
            mask = mask if known.value & bits.value else bit_or(*unknown)
    return _plain(INT, Op.BIT_AND, (mask, bits))


def step(ladder: Expr, die: Expr, steps: Expr) -> Expr:
    return die if equals(steps, 0) else _plain(INT, Op.STEP, (ladder, die, steps))


# ---------------------------------------------------------------- Rows and lists


def creature(number: Expr) -> Expr:
    return NOBODY if equals(number, 0) else _prim(ROW, Op.CREATURE, (number,))


def list_of(type: Type, *items: Expr) -> Expr:
    """A new list each time that it is evaluated, so it can be pushed to."""
    return _prim(type, Op.LIST, items)


def length(items: Expr) -> Expr:
    if isinstance(items, Prim) and items.op is Op.LIST and not items.has_effect:
        return integer(len(items.args))
    return _plain(INT, Op.LENGTH, (items,))


def item(items: Expr, index: Expr) -> Expr:
    return _prim(ITEM_OF[items.type], Op.ITEM, (items, index))


def _comparison(op: Op) -> Callable[[Expr, Expr], Expr]:
    return lambda left, right: compare(op, left, right)


_SPECIAL: dict[Op, Callable[..., Expr]] = {
    **{op: _comparison(op) for op in _OPPOSITE},
    Op.AND: and_,
    Op.OR: or_,
    Op.NOT: not_,
    Op.SELECT: select,
    Op.ADD: add,
    Op.BIT_OR: bit_or,
    Op.MIN: minimum,
    Op.MAX: maximum,
    Op.SUBTRACT: subtract,
    Op.MULTIPLY: multiply,
    Op.LIMITED: limited,
    Op.BIT_AND: bit_and,
    Op.STEP: step,
    Op.CREATURE: creature,
    Op.LENGTH: length,
}
