"""Counts the successes of a roll that says `counts 6+`."""

from __future__ import annotations

from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INT, Op
from houserule.interpreter.lowering.context.scope import Scope

# The roll's controls that have the lowest and the highest face that count. It has one of the two.
LEAST, MOST = "counts least", "counts most"


def are_counted(scope: Scope) -> bool:
    return LEAST in scope.event.controls or MOST in scope.event.controls


def of_die(scope: Scope, face: Expr, die: Expr) -> Expr:
    """The face of a die that exploded is a sum of top faces and a last one, and each may count."""
    controls = scope.event.controls

    def counts(shown: Expr) -> Expr:
        if MOST in controls:
            return fold.le(shown, controls[MOST])
        return fold.ge(shown, controls[LEAST])

    tops = scope.out.keep(fold.primitive(INT, Op.DIVIDE, face, die))
    last = scope.out.keep(fold.subtract(face, fold.multiply(tops, die)))
    return fold.add(
        fold.select(counts(die), tops, fold.ZERO),
        fold.as_int(fold.and_(fold.nonzero(last), counts(last))),
    )
