"""Limits and costs: whether they can be met, and meeting them."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.analysis.reachability import limit_of
from houserule.dsl.model.declarations import Event, Hook
from houserule.dsl.text.wording import singular, spaced
from houserule.interpreter import state
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import counters, creatures, values
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.guards import Guard
from houserule.interpreter.compiler.unit import Frame


def guards(frame: Frame, rule: Hook | Event, holder: Code) -> Iterator[Guard]:
    if limit := limit_of(rule):
        used, times = frame.read(holder, state.used(limit.key)), values.value(frame, limit.times)
        left = c.negate(used) if times.const == 1 else c.compare("<", used, times)
        spent = f"it has no uses left until the next {spaced(limit.period)}"
        yield Guard(left, spent if limit.every == 1 else "its use has not come back yet")
    for key, amount in rule.price.costs:
        enough = c.compare(
            ">=", creatures.read(frame, key, frame.doer), values.value(frame, amount)
        )
        what = spaced(key.rpartition(".")[2])
        yield Guard(enough, f"there {'is' if singular(what) == what else 'are'} not enough {what}")


def pay(frame: Frame, rule: Hook | Event, holder: Code) -> None:
    if limit := limit_of(rule):
        # For `once per 3 rounds`, this counts the rounds that are still to wait.
        column = state.used(limit.key)
        frame.write(holder, column, c.add(frame.peek(holder, column), c.const(limit.every)))
    for key, amount in rule.price.costs:
        store = frame.unit.ruleset.stores[key]
        counters.change(frame, "take", store, frame.doer, values.value(frame, amount))
