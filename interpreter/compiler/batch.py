"""A whole batch of untold fights as one function, which counts how they end."""

from __future__ import annotations

from collections.abc import Callable

from houserule.interpreter import state
from houserule.interpreter.compiler import arrivals, creatures, loop, values
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.layout import LINEUP, TURNCOATS
from houserule.interpreter.compiler.unit import Frame
from houserule.interpreter.state import ROUNDS_BEFORE_LOOKING


def first_arrivals(frame: Frame) -> None:
    """Returns as `loop.rivals` does."""
    loop.first_arrivals(frame)
    frame.out.line(f"return {frame.unit.function('rivals', loop.rivals)}()")


def aftermath(frame: Frame) -> None:
    out = frame.out
    fates = [(out.parameter(), test) for _, test in frame.unit.ruleset.fates]
    loop.ending(frame)
    with out.each(Code("FIRST"), somebody=True) as one:
        for counts, test in fates:
            for _ in out.when(values.value(frame.only(it=one), test)):
                out.line(f"{counts}[{one}[0]] += 1")


def batch(frame: Frame) -> None:
    """Each fight starts from `STARTS`. `begin` plays what is left of the opening from there."""
    unit, out = frame.unit, frame.out
    fights, wins, drops = (out.parameter() for _ in range(3))
    fates = [out.parameter() for _ in unit.ruleset.fates]
    play = unit.function("rounds", loop.rounds)
    rounds = out.variable(c.ZERO)
    with out.each(fights):
        _put_back(frame)
        winner = out.variable(Code("RIVALS"))
        out.line(f"if begin: {winner} = begin()")
        with out.block(f"if {winner}.__class__ is not int"):
            out.line(f"{winner} = {play}({unit.constant(range(ROUNDS_BEFORE_LOOKING))}, {winner})")
            out.line(f"if {winner} is None: {winner} = play_on()")
        out.line(f"{wins}[{winner}] += 1")
        out.assign(rounds, c.add(rounds, Code(f"CLOCK[{state.ROUND}]")))
        with out.each(Code("FIRST"), somebody=True) as one:
            out.line(f"if not {creatures.standing(frame, one)}: {drops}[{one}[0]] += 1")
        out.line(f"CLOCK[{state.WINNER}] = {winner}")
        out.line(c.call(unit.function("aftermath", aftermath), *fates).text)
    out.line(f"return {rounds}")


def _put_back(frame: Frame) -> None:
    out = frame.out
    out.line("for row, start in STARTS: row[:] = start")
    if frame.unit.layout.may(LINEUP) or frame.unit.layout.may(TURNCOATS):
        out.line("ROWS[:] = FIRST_ROWS")
        out.line("LINE[:] = FIRST_LINE")
    if not arrivals.is_in_lineup_order(frame):
        out.line("ORDER[:] = FIRST_ORDER")


PARTS: dict[str, Callable[[Frame], None]] = {
    "batch": batch,
    "aftermath": aftermath,
    "rounds": loop.rounds,
    "rivals": loop.rivals,
}
OPENINGS: dict[str, Callable[[Frame], None]] = {
    "opening": loop.opening,
    "arrivals": first_arrivals,
}
