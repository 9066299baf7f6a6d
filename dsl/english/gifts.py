"""The traits that something gives, without which its own rules are only half the story."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.english import declarations
from houserule.dsl.english.naming import Glossary
from houserule.dsl.english.phrases import Passage, sentence
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Bundle, Event, Ruleset
from houserule.dsl.model.enums import Sort


def passages(glossary: Glossary, giver: Bundle | Event) -> Iterator[Passage]:
    """What each means, and then each that those give in turn."""
    ruleset = glossary.ruleset
    own = giver.family if isinstance(giver, Bundle) else (giver.owner,)
    found = list(dict.fromkeys(name for name in _given(ruleset, giver) if name not in own))
    for name in found:
        gift = ruleset.bundles[name]
        said = list(declarations.bundle(glossary, gift))
        # A trait with no rules of its own matters to the rules of others, as its description tells.
        if gift.label.about and not any(each in ruleset.rules_of for each in gift.family):
            said.insert(0, Passage(f'"{gift.label.about}"'))
        if said:
            yield sentence(f"what {gift.label.title} means", *said, topic="pointer")
        found += dict.fromkeys(n for n in _given(ruleset, gift) if n not in (*own, *found))


def _given(ruleset: Ruleset, giver: Bundle | Event) -> Iterator[str]:
    parts: list[object] = [giver]
    if isinstance(giver, Bundle):
        yield from giver.has if "creature" not in giver.family else ()
        # The rules of its kinds are only pointed to.
        read = (n for n in giver.family[1:] if ruleset.bundles[n].sort != Sort.KIND)
        parts = [rule for n in (giver.label.name, *read) for rule in ruleset.rules_of.get(n, ())]
    gives = (each for each in t.walk(tuple(parts)) if isinstance(each, t.Give))
    for give in sorted(gives, key=lambda each: each.span.start):
        if isinstance(give.trait, t.Symbol) and give.trait.name in ruleset.bundles:
            yield give.trait.name
