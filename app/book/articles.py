"""What the book says of each thing in a game, and what house rules have done to it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from attrs import evolve, frozen

from houserule.api.excerpts import comment_above
from houserule.api.game import Game, layers_in, rules_in, sources_in
from houserule.api.listing import Thing, is_from_template, things_in
from houserule.api.loading import ruleset_of
from houserule.api.showing import Reading, reading_of, sources_of
from houserule.dsl.english.naming import Glossary
from houserule.dsl.model.declarations import Bundle, Change, Event, Label, Ruleset, Store
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.diagnostics import RulesError
from houserule.dsl.text.wording import title_of

Key = tuple[str, str]
Verb = Literal["added", "changed", "removed"]

# The odds and the story are the program's, and have no place at a table.
_NOT_RULES = ("tell", "report")
_WORDS = {"table": "roll", "tag of creatures": "tag"}


@frozen
class Mark:
    """`why` is the comment above the line that does it, unless the description says the same."""

    verb: Verb
    mod: Label
    why: str = ""


@frozen(eq=False)
class Article:
    """`before` is how the game has it without mods, if they have changed it.

    `place` is the file and line that first declared it.
    """

    key: Key
    thing: Thing
    reading: Reading
    place: tuple[str, int]
    marks: tuple[Mark, ...] = ()
    before: Reading | None = None
    is_removed: bool = False

    @property
    def bundle(self) -> Bundle | None:
        return self.thing.node if isinstance(self.thing.node, Bundle) else None

    @property
    def is_creature(self) -> bool:
        return self.bundle is not None and self.bundle.sort == Sort.CREATURE

    @property
    def is_card(self) -> bool:
        return self.bundle is not None and self.bundle.sort in (Sort.CREATURE, Sort.TRAIT)


def articles_of(game: Game) -> list[Article]:
    """Everything in the game, and all that its mods have taken out."""
    now, plain = _articles(game), _without_mods(game)
    before = _articles(plain) if plain else {}
    marking = _Marking(game)
    found = []
    for key, article in now.items():
        old = before.get(key)
        marks = marking.marks(article, old)
        was = old.reading if old and marks else None
        found.append(evolve(article, marks=marks, place=(old or article).place, before=was))
    for key, old in before.items():
        if key not in now and (marks := marking.removal(old, plain)):
            found.append(evolve(old, marks=marks, is_removed=True))
    return found


def mods_by_file(game: Game) -> dict[str, Label]:
    paths = [[source.path for source in layer.sources] for layer in layers_in(game)[1:]]
    mods = rules_in(game).mods
    return {p: mod for mod in mods for own in paths if mod.span.source.path in own for p in own}


def _without_mods(game: Game) -> Game | None:
    """None if it has no mods, or if it is not whole without them."""
    own = layers_in(game)[:1]
    with suppress(RulesError):
        return Game(ruleset_of(own), own) if game.mods else None
    return None


def _articles(game: Game) -> dict[Key, Article]:
    glossary = Glossary(rules_in(game), narration=False)
    files = {source.path: source for source in sources_in(game)}
    held = {name for each in rules_in(game).of_sort(Sort.CREATURE) for name in each.has}
    found = {}
    for thing in things_in(rules_in(game)):
        entry, node = thing.entry, thing.node
        # A creature's card has its `resist(fire)` in full, and the template has an entry.
        if is_from_template(entry) and entry.name in held:
            continue
        word = entry.name if thing.group == "settings" else _WORDS.get(entry.word, entry.word)
        # What is written inside a trait is read with it, and what is built in has its own page.
        is_part = entry.owner and isinstance(node, Event | Store)
        source = next(sources_of(game, thing), None)
        if source and not is_part and word not in _NOT_RULES:
            key, reading = (word, entry.name), reading_of(game, thing, glossary)
            if thing.group == "settings":
                about = comment_above(files[source.file], source.line) or entry.about
                reading = evolve(reading, entry=evolve(entry, about=about))
            if word == "criteria" and all(each.topic == "trial" for each in reading.rules):
                continue
            found[key] = Article(key, thing, reading, (source.file, source.line))
    return found


class _Marking:
    def __init__(self, game: Game) -> None:
        self._ruleset = ruleset = rules_in(game)
        self._mods = {mod.name: mod for mod in ruleset.mods}
        self._by_file = mods_by_file(game)

    def marks(self, article: Article, old: Article | None) -> tuple[Mark, ...]:
        author = self._by_file.get(article.place[0])
        marks = [Mark("changed" if old else "added", author)] if author else []
        changes = list(self._changes(article.key, self._ruleset))
        if old and _differs(article.reading, old.reading):
            changes += self._reaching(article, old)
        for change in changes:
            mark = self._mark("changed", change)
            if mark.mod is not author:
                is_own = change.name == article.key[1] and mark.why != article.reading.entry.about
                marks.append(mark if is_own else Mark(mark.verb, mark.mod))
        return tuple(dict.fromkeys(marks))

    def removal(self, old: Article, plain: Game | None) -> tuple[Mark, ...]:
        """A part that was removed along with its creature gets no mark of its own."""
        changes = self._changes(old.key, rules_in(plain)) if plain else ()
        removals = (self._mark("removed", c) for c in changes if c.verb == "remove")
        return tuple(dict.fromkeys(removals))

    def _mark(self, verb: Verb, change: Change) -> Mark:
        why = comment_above(change.span.source, change.span.line)
        return Mark(verb, self._mods[change.layer], why)

    def _changes(self, key: Key, ruleset: Ruleset) -> Iterator[Change]:
        """Those to a thing itself, to its table, and to what is written inside it."""
        inside = (*ruleset.stores_of.get(key[1], ()), *ruleset.rules_of.get(key[1], ()))
        holds = key[1] in ruleset.bundles and ruleset.bundles[key[1]].label.word == key[0]
        parts = {
            (x.label.word, x.label.name) for x in inside if holds and isinstance(x, Store | Event)
        }
        for change in self._ruleset.changes:
            changed = _WORDS.get(change.word, change.word), change.name
            if changed == key or (changed in parts and change.verb != "add"):
                yield change

    def _reaching(self, article: Article, old: Article) -> Iterator[Change]:
        """The changes to other things that have made this one differ."""
        was = old.bundle
        now = dict(article.reading.stats)
        stats = {title for title, value in old.reading.stats if now.get(title) != value}
        related = {
            store.key for store in self._ruleset.stores.values() if store.label.title in stats
        }
        related |= {*was.family[1:]} if was else set()
        held = {*was.has, *(name for pick in was.picks for name in pick.options)} if was else set()
        owned = {each.text.rstrip(":") for each in old.reading.rules if each.topic == "part"}
        for change in self._ruleset.changes:
            is_gone = change.verb == "remove" and (
                change.name in held or title_of(change.name) in owned
            )
            if change.word not in _NOT_RULES and (is_gone or change.name in related):
                yield change


def _differs(now: Reading, before: Reading) -> bool:
    def parts(reading: Reading) -> object:
        rules = [each for each in reading.rules if each.topic != "pointer"]
        return rules, reading.picks, reading.tags, [each.entry.name for each in reading.traits]

    stats = dict(now.stats)
    return parts(now) != parts(before) or any(stats.get(k) != v for k, v in before.stats)
