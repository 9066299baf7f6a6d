"""The passes, each on functions that are small enough to read."""

from contextlib import ExitStack
from textwrap import dedent

import pytest

from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.builder import Builder
from houserule.interpreter.ir.fold import FALSE, GAME, ONE, ZERO, integer
from houserule.interpreter.ir.nodes import Function, Var
from houserule.interpreter.ir.operations import (
    BOOL,
    INT,
    INTS,
    ROW,
    Fault,
    Instruction,
    Op,
    Register,
)
from houserule.interpreter.ir.printer import show
from houserule.interpreter.ir.verifier import verify
from houserule.interpreter.passes import inline as inlining
from houserule.interpreter.passes.cuts import annotate_cuts
from houserule.interpreter.passes.dead_code import remove_dead_code
from houserule.interpreter.passes.known_tests import without_known_tests
from houserule.interpreter.passes.liveness import annotate_liveness
from houserule.interpreter.passes.specialise import Assumptions
from houserule.interpreter.passes.step_bound import may_run_out_of_steps

LIFE, MIGHT, SCORE = ("life",), ("might",), ("score",)


def start(name, *types):
    """A builder, and the parameters of its function."""
    out = Builder(Function(name))
    return out, *map(out.parameter, types)


def roll(out, sides=None, faces=None):
    statement = n.Roll(Var(INT), faces, sides or integer(6), ONE, ZERO, FALSE)
    out.emit(statement)
    return statement


def use(out, value):
    """A register is the host's to read, so this is never dead."""
    out.put(Register.SLOT, value)


def assert_shows(function, text):
    verify([function])
    assert show([function]) == dedent(text).lstrip("\n")


# ---------------------------------------------------------------- Inlining


def inlined(out):
    verify([out.function])
    assumptions = Assumptions([{MIGHT: 2}], lambda column: 0, unknown=[LIFE])
    (new,) = inlining.inline([out.function], assumptions)
    verify([new])
    return new


def called_by(function):
    return [callee.name for callee in n.callees(function)]


def test_each_copy_of_a_callee_is_folded_for_its_arguments():
    hit, amount, is_critical = start("hit", INT, BOOL)
    with hit.if_(is_critical):
        use(hit, amount)
    hit.return_(fold.add(amount, ONE))
    out, x = start("main", INT)
    (first,) = out.invoke(hit.function, integer(3), FALSE)
    out.return_(first, *out.invoke(hit.function, x, fold.TRUE))
    assert_shows(
        inlined(out),
        """
        procedure main(v0: int) -> int, int:
          SLOT = v0
          let v1: int = add(v0, 1)
          return 4, v1
        """,
    )


def test_an_argument_is_read_before_the_callee_changes_it():
    drain, before = start("drain", INT)
    drain.store(GAME, LIFE, ZERO)
    use(drain, before)
    (out,) = start("main")
    out.invoke(drain.function, fold.load(GAME, LIFE))
    assert_shows(
        inlined(out),
        """
        procedure main():
          let v0: int = game[life]
          game[life] = 0
          SLOT = v0
        """,
    )


def test_a_callee_learns_that_its_row_is_somebody():
    flex, who = start("flex", ROW)
    use(flex, fold.load(who, MIGHT))
    out, anyone = start("main", ROW)
    out.invoke(flex.function, anyone)
    with out.for_(fold.LINEUP) as somebody:
        out.invoke(flex.function, somebody)
    assert_shows(
        inlined(out),
        """
        procedure main(v0: row):
          SLOT = v0[might]
          for v1: int, v2: row in lineup():
            SLOT = 2
        """,
    )


def test_a_callee_that_returns_early_is_still_called():
    guard, is_over = start("guard", BOOL)
    with guard.if_(is_over):
        guard.return_()
    use(guard, ONE)
    out, flag = start("main", BOOL)
    out.invoke(guard.function, flag)
    assert called_by(inlined(out)) == ["guard"]


def test_a_recursive_callee_is_written_in_once():
    echo, depth = start("echo", INT)
    use(echo, depth)
    with echo.if_(fold.gt(depth, ZERO)):
        echo.invoke(echo.function, fold.subtract(depth, ONE))
    (out,) = start("main")
    out.invoke(echo.function, integer(3))
    assert show([inlined(out)]).startswith("procedure main():\n  SLOT = 3\n  call echo(2)\n")


@pytest.mark.parametrize(
    ("extra", "calls", "left"), [(0, 2, []), (1, 1, []), (1, 2, ["long", "long"])]
)
def test_a_large_callee_is_moved_but_never_copied(extra, calls, left):
    (long,) = start("long")
    for number in range(inlining._LARGEST_COPIED + extra):
        use(long, integer(number))
    (out,) = start("main")
    for _ in range(calls):
        out.invoke(long.function)
    assert called_by(inlined(out)) == left


def test_loops_are_not_nested_deeper_than_python_allows():
    def loops_in(block):
        inner = ((each, part) for each in block for part in n.blocks(each))
        return max((isinstance(each, n.For) + loops_in(part) for each, part in inner), default=0)

    (out,) = start("innermost")
    use(out, ONE)
    for _ in range(25):
        callee, (out,) = out.function, start("outer")
        with out.for_(fold.LINEUP), out.for_(fold.ORDER):
            out.invoke(callee)
    assert 2 < max(loops_in(each.body) for each in n.functions([inlined(out)])) <= 20


# ---------------------------------------------------------------- Dead code


def swept(out, kept=()):
    verify([out.function])
    remove_dead_code([out.function], kept)
    return out.function


def test_unused_locals_go_with_the_blocks_around_them():
    out, x, flag = start("main", INT, BOOL)
    wanted, unwanted = out.keep(fold.add(x, ONE)), out.variable(ZERO)
    pile = out.new_list(INTS)
    with out.site("rule"), out.for_(fold.LINEUP), out.if_(flag):
        out.assign(unwanted, wanted)
        out.push(pile, unwanted)
    out.return_(wanted)
    assert_shows(
        swept(out),
        """
        procedure main(v0: int, v1: bool) -> int:
          let v2: int = add(v0, 1)
          return v2
        """,
    )


@pytest.mark.parametrize(
    ("kept", "is_read", "stays"), [((), False, False), ((SCORE,), False, True), ((), True, True)]
)
def test_a_column_that_only_feeds_itself_goes(kept, is_read, stays):
    (count,) = start("count")
    count.store(GAME, SCORE, fold.add(fold.load(GAME, SCORE), ONE))
    (out,) = start("main")
    out.invoke(count.function)
    use(out, fold.load(GAME, SCORE if is_read else LIFE))
    main = swept(out, kept)
    assert called_by(main) == ["count"] * stays
    assert ("game[score] = add(game[score], 1)" in show([main])) is stays


def test_unused_parameters_and_results_go_on_both_sides_of_a_call():
    pair, one, other = start("pair", INT, INT)
    pair.return_(one, other)
    (out,) = start("main")
    use(out, out.invoke(pair.function, integer(7), integer(8))[1])
    assert_shows(
        swept(out),
        """
        procedure main():
          let v0: int = call pair(8)
          SLOT = v0

        procedure pair(v0: int) -> int:
          return v0
        """,
    )


def test_what_may_trap_stays_though_nobody_wants_its_value():
    ignore, _ = start("ignore", INT)
    out, x, flag = start("main", INT, BOOL)
    out.assign(out.variable(ZERO), fold.multiply(x, x))
    out.invoke(ignore.function, fold.limited(x))
    with out.if_(flag):
        out.emit(n.Trap(Fault.DEPTH))
    before = show([out.function])
    assert_shows(swept(out), before)


def test_a_loop_that_is_needed_keeps_its_break_and_its_pushes():
    (out,) = start("main")
    pile = out.new_list(INTS)
    with out.for_(fold.LINEUP) as who:
        out.break_if(fold.nonzero(fold.load(who, LIFE)))
        out.push(pile, ONE)
    out.return_(fold.length(pile))
    before = show([out.function])
    assert_shows(swept(out), before)


def test_a_roll_is_always_drawn_but_gives_only_what_is_read():
    (out,) = start("main")
    _, summed, listed = (roll(out, faces=Var(INTS)) for _ in range(3))
    out.return_(summed.total, listed.faces)
    assert_shows(
        swept(out),
        """
        procedure main() -> int, ints:
          let v0: int = roll(6, 1, 0, false, 0)
          let v1: int = roll(6, 1, 0, false)
          let v2: int, v3: ints = roll(6, 1, 0, false)
          return v1, v3
        """,
    )


# ---------------------------------------------------------------- Liveness


def annotated(out):
    verify([out.function])
    return annotate_liveness(n.functions([out.function]))


def test_a_local_is_live_from_where_it_is_made_to_its_last_use():
    out, early, sides, late = start("main", INT, INT, INT)
    use(out, early)
    first, second = roll(out, sides), roll(out)
    use(out, fold.add(first.total, second.total, late))
    last = roll(out)
    annotated(out)
    # The solver stops before the throw, so the roll's own operands count.
    assert set(first.live) == {sides, late}
    assert set(second.live) == {first.total, late}
    assert last.live == ()


def test_a_branch_needs_what_follows_it_but_not_what_the_other_reads():
    out, flag, here, there, after = start("main", BOOL, INT, INT, INT)
    before = roll(out)
    with out.if_(flag):
        then = roll(out)
        use(out, here)
    with out.else_():
        otherwise = roll(out)
        use(out, there)
    use(out, after)
    annotated(out)
    assert set(before.live) == {flag, here, there, after}
    assert set(then.live) == {here, after}
    assert set(otherwise.live) == {there, after}


def test_a_loop_needs_its_progress_and_what_the_next_pass_reads():
    out, items, bonus = start("main", INTS, INT)
    index = Var(INT)
    with out.for_(items, index) as item:
        use(out, out.keep(fold.add(item, bonus)))
        inside = roll(out)
    after = roll(out)
    annotated(out)
    assert set(inside.live) == {items, index, bonus}
    assert after.live == ()


def test_a_repeat_needs_how_many_are_left_but_not_how_many_there_were():
    out, count = start("main", INT)
    before = roll(out)
    with out.repeat(count) as left:
        inside = roll(out)
    annotated(out)
    assert (before.live, inside.live) == ((count,), (left,))


def test_only_a_call_that_may_lead_to_a_roll_is_annotated():
    (throw,) = start("throw")
    roll(throw)
    attack, _ = start("attack", INT)
    attack.invoke(throw.function)
    attack.function.results = (INT,)
    attack.return_(*attack.invoke(attack.function, ONE))
    (quiet,) = start("quiet")
    out, argument, later = start("main", INT, INT)
    out.invoke(quiet.function)
    use(out, fold.add(later, *out.invoke(attack.function, argument)))
    assert annotated(out) == {out.function, attack.function, throw.function}
    assert [call.live for call in out.function.body[:2]] == [(), (later,)]


# ---------------------------------------------------------------- Cuts


@pytest.mark.parametrize(("op", "cut"), [(Op.GE, 4), (Op.LT, 4), (Op.GT, 5), (Op.LE, 5)])
def test_a_roll_that_is_only_compared_is_cut_where_the_answer_changes(op, cut):
    (out,) = start("root")
    once, twice = roll(out), roll(out)
    for each in (once, twice):
        with out.if_(fold.compare(op, each.total, integer(4))):
            use(out, twice.total)
    annotate_cuts(out.function)
    assert (once.cut.value, twice.cut) == (cut, None)


# ---------------------------------------------------------------- Known tests


def ifs_left(out):
    verify([out.function])
    out.function.body = without_known_tests(out.function.body)
    verify([out.function])
    return sum(isinstance(each, n.If) for each in n.statements(out.function.body))


@pytest.mark.parametrize(
    ("between", "left"),
    [
        (lambda out, other: out.store(other, MIGHT, ZERO), 1),
        # The other row may be the same one.
        (lambda out, other: out.store(other, LIFE, ZERO), 2),
        (lambda out, other: out.emit(n.Invoke(Function("anything"), ())), 2),
    ],
)
def test_a_test_is_not_repeated_unless_its_answer_may_have_changed(between, left):
    out, one, other = start("root", ROW, ROW)
    with out.if_(fold.gt(fold.load(one, LIFE), ZERO)):
        between(out, other)
        with out.if_(fold.gt(fold.load(one, LIFE), ZERO)):
            use(out, ONE)
    assert ifs_left(out) == left


def test_what_a_loop_changes_later_is_not_known_at_its_start():
    out, one = start("root", ROW)
    with out.if_(fold.gt(fold.load(one, LIFE), ZERO)), out.for_(fold.LINEUP) as each:
        with out.if_(fold.gt(fold.load(one, LIFE), ZERO)):
            use(out, ONE)
        out.store(each, LIFE, ZERO)
    assert ifs_left(out) == 2


def test_cases_that_exclude_each_other_become_one_chain():
    out, number = start("root", INT)
    for value in (1, 2):
        with out.if_(fold.eq(number, integer(value))):
            use(out, integer(value))
    assert ifs_left(out) == 2
    (first,) = out.function.body
    assert isinstance(first.otherwise[0], n.If)


# ---------------------------------------------------------------- The bound on steps


@pytest.mark.parametrize(
    ("loops", "resets", "lineup_changes", "may_run_out"),
    [
        (1, False, False, False),
        (1, False, True, True),
        (2, False, False, True),
        (2, True, True, False),
    ],
)
def test_steps_are_counted_unless_they_are_surely_few(loops, resets, lineup_changes, may_run_out):
    (out,) = start("root")
    out.do(Instruction.RESET_STEPS)
    with ExitStack() as stack:
        for _ in range(loops):
            stack.enter_context(out.for_(fold.LINEUP))
        if resets:
            out.do(Instruction.RESET_STEPS)
        out.do(Instruction.SPEND, ONE)
    assert may_run_out_of_steps([out.function], lineup_changes) == may_run_out


def test_a_procedure_that_calls_itself_may_run_out_of_steps():
    (out,) = start("root")
    out.emit(n.Invoke(out.function, ()))
    assert may_run_out_of_steps([out.function], lineup_changes=False)
