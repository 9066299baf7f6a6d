"""Line-ups: one that shows a draft at work, and the same one without the draft."""

from __future__ import annotations

from pathlib import Path

from attrs import evolve, frozen

from houserule.api.game import Game, rules_in
from houserule.dsl.model.declarations import Bundle, Lineup, Member, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.model.lineup import read_lineup, written
from houserule.dsl.model.terms import Type
from houserule.dsl.text.source import NOWHERE
from houserule.interpreter.judging.judge import criteria_for
from houserule.interpreter.odds.sweep import without_strangers
from houserule.web.work.draft import Draft


@frozen
class Roster:
    """What a line-up can be made of, as titles by name, with the draft's own first."""

    creatures: dict[str, str]
    traits: dict[str, str]
    numbers: dict[str, str]
    suggested: str


def roster_of(game: Game, path: str) -> Roster:
    ruleset = rules_in(game)
    changed = {change.name for change in ruleset.changes if change.span.source.path == path}
    mine = [
        bundle
        for name, bundle in ruleset.bundles.items()
        if bundle.sort in (Sort.CREATURE, Sort.TRAIT)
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
        every = (*mine, *ruleset.of_sort(sort))
        return {each.label.name: each.label.title for each in every if each.sort == sort}

    numbers = {
        key: store.label.title
        for key, store in ruleset.stores.items()
        if store.type is Type.NUMBER and not store.owner and "keyed" not in store.flags
    }
    return Roster(titles("creature"), titles("trait"), numbers, written(_suggested(ruleset, mine)))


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
    return read_lineup(rules_in(draft.loaded()), text)


def within(lineup: Lineup, game: Game) -> Lineup | None:
    """The line-up less all that this game lacks, or None if that leaves a side empty."""
    ruleset = rules_in(game)
    sides = tuple(tuple(each for each in side if each.kind in ruleset.bundles) for side in lineup)
    return without_strangers(ruleset, sides) if all(sides) else None
