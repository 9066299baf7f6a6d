"""Finds the lines that made a rule what it is: its own, and each `change` that bears on it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from houserule.dsl.model import declarations
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Change, Rule, Ruleset
from houserule.dsl.syntax.lexer import words_in
from houserule.dsl.text.source import Span
from houserule.interpreter.narration.record import Origin


class Origins:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._known: dict[object, tuple[Origin, ...]] = {}
        # For each word and name, the changes since it was last written whole, the latest first.
        self._changes: dict[tuple[str, str], list[Change]] = {}
        for each in ruleset.changes:
            earlier = self._changes.get((each.word, each.name), []) * (each.verb == "change")
            self._changes[each.word, each.name] = [each] * (each.verb != "add") + earlier

    def of(self, rule: Rule, title: str, kinds: Mapping[str, str]) -> tuple[Origin, ...]:
        """`kinds` has the kind of creature that `me`, `actor` and `target` are, where known."""
        key = rule, tuple(kinds.items()) if self._changes else ()
        if key not in self._known:
            # What is replaced is both changed and written on one line.
            by_line = {(each.file, each.line): each for each in self._found(rule, title, kinds)}
            self._known[key] = tuple(by_line.values())
        return self._known[key]

    def _found(self, rule: Rule, title: str, kinds: Mapping[str, str]) -> Iterator[Origin]:
        if isinstance(rule, declarations.Event):
            for word in ("table", rule.label.word, "tell"):
                yield from self._changed(word, rule.key, title)
        if rule.span.source.text:
            yield Origin(title, rule.span.source.path, rule.span.line)
        if self._changes:
            yield from self._beneath(rule, kinds)

    def _changed(self, word: str, name: str, title: str) -> Iterator[Origin]:
        return (_change(title, each.span) for each in self._changes.get((word, name), ()))

    def _beneath(self, rule: Rule, kinds: Mapping[str, str]) -> Iterator[Origin]:
        """The changes to the stats, states and tables that it reads."""
        ruleset, waiting = self._ruleset, list[t.Node]([rule])
        for node in (each for root in waiting for each in t.walk(root)):
            label = None
            if isinstance(node, t.Fits) and (state := ruleset.states.get(node.adjective)):
                label = state.label
                waiting += [state] * (state not in waiting)
            elif isinstance(node, t.Lookup):
                label = ruleset.tables[node.table].label
            elif isinstance(node, t.Read):
                label = ruleset.stores[node.store].label
                if isinstance(node.who, t.Local) and node.who.name in kinds:
                    yield from self._settings(kinds[node.who.name], node.store)
            if label:
                yield from self._changed(label.word, label.name, label.title)

    def _settings(self, kind: str, store: str) -> Iterator[Origin]:
        """The changes to a creature, or to what it is like, that name a stat which it has set."""
        bundles, name = self._ruleset.bundles, self._ruleset.stores[store].label.name
        family = bundles[kind].family if store in dict(bundles[kind].bases) else ()
        for label in (bundles[each].label for each in family):
            for span in (each.span for each in self._changes.get((label.word, label.name), ())):
                words = words_in(span.source, span.start, span.end)
                if word := next((w for w in words if (w.sort, w.text) == ("NAME", name)), None):
                    yield _change(label.title, Span(span.source, word.start, word.end))


def _change(title: str, span: Span) -> Origin:
    return Origin(title, span.source.path, span.line, is_change=True)
