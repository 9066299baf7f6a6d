"""The names that fit inside a value, going by the word or two before them."""

from __future__ import annotations

import re

from houserule.dsl.checker.expressions import signatures
from houserule.dsl.editor import keyword_help
from houserule.dsl.editor.local_scope import LocalScope
from houserule.dsl.editor.symbols import Symbol, built_in
from houserule.dsl.model.terms import ROLL_PARTS, Type
from houserule.dsl.text.vocabulary import STORES

TRAITS = ("trait", "trait kind")
DESCRIBING = ("state", "relation", "mark", "creature kind", "creature", "trait")

_ALWAYS = ("yes", "no", "nobody", "fighting", "winner", "round", "slot")
_BEFORE_A_TEST = ("", "if", "unless", "and", "or", "not")
_CLOSES = r"(?:where|with|of|if|and|or|to|by|from|is|for|against|times)"
_SELECTION = re.compile(
    rf"\b(every|any|first|random|choose) (up to )?(\(\) )?((?!{_CLOSES} )\w+ )*$"
)
_DESCRIPTION = re.compile(rf"(?:(\w+) )?\b(?:is|am) (?:not )?((?:(?!{_CLOSES} |at )\w+ )*)$")
_AFTER = {
    **dict.fromkeys(("passes", "fails", "pass", "fail"), ("roll",)),
    **dict.fromkeys(("has", "have", "no"), (*TRAITS, "mark", "counter", "pool")),
    **dict.fromkeys(("can", "cannot"), ("action",)),
    "during": ("event", "action", "roll", "trait", "rule"),
}
_OF_DICE = ("dice", "die", "sides", "bonus", "max", "average")


def operands(here: LocalScope, phrase: str) -> list[Symbol]:
    index = here.index
    # An entry of a keyed pool has the parts of the pool.
    keyed = re.search(r"(\w+) \(\) \. $", phrase)
    if keyed and index.names.stores_called(keyed[1]):
        phrase = f"{phrase[: keyed.end(1)]} . "
    *_, before, last = ["", "", *phrase.split()]
    if last == ".":
        return _after_dot(here, before, bare=not re.search(r"(\.|\bmy) \w+ \. $", phrase))
    if last == "my":
        return _of_creature(here)
    if last == "roll":
        return [*index.of("roll"), *here.values()]
    if last == "from" and before in (*_BEFORE_A_TEST, "when", "where", "while"):
        return index.of(*_AFTER["during"])
    if last in _AFTER:
        considered = [each for each in here.values() if each.name == "it" or each.sort == "local"]
        return index.of(*_AFTER[last]) + considered * ("trait" in _AFTER[last])
    if _SELECTION.search(phrase):
        is_first = last in ("every", "any", "first", "random", "choose")
        words = ["text"] if last == "choose" else ["face", "limited"]
        words += ["newest", "oldest"] * (last == "first")
        kinds = index.of("trait kind") * (is_first or last in ("limited", "newest", "oldest"))
        others = built_in("keyword", keyword_help.PHRASES, words) * is_first
        return [*index.of(*DESCRIBING), *kinds, *others]
    if said := _DESCRIPTION.search(phrase):
        return index.of(*DESCRIBING) if said[2] else _after_is(here, said[1] or "", phrase)
    of_event = index.of("tag") + built_in("value", keyword_help.VALUES, ["chosen"])
    asks = last in _BEFORE_A_TEST and here.timing not in ("", "when")
    functions = [f for f in index.of("function") if f.name != "told" or here.cursor.in_test]
    functions += [each for each in index.of("table") if index.names.valued_rows(each.name)]
    always = built_in("value", keyword_help.VALUES, _ALWAYS)
    # A field may keep a trait, and a test may name a creature that joined on the way.
    others = index.of("trait") * (last == "=") + index.of("creature") * here.cursor.in_test
    others += index.of("tag") * (last in ("=", ":") or (last == "to" and _holds_tag(here, before)))
    return [*here.values(), *of_event * asks, *functions, *always, *others]


def _last_roll(here: LocalScope) -> str:
    return next((word.text for word in here.cursor.words[::-1] if here.is_roll(word.text)), "")


def _type_of(here: LocalScope, name: str) -> Type | None:
    """Of a field of the event in hand, or else of a store."""
    names = here.index.names
    if here.event and (found := here.index.types_in(here.event, here.owner).get(name)):
        return found
    key = names.store_key(name, here.owner)
    return signatures.store_type(names, key) if key else None


def _holds_tag(here: LocalScope, name: str) -> bool:
    return _type_of(here, name) is Type.TAG


def _after_is(here: LocalScope, subject: str, phrase: str) -> list[Symbol]:
    index = here.index
    owner = re.search(r"(\w+) \. outcome is (not )?$", phrase)
    bare = here.event if subject == "outcome" else subject
    roll = here.roll_called(owner[1] if owner else bare)
    if re.search(r"(\(\)|roll \w+) is (not )?$", phrase):
        roll = _last_roll(here)
    if outcomes := here.outcomes(roll) if roll else []:
        return outcomes
    if _holds_tag(here, subject):
        return [*index.of("tag"), *here.values()]
    if _type_of(here, subject) is Type.TRAIT:
        limited = built_in("keyword", keyword_help.PHRASES, ["limited"])
        return [*limited, *index.of(*TRAITS, "tag"), *here.values()]
    sorts = {"plan": ("action",), "action": ("action",), "kind": ("creature",)}
    if subject in sorts:
        return [*index.of(*sorts[subject]), *here.values()]
    if index.sorts_of(subject) & {"counter", "pool"}:
        return [*here.values(), *index.of("function")]
    nobody = built_in("value", keyword_help.VALUES, ["nobody"])
    return [*index.of(*DESCRIBING), *here.values(), *nobody]


def _of_creature(here: LocalScope) -> list[Symbol]:
    lineage = here.index.names.lineages.get(here.owner, ())
    kept = [*here.index.of(*STORES), *here.template_stores()]
    kept.sort(key=lambda each: 0 if each.owner in lineage else 2 if each.owner else 1)
    return [*kept, *here.index.of("attribute", "roll")]


def _after_dot(here: LocalScope, owner: str, bare: bool) -> list[Symbol]:
    """`bare` is whether the word before the dot stands alone, and is not itself someone's."""
    index = here.index
    sorts = index.sorts_of(owner)
    local = next((each for each in here.values() if each.name == owner), None) if bare else None
    if local and local.sort not in STORES:
        sorts = set()
    roll = _last_roll(here) if owner == "()" else here.roll_called(owner)
    parts = [*ROLL_PARTS, "matches", "advantage"] * bool(
        roll or (local and "= roll" in local.about.replace("(", ""))
    )
    parts += ["needs"] * index.has_target_number(roll)
    parts += _OF_DICE * (not roll and _type_of(here, owner) is Type.DICE)
    parts += ["number"] * (owner in ("round", "slot")) + ["max"] * ("pool" in sorts)
    parts += ["base"] * bool(sorts & {"pool", "stat"}) + ["sides"] * ("stat" in sorts)
    parts += ["source"] * ("trait" in sorts and not bare)
    found = [*built_in("value", keyword_help.VALUES, parts), *index.fields(roll)]
    # A stat or a link may itself hold a creature.
    key = index.names.store_key(owner, here.owner)
    if key and sorts & {"stat", "link"}:
        held = signatures.store_type(index.names, key)
        found = [each for each in found if each.name != "sides" or held in (Type.DIE, Type.DICE)]
        return [*_of_creature(here), *found] if held is Type.CREATURE else found
    return found if found or "counter" in sorts else _of_creature(here)
