"""Finds good play for an encounter, as a policy and as the separate things that it does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from houserule.interpreter.odds.estimate import Z_95, Progress
from houserule.interpreter.search.aims import PARTS
from houserule.interpreter.search.climb import climb
from houserule.interpreter.search.moves import Moves, applied
from houserule.interpreter.search.staging import Staging, in_one_order
from houserule.interpreter.search.trials import Budget, Comparison, Trials
from houserule.interpreter.state import Style
from houserule.interpreter.state.policy import BLANK, NO_TEST, Key, Setting, Settings

# Shares of the budget. The aim has its share twice.
_FOR_THE_CLIMB, _FOR_PRUNING, _FOR_THE_AIM = 0.74, 0.12, 0.07
_FEWEST_BLOCKS, _MOST_BLOCKS, _FOR_A_LESSON = 6, 4_000, 200


class Lesson(NamedTuple):
    """One thing that a side does differently, and how much likelier to win that makes it.

    `usual` is what the setting would be without it. `error` is a 95% margin.
    """

    side: int
    key: Key
    setting: Setting
    usual: Setting
    gain: float
    error: float


class GoodPlay(NamedTuple):
    settings: Settings
    lessons: tuple[Lesson, ...] = ()


def good_play(staging: Staging, work: int, progress: Progress | None = None) -> GoodPlay:
    """For the search, a side that plays `best` is taken to play `good`."""
    ruleset, budget = staging.ruleset, Budget(work, progress)
    styles = [Style.GOOD if style is Style.BEST else style for style in staging.styles]
    # The measure can bring rules into play, and with them more points to decide.
    typed = searched = Staging(ruleset, staging.encounter, styles, staging.measure)
    # Where neither tactics nor turns go by the line-up, its order must not sway the search.
    if Style.TACTICS not in styles and ruleset.order and "by side" not in ruleset.order_flags:
        searched = Staging(ruleset, in_one_order(staging.encounter), styles, staging.measure)
    sides = [Moves(searched, side) for side in searched.sides_that_play(Style.GOOD)]
    start: Settings = {key: each for side in sides for key, each in side.start().items()}
    trials = Trials(searched, searched.scene(), budget, start)
    settings = climb(trials, sides, start, work * _FOR_THE_CLIMB)
    review = _Review(searched, settings, work / len(sides))
    for side in sides:
        review.prune_aim(trials, side)
        review.prune(trials, side)
    if searched is not typed:
        trials = Trials(typed, typed.scene(), budget, review.settings)
    for side in sides:
        review.compare_with_tactics(trials, side)
    good = staging.sides_that_play(Style.GOOD)
    blocks = {block for side in good for block in staging.blocks_of(side)}
    own = {key: setting for key, setting in review.settings.items() if key[0] in blocks}
    return GoodPlay(own, tuple(lesson for lesson in review.lessons if lesson.side in good))


def lessons_of(
    staging: Staging, trials: Trials, settings: Settings, sides: Sequence[int]
) -> tuple[Lesson, ...]:
    """What each setting of those who were typed is worth, with none dropped."""
    found: list[Lesson] = []
    for side in sides:
        keys = [k for k in settings for g in staging.groups if (g.number, g.side) == (k[0], side)]
        others = [applied(settings, {key: BLANK._asdict()}) for key in keys]
        compared = trials.compare(settings, others, side, _FOR_A_LESSON) if keys else []
        found += (
            Lesson(side, key, settings[key], BLANK, each.wins.mean, Z_95 * each.wins.error)
            for key, each in zip(keys, compared, strict=True)
        )
    return tuple(found)


class _Review:
    """Goes over what the climb has found, in fresh fights."""

    def __init__(self, staging: Staging, settings: Settings, work_a_side: float) -> None:
        self._staging, self.settings, self._work = staging, settings, work_a_side
        self.lessons: list[Lesson] = []

    def _compare(
        self, trials: Trials, others: Sequence[Settings], side: int, share: float
    ) -> list[Comparison]:
        blocks = min(trials.affordable(self._work * share, len(others) + 1), _MOST_BLOCKS)
        return trials.compare(self.settings, others, side, max(_FEWEST_BLOCKS, blocks))

    def _learn(self, side: int, key: Key, usual: Setting, found: Comparison) -> None:
        gain, error = found.wins.mean, Z_95 * found.wins.error
        self.lessons.append(Lesson(side, key, self.settings.get(key, BLANK), usual, gain, error))

    def prune_aim(self, trials: Trials, moves: Moves) -> None:
        """A gauge that helped at first can do harm once the order of foes is right."""
        settings, aim = self.settings, self.settings[moves.aims.common]
        parts = [part for part in ("lead", "tie") if getattr(aim, part) != NO_TEST]
        sharing = moves.aims.sharing(settings)
        others = [applied(settings, {key: {part: NO_TEST} for key in sharing}) for part in parts]
        if others:
            gains = [f.score.mean for f in self._compare(trials, others, moves.side, _FOR_THE_AIM)]
            if min(gains) <= 0:
                self.settings = others[gains.index(min(gains))]

    def prune(self, trials: Trials, moves: Moves) -> None:
        """Drop the changes that do no good, and make a lesson of each other."""
        settings, side, start = self.settings, moves.side, moves.start()
        blocks, aim = self._staging.blocks_of(side), settings[moves.aims.common]
        usual = {key: aim if key in start else BLANK for key in settings if key[0] in blocks}
        usual = {key: setting for key, setting in usual.items() if setting != settings[key]}
        if not usual:
            return
        others = [applied(settings, {key: setting._asdict()}) for key, setting in usual.items()]
        found = dict(zip(usual, self._compare(trials, others, side, _FOR_PRUNING), strict=True))
        idle = [key for key, each in found.items() if each.score.mean <= 0]
        for key in (key for key in usual if key not in idle):
            self._learn(side, key, usual[key], found[key])
        simpler = applied(settings, {key: usual[key]._asdict() for key in idle})
        # Two changes can each be idle only because the other does the same.
        if idle[1:]:
            loss = self._compare(trials, [simpler], side, _FOR_PRUNING / len(usual))[0].score
            simpler = settings if loss.mean > loss.error else simpler
        self.settings = simpler

    def compare_with_tactics(self, trials: Trials, moves: Moves) -> None:
        """Make a lesson of the side's aim. If the tactics do better after all, go back to them."""
        settings, side = self.settings, moves.side
        blocks, blank = self._staging.blocks_of(side), {n: getattr(BLANK, n) for n in PARTS}
        plain = {key: setting for key, setting in settings.items() if key[0] not in blocks}
        unaimed = applied(settings, dict.fromkeys(moves.aims.sharing(settings), blank))
        others = [plain] if unaimed == plain else [plain, unaimed]
        found = self._compare(trials, others, side, _FOR_THE_AIM)
        if found[0].wins.mean < -Z_95 * found[0].wins.error:
            self.settings = plain
            self.lessons = [lesson for lesson in self.lessons if lesson.side != side]
        else:
            self._learn(side, moves.aims.common, BLANK, found[-1])
