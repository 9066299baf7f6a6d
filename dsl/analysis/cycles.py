"""Finds cycles: stats that rest on themselves, and rules that feed each other."""

from __future__ import annotations

from houserule.dsl.analysis.dependencies import Dependencies, Derived, terms_of
from houserule.dsl.analysis.effects import AsksContext, effects
from houserule.dsl.analysis.graphs import components
from houserule.dsl.analysis.triggers import Firing, TriggerGraph
from houserule.dsl.model.declarations import Event, Hook, Ruleset
from houserule.dsl.model.enums import ContextKind, Timing
from houserule.dsl.model.terms import walk
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import listed


def check_stats(ruleset: Ruleset, report: Report) -> bool:
    """Whether every stat and state can be worked out, and soon enough."""
    dependencies = Dependencies(ruleset)
    roots = [("stat", key) for key in ruleset.stores] + [("state", name) for name in ruleset.states]
    sizes: dict[Derived, tuple[int, int]] = {}
    sound = True
    for group in components(roots, dependencies.rests_on):
        below = list(dependencies.rests_on(group[0]))
        if len(group) > 1 or group[0] in below:
            names = listed(f"`{n.rpartition('.')[2]}`" for n in dict.fromkeys(n for _, n in group))
            them = "them" if " and " in names else "it"
            message = f"To work out {names}, one would have to know {them} already."
            hint = "Ask for the `.base` of a stat, which leaves out the changes to it."
            report.error(_place(ruleset, dependencies, group), "circle", message, hint)
            sound = False
        elif sound:
            size = sum(1 for _ in walk(dependencies.formula(group[0]))) * (group[0][0] != "active")
            size = min(size, limits.STAT_SIZE // 10) + sum(sizes[each][0] for each in below)
            depth = (group[0][0] != "base") + max((sizes[each][1] for each in below), default=0)
            sizes[group[0]] = size, depth
            if size > limits.STAT_SIZE or depth > limits.STAT_DEPTH:
                message = (
                    f"Working this out goes past the limit of {limits.STAT_SIZE:,} steps, "
                    f"or of {limits.STAT_DEPTH} stats that each rest on the next."
                )
                report.error(_place(ruleset, dependencies, group), "limit", message)
                sound = False
    return sound


def _place(ruleset: Ruleset, dependencies: Dependencies, group: list[Derived]) -> Span:
    for rule in (rule for derived in group for rule in dependencies.changers(derived)[::-1]):
        if set(dependencies.derived_in(terms_of(rule))) & set(group):
            return rule.span
    sort, name = group[0]
    if sort == "state":
        return ruleset.states[name].label.span
    return (ruleset.bundles[name] if sort == "active" else ruleset.stores[name]).label.span


def warn_of_feedback(ruleset: Ruleset, report: Report) -> None:
    graph = TriggerGraph(ruleset, indirect=False)
    for cycle in graph.cycles(rule for rule in graph.rules if not _is_guarded(rule)):
        _warn(cycle, report)


def reentrant_hooks(ruleset: Ruleset) -> frozenset[str]:
    """The keys of all the hooks that may be reached from their own consequences."""
    graph = TriggerGraph(ruleset, indirect=True)
    in_cycles = (rule for cycle in graph.cycles(graph.rules) for rule in cycle)
    return frozenset(rule.key for rule in in_cycles if isinstance(rule, Hook))


def _is_guarded(rule: Firing) -> bool:
    """The author has thought about repeats, if the rule has a limit or asks where it comes from."""
    if isinstance(rule, Event):
        return False
    asked = (each.how for each in effects(rule.condition) if isinstance(each, AsksContext))
    asks = any(how != ContextKind.TAG for how in asked)
    own = rule.event.startswith(("begin ", "end ")) or rule.timing in (Timing.INSTEAD, Timing.WHEN)
    return rule.repeats or asks or own or rule.price.limit is not None


def _warn(cycle: list[Firing], report: Report) -> None:
    hooks = sorted((r for r in cycle if isinstance(r, Hook)), key=lambda r: (r.span.place, r.key))
    owners = list(dict.fromkeys(f"`{rule.owner}`" for rule in hooks))
    if not hooks:
        message = f"`{cycle[0].key}` can start itself again, and again."
        hint = f"Make sure that it stops. A chain of more than {limits.EVENT_DEPTH} is an error."
        report.warn(cycle[0].span, "feeds-itself", message, hint)
        return
    message = f"The rules of {listed(owners)} can set each other off."
    if len(owners) == 1:
        message = (
            f"This rule can set itself off, or the same rule of another who holds {owners[0]}."
        )
    hint = (
        "It will end, since each holder's rule fires only once in a chain. "
        f"To keep it from chaining at all, add `if not during {hooks[-1].owner}`."
    )
    report.warn(hooks[-1].span, "feeds-itself", message, hint)
