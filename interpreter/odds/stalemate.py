"""Finds fights that nobody can win, so that they are called a draw and not played to the limit.

Every so many rounds the state is noted. Only if one keeps coming round is it worth asking the
solver's walk whether any fall of the dice at all leads from there to an ending. Asking is slow, so
a batch of fights has only so much patience for it, and after that they run to the limit of rounds.
An answer from memory costs as much patience as a new one, so a batch goes the same way whatever
was played before it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from houserule.dsl.model.declarations import Ruleset
from houserule.interpreter import state
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.state import Scene

_MOST_PLAYS = 8_000
_MOST_REMEMBERED = 10_000
_SIGHTINGS = 3
_PATIENCE, _COST_OF_A_PROOF, _COST_OF_A_FAILURE = 60, 1, 20

# How often each state of one fight has been seen.
Sightings = Counter[Hashable]


class Stalemates:
    def __init__(self, ruleset: Ruleset, start: Scene) -> None:
        self._ruleset, self._start = ruleset, start
        self._known: dict[Hashable, bool] = {}
        self.begin_batch()

    def begin_batch(self) -> None:
        self._asked: set[Hashable] = set()
        self._patience = _PATIENCE

    @property
    def has_given_up(self) -> bool:
        return self._patience <= 0

    def is_stuck(self, program: Program, seen: Sightings) -> bool:
        round = min(program.clock[state.ROUND], program.unit.cast.last_round)
        now = round, *map(tuple, (*program.rows, *program.sides, program.game))
        seen[now] += 1
        if seen[now] < _SIGHTINGS or self.has_given_up:
            return False
        if now not in self._known:
            self._known[now] = self.is_hopeless(program.scene(self._start))
        if now not in self._asked:
            self._asked.add(now)
            self._patience -= _COST_OF_A_PROOF if self._known[now] else _COST_OF_A_FAILURE
        return self._known[now]

    def note_ending(self, seen: Sightings) -> None:
        """A fight that went through these states has ended, so there is no need to ask of them."""
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        self._known |= dict.fromkeys(seen, False)

    def is_hopeless(self, scene: Scene) -> bool:
        from houserule.interpreter.odds.chain import can_end

        return not can_end(self._ruleset, scene, _MOST_PLAYS)
