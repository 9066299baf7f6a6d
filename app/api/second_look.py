"""What the odds under the tactics may hide: the order of the line-up, and better play."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from houserule.api.game import Game, ready_for, rules_in
from houserule.api.precision import difference, interval, is_unwinnable
from houserule.dsl.model.encounter import Encounter, read_encounter
from houserule.interpreter.odds import methods
from houserule.interpreter.odds.estimate import Progress
from houserule.interpreter.odds.report import Odds
from houserule.interpreter.runtime.selection import can_go_native
from houserule.interpreter.search.plan import Plan

_Item = TypeVar("_Item")

_MOST_CREATURES, _MOST_ORDERS = 40, 8
_MATTERS = 0.03
_GLANCE = methods.Effort(
    plays=40_000, worst_error=1e-3, turns=250_000, most_fights=10_000, search=14_000_000
)
_FIGHTS = 20_000


def is_worth_a_look(found: Odds) -> bool:
    """Not if it would take more than a few seconds."""
    return len(found.creatures) <= _MOST_CREATURES and not is_unwinnable(found) and can_go_native()


def with_good_play(game: Game, lineup: str, seed: int, progress: Progress | None) -> Odds:
    """On every side, after a shorter search than `--play good` makes."""
    ruleset = rules_in(ready_for(game, lineup))
    plan = Plan(ruleset, read_encounter(ruleset, lineup), "good", seed, _GLANCE, progress)
    # The search has compiled the sampler, and solving would take another compile.
    size = len(plan.scene.creatures)
    fights = max(100, min(_FIGHTS, int(float(f"{_FIGHTS * 100 / size**2:.1g}"))))
    return plan.report(methods.estimate(ruleset, plan.scene, seed, fights=fights))


def other_order(game: Game, found: Odds, lineup: str, seed: int) -> Odds | None:
    """The odds in the order that changes them most, if that is by more than a few points."""
    ruleset = rules_in(ready_for(game, lineup))

    def odds(encounter: Encounter, seed: int) -> Odds:
        plan = Plan(ruleset, encounter, "tactics", seed)
        # Whichever method gave the first figure has its code compiled already.
        fights = found.fights and max(500, min(found.fights // 20, _GLANCE.most_fights))
        estimate = methods.estimate(
            ruleset, plan.scene, seed, fights=fights, effort=_GLANCE, fractions=False
        )
        if estimate.interrupted:
            raise KeyboardInterrupt
        return plan.report(estimate)

    orders = islice(_orders(read_encounter(ruleset, lineup)), _MOST_ORDERS)
    tried = [
        (abs(odds(each, seed).win[0] - found.win[0]), at, each) for at, each in enumerate(orders)
    ]
    if not tried or max(tried)[0] < _MATTERS:
        return None
    # The most extreme of several samples is too extreme, so it is measured anew.
    other = odds(max(tried)[2], seed + 1)
    change = difference(interval(other, other.win[0]), interval(found, found.win[0]))
    return other if abs(change.value) > max(_MATTERS, change.margin) else None


def _orders(encounter: Encounter) -> Iterator[Encounter]:
    """Every side backwards, then each alone, then with each member of a side in front."""
    typed = encounter.lineup
    orders = [tuple(side[::-1] for side in typed)]
    orders += (_with(typed, at, side[::-1]) for at, side in enumerate(typed))
    for front in range(1, max(map(len, typed))):
        orders += (_with(typed, at, side[front:] + side[:front]) for at, side in enumerate(typed))
    different = {
        str(each): each for each in (encounter._replace(lineup=o) for o in (typed, *orders))
    }
    return islice(different.values(), 1, None)


def _with(items: tuple[_Item, ...], at: int, item: _Item) -> tuple[_Item, ...]:
    return (*items[:at], item, *items[at + 1 :])
