"""The turns of one slot, whether it has one creature or several, and whoever chooses for them.

Each creature's turn opens. Each takes its free actions, and declares one more. Then each in turn
resolves what it declared, takes any further actions, and its turn closes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from houserule.dsl.model.declarations import Event
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr, Var
from houserule.interpreter.ir.operations import INT, Decision, Point
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import Perform
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import events, tactics
from houserule.interpreter.lowering.statements import guards, starts, waiting
from houserule.interpreter.lowering.values import creatures, legality, terms
from houserule.interpreter.lowering.values.legality import Guard
from houserule.interpreter.state import Style


def take_turns(scope: Scope, acting: Expr, is_given: bool = False) -> None:
    """`acting` are those of the slot who have a turn as it opens, or one whom a rule gives it."""
    out = scope.out
    if not is_given:
        calls.reset_steps(scope)
    outer = waiting.open(scope, "turn")
    with out.for_(acting) as actor:
        _open(scope, actor)
    with out.for_(acting) as actor, _unless_halted(scope, actor) as inner:
        _declare(inner, actor)
    with out.for_(acting) as actor:
        if not is_given:
            calls.reset_steps(scope)
        with _unless_halted(scope, actor) as inner:
            calls.subroutine(inner, _resolve, (), actor)
            _follow_up(inner, actor)
        _close(scope, actor)
        waiting.run(scope, "turn", outer)
    waiting.discard(scope, "turn", outer)
    with out.for_(acting) as actor:
        starts.clear_plan(scope, actor)


@contextmanager
def _halting(scope: Scope, actor: Expr) -> Iterator[Scope]:
    def halt() -> None:
        scope.out.store(actor, state.HALTED, fold.ONE)

    with calls.cancellable(scope, "turn", actor, halt) as inner:
        yield inner


@contextmanager
def _unless_halted(scope: Scope, actor: Expr) -> Iterator[Scope]:
    with (
        scope.out.if_(fold.not_(cells.is_set(actor, state.HALTED))),
        _halting(scope, actor) as inner,
    ):
        yield inner


def _in_turn(scope: Scope, actor: Expr) -> Scope:
    return events.entered(scope.with_flow(), scope.unit.ruleset.events["turn"], actor)


def _open(scope: Scope, actor: Expr) -> None:
    scope.out.trace(Point.TURN)
    with _halting(scope, actor) as inner:
        turn = _in_turn(inner, actor)
        events.begin(turn)
        with turn.out.if_(turn.event.stopped):
            turn.out.store(actor, state.HALTED, fold.ONE)


def _close(scope: Scope, actor: Expr) -> None:
    """A turn that was cancelled has no `after` rules, but still counts toward durations."""
    with _halting(scope, actor) as inner:
        events.conclude(
            _in_turn(inner, actor).with_event(stopped=cells.is_set(actor, state.HALTED))
        )


def _choose(scope: Scope, decision: Decision, policy: Callable[..., None], *args: Expr) -> Expr:
    function = calls.procedure(scope, policy, (), [arg.type for arg in args], [INT])
    result = Var(INT)
    scope.out.emit(nodes.Choose(result, decision, None, args, function))
    calls.propagate_cancel(scope)
    return result


def _policies(scope: Scope) -> tuple[Callable[..., None], Callable[..., None]]:
    """For a turn's first actions, and for any further ones."""
    if Style.BEST not in scope.unit.scenario.styles:
        return tactics.declare_policy, tactics.follow_up_policy
    from houserule.interpreter.lowering.procedures import best

    return best.declare_policy, best.follow_up_policy


def _actions(scope: Scope) -> list[Event]:
    return [event for event in scope.unit.reachable.actions() if event.in_fights]


def _declare(scope: Scope, actor: Expr) -> None:
    """Free actions are resolved at once. The turn's own action is left declared."""
    out, plan = scope.out, fold.load(actor, state.PLAN)
    free = [event for event in _actions(scope) if "free" in event.flags]
    with out.if_(creatures.may_act(scope, actor)):
        progress = out.variable(fold.ZERO)
        with out.loop():
            chosen = _choose(scope, Decision.DECLARE, _policies(scope)[0], actor, progress)
            out.break_if(fold.and_(*(fold.ne(plan, scope.unit.symbol(e.key)) for e in free)))
            out.assign(progress, chosen)
            calls.subroutine(scope, _resolve, (), actor)
            starts.clear_plan(scope, actor)


def _follow_up(scope: Scope, actor: Expr) -> None:
    out = scope.out
    more = out.keep(fold.subtract(creatures.read(scope, "actions", actor), fold.ONE))
    progress = out.variable(fold.ZERO)
    with out.loop():
        chosen = _choose(scope, Decision.FOLLOW_UP, _policies(scope)[1], actor, progress, more)
        out.break_if(fold.eq(chosen, tactics.NO_FURTHER_ACTION))
        out.assign(progress, chosen)
        calls.subroutine(scope, _resolve, (), actor)


def _resolve(scope: Scope, actor: Expr) -> None:
    """Take the action that is declared, unless it has become void."""
    unit, out = scope.unit, scope.out
    plan = out.keep(fold.load(actor, state.PLAN))
    tags = tuple(out.keep(fold.load(actor, state.plan_tags(w))) for w in range(unit.words))
    for event in _actions(scope):
        with out.if_(fold.eq(plan, unit.symbol(event.key))):
            inner = terms.with_tags(tactics.in_turn(scope).with_tags(tags), event)
            aim = fold.creature(fold.load(actor, state.AIM)) if event.target else fold.NOBODY
            target = out.keep(aim)
            asking = legality.about_choosing(inner, event, actor, target)
            sides = (fold.load(actor, each) for each in (state.SIDE, state.PLAN_SIDE))
            needs = [Guard(fold.eq(*sides), "it has changed sides")]
            needs += legality.all_requirements(asking, event, declared=True)
            with out.if_(legality.all_pass(needs)):
                calls.request(inner, Perform(event), actor, target)
            with out.else_():
                guards.explain(asking, needs)
                out.trace(Point.VOID, actor, fold.ref(event), target)
