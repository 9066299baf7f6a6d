"""Plays many untold fights and counts how they end.

The fights come in batches of a size that depends only on the line-up, and each batch has random
numbers of its own, from the seed and its number. The counts are whole numbers. So the answer is
the same however the batches are shared out, and the first fight is the one that `fight` tells.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import repeat

from attrs import frozen

from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.compiler import batch, layout
from houserule.interpreter.compiler.unit import Mode
from houserule.interpreter.odds.estimate import Estimate, half_width
from houserule.interpreter.odds.stalemate import Sightings, Stalemates
from houserule.interpreter.runtime import primitives
from houserule.interpreter.runtime.loop import PARTS, Fight
from houserule.interpreter.runtime.ports import stream
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.state import Scene

_BATCHES_TO_REPAY = 25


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


class _HopelessError(Exception):
    pass


class _ChanceError(Exception):
    pass


def _no_dice() -> float:
    raise _ChanceError


class Sampler:
    def __init__(self, ruleset: Ruleset, scene: Scene) -> None:
        self._under_way = scene.clock[state.PHASE] != state.IDLE
        roots = batch.PARTS | (PARTS if self._under_way else batch.OPENINGS)
        self.program = Program.for_scene(ruleset, scene, Mode.FAST, roots)
        self._scene = scene
        self._stalemates = Stalemates(ruleset, scene)
        self._is_hopeless: bool | None = None
        self._is_optimised = False
        self._set_start()

    def expect(self, fights: int) -> None:
        """Optimising takes as long as a few batches, so it is only done for a run of many."""
        if not self._is_optimised and fights >= _BATCHES_TO_REPAY * batch_size(self._scene):
            from houserule.interpreter.optimiser import optimise

            self._is_optimised = True
            self.program.load(self._scene)
            optimise(self.program, "aftermath")
            self._set_start()

    def _set_start(self) -> None:
        """As much of the opening as throws no dice is played once, for all the fights."""
        program = self.program
        if self._under_way:
            self._fight = Fight(program)
            self._start_here(self._resume)
            return
        program.globals |= primitives.dice_from(_no_dice)
        self._start_here(self._open)
        with program.guarded(), suppress(_ChanceError):
            program["opening"]()
            if not isinstance(program["rivals"](), int):
                self._start_here(program["arrivals"])
                program["arrivals"]()
            self._start_here(None)

    def _start_here(self, begin: Callable[[], object] | None) -> None:
        program = self.program
        common = (
            [program.game, *program.sides] if layout.has_common_stores(program.unit.cast) else []
        )
        program.globals |= {
            "STARTS": [(row, row[:]) for row in (*program.rows[1:], *common, program.clock)],
            "FIRST": program.rows[1 : len(self._scene.creatures) + 1],
            "FIRST_ROWS": program.rows[:],
            "FIRST_LINE": program.line[:],
            "FIRST_ORDER": program.order[:],
            "FIRST_FOES": program.globals.get("FOES", [])[:],
            "RIVALS": program["rivals"](),
            "begin": begin,
            "play_on": self._play_on,
        }

    def play(self, seed: int, batches: Iterable[tuple[int, int]]) -> Tally:
        """Play batches, each given as its number and how many fights it has."""
        program, size = self.program, len(self._scene.creatures) + 1
        wins, drops = [0] * (len(self._scene.sides) + 1), [0] * size
        fates = [[0] * size for _ in program.ruleset.fates]
        rounds = 0
        for number, count in batches:
            program.globals |= primitives.dice_from(stream(seed, number).random)
            self._stalemates.begin_batch()
            try:
                if self._is_hopeless:
                    raise _HopelessError
                with program.guarded():
                    rounds += program["batch"](repeat(None, count), wins, drops, *fates)
            except _HopelessError:
                wins[state.NO_WINNER] += count
        return Tally(tuple(wins), rounds, tuple(drops), tuple(map(tuple, fates)))

    def _open(self) -> object:
        program = self.program
        program["opening"]()
        found = program["rivals"]()
        return found if isinstance(found, int) else program["arrivals"]()

    def _resume(self) -> object:
        """Go on with the fight of the scene, up to the end of its round."""
        winner = self._fight.winner()
        while winner is None and self.program.clock[state.SLOT]:
            winner = self._fight.step()
        return self.program["rivals"]()

    def _play_on(self) -> int:
        """The rest of a fight that is taking long."""
        program = self.program
        seen = Sightings()
        while not self._stalemates.is_stuck(program, seen):
            left = limits.ROUNDS - program.clock[state.ROUND]
            if left <= 0:
                return state.NO_WINNER
            if not self._stalemates.has_given_up:
                left = min(left, state.ROUNDS_BETWEEN_LOOKS)
            winner: int | None = program["rounds"](range(left), program["rivals"]())
            if winner is not None:
                self._stalemates.note_ending(seen)
                return winner
        if self._is_hopeless is None:
            self._is_hopeless = self._stalemates.is_hopeless(self._scene)
        if self._is_hopeless:
            raise _HopelessError
        return state.NO_WINNER
