"""Limits on uses, and costs."""

from __future__ import annotations

from houserule.dsl.checker.environment.details import Details, header_details
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, values
from houserule.dsl.model.declarations import Limit, Price
from houserule.dsl.model.terms import ONE, Const, Read, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits


def price_in(scope: Scope, details: Details, key: str) -> Price:
    """A rule's limit and costs. A limit in a trait's header is shared by all its rules."""
    own = stated(details, key)
    if scope.names.root(scope.owner) != "trait":
        return own
    shared = stated(header_details(scope.names, scope.owner), scope.owner)
    return Price(shared.limit or own.limit, own.costs or shared.costs)


def stated(details: Details, key: str) -> Price:
    scope = details.scope.without_dice("A limit or a cost")
    limit = None
    if period := details.one(t.Period):
        times = values.number(scope, period.times) if period.times else ONE
        limit = Limit(key, times, scope.names.period(period.event), period.every)
        if period.every != 1 and not (isinstance(times, Const) and times.value == 1):
            hint = f"Write `once per {period.every} {period.event.text}`."
            scope.error(period.span, "misplaced", "Only one use can wait so long.", hint)
        elif not 1 <= period.every <= limits.DURATION:
            message = f"A wait is from 1 to {limits.DURATION:,} events long."
            scope.error(period.span, "limit", message)
    costs = []
    for cost in details.take(t.Cost):
        payer = t.Name(cost.span, getattr(scope.doer, "name", "me"))
        store = lookups.dot(scope, t.Dot(cost.store.span, payer, cost.store))
        word = scope.names.stores[store.store].definition.word if isinstance(store, Read) else None
        if isinstance(store, Read) and word and word.text in ("counter", "pool"):
            amount = values.number(scope, cost.amount) if cost.amount else ONE
            costs.append((store.store, amount))
        elif store.type is not Type.UNKNOWN:
            scope.error(cost.store.span, "type", "Only a counter or a pool can pay a cost.")
    return Price(limit, tuple(costs))
