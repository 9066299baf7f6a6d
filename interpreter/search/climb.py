"""Searches for good play: hill climbing, in which the rival changes of a neighbourhood race."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.interpreter.search.moves import LEVELS, Move, Moves, Neighbourhood, applied
from houserule.interpreter.search.trials import Gain, Trials
from houserule.interpreter.state.policy import Key, Settings

# In blocks of fights, for each rival in the first heat of a race.
_FEWEST, _AT_FIRST, _MOST = 6, 40, 1_500
# A race plays about so many times as much as its first heat.
_HEATS = 3
# The search ends after so many passes in a row that change nothing.
_CALM_PASSES = 4
# In standard errors: how far ahead a change must be to win at once, and at the end of a race; and
# how far behind the leader to be dropped.
_SURE, _LIKELY, _BEHIND = 3.5, 1.5, 1.5
# The order of foes matters most, and a new one makes a policy no harder to read. So it needs
# less of a lead, and where there are few orders each gets so many times the fights.
_FOR_ORDERS, _LIKELY_ORDER, _FEW_ORDERS = 4, 0.5, 6
# A change is not tried again on the same policy if it lost by so many standard errors, or changed
# nothing in so many blocks.
_HOPELESS, _ENOUGH = 2.0, 20


def climb(trials: Trials, sides: Sequence[Moves], settings: Settings, work: float) -> Settings:
    """Each pass has more fights for each rival than the last, or goes on to a finer level."""
    search = _Climb(trials, settings, work)
    first = [len(search.rivals(each)) for side in sides for each in side.neighbourhoods(0)]
    blocks = trials.affordable(work / (4 * _HEATS), sum(first) + len(first) or 1)
    blocks, calm = max(_FEWEST, min(blocks, _AT_FIRST)), 0
    while search.has_work_left and calm < _CALM_PASSES:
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
    def __init__(self, trials: Trials, settings: Settings, work: float) -> None:
        self._trials, self.settings, self.passes = trials, settings, 0
        self._pruning = _Pruning()
        self._end = trials.budget.spent + work

    @property
    def has_work_left(self) -> bool:
        return self._trials.budget.spent < self._end

    def rivals(self, neighbourhood: Neighbourhood) -> list[Move]:
        return self._different(neighbourhood(self.settings))

    def _different(self, moves: Sequence[Move]) -> list[Move]:
        found: dict[object, Move] = {}
        for move in moves:
            own = {key: self.settings[key] for key in move if key in self.settings}
            if (new := applied(own, move)) != own:
                found.setdefault((*move, *new.items()), move)
        return [move for move in found.values() if not self._pruning.has_lost(move)]

    def improve(self, neighbourhood: Neighbourhood, side: int, blocks: int, level: int) -> None:
        """Once a change has won, those that also looked good race again, on top of it."""
        moves = self.rivals(neighbourhood) if self.has_work_left else []
        moves = [move for move in moves if not (level and self._pruning.is_idle(move))]
        blocks *= _FOR_ORDERS if all(map(_is_an_order, moves)) and len(moves) <= _FEW_ORDERS else 1
        left = self._end - self._trials.budget.spent
        # No neighbourhood may take the work that the others need, least of all a fine one.
        blocks = min(
            blocks, self._trials.affordable(left / (2 + 3 * level) / _HEATS, len(moves) + 1)
        )
        if blocks < _FEWEST and level:
            return
        blocks = max(blocks, _FEWEST)
        is_first = level == 0
        while moves and self.has_work_left:
            winner, gains = self._race(moves, side, blocks)
            if is_first:
                self._pruning.note_effects(moves, gains)
            if winner is None:
                self._pruning.note_losers(moves, gains)
                return
            self._pruning.note_new_policy()
            self.settings, is_first = applied(self.settings, moves[winner]), False
            hopeful = (n for n, gain in enumerate(gains) if gain.blocks and gain.mean > gain.error)
            moves = self._different([moves[n] for n in hopeful if n != winner])

    def _race(self, moves: Sequence[Move], side: int, blocks: int) -> tuple[int | None, list[Gain]]:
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
        if not running:
            return None, gains
        leader = running[0]
        lead = _LIKELY_ORDER if _is_an_order(moves[leader]) else _LIKELY
        return leader if gains[leader].mean > lead * gains[leader].error else None, gains


class _Pruning:
    """What earlier races have shown not to be worth racing."""

    def __init__(self) -> None:
        # Whether any coarse change to a setting made a difference. If none did, no fine one will.
        self._has_effect: dict[Key, bool] = {}
        self._losers: set[object] = set()

    def is_idle(self, move: Move) -> bool:
        return not any(self._has_effect.get(key, True) for key in move)

    def has_lost(self, move: Move) -> bool:
        return _identity(move) in self._losers

    def note_effects(self, moves: Sequence[Move], gains: Sequence[Gain]) -> None:
        for move, gain in zip(moves, gains, strict=True):
            if len(move) == 1:
                (key,) = move
                self._has_effect[key] = self._has_effect.get(key) or not gain.is_nothing

    def note_losers(self, moves: Sequence[Move], gains: Sequence[Gain]) -> None:
        lost = (move for move, gain in zip(moves, gains, strict=True) if _is_hopeless(gain))
        self._losers.update(map(_identity, lost))

    def note_new_policy(self) -> None:
        """A loser may now win. A setting that made no difference is taken to make none still."""
        self._losers.clear()
        self._has_effect = {key: False for key, has in self._has_effect.items() if not has}


def _is_an_order(move: Move) -> bool:
    return all(change.keys() == {"ranks"} for change in move.values())


def _identity(move: Move) -> object:
    return tuple((key, *change.items()) for key, change in move.items())


def _is_hopeless(gain: Gain) -> bool:
    if gain.is_nothing:
        return gain.blocks >= _ENOUGH
    return gain.mean + _HOPELESS * gain.error < 0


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
