"""Builds declarations, and the members of a creature or a trait."""

from __future__ import annotations

from typing import Any

from attrs import evolve

from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.builder.statements import Statements
from houserule.dsl.syntax.builder.walk import word_at
from houserule.dsl.text.source import Span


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
        return t.State(span, word_at(span, "state"), name, condition, title=_title(title))

    def _table(self, span: Span, name: t.Name, *rows: t.Row) -> t.Table:
        return t.Table(span, word_at(span, "table"), name, rows)

    def _row(self, span: Span, low: t.Number, high: Any, outcome: Any, title: Any = None) -> t.Row:
        if isinstance(outcome, t.Text):
            outcome, title = t.Name(outcome.span, outcome.text), outcome
        return t.Row(span, low.value, (high or low).value, outcome, _title(title))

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


def _title(text: t.Text | None) -> str | None:
    return text.text if text else None
