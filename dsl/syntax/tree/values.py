"""Values, and the details that follow commas."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import field, fields, frozen

from houserule.dsl.text.source import Span


@frozen
class Node:
    span: Span = field(eq=False, repr=False)


def walk(root: object) -> Iterator[Node]:
    """Every node at or under `root`, which may be a node or nested tuples of them."""
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, tuple):
            waiting += item
        elif isinstance(item, Node):
            yield item
            waiting += (getattr(item, each.name) for each in fields(type(item)))


# ---------------------------------------------------------------- Values


@frozen
class Value(Node):
    pass


@frozen
class Name(Value):
    text: str


Names = tuple[Name, ...]


@frozen
class Instance(Name):
    """`resist(fire)`. Its `text` is the whole, spelt in one way, and names what it makes."""

    template: Name
    arguments: tuple[Value, ...]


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
    """One of + - * / up minus < <= > >= and or not if, or `of` for several dice."""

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
    """`up to 2 standing enemies` is `every` with a count. `in random order` is `shuffled`."""

    quantifier: str
    count: Value | None
    words: Names
    owner: Value | None = None
    where: Value | None = None
    ranking: tuple[Rank, ...] = ()
    weight: Value | None = None
    shuffled: bool = False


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
    count: Value | None = None


@frozen
class TagValue(Detail):
    """`my element`, where a tag could stand."""

    value: Value


@frozen
class Unstacked(Detail):
    other: Name | None


@frozen
class Field(Detail):
    name: Name
    value: Value


@frozen
class Cost(Detail):
    amount: Value | None
    store: Name
    key: Value | None = None


@frozen
class Period(Detail):
    times: Value | None
    event: Name
    every: int = 1


@frozen
class Until(Detail):
    """`count` is how many more of the event must begin first. `for 3 turns` is one of these."""

    phase: str
    count: Value | None
    event: Name
    mine: bool = False
    whose: Value | None = None


@frozen
class While(Detail):
    condition: Value


@frozen
class Bound(Detail):
    most: bool
    value: Value


@frozen
class Needs(Detail):
    """`how` is "least" for `needs 4+`, "most" for `needs at most 3`, "less" or "more"."""

    how: str
    value: Value


@frozen
class Counts(Detail):
    """Which dice are successes: `counts 6+`, or with `most`, `counts at most 2`."""

    most: bool
    value: Value


def instance(span: Span, template: Name, arguments: tuple[Value, ...]) -> Instance:
    return Instance(
        span, f"{template.text}({','.join(map(spelt, arguments))})", template, arguments
    )


def spelt(value: Value) -> str:
    """The same for any two ways of typing a plain value. It has no spaces."""
    match value:
        case Name():
            return value.text
        case Text():
            return f'"{value.text.replace(" ", "_")}"'
        case Number():
            return str(value.value)
        case Dice():
            return f"{value.count}d{value.sides}"
        case Dot():
            return f"{spelt(value.owner)}.{value.name.text}"
        case Operation(operator="minus", operands=(Number() as number,)):
            return f"-{number.value}"
        case Operation(operator="+" | "-" | "*" | "/" | "of", operands=(left, right)):
            sides = (
                f"({spelt(x)})" if isinstance(x, Operation) else spelt(x) for x in (left, right)
            )
            return value.operator.replace("of", "_of_").join(sides)
    inner = (spelt(each) for each in walk(value) if isinstance(each, Name | Number | Dice))
    return "_".join((*value.span.text.lower().split(), *inner))
