"""What the book says of each thing in a game, and what house rules have done to it.

The game is read once without mods, and again after each. So a mod is credited with all that it
alters, however it comes about.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal

from attrs import evolve, frozen

from houserule.api.excerpts import comment_above
from houserule.api.game import Game, rules_in, sources_in
from houserule.api.listing import Thing, is_from_template, things_in
from houserule.api.origins import names_for_mods, parts_of
from houserule.api.showing import Reading, as_declared, losses_of, stats_of
from houserule.api.stages import Stage, mods_by_file, stages_of
from houserule.dsl.english import outdated, stat_block
from houserule.dsl.english.as_written import shape
from houserule.dsl.english.naming import Glossary
from houserule.dsl.model.declarations import Bundle, Change, Event, Label, Store
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.wording import bare

Key = tuple[str, str]
Verb = Literal["added", "changed", "removed", "vetoed", "approved"]

# The odds and the story are the program's. A ruling is marked on what it is about.
_LEFT_OUT = ("tell", "report", "approve", "veto")
_WORDS = {"table": "roll", "tag of creatures": "tag"}


@frozen
class Mark:
    """Only a veto can be without a `mod`. `why` is the comment above the line that does it."""

    verb: Verb
    mod: Label | None
    why: str = ""


@frozen(eq=False)
class Article:
    """`before` is how it read at first, if mods have changed it. `losses` are what it said then.

    `place` is the file and line that first declared it. `parts` has the description of each of its
    actions, by title, and `traits` are those that a creature starts with.
    """

    key: Key
    thing: Thing
    reading: Reading
    place: tuple[str, int]
    marks: tuple[Mark, ...] = ()
    before: Reading | None = None
    losses: Sequence[outdated.Loss] = ()
    parts: Mapping[str, str] = {}
    traits: tuple[Article, ...] = ()

    @property
    def bundle(self) -> Bundle | None:
        return self.thing.node if isinstance(self.thing.node, Bundle) else None

    @property
    def is_creature(self) -> bool:
        return self.bundle is not None and self.bundle.sort == Sort.CREATURE

    @property
    def is_card(self) -> bool:
        return self.bundle is not None and self.bundle.sort in (Sort.CREATURE, Sort.TRAIT)

    @property
    def is_out(self) -> bool:
        """Whether it is no longer to be played with."""
        return any(mark.verb in ("removed", "vetoed") for mark in self.marks)


def articles_of(game: Game) -> list[Article]:
    """Everything in the game, and all that its mods have taken out."""
    editions = [_Edition(stage) for stage in stages_of(game)]
    now, authors = editions[-1], mods_by_file(game)
    marked = {key: _marked(editions, authors, key) for key in now.articles}
    by_name = {each.thing.entry.name: each for each in marked.values() if each.bundle}
    held = {name for each in now.ruleset.of_sort(Sort.CREATURE) for name in each.has}
    found = []
    for article in marked.values():
        entry = article.thing.entry
        traits = (by_name[each.entry.name] for each in article.reading.traits)
        # A creature's card has its `resist(fire)` in full, and the template has an entry.
        if not (is_from_template(entry) and entry.name in held):
            found.append(evolve(article, traits=tuple(traits)))
    for key, old in editions[0].articles.items():
        # A part that was removed along with its creature gets no mark of its own.
        removals = [c for c in now.ruleset.changes if c.verb == "remove" and _key_of(c) == key]
        if removals and key not in now.articles:
            found.append(evolve(old, marks=tuple(now.mark("removed", c) for c in removals)))
    return found


def _key_of(change: Change) -> Key:
    return _WORDS.get(change.word, change.word), change.name


class _Edition:
    """The articles of the game at one stage, with no marks yet."""

    def __init__(self, stage: Stage) -> None:
        self.game, self.mods = stage.game, stage.mods
        self.ruleset = rules_in(stage.game)
        self.glossary = Glossary(self.ruleset, for_players=True)
        self.things = {thing.node: thing for thing in things_in(self.ruleset) if thing.node}
        self.articles = {each.key: each for each in self._articles()}

    def _articles(self) -> Iterator[Article]:
        files = {source.path: source for source in sources_in(self.game)}
        for thing in things_in(self.ruleset):
            entry, node = thing.entry, thing.node
            word = entry.name if thing.group == "settings" else _WORDS.get(entry.word, entry.word)
            # What is written inside a trait is read with it, and what is built in has its own page.
            is_part = entry.owner and isinstance(node, Event | Store)
            is_hidden = isinstance(node, Bundle) and entry.name in self.glossary.hidden
            if is_part or is_hidden or word in _LEFT_OUT:
                continue
            reading = as_declared(self.game, thing, self.glossary)
            if not reading.sources:
                continue
            source, about = reading.sources[0], entry.about
            if thing.group == "settings":
                about = comment_above(files[source.file], source.line) or about
            elif word == "criteria":
                # Its description is about the trials, which players need not know.
                about = ""
            thing = evolve(thing, entry=evolve(entry, about=about))
            reading = evolve(reading, entry=thing.entry)
            if word != "criteria" or any(each.topic != "trial" for each in reading.rules):
                yield Article((word, entry.name), thing, reading, (source.file, source.line))

    def mark(self, verb: Verb, change: Change) -> Mark:
        (mod,) = (each for each in self.ruleset.mods if each.name == change.layer)
        return Mark(verb, mod, comment_above(change.span.source, change.span.line))

    def changes(self, article: Article) -> list[Change]:
        """What this stage's mods do to it by name: to itself, its table or template, or a part."""
        keys = names_for_mods(self.ruleset, article.key[1]) if article.bundle else set()
        keys.add(article.key)
        layers = {mod.name for mod in self.mods}
        own = (each for each in self.ruleset.changes if each.layer in layers)
        return [c for c in own if c.verb in ("change", "replace") and _key_of(c) in keys]

    def model(self, article: Article) -> object:
        """Its rules as the engine has them. Its words can also move with those of other things."""
        family = article.bundle.family if article.bundle else ()
        own = (n for n in family if n == family[0] or self.ruleset.bundles[n].sort != Sort.KIND)
        rules, stores = self.ruleset.rules_of, self.ruleset.stores_of
        inside = ((*rules.get(name, ()), *stores.get(name, ())) for name in own)
        return shape((article.thing.node, *inside))

    def stats(self, article: Article, like: _Edition) -> dict[str, str]:
        """Its values for the stats that the other edition shows of it, under their titles there."""
        bundle, other = article.bundle, like.articles[article.key].bundle
        keys = stat_block.shown(like.ruleset, other) if other and article.is_creature else []
        cells = ((k, stats_of(self.glossary, bundle, [k])) for k in keys if bundle)
        return {like.ruleset.title(key): value for key, found in cells for _, value in found}


def _marked(editions: Sequence[_Edition], authors: Mapping[str, Label], key: Key) -> Article:
    having = [each for each in editions if key in each.articles]
    first, last = having[0], having[-1]
    oldest, article = first.articles[key], last.articles[key]
    author = authors.get(oldest.place[0])
    changes = [last.mark("changed", each) for each in first.changes(oldest)]
    changes = [mark for mark in changes if mark.mod is not author]
    for old, new in pairwise(having):
        changes += _changes_between(old, new, authors, key)
    marks = [*[Mark("added", author)] * bool(author), *changes, *_ruling(last, authors, article)]
    stats = tuple(first.stats(oldest, like=last).items())
    before = evolve(oldest.reading, stats=stats) if changes else None
    losses = losses_of(last.game, article.thing, article.reading, last.glossary)
    entry = evolve(article.thing.entry, about=_description(last, article.thing, losses))
    return evolve(
        article,
        reading=evolve(article.reading, entry=entry),
        place=oldest.place,
        marks=tuple(dict.fromkeys(marks)),
        before=before,
        losses=losses,
        parts=dict(_part_descriptions(last, article)),
    )


def _changes_between(
    old: _Edition, new: _Edition, authors: Mapping[str, Label], key: Key
) -> list[Mark]:
    was, now = old.articles[key], new.articles[key]
    if named := new.changes(now):
        return [new.mark("changed", each) for each in named]
    if was.place[0] != now.place[0]:
        return [Mark("changed", authors.get(now.place[0]))]
    is_reworded = _wording(was.reading) != _wording(now.reading)
    differs = is_reworded and old.model(was) != new.model(now)
    differs = differs or not old.stats(was, like=new).items() <= dict(now.reading.stats).items()
    return [Mark("changed", mod) for mod in new.mods if differs]


def _wording(reading: Reading) -> object:
    rules = [each for each in reading.rules if each.topic not in ("pointer", "veto")]
    return rules, reading.picks, reading.tags, [each.entry.name for each in reading.traits]


def _ruling(edition: _Edition, authors: Mapping[str, Label], article: Article) -> Iterator[Mark]:
    if article.bundle and (ruling := edition.ruleset.rulings.get(article.thing.entry.name)):
        verb: Verb = "vetoed" if ruling.word == "veto" else "approved"
        author = authors.get(ruling.span.source.path)
        # What the game approves of its own only matters to the judge.
        if author or verb == "vetoed":
            yield Mark(verb, author, ruling.title)


def _description(edition: _Edition, thing: Thing, losses: Sequence[outdated.Loss]) -> str:
    """The comment above a `replace` is the reason for it, and the mark has that."""
    entry = thing.entry
    word = entry.name if thing.group == "settings" else entry.word
    key = "replace", word, bare(entry.name)
    is_replaced = any((c.verb, c.word, c.name) == key for c in edition.ruleset.changes)
    return "" if is_replaced else outdated.marked(entry.about, losses)


def _part_descriptions(edition: _Edition, article: Article) -> Iterator[tuple[str, str]]:
    for part in parts_of(edition.ruleset, article.key[1]) if article.bundle else ():
        if isinstance(part, Event) and part.label.about:
            thing = edition.things[part]
            reading = as_declared(edition.game, thing, edition.glossary)
            losses = losses_of(edition.game, thing, reading, edition.glossary)
            yield part.label.title, _description(edition, thing, losses)
