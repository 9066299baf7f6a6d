"""A whole state, apart from any compiled program."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum, auto
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from attrs import Factory, define

from houserule.dsl.model.terms import Body, Term
from houserule.interpreter.state.columns import Cell, Column, Sheet

# The places in the clock, and the phases.
ROUND, SLOT, PHASE, WINNER, UNSORTED = range(5)
IDLE, OPENING, FIGHTING = range(3)
# In place of a winning side: a draw, and a fight that goes on.
NO_WINNER, UNDECIDED = -1, -2

_numbering = Lock()


class Symbols:
    """Numbers for names and texts, from 1. They are what compiled code and rows hold instead."""

    def __init__(self) -> None:
        self._names = [""]
        self._numbers = {"": 0}

    def number(self, name: str) -> int:
        if name not in self._numbers:
            with _numbering:
                self._names.append(str(name))
                self._numbers.setdefault(name, len(self._names) - 1)
        return self._numbers[name]

    def name(self, number: int) -> str:
        return self._names[max(number, 0)]


@lru_cache(maxsize=16)
def symbols_for(ruleset: object) -> Symbols:
    """Scenes can share compiled code only if they share these."""
    return Symbols()


def new_clock() -> list[int]:
    return [0, 0, IDLE, NO_WINNER, 0]


_Cells = tuple[tuple[Column, Cell], ...]


class Outline(NamedTuple):
    """All that specialised code may assume. It leaves out the numbers that a line-up can set."""

    held: frozenset[str]
    # The columns in which anyone differs from its kind, other than in what it holds.
    variable: frozenset[Column]
    # Without those columns: each different sheet. Those of the game and the sides are then blank.
    creatures: frozenset[_Cells]


class Style(StrEnum):
    """How a side makes its choices."""

    TACTICS = auto()
    SPREAD = auto()
    GOOD = auto()
    BEST = auto()


class Scenario(NamedTuple):
    """What is asked of a scene besides one fight under the tactics. Code is compiled for it."""

    # The styles other than the tactics that the scene's policy may call for.
    styles: frozenset[Style] = frozenset()
    # For each fight of a chain but the first, the actions that are taken before it.
    breaks: tuple[tuple[str, ...], ...] = ()
    # A value to work out as the fighting stops. Without one, a chain measures the fights won.
    measure: Term | None = None
    # If given, these statements take the place of the fighting.
    steps: Body | None = None
    # The side that plays BEST, if any does.
    best_side: int = 0
    # Whether anyone may be marked FIRST.
    has_first: bool = False

    @property
    def is_measured(self) -> bool:
        return bool(self.measure or self.breaks)


PLAIN = Scenario()


@define(eq=False)
class Scene:
    """A state between slots. `names` has one entry for each creature; "" if it has none."""

    symbols: Symbols
    creatures: list[Sheet]
    names: list[str]
    sides: list[Sheet]
    game: Sheet = Factory(dict)
    clock: list[int] = Factory(new_clock)
    # One that covers other scenes too, so that they share compiled code.
    outline: Outline | None = None
    scenario: Scenario = PLAIN
    # The numbers that settle each choice, as `policy.py` lays them out.
    policy: Sequence[int] = ()

    def held(self) -> set[str]:
        """The bundles that anyone holds, or will again on changing back."""
        columns = (column for sheet in self.creatures for column in sheet)
        return {c[-1] for c in columns if c[0] == "holds" or c[:2] == ("former", "holds")}
