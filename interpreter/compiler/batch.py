"""A whole batch of untold fights as one function, which counts how they end."""

from __future__ import annotations

from collections.abc import Callable

from houserule.interpreter import state
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import creatures, hooks, loop, values
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.layout import LINEUP
from houserule.interpreter.compiler.unit import Frame
from houserule.interpreter.state import ROUNDS_BETWEEN_LOOKS


def fresh(frame: Frame) -> None:
    def start(winner: Code) -> None:
        loop.opening(frame)
        if hooks.possible(frame, "fight", "before") or loop.has_arrival_rules(frame):
            frame.out.line(f"{winner} = {frame.unit.function('rivals', loop.rivals)}()")
            frame.out.line(f"if {winner}.__class__ is not int: {winner} = None")
        with frame.out.block(f"if {winner} is None"):
            loop.first_arrivals(frame)

    _batch(frame, start)


def resumed(frame: Frame) -> None:
    def start(winner: Code) -> None:
        frame.out.line(f"{winner} = resume()")

    _batch(frame, start)


def _batch(frame: Frame, start: Callable[[Code], None]) -> None:
    unit, out = frame.unit, frame.out
    fights, wins, drops = (out.parameter() for _ in range(3))
    fates = [(out.parameter(), test) for _, test in unit.ruleset.fates]
    rounds = out.variable(c.ZERO)
    with out.each(fights):
        out.line("for row, start in STARTS: row[:] = start")
        if unit.layout.fixed(LINEUP) is None:
            out.line("del ROWS[len(FIRST) + 1 :]")
            out.line("LINE[:] = FIRST_LINE")
        winner = out.variable(Code("None"))
        start(winner)
        with out.block(f"if {winner} is None"):
            out.line(f"{winner} = {unit.function('rounds', loop.rounds)}({ROUNDS_BETWEEN_LOOKS})")
            out.line(f"if {winner} is None: {winner} = play_on()")
        out.line(f"{wins}[{winner}] += 1")
        out.assign(rounds, c.add(rounds, Code(f"CLOCK[{state.ROUND}]")))
        with out.each(Code("FIRST"), somebody=True) as one:
            out.line(f"if not {creatures.standing(frame, one)}: {drops}[{one}[0]] += 1")
        out.line(f"CLOCK[{state.WINNER}] = {winner}")
        loop.ending(frame)
        with out.each(Code("FIRST"), somebody=True) as one:
            for counts, test in fates:
                for _ in out.when(values.value(frame.only(it=one), test)):
                    out.line(f"{counts}[{one}[0]] += 1")
    out.line(f"return {rounds}")
