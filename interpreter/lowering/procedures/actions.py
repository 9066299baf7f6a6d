"""Takes a chosen action that is known to be legal: its price, its `act`, and its repeats."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Repetition
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import Point
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.requests import Happen, Perform
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import events
from houserule.interpreter.lowering.statements import choices, starts, writes
from houserule.interpreter.lowering.values import creatures, legality, selections, terms


def perform(scope: Scope, request: Perform, actor: Expr, target: Expr, *given: Expr) -> None:
    unit, event = scope.unit, request.event
    is_referees = "referee" in event.flags
    actor = fold.NOBODY if is_referees else actor
    scope = starts.with_own_tags(scope, actor)
    fields = dict(zip(request.given, given, strict=True))
    filled = choices.fields_of(scope, event, actor, target, fields)
    tells_itself = event.key in unit.ruleset.tells or "quiet" in event.flags
    tells_itself |= any(isinstance(each, t.Say) and not each.is_note for each in event.body[:1])
    scope.out.trace(Point.ACTION, fold.ref(event), actor, target, fold.boolean(not tells_itself))
    asking = legality.about_choosing(scope, event, actor, target)
    writes.pay(asking, event, legality.payer(event, actor))
    if is_referees:
        calls.request(scope, Happen(event), actor, target, fold.TRUE, *filled)
        return

    def body(acting: Scope) -> None:
        _repeat(acting, asking._replace(out=acting.out), event, filled)

    act, action = unit.ruleset.events["act"], unit.symbol(event.key)
    events.unfold(events.entered(scope, act, actor, target, [action], fold.TRUE), body)


def _repeat(acting: Scope, asking: Scope, event: Event, fields: Sequence[Expr]) -> None:
    """Of several `repeat`s of one action, the largest counts."""
    out, actor = acting.out, asking.actor
    rules = [r for r in acting.unit.reachable.rules_of_sort(Repetition) if r.action == event.key]
    if not rules:
        calls.request(acting, Happen(event), actor, asking.target, fold.TRUE, *fields)
        return
    most = out.variable(fold.integer(-1))
    for rule in rules:
        with out.if_(creatures.in_force(asking, actor, rule, rule.condition)):
            count = creatures.touched(rule, terms.value(asking, rule.count))
            out.assign(most, fold.maximum(most, count))
    times = out.keep(fold.select(fold.lt(most, fold.ZERO), fold.ONE, most))
    calls.spend(acting, times)
    aim = out.variable(asking.target)
    with out.repeat(times) as left:
        if event.target:
            _move_on(asking, event, [rule for rule in rules if not rule.one_target], aim)
        stands = fold.or_(fold.eq(left, times), creatures.standing(asking, actor))
        fits = legality.fits_target(asking.bind({"target": aim}), event, aim)
        # A single action has been checked as it was resolved, and is not checked again.
        is_single = fold.lt(most, fold.ZERO)
        with out.if_(fold.or_(is_single, fold.and_(stands, fits))):
            calls.request(acting, Happen(event), actor, aim, fold.TRUE, *fields)


def _move_on(asking: Scope, event: Event, rules: list[Repetition], aim: Expr) -> None:
    """When the target of a repeated action has fallen, turn to the first other that is legal."""

    def is_legal(scope: Scope, one: Expr) -> Expr:
        needs = legality.requirements(scope.bind({"target": one}), event, aimed=True)
        return fold.and_(creatures.standing(scope, one), legality.all_pass(needs))

    out = asking.out
    roams = fold.or_(*(creatures.in_force(asking, asking.actor, r, r.condition) for r in rules))
    with out.if_(fold.and_(roams, fold.not_(creatures.standing(asking, aim)))):
        other = selections.first(asking, fold.LINEUP, is_legal)
        out.assign(aim, fold.select(fold.nonzero(other), other, aim))
