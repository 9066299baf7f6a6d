"""Statements, and the steps of a test."""

from __future__ import annotations

from attrs import frozen

from houserule.dsl.syntax.tree.values import Details, Name, Needs, Node, Value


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
