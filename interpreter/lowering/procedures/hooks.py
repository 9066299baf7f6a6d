"""Runs the rules on an event: the actor's, the target's, everyone else's, then the game's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from attrs import evolve

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Hook, Role, Rule, Timing, plain_bonus
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.builder import Builder
from houserule.interpreter.ir.nodes import Expr, Var
from houserule.interpreter.ir.operations import BOOL, INT, ROWS, Op, Point
from houserule.interpreter.lowering.context import cells
from houserule.interpreter.lowering.context.scope import CurrentEvent, Flow, Scope
from houserule.interpreter.lowering.statements import blocks, choices, guards, writes
from houserule.interpreter.lowering.statements.changes import EVERYONE
from houserule.interpreter.lowering.values import creatures, latest, legality, terms
from houserule.interpreter.lowering.values.legality import Guard

_NOWHERE = fold.integer(-1)
_DIFFERENCE = t.Local(t.Type.NUMBER, "(difference)")


def run(scope: Scope, hooks: Sequence[Hook]) -> None:
    # If a rule turns the event on someone else, it is the new target whose rules are still to run.
    redirects = [hook for hook in hooks if "target" in writes.written(hook)]
    for group in (redirects, [hook for hook in hooks if hook not in redirects]):
        target = scope.out.keep(scope.target) if group else fold.NOBODY
        for _, tier in groupby(group, key=lambda hook: hook.tier):
            _run_tier(scope, list(tier), target)


def _run_tier(scope: Scope, hooks: list[Hook], target: Expr) -> None:
    held = [hook for hook in hooks if hook.role is not Role.GAME]
    if any(hook.role is Role.ANY for hook in held):
        _ask_everyone(scope, held, scope.actor, target)
    else:
        for role, holder in ((Role.ACTOR, scope.actor), (Role.TARGET, target)):
            for hook in (hook for hook in held if hook.role is role):
                fire(scope, hook, holder)
    for hook in (hook for hook in hooks if hook.role is Role.GAME):
        fire(scope, hook, fold.GAME)


def _ask_everyone(scope: Scope, hooks: list[Hook], actor: Expr, target: Expr) -> None:
    out, place = scope.out, Var(INT)
    if actor is target is fold.NOBODY:
        with out.for_(EVERYONE) as holder:
            for hook in (hook for hook in hooks if hook.role is Role.ANY):
                fire(scope, hook, holder, stands=creatures.standing(scope, holder))
        return
    holders, places = out.new_list(ROWS), []
    for one in (actor, target):
        places.append(out.keep(fold.select(fold.nonzero(one), fold.length(holders), _NOWHERE)))
        with out.if_(fold.nonzero(one)):
            out.push(holders, one)
    with (
        out.for_(fold.LINEUP) as one,
        out.if_(fold.and_(fold.ne(one, actor), fold.ne(one, target))),
    ):
        out.push(holders, one)
    with out.for_(holders, place) as holder:
        is_actor, is_target = (fold.eq(place, each) for each in places)
        for hook in hooks:
            if hook.role is Role.ANY:
                stands = fold.or_(is_actor, is_target, creatures.standing(scope, holder))
                fire(scope, hook, holder, fold.or_(is_actor, fold.ne(holder, actor)), stands)
            else:
                fire(scope, hook, holder, is_actor if hook.role is Role.ACTOR else is_target)


def fire(
    scope: Scope, hook: Hook, holder: Expr, concerns: Expr = fold.TRUE, stands: Expr = fold.TRUE
) -> None:
    """One rule for one holder, with all that may keep it from firing."""
    out, is_games = scope.out, hook.role is Role.GAME
    held = fold.TRUE if is_games else creatures.holds(scope, holder, hook.owner)
    due = fold.and_(concerns, held)
    if due is fold.FALSE:
        return
    scope = _inside_rule(scope, hook, holder)
    needs = list(_guards(scope, hook, holder, stands))
    is_once = hook.timing in (Timing.WHEN, Timing.INSTEAD) or hook.event.startswith(
        ("begin ", "end ")
    )
    with out.site(hook):
        if is_once or not creatures.stacks(scope, hook.owner):
            with guards.passing(scope, hook, holder, needs, due):
                _choose_and_do(scope, hook, holder)
            return
        with (
            out.if_(due),
            out.repeat(creatures.copies(scope, holder, hook.owner)),
            guards.passing(scope, hook, holder, needs, held),
        ):
            _choose_and_do(scope, hook, holder)


def _inside_rule(scope: Scope, hook: Hook, holder: Expr) -> Scope:
    """What a rule starts carries only its trait's tags, but is inside all that the rule is."""
    bundle = scope.unit.ruleset.bundles[hook.owner]
    tags = [f"tag {tag}" for tag in bundle.tags] + [f"from {name}" for name in bundle.family]
    inside = scope.plus(scope.flow.inside, (f"during {name}" for name in bundle.family))
    names = {name: value for name, value in scope.names.items() if name != "me"}
    names |= {} if hook.role is Role.GAME else {"me": holder}
    return scope._replace(
        names=names, flow=Flow(scope.tag_set(tags), inside), timing=hook.timing, rollers=()
    )


def _guards(scope: Scope, hook: Hook, holder: Expr, stands: Expr) -> Iterator[Guard]:
    event = scope.event
    yield Guard(fold.not_(event.stopped), "another rule had already stopped or replaced the event")
    yield Guard(fold.TRUE if hook.even_if_fallen else stands, "its holder is not standing")
    if hook.role is not Role.GAME:
        is_off = creatures.switched_off(scope, holder, hook.owner)
        yield Guard(fold.not_(is_off), "it is switched off")
    names = (f"ignore {name}" for name in scope.unit.ruleset.answers_to(hook.owner))
    is_ignored = scope.has_any(event.flow.tags, names)
    yield Guard(fold.not_(is_ignored), "another rule says to ignore it here")
    if _needs_latch(scope, hook):
        is_idle = fold.not_(cells.is_set(holder, state.busy(hook.key)))
        yield Guard(is_idle, "this is one of its own consequences, and it does not say `repeats`")
    if (fired := event.controls.get(hook.key)) is not None:
        has_run = fold.primitive(BOOL, Op.CONTAINS, fired, cells.to_cell(holder))
        yield Guard(fold.not_(has_run), "it has run once on this roll already")
    for clause in hook.condition if hook.timing is not Timing.WHEN else ():
        yield Guard(terms.value(scope, clause.test), clause)
    yield from legality.affordable(scope, hook, holder)
    yield legality.choosable(scope, hook.choices, costs=hook.price.costs)
    if hook.group:
        amount, (bonus, penalty) = _worth(scope, hook), event.groups[hook.group]
        is_more = fold.or_(fold.gt(amount, bonus), fold.lt(amount, penalty))
        yield Guard(is_more, "it does not stack with a rule that has counted already")


def _worth(scope: Scope, hook: Hook) -> Expr:
    bonus = plain_bonus(hook) if hook.is_ranked_in_group else None
    return terms.value(scope, bonus[1]) if bonus else fold.ONE


def _do(scope: Scope, hook: Hook, worth: Expr) -> None:
    """A bonus that beats the others of its group adds only the difference."""
    out, body = scope.out, hook.body
    if hook.group:
        bonus, penalty = scope.event.groups[hook.group]
        more = fold.subtract(worth, fold.select(fold.gt(worth, fold.ZERO), bonus, penalty))
        scope = scope.bind({_DIFFERENCE.name: out.keep(more)})
        out.assign(bonus, fold.maximum(bonus, worth))
        out.assign(penalty, fold.minimum(penalty, worth))
        if hook.is_ranked_in_group and isinstance(body[0], t.Adjust | t.Write):
            body = (evolve(body[0], value=_DIFFERENCE),)
    with latest.in_hand(scope, body) as inner:
        blocks.block(inner, body)


def _needs_latch(scope: Scope, hook: Hook) -> bool:
    return hook.key in scope.unit.ruleset.reentrant and not hook.repeats


def _choose_and_do(scope: Scope, hook: Hook, holder: Expr) -> None:
    out, event = scope.out, scope.event
    with choices.if_taken(scope, hook, scope.doer) as inner:
        if isinstance(fired := event.controls.get(hook.key), Var):
            out.push(fired, cells.to_cell(holder))
        worth = out.keep(_worth(inner, hook))
        with traced(scope, hook, holder), _latched(inner, hook, holder) as latched:
            writes.pay(latched, hook, holder)
            with writes.using(latched, hook, holder, fold.NOBODY):
                if hook.timing is Timing.INSTEAD:
                    out.assign(event.stopped, fold.TRUE)
                _do(latched, hook, worth)


@contextmanager
def traced(scope: Scope, rule: Rule, holder: Expr, point: Point = Point.ENTER) -> Iterator[None]:
    scope.out.trace(point, fold.ref(rule), holder, scope.actor, scope.target)
    yield
    scope.out.trace(Point.LEAVE)


@contextmanager
def _latched(scope: Scope, hook: Hook, holder: Expr) -> Iterator[Scope]:
    def release(out: Builder) -> None:
        out.store(holder, state.busy(hook.key), fold.ZERO)

    if not _needs_latch(scope, hook):
        yield scope
        return
    scope.out.store(holder, state.busy(hook.key), fold.ONE)
    yield scope.on_leaving(release)
    release(scope.out)


def poll(scope: Scope, hook: Hook, holder: Expr, changed: Expr, cause: Expr) -> None:
    """Fire a `when` if it has turned true."""
    out, is_games = scope.out, hook.role is Role.GAME
    holder, column = fold.GAME if is_games else holder, state.was_true(hook.key)
    event = CurrentEvent("", Flow(scope.tag_set(), scope.flow.inside))
    scope = scope.only(me=holder, cause=cause)._replace(event=event)
    held = fold.TRUE if is_games else creatures.holds(scope, holder, hook.owner)
    now = out.variable(fold.FALSE)
    with out.site(hook):
        out.assign(now, fold.and_(held, terms.all_hold(scope, hook.condition)))
    with out.if_(fold.ne(fold.as_int(now), fold.load(holder, column))):
        out.store(holder, column, fold.as_int(now))
        is_concerned = fold.or_(fold.boolean(is_games), fold.eq(holder, changed))
        fire(scope, hook, holder, now, fold.or_(is_concerned, creatures.standing(scope, holder)))
