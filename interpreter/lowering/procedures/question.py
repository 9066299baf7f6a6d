"""A scenario that asks for the value of a term, after some statements or after the fighting."""

from __future__ import annotations

from houserule.dsl.model import terms as t
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.operations import INT, Point
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import chain
from houserule.interpreter.lowering.statements import blocks
from houserule.interpreter.lowering.values import terms

_NUMBERED = "#"


def creature(number: int) -> t.Local:
    """In a scenario's terms and statements, one of the line-up, from 1."""
    return t.Local(t.Type.CREATURE, f"{_NUMBERED}{number}")


def open(scope: Scope) -> None:
    """() -> the winner, if it is all over before a round is fought."""
    if scope.unit.scenario.steps is None:
        chain.open(scope)
    else:
        scope.out.return_(fold.ZERO)


def close(scope: Scope) -> None:
    """(winner): take the measure, and play the aftermath.

    After steps, the measure is twice the value, and 1 more if an action was not legal.
    """
    out, steps, measure = scope.out, scope.unit.scenario.steps, scope.unit.scenario.measure
    names = (each.name for each in t.walk((steps, measure)) if isinstance(each, t.Local))
    numbers = {name: int(name[1:]) for name in names if name.startswith(_NUMBERED)}
    scope = scope.bind({name: fold.creature(fold.integer(at)) for name, at in numbers.items()})
    if steps is None or measure is None:
        chain.close(scope)
        return
    out.parameter(INT)
    calls.reset_steps(scope)
    out.store(fold.GAME, state.MEASURE, fold.ZERO)
    for index, step in enumerate(steps):
        scope = blocks.statement(scope, step, steps[index + 1 :])
    doubled = out.keep(fold.multiply(cells.to_cell(terms.kept(scope, measure)), fold.integer(2)))
    out.store(fold.GAME, state.MEASURE, fold.add(doubled, fold.load(fold.GAME, state.MEASURE)))
    _note_refusals(out.function.body)


def _note_refusals(body: n.Block) -> None:
    """A test hears of an illegal action by a trace, and specialised code has none."""
    for block in [body, *(inner for each in n.statements(body) for inner in n.blocks(each))]:
        for index, statement in enumerate(block):
            match statement:
                case n.Eval(value=n.Trace(point=Point.REQUIRE)):
                    block[index] = n.Store(fold.GAME, state.MEASURE, fold.ONE)
