"""Turns Lark's parse tree into the syntax tree. One method for each rule of the grammar."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from attrs import evolve
from lark import Token, Tree

from houserule.dsl import limits
from houserule.dsl.diagnostics import Report
from houserule.dsl.source import Source, Span
from houserule.dsl.syntax import tree as t

ParseText = Callable[[t.Text], t.Text]
_TOLD = frozenset({"say", "note"})
# These rules wrap a word or two, or are blocks, which have a limit of their own.
_SHALLOW = frozenset({"body", "branch", "unless", "each", "counting", "repeat", "members"})


class TooDeepError(Exception):
    def __init__(self, span: Span) -> None:
        self.span = span


class Builder:
    def __init__(
        self, source: Source, abouts: dict[int, str], report: Report, parse_text: ParseText
    ) -> None:
        self._source = source
        self._abouts = abouts
        self._faults = report
        self._parse_text = parse_text

    def build(self, node: Tree[Token] | Token | None, depth: int = 0) -> Any:
        if node is None:
            return None
        if isinstance(node, Token):
            return self._token(node)
        meta = node.meta
        span = Span(self._source, *((0, 0) if meta.empty else (meta.start_pos, meta.end_pos)))
        if depth > limits.VALUE_DEPTH:
            raise TooDeepError(span)
        deeper = 0 if node.data in _SHALLOW else depth + 1
        parts = [self.build(child, deeper) for child in node.children]
        made = getattr(self, f"_{node.data}")(span, *parts)
        if isinstance(made, t.Definition) and span.start in self._abouts:
            return evolve(made, about=self._abouts[span.start])
        return made

    def _token(self, token: Token) -> t.Value:
        span = Span(self._source, token.start_pos or 0, token.end_pos or 0)
        if token.type == "INT":
            return t.Number(span, self._within(span, token, 0, limits.NUMBER, "A number"))
        if token.type == "DICE":
            count, sides = token.split("d")
            return t.Dice(
                span,
                self._within(span, count or "1", 1, limits.DICE_IN_A_THROW, "A count of dice"),
                self._within(span, sides, 1, limits.DIE_SIDES, "A die's number of sides"),
            )
        return t.Text(span, str(token)) if token.type == "STRING" else t.Name(span, str(token))

    def _within(self, span: Span, digits: str, least: int, most: int, what: str) -> int:
        digits = digits.lstrip("0") or "0"
        if len(digits) <= len(str(most)) and least <= int(digits) <= most:
            return int(digits)
        self._faults.error(span, "limit", f"{what} must be from {least} to {most:,}.")
        return 1

    # Rules that only pass on what they hold.

    def _all(self, span: Span, *parts: Any) -> tuple[Any, ...]:
        return parts

    def _only(self, span: Span, part: Any) -> Any:
        return part

    def _keyword(self, span: Span, word: t.Name, *rest: t.Name) -> str:
        return word.text

    _details = _names = _alternatives = _ranking = _members = _body = _all
    _event_head = _bundle_head = _all
    _name = _number = _dice = _text = _condition = _where = _key = _only
    _event_word = _store_word = _only
    _timing = _whose = _sign = _steps = _phase = _easing = _extreme = _keyword
    _verdict = _my_verdict = _rounding = _quantifier = _ability = _not = _no = _keyword

    # Declarations

    def _game(self, span: Span, name: t.Name, title: t.Text | None) -> t.Header:
        return t.Header(span, _word(span, "game"), name, None, title=_title(title))

    def _mod(self, span: Span, name: t.Name, title: Any, game: t.Name, details: Any) -> t.Header:
        return t.Header(span, _word(span, "mod"), name, game, title=_title(title), details=details)

    def _chapter(self, span: Span, number: t.Number, title: t.Text, details: Any) -> t.Chapter:
        word = _word(span, "chapter")
        return t.Chapter(span, word, word, number.value, title=title.text, details=details)

    def _bundle(self, span: Span, head: Any, members: Any = ()) -> t.Bundle:
        word, name, title, like, details = head
        settings = [m for m in members if isinstance(m, t.Setting) and m.condition is None]
        firsts: dict[str, t.Setting] = {}
        for each in settings if word.text != "criteria" else ():
            if (first := firsts.setdefault(each.name.text, each)) is not each:
                message = f"`{each.name.text}` is set already, on line {first.span.line}."
                self._faults.error(each.name.span, "duplicate", message, "Keep one of them.")
        return t.Bundle(span, word, name, like, members, title=_title(title), details=details)

    def _event(self, span: Span, head: Any, body: t.Body | None = None) -> t.Event:
        word, name, title, like, target, amount, condition, details = head
        name = name or t.Name(word.span, "")
        shape = (like, target, amount, condition, body)
        return t.Event(span, word, name, *shape, title=_title(title), details=details)

    def _store(self, span: Span, word: t.Name, name: t.Name, *rest: Any) -> t.Store:
        title, key, value, details = rest
        return t.Store(span, word, name, key, value, title=_title(title), details=details)

    def _state(self, span: Span, name: t.Name, title: Any, condition: t.Value) -> t.State:
        return t.State(span, _word(span, "state"), name, condition, title=_title(title))

    def _table(self, span: Span, name: t.Name, *rows: t.Row) -> t.Table:
        return t.Table(span, _word(span, "table"), name, rows)

    def _row(self, span: Span, low: t.Number, high: Any, outcome: Any, title: Any = None) -> t.Row:
        if isinstance(outcome, t.Text):
            outcome, title = t.Name(outcome.span, outcome.text), outcome
        return t.Row(span, low.value, (high or low).value, outcome, _title(title))

    def _ladder(self, span: Span, *dice: t.Dice) -> t.Ladder:
        return t.Ladder(span, _word(span, "ladder"), _word(span, "ladder"), dice)

    def _tags(self, span: Span, names: t.Names, owner: t.Name | None) -> tuple[t.Tag, ...]:
        if owner and owner.text not in ("creature", "creatures"):
            hint = "Write `for creature`, or leave it out for tags on events and traits."
            self._faults.error(owner.span, "syntax", f"Tags cannot be for `{owner.text}`.", hint)
        about = self._abouts.get(span.start, "")
        word = t.Name(_word(span, "tags").span, "tag")
        return tuple(t.Tag(n.span, word, n, owner is not None, about=about) for n in names)

    def _order(self, span: Span, ranking: Any, details: t.Details) -> t.Order:
        return t.Order(span, _word(span, "order"), _word(span, "order"), ranking, details=details)

    def _report(self, span: Span, names: t.Names) -> t.Fates:
        return t.Fates(span, _word(span, "report"), _word(span, "report"), names)

    def _tell(self, span: Span, words: t.Words, body: t.Body) -> t.Tell:
        name = t.Name(words.span, " ".join(word.text for word in words.words))
        return t.Tell(span, _word(span, "tell"), name, words.words, body)

    def _change(self, span: Span, definition: Any, verb: str = "change") -> tuple[t.Patch, ...]:
        definitions = definition if isinstance(definition, tuple) else (definition,)
        about = self._abouts.get(span.start, "")
        return tuple(t.Patch(span, verb, evolve(each, about=about)) for each in definitions)

    def _replace(self, span: Span, definition: Any) -> tuple[t.Patch, ...]:
        return self._change(span, definition, "replace")

    def _remove(self, span: Span, words: t.Words) -> t.Remove:
        return t.Remove(span, words.words)

    # Members

    def _hook(self, span: Span, trigger: t.Trigger, *rest: Any) -> t.Hook:
        return t.Hook(span, trigger, *rest)

    def _when(self, span: Span, *parts: Any) -> t.Hook:
        return t.Hook(span, None, *parts)

    def _trigger(self, span: Span, timing: str, whose: Any, words: t.Words, *rest: Any) -> t.Node:
        *others, against, origin = rest
        return t.Trigger(span, timing, whose, words.words, tuple(others), against, origin)

    def _whom(self, span: Span, words: t.Words) -> t.Value:
        first, *others = words.words
        if others:
            return words
        return first if span.start == words.span.start else self._my(span, first)

    def _setting(self, span: Span, *parts: Any) -> t.Setting:
        return t.Setting(span, *parts)

    def _modifier(self, span: Span, *parts: Any) -> t.Modifier:
        return t.Modifier(span, *parts)

    def _has(self, span: Span, names: t.Names) -> t.Holding:
        return t.Holding(span, "has", names)

    def _drop(self, span: Span, names: t.Names) -> t.Holding:
        return t.Holding(span, "remove", names)

    def _add_options(self, span: Span, names: t.Names, pick: t.Name) -> t.Holding:
        return t.Holding(span, "add", names, pick)

    def _pick(self, span: Span, name: t.Name, details: Any, count: Any, names: Any = ()) -> t.Pick:
        return t.Pick(span, name, details, count, names)

    def _cannot(self, span: Span, ban: tuple[str, t.Names], *rest: Any) -> t.Cannot:
        return t.Cannot(span, *ban, *rest)

    def _ban_doing(self, span: Span, names: t.Names) -> tuple[str, t.Names]:
        return "doing", names

    def _ban_gaining(self, span: Span, names: t.Names) -> tuple[str, t.Names]:
        return "gaining", names

    def _ban_suffering(self, span: Span, names: t.Names) -> tuple[str, t.Names]:
        return "suffering", names

    def _ignore(self, span: Span, *parts: Any) -> t.Ignore:
        return t.Ignore(span, *parts)

    def _repetition(self, span: Span, *parts: Any) -> t.Repetition:
        return t.Repetition(span, *parts)

    def _auto(self, span: Span, subject: t.Name | None, aim: Any, *rest: Any) -> t.Auto:
        return t.Auto(span, subject, *aim, *rest)

    def _aim_at(self, span: Span, target: t.Value) -> tuple[Any, ...]:
        return target, None, ()

    def _aim_among(self, span: Span, where: Any, ranking: Any) -> tuple[Any, ...]:
        return None, where, ranking or ()

    def _note(self, span: Span, text: t.Text) -> t.Note:
        return t.Note(span, text.text)

    # Details

    def _flag(self, span: Span, names: t.Names) -> t.Flag:
        return t.Flag(span, names)

    def _even_if_declared(self, span: Span) -> t.Flag:
        return t.Flag(span, (t.Name(span, "even if declared"),))

    def _option(self, span: Span, word: t.Name, name: t.Name) -> t.Option:
        return t.Option(span, word, name)

    def _field(self, span: Span, name: t.Name, value: t.Value) -> t.Field:
        return t.Field(span, name, value)

    def _cost(self, span: Span, amount: t.Value | None, store: t.Name) -> t.Cost:
        return t.Cost(span, amount, store)

    def _period(self, span: Span, times: t.Value | None, event: t.Name) -> t.Period:
        return t.Period(span, times, event)

    def _how_often(self, span: Span, first: t.Value, times: t.Name | None = None) -> t.Value:
        return first if times else t.Number(span, 1 if first == t.Name(span, "once") else 2)

    def _until(self, span: Span, phase: str, count: t.Value | None, event: t.Name) -> t.Until:
        between = span.source.text[span.start : event.span.start].lower().split()
        if count is None and "next" in between:
            count = t.Number(span, 1)
        return t.Until(span, phase, count, event, mine="my" in between)

    def _lasting(self, span: Span, count: t.Value, event: t.Name) -> t.Until:
        return t.Until(span, "after", count, event)

    def _choose_number(self, span: Span, low: t.Value, high: t.Value) -> t.Choice:
        return t.Choice(span, (low, high))

    def _choose_one(self, span: Span, among: t.Selection) -> t.Choice:
        return t.Choice(span, among)

    def _bound(self, span: Span, extreme: str, value: t.Value) -> t.Bound:
        return t.Bound(span, extreme == "most", value)

    def _needs_or_more(self, span: Span, value: t.Value) -> t.Needs:
        return t.Needs(span, "least", value)

    def _needs_bound(self, span: Span, bound: t.Bound) -> t.Needs:
        return t.Needs(span, "most" if bound.most else "least", bound.value)

    def _needs_shift(self, span: Span, value: t.Value, easing: str) -> t.Needs:
        return t.Needs(span, easing, value)

    # Statements

    def _branch(self, span: Span, *parts: Any) -> t.If:
        *pairs, otherwise = parts
        return t.If(span, tuple(zip(pairs[::2], pairs[1::2], strict=True)), otherwise or ())

    def _unless(self, span: Span, condition: t.Value, body: t.Body) -> t.If:
        return t.If(span, ((self._negate(condition.span, condition), body),), ())

    def _each(self, span: Span, name: t.Name, over: t.Value, body: t.Body) -> t.Loop:
        return t.Loop(span, name, over, None, body)

    def _counting(self, span: Span, *parts: Any) -> t.Loop:
        return t.Loop(span, *parts)

    def _repeat(self, span: Span, count: t.Value, body: t.Body) -> t.Loop:
        return t.Loop(span, None, count, None, body)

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

    def _extra_does(self, span: Span, kind: t.Name, call: t.Call) -> t.Call:
        return evolve(call, span=span, extra=kind)

    def _let(self, span: Span, name: t.Name, value: t.Value) -> t.Let:
        return t.Let(span, name, value)

    def _set(self, span: Span, place: t.Value, value: t.Value) -> t.Assign:
        return t.Assign(span, "set", place, value)

    def _swap(self, span: Span, place: t.Value, other: t.Value) -> t.Assign:
        return t.Assign(span, "swap", place, other)

    def _add(self, span: Span, value: t.Value, place: t.Value) -> t.Assign:
        return t.Assign(span, "add", place, value)

    def _take(self, span: Span, value: t.Value, place: t.Value) -> t.Assign:
        return t.Assign(span, "take", place, value)

    def _summon(self, span: Span, *parts: Any) -> t.Summon:
        return t.Summon(span, *parts)

    def _give(self, span: Span, *parts: Any) -> t.Give:
        return t.Give(span, *parts)

    def _bonus(self, span: Span, sign: str, amount: t.Value) -> t.Shift:
        return t.Shift(span, None, amount, sign == "-")

    def _shift(self, span: Span, name: t.Name, sign: str, amount: t.Value, steps: Any) -> t.Shift:
        return t.Shift(span, name, amount, sign == "-", steps is not None)

    def _keep(self, span: Span, word: t.Name, count: t.Number) -> t.Keep:
        return t.Keep(span, word, count.value)

    def _boundary(self, span: Span, outcome: t.Name | None, needs: t.Needs) -> t.Boundary:
        return t.Boundary(span, outcome, needs)

    # Values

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

    def _minus(self, span: Span, operand: t.Value) -> t.Value:
        return t.Operation(span, "minus", (operand,))

    def _several(self, span: Span, *operands: t.Value) -> t.Value:
        return t.Operation(span, "of", operands)

    def _throw(self, span: Span, *parts: Any) -> t.Value:
        return t.Throw(span, *parts)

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

    def _described(self, span: Span, words: t.Words, owner: Any, where: Any) -> t.Selection:
        return t.Selection(span, "every", None, words.words, owner, where)

    def _rank(self, span: Span, extreme: str, value: t.Value) -> t.Rank:
        return t.Rank(span, extreme == "most", value)

    def _words(self, span: Span, *words: t.Name) -> t.Words:
        return t.Words(span, words)

    # Tests

    def _test(self, span: Span, title: t.Text, *steps: t.Statement) -> t.Test:
        name = t.Name(title.span, title.text)
        return t.Test(span, _word(span, "test"), name, steps, title=title.text)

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

    def _able(self, span: Span, subject: t.Value, ability: str, *rest: Any) -> t.Able:
        return t.Able(span, subject, ability == "can", *rest)


def _title(text: t.Text | None) -> str | None:
    return text.text if text else None


def _word(span: Span, text: str) -> t.Name:
    return t.Name(Span(span.source, span.start, span.start + len(text)), text)


def _me(span: Span, written: str) -> t.Name:
    return t.Name(_word(span, written).span, "me")
