"""Statements, and the steps of a test."""

from __future__ import annotations

from attrs import frozen

from houserule.dsl.syntax.tree.values import Details, Name, Needs, Node, Until, Value


@frozen
class BaseStatement(Node):
    pass


@frozen
class Call(BaseStatement):
    name: Name
    operand: Value | None
    amount: Value | None
    details: Details
    doer: Value | None = None
    extra: Name | None = None


@frozen
class Let(BaseStatement):
    name: Name
    value: Value


@frozen
class Assign(BaseStatement):
    """`verb` is set, swap, add or take. `place` is what follows "to" or "from", or `set`."""

    verb: str
    place: Value
    value: Value


@frozen
class Summon(BaseStatement):
    """With an `original`, it is `copy of` that creature."""

    count: Value | None
    kind: Name
    original: Value | None
    side: Value
    details: Details


@frozen
class Give(BaseStatement):
    """`origin` is the creature that hands the trait over."""

    trait: Name
    origin: Value | None
    receiver: Value
    details: Details


@frozen
class Shift(BaseStatement):
    """`armor -2`, `die +1 step`, or without a name `+1`."""

    name: Name | None
    amount: Value
    negative: bool
    steps: bool = False


@frozen
class Keep(BaseStatement):
    word: Name
    count: int


@frozen
class Boundary(BaseStatement):
    outcome: Name | None
    needs: Needs


@frozen
class If(BaseStatement):
    branches: tuple[tuple[Value, Body], ...]
    otherwise: Body


@frozen
class Loop(BaseStatement):
    """Over a selection, from `over` up to `last`, or without a name `over` times."""

    name: Name | None
    over: Value
    last: Value | None
    body: Body


@frozen
class ConditionalLoop(BaseStatement):
    test: Value
    most: Value | None
    body: Body


@frozen
class Wait(BaseStatement):
    """`after this slot:`, or with a `delay`, `after 2 rounds:`."""

    event: Name
    body: Body
    delay: Until | None = None


@frozen
class GiveTurn(BaseStatement):
    who: Value


# ---------------------------------------------------------------- Tests


@frozen
class Given(BaseStatement):
    """Its span is the line-up."""

    words: str


@frozen
class GivenDice(BaseStatement):
    faces: tuple[int, ...]


@frozen
class Answer(BaseStatement):
    replies: tuple[str, ...]
    question: Name


@frozen
class Expect(BaseStatement):
    value: Value


TestStep = Given | GivenDice | Answer | Expect
Compound = If | Loop | ConditionalLoop | Wait
Statement = (
    Call | Let | Assign | Summon | Give | GiveTurn | Shift | Keep | Boundary | Compound | TestStep
)
Body = tuple[Statement, ...]
