"""Which of a creature's stats to show, and how to put the values that the engine gives them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from houserule.dsl.analysis.dependencies import CLOCK, Dependencies
from houserule.dsl.english.as_written import shape
from houserule.dsl.english.naming import Glossary, Voice
from houserule.dsl.english.phrases import Noun, Passage, is_plural, sentence
from houserule.dsl.english.values import value
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Bundle, Modifier, Ruleset, Store
from houserule.dsl.model.enums import ModifierVerb, Sort
from houserule.dsl.model.terms import Const, Type
from houserule.dsl.text.wording import listed


def is_plain(store: Store) -> bool:
    """Whether it has just one value, which means something outside a fight too."""
    return not store.is_keyed and store.type not in (Type.CREATURE, Type.SIDE)


def is_in_stat_blocks(ruleset: Ruleset, rule: Modifier) -> bool:
    """Whether stat blocks count it without a word. They name the source of any other change."""
    is_steady = all(
        isinstance(each, Const | t.Symbol | t.Op | t.Lookup | t.Local)
        or (isinstance(each, t.Read) and not ruleset.stores[each.store].is_stored)
        for each in t.walk(rule.value)
    )
    is_sure = is_steady and not (rule.condition or rule.others)
    is_common = "creature" in ruleset.bundles[rule.owner].family or ruleset.is_game_rule(rule.owner)
    return is_sure and is_common and is_plain(ruleset.stores[rule.store])


def counted_unsaid(ruleset: Ruleset, creature: Bundle) -> Iterator[Modifier]:
    """The changes that this creature's stat block counts without a word."""
    for rule in ruleset.rules:
        applies = rule.owner in creature.family or ruleset.is_game_rule(rule.owner)
        if applies and isinstance(rule, Modifier) and is_in_stat_blocks(ruleset, rule):
            yield rule


def shown(ruleset: Ruleset, creature: Bundle) -> list[str]:
    """The keys of the stats in which the game's creatures differ, and of those changed for all."""
    varied = {key for each in ruleset.of_sort(Sort.CREATURE) for key, _ in each.bases}
    # If no stat differs between creatures, the card still shows their pools.
    varied = varied or {key for key, store in ruleset.stores.items() if store.is_pool}
    own = {*dict(creature.bases), *(rule.store for rule in counted_unsaid(ruleset, creature))}
    return [
        key
        for key, store in ruleset.stores.items()
        if is_plain(store) and (key in own or (key in varied and not store.owner))
    ]


def cell(
    glossary: Glossary, creature: Bundle, key: str, played: t.Term, changes: Mapping[Modifier, int]
) -> tuple[str, str]:
    """A stat's title and value. `changes` are those in force, with what each adds or sets."""
    ruleset, store = glossary.ruleset, glossary.ruleset.stores[key]
    if isinstance(played, t.Symbol) and (store.type is Type.TEXT or not played.name):
        said = played.name or "none"
    else:
        said = value(Voice(glossary).about(key), played)
    sources = dict.fromkeys(
        ("a rule of " * ("creature" in ruleset.bundles[rule.owner].family))
        + ruleset.title(rule.owner)
        for rule in changes
        if _counts(rule, changes) and not is_in_stat_blocks(ruleset, rule)
    )
    notes = [f"with {listed(sources)}"] * bool(sources)
    terms = (dict(creature.bases).get(key, store.base), *(rule.value for rule in changes))
    notes += ["when alone, before a fight"] * _rests_on_the_fight(ruleset, terms)
    return store.label.title, said + f" ({', '.join(notes)})" * bool(notes)


def _counts(rule: Modifier, changes: Mapping[Modifier, int]) -> bool:
    rivals = [amount for each, amount in changes.items() if each.group == rule.group]
    is_outdone = rule.group and changes[rule] not in (max(0, *rivals), min(0, *rivals))
    return rule.verb == ModifierVerb.SET or (changes[rule] != 0 and not is_outdone)


def _rests_on_the_fight(ruleset: Ruleset, terms: tuple[t.Term, ...]) -> bool:
    if all(isinstance(each, Const | t.Symbol) for each in terms):
        return False
    inputs = Dependencies(ruleset).of(terms)
    return CLOCK in inputs.names or not inputs.own


def bases(glossary: Glossary, bundle: Bundle, heir: Bundle) -> Iterator[Passage]:
    """Those that `bundle` sets and `heir` keeps, unless a stat block says all there is to say."""
    ruleset, kept = glossary.ruleset, set(map(shape, heir.bases))
    inherited = {shape(each) for name in bundle.family[1:] for each in ruleset.bundles[name].bases}
    for key, base in bundle.bases:
        store, name = ruleset.stores[key], glossary.store(key)
        is_shown = isinstance(base, Const | t.Symbol) and is_plain(store)
        if shape((key, base)) in kept - inherited and (bundle.sort == Sort.KIND or not is_shown):
            each = f" for each {glossary.key(key)}" if store.is_keyed else ""
            is_most = store.is_stored and store.is_derived
            stat = Noun(f"your {'maximum ' * is_most}{name}{each}", is_plural(name))
            verb = "be normally" if store.is_derived else "start at"
            yield sentence(stat.does(f"{verb} {value(Voice(glossary).about(key), base)}"))
