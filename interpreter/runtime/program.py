"""A compiled program: its functions, and the rows that they work on."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from operator import itemgetter
from types import TracebackType
from typing import TYPE_CHECKING, Any

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Hook, Rule, Ruleset
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import RulesError, diagnose
from houserule.interpreter import state
from houserule.interpreter.compiler.layout import Layout
from houserule.interpreter.compiler.unit import Frame, Mode, Unit
from houserule.interpreter.compiler.writer import Chain, Writer
from houserule.interpreter.runtime import primitives
from houserule.interpreter.runtime.primitives import Row, RunawayError
from houserule.interpreter.state import Column, Scene, Sheet, Symbols
from houserule.interpreter.state.sheets import sheet_of

if TYPE_CHECKING:
    import ast

Write = Callable[[Frame], None]
_files = count()


class Program:
    """`rows[n]` is the creature with number n, and `rows[0]` is nobody. `line` is the line-up."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.ruleset, self.symbols = unit.ruleset, unit.symbols
        self.nobody: Row = []
        self.game: Row = []
        self.rows: list[Row] = [self.nobody]
        self.line: list[Row] = []
        self.sides: list[Row] = []
        self.order: list[list[Row]] = []
        self.clock = state.new_clock()
        self.names: list[str] = ["nobody"]
        self.source = ""
        self._chains: dict[str, list[Chain]] = {}
        self._functions: dict[Hashable, Callable[..., Any]] = {}
        ladder = self.ruleset.ladder
        self.globals: dict[str, Any] = primitives.GLOBALS | {
            "NOBODY": self.nobody,
            "GAME": self.game,
            "ROWS": self.rows,
            "LINE": self.line,
            "SIDES": self.sides,
            "ORDER": self.order,
            "CLOCK": self.clock,
            "STEPS": [0],
            "LADDER": primitives.Memo(
                lambda die: primitives.Memo(lambda by: primitives.step(ladder, die, by))
            ),
            "around": self._around,
            "enlist": self.enlist,
            # Rows start with their numbers, so no two are equal.
            "delist": self.line.remove,
            "arrange": self._arrange,
        }

    @classmethod
    def told(cls, cast: Reachable, symbols: Symbols, watched: str = "") -> Program:
        """A program that assumes nothing, and compiles each function when it is first asked for."""
        return cls(Unit(cast, Mode.TOLD, Layout(cast.ruleset, None), symbols, watched))

    @classmethod
    def for_scene(
        cls, ruleset: Ruleset, scene: Scene, mode: Mode, roots: Mapping[str, Write]
    ) -> Program:
        """A program for fights that go on from one scene, with only what can happen in them."""
        cast = Reachable(ruleset, held_in(scene))
        layout = Layout(ruleset, scene.creatures)
        while True:
            layout.start_again()
            unit = Unit(cast, mode, layout, scene.symbols)
            names = {key: unit.function(key, write) for key, write in roots.items()}
            writers = unit.drain()
            if not layout.was_wrong:
                break
        program = cls(unit)
        program._define(writers)
        program._functions |= {key: program.globals[name] for key, name in names.items()}
        program.load(scene)
        return program

    # ------------------------------------------------------------ Functions

    def function(self, key: Hashable, write: Write) -> Callable[..., Any]:
        if key not in self._functions:
            name = self.unit.function(key, write)
            self._define(self.unit.drain())
            self._functions[key] = self.globals[name]
        return self._functions[key]

    def __getitem__(self, key: str) -> Callable[..., Any]:
        return self._functions[key]

    def _define(self, writers: list[Writer]) -> None:
        unit = self.unit
        lines = [
            line for w in writers for line in w.printed(None if unit.told else unit.layout.read)
        ]
        text = "".join(f"{line}\n" for line, _ in lines)
        filename = f"<rules {next(_files)}>"
        self._chains[filename] = [chain for _, chain in lines]
        self.source += text
        self.globals |= unit.constants
        exec(compile(text, filename, "exec"), self.globals)
        for kind, name in unit.kinds.items():
            self.globals[name] = self.row_for(sheet_of(self.ruleset, self.symbols, kind))
        self._widen()

    def redefine(self, module: ast.Module) -> None:
        """Put other code, with the same functions on the same lines, in place of `source`."""
        (filename,) = self._chains
        exec(compile(module, filename, "exec"), self.globals)
        self._functions = {key: self.globals[f.__name__] for key, f in self._functions.items()}

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turn a runaway into an error that shows the chain of rules which led there."""
        try:
            yield
        except RunawayError as error:
            chain = list(self._chain(error.__traceback__))
            raise _runaway(self.ruleset, str(error), chain) from None

    def _chain(self, trace: TracebackType | None) -> Iterator[Rule]:
        while trace:
            if chains := self._chains.get(trace.tb_frame.f_code.co_filename):
                yield from chains[trace.tb_lineno - 1]
            trace = trace.tb_next

    # ------------------------------------------------------------ Rows

    def place(self, column: Column) -> int:
        """Where a column is, making room for it if it is new."""
        places = self.unit.layout.places
        if column not in places:
            self.unit.layout.place(column)
            self._widen()
        return places[column]

    def _widen(self) -> None:
        layout = self.unit.layout
        blank = layout.row({}, len(self.nobody))
        kinds = [self.globals[name] for name in self.unit.kinds.values() if name in self.globals]
        for row in (*self.rows[1:], *self.sides, self.game, *kinds):
            row += blank[len(row) - len(self.nobody) :]
        self.nobody += [() if cell == () else 0 for cell in blank]

    def row_for(self, sheet: Sheet) -> Row:
        for column in sheet if self.unit.told else ():
            self.place(column)
        return self.unit.layout.row(sheet)

    def sheet(self, row: Row) -> Sheet:
        cells = zip(self.unit.layout.places, row, strict=True)
        return {
            c: cell
            for c, cell in cells
            if cell != state.blank(self.ruleset, c) and c != state.NUMBER
        }

    def load(self, scene: Scene) -> None:
        place, *_ = map(self.place, (state.PLACE, state.RANK, state.KIND))
        self.line.clear()
        del self.rows[1:]
        self.game[:] = self.row_for(scene.game)
        self.sides.clear()
        for sheet in scene.sides:
            self.sides.append(self.row_for(sheet))
        for sheet in scene.creatures:
            self.enlist(self.row_for(sheet))
            if sheet.get(state.GONE):
                self.line.pop()
        self.names[1:] = scene.names
        self.clock[:] = scene.clock
        self.order_by(place)

    def order_by(self, place: int) -> None:
        """Make the turn order again from the places in the rows."""
        slots: list[list[Row]] = [
            [] for _ in range(max((row[place] for row in self.rows), default=0))
        ]
        for row in self.rows:
            if row[place]:
                slots[row[place] - 1].append(row)
        self.order[:] = slots or [[row] for row in self.line]

    def scene(self, start: Scene | None = None) -> Scene:
        """The state now. A program for one scene lacks some columns, so it needs that `start`."""
        creatures = [self.sheet(row) for row in self.rows[1:]]
        if start and not self.unit.told:
            creatures = [
                self._unseen(start, row) | sheet
                for row, sheet in zip(self.rows[1:], creatures, strict=True)
            ]
        sides = [self.sheet(row) for row in self.sides]
        names = self.names[1:] + [""] * (len(self.rows) - len(self.names))
        return Scene(self.symbols, creatures, names, sides, self.sheet(self.game), self.clock[:])

    def _unseen(self, start: Scene, row: Row) -> Sheet:
        """The cells of a creature that this program took as constants, or never needed."""
        if row[0] <= len(start.creatures):
            whole = start.creatures[row[0] - 1]
        else:
            whole = sheet_of(
                self.ruleset, self.symbols, self.symbols.name(row[self.place(state.KIND)])
            )
        return {
            column: cell for column, cell in whole.items() if column not in self.unit.layout.places
        }

    # ------------------------------------------------------------ Called by generated code

    def enlist(self, row: Row) -> None:
        if len(self.line) >= limits.CREATURES:
            raise RunawayError(f"there came to be more than {limits.CREATURES:,} creatures")
        row[0] = len(self.rows)
        self.rows.append(row)
        self.line.append(row)

    def _around(self, actor: Row, target: Row) -> list[Row]:
        return [
            actor,
            target,
            *[row for row in self.line if row is not actor and row is not target],
        ]

    @cached_property
    def _rank(self) -> tuple[int, Callable[[Row], Any]]:
        place = self.place(state.RANK)
        return place, itemgetter(place)

    def _arrange(self, numbered: bool) -> None:
        (rank, rank_of), order, last = self._rank, self.order, None
        order.clear()
        for row in sorted(self.line, key=rank_of):
            if row[rank] != last:
                last, slot = row[rank], [row]
                order.append(slot)
            else:
                slot.append(row)
        self.clock[state.UNSORTED] = 0
        if numbered:
            place = self.place(state.PLACE)
            for row in self.rows[1:]:
                row[place] = 0
            for number, slot in enumerate(order, 1):
                for row in slot:
                    row[place] = number


def held_in(scene: Scene) -> set[str]:
    return {column[1] for sheet in scene.creatures for column in sheet if column[0] == "holds"}


def _runaway(ruleset: Ruleset, what: str, chain: list[Rule]) -> RulesError:
    def named(rule: Rule) -> str:
        title = ruleset.title(rule.owner) if isinstance(rule, Hook) else rule.key
        return f"{title} ({rule.span.place})"

    distinct = list(dict.fromkeys(chain))
    lines = [
        f"  {named(rule)}{f', {chain.count(rule)} times' * (chain.count(rule) > 1)}"
        for rule in distinct
    ]
    hooks = [rule for rule in chain if isinstance(rule, Hook)]
    span = (hooks or chain)[-1].span if chain else ruleset.label.span
    hint = "\n".join(("The chain of rules that led there:", *lines)) if lines else ""
    hint += "\nGive it a condition or a limit that makes it stop."
    message = f"The rules ran away: {what}, which is the limit."
    return RulesError([diagnose(span, "runaway", message, hint.strip())])
