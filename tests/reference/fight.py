"""The loop of a fight: its opening, its rounds, slots and turns, and its aftermath.

It knows nothing of stalemates. A fight goes on until one side is left or the rounds run out.
"""

from random import Random

from houserule.dsl.analysis.dependencies import CLOCK
from houserule.dsl.model.declarations import LoopEffect
from houserule.dsl.model.terms import DELAYED, Type
from houserule.dsl.text import limits
from reference import events, roster, stats, stores, turns, values, waiting
from reference.scope import CurrentEvent, Machine, Scope
from reference.state import NOBODY, Stage


def seeded_dice(seed, batch=0):
    random = Random(((2 * abs(seed) + (seed < 0)) << 64) + batch).random
    return lambda sides: int(random() * sides) + 1


class Fight:
    """Plays on in `world`, which it changes. `budget` is how many steps it may take in all."""

    def __init__(self, rules, world, roll, budget=float("inf")):
        self.rules, self.world = rules, world
        self.machine = Machine(rules, world, roll, budget)
        self.scope = Scope.outermost(self.machine)

    # ------------------------------------------------------------ The whole fight

    def open(self):
        """Gives what `winner` does, as do `step` and `play_until`."""
        self.world.stage = Stage.OPENING
        waiting.begin(self.scope, "fight")
        events.commence(self._inside("fight"))
        stores.after_change(self.scope, None, NOBODY)
        if self.winner() is None:
            self.world.stage, self.machine.steps_in_turn = Stage.FIGHTING, 0
            roster.arrive(self.scope, self.world.lineup)
            roster.arrange(self.scope)
        return self.winner()

    def play_until(self, last_round=limits.ROUNDS):
        """Play on until the fight is decided, or that round is over."""
        winner = self.winner()
        while winner is None and (self.world.slot or self.world.round < last_round):
            winner = self.step()
        return winner

    def step(self):
        """Play the next slot in which anyone has a turn, and open or close the round around it."""
        world = self.world
        if world.slot == 0:
            self._open_round()
            if (winner := self.winner()) is not None:
                return winner
        if slot := self._next_slot():
            world.slot = slot
            self._play_slot([world.numbered(number) for number in world.order[slot - 1]])
            if (winner := self.winner()) is not None or self._next_slot():
                return winner
        world.slot = 0
        self._conclude("round")
        return self.winner()

    def close(self, winner):
        self.world.winner, self.world.stage = winner, Stage.IDLE
        # What waits for the end of a round that was cut short never runs.
        waiting.end(self.scope, "round", None)
        self._conclude("fight")
        waiting.end(self.scope, DELAYED, None)

    def winner(self):
        """The only side that has anyone standing, NO_WINNER if none has, or None if several do."""
        return roster.winner(self.scope)

    def _inside(self, name):
        """The start and the end of a fight, a round or a slot each have an event of their own."""
        self.machine.steps_in_turn = 0
        self.machine.spend(1)
        event = CurrentEvent(name=name, names=frozenset({name}), stoppable=True)
        return self.scope.inside(event)

    # ------------------------------------------------------------ Rounds and slots

    def _open_round(self):
        self.world.round += 1
        waiting.begin(self.scope, "round")
        events.commence(self._inside("round"))
        if "per round" in self.rules.ruleset.order_flags:
            roster.rank(self.scope, self.world.lineup)
        roster.arrange(self.scope)
        stores.after_change(self.scope, {CLOCK}, NOBODY)

    def _next_slot(self):
        world = self.world
        for slot in range(world.slot + 1, len(world.order) + 1):
            if any(self._takes_slot(world.numbered(each)) for each in world.order[slot - 1]):
                return slot
        return None

    def _takes_slot(self, who):
        is_left_out = stats.has_loop_rule(self.scope, who, LoopEffect.NO_TURN)
        return stats.may_have_turn(self.scope, who) and not is_left_out

    def _play_slot(self, members):
        stores.after_change(self.scope, {CLOCK}, NOBODY)
        is_an_event = self.rules.events["slot"].is_built_in
        if is_an_event:
            waiting.begin(self.scope, "slot")
            events.commence(self._inside("slot"))
        turns.take(self.scope, [one for one in members if self._takes_slot(one)])
        if is_an_event:
            self._conclude("slot")

    def _conclude(self, name):
        events.conclude(self._inside(name), name)
        waiting.run(self.scope, name, None)
        waiting.end(self.scope, name, None)

    # ------------------------------------------------------------ What is reported

    def is_standing(self, who):
        return stats.is_standing(self.scope, who)

    def fates(self, who):
        scope = self.scope.only(it=who)
        return tuple(bool(values.evaluate(scope, test)) for _, test in self.rules.ruleset.fates)

    def traits_of(self, who):
        return tuple(name for name in self.rules.traits for _ in range(who.copies.get(name, 0)))

    def values_of(self, who):
        """The numbers and dice that every creature has, and those of what this one holds."""
        owners = {"", *(each for name in who.copies for each in self.rules.ruleset.implied(name))}
        found = {}
        for store in self.rules.stores.values():
            is_shown = (
                store.type in (Type.NUMBER, Type.DIE, Type.DICE) and "keyed" not in store.flags
            )
            if is_shown and store.owner in owners:
                value = stats.read(self.scope, store, who)
                found[store.label.name] = {Type.DIE: f"d{value}", Type.DICE: str(value)}.get(
                    store.type, value
                )
                if store.is_pool:
                    found[f"{store.label.name}.max"] = stats.stat(self.scope, store, who)
        return found
