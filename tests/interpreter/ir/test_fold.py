"""A folded expression gives, traces and traps just as the unfolded one does in the Python back end.

An expression is written here as a tuple of its type, its operation and its operands, with nodes for
leaves, so that it can be built both with the folder and without.
"""

from functools import cache
from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from houserule.dsl.text import limits
from houserule.interpreter.backends.faults import RunawayError
from houserule.interpreter.backends.python import rolls
from houserule.interpreter.backends.python.module import Module
from houserule.interpreter.backends.python.printer import Options
from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.fold import FALSE, NOBODY, ONE, TRUE, ZERO, integer
from houserule.interpreter.ir.nodes import Function, Var
from houserule.interpreter.ir.operations import BOOL, INT, INTS, ROW, Op, Point
from houserule.interpreter.ir.printer import show_function
from houserule.interpreter.ir.verifier import verify
from houserule.interpreter.passes.layout import Layout

PARAMS = X, NUMBER, FLAG = Var(INT), Var(INT), Var(BOOL)
# NUMBER is always that of a row.
ARGUMENTS = list(product((-3, 0, 1, 6, limits.NUMBER), (0, 1), (False, True)))
LADDER = fold.constant(INTS, (4, 6, 8))
# These give their last argument back, and leave their first in the log.
LOUD_X = fold.trace(Point.TOUCH, [fold.ref("x"), X])
LOUD_FLAG = fold.trace(Point.TOUCH, [fold.ref("flag"), FLAG], BOOL)

LEAVES = {
    INT: [X, ZERO, ONE, LOUD_X, NUMBER, *map(integer, (-7, 2, 3, 6, limits.NUMBER))],
    BOOL: [FLAG, TRUE, FALSE, LOUD_FLAG],
    ROW: [NOBODY, *((ROW, Op.CREATURE, each) for each in (NUMBER, ZERO, ONE))],
    INTS: [LADDER, (INTS, Op.LIST), (INTS, Op.LIST, X, ONE), (INTS, Op.LIST, LOUD_X)],
}
_CHAINS = (Op.ADD, Op.MIN, Op.MAX, Op.BIT_OR)
_BINARY = (Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.DIVIDE_UP, Op.BIT_AND)
FORMS = [
    *((INT, op, *[INT] * count) for op in _CHAINS for count in (2, 3)),
    *((INT, op, INT, INT) for op in _BINARY),
    *((INT, op, INT) for op in (Op.ABS, Op.LIMITED)),
    (INT, Op.PACK, INT, integer(8), INT),
    (INT, Op.AS_INT, BOOL),
    (INT, Op.LENGTH, INTS),
    (INT, Op.STEP, LADDER, INT, INT),
    *((BOOL, op, INT, INT) for op in (Op.LT, Op.LE, Op.GT, Op.GE)),
    *((BOOL, op, each, each) for op in (Op.EQ, Op.NE) for each in (INT, BOOL, ROW)),
    *((BOOL, op, *[BOOL] * count) for op in (Op.AND, Op.OR) for count in (2, 3)),
    (BOOL, Op.NOT, BOOL),
    *((each, Op.SELECT, *[BOOL, each] * count, each) for each in (INT, BOOL) for count in (1, 2)),
]


def unfolded(type, op, *args):
    has_effect = op in (Op.MULTIPLY, Op.LIMITED) or any(arg.has_effect for arg in args)
    return n.Prim(type, op, args, has_effect, 1 + sum(arg.size for arg in args))


def built(written, make):
    """Equal parts become one node, since the folder compares by identity."""

    @cache
    def node(part):
        return make(*part[:2], *map(node, part[2:])) if isinstance(part, tuple) else part

    expr = node(written)
    return Function("f", PARAMS, (expr.type,), [n.Return((expr,))])


def outcomes(function):
    """For each of the arguments: the value or the trap, and the traces on the way."""
    module, log, rows = Module(Layout(), Options(rolls.told)), [], [[0], [1]]
    module.add([function])
    story = SimpleNamespace(touch=lambda name, value: log.append(name) or value)
    names = {"STORY": story, "ROWS": rows, "NOBODY": rows[0]}
    module.define_in(names)
    for arguments in ARGUMENTS:
        log.clear()
        try:
            yield names[module.names[function]](*arguments), *log
        except RunawayError:
            yield "trap", *log


def assert_folds_soundly(written):
    plain, folded = built(written, unfolded), built(written, fold.primitive)
    verify([plain, folded])
    shown = show_function(plain) + show_function(folded)
    assert list(outcomes(folded)) == list(outcomes(plain)), shown


def of_form(form, depth):
    operands = (of_type(each, depth) if each in LEAVES else st.just(each) for each in form[2:])
    return st.tuples(*map(st.just, form[:2]), *operands)


@cache
def of_type(type, depth):
    leaves, forms = st.sampled_from(LEAVES[type]), [form for form in FORMS if form[0] is type]
    if not (depth and forms):
        return leaves
    deeper = st.one_of([of_form(form, depth - 1) for form in forms])
    return st.booleans().flatmap(lambda is_leaf: leaves if is_leaf else deeper)


OPS = list(dict.fromkeys(form[1] for form in FORMS))


def test_every_operation_that_the_folder_knows_is_tried():
    assert {*fold.EVALUATE, *fold._SPECIAL} == {*OPS, Op.CREATURE}


@pytest.mark.parametrize("op", OPS)
@given(data=st.data())
def test_random_expressions(op, data):
    forms = [of_form(form, 2) for form in FORMS if form[1] is op]
    assert_folds_soundly(data.draw(st.one_of(forms)))


@pytest.mark.parametrize("op", OPS)
def test_every_small_expression(op):
    for type, _, *operands in (form for form in FORMS if form[1] is op and len(form) <= 5):
        choices = (LEAVES.get(each, [each])[: 4 if len(operands) > 2 else 6] for each in operands)
        for args in product(*choices):
            assert_folds_soundly((type, op, *args))


def ints(op, *args):
    return INT, op, *args


def bools(op, *args):
    return BOOL, op, *args


@pytest.mark.parametrize(
    ("written", "result"),
    [
        # The back end shares these with the folder, so only a known answer can show a slip.
        (ints(Op.DIVIDE, integer(-7), integer(2)), "-4"),
        (ints(Op.DIVIDE_UP, integer(7), integer(2)), "4"),
        (ints(Op.DIVIDE, ONE, ZERO), "0"),
        (ints(Op.DIVIDE_UP, ONE, ZERO), "0"),
        (ints(Op.STEP, LADDER, integer(5), ONE), "6"),
        (ints(Op.STEP, LADDER, integer(8), integer(-9)), "4"),
        (ints(Op.STEP, LADDER, X, ZERO), "v0"),
        (ints(Op.ADD, ONE, ints(Op.ADD, X, integer(2)), NUMBER), "add(v0, v1, 3)"),
        (ints(Op.SUBTRACT, ints(Op.ADD, X, ONE), ONE), "v0"),
        (ints(Op.MIN, integer(6), ints(Op.MIN, X, ONE)), "min(v0, 1)"),
        (ints(Op.MULTIPLY, X, ZERO), "0"),
        (ints(Op.MULTIPLY, LOUD_X, ZERO), "multiply(trace touch(<x>, v0), 0)"),
        (ints(Op.MULTIPLY, integer(limits.NUMBER), ONE), str(limits.NUMBER)),
        (ints(Op.MULTIPLY, integer(limits.NUMBER), integer(-2)), f"limited({-2 * limits.NUMBER})"),
        (ints(Op.BIT_AND, ints(Op.BIT_OR, X, integer(3)), ONE), "1"),
        (ints(Op.BIT_AND, ints(Op.BIT_OR, X, integer(2)), ONE), "bit_and(v0, 1)"),
        (ints(Op.BIT_AND, ints(Op.BIT_OR, X, ONE), integer(3)), "bit_and(bit_or(v0, 1), 3)"),
        (ints(Op.LENGTH, (INTS, Op.LIST, X, X)), "2"),
        (ints(Op.SELECT, FALSE, ONE, FLAG, X, X), "v0"),
        (bools(Op.SELECT, FLAG, LOUD_FLAG, FALSE), "and(v2, trace touch(<flag>, v2))"),
        (bools(Op.AND, LOUD_FLAG, FLAG, FALSE, LOUD_FLAG), "and(trace touch(<flag>, v2), false)"),
        (bools(Op.OR, FALSE, FLAG), "v2"),
        (bools(Op.NOT, bools(Op.NOT, FLAG)), "v2"),
        (bools(Op.NOT, bools(Op.LT, X, ONE)), "ge(v0, 1)"),
        (bools(Op.NOT, bools(Op.LE, X, ONE)), "gt(v0, 1)"),
        (bools(Op.NOT, bools(Op.GT, X, ONE)), "le(v0, 1)"),
        (bools(Op.NOT, bools(Op.GE, X, ONE)), "lt(v0, 1)"),
        (bools(Op.LE, X, X), "true"),
        (bools(Op.EQ, ints(Op.AS_INT, FLAG), ZERO), "not(v2)"),
        (bools(Op.NE, (ROW, Op.CREATURE, NUMBER), NOBODY), "ne(v1, 0)"),
    ],
)
def test_what_is_known_is_folded(written, result):
    assert show_function(built(written, fold.primitive)).endswith(f"return {result}\n")
    assert_folds_soundly(written)


def test_a_cell_of_nobody_is_0():
    assert fold.load(NOBODY, ("side",)) is ZERO


def test_the_lower_bound_wins_where_bounds_cross():
    assert fold.clamp(integer(3), least=integer(5), most=ONE).value == 5


def test_a_mask_whose_bits_are_known_is_still_evaluated_for_its_effect():
    assert_folds_soundly(ints(Op.BIT_AND, ints(Op.BIT_OR, LOUD_X, integer(3)), ONE))
