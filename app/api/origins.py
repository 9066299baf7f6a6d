"""Finds the lines that make a thing what it is: its own, and those elsewhere that alter it."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.api.excerpts import Excerpt, excerpt_at, excerpts_of
from houserule.api.game import Game, rules_in, sources_in
from houserule.api.listing import Thing, label_of
from houserule.dsl.english import stat_block
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Bundle, Event, Modifier, Ruleset, Store
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import bare


def sources_of(game: Game, thing: Thing) -> list[Excerpt]:
    """Its declaration comes first. No line is given twice."""
    found: list[Excerpt] = []
    for excerpt in _excerpts(game, thing):
        if excerpt and not any(each.covers(excerpt) for each in found):
            found.append(excerpt)
    return found


def parts_of(ruleset: Ruleset, name: str) -> list[Store | Event]:
    """What is written inside a bundle, and has a name that a mod can reach."""
    inside = (*ruleset.stores_of.get(name, ()), *ruleset.rules_of.get(name, ()))
    return [each for each in inside if isinstance(each, Store | Event)]


def names_for_mods(ruleset: Ruleset, name: str) -> set[tuple[str, str]]:
    """The words and names by which a mod can change a bundle, its template or its parts."""
    word = ruleset.bundles[name].label.word
    parts = {(each.label.word, bare(each.label.name)) for each in parts_of(ruleset, name)}
    return {(word, name), (word, name.partition("(")[0]), *parts}


def _excerpts(game: Game, thing: Thing) -> Iterator[Excerpt | None]:
    ruleset, files, name = rules_in(game), sources_in(game), thing.entry.name
    if thing.group == "settings":
        yield from excerpts_of(files, name)
        return
    label = label_of(ruleset, thing)
    if label is None:
        return
    spans = [label.span]
    for change in ruleset.changes:
        if (change.word, change.name) == (label.word, name):
            spans = [*spans, change.span] if change.verb == "change" else spans[:1]
    yield from map(excerpt_at, spans)
    if isinstance(thing.node, Event) and thing.node.throwing and thing.node.throwing.rows:
        yield from excerpts_of(files, "table", name)
    if isinstance(thing.node, Bundle):
        yield from map(excerpt_at, _elsewhere(ruleset, thing.node))


def _elsewhere(ruleset: Ruleset, bundle: Bundle) -> Iterator[Span]:
    """What mods do to its kinds, traits, parts and stats, and what its stats count unsaid."""
    unsaid = list(stat_block.counted_unsaid(ruleset, bundle))
    stats = _stats_behind(ruleset, bundle, unsaid)
    bundles = (n for each in (bundle.label.name, *bundle.has) for n in ruleset.bundles[each].family)
    names = {each for name in bundles for each in names_for_mods(ruleset, name)}
    names |= {(ruleset.stores[key].label.word, key) for key in stats}
    names.discard((bundle.label.word, bundle.label.name))
    yield from (c.span for c in ruleset.changes if c.verb != "remove" and (c.word, c.name) in names)
    yield from (rule.span for rule in unsaid if rule.store in stats)


def _stats_behind(ruleset: Ruleset, bundle: Bundle, modifiers: list[Modifier]) -> list[str]:
    """Those on a creature's card, and those that they are worked out from."""
    keys = stat_block.shown(ruleset, bundle) if bundle.sort == Sort.CREATURE else []
    for key in keys:
        store = ruleset.stores[key]
        amounts = tuple(rule.value for rule in modifiers if rule.store == key)
        terms = t.walk((dict(bundle.bases).get(key, store.base), store.least, store.most, amounts))
        keys += {each.store for each in terms if isinstance(each, t.Read)}.difference(keys)
    return keys
