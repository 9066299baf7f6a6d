"""Finds circles: stats that rest on themselves, and rules that feed each other."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.analysis.dependencies import ANY_TRAIT, LINEUP, SIDES, Dependencies, Derived
from houserule.dsl.analysis.graphs import components
from houserule.dsl.model.declarations import Event, Hook, Rule, Ruleset
from houserule.dsl.model.terms import (
    Attribute,
    Context,
    Give,
    Read,
    Roll,
    Start,
    Summon,
    Symbol,
    Take,
    Transform,
    Write,
    walk,
)
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import listed


def check_stats(ruleset: Ruleset, report: Report) -> bool:
    """Whether every stat and state can be worked out, and soon enough."""
    readings = Dependencies(ruleset)
    roots = [("stat", key) for key in ruleset.stores] + [("state", name) for name in ruleset.states]
    sizes: dict[Derived, tuple[int, int]] = {}
    sound = True
    for group in components(roots, readings.rests_on):
        below = list(readings.rests_on(group[0]))
        if len(group) > 1 or group[0] in below:
            names = listed(f"`{n.rpartition('.')[2]}`" for n in dict.fromkeys(n for _, n in group))
            them = "them" if " and " in names else "it"
            message = f"To work out {names}, one would have to know {them} already."
            hint = "Ask for the `.base` of a stat, which leaves out the changes to it."
            report.error(_place(ruleset, readings, group), "circle", message, hint)
            sound = False
        elif sound:
            size = sum(1 for _ in walk(readings.formula(group[0]))) * (group[0][0] != "active")
            size = min(size, limits.STAT_SIZE // 10) + sum(sizes[each][0] for each in below)
            depth = (group[0][0] != "base") + max((sizes[each][1] for each in below), default=0)
            sizes[group[0]] = size, depth
            if size > limits.STAT_SIZE or depth > limits.STAT_DEPTH:
                message = (
                    f"Working this out goes past the limit of {limits.STAT_SIZE:,} steps, "
                    f"or of {limits.STAT_DEPTH} stats that each rest on the next."
                )
                report.error(_place(ruleset, readings, group), "limit", message)
                sound = False
    return sound


def _place(ruleset: Ruleset, readings: Dependencies, group: list[Derived]) -> Span:
    for rule in (rule for derived in group for rule in readings.changers(derived)[::-1]):
        if set(readings.derived_in((rule.condition, getattr(rule, "value", None)))) & set(group):
            return rule.span
    sort, name = group[0]
    if sort == "state":
        return ruleset.states[name].label.span
    return (ruleset.bundles[name] if sort == "active" else ruleset.stores[name]).label.span


def check_rules(ruleset: Ruleset, report: Report) -> frozenset[str]:
    """Warn of rules that feed each other, and give the keys of all that can be re-entered."""
    graph = _Consequences(ruleset)
    rules = [
        rule
        for rule in (*ruleset.rules, *ruleset.events.values())
        if isinstance(rule, Hook | Event)
    ]
    for circle in graph.circles([rule for rule in rules if not _is_reined_in(rule)]):
        _warn(circle, report)
    return frozenset(
        r.key for circle in graph.circles(rules) for r in circle if isinstance(r, Hook)
    )


def _is_reined_in(rule: Hook | Event) -> bool:
    """The author has thought about repeats, if the rule has a limit or asks where it comes from."""
    if isinstance(rule, Event):
        return False
    asks = any(isinstance(each, Context) and each.how != "tag" for each in walk(rule.condition))
    own = rule.event.startswith(("begin ", "end ")) or rule.timing in ("instead", "when")
    return rule.repeats or asks or own or rule.price.limit is not None


def _warn(circle: list[Rule], report: Report) -> None:
    hooks = sorted((r for r in circle if isinstance(r, Hook)), key=lambda r: (r.span.place, r.key))
    owners = list(dict.fromkeys(f"`{rule.owner}`" for rule in hooks))
    if not hooks:
        message = f"`{circle[0].key}` can start itself again, and again."
        hint = f"Make sure that it stops. A chain of more than {limits.EVENT_DEPTH} is an error."
        report.warn(circle[0].span, "feeds-itself", message, hint)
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


class _Consequences:
    """Which rules and events each one can lead to. A plain string stands for "this happens"."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._listeners: dict[str, list[Rule]] = {}
        readings = Dependencies(ruleset)
        for rule in ruleset.rules:
            if isinstance(rule, Hook):
                inputs = readings.of(rule.condition).names if rule.timing == "when" else ()
                for name in [f"write {each}" for each in inputs] or [rule.event]:
                    self._listeners.setdefault(name, []).append(rule)
        for name, event in ruleset.events.items():
            self._listeners.setdefault(name, []).append(event)
        self._expiring: dict[str, set[str]] = {}
        gives = [
            each
            for each in walk((ruleset.rules, tuple(ruleset.events.values())))
            if isinstance(each, Give)
        ]
        timed = [(name, bundle.durations) for name, bundle in ruleset.bundles.items()]
        timed += [(name, give.durations or ()) for give in gives for name in self._traits(give)]
        for name, durations in timed:
            for duration in durations:
                self._expiring.setdefault(duration.event, set()).add(name)

    def circles(self, rules: list[Hook | Event]) -> Iterator[list[Rule]]:
        allowed = set(rules)

        def onward(node: Rule | str) -> Iterator[Rule | str]:
            if isinstance(node, str):
                return (rule for rule in self._listeners.get(node, ()) if rule in allowed)
            return self._effects(node)

        roots: list[Rule | str] = list(rules)
        for group in components(roots, onward):
            if len(group) > 1:
                yield [node for node in group if isinstance(node, Rule)]

    def _traits(self, statement: Give | Take) -> list[str]:
        if isinstance(statement.trait, Symbol):
            return [statement.trait.name]
        return [bundle.label.name for bundle in self._ruleset.of_sort("trait")]

    def _effects(self, rule: Rule) -> Iterator[str]:
        for key, _ in rule.price.costs if isinstance(rule, Hook | Event) else ():
            yield from (f"lose {key}", f"write {key}")
        for name in self._expiring.get(rule.key, ()) if isinstance(rule, Event) else ():
            yield from self._trait_effects(name, "lose", "end")
        for each in walk(rule):
            match each:
                case Start():
                    yield each.event
                case Roll():
                    yield each.roll
                case Summon():
                    yield from ("arrival", f"write {LINEUP}")
                case Transform():
                    yield from (name for name in self._listeners if name.startswith("write "))
                case Give() | Take():
                    verbs = ("gain", "begin") if isinstance(each, Give) else ("lose", "end")
                    for name in self._traits(each):
                        yield from self._trait_effects(name, *verbs)
                case Write(place=Read(store=key)):
                    ways = {"add": ["gain"], "take": ["lose"]}.get(each.verb, ["gain", "lose"])
                    yield from (f"{way} {key}" for way in (*ways, "write"))
                case Write(place=Attribute()):
                    yield f"write {SIDES}"

    def _trait_effects(self, name: str, verb: str, own: str) -> Iterator[str]:
        yield f"write {ANY_TRAIT}"
        for each in self._ruleset.implied(name):
            yield from (f"{verb} {each}", f"{own} {each}", f"write holds {each}")
