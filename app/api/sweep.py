"""The odds over a family of line-ups, and with and without a mod."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from math import hypot
from typing import TYPE_CHECKING

from attrs import frozen

from houserule.api import workers
from houserule.api.odds import check_request
from houserule.dsl.model.declarations import Lineup, Ruleset
from houserule.dsl.model.lineup import read_lineup, written
from houserule.interpreter.odds import methods
from houserule.interpreter.odds.estimate import Progress
from houserule.interpreter.odds.report import Odds, odds_of
from houserule.interpreter.odds.sweep import family, without_strangers
from houserule.interpreter.runtime.setup import scene_of

if TYPE_CHECKING:
    from concurrent.futures import Executor


@frozen
class SweepRow:
    """With a baseline, `change` is how much likelier the first side is to win than under it."""

    odds: Odds
    baseline: Odds | None = None
    change: float | None = None
    change_error: float | None = None


def sweep_rows(
    ruleset: Ruleset,
    lineup: Lineup,
    baseline: Ruleset | None,
    seed: int,
    *,
    exact: bool,
    fights: int | None,
    jobs: int,
    executor: Executor | None,
    progress: Progress | None,
) -> Iterator[SweepRow]:
    check_request(exact, fights, jobs)
    count, lineups = family(ruleset, lineup)
    effort = methods.USUAL if count <= 2 else methods.BRIEF
    common = ruleset, baseline, seed, exact, fights, effort
    rows = workers.spread(_row, common, map(written, lineups), min(jobs, count), executor)
    with closing(rows):
        for done, row in enumerate(rows, 1):
            if row.odds.interrupted or (row.baseline and row.baseline.interrupted):
                raise KeyboardInterrupt
            if progress:
                progress(done, count)
            yield row


def _row(packed: bytes, text: str) -> SweepRow:
    ruleset, baseline, seed, exact, fights, effort = workers.unpacked(packed)

    def odds(rules: Ruleset, lineup: Lineup) -> Odds:
        scene = scene_of(rules, lineup)
        found = methods.estimate(
            rules, scene, seed, exact=exact, fights=fights, effort=effort, fractions=False
        )
        return odds_of(rules, scene, written(lineup), found, seed)

    lineup = read_lineup(ruleset, text)
    new = odds(ruleset, lineup)
    if baseline is None or new.interrupted:
        return SweepRow(new)
    old = odds(baseline, without_strangers(baseline, lineup))
    # Both runs start from one seed, which can only make them agree more than this allows for.
    sampled = hypot(*(each.error for each in (old, new) if each.method == "sampled"))
    bound = max((each.error for each in (old, new) if each.method != "sampled"), default=0.0)
    return SweepRow(new, old, new.win[0] - old.win[0], sampled + bound)
