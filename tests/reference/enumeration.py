"""The odds of a small fight, found by playing every face of every die.

The chance of being in each state is pushed forward, a round at a time, until next to nothing is
left or the rounds run out. What a slot leads to from a state is found by playing it once for each
sequence of faces. States are compared whole, except that the number of the round is left out if no
rule reads it, so that one play serves for every round.
"""

import pickle
from collections import defaultdict
from dataclasses import dataclass

from houserule.dsl.model import terms as t
from houserule.dsl.text import limits
from reference.fight import Fight
from reference.scope import OverBudgetError
from reference.state import NO_WINNER, Creature, Plan

# Less than this is not followed, whether it is the rest of a fight or one sequence of faces.
NEGLIGIBLE = 1e-11
# In the budget, one play of a slot counts as much as this many pushes of a chance.
PUSHES_IN_A_PLAY = 1_000
STEPS_IN_A_PLAY = 300


@dataclass
class Chances:
    """`wins` has a chance for each side, then for a draw. `drops` and `fates` go by creature."""

    wins: list
    drops: list
    fates: list
    rounds: float = 0.0
    # The chance that was not followed, and that of a draw at the limit of rounds.
    lost: float = 0.0
    at_limit: float = 0.0
    # Whether it can come to a state from which it never ends, however many rounds there are.
    can_stall: bool = False
    # Whether every state and every sequence of faces was played.
    is_whole: bool = True


def enumerate_fight(rules, start, most_plays):
    """Raises OverBudgetError if it is too big, and RunawayError if any fall of the dice does."""
    return _Enumeration(rules, start, most_plays).chances()


class _Enumeration:
    """A state is a number, which indexes `worlds` and `winners`."""

    def __init__(self, rules, start, most_plays):
        self.rules, self.budget, self.size = rules, most_plays, len(start.creatures)
        self.reads_round = any(
            isinstance(node, t.World) and node.name == t.WorldValue.ROUND for node in rules.nodes
        )
        self.states, self.worlds, self.winners, self.is_between_rounds = {}, [], [], []
        self.successors = {}
        self.start = self._state(start, None)
        fates = [[0.0] * len(rules.ruleset.fates) for _ in start.creatures]
        self.found = Chances([0.0] * (len(start.sides) + 1), [0.0] * self.size, fates)

    def chances(self):
        found, ended = self.found, defaultdict(float)
        going_on = defaultdict(float)
        for chance, fight, winner in self._plays(self.start, Fight.open):
            (going_on if winner is None else ended)[self._state(fight.world, winner)] += chance
        for _ in range(limits.ROUNDS):
            if sum(going_on.values()) < NEGLIGIBLE:
                break
            found.rounds += sum(going_on.values())
            going_on = self._play_round(going_on, ended)
        else:
            found.at_limit = sum(going_on.values())
            found.can_stall = not going_on.keys() <= self._can_end()
            ended |= going_on
        for state, chance in ended.items():
            self._add_ending(state, chance)
        found.lost = max(0.0, 1 - sum(found.wins))
        found.is_whole &= going_on.keys() <= self.successors.keys()
        return found

    def _play_round(self, within, ended):
        after = defaultdict(float)
        while within:
            before, within = within, defaultdict(float)
            for state, share in before.items():
                onward = self._successors(state)
                self._spend(len(onward) / PUSHES_IN_A_PLAY)
                for successor, chance in onward.items():
                    if self.winners[successor] is not None:
                        ended[successor] += share * chance
                    elif self.is_between_rounds[successor]:
                        after[successor] += share * chance
                    else:
                        within[successor] += share * chance
        return after

    def _successors(self, state):
        if state not in self.successors:
            onward = self.successors[state] = defaultdict(float)
            for chance, fight, winner in self._plays(state, Fight.step):
                onward[self._state(fight.world, winner)] += chance
        return self.successors[state]

    def _add_ending(self, state, share):
        winner = NO_WINNER if self.winners[state] is None else self.winners[state]

        def aftermath(fight):
            standing = [fight.is_standing(one) for one in fight.world.creatures]
            fight.close(winner)
            return standing

        for chance, fight, standing in self._plays(state, aftermath):
            self.found.wins[winner] += share * chance
            for index, one in enumerate(fight.world.creatures[: self.size]):
                self.found.drops[index] += share * chance * (not standing[index])
                for fate, is_met in enumerate(fight.fates(one)):
                    self.found.fates[index][fate] += share * chance * is_met

    def _can_end(self):
        """The states from which an ending has been seen to follow."""
        found = {state for state, winner in enumerate(self.winners) if winner is not None}
        while more := {s for s, to in self.successors.items() if found & to.keys()} - found:
            found |= more
        return found

    def _plays(self, state, play):
        """For each sequence of faces: its chance, the fight after `play`, and what that gave."""
        waiting = [()]
        while waiting:
            self._spend(1)
            dice = _ScriptedDice(waiting.pop(), waiting)
            fight = Fight(self.rules, pickle.loads(self.worlds[state]), dice, STEPS_IN_A_PLAY)
            try:
                result = play(fight)
            except _NegligibleError:
                self.found.is_whole = False
                continue
            yield dice.chance, fight, result

    def _state(self, world, winner):
        if not self.reads_round:
            world.round = 0
        key = _frozen(vars(world))
        if key not in self.states:
            self.states[key] = len(self.worlds)
            self.worlds.append(pickle.dumps(world))
            self.winners.append(winner)
            self.is_between_rounds.append(world.slot == 0)
        return self.states[key]

    def _spend(self, plays):
        self.budget -= plays
        if self.budget < 0:
            raise OverBudgetError


class _NegligibleError(Exception):
    pass


class _ScriptedDice:
    """Gives the faces of a script and then 1s, and adds a script for each other face it could."""

    def __init__(self, script, waiting):
        self.script, self.waiting = script, waiting
        self.faces, self.chance = (), 1.0

    def __call__(self, sides):
        self.chance /= max(sides, 1)
        if self.chance < NEGLIGIBLE:
            raise _NegligibleError
        if len(self.faces) < len(self.script):
            self.faces += (self.script[len(self.faces)],)
        else:
            self.waiting += [(*self.faces, face) for face in range(2, sides + 1)]
            self.faces += (1,)
        return self.faces[-1]


def _frozen(value):
    match value:
        case dict():
            return frozenset((key, _frozen(each)) for key, each in value.items())
        case list():
            return tuple(map(_frozen, value))
        case Creature() | Plan():
            return _frozen(vars(value))
    return value
