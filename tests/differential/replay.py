"""One fight on the reference, which can be stopped at the round in which the engine called it off.

The reference knows nothing of stalemates. It takes the engine's word for one, and then plays on
apart, with other dice, to see whether the call was right.
"""

from contextlib import suppress
from copy import deepcopy

from differential.engine import Ending
from houserule.dsl.model.declarations import Timing
from houserule.dsl.text import limits
from reference.fight import Fight, seeded_dice
from reference.setup import set_up
from reference.state import NO_WINNER, RunawayError

# A stalemate is called off right after the opening, or after one of these rounds.
CALLS = range(30, limits.ROUNDS, 5)
ROUNDS_PLAYED_ON = 8
# Both are far below the limit of steps in a turn, which the engine may count a little differently.
STEPS_BEFORE_THE_FIRST_CALL = 3_200
STEPS_AFTER_IT = 20_000


class WrongCallError(Exception):
    """The fight was no stalemate, or it was not the time to say so."""


class Replay:
    """It starts by playing for as long as no call can have been made, or up to `last_round`."""

    def __init__(self, rules, sides, dice, last_round=limits.ROUNDS):
        self.rules, self.runaway, self.winner = rules, None, None
        self.sorts, self.standing_at_the_end = set(), None
        try:
            self.world = set_up(rules, sides)
            self.first_lineup = list(self.world.creatures)
            self.fight = Fight(rules, self.world, dice, STEPS_BEFORE_THE_FIRST_CALL)
            self.fight.open()
            if self.fight.play_until(min(last_round, CALLS[0] - 1)) is not None:
                self._close(self.fight.winner())
        except RunawayError as error:
            self.runaway = error

    @property
    def is_over(self):
        return self.winner is not None and not self.runaway

    def finish(self, last_round=limits.ROUNDS):
        """Play to the end, or call a draw after that round. Raises what stopped it, if anything."""
        if self.runaway:
            raise self.runaway
        if self.is_over:
            return
        self.fight.machine.budget = STEPS_AFTER_IT
        winner = self.fight.play_until(min(last_round, limits.ROUNDS))
        if winner is None and self.world.round == limits.ROUNDS:
            self.sorts.add("limit")
        elif winner is None:
            self._check_call(last_round)
            self.sorts.add("stalemate" if last_round else "stalemate at once")
        self._close(NO_WINNER if winner is None else winner)

    def _close(self, winner):
        self.winner, self.standing_at_the_end = winner, self.standing()
        before = creatures_of(self.fight) if self.rules.hooks["fight", Timing.AFTER] else None
        self.fight.close(winner)
        if before and before != creatures_of(self.fight):
            self.sorts.add("aftermath")

    def _check_call(self, called):
        if called and called not in CALLS:
            raise WrongCallError("no call can be made then")
        self._play_on(seeded_dice(called, 1), ROUNDS_PLAYED_ON)
        # No fall of the dice may change anything, and loaded dice find the unlikely ones.
        for loaded in (lambda sides: 1, lambda sides: max(sides, 1)):
            with suppress(RunawayError):
                self._play_on(loaded, ROUNDS_PLAYED_ON // 2)

    def _play_on(self, dice, rounds):
        onward = Fight(self.rules, deepcopy(self.world), dice, STEPS_AFTER_IT)
        first_lineup, standing = onward.world.creatures[: len(self.first_lineup)], self.standing()
        for last_round in range(self.world.round + 1, limits.ROUNDS + 1)[:rounds]:
            if onward.play_until(last_round) is not None:
                raise WrongCallError(f"it can end in round {last_round}")
            if [onward.is_standing(one) for one in first_lineup] != standing:
                raise WrongCallError(f"someone can fall or rise in round {last_round}")

    def standing(self):
        return [self.fight.is_standing(one) for one in self.first_lineup]

    def fates(self):
        return [self.fight.fates(one) for one in self.first_lineup]

    def ending(self):
        return Ending(self.winner, self.world.round, creatures_of(self.fight))


def creatures_of(fight):
    return [
        {
            "kind": one.kind,
            "side": one.side,
            "standing": fight.is_standing(one),
            "traits": fight.traits_of(one),
            **{f"value {name}": value for name, value in fight.values_of(one).items()},
        }
        for one in fight.world.creatures
    ]
