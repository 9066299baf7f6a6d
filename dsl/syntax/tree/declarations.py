"""Declarations, and the members of a creature or a trait."""

from __future__ import annotations

from attrs import field, frozen

from houserule.dsl.syntax.tree.statements import Body, Shift
from houserule.dsl.syntax.tree.values import (
    Details,
    Dice,
    Name,
    Names,
    Node,
    Rank,
    Selection,
    Value,
)
from houserule.dsl.text.diagnostics import Diagnostic
from houserule.dsl.text.source import Source

# ---------------------------------------------------------------- Members


@frozen
class Member(Node):
    pass


@frozen
class Trigger(Node):
    timing: str
    whose: str | None
    words: Names
    others: Names
    against: Value | None
    origin: Name | None
    during: Name | None = None


@frozen
class Hook(Member):
    """A rule. Without a trigger it is a `when`."""

    trigger: Trigger | None
    condition: Value | None
    details: Details
    body: Body


@frozen
class Setting(Member):
    """`slots (1) + 1` is a sum, unless `slots` has keys. Then it is the modifier `if_keyed`."""

    name: Name
    value: Value
    condition: Value | None
    key: Value | None = None
    if_keyed: Modifier | None = None


@frozen
class Modifier(Member):
    shift: Shift
    others: Selection | None
    condition: Value | None
    details: Details = ()
    key: Value | None = None


@frozen
class Turns(Member):
    """`has a turn`, `has a whole turn` or `has no turn`. `word` is "", "whole" or "no"."""

    word: str
    condition: Value | None


@frozen
class CountsFor(Member):
    side: Value
    condition: Value | None
    details: Details


@frozen
class Holding(Member):
    """`verb` is has, remove, or add (to the pick named `pick`)."""

    verb: str
    names: Names
    pick: Name | None = None


@frozen
class Pick(Member):
    """Without options, it is `N more` from the creature's other picks."""

    name: Name
    details: Details
    count: Value
    options: Names


@frozen
class Cannot(Member):
    """`role` is doing, gaining or suffering. One that `allows` is a `can`."""

    allows: bool
    role: str
    names: Names
    condition: Value | None
    details: Details


@frozen
class Ignore(Member):
    name: Name
    condition: Value | None


@frozen
class Repetition(Member):
    action: Name
    count: Value
    condition: Value | None
    details: Details


@frozen
class Auto(Member):
    subject: Name | None
    target: Value | None
    where: Value | None
    ranking: tuple[Rank, ...]
    condition: Value | None
    details: Details
    never: bool = False


@frozen
class Note(Member):
    text: str


# ---------------------------------------------------------------- Declarations


@frozen
class Definition(Member):
    """Anything that a mod can name. `word` is what it starts with: `monster`, `roll`, `ladder`."""

    word: Name
    name: Name
    title: str | None = field(default=None, kw_only=True)
    about: str = field(default="", kw_only=True)
    details: Details = field(default=(), kw_only=True)
    parameters: Names = field(default=(), kw_only=True)


@frozen
class Bundle(Definition):
    like: Name | None
    members: tuple[Member, ...]


@frozen
class Event(Definition):
    """An action that has no name of its own has the text "" for one."""

    like: Name | None
    target: Selection | None
    amount: Name | None
    condition: Value | None
    body: Body | None
    # The actions with parameters whose text it has been given.
    made_from: tuple[str, ...] = ()


@frozen
class Store(Definition):
    """A stat, counter, pool, link or roll."""

    key: Name | None
    value: Value | None


@frozen
class State(Definition):
    condition: Value


@frozen
class Row(Node):
    """A row that gives a `value` has that, as it is spelt, for its outcome."""

    low: int
    high: int
    outcome: Name
    title: str | None
    value: Value | None = None


@frozen
class Table(Definition):
    rows: tuple[Row, ...]


@frozen
class Ladder(Definition):
    dice: tuple[Dice, ...]


@frozen
class Tag(Definition):
    for_creatures: bool


@frozen
class Order(Definition):
    ranking: tuple[Rank, ...]


@frozen
class Fates(Definition):
    names: Names


@frozen
class Tell(Definition):
    words: Names
    body: Body


@frozen
class Test(Definition):
    steps: Body


@frozen
class Header(Definition):
    """`game NAME`, or `mod NAME for GAME`."""

    game: Name | None


@frozen
class Chapter(Definition):
    number: int


@frozen
class Patch(Node):
    """`change` or `replace`."""

    verb: str
    definition: Definition


@frozen
class Remove(Node):
    words: Names


Declaration = Definition | Patch | Remove


@frozen
class File:
    source: Source = field(eq=False)
    declarations: tuple[Declaration, ...]
    diagnostics: tuple[Diagnostic, ...] = field(eq=False)
    # Names on lines that could not be read. Their uses elsewhere are not further errors.
    lost_names: frozenset[str] = field(eq=False)
    # Each diagnostic that guesses at a mend, and what to say if the guess proves to be nonsense.
    guesses: tuple[tuple[Diagnostic, Diagnostic], ...] = field(default=(), eq=False)
