"""Puts a `cannot` into a referee's words: what it is about this creature that stands in the way."""

from __future__ import annotations

from typing import TYPE_CHECKING

from houserule.dsl.model.declarations import Ban, Ruleset

if TYPE_CHECKING:
    from houserule.dsl.english.naming import Voice


def voice_for(ruleset: Ruleset, owner: str, **names: str) -> Voice:
    """For reading a rule of `owner` aloud, with these names for `me`, `target` and the like."""
    from houserule.dsl.english.naming import Glossary, Voice
    from houserule.dsl.english.phrases import Noun

    nouns = {word: Noun(name) for word, name in names.items()}
    return Voice(Glossary(ruleset), owner=owner).calling(**nouns)


def ban_in_words(ruleset: Ruleset, ban: Ban, holder: str, **names: str) -> str:
    """A clause that can follow a colon."""
    from houserule.dsl.english import conditions
    from houserule.dsl.english.phrases import first_sentence

    voice = voice_for(ruleset, ban.owner, me=holder, **names)
    bundle = ruleset.bundles[ban.owner]
    title, about = bundle.label.title, first_sentence(bundle.label.about).removesuffix(".")
    because = conditions.all_of(voice, (each.test for each in ban.condition))
    if bundle.sort == "rule" and about:
        return f"the rule of {title} forbids it ({about[0].lower()}{about[1:]})"
    if bundle.sort in ("kind", "creature") and because:
        return because
    if bundle.sort == "trait" and not because and voice.glossary.is_quality(ban.owner):
        return f"{holder} is {voice.glossary.word(ban.owner)}"
    verb = "switches it off" if ban.role == "ignoring" else "forbids it"
    return f"{title} {verb}" + f", since {because}" * bool(because)
