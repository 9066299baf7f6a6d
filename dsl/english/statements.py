"""Statements as instructions. A short body is one sentence, and a longer one is a list."""

from __future__ import annotations

import re
from typing import assert_never

from houserule.dsl.english import conditions, values
from houserule.dsl.english.naming import Voice
from houserule.dsl.english.phrases import Noun, Passage, a, participle, sentence, times
from houserule.dsl.english.values import number_in, signed, value
from houserule.dsl.model import terms as t
from houserule.dsl.model.enums import (
    Adjustment,
    ControlKind,
    DirectionKind,
    Operator,
    Phase,
    WriteVerb,
)
from houserule.dsl.text.wording import listed, plural, spaced

_LONGEST_INLINE = 110
_FIGHT_ENDS = ("fight", Phase.AFTER, None)


def led(voice: Voice, lead: str, body: t.Body, modal: str = "") -> Passage:
    """A body after the words that lead up to it, and after a `modal` such as "you may "."""
    if said := inline(voice, body) or attempt(voice, body):
        return sentence(f"{lead}, {modal + said if modal else _stated(said)}")
    return sentence(lead + f", {modal}do this" * bool(modal), *passages(voice, body))


def _stated(instruction: str) -> str:
    """Turns the passive imperative "be hit" into the statement "you are hit"."""
    return re.sub(r"(^|, |, then )be (?=\w+(ed|en|[gnt]|d)\b)", r"\1you are ", instruction)


def _kept(voice: Voice, body: t.Body) -> t.Body:
    told = [each for each in body if isinstance(each, t.Say) and not each.is_note]
    rest = tuple(each for each in body if each not in told)
    only_tells = all(isinstance(each, t.Let) for each in rest)
    return body if voice.glossary.narration or only_tells else rest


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
    if any(isinstance(each, t.If | t.Loop | t.Let) for each in body):
        return ""
    said = ", then ".join(_simple(voice, each) for each in body) or "do nothing"
    return said if len(body) < 2 or len(said) <= _LONGEST_INLINE else ""


def passages(voice: Voice, body: t.Body) -> tuple[Passage, ...]:
    found: list[Passage] = []
    for each in _kept(voice, body):
        if isinstance(each, t.If):
            for index, (test, then) in enumerate(each.branches):
                lead = f"{'otherwise, ' * bool(index)}if {conditions.clause(voice, test)}"
                found.append(_nested(voice, lead, then))
            found += [_nested(voice, "otherwise", each.otherwise)] if each.otherwise else []
        elif isinstance(each, t.Loop):
            found.append(_loop(voice, each))
        else:
            found.append(sentence(_stated(_simple(voice, each))))
    return tuple(found)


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
            return _write(voice, node)
        case t.Give():
            who = value(voice, node.who)
            details = values.particulars(voice, node.fields, of_stores=True)
            details += lasting(voice, node.durations or (), "your" if who == "you" else "their")
            return _give(voice, node.trait, who) + details
        case t.Take():
            return _take(voice, node.trait, value(voice, node.who))
        case t.Summon():
            kind, one = f"new {glossary.word(node.kind)}", number_in(node.count) == 1
            who = a(kind) if one else f"{values.operand(voice, node.count)} {plural(kind)}"
            who += values.particulars(voice, node.fields, of_stores=True)
            return (
                f"add {who} to {value(voice, node.side)}{lasting(voice, node.durations, 'their')}"
            )
        case t.Transform(kind=""):
            who = value(voice, node.who)
            return "leave the fight" if who == "you" else f"take {who} out of the fight"
        case t.Transform():
            who = value(voice, node.who)
            return f"turn {f'{who} ' * (who != 'you')}into {a(glossary.word(node.kind))}"
        case t.Adjust():
            return _adjust(voice, node)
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
        case t.If() | t.Loop():
            raise TypeError("A statement with a body is a passage, not a phrase.")
        case _:
            assert_never(node)


def _start(voice: Voice, node: t.Start) -> str:
    glossary, event = voice.glossary, voice.ruleset.events[node.event]
    whom = value(voice, node.target) if node.target else ""
    actor = f"a new {glossary.word(node.extra)}" if node.extra else value(voice, node.actor)
    befalls = whom == "you" and not (event.is_action or node.fields or node.tags)
    if befalls and (verb := glossary.verb(node.event)).isalpha() and verb.isascii():
        return f"be {participle(verb)}" + f" by {actor}" * (actor not in ("you", "nobody"))
    whom = "yourself" if whom == actor == "you" else "itself" if whom == actor else whom
    deed = glossary.upon(node.event, whom) if whom else glossary.verb(node.event)
    if "referee" in event.flags and not whom:
        deed = f'carry out "{event.label.title}"'
    fields = dict(node.fields)
    if event.amount in fields:
        deed += f" by {value(voice, fields.pop(event.amount))}"
    deed += values.particulars(voice, tuple(fields.items()), node.tags)
    return deed if actor in ("you", "nobody") else f"have {actor} {deed}"


def _write(voice: Voice, node: t.Write) -> str:
    place = value(voice, node.place)
    down, size = signed(node.value)
    match node.verb:
        case WriteVerb.SET:
            return _set(voice, node, place)
        case WriteVerb.SWAP:
            return f"swap {place} with {value(voice, node.value)}"
        case WriteVerb.RESET:
            return f"reset {place}"
        case WriteVerb.STEP:
            return f"move {place} {'down' if down else 'up'} {values.steps(voice, size)}"
        case WriteVerb.ADD:
            return _change(voice, down, size, place)
        case WriteVerb.TAKE:
            return _change(voice, not down, size, place)
        case _:
            assert_never(node.verb)


def _set(voice: Voice, node: t.Write, place: str) -> str:
    match node.value:
        case t.Op(operator=how, operands=(same, t.Const(value=2))) if same is node.place:
            if how == Operator.MULTIPLY:
                return f"double {place}"
            if how == Operator.DIVIDE:
                return f"halve {place}, rounding down"
    new = value(voice, node.value)
    if t.is_local(node.place, "target"):
        return "become the target instead" if new == "you" else f"turn it on {new} instead"
    return f"set {place} to {new}"


def _control(voice: Voice, node: t.Control) -> str:
    match node.how:
        case ControlKind.CANCEL:
            if (node.name or voice.event) == "turn":
                return "skip the rest of the turn" if node.name else "skip the turn"
            if node.name:
                return f"cancel the {voice.glossary.period(node.name)}"
            return "stop it from happening"
        case ControlKind.TAG:
            return f"count it as {spaced(node.name)}"
        case ControlKind.IGNORE:
            return f"ignore {voice.glossary.trait(node.name)} this time"
        case _:
            assert_never(node.how)


def _change(voice: Voice, down: bool, size: t.Term, place: str) -> str:
    amount = value(voice, size)
    if len(amount.split()) > 3:
        return f"{'lower' if down else 'raise'} {place} by {amount}"
    return f"take {amount} from {place}" if down else f"add {amount} to {place}"


def _quality(voice: Voice, trait: t.Term) -> str:
    named = isinstance(trait, t.Symbol) and voice.glossary.is_quality(trait.name)
    return trait.name if isinstance(trait, t.Symbol) and named else ""


def _give(voice: Voice, trait: t.Term, who: str) -> str:
    quality, name = _quality(voice, trait), value(voice, trait)
    if who == "you":
        return voice.glossary.turning(quality, into=True) if quality else f"gain {name}"
    if quality and len(who.split()) < 5:
        return f"mark {who} as {voice.glossary.word(quality)}"
    return f"give {name} to {who}"


def _take(voice: Voice, trait: t.Term, who: str) -> str:
    quality, name = _quality(voice, trait), value(voice, trait)
    if who == "you":
        return voice.glossary.turning(quality, into=False) if quality else f"lose {name}"
    return f"take {name} away from {who}"


def _adjust(voice: Voice, node: t.Adjust) -> str:
    down, size = signed(node.value)
    amount, mine = value(voice, node.value), voice.local("actor").text == "you"
    goal = voice.glossary.outcome(node.outcome or "success", voice.event)
    match node.how:
        case Adjustment.BONUS:
            return _change(voice, down, size, "the roll")
        case Adjustment.BEST | Adjustment.WORST:
            of_two = "better" if node.how == Adjustment.BEST else "worse"
            kept = of_two if amount == "2" else node.how
            if mine:
                return f"roll {times(amount)} and keep the {kept}"
            return f"have it rolled {times(amount)}, keeping the {kept}"
        case Adjustment.EXPLODE:
            return "roll again and add whenever a die shows its highest face"
        case Adjustment.REROLL:
            return "roll again" if mine else "have it rolled again"
        case Adjustment.MOVE:
            verb = "lower" if down else "raise"
            return f"{verb} the number needed for {goal} by {value(voice, size)}"
        case Adjustment.LEAST:
            return f"count {amount} or more as {goal}"
        case Adjustment.MOST:
            return f"count {amount} or less as {goal}"
        case _:
            assert_never(node.how)


def _direction(node: t.Direction) -> str:
    first, *rest = items = [spaced(str(item)) for item in node.items]
    match node.how:
        case DirectionKind.DICE:
            return f"let the next dice show {listed(items)}"
        case DirectionKind.ANSWER:
            return f"when asked about {first}, answer {', then '.join(rest)}"
        case DirectionKind.PLAY:
            return f"play out the {first}"
        case _:
            assert_never(node.how)


def lasting(voice: Voice, durations: tuple[t.Duration, ...], whose: str) -> str:
    """How long something lasts, counted in the events of whoever has it."""
    # That turns and rounds run out with the fight goes without saying.
    if any(each.event in ("turn", "round") for each in durations):
        durations = tuple(d for d in durations if (d.event, d.phase, d.count) != _FIGHT_ENDS)
    first, *others = dict.fromkeys(_duration(voice, each, whose) for each in durations) or [""]
    sooner = f" (or {' or '.join(others)}, if that is sooner)" * bool(others)
    return f", {first}{sooner}" if first else ""


def _duration(voice: Voice, duration: t.Duration, whose: str) -> str:
    name, after, count = duration.event, duration.phase == Phase.AFTER, duration.count
    glossary, edge = voice.glossary, "end" if after else "start"
    event = glossary.period(name)
    shared = "referee" in voice.ruleset.events[name].flags
    if count is None and shared:
        return f"until the {event} ends" if after else f"until the next {event} starts"
    if count is None or number_in(count) == 1:
        whose = "the" if shared else whose
        # Only a turn is apt to be under way when something is given.
        next_one = "next " if count or not after or name != "turn" else ""
        return f"until the {edge} of {whose} {next_one}{event}"
    if name == "round" and after:
        return f"for the rest of this round and {values.operand(voice, count)} more"
    whose = "" if shared else f"of {whose} "
    several = f"{values.operand(voice, count)} {whose}{plural(event)}"
    return f"for {several}" if after else f"until {several} have begun"
