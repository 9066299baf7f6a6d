"""The rules inside a creature, a trait or a named rule: when each works, and what it does."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import assert_never

from houserule.dsl.english import conditions, passives, selections, statements, values
from houserule.dsl.english.conditions import provided
from houserule.dsl.english.naming import Glossary, Voice
from houserule.dsl.english.phrases import (
    IT,
    YOU,
    Noun,
    Passage,
    a,
    is_plural,
    plural,
    sentence,
    times,
)
from houserule.dsl.english.values import value
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import (
    CHANGE_OF_SIDE,
    Auto,
    Cost,
    Field,
    Hook,
    Price,
    Rule,
)
from houserule.dsl.model.enums import (
    Adjustment,
    ControlKind,
    Operator,
    Role,
    Timing,
)
from houserule.dsl.text.vocabulary import FIGHT_PERIODS
from houserule.dsl.text.wording import listed

_THAT_CREATURE = Noun("that creature")


def passages(glossary: Glossary, rules: Iterable[Rule]) -> Iterator[Passage]:
    """Rules that share a key were written as one, and are read as one."""
    for _, group in groupby(rules, key=lambda rule: rule.key):
        same = list(group)
        if hooks := [each for each in same if isinstance(each, Hook)]:
            # The early part of a hook, or a loop rule made from it, has nothing more to say.
            whole = {hook.event: hook for hook in sorted(hooks, key=lambda hook: hook.stage)}
            yield from _hook(glossary, [hook for hook in hooks if whole[hook.event] is hook])
        else:
            yield from passives.passages(glossary, same)


def price(voice: Voice, cost: Price) -> list[str]:
    said = []
    if limit := cost.limit:
        often, period = times(value(voice, limit.times)), voice.glossary.period(limit.period)
        period = period if limit.every == 1 else f"{limit.every} {plural(period)}"
        said.append(
            f"in each {period}, {often}" if often.startswith("as ") else f"{often} per {period}"
        )
    if cost.costs:
        said.append(f"at a cost of {listed(_cost(voice, each) for each in cost.costs)}")
    return said


def _cost(voice: Voice, cost: Cost) -> str:
    store = f"your {voice.glossary.store(cost.store)}"
    whole = store + values.keyed(voice, cost.store, cost.key)
    amount = values.operand(voice, cost.amount)
    if isinstance(cost.amount, t.Local | t.Read):
        return f"as {'many' if is_plural(store) else 'much'} of {whole} as {amount}"
    return f"{amount} of {whole}"


def choosing(voice: Voice, fields: Sequence[Field]) -> Voice:
    """If the one thing to choose is of some kind, it needs no name: it is "that KIND"."""
    match [field for field in fields if field.options]:
        case [Field(name=name, options=t.Selection(traits=traits), most=None)]:
            kind = voice.glossary.kind_of(traits).partition(" tagged ")[0]
            return voice.calling(**{name: Noun(f"that {kind}")}) if kind else voice
        case [Field(name=name, most=most)] if most:
            return voice.calling(**{name: Noun("those chosen", plural=True)})
    return voice


def up_to(voice: Voice, most: t.Term, things: str) -> str:
    if values.number_in(most) is None:
        return f"different {things} (no more than {value(voice, most)})"
    return f"up to {value(voice, most)} different {things}"


def choice(voice: Voice, field: Field, cost: Price) -> str:
    if isinstance(field.options, tuple):
        ends = "from {} to {}".format(*(value(voice, end) for end in field.options))
        among = up_to(voice, field.most, f"numbers {ends}") if field.most else f"a number {ends}"
    elif isinstance(field.options, t.Selection):
        among = selections.described(voice, field.options, plural=field.most is not None)
        among = up_to(voice, field.most, among) if field.most else a(among)
    else:
        return f"describe {voice.local(field.name)} in any words"
    called = voice.local(field.name).text
    among += " that you can pay for" * any(each.choice == field.name for each in cost.costs)
    return f"choose {among}" + f" as {called}" * (not called.startswith(("that ", "those ")))


def preference(voice: Voice, auto: Auto) -> str:
    """What an `auto` line adds to the bare deed: on whom, how and when."""
    said = f" on {value(voice, auto.target)}" if auto.target else ""
    if auto.where or auto.ranking:
        who = selections.creature(voice, auto.where or t.YES).replace("creature", "target", 1)
        order = selections.ranked(voice, auto.ranking)
        said += f" on the {who} with {order}" if order else f" on {a(who)}"
    # Further targets are picked as the first was, which goes without saying.
    fields = tuple(
        (name, term)
        for name, term in auto.fields
        if not (name == t.TARGETS.name and getattr(term, "ranking", None) is auto.ranking)
    )
    return said + values.particulars(voice, fields, auto.tags) + provided(voice, auto.condition)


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
    lead += ", even if you have fallen" * hook.even_if_fallen
    lead = ", ".join((*price(voice, hook.price), lead))
    modal = "you may " * hook.optional + "instead " * (hook.timing == Timing.INSTEAD)
    if hook.choices:
        inner = choosing(voice, hook.choices)
        choices = [sentence(choice(inner, field, hook.price)) for field in hook.choices]
        lead += f", {modal}do this" * bool(modal)
        yield sentence(lead, *choices, *statements.passages(inner, hook.body))
    else:
        yield statements.led(voice, lead, hook.body, modal)
    yield from passives.stacking(glossary, hooks)
    if hook.repeats:
        yield sentence("this rule can set itself off again")
    # A rule that switches others off, or doubles their dice, goes first as a matter of course.
    is_early = any(
        isinstance(x, t.Control | t.Adjust) and x.how in (ControlKind.IGNORE, Adjustment.DOUBLE)
        for x in t.walk(hook.body)
    )
    if hook.tier > 0 or (hook.tier and not is_early):
        side = "after" if hook.tier > 0 else "before"
        yield sentence(f"this goes {side} other rules at that moment", topic="timing")
    for auto in hook.autos:
        uses = f"{'never ' * auto.never}uses this{preference(voice, auto)}"
        yield sentence(f"a creature that nobody plays {uses}", topic="tactics")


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
    for opening, deed in dict.fromkeys(_moment(voice, hook, actor, whom) for hook in hooks):
        again = re.match(r"makes? |gains? |loses? ", deed)
        if again and opening == opened and f" {said[0]}".count(f" {again[0]}") and len(said) == 1:
            deed = deed.removeprefix(again[0])
        said.append(deed if opening == opened else f"{opening} {deed}")
        opened = opening
    return listed(said, "or")


def _moment(voice: Voice, hook: Hook, actor: Noun, whom: str) -> tuple[str, str]:
    """The words that open a trigger, which several events can share, and the rest of it."""
    glossary, timing = voice.glossary, hook.timing
    # The name of an instance may have spaces of its own.
    change, _, what = (
        (hook.event, "", "") if hook.event in voice.ruleset.events else hook.event.partition(" ")
    )
    if change in ("begin", "end") and what:
        change, timing = "gain" if change == "begin" else "lose", Timing.ON
    if hook.event == CHANGE_OF_SIDE:
        verb = "change sides"
    elif what:
        verb = f"{change} {glossary.gainable(what)}"
        if what in voice.ruleset.bundles and glossary.is_quality(what):
            verb = glossary.turning(what, into=change == "gain")
    elif glossary.is_loop_event(change, *FIGHT_PERIODS) or (
        "referee" in voice.ruleset.events[change].flags and not whom
    ):
        whose = actor.own if change == "turn" else "a" if hook.price.limit else "each"
        edge = "at the end of" if timing == Timing.AFTER else "at the start of"
        return edge, f"{whose} {glossary.period(change)}"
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
