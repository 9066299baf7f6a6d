"""Offers the solver every action that a player at the table would be offered.

The first option is always what the tactics would do, so where it makes no difference they decide.
"""

from __future__ import annotations

from houserule.dsl.model.declarations import Event
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INT, INTS, Instruction, Op
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import tactics
from houserule.interpreter.lowering.statements import starts
from houserule.interpreter.lowering.values import creatures, legality, policy

# An option is the number of a way to act times this, plus the number of its target.
_TARGETS = 1 << 20
_AS_TACTICS, _PASS = -2, -1
# A free action whose price comes back could be taken for ever. The progress of a turn is a count
# of its other kind times this, plus the free actions that were taken.
_MOST_FREE = 16


def declare_policy(scope: Scope, actor: Expr, progress: Expr) -> None:
    out = scope.out
    result = out.variable(fold.add(progress, fold.ONE))
    is_solved = out.keep(policy.is_solved_for(scope, actor))
    tried = fold.select(is_solved, fold.ZERO, progress)
    (usual,) = calls.subroutine(scope, tactics.declare_policy, (), actor, tried, results=[INT])
    with out.if_(is_solved):
        has_main = fold.gt(creatures.read(scope, "actions", actor), fold.ZERO)
        calls.subroutine(scope, _offer, (), actor, has_main, _has_free(progress))
    with out.else_():
        out.assign(result, usual)
    out.return_(result)


def follow_up_policy(scope: Scope, actor: Expr, progress: Expr, more: Expr) -> None:
    out = scope.out
    result = out.variable(tactics.NO_FURTHER_ACTION)
    is_solved = out.keep(policy.is_solved_for(scope, actor))
    used = fold.primitive(INT, Op.DIVIDE, progress, fold.integer(_MOST_FREE))
    used = out.keep(fold.select(is_solved, used, progress))
    declared = _plan_of(scope, actor)
    (usual,) = calls.subroutine(
        scope, tactics.follow_up_policy, (), actor, used, more, results=[INT]
    )
    with out.if_(fold.not_(is_solved)):
        out.assign(result, usual)
    with out.else_():
        has_acted = fold.nonzero(declared[state.PLAN])
        with out.if_(fold.or_(fold.eq(usual, tactics.NO_FURTHER_ACTION), fold.not_(has_acted))):
            out.store(actor, state.PLAN, fold.ZERO)
        with out.if_(has_acted):
            calls.subroutine(scope, _offer, (), actor, fold.lt(used, more), _has_free(progress))
        with out.if_(cells.is_set(actor, state.PLAN)):
            step = fold.select(_plans_free(scope, actor), fold.ONE, fold.integer(_MOST_FREE))
            out.assign(result, fold.add(progress, step))
        with out.else_():
            for column, value in declared.items():
                out.store(actor, column, value)
    out.return_(result)


def _plan_of(scope: Scope, actor: Expr) -> dict[state.Column, Expr]:
    columns = (each for each in starts.plan_columns(scope) if each != state.HALTED)
    return {column: scope.out.keep(fold.load(actor, column)) for column in columns}


def _has_free(progress: Expr) -> Expr:
    most = fold.integer(_MOST_FREE - 1)
    return fold.lt(fold.bit_and(progress, most), most)


def _plans_free(scope: Scope, actor: Expr) -> Expr:
    free = (event for event in scope.unit.reachable.actions() if "free" in event.flags)
    return fold.or_(
        *(fold.eq(fold.load(actor, state.PLAN), scope.unit.symbol(e.key)) for e in free)
    )


def _offer(scope: Scope, actor: Expr, has_main: Expr, has_free: Expr) -> None:
    """The tactics' choice is already declared. The solver keeps, replaces or clears it."""
    out, decisions = scope.out, scope.unit.decisions
    actions = [event for event in decisions.actions if event not in decisions.endless]
    ways = [(e, way) for e in actions for way in legality.ways(tactics.in_turn(scope), e)]
    usual = _plan_of(scope, actor)
    is_spent = out.keep(fold.and_(fold.not_(has_free), _plans_free(scope, actor)))
    for column in usual:
        out.store(actor, column, fold.ZERO)
    options = out.new_list(INTS)
    with out.if_(fold.and_(fold.nonzero(usual[state.PLAN]), fold.not_(is_spent))):
        out.push(options, fold.integer(_AS_TACTICS))
    out.push(options, fold.integer(_PASS))
    with out.if_(creatures.may_act(scope, actor)):
        for number, (event, way) in enumerate(ways):
            with out.if_(has_free if "free" in event.flags else has_main):
                _add_targets(way, event, actor, options, number * _TARGETS)
    chosen = out.variable(fold.item(options, fold.ZERO))
    with out.if_(fold.gt(fold.length(options), fold.ONE)):
        out.assign(chosen, fold.item(options, policy.choose(scope, fold.length(options))))
    with out.if_(fold.eq(chosen, fold.integer(_AS_TACTICS))):
        for column, value in usual.items():
            out.store(actor, column, value)
    way_taken = out.keep(fold.primitive(INT, Op.DIVIDE, chosen, fold.integer(_TARGETS)))
    for number, (event, way) in enumerate(ways):
        with out.if_(fold.eq(way_taken, fold.integer(number))):
            target = fold.creature(fold.subtract(chosen, fold.integer(number * _TARGETS)))
            starts.set_plan(way, event, actor, target if event.target else fold.NOBODY)


def _add_targets(way: Scope, event: Event, actor: Expr, options: Expr, first: int) -> None:
    out, asking = way.out, legality.about_choosing(way, event, actor, fold.NOBODY)
    with out.if_(legality.all_pass(legality.requirements(asking, event, aimed=False))):
        if event.target is None:
            out.do(Instruction.PUSH, options, fold.integer(first))
            return
        with out.for_(fold.LINEUP) as one:
            needs = legality.requirements(asking.bind({"target": one}), event, aimed=True)
            with out.if_(legality.all_pass(needs)):
                out.do(Instruction.PUSH, options, fold.add(fold.integer(first), cells.to_cell(one)))
