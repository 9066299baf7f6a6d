"""Warns of rules that have a meaning, but hardly the one that their author had in mind."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook, Rule, Ruleset
from houserule.dsl.model.enums import AttributeName, Sort, WorldValue
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.wording import bare


def warn_of_pitfalls(ruleset: Ruleset, report: Report) -> None:
    for event in ruleset.events.values():
        _warn_of_early_tell(event, ruleset.tells.get(event.key, ()), report)
    for rule in (*ruleset.rules, *ruleset.events.values()):
        _warn_of_unheld_pools(ruleset, rule, report)
        if isinstance(rule, Hook) and rule.event.startswith("end "):
            _warn_of_ending_with_the_fight(ruleset, rule, report)


def _warn_of_early_tell(event: Event, tell: t.Body, report: Report) -> None:
    writes = (each for each in t.walk(event.body) if isinstance(each, t.Write))
    written = {each.place.name: each for each in writes if isinstance(each.place, t.Local)}
    for name in (field.name for field in event.fields if field.name in written):
        for line in (line for line in tell if t.mentions(line, name)):
            message = (
                f"This tells `{name}` as it is before the body of `{bare(event.key)}` "
                f"changes it, at {written[name].span.place}."
            )
            hint = (
                "Move this `say` into the body, below that line. Or change it in a `before` rule."
            )
            report.warn(line.span, "too-early", message, hint)


def _warn_of_unheld_pools(ruleset: Ruleset, rule: Rule, report: Report) -> None:
    """A trait's pool is full for everyone who lacks the trait, as it was in release 1.0."""
    nodes = list(t.walk(rule))
    for read in (each for each in nodes if isinstance(each, t.Read)):
        store = ruleset.stores[read.store]
        if not store.is_pool or not store.owner or ruleset.is_game_rule(store.owner):
            continue
        is_giver = isinstance(read.who, t.Attribute) and read.who.name is AttributeName.SOURCE
        is_chosen = isinstance(rule, Event) and rule.is_action
        if is_giver or (t.is_local(read.who, "me", "actor") and (rule.owner or not is_chosen)):
            continue
        if all(store.owner not in ruleset.implied(each) for each in _asked_for(ruleset, nodes)):
            name, owner = store.label.name, bare(store.owner)
            message = f"For a creature without `{owner}`, its pool `{name}` counts as full."
            hint = f"Ask too whether the creature `is {owner}`, or declare the pool at the margin."
            report.warn(rule.span, "unheld", message, hint)


def _asked_for(ruleset: Ruleset, nodes: list[t.Node]) -> Iterator[str]:
    """The bundles that these nodes name, or the states that they ask about."""
    states = (ruleset.states.get(each.adjective) for each in nodes if isinstance(each, t.Fits))
    for each in (*nodes, *t.walk(tuple(states))):
        if isinstance(each, t.Symbol) and each.name in ruleset.bundles:
            yield each.name


def _warn_of_ending_with_the_fight(ruleset: Ruleset, hook: Hook, report: Report) -> None:
    """A trait that is a fuse goes off when the end of the fight clears it, too."""
    bundle, nodes = ruleset.bundles[hook.owner], list(t.walk(hook))
    is_timed = any(each.event in ("turn", "slot", "round") for each in bundle.durations)
    asks = any(isinstance(each, t.World) and each.name is WorldValue.FIGHTING for each in nodes)
    starts = (each for each in nodes if isinstance(each, t.Start) and each.target)
    reaches_others = any(not t.is_local(each.target, "me", "actor") for each in starts)
    summons = any(isinstance(each, t.Summon) for each in nodes)
    if bundle.sort is Sort.TRAIT and is_timed and not asks and (reaches_others or summons):
        message = f"This also fires when the end of the fight clears `{bare(hook.owner)}` early."
        hint = (
            "To leave that out, add `if fighting` before the colon.\n"
            "What only has to happen later needs no trait: write `after 2 rounds:` in a body."
        )
        report.warn(hook.span, "too-late", message, hint)
