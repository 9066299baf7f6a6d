"""A creature's stats as they are played: its own numbers, with every change that always holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from houserule.dsl.english.naming import Glossary, Voice
from houserule.dsl.english.values import value
from houserule.dsl.model import dice
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Bundle, Modifier, Ruleset, Store
from houserule.dsl.model.enums import ModifierVerb, Operator, Sort
from houserule.dsl.model.terms import Const, Term, Type
from houserule.dsl.text.wording import listed


def _always_holds(ruleset: Ruleset, rule: Modifier) -> bool:
    """Not one whose size changes in play, as with a counter."""
    is_steady = all(
        isinstance(each, Const | t.Symbol | t.Op | t.Lookup | t.Local)
        or (isinstance(each, t.Read) and not ruleset.stores[each.store].is_stored)
        for each in t.walk(rule.value)
    )
    return is_steady and not (rule.condition or rule.others or rule.store_key)


def is_in_stat_blocks(ruleset: Ruleset, rule: Modifier) -> bool:
    """Whether stat blocks count it without a word. They name a trait that changes them."""
    is_of_creatures = "creature" in ruleset.bundles[rule.owner].family
    return _always_holds(ruleset, rule) and (is_of_creatures or ruleset.is_game_rule(rule.owner))


def stats(glossary: Glossary, creature: Bundle) -> Iterator[tuple[str, str]]:
    """The title and the value of each stat in which the game's creatures differ."""
    ruleset, own = glossary.ruleset, dict(creature.bases)
    varied = {key for each in ruleset.of_sort(Sort.CREATURE) for key, _ in each.bases}
    # If no stat differs between creatures, the card still shows their pools.
    varied = varied or {key for key, store in ruleset.stores.items() if store.is_pool}
    changes = list(_changes(ruleset, creature))
    for key, store in ruleset.stores.items():
        found = [each for each in changes if each.store == key]
        traits = [each.owner for each in found if not is_in_stat_blocks(ruleset, each)]
        if key in own or len(traits) < len(found) or (key in varied and not store.owner):
            played = _played(ruleset, store, own.get(key, store.base), found)
            said = value(Voice(glossary).about(key), played)
            said = played.name if isinstance(played, t.Symbol) and store.type is Type.TEXT else said
            said += f" for each {glossary.key(key)}" if store.is_keyed else ""
            titles = listed(dict.fromkeys(map(ruleset.title, traits)))
            yield store.label.title, said + f" (with {titles})" * bool(traits)


def _changes(ruleset: Ruleset, creature: Bundle) -> Iterator[Modifier]:
    # Not all that its family has: it may have removed a trait, or have its own in that one's place.
    held = {*creature.family, *(name for each in creature.has for name in ruleset.implied(each))}
    for rule in ruleset.rules:
        applies = rule.owner in held or ruleset.is_game_rule(rule.owner)
        if applies and isinstance(rule, Modifier) and _always_holds(ruleset, rule):
            stacks = "stacks" in ruleset.bundles[rule.owner].flags
            copies = sum(rule.owner in ruleset.bundles[each].family for each in creature.has)
            yield from [rule] * (max(copies, 1) if stacks else 1)


def _played(ruleset: Ruleset, store: Store, base: Term, changes: Sequence[Modifier]) -> Term:
    """The base or the last `set`, then what is added or stepped, then the bounds."""
    played = next((e.value for e in changes[::-1] if e.verb == ModifierVerb.SET), base)
    if added := _total([each for each in changes if each.verb == ModifierVerb.ADD]):
        played = _worked_out(Operator.ADD, played, added)
    if steps := _total([each for each in changes if each.verb == ModifierVerb.STEP]):
        played = _stepped(ruleset.ladder, played, steps)
    for operator, bound in ((Operator.MIN, store.most), (Operator.MAX, store.least)):
        if isinstance(played, Const) and isinstance(bound, Const) and store.is_derived:
            played = _worked_out(operator, played, bound)
    return played


def _total(changes: Sequence[Modifier]) -> Term | None:
    amounts = [each.value for each in changes if not each.group]
    for group in dict.fromkeys(each.group for each in changes if each.group):
        rivals = [each.value for each in changes if each.group == group]
        ends = (
            _worked_out(o, Const(Type.NUMBER, 0), *rivals) for o in (Operator.MAX, Operator.MIN)
        )
        amounts += ends if rivals[1:] else rivals
    total = None
    for amount in amounts:
        total = _worked_out(Operator.ADD, total, amount) if total else amount
    return total


def _worked_out(operator: Operator, first: Term, *rest: Term) -> Term:
    numbers = [each.value for each in rest if isinstance(each, Const)]
    if not isinstance(first, Const) or len(numbers) < len(rest):
        return t.Op(first.type, operator, (first, *rest))
    if operator != Operator.ADD:
        return evolve(
            first, value=(min if operator == Operator.MIN else max)(first.value, *numbers)
        )
    added = dice.packed(0, 0, sum(numbers)) if first.type is Type.DICE else sum(numbers)
    return evolve(first, value=first.value + added)


def _stepped(ladder: Sequence[int], die: Term, steps: Term) -> Term:
    if not (isinstance(die, Const) and isinstance(steps, Const)):
        return t.Op(die.type, Operator.STEP, (die, steps))
    sides = dice.unpacked(die.value)[1] if die.type is Type.DICE else die.value
    is_up = steps.value > 0
    ahead = sorted((n for n in ladder if n != sides and (n > sides) == is_up), reverse=not is_up)
    reached = [sides, *ahead[: abs(steps.value)]][-1] if sides else 0
    return evolve(die, value=die.value - sides + reached)
