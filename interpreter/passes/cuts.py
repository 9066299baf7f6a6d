"""Gives a roll a `cut` if its sum is only compared with one constant.

The solver then follows two ways for it to fall, and not one for each sum.
"""

from __future__ import annotations

from collections import Counter

from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Const, Expr, Function, Prim
from houserule.interpreter.ir.operations import Op

# What to add to the constant to get the least sum that is on the high side of the comparison.
_SHIFTS = {Op.GE: 0, Op.LT: 0, Op.GT: 1, Op.LE: 1}


def annotate_cuts(function: Function) -> None:
    """Changes it in place."""
    statements = list(n.statements(function.body))
    rolls = [s for s in statements if isinstance(s, n.Roll) and not (s.cut or s.faces)]
    if not rolls:
        return
    exprs = n.subexpressions([each for s in statements for each in n.operands(s)])
    uses, cuts = Counter(exprs), dict[Expr, int]()
    for each in exprs:
        if isinstance(each, Prim) and each.op in _SHIFTS and isinstance(each.args[1], Const):
            cuts[each.args[0]] = each.args[1].value + _SHIFTS[each.op]
    for roll in rolls:
        if uses[roll.total] == 1 and roll.total in cuts:
            roll.cut = fold.integer(cuts[roll.total])
