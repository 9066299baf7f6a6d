"""The IR as text."""

from textwrap import dedent
from types import SimpleNamespace

import pytest

from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.builder import Builder
from houserule.interpreter.ir.nodes import Function, Var
from houserule.interpreter.ir.operations import (
    BOOL,
    INT,
    INTS,
    ROW,
    Decision,
    Fault,
    Instruction,
    Point,
    Register,
)
from houserule.interpreter.ir.printer import show, show_function

LIFE = ("stored", "life")


def lines_of(*body, params=()):
    return [
        line.strip() for line in show_function(Function("f", params, (), body)).splitlines()[1:]
    ]


@pytest.mark.parametrize(
    ("expr", "shown"),
    [
        (fold.integer(-3), "-3"),
        (fold.TRUE, "true"),
        (fold.FALSE, "false"),
        (fold.GAME, "game"),
        (fold.NOBODY, "nobody"),
        (fold.constant(INTS, (4, 6)), "(4, 6)"),
        (fold.ref("words"), "<words>"),
        (fold.ref(SimpleNamespace(key="punch")), "<punch>"),
        (fold.ref({}), "<dict>"),
        (n.Get(Register.ROUND), "ROUND"),
        (fold.load(fold.GAME, LIFE), "game[stored life]"),
        (fold.add(fold.length(fold.LINEUP), fold.ONE), "add(length(lineup()), 1)"),
        (fold.trace(Point.SAY, [fold.ref("hi"), fold.ONE]), "trace say(<hi>, 1)"),
    ],
)
def test_an_expression(expr, shown):
    assert lines_of(n.Eval(expr)) == [shown]


def test_blocks_are_indented_and_locals_numbered_as_they_come():
    out = Builder(Function("drain"))
    amount = out.parameter(INT)
    total = out.variable(fold.ZERO)
    with out.site("leech"), out.for_(fold.LINEUP) as who:
        life = out.keep(fold.load(who, LIFE))
        with out.if_(fold.gt(life, amount)):
            out.store(who, LIFE, amount)
        with out.else_():
            out.assign(total, life)
    with out.repeat(amount) as left:
        out.put(Register.SLOT, left)
    with out.loop():
        out.break_if(fold.TRUE)
        out.emit(n.Trap(Fault.STEPS))
    out.do(Instruction.ENLIST, out.new_row("orc"))
    out.return_(total, fold.TRUE)
    assert show_function(out.function) == dedent("""\
        procedure drain(v0: int) -> int, bool:
          var v1: int = 0
          site <leech>:
            for v2: int, v3: row in lineup():
              let v4: int = v3[stored life]
              if gt(v4, v0):
                v3[stored life] = v0
              else:
                v1 = v4
          repeat v5: int from v0:
            SLOT = v5
          loop:
            if true:
              break
            trap STEPS
          let v6: row = new(<orc>)
          enlist(v6)
          return v1, true
        """)


def test_rolls_and_calls_show_what_is_live():
    who, total, callee = Var(ROW), Var(INT), Function("hit")
    dice = fold.integer(6), fold.integer(2), fold.ZERO, fold.FALSE
    assert lines_of(
        n.Roll(total, Var(INTS), *dice),
        n.Roll(Var(INT), None, *dice, cut=total, live=(who, total)),
        n.Invoke(callee, (who,)),
        n.Invoke(callee, (), (Var(BOOL),), live=(total,)),
        params=(who,),
    ) == [
        "let v1: int, v2: ints = roll(6, 2, 0, false)",
        "let v3: int = roll(6, 2, 0, false, v1) live v0, v1",
        "call hit(v0)",
        "let v4: bool = call hit() live v1",
    ]


def test_a_choice_shows_its_policy():
    assert lines_of(
        n.Choose(Var(INT), Decision.VALUE, None, (fold.GAME,), fold.ONE),
        n.Choose(Var(INT), Decision.DECLARE, None, (fold.GAME,), Function("tactics")),
        n.Choose(None, Decision.RENEW_PICKS, None, (fold.GAME,), None),
    ) == [
        "let v0: int = choose value(game, 1)",
        "let v1: int = choose declare(game) else tactics",
        "choose renew_picks(game)",
    ]


def test_a_program_shows_each_function_once_with_its_own_numbering():
    x, y = Var(INT), Var(INT)
    same = Function("same", (x,), (INT,), [n.Return((x,))], is_formula=True)
    main = Function("main", (y,))
    main.body += n.Invoke(main, (fold.call(same, [fold.call(same, [y])]),)), n.Return()
    assert show([main]) == dedent("""\
        procedure main(v0: int):
          call main(same(same(v0)))
          return

        formula same(v0: int) -> int:
          return v0
        """)
