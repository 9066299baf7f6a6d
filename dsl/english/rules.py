"""The rules inside a creature, a trait or a named rule: when each works, and what it does."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import assert_never

from attrs import evolve

from houserule.dsl.english import conditions, selections, statements, values
from houserule.dsl.english.conditions import provided
from houserule.dsl.english.naming import Glossary, Voice
from houserule.dsl.english.phrases import IT, YOU, Noun, Passage, a, is_plural, sentence, times
from houserule.dsl.english.values import value
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import (
    Auto,
    Ban,
    Field,
    Hook,
    Modifier,
    Price,
    Repetition,
    Rule,
)
from houserule.dsl.model.enums import (
    BanRole,
    ContextKind,
    ControlKind,
    ModifierVerb,
    Operator,
    Role,
    Timing,
)
from houserule.dsl.text.vocabulary import FIGHT_PERIODS
from houserule.dsl.text.wording import counted, listed, spaced

_THAT_CREATURE = Noun("that creature")


def passages(glossary: Glossary, rules: Iterable[Rule]) -> Iterator[Passage]:
    """Rules that share a key were written as one, and are read as one."""
    for _, group in groupby(rules, key=lambda rule: rule.key):
        same = list(group)
        if hooks := [each for each in same if isinstance(each, Hook)]:
            yield from _hook(glossary, hooks)
        elif bans := [each for each in same if isinstance(each, Ban)]:
            names = frozenset(name for each in bans for name in each.names)
            yield _standing(glossary, evolve(bans[0], names=names))
        else:
            yield from (_standing(glossary, each) for each in same)


def price(voice: Voice, cost: Price) -> list[str]:
    said = []
    if limit := cost.limit:
        often, period = times(value(voice, limit.times)), voice.glossary.period(limit.period)
        period = period if limit.every == 1 else counted(limit.every, period)
        said.append(
            f"in each {period}, {often}" if often.startswith("as ") else f"{often} per {period}"
        )
    if cost.costs:
        amounts = (
            f"{values.operand(voice, amount)} of your {voice.glossary.store(key)}"
            for key, amount in cost.costs
        )
        said.append(f"at a cost of {listed(amounts)}")
    return said


def choosing(voice: Voice, fields: Sequence[Field]) -> Voice:
    """If the one thing to choose is of some kind, it needs no name: it is "that KIND"."""
    match [field for field in fields if field.options]:
        case [Field(name=name, options=t.Selection(traits=traits))]:
            kind = voice.glossary.kind_of(traits).partition(" tagged ")[0]
            return voice.calling(**{name: Noun(f"that {kind}")}) if kind else voice
    return voice


def choice(voice: Voice, field: Field) -> str:
    if isinstance(field.options, tuple):
        among = "a number from {} to {}".format(*(value(voice, end) for end in field.options))
    elif isinstance(field.options, t.Selection):
        among = a(selections.described(voice, field.options))
    else:
        return f"describe {voice.local(field.name)} in any words"
    called = voice.local(field.name).text
    return f"choose {among}" + f" as {called}" * (not called.startswith("that "))


def preference(voice: Voice, auto: Auto) -> str:
    """What an `auto` line adds to the bare deed: on whom, how and when."""
    said = f" on {value(voice, auto.target)}" if auto.target else ""
    if auto.where or auto.ranking:
        who = selections.creature(voice, auto.where or t.YES).replace("creature", "target", 1)
        order = selections.ranked(voice, auto.ranking)
        said += f" on the {who} with {order}" if order else f" on {a(who)}"
    return (
        said + values.particulars(voice, auto.fields, auto.tags) + provided(voice, auto.condition)
    )


def _hook(glossary: Glossary, hooks: Sequence[Hook]) -> Iterator[Passage]:
    hook = hooks[0]
    voice = _voice(glossary, hook)
    tests = [each for clause in hook.condition for each in conditions.conjuncts(clause.test)]
    if hook.timing == Timing.WHEN:
        lead = f"as soon as {conditions.all_of(voice, tests)}"
    else:
        manners = [each for each in tests if glossary.is_manner(conditions.tag_in(each))]
        who = [each for each in tests if _describes(each, "actor") and hook.role != Role.ACTOR]
        whom = [each for each in tests if _describes(each, "target") and hook.role != Role.TARGET]
        lead = _trigger(
            voice, hooks, _someone(voice, who, "actor"), _someone(voice, whom, "target")
        )
        lead += "".join(f" {values.manner(voice, conditions.tag_in(each))}" for each in manners)
        if rest := [each for each in tests if each not in (*manners, *who, *whom)]:
            lead += f", if {conditions.all_of(voice, rest)}"
    lead = ", ".join((*price(voice, hook.price), lead))
    modal = "you may " * hook.optional + "instead " * (hook.timing == Timing.INSTEAD)
    if hook.choices:
        inner = choosing(voice, hook.choices)
        choices = [sentence(choice(inner, field)) for field in hook.choices]
        lead += f", {modal}do this" * bool(modal)
        yield sentence(lead, *choices, *statements.passages(inner, hook.body))
    else:
        yield statements.led(voice, lead, hook.body, modal)
    if hook.repeats:
        yield sentence("this rule can set itself off again")
    # A rule that switches others off goes before them as a matter of course.
    ignores = any(
        isinstance(x, t.Control) and x.how == ControlKind.IGNORE for x in t.walk(hook.body)
    )
    if hook.tier > 0 or (hook.tier and not ignores):
        side = "after" if hook.tier > 0 else "before"
        yield sentence(f"this goes {side} other rules at that moment", topic="timing")
    for auto in hook.autos:
        yield sentence(
            f"a creature that nobody plays uses this{preference(voice, auto)}", topic="tactics"
        )


def _voice(glossary: Glossary, hook: Hook) -> Voice:
    other = Noun("the roller") if glossary.is_roll(hook.event) else _THAT_CREATURE
    voice = Voice(glossary, event=hook.event, owner=hook.owner).calling(
        actor=YOU if hook.role == Role.ACTOR else other, cause=Noun("whoever caused it")
    )
    return voice.calling(target=YOU) if hook.role == Role.TARGET else voice


def _describes(test: t.Term, name: str) -> bool:
    return isinstance(test, t.Fits | t.Holds) and t.is_local(test.who, name)


def _someone(voice: Voice, tests: list[t.Term], name: str) -> str:
    """Who a rule is about, by the tests that describe them, or "" if it is anyone."""
    if voice.local(name) is YOU:
        return "you"
    test = t.Op(t.Type.YES_NO, Operator.AND, tuple(tests))
    return a(selections.creature(voice.calling(**{name: IT}), test, subject=name)) if tests else ""


def _trigger(voice: Voice, hooks: Sequence[Hook], who: str, whom: str) -> str:
    actor = Noun(who or "anyone", plural=who == "you")
    said: list[str] = []
    opened = ""
    for hook in hooks:
        opening, deed = _moment(voice, hook, actor, whom)
        again = re.match(r"makes? |gains? |loses? ", deed)
        if again and opening == opened and f" {said[0]}".count(f" {again[0]}") and len(said) == 1:
            deed = deed.removeprefix(again[0])
        said.append(deed if opening == opened else f"{opening} {deed}")
        opened = opening
    return listed(said, "or")


def _moment(voice: Voice, hook: Hook, actor: Noun, whom: str) -> tuple[str, str]:
    """The words that open a trigger, which several events can share, and the rest of it."""
    glossary, timing = voice.glossary, hook.timing
    change, _, what = hook.event.partition(" ")
    if change in ("begin", "end") and what:
        change, timing = "gain" if change == "begin" else "lose", Timing.ON
    if what:
        verb = f"{change} {glossary.gainable(what)}"
        if what in voice.ruleset.bundles and glossary.is_quality(what):
            verb = glossary.turning(what, into=change == "gain")
    elif change in FIGHT_PERIODS or ("referee" in voice.ruleset.events[change].flags and not whom):
        whose = actor.own if change == "turn" else "a" if hook.price.limit else "each"
        edge = "at the end of" if timing == Timing.AFTER else "at the start of"
        return edge, f"{whose} {spaced(change)}"
    else:
        event = voice.ruleset.events[change]
        whom = whom or ("someone" if event.target else "")
        verb = glossary.upon(change, whom) if whom else glossary.verb(change)
    match timing:
        case Timing.INSTEAD:
            return f"when {actor} would", verb
        case Timing.BEFORE:
            return f"when {actor.does('be about to')}", verb
        case Timing.ON | Timing.WHEN:
            return f"when {actor}", actor.does(verb).removeprefix(f"{actor} ")
        case Timing.AFTER:
            return f"after {actor}", actor.does(verb).removeprefix(f"{actor} ")
        case _:
            assert_never(timing)


def _standing(glossary: Glossary, rule: Rule) -> Passage:
    voice = Voice(glossary, owner=rule.owner).calling(actor=YOU)
    match rule:
        case Modifier():
            said = _modifier(voice, rule) + provided(voice, rule.condition, "while")
        case Ban():
            said = _ban(voice, rule)
        case Repetition():
            said = f"when you {glossary.verb(rule.action)}, do so {times(value(voice, rule.count))}"
            said += " against the same target" * rule.one_target + provided(voice, rule.condition)
        case _:
            raise TypeError(f"There is no English for {type(rule).__name__}.")
    return sentence(said)


def _modifier(voice: Voice, rule: Modifier) -> str:
    store, name = voice.ruleset.stores[rule.store], voice.glossary.store(rule.store)
    stat = Noun(f"your {'maximum ' * store.is_stored}{name}", is_plural(name))
    if rule.others:
        whom = selections.creature(voice, rule.others)
        stat = Noun(f"as long as you are standing, the {name} of every {whom}", stat.plural)
    down, size = values.signed(rule.value)
    if store.type is t.Type.YES_NO and isinstance(rule.value, t.Const):
        return conditions.clause(voice, t.Read(store.type, store.key, t.ME), bool(rule.value.value))
    match rule.verb:
        case ModifierVerb.SET:
            return stat.does(f"be {value(voice, rule.value)}")
        case ModifierVerb.STEP:
            return stat.does(f"go {'down' if down else 'up'} {values.steps(voice, size)}")
        case ModifierVerb.ADD:
            return stat.does(f"go {'down' if down else 'up'} by {value(voice, size)}")
        case _:
            assert_never(rule.verb)


def _ban(voice: Voice, rule: Ban) -> str:
    glossary = voice.glossary
    names = sorted(rule.names)
    manners = [c for c in rule.condition if glossary.is_manner(conditions.tag_in(c.test))]
    chosen: list[t.Clause] = []
    match rule.role:
        case BanRole.DOING:
            chosen = [each for each in rule.condition if _asks_if_chosen(each.test)]
            deeds = listed(map(glossary.verb, names), "or")
            said = f"you cannot {'choose to ' * bool(chosen)}{deeds}"
        case BanRole.SUFFERING:
            voice = voice.calling(actor=Noun("the one who tries"), target=YOU)
            said = f"nobody can {listed((glossary.upon(name, 'you') for name in names), 'or')}"
        case BanRole.IGNORING:
            said = f"you get nothing from {glossary.any_of(names)}"
        case BanRole.GAINING:
            is_one_trait = len(names) == 1 and names[0] in voice.ruleset.bundles
            if is_one_trait and glossary.is_quality(names[0]):
                said = f"you cannot {glossary.turning(names[0], into=True)}"
            else:
                said = f"you cannot gain {glossary.any_of(names)}"
        case _:
            assert_never(rule.role)
    declared = ", even if the action is already declared" * rule.even_if_declared
    said += "".join(f" {values.manner(voice, conditions.tag_in(each.test))}" for each in manners)
    tags = [c for c in rule.condition if conditions.tag_in(c.test) and c not in manners]
    tags = tags[:1] if rule.role == BanRole.SUFFERING else []
    said += "".join(
        f" with anything {values.manner(voice, conditions.tag_in(c.test))}" for c in tags
    )
    rest = tuple(each for each in rule.condition if each not in (*manners, *chosen, *tags))
    return said + provided(voice, rest) + declared


def _asks_if_chosen(test: t.Term) -> bool:
    return isinstance(test, t.Context) and test.how == ContextKind.CHOSEN
