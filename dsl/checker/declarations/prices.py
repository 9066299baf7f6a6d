"""Limits on uses, and costs."""

from __future__ import annotations

from houserule.dsl.checker.environment.details import Details, header_details
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import values
from houserule.dsl.model.declarations import Cost, Field, Limit, Price
from houserule.dsl.model.terms import ONE, Const, Local, Read, Type, mentions
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits


def price_in(scope: Scope, details: Details, key: str, fields: tuple[Field, ...]) -> Price:
    """A rule's limit and costs. A limit in a trait's header is shared by all its rules."""
    own = stated(details, key, fields)
    if scope.names.root(scope.owner) != "trait":
        return own
    shared = stated(header_details(scope.names, scope.owner), scope.owner)
    return Price(shared.limit or own.limit, own.costs or shared.costs)


def stated(details: Details, key: str, fields: tuple[Field, ...] = ()) -> Price:
    scope = details.scope.without_dice("A limit or a cost")
    limit = None
    if period := details.one(t.Period):
        times = values.number(scope, period.times) if period.times else ONE
        limit = Limit(key, times, scope.names.period(period.event, scope.owner), period.every)
        if period.every != 1 and not (isinstance(times, Const) and times.value == 1):
            hint = f"Write `once per {period.every} {period.event.text}`."
            scope.error(period.span, "misplaced", "Only one use can wait so long.", hint)
        elif not 1 <= period.every <= limits.DURATION:
            message = f"A wait is from 1 to {limits.DURATION:,} events long."
            scope.error(period.span, "limit", message)
    chosen = {field.name: field for field in fields if field.options and not field.most}
    scope = scope.with_locals(*(Local(field.type, name) for name, field in chosen.items()))
    costs = (_cost(scope, cost, chosen) for cost in details.take(t.Cost))
    return Price(limit, tuple(filter(None, costs)))


def _cost(scope: Scope, cost: t.Cost, chosen: dict[str, Field]) -> Cost | None:
    payer = t.Name(cost.span, getattr(scope.doer, "name", "me"))
    named: t.Value = t.Dot(cost.store.span, payer, cost.store)
    store = values.value(scope, t.Apply(cost.span, named, (cost.key,)) if cost.key else named)
    word = scope.names.stores[store.store].definition.word.text if isinstance(store, Read) else ""
    if not isinstance(store, Read) or word not in ("counter", "pool"):
        if store.type is not Type.UNKNOWN:
            scope.error(cost.store.span, "type", "Only a counter or a pool can pay a cost.")
        return None
    amount = values.number(scope, cost.amount) if cost.amount else ONE
    rests_on = [name for name in chosen if mentions((amount, store.key), name)]
    waits = any(mentions(chosen[name].options, *chosen) for name in rests_on)
    if rests_on[1:] or waits or any(chosen[name].type is Type.TEXT for name in rests_on):
        message = "A cost can rest on one choice, whose options are known beforehand."
        scope.error(cost.span, "misplaced", message, "Give each choice a cost of its own.")
    return Cost(store.store, amount, store.key, "".join(rests_on[:1]))
