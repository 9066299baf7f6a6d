"""Finds good play for an encounter, as a policy and as the separate things that it does."""

from __future__ import annotations

from typing import NamedTuple

from houserule.interpreter.odds.estimate import Progress
from houserule.interpreter.search.climb import climb
from houserule.interpreter.search.moves import Key, Moves, applied, common_aim
from houserule.interpreter.search.staging import Staging, in_one_order
from houserule.interpreter.search.trials import Budget, Comparison, Trials
from houserule.interpreter.state import Style
from houserule.interpreter.state.policy import Setting, Settings

# Of the budget. What is left goes on the lessons.
_FOR_THE_CLIMB, _FOR_PRUNING, _FOR_THE_AIM = 0.8, 0.12, 0.08
_FEWEST_BLOCKS, _MOST_BLOCKS = 16, 4_000
_Z_95 = 1.96


class Lesson(NamedTuple):
    """One thing that a side does differently, and how much likelier to win that makes it.

    With no `key`, it is the order in which the whole side goes for its targets. Else `usual` is
    what the setting would be without it.
    """

    side: int
    key: Key | None
    setting: Setting
    usual: Setting
    gain: float
    error: float


class GoodPlay(NamedTuple):
    settings: Settings
    lessons: tuple[Lesson, ...] = ()


def good_play(
    staging: Staging, seed: int, turns: int, progress: Progress | None = None
) -> GoodPlay:
    """For the search, a side that plays `best` is taken to play `good`."""
    if Style.GOOD not in staging.styles:
        return GoodPlay({})
    ruleset, budget = staging.ruleset, Budget(turns, progress)
    styles = [Style.GOOD if style is Style.BEST else style for style in staging.styles]
    typed = searched = Staging(ruleset, staging.encounter, styles)
    # Where neither tactics nor turns go by the line-up, its order must not sway the search.
    if Style.TACTICS not in styles and ruleset.order and "by side" not in ruleset.order_flags:
        searched = Staging(ruleset, in_one_order(staging.encounter), styles)
    sides = [Moves(searched, side) for side in searched.sides_that_play(Style.GOOD)]
    settings: Settings = {key: each for side in sides for key, each in side.start().items()}
    trials = Trials(searched, searched.scene(), seed, budget, settings)
    settings = climb(trials, sides, settings, turns * _FOR_THE_CLIMB)
    lessons: list[Lesson] = []
    for side in sides:
        settings, found = _pruned(trials, searched, side.side, settings, turns / len(sides))
        lessons += found
    if searched is not typed:
        trials = Trials(typed, typed.scene(), seed, budget, settings)
    for side in sides:
        settings, lessons = _against_tactics(
            trials, typed, side.side, settings, lessons, turns / len(sides)
        )
    good = staging.sides_that_play(Style.GOOD)
    blocks = {block for side in good for block in staging.blocks_of(side)}
    own = {key: setting for key, setting in settings.items() if key[0] in blocks}
    return GoodPlay(own, tuple(lesson for lesson in lessons if lesson.side in good))


def _blocks(trials: Trials, turns: float, count: int) -> int:
    return max(_FEWEST_BLOCKS, min(trials.affordable(turns, count), _MOST_BLOCKS))


def _lesson(
    side: int, key: Key | None, setting: Setting, usual: Setting, found: Comparison
) -> Lesson:
    return Lesson(side, key, setting, usual, found.wins.mean, _Z_95 * found.wins.error)


def _aim_of(setting: Setting) -> Setting:
    return Setting(aim=setting.aim, ranks=setting.ranks, lead=setting.lead, tie=setting.tie)


def _pruned(
    trials: Trials, staging: Staging, side: int, settings: Settings, turns: float
) -> tuple[Settings, list[Lesson]]:
    """Without the changes that do no good in fresh fights, and with a lesson for each other."""
    blocks, start = staging.blocks_of(side), Moves(staging, side).start()
    common = common_aim(settings, blocks)
    aim = _aim_of(settings[common[0]]) if common else Setting()
    usual = {key: aim if key in start else Setting() for key in settings if key[0] in blocks}
    usual = {key: setting for key, setting in usual.items() if setting != settings[key]}
    if not usual:
        return settings, []
    others = [applied(settings, {key: setting._asdict()}) for key, setting in usual.items()]
    count = _blocks(trials, turns * _FOR_PRUNING, len(others) + 1)
    found = dict(zip(usual, trials.compare(settings, others, side, count), strict=True))
    idle = [key for key, each in found.items() if each.score.mean <= 0]
    simpler = applied(settings, {key: usual[key]._asdict() for key in idle})
    # Two changes can each be idle only because the other does the same.
    if len(idle) > 1:
        (loss,) = trials.compare(settings, [simpler], side, count)
        simpler = settings if loss.score.mean > loss.score.error else simpler
    kept = (key for key in usual if key not in idle)
    return simpler, [_lesson(side, key, settings[key], usual[key], found[key]) for key in kept]


def _against_tactics(
    trials: Trials,
    staging: Staging,
    side: int,
    settings: Settings,
    lessons: list[Lesson],
    turns: float,
) -> tuple[Settings, list[Lesson]]:
    """With the lesson of the side's aim. If the tactics do better after all, they are kept."""
    blocks = staging.blocks_of(side)
    common = common_aim(settings, blocks)
    plain = {key: setting for key, setting in settings.items() if key[0] not in blocks}
    blank = {name: getattr(Setting(), name) for name in ("aim", "ranks", "lead", "tie")}
    unaimed = applied(settings, dict.fromkeys(common, blank))
    others = [plain] if unaimed == plain else [plain, unaimed]
    found = trials.compare(
        settings, others, side, _blocks(trials, turns * _FOR_THE_AIM, len(others) + 1)
    )
    if found[0].wins.mean < -_Z_95 * found[0].wins.error:
        return plain, [lesson for lesson in lessons if lesson.side != side]
    if not common:
        return settings, lessons
    return settings, [
        *lessons,
        _lesson(side, None, _aim_of(settings[common[0]]), Setting(), found[-1]),
    ]
