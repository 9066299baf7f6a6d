"""Every name that the layers declare, and what sort of thing each one is."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import evolve

from houserule.dsl.model.declarations import Field, Label
from houserule.dsl.model.terms import Type
from houserule.dsl.mods.merging import merged
from houserule.dsl.mods.patching import Catalogue, Entry
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.source import Span
from houserule.dsl.text.vocabulary import FORMS, LOOP_EVENTS, SAID_OTHERWISE
from houserule.dsl.text.wording import a, closest, singulars, suggest, title_of

ROOTS = ("creature", "trait")


class Names:
    def __init__(self, catalogue: Catalogue, report: Report) -> None:
        self.report = report
        self.catalogue = catalogue
        self.lost = {n for layer in catalogue.layers for f in layer.files for n in f.lost_names}
        self.lost |= catalogue.malformed
        named = catalogue.of("bundle")
        self.states = {n: e for n, e in named.items() if isinstance(e.definition, t.State)}
        self.bundles = {n: e for n, e in named.items() if n not in self.states}
        self.stores = catalogue.of("store")
        self.tags = catalogue.of("tag")
        self.tables = catalogue.of("table")
        self.events = catalogue.of("event")
        self.events = {name: self._like_resolved(name) for name in self.events}
        # Filled in on demand, since a type may rest on a declaration further down.
        self.store_types: dict[str, Type | None] = {}
        self.typing_depth = 0
        self.signatures: dict[str, tuple[Field, ...] | None] = {}
        self.members: dict[str, tuple[t.Member, ...]] = {}
        self._of_sorts: dict[tuple[str, ...], list[str]] = {}
        self._local_stores: dict[str, list[str]] = {}
        for key, entry in self.stores.items():
            self._local_stores.setdefault(entry.definition.name.text, []).append(key)
        self.kinds = {name: self._chain(name) for name in self.bundles if self.word(name) == "kind"}
        self.sorts = {name: self._sort(name) for name in self.bundles}
        self.lineages = {name: self._lineage(name) for name in self.bundles}

    # ------------------------------------------------------------ Bundles

    def word(self, bundle: str) -> str:
        return self.bundles[bundle].definition.word.text

    def of_sort(self, *sorts: str) -> list[str]:
        if sorts not in self._of_sorts:
            self._of_sorts[sorts] = [name for name, sort in self.sorts.items() if sort in sorts]
        return self._of_sorts[sorts]

    def root(self, bundle: str) -> str:
        """Whether this is, or is a kind of, creature or trait."""
        return self.kinds[bundle][-1] if bundle in self.kinds else self.sorts.get(bundle, "")

    def _chain(self, name: str) -> tuple[str, ...]:
        """A bundle, the one that it is like, and so on."""
        chain = [name]
        is_kind = self.word(name) == "kind"
        while like := getattr(self.bundles[chain[-1]].definition, "like", None):
            peers = (n for n in self.bundles if (self.word(n) == "kind") == is_kind)
            if like.text not in self.bundles or (self.word(like.text) == "kind") != is_kind:
                self.unknown(like, "kind" if is_kind else self.word(name), peers)
                break
            if self._is_cyclic_or_too_long(like, chain):
                break
            chain.append(like.text)
        if is_kind and chain[-1] not in ROOTS:
            if not like:
                hint = f"Write `kind {chain[-1]} like creature` or `kind {chain[-1]} like trait`."
                span = self.bundles[chain[-1]].definition.name.span
                self.report.error(span, "syntax", "Say what this is a kind of.", hint)
            chain.append("trait")
        return tuple(chain)

    def _is_cyclic_or_too_long(self, like: t.Name, chain: list[str]) -> bool:
        if like.text in chain:
            message = f"`{like.text}` ends up being like itself."
            self.report.error(like.span, "circle", message, "Take one `like` away.")
        elif len(chain) > limits.LIKENESS:
            message = f"At most {limits.LIKENESS} things can each be like the next."
            self.report.error(like.span, "limit", message)
        return like.text in chain or len(chain) > limits.LIKENESS

    def _sort(self, name: str) -> str:
        entry = self.bundles[name]
        word = entry.definition.word
        if word.text == "rule":
            return "trait" if entry.owner else "rule"
        if word.text in ("kind", "tag", "tactics"):
            return word.text
        if word.text in self.kinds:
            return self.kinds[word.text][-1]
        known = [*self.kinds, "rule", "kind", "tactics"]
        hint = f"To make it a kind, add the line: kind {word.text} like trait"
        if self.what_is(word.text):
            tagged = f"Start with a kind, and put the tag after a comma: KIND {name}, {word.text}:"
            hint = f"{tagged}\n{suggest('', known, 'kinds')}" * (word.text in self.tags)
        self.unknown(word, "kind of declaration", known, "kinds", hint)
        return self.root(likely) if (likely := closest(word.text, self.kinds)) else "trait"

    def _lineage(self, name: str) -> tuple[str, ...]:
        """All whose members this bundle inherits, nearest first, itself included."""
        if name in self.kinds:
            return self.kinds[name]
        chain = self._chain(name)
        if odd := next((each for each in chain if self.sorts[each] != self.sorts[name]), None):
            message = f"{a(self.word(name)).capitalize()} cannot be like {a(self.word(odd))}."
            self.report.error(self.bundles[name].definition.span, "wrong-kind", message)
            chain = (name,)
        return chain + self.kinds.get(self.word(name), ())

    def flagged(self, name: str) -> list[str]:
        """The single words that follow commas in the headers of this bundle's lineage."""
        details = (d for each in self.lineages[name] for d in self.bundles[each].definition.details)
        return [d.names[0].text for d in details if isinstance(d, t.Flag)]

    def traits_called(self, word: str) -> list[str]:
        """The traits and named rules that a name, kind or tag stands for."""
        return [
            name
            for name in self.of_sort("trait", "rule")
            if word in self.lineages[name] or (word in self.tags and word in self.flagged(name))
        ]

    # ------------------------------------------------------------ Stores and events

    def store_key(self, name: str, owner: str) -> str | None:
        """The owner's own store of this name, else the game's, else the only one in any trait."""
        for key in (*(f"{each}.{name}" for each in self.lineages.get(owner, ())), name):
            if key in self.stores:
                return key
        local = self._local_stores.get(name, [])
        return local[0] if len(local) == 1 else None

    def stores_called(self, name: str) -> list[str]:
        return self._local_stores.get(name, [])

    def store_names(self) -> list[str]:
        return list(self._local_stores)

    def _like_resolved(self, name: str) -> Entry:
        chain = [name]
        while like := getattr(self.events[chain[-1]].definition, "like", None):
            peers = [n for n, e in self.events.items() if isinstance(e.definition, t.Event)]
            if like.text not in peers:
                self.unknown(like, "action or event", peers)
                break
            if self._is_cyclic_or_too_long(like, chain):
                break
            chain.append(like.text)
        own = self.events[name].definition
        whole = self.events[chain[-1]].definition
        for each in chain[-2::-1]:
            whole = merged(whole, self.events[each].definition)
        whole = evolve(whole, span=own.span, word=own.word, name=own.name, title=own.title)
        return evolve(self.events[name], definition=evolve(whole, about=own.about))

    def is_event(self, name: str) -> bool:
        return name in self.events or name in LOOP_EVENTS

    def event_word(self, name: str) -> str:
        return self.events[name].definition.word.text if name in self.events else "event"

    def event_names(self, *words: str) -> list[str]:
        """The likeliest to be wanted come first, since a message lists only so many."""
        common = sorted(self.events, key=lambda name: self.event_word(name) != "event")
        every = (*LOOP_EVENTS, *sorted(common, key=lambda name: bool(self.events[name].owner)))
        return [name for name in every if not words or self.event_word(name) in words]

    def event_flags(self, name: str) -> set[str]:
        details = self.events[name].definition.details if name in self.events else ()
        return {d.names[0].text for d in details if isinstance(d, t.Flag)}

    def period(self, name: t.Name) -> str:
        """The event that `per`, `until` or `for` names, perhaps in the plural."""
        found = next((each for each in singulars(name.text) if self.is_event(each)), None)
        if found is None:
            self.unknown(name, "event to count by", self.event_names(), "events")
        return found or "fight"

    def outcomes(self, roll: str) -> list[str]:
        table = self.tables.get(roll)
        if table and isinstance(table.definition, t.Table):
            return list(dict.fromkeys(row.outcome.text for row in table.definition.rows))
        details = self.events[roll].definition.details if roll in self.events else ()
        return ["success", "failure"] if any(isinstance(d, t.Needs) for d in details) else []

    # ------------------------------------------------------------ Messages

    def was_removed_later(self, name: t.Name) -> bool:
        """Whether a later mod removed this name, so that any test for it is false."""
        return self.catalogue.removed.was_removed_later(name)

    def what_is(self, name: str) -> str:
        """What a name means in some other place, for saying why it does not fit in this one."""
        if name in self.tags:
            return "a tag of events"
        for entries in (self.bundles, self.states, self.stores, self.events):
            if name in entries:
                word = entries[name].definition.word.text
                return "a tag of creatures" if word == "tag" else a(word)
        return ""

    def unknown(
        self, name: t.Name, what: str, known: Iterable[str], listing: str = "", hint: str = ""
    ) -> None:
        """Report a name that is not a `what`. `hint` stands in if no likely name is found."""
        if name.text in self.lost or self.report.is_full:
            return
        text, choices = name.text, list(known)
        message = f"There is no {what} called `{text}`."
        if removal := self.catalogue.removed.hint(name):
            hint = removal
        elif other := self.what_is(text):
            message = f"`{text}` is {other}, and {a(what)} belongs here."
            hint = hint or suggest(text, choices, listing)
        elif text in SAID_OTHERWISE:
            hint = SAID_OTHERWISE[text]
        elif text in FORMS:
            message = f"This `{text}` is not written as the language has it."
            hint = f"The usual form is: {FORMS[text]}"
        else:
            found = [suggest(text, choices, listing)]
            hint = "\n".join(filter(None, found if closest(text, choices) else [*found, hint]))
        self.report.error(name.span, "unknown-name", message, hint)


def label_of(definition: t.Definition) -> Label:
    name = definition.name.text
    span = Span(definition.span.source, definition.span.start, definition.name.span.end)
    title = definition.title or title_of(name)
    return Label(definition.word.text, name, title, definition.about, span)
