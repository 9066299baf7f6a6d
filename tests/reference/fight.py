"""The loop of a fight: its opening, its rounds, slots and turns, and its aftermath.

It knows nothing of stalemates. A fight goes on until one side is left or the rounds run out.
"""

from contextlib import contextmanager
from random import Random

from houserule.dsl.analysis.dependencies import CLOCK
from houserule.dsl.model.terms import Type
from houserule.dsl.text import limits
from reference import actions, events, roster, stats, stores, values
from reference.scope import CurrentEvent, Machine, Scope
from reference.state import NO_WINNER, NOBODY, Plan, Stage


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
        """Play the next slot in which anyone stands, opening and closing the round around it."""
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
        events.conclude(self._inside("round"), "round")
        return self.winner()

    def close(self, winner):
        self.world.winner, self.world.stage = winner, Stage.IDLE
        events.conclude(self._inside("fight"), "fight")

    def winner(self):
        """The only side that has anyone standing, NO_WINNER if none has, or None if several do."""
        sides = {one.side for one in self.world.lineup if self.is_standing(one)}
        return None if len(sides) > 1 else next(iter(sides), NO_WINNER)

    def _inside(self, name, **people):
        """The start and the end of a fight, a round or a turn each have an event of their own."""
        self.machine.steps_in_turn = 0
        self.machine.spend(1)
        event = CurrentEvent(name=name, names=frozenset({name}), stoppable=True)
        return self.scope.inside(event, **people)

    # ------------------------------------------------------------ Rounds and slots

    def _open_round(self):
        self.world.round += 1
        events.commence(self._inside("round"))
        if "per round" in self.rules.ruleset.order_flags:
            roster.rank(self.scope, self.world.lineup)
        roster.arrange(self.scope)
        stores.after_change(self.scope, {CLOCK}, NOBODY)

    def _next_slot(self):
        world = self.world
        for slot in range(world.slot + 1, len(world.order) + 1):
            if any(self.is_standing(world.numbered(each)) for each in world.order[slot - 1]):
                return slot
        return None

    def _play_slot(self, members):
        """All their turns open, then all declare, and then each resolves and its turn closes."""
        stores.after_change(self.scope, {CLOCK}, NOBODY)
        acting = [one for one in members if self.is_standing(one)]
        for actor in acting:
            with _cancellable_turn(actor):
                turn = self._inside("turn", actor=actor)
                events.commence(turn)
                actor.turn_cancelled = turn.event.stopped
        for actor in acting:
            with _cancellable_turn(actor):
                if not actor.turn_cancelled:
                    self._declare(actor)
        for actor in acting:
            with _cancellable_turn(actor):
                if not actor.turn_cancelled:
                    self._resolve(actor)
            with _cancellable_turn(actor):
                # A turn that was cancelled has no `after` rules, but still counts for durations.
                turn = self._inside("turn", actor=actor)
                turn.event.stopped = actor.turn_cancelled
                events.conclude(turn, "turn")
        for actor in acting:
            actor.plan, actor.turn_cancelled = Plan(), False

    def _declare(self, actor):
        """It takes each free action at most once, and then declares another."""
        scope = self.scope
        free = actions.tactics(scope, free=True)
        for action in dict.fromkeys(auto.subject for auto in free):
            lines = [auto for auto in free if auto.subject == action]
            if self.is_standing(actor) and actions.declare(scope, actor, lines):
                actions.resolve(scope, actor)
                actor.plan = Plan()
        if self.is_standing(actor) and self._actions_of(actor) > 0:
            actions.declare(scope, actor, actions.tactics(scope, free=False))

    def _resolve(self, actor):
        """What it declared happens even if it has fallen since, but no further action does."""
        scope = self.scope
        actions.resolve(scope, actor)
        further = self._actions_of(actor) - 1
        self.machine.spend(further)
        for _ in range(further):
            lines = actions.tactics(scope, free=False)
            if self.is_standing(actor) and actions.declare(scope, actor, lines):
                actions.resolve(scope, actor)

    def _actions_of(self, actor):
        return stats.stat(self.scope, self.rules.stores["actions"], actor)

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
            is_shown = store.type in (Type.NUMBER, Type.DIE) and "keyed" not in store.flags
            if is_shown and store.owner in owners:
                value = stats.read(self.scope, store, who)
                found[store.label.name] = f"d{value}" if store.type is Type.DIE else value
                if store.is_pool:
                    found[f"{store.label.name}.max"] = stats.stat(self.scope, store, who)
        return found


@contextmanager
def _cancellable_turn(actor):
    try:
        yield
    except events.Cancelled as cancelled:
        if cancelled.args != ("turn",):
            raise
        actor.turn_cancelled = True
