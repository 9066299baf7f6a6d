"""The host's handle on the loop of `lowering/procedures/fight.py`.

A winner is a side, or NO_WINNER for a draw, or None while the fight goes on.
"""

from __future__ import annotations

from collections.abc import Callable

from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.program import Program, Row


def _decided(winner: int) -> int | None:
    return None if winner == state.UNDECIDED else winner


class Fight:
    def __init__(self, program: Program) -> None:
        self._open, self._advance = map(program.function, (entries.open, entries.advance))
        self._winner = program.function(entries.winner)
        self.close = program.function(entries.close)
        count = len(program.ruleset.fates)
        self.fate_tests = [program.function(entries.fate, index) for index in range(count)]
        is_measured = program.unit.scenario.is_measured
        # What the scenario measures, once the fight is closed.
        self.measure = program.function(entries.measure) if is_measured else None
        self.rounds: Callable[[], int] = (
            program.function(entries.rounds) if is_measured else lambda: program.clock[state.ROUND]
        )

    def winner(self) -> int | None:
        """By who stands now, whatever the round."""
        return _decided(self._winner())

    def open(self) -> int | None:
        return _decided(self._open())

    def step(self) -> int | None:
        """Play the next slot in which anyone stands, opening and closing rounds around it."""
        return _decided(self._advance(limits.ROUNDS, True))

    def play(self, last_round: int) -> int | None:
        """Play on until that round is over."""
        return _decided(self._advance(last_round, False))

    def fates(self, row: Row) -> tuple[bool, ...]:
        return tuple([fate(row) for fate in self.fate_tests])
