"""What a statement can see: the fight, its names, the event in hand, and what led to it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from houserule.dsl.text import limits
from reference.state import NOBODY, RunawayError

# The name of those whose rolls count as made by the body in hand.
ROLLERS = "(rollers)"


class OverBudgetError(Exception):
    """The caller's budget of steps is spent. This is no limit of the language."""


class Machine:
    """What all the scopes of a fight share. `roll(sides)` gives the face of one die."""

    def __init__(self, rules, world, roll, budget=float("inf")):
        self.rules, self.world, self.roll, self.budget = rules, world, roll, budget
        self.steps_in_turn = 0
        # (holder, hook key) for each rule that is running, and so may not fire again.
        self.running = set()

    def spend(self, steps):
        self.steps_in_turn += max(steps, 0)
        if self.steps_in_turn > limits.STEPS_IN_A_TURN:
            raise RunawayError("steps")
        self.charge(steps)

    def charge(self, work):
        """Count work against the budget alone."""
        self.budget -= max(work, 0)
        if self.budget < 0:
            raise OverBudgetError


class Flow(NamedTuple):
    """What an event is handed by whatever starts it."""

    # These three pass down through the bodies of events, but not through a rule.
    tags: frozenset = frozenset()
    origins: frozenset = frozenset()
    ignored: frozenset = frozenset()
    # These pass through rules too: the events and traits that it is inside, and the events alone.
    during: frozenset = frozenset()
    enclosing: frozenset = frozenset()
    # Whether it is, or comes from, one of several started at once. It does not pass through a rule.
    several: bool = False

    def tagged(self, tags):
        return self._replace(tags=self.tags.union(tags)) if tags else self

    def through_a_rule(self):
        return Flow(during=self.during, enclosing=self.enclosing)


@dataclass(eq=False)
class CurrentEvent:
    """The event in hand. `names` are those by which what it starts is `from` and `during` it."""

    flow: Flow = field(default_factory=Flow)
    name: str = ""
    names: frozenset = frozenset()
    chosen: bool = False
    # Whether it was cancelled or replaced, and whether it still can be.
    stopped: bool = False
    stoppable: bool = False
    roll: object = None
    # For each group of rules, what those that have counted were worth.
    counted: dict = field(default_factory=dict)

    def onward(self):
        tags, origins, ignored, during, enclosing, several = self.flow
        names = self.names
        return Flow(
            tags, origins | names, ignored, during | names, enclosing | {self.name}, several
        )


@dataclass(slots=True)
class Variable:
    value: object


class Scope:
    """Scopes are never changed, but the variables and the event that they share are."""

    __slots__ = ("_flow", "depth", "event", "machine", "names", "reacting", "rules", "world")

    def __init__(self, machine, names, event, flow, depth=0, reacting=False):
        self.machine, self.rules, self.world = machine, machine.rules, machine.world
        self.names, self.event, self._flow, self.depth = names, event, flow, depth
        # Whether this is a rule's reaction, in which `cannot act` forbids starting an action.
        self.reacting = reacting

    @classmethod
    def outermost(cls, machine):
        return cls(machine, {}, CurrentEvent(), Flow())

    def __getitem__(self, name):
        return self.names[name].value

    def person(self, name):
        return self.names[name].value if name in self.names else NOBODY

    @property
    def doer(self):
        return self.person("me" if "me" in self.names else "actor")

    @property
    def flow(self):
        """What is handed to events that start here. In a body, it has tags added since it began."""
        return self.event.onward() if self._flow is None else self._flow

    def bind(self, /, **values):
        names = self.names | _variables(values)
        return Scope(self.machine, names, self.event, self._flow, self.depth, self.reacting)

    def only(self, **values):
        names = _variables(values)
        return Scope(self.machine, names, self.event, self._flow, self.depth, self.reacting)

    def handing_on(self, flow):
        return Scope(self.machine, self.names, self.event, flow, self.depth, self.reacting)

    def tagged(self, tags):
        return self.handing_on(self.flow.tagged(tags))

    def among_several(self, is_so):
        return self.handing_on(self.flow._replace(several=True)) if is_so else self

    def inside(self, event, /, **values):
        return Scope(self.machine, _variables(values), event, None, self.depth)

    def for_rule(self, holder, flow, reacting):
        """A rule sees the event's own variables. The game's rules have no `me`."""
        names = {name: each for name, each in self.names.items() if name not in ("me", ROLLERS)}
        if holder is not self.world.game:
            names["me"] = Variable(holder)
        return Scope(self.machine, names, self.event, flow, self.depth, reacting)

    def deeper(self):
        if self.depth >= limits.EVENT_DEPTH:
            raise RunawayError("depth")
        self.machine.spend(1)
        depth = self.depth + 1
        return Scope(self.machine, self.names, self.event, self._flow, depth, self.reacting)


def _variables(values):
    return {name: Variable(value) for name, value in values.items()}
