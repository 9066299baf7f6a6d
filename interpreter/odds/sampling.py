"""Plays many untold fights and counts how they end.

The fights come in batches of a size that depends only on the line-up, and each batch has random
numbers of its own, from the seed and its number. The counts are whole numbers. So the answer is
the same however the batches are shared out, and the first fight is the one that `fight` tells.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat

from attrs import frozen

from houserule.dsl import limits
from houserule.dsl.model import Ruleset
from houserule.interpreter import runtime, state
from houserule.interpreter.compiler import batch, loop
from houserule.interpreter.compiler.unit import Mode
from houserule.interpreter.doors import stream
from houserule.interpreter.fight import PARTS, Fight
from houserule.interpreter.odds.estimate import Estimate, half_width
from houserule.interpreter.program import Program
from houserule.interpreter.stalemate import Stalemates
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
    return max(1, 2_000 // (len(scene.creatures) + len(scene.creatures) ** 2 // 50))


class _HopelessError(Exception):
    pass


class Sampler:
    def __init__(self, ruleset: Ruleset, scene: Scene) -> None:
        under_way = scene.clock[state.PHASE] != state.IDLE
        roots = {"rounds": loop.rounds, "batch": batch.resumed if under_way else batch.fresh}
        self.program = program = Program.for_scene(
            ruleset, scene, Mode.FAST, (PARTS if under_way else {}) | roots
        )
        self._scene = scene
        self._stalemates = Stalemates(ruleset, scene)
        self._is_hopeless: bool | None = None
        self._fight = Fight(program) if under_way else None
        self._order = program.order[:]
        common = [program.game, *program.sides] if program.unit.cast.has_common_stores else []
        program.globals |= {
            "STARTS": [(row, row[:]) for row in (*program.rows[1:], *common)],
            "FIRST": program.rows[1:],
            "FIRST_LINE": program.line[:],
            "play_on": self._play_on,
            "resume": self._resume,
        }

    def play(self, seed: int, batches: Iterable[tuple[int, int]]) -> Tally:
        """Play batches, each given as its number and how many fights it has."""
        program, size = self.program, len(self._scene.creatures) + 1
        wins, drops = [0] * (len(self._scene.sides) + 1), [0] * size
        fates = [[0] * size for _ in program.ruleset.fates]
        rounds = 0
        for number, count in batches:
            program.globals |= runtime.dice_from(stream(seed, number).random)
            try:
                if self._is_hopeless:
                    raise _HopelessError
                with program.guarded():
                    rounds += program["batch"](repeat(None, count), wins, drops, *fates)
            except _HopelessError:
                wins[state.NO_WINNER] += count
        return Tally(tuple(wins), rounds, tuple(drops), tuple(map(tuple, fates)))

    def _resume(self) -> int | None:
        """Go on with the fight of the scene, up to the end of its round."""
        assert self._fight is not None
        self.program.clock[:], self.program.order[:] = self._scene.clock, self._order
        winner = self._fight.winner()
        while winner is None and self.program.clock[state.SLOT]:
            winner = self._fight.step()
        return winner

    def _play_on(self) -> int:
        """The rest of a fight that is taking long."""
        program = self.program
        seen: set[object] = set()
        while not self._stalemates.is_stuck(program, seen):
            left = limits.ROUNDS - program.clock[state.ROUND]
            if left <= 0:
                return state.NO_WINNER
            winner: int | None = program["rounds"](min(left, state.ROUNDS_BETWEEN_LOOKS))
            if winner is not None:
                return winner
        if self._is_hopeless is None:
            self._is_hopeless = self._stalemates.is_hopeless(self._scene)
        if self._is_hopeless:
            raise _HopelessError
        return state.NO_WINNER
