"""The syntax tree: what a file says, before any name is looked up.

Two trees are equal when they say the same thing, wherever their words stand.
"""

from __future__ import annotations

from attrs import field, frozen

from houserule.dsl.diagnostics import Diagnostic
from houserule.dsl.source import Source, Span


@frozen
class Node:
    span: Span = field(eq=False, repr=False)


# ---------------------------------------------------------------- Values


@frozen
class Value(Node):
    pass


@frozen
class Name(Value):
    text: str


Names = tuple[Name, ...]


@frozen
class Number(Value):
    value: int


@frozen
class Dice(Value):
    count: int
    sides: int


@frozen
class Text(Value):
    """`parts` is the text cut at its {values}, where the text is told in a story."""

    text: str
    parts: tuple[str | Value, ...] = ()


@frozen
class Dot(Value):
    """`target.armor`, and `my armor` too."""

    owner: Value
    name: Name


@frozen
class Apply(Value):
    function: Value
    arguments: tuple[Value, ...]


@frozen
class Operation(Value):
    """One of + - * / up minus < <= > >= and or not, or `of` for several dice."""

    operator: str
    operands: tuple[Value, ...]


@frozen
class Words(Value):
    words: Names


@frozen
class Is(Value):
    subject: Value
    other: Value


@frozen
class Able(Value):
    subject: Value
    able: bool
    action: Name
    target: Value | None


@frozen
class Has(Value):
    subject: Value
    trait: Value


@frozen
class Inside(Value):
    """`during hit` or `from hit`."""

    how: str
    name: Name


@frozen
class Tries(Value):
    subject: Value
    roll: Name
    passes: bool


@frozen
class Throw(Value):
    what: Value
    die: Value | None
    roller: Value | None
    against: Value | None
    details: Details = ()


@frozen
class Rank(Node):
    most: bool
    value: Value


@frozen
class Selection(Value):
    quantifier: str
    count: Value | None
    words: Names
    owner: Value | None = None
    where: Value | None = None
    ranking: tuple[Rank, ...] = ()


@frozen
class Choice(Value):
    """`choose standing enemy`, or `choose from 1 to 3`."""

    among: Selection | tuple[Value, Value]


# ---------------------------------------------------------------- Details


@frozen
class Detail(Node):
    pass


Details = tuple[Detail, ...]


@frozen
class Flag(Detail):
    """A tag or a word such as `optional`; with several names, a choice of tags."""

    names: Names


@frozen
class Option(Detail):
    word: Name
    name: Name


@frozen
class Field(Detail):
    name: Name
    value: Value


@frozen
class Cost(Detail):
    amount: Value | None
    store: Name


@frozen
class Period(Detail):
    times: Value | None
    event: Name


@frozen
class Until(Detail):
    """`count` is how many more of the event must begin first. `for 3 turns` is one of these."""

    phase: str
    count: Value | None
    event: Name
    mine: bool = False


@frozen
class Bound(Detail):
    most: bool
    value: Value


@frozen
class Needs(Detail):
    """`how` is "least" for `needs 4+`, "most" for `needs at most 3`, "less" or "more"."""

    how: str
    value: Value


# ---------------------------------------------------------------- Statements


@frozen
class Statement(Node):
    pass


Body = tuple[Statement, ...]


@frozen
class Call(Statement):
    name: Name
    operand: Value | None
    amount: Value | None
    details: Details
    doer: Value | None = None
    extra: Name | None = None


@frozen
class Let(Statement):
    name: Name
    value: Value


@frozen
class Assign(Statement):
    """`verb` is set, swap, add or take. `place` is what follows "to" or "from", or `set`."""

    verb: str
    place: Value
    value: Value


@frozen
class Summon(Statement):
    count: Value | None
    kind: Name
    side: Value
    details: Details


@frozen
class Give(Statement):
    trait: Name
    receiver: Value
    details: Details


@frozen
class Shift(Statement):
    """`armor -2`, `die +1 step`, or without a name `+1`."""

    name: Name | None
    amount: Value
    negative: bool
    steps: bool = False


@frozen
class Keep(Statement):
    word: Name
    count: int


@frozen
class Boundary(Statement):
    outcome: Name | None
    needs: Needs


@frozen
class If(Statement):
    branches: tuple[tuple[Value, Body], ...]
    otherwise: Body


@frozen
class Loop(Statement):
    """Over a selection, from `over` up to `last`, or without a name `over` times."""

    name: Name | None
    over: Value
    last: Value | None
    body: Body


# ---------------------------------------------------------------- Tests


@frozen
class Given(Statement):
    """Its span is the line-up."""

    words: str


@frozen
class GivenDice(Statement):
    faces: tuple[int, ...]


@frozen
class Answer(Statement):
    replies: tuple[str, ...]
    question: Name


@frozen
class Expect(Statement):
    value: Value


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


@frozen
class Hook(Member):
    """A rule. Without a trigger it is a `when`."""

    trigger: Trigger | None
    condition: Value | None
    details: Details
    body: Body


@frozen
class Setting(Member):
    name: Name
    value: Value
    condition: Value | None


@frozen
class Modifier(Member):
    shift: Shift
    others: Selection | None
    condition: Value | None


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
    """`role` is doing, gaining or suffering."""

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
    low: int
    high: int
    outcome: Name
    title: str | None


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
