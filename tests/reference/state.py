"""All that changes in a fight. It is plain data, so that it can be copied and compared.

A creature that is kept in a store or a key is kept as its number. Nobody, the game and an extra all
have the number 0, so a link to an extra is a link to nobody.
"""

from dataclasses import dataclass, field
from enum import Enum

NO_WINNER = -1


class RunawayError(Exception):
    """The rules passed one of the limits of a fight."""


class Stage(Enum):
    IDLE = "between fights"
    OPENING = "before the first arrivals"
    FIGHTING = "fighting"


@dataclass
class Plan:
    """What a creature declared in this slot."""

    action: str = ""
    aim: int = 0
    side: int = 0
    tags: frozenset = frozenset()


@dataclass(eq=False)
class Creature:
    """The game and each side keep their stores in one of these too. A missing entry is unset."""

    kind: str = ""
    number: int = 0
    side: int = 0
    home: int = 0
    gone: bool = False
    arriving: bool = False
    newcomer: bool = False
    # What the turn order is sorted by, and the slot that came of it.
    rank: tuple = ()
    place: int = 0
    plan: Plan = field(default_factory=Plan)
    turn_cancelled: bool = False
    # Bundle: copies held directly, not by way of another trait.
    copies: dict = field(default_factory=dict)
    # Store: a base that stands in for the one in the rules.
    bases: dict = field(default_factory=dict)
    # Store, or (store, key): what is in it.
    stored: dict = field(default_factory=dict)
    # Limit: the uses that are spent, or the periods that are still to wait.
    used: dict = field(default_factory=dict)
    # Trait: the number of whoever gave it.
    sources: dict = field(default_factory=dict)
    # (trait, event, phase, whether another's): for each timed copy, how many more have to begin.
    timers: dict = field(default_factory=dict)
    # (roll, part): that part of the last such roll.
    latest: dict = field(default_factory=dict)
    # Hook: whether its `when` was true at the last look.
    was_true: dict = field(default_factory=dict)
    # Trait: the number of the creature whose events its timers count, where that is not the holder.
    clocks: dict = field(default_factory=dict)
    # Of the traits about which that is asked, those that it has gained, the newest last.
    gained: tuple = ()
    # The rolls that a rule or event which is still under way has had it make.
    in_hand: frozenset = frozenset()
    # Once it has changed shape: its first kind, bases and traits, and what was cut from each pool.
    former_kind: str = ""
    former_bases: dict = field(default_factory=dict)
    former_copies: dict = field(default_factory=dict)
    cut: dict = field(default_factory=dict)


# Nothing is ever written to it, and all that is read of it is 0 or empty.
NOBODY = Creature()


@dataclass(eq=False)
class World:
    # All that ever joined, gone or not. The first has the number 1.
    creatures: list = field(default_factory=list)
    sides: list = field(default_factory=list)
    game: Creature = field(default_factory=Creature)
    round: int = 0
    slot: int = 0
    stage: Stage = Stage.IDLE
    winner: int = NO_WINNER
    # For each slot, the numbers of its members. It is sorted again when `ranks_changed`.
    order: tuple = ()
    ranks_changed: bool = False
    # For each event that is under way, the (statement, names) that wait for its end.
    waiting: dict = field(default_factory=dict)

    @property
    def lineup(self):
        """A new list each time, so a loop over it is not upset by those who come and go."""
        return [one for one in self.creatures if not one.gone]

    def numbered(self, number):
        return self.creatures[number - 1] if number else NOBODY
