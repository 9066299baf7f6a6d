"""Starts an event or an action from a statement."""

from __future__ import annotations

from collections.abc import Mapping

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Sort, Timing
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import Point
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import Happen, Perform
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import choices, guards, lineup, targets
from houserule.interpreter.lowering.values import creatures, legality, terms


def start(scope: Scope, statement: t.Start) -> None:
    event = scope.unit.ruleset.events[statement.event]
    actor = terms.kept(scope, statement.actor)
    whom = terms.kept(scope, statement.target) if statement.target else fold.NOBODY
    given = {name: terms.kept(scope, term) for name, term in statement.fields}
    # An action needs someone to do it, though an event may well have no actor.
    needs_actor = event.is_action and "referee" not in event.flags
    with scope.out.if_(fold.nonzero(actor) if needs_actor else fold.TRUE):
        actor = lineup.extra(scope, statement.extra, actor) if statement.extra else actor
        with targets.each(scope, whom) as target:
            if statement.chosen:
                way = legality.ways(scope, event, statement.tags)[0]
                _demand(way, statement, actor, target, given)
            else:
                with scope.out.if_(fold.nonzero(target) if event.target else fold.TRUE):
                    tagged = terms.with_tags(scope, event, statement.tags)
                    _start(tagged, event, actor, target, given)


def _start(
    scope: Scope, event: Event, actor: Expr, target: Expr, given: Mapping[str, Expr]
) -> None:
    out = scope.out
    scope = choices.with_tag_choices(scope, event, actor, target)
    scope = with_own_tags(scope, actor) if event.is_action else scope
    asking = legality.about(scope, event, actor, target).bind(given)
    bans = legality.bans(asking, event.key)
    # `cannot act` also forbids an action that is a rule's reaction.
    if event.is_action and scope.timing not in (None, Timing.INSTEAD):
        bans += legality.bans(asking.bind({"action": scope.unit.symbol(event.key)}), "act")
    fits = legality.fits_target(asking, event, target)
    for test, ban in bans:
        with out.if_(fold.and_(fits, test)):
            out.trace(Point.FORBIDDEN, fold.ref(ban), fold.ref(event), actor, target)
    allowed = (fold.not_(test) for test, _ in bans)
    choosable = legality.choosable(asking, event.fields, given).test
    with out.if_(fold.and_(fits, terms.all_hold(asking, event.condition), *allowed, choosable)):
        fields = choices.fields_of(scope, event, actor, target, given)
        calls.request(scope, Happen(event), actor, target, fold.FALSE, *fields)


def with_own_tags(scope: Scope, actor: Expr) -> Scope:
    """The tags in a creature's own header go onto each action that it takes."""
    unit, tags = scope.unit, scope.flow.tags
    for name in sorted(unit.reachable.bundles):
        bundle = unit.ruleset.bundles[name]
        if bundle.tags and bundle.sort is Sort.CREATURE:
            names = (f"tag {tag}" for tag in bundle.tags)
            tags = scope.plus(tags, names, creatures.holds(scope, actor, name))
    return scope if tags is scope.flow.tags else scope.with_tags(tuple(map(scope.out.keep, tags)))


def _demand(
    scope: Scope, statement: t.Start, actor: Expr, target: Expr, given: Mapping[str, Expr]
) -> None:
    """A test's `X does ACTION`: as if chosen, and a failure if it is not legal."""
    event = scope.unit.ruleset.events[statement.event]
    asking = legality.about_choosing(scope, event, actor, target)
    with scope.out.if_(guards.explain(asking, legality.on_demand(asking, event))):
        scope.out.trace(Point.REQUIRE, fold.ref(statement), actor)
    perform_now(scope, event, actor, target, given)


def perform_now(
    scope: Scope, event: Event, actor: Expr, target: Expr, given: Mapping[str, Expr]
) -> None:
    """Declare a legal action and take it, outside any turn."""
    with scope.out.if_(fold.nonzero(actor)):
        set_plan(scope, event, actor, target)
    calls.request(scope, Perform(event, tuple(given)), actor, target, *given.values())
    with scope.out.if_(fold.nonzero(actor)):
        clear_plan(scope, actor)


def set_plan(scope: Scope, event: Event, actor: Expr, target: Expr) -> None:
    out = scope.out
    out.store(actor, state.PLAN, scope.unit.symbol(event.key))
    out.store(actor, state.AIM, cells.to_cell(target))
    out.store(actor, state.PLAN_SIDE, fold.load(actor, state.SIDE))
    for word, tags in enumerate(scope.flow.tags):
        out.store(actor, state.plan_tags(word), tags)


def clear_plan(scope: Scope, actor: Expr) -> None:
    tags = map(state.plan_tags, range(scope.unit.words))
    for column in (state.PLAN, state.AIM, state.PLAN_SIDE, state.HALTED, *tags):
        scope.out.store(actor, column, fold.ZERO)
