"""The slow jobs: a draft's verdict, odds, tests and sample fight."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from houserule.api.game import ready_for, rules_in
from houserule.api.judging import validate
from houserule.api.testing import run_tests
from houserule.dsl.model.encounter import read_encounter
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.judging.verdict import Verdict
from houserule.interpreter.narration.record import Origin
from houserule.interpreter.odds.report import Odds
from houserule.interpreter.session.results import FightResult
from houserule.interpreter.testing.runner import TestResult
from houserule.web.work.draft import Draft, own
from houserule.web.work.lineups import within
from houserule.web.work.worker import tell

# The same dice each time, so that a figure moves only when the rules do.
_ODDS_SEED = 1
_FIGHTS_TO_TRY = 20
# Each report of progress has the page drawn again.
_STEPS = 12


@frozen
class Progress:
    """`share` is how much of this step is done, if that is known."""

    step: str
    share: float | None = None


@frozen
class Comparison:
    """`before` is without the draft, or with its file as saved. `remark` says why it has none."""

    after: Odds
    before: Odds | None = None
    before_is_saved: bool = False
    remark: str = ""


@frozen
class Tested:
    """The tests are the draft's own, or if it has none, those of the rules around it."""

    results: tuple[TestResult, ...]
    are_own: bool
    unfired: tuple[Origin, ...]


def verdicts(draft: Draft) -> tuple[Verdict, ...] | str:
    """Or else the reason why there is nothing to judge."""
    found: list[Verdict] = []
    with draft.in_place():
        try:
            pending = validate(draft.game, own(draft.name), mods=draft.other_mods)
        except UsageError as error:
            return str(error)
        tell(Progress("Trying it in the game's panel of fights"))
        for verdict in pending:
            found.append(verdict)
            tell(Progress(f"Judged {len(found)} so far"))
    return tuple(found)


def _reporter(step: str) -> Callable[[int, int], None]:
    tell(Progress(step, 0))
    told = -1

    def report(done: int, total: int) -> None:
        nonlocal told
        if (share := min(_STEPS, _STEPS * done // max(1, total))) != told:
            told = share
            tell(Progress(step, share / _STEPS))

    return report


def odds(draft: Draft, lineup: str) -> Comparison:
    game = draft.loaded()
    after = game.odds(lineup, seed=_ODDS_SEED, progress=_reporter("Working out the odds with it"))
    baseline = draft.baseline()
    if baseline is None:
        return Comparison(after, remark="Change this file, to compare it with the one saved.")
    plain, is_saved = baseline
    encounter = read_encounter(rules_in(ready_for(game, lineup)), lineup)
    sides = within(encounter.lineup, plain)
    if sides is None:
        return Comparison(
            after, remark="Without this file one side is empty, so there is no fight."
        )
    progress = _reporter("Working out the odds " + ("as saved" if is_saved else "without it"))
    try:
        before = plain.odds(
            str(encounter._replace(lineup=sides)), seed=_ODDS_SEED, progress=progress
        )
    except UsageError:
        return Comparison(after, remark="This line-up cannot be had without this file.")
    return Comparison(after, before, is_saved)


def tests(draft: Draft) -> Tested:
    with draft.in_place() as mods:
        report = run_tests(draft.game, mods, everything=own(draft.name) not in mods)
    mine = tuple(each for each in report.results if each.file == draft.path)
    unfired = tuple(each for each in report.unfired if each.file == draft.path)
    return Tested(mine or report.results, bool(mine), unfired)


def fight(draft: Draft, lineup: str, seed: int) -> FightResult:
    """From that seed on, the first fight in which the draft has a part, if one comes soon."""
    game = draft.loaded()
    first = result = game.fight(lineup, seed=seed)
    for later in range(seed + 1, seed + _FIGHTS_TO_TRY):
        if any(rule.file == draft.path for event in result.events for rule in event.rules):
            return result
        result = game.fight(lineup, seed=later)
    return first
