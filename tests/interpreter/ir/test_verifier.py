"""Each sort of ill-formed IR is refused, and for its own reason."""

import re

import pytest

from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.fold import FALSE, GAME, LINEUP, ONE, TRUE, ZERO
from houserule.interpreter.ir.nodes import Function, Var
from houserule.interpreter.ir.operations import (
    BOOL,
    INT,
    INTS,
    ROW,
    TABLE,
    Decision,
    Fault,
    Instruction,
    Op,
    Point,
    Register,
)
from houserule.interpreter.ir.verifier import MalformedError, verify

LIFE = ("stored", "life")
X, FLAG, WHO, NUMBERS = Var(INT), Var(BOOL), Var(ROW), Var(INTS)
COUNT, PILE = Var(INT, mutable=True), Var(INTS, mutable=True)
TRACE = fold.trace(Point.MARK, [])
EMPTY = fold.list_of(INTS)
GIVE_ONE = n.Return((ONE,))


def procedure(*body, params=(), results=(), name="main"):
    return Function(name, params, results, list(body))


def formula(*body, params=(), results=(INT,), has_effect=False):
    return Function("sum", params, results, list(body), is_formula=True, has_effect=has_effect)


def prim(type, op, *args):
    """Past the folder. It claims to have no effect."""
    return n.Eval(n.Prim(type, op, args, False, 1))


def roll(total=X, faces=None, explodes=FALSE, cut=None):
    return n.Roll(total, faces, fold.integer(6), ONE, ZERO, explodes, cut)


def choose(result, args, policy):
    return n.Choose(result, Decision.VALUE, None, args, policy)


def assert_refused(function, reason):
    with pytest.raises(MalformedError, match=re.escape(reason)):
        verify([function])


SCORE = procedure(GIVE_ONE, params=(Var(ROW),), results=(INT,), name="score")
PURE = formula(GIVE_ONE, params=(Var(INT),))
TRACING = formula(n.Return((TRACE,)), has_effect=True)

FAULTS = {
    "a local is declared twice": [
        [n.Let(X, ONE), n.Let(X, ONE)],
        [n.If(TRUE, [n.Let(X, ONE)], [n.Let(X, ONE)])],
    ],
    "a local is read outside its scope": [
        [n.Let(X, X)],
        [n.Eval(fold.add(X, ONE)), n.Let(X, ONE)],
        [n.If(TRUE, [n.Let(X, ONE)], [n.Eval(X)])],
        [n.Site("rule", [n.Let(X, ONE)]), n.Eval(X)],
        [n.For(X, WHO, LINEUP, []), n.Eval(WHO)],
        [n.Repeat(X, ONE, []), n.Eval(X)],
    ],
    "a local is assigned outside its scope": [[n.Assign(COUNT, ONE)]],
    "an immutable local is assigned": [[n.Let(X, ONE), n.Assign(X, ZERO)]],
    "a local takes (int), not (bool)": [
        [n.Let(X, TRUE)],
        [n.Let(COUNT, ONE), n.Assign(COUNT, TRUE)],
    ],
    "a cell takes (row), not (int)": [[n.Store(ONE, LIFE, ONE)], [n.Eval(fold.load(ONE, LIFE))]],
    "a cell cannot hold a bool": [[n.Store(GAME, LIFE, TRUE)]],
    "has two types": [[n.Store(GAME, LIFE, ONE), n.Eval(fold.load(GAME, LIFE, TABLE))]],
    "a register takes (int), not (bool)": [[n.Put(Register.ROUND, TRUE)]],
    "spend does not take (row)": [[n.Do(Instruction.SPEND, (GAME,))]],
    "new does not take (ref) to int": [[n.Do(Instruction.NEW, (fold.ref({}),), X)]],
    "push does not take (ints, row)": [[n.Let(PILE, EMPTY), n.Do(Instruction.PUSH, (PILE, GAME))]],
    "a shared list is pushed": [
        [n.Let(NUMBERS, EMPTY), n.Do(Instruction.PUSH, (NUMBERS, ONE))],
        [n.Do(Instruction.PUSH, (LINEUP, GAME))],
    ],
    "score takes (row), not (int)": [[n.Invoke(SCORE, (ONE,), (X,))]],
    "score takes (row), not (row, int)": [[choose(X, (GAME, ONE), SCORE)]],
    "the result of score takes (int), not ()": [[n.Invoke(SCORE, (GAME,))]],
    "roll takes (int, int, int, bool), not": [[roll(explodes=ZERO)]],
    "roll takes (int, int, int, bool, int), not": [[roll(cut=TRUE)]],
    "the result of a roll takes": [[roll(total=FLAG)], [roll(faces=COUNT)]],
    "whoever chooses takes (row)": [[choose(X, (ONE,), ONE)], [choose(X, (), ONE)]],
    "a choice takes (int), not (bool)": [[choose(FLAG, (GAME,), ONE)]],
    "if takes (bool), not (int)": [[n.If(ONE, [], [])]],
    "a bad loop": [[n.For(X, WHO, EMPTY, [])], [n.For(X, WHO, GAME, [])]],
    "repeat takes (int), not (bool)": [[n.Repeat(X, TRUE, [])]],
    "a break stands outside any loop": [[n.If(TRUE, [n.Break()], [])], [n.Loop([]), n.Break()]],
    "return takes (), not (int)": [[GIVE_ONE]],
    "add does not take (int, bool)": [[prim(INT, Op.ADD, ONE, TRUE)]],
    "subtract does not take (int, int, int)": [[prim(INT, Op.SUBTRACT, ONE, ONE, ONE)]],
    "lt does not take (int, int) to int": [[prim(INT, Op.LT, ONE, ONE)]],
    "eq does not take (row, int)": [[prim(BOOL, Op.EQ, GAME, ONE)]],
    "select takes (bool, int, int), not": [
        [prim(INT, Op.SELECT, TRUE, ONE, GAME)],
        [prim(INT, Op.SELECT, ONE, ONE, ONE)],
        [prim(INT, Op.SELECT, TRUE, ONE)],
    ],
    "an effect is hidden": [
        [prim(INT, Op.ABS, TRACE)],
        [n.Eval(n.Call(INT, TRACING, (), False, 1))],
    ],
    "a procedure is called in an expression": [[n.Eval(fold.call(SCORE, [GAME]))]],
    "sum takes (int), not (row)": [[n.Eval(fold.call(PURE, [GAME]))]],
    "the result of sum takes (int), not (bool)": [[n.Eval(n.Call(BOOL, PURE, (ONE,), False, 1))]],
}


@pytest.mark.parametrize(
    ("reason", "body"), [(reason, body) for reason, bodies in FAULTS.items() for body in bodies]
)
def test_an_ill_formed_body(reason, body):
    assert_refused(procedure(*body), reason)


def test_a_parameter_is_not_declared_again():
    assert_refused(procedure(n.Let(X, ONE), params=(X,)), "a local is declared twice")


@pytest.mark.parametrize(
    "body", [[], [n.If(TRUE, [GIVE_ONE], [])], [n.Site("rule", [])], [n.Repeat(X, ONE, [GIVE_ONE])]]
)
def test_a_way_through_that_gives_no_result(body):
    assert_refused(procedure(*body, results=(INT,)), "it may give no result")


@pytest.mark.parametrize(
    "statement",
    [
        n.Store(GAME, LIFE, ONE),
        n.Put(Register.ROUND, ONE),
        n.Invoke(SCORE, (GAME,), (X,)),
        roll(),
        choose(X, (GAME,), ONE),
    ],
)
def test_a_formula_changes_nothing(statement):
    assert_refused(formula(statement, GIVE_ONE), "a formula changes the state")


def test_a_formula_gives_one_value():
    assert_refused(formula(n.Return((ONE, ONE)), results=(INT, INT)), "a formula gives one value")


@pytest.mark.parametrize("statement", [n.Eval(TRACE), n.Do(Instruction.SPEND, (ONE,))])
def test_a_formula_owns_up_to_its_effects(statement):
    verify([formula(statement, GIVE_ONE, has_effect=True)])
    assert_refused(formula(statement, GIVE_ONE), "it hides an effect")


def test_a_fault_is_found_in_a_callee_and_named_by_it():
    callee = procedure(n.Break(), name="inner")
    assert_refused(procedure(n.Loop([n.Invoke(callee, ())])), "In inner: a break stands outside")


def test_a_column_has_one_type_in_the_whole_program():
    writer = procedure(n.Store(GAME, LIFE, ONE))
    reader = procedure(n.Eval(fold.load(GAME, LIFE, TABLE)))
    verify([writer])
    verify([reader])
    with pytest.raises(MalformedError, match="has two types"):
        verify([writer, reader])


def test_a_well_formed_program_passes():
    index, left, score, choice = Var(INT), Var(INT), Var(INT), Var(INT)
    body = [
        n.Let(COUNT, fold.call(PURE, [ONE])),
        n.Let(PILE, EMPTY),
        roll(faces=NUMBERS, cut=COUNT),
        n.For(index, WHO, LINEUP, [n.Store(WHO, LIFE, fold.add(X, index))]),
        n.Repeat(left, X, [n.Do(Instruction.PUSH, (PILE, left)), n.If(FLAG, [n.Break()], [])]),
        n.Invoke(SCORE, (GAME,), (score,)),
        choose(choice, (GAME,), SCORE),
        n.Assign(COUNT, fold.select(FLAG, score, choice)),
        n.If(FLAG, [n.Site("rule", [n.Return((COUNT,))])], [n.Trap(Fault.DEPTH)]),
    ]
    verify([procedure(*body, params=(FLAG,), results=(INT,))])
