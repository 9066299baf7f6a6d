"""Searches for good play: hill climbing, in which the rival changes of a neighbourhood race."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.interpreter.search.moves import LEVELS, Move, Moves, Neighbourhood, applied
from houserule.interpreter.search.trials import Gain, Trials
from houserule.interpreter.state.policy import Settings

# In blocks of fights, for each rival in the first heat of a race.
_FEWEST, _MOST = 6, 1_500
# A race plays about so many times as much as its first heat.
_HEATS = 3
# In standard errors: how far ahead a change must be to win at once, and at the end of a race; and
# how far behind the leader to be dropped.
_SURE, _LIKELY, _BEHIND = 3.5, 1.5, 1.5


def climb(trials: Trials, sides: Sequence[Moves], settings: Settings, turns: float) -> Settings:
    """Each pass has more fights for each rival than the last, or goes on to a finer level."""
    search = _Climb(trials, settings, turns)
    first = [len(search.rivals(each)) for side in sides for each in side.neighbourhoods(0)]
    blocks = trials.affordable(turns / (4 * _HEATS), sum(first) + len(first) or 1)
    blocks, calm = max(_FEWEST, min(blocks, _MOST // 16)), 0
    while search.has_turns_left and calm < 3:
        before, spent = search.settings, trials.budget.spent
        for level in range(LEVELS):
            for side in sides:
                for neighbourhood in side.neighbourhoods(level):
                    search.improve(neighbourhood, side.side, max(_FEWEST, blocks >> level), level)
            # What is coarse is settled before time goes on what is fine.
            if level == 0 and search.settings is not before and search.passes < 1:
                break
        search.passes += 1
        calm = calm + 1 if search.settings is before else 0
        if trials.budget.spent == spent:
            break
        blocks = min(_MOST, blocks * 3 // (1 if calm else 2))
    return search.settings


class _Climb:
    def __init__(self, trials: Trials, settings: Settings, turns: float) -> None:
        self._trials, self.settings, self.passes = trials, settings, 0
        self._end = trials.budget.spent + turns

    @property
    def has_turns_left(self) -> bool:
        return self._trials.budget.spent < self._end

    def rivals(self, neighbourhood: Neighbourhood) -> list[Move]:
        return self._different(neighbourhood(self.settings))

    def _different(self, moves: Sequence[Move]) -> list[Move]:
        found: dict[object, Move] = {}
        for move in moves:
            own = {key: self.settings[key] for key in move if key in self.settings}
            if (new := applied(own, move)) != own:
                found.setdefault((*move, *new.items()), move)
        return list(found.values())

    def improve(self, neighbourhood: Neighbourhood, side: int, blocks: int, level: int) -> None:
        """Once a change has won, those that also looked good race again, on top of it."""
        moves = self.rivals(neighbourhood) if self.has_turns_left else []
        left = self._end - self._trials.budget.spent
        # A fine neighbourhood may not take the turns that the others need.
        if self._trials.cost(len(moves) + 1, blocks * _HEATS) > left / (1 + 2 * level):
            return
        while moves and self.has_turns_left:
            winner, hopeful = self._race(moves, side, blocks)
            if winner is None:
                return
            self.settings = applied(self.settings, winner)
            moves = self._different(hopeful)

    def _race(
        self, moves: Sequence[Move], side: int, blocks: int
    ) -> tuple[Move | None, list[Move]]:
        trials, gains = self._trials, [Gain() for _ in moves]
        policies = [applied(self.settings, move) for move in moves]
        running, allowance = list(range(len(moves))), (len(moves) + 3) * blocks * _HEATS
        while running and allowance > 0:
            fresh = trials.budget.fresh(blocks)
            old = trials.play(self.settings, side, fresh).scores
            for rival in running[:]:
                if found := trials.try_to_play(policies[rival], side, fresh):
                    gains[rival].add(found.scores, old)
                else:
                    running.remove(rival)
                    gains[rival] = Gain()
            allowance -= (len(running) + 1) * blocks
            running = _still_running(running, gains)
            if len(running) == 1 and gains[running[0]].mean > _SURE * gains[running[0]].error:
                break
            blocks *= 2
        if not running or gains[running[0]].mean <= _LIKELY * gains[running[0]].error:
            return None, []
        good = (n for n, gain in enumerate(gains) if gain.blocks and gain.mean > gain.error)
        return moves[running[0]], [moves[n] for n in good if n != running[0]]


def _still_running(running: list[int], gains: Sequence[Gain]) -> list[int]:
    """The leader first. A third go on at most, and none that lags or changes nothing."""
    ranked = sorted((n for n in running if not gains[n].is_nothing), key=lambda n: -gains[n].mean)
    bar = max([0.0, *(gains[n].mean - gains[n].error for n in ranked[:1])])
    # Rivals that have done exactly alike are one rival.
    apart = {(gains[n].mean, gains[n].error): n for n in reversed(ranked)}
    kept = [
        n for n in ranked if n in apart.values() and gains[n].mean + _BEHIND * gains[n].error > bar
    ]
    return kept[: max(2, len(running) // 3)] if len(running) > 2 else kept
