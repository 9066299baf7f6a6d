"""Plays many untold fights and counts how they end.

The fights come in batches of a size that depends only on the line-up, and each batch has random
numbers of its own, from the seed and its number. The counts are whole numbers. So the answer is
the same however the batches are shared out, and the first fight is the one that `fight` tells.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, TypeVar

from houserule.dsl.model.declarations import Ruleset
from houserule.interpreter import state
from houserule.interpreter.lowering import entries
from houserule.interpreter.odds import stalemate
from houserule.interpreter.odds.tally import (
    FIGHTS_IN_A_BLOCK,
    Tally,
    Task,
    Trial,
    TrialResult,
    batch_size,
)
from houserule.interpreter.runtime import dice, selection
from houserule.interpreter.runtime.compiler import Specialised, specialised
from houserule.interpreter.runtime.loop import Fight
from houserule.interpreter.runtime.ports import stream
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.state import Scene

if TYPE_CHECKING:
    from houserule.interpreter.odds.native_sampling import NativeSampler

_Result = TypeVar("_Result")

# In creatures times fights: Python plays this many in the time that it takes to go native.
_FEW, _FEW_IF_WARM = 12_000, 4_000


class Sampler:
    """Plays on whichever back end suits the job. The tallies are the same."""

    def __init__(self, ruleset: Ruleset, scene: Scene, fights: int | None = None) -> None:
        """`fights` is about how many it will be asked for, or None for many."""
        self._code, self._scene = specialised(ruleset, scene), scene
        self._prover = stalemate.Prover(ruleset, scene)
        few = 0 if self._code.native_modules else _FEW_IF_WARM if selection.is_warm() else _FEW
        is_small = fights is not None and fights * len(scene.creatures) < few
        self._is_native = selection.forced() == selection.WASM or not is_small
        self._native: NativeSampler | None = None
        self._python: _PythonSampler | None = None

    def __enter__(self) -> Sampler:
        return self

    def __exit__(self, *_: object) -> None:
        if self._native:
            self._native.release()
        self._native = None

    def play(self, seed: int, task: Task) -> Tally:
        return self._run(lambda sampler: sampler.play(seed, task))

    def try_out(self, seed: int, trial: Trial) -> TrialResult:
        """The trial's policy stays in force."""
        return self._run(lambda sampler: sampler.try_out(seed, trial))

    def _run(self, job: Callable[[NativeSampler | _PythonSampler], _Result]) -> _Result:
        def native() -> _Result:
            from houserule.interpreter.odds.native_sampling import NativeSampler

            # One that stops for want of room is of no more use.
            sampler, self._native = self._native, None
            sampler = sampler or NativeSampler(self._code, self._scene, self._prover)
            result, self._native = job(sampler), sampler
            return result

        def python() -> _Result:
            self._is_native = False
            self._python = self._python or _PythonSampler(self._code, self._scene, self._prover)
            return job(self._python)

        return selection.natively(self._code, native, python) if self._is_native else python()


class _ChanceError(Exception):
    pass


def _no_dice() -> float:
    raise _ChanceError


def _use_up_filling(random: Random) -> None:
    *words, position = random.getstate()[1]
    random.getrandbits(32 * (len(words) - position))


class _PythonSampler:
    def __init__(self, code: Specialised, scene: Scene, prover: stalemate.Prover) -> None:
        self.program = program = Program(code, code.sampling)
        program.load(scene)
        self._fight, self._first = Fight(program), program.rows[1:]
        self._prover, self._size = prover, batch_size(scene)
        is_new = scene.clock[state.PHASE] == state.IDLE
        self._begin = self._fight.open if is_new else self._fight.winner
        self._restore = self._restore_scene = program.saved()
        # An opening that throws no dice is played once, for all the fights.
        program.globals |= dice.drawing_from(_no_dice)
        with program.guarded(), suppress(_ChanceError):
            winner = self._begin()
            self._begin, self._restore = lambda: winner, program.saved()

    def play(self, seed: int, task: Task) -> Tally:
        counts = (min(self._size, left) for left in range(task.fights, 0, -self._size))
        with self.program.guarded():
            first, *rest = (
                self._batch(stream(seed, number), count)
                for number, count in enumerate(counts, task.first_batch)
            )
        return sum(rest, first)

    def try_out(self, seed: int, trial: Trial) -> TrialResult:
        program, fight, score = self.program, self._fight, self.program.function(entries.score)
        program.policy[:] = trial.policy
        scores, wins, rounds = [0] * len(trial.blocks), [0] * len(trial.blocks), 0
        with program.guarded():
            for at, block in enumerate(trial.blocks):
                random = stream(seed, block)
                program.globals |= dice.drawing_from(random.random)
                for _ in range(FIGHTS_IN_A_BLOCK):
                    _use_up_filling(random)
                    self._restore_scene()
                    winner = fight.open()
                    winner = fight.play(trial.last_round) if winner is None else winner
                    scores[at] += score(state.UNDECIDED if winner is None else winner, trial.side)
                    wins[at] += winner == trial.side
                    rounds += fight.rounds()
        return TrialResult(scores, wins, rounds)

    def _batch(self, random: Random, count: int) -> Tally:
        program, fight, first = self.program, self._fight, self._first
        restore, begin, standing = self._restore, self._begin, program.standing
        wins, drops = [0] * (len(program.sides) + 1), [0] * len(first)
        fates = [([0] * len(drops), fate) for fate in fight.fate_tests]
        rounds, measures, start = 0, Counter[int](), random.getstate()
        program.globals |= dice.drawing_from(random.random)
        self._prover.renew_budget()
        is_hopeless = self._prover.is_known_hopeless
        for _ in range(count):
            restore()
            winner = begin()
            if winner is None and not is_hopeless:
                winner = fight.play(stalemate.FIRST_LOOK)
                if winner is None:
                    winner = self._play_on(random)
                    if winner is None and self._prover.is_hopeless():
                        random.setstate(start)
                        return self._batch(random, count)
            winner = state.NO_WINNER if winner is None else winner
            wins[winner] += 1
            rounds += fight.rounds()
            for row in first:
                if not standing(row):
                    drops[row[0] - 1] += 1
            fight.close(winner)
            if fight.measure:
                measures[fight.measure()] += 1
            for counts, fate in fates:
                for row in first:
                    if fate(row):
                        counts[row[0] - 1] += 1
        met = tuple(tuple(each) for each, _ in fates)
        return Tally(tuple(wins), rounds, tuple(drops), met, measures)

    def _play_on(self, random: Random) -> int | None:
        """The rest of a fight that is taking long. None if it is called off."""
        restore, dice_then = self.program.saved(), random.getstate()
        winner, last_round = stalemate.play_on(self.program, self._fight, self._prover)
        if winner is None and last_round < self.program.clock[state.ROUND]:
            restore()
            random.setstate(dice_then)
            self._fight.play(last_round)
        return winner
