"""What a fight's state is made of.

Each creature is one row of integers, and so are the game and each side. A column is named by a
tuple, so that a `Scene` can carry a state from one compiled program to another, or to a file.
"""

from __future__ import annotations

from attrs import Factory, define

from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.model.terms import Const

Column = tuple[str, ...]
# An integer; for a counter with keys and for RANK, a flat tuple of them.
Cell = int | tuple[int, ...]
Sheet = dict[Column, Cell]

# The number by which links name the creature. Nobody, and an extra from outside the line-up, is 0.
NUMBER: Column = ("number",)
SIDE: Column = ("side",)
HOME: Column = ("home",)
KIND: Column = ("kind",)
GONE: Column = ("gone",)
ARRIVING: Column = ("arriving",)
NEWCOMER: Column = ("newcomer",)
# What the turn order is sorted by, and the slot that came of it for this round.
RANK: Column = ("rank",)
PLACE: Column = ("place",)
# What was declared in this slot. These are all 0 between slots.
PLAN: Column = ("plan",)
AIM: Column = ("aim",)
PLAN_SIDE: Column = ("plan_side",)
PLAN_TAGS: Column = ("plan_tags",)
HALTED: Column = ("halted",)
TURN_COLUMNS = (PLAN, AIM, PLAN_SIDE, PLAN_TAGS, HALTED)

# The places in the clock, which is a short list of its own.
ROUND, SLOT, PHASE, WINNER, UNSORTED = range(5)
IDLE, OPENING, FIGHTING = range(3)
NO_WINNER = -1
# When a fight that goes on and on is looked at, to see whether it can end at all.
ROUNDS_BEFORE_LOOKING, ROUNDS_BETWEEN_LOOKS = 20, 5

# A base that is not a plain number, so its formula has to be worked out.
BY_FORMULA = -(2**40)
# A timer counts the copies of a trait that have 0, 1, 2... more events to go, ten bits for each.
TIMER_BITS = 10
TIMER_MASK = 2**TIMER_BITS - 1


def holds(bundle: str) -> Column:
    return "holds", bundle


def stored(key: str) -> Column:
    return "stored", key


def base(key: str) -> Column:
    return "base", key


def used(key: str) -> Column:
    return "used", key


def source(trait: str) -> Column:
    return "source", trait


def timer(trait: str, event: str, phase: str) -> Column:
    return "timer", trait, event, phase


def latest(roll: str, part: str) -> Column:
    return "latest", roll, part


def was_true(rule: str) -> Column:
    return "was_true", rule


def busy(rule: str) -> Column:
    return "busy", rule


def blank(ruleset: Ruleset, column: Column) -> Cell:
    """What a column holds where a sheet does not mention it."""
    if column[0] not in ("stored", "base"):
        return () if column == RANK or column[::2] == ("latest", "faces") else 0
    store = ruleset.stores[column[1]]
    if "keyed" in store.flags:
        return ()
    if isinstance(store.base, Const):
        return 0 if column[0] == "stored" and store.is_derived else store.base.value
    return BY_FORMULA if column[0] == "base" else 0


class Symbols:
    """Numbers for names and texts, from 1. They are what generated code and rows hold instead."""

    def __init__(self) -> None:
        self._names = [""]
        self._numbers = {"": 0}

    def number(self, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self._names)
            self._names.append(name)
        return self._numbers[name]

    def name(self, number: int) -> str:
        return self._names[max(number, 0)]


def new_clock() -> list[int]:
    return [0, 0, IDLE, NO_WINNER, 0]


@define(eq=False)
class Scene:
    """A whole state, between slots. `names` has one entry for each creature; "" if it has none."""

    symbols: Symbols
    creatures: list[Sheet]
    names: list[str]
    sides: list[Sheet]
    game: Sheet = Factory(dict)
    clock: list[int] = Factory(new_clock)
