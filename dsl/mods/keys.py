"""The key under which the catalogue keeps each definition, and each part inside one."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.mods.conflicts import Key
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.vocabulary import STORES

# Names clash only within one space, so an ability can be called the same as a roll.
SPACES = dict.fromkeys(("action", "event", "roll"), "event")
SPACES |= dict.fromkeys(STORES, "store")
SPACES |= {word: word for word in ("table", "tell", "ladder", "order", "report", "tag")}
SPACES |= {"criteria": "criteria", "approve": "ruling", "veto": "ruling"}


def key_of(definition: t.Definition, owner: str) -> Key:
    name = definition.name.text
    if isinstance(definition, t.Bundle | t.State) and definition.word.text not in SPACES:
        return "bundle", name
    if isinstance(definition, t.Tag) and definition.for_creatures:
        return "bundle", name
    space = SPACES[definition.word.text]
    return space, f"{owner}.{name}" if owner and space == "store" else name


def named_in(definition: t.Definition, owner: str) -> t.Definition:
    if definition.name.text:
        return definition
    return evolve(definition, name=t.Name(definition.word.span, owner))


def inner_parts(definition: t.Definition) -> list[t.Definition]:
    return [each for each in getattr(definition, "members", ()) if isinstance(each, t.Definition)]
