"""What can be said of a draft at once: its colours, its faults, and what it means."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from houserule.api.editing.completion import completions_in
from houserule.api.files import Found, RuleText, find_layers
from houserule.api.game import Game, layers_in, rules_in, sources_in
from houserule.api.highlighting import highlight
from houserule.api.listing import Entry, Group, Thing, contents, label_of, things_in
from houserule.api.showing import Reading, reading_of, up_to_date
from houserule.dsl.english.naming import Glossary
from houserule.dsl.english.phrases import Passage
from houserule.dsl.text.diagnostics import Diagnostic, HouseruleError, RulesError, UsageError
from houserule.dsl.text.wording import title_of
from houserule.web.work.choices import Choices, choices
from houserule.web.work.draft import Draft, own
from houserule.web.work.lineups import Roster, roster_of
from houserule.web.work.suggestion import Suggester
from houserule.web.work.worker import tell

# This is done at every pause in the typing, and a file may hold a whole game.
_MOST_READINGS = 40
_REMOVED = "removed"


@frozen
class Review:
    """Without a `roster` the rules are faulty. `stamp` changes when any of their files does.

    `files` are all that the rules are read from. `is_part` is whether the draft is part of the
    game or of a mod, and not laid on top of them.
    """

    diagnostics: tuple[Diagnostic, ...]
    files: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()
    unread: int = 0
    roster: Roster | None = None
    stamp: tuple[str, ...] = ()
    is_part: bool = False


def examine(draft: Draft) -> tuple[Choices, Review]:
    """With the game and mods that its text now gives it. Tells the colours, which come sooner."""
    tell(highlight(draft.text))
    found = choices(draft.name, draft.text, draft.game)
    return found, Review((found.fault,)) if found.fault else review(found.draft)


def review(draft: Draft) -> Review:
    try:
        game = draft.checked()
    except RulesError as error:
        # The mend for an error may lie unsaved in another file.
        with suppress(HouseruleError), draft.in_place() as mods:
            return Review(error.diagnostics, _files_in(find_layers(draft.game, mods)))
        return Review(error.diagnostics)
    glossary, things = Glossary(rules_in(game)), _declared(game, draft.path)
    return Review(
        game.warnings,
        _files_in(layers_in(game)),
        tuple(_reading(game, glossary, each) for each in things[:_MOST_READINGS]),
        len(things[_MOST_READINGS:]),
        roster_of(rules_in(game), Suggester(rules_in(game), draft.path).is_own),
        tuple(source.text for source in sources_in(game)),
        layers_in(game)[draft.place_in(layers_in(game))].home != Path(draft.name)
        or draft.game == own(draft.name),
    )


def _files_in(layers: Iterable[Found]) -> tuple[str, ...]:
    return tuple(Path(source.path).as_posix() for layer in layers for source in layer.sources)


def _declared(game: Game, path: str) -> list[Thing]:
    """All that the file declares, changes or removes, in the file's order."""
    ruleset = rules_in(game)
    things = [each for each in things_in(ruleset) if each.entry.owner != each.entry.name]
    places: dict[Thing, int] = {}
    for thing in things:
        label = label_of(ruleset, thing)
        if label and label.span.source.path == path and not thing.entry.owner:
            places[thing] = label.span.start
    for change in (each for each in ruleset.changes if each.span.source.path == path):
        name = change.name or change.word
        if change.verb == "remove":
            found = [Thing(_REMOVED, Entry(name, change.word, title_of(name), ""))]
        else:
            # A table or a `tell` has no reading of its own, and is read with its event.
            named = [each for each in things if each.entry.name == name and not each.entry.owner]
            found = [each for each in named if each.entry.word == change.word] or named
        for thing in found:
            places.setdefault(thing, change.span.start)
    return sorted(places, key=places.__getitem__)


def _reading(game: Game, glossary: Glossary, thing: Thing) -> Reading:
    if thing.group == _REMOVED:
        return Reading(thing.entry, (Passage("It is taken out of the game."),), ())
    return reading_of(game, thing, glossary)


def completions(draft: Draft, line: int, column: int) -> list[tuple[str, str, str]]:
    """The name, sort and description of each word that fits there, the likeliest first."""
    with draft.in_place() as mods:
        found = find_layers(draft.game, mods)
    symbols = completions_in(found, RuleText(draft.text, draft.path), line, column).symbols
    return [(each.name, each.word, each.about.replace("`", "")) for each in symbols]


def _usable(draft: Draft) -> Game:
    """Looking things up matters most while the draft is still faulty."""
    try:
        return draft.loaded()
    except HouseruleError:
        if baseline := draft.baseline():
            return baseline[0]
        raise


def reference(draft: Draft) -> tuple[Group, ...]:
    game = _usable(draft)
    return up_to_date(game, contents(game))


def look_up(draft: Draft, entry: Entry) -> list[Reading]:
    game = _usable(draft)
    # The list may have marked a part of the description as out of date.
    things = [x for x in things_in(rules_in(game)) if evolve(x.entry, about=entry.about) == entry]
    return [reading_of(game, each) for each in things]


def source_of(draft: Draft, path: str) -> str:
    """The text of one of the files that the game is made of, and of no other."""
    with draft.in_place() as mods:
        for layer in find_layers(draft.game, mods):
            for source in layer.sources:
                if source.path == path:
                    return source.text
    raise UsageError(f"`{path}` is not one of this game's files.")
