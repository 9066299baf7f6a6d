"""What a game holds, in groups."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from houserule.api.game import Game, layers_in, rules_in
from houserule.api.loading import ruleset_of
from houserule.dsl.english import settings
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
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.decode import clean
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.vocabulary import ATTRIBUTES, RELATIONS
from houserule.dsl.text.wording import bare, closest, plural, quoted, spaced, title_of

SETTINGS = {
    "order": ("Turn order", "Who acts when.", settings.order),
    "ladder": ("Ladder", "The sizes that a die steps through.", settings.ladder),
    "report": ("Report", "What the odds tell of each creature.", settings.report),
    "import": ("Import", "How a spreadsheet becomes creatures.", settings.imports),
}
_GROUPS = {"rule": "rules", "tactics": "tactics", "tag": "tags", "kind": "kinds"}
_LAST_GROUPS = (
    *(
        "rules",
        "actions",
        "events",
        "rolls",
        "tables",
        "stats",
        "pools",
        "counters",
        "links",
        "states",
    ),
    *("tags", "kinds", "tactics", "criteria", "rulings", "settings", "attributes", "relations"),
)


@frozen
class Entry:
    """One thing in a game. `word` is what declares it, and `owner` is what it is written inside.

    `fields` and `outcomes` are the names that a rule on an event or a roll can ask about.
    A trait with `parameters` is written with a value for each.
    """

    name: str
    word: str
    title: str
    about: str
    owner: str = ""
    fields: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()


@frozen
class Group:
    name: str
    entries: tuple[Entry, ...]


@frozen(eq=False)
class Thing:
    group: str
    entry: Entry
    node: Bundle | Event | Store | State | Table | Test | Criteria | Label | None = None


def contents(game: Game, group: str | None = None) -> tuple[Group, ...]:
    """All that a game holds, or one group of it, such as "events". Tests come only if asked for."""
    things = [thing for thing in things_in(rules_in(game)) if not is_from_template(thing.entry)]
    names = sorted(
        dict.fromkeys(thing.group for thing in things),
        key=lambda name: _LAST_GROUPS.index(name) if name in _LAST_GROUPS else -1,
    )
    if group is not None:
        found = group_called(game, group)
        if found is None:
            raise UsageError(f"There is no group `{group}`. The groups are {quoted(names)}.")
        names = [found]
        things += tests_in(game) if found == "tests" else []
    return tuple(
        Group(
            name,
            tuple(
                thing.entry
                for thing in things
                if (_is_in(thing, name) if group else thing.group == name)
            ),
        )
        for name in names
    )


def group_called(game: Game, typed: str) -> str | None:
    """The group that a word means, unless it is just the name of something."""
    things, name = list(things_in(rules_in(game))), plain(typed)
    groups = {*_LAST_GROUPS, "creatures", "traits", "tests", *(each.group for each in things)}
    if name in groups:
        return name
    if any(name in spellings(thing.entry) for thing in things):
        return None
    if plural(name) in groups:
        return plural(name)
    likely = closest(name, groups.union(*(spellings(thing.entry) for thing in things)))
    return likely if likely in groups else None


def plain(text: str) -> str:
    kept = (c if c.isalnum() or not c.isascii() else " " for c in clean(text) if c not in "'\u2019")
    return "_".join(name_of("".join(kept)).split())


def spellings(entry: Entry) -> set[str]:
    return {entry.name, plain(entry.name), plain(entry.title)}


def is_from_template(entry: Entry) -> bool:
    """Whether it is a trait such as `resist(fire)`, or part of one. Lists have just `resist`."""
    return "(" in entry.name + entry.owner


def _is_in(thing: Thing, group: str) -> bool:
    return group == thing.group or (
        isinstance(thing.node, Bundle) and group == f"{thing.node.sort}s"
    )


def entry_of(label: Label, owner: str = "") -> Entry:
    return Entry(label.name, label.word, label.title, label.about, owner)


def label_of(ruleset: Ruleset, thing: Thing) -> Label | None:
    """Its declaration. Settings have none, and nor has what is built in."""
    node = thing.node or ruleset.tags.get(thing.entry.name)
    return node if node is None or isinstance(node, Label) else node.label


def thing_of(bundle: Bundle) -> Thing:
    entry = entry_of(bundle.label)
    if bundle.sort == Sort.TAG:
        entry = evolve(entry, word="tag of creatures")
    if bundle.parameters:
        entry = evolve(entry, word=bundle.family[1], parameters=bundle.parameters)
        return Thing("traits_with_values", entry, bundle)
    if entry.name != bare(entry.name) and not is_from_template(entry):
        entry = evolve(entry, owner=entry.name.rpartition(".")[0])
    return Thing(_GROUPS.get(bundle.label.word, plural(bundle.label.word)), entry, bundle)


def things_in(ruleset: Ruleset) -> Iterator[Thing]:
    yield from map(
        thing_of, sorted(ruleset.bundles.values(), key=lambda b: b.sort != Sort.CREATURE)
    )
    for event in ruleset.events.values():
        yield Thing(plural(event.label.word), _event_entry(event), event)
    for name, table in ruleset.tables.items():
        # A roll's own table is read with the roll.
        if name not in ruleset.events or not ruleset.events[name].throwing:
            yield Thing("tables", entry_of(table.label), table)
    for store in ruleset.stores.values():
        yield Thing(plural(store.label.word), entry_of(store.label, store.owner), store)
    yield from (Thing("states", entry_of(state.label), state) for state in ruleset.states.values())
    yield from (Thing("tags", entry_of(label)) for label in ruleset.tags.values())
    for each in ruleset.criteria.values():
        entry = evolve(
            entry_of(each.label), title=f"Criteria for {plural(spaced(each.label.name))}"
        )
        yield Thing("criteria", entry, each)
    for label in dict.fromkeys(ruleset.rulings.values()):
        yield Thing("rulings", evolve(entry_of(label), title="Ruling", about=label.title), label)
    present = {"order": True, "ladder": ruleset.ladder, "report": ruleset.fates}
    present["import"] = ruleset.imports
    for word, (title, about, _) in SETTINGS.items():
        if present[word]:
            yield Thing("settings", Entry(word, "setting", title, about))
    for word, built_in in (("attribute", ATTRIBUTES), ("relation", RELATIONS)):
        for name, about in built_in.items():
            yield Thing(plural(word), Entry(name, word, title_of(name), about))


def tests_in(game: Game) -> list[Thing]:
    return [Thing("tests", entry_of(test.label), test) for test in with_tests(game).tests]


def with_tests(game: Game) -> Ruleset:
    """It also has the traits that only tests make from templates."""
    return ruleset_of(layers_in(game), tests_from=0)


def _event_entry(event: Event) -> Entry:
    throwing = event.throwing
    people = ["actor"] * ("referee" not in event.flags)
    people += ["target"] * bool(event.target or throwing or event.key == "act")
    outcomes = [row.outcome for row in throwing.rows] if throwing else []
    outcomes += ["success", "failure"] if throwing and throwing.needs else []
    # In a rule on a roll, `dice` is how many there are, so a field of that name is out of reach.
    fields = (field.name for field in event.fields if " " not in field.name)
    return evolve(
        entry_of(event.label, event.owner),
        fields=(*people, *fields),
        outcomes=tuple(dict.fromkeys(outcomes)),
    )
