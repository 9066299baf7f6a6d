"""Finds fights that need not be played to the limit on rounds.

A stalemate is a state between rounds from which no fall of the dice ends the fight, changes who is
standing at the end of a round, or changes the odds of the reported fates. So calling it off changes
no figure but the number of rounds. That number is defined too: a fight is looked at after rounds
20, 25, 30 and so on, and is called off 10 rounds after the first look at which it was a stalemate.
If the opening can lead to nothing else, the fight is hopeless, and is called off before its first
round.

The solver sees every state, and `proof.py` marks the stalemates. A fight that is played asks a
`Prover`, which explores the chain from one state. That is slow, so a `Lookout` only asks about a
state that keeps coming round, and then works back to the look that counts.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import partial

from houserule.dsl.model.declarations import Ruleset
from houserule.interpreter import state
from houserule.interpreter.odds.kernels import graph
from houserule.interpreter.odds.kernels.graph import BETWEEN_LOOKS
from houserule.interpreter.odds.kernels.graph import FIRST_LOOK as FIRST_LOOK
from houserule.interpreter.runtime.compiler import specialised
from houserule.interpreter.runtime.loop import Fight
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.runtime.rows import Rows, Snapshot
from houserule.interpreter.state import Scene

HOPELESS = "neither side can ever win"
# In plays of a slot: for one proof, and for all those of one batch of fights.
_MOST_PLAYS, _BUDGET = 8_000, 40_000
_MOST_REMEMBERED = 10_000


def is_time_to_look(clock: Sequence[int]) -> bool:
    round = clock[state.ROUND]
    return not clock[state.SLOT] and round >= FIRST_LOOK and not round % BETWEEN_LOOKS


def play_on(program: Program, fight: Fight, prover: Prover) -> tuple[int | None, int]:
    """Play until there is a winner, or else say after which round the fight is called off.

    That round may be past by then. The caller then plays the fight again, as far as that.
    """
    lookout, clock = Lookout(program, prover), program.clock
    winner = fight.play(graph.next_look(clock[state.ROUND]))
    while winner is None:
        if (last_round := lookout.look()) is not None:
            winner = fight.play(last_round)
            return winner, last_round
        winner = fight.play(clock[state.ROUND] + BETWEEN_LOOKS)
    return winner, clock[state.ROUND]


class Lookout:
    """Follows one fight."""

    def __init__(self, program: Program, prover: Prover) -> None:
        self._program, self._prover = program, prover
        self._looks: list[Snapshot] = []
        self._sightings: Counter[Hashable] = Counter()

    def look(self) -> int | None:
        """The round after which the fight is called off, if it is known to be a stalemate."""
        looks, now = self._looks, self._program.snapshot()
        looks.append(now)
        self._sightings[key := _key(self._program, now)] += 1
        # A state need never come round if it has a tally that nothing reads.
        is_due = (
            self._sightings[key] >= graph.SIGHTINGS or now.clock[state.ROUND] == graph.LAST_CHANCE
        )
        is_stalemate = partial(self._prover.proves, self._program)
        if not is_due or not is_stalemate(now):
            return None
        first = looks[bisect_left(looks, True, hi=len(looks) - 1, key=is_stalemate)]
        return graph.called_off_after(first.clock[state.ROUND])


def _key(rows: Rows, snapshot: Snapshot) -> Hashable:
    round, *rest = snapshot.clock
    return snapshot._replace(clock=(min(round, rows.reachable.last_round), *rest))


class Prover:
    """An answer from memory costs as much of the budget as it did at first.

    So a batch of fights goes the same way whatever was played before it.
    """

    def __init__(self, ruleset: Ruleset, start: Scene | None = None) -> None:
        """The fights go on from `start`, or from unknown states if it is None, as at a table."""
        self._ruleset, self._start = ruleset, start
        self._known: dict[Hashable, tuple[bool, int]] = {}
        self._is_hopeless: bool | None = None
        self.renew_budget()

    def renew_budget(self) -> None:
        self._budget, self._asked = _BUDGET, set[Hashable]()
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()

    def proves(self, rows: Rows, snapshot: Snapshot) -> bool:
        key = _key(rows, snapshot)
        if key not in self._asked:
            if self._budget <= 0:
                return False
            if key not in self._known:
                self._known[key] = self._prove(rows.scene(snapshot))
            self._asked.add(key)
            is_proved, plays = self._known[key]
            self._budget -= 0 if is_proved else plays
        return self._known[key][0]

    @property
    def is_known_hopeless(self) -> bool:
        return bool(self._is_hopeless)

    def is_hopeless(self) -> bool:
        if self._is_hopeless is None and (start := self._start):
            self._is_hopeless = start.clock[state.PHASE] == state.IDLE and self._prove(start)[0]
        return self.is_known_hopeless

    def _prove(self, scene: Scene) -> tuple[bool, int]:
        from houserule.interpreter.odds.proof import leads_only_to_stalemates

        start = self._start or scene
        code = specialised(self._ruleset, start)
        return leads_only_to_stalemates(code, scene, len(start.creatures), _MOST_PLAYS)
