"""Where the faces of a campaign's dice come from: those typed in, and then the seed."""

from __future__ import annotations

import re
from collections.abc import Callable

from attrs import evolve

from houserule.dsl.model.lineup import read_faces
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.runtime.ports import stream

# The answer that leaves one die to the program.
ROLL = "roll"
# The seed starts a new stream after so many dice, so that seeking in a long campaign is quick.
_RUN = 4096
_DIE = re.compile(r"\b[0-9]*d[0-9]+\b\s*[:=]?", re.IGNORECASE)


def faces_in(text: str, sides: int | None = None) -> tuple[int, ...]:
    """The faces in "4", "4, 6" or "D6: 4". The first must be on a die with that many `sides`."""
    try:
        faces = read_faces(_DIE.sub(" ", text))
    except UsageError:
        faces = ()
    most = sides or limits.DIE_SIDES
    if not faces or not 1 <= faces[0] <= most or not all(0 < f <= limits.DIE_SIDES for f in faces):
        if sides is None:
            raise UsageError(f"`{text}` is not a list of faces. Write them so: dice 4, 6, 1")
        raise UsageError(
            f"`{text}` is not a face of a d{sides}. Type what the die shows, from 1 to {sides},"
            f" or `{ROLL}` to have it rolled."
        )
    return faces


class DiceSource:
    """The first dice of a seed are those that `houserule fight` gets from it."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._place = -1
        self._random: Callable[[], float] = float
        # Whether the queued faces were typed just now, so that a wrong one can be refused.
        self.is_fresh = False

    def next_face(self, live: LiveState, sides: int) -> int:
        dice = live.dice
        if dice.given:
            live.dice = evolve(dice, given=dice.given[1:])
            return dice.given[0]
        return self.drawn(live, sides)

    def drawn(self, live: LiveState, sides: int) -> int:
        """From the seed, whatever faces have been typed."""
        rolled = live.dice.rolled
        live.dice = evolve(live.dice, rolled=rolled + 1)
        return int(self._fraction(rolled) * sides) + 1

    def _fraction(self, place: int) -> float:
        if place != self._place or not place % _RUN:
            self._random = stream(self._seed, place // _RUN).random
            for _ in range(place % _RUN):
                self._random()
        self._place = place + 1
        return self._random()
