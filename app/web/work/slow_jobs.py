"""The slow jobs: a draft's verdict, odds, tests and sample fight."""

from __future__ import annotations

from itertools import chain

from attrs import frozen

from houserule.api.files import find_layers
from houserule.api.game import ready_for, rules_in
from houserule.api.judging import homebrew_of, not_judged, verdicts_on
from houserule.api.testing import run_tests
from houserule.dsl.model.encounter import read_encounter
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.judging.subject import criteria_for
from houserule.interpreter.judging.verdict import Verdict
from houserule.interpreter.narration.record import Origin
from houserule.interpreter.odds.report import Odds
from houserule.interpreter.session.results import FightResult
from houserule.interpreter.testing.runner import TestResult
from houserule.web.work.draft import Draft, own
from houserule.web.work.lineups import within
from houserule.web.work.progress import SEED, Progress, reporter
from houserule.web.work.suggestion import Suggester
from houserule.web.work.worker import tell

_FIGHTS_TO_TRY = 20


@frozen
class Comparison:
    """`before` is without the draft, or with its file as saved. `remark` says why it has none."""

    after: Odds
    before: Odds | None = None
    before_is_saved: bool = False
    remark: str = ""


@frozen
class Judged:
    """`left_out` are the titles of what has no criteria. With no verdicts, `remark` says why.

    `game` and `mods` are as a command takes them.
    """

    verdicts: tuple[Verdict, ...] = ()
    left_out: tuple[str, ...] = ()
    takes_holder: bool = False
    game: str = ""
    mods: tuple[str, ...] = ()
    remark: str = ""


@frozen
class Tested:
    """`near` are the tests in the other files of the game or mod that the draft is part of.

    With no others, `borrowed` are those of what it builds on, which it may well mean to outdate.
    """

    own: tuple[TestResult, ...]
    near: tuple[TestResult, ...]
    borrowed: tuple[TestResult, ...]
    unfired: tuple[Origin, ...]


@frozen
class Sample:
    lineup: str
    result: FightResult
    remark: str = ""


def verdicts(draft: Draft, holder: str = "") -> Judged:
    """`holder` is a character to judge traits for, in place of the game's usual one."""
    with draft.in_place() as mods:
        homebrew = homebrew_of(draft.game, own(draft.name), draft.other_mods, holder or None)
        offer, found = homebrew.offer(), list[Verdict]()
        names = [name for name in offer.names if criteria_for(offer.ruleset, name)]
        try:
            pending = verdicts_on(homebrew, 1, None)
        except UsageError as error:
            if names:
                raise
            return Judged(remark=str(error))
        for done, name in enumerate(names):
            share = done / len(names) if done else None
            tell(Progress(f"Trying {offer.ruleset.title(name)}", share))
            found.append(next(pending))
        return Judged(
            tuple(found),
            tuple(not_judged(homebrew)),
            any(offer.ruleset.bundles[name].sort is not Sort.CREATURE for name in names),
            draft.game,
            mods,
        )


def odds(draft: Draft, lineup: str) -> Comparison:
    game, lineup = draft.loaded(), _or_suggested(draft, lineup)
    after = game.odds(lineup, seed=SEED, progress=reporter("Working out the odds with it"))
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
    progress = reporter("Working out the odds " + ("as saved" if is_saved else "without it"))
    try:
        before = plain.odds(str(encounter._replace(lineup=sides)), seed=SEED, progress=progress)
    except UsageError:
        return Comparison(after, remark="This line-up cannot be had without this file.")
    return Comparison(after, before, is_saved)


def tests(draft: Draft) -> Tested:
    with draft.in_place() as mods:
        report = run_tests(draft.game, mods)
        layers = find_layers(draft.game, mods)
    place = draft.place_in(layers)
    # The tests of a game's mods are run with those of the game, and count as its own.
    others = {s.path for each in layers if each is not layers[place] for s in each.sources}
    mine = [each for each in report.results if each.file == draft.path]
    near = [each for each in report.results if each.file not in others and each not in mine]
    return Tested(
        tuple(mine),
        tuple(near),
        tuple(each for each in report.results if each.file in others and not (mine or near)),
        tuple(each for each in report.unfired if each.file == draft.path),
    )


def suggested(draft: Draft) -> str:
    return Suggester(rules_in(draft.checked()), draft.path).lineup()


def _or_suggested(draft: Draft, lineup: str) -> str:
    if not lineup:
        tell(Progress("Looking for a line-up that shows it"))
        tell(lineup := suggested(draft))
    return lineup


def fight(draft: Draft, lineup: str, seed: int) -> Sample:
    """From that seed on, the first fight in which the draft has a part, if one comes soon."""
    game, lineup = draft.checked(), _or_suggested(draft, lineup)
    wanted = Suggester(rules_in(game), draft.path)
    results = (game.fight(lineup, seed=seed + later) for later in range(_FIGHTS_TO_TRY))
    first = next(results)
    for result in chain([first], results):
        if wanted.has_a_part(result.events) or not wanted.lines:
            return Sample(lineup, result)
    missed = f"The rules that this file is about came up in none of {_FIGHTS_TO_TRY} such fights."
    return Sample(lineup, first, missed)
