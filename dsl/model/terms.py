"""Checked values and statements. Every name in them is resolved and every value has its type."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import TYPE_CHECKING

from houserule.dsl.model.enums import COMPARISONS as COMPARISONS
from houserule.dsl.model.enums import Adjustment as Adjustment
from houserule.dsl.model.enums import AttributeName as AttributeName
from houserule.dsl.model.enums import ContextKind as ContextKind
from houserule.dsl.model.enums import ControlKind as ControlKind
from houserule.dsl.model.enums import DirectionKind as DirectionKind
from houserule.dsl.model.enums import Facet as Facet
from houserule.dsl.model.enums import Operator as Operator
from houserule.dsl.model.enums import Phase as Phase
from houserule.dsl.model.enums import Quantifier as Quantifier
from houserule.dsl.model.enums import WorldValue as WorldValue
from houserule.dsl.model.enums import WriteVerb as WriteVerb
from houserule.dsl.model.lazy_attrs import lazily
from houserule.dsl.text.source import Span

if TYPE_CHECKING:
    from attrs import frozen as node
else:
    # Frozen, and compared by identity.
    node = lazily(frozen=True, eq=False)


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
    TAG = "a tag"
    ROLL = "a roll"
    CREATURES = "several creatures"
    TRAITS = "several traits"
    FACES = "several faces"
    # What the checker could not make out. It has been reported, and fits anywhere.
    UNKNOWN = "something unknown"


SYMBOLS = frozenset({Type.KIND, Type.TRAIT, Type.ACTION, Type.OUTCOME, Type.TEXT, Type.TAG})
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
class BaseTerm(Node):
    type: Type


@node
class Const(BaseTerm):
    """A number, a yes or no, a die by its sides, packed dice, or 0 for nobody."""

    value: int


@node
class Symbol(BaseTerm):
    name: str


@node
class Local(BaseTerm):
    """`me`, `actor`, `target`, `it`, a field, a `let`. `roll` names the roll it came from."""

    name: str
    roll: str = ""


@node
class World(BaseTerm):
    name: WorldValue


@node
class Read(BaseTerm):
    store: str
    who: Term
    part: Facet = Facet.VALUE
    key: Term | None = None


@node
class Attribute(BaseTerm):
    """What every creature has, whatever the game. SOURCE is whoever gave it `trait`."""

    name: AttributeName
    who: Term
    trait: str = ""


@node
class Holds(BaseTerm):
    who: Term
    trait: Term


@node
class Fits(BaseTerm):
    """Whether a state, or one of vocabulary.RELATIONS, is true of `who` as `viewer` sees it."""

    who: Term
    adjective: str
    viewer: Term


@node
class Context(BaseTerm):
    """What a rule asks of the event it is in."""

    how: ContextKind
    name: str


@node
class Tagged(BaseTerm):
    """Whether the event in hand has a tag that is only known as the fight goes."""

    tag: Term


@node
class Among(BaseTerm):
    """Whether a trait or an action is one of those that some words stand for."""

    value: Term
    names: tuple[str, ...]
    words: str


@node
class Lookup(BaseTerm):
    """What a table gives for a number. Each row has its lowest number, and the first has no end."""

    table: str
    key: Term
    rows: tuple[tuple[int, Term], ...]


@node
class Op(BaseTerm):
    operator: Operator
    operands: tuple[Term, ...]


@node
class Selection(BaseTerm):
    """`among` is CREATURES, FACES of the roll `owner`, or TRAITS: those of `traits` it holds.

    With a `weight`, a RANDOM one gives them in the order drawn, and without a count may give all.
    """

    quantifier: Quantifier
    among: Type
    condition: Term
    ranking: Ranking = ()
    count: Term | None = None
    owner: Term | None = None
    traits: tuple[str, ...] = ()
    weight: Term | None = None


@node
class Throw(BaseTerm):
    """Plain dice, which no rule can touch."""

    dice: Term


@node
class Roll(BaseTerm):
    """`marks` are as for a `Start`."""

    roll: str
    actor: Term
    target: Term
    fields: Fields = ()
    tags: tuple[str, ...] = ()
    marks: tuple[Term, ...] = ()


@node
class Latest(BaseTerm):
    """The last roll of that name which a creature made."""

    roll: str
    who: Term


@node
class Part(BaseTerm):
    """The total, natural, outcome, die, faces or a field of a roll that has been made."""

    of: Term
    name: str
    roll: str = ""


@node
class Named(BaseTerm):
    """A creature as a test names it."""

    label: str
    span: Span


@node
class Able(BaseTerm):
    who: Term
    action: str
    target: Term | None


Term = (
    Const
    | Symbol
    | Local
    | World
    | Read
    | Attribute
    | Holds
    | Fits
    | Context
    | Tagged
    | Among
    | Lookup
    | Op
    | Selection
    | Throw
    | Roll
    | Latest
    | Part
    | Named
    | Able
)
# What a statement can write to.
Place = Local | Read | Attribute
Fields = tuple[tuple[str, Term], ...]
Ranking = tuple[tuple[bool, Term], ...]  # whether most comes first, and of what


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
# Who caused a gain or a loss, or turned a `when` true.
CAUSE = Local(Type.CREATURE, "cause")
# The parts that every roll has, and those of them that are known only once it is thrown.
ROLL_PARTS = {
    "total": Type.NUMBER,
    "natural": Type.NUMBER,
    "outcome": Type.OUTCOME,
    "die": Type.DIE,
    "dice": Type.NUMBER,
    "faces": Type.FACES,
}
RESULT_PARTS = ("natural", "faces", "total", "outcome")
# The parts that a roll keeps only if a rule reads them. No ruleset can spell these names.
NEEDS, ADVANTAGE = OPTIONAL_PARTS = "(needs)", "(advantage)"
# The queue of all delayed bodies; how many events one still waits for, and whose those are.
DELAYED, LEFT, WHOSE = "(delayed)", "(left)", "(whose)"
# The key of the stat that is being worked out.
KEY = "(key)"
# What `single` asks about: that the event is one of those started for several creatures at once.
SEVERAL = "several"
# The field of an action that is taken on several creatures.
TARGETS = Local(Type.CREATURES, "targets")
GAME = World(Type.CREATURE, WorldValue.GAME)


def is_local(term: object, *names: str) -> bool:
    return isinstance(term, Local) and term.name in names


def mentions(root: object, *names: str) -> bool:
    return any(is_local(each, *names) for each in walk(root))


def has_chance(root: object) -> bool:
    return any(
        isinstance(each, Throw | Roll)
        or (isinstance(each, Selection) and each.quantifier == Quantifier.RANDOM)
        for each in walk(root)
    )


# ---------------------------------------------------------------- Statements


@node
class Duration(Node):
    """Until `phase` an event, once `count` more of them have begun.

    They are the holder's events, unless it says `whose`. In a trait's head that can only be CAUSE.
    """

    event: str
    phase: Phase
    count: Term | None = None
    whose: Term | None = None


@node
class BaseStatement(Node):
    span: Span


@node
class Start(BaseStatement):
    """Start an event or action. With `extra`, one of that kind from outside the line-up does it.

    Each of the `marks` is a further tag, or a trait or an action that the event counts as `from`.
    """

    event: str
    actor: Term
    target: Term | None
    fields: Fields
    tags: tuple[str, ...]
    extra: str = ""
    chosen: bool = False
    marks: tuple[Term, ...] = ()
    # Whether it does not happen if nobody does it.
    needs_actor: bool = False


@node
class Let(BaseStatement):
    name: str
    value: Term


@node
class Write(BaseStatement):
    """For SWAP, `value` is the other place. For RESET, it is `place` again.

    `cause` is who is behind a change of side, if that is not whoever does it.
    """

    verb: WriteVerb
    place: Place
    value: Term
    cause: Term | None = None


@node
class Give(BaseStatement):
    """With an `origin`, that creature hands its own over, with all that it keeps for it."""

    trait: Term
    who: Term
    giver: Term
    durations: tuple[Duration, ...] | None = None
    fields: Fields = ()
    origin: Term | None = None


@node
class GiveTurn(BaseStatement):
    who: Term


@node
class Take(BaseStatement):
    trait: Term
    who: Term


@node
class Summon(BaseStatement):
    """Of a `kind`, or with none, copies of the `original`."""

    count: Term
    kind: str
    side: Term
    durations: tuple[Duration, ...]
    fields: Fields = ()
    original: Term | None = None


@node
class Transform(BaseStatement):
    """Become another kind, or with no kind leave the line-up."""

    who: Term
    kind: str = ""


@node
class Revert(BaseStatement):
    """Change back into what it was before it first became something else."""

    who: Term


@node
class Adjust(BaseStatement):
    """Change a roll. A REROLL that `keeps` the BEST or WORST may keep the old throw."""

    how: Adjustment
    value: Term = ONE
    outcome: str = ""
    keeps: Adjustment | None = None


@node
class Control(BaseStatement):
    """Act on the current event. `tag` stands in for the name, if that is not known beforehand."""

    how: ControlKind
    name: str = ""
    tag: Term | None = None


@node
class Say(BaseStatement):
    parts: tuple[str | Term, ...]
    is_note: bool = False


@node
class If(BaseStatement):
    branches: tuple[tuple[Term, Body], ...]
    otherwise: Body = ()


@node
class Loop(BaseStatement):
    """Over a selection, or over the numbers from `over` to `last`."""

    name: str
    over: Term
    last: Term | None
    body: Body


@node
class While(BaseStatement):
    test: Term
    most: Term | None
    body: Body


@node
class Wait(BaseStatement):
    """Runs its body as the innermost such `event` ends, or at once if none is under way.

    `kept` are the names that the body uses, with a roll's parts as "NAME.PART". It is written in a
    rule of `owner`, or in the body of the event `within`.

    With a `phase` it is delayed: it keeps LEFT and perhaps WHOSE too, and runs before or after the
    event once that many have begun, as a `Duration` would end. The end of a fight drops it.
    """

    event: str
    body: Body
    kept: Fields
    key: str
    owner: str
    within: str
    phase: Phase | None = None

    @property
    def queue(self) -> str:
        return DELAYED if self.phase else self.event


@node
class Expect(BaseStatement):
    condition: Condition


@node
class Direction(BaseStatement):
    """A step that only a test has."""

    how: DirectionKind
    items: tuple[str | int, ...]


Statement = (
    Start
    | Let
    | Write
    | Give
    | GiveTurn
    | Take
    | Summon
    | Transform
    | Revert
    | Adjust
    | Control
    | Say
    | If
    | Loop
    | While
    | Wait
    | Expect
    | Direction
)
Body = tuple[Statement, ...]


def adjustments(root: object, *sorts: Adjustment) -> list[Adjust]:
    return [each for each in walk(root) if isinstance(each, Adjust) and each.how in sorts]
