"""The changes to a policy that are worth trying, in neighbourhoods of rivals.

They come in three levels. The first has what matters in most fights: whom a side goes for, and
which actions and options it takes at all. The later ones are finer, and far more numerous.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial

from houserule.dsl.analysis.decisions import Line, Point, Question
from houserule.dsl.model import terms as t
from houserule.interpreter.search.aims import Aims
from houserule.interpreter.search.conditions import Conditions, has_other
from houserule.interpreter.search.staging import Group, Staging, can_be_aimed
from houserule.interpreter.state import policy
from houserule.interpreter.state.policy import (
    BLANK,
    Aim,
    Change,
    Key,
    Setting,
    Settings,
    Subject,
    Test,
    When,
)

LEVELS = 3
Move = Mapping[Key, Change]
Neighbourhood = Callable[[Settings], list[Move]]


def applied(settings: Settings, move: Move) -> Settings:
    changed = {key: settings.get(key, BLANK)._replace(**new) for key, new in move.items()}
    return {key: setting for key, setting in {**settings, **changed}.items() if setting != BLANK}


class Moves:
    """Those of one side. With `only`, they leave all but those points to the tactics."""

    def __init__(self, staging: Staging, side: int, only: Collection[int] | None = None) -> None:
        self.side, self.aims, self._is_whole = side, Aims(staging, side), only is None
        # Those who join come first, since whether to bring them in rests on how they then play.
        groups = sorted(staging.deciders(side), key=lambda group: bool(group.creatures))
        self._groups = [_GroupMoves(staging, group, self.aims, only) for group in groups]

    def start(self) -> Settings:
        """The tactics, but with targets in an order of their own, and not as they were typed."""
        keys = (key for group in self._groups for key in group.by_the_lineup())
        setting = Setting(aim=Aim.RANKED, ranks=self.aims.ranks())
        return dict.fromkeys((self.aims.common, *keys), setting)

    def neighbourhoods(self, level: int) -> Iterator[Neighbourhood]:
        if level == 0 and self._is_whole:
            yield lambda now: self._together(now, self.aims.orders(now[self.aims.common]))
            yield lambda now: self._together(now, self.aims.keys())
            yield lambda now: self._together(now, self.aims.pairs(now[self.aims.common]))
        for group in self._groups:
            yield from group.neighbourhoods(level)

    def _together(self, settings: Settings, changes: Iterable[Change]) -> list[Move]:
        keys = self.aims.sharing(settings)
        return [dict.fromkeys(keys, change) for change in changes] if keys[1:] else []


class _GroupMoves:
    def __init__(
        self, staging: Staging, group: Group, aims: Aims, only: Collection[int] | None
    ) -> None:
        self._decisions, self._aims = staging.decisions, aims
        self._conditions = Conditions(staging, group)
        self._points = {
            (group.number, at): self._decisions.points[at] for at in staging.points_of(group)
        }
        self._main = {k: p for k, p in self._points.items() if isinstance(p, Line) and p.is_main}
        # One who has changed sides may do best to do nothing, and so has a choice with one action.
        self._may_hold_back = not group.creatures or len({p.event for p in self._main.values()}) > 1
        self._points = {k: p for k, p in self._points.items() if only is None or k[1] in only}

    def by_the_lineup(self) -> Iterator[Key]:
        for key, point in self._points.items():
            named = point.auto.target if isinstance(point, Line) else None
            own = named.ranking if isinstance(named, t.Selection) else ()
            if can_be_aimed(point) and not (
                own or (isinstance(point, Line) and point.auto.ranking)
            ):
                yield key

    def neighbourhoods(self, level: int) -> Iterator[Neighbourhood]:
        def of(key: Key, changes: Callable[[Key, Settings], Iterable[Change]]) -> Neighbourhood:
            return lambda now: [{key: change} for change in changes(key, now)]

        if level == 0:
            yield lambda now: [{k: each} for k in self._points for each in self._switches(k, now)]
            return
        for key, point in self._points.items():
            if can_be_aimed(point) and self._aims.has_choice:
                yield of(key, self._own_aims if level == 1 else self._fine_aims)
            is_open = self._may_hold_back if key in self._main else isinstance(point, Line)
            if is_open or (isinstance(point, Question) and not can_be_aimed(point)):
                yield of(key, partial(self._narrowings, is_fine=level > 1))

    # ------------------------------------------------------------ Whom to go for

    def _own_aims(self, key: Key, settings: Settings) -> Iterator[Change]:
        now, aims = settings.get(key, BLANK), self._aims
        if self._is_on(key, settings) and max(now.ranks, default=0) < policy.BARRED:
            changes = (*aims.orders(now), *aims.friends_first(now), *aims.keys())
            yield from (self._ranked(now) | change for change in changes)

    def _fine_aims(self, key: Key, settings: Settings) -> Iterator[Change]:
        tests = self._conditions.for_point(self._points[key], is_fine=True)
        for test, *_ in tests if self._is_on(key, settings) else ():
            if test.subject == Subject.OTHER:
                yield self._ranked(settings.get(key, BLANK)) | {"lead": test}

    def _ranked(self, setting: Setting) -> Change:
        return {"aim": Aim.RANKED, "ranks": setting.ranks or self._aims.ranks()}

    # ------------------------------------------------------------ What to take, and when

    def _is_on(self, key: Key, settings: Settings) -> bool:
        when = settings.get(key, BLANK).when
        point = self._decisions.points[key[1]]
        return when == When.ALWAYS if _is_spare(point) else when != When.NEVER

    def _in_order(self, settings: Settings) -> list[Key]:
        """The lines for the turn's action that are on, as they are tried."""
        lines = (key for key in self._main if self._is_on(key, settings))
        return sorted(lines, key=lambda key: key[1] - settings.get(key, BLANK).priority)

    def _on_top(self, key: Key, settings: Settings) -> Change:
        change: Change = {}
        if not self._is_on(key, settings):
            change["when"] = When.ALWAYS if _is_spare(self._points[key]) else When.AS_TACTICS
        first = self._in_order(settings)[:1]
        if key in self._main and first and first != [key]:
            change["priority"] = settings.get(first[0], BLANK).priority - first[0][1] + key[1] + 1
        return change

    def _switches(self, key: Key, settings: Settings) -> Iterator[Change]:
        point = self._points[key]
        if isinstance(point, Question):
            if point.type is t.Type.YES_NO:
                yield from ({"when": when} for when in When)
            elif not can_be_aimed(point):
                yield from ({"option": option} for option in (0, 1, 2, 3, -2, -1))
            return
        has_if = point.auto.condition or self._decisions.is_overruled(point)
        ways = [{}, *[{"when": When.ALWAYS}] * bool(has_if), *self._usual_ways(point)]
        yield from (self._on_top(key, settings) | way for way in ways)
        if self._is_on(key, settings):
            yield from ways
            yield {"when": When.AS_TACTICS if point.is_spare else When.NEVER, "priority": 0}

    def _usual_ways(self, line: Line) -> Iterator[Change]:
        """What an action that heals, or that can be taken on the fallen, commonly needs."""
        event, conditions, words = line.event, self._conditions, line.words
        if event.target and "standing" not in words:
            yield from ({"tests": (Test(sign, cut=1),)} for sign in (1, -1))
        if conditions.missing is None or "enemy" in words:
            return
        if can_be_aimed(line):
            hurt = conditions.badly_hurt(Subject.OTHER)
            ranks = self._aims.barring(() if line.is_for_friends else self._aims.foes, BLANK)
            yield {
                "aim": Aim.RANKED,
                "ranks": ranks,
                "lead": hurt._replace(cut=0),
                "tests": (hurt,),
            }
        elif event.price.limit or event.price.costs:
            yield {"tests": (conditions.badly_hurt(Subject.ME),)}

    def _narrowings(self, key: Key, settings: Settings, is_fine: bool) -> Iterator[Change]:
        point, now = self._points[key], settings.get(key, BLANK)
        bases: list[Change] = [{"when": When.ALWAYS}]
        if isinstance(point, Line):
            # To hold back on the last line is to do nothing, which its `_switches` have tried.
            is_last = self._in_order(settings)[-1:] == [key] and len(self._in_order(settings)) > 1
            bases = [{}] * (self._is_on(key, settings) and not is_last)
            bases += filter(None, [self._on_top(key, settings)])
        elif point.type is not t.Type.YES_NO:
            bases = [{"option": option} for option in ([now.option] if now.option else [1, -1])]
        return (base | each for each in self._other_tests(point, now, is_fine) for base in bases)

    def _other_tests(self, point: Point, now: Setting, is_fine: bool) -> Iterator[Change]:
        """More tests, in place of any on the same thing; or one fewer; or only some foes."""
        for new in self._conditions.for_point(point, is_fine):
            kept = (each for each in now.tests if all(each[:3] != test[:3] for test in new))
            if len(tests := (*kept, *new)) <= policy.MOST_TESTS:
                yield {"tests": tests}
        for test in now.tests:
            yield {"tests": tuple(each for each in now.tests if each != test)}
        foes = [] if isinstance(point, Line) and point.is_for_friends else self._aims.foes
        for foe in foes if has_other(point) and foes[1:] and not is_fine else ():
            others = [other for other in foes if other != foe]
            yield from ({"ranks": self._aims.barring(each, now)} for each in ([foe], others))


def _is_spare(point: Point) -> bool:
    return isinstance(point, Line) and point.is_spare
