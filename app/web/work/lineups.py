"""Line-ups: one that shows a draft at work, and the same one without the draft."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from houserule.api.game import Game, ready_for, rules_in
from houserule.dsl.model.declarations import Bundle, Lineup, Member, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.model.lineup import read_lineup, written
from houserule.dsl.model.terms import Type
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.dsl.text.source import NOWHERE
from houserule.dsl.text.wording import bare
from houserule.interpreter.judging.judge import criteria_for
from houserule.interpreter.odds.sweep import without_strangers
from houserule.web.work.draft import Draft


@frozen
class Roster:
    """What a line-up can be made of, as titles by name, with the draft's own first."""

    creatures: dict[str, str]
    traits: dict[str, str]
    numbers: dict[str, str]
    dice: dict[str, str]
    suggested: str


def roster_of(game: Game, path: str) -> Roster:
    ruleset = rules_in(game)
    changed = {change.name for change in ruleset.changes if change.span.source.path == path}
    shared = _shared_names(ruleset)
    mine = [
        bundle
        for name, bundle in ruleset.bundles.items()
        if bundle.sort in (Sort.CREATURE, Sort.TRAIT)
        and name not in shared
        and (bundle.label.span.source.path == path or name in changed)
    ]
    # What the file is named after comes first, and then its own before what it only changes.
    mine.sort(
        key=lambda each: (
            each.label.name != Path(path).stem,
            each.label.span.source.path != path,
            each.sort != Sort.CREATURE,
            not criteria_for(ruleset, each.label.name),
        )
    )

    def titles(sort: str) -> dict[str, str]:
        every = (*mine, *(each for each in ruleset.of_sort(sort) if each.label.name not in shared))
        return {each.label.name: each.label.title for each in every if each.sort == sort}

    def stores(type: Type) -> dict[str, str]:
        plain = (each for each in ruleset.stores.values() if not (each.owner or each.is_keyed))
        return {each.key: each.label.title for each in plain if each.type is type}

    return Roster(
        titles("creature"),
        titles("trait"),
        stores(Type.NUMBER),
        stores(Type.DICE),
        written(_suggested(ruleset, mine)),
    )


def _shared_names(ruleset: Ruleset) -> set[str]:
    """The traits that several creatures have their own of. A line-up could not say whose."""
    later = [name for name in ruleset.bundles if "." in name.partition("(")[0]]
    return {*later, *map(bare, later)}


def _suggested(ruleset: Ruleset, mine: list[Bundle]) -> Lineup:
    """A fight from the game's panel if it has one, with the draft's chief item in it."""
    creatures = [each.label.name for each in ruleset.of_sort(Sort.CREATURE)]
    if not creatures:
        return ()
    subject = mine[0] if mine else None
    criteria = criteria_for(ruleset, subject.label.name) if subject else None
    criteria = criteria or next((c for c in ruleset.criteria.values() if c.holder), None)
    holder = (criteria and criteria.holder) or Member(creatures[0], NOWHERE)
    if subject and subject.sort == Sort.CREATURE:
        holder = Member(subject.label.name, NOWHERE)
    elif subject:
        holder = evolve(holder, traits=tuple(dict.fromkeys((*holder.traits, subject.label.name))))
    if criteria and criteria.panel:
        fight = criteria.panel[(len(criteria.panel) - 1) // 2]
        return tuple(tuple(holder if m.kind == "holder" else m for m in side) for side in fight)
    foe = next((name for name in creatures if name != holder.kind), holder.kind)
    return (holder,), (Member(foe, NOWHERE),)


def parsed(draft: Draft, text: str) -> Lineup:
    return read_lineup(rules_in(ready_for(draft.loaded(), text)), text)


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
