"""Writes a piece of code in line where that is quicker, and as a function where it must be one.

In line, an event knows its tags and what it is inside, so most of its rules' conditions fold away.
As a function it takes them as bit masks. It must be a function when it turns up inside itself.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence

from houserule.dsl.text import limits
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.unit import Flow, Frame, Marks, Mode
from houserule.interpreter.compiler.writer import HERE, VARIABLE

# Well inside what Python can nest, and small enough to compile in a moment.
_MOST_LINES = 2500
_MOST_INDENTS = 28
_MOST_LOOPS = 6
_MOST_NESTED = 9
_LONGEST_IN_LINE = 240

Emit = Callable[[Frame, Sequence[Code]], Sequence[Code] | None]


def procedure(
    frame: Frame, key: Hashable, arguments: Sequence[Code], emit: Emit, results: int = 0
) -> Sequence[Code]:
    """Do `emit` with these arguments and `frame.flow`. It may depend on nothing else but `key`."""
    unit, out = frame.unit, frame.out
    arguments = [out.keep(argument) for argument in arguments]
    depth = c.add(frame.depth, c.ONE)
    roomy = out.size < _MOST_LINES and out.depth < _MOST_INDENTS and out.loops < _MOST_LOOPS
    if roomy and not unit.told and key not in frame.inlined and len(frame.inlined) < _MOST_NESTED:
        inner = frame._replace(names={}, depth=depth, inlined=(*frame.inlined, key))
        return emit(inner, arguments) or ()
    people = tuple(argument.somebody for argument in arguments)

    def write(inner: Frame) -> None:
        given = [inner.out.parameter(somebody) for somebody in people]
        marks, inside, deep = (inner.out.parameter() for _ in range(3))
        flow = Flow(Marks(unsure=marks), Marks(unsure=inside))
        callers = inner.out.parameter() if unit.mode is Mode.BRANCHING else c.ZERO
        inner.out.line(f"if {deep} > {limits.EVENT_DEPTH}: too_deep()")
        spend(inner, c.ONE)
        made = emit(inner._replace(flow=flow, depth=deep, inlined=(key,), callers=callers), given)
        if made:
            inner.out.line(f"return {', '.join(each.text for each in made)}")

    passed = [*arguments, unit.mask(frame.flow.marks), unit.mask(frame.flow.inside), depth]
    passed += [here(frame)] * (unit.mode is Mode.BRANCHING)
    called = c.call(unit.function((key, people), write), *passed).text
    if results:
        return out.effect(called, results)
    out.line(called)
    return ()


def here(frame: Frame) -> Code:
    return HERE if frame.callers.const is not None else Code(f"({frame.callers}, {HERE})")


STEPS = ("(steps)",)


def spend(frame: Frame, steps: Code) -> None:
    frame.unit.layout.will_write(STEPS)
    frame.out.line(f"STEPS[0] += {steps}")
    frame.out.line(f"if STEPS[0] > {limits.STEPS_IN_A_TURN}: too_long()")


def spend_on_searches(frame: Frame, items: Code, asked_of_each: object) -> None:
    """Searches inside searches multiply, so each inner one is a step."""
    if frame.unit.readings.searches(asked_of_each):
        spend(frame, c.call("len", items))


def start_counting(frame: Frame) -> None:
    if frame.unit.layout.may(STEPS):
        frame.out.line("STEPS[0] = 0")


def helper(frame: Frame, emit: Callable[[Frame], Code]) -> Code:
    """A value that takes statements to work out, in a place where only an expression fits."""
    writer = frame.unit.new_writer()
    writer.chain = frame.out.chain
    result = emit(frame._replace(out=writer))
    if result.const is not None or result == c.NOBODY:
        return result
    writer.line(f"return {result}")
    writer.parameters = writer.captured()
    frame.unit.finish(writer)
    return Code(f"{writer.name}({', '.join(writer.parameters)})")


def formula(
    frame: Frame, key: Hashable, arguments: Sequence[Code], emit: Callable[..., Code]
) -> Code:
    """A value that depends only on `key` and the arguments. It is compiled once, then copied."""
    unit = frame.unit
    key = (key, *(argument.somebody for argument in arguments))
    if key not in unit.templates:
        writer = unit.new_writer()
        parameters = [writer.parameter(argument.somebody) for argument in arguments]
        unit.templates[key] = [writer, emit(Frame(unit, writer), *parameters), False]
    writer, result, is_defined = unit.templates[key]
    if result.const is not None:
        return c.const(result.const)
    uses = VARIABLE.findall(result.text)
    pairs = dict(zip(writer.parameters, arguments, strict=True))
    repeats = any(uses.count(name) > 1 and not given.is_cheap for name, given in pairs.items())
    if len(result.text) <= _LONGEST_IN_LINE and not repeats:
        return Code(re.sub(VARIABLE, lambda found: pairs[found[0]].text, result.text))
    if not is_defined:
        writer.line(f"return {result}")
        unit.finish(writer)
        unit.templates[key][2] = True
    return c.call(writer.name, *arguments)
