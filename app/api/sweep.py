"""The odds over a family of line-ups, and with and without a mod."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from math import hypot
from typing import NamedTuple

from attrs import Factory, evolve, frozen

from houserule.api import workers
from houserule.api.odds_request import Request
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.model.encounter import Encounter, read_encounter
from houserule.dsl.model.ranges import Range, written_value
from houserule.interpreter.odds import methods
from houserule.interpreter.odds.estimate import Estimate
from houserule.interpreter.odds.report import Odds
from houserule.interpreter.odds.sharing import Sharing, prepare_to_solve, shared, sharing_in
from houserule.interpreter.odds.sweep import (
    check_ranges,
    family,
    open_members,
    ranges_in,
    without_strangers,
)
from houserule.interpreter.search.plan import Plan
from houserule.interpreter.search.staging import read_styles, sides_in
from houserule.interpreter.state import Scene, Style


@frozen
class SweepRow:
    """With a baseline, `change` is how much likelier the first side is to win than under it.

    `family` is the line-up of the whole sweep. If ranges are all that vary in it, `values` has
    this row's value of each, by name.
    """

    odds: Odds
    baseline: Odds | None = None
    change: float | None = None
    change_error: float | None = None
    family: str = ""
    values: Mapping[str, int | str] = Factory(dict)


class Settings(NamedTuple):
    """How the odds are found for each line-up of a sweep or a tuning."""

    seed: int
    exact: bool
    fights: int | None
    sharing: Sharing
    play: tuple[Style, ...]


def settings_for(ruleset: Ruleset, encounter: Encounter, request: Request) -> Settings:
    styles = read_styles(request.play, sides_in(encounter))
    sharing = sharing_in(ruleset, encounter.lineup)
    return Settings(request.seed, request.exact, request.fights, sharing, styles)


def lineup_odds(
    ruleset: Ruleset, encounter: Encounter, settings: Settings, effort: methods.Effort
) -> Odds:
    """The odds of one line-up among many, in this process, with its own search for good play."""
    plan = Plan(ruleset, encounter, settings.play, settings.seed, effort)

    def estimate(scene: Scene) -> Estimate:
        scene = shared(settings.sharing, ruleset, scene)
        if settings.fights is None:
            prepare_to_solve(settings.sharing, ruleset, scene)
        return methods.estimate(
            ruleset,
            scene,
            settings.seed,
            exact=settings.exact,
            fights=settings.fights,
            effort=effort,
            fractions=False,
        )

    return plan.odds(estimate)


def shown_value(of: Range, value: int) -> int | str:
    """A number as it is, and dice as they are typed."""
    return written_value(of.part, value) if of.part in ("die", "dice") else value


def sweep_rows(
    ruleset: Ruleset, encounter: Encounter, baseline: Ruleset | None, request: Request
) -> Iterator[SweepRow]:
    request.check()
    lineup = encounter.lineup
    count, lineups = family(ruleset, lineup)
    check_ranges(ruleset, lineup, baseline)
    effort = methods.USUAL if count <= 2 else methods.BRIEF
    settings = settings_for(ruleset, encounter, request)
    common = ruleset, baseline, settings, effort
    texts = (str(encounter._replace(lineup=each)) for each in lineups)
    rows = workers.spread(
        _row, common, enumerate(texts), min(request.jobs, count), request.executor
    )
    whole, ranges = str(encounter), [] if open_members(ruleset, lineup) else ranges_in(lineup)
    with closing(rows):
        for done, (number, row) in enumerate(rows, 1):
            if row.odds.interrupted or (row.baseline and row.baseline.interrupted):
                raise KeyboardInterrupt
            if request.progress:
                request.progress(done, count)
            yield evolve(row, family=whole, values=_values(ranges, number))


def _values(ranges: Sequence[Range], number: int) -> dict[str, int | str]:
    """Those of the line-up with this number. A sweep that is stopped can skip some."""
    found = []
    for each in reversed(ranges):
        number, index = divmod(number, len(each.values))
        found.append((each.name, shown_value(each, each.values[index])))
    return dict(reversed(found))


def _row(packed: bytes, task: tuple[int, str]) -> tuple[int, SweepRow]:
    ruleset, baseline, settings, effort = workers.unpacked(packed)
    number, encounter = task[0], read_encounter(ruleset, task[1])
    new = lineup_odds(ruleset, encounter, settings, effort)
    if baseline is None or new.interrupted:
        return number, SweepRow(new)
    known = encounter._replace(lineup=without_strangers(baseline, encounter.lineup))
    old = lineup_odds(baseline, known, settings, effort)
    # Both runs start from one seed, which can only make them agree more than this allows for.
    sampled = hypot(*(each.error for each in (old, new) if each.method == "sampled"))
    bound = max((each.error for each in (old, new) if each.method != "sampled"), default=0.0)
    return number, SweepRow(new, old, new.win[0] - old.win[0], sampled + bound)


def grid_of(rows: Sequence[SweepRow]) -> tuple[list[int | str], list[int | str]]:
    """The values of the first range and of the second, from rows in the order of their sweep."""
    first, second = zip(*(row.values.values() for row in rows), strict=True)
    return list(dict.fromkeys(first)), list(dict.fromkeys(second))
