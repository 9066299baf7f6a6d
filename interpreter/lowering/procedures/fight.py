"""The loop of a fight. Whoever tells, samples or solves one calls these three in turn:

`open`, then `advance` until it gives a winner, then `close`. Each maps a state to a state.
"""

from __future__ import annotations

from houserule.dsl.analysis.dependencies import CLOCK
from houserule.dsl.model.declarations import LoopEffect, Timing
from houserule.dsl.model.terms import DELAYED
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr, Get
from houserule.interpreter.ir.operations import INT, ROW, ROWS, Point, Register
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.requests import Arrive
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import events, order, turns
from houserule.interpreter.lowering.statements import changes, waiting
from houserule.interpreter.lowering.statements.changes import Change, change_to
from houserule.interpreter.lowering.values import creatures, selections

_ROUND, _SLOT = Get(Register.ROUND), Get(Register.SLOT)
_UNDECIDED, _NO_WINNER = fold.integer(state.UNDECIDED), fold.integer(state.NO_WINNER)


def open(scope: Scope) -> None:
    """() -> the winner, if the fight is over before its first round."""
    out = scope.out
    for register, value in zip(Register, state.new_clock(), strict=False):
        out.put(register, state.OPENING if register is Register.PHASE else value)
    waiting.open(scope, "fight")
    events.begin(_in(scope, "fight"))
    changes.trim_pools(scope, change_to([CLOCK]))
    changes.poll(scope, Change(None))
    found = out.variable(_search(scope)[0])
    with out.if_(fold.eq(found, _UNDECIDED)):
        out.put(Register.PHASE, state.FIGHTING)
        calls.reset_steps(scope)
        calls.request(scope, Arrive(), changes.EVERYONE)
        calls.subroutine(scope, order.arrange, ())
        out.assign(found, _search(scope)[0])
    out.return_(found)


def advance(scope: Scope, last_round: Expr, one_slot: Expr) -> None:
    """Gives the winner, or UNDECIDED if it stops first.

    It stops when that round is over. With `one slot` it stops after the next slot in which anyone
    has a turn, and opens and closes rounds around it.
    """
    out = scope.out
    # While these two stand on different sides, there is no need to look at everyone.
    rivals = out.variable(fold.NOBODY), out.variable(fold.NOBODY)

    def return_if(test: Expr, result: Expr) -> None:
        with out.if_(test):
            out.return_(result)

    def return_if_decided() -> None:
        sides = fold.ne(*(_side_of(scope, each) for each in rivals))
        with out.if_(fold.not_(fold.and_(*(creatures.standing(scope, r) for r in rivals), sides))):
            found, *pair = _search(scope)
            return_if(fold.ne(found, _UNDECIDED), found)
            for rival, value in zip(rivals, pair, strict=True):
                out.assign(rival, value)

    with out.loop():
        with out.if_(fold.eq(_SLOT, fold.ZERO)):
            return_if(fold.ge(_ROUND, last_round), _UNDECIDED)
            calls.subroutine(scope, _open_round, ())
            return_if_decided()
        must_stop = out.variable(fold.FALSE)
        with out.for_(fold.ORDER) as one:
            place = fold.load(one, state.PLACE)
            with out.if_(fold.and_(fold.gt(place, _SLOT), _takes_slot(scope, one))):
                return_if(must_stop, _UNDECIDED)
                out.assign(must_stop, one_slot)
                out.put(Register.SLOT, place)
                calls.subroutine(scope, _slot, (), one)
                return_if_decided()
        out.put(Register.SLOT, 0)
        calls.subroutine(scope, _close_round, ())
        return_if_decided()
        return_if(fold.ge(_ROUND, fold.integer(limits.ROUNDS)), _NO_WINNER)
        return_if(one_slot, _UNDECIDED)


def close(scope: Scope, winner: Expr) -> None:
    """The aftermath."""
    scope.out.put(Register.WINNER, winner)
    scope.out.put(Register.PHASE, state.IDLE)
    waiting.discard(scope, "round", fold.ZERO)
    events.conclude(_in(scope, "fight"))
    waiting.close(scope, "fight", fold.ZERO)
    waiting.discard(scope, DELAYED, fold.ZERO)


def winner(scope: Scope) -> None:
    """() -> the one side that has anyone standing, or NO_WINNER, or UNDECIDED."""
    scope.out.return_(_search(scope)[0])


def _in(scope: Scope, name: str) -> Scope:
    calls.reset_steps(scope)
    return events.inside(scope, name, [name], tuple(scope.unit.hooks(name, Timing.BEFORE)))


def _open_round(scope: Scope) -> None:
    scope.out.put(Register.ROUND, fold.add(_ROUND, fold.ONE))
    scope.out.trace(Point.ROUND)
    waiting.open(scope, "round")
    events.begin(_in(scope, "round"))
    if "per round" in scope.unit.ruleset.order_flags:
        order.rank(scope, changes.EVERYONE)
    calls.subroutine(scope, order.arrange, ())
    changes.settle(scope, change_to([CLOCK]))


def _close_round(scope: Scope) -> None:
    events.conclude(_in(scope, "round"))
    waiting.close(scope, "round", fold.ZERO)


def _takes_slot(scope: Scope, one: Expr) -> Expr:
    is_left_out = creatures.loop_rule_holds(scope, one, LoopEffect.NO_TURN)
    return fold.and_(creatures.may_have_turn(scope, one), fold.not_(is_left_out))


def _counts(scope: Scope, one: Expr) -> Expr:
    """Whether it keeps a side in the fight."""
    lingers = creatures.loop_rule_holds(scope, one, LoopEffect.COUNTS_IF_FALLEN)
    return fold.or_(creatures.standing(scope, one), lingers)


def _side_of(scope: Scope, one: Expr) -> Expr:
    """The one that it keeps in the fight."""
    is_loyal = creatures.loop_rule_holds(scope, one, LoopEffect.COUNTS_FOR_HOME)
    return fold.select(is_loyal, fold.load(one, state.HOME), fold.load(one, state.SIDE))


def _slot(scope: Scope, first: Expr) -> None:
    def acts(inner: Scope, one: Expr) -> Expr:
        is_due = fold.eq(fold.load(one, state.PLACE), _SLOT)
        return fold.and_(is_due, _takes_slot(inner, one))

    changes.settle(scope, change_to([CLOCK]))
    if is_heard_of := scope.unit.reachable.is_heard_of("slot"):
        waiting.open(scope, "slot")
        events.begin(_in(scope, "slot"))
    if "together" in scope.unit.ruleset.order_flags:
        turns.take_turns(scope, selections.every(scope, fold.ORDER, acts))
    else:
        with scope.out.if_(_takes_slot(scope, first)):
            turns.take_turns(scope, scope.out.keep(fold.list_of(ROWS, first)))
    if is_heard_of:
        events.conclude(_in(scope, "slot"))
        waiting.close(scope, "slot", fold.ZERO)


def is_undecided(scope: Scope) -> Expr:
    return fold.eq(_search(scope)[0], _UNDECIDED)


def _search(scope: Scope) -> tuple[Expr, ...]:
    return calls.subroutine(scope, _find_rivals, (), results=(INT, ROW, ROW))


def _find_rivals(scope: Scope) -> None:
    """The winner; and if there is none yet, two who stand on different sides."""
    out = scope.out
    one, other = out.variable(fold.NOBODY), out.variable(fold.NOBODY)
    side = out.variable(_NO_WINNER)
    with out.for_(fold.LINEUP) as each, out.if_(_counts(scope, each)):
        own = out.keep(_side_of(scope, each))
        with out.if_(fold.and_(fold.nonzero(one), fold.ne(own, side))):
            out.assign(other, each)
            out.assign(side, _UNDECIDED)
            out.break_()
        # The last of a side is usually the last to fall.
        out.assign(one, each)
        out.assign(side, own)
    out.return_(side, one, other)
