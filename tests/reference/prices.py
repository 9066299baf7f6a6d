"""Limits and costs. The holder has the uses, and whoever does the deed pays the costs."""

from houserule.dsl.model.terms import WriteVerb
from reference import stats, stores, values
from reference.rulebook import limit_of


def can_pay(scope, rule, holder):
    limit = limit_of(rule)
    if limit and holder.used.get(limit.key, 0) >= values.evaluate(scope, limit.times):
        return False
    return all(
        stats.stored(scope, scope.rules.stores[key], scope.doer) >= values.evaluate(scope, amount)
        for key, amount in rule.price.costs
    )


def pay(scope, rule, holder):
    if limit := limit_of(rule):
        # For `once per 3 rounds`, this counts the rounds that are still to wait.
        holder.used[limit.key] = holder.used.get(limit.key, 0) + limit.every
    for key, amount in rule.price.costs:
        store = scope.rules.stores[key]
        stores.change(scope, WriteVerb.TAKE, store, scope.doer, values.evaluate(scope, amount))
