"""All the rules that come with one trait or creature: its own, and those that it hands out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from houserule.dsl.analysis import effects as fx
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Rule, Ruleset, Sort


class Parts(NamedTuple):
    """`own` are those of the `rules` that are written beside it, or in any mod."""

    bundles: frozenset[str]
    rules: tuple[Rule, ...]
    own: tuple[Rule, ...]


@lru_cache(maxsize=256)
def parts_of(ruleset: Ruleset, name: str) -> Parts:
    """It follows what is given and summoned, and those events that are not the game's."""
    paths = {change.span.source.path for change in ruleset.changes}
    paths.add(ruleset.bundles[name].label.span.source.path)
    bundles: dict[str, None] = {}
    rules: list[Rule] = []

    def admit(bundle: str) -> None:
        for each in ruleset.implied(bundle):
            found = ruleset.bundles[each]
            is_the_games = found.sort is Sort.KIND and found.label.span.source.path not in paths
            if each not in bundles and not is_the_games:
                bundles[each] = None
                rules.extend(r for r in ruleset.rules_of.get(each, ()) if r not in rules)
                for pick in (pick for pick in found.picks if not pick.optional):
                    for option in pick.options:
                        admit(option)

    admit(name)
    # A game's rule that a mod has changed to depend on it counts as one of its own.
    rules += (
        rule
        for rule in ruleset.rules
        if rule.span.source.path in paths and rule.owner not in bundles
        if not rule.owner or ruleset.bundles[rule.owner].sort in (Sort.RULE, Sort.KIND)
        if name in names_asked(rule)
    )
    for rule in rules:
        for each in _handed_out(rule):
            admit(each)
        started = (ruleset.events[name] for name in fx.started(rule))
        rules.extend(e for e in started if e not in rules and e.span.source.path in paths)
    own = (rule for rule in rules if rule.span.source.path in paths)
    return Parts(frozenset(bundles), tuple(rules), tuple(own))


def _handed_out(rule: Rule) -> Iterator[str]:
    effects = list(fx.effects(rule))
    gives_any = any(isinstance(each, fx.Gives) and not each.trait for each in effects)
    for effect in effects:
        match effect:
            case fx.Gives(trait=str(name)) | fx.Summons(kind=name) | fx.Transforms(kind=name):
                yield from filter(None, [name])
            case fx.NamesTrait() if gives_any:
                yield effect.trait


def events_within(ruleset: Ruleset, event: str) -> list[str]:
    """The event, and all that its body starts, however deeply."""
    found = [event]
    for each in found:
        found += dict.fromkeys(e for e in fx.started(ruleset.events[each]) if e not in found)
    return found


def names_asked(root: object) -> set[str]:
    """The tags, events and traits that these nodes ask about by name."""
    return {each.name for each in t.walk(root) if isinstance(each, t.Context | t.Symbol)}
