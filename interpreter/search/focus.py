"""Finds good use of one trait, or good play for one creature. All else follows the tactics."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.analysis.decisions import Decisions, Line, Question
from houserule.dsl.analysis.parts import events_within, names_asked, parts_of
from houserule.dsl.model.declarations import Hook
from houserule.dsl.model.terms import Type
from houserule.interpreter import state
from houserule.interpreter.odds.estimate import Progress
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.odds.tally import Task
from houserule.interpreter.search.climb import climb
from houserule.interpreter.search.lessons import GoodPlay, lessons_of
from houserule.interpreter.search.moves import Moves
from houserule.interpreter.search.staging import Staging
from houserule.interpreter.search.trials import Budget, Trials
from houserule.interpreter.state import Style
from houserule.interpreter.state.policy import Setting, Settings, When

# In turns of a duel. There is little to decide, so it takes a small part of a whole search.
WORK = 2_500_000
# What a fate weighs against a win. It is little, since one who drops early is seldom killed.
A_FATE = 0.25
# So much work buys one fight of each way to start.
_A_FIRST_FIGHT = 1_000
_SEED, _FIRST_BATCH = 0, 1 << 30


def points_about(decisions: Decisions, name: str) -> list[int]:
    """Its own choices, and the actions that the tactics never take but its rules answer to."""
    ruleset = decisions.reachable.ruleset
    parts = parts_of(ruleset, name)
    asked = names_asked(parts.rules)
    heard = asked | {rule.event for rule in parts.rules if isinstance(rule, Hook)}
    nevers = [
        each for each in decisions.reachable.autos(never=True) if each.holder in parts.bundles
    ]
    planned = {line.event.key for line in decisions.lines if not line.is_spare}
    usual = {each for key in planned for each in events_within(ruleset, key)}

    def is_about(line: Line) -> bool:
        if parts.bundles & {line.event.owner, line.auto.holder}:
            return True
        if not line.is_spare:
            return any(each.overrules(line.auto) for each in nevers)
        if line.event.key in planned:
            return any(asked.intersection(tags) for tags in line.event.tag_choices)
        others = {*events_within(ruleset, line.event.key), *line.event.tags} - usual
        return not heard.isdisjoint(others)

    return [
        at
        for at, point in enumerate(decisions.points)
        if (point.rule in parts.rules if isinstance(point, Question) else is_about(point))
    ]


def always(staging: Staging, name: str, when: When) -> Settings:
    """Every chance to use it is taken, or none is."""
    decisions, found = staging.decisions, {}
    points, own = points_about(decisions, name), parts_of(staging.ruleset, name).bundles
    for at in points:
        point = decisions.points[at]
        if isinstance(point, Question):
            is_open = point.type is Type.YES_NO
            found[at] = Setting(when) if is_open else Setting(option=-(when == When.ALWAYS))
        elif point.is_spare or own & {point.event.owner, point.auto.holder}:
            found[at] = Setting(when, priority=len(decisions.points) * (when == When.ALWAYS))
        else:
            found[at] = Setting(When.ALWAYS)
    blocks = (block for side in _holding(staging, name) for block in staging.blocks_of(side))
    return {(block, at): setting for block in blocks for at, setting in found.items()}


def good_use(
    staging: Staging, name: str, work: int = WORK, progress: Progress | None = None
) -> GoodPlay:
    """It climbs from the best of the tactics, always using it, and never."""
    points, sides = points_about(staging.decisions, name), list(_holding(staging, name))
    if not (points and sides):
        return GoodPlay({})
    starts = [{}, *(always(staging, name, when) for when in (When.ALWAYS, When.NEVER))]
    merits = [_merit(staging, each, sides[0], work // _A_FIRST_FIGHT) for each in starts]
    if len({*merits}) == 1 and work < WORK:
        # The choice seldom or never comes up here.
        return GoodPlay(starts[1])
    start = starts[merits.index(max(merits))]
    trials = Trials(staging, staging.scene(), Budget(work, progress), start)
    settings = climb(trials, [Moves(staging, side, points) for side in sides], start, work)
    return GoodPlay(settings, lessons_of(staging, trials, settings, sides) if work >= WORK else ())


def _holding(staging: Staging, name: str) -> Iterator[int]:
    sheets, ruleset = staging.start.creatures, staging.ruleset
    for side in staging.sides_that_play(Style.GOOD):
        own = (sheet for sheet in sheets if sheet.get(state.SIDE, 0) == side)
        held = {column[1] for sheet in own for column in sheet if column[0] == "holds"}
        if any(name in ruleset.implied(each) for each in held):
            yield side


def _merit(staging: Staging, settings: Settings, side: int, fights: int) -> float:
    """A climb sees only who wins, so the fates that the game's criteria count are weighed here."""
    ruleset, scene = staging.ruleset, staging.scene(settings)
    with Sampler(ruleset, scene) as sampler:
        found = sampler.play(_SEED, Task(_FIRST_BATCH, fights)).estimate()
    counted = {each.tiebreak for each in ruleset.criteria.values()}
    fates = [at for at, (fate, _) in enumerate(ruleset.fates) if fate in counted]
    own = [at for at, sheet in enumerate(scene.creatures) if sheet.get(state.SIDE, 0) == side]
    met = sum(found.fates[place][at] for place in own for at in fates) / len(own)
    return found.win[side] - met * A_FATE
