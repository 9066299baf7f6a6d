"""Turns the state between slots into a short key, and back, leaving out what will not be read.

Which columns matter cannot be seen from the rules: the injuries of the dead matter only if someone
can raise them, and initiative only if someone can still arrive. So it is guessed, and the guess is
checked. A column that is left out comes back as a tripwire. If any rule then touches it, the column
is kept for creatures in that situation, and the solve starts again. A solve that trips no wire has
provably lost nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, NamedTuple, NoReturn

from houserule.interpreter import state
from houserule.interpreter.compiler.layout import has_common_stores
from houserule.interpreter.runtime.primitives import Row
from houserule.interpreter.runtime.program import Program

# The clock; then for each creature, the game and each side: its situation and its kept cells.
Frozen = tuple[Any, ...]


class NeededError(Exception):
    """Something that was left out has been touched, and is now kept."""


class _Situation:
    """Creatures for which the same columns are kept."""

    def __init__(self, stands: bool, kept: set[int]) -> None:
        self.stands = stands
        self.kept: list[int] = []
        # For each creature its own, so that no two unknown values ever look equal.
        self.wires: dict[int, list[tuple[int, _Tripwire]]] = {}
        self.keep(*kept)

    def keep(self, *places: int) -> None:
        self.kept += places
        # With the number twice in front, there is always a tuple.
        self.cells: Callable[[Row], tuple[Any, ...]] = itemgetter(0, 0, *self.kept)


class _Tripwire:
    def __init__(self, situation: _Situation, place: int) -> None:
        self._situation, self._place = situation, place

    def trip(self, *_: object) -> NoReturn:
        self._situation.keep(self._place)
        raise NeededError


_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_ARITHMETIC = ("add", "sub", "mul", "floordiv", "mod", "and", "or", "lshift", "rshift")
_OTHERS = ("bool", "index", "int", "float", "neg", "abs", "len", "iter", "getitem")
for _name in (*_COMPARISONS, *_ARITHMETIC, *(f"r{each}" for each in _ARITHMETIC), *_OTHERS):
    setattr(_Tripwire, f"__{_name}__", _Tripwire.trip)


class Thawed(NamedTuple):
    cells: list[tuple[Row, Row]]
    rows: list[Row]
    line: list[Row]
    order: list[list[Row]]
    clock: tuple[int, ...]


class Freezer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._standing = program["standing"]
        layout = program.unit.layout
        # What is declared in a slot is blank between slots, just as it was at the start.
        lasting = layout.written.difference(state.TURN_COLUMNS, [state.ARRIVING, state.NUMBER])
        self._changing = [at for column, at in layout.places.items() if column in lasting]
        self._fixed = itemgetter(
            0, *(at for at in layout.places.values() if at not in self._changing)
        )
        self._place, self._gone = layout.places[state.PLACE], layout.places.get(state.GONE)
        self._last_round = program.unit.cast.last_round
        self._first_rows = program.rows[:]
        self._others = (
            [program.game, *program.sides] if has_common_stores(program.unit.cast) else []
        )
        self._starts = [row[:] for row in program.rows]
        self._other_starts = [row[:] for row in self._others]
        self._newcomers: dict[Hashable, Row] = {}
        self._situations: dict[tuple[int, int, int], tuple[_Situation, _Situation, _Situation]] = {}
        self._thawed: dict[tuple[Any, ...], Row] = {}
        self.start = self._whole(
            program.rows[:],
            [row[:] for row in (*program.rows[1:], *self._others)],
            tuple(program.clock),
        )

    def forget(self) -> None:
        self._thawed.clear()

    def freeze(self) -> Frozen:
        program, standing = self._program, self._standing
        rows = program.rows
        round, slot, phase, winner, unsorted = program.clock
        circumstances = phase, len(rows), unsorted
        if circumstances not in self._situations:
            ordered = {self._place} if phase == state.FIGHTING else set()
            always = ordered | ({self._gone} if self._gone else set())
            self._situations[circumstances] = (
                _Situation(False, always),
                _Situation(True, always),
                _Situation(False, set()),
            )
        fallen, upright, common = self._situations[circumstances]
        frozen: list[Any] = [
            (round if round < self._last_round else self._last_round, slot, phase, winner, unsorted)
        ]
        for row in rows[1:]:
            situation = upright if standing(row) else fallen
            frozen.append((situation, situation.cells(row)))
        for index in range(len(self._first_rows), len(rows)):
            fixed = self._fixed(rows[index])
            self._newcomers.setdefault(fixed, rows[index][:])
            frozen[index] += (fixed,)
        for index, row in enumerate(self._others):
            frozen.append((common, (index, *common.cells(row)[1:])))
        return tuple(frozen)

    def freeze_whole(self) -> Hashable:
        """In the middle of a step, where nothing more can be left out."""
        program = self._program
        round, *clock = program.clock
        rows = map(tuple, (*program.rows[1:], *self._others))
        return min(round, self._last_round), *clock, *rows

    def check(self, frozen: Frozen) -> None:
        """What is kept now must have been kept all along."""
        for entry in frozen[1:]:
            for cell in entry[1]:
                if cell.__class__ is _Tripwire:
                    cell.trip()

    def thaw(self, frozen: Frozen) -> Thawed:
        count = len(frozen) - len(self._others)
        rows = self._first_rows + [[] for _ in range(count - len(self._first_rows))]
        cells = [
            self._thawed.get(entry) or self._row(entry, index >= count)
            for index, entry in enumerate(frozen[1:], 1)
        ]
        return self._whole(rows, cells, frozen[0])

    def _row(self, entry: tuple[Any, ...], is_common: bool) -> Row:
        situation, (index, _, *kept), *fixed = entry
        starts = self._other_starts if is_common else self._starts
        row = (self._newcomers[fixed[0]] if fixed else starts[index])[:]
        if index not in situation.wires:
            situation.wires[index] = [(at, _Tripwire(situation, at)) for at in self._changing]
        for place, wire in situation.wires[index]:
            row[place] = wire
        for place, cell in zip(situation.kept, kept, strict=True):
            row[place] = cell
        self._thawed[entry] = row
        return row

    def _whole(self, rows: list[Row], cells: list[Row], clock: tuple[int, ...]) -> Thawed:
        pairs = list(zip((*rows[1:], *self._others), cells, strict=True))
        present = [
            pair for pair in pairs[: len(rows) - 1] if not (self._gone and pair[1][self._gone])
        ]
        order: list[list[Row]] = []
        for row, saved in present if clock[state.PHASE] == state.FIGHTING else ():
            if place := saved[self._place]:
                order += [[] for _ in range(place - len(order))]
                order[place - 1].append(row)
        line = [row for row, _ in present]
        return Thawed(pairs, rows, line, order or [[row] for row in line], clock)

    def restore(self, thawed: Thawed) -> None:
        program = self._program
        cells, program.rows[:], program.line[:], program.order[:], program.clock[:] = thawed
        for row, saved in cells:
            row[:] = saved


def standing_in(frozen: Frozen, count: int) -> list[bool]:
    return [entry[0].stands for entry in frozen[1 : count + 1]]
