"""Plays many untold fights and counts how they end.

The fights come in batches of a size that depends only on the line-up, and each batch has random
numbers of its own, from the seed and its number. The counts are whole numbers. So the answer is
the same however the batches are shared out, and the first fight is the one that `fight` tells.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from random import Random

from attrs import frozen

from houserule.interpreter import state
from houserule.interpreter.odds import stalemate
from houserule.interpreter.odds.estimate import Estimate, half_width
from houserule.interpreter.runtime import dice
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.runtime.loop import Fight
from houserule.interpreter.runtime.ports import stream
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.state import Scene


@frozen
class Tally:
    """`wins` has a count for each side, then for draws. The others go by a creature's number."""

    wins: tuple[int, ...]
    rounds: int
    drops: tuple[int, ...]
    fates: tuple[tuple[int, ...], ...]

    @property
    def fights(self) -> int:
        return sum(self.wins)

    def __add__(self, other: Tally) -> Tally:
        fates = tuple(map(_added, self.fates, other.fates))
        return Tally(
            _added(self.wins, other.wins),
            self.rounds + other.rounds,
            _added(self.drops, other.drops),
            fates,
        )

    def estimate(self, interrupted: bool = False) -> Estimate:
        count = self.fights
        *win, draw = (each / count for each in self.wins)
        creatures = range(1, len(self.drops))
        return Estimate(
            "sampled",
            tuple(win),
            draw,
            max(half_width(share, count) for share in win),
            self.rounds / count,
            tuple(self.drops[number] / count for number in creatures),
            tuple(tuple(fate[number] / count for fate in self.fates) for number in creatures),
            fights=count,
            interrupted=interrupted,
        )


def _added(one: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(int.__add__, one, other))


def batch_size(scene: Scene) -> int:
    """Some tens of milliseconds' worth, as a rule."""
    return max(1, 2_000 // (len(scene.creatures) + len(scene.creatures) ** 2 // 200))


class _ChanceError(Exception):
    pass


def _no_dice() -> float:
    raise _ChanceError


class Sampler:
    def __init__(self, code: Specialised) -> None:
        self.program = program = Program(code, code.sampling)
        program.load(code.scene)
        self._fight, self._first = Fight(program), program.rows[1:]
        self._prover = stalemate.Prover(program.ruleset, lambda: code)
        self._is_new = code.scene.clock[state.PHASE] == state.IDLE
        self._begin = self._fight.open if self._is_new else self._fight.winner
        self._restore = program.saved()
        # An opening that throws no dice is played once, for all the fights.
        program.globals |= dice.drawing_from(_no_dice)
        with program.guarded(), suppress(_ChanceError):
            winner = self._begin()
            self._begin, self._restore = lambda: winner, program.saved()
        self._is_hopeless: bool | None = None

    def play(self, seed: int, batches: Iterable[tuple[int, int]]) -> Tally:
        """Play batches, each given as its number and how many fights it has."""
        with self.program.guarded():
            first, *rest = (self._batch(stream(seed, n), count) for n, count in batches)
        return sum(rest, first)

    def _batch(self, random: Random, count: int) -> Tally:
        program, fight, first = self.program, self._fight, self._first
        restore, begin, standing, clock = (
            self._restore,
            self._begin,
            program.standing,
            program.clock,
        )
        wins, drops = [0] * (len(program.sides) + 1), [0] * (len(first) + 1)
        fates = [([0] * len(drops), fate) for fate in fight.fate_tests]
        rounds, start = 0, random.getstate()
        program.globals |= dice.drawing_from(random.random)
        self._prover.renew_budget()
        for _ in range(count):
            restore()
            winner = begin()
            if winner is None and not self._is_hopeless:
                winner = fight.play(stalemate.FIRST_LOOK)
                if winner is None:
                    winner = self._play_on(random)
                    if winner is None and self._has_turned_out_hopeless():
                        random.setstate(start)
                        return self._batch(random, count)
            winner = state.NO_WINNER if winner is None else winner
            wins[winner] += 1
            rounds += clock[state.ROUND]
            for row in first:
                if not standing(row):
                    drops[row[0]] += 1
            fight.close(winner)
            for counts, fate in fates:
                for row in first:
                    if fate(row):
                        counts[row[0]] += 1
        return Tally(tuple(wins), rounds, tuple(drops), tuple(tuple(each) for each, _ in fates))

    def _play_on(self, random: Random) -> int | None:
        """The rest of a fight that is taking long. None if it is called off."""
        restore, dice_then = self.program.saved(), random.getstate()
        winner, last_round = stalemate.play_on(self.program, self._fight, self._prover)
        if winner is None and last_round < self.program.clock[state.ROUND]:
            restore()
            random.setstate(dice_then)
            self._fight.play(last_round)
        return winner

    def _has_turned_out_hopeless(self) -> bool:
        if self._is_hopeless is None:
            self._is_hopeless = self._is_new and self._prover.is_hopeless()
        return self._is_hopeless
