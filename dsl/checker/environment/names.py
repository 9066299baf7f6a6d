"""Every name that the layers declare, and what sort of thing each one is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from attrs import Factory, define, evolve

from houserule.dsl.model.declarations import Bundle, Field, Label, Lineup, Store
from houserule.dsl.model.lineup import MissingInstanceError, lineup_at
from houserule.dsl.model.terms import Type
from houserule.dsl.mods.merging import merged
from houserule.dsl.mods.patching import Catalogue, Entry
from houserule.dsl.mods.templates import form_of
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import Report, UsageError
from houserule.dsl.text.source import Source, Span
from houserule.dsl.text.vocabulary import FORMS, LOOP_EVENTS, SAID_OTHERWISE, YIELDING_EVENTS
from houserule.dsl.text.wording import a, bare, closest, singulars, suggest, title_of

ROOTS = ("creature", "trait")


@define
class Revisions:
    """What one pass of the checker has found that the next must know from the start."""

    # By where it is declared: a stat or field that is given more than the type it starts as holds.
    types: dict[tuple[Source, int], Type] = Factory(dict)
    # The traits that only a line-up makes from parameters, and where it does.
    instances: dict[str, Span] = Factory(dict)

    def __len__(self) -> int:
        return len(self.types) + len(self.instances)


class Names:
    def __init__(self, catalogue: Catalogue, report: Report, revisions: Revisions) -> None:
        self.report, self.revisions = report, revisions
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
        self._events_called: dict[str, list[str]] = {}
        for key in self.events:
            self._events_called.setdefault(bare(key), []).append(key)
        self._made_from: dict[str, list[str]] = {}
        for key in self.events:
            for template in self.templates_of(key):
                self._made_from.setdefault(template, []).append(key)
        self._traits_named: dict[str, list[str]] = {}
        for key in (key for key, entry in self.bundles.items() if entry.owner):
            self._traits_named.setdefault(bare(key), []).append(key)
        # The optional parts that rules read of each roll, and how many bodies wait in each bundle.
        self.parts_read: dict[str, set[str]] = {}
        self.waits: dict[str, int] = {}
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
        templates = tuple(bare(each) for each in chain if self.is_instance(each))
        return chain + templates + self.kinds.get(self.word(name), ())

    def is_instance(self, name: str) -> bool:
        return name.endswith(")") and not self.bundles[name].owner

    def traits_named(self, name: str) -> list[str]:
        """The trait of this name, and any that other creatures have of their own."""
        return self._traits_named.get(name, [name]) if name == bare(name) else [name]

    def flagged(self, name: str) -> list[str]:
        """The single words that follow commas in the headers of this bundle's lineage."""
        details = (d for each in self.lineages[name] for d in self.bundles[each].definition.details)
        return [d.names[0].text for d in details if isinstance(d, t.Flag)]

    def traits_called(self, word: str) -> list[str]:
        """The traits and named rules that a name, kind or tag stands for."""
        return [
            name
            for name in self.of_sort("trait", "rule")
            if any(each in self.lineages[name] for each in self.traits_named(word))
            or (word in self.tags and word in self.flagged(name))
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

    def events_called(self, name: str, owner: str = "") -> list[str]:
        """Of those that several creatures or traits each have under one name, all that it can mean.

        In a bundle that has one, that is its own, and before it any that its heirs have instead.
        """
        keys = (
            [name]
            if name in self.events and "(" in name
            else self._events_called.get(bare(name), [])
        )
        if len(keys) < 2:
            return keys
        homes = {key: self._outward(self.events[key].owner) for key in keys}
        family = [each for outer in self._outward(owner) for each in self.lineages[outer]]
        own = next((key for each in family for key in keys if each in homes[key]), None)
        if own:
            heirs = {n for n, line in self.lineages.items() if owner in line[1:]}
            keys = [key for key in keys if key == own or heirs.intersection(homes[key])]
        return sorted(keys, key=lambda key: -len(self.lineages.get(self.events[key].owner, ())))

    def templates_of(self, event: str) -> tuple[str, ...]:
        """The actions with parameters that this one is made from, under a name of its own."""
        return getattr(self.events[event].definition, "made_from", ())

    def events_meant(self, name: str, owner: str = "") -> list[str]:
        """What a rule that names an event is about: also every action that is made from it."""
        called = self.events_called(name, owner)
        return called + [key for key in self._made_from.get(name, ()) if key not in called]

    def is_meant(self, name: str) -> bool:
        return self.is_event(name) or name in self._made_from

    def is_action(self, name: str) -> bool:
        return self.event_word(name) == "action" or name in self._made_from

    def event_key(self, name: str, owner: str) -> str:
        """The one that a name means here, or the name itself if there is none."""
        return [name, *self.events_called(name, owner)][-1]

    def _outward(self, owner: str) -> list[str]:
        """A bundle, and those that it is written in."""
        return [owner, *self._outward(self.bundles[owner].owner)] if owner in self.bundles else []

    def replaced_in(self, action: str) -> tuple[str, ...]:
        owner = self.events[action].owner
        others = (self.events[key].owner for key in self._events_called[bare(action)])
        return tuple(each for each in others if owner and owner in self.lineages.get(each, ())[1:])

    def retype(self, declared: t.Name, type: Type, used_at: Span) -> bool:
        """Have the next pass give a stat or field another type. A mod cannot, for the game's."""
        is_anothers = self.catalogue.removed.is_beneath(declared.span, used_at)
        if is_anothers or not declared.span.source.text:
            return False
        self.revisions.types[declared.span.source, declared.span.start] = type
        return True

    def retyped(self, declared: t.Name) -> Type | None:
        return self.revisions.types.get((declared.span.source, declared.span.start))

    def lineup(
        self, bundles: Mapping[str, Bundle], stores: Mapping[str, Store], span: Span
    ) -> Lineup:
        try:
            return lineup_at(bundles, stores, span)
        except MissingInstanceError as error:
            if error.name in self.revisions.instances and self.report.failed:
                raise UsageError(()) from None
            self.revisions.instances[error.name] = error.span
            raise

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
        return name in self.events or name in LOOP_EVENTS or name in self._events_called

    def is_built_in(self, event: str) -> bool:
        return event in LOOP_EVENTS and not (event in YIELDING_EVENTS and event in self.events)

    def event_word(self, name: str) -> str:
        key = name if name in self.events else self.event_key(name, "")
        return self.events[key].definition.word.text if key in self.events else "event"

    def event_names(self, *words: str) -> list[str]:
        """The likeliest to be wanted come first, since a message lists only so many."""
        common = sorted(self.events, key=lambda name: self.event_word(name) != "event")
        first = (name for name in LOOP_EVENTS if name not in YIELDING_EVENTS)
        own = sorted(common, key=lambda name: bool(self.events[name].owner))
        every = (*first, *own, *YIELDING_EVENTS)
        fitting = (name for name in every if not words or self.event_word(name) in words)
        return list(dict.fromkeys(map(bare, fitting)))

    def event_flags(self, name: str) -> set[str]:
        details = self.events[name].definition.details if name in self.events else ()
        return {d.names[0].text for d in details if isinstance(d, t.Flag)}

    def period(self, name: t.Name, owner: str = "") -> str:
        """The event that `per`, `until` or `for` names, perhaps in the plural."""
        found = next((each for each in singulars(name.text) if self.is_event(each)), None)
        if any(each in self._made_from for each in singulars(name.text)):
            message = f"Several actions can be made from `{name.text}`, each with its own name."
            self.report.error(name.span, "ambiguous", message, "Count by `act` instead.")
        elif found is None:
            self.unknown(name, "event to count by", self.event_names(), "events")
        elif len(self.events_called(found, owner)) > 1 and found == bare(found):
            own = self.event_key(found, owner)
            if self.events[own].owner not in self.lineages.get(owner, ()):
                message = f"Several creatures or traits each have their own `{found}`."
                self.report.error(name.span, "ambiguous", message, "Count by `act` instead.")
        return self.event_key(found, owner) if found else "fight"

    def valued_rows(self, table: str) -> list[t.Row]:
        """The rows of a table that gives numbers or dice, from the lowest."""
        rows = getattr(self.tables[table].definition, "rows", ()) if table in self.tables else ()
        return sorted((row for row in rows if row.value), key=lambda row: row.low)

    def outcomes(self, roll: str) -> list[str]:
        table = self.tables.get(roll)
        if table and isinstance(table.definition, t.Table):
            named = (row.outcome.text for row in table.definition.rows if not row.value)
            return list(dict.fromkeys(named))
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
        if name in self.bundles and self.bundles[name].definition.parameters:
            return f"written with values, as in `{form_of(self.bundles[name].definition)}`"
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
    title = definition.title or title_of(bare(name))
    return Label(definition.word.text, name, title, definition.about, span)
