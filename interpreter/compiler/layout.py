"""Where each column sits in a row, and which columns need not be looked at.

A program for one line-up starts by hoping that no column is ever written, so that each is a
constant. When the code that comes out does write one, it is compiled again without that hope.
What is left is the least that the line-up can really do: in a fight where nobody moves, there is
no code for moving.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Hook, Role, Ruleset, Timing
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.state import Cell, Column, Sheet

# These are no columns, but hopes like any other: that nobody comes or goes, that nobody changes
# sides, and that no rule asks for the slot's number or for what was declared.
LINEUP: Column = ("(line-up)",)
TURNCOATS: Column = ("(turncoats)",)
SLOT_READ: Column = ("(slot read)",)
PLANS_READ: Column = ("(plans read)",)
_FLAGS = ("holds", "used", "gone", "arriving", "newcomer", "halted", "busy")
_NEVER_FIXED = (state.NUMBER, state.SIDE, state.HOME)


def timers(reachable: Reachable, trait: str) -> list[Column]:
    durations = reachable.durations(trait)
    return list(dict.fromkeys(state.timer(trait, each.event, each.phase) for each in durations))


def may_grow(reachable: Reachable, written: set[Column]) -> bool:
    """Whether a fight in which these columns change might have no end of states."""
    ruleset = reachable.ruleset
    stores = [ruleset.stores[key] for key in reachable.incremented]
    open_ended = [
        state.stored(store.key) for store in stores if not (store.most or store.is_derived)
    ]
    stacking = [name for name in reachable.traits() if "stacks" in ruleset.bundles[name].flags]
    columns = (*open_ended, *map(state.holds, stacking))
    return reachable.last_round == limits.ROUNDS or not written.isdisjoint(columns)


def has_common_stores(reachable: Reachable) -> bool:
    """Whether the row of the game, or of a side, keeps anything."""
    is_game_rule = reachable.ruleset.is_game_rule
    return any(
        "shared" in store.flags or is_game_rule(store.owner) for store in reachable.stores
    ) or any(
        hook.role == Role.GAME and (hook.price.limit or hook.timing == Timing.WHEN)
        for hook in reachable.rules_of_sort(Hook)
    )


class Layout:
    def __init__(self, ruleset: Ruleset, sheets: Iterable[Sheet] | None) -> None:
        """Without `sheets`, nothing is assumed: a referee may set anything."""
        self._ruleset = ruleset
        self._sheets = None if sheets is None else list(sheets)
        self._assumed: dict[Column, frozenset[int]] = {}
        self._relied_on: set[Column] = set()
        self.places: dict[Column, int] = {state.NUMBER: 0}
        self.written: set[Column] = set(_NEVER_FIXED)
        self.read: set[Column] = set()
        self.was_wrong = False

    def start_again(self) -> None:
        self._relied_on.clear()
        self.places = {state.NUMBER: 0}
        self.read = set()
        self.was_wrong = False

    def place(self, column: Column) -> int:
        return self.places.setdefault(column, len(self.places))

    def values(self, column: Column) -> frozenset[int] | None:
        """All that any creature can ever have in this column, if that is known."""
        if self._sheets is None or column in self.written:
            return None
        if column not in self._assumed:
            cells = {self._cell(sheet, column) for sheet in self._sheets}
            numbers = frozenset(cell for cell in cells if isinstance(cell, int))
            if len(numbers) < len(cells):
                return None
            self._assumed[column] = numbers
        return self._assumed[column]

    def fixed(self, column: Column) -> int | None:
        known = self.values(column)
        if known and len(known) == 1:
            self._relied_on.add(column)
            return min(known)
        return None

    def may(self, hope: Column) -> bool:
        """Whether the hope has had to be given up."""
        return self.fixed(hope) is None

    def relies_on(self, column: Column) -> None:
        self._relied_on.add(column)

    def will_write(self, column: Column) -> None:
        self.written.add(column)
        self.was_wrong |= column in self._relied_on

    def will_meet(self, sheet: Sheet) -> None:
        """Take account of a creature that can turn up later."""
        if self._sheets is not None and sheet not in self._sheets:
            self._sheets.append(sheet)
            for column, known in list(self._assumed.items()):
                if self._cell(sheet, column) not in known:
                    self.was_wrong |= column in self._relied_on
                    del self._assumed[column]

    def _cell(self, sheet: Sheet, column: Column) -> Cell:
        return sheet[column] if column in sheet else state.blank(self._ruleset, column)

    def row(self, sheet: Sheet, start: int = 0) -> list[Cell]:
        columns = islice(self.places, start, None)
        return [self.as_kept(column, self._cell(sheet, column)) for column in columns]

    def as_kept(self, column: Column, cell: Cell) -> Cell:
        """Python tests True and False more quickly than 1 and 0, and they count the same."""
        is_flag = self._sheets is not None and column[0] in _FLAGS and cell in (0, 1)
        return bool(cell) if is_flag else cell
