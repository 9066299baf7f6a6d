"""The changes to a policy that are worth trying, in neighbourhoods of rivals.

They come in three levels. The first has what matters in most fights: whom a side goes for, and
which actions and options it takes at all. The later ones are finer, and far more numerous.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import permutations
from math import ceil
from typing import Any

from houserule.dsl.analysis import effects as fx
from houserule.dsl.analysis.decisions import Line, Question, Reading
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Sort
from houserule.interpreter import state
from houserule.interpreter.search.staging import Group, Staging, can_be_aimed
from houserule.interpreter.state import policy
from houserule.interpreter.state.policy import NO_TEST, Aim, Setting, Settings, Subject, Test, When

LEVELS = 3
Key = tuple[int, int]
# The new values of some fields of some settings.
Move = Mapping[Key, Mapping[str, Any]]
Neighbourhood = Callable[[Settings], list[Move]]
_BLANK = Setting()
_STANDING = Test(1, Subject.OTHER, 0, 1)
_MOST_CUTS = 12


def applied(settings: Settings, move: Move) -> Settings:
    changed = {key: settings.get(key, _BLANK)._replace(**new) for key, new in move.items()}
    return {key: setting for key, setting in {**settings, **changed}.items() if setting != _BLANK}


class Moves:
    """Those of one side."""

    def __init__(self, staging: Staging, side: int) -> None:
        self._staging, self._decisions, self.side = staging, staging.decisions, side
        self._sheets = staging.scene().creatures
        self.groups = [group for group in staging.groups if group.side == side]
        ruleset, reachable = staging.ruleset, staging.decisions.reachable
        events = (event for event in ruleset.events.values() if event.key in reachable.events)
        effects = list(fx.effects((*reachable.rules, *events)))
        given = {each.trait for each in effects if isinstance(each, fx.Gives) and each.trait}
        self._given = {name for each in given for name in ruleset.implied(each)}
        self.has_newcomers = any(isinstance(each, fx.Summons) and each.joins for each in effects)
        changed = {each.name for each in effects if isinstance(each, fx.WritesAttribute)}
        self.has_turncoats = t.AttributeName.SIDE in changed
        self.foes = [g.number for g in staging.groups if g.side != side] + [0] * self.has_newcomers
        self.friends = [group.number for group in self.groups]
        self._are_many = self.has_newcomers or any(
            sum(len(g.creatures) for g in staging.groups if (g.side == side) == is_own) > 1
            for is_own in (False, True)
        )

    def start(self) -> Settings:
        """The tactics, but with targets in an order of their own, and not as they were typed."""
        setting = Setting(aim=Aim.RANKED, ranks=self.ranks([]))
        return {key: setting for key in self._keys() if _goes_by_the_lineup(self._point(key))}

    def ranks(self, first: Iterable[int]) -> tuple[int, ...]:
        order = [*dict.fromkeys((*first, *self.foes, *self.friends, 0))]
        numbers = range(self._staging.block_count)
        return tuple(order.index(n) if n in order else len(order) for n in numbers)

    def neighbourhoods(self, level: int) -> Iterator[Neighbourhood]:
        if level == 0:
            yield from (self._side_order, self._side_keys)
            yield from (partial(self._switches, group) for group in self.groups)
            return
        for group in self.groups:
            for key in self.keys_of(group):
                if level == 1 and can_be_aimed(self._point(key)):
                    yield partial(self._own_aim, key)
                if self._has_rival(group, key):
                    yield partial(self._narrowings, group, key, level)
                if level == 2 and can_be_aimed(self._point(key)):
                    yield partial(self._fine_aim, key)

    # ------------------------------------------------------------ Who has what to decide

    def _point(self, key: Key) -> Line | Question:
        return self._decisions.points[key[1]]

    def keys_of(self, group: Group) -> list[Key]:
        ruleset, sheet = self._staging.ruleset, self._sheets[group.creatures[0]]
        held = {name for c in sheet if c[0] == "holds" for name in ruleset.implied(c[1])}
        unheld = (
            name for name, b in ruleset.bundles.items() if b.sort in (Sort.RULE, Sort.TACTICS)
        )
        held |= {"", *self._given, *unheld}
        return [
            (group.number, at)
            for at, point in enumerate(self._decisions.points)
            if held.issuperset(_owners(point))
        ]

    def _keys(self) -> Iterator[Key]:
        for group in self.groups:
            yield from self.keys_of(group)
        strays = policy.block_of_strays(self.side)
        yield from ((strays, at) for at in range(len(self._decisions.points)))

    def _main_lines(self, group: Group) -> list[Key]:
        points = ((key, self._point(key)) for key in self.keys_of(group))
        return [key for key, point in points if isinstance(point, Line) and point.is_main]

    def _has_rival(self, group: Group, key: Key) -> bool:
        """Whether anything else could be done in its place."""
        point, lines = self._point(key), self._main_lines(group)
        if key not in lines:
            return isinstance(point, Line) or not can_be_aimed(point)
        return len({self._decisions.lines[at].event for _, at in lines}) > 1

    # ------------------------------------------------------------ Whom to go for

    def _together(self, settings: Settings, changes: Iterable[dict[str, Any]]) -> list[Move]:
        """Each change, made to all that are ranked as most of the side's settings are."""
        common = common_aim(settings, self._staging.blocks_of(self.side))
        return [dict.fromkeys(common, change) for change in changes] if common else []

    def _side_order(self, settings: Settings) -> list[Move]:
        common = common_aim(settings, self._staging.blocks_of(self.side))
        return self._together(settings, self._orders(settings[common[0]]) if common else ())

    def _orders(self, setting: Setting) -> Iterator[dict[str, Any]]:
        now = sorted(self.foes, key=(setting.ranks or self.ranks([])).__getitem__)
        orders: Iterable[Sequence[int]] = permutations(now)
        if len(now) > 3:
            rest = ([other for other in now if other != one] for one in now)
            places = (0, 1, 2, len(now))
            orders = (
                [*r[:at], one, *r[at:]] for one, r in zip(now, rest, strict=True) for at in places
            )
        return ({"ranks": self.ranks(order)} for order in orders)

    def _side_keys(self, settings: Settings) -> list[Move]:
        return self._together(settings, self._sort_keys(6))

    def _sort_keys(self, most: int) -> Iterator[dict[str, Any]]:
        gauges = [
            (at, g)
            for at, g in enumerate(self._decisions.gauges)
            if g.reading is not Reading.ENEMIES
        ]
        keys = [Test(sign, Subject.OTHER, at) for at, _ in gauges[:most] for sign in (1, -1)]
        for key in [NO_TEST, *keys] if self._are_many else ():
            yield {"tie": key}
            if len(self.foes) > 1 or len(self.friends) > 1 or self._has_two_keys(key):
                yield {"lead": key}

    def _has_two_keys(self, key: Test) -> bool:
        """Whether one group can do with a second key, which takes more than two in it."""
        return key is NO_TEST or any(len(group.creatures) > 2 for group in self._staging.groups)

    def _own_aim(self, key: Key, settings: Settings) -> list[Move]:
        now = settings.get(key, _BLANK)
        if not self._is_on(key, now) or any(rank >= policy.BARRED for rank in now.ranks):
            return []
        ranked = {"aim": Aim.RANKED, "ranks": now.ranks or self.ranks([])}
        foes = sorted(self.foes, key=(now.ranks or self.ranks([])).__getitem__)
        firsts = ({"ranks": self.ranks([friend, *foes])} for friend in self.friends)
        changes = (*self._orders(now), *firsts, *self._sort_keys(6))
        return [{key: ranked | change} for change in changes]

    def _fine_aim(self, key: Key, settings: Settings) -> list[Move]:
        now = settings.get(key, _BLANK)
        if not (self._is_on(key, now) and self._are_many):
            return []
        ranked = {"aim": Aim.RANKED, "ranks": now.ranks or self.ranks([])}
        tests = self._gauge_tests(Subject.OTHER, range(len(self._sheets)), is_fine=True)
        return [{key: ranked | {part: test}} for test in tests for part in ("lead", "tie")]

    # ------------------------------------------------------------ What to take, and when

    def _is_on(self, key: Key, setting: Setting) -> bool:
        point = self._point(key)
        is_spare = isinstance(point, Line) and point.is_spare
        return setting.when == When.ALWAYS if is_spare else setting.when != When.NEVER

    def _on_top(self, group: Group, key: Key, settings: Settings) -> dict[str, Any]:
        lines = self._main_lines(group)
        highest = max((settings.get(each, _BLANK).priority - each[1] for each in lines), default=0)
        return {"priority": highest + 1 + key[1]} if key in lines else {}

    def _switched_on(self, key: Key, settings: Settings) -> dict[str, Any]:
        point = self._point(key)
        if isinstance(point, Line) and point.is_spare:
            return {"when": When.ALWAYS}
        return {"when": When.AS_TACTICS} if settings.get(key, _BLANK).when == When.NEVER else {}

    def _switches(self, group: Group, settings: Settings) -> list[Move]:
        found: list[Move] = []
        for key in self.keys_of(group):
            point, now = self._point(key), settings.get(key, _BLANK)
            changes: list[dict[str, Any]] = []
            if isinstance(point, Line):
                top = self._on_top(group, key, settings) | self._switched_on(key, settings)
                changes += [top, top | {"when": When.ALWAYS}]
                changes += [top | each for each in self._usual_aims(point)]
                if self._is_on(key, now):
                    off = When.AS_TACTICS if point.is_spare else When.NEVER
                    changes += [{"when": off, "priority": 0}, {"when": When.ALWAYS}]
                    changes += self._usual_aims(point)
                has_if = (
                    point.is_spare or point.auto.condition or self._decisions.is_overruled(point)
                )
                changes = [c for c in changes if has_if or c.get("when") != When.ALWAYS]
            elif point.type is t.Type.YES_NO:
                changes += ({"when": when} for when in When)
            elif not can_be_aimed(point):
                changes += ({"option": option} for option in (0, 1, 2, 3, -2, -1))
            found += ({key: change} for change in changes)
        return found

    def _usual_aims(self, line: Line) -> list[dict[str, Any]]:
        """For an action that can be taken on friends, or on the fallen."""
        gauges = self._decisions.gauges
        missing = next((at for at, g in enumerate(gauges) if g.reading is Reading.MISSING), None)
        found: list[dict[str, Any]] = []
        if not (can_be_aimed(line) and line.event.target):
            if missing is not None and (line.event.price.limit or line.event.price.costs):
                found.append({"tests": (Test(1, Subject.ME, missing, self._half(missing)),)})
            return found
        words = {each.adjective for each in t.walk(line.event.target) if isinstance(each, t.Fits)}
        if "standing" not in words:
            found += ({"tests": (_STANDING._replace(sign=sign),)} for sign in (1, -1))
        if "enemy" not in words and missing is not None:
            worst = Test(1, Subject.OTHER, missing)
            friends = {"aim": Aim.RANKED, "ranks": self._barring(self.foes), "lead": worst}
            found.append(friends | {"tests": (worst._replace(cut=self._half(missing)),)})
        return found

    def _barring(self, groups: Iterable[int], ranks: tuple[int, ...] = ()) -> tuple[int, ...]:
        barred, ranks = set(groups), ranks or self.ranks([])
        return tuple(r % policy.BARRED + policy.BARRED * (n in barred) for n, r in enumerate(ranks))

    def _narrowings(self, group: Group, key: Key, level: int, settings: Settings) -> list[Move]:
        """One more test, or another in place of one on the same thing, or one fewer."""
        point, now = self._point(key), settings.get(key, _BLANK)
        has_other = bool(point.other if isinstance(point, Question) else point.event.target)
        tests = [*self._gauge_tests(Subject.ME, group.creatures, level > 1)]
        if has_other:
            tests += self._gauge_tests(Subject.OTHER, range(len(self._sheets)), level > 1)
        for at, _ in enumerate(point.numbers if isinstance(point, Question) else ()):
            cuts = _cuts(max(6, self._scale(1, range(len(self._sheets)))), level > 1)
            tests += (Test(sign, Subject.NUMBER + at, 0, cut) for cut in cuts for sign in (1, -1))
        lists = [(*(each for each in now.tests if each[:3] != test[:3]), test) for test in tests]
        lists += (tuple(each for each in now.tests if each != test) for test in now.tests)
        changes: list[dict[str, Any]] = [
            {"tests": each} for each in lists if len(each) <= policy.MOST_TESTS
        ]
        for foe in self.foes if has_other and len(self.foes) > 1 else ():
            others = [other for other in self.foes if other != foe]
            changes += ({"ranks": self._barring(barred, now.ranks)} for barred in ([foe], others))
        if isinstance(point, Question):
            if point.type is not t.Type.YES_NO:
                bases = [{"option": option} for option in ([now.option] if now.option else [1, -1])]
            else:
                bases = [{"when": When.ALWAYS}]
            return [{key: base | change} for base in bases for change in changes]
        top = self._on_top(group, key, settings) | self._switched_on(key, settings)
        lines = [
            each
            for each in self._main_lines(group)
            if self._is_on(each, settings.get(each, _BLANK))
        ]
        is_last = lines and key == min(lines, key=lambda k: settings.get(k, _BLANK).priority - k[1])
        is_first = lines and key == max(
            lines, key=lambda k: settings.get(k, _BLANK).priority - k[1]
        )
        bases = [{}] * (self._is_on(key, now) and not is_last) + [top] * (
            not is_first and bool(top)
        )
        return [{key: base | change} for base in bases for change in changes]

    def _gauge_tests(self, subject: int, creatures: Sequence[int], is_fine: bool) -> Iterator[Test]:
        for at, gauge in enumerate(self._decisions.gauges):
            if gauge.reading is Reading.ENEMIES:
                most = max(len(self._sheets) - len(self.groups), 4 * self.has_newcomers)
                cuts = range(2, min(most, 4) + 1) if subject == Subject.ME else range(0)
            elif gauge.is_yes_or_no:
                is_apt = subject == Subject.OTHER or gauge.reading is Reading.HOLDS
                cuts = range(1, 1 + (is_apt and (is_fine or gauge.reading is not Reading.HOLDS)))
            else:
                yield from (
                    Test(sign, subject, at, cut)
                    for cut in _cuts(self._scale(at, creatures), is_fine)
                    for sign in (1, -1)
                    if is_fine or at < 3
                )
                continue
            yield from (Test(sign, subject, at, cut) for cut in cuts for sign in (1, -1))

    def _scale(self, gauge: int, creatures: Iterable[int]) -> int:
        """About how high it goes for these."""
        gauges = self._decisions.gauges
        store = self._staging.ruleset.stores.get(gauges[min(gauge, len(gauges) - 1)].name)
        if store is None:
            return 1
        cells = (self._sheets[place].get(state.stored(store.key), 0) for place in creatures)
        return max(cell for cell in cells if isinstance(cell, int)) + 3 * (not store.is_pool)

    def _half(self, gauge: int) -> int:
        places = [place for group in self.groups for place in group.creatures]
        return max(1, min(self._scale(gauge, [place]) for place in places) // 2)


def common_aim(settings: Settings, blocks: Sequence[int]) -> list[Key]:
    """The settings in these blocks that rank their targets in the most usual way."""
    alike: dict[object, list[Key]] = {}
    for key, setting in settings.items():
        if key[0] in blocks and setting.aim == Aim.RANKED:
            alike.setdefault((setting.ranks, setting.lead, setting.tie), []).append(key)
    # The strays have a setting for every point, and no move is for them alone.
    return next((keys for keys in alike.values() if any(k[0] == blocks[-1] for k in keys)), [])


def _goes_by_the_lineup(point: Line | Question) -> bool:
    if not can_be_aimed(point) or isinstance(point, Question):
        return can_be_aimed(point)
    named = point.auto.target
    return not (named.ranking if isinstance(named, t.Selection) else point.auto.ranking)


def _owners(point: Line | Question) -> tuple[str, ...]:
    return (
        (point.auto.holder, point.event.owner) if isinstance(point, Line) else (point.rule.owner,)
    )


def _cuts(scale: int, is_fine: bool) -> list[int]:
    parts = _MOST_CUTS if is_fine else 3
    return sorted({1, *(ceil(scale * part / parts) for part in range(1, parts + 1))} - {0})
