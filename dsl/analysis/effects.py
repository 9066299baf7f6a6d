"""What checked nodes do and read, in the few terms that the other analyses need.

`_of_node` is the only match over values and statements in this package. A new statement whose
effects can be said in these terms needs a case there, and nothing in the other analyses.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, assert_never, cast

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Modifier, Price
from houserule.dsl.model.enums import (
    COMPARISONS,
    AttributeName,
    ContextKind,
    ControlKind,
    Facet,
    Operator,
    WorldValue,
    WriteVerb,
)

if TYPE_CHECKING:
    from attrs import frozen as node
else:
    from houserule.dsl.model.terms import node


@node
class Starts:
    """Starts an event or an action, or makes a named roll."""

    event: str


@node
class Gives:
    """`trait` is None if it is only known as the fight goes."""

    trait: str | None
    durations: tuple[t.Duration, ...]


@node
class GivesTurn:
    pass


@node
class Waits:
    statement: t.Wait


@node
class LoopsFreely:
    """Has a `while` with no `at most`."""


@node
class Takes:
    trait: str | None


@node
class WritesStore:
    store: str
    verb: WriteVerb
    facet: Facet = Facet.VALUE


@node
class WritesAttribute:
    name: AttributeName


@node
class Summons:
    """Makes a creature, or with no kind a copy. One that does not join only does one action."""

    kind: str
    joins: bool
    durations: tuple[t.Duration, ...] = ()


@node
class Transforms:
    """Turns a creature into another kind or, with no kind, dismisses it."""

    kind: str


@node
class Reverts:
    pass


@node
class Controls:
    how: ControlKind
    name: str


# The values that look at the state of the fight.
Reading = t.Read | t.Attribute | t.Holds | t.Fits | t.World | t.Latest | t.Selection | t.Able


@node
class Reads:
    """The place that a statement writes to counts as read, too."""

    term: Reading


@node
class ComparesRound:
    """Says that this reading of the round's number is only compared with a constant."""

    reading: t.World
    constant: int


@node
class AsksContext:
    how: ContextKind
    name: str


@node
class NamesTrait:
    """Has a trait as a value, which may then be stored and given."""

    trait: str


@node
class AsksTags:
    """Asks for a tag that is only known as the fight goes."""


@node
class AsksRecency:
    traits: tuple[str, ...]


@node
class NamesStore:
    """Refers to a store other than by reading it or writing to it."""

    store: str


Effect = (
    Starts
    | Gives
    | GivesTurn
    | Waits
    | LoopsFreely
    | Takes
    | WritesStore
    | WritesAttribute
    | Summons
    | Transforms
    | Reverts
    | Controls
    | Reads
    | ComparesRound
    | AsksContext
    | AsksTags
    | AsksRecency
    | NamesTrait
    | NamesStore
)


def effects(root: object) -> Iterator[Effect]:
    """Of every node at or under `root`. The events that they start are not followed."""
    for each in t.walk(root):
        if isinstance(each, t.BaseTerm | t.BaseStatement):
            yield from _of_node(cast("t.Term | t.Statement", each))
        elif isinstance(each, Price):
            yield from (WritesStore(cost.store, WriteVerb.TAKE) for cost in each.costs)
        elif isinstance(each, Modifier):
            yield NamesStore(each.store)


def readings(root: object) -> Iterator[Reading]:
    return (effect.term for effect in effects(root) if isinstance(effect, Reads))


def started(root: object) -> Iterator[str]:
    """The events, actions and named rolls that these nodes start themselves."""
    return (effect.event for effect in effects(root) if isinstance(effect, Starts))


def _of_node(node: t.Term | t.Statement) -> Iterator[Effect]:
    """Of the node itself, without those under it."""
    match node:
        case t.Local() | t.Const() | t.Part() | t.Throw() | t.Named() | t.Among() | t.Lookup():
            pass
        case t.Tagged():
            yield AsksTags()
        case t.Op():
            yield from _round_comparisons(node)
        case t.Read() | t.Attribute() | t.Holds() | t.Fits() | t.World() | t.Latest() | t.Able():
            yield Reads(node)
        case t.Selection():
            yield Reads(node)
            # With an owner it gives only traits that are held already.
            if node.owner is None:
                yield from map(NamesTrait, node.traits)
            if any(getattr(key, "operator", "") == Operator.RECENCY for _, key in node.ranking):
                yield AsksRecency(node.traits)
        case t.Symbol():
            if node.type is t.Type.TRAIT:
                yield NamesTrait(node.name)
        case t.Context():
            yield AsksContext(node.how, node.name)
        case t.Roll():
            yield Starts(node.roll)
        case t.Start():
            yield Starts(node.event)
            if node.extra:
                yield Summons(node.extra, joins=False)
        case t.Write():
            yield from _writes(node.place, node.verb)
            if node.verb == WriteVerb.SWAP and isinstance(node.value, t.Place):
                yield from _writes(node.value, node.verb)
        case t.Give():
            yield Gives(_known_trait(node.trait), node.durations or ())
            yield from (NamesStore(key) for key, _ in node.fields)
            if node.origin:
                yield Takes(_known_trait(node.trait))
        case t.GiveTurn():
            yield GivesTurn()
        case t.Wait():
            yield Waits(node)
        case t.Revert():
            yield Reverts()
        case t.Take():
            yield Takes(_known_trait(node.trait))
        case t.Summon():
            yield Summons(node.kind, joins=True, durations=node.durations)
            yield from (NamesStore(key) for key, _ in node.fields)
        case t.Transform():
            yield Transforms(node.kind)
        case t.Control():
            yield Controls(node.how, node.name)
        case t.While():
            if node.most is None:
                yield LoopsFreely()
        case t.Let() | t.If() | t.Loop() | t.Adjust() | t.Say() | t.Expect() | t.Direction():
            pass
        case _:
            assert_never(node)


def _writes(place: t.Place, verb: WriteVerb) -> Iterator[Effect]:
    match place:
        case t.Read():
            yield WritesStore(place.store, verb, place.part)
        case t.Attribute():
            yield WritesAttribute(place.name)
        case t.Local():
            pass
        case _:
            assert_never(place)


def _round_comparisons(op: t.Op) -> Iterator[ComparesRound]:
    for one, other in (op.operands, op.operands[::-1]) if op.operator in COMPARISONS else ():
        if isinstance(one, t.World) and one.name == WorldValue.ROUND and isinstance(other, t.Const):
            yield ComparesRound(one, other.value)


def _known_trait(trait: t.Term) -> str | None:
    return trait.name if isinstance(trait, t.Symbol) else None
