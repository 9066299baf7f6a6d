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
from houserule.interpreter.lowering.values import creatures, legality, marks, selections, terms


def perform(scope: Scope, request: Perform, actor: Expr, target: Expr, *given: Expr) -> None:
    unit, event = scope.unit, request.event
    is_referees = "referee" in event.flags
    actor = fold.NOBODY if is_referees else actor
    scope = starts.with_own_tags(scope, actor)
    fields = dict(zip(request.given, given, strict=True))
    if event.most_targets:
        if t.TARGETS.name not in fields:
            asking = legality.about_choosing(scope, event, actor, target)
            fields[t.TARGETS.name] = choices.targets_of(asking, event)
        scope = marks.among_several(scope, fold.gt(fold.length(fields[t.TARGETS.name]), fold.ONE))
    filled = choices.fields_of(scope, event, actor, target, fields, event.price.costs)
    fields = {field.name: value for field, value in zip(event.fields, filled, strict=True)}
    tells_itself = event.key in unit.ruleset.tells or "quiet" in event.flags
    tells_itself |= any(isinstance(each, t.Say) and not each.is_note for each in event.body[:1])
    scope.out.trace(
        Point.ACTION,
        fold.ref(event),
        actor,
        target,
        fold.boolean(not tells_itself),
        *filter(None, [fields.get(t.TARGETS.name) if event.most_targets else None]),
    )
    asking = legality.about_choosing(scope, event, actor, target)
    writes.pay(asking.bind(fields), event, legality.payer(event, actor))
    if is_referees:
        calls.request(scope, Happen(event), actor, target, fold.TRUE, *filled)
        return

    def body(acting: Scope) -> None:
        inner = asking._replace(out=acting.out)
        if not event.most_targets or starts.takes_all_at_once(event):
            _repeat(acting, inner, event, filled)
            return
        with acting.out.for_(fields[t.TARGETS.name]) as one:
            aimed = inner.bind({"target": one})
            with acting.out.if_(fold.or_(fold.eq(one, target), _goes_on(aimed, event))):
                _repeat(acting, aimed, event, filled)

    act, action = unit.ruleset.events["act"], unit.symbol(event.key)
    with writes.using(scope, event, actor, target):
        events.unfold(events.entered(scope, act, actor, target, [action], fold.TRUE), body)


def _goes_on(asking: Scope, event: Event) -> Expr:
    """Whether a further blow of a volley is struck, at the target in hand."""
    is_able = fold.and_(
        creatures.may_act(asking, asking.actor), fold.not_(legality.is_put_out(asking, event))
    )
    return fold.and_(is_able, legality.fits_target(asking, event, asking.target))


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
        aimed = asking.bind({"target": aim})
        is_first = fold.and_(fold.eq(left, times), legality.fits_target(aimed, event, aim))
        # A single action has been checked as it was resolved, and is not checked again.
        is_single = fold.lt(most, fold.ZERO)
        with out.if_(fold.or_(is_single, is_first, _goes_on(aimed, event))):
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
