"""The orders in which a side can go for its targets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from houserule.dsl.analysis.decisions import Reading
from houserule.interpreter.search.staging import Staging
from houserule.interpreter.state import policy
from houserule.interpreter.state.policy import NO_TEST, Change, Key, Setting, Settings, Test

_MOST_KEYS, _MOST_PAIRED, _FEW_FOES = 6, 2, 3
PARTS = ("aim", "ranks", "lead", "tie")


class Aims:
    """`foes` and `friends` are the numbers of groups. 0 stands for newcomers."""

    def __init__(self, staging: Staging, side: int) -> None:
        self._staging, self._side, has_newcomers = staging, side, bool(staging.decisions.summoned)
        self.foes = [g.number for g in staging.groups if g.side != side] + [0] * has_newcomers
        self.friends = [g.number for g in staging.groups if g.side == side]
        own = sum(len(g.creatures) for g in staging.groups if g.side == side)
        everyone = sum(len(g.creatures) for g in staging.groups)
        self.has_choice = has_newcomers or own > 1 or everyone - own > 1
        self._has_alike = has_newcomers or any(len(g.creatures) > 1 for g in staging.groups)
        # Where the aim of the side as a whole is kept. No creature reads it.
        self.common: Key = (policy.block_of_newcomers(side), policy.NO_POINT)

    def sharing(self, settings: Settings) -> list[Key]:
        """The settings that aim as the side as a whole does."""
        blocks, common = self._staging.blocks_of(self._side), aim_of(settings[self.common])
        return [
            key for key, each in settings.items() if key[0] in blocks and aim_of(each) == common
        ]

    def ranks(self, first: Iterable[int] = ()) -> tuple[int, ...]:
        order = [*dict.fromkeys((*first, *self.foes, *self.friends, 0))]
        numbers = range(self._staging.block_count)
        return tuple(order.index(n) if n in order else len(order) for n in numbers)

    def barring(self, groups: Iterable[int], setting: Setting) -> tuple[int, ...]:
        barred, ranks = set(groups), enumerate(setting.ranks or self.ranks())
        return tuple(rank % policy.BARRED + policy.BARRED * (n in barred) for n, rank in ranks)

    def in_order(self, groups: Iterable[int], setting: Setting) -> list[int]:
        return sorted(groups, key=(setting.ranks or self.ranks()).__getitem__)

    def orders(self, setting: Setting) -> Iterator[Change]:
        """Every order of a few foes. Of more, each is moved to an early place or the last."""
        now = self.in_order(self.foes, setting)
        orders: Iterable[Sequence[int]] = permutations(now)
        if len(now) > _FEW_FOES:
            rests = {one: [other for other in now if other != one] for one in now}
            places = (0, 1, 2, len(now))
            orders = ([*r[:at], one, *r[at:]] for one, r in rests.items() for at in places)
        return ({"ranks": self.ranks(order)} for order in orders)

    def friends_first(self, setting: Setting) -> Iterator[Change]:
        foes = self.in_order(self.foes, setting)
        return ({"ranks": self.ranks([friend, *foes])} for friend in self.friends)

    def keys(self) -> Iterator[Change]:
        """Ranking by a gauge, before the groups or within them."""
        for key in (NO_TEST, *self._by_gauges(_MOST_KEYS)) if self.has_choice else ():
            yield from ({part: key} for part in ("tie", "lead")[not self._has_alike :])

    def pairs(self, setting: Setting) -> Iterator[Change]:
        """A gauge together with what breaks its ties, since each alone can do harm or nothing."""
        leads = self._by_gauges(_MOST_PAIRED, Reading.STORED) if self.has_choice else []
        ties = [*leads, *self._by_gauges(1, Reading.LATER)] if self._has_alike else []
        for lead in leads:
            yield from ({"lead": lead, "tie": tie} for tie in ties if tie.gauge != lead.gauge)
        for lead in (NO_TEST, *leads) if len(self.foes) <= _FEW_FOES else ():
            if lead != setting.lead:
                yield from ({"lead": lead} | order for order in self.orders(setting))

    def _by_gauges(self, most: int, *only: Reading) -> list[Test]:
        readings = only or set(Reading) - {Reading.COUNT}
        gauges = enumerate(self._staging.decisions.gauges)
        numbers = [at for at, gauge in gauges if gauge.reading in readings][:most]
        return [Test(sign, gauge=at) for at in numbers for sign in (1, -1)]


def aim_of(setting: Setting) -> Setting:
    return Setting(aim=setting.aim, ranks=setting.ranks, lead=setting.lead, tie=setting.tie)
