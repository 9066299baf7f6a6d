"""The loop, one slot at a time: for a told fight, a test, a table, and the solver alike."""

from __future__ import annotations

from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.compiler import loop
from houserule.interpreter.runtime.program import Program, Write

PARTS: dict[str, Write] = {
    "opening": loop.opening,
    "first_arrivals": loop.first_arrivals,
    "open_round": loop.open_round,
    "slot": loop.slot,
    "close_round": loop.close_round,
    "ending": loop.ending,
    "standing": loop.is_standing,
    "rivals": loop.rivals,
}


class Fight:
    def __init__(self, program: Program) -> None:
        for key, write in PARTS.items():
            program.function(key, write)
        self._program = program
        self._clock, self._order = program.clock, program.order
        self._rivals, self._slot = program["rivals"], program["slot"]
        self.standing = program["standing"]

    def winner(self) -> int | None:
        """The side that has won, NO_WINNER if nobody stands, or None while the fight goes on."""
        found = self._rivals()
        return found if isinstance(found, int) else None

    def open(self) -> int | None:
        self._program["opening"]()
        if (winner := self.winner()) is not None:
            return winner
        self._program["first_arrivals"]()
        return self.winner()

    def step(self) -> int | None:
        """Play the next slot in which anyone stands, opening and closing rounds around it."""
        clock = self._clock
        if clock[state.SLOT] == 0:
            if clock[state.ROUND] >= limits.ROUNDS:
                return state.NO_WINNER
            self._program["open_round"]()
            if (winner := self.winner()) is not None:
                return winner
        if number := self._next_slot():
            clock[state.SLOT] = number
            self._slot(self._order[number - 1])
            if (winner := self.winner()) is not None or self._next_slot():
                return winner
        clock[state.SLOT] = 0
        self._program["close_round"]()
        return self.winner()

    def _next_slot(self) -> int:
        order, standing = self._order, self.standing
        for index in range(self._clock[state.SLOT], len(order)):
            for row in order[index]:
                if standing(row):
                    return index + 1
        return 0

    def close(self, winner: int) -> None:
        self._clock[state.WINNER] = winner
        self._program["ending"]()
