"""Starts an event or an action from a statement."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import takewhile

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Sort, Timing
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import ROWS, Op, Point
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import Happen, Perform
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import choices, guards, lineup, targets
from houserule.interpreter.lowering.values import creatures, legality, marks, selections, terms


def start(scope: Scope, statement: t.Start) -> None:
    event = scope.unit.ruleset.events[statement.event]
    actor = terms.kept(scope, statement.actor)
    whom = terms.kept(scope, statement.target) if statement.target else fold.NOBODY
    given = {name: terms.kept(scope, term) for name, term in statement.fields}
    scope = marks.with_marks(scope, statement.marks)
    with scope.out.if_(fold.nonzero(actor) if statement.needs_actor else fold.TRUE):
        actor = lineup.extra(scope, statement.extra, actor) if statement.extra else actor
        if event.most_targets and (whom.type is ROWS or not statement.chosen):
            group = _group(scope, event, actor, whom)
            given |= {t.TARGETS.name: group}
            is_once = statement.chosen or takes_all_at_once(event)
            whom = (
                scope.out.keep(fold.primitive(ROWS, Op.PREFIX, group, fold.ONE))
                if is_once
                else group
            )
            scope = marks.among_several(scope, fold.gt(fold.length(group), fold.ONE))
        else:
            scope = marks.among_several(scope, _is_for_several(scope, statement, whom))
        is_later = scope.out.variable(fold.FALSE) if whom.type is ROWS else fold.FALSE
        with targets.each(scope, whom) as target:
            if statement.chosen:
                way = legality.ways(scope, event, statement.tags)[0]
                _demand(way, statement, actor, target, given)
            else:
                with scope.out.if_(fold.nonzero(target) if event.target else fold.TRUE):
                    tagged = terms.with_tags(scope, event, statement.tags)
                    _start(tagged, event, actor, target, given, is_later)
            if whom.type is ROWS:
                scope.out.assign(is_later, fold.TRUE)


def takes_all_at_once(event: Event) -> bool:
    return t.mentions(event.body, t.TARGETS.name)


def _group(scope: Scope, event: Event, actor: Expr, whom: Expr) -> Expr:
    """As many of those named as fit, and as the event can take."""
    assert event.most_targets is not None
    out, asking = scope.out, legality.about(scope, event, actor, fold.NOBODY)
    if whom.type is not ROWS:
        named = out.new_list(ROWS)
        with out.if_(fold.nonzero(whom)):
            out.push(named, whom)
        whom = named

    def fits(inner: Scope, one: Expr) -> Expr:
        return legality.fits_target(inner.bind({"target": one}), event, one)

    most = fold.maximum(terms.value(asking, event.most_targets), fold.ONE)
    return out.keep(fold.primitive(ROWS, Op.PREFIX, selections.every(asking, whom, fits), most))


def _is_for_several(scope: Scope, statement: t.Start, whom: Expr) -> Expr:
    if whom.type is ROWS:
        return fold.gt(fold.length(whom), fold.ONE)
    name = statement.target.name if isinstance(statement.target, t.Local) else ""
    return scope.names.get(marks.one_of_several(name), fold.FALSE)


def _start(
    scope: Scope, event: Event, actor: Expr, target: Expr, given: Mapping[str, Expr], is_later: Expr
) -> None:
    out = scope.out
    scope = choices.with_tag_choices(scope, event, actor, target)
    scope = with_own_tags(scope, actor) if event.is_action else scope
    asking = legality.about(scope, event, actor, target).bind(given)
    if t.mentions(event.condition, *(field.name for field in event.fields if field.default)):
        for field in takewhile(lambda field: not field.options, event.fields):
            if field.default and field.name not in given:
                asking = asking.bind({field.name: terms.kept(asking, field.default)})
    bans = legality.bans(asking, event.key)
    # `cannot act` also forbids an action that is a rule's reaction, and if it holds even if
    # declared, the rest of a volley.
    if event.is_action:
        found = legality.bans(asking.bind({"action": scope.unit.symbol(event.key)}), "act")
        if scope.timing in (None, Timing.INSTEAD):
            found = [(fold.and_(is_later, test), b) for test, b in found if b.even_if_declared]
        bans += found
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
    asking = legality.about_choosing(scope, event, actor, target).bind(given)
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


def plan_columns(scope: Scope) -> tuple[state.Column, ...]:
    tags = map(state.plan_tags, range(scope.unit.words))
    return state.PLAN, state.AIM, state.PLAN_SIDE, state.HALTED, *tags


def clear_plan(scope: Scope, actor: Expr) -> None:
    for column in plan_columns(scope):
        scope.out.store(actor, column, fold.ZERO)
