"""Plays policies against each other on the same dice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import sqrt
from typing import NamedTuple

from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import RulesError
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.odds.tally import FIGHTS_IN_A_BLOCK, Trial, TrialResult
from houserule.interpreter.search.staging import Staging
from houserule.interpreter.state import Scene
from houserule.interpreter.state.policy import Settings

# Every search has the same dice, so that a line-up always gets the same advice. Its blocks come
# after any batch of a sample, so the figure that is reported is from other fights.
_SEED, _FIRST_BLOCK = 0, 1 << 40
_PILOT_BLOCKS, _PILOT_ROUNDS, _CROWD = 8, 60, 30
# In turns of a duel, which is the unit of work: what setting up one fight costs, and one trial.
_A_FIGHT, _A_TRIAL = 8, 5_000


class Gain:
    """How much better one policy has done than another, block for block."""

    def __init__(self) -> None:
        self.blocks = self._total = self._squares = 0

    def add(self, new: Sequence[int], old: Sequence[int]) -> None:
        differences = [*map(int.__sub__, new, old)]
        self.blocks += len(differences)
        self._total += sum(differences)
        self._squares += sum(map(int.__mul__, differences, differences))

    @property
    def is_nothing(self) -> bool:
        return not self._squares

    @property
    def mean(self) -> float:
        """For one fight."""
        return self._total / self.blocks / FIGHTS_IN_A_BLOCK

    @property
    def error(self) -> float:
        """The standard error of the mean."""
        variance = (self._squares - self._total**2 / self.blocks) / max(1, self.blocks - 1)
        return sqrt(max(variance, 0.0) / self.blocks) / FIGHTS_IN_A_BLOCK


class Budget:
    """Work is counted, never timed, so that the answer is the same anywhere."""

    def __init__(self, work: int, progress: Callable[[int, int], None] | None) -> None:
        self.whole, self.spent, self._progress = work, 0, progress
        self._next_block = _FIRST_BLOCK

    def spend(self, work: int) -> None:
        self.spent += work
        if self._progress:
            self._progress(min(self.spent, self.whole), self.whole)

    def fresh(self, blocks: int) -> range:
        """Blocks that no trial has played yet."""
        self._next_block += blocks
        return range(self._next_block - blocks, self._next_block)


class Comparison(NamedTuple):
    score: Gain
    wins: Gain


class Trials:
    def __init__(self, staging: Staging, scene: Scene, budget: Budget, start: Settings) -> None:
        self._staging, self.budget = staging, budget
        self._sampler = Sampler(staging.ruleset, scene)
        size = len(scene.creatures) / (1 + len(scene.scenario.breaks) / 2)
        # Each turn looks through everyone for a target.
        self._round_cost = size * (size + 4) / 6
        blocks = _PILOT_BLOCKS if size < _CROWD else 1
        self._last_round, pilot = _PILOT_ROUNDS, range(_FIRST_BLOCK - blocks, _FIRST_BLOCK)
        rounds = self.play(start, 0, pilot).rounds / blocks / FIGHTS_IN_A_BLOCK
        # A policy that stalls is not worth playing out. A fight that is cut off counts as not won.
        self._last_round = limits.ROUNDS if rounds > _PILOT_ROUNDS / 2 else int(15 + 5 * rounds)
        self._block_cost = FIGHTS_IN_A_BLOCK * (_A_FIGHT + self._round_cost * rounds)

    def affordable(self, work: float, trials: int) -> int:
        """How many blocks each of so many trials can have."""
        return int((work / trials - _A_TRIAL) / self._block_cost)

    def play(self, settings: Settings, side: int, blocks: range) -> TrialResult:
        trial = Trial(self._staging.policy(settings), side, blocks, self._last_round)
        found = self._sampler.try_out(_SEED, trial)
        work = _A_FIGHT * FIGHTS_IN_A_BLOCK * len(blocks) + self._round_cost * found.rounds
        self.budget.spend(_A_TRIAL + int(work))
        return found

    def try_to_play(self, settings: Settings, side: int, blocks: range) -> TrialResult | None:
        """None if that way of playing sets off a runaway."""
        try:
            return self.play(settings, side, blocks)
        except RulesError:
            return None

    def compare(
        self, settings: Settings, others: Sequence[Settings], side: int, blocks: int
    ) -> list[Comparison]:
        """By how much the settings beat each of the others, in fresh fights."""
        fresh = self.budget.fresh(blocks)
        own, found = self.play(settings, side, fresh), []
        for other in others:
            theirs = self.try_to_play(other, side, fresh) or own
            found.append(Comparison(Gain(), Gain()))
            found[-1].score.add(own.scores, theirs.scores)
            found[-1].wins.add(own.wins, theirs.wins)
        return found
