"""What a line-up can be made of, and reading, mending and cutting down one that is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product

from attrs import evolve, frozen

from houserule.api.editing.quick_fixes import marked, replacement
from houserule.api.game import Game, ready_for, rules_in
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Bundle, Lineup, Member, Ruleset
from houserule.dsl.model.encounter import Encounter, actions_called, read_encounter
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.dsl.text.wording import bare
from houserule.interpreter.odds.sweep import check_ranges, family, without_strangers
from houserule.interpreter.runtime.setup import scene_of

# Gives the rules. It has to pickle, since it is called in a worker.
Loader = Callable[[], Game]
# A store and a part, as in `Member.values`.
Place = tuple[str, str]
COUNT: Place = "", "count"
_PARTS = {t.Type.NUMBER: "value", t.Type.DIE: "die", t.Type.DICE: "dice"}
_MOST_TYPOS = 5
# How high a number is raised to make room for picks. Each try sets the creature up.
_MOST_ROOM = 30


@frozen
class Roster:
    """What a line-up can be made of, as titles by name.

    `between` are the actions for between fights.
    """

    creatures: dict[str, str]
    traits: dict[str, str]
    values: dict[Place, str]
    between: dict[str, str]
    ladder: tuple[int, ...]


def roster_of(ruleset: Ruleset, is_own: Callable[[Bundle], bool]) -> Roster:
    """With the user's own first."""
    usable = sorted(nameable(ruleset), key=lambda each: not is_own(each))
    stores = (each for each in ruleset.stores.values() if not (each.owner or each.is_keyed))
    actions = (each for key in ruleset.events for each in actions_called(ruleset, bare(key)))
    return Roster(
        {each.label.name: each.label.title for each in usable if each.sort == Sort.CREATURE},
        {each.label.name: each.label.title for each in usable if each.sort == Sort.TRAIT},
        {(s.key, _PARTS[s.type]): s.label.title for s in stores if s.type in _PARTS},
        {bare(each.key): each.label.title for each in actions},
        ruleset.ladder,
    )


def nameable(ruleset: Ruleset) -> list[Bundle]:
    """Not the traits that several creatures have their own of: a line-up could not say whose."""
    later = [name for name in ruleset.bundles if "." in name.partition("(")[0]]
    shared = {*later, *map(bare, later)}
    sorts = Sort.CREATURE, Sort.TRAIT
    return [b for name, b in ruleset.bundles.items() if b.sort in sorts and name not in shared]


def read(game: Game, text: str) -> tuple[Ruleset, Encounter]:
    ruleset = rules_in(ready_for(game, text))
    return ruleset, read_encounter(ruleset, text, ranges=True, is_opposed=False)


def read_leniently(rules: Loader, text: str, instead: str) -> tuple[Encounter, str]:
    """With its typos mended, or else the line-up to take `instead`. Then it says what it did."""
    game, typed, said = rules(), text, ""
    for _ in range(_MOST_TYPOS if text else 0):
        try:
            return read(game, text)[1], said and f"{said} It is taken to be `{text}`."
        except UsageError as error:
            said = said or next((each.message for each in error.diagnostics), str(error))
            text = _with_likely_word(error) or text
    with suppress(UsageError):
        said = said and f"`{typed}` cannot be read. {said} This starts from `{instead}`."
        return read(game, instead)[1], said
    return Encounter(()), said and f"`{typed}` cannot be read."


def _with_likely_word(error: UsageError) -> str:
    for fault in error.diagnostics[:1]:
        if word := replacement(marked(fault), fault.hint):
            start = fault.column - 1
            return fault.line_text[:start] + word + fault.line_text[start + fault.length :]
    return ""


def made_playable(rules: Loader, text: str) -> Encounter:
    """With room made for each creature's picks. Raises UsageError if it still cannot be set up."""
    ruleset, encounter = read(rules(), text)
    lineup = tuple(tuple(with_room(ruleset, each) for each in side) for side in encounter.lineup)
    counted(ruleset, lineup)
    return encounter._replace(lineup=lineup)


def counted(ruleset: Ruleset, lineup: Lineup) -> int:
    """How many line-ups it stands for. Raises UsageError if they cannot be set up."""
    check_ranges(ruleset, lineup)
    count, every = family(ruleset, lineup)
    if not count:
        raise UsageError("No creature is of that kind, so this stands for no line-up.")
    scene_of(ruleset, next(every))
    return count


def with_room(ruleset: Ruleset, member: Member) -> Member:
    """If it names more than it may pick, with the number that gives it picks raised enough."""
    picks = ruleset.bundles[member.kind].picks
    if not any(trait in pick.options for pick in picks for trait in member.traits):
        return member
    for each in (member, *_raised(member, tuple(pick.count for pick in picks))):
        with suppress(UsageError):
            scene_of(ruleset, ((evolve(each, count=1, most=None, ranges=()),),))
            return each
    return member


def _raised(member: Member, counts: tuple[t.Term, ...]) -> Iterator[Member]:
    stores = dict.fromkeys(node.store for node in t.walk(counts) if isinstance(node, t.Read))
    given = {(key, part): value for key, part, value in member.values}
    ranged = {each.key for each in member.ranges}
    for value, key in product(range(1, _MOST_ROOM), stores):
        if key not in ranged and value > given.get((key, "value"), 0):
            values = given | {(key, "value"): value}
            yield evolve(member, values=tuple((k, part, n) for (k, part), n in values.items()))


def within(lineup: Lineup, game: Game) -> Lineup | None:
    """The line-up less all that this game lacks, or None if that leaves a side empty."""
    known = rules_in(game).bundles
    sides = tuple(tuple(each for each in side if each.kind in known) for side in lineup)
    # The game lacks a `resist(fire)` only if it cannot be made there.
    instances = {t: m.kind for side in sides for m in side for t in m.traits if "(" in t}
    possible = []
    for text in (f"{kind}({trait})" for trait, kind in instances.items()):
        with suppress(HouseruleError):
            ready_for(game, text)
            possible.append(text)
    return without_strangers(rules_in(ready_for(game, *possible)), sides) if all(sides) else None
