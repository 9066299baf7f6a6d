"""One thing of a game, found by name and read back in plain English."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from attrs import evolve, frozen

from houserule.api.excerpts import Excerpt
from houserule.api.game import Game, ready_for, rules_in
from houserule.api.listing import (
    SETTINGS,
    Entry,
    Group,
    Thing,
    plain,
    spellings,
    tests_in,
    thing_of,
    things_in,
    with_tests,
)
from houserule.api.origins import sources_of
from houserule.api.stages import first_with
from houserule.dsl.english import declarations, gifts, outdated, settings, stat_block
from houserule.dsl.english.naming import Glossary
from houserule.dsl.english.phrases import Passage
from houserule.dsl.model.declarations import (
    Bundle,
    Criteria,
    Event,
    Label,
    Ruleset,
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


def reading_of(
    game: Game, thing: Thing, glossary: Glossary | None = None, *, is_sound: bool = True
) -> Reading:
    """With what mods have made false in its description marked as such.

    Several readings are quicker if they share a `glossary`. Rules with errors cannot be played, so
    unless the game `is_sound`, a creature has no stats.
    """
    glossary = glossary or Glossary(rules_in(game))
    reading = as_declared(game, thing, glossary, with_stats=is_sound)
    if not (is_sound and game.mods):
        return reading
    traits = (reading_of(game, each, glossary) for each in traits_of(glossary.ruleset, thing))
    about = outdated.marked(thing.entry.about, losses_of(game, thing, reading, glossary))
    return evolve(reading, entry=evolve(reading.entry, about=about), traits=tuple(traits))


def up_to_date(game: Game, groups: Iterable[Group]) -> tuple[Group, ...]:
    """The same lists, with what mods have made false in each description marked as such."""
    glossary = Glossary(rules_in(game))
    things = {thing.entry: thing for thing in things_in(rules_in(game)) if game.mods}

    def entry(each: Entry) -> Entry:
        return reading_of(game, things[each], glossary).entry if each in things else each

    return tuple(evolve(group, entries=tuple(map(entry, group.entries))) for group in groups)


def losses_of(game: Game, thing: Thing, now: Reading, glossary: Glossary) -> list[outdated.Loss]:
    """What the rules said when a thing was described, and no longer do."""
    then = first_with(game, now.sources[0].file) if now.sources else game
    key = thing.entry.word, thing.entry.name, thing.entry.owner
    things = () if then is game else things_in(rules_in(then))
    old = next((x for x in things if (x.entry.word, x.entry.name, x.entry.owner) == key), None)
    if old is None:
        return []
    before = as_declared(then, old, Glossary(rules_in(then), for_players=glossary.for_players))
    lines, titles = list(_lines(before)), [title for title, _ in {*before.stats} - {*now.stats}]
    return [
        outdated.loss_between(lines, list(_lines(now)), titles),
        outdated.loss_beneath(rules_in(then), rules_in(game), thing.entry.name, lines),
    ]


def _lines(reading: Reading) -> Iterator[str]:
    yield from (" ".join(stat) for stat in reading.stats)
    yield from (*reading.tags, *reading.picks, *(each.entry.title for each in reading.traits))
    waiting = list(reading.rules)
    for passage in waiting:
        if passage.topic != "pointer":
            yield passage.text
            waiting += passage.steps


def as_declared(game: Game, thing: Thing, glossary: Glossary, with_stats: bool = True) -> Reading:
    """With its description just as it was written."""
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
    picks = sorted(node.picks, key=lambda pick: not pick.options)
    return evolve(
        reading,
        stats=stats_of(glossary, node, stat_block.shown(glossary.ruleset, node) * with_stats),
        traits=tuple(as_declared(game, x, glossary) for x in traits_of(glossary.ruleset, thing)),
        picks=tuple(declarations.pick(glossary, pick) for pick in picks),
    )


def traits_of(ruleset: Ruleset, thing: Thing) -> list[Thing]:
    """Those that a creature, or every creature of a kind, starts with."""
    node = thing.node
    held = node.has if isinstance(node, Bundle) and "creature" in node.family else ()
    return [thing_of(ruleset.bundles[name]) for name in held]


def stats_of(glossary: Glossary, bundle: Bundle, keys: list[str]) -> tuple[tuple[str, str], ...]:
    """The title and the value of each of these that a creature has, as the engine works it out."""
    if bundle.sort != Sort.CREATURE or not keys:
        return ()
    from houserule.interpreter.runtime.starting_values import starting_values

    found = starting_values(glossary.ruleset, bundle.label.name)
    return tuple(stat_block.cell(glossary, bundle, k, *found[k]) for k in keys if k in found)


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
