"""Every name that a game and its mods offer, with what it is and where it is declared."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from attrs import evolve, frozen

from houserule.dsl.checker.declarations import events
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.editor import keyword_help
from houserule.dsl.editor.outline import headings
from houserule.dsl.model.terms import Type
from houserule.dsl.mods.patching import Entry
from houserule.dsl.mods.templates import form_of
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.source import NOWHERE, Span
from houserule.dsl.text.vocabulary import ATTRIBUTES, LOOP_EVENTS, RELATIONS
from houserule.dsl.text.wording import bare


@frozen
class Symbol:
    """`sort` is where it can be used, and `word` is what declares it, which may be a game's own.

    What is built in is declared NOWHERE. `key` tells apart several of one name: `spider.bite`.
    """

    name: str
    sort: str
    word: str
    about: str = ""
    span: Span = NOWHERE
    owner: str = ""
    key: str = ""

    def is_at(self, span: Span) -> bool:
        return (self.span.source.path, self.span.start) == (span.source.path, span.start)


def built_in(
    sort: str, abouts: Mapping[str, str], only: Iterable[str] | None = None
) -> list[Symbol]:
    names = abouts if only is None else only
    return [Symbol(name, sort, sort, abouts.get(name, "")) for name in names]


class Index:
    """`layers` finds the games and the mods that a header could name, which is slow."""

    def __init__(self, names: Names, layers: Callable[[], Iterable[Symbol]] = tuple) -> None:
        self.names = names
        self._layers = layers

    @cached_property
    def declared(self) -> tuple[Symbol, ...]:
        parsed = list(self._parsed())
        return (
            *parsed,
            *self._lost({each.name for each in parsed}),
            *built_in("event", LOOP_EVENTS),
            *built_in("attribute", ATTRIBUTES),
            *built_in("relation", RELATIONS),
            *built_in("function", keyword_help.FUNCTIONS),
        )

    def of(self, *sorts: str) -> list[Symbol]:
        """In the order of the sorts, and within each, the game's own before those of one trait."""
        among = self._layers() if {"game", "mod"} & {*sorts} else self.declared
        found = [each for each in among if each.sort in sorts]
        return sorted(found, key=lambda each: (sorts.index(each.sort), bool(each.owner)))

    def sorts_of(self, name: str) -> set[str]:
        return {each.sort for each in self.declared if each.name == name}

    def fields(self, event: str) -> list[Symbol]:
        """What can be given to an event or a roll as it starts."""
        event = event if event in self.names.events else self.names.event_key(event, "")
        if event not in self.names.events:
            return []
        definition = self.names.events[event].definition
        names = [detail.name for detail in definition.details if isinstance(detail, t.Field)]
        names = [*filter(None, [getattr(definition, "amount", None)]), *names]
        about = f"A field of `{bare(event)}`."
        return [Symbol(name.text, "field", "field", about, name.span, event) for name in names]

    def seen_in(self, event: str, owner: str) -> list[Symbol]:
        """What a rule on an event can name without saying whose it is."""
        fields = self.fields(event)
        seen = self.types_in(event, owner)
        others = [name for name in seen if all(name != each.name for each in fields)]
        others += ["matches", "advantage"] * ("faces" in seen) + ["single"] * ("target" in seen)
        others += ["needs"] * self.has_target_number(event)
        return [*fields, *built_in("value", keyword_help.VALUES, others)]

    def types_in(self, event: str, owner: str) -> dict[str, Type]:
        seen = events.rule_scope(Scope(self.names, owner), event, "after").locals
        return {name: term.type for name, term in seen.items()}

    def has_target_number(self, roll: str) -> bool:
        return "success" in self.names.outcomes(roll) and roll not in self.names.tables

    def is_template(self, name: str) -> bool:
        return name in self.names.bundles and bool(self.names.bundles[name].definition.parameters)

    def _parsed(self) -> Iterator[Symbol]:
        names = self.names
        for name, entry in names.bundles.items():
            if self.is_template(name):
                yield from _template(entry)
                continue
            if names.is_instance(name):
                continue
            sort = names.sorts[name]
            sort = (
                f"{names.root(name)} kind" if sort == "kind" else "mark" if sort == "tag" else sort
            )
            yield _symbol(entry, sort)
            for member in getattr(entry.definition, "members", ()):
                if isinstance(member, t.Pick):
                    about = f"A choice that `{name}` makes."
                    yield Symbol(member.name.text, "pick", "pick", about, member.name.span, name)
        for holder, entry in (*names.bundles.items(), *names.events.items()):
            yield from _choices(holder, entry.definition)
        for entries in (names.states, names.stores, names.events, names.tags):
            # The action of an instance has no name of its own: its template stands for it.
            named = (e for e in entries.values() if not e.definition.name.text.endswith(")"))
            yield from (_symbol(each, each.definition.word.text) for each in named)
        for roll, entry in names.tables.items():
            yield _symbol(entry, "table")
            for row in getattr(entry.definition, "rows", ()):
                if row.outcome.text.isidentifier():
                    about = f"An outcome of `{roll}`: {row.span.text}"
                    yield Symbol(
                        row.outcome.text, "outcome", "outcome", about, row.outcome.span, roll
                    )

    def _lost(self, known: set[str]) -> Iterator[Symbol]:
        """What is declared on a line that cannot be parsed just now, or under one."""
        names = self.names
        files = [
            file for layer in names.catalogue.layers for file in layer.files if file.lost_names
        ]
        for heading in (each for file in files for each in headings(file.source)):
            if heading.name in names.lost - known and not heading.is_patch:
                word = "tag" if heading.word == "tags" else heading.word
                sort = names.root(word) if word in names.kinds else word
                yield Symbol(heading.name, sort, word, heading.placed.line.about, heading.span)


def _choices(holder: str, definition: t.Definition) -> Iterator[Symbol]:
    rules = (each for each in getattr(definition, "members", ()) if isinstance(each, t.Hook))
    for detail in (*definition.details, *(each for rule in rules for each in rule.details)):
        if isinstance(detail, t.Field) and isinstance(detail.value, t.Choice):
            about = f"A choice in `{holder}`: {' '.join(detail.value.span.text.split())}"
            yield Symbol(detail.name.text, "choice", "choice", about, detail.name.span, holder)


def _symbol(entry: Entry, sort: str) -> Symbol:
    definition = entry.definition
    name = definition.name
    word, owner = definition.word.text, entry.owner
    owner = bare(owner) if owner.endswith(")") else owner
    return Symbol(bare(name.text), sort, word, definition.about, name.span, owner, name.text)


def _template(entry: Entry) -> Iterator[Symbol]:
    """The checker knows it as a kind of trait, but it is used like a trait or an action."""
    definition = entry.definition
    word = name_of(definition.word.span.text)
    about = f"{definition.about} It is written `{form_of(definition)}`.".strip()
    symbol = evolve(_symbol(entry, "trait"), word=word, about=about)
    yield symbol
    if word == "action":
        yield evolve(symbol, sort="action")
