"""Builds values, and the details that follow commas."""

from __future__ import annotations

from typing import Any

from attrs import evolve

from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.builder.walk import Walk, word_at
from houserule.dsl.text.source import Span
from houserule.dsl.text.vocabulary import ARTICLES


class Values(Walk):
    def _either(self, span: Span, *operands: t.Value) -> t.Value:
        return t.Operation(span, "or", operands)

    def _both(self, span: Span, *operands: t.Value) -> t.Value:
        return t.Operation(span, "and", operands)

    def _negate(self, span: Span, operand: t.Value) -> t.Value:
        return t.Operation(span, "not", (operand,))

    def _during(self, span: Span, name: t.Name) -> t.Value:
        return t.Inside(span, "during", name)

    def _lineage(self, span: Span, name: t.Name) -> t.Value:
        return t.Inside(span, "from", name)

    def _compare(self, span: Span, left: t.Value, sign: t.Name, right: t.Value) -> t.Value:
        return t.Operation(span, sign.text, (left, right))

    def _compare_bound(self, span: Span, left: t.Value, bound: t.Bound) -> t.Value:
        return t.Operation(span, "<=" if bound.most else ">=", (left, bound.value))

    def _is(self, span: Span, subject: t.Value, denial: Any, other: t.Value) -> t.Value:
        test = t.Is(span, subject, other)
        return self._negate(span, test) if denial else test

    def _holds(self, span: Span, subject: t.Value, denial: Any, trait: t.Value) -> t.Value:
        test = t.Has(span, subject, trait)
        return self._negate(span, test) if denial else test

    def _i_am(self, span: Span, denial: Any, other: t.Value) -> t.Value:
        return self._is(span, _me(span, "i"), denial, other)

    def _i_have(self, span: Span, denial: Any, trait: t.Value) -> t.Value:
        return self._holds(span, _me(span, "i"), denial, trait)

    def _tries(self, span: Span, subject: t.Value, verdict: str, roll: t.Name) -> t.Value:
        return t.Tries(span, subject, roll, verdict.startswith("pass"))

    def _i_try(self, span: Span, verdict: str, roll: t.Name) -> t.Value:
        return self._tries(span, _me(span, "i"), verdict, roll)

    def _arithmetic(self, span: Span, left: t.Value, sign: str, right: t.Value) -> t.Value:
        return t.Operation(span, sign, (left, right))

    def _multiply(self, span: Span, *operands: t.Value) -> t.Value:
        return t.Operation(span, "*", operands)

    def _divide(self, span: Span, left: t.Value, right: t.Value, rounding: str | None) -> t.Value:
        return t.Operation(span, "up" if rounding == "up" else "/", (left, right))

    def _half(self, span: Span, operand: t.Value, rounding: str | None) -> t.Value:
        return self._divide(span, operand, t.Number(word_at(span, "half").span, 2), rounding)

    def _minus(self, span: Span, operand: t.Value) -> t.Value:
        return t.Operation(span, "minus", (operand,))

    def _conditional(self, span: Span, *operands: t.Value) -> t.Value:
        return t.Operation(span, "if", operands)

    def _instance(self, span: Span, template: t.Name, *arguments: t.Value) -> t.Value:
        return t.instance(span, template, arguments)

    def _up_to(self, span: Span, count: t.Value, among: t.Selection) -> t.Selection:
        return evolve(among, span=span, count=count)

    def _several(self, span: Span, count: t.Value, die: t.Value) -> t.Value:
        return die if _is_article(count, die) else t.Operation(span, "of", (count, die))

    def _throw(self, span: Span, what: t.Value, die: t.Value | None, *rest: Any) -> t.Value:
        if die and _is_article(what, die):
            what, die = die, None
        return t.Throw(span, what, die, *rest)

    def _detailed_throw(self, span: Span, throw: t.Throw, first: t.Detail, rest: Any) -> t.Value:
        return evolve(throw, details=(first, *rest))

    def _dot(self, span: Span, owner: t.Value, name: t.Name) -> t.Value:
        return t.Dot(span, owner, name)

    def _my(self, span: Span, name: t.Name) -> t.Value:
        return t.Dot(span, _me(span, "my"), name)

    def _apply(self, span: Span, function: t.Value, *arguments: t.Value) -> t.Value:
        return t.Apply(span, function, arguments)

    def _selection(self, span: Span, quantifier: str, count: Any, words: Any, owner: Any) -> t.Node:
        return t.Selection(span, quantifier, count, words.words, owner)

    def _refined(self, span: Span, selection: t.Selection, where: Any, ranking: Any) -> t.Value:
        return evolve(selection, span=span, where=where, ranking=ranking or ())

    def _ranked(self, span: Span, selection: t.Selection, ranking: Any) -> t.Value:
        return self._refined(span, selection, None, ranking)

    def _weighted(self, span: Span, selection: t.Selection, where: Any, weight: Any) -> t.Value:
        return evolve(selection, span=span, where=where, weight=weight)

    def _shuffled(self, span: Span, selection: t.Selection, where: Any) -> t.Value:
        return evolve(selection, span=span, where=where, shuffled=True)

    def _described(self, span: Span, words: t.Words, owner: Any, where: Any) -> t.Selection:
        return t.Selection(span, "every", None, words.words, owner, where)

    def _moment(self, span: Span, word: t.Name, edge: t.Name | None = None, *_: t.Name) -> str:
        return word.text if edge is None else "after" if edge.text == "end" else "before"

    def _timing(self, span: Span, word: t.Name | str, *_: t.Name) -> str:
        return word if isinstance(word, str) else word.text

    def _rank(self, span: Span, extreme: str, value: t.Value) -> t.Rank:
        return t.Rank(span, extreme == "most", value)

    def _words(self, span: Span, *words: t.Name) -> t.Words:
        return t.Words(span, words)

    def _able(self, span: Span, subject: t.Value, ability: str, *rest: Any) -> t.Able:
        return t.Able(span, subject, ability == "can", *rest)

    def _i_am_able(self, span: Span, *parts: Any) -> t.Able:
        return self._able(span, _me(span, "i"), *parts)

    # Details

    def _flag(self, span: Span, names: t.Names) -> t.Flag:
        return t.Flag(span, names)

    def _even_if_declared(self, span: Span) -> t.Flag:
        return t.Flag(span, (t.Name(span, "even if declared"),))

    def _even_if_fallen(self, span: Span) -> t.Flag:
        return t.Flag(span, (t.Name(span, "even if fallen"),))

    def _unstacked(self, span: Span, other: t.Name | None) -> t.Unstacked:
        return t.Unstacked(span, other)

    def _my_tag(self, span: Span, name: t.Name) -> t.TagValue:
        return t.TagValue(span, self._my(span, name))

    def _their_tag(self, span: Span, owner: t.Name, name: t.Name) -> t.TagValue:
        return t.TagValue(span, t.Dot(span, owner, name))

    def _counted_option(self, span: Span, *parts: Any) -> t.Option:
        return t.Option(span, *parts)

    def _option(self, span: Span, word: t.Name, name: t.Name) -> t.Option:
        return t.Option(span, word, name)

    def _field(self, span: Span, name: t.Name, value: t.Value) -> t.Field:
        return t.Field(span, name, value)

    def _cost(self, span: Span, amount: t.Value | None, *rest: Any) -> t.Cost:
        is_article = isinstance(amount, t.Name) and amount.text in ARTICLES
        is_bracketed = (
            amount is not None and "(" in span.source.text[span.start : amount.span.start]
        )
        return t.Cost(span, None if is_article and not is_bracketed else amount, *rest)

    def _period(self, span: Span, times: Any, every: t.Number | None, event: t.Name) -> t.Period:
        return t.Period(span, times, event, every.value if every else 1)

    def _how_often(self, span: Span, first: t.Value, times: t.Name | None = None) -> t.Value:
        return first if times else t.Number(span, 1 if first == t.Name(span, "once") else 2)

    def _until(self, span: Span, phase: str, count: Any, event: t.Name, whose: Any) -> t.Until:
        between = span.source.text[span.start : event.span.start].lower().split()
        if count is None and ("next" in between or phase == "start"):
            count = t.Number(span, 1)
        phase = {"start": "before", "end": "after"}.get(phase, phase)
        return t.Until(span, phase, count, event, "my" in between, whose)

    def _lasting(self, span: Span, count: t.Value, event: t.Name, whose: Any) -> t.Until:
        return t.Until(span, "after", count, event, whose=whose)

    def _as_long_as(self, span: Span, condition: t.Value) -> t.While:
        return t.While(span, condition)

    def _choose_number(self, span: Span, low: t.Value, high: t.Value) -> t.Choice:
        return t.Choice(span, (low, high))

    def _choose_one(self, span: Span, among: t.Selection) -> t.Choice:
        return t.Choice(span, among)

    def _bound(self, span: Span, extreme: str, value: t.Value) -> t.Bound:
        return t.Bound(span, extreme == "most", value)

    def _counts_or_more(self, span: Span, value: t.Value) -> t.Counts:
        return t.Counts(span, False, value)

    def _counts_bound(self, span: Span, bound: t.Bound) -> t.Counts:
        return t.Counts(span, bound.most, bound.value)

    def _needs_or_more(self, span: Span, value: t.Value) -> t.Needs:
        return t.Needs(span, "least", value)

    def _needs_bound(self, span: Span, bound: t.Bound) -> t.Needs:
        return t.Needs(span, "most" if bound.most else "least", bound.value)

    def _needs_shift(self, span: Span, value: t.Value, easing: str) -> t.Needs:
        return t.Needs(span, easing, value)


def _is_article(word: t.Value, die: t.Value) -> bool:
    """`a d6` is one die, while `a of d6` is as many as `a` stands for."""
    between = word.span.source.text[word.span.end : die.span.start]
    return isinstance(word, t.Name) and word.text in ARTICLES and not between.strip()


def _me(span: Span, written: str) -> t.Name:
    return t.Name(word_at(span, written).span, "me")
