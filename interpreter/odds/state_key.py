"""Turns the state between slots into a short key, and back, leaving out what will not be read.

Which columns matter cannot be seen from the rules: the wounds of the dead matter only if someone
can raise them. So it is guessed, and the guess is checked. A column that is left out comes back as
an unknown value, which names the situation that it was left out in. If any code then reads it, the
column is kept for creatures in that situation, and the solve starts again. A solve that reads no
unknown value has provably lost nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, NamedTuple, NoReturn

from houserule.interpreter import state
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.runtime.program import Program, Row


class Moment(NamedTuple):
    """The clock of a key. `result` is UNDECIDED until the fighting stops."""

    round: int
    slot: int
    phase: int
    unsorted: int
    result: int


# A Moment; then for each creature, the game and each side: its situation and its kept cells.
Key = tuple[Any, ...]


class NeededError(Exception):
    """Something that was left out has been read, and is now kept."""


class _Situation:
    """Creatures for which the same columns are kept."""

    def __init__(self, unknown: int, stands: bool, kept: list[int]) -> None:
        self.unknown, self.stands = unknown, stands
        self.kept: list[int] = []
        self.keep(*kept)

    def keep(self, *places: int) -> None:
        self.kept += places
        # With the number twice in front, there is always a tuple.
        self.cells: Callable[[Row], tuple[Any, ...]] = itemgetter(0, 0, *self.kept)


class Unpacked(NamedTuple):
    cells: list[tuple[Row, Row]]
    rows: list[Row]
    line: list[Row]
    order: list[Row]
    clock: tuple[int, ...]


class StateKeys:
    def __init__(self, code: Specialised, program: Program) -> None:
        self._program = program
        program.globals["needed"] = self._needed
        layout, places = program.layout, program.layout.places
        lasting = {c for c in layout.written if not state.is_transient(c)}
        self._droppable = [at for column, at in places.items() if column in code.droppable]
        self._always = [at for c, at in places.items() if c in lasting - code.droppable]
        self._fixed = itemgetter(0, *(at for c, at in places.items() if c not in lasting))
        self._place, self._gone = places[state.PLACE], places[state.GONE]
        self._last_round = program.reachable.last_round
        self._first_rows = program.rows[:]
        self._others = [program.game, *program.sides] if layout.has_common_rows else []
        self._starts = [row[:] for row in program.rows]
        self._other_starts = [row[:] for row in self._others]
        self._newcomers: dict[Hashable, Row] = {}
        self._all_situations: list[_Situation] = []
        self._situations: dict[Hashable, tuple[_Situation, _Situation, _Situation]] = {}
        self._unpacked: dict[tuple[Any, ...], Row] = {}
        # Nothing has touched one whose fight is yet to come, so it is as it was at the start.
        self._unmet = _Situation(0, True, [])
        cells = [row[:] for row in (*program.rows[1:], *self._others)]
        self.start = self._whole(program.rows[:], cells, tuple(program.clock))

    def _needed(self, unknown: int, place: int) -> NoReturn:
        self._all_situations[state.UNKNOWN - unknown].keep(place)
        self._unpacked.clear()
        raise NeededError

    def _new_situation(self, stands: bool, *kept: int) -> _Situation:
        unknown = state.UNKNOWN - len(self._all_situations)
        self._all_situations.append(_Situation(unknown, stands, [*{*self._always, *kept}]))
        return self._all_situations[-1]

    def key(self, result: int) -> Key:
        program, standing, rows = self._program, self._program.standing, self._program.rows
        round, slot, phase, _, unsorted = program.clock
        goes_on = result == state.UNDECIDED
        if not goes_on:
            slot, unsorted = slot * program.unit.reads_slot, 0
        circumstances = goes_on, len(rows), unsorted
        if circumstances not in self._situations:
            ordered = [self._place] * goes_on
            fallen, upright = (self._new_situation(each, *ordered) for each in (False, True))
            self._situations[circumstances] = fallen, upright, self._new_situation(False)
        fallen, upright, common = self._situations[circumstances]
        round = round if round < self._last_round else self._last_round
        key: list[Any] = [_moment(Moment, (round, slot, phase, unsorted, result))]
        for row in rows[1:]:
            is_unmet = row[self._gone] == state.UNMET
            situation = self._unmet if is_unmet else upright if standing(row) else fallen
            key.append((situation, situation.cells(row)))
        for index in range(len(self._first_rows), len(rows)):
            fixed = self._fixed(rows[index])
            self._newcomers.setdefault(fixed, rows[index][:])
            key[index] += (fixed,)
        for index, row in enumerate(self._others):
            key.append((common, (index, *common.cells(row)[1:])))
        return tuple(key)

    def whole_key(self) -> Hashable:
        """In the middle of a step, where nothing more can be left out."""
        program = self._program
        round, *clock = program.clock
        rows = map(tuple, (*program.rows[1:], *self._others))
        return min(round, self._last_round), *clock, *rows

    def check(self, key: Key) -> None:
        """What is kept now must have been kept all along."""
        for situation, (_, _, *cells), *_ in key[1:]:
            for place, cell in zip(situation.kept, cells, strict=True):
                if cell.__class__ is int and cell <= state.UNKNOWN:
                    self._needed(cell, place)

    def unpack(self, key: Key) -> Unpacked:
        count = len(key) - len(self._others)
        rows = self._first_rows + [[] for _ in range(count - len(self._first_rows))]
        cells = [
            self._unpacked.get(entry) or self._row(entry, index >= count)
            for index, entry in enumerate(key[1:], 1)
        ]
        round, slot, phase, unsorted, _ = key[0]
        return self._whole(rows, cells, (round, slot, phase, state.NO_WINNER, unsorted))

    def _row(self, entry: tuple[Any, ...], is_common: bool) -> Row:
        situation, (index, _, *kept), *fixed = entry
        starts = self._other_starts if is_common else self._starts
        row = (self._newcomers[fixed[0]] if fixed else starts[index])[:]
        for place in self._droppable if situation is not self._unmet else ():
            row[place] = situation.unknown
        for place, cell in zip(situation.kept, kept, strict=True):
            row[place] = cell
        self._unpacked[entry] = row
        return row

    def _whole(self, rows: list[Row], cells: list[Row], clock: tuple[int, ...]) -> Unpacked:
        pairs = list(zip((*rows[1:], *self._others), cells, strict=True))
        creatures, place = pairs[: len(rows) - 1], self._place
        placed = sorted((p for p in creatures if p[1][place] > 0), key=lambda pair: pair[1][place])
        line = [row for row, saved in creatures if not saved[self._gone]]
        return Unpacked(pairs, rows, line, [row for row, _ in placed], clock)

    def restore(self, unpacked: Unpacked) -> None:
        program = self._program
        cells, program.rows[:], program.line[:], program.order[:], program.clock[:] = unpacked
        for row, saved in cells:
            row[:] = saved


# Quicker than calling the class.
_moment = tuple.__new__


def standing_in(key: Key, count: int) -> tuple[bool, ...]:
    return tuple(entry[0].stands for entry in key[1 : count + 1])
