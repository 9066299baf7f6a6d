"""Where code is being built, and what the names of the language stand for there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from houserule.dsl.model.declarations import Timing
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.builder import Builder
from houserule.interpreter.ir.nodes import Expr, Function
from houserule.interpreter.lowering.context.unit import Unit

# A set of the names in `Unit.bits`, as the words of a bit mask.
TagSet = tuple[Expr, ...]


class Flow(NamedTuple):
    """What an event is handed by whatever starts it."""

    # "tag X", "from X" and "ignore X".
    tags: TagSet
    # "during X" and "open X".
    inside: TagSet


class CurrentEvent(NamedTuple):
    name: str
    flow: Flow
    chosen: Expr = fold.FALSE
    # Whether it has been cancelled or replaced.
    stopped: Expr = fold.FALSE
    # On a roll: its variables that have no name in the language.
    controls: Mapping[object, Expr] = {}
    # For each group of its rules, the largest bonus and penalty so far. Any other rule counts as 1.
    groups: Mapping[str, tuple[Expr, Expr]] = {}


class Scope(NamedTuple):
    unit: Unit
    out: Builder
    event: CurrentEvent
    # What is handed to the events that are started from here.
    flow: Flow
    # The parts of a roll that has a name are under "NAME.PART".
    names: Mapping[str, Expr] = {}
    # That of the rule whose body this is, if it is one.
    timing: Timing | None = None
    # How many events deep this is.
    depth: Expr = fold.ZERO
    # Those whose rolls count as made by the rule or event in hand.
    rollers: tuple[Expr, ...] = ()
    # What to do before leaving for a `cancel NAME`. None where no such thing can be under way.
    cleanups: tuple[Callable[[Builder], None], ...] | None = None

    @classmethod
    def of(cls, unit: Unit, function: Function) -> Scope:
        """At the start of a function, outside any event."""
        flow = Flow(*[(fold.ZERO,) * unit.words] * 2)
        return cls(unit, Builder(function), CurrentEvent("", flow), flow)

    @property
    def doer(self) -> Expr:
        return self.names.get("me") or self.names.get("actor") or fold.NOBODY

    @property
    def actor(self) -> Expr:
        return self.names.get("actor", fold.NOBODY)

    @property
    def target(self) -> Expr:
        return self.names.get("target", fold.NOBODY)

    def bind(self, names: Mapping[str, Expr]) -> Scope:
        return self._replace(names={**self.names, **names})

    def only(self, **names: Expr) -> Scope:
        return self._replace(names=names)

    def on_leaving(self, cleanup: Callable[[Builder], None]) -> Scope:
        return self if self.cleanups is None else self._replace(cleanups=(*self.cleanups, cleanup))

    def with_event(self, **changes: object) -> Scope:
        return self._replace(event=self.event._replace(**changes))  # type: ignore[arg-type]

    def with_tags(self, tags: TagSet) -> Scope:
        return self._replace(flow=Flow(tags, self.flow.inside))

    def with_flow(self, tags: Iterable[str] = (), inside: Iterable[str] = ()) -> Scope:
        """With nothing handed on but these."""
        return self._replace(flow=Flow(self.tag_set(tags), self.tag_set(inside)))

    def tag_set(self, names: Iterable[str] = ()) -> TagSet:
        return tuple(map(fold.integer, self.unit.split(self.unit.mask(names))))

    def plus(self, tags: TagSet, names: Iterable[str], test: Expr = fold.TRUE) -> TagSet:
        """The set with these names too, if the test holds."""
        return tuple(
            fold.bit_or(word, fold.select(test, fold.integer(bits), fold.ZERO)) if bits else word
            for word, bits in zip(tags, self.unit.split(self.unit.mask(names)), strict=True)
        )

    def has_any(self, tags: TagSet, names: Iterable[str]) -> Expr:
        pairs = zip(tags, self.unit.split(self.unit.mask(names)), strict=True)
        return fold.or_(
            *(fold.nonzero(fold.bit_and(word, fold.integer(bits))) for word, bits in pairs if bits)
        )
