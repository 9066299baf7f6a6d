"""The value of a range that brings the first side's chance to win nearest to a target."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import ExitStack, closing
from time import perf_counter
from typing import TYPE_CHECKING

from attrs import frozen

from houserule.api import precision, workers
from houserule.api.odds_request import Request
from houserule.api.sweep import lineup_odds, settings_for, shown_value
from houserule.dsl.model.declarations import Lineup, Ruleset
from houserule.dsl.model.encounter import Encounter, read_encounter
from houserule.dsl.model.lineup_words import refuse
from houserule.dsl.model.ranges import Range
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import quoted
from houserule.interpreter.odds.methods import Effort
from houserule.interpreter.odds.report import Odds
from houserule.interpreter.odds.sweep import (
    check_ranges,
    lineup_with,
    open_members,
    ranges_in,
)
from houserule.interpreter.odds.tuning import Point, Search

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Each level of effort, and how many line-ups may get it.
_LEVELS = (
    (
        Effort(plays=10_000, worst_error=1e-4, turns=60_000, most_fights=10_000, search=2_000_000),
        120,
    ),
    (Effort(plays=120_000, worst_error=1e-4, turns=700_000, most_fights=50_000), 10),
    (Effort(plays=0, worst_error=1e-4, turns=4_000_000, most_fights=400_000), 4),
)
# In seconds of work. Each process has to start, and to compile the rules for itself.
_WORTH_PROCESSES = 3.0
# A place in the range, a level of effort, and the line-up.
_Task = tuple[int, int, str]


@frozen
class TunedValue:
    """One value of the range, with the first side's chance to `win` and the whole report."""

    value: int | str
    win: float
    odds: Odds


@frozen
class Tuning:
    """`value` is the one of `size` in the range called `name` whose `win` is nearest to `target`.

    `ties` are the values that may be as near, and `crossings` those where the chance passes the
    target elsewhere. These, `in_reach` and `monotone` rest on the values that were `tried`.
    """

    lineup: str
    name: str
    target: float
    value: int | str
    win: float
    odds: Odds
    neighbours: tuple[TunedValue, ...]
    tried: tuple[TunedValue, ...]
    size: int
    in_reach: bool
    monotone: bool
    ties: tuple[int | str, ...]
    crossings: tuple[int | str, ...]
    seed: int
    interrupted: bool = False


def tuning_of(ruleset: Ruleset, encounter: Encounter, target: float, request: Request) -> Tuning:
    request.check()
    if not 0 <= target <= 1:
        raise UsageError("`win` is a chance from 0 to 1. For 70%, give 0.7.")
    lineup = encounter.lineup
    ranged = _only_range(ruleset, lineup)
    check_ranges(ruleset, lineup)
    levels = _LEVELS[:1] if request.exact or request.fights else _LEVELS
    search = Search(
        len(ranged.values), target, [budget for _, budget in levels], bisect_left(ranged.values, 0)
    )
    common = ruleset, settings_for(ruleset, encounter, request)
    found: dict[int, Odds] = {}
    done, interrupted = 0, False

    def text_at(place: int) -> str:
        return str(encounter._replace(lineup=lineup_with(lineup, [ranged.values[place]])))

    try:
        with ExitStack() as stack:
            team = _Team(stack, common, request.jobs, request.executor)
            while wanted := search.wanted():
                total = done + len(wanted) + 1
                tasks = [(place, level, text_at(place)) for place, level in wanted]
                for place, level, odds in team.results(tasks):
                    if odds.interrupted:
                        raise KeyboardInterrupt
                    found[place], search.points[place] = odds, _point(level, odds)
                    done += 1
                    if request.progress:
                        request.progress(done, total)
    except KeyboardInterrupt:
        if not found:
            raise
        interrupted = True
    tried = {
        place: TunedValue(shown_value(ranged, ranged.values[place]), odds.win[0], odds)
        for place, odds in sorted(found.items())
    }
    best = search.nearest()
    return Tuning(
        str(encounter),
        ranged.name,
        target,
        tried[best].value,
        tried[best].win,
        tried[best].odds,
        tuple(tried[place] for place in (best - 1, best + 1) if place in tried),
        tuple(tried.values()),
        len(ranged.values),
        search.is_in_reach(),
        search.is_monotone(),
        tuple(tried[place].value for place in search.ties()),
        tuple(tried[place].value for place in search.other_crossings()),
        request.seed,
        interrupted,
    )


class _Team:
    """Measures here until that proves slow, and then in processes that last from round to round."""

    def __init__(
        self, stack: ExitStack, common: object, jobs: int, executor: Executor | None
    ) -> None:
        self._stack, self._common, self._jobs, self._executor = stack, common, jobs, executor

    def results(self, tasks: list[_Task]) -> Iterator[tuple[int, int, Odds]]:
        start = perf_counter()
        if self._executor is None:
            for done, result in enumerate(self._spread(tasks), 1):
                # The first of a round may have had to compile.
                start = perf_counter() if done == 1 else start
                yield result
                seconds = (perf_counter() - start) / max(1, done - 1) * (len(tasks) - done)
                if self._jobs > 1 and seconds > _WORTH_PROCESSES:
                    break
            else:
                return
            from houserule.api.process_pool import ProcessPool

            pool = ProcessPool(min(self._jobs, len(tasks)))
            self._executor, tasks = self._stack.enter_context(pool), tasks[done:]
        yield from self._spread(tasks)

    def _spread(self, tasks: list[_Task]) -> Iterator[tuple[int, int, Odds]]:
        results = workers.spread(_measure, self._common, tasks, 1, self._executor)
        return self._stack.enter_context(closing(results))


def _only_range(ruleset: Ruleset, lineup: Lineup) -> Range:
    ranges, span = ranges_in(lineup), lineup[0][0].span.to(lineup[-1][-1].span)
    if several := open_members(ruleset, lineup):
        message = "This stands for several creatures, which is for a sweep."
        refuse(several[0].span, message, "To tune, name one creature and its picks.")
    if not ranges:
        hint = "Give one number as a range: NAME(COUNTER=1..40), or 1..8 NAME"
        refuse(span, "There is no range to tune.", hint)
    if len(ranges) > 1:
        message = f"Only one range can be tuned, and this has {quoted(r.name for r in ranges)}."
        refuse(span, message, "Give the others one value each, or use `houserule sweep`.")
    return ranges[0]


def _measure(packed: bytes, task: _Task) -> tuple[int, int, Odds]:
    (ruleset, settings), (place, level, text) = workers.unpacked(packed), task
    return (
        place,
        level,
        lineup_odds(ruleset, read_encounter(ruleset, text), settings, _LEVELS[level][0]),
    )


def _point(level: int, odds: Odds) -> Point:
    chance, below, above, is_sampled = precision.interval(odds, odds.win[0])
    return Point(level, chance, chance - below, chance + above, not is_sampled)
