"""How the values of the language are represented in the IR, and kept in cells."""

from __future__ import annotations

from houserule.dsl.model.terms import Type
from houserule.interpreter import state
from houserule.interpreter.ir import fold, operations
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import BOOL, INT, INTS, ROW, ROWS, TABLE
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.state import Cell, Column, tables

# Any other is an INT: a die is its sides, a name or text its symbol, and a roll its total.
_TYPES = {
    Type.YES_NO: BOOL,
    Type.CREATURE: ROW,
    Type.CREATURES: ROWS,
    Type.TRAITS: INTS,
    Type.FACES: INTS,
}


def type_of(type: Type) -> operations.Type:
    return _TYPES.get(type, INT)


def to_cell(value: Expr) -> Expr:
    if value.type is ROW:
        return fold.load(value, state.NUMBER)
    return fold.as_int(value) if value.type is BOOL else value


def from_cell(type: Type, cell: Expr) -> Expr:
    if type is Type.CREATURE:
        return fold.creature(cell)
    return fold.nonzero(cell) if type is Type.YES_NO else cell


def literal(cell: Cell) -> Expr:
    return fold.constant(TABLE if isinstance(cell, tuple) else INT, cell)


def load(scope: Scope, row: Expr, column: Column) -> Expr:
    """For a column that may hold a table."""
    return fold.load(row, column, TABLE if state.is_table(scope.unit.ruleset, column) else INT)


def is_set(row: Expr, column: Column) -> Expr:
    return fold.nonzero(fold.load(row, column))


def key_of(type: Type, value: Expr) -> Expr:
    classes, own = fold.integer(tables.KEY_CLASSES), fold.integer(tables.key_class(type))
    return fold.primitive(INT, operations.Op.PACK, to_cell(value), classes, own)


def number_in(key: Expr) -> Expr:
    """The number that a key is, or 0 if it is anything else."""
    classes = fold.integer(tables.KEY_CLASSES)
    is_number = fold.eq(fold.bit_and(key, fold.subtract(classes, fold.ONE)), fold.ZERO)
    return fold.select(
        is_number, fold.primitive(INT, operations.Op.DIVIDE, key, classes), fold.ZERO
    )
