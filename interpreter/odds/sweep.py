"""Spells out a line-up with ranges, kinds and `*` into each line-up that it stands for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product
from math import prod

from attrs import evolve

from houserule.dsl.model.declarations import Lineup, Member, Ruleset
from houserule.dsl.model.ranges import Range
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.runtime.setup import pick_counts, scene_of, untold_program

MOST_LINEUPS = 1_000_000
_COUNT = "count"
# The ends of a member's ranges are checked in every combination, up to so many.
_MOST_CORNERS = 16


def family(ruleset: Ruleset, lineup: Lineup) -> tuple[int, Iterator[Lineup]]:
    """How many line-ups there are, and each of them. The last range varies fastest."""
    too_many = UsageError(
        f"A sweep has at most {MOST_LINEUPS:,} line-ups. Narrow a range, or name a pick."
    )
    if prod(len(each.values) for each in ranges_in(lineup)) > MOST_LINEUPS:
        raise too_many
    choices = [list(islice(_variants(ruleset, m), MOST_LINEUPS + 1)) for m in _members(lineup)]
    count = prod(map(len, choices))
    if count > MOST_LINEUPS:
        raise too_many
    return count, (_regrouped(lineup, chosen) for chosen in product(*choices))


def ranges_in(lineup: Lineup) -> list[Range]:
    """Counts too, in the order typed. Each has a name that tells it from the others."""
    found = [
        (side, each._replace(name=f"{member.name or member.kind} {each.name}"))
        for side, members in enumerate(lineup, 1)
        for member in members
        for each in _ranges_of(member)
    ]
    names, places = [each.name for _, each in found], [(side, each.name) for side, each in found]
    named = []
    for index, (side, each) in enumerate(found):
        which = [f"side {side}"] * (names.count(each.name) > places.count(places[index]))
        which += [str(places[: index + 1].count(places[index]))] * (places.count(places[index]) > 1)
        named.append(each._replace(name=each.name + f" ({', '.join(which)})" * bool(which)))
    return named


def open_members(ruleset: Ruleset, lineup: Lineup) -> list[Member]:
    """Those that stand for several creatures in another way than by a range."""
    return [m for m in _members(lineup) if m.every_pick or ruleset.bundles[m.kind].sort == "kind"]


def lineup_with(lineup: Lineup, values: Iterable[int]) -> Lineup:
    """With one value for each of its ranges."""
    each = iter(values)
    return _regrouped(lineup, [_fixed(member, each) for member in _members(lineup)])


def with_arguments(lineup: Lineup) -> Iterator[Lineup]:
    """For each trait that has arguments, a line-up of its holder with nothing else."""
    for member in _members(lineup):
        for trait in (trait for trait in member.traits if trait.endswith(")")):
            own = (r for r in member.ranges if r.is_argument and r.trait(r.values[0]) == trait)
            yield ((Member(member.kind, member.span, traits=(trait,), ranges=tuple(own)),),)


def check_ranges(ruleset: Ruleset, lineup: Lineup, baseline: Ruleset | None = None) -> None:
    """Set up the ends of each range, so that one that is out of bounds fails before any work."""
    members = _members(lineup)
    if not any(member.ranges for member in members):
        return
    firsts = [next(_variants(ruleset, _lowest(member)), None) for member in members]
    if not all(firsts):
        return
    for index, member in enumerate(members):
        ends = (sorted({each.values[0], each.values[-1]}) for each in _ranges_of(member))
        corners = list(product(*ends)) if member.ranges else []
        corners[_MOST_CORNERS - 1 : -1] = []
        for kind, values in product(_kinds(ruleset, member), corners):
            chosen = [each for each in firsts if each]
            chosen[index] = next(
                _variants(ruleset, _fixed(evolve(member, kind=kind), iter(values)))
            )
            scene_of(ruleset, _regrouped(lineup, chosen))
            if baseline:
                scene_of(baseline, without_strangers(baseline, _regrouped(lineup, chosen)))


def _members(lineup: Lineup) -> list[Member]:
    return [member for side in lineup for member in side]


def _regrouped(lineup: Lineup, members: Sequence[Member]) -> Lineup:
    each = iter(members)
    return tuple(tuple(next(each) for _ in side) for side in lineup)


def _ranges_of(member: Member) -> tuple[Range, ...]:
    if not member.most:
        return member.ranges
    counts = range(member.count, member.most + 1, member.step)
    return Range(_COUNT, "", _COUNT, counts, member.step), *member.ranges


def _lowest(member: Member) -> Member:
    return _fixed(member, (each.values[0] for each in _ranges_of(member)))


def _fixed(member: Member, values: Iterator[int]) -> Member:
    """Takes the next value for each of its ranges."""
    count = next(values) if member.most else member.count
    chosen = [(each, next(values)) for each in member.ranges]
    numbers = {(each.key, each.part): value for each, value in chosen}
    traits = {r.trait(r.values[0]): r.trait(value) for r, value in chosen if r.is_argument}
    return evolve(
        member,
        count=count,
        traits=tuple(traits.get(trait, trait) for trait in member.traits),
        values=tuple(
            (key, part, numbers.get((key, part), old)) for key, part, old in member.values
        ),
        most=None,
        step=1,
        ranges=(),
    )


def _kinds(ruleset: Ruleset, member: Member) -> list[str]:
    if ruleset.bundles[member.kind].sort != "kind":
        return [member.kind]
    return [each.label.name for each in ruleset.of_sort("creature") if member.kind in each.family]


def _variants(ruleset: Ruleset, member: Member) -> Iterator[Member]:
    for kind in _kinds(ruleset, member):
        whole = evolve(member, kind=kind, every_pick=False)
        values = product(*(each.values for each in _ranges_of(member)))
        plain = (_fixed(whole, iter(each)) for each in values)
        yield from _with_every_pick(ruleset, plain) if member.every_pick else plain


def _with_every_pick(ruleset: Ruleset, members: Iterable[Member]) -> Iterator[Member]:
    """Grouped by their picks, of which a range can change the number."""
    ways: dict[object, list[tuple[str, ...]]] = {}
    groups: dict[tuple[str, ...], list[Member]] = {}
    total = 0
    for member in members:
        if (one := (member.traits, member.values)) not in ways:
            ways[one] = list(islice(_picks(ruleset, member), MOST_LINEUPS + 1))
        for traits in ways[one]:
            groups.setdefault(traits, []).append(member)
        if (total := total + len(ways[one])) > MOST_LINEUPS:
            break
    for traits, group in groups.items():
        yield from (evolve(member, traits=(*member.traits, *traits)) for member in group)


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
