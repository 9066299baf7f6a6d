"""Passive rules, and what does not stack."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import assert_never

from attrs import evolve

from houserule.dsl.english import conditions, selections, values
from houserule.dsl.english.conditions import provided
from houserule.dsl.english.naming import Glossary, Voice
from houserule.dsl.english.phrases import YOU, Noun, Passage, is_plural, sentence, times
from houserule.dsl.english.stat_block import is_in_stat_blocks
from houserule.dsl.english.values import value
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ban, Hook, LoopRule, Modifier, Permit, Repetition, Rule
from houserule.dsl.model.enums import BanRole, ContextKind, LoopEffect, ModifierVerb, Sort
from houserule.dsl.text.wording import bare, listed

_LOOP_EFFECTS = {
    LoopEffect.NO_TURN: "you have no turn of your own in the turn order",
    LoopEffect.TURN: "even once you have fallen, your turn starts and ends, though you do not act",
    LoopEffect.WHOLE_TURN: "even once you have fallen, you take your whole turn",
    LoopEffect.COUNTS_FOR_HOME: "in settling who has won, you count for your original side",
    LoopEffect.COUNTS_IF_FALLEN: "even once you have fallen, your side is still in the fight",
}


def passages(glossary: Glossary, same: Sequence[Rule]) -> Iterator[Passage]:
    """Of rules that were written as one line."""
    if bans := [each for each in same if isinstance(each, Ban | Permit)]:
        same = [evolve(bans[0], names=frozenset(name for each in bans for name in each.names))]
    yield from dict.fromkeys(_passive(glossary, each) for each in same)
    yield from stacking(glossary, [each for each in same if isinstance(each, Modifier)])


def stacking(glossary: Glossary, same: Sequence[Hook | Modifier]) -> Iterator[Passage]:
    groups = {each.group for each in same if each.group}
    if not groups:
        return
    ruleset, own = glossary.ruleset, same[0]
    rules = (each for each in ruleset.rules if isinstance(each, Hook | Modifier))
    owners = dict.fromkeys(each.owner for each in rules if each.group in groups)
    # A template stands for all its instances.
    others = {bare(each) if "(" in each else each for each in owners if each != own.owner}
    kind = glossary.kind_of(owners)
    titles = dict.fromkeys(map(glossary.trait, sorted(others)))
    rivals = f"any other {kind}" if kind else listed(("itself", *titles), "or with")
    is_ranked = isinstance(own, Modifier) or own.is_ranked_in_group
    counts = "the largest bonus and the largest penalty count" if is_ranked else "the first applies"
    yield sentence(f"this does not stack with {rivals}: only {counts}")


def _passive(glossary: Glossary, rule: Rule) -> Passage:
    voice = Voice(glossary, owner=rule.owner).calling(actor=YOU)
    match rule:
        case Modifier():
            voice = voice.about(rule.store)
            said = _modifier(voice, rule) + provided(voice, rule.condition, "while")
            said += ", which stat blocks already include" * is_in_stat_blocks(
                glossary.ruleset, rule
            )
        case LoopRule():
            said = _LOOP_EFFECTS[rule.effect] + provided(voice, rule.condition)
        case Ban() | Permit():
            said = _ban(voice, rule)
        case Repetition():
            said = f"when you {glossary.verb(rule.action)}, do so {times(value(voice, rule.count))}"
            said += " against the same target" * rule.one_target + provided(voice, rule.condition)
        case _:
            raise TypeError(f"There is no English for {type(rule).__name__}.")
    return sentence(said)


def _modifier(voice: Voice, rule: Modifier) -> str:
    store, name = voice.ruleset.stores[rule.store], voice.glossary.store(rule.store)
    key = values.keyed(voice, rule.store, rule.store_key)
    key = key or (f" for every {voice.glossary.key(rule.store)}" if store.is_keyed else "")
    stat = Noun(f"your {'maximum ' * store.is_stored}{name}{key}", is_plural(name))
    if rule.others:
        whom = selections.creature(voice, rule.others)
        stat = Noun(f"as long as you are standing, the {name} of every {whom}{key}", stat.plural)
    down, size = values.signed(rule.value)
    if store.type is t.Type.YES_NO and isinstance(rule.value, t.Const):
        read = t.Read(store.type, store.key, t.ME, key=rule.store_key)
        return conditions.clause(voice, read, bool(rule.value.value))
    match rule.verb:
        case ModifierVerb.SET:
            return stat.does(f"be {value(voice, rule.value)}")
        case ModifierVerb.STEP:
            return stat.does(f"go {'down' if down else 'up'} {values.steps(voice, size)}")
        case ModifierVerb.ADD:
            return stat.does(f"go {'down' if down else 'up'} by {value(voice, size)}")
        case _:
            assert_never(rule.verb)


def _ban(voice: Voice, rule: Ban | Permit) -> str:
    glossary = voice.glossary
    names, can = sorted(rule.names), "cannot" if isinstance(rule, Ban) else "can still"
    manners = [c for c in rule.condition if glossary.is_manner(conditions.tag_in(c.test))]
    chosen: list[t.Clause] = []
    match rule.role:
        case BanRole.DOING:
            chosen = [each for each in rule.condition if _asks_if_chosen(each.test)]
            deeds = listed(dict.fromkeys(map(glossary.verb, names)), "or")
            said = f"you {can} {'choose to ' * bool(chosen)}{deeds}"
        case BanRole.SUFFERING:
            voice = voice.calling(actor=Noun("the one who tries"), target=YOU)
            deeds = listed(dict.fromkeys(glossary.upon(name, "you") for name in names), "or")
            said = f"{'nobody can' if isinstance(rule, Ban) else 'others can still'} {deeds}"
        case BanRole.IGNORING:
            said = f"you get nothing from {glossary.any_of(names)}"
        case BanRole.GAINING:
            is_one_trait = len(names) == 1 and names[0] in voice.ruleset.bundles
            if is_one_trait and glossary.is_quality(names[0]):
                said = f"you {can} {glossary.turning(names[0], into=True)}"
            else:
                said = f"you {can} gain {glossary.any_of(names)}"
        case _:
            assert_never(rule.role)
    said += "".join(f" {values.manner(voice, conditions.tag_in(each.test))}" for each in manners)
    tags = [c for c in rule.condition if conditions.tag_in(c.test) and c not in manners]
    tags = tags[:1] if rule.role == BanRole.SUFFERING else []
    said += "".join(
        f" with anything {values.manner(voice, conditions.tag_in(c.test))}" for c in tags
    )
    rest = tuple(each for each in rule.condition if each not in (*manners, *chosen, *tags))
    said += provided(voice, rest)
    if isinstance(rule, Permit):
        return f"{said}, {_despite(glossary, rule)}"
    return said + ", even if the action is already declared" * rule.even_if_declared


def _despite(glossary: Glossary, rule: Permit) -> str:
    if not rule.despite:
        return "whatever forbids it"
    bundles = glossary.ruleset.bundles
    # The kinds are there because of the traits that were named.
    named = [n for n in rule.despite if n not in bundles or bundles[n].sort != Sort.KIND]
    return f"despite {glossary.any_of(named or rule.despite)}"


def _asks_if_chosen(test: t.Term) -> bool:
    return isinstance(test, t.Context) and test.how == ContextKind.CHOSEN
