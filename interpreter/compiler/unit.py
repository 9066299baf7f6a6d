"""One program as it is being compiled, and the frame in which each piece of it is written."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from enum import Enum
from typing import Any, NamedTuple

from houserule.dsl.analysis.dependencies import Dependencies
from houserule.dsl.analysis.reachability import Reachable
from houserule.interpreter import state
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.layout import LINEUP, Layout
from houserule.interpreter.compiler.writer import Writer, numbers
from houserule.interpreter.state import Column, Symbols
from houserule.interpreter.state.sheets import sheet_of


class Mode(Enum):
    # Records what happens, takes its dice and choices from outside, and assumes nothing.
    TOLD = "told"
    # For one line-up, unattended, with the dice in line and no record.
    FAST = "fast"
    # As FAST, but every throw goes to the solver, which tries each way that it can fall.
    BRANCHING = "branching"


class Marks(NamedTuple):
    """A set of names: those sure to be in it, and a bit mask of the rest if there can be any."""

    sure: frozenset[str] = frozenset()
    unsure: Code | None = None

    def plus(self, names: Iterable[str]) -> Marks:
        return Marks(self.sure.union(names), self.unsure)


class Flow(NamedTuple):
    """What an event is handed by whatever starts it."""

    # Its tags, what it comes straight from, and which rules it ignores.
    marks: Marks = Marks()
    # Everything that it is inside.
    inside: Marks = Marks()


class Happening(NamedTuple):
    """The event in hand, as its rules see it."""

    name: str = ""
    flow: Flow = Flow()
    chosen: Code = c.FALSE
    # The variable that `cancel` and `instead of` set.
    stopped: Code = c.FALSE
    # On a roll: its variables that have no name in the language.
    controls: Mapping[str, Code] = {}


class Unit:
    def __init__(
        self, cast: Reachable, mode: Mode, layout: Layout, symbols: Symbols, watched: str = ""
    ) -> None:
        self.cast, self.mode, self.layout, self.symbols = cast, mode, layout, symbols
        self.ruleset = cast.ruleset
        self.readings = Dependencies(cast.ruleset)
        self.told = mode is Mode.TOLD
        # The trait or action whose every chance to fire is to be recorded.
        self.watched = watched
        self.bits = {name: 1 << bit for bit, name in enumerate(sorted(cast.asked))}
        # Values that the code refers to by name, such as what a rule says.
        self.constants: dict[str, object] = {}
        self.templates: dict[Hashable, Any] = {}
        self.kinds: dict[str, str] = {}
        self._numbers = numbers()
        self._constant_names: dict[Hashable, str] = {}
        self._functions: dict[Hashable, str] = {}
        self._unwritten: list[tuple[Writer, Callable[[Frame], None]]] = []
        self._written: list[Writer] = []

    def constant(self, value: Hashable) -> Code:
        if value not in self._constant_names:
            self._constant_names[value] = f"K{len(self.constants)}"
            self.constants[self._constant_names[value]] = value
        return Code(self._constant_names[value], None, True)

    def symbol(self, name: str) -> Code:
        return c.const(self.symbols.number(name))

    def new_row(self, kind: str) -> Code:
        """A fresh row for a creature of that kind, its pools not yet filled."""
        self.layout.will_meet(sheet_of(self.ruleset, self.symbols, kind))
        return Code(f"{self.kinds.setdefault(kind, f'KIND{len(self.kinds)}')}[:]", somebody=True)

    def new_writer(self) -> Writer:
        return Writer(f"f{next(self._numbers)}", self._numbers, self.mode is Mode.BRANCHING)

    def finish(self, writer: Writer) -> None:
        self._written.append(writer)

    def function(self, key: Hashable, write: Callable[[Frame], None]) -> str:
        """The name of the function for this key. It is written once, and later."""
        if key not in self._functions:
            writer = self.new_writer()
            self._functions[key] = writer.name
            self._unwritten.append((writer, write))
        return self._functions[key]

    def drain(self) -> list[Writer]:
        """Write every function that has been asked for, and hand over all the new ones."""
        while self._unwritten:
            writer, write = self._unwritten.pop()
            write(Frame(self, writer))
            self.finish(writer)
        written, self._written = self._written, []
        return written

    def has(self, marks: Marks, name: str) -> Code:
        if name in marks.sure:
            return c.TRUE
        if marks.unsure is None or name not in self.bits:
            return c.FALSE
        return Code(f"({marks.unsure} & {self.bits[name]})")

    def mask(self, marks: Marks) -> Code:
        sure = c.const(sum(self.bits.get(name, 0) for name in marks.sure))
        if marks.unsure is None:
            return sure
        return Code(f"({marks.unsure} | {sure})") if sure.const else marks.unsure


class Frame(NamedTuple):
    """Where code is being written, and what the names of the language stand for there."""

    unit: Unit
    out: Writer
    names: Mapping[str, Code] = {}
    event: Happening = Happening()
    # What is handed to the events that are started from here.
    flow: Flow = Flow()
    # Whether this is a rule's reaction, which `cannot act` forbids to start an action.
    reacting: bool = False
    # How many events deep this is.
    depth: Code = c.ZERO
    # The procedures that are being written in line around this place.
    inlined: tuple[Hashable, ...] = ()
    # For the solver: the places that called this function, and what they still need.
    callers: Code = c.ZERO

    def bind(self, names: Mapping[str, Code]) -> Frame:
        return self._replace(names={**self.names, **names})

    def only(self, **names: Code) -> Frame:
        return self._replace(names=names)

    @property
    def doer(self) -> Code:
        return self.names.get("me") or self.names.get("actor") or c.NOBODY

    def read(self, who: Code, column: Column) -> Code:
        fixed = self.unit.layout.fixed(column)
        if fixed is not None and who != c.GAME and not who.text.startswith("SIDES"):
            return c.choose(c.exists(who), c.const(fixed), c.ZERO)
        self.unit.layout.read.add(column)
        return self.peek(who, column)

    def peek(self, who: Code, column: Column) -> Code:
        """Read a column only in order to write it again, which does not make it worth keeping."""
        return Code(f"{who}[{self.unit.layout.place(column)}]")

    def write(self, who: Code, column: Column, value: Code) -> None:
        layout = self.unit.layout
        is_creature = who != c.GAME and not who.text.startswith("SIDES")
        if not is_creature or value.const is None or layout.fixed(column) != value.const:
            layout.will_write(column)
            kept = value if value.const is None else layout.as_kept(column, value.const)
            self.out.line(f"{self.peek(who, column)} = {kept}").column = column

    def lineup(self, steady: bool = False) -> Code:
        """Everyone in the fight. With `steady`, safe to go through while creatures come and go."""
        changes = steady and self.unit.layout.may(LINEUP)
        return Code("LINE[:]") if changes else Code("LINE", None, True)

    def number_of(self, creature: Code) -> Code:
        return c.ZERO if creature == c.NOBODY else self.read(creature, state.NUMBER)
