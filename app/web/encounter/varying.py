"""Turns one number of a line-up into a range around what it is now."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

from attrs import evolve

from houserule.dsl.model import dice
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Member, Ruleset
from houserule.dsl.model.ranges import USUAL_LADDER, Range, values_between
from houserule.dsl.text import limits
from houserule.interpreter.runtime.starting_values import starting_values
from houserule.web.work.lineups import COUNT, Loader, Place, read

_FEWEST_VALUES, _MOST_VALUES = 6, 40


def varied(rules: Loader, text: str, side: int, index: int, place: Place) -> str:
    """`side` and `index` say which member of the line-up it is."""
    ruleset, encounter = read(rules(), text)
    sides = [list(each) for each in encounter.lineup]
    sides[side][index] = _with_range(ruleset, sides[side][index], place)
    return str(encounter._replace(lineup=tuple(map(tuple, sides))))


def _with_range(ruleset: Ruleset, member: Member, place: Place) -> Member:
    if place == COUNT:
        counts = _around(member.count)
        return evolve(member, count=counts[0], most=min(counts[-1], limits.CREATURES))
    key, part = place
    given = {(k, p): value for k, p, value in member.values}
    now = given[place] if place in given else _usual(ruleset, member.kind, key)
    values = _values(part, now, ruleset.ladder)
    step = ceil(len(values) / _MOST_VALUES)
    given[place] = values[0]
    return evolve(
        member,
        values=tuple((k, p, value) for (k, p), value in given.items()),
        ranges=(*member.ranges, Range(key, key, part, values[::step], step)),
    )


def _usual(ruleset: Ruleset, creature: str, key: str) -> int:
    start = starting_values(ruleset, creature).get(key)
    return start.value.value if start and isinstance(start.value, t.Const) else 0


def _values(part: str, now: int, ladder: Sequence[int]) -> Sequence[int]:
    if part == "die":
        return ladder or USUAL_LADDER
    if part == "dice":
        count, sides, bonus = dice.unpacked(now)
        counts = _around(count or 1)
        first, last = (dice.packed(counts[end], sides or 6, bonus) for end in (0, -1))
        return values_between(part, first, last, ladder)
    return _around(now)


def _around(now: int) -> range:
    """Up to twice it. One above 0 stays so, since at 0 a creature is often down."""
    least = min(now, 1) if 2 * now <= _MOST_VALUES else now // 2
    return range(least, max(2 * now, least + _FEWEST_VALUES - 1) + 1)
