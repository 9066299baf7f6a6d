"""Builds statements, and tests."""

from __future__ import annotations

from typing import Any

from attrs import evolve

from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.builder.values import Values
from houserule.dsl.syntax.builder.walk import TooDeepError, word_at
from houserule.dsl.text import limits
from houserule.dsl.text.source import Span
from houserule.dsl.text.vocabulary import ARTICLES

_TOLD = frozenset({"say", "note"})
_A_TURN = "It is written: target takes a turn"


class Statements(Values):
    def _branch(self, span: Span, *parts: Any) -> t.If:
        *pairs, otherwise = parts
        return t.If(span, tuple(zip(pairs[::2], pairs[1::2], strict=True)), otherwise or ())

    def _guarded(self, span: Span, condition: t.Value, body: t.Body) -> t.Body:
        return (t.If(_past_the_colon(span), ((condition, body),), ()),)

    def _unless(self, span: Span, condition: t.Value, body: t.Body) -> t.If:
        return t.If(span, ((self._negate(condition.span, condition), body),), ())

    def _each(self, span: Span, name: t.Name, over: t.Value, body: t.Body) -> t.Loop:
        return t.Loop(span, name, over, None, body)

    def _counting(self, span: Span, *parts: Any) -> t.Loop:
        return t.Loop(span, *parts)

    def _repeat(self, span: Span, count: t.Value, body: t.Body) -> t.Loop:
        return t.Loop(span, None, count, None, body)

    def _as_long_as_loop(self, span: Span, *parts: Any) -> t.ConditionalLoop:
        return t.ConditionalLoop(span, *parts)

    def _wait(self, span: Span, event: t.Name, body: t.Body) -> t.Wait:
        return t.Wait(span, event, body)

    def _delay(self, span: Span, count: t.Value, event: t.Name, whose: Any, body: t.Body) -> t.Wait:
        head = Span(span.source, span.start, event.span.end)
        return t.Wait(span, event, body, t.Until(head, "after", count, event, whose=whose))

    def _delay_to_next(self, span: Span, phase: str, count: Any, *rest: Any) -> t.Wait:
        event, whose, body = rest
        head = Span(span.source, span.start, event.span.end)
        return t.Wait(span, event, body, self._until(head, phase, count, event, whose))

    def _only_compound(self, span: Span, statement: t.Statement) -> t.Body:
        return (statement,)

    def _takes_turn(self, span: Span, who: t.Value, word: t.Name | None) -> t.GiveTurn:
        if word and word.text not in (*ARTICLES, "another", "extra", "more", "second", "whole"):
            self._faults.error(word.span, "syntax", f"`{word.text}` does not fit here.", _A_TURN)
        return t.GiveTurn(span, who)

    def _take_turn(self, span: Span, word: t.Name | None) -> t.GiveTurn:
        return self._takes_turn(span, t.Name(span, "me"), word)

    def _takes_turns(self, span: Span, who: t.Value, count: t.Value, word: Any) -> t.Loop:
        return t.Loop(span, None, count, None, (self._takes_turn(span, who, word),))

    def _take_turns(self, span: Span, *parts: Any) -> t.Loop:
        return self._takes_turns(span, t.Name(span, "me"), *parts)

    def _sift(self, span: Span, verb: t.Name, end: t.Name, count: Any, noun: Any) -> t.Call:
        if noun and noun.text not in ("die", "dice", "face", "faces"):
            self._faults.error(noun.span, "syntax", f"`{noun.text}` does not fit here.")
        return t.Call(span, verb, end, count, ())

    def _all_dice(self, span: Span, verb: t.Name) -> t.Call:
        words = Span(
            span.source, span.end - len(span.text[len(verb.span.text) :].lstrip()), span.end
        )
        return t.Call(span, verb, t.Name(words, "all dice"), None, ())

    def _call(self, span: Span, name: t.Name, operand: t.Value | None, *rest: Any) -> t.Call:
        if name.text in _TOLD and isinstance(operand, t.Text):
            operand = self._parse_text(operand)
        return t.Call(span, name, operand, *rest)

    def _doer(self, span: Span, first: t.Name, *rest: t.Name) -> t.Value:
        doer = first if span.start == first.span.start else self._my(span, first)
        for name in rest:
            doer = t.Dot(span, doer, name)
        return doer

    def _does(self, span: Span, doer: t.Value, call: t.Call) -> t.Call:
        return evolve(call, span=span, doer=doer)

    def _i_do(self, span: Span, call: t.Call) -> t.Call:
        return self._does(span, t.Name(word_at(span, "i").span, "me"), call)

    def _do_on(self, span: Span, name: t.Name, whom: t.Value) -> t.Call:
        return t.Call(span, name, whom, None, ())

    def _extra_does(self, span: Span, kind: t.Name, call: t.Call) -> t.Call:
        return evolve(call, span=span, extra=kind)

    def _let(self, span: Span, name: t.Name, value: t.Value) -> t.Let:
        return t.Let(span, name, value)

    def _set(self, span: Span, place: t.Value, value: t.Value) -> t.Assign:
        return t.Assign(span, "set", place, value)

    def _swap(self, span: Span, place: t.Value, other: t.Value) -> t.Assign:
        return t.Assign(span, "swap", place, other)

    def _add(self, span: Span, value: t.Value, place: t.Value, details: t.Details) -> t.Statement:
        match value, place:
            case (
                t.Operation(operator="of", operands=(t.Name(text="copy") as copy, original)),
                t.Dot(name=t.Name(text="side" | "home")),
            ):
                return t.Summon(span, None, copy, original, place, details)
        for detail in details[:1]:
            hint = "To add a creature, write: add new CREATURE to my side"
            self._faults.error(detail.span, "syntax", "This takes nothing after a comma.", hint)
        return t.Assign(span, "add", place, value)

    def _take(self, span: Span, value: t.Value, place: t.Value) -> t.Assign:
        return t.Assign(span, "take", place, value)

    def _summon(self, span: Span, *parts: Any) -> t.Summon:
        return t.Summon(span, *parts)

    def _give(self, span: Span, *parts: Any) -> t.Give:
        return t.Give(span, *parts)

    def _give_mine(self, span: Span, trait: t.Name, *rest: Any) -> t.Give:
        return t.Give(span, trait, t.Name(trait.span, "me"), *rest)

    def _addition(self, span: Span, first: str, amount: t.Value, *rest: Any) -> t.Shift:
        # The first sign stands for the whole, so `-1 + 2` is less by 1 - 2.
        for sign, value in zip(rest[::2], rest[1::2], strict=True):
            operator = "+" if sign == first else "-"
            amount = t.Operation(amount.span.to(value.span), operator, (amount, value))
        if len(rest) > 2 * limits.VALUE_DEPTH:
            raise TooDeepError(span)
        return t.Shift(span, None, amount, first == "-")

    def _bonus(self, span: Span, addition: t.Shift) -> t.Shift:
        return addition

    def _shift(self, span: Span, name: t.Name, addition: t.Shift, steps: Any) -> t.Shift:
        return evolve(addition, span=span, name=name, steps=steps is not None)

    def _keep(self, span: Span, word: t.Name, count: t.Number) -> t.Keep:
        return t.Keep(span, word, count.value)

    def _boundary(self, span: Span, outcome: t.Name | None, needs: t.Needs) -> t.Boundary:
        return t.Boundary(span, outcome, needs)

    # Tests

    def _test(self, span: Span, title: t.Text, *steps: t.Statement) -> t.Test:
        name = t.Name(title.span, title.text)
        return t.Test(span, word_at(span, "test"), name, steps, title=title.text)

    def _given(self, span: Span, lineup: t.Name) -> t.Given:
        return t.Given(lineup.span, lineup.text)

    def _given_dice(self, span: Span, *faces: t.Number) -> t.GivenDice:
        return t.GivenDice(span, tuple(face.value for face in faces))

    def _answer(self, span: Span, *parts: Any) -> t.Answer:
        return t.Answer(span, parts[:-1], parts[-1])

    def _reply(self, span: Span, *parts: Any) -> str:
        last = parts[-1]
        if isinstance(last, t.Number):
            return str(last.value if parts[0] in (None, last) else -last.value)
        return str(last.text)

    def _expect(self, span: Span, value: t.Value) -> t.Expect:
        return t.Expect(span, value)


def _past_the_colon(span: Span) -> Span:
    return Span(span.source, span.end - len(span.text[1:].lstrip()), span.end)
