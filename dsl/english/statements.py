"""Statements as instructions. A short body is one sentence, and a longer one is a list."""

from __future__ import annotations

import re
from typing import assert_never

from attrs import evolve

from houserule.dsl.english import as_written, changes, conditions, values
from houserule.dsl.english.durations import delay, lasting
from houserule.dsl.english.naming import Voice
from houserule.dsl.english.phrases import Noun, Passage, a, participle, plural, sentence, times
from houserule.dsl.english.values import number_in, value
from houserule.dsl.model import terms as t
from houserule.dsl.model.enums import (
    ControlKind,
    DirectionKind,
    Operator,
)
from houserule.dsl.text.wording import bare, listed, spaced

_LONGEST_INLINE = 110


def led(voice: Voice, lead: str, body: t.Body, modal: str = "") -> Passage:
    """A body after the words that lead up to it, and after a `modal` such as "you may "."""
    if said := inline(voice, body) or attempt(voice, body):
        return sentence(f"{lead}, {modal + said if modal else _stated(said)}")
    return sentence(lead + f", {modal}do this" * bool(modal), *passages(voice, body))


def _stated(instruction: str) -> str:
    """Turns the passive imperative "be hit" into the statement "you are hit"."""
    return re.sub(r"(^|, |, then )be (?=\w+(ed|en|[gnt]|d)\b)", r"\1you are ", instruction)


def _kept(voice: Voice, body: t.Body) -> t.Body:
    body = as_written.lines(body)
    told = [each for each in body if isinstance(each, t.Say) and not each.is_note]
    rest = tuple(each for each in body if each not in told)
    only_tells = all(isinstance(each, t.Let) for each in rest)
    return rest if voice.glossary.for_players and not only_tells else body


def attempt(voice: Voice, body: t.Body) -> str:
    """A body that is one `if` on a roll's success, as one phrase. Any other is ""."""
    match _kept(voice, body):
        case (t.If(branches=((test, then),), otherwise=()),) if said := inline(voice, then):
            asked = (
                test.operands[0]
                if isinstance(test, t.Op) and test.operator == Operator.NOT
                else test
            )
        case _:
            return ""
    match asked:
        case t.Op(
            operator=Operator.EQUAL,
            operands=(t.Part(of=t.Roll() as roll), t.Symbol(name="success")),
        ):
            throwing = voice.ruleset.events[roll.roll].throwing
            failing = "on a failure" if throwing and throwing.needs else "short of a success"
            result = "on a success" if asked is test else failing
            return f"{_making(voice, roll)} and, {result}, {said}"
    return ""


def _making(voice: Voice, roll: t.Term) -> str:
    if not isinstance(roll, t.Roll):
        return f"roll {value(voice, roll).removeprefix('a roll of ').removeprefix('the total of ')}"
    who = "" if values.is_doer(voice, roll.actor) else f"have {value(voice, roll.actor)} "
    return f"{who}make {values.roll(voice, roll)}"


def inline(voice: Voice, body: t.Body) -> str:
    """A body as one phrase, or "" if it is too much for that."""
    body = _kept(voice, body)
    if any(isinstance(each, t.If | t.Loop | t.While | t.Wait | t.Let) for each in body):
        return ""
    said = ", then ".join(_simple(voice, each) for each in body) or "do nothing"
    return said if len(body) < 2 or len(said) <= _LONGEST_INLINE else ""


def passages(voice: Voice, body: t.Body) -> tuple[Passage, ...]:
    found: list[Passage] = []
    for each in _kept(voice, body):
        if isinstance(each, t.If) and (held := as_written.held_action(each)):
            found.append(sentence(_held_action(voice, *held)))
        elif isinstance(each, t.If):
            for index, (test, then) in enumerate(each.branches):
                lead = f"{'otherwise, ' * bool(index)}if {conditions.clause(voice, test)}"
                found.append(_nested(voice, lead, then))
            found += [_nested(voice, "otherwise", each.otherwise)] if each.otherwise else []
        elif isinstance(each, t.Loop) and not each.name and number_in(each.last) == 1:
            found += passages(voice, each.body)
        elif isinstance(each, t.Loop):
            found.append(_loop(voice, each))
        elif isinstance(each, t.While):
            most = f" (at most {times(value(voice, each.most))})" if each.most else ""
            lead = f"for as long as {conditions.clause(voice, each.test)}, repeat this{most}"
            found.append(sentence(lead, *passages(voice, each.body)))
        elif isinstance(each, t.Wait) and each.phase:
            found.append(_nested(evolve(voice, event=""), delay(voice, each), each.body))
        elif isinstance(each, t.Wait):
            ends = f"when this {voice.glossary.period(each.event)} ends"
            lead = f"{ends} (or at once, if none is under way)"
            found.append(_nested(evolve(voice, event=""), lead, each.body))
        else:
            found.append(sentence(_stated(_simple(voice, each))))
    return tuple(found)


def _held_action(voice: Voice, action: t.Term, start: t.Start) -> str:
    actor = value(voice, start.actor)
    whom = f" on {value(voice, start.target)}" if start.target else ""
    return f"{f'have {actor} ' * (actor != 'you')}do {value(voice, action)}{whom}"


def _nested(voice: Voice, lead: str, body: t.Body) -> Passage:
    said = inline(voice, body)
    return sentence(f"{lead}, {_stated(said)}") if said else sentence(lead, *passages(voice, body))


def _loop(voice: Voice, loop: t.Loop) -> Passage:
    over = value(voice, loop.over)
    if loop.last and not loop.name:
        return sentence(f"do this {times(value(voice, loop.last))}", *passages(voice, loop.body))
    lead = (
        f"for each number from {over} to {value(voice, loop.last)}" if loop.last else f"for {over}"
    )
    if values.noun(voice, loop.over).plural and over != "you" and not loop.last:
        lead = f"for each of {over}"
    pronoun = Noun("that number" if loop.last else "that one")
    if pronoun in voice.nouns.values():
        return _nested(voice, f"{lead} (call it {voice.local(loop.name)})", loop.body)
    return _nested(voice.calling(**{loop.name: pronoun}), lead, loop.body)


def _simple(voice: Voice, node: t.Statement) -> str:
    glossary = voice.glossary
    match node:
        case t.Start():
            return _start(voice, node)
        case t.Let(value=t.Roll() | t.Throw()):
            return f"{_making(voice, node.value)}, and call it {voice.local(node.name)}"
        case t.Let():
            return f"let {voice.local(node.name)} be {value(voice, node.value)}"
        case t.Write():
            return changes.write(voice, node)
        case t.Give(origin=origin) if origin:
            ends = f"from {value(voice, origin)} to {value(voice, node.who)}"
            return f"move {value(voice, node.trait)} {ends}, with its counters and uses as they are"
        case t.GiveTurn():
            who = value(voice, node.who)
            return f"{f'have {who} ' * (who != 'you')}take a whole turn at once"
        case t.Revert():
            who = value(voice, node.who)
            own = "your" if who == "you" else "its"
            return f"change {f'{who} ' * (who != 'you')}back into {own} own shape"
        case t.Give():
            who = value(voice, node.who)
            details = values.particulars(voice, node.fields, of_stores=True)
            details += lasting(voice, node.durations or (), "your" if who == "you" else "their")
            return _give(voice, node.trait, who) + details
        case t.Take():
            return _take(voice, node.trait, value(voice, node.who))
        case t.Summon():
            return _summon(voice, node)
        case t.Transform(kind=""):
            who = value(voice, node.who)
            return "leave the fight" if who == "you" else f"take {who} out of the fight"
        case t.Transform():
            who = value(voice, node.who)
            return f"turn {f'{who} ' * (who != 'you')}into {a(glossary.word(node.kind))}"
        case t.Adjust():
            return changes.adjust(voice, node)
        case t.Control():
            return _control(voice, node)
        case t.Say():
            parts = (p if isinstance(p, str) else f"[{value(voice, p)}]" for p in node.parts)
            text = "".join(parts).replace("[you]", "[your name]")
            return f'{"declare" if node.is_note else "say"} "{text}"'
        case t.Expect():
            return f"expect{conditions.provided(voice, node.condition, 'that')}"
        case t.Direction():
            return _direction(node)
        case t.If() | t.Loop() | t.While() | t.Wait():
            raise TypeError("A statement with a body is a passage, not a phrase.")
        case _:
            assert_never(node)


def _summon(voice: Voice, node: t.Summon) -> str:
    kind = "copy" if node.original else f"new {voice.glossary.word(node.kind)}"
    is_one = number_in(node.count) == 1
    who = a(kind) if is_one else f"{values.operand(voice, node.count)} {plural(kind)}"
    if node.original:
        original = value(voice, node.original)
        who += f" of {'yourself' if original == 'you' else original}"
    who += values.particulars(voice, node.fields, of_stores=True)
    return f"add {who} to {value(voice, node.side)}{lasting(voice, node.durations, 'their')}"


def _start(voice: Voice, node: t.Start) -> str:
    glossary, event = voice.glossary, voice.ruleset.events[node.event]
    whom = value(voice, node.target) if node.target else ""
    actor = f"a new {glossary.word(node.extra)}" if node.extra else value(voice, node.actor)
    tags = (*node.tags, *node.marks)
    befalls = whom == "you" and not (event.is_action or node.fields or tags)
    if befalls and (verb := glossary.verb(node.event)).isalpha() and verb.isascii():
        return f"be {participle(verb)}" + f" by {actor}" * (actor not in ("you", "nobody"))
    whom = "yourself" if whom == actor == "you" else "itself" if whom == actor else whom
    deed = glossary.upon(node.event, whom) if whom else glossary.verb(node.event)
    if "referee" in event.flags and not whom:
        deed = f'carry out "{event.label.title}"'
    fields = dict(node.fields)
    if event.amount in fields:
        deed += f" by {value(voice, fields.pop(event.amount))}"
    deed += values.particulars(voice, tuple(fields.items()), tags)
    return deed if actor in ("you", "nobody") else f"have {actor} {deed}"


def _control(voice: Voice, node: t.Control) -> str:
    match node.how:
        case ControlKind.CANCEL:
            if (node.name or voice.event) == "turn":
                return "skip the rest of the turn" if node.name else "skip the turn"
            if node.name:
                return f"cancel the {voice.glossary.period(node.name)}"
            return "stop it from happening"
        case ControlKind.TAG if node.tag:
            return f"count it as {values.manner(voice, node.tag)}"
        case ControlKind.TAG:
            return f"count it as {spaced(node.name)}"
        case ControlKind.IGNORE:
            ignored = value(voice, node.tag) if node.tag else voice.glossary.trait(node.name)
            return f"ignore {ignored} this time"
        case _:
            assert_never(node.how)


def _quality(voice: Voice, trait: t.Term) -> str:
    named = isinstance(trait, t.Symbol) and voice.glossary.is_quality(trait.name)
    return trait.name if isinstance(trait, t.Symbol) and named else ""


def _give(voice: Voice, trait: t.Term, who: str) -> str:
    quality, name = _quality(voice, trait), value(voice, trait)
    if who == "you":
        return voice.glossary.turning(quality, into=True) if quality else f"gain {name}"
    if quality and len(who.split()) < 5:
        word = voice.glossary.word(quality)
        return f"mark {who}" if word == "marked" else f"mark {who} as {word}"
    return f"give {name} to {who}"


def _take(voice: Voice, trait: t.Term, who: str) -> str:
    quality, name = _quality(voice, trait), value(voice, trait)
    if who == "you":
        return voice.glossary.turning(quality, into=False) if quality else f"lose {name}"
    return f"take {name} away from {who}"


def _direction(node: t.Direction) -> str:
    first, *rest = items = [spaced(bare(str(item))) for item in node.items]
    match node.how:
        case DirectionKind.DICE:
            return f"let the next dice show {listed(items)}"
        case DirectionKind.ANSWER:
            return f"when asked about {first}, answer {', then '.join(rest)}"
        case DirectionKind.PLAY:
            return f"play out the {first}"
        case _:
            assert_never(node.how)
