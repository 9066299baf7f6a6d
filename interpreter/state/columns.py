"""The columns of a row, and what each holds before anything is written to it."""

from __future__ import annotations

from houserule.dsl.model.declarations import VISITOR, Ruleset
from houserule.dsl.model.terms import Const, Duration

Column = tuple[str, ...]
# Pairs of integers as key, value, key, value... in the order of the keys.
Table = tuple[int, ...]
Cell = int | Table
Sheet = dict[Column, Cell]

# The number by which links name the creature. Nobody, and an extra from outside the line-up, is 0.
NUMBER: Column = ("number",)
SIDE: Column = ("side",)
HOME: Column = ("home",)
KIND: Column = ("kind",)
GONE: Column = ("gone",)
ARRIVING: Column = ("arriving",)
NEWCOMER: Column = ("newcomer",)
# The number of its slot in this round, or 0 if it has none.
PLACE: Column = ("place",)
# What was declared in this slot. These, and `plan_tags`, are all 0 between slots.
PLAN: Column = ("plan",)
AIM: Column = ("aim",)
PLAN_SIDE: Column = ("plan_side",)
HALTED: Column = ("halted",)
# On the game's row: how many events deep the turn under way began, if a rule gave it.
TURN_DEPTH: Column = ("turn_depth",)
# In a chain, the number from 0 of the fight that a creature is for, or on the game's row, of the
# one under way. That row also has how many creatures the scene has, and the rounds of past fights.
STAGE: Column = ("stage",)
CAST: Column = ("cast",)
PAST_ROUNDS: Column = ("past_rounds",)
# On the game's row: what the scenario measures, as it was when the fighting stopped.
MEASURE: Column = ("measure",)
# Creatures that were typed alike share a number, by which a policy tells them from others.
GROUP: Column = ("group",)
# Whether the referee has it act ahead of those who do not have this, whatever their ranks.
FIRST: Column = ("first",)

# In GONE: its fight is yet to come, so nothing has touched its row.
UNMET = 2

# In a `base` column: the base is not a plain number, so its formula has to be worked out.
BY_FORMULA = -(2**40)
# In the solver, a cell of this or less is one that was left out of the state.
UNKNOWN = -(2**62)
# How many tags go into one cell, so that it fits a signed 64-bit word.
TAGS_IN_A_WORD = 60

_WITHIN_A_SLOT = (
    "plan",
    "aim",
    "plan_side",
    "plan_tags",
    "halted",
    "arriving",
    "busy",
    "in_hand",
    "turn_depth",
    # Not 0, but no rule reads it, and the solver counts rounds in its own way.
    "past_rounds",
)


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


def timer(trait: str, duration: Duration) -> Column:
    """See `timers.py` for what it holds."""
    return "timer", trait, duration.event, duration.phase.value, *["of"] * bool(duration.whose)


def is_anothers(timer: Column) -> bool:
    """Whether it counts the events of the creature in the trait's `clock`, and not the holder's."""
    return timer[-1] == "of"


def clock(trait: str) -> Column:
    return "clock", trait


def recency(trait: str) -> Column:
    """0 if it was held from the start, and else its place from 1 among those gained since."""
    return "recency", trait


def former(column: Column) -> Column:
    """What the column held before the creature changed shape. For a pool, what the change cut."""
    return "former", *column


def in_hand(roll: str) -> Column:
    """Set while the rule or event that made the `latest` such roll is under way."""
    return "in_hand", roll


def waiting(event: str, *part: str) -> Column:
    """On the game's row, the bodies that wait for an event's end, or all that are DELAYED.

    With no `part`: 0 if none is under way or delayed, and else 1 more than their number. The others
    are tables by a body's place in line, from 1: for "", its key; and for a key and a name, what
    it keeps.
    """
    return "waiting", event, *part


def latest(roll: str, part: str) -> Column:
    return "latest", roll, part


def was_true(rule: str) -> Column:
    return "was_true", rule


def busy(rule: str) -> Column:
    """Set while the rule runs, so that it does not fire inside its own consequences."""
    return "busy", rule


def plan_tags(word: int) -> Column:
    return "plan_tags", str(word)


def ranks(ruleset: Ruleset) -> list[Column]:
    """The sort key of the turn order, most significant first.

    It has the game's own values; with `by side`, the side after the first of them; and unless ties
    share a slot, the creature's number last.
    """
    flags = ruleset.order_flags
    count = len(ruleset.order) + ("by side" in flags) + ("together" not in flags)
    return [("rank", str(index)) for index in range(count)]


def is_transient(column: Column) -> bool:
    """Whether it is 0 whenever no slot is under way."""
    return column[0] in _WITHIN_A_SLOT


def stacks(ruleset: Ruleset, trait: str) -> bool:
    return trait != VISITOR and "stacks" in ruleset.bundles[trait].flags


def is_table(ruleset: Ruleset, column: Column) -> bool:
    if column[0] == "timer":
        return stacks(ruleset, column[1])
    if column[0] == "waiting":
        return len(column) > 2
    return column[0] == "stored" and ruleset.stores[column[1]].is_keyed


def blank(ruleset: Ruleset, column: Column) -> Cell:
    """What a column holds where a sheet does not mention it."""
    if is_table(ruleset, column):
        return ()
    if column[0] not in ("stored", "base"):
        return 0
    store = ruleset.stores[column[1]]
    if isinstance(store.base, Const):
        return 0 if column[0] == "stored" and store.is_derived else store.base.value
    return BY_FORMULA if column[0] == "base" else 0
