"""Spells out a line-up with ranges, kinds and `*` into each line-up that it stands for."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, product
from math import prod

from attrs import evolve

from houserule.dsl.model.declarations import Lineup, Member, Ruleset
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.runtime.setup import pick_counts, untold_program

MOST_LINEUPS = 1_000_000


def family(ruleset: Ruleset, lineup: Lineup) -> tuple[int, Iterator[Lineup]]:
    """How many line-ups there are, and each of them. The last member varies fastest."""
    members = [member for side in lineup for member in side]
    choices = [list(islice(_variants(ruleset, member), MOST_LINEUPS + 1)) for member in members]
    count = prod(map(len, choices))
    if count > MOST_LINEUPS:
        raise UsageError(
            f"A sweep has at most {MOST_LINEUPS:,} line-ups. Narrow a range, or name a pick."
        )

    def regrouped(chosen: tuple[Member, ...]) -> Lineup:
        each = iter(chosen)
        return tuple(tuple(next(each) for _ in side) for side in lineup)

    return count, map(regrouped, product(*choices))


def _variants(ruleset: Ruleset, member: Member) -> Iterator[Member]:
    kinds = [member.kind]
    if ruleset.bundles[member.kind].sort == "kind":
        kinds = [
            each.label.name for each in ruleset.of_sort("creature") if member.kind in each.family
        ]
    for kind in kinds:
        plain = evolve(member, kind=kind, most=None, every_pick=False)
        for traits in _picks(ruleset, plain) if member.every_pick else [()]:
            for count in range(member.count, (member.most or member.count) + 1):
                yield evolve(plain, count=count, traits=(*member.traits, *traits))


def _picks(ruleset: Ruleset, member: Member) -> Iterator[tuple[str, ...]]:
    """Every way to fill what the member's own brackets leave open."""
    program = untold_program(ruleset, (member.kind, *member.traits))
    counts = pick_counts(program, member)
    spare = sum(count for pick, count in counts if not pick.options)
    ways, everything = [], []
    for pick, count in (pair for pair in counts if pair[0].options):
        left = [option for option in pick.options if option not in member.traits]
        wanted = count - (len(pick.options) - len(left))
        ways.append(
            list(islice(combinations(left, max(0, min(wanted, len(left)))), MOST_LINEUPS + 1))
        )
        spare += min(0, wanted)
        everything += left
    seen = set()
    for chosen in product(*ways):
        own = [option for group in chosen for option in group]
        rest = [option for option in everything if option not in own]
        for more in combinations(rest, max(0, min(spare, len(rest)))):
            traits = tuple(option for option in everything if option in own or option in more)
            if traits not in seen:
                seen.add(traits)
                yield traits


def without_strangers(base: Ruleset, lineup: Lineup) -> Lineup:
    """The line-up as far as another ruleset knows it: without the traits and values of a mod."""

    def known(member: Member) -> Member:
        if member.kind not in base.bundles:
            raise UsageError(
                f"There is no `{member.kind}` without the mod, "
                "so there is nothing to compare it with. "
                "Add the file with --with instead."
            )
        traits = tuple(trait for trait in member.traits if trait in base.bundles)
        return evolve(
            member, traits=traits, values=tuple(v for v in member.values if v[0] in base.stores)
        )

    return tuple(tuple(map(known, side)) for side in lineup)
