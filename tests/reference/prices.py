"""Limits and costs. The holder has the uses, and whoever does the deed pays the costs."""

from houserule.dsl.model.declarations import Sort
from houserule.dsl.model.terms import WriteVerb
from reference import events, stats, stores, values
from reference.rulebook import limit_of


def can_pay(scope, rule, holder):
    limit = limit_of(rule)
    if limit and holder.used.get(limit.key, 0) >= values.evaluate(scope, limit.times):
        return False
    return all(covers(scope, cost) for cost in rule.price.costs if not cost.choice)


def covers(scope, cost):
    held = stats.stored(
        scope, scope.rules.stores[cost.store], scope.doer, values.key_of(scope, cost.key)
    )
    return held >= values.evaluate(scope, cost.amount)


def pay(scope, rule, holder):
    if limit := limit_of(rule):
        # For `once per 3 rounds`, this counts the rounds that are still to wait.
        holder.used[limit.key] = holder.used.get(limit.key, 0) + limit.every
    for cost in rule.price.costs:
        store, key = scope.rules.stores[cost.store], values.key_of(scope, cost.key)
        stores.change(
            scope, WriteVerb.TAKE, store, scope.doer, values.evaluate(scope, cost.amount), key
        )


def use(scope, rule, holder, target, body):
    """What a trait does for a price is a `use` of it, once that is paid. It may be cancelled."""
    rules, event = scope.rules, scope.rules.events["use"]
    is_traits = rule.owner and rules.bundles[rule.owner].sort == Sort.TRAIT
    if not (is_traits and (rule.price.limit or rule.price.costs) and event.is_built_in):
        body()
        return

    def inside():
        return events.enter(scope.deeper(), event, holder, target, {"trait": rule.owner}, False)

    events.commence(start := inside())
    if not start.event.stopped:
        body()
        events.conclude(inside(), "use")
