"""One thing of a game, found by name and read back in plain English."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from attrs import evolve, frozen

from houserule.api.excerpts import Excerpt, excerpt_at, excerpts_of
from houserule.api.game import Game, ready_for, rules_in, sources_in
from houserule.api.listing import (
    SETTINGS,
    Entry,
    Thing,
    entry_of,
    label_of,
    plain,
    spellings,
    tests_in,
    things_in,
    with_tests,
)
from houserule.dsl.english import declarations, gifts, settings, stat_block
from houserule.dsl.english.naming import Glossary
from houserule.dsl.english.phrases import Passage
from houserule.dsl.model.declarations import (
    Bundle,
    Criteria,
    Event,
    Label,
    State,
    Store,
    Table,
    Test,
)
from houserule.dsl.model.enums import Sort
from houserule.dsl.model.lineup import read_lineup
from houserule.dsl.text.diagnostics import RulesError, UsageError
from houserule.dsl.text.wording import bare, closest, singulars, spaced


@frozen
class Reading:
    """One thing in plain English. Only creatures have `stats`, as (title, value), and `picks`."""

    entry: Entry
    rules: tuple[Passage, ...]
    sources: tuple[Excerpt, ...]
    telling: tuple[Passage, ...] = ()
    stats: tuple[tuple[str, str], ...] = ()
    tags: tuple[str, ...] = ()
    traits: tuple[Reading, ...] = ()
    picks: tuple[str, ...] = ()


def describe(game: Game, name: str) -> tuple[Reading, ...]:
    """Each thing of that name or title, or else of the nearest one. Raises UsageError if none."""
    game, instance = _with_instance(game, name)
    things, typed = list(things_in(rules_in(game))), plain(name)
    word, _, rest = typed.partition("_")
    found = (
        [thing for thing in things if instance == thing.entry.name]
        or [x for x in things if typed == bare(x.entry.name) and "(" not in x.entry.name]
        or [thing for thing in things if set(singulars(typed)) & spellings(thing.entry)]
        or [each for each in things if each.entry.word == word and rest in spellings(each.entry)]
    )
    if not found and rest:
        # If the name is misspelt, report that, and not a fault in some test.
        with suppress(RulesError):
            found = [thing for thing in tests_in(game) if typed in spellings(thing.entry)]
    if not found and (likely := closest(typed, {s for x in things for s in spellings(x.entry)})):
        found = [thing for thing in things if likely in spellings(thing.entry)]
    if not found:
        raise UsageError(
            f"There is nothing called `{name}` in {game.title}. Leave the name out to list all"
            " there is. If it is homebrew, add its file with --with."
        )
    glossary = Glossary(with_tests(game) if found[0].group == "tests" else rules_in(game))
    # An action with no name of its own is read as part of its trait.
    shown = (thing for thing in found if thing.entry.owner != thing.entry.name)
    return tuple(reading_of(game, thing, glossary) for thing in shown)


def _with_instance(game: Game, name: str) -> tuple[Game, str]:
    """For a name such as `resist(fire)`: a game that has that trait, and its key. Else no key."""
    bundles, (head, bracket, _) = rules_in(game).bundles, name.partition("(")
    template = bundles.get(plain(head))
    if not (bracket and template and template.parameters):
        return game, ""
    packed = "".join(name.lower().split())
    if known := next((key for key in bundles if "".join(key.lower().split()) == packed), ""):
        return game, known
    # A line-up knows how to read its values, and how to make it.
    for creature in islice(rules_in(game).of_sort(Sort.CREATURE), 1):
        lineup = f"{creature.label.name}({name})"
        game = ready_for(game, lineup)
        return game, read_lineup(rules_in(game), lineup)[0][0].traits[-1]
    return game, template.label.name


def reading_of(game: Game, thing: Thing, glossary: Glossary | None = None) -> Reading:
    """Several readings are quicker if they share a `glossary`."""
    glossary = glossary or Glossary(rules_in(game))
    entry, node = thing.entry, thing.node
    key = node.key if isinstance(node, Store) else entry.name
    told = [key] if isinstance(node, Event) else [f"gain {key}", f"lose {key}"]
    told = told if isinstance(node, Event | Store | Bundle) else []
    telling = (settings.telling(glossary, e) for e in told if e in glossary.ruleset.tells)
    rules, sources = tuple(_rules(glossary, thing)), tuple(sources_of(game, thing))
    reading = Reading(entry, rules, sources, tuple(telling))
    if not isinstance(node, Bundle):
        return reading
    bundles = glossary.ruleset.bundles
    marks = (name for name in node.family[1:] if bundles[name].sort == Sort.TAG)
    reading = evolve(reading, tags=tuple(map(spaced, (*marks, *sorted(node.tags)))))
    if "creature" not in node.family:
        return reading
    held = [Thing("", entry_of(bundles[name].label), bundles[name]) for name in node.has]
    picks = sorted(node.picks, key=lambda pick: not pick.options)
    return evolve(
        reading,
        stats=tuple(stat_block.stats(glossary, node)) if node.sort == Sort.CREATURE else (),
        traits=tuple(reading_of(game, each, glossary) for each in held),
        picks=tuple(declarations.pick(glossary, pick) for pick in picks),
    )


def _rules(glossary: Glossary, thing: Thing) -> Iterable[Passage]:
    name = thing.entry.name
    match thing.node:
        case Bundle() as bundle:
            return (*declarations.bundle(glossary, bundle), *gifts.passages(glossary, bundle))
        case Event() as event:
            return (*declarations.event(glossary, event), *gifts.passages(glossary, event))
        case Table() as table:
            return declarations.table(table)
        case Store() as store:
            return declarations.store(glossary, store)
        case State() as state:
            return declarations.state(glossary, state)
        case Test() as test:
            return settings.test(glossary, test)
        case Criteria() as criteria:
            return settings.criteria(glossary, criteria)
        case Label() as ruling:
            return settings.ruling(glossary, ruling)
    if thing.group == "settings":
        return SETTINGS[name][2](glossary)
    return declarations.tag(glossary, name) if thing.group == "tags" else ()


def sources_of(game: Game, thing: Thing) -> Iterator[Excerpt]:
    ruleset, files, name = rules_in(game), sources_in(game), thing.entry.name
    if thing.group == "settings":
        yield from excerpts_of(files, name)
        return
    label = label_of(ruleset, thing)
    if label is None:
        return
    spans = [label.span]
    for change in ruleset.changes:
        if (change.word, change.name) == (label.word, name):
            spans = [*spans, change.span] if change.verb == "change" else spans[:1]
    yield from filter(None, map(excerpt_at, spans))
    if isinstance(thing.node, Event) and thing.node.throwing and thing.node.throwing.rows:
        yield from excerpts_of(files, "table", name)
