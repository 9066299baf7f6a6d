"""Builds declarations, and the members of a creature or a trait."""

from __future__ import annotations

from typing import Any

from attrs import evolve

from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.builder.statements import Statements
from houserule.dsl.syntax.builder.walk import word_at
from houserule.dsl.text.source import Span
from houserule.dsl.text.vocabulary import ARTICLES


class Builder(Statements):
    def _game(self, span: Span, name: t.Name, title: t.Text | None) -> t.Header:
        return t.Header(span, word_at(span, "game"), name, None, title=_title(title))

    def _mod(self, span: Span, name: t.Name, title: Any, game: t.Name, details: Any) -> t.Header:
        return t.Header(
            span, word_at(span, "mod"), name, game, title=_title(title), details=details
        )

    def _chapter(self, span: Span, number: t.Number, title: t.Text, details: Any) -> t.Chapter:
        word = word_at(span, "chapter")
        return t.Chapter(span, word, word, number.value, title=title.text, details=details)

    def _bundle(self, span: Span, head: Any, members: Any = ()) -> t.Bundle:
        word, name, *parameters, title, like, details = head
        settings = [m for m in members if isinstance(m, t.Setting) and not m.condition]
        firsts: dict[tuple[str, t.Value | None], t.Setting] = {}
        for each in settings if word.text != "criteria" else ():
            key = each.if_keyed.key if each.if_keyed else each.key
            if (first := firsts.setdefault((each.name.text, key), each)) is not each:
                message = f"`{each.name.text}` is set already, on line {first.span.line}."
                self._faults.error(each.name.span, "duplicate", message, "Keep one of them.")
        made = t.Bundle(span, word, name, like, members, title=_title(title), details=details)
        return evolve(made, parameters=parameters[0]) if parameters else made

    def _event(self, span: Span, head: Any, body: t.Body | None = None) -> t.Event:
        word, name, parameters, title, like, target, amount, condition, details = head
        name = name or t.Name(word.span, "")
        shape = (like, target, amount, condition, body)
        made = t.Event(span, word, name, *shape, title=_title(title), details=details)
        return evolve(made, parameters=parameters) if parameters else made

    def _store(self, span: Span, word: t.Name, name: t.Name, *rest: Any) -> t.Store:
        title, key, value, details = rest
        return t.Store(span, word, name, key, value, title=_title(title), details=details)

    def _state(self, span: Span, name: t.Name, title: Any, condition: t.Value) -> t.State:
        return t.State(span, word_at(span, "state"), name, condition, title=_title(title))

    def _table(self, span: Span, name: t.Name, *rows: t.Row) -> t.Table:
        return t.Table(span, word_at(span, "table"), name, rows)

    def _short_table(self, span: Span, name: t.Name, *results: t.Value) -> t.Table:
        numbered = ((each, t.Number(each.span, n)) for n, each in enumerate(results, 1))
        return self._table(span, name, *(self._row(x.span, n, None, x) for x, n in numbered))

    def _row(self, span: Span, low: t.Number, high: Any, gives: Any, title: Any = None) -> t.Row:
        ends = low.value, (high or low).value
        if isinstance(gives, t.Text):
            return t.Row(span, *ends, t.Name(gives.span, gives.text), gives.text)
        if isinstance(gives, t.Name):
            return t.Row(span, *ends, gives, _title(title))
        return t.Row(span, *ends, t.Name(gives.span, t.spelt(gives)), None, gives)

    def _below_zero(self, span: Span, number: t.Number) -> t.Number:
        return t.Number(span, -number.value)

    def _ladder(self, span: Span, *dice: t.Dice) -> t.Ladder:
        return t.Ladder(span, word_at(span, "ladder"), word_at(span, "ladder"), dice)

    def _tags(self, span: Span, names: t.Names, owner: t.Name | None) -> tuple[t.Tag, ...]:
        if owner and owner.text not in ("creature", "creatures"):
            hint = "Write `for creature`, or leave it out for tags on events and traits."
            self._faults.error(owner.span, "syntax", f"Tags cannot be for `{owner.text}`.", hint)
        about = self._abouts.get(span.start, "")
        word = t.Name(word_at(span, "tags").span, "tag")
        return tuple(t.Tag(n.span, word, n, owner is not None, about=about) for n in names)

    def _order(self, span: Span, ranking: Any, details: t.Details) -> t.Order:
        return t.Order(
            span, word_at(span, "order"), word_at(span, "order"), ranking, details=details
        )

    def _report(self, span: Span, names: t.Names) -> t.Fates:
        return t.Fates(span, word_at(span, "report"), word_at(span, "report"), names)

    def _tell(self, span: Span, words: t.Words, body: t.Body) -> t.Tell:
        name = t.Name(words.span, " ".join(word.text for word in words.words))
        return t.Tell(span, word_at(span, "tell"), name, words.words, body)

    def _change(self, span: Span, definition: Any, verb: str = "change") -> tuple[t.Patch, ...]:
        definitions = definition if isinstance(definition, tuple) else (definition,)
        about = self._abouts.get(span.start, "")
        return tuple(t.Patch(span, verb, evolve(each, about=about)) for each in definitions)

    def _replace(self, span: Span, definition: Any) -> tuple[t.Patch, ...]:
        return self._change(span, definition, "replace")

    def _remove(self, span: Span, words: t.Words, *others: t.Name) -> tuple[t.Remove, ...]:
        word, *name = words.words
        word = t.Name(word.span, "tag") if word.text == "tags" else word
        return t.Remove(span, (word, *name)), *(t.Remove(span, (word, each)) for each in others)

    # Members

    def _likeness(self, span: Span, *head: Any) -> t.Bundle:
        return self._bundle(span, head)

    def _members(self, span: Span, *lines: Any) -> tuple[t.Member, ...]:
        return _flat(lines)

    def _hook(self, span: Span, trigger: t.Trigger, *rest: Any) -> t.Hook:
        return t.Hook(span, trigger, *rest)

    def _when(self, span: Span, *parts: Any) -> t.Hook:
        return t.Hook(span, None, *parts)

    def _trigger(self, span: Span, timing: str, whose: Any, words: t.Words, *rest: Any) -> t.Node:
        *others, against, origin, during = rest
        return t.Trigger(span, timing, whose, words.words, tuple(others), against, origin, during)

    def _whom(self, span: Span, words: t.Words) -> t.Value:
        first, *others = words.words
        if others:
            return words
        return first if span.start == words.span.start else self._my(span, first)

    def _setting(self, span: Span, *parts: Any) -> t.Setting:
        return t.Setting(span, *parts)

    def _stat_line(self, span: Span, figures: Any, condition: Any, unstacked: Any) -> Any:
        def whole(figure: t.Setting | t.Modifier) -> t.Setting | t.Modifier:
            figure = evolve(figure, span=figure.span if figures[1:] else span, condition=condition)
            if isinstance(figure, t.Modifier):
                return evolve(figure, details=(unstacked,) if unstacked else ())
            if figure.if_keyed:
                return evolve(figure, if_keyed=whole(figure.if_keyed))  # type: ignore[arg-type]
            if unstacked:
                message = "This sets a stat, so there is nothing to stack."
                self._faults.error(unstacked.span, "misplaced", message, "Leave this part out.")
            return figure

        return tuple(map(whole, figures))

    def _figures(self, span: Span, *figures: Any) -> tuple[t.Member, ...]:
        return _flat(figures)

    def _first_figure(self, span: Span, name: t.Name, value: t.Value) -> t.Setting:
        return t.Setting(span, name, value, None)

    _next_figure = _first_figure

    def _keyed_figure(self, span: Span, name: t.Name, key: Any, value: t.Value) -> t.Setting:
        return t.Setting(span, name, value, None, key)

    def _summed_figure(
        self, span: Span, name: t.Name, first: t.Value, rest: t.Shift, others: t.Selection | None
    ) -> t.Setting | t.Modifier:
        text = span.source.text
        whole = Span(span.source, span.end - len(text[name.span.end : span.end].lstrip()), span.end)
        value = t.Operation(whole, "-" if rest.negative else "+", (first, rest.amount))
        keyed = t.Modifier(span, evolve(rest, name=name), others, None, key=first)
        if others and whole.text[0] == "(":
            return keyed
        if others:
            message, hint = "Only a change can be lent to others.", f"Write `{name.text} +1`."
            self._faults.error(others.span, "misplaced", message, hint)
        return t.Setting(span, name, value, None, if_keyed=keyed if whole.text[0] == "(" else None)

    def _modifier(self, span: Span, shift: t.Shift, others: Any) -> t.Modifier:
        return t.Modifier(span, shift, others, None)

    def _has_turn(self, span: Span, word: t.Name | None, condition: Any) -> t.Turns:
        said = word.text if word and word.text not in ARTICLES else ""
        if word and said not in ("", "no", "whole"):
            hint = "Write `has a turn`, `has a whole turn` or `has no turn`."
            hint += "\nFor one more turn, write a rule such as `after round: I take a turn`."
            self._faults.error(word.span, "syntax", f"`{said}` does not fit here.", hint)
            said = ""
        return t.Turns(span, said, condition)

    def _counts_for(self, span: Span, *parts: Any) -> t.CountsFor:
        return t.CountsFor(span, *parts)

    def _never(self, span: Span, *parts: Any) -> t.Auto:
        subject = parts[0] if parts[1:] else None
        return t.Auto(span, subject, None, None, (), parts[-1], (), never=True)

    def _has(self, span: Span, names: t.Names) -> t.Holding:
        return t.Holding(span, "has", names)

    def _drop(self, span: Span, names: t.Names) -> t.Holding:
        return t.Holding(span, "remove", names)

    def _add_options(self, span: Span, names: t.Names, pick: t.Name) -> t.Holding:
        return t.Holding(span, "add", names, pick)

    def _pick(self, span: Span, name: t.Name, details: Any, count: Any, names: Any = ()) -> t.Pick:
        return t.Pick(span, name, details, count, names)

    def _cannot(self, span: Span, word: str, ban: tuple[str, t.Names], *rest: Any) -> t.Cannot:
        return t.Cannot(span, word == "can", *ban, *rest)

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


def _title(text: t.Text | None) -> str | None:
    return text.text if text else None


def _flat(parts: tuple[Any, ...]) -> tuple[t.Member, ...]:
    return tuple(each for part in parts for each in (part if isinstance(part, tuple) else (part,)))
