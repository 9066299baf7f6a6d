"""What can be said of a draft at once: its colours, its faults, and what it means."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from attrs import frozen

from houserule.api.files import find_layers
from houserule.api.game import Game, check, load
from houserule.api.highlighting import highlight
from houserule.api.listing import Entry, Group, contents, things_in
from houserule.api.showing import Reading, describe
from houserule.dsl.diagnostics import Diagnostic, HouseruleError, RulesError, UsageError
from houserule.dsl.english.phrases import Passage
from houserule.dsl.model import Label
from houserule.dsl.wording import title_of
from houserule.web.work.draft import Draft, own
from houserule.web.work.lineups import Roster, roster_of
from houserule.web.work.worker import tell


@frozen
class Review:
    """Without a `roster` the rules are faulty. `stamp` changes when any of their files does.

    `is_part` is whether the file is part of the game or of a mod, and not laid on top of them.
    """

    diagnostics: tuple[Diagnostic, ...]
    readings: tuple[Reading, ...] = ()
    roster: Roster | None = None
    stamp: tuple[str, ...] = ()
    is_part: bool = False


def review(draft: Draft) -> Review:
    """Tells the colours first, since they are ready sooner."""
    tell(highlight(draft.text))
    try:
        with draft.in_place() as mods:
            found = check(draft.game, mods)
            if mods and own(draft.name) not in mods:
                # With mods, only their tests are checked, and this file may be the game's.
                found = tuple(dict.fromkeys((*found, *check(draft.game))))
            if any(each.severity == "error" for each in found):
                return Review(found)
            game = load(draft.game, mods)
    except RulesError as error:
        return Review(error.diagnostics)
    stamp = tuple(source.text for layer in game._found for source in layer.sources)
    readings, roster = tuple(_readings(game, draft.path)), roster_of(game, draft.path)
    return Review(found, readings, roster, stamp, own(draft.name) not in mods)


def _readings(game: Game, path: str) -> Iterator[Reading]:
    """Of all that the file declares or changes, in the file's order."""
    ruleset = game._ruleset
    places: dict[tuple[str, str], int] = {}
    gone = set()
    for thing in things_in(ruleset):
        node = thing.node or ruleset.tags.get(thing.entry.name)
        label = node if node is None or isinstance(node, Label) else node.label
        if label and label.span.source.path == path and not thing.entry.owner:
            places[thing.entry.word, thing.entry.name] = label.span.start
    for change in ruleset.changes:
        if change.span.source.path == path and change.verb in ("change", "replace", "remove"):
            places.setdefault((change.word, change.name), change.span.start)
            gone |= {(change.word, change.name)} if change.verb == "remove" else set()
    seen = set()
    for word, name in sorted(places, key=places.__getitem__):
        if (word, name) in gone:
            entry = Entry(name, word, title_of(name), "")
            yield Reading(entry, (Passage("It is taken out of the game."),), ())
            continue
        for reading in _described(game, name or word, word):
            if reading.entry not in seen:
                seen.add(reading.entry)
                yield reading


def _described(game: Game, name: str, word: str) -> list[Reading]:
    """A table or a `tell` has no reading of its own, and is read with its event."""
    with suppress(UsageError):
        named = [each for each in describe(game, name) if each.entry.name == name]
        return [each for each in named if each.entry.word == word] or named
    return []


def _usable(draft: Draft) -> Game:
    """Looking things up matters most while the draft is still faulty."""
    try:
        return draft.loaded()
    except HouseruleError:
        if baseline := draft.baseline():
            return baseline[0]
        raise


def reference(draft: Draft) -> tuple[Group, ...]:
    return contents(_usable(draft))


def look_up(draft: Draft, entry: Entry) -> list[Reading]:
    return _described(_usable(draft), entry.owner or entry.name, entry.word)


def source_of(draft: Draft, path: str) -> str:
    """The text of one of the files that the game is made of, and of no other."""
    with draft.in_place() as mods:
        for layer in find_layers(draft.game, mods):
            for source in layer.sources:
                if source.path == path:
                    return source.text
    raise UsageError(f"`{path}` is not one of this game's files.")
