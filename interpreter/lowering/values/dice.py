"""Throws dice, and draws items at random."""

from __future__ import annotations

from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr, Var
from houserule.interpreter.ir.operations import BOOL, INT, INTS, ITEM_OF, Op
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import handfuls


def throw(
    scope: Scope,
    die: Expr,
    count: Expr,
    advantage: Expr = fold.ZERO,
    explodes: Expr = fold.FALSE,
    cut: Expr | None = None,
) -> tuple[Var, Var]:
    """The sum, and the faces."""
    total, faces = Var(INT), Var(INTS)
    scope.out.emit(nodes.Roll(total, faces, die, count, advantage, explodes, cut))
    return total, faces


def draw_one(scope: Scope, items: Expr) -> Expr:
    out = scope.out
    found = out.variable(fold.zero(ITEM_OF[items.type]))
    with out.if_(fold.nonzero(fold.length(items))):
        out.assign(found, fold.item(items, _index(scope, items)))
    return out.keep(found)


def draw_several(scope: Scope, items: Expr, count: Expr) -> Expr:
    """They stay in the order that they came in."""
    out, index = scope.out, Var(INT)
    undrawn = out.new_list(INTS)
    with out.for_(items, index):
        out.push(undrawn, index)
    with out.repeat(fold.minimum(count, fold.length(items))):
        out.assign(undrawn, fold.primitive(INTS, Op.WITHOUT, undrawn, _index(scope, undrawn)))
    drawn, index = out.new_list(items.type), Var(INT)
    with (
        out.for_(items, index) as item,
        out.if_(fold.not_(fold.primitive(BOOL, Op.CONTAINS, undrawn, index))),
    ):
        out.push(drawn, item)
    return out.keep(drawn)


def draw_in_order(scope: Scope, items: Expr, weights: Expr, count: Expr) -> Expr:
    """Each draw is one die with as many faces for each item left as its weight."""
    out, index = scope.out, Var(INT)
    undrawn, drawn = out.new_list(INTS), out.new_list(items.type)
    with out.for_(items, index):
        out.push(undrawn, index)
    with out.repeat(fold.minimum(count, fold.length(items))):
        place = _weighted_index(scope, undrawn, weights)
        out.push(drawn, fold.item(items, fold.item(undrawn, place)))
        out.assign(undrawn, fold.primitive(INTS, Op.WITHOUT, undrawn, place))
    return out.keep(drawn)


def _weighted_index(scope: Scope, undrawn: Expr, weights: Expr) -> Expr:
    out, face = scope.out, Var(INT)
    place = out.variable(fold.ZERO)
    with out.if_(fold.gt(fold.length(undrawn), fold.ONE)):
        total = out.variable(fold.ZERO)
        with out.for_(undrawn) as each:
            out.assign(total, fold.add(total, fold.item(weights, each)))
        sides = out.keep(handfuls.die_of(scope, total))
        out.emit(nodes.Roll(face, None, sides, fold.ONE, fold.ZERO, fold.FALSE, shown=False))
        reached = out.variable(fold.ZERO)
        with out.for_(undrawn) as each:
            out.assign(reached, fold.add(reached, fold.item(weights, each)))
            out.assign(place, fold.add(place, fold.as_int(fold.lt(reached, face))))
    return place


def _index(scope: Scope, items: Expr) -> Expr:
    out, size, face = scope.out, fold.length(items), Var(INT)
    index = out.variable(fold.ZERO)
    # A draw of one from one is not rolled, since a player has no d1.
    with out.if_(fold.gt(size, fold.ONE)):
        out.emit(nodes.Roll(face, None, size, fold.ONE, fold.ZERO, fold.FALSE, shown=False))
        out.assign(index, fold.subtract(face, fold.ONE))
    return index
