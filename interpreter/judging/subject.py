"""What is judged, and how it takes its place in a line-up of the criteria."""

from __future__ import annotations

from attrs import evolve, frozen

from houserule.dsl.analysis.parts import Parts, parts_of
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import (
    HOLDER,
    IT,
    PEERS,
    PICKS,
    Bundle,
    Criteria,
    Event,
    Lineup,
    Member,
    Ruleset,
    Store,
    is_holder,
)
from houserule.dsl.model.encounter import Encounter
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.source import NOWHERE, Span

# A line-up or a chain with a place for the holder.
Situation = Encounter
# In place of what is judged: nothing.
WITHOUT = ""
WITHIN_A_FIGHT = ("turn", "round", "fight")


def criteria_for(ruleset: Ruleset, name: str) -> Criteria | None:
    bundle = ruleset.bundles[name]
    kinds = bundle.family if bundle.sort in (Sort.CREATURE, Sort.TRAIT) else ()
    return next((ruleset.criteria[kind] for kind in kinds if kind in ruleset.criteria), None)


def is_the_games(ruleset: Ruleset, name: str) -> bool:
    """Whether it is as its game ships it."""
    paths = {change.span.source.path for change in ruleset.changes}
    own = {name, *(rule.key for rule in ruleset.rules_of.get(name, ()))}
    is_changed = any(change.name in own and change.word != "approve" for change in ruleset.changes)
    return not is_changed and ruleset.bundles[name].label.span.source.path not in paths


def is_in_a_mod(ruleset: Ruleset, span: Span) -> bool:
    """Whether a mod or homebrew has this text, and not the game."""
    return any(change.span.source is span.source for change in ruleset.changes)


def stores_read(root: object) -> set[str]:
    return {each.store for each in t.walk(root) if isinstance(each, t.Read)}


def counted_for_picks(ruleset: Ruleset, kind: str) -> list[str]:
    """The stores that say how many picks it has, such as its level."""
    return sorted(stores_read(tuple(pick.count for pick in ruleset.bundles[kind].picks)))


@frozen
class Subject:
    """`holder` lacks it. For a creature that is judged by its picks, that is its plain twin.

    If the holder `is_given`, it is someone's own character, and nobody else stands in for it.
    """

    ruleset: Ruleset
    name: str
    criteria: Criteria
    holder: Member
    is_given: bool = False

    @property
    def is_creature(self) -> bool:
        return self.ruleset.bundles[self.name].sort is Sort.CREATURE

    @property
    def has_baseline(self) -> bool:
        """A creature among its peers has none: there is no fight without it."""
        return not self.is_creature or self.criteria.ceiling == PICKS

    @property
    def is_among_peers(self) -> bool:
        return self.criteria.ceiling == PEERS or not self.has_baseline

    @property
    def parts(self) -> Parts:
        return parts_of(self.ruleset, self.name)

    @property
    def panel(self) -> list[Situation]:
        return [*map(Encounter, self.criteria.panel)]

    def is_new(self, declared: Bundle | Store | Event) -> bool:
        return is_in_a_mod(self.ruleset, declared.label.span)

    def cast(self, situation: Situation, who: str) -> Encounter:
        """With `who` in the place of what is judged."""
        sides = situation.lineup
        return situation._replace(lineup=tuple(tuple(self._as(m, who) for m in s) for s in sides))

    def _as(self, stand_in: Member, who: str) -> Member:
        if not is_holder(stand_in):
            return stand_in
        if who and self.ruleset.bundles[who].sort is Sort.CREATURE:
            base, who = Member(who, NOWHERE), WITHOUT
        else:
            is_own = stand_in.kind == HOLDER or self.is_given or self.is_creature
            base = self.holder if is_own else Member(stand_in.kind, NOWHERE)
        values = {each[:2]: each for each in (*base.values, *stand_in.values)}
        # Another creature in its place does not get the picks that were made for it.
        picks = self.ruleset.bundles[self.name].picks if base.kind != self.name else ()
        own = (
            IT,
            self.name,
            *(o for pick in picks * (not self.has_baseline) for o in pick.options),
        )
        others = [each for each in (*base.traits, *stand_in.traits) if each not in own]
        copies = [who] * max(1, stand_in.traits.count(IT)) if who and who not in others else []
        traits = (*dict.fromkeys(others), *copies)
        return evolve(base, count=stand_in.count, traits=traits, values=tuple(values.values()))


def side_of(situation: Situation) -> int:
    return next(at for at, side in enumerate(situation.lineup) if any(map(is_holder, side)))


def places_in(lineup: Lineup) -> list[int]:
    """Those of the holders, from 0."""
    members = (member for side in lineup for member in side for _ in range(member.count))
    return [place for place, member in enumerate(members) if is_holder(member)]
