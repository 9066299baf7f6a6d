"""The game's tactics: the policy that chooses the actions of whoever no person is playing."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Auto, BanRole, Event, Permit
from houserule.dsl.model.terms import ContextKind
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import BOOL, Point
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import guards, starts
from houserule.interpreter.lowering.values import creatures, legality, selections, terms
from houserule.interpreter.lowering.values.legality import Guard

NO_FURTHER_ACTION = fold.integer(-1)


def in_turn(scope: Scope) -> Scope:
    if scope.unit.reachable.gives_turns:
        scope = scope._replace(depth=fold.load(fold.GAME, state.TURN_DEPTH))
    return scope.with_flow(inside=("during turn", "open turn"))


def lines(scope: Scope, free: bool) -> tuple[Auto, ...]:
    events = scope.unit.ruleset.events
    autos = [auto for auto in scope.unit.reachable.autos() if events[auto.subject].in_fights]
    return tuple(auto for auto in autos if ("free" in events[auto.subject].flags) == free)


def declare_policy(scope: Scope, actor: Expr, tried: Expr) -> None:
    """Each free action at most once, and then the turn's own. `tried` counts the free lines."""
    out, found = scope.out, lines(scope, free=True)
    actions = list(dict.fromkeys(auto.subject for auto in found))
    free = sorted(found, key=lambda auto: actions.index(auto.subject))
    is_open = fold.and_(fold.not_(cells.is_set(actor, state.PLAN)), creatures.may_act(scope, actor))
    now_tried = out.variable(tried)
    for index, auto in enumerate(free):
        with out.if_(fold.and_(fold.le(tried, fold.integer(index)), is_open)):
            out.assign(now_tried, fold.integer(index + 1))
            first_line = [each.subject for each in free].index(auto.subject)
            _try_line(scope, auto, actor, out.variable(fold.le(tried, fold.integer(first_line))))
    has_action = fold.gt(creatures.read(scope, "actions", actor), fold.ZERO)
    with out.if_(fold.and_(is_open if free else fold.TRUE, has_action)):
        follow(scope, actor, lines(scope, free=False))
    out.return_(now_tried)


def follow_up_policy(scope: Scope, actor: Expr, used: Expr, more: Expr) -> None:
    """As many further actions as the turn has. `used` counts those that have been tried."""
    out = scope.out
    result = out.variable(NO_FURTHER_ACTION)
    with out.if_(fold.gt(more, fold.ZERO)), out.repeat(fold.subtract(more, used)) as left:
        calls.spend(scope, fold.ONE)
        with (
            out.if_(creatures.may_act(scope, actor)),
            out.if_(follow(scope, actor, lines(scope, free=False))),
        ):
            out.assign(result, fold.add(fold.subtract(more, left), fold.ONE))
            out.break_()
    out.return_(result)


def follow(scope: Scope, actor: Expr, autos: tuple[Auto, ...]) -> Expr:
    """Declare the action of the first of these lines that can be followed, and say if any can."""
    return calls.subroutine(scope, _follow, (autos,), actor, results=[BOOL])[0]


def _follow(scope: Scope, autos: tuple[Auto, ...], actor: Expr) -> None:
    waiting = scope.out.variable(fold.TRUE)
    for auto in autos:
        _try_line(scope, auto, actor, waiting)
    scope.out.return_(fold.not_(waiting))


def _try_line(scope: Scope, auto: Auto, actor: Expr, waiting: Expr) -> None:
    out, event = scope.out, scope.unit.ruleset.events[auto.subject]
    owners = [owner for owner in (auto.holder, event.owner) if creatures.is_held(scope, owner)]
    due = fold.and_(*(creatures.holds(scope, actor, owner) for owner in owners))
    ways = legality.ways(in_turn(scope), event, auto.tags)
    # A target that the line names is worked out once, however many ways are tried.
    is_unnamed, named = out.variable(fold.TRUE), out.variable(fold.NOBODY)
    for way in ways if _asks_for_tags(scope, event, auto) else ways[:1]:
        asking = legality.about_choosing(way, event, actor, fold.NOBODY)
        needs = [Guard(waiting, "the tactics put another action first")]
        with guards.passing(asking, event, actor, needs + _needs(asking, event, auto, False), due):
            if auto.target:
                with out.if_(is_unnamed):
                    out.assign(named, terms.value(asking, auto.target))
                    out.assign(is_unnamed, fold.FALSE)
            target, fits = _target(asking, event, auto, named)
            with guards.passing(asking, event, actor, [Guard(fits, "nobody fits as its target")]):
                out.assign(waiting, fold.FALSE)
                if auto.key:
                    out.trace(Point.FOLLOW, fold.ref(auto))
                starts.set_plan(way, event, actor, target)


def _asks_for_tags(scope: Scope, event: Event, auto: Auto) -> bool:
    """If nothing does, then where the first way fails, so do the others."""
    roles = (BanRole.DOING, BanRole.SUFFERING)
    bans = [b for r in roles for n in ("act", event.key) for b in scope.unit.reachable.bans(r, n)]
    others = *bans, *scope.unit.reachable.rules_of_sort(Permit), *_nevers(scope, auto)
    asked = t.walk((event.condition, event.target, event.price, event.fields, auto, *others))
    return any(
        getattr(each, "how", None) is ContextKind.TAG or isinstance(each, t.Tagged)
        for each in asked
    )


def _needs(scope: Scope, event: Event, auto: Auto, aimed: bool) -> list[Guard]:
    found = list(legality.requirements(scope, event, aimed))
    if not aimed:
        found.append(
            Guard(creatures.applies(scope, scope.actor, auto.holder), "it is switched off")
        )
    clauses: Sequence[t.Clause] = [
        c for c in auto.condition if aimed == legality.is_aimed(event, c)
    ]
    found += [Guard(terms.value(scope, clause.test), clause) for clause in clauses]
    for never in _nevers(scope, auto):
        if aimed == legality.is_aimed(event, never.condition):
            holds = (
                creatures.applies(scope, scope.actor, never.holder),
                terms.all_hold(scope, never.condition),
            )
            found.append(Guard(fold.not_(fold.and_(*holds, creatures.touched(never))), never))
    return found


def _nevers(scope: Scope, auto: Auto) -> list[Auto]:
    found = scope.unit.reachable.autos(auto.subject, never=True)
    return [never for never in found if never.overrules(auto)]


def _target(asking: Scope, event: Event, auto: Auto, named: Expr) -> tuple[Expr, Expr]:
    """Whom the line would be followed on, and whether it can be."""

    def suits(scope: Scope, one: Expr) -> Expr:
        inner = scope.bind({"target": one})
        where = terms.optional(inner.bind({"it": one}), auto.where) or fold.TRUE
        return fold.and_(legality.all_pass(_needs(inner, event, auto, aimed=True)), where)

    if event.target is None:
        return fold.NOBODY, fold.TRUE
    if auto.target:
        named = asking.out.keep(named)
        return named, suits(asking, named)
    found = selections.first(asking, fold.LINEUP, suits, auto.ranking)
    return found, fold.nonzero(found)
