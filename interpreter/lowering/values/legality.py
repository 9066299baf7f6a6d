"""Whether a rule can fire or an action be taken, as guards that each give their reason."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from houserule.dsl.analysis.reachability import limit_of
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ban, BanRole, Cost, Event, Field, Hook
from houserule.dsl.model.terms import Type, has_chance, mentions
from houserule.dsl.text.wording import bare, singular, spaced
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INTS, Register
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import CurrentEvent, Scope
from houserule.interpreter.lowering.values import creatures, selections, terms

NOT_HELD = "it does not have it, or it is switched off"
NO_TARGET = "that is not a target for it"


class Guard(NamedTuple):
    test: Expr
    # Words, a part of a condition, or the rule that forbids it.
    reason: object


def all_pass(guards: Iterable[Guard]) -> Expr:
    return fold.and_(*(guard.test for guard in guards))


def about(scope: Scope, event: Event, actor: Expr, target: Expr) -> Scope:
    """The scope for asking about an event that a rule is going to start."""
    names = {"me": actor, "actor": actor, "target": target}
    return scope._replace(names=names, event=CurrentEvent(event.key, scope.flow))


def about_choosing(scope: Scope, event: Event, actor: Expr, target: Expr) -> Scope:
    """The scope for asking about an action that may be chosen."""
    inner = about(scope, event, actor, target).with_event(chosen=fold.TRUE)
    return inner.bind({"action": scope.unit.symbol(event.key)})


def payer(event: Event, actor: Expr) -> Expr:
    """Whose uses an action spends."""
    return fold.GAME if "referee" in event.flags else actor


def fits_target(scope: Scope, event: Event, target: Expr) -> Expr:
    if event.target is None:
        return fold.TRUE
    return fold.and_(fold.nonzero(target), terms.value(scope.bind({"it": target}), event.target))


def bans(scope: Scope, name: str) -> list[tuple[Expr, Ban]]:
    """Each `cannot` on this event, and whether it forbids it now."""
    found = []
    for role, who in ((BanRole.DOING, scope.actor), (BanRole.SUFFERING, scope.target)):
        for ban in scope.unit.reachable.bans(role, name):
            holds = creatures.forbids(scope, who, ban, name, scope.event.name)
            found.append((fold.and_(fold.nonzero(who), holds), ban))
    return found


def is_put_out(scope: Scope, event: Event) -> Expr:
    """Whether a `cannot` that holds `even if declared` stops the rest of a volley."""
    found = (*bans(scope, "act"), *bans(scope, event.key))
    return fold.or_(*(test for test, ban in found if ban.even_if_declared))


def affordable(scope: Scope, rule: Hook | Event, holder: Expr) -> Iterator[Guard]:
    if limit := limit_of(rule):
        left = fold.lt(fold.load(holder, state.used(limit.key)), terms.value(scope, limit.times))
        spent = f"it has no uses left until the next {spaced(limit.period)}"
        yield Guard(left, spent if limit.every == 1 else "its use has not come back yet")
    for cost in rule.price.costs:
        if not cost.choice or cost.choice in scope.names:
            what = spaced(bare(cost.store))
            reason = f"there {'is' if singular(what) == what else 'are'} not enough {what}"
            yield Guard(_can_pay(scope, cost), reason)


def key_of(scope: Scope, cost: Cost) -> Expr | None:
    return cells.key_of(cost.key.type, terms.value(scope, cost.key)) if cost.key else None


def _can_pay(scope: Scope, cost: Cost) -> Expr:
    held = creatures.read(scope, cost.store, scope.doer, key=key_of(scope, cost))
    return fold.ge(held, terms.value(scope, cost.amount))


def options(scope: Scope, field: Field, costs: Sequence[Cost] = ()) -> tuple[Expr, ...]:
    """The ends of a range, or one list, or for a text nothing."""
    assert field.options is not None
    written = field.options if isinstance(field.options, tuple) else (field.options,)
    found = () if field.type is Type.TEXT else tuple(terms.value(scope, each) for each in written)
    if not (own := [cost for cost in costs if cost.choice == field.name]):
        return found

    def can_pay(inner: Scope, option: Expr) -> Expr:
        return fold.and_(*(_can_pay(inner.bind({field.name: option}), cost) for cost in own))

    def search(inner: Scope) -> Expr:
        items = _numbers(inner, *found) if found[1:] else inner.out.keep(found[0])
        return selections.every(inner, items, can_pay)

    return (calls.outlined(scope, "affordable", search),)


def _numbers(scope: Scope, low: Expr, high: Expr) -> Expr:
    out = scope.out
    end = out.keep(fold.add(high, fold.ONE))
    numbers, count = out.new_list(INTS), out.keep(fold.maximum(fold.subtract(end, low), fold.ZERO))
    calls.spend(scope, count)
    with out.repeat(count) as left:
        out.push(numbers, fold.subtract(end, left))
    return numbers


def is_any(options: Sequence[Expr]) -> Expr:
    if len(options) == 2:
        return fold.le(*options)
    return fold.nonzero(fold.length(options[0])) if options else fold.TRUE


def choosable(
    scope: Scope, fields: Sequence[Field], given: Collection[str] = (), costs: Sequence[Cost] = ()
) -> Guard:
    """Whether there is something to choose for each field that does not wait on another."""
    names = [field.name for field in fields if field.name not in given]
    chosen = [f for f in fields if f.options and f.name in names]
    tests = (is_any(options(scope, f, costs)) for f in chosen if not mentions(f.options, *names))
    priced = " that it can pay for" * any(cost.choice for cost in costs)
    return Guard(fold.and_(*tests), f"there is nothing to choose{priced}")


def is_aimed(event: Event, root: object) -> bool:
    return event.target is not None and mentions(root, "target")


def requirements(
    scope: Scope, event: Event, aimed: bool, declared: bool = False
) -> Iterator[Guard]:
    """What an action asks of its actor or, if `aimed`, of its target.

    `scope` is from `about_choosing`. Once the action is `declared`, an ordinary `cannot` and its
    own `if` are not asked again.
    """
    if aimed:
        yield Guard(fits_target(scope, event, scope.target), NO_TARGET)
    elif "referee" not in event.flags:
        replaced = (creatures.holds(scope, scope.actor, each) for each in event.replaced_in)
        is_held = creatures.applies(scope, scope.actor, event.owner)
        yield Guard(fold.and_(is_held, fold.not_(fold.or_(*replaced))), NOT_HELD)
    if aimed == is_aimed(event, (event.price, tuple(field.options for field in event.fields))):
        yield from affordable(scope, event, payer(event, scope.actor))
        yield choosable(scope, event.fields, costs=event.price.costs)
    for clause in event.condition if not declared else ():
        if aimed == is_aimed(event, clause):
            yield Guard(terms.value(scope, clause.test), clause)
    for test, ban in (*bans(scope, "act"), *bans(scope, event.key)):
        permits = tuple(scope.unit.reachable.permits(ban, *ban.names, event.key))
        on_target = ban.role is BanRole.SUFFERING or is_aimed(event, (ban.condition, permits))
        if aimed == on_target and (ban.even_if_declared or not declared):
            yield Guard(fold.not_(test), ban)


def all_requirements(scope: Scope, event: Event, declared: bool = False) -> list[Guard]:
    found = list(requirements(scope, event, False, declared))
    return found + list(requirements(scope, event, True, declared) if event.target else ())


def on_demand(scope: Scope, event: Event) -> list[Guard]:
    """For an action that is asked for outside a turn, when it may be the wrong time too."""
    is_idle = fold.eq(nodes.Get(Register.PHASE), fold.integer(state.IDLE))
    timely = [Guard(is_idle, "it is only for between fights")] * ("downtime" in event.flags)
    return timely + all_requirements(scope, event)


def ways(scope: Scope, event: Event, tags: Iterable[str] = ()) -> list[Scope]:
    """Each way of settling the action's `melee or ranged` that these tags leave open."""
    tags = terms.tags_of(scope, event, tags)
    groups = [group for group in event.tag_choices if not set(group).intersection(tags)]
    return [terms.with_tags(scope, event, (*tags, *more)) for more in product(*groups)]


def able(scope: Scope, term: t.Able) -> Expr:
    """`X can ACTION`: in any way, and on anyone if it names no target."""
    event = scope.unit.ruleset.events[term.action]
    lower = terms.kept if has_chance(term) else terms.value
    people = [lower(scope, each) for each in (term.who, term.target) if each]
    return calls.formula(scope, _able, (event.key, bool(term.target)), *people)


def _able(scope: Scope, action: str, is_named: bool, actor: Expr, *named: Expr) -> Expr:
    """The tags of the event in hand are not those of an action that might be chosen."""
    event = scope.unit.ruleset.events[action]

    def is_legal(inner: Scope, target: Expr) -> Expr:
        asking = (about_choosing(way, event, actor, target) for way in ways(inner, event))
        return fold.or_(*(all_pass(on_demand(each, event)) for each in asking))

    if is_named or event.target is None:
        return fold.and_(
            fold.nonzero(actor), is_legal(scope, named[0] if is_named else fold.NOBODY)
        )
    found = selections.first(scope, fold.LINEUP, is_legal)
    return fold.and_(fold.nonzero(actor), fold.nonzero(found))
