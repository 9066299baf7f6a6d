"""The parts of the fight's loop, each as the body of a function."""

from __future__ import annotations

from collections.abc import Callable

from houserule.dsl.analysis.dependencies import CLOCK
from houserule.interpreter import state
from houserule.interpreter.compiler import (
    arrivals,
    creatures,
    events,
    hooks,
    layout,
    periods,
    procedures,
    telling,
    turns,
    values,
)
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.layout import SLOT_READ, TURNCOATS
from houserule.interpreter.compiler.unit import Frame, Mode


def _whole(frame: Frame, name: str, timing: str) -> Frame:
    rules = hooks.possible(frame, name, timing)
    if rules or name in frame.unit.cast.periods or hooks.possible(frame, "", "when"):
        procedures.start_counting(frame)
    return events.inside(frame.only(), name, [name], tuple(rules))


def renewal(frame: Frame) -> None:
    """Bring back what comes back `per fight`. A new line-up needs none of it."""
    periods.renew(frame, "fight", c.NOBODY)


def opening(frame: Frame) -> None:
    frame.out.line(f"CLOCK[:] = 0, 0, {state.OPENING}, {state.NO_WINNER}, 0")
    inner = _whole(frame, "fight", "before")
    periods.begin(inner, "fight", c.NOBODY)
    hooks.run(inner, hooks.possible(frame, "fight", "before"))
    hooks.notice(frame, None)


def first_arrivals(frame: Frame) -> None:
    frame.out.line(f"CLOCK[{state.PHASE}] = {state.FIGHTING}")
    procedures.start_counting(frame)
    arrivals.arrive(frame, frame.lineup(steady=True))
    _arrange(frame)


def _arrange(frame: Frame) -> None:
    if not arrivals.is_in_lineup_order(frame):
        numbered = frame.unit.mode is not Mode.FAST or frame.unit.cast.reads_places
        frame.out.line(f"if CLOCK[{state.UNSORTED}]: arrange({numbered})")


def open_round(frame: Frame) -> None:
    out = frame.out
    out.line(f"CLOCK[{state.ROUND}] += 1")
    telling.report(frame, "round")
    inner = _whole(frame, "round", "before")
    periods.begin(inner, "round", c.NOBODY)
    hooks.run(inner, hooks.possible(frame, "round", "before"))
    if "per round" in frame.unit.ruleset.order_flags:
        arrivals.rank(frame, frame.lineup())
    _arrange(frame)
    hooks.notice(frame, {CLOCK})


def slot(frame: Frame) -> None:
    members = frame.out.parameter()
    if frame.unit.told or "together" in frame.unit.ruleset.order_flags:
        turns.shared(frame, members)
    else:
        turns.solo(frame, frame.out.keep(Code(f"{members}[0]", somebody=True)))


def close_round(frame: Frame) -> None:
    events.conclude(
        _whole(frame, "round", "after"), "round", hooks.possible(frame, "round", "after")
    )


def ending(frame: Frame) -> None:
    frame.out.line(f"CLOCK[{state.PHASE}] = {state.IDLE}")
    events.conclude(
        _whole(frame, "fight", "after"), "fight", hooks.possible(frame, "fight", "after")
    )


def is_standing(frame: Frame) -> None:
    frame.out.line(f"return {creatures.standing(frame, frame.out.parameter(somebody=True))}")


def fates(frame: Frame) -> None:
    inner = frame.only(it=frame.out.parameter(somebody=True))
    tests = (c.as_bit(values.value(inner, test)) for _, test in frame.unit.ruleset.fates)
    frame.out.line(f"return {c.tupled(tests)}")


def rivals(frame: Frame) -> None:
    """Two standing creatures of different sides; or if the fight is over, the winning side."""
    out = frame.out
    last = out.variable(Code("None"))
    with out.numbered(Code("reversed(LINE)"), somebody=True, wanted=False) as (_, one):
        for _ in out.when(creatures.standing(frame, one)):
            with out.block(f"if {last} is None"):
                out.assign(last, one)
            with out.block(f"elif {frame.read(one, state.SIDE)} != {frame.read(last, state.SIDE)}"):
                out.line(f"return {one}, {last}")
    out.line(f"return {state.NO_WINNER} if {last} is None else {frame.read(last, state.SIDE)}")


def rounds(frame: Frame) -> None:
    """Play whole rounds, one for each of a range. Returns the winner, or None if it goes on.

    This is `Fight.step` over and over, written out in one function for speed. It is given two
    rivals, and looks at the whole line-up only when one of them falls or changes sides.
    """
    unit, out = frame.unit, frame.out
    most, pair = out.parameter(), out.parameter()
    find = unit.function("rivals", rivals)
    one, other = (each._replace(stable=False, somebody=True) for each in out.effect(pair.text, 2))

    def look() -> None:
        goes_on = c.both(creatures.standing(frame, one), creatures.standing(frame, other))
        if unit.layout.may(TURNCOATS):
            sides = (frame.read(each, state.SIDE) for each in (one, other))
            goes_on = c.both(goes_on, c.compare("!=", *sides))
        for _ in out.when(c.negate(goes_on)):
            (found,) = out.effect(f"{find}()")
            out.line(f"if {found}.__class__ is int: return {found}")
            out.line(f"{one}, {other} = {found}")

    # Only rules, and durations that run out, can end a fight between slots.
    timed = any(
        column[2] == "round"
        for trait in unit.cast.timed()
        for column in layout.timers(unit.cast, trait)
    )
    eventful = timed or bool(hooks.possible(frame, "", "when"))
    with out.each(most):
        open_round(frame)
        if eventful or hooks.possible(frame, "round", "before"):
            look()
        _slots(frame, look)
        close_round(frame)
        if eventful or hooks.possible(frame, "round", "after"):
            look()


def _slots(frame: Frame, look: Callable[[], None]) -> None:
    unit, out = frame.unit, frame.out
    in_line = arrivals.is_in_lineup_order(frame)
    slots = Code("LINE" if in_line else "ORDER")
    is_counted = unit.layout.may(SLOT_READ)
    with out.numbered(slots, somebody=in_line, wanted=is_counted) as (index, members):
        if is_counted:
            out.line(f"CLOCK[{state.SLOT}] = {index} + 1")
        together = "together" in unit.ruleset.order_flags
        for _ in out.when(Code(f"len({members}) == 1") if together else c.TRUE):
            actor = members if in_line else out.keep(Code(f"{members}[0]", somebody=True))
            out.line(f"if not {creatures.standing(frame, actor)}: continue")
            turns.solo(frame, actor)
        if together:
            with out.block("else"):
                out.line(f"{unit.function('slot', slot)}({members})")
        look()
    if is_counted:
        out.line(f"CLOCK[{state.SLOT}] = 0")
