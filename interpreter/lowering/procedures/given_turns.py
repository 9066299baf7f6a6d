"""A turn that a rule gives. It is taken there and then, inside whatever is under way."""

from __future__ import annotations

from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import ROWS, Point
from houserule.interpreter.lowering.context import cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import fight, turns
from houserule.interpreter.lowering.statements import starts
from houserule.interpreter.lowering.values import creatures


def take(scope: Scope, who: Expr) -> None:
    """What the creature has declared for a turn of its own is put aside meanwhile."""
    out, scope = scope.out, scope.with_flow()
    is_able = fold.and_(cells.is_set(who, state.NUMBER), creatures.may_have_turn(scope, who))
    with out.if_(is_able), out.if_(fight.is_undecided(scope)):
        places = (
            *((who, each) for each in starts.plan_columns(scope)),
            (fold.GAME, state.TURN_DEPTH),
        )
        saved = [(row, column, out.keep(fold.load(row, column))) for row, column in places]
        starts.clear_plan(scope, who)
        out.store(fold.GAME, state.TURN_DEPTH, scope.depth)
        out.trace(Point.GIVEN_TURN, who)
        turns.take_turns(scope, out.keep(fold.list_of(ROWS, who)), is_given=True)
        for row, column, cell in saved:
            out.store(row, column, cell)
