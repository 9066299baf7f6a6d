"""What the creatures of a fight are called, and how values are put into words."""

from __future__ import annotations

from typing import Any

from houserule.dsl.model import dice
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.model.terms import ELEMENT_OF, Type
from houserule.dsl.text.wording import a, listed, spaced
from houserule.interpreter import state
from houserule.interpreter.runtime.names import key_of, numbered
from houserule.interpreter.runtime.program import Program, Row


class Roster:
    def __init__(self, program: Program) -> None:
        self._program = program

    def kind(self, row: Row) -> str:
        return self._program.symbols.name(row[self._program.place(state.KIND)])

    def name(self, row: Row) -> str:
        program = self._program
        if row is program.game:
            return "the game"
        if row[0] == 0:
            return (
                "nobody"
                if row is program.nobody
                else a(program.ruleset.title(self.kind(row)).lower())
            )
        if row[0] >= len(program.names):
            titles = [
                program.ruleset.title(self.kind(new)) for new in program.rows[len(program.names) :]
            ]
            program.names += numbered(titles, program.names)
        return program.names[row[0]]

    def find(self, key: str) -> Row | None:
        """A creature by its name; or by its kind, with a number if it is not the first of them."""
        rows = self._program.rows[1:]
        if found := next((row for row in rows if key_of(self.name(row)) == key), None):
            return found
        stem, _, digits = key.rpartition("_")
        for kind, number in (
            (key, 1),
            (stem, int(digits) if digits.isdecimal() and len(digits) < 9 else 0),
        ):
            alike = [row for row in rows if self.kind(row) == kind]
            if 0 < number <= len(alike):
                return alike[number - 1]
        return None

    def side(self, side: int) -> str:
        """A side goes by the name of its first creature that still stands for it, if any does."""
        program = self._program
        home, now = program.place(state.HOME), program.place(state.SIDE)
        own = [row for row in program.rows[1:] if row[home] == side]
        loyal = (row for row in program.line if row[home] == row[now] == side)
        first = next(filter(program.standing, loyal), own[0] if own else None)
        return f"{self.name(first)}'s side" if first else "no side"

    def show(self, type: Type, value: Any, roll: str = "") -> str:
        """`roll` names the roll that an outcome is of."""
        if type in ELEMENT_OF:
            return listed(self.show(ELEMENT_OF[type], each) for each in value) or "none"
        match type:
            case Type.CREATURE:
                return self.name(value)
            case Type.SIDE:
                return self.side(value)
            case Type.DIE:
                return f"d{value}"
            case Type.DICE:
                return dice.written(value)
            case Type.YES_NO:
                return "yes" if value else "no"
            case Type.NUMBER | Type.ROLL:
                return str(value)
        return _symbol(self._program.ruleset, type, self._program.symbols.name(value), roll)


def _symbol(ruleset: Ruleset, type: Type, name: str, roll: str) -> str:
    if type is Type.OUTCOME:
        throwing = ruleset.events[roll].throwing if roll else None
        return (
            next((row.title for row in throwing.rows if row.outcome == name), spaced(name))
            if throwing
            else name
        )
    if type is Type.TAG:
        return spaced(name) or "none"
    if type in (Type.ACTION, Type.TEXT):
        return ruleset.events[name].label.title if name in ruleset.events else name or "nothing"
    return ruleset.title(name) or "none"
