"""The names that mean something just where a cursor stands: its people, fields and `let`s."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from houserule.dsl.editor import keyword_help
from houserule.dsl.editor.cursor import Cursor
from houserule.dsl.editor.lines import CHANGES, ENDS_TRIGGER, GAINS, TIMINGS, head_of, text_of
from houserule.dsl.editor.symbols import Index, Symbol, built_in
from houserule.dsl.model.declarations import CHANGE_OF_SIDE
from houserule.dsl.syntax.lexer import Word, name_of
from houserule.dsl.text.source import Span
from houserule.dsl.text.vocabulary import STORES
from houserule.dsl.text.wording import singulars

_DECLARES_EVENT = ("action", "event", "roll")
_FAR = 1000


class LocalScope:
    def __init__(self, index: Index, cursor: Cursor) -> None:
        self.index = index
        self.cursor = cursor
        # The line in hand may itself be the head of the rule.
        own = [cursor.phrase] if cursor.part in ("declaration", "member") and cursor.phrase else []
        self._heads = [*cursor.heads, *own]
        if own and own[0][0].text == "auto":
            self._heads[-1:-1] = self._answered(own[0])

    def _answered(self, auto: Sequence[Word]) -> Sequence[Sequence[Word]]:
        """An `auto` line that names no action is about the nearest rule or action above it."""
        if auto[1:] and auto[1].text in self.index.names.events:
            return []
        heads = (each.line.words for each in self.cursor.earlier())
        return [head for head in heads if head[0].text in (*TIMINGS, "when", "action")][:1]

    @cached_property
    def _holders(self) -> list[tuple[str, str]]:
        """Each creature, trait or named rule that the cursor is in, and its kind, from within."""
        names = self.index.names
        found = [("", "")]
        for word, name, *_ in (head for head in self._heads if len(head) > 1):
            if word.text in ("kind", "rule", "tactics", *names.kinds):
                local = f"{found[0][0]}.{name.text}"
                found.insert(0, (local if local in names.bundles else name.text, word.text))
        return found

    @property
    def _holder(self) -> tuple[str, str]:
        return self._holders[0]

    def distance(self, symbol: Symbol) -> int:
        """Of several with one name, the nearest is meant: its own, or else what it inherits."""
        return self._family.index(symbol.owner) if symbol.owner in self._family else _FAR

    @cached_property
    def _family(self) -> list[str]:
        holders = [name for name, _ in self._holders if name]
        texts = [text_of(word) for word in self.cursor.phrase]
        # In a test, it is the creature that was named last on the line.
        kinds = {each.name: each.owner for each in self._test_creatures()}
        holders += [kinds[text] for text in texts[:-1][::-1] if text in kinds][:1]
        return [each for name in holders for each in self.index.names.lineages.get(name, (name,))]

    @property
    def owner(self) -> str:
        return self._holder[0]

    @cached_property
    def _rule(self) -> list[str]:
        """The head of the rule, action or sentence that the cursor is in."""
        starts = (*TIMINGS, *_DECLARES_EVENT, "when", "tell", "auto", "can", "cannot")
        heads = ([text_of(word) for word in head_of(head)] for head in self._heads)
        return next((head for head in heads if head[0] in starts), [""])

    @property
    def timing(self) -> str:
        return self._rule[0]

    @cached_property
    def event(self) -> str:
        """The event in hand as the checker names it, or "" if there is none or it is unknown."""
        name = self._event_named()
        is_plain = name and " " not in name
        return self.index.names.event_key(name, self.owner) if is_plain else name

    def _event_named(self) -> str:
        names, (first, *rest) = self.index.names, self._rule
        if first in (*_DECLARES_EVENT, "auto"):
            return next(filter(names.events_called, (*rest[:1], self.owner)), "")
        if first in ("can", "cannot"):
            banned = _up_to(rest, ("if", "unless"))
            return next(filter(names.is_event, banned[::-1]), "")
        words = _up_to(rest, ENDS_TRIGGER)
        if first == "when" or not words:
            return ""
        if len(words) > 1 and words[-2] in GAINS:
            return f"{GAINS[words[-2]]} {names.store_key(words[-1], self.owner) or words[-1]}"
        if len(words) > 1 and words[-2] in CHANGES and words[-1] in ("side", "sides"):
            return CHANGE_OF_SIDE
        if words[0] == "this":
            return f"begin {self.owner}"
        return next((each for each in singulars(words[-1]) if names.is_event(each)), "")

    @property
    def on_roll(self) -> bool:
        return self.timing == "on" or (self.timing == "before" and self.is_roll(self.event))

    def is_roll(self, name: str) -> bool:
        return self.index.names.event_word(name) == "roll"

    def outcomes(self, roll: str) -> list[Symbol]:
        rows = [each for each in self.index.of("outcome") if each.owner == roll]
        return rows or built_in("value", keyword_help.VALUES, self.index.names.outcomes(roll))

    def roll_called(self, name: str) -> str:
        """The roll that a name is, or that a `let` keeps under it."""
        for placed in self.cursor.earlier():
            texts = [text_of(word) for word in placed.line.words if word.text != "("]
            if texts[:4] == ["let", name, "=", "roll"] and texts[4:] and self.is_roll(texts[4]):
                return texts[4]
        return name if self.is_roll(name) else ""

    def values(self) -> list[Symbol]:
        """All that can be named here without `my` or a dot, the nearest first."""
        names = self.index.names
        found = [*self._lets(), *self._own_fields(), *self._parameters()]
        if self.event:
            found += self.index.seen_in(self.event, self.owner)
        # An event has a target as soon as it mentions one.
        if self.timing == "event" or not (self.event or self.timing in ("", "when")):
            found += built_in("value", keyword_help.VALUES, ("actor", "target"))
        line = [text_of(word) for word in head_of(self.cursor.words)] if self.cursor.words else [""]
        considers = {"where", "with", "sum"} & {*line} or line[0] in ("state", "order")
        holds = names.sorts.get(self.owner) != "rule" or self.timing not in (*TIMINGS, "when")
        has_me = holds and not self.cursor.in_test and self.timing != "tell"
        words = ["it"] * bool(considers) + ["me"] * has_me + ["cause"] * (self.timing == "when")
        words += ["source", "this"] * ("trait" in map(names.root, self._holder))
        found += [*self._test_creatures(), *built_in("value", keyword_help.VALUES, words)]
        lineage = names.lineages.get(self.owner, (self.owner,))
        stores = (each for each in self.index.of(*STORES) if each.owner)
        found += [s for s in stores if s.owner in lineage or names.sorts.get(s.owner) == "rule"]
        return [*found, *self.template_stores()]

    def _parameters(self) -> Iterator[Symbol]:
        """Those of a template, and the key of a stat or pool on its own line."""
        declarers = ("action", *STORES, *self.index.names.kinds)
        for head in (each for each in self._heads if each[0].text in declarers):
            texts = [text_of(word) for word in head]
            opening = 3 if texts[2:3] == ['"'] else 2
            if texts[opening : opening + 1] == ["("] and ")" in texts:
                about = f"{'The key' if texts[0] in STORES else 'A parameter'} of `{texts[1]}`."
                named = (w for w in head[opening : texts.index(")")] if w.sort == "NAME")
                yield from (self._local(word, about, "parameter") for word in named)

    def template_stores(self) -> Iterator[Symbol]:
        """The checker knows them only once the template has an instance."""
        for placed in self.cursor.earlier() if self.index.is_template(self.owner) else ():
            word, *rest = placed.line.words
            if word.text in STORES and rest and placed.level == "member":
                span, about = placed.line.span_of(rest[0]), placed.line.about
                yield Symbol(rest[0].text, word.text, word.text, about, span, self.owner)

    def _local(self, word: Word, about: str, noun: str = "name") -> Symbol:
        span = Span(self.cursor.span.source, word.start, word.end)
        return Symbol(word.text, "local", noun, about, span)

    def _lets(self) -> Iterator[Symbol]:
        text = self.cursor.span.source.text
        lets = [
            each.line.words for each in self.cursor.earlier() if each.line.words[0].text == "let"
        ]
        loops = [head for head in self.cursor.heads[::-1] if head[0].text == "for"]
        for words in (each for each in (*lets, *loops) if len(each) > 1):
            written = " ".join(text[words[0].start : words[-1].end].split()).partition(":")[0]
            yield self._local(words[1], f"Named by `{written}`.")

    def _own_fields(self) -> Iterator[Symbol]:
        """The choices in a rule's head, and an event's fields even while its head is faulty."""
        for head in (each for each in self._heads if each[0].text in self._rule[:2]):
            texts = [text_of(word) for word in head]
            for i in range(1, texts.index(":") if ":" in texts else len(head)):
                named = texts[i - 1] == "," and texts[i + 1 : i + 2] == ["="]
                if named or (texts[i - 1] == "by" and self.timing == "event"):
                    yield self._local(head[i], f"A field of this {self._noun}.")

    @property
    def _noun(self) -> str:
        return self.timing if self.timing in _DECLARES_EVENT else "rule"

    def _test_creatures(self) -> Iterator[Symbol]:
        """The creatures of a test, as its steps call them."""
        lines = (each.line.words for each in self.cursor.earlier())
        given = next((words[1:] for words in lines if words[0].text == "given"), ())
        creatures = {each.name: each for each in self.index.of("creature")}
        counts: Counter[tuple[str, str]] = Counter()
        for member in _members(given):
            typed = "_".join(word.text for word in member if word.sort == "NAME")
            kind = next((each for each in singulars(typed) if each in creatures), None)
            called = ["_".join(name_of(w.text).split()) for w in member if w.sort == "STRING"]
            if kind:
                count = int(member[0].text[:2]) if member[0].sort == "INT" else 1
                counts[(*called, kind)[0], kind] += count
        for (name, kind), count in counts.items():
            made = creatures[kind]
            for label in [name] if count == 1 else [f"{name}_{n + 1}" for n in range(count)]:
                yield Symbol(label, "test creature", made.word, made.about, made.span, kind)


def _up_to(words: list[str], ends: Container[str]) -> list[str]:
    return list(takewhile(lambda word: word not in ends, words))


def _members(lineup: Sequence[Word]) -> Iterator[list[Word]]:
    """The words of each entry of a line-up, without what is in its brackets."""
    member: list[Word] = []
    depth = 0
    for word in lineup:
        text = text_of(word)
        depth += (text == "(") - (text == ")")
        if not depth and text in (",", "vs"):
            yield member
            member = []
        elif not depth and text != ")":
            member.append(word)
    yield member
