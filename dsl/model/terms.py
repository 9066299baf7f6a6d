"""Checked values and statements. Every name in them is resolved and every value has its type."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import TYPE_CHECKING

from attrs import define

from houserule.dsl.text.source import Span

if TYPE_CHECKING:
    from attrs import frozen as node
else:
    # Frozen, and compared by identity. Without the other methods, start-up is quicker.
    node = define(frozen=True, eq=False, repr=False, slots=False)


class Type(Enum):
    NUMBER = "a number"
    YES_NO = "a yes or no"
    DIE = "a die"
    DICE = "several dice"
    CREATURE = "a creature"
    SIDE = "a side"
    KIND = "a kind of creature"
    TRAIT = "a trait"
    ACTION = "an action"
    OUTCOME = "the outcome of a roll"
    TEXT = "text"
    ROLL = "a roll"
    CREATURES = "several creatures"
    TRAITS = "several traits"
    FACES = "several faces"
    # What the checker could not make out. It has been reported, and fits anywhere.
    UNKNOWN = "something unknown"


SYMBOLS = frozenset({Type.KIND, Type.TRAIT, Type.ACTION, Type.OUTCOME, Type.TEXT})
ELEMENT_OF = {Type.CREATURES: Type.CREATURE, Type.TRAITS: Type.TRAIT, Type.FACES: Type.NUMBER}


class Node:
    pass


def walk(root: object) -> Iterator[Node]:
    """Every node at or under `root`, which may be a node or nested tuples of them."""
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, tuple):
            waiting += item
        elif isinstance(item, Node):
            yield item
            waiting += vars(item).values()


# ---------------------------------------------------------------- Values


@node
class Term(Node):
    type: Type


Fields = tuple[tuple[str, Term], ...]
Ranking = tuple[tuple[bool, Term], ...]  # whether most comes first, and of what


@node
class Const(Term):
    """A number, a yes or no, a die by its sides, or 0 for nobody."""

    value: int


@node
class Symbol(Term):
    name: str


@node
class Local(Term):
    """`me`, `actor`, `target`, `it`, a field, a `let`. `roll` names the roll it came from."""

    name: str
    roll: str = ""


@node
class World(Term):
    """One of round, slot, fighting, winner, or game: the holder of the game's own rules."""

    name: str


@node
class Read(Term):
    """`part` is value, max or base."""

    store: str
    who: Term
    part: str = "value"
    key: Term | None = None


@node
class Attribute(Term):
    """One of vocabulary.ATTRIBUTES, or `source`: who gave `trait`."""

    name: str
    who: Term
    trait: str = ""


@node
class Holds(Term):
    who: Term
    trait: Term


@node
class Fits(Term):
    """Whether a state, or one of vocabulary.RELATIONS, is true of `who` as `viewer` sees it."""

    who: Term
    adjective: str
    viewer: Term


@node
class Context(Term):
    """What a rule asks of the event it is in. `how` is tag, from, during or chosen."""

    how: str
    name: str


@node
class Op(Term):
    operator: str
    operands: tuple[Term, ...]


@node
class Selection(Term):
    """`among` is CREATURES, FACES of the roll `owner`, or TRAITS: those of `traits` it holds."""

    quantifier: str
    among: Type
    condition: Term
    ranking: Ranking = ()
    count: Term | None = None
    owner: Term | None = None
    traits: tuple[str, ...] = ()


@node
class Throw(Term):
    """Plain dice, which no rule can touch."""

    count: Term
    die: Term


@node
class Roll(Term):
    roll: str
    actor: Term
    target: Term
    fields: Fields = ()
    tags: tuple[str, ...] = ()


@node
class Latest(Term):
    """The last roll of that name which a creature made."""

    roll: str
    who: Term


@node
class Part(Term):
    """The total, natural, outcome, die, faces or a field of a roll that has been made."""

    of: Term
    name: str
    roll: str = ""


@node
class Named(Term):
    """A creature as a test names it."""

    label: str
    span: Span


@node
class Able(Term):
    who: Term
    action: str
    target: Term | None


@node
class Clause(Node):
    """One part of a condition. `shown` are the values that explain why it came out as it did."""

    test: Term
    span: Span
    shown: tuple[tuple[str, Term], ...] = ()


Condition = tuple[Clause, ...]

YES = Const(Type.YES_NO, 1)
NO = Const(Type.YES_NO, 0)
ONE = Const(Type.NUMBER, 1)
NOBODY = Const(Type.CREATURE, 0)
INVALID = Const(Type.UNKNOWN, 0)
ME = Local(Type.CREATURE, "me")
IT = Local(Type.CREATURE, "it")
ACTOR = Local(Type.CREATURE, "actor")
TARGET = Local(Type.CREATURE, "target")
# Who brought about a gain or a loss, or turned a `when` true.
CAUSE = Local(Type.CREATURE, "cause")
GAME = World(Type.CREATURE, "game")


def is_local(term: object, *names: str) -> bool:
    return isinstance(term, Local) and term.name in names


def mentions(root: object, *names: str) -> bool:
    return any(is_local(each, *names) for each in walk(root))


def has_chance(root: object) -> bool:
    return any(
        isinstance(each, Throw | Roll)
        or (isinstance(each, Selection) and each.quantifier == "random")
        for each in walk(root)
    )


# ---------------------------------------------------------------- Statements


@node
class Duration(Node):
    """Until `phase` an event, once `count` more of them have begun."""

    event: str
    phase: str
    count: Term | None = None


@node
class Statement(Node):
    span: Span


Body = tuple[Statement, ...]


@node
class Start(Statement):
    """Start an event or action. With `extra`, one of that kind from outside the line-up does it."""

    event: str
    actor: Term
    target: Term | None
    fields: Fields
    tags: tuple[str, ...]
    extra: str = ""
    chosen: bool = False


@node
class Let(Statement):
    name: str
    value: Term


@node
class Write(Statement):
    """`verb` is set, add, take, step, swap or reset. `place` is a Local, a Read or an Attribute."""

    verb: str
    place: Term
    value: Term


@node
class Give(Statement):
    trait: Term
    who: Term
    giver: Term
    durations: tuple[Duration, ...] | None = None
    fields: Fields = ()


@node
class Take(Statement):
    trait: Term
    who: Term


@node
class Summon(Statement):
    count: Term
    kind: str
    side: Term
    durations: tuple[Duration, ...]
    fields: Fields = ()


@node
class Transform(Statement):
    """Become another kind, or with no kind leave the line-up."""

    who: Term
    kind: str = ""


@node
class Adjust(Statement):
    """Change a roll. `how`: bonus, best, worst, explode, reroll, move, least or most."""

    how: str
    value: Term = ONE
    outcome: str = ""


@node
class Control(Statement):
    """Act on the event in hand. `how` is cancel, tag or ignore."""

    how: str
    name: str = ""


@node
class Say(Statement):
    parts: tuple[str | Term, ...]
    is_note: bool = False


@node
class If(Statement):
    branches: tuple[tuple[Term, Body], ...]
    otherwise: Body = ()


@node
class Loop(Statement):
    """Over a selection, or over the numbers from `over` to `last`."""

    name: str
    over: Term
    last: Term | None
    body: Body


@node
class Expect(Statement):
    condition: Condition


@node
class Direction(Statement):
    """A step that only a test has. `how` is dice, answer or play."""

    how: str
    items: tuple[str | int, ...]
