"""Proves, where it can, that no turn comes to the limit on steps. Then they need no counting."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from houserule.dsl.text import limits
from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Block, Const, Expr, Function
from houserule.interpreter.ir.operations import Instruction


class _TooManyError(Exception):
    pass


def may_run_out_of_steps(roots: Sequence[Function], lineup_changes: bool) -> bool:
    """The roots are called in any order, and each may follow any other."""
    bounds = _Bounds(lineup_changes)
    try:
        most = max(bounds.call(root, 0) for root in roots)
        return max(bounds.call(root, most) for root in roots) > most
    except _TooManyError:
        return True


class _Bounds:
    """Each method takes the most that the count can be before, and gives the most after."""

    def __init__(self, lineup_changes: bool) -> None:
        self._known: dict[tuple[Function, float], float] = {}
        self._open: set[Function] = set()
        # Those that have at most one item for each creature.
        self._short_lists: set[Expr] = set() if lineup_changes else {fold.LINEUP, fold.ORDER}
        # For each function and loop under way, the most at any jump out of it.
        self._at_return: list[float] = []
        self._at_break: list[float] = []

    def call(self, function: Function, steps: float) -> float:
        if function in self._open or len(self._known) > 2_000:
            raise _TooManyError
        if (function, steps) not in self._known:
            self._open.add(function)
            self._at_return.append(0)
            end = self._block(function.body, steps)
            self._known[function, steps] = max(end, self._at_return.pop())
            self._open.remove(function)
        return self._known[function, steps]

    def _block(self, block: Block, steps: float) -> float:
        for statement in block:
            for each in n.subexpressions(n.operands(statement)):
                if isinstance(each, n.Call):
                    steps = self.call(each.function, steps)
            steps = self._statement(statement, steps)
            if steps > limits.STEPS_IN_A_TURN:
                raise _TooManyError
        return steps

    def _statement(self, statement: n.Statement, steps: float) -> float:
        match statement:
            case n.Do(instruction=Instruction.RESET_STEPS):
                return 0
            case n.Do(instruction=Instruction.SPEND, args=(count,)):
                return steps + (count.value if isinstance(count, Const) else inf)
            case n.Let(var=var) if statement.value in self._short_lists and not var.mutable:
                self._short_lists.add(var)
            case n.Invoke():
                return self.call(statement.function, steps)
            case n.Return() | n.Break():
                jumps = self._at_return if isinstance(statement, n.Return) else self._at_break
                jumps[-1] = max(jumps[-1], steps)
            case n.For() | n.Repeat() | n.Loop():
                return self._loop(statement, steps)
            case n.If() | n.Site():
                return max(self._block(block, steps) for block in n.blocks(statement))
        return steps

    def _loop(self, loop: n.For | n.Repeat | n.Loop, steps: float) -> float:
        self._at_break.append(0)
        once = max(steps, self._block(loop.body, steps))
        twice = self._block(loop.body, once) if once > steps else once
        if twice > once:
            if not isinstance(loop, n.For) or loop.items not in self._short_lists:
                raise _TooManyError
            # No later iteration can add more steps than the second did.
            once = self._block(loop.body, once + (twice - once) * limits.CREATURES)
        return max(once, self._at_break.pop())
