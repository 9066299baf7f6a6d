"""How a game says that the columns of a spreadsheet become the lines of a creature."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING

# In the name of a column, it stands for the number in `Attack 1`, `Attack 2` and so on.
NUMBERED = "#"

if TYPE_CHECKING:
    from attrs import frozen as node
else:
    from houserule.dsl.model.terms import node


class CellSort(StrEnum):
    """What a cell must hold."""

    NUMBER = "number"
    DICE = "dice"
    TAG = "tag"
    TRAIT = "trait"
    FRACTION = "fraction"
    TEXT = "text"
    # A number, dice, or names that the game has.
    ANY = "any"
    # The name of the action or trait that a line declares.
    NEW_NAME = "new name"


@node
class Blank:
    """`columns` are the headings that it answers to. `default` stands for an empty cell."""

    columns: tuple[str, ...]
    sort: CellSort
    default: str = ""

    @property
    def is_numbered(self) -> bool:
        return NUMBERED in self.columns[0]


@node
class ImportLine:
    """Rule text and blanks. One that `describes` goes into the comment above the creature."""

    name: str
    parts: tuple[str | Blank, ...]
    describes: bool
    # Its file and line.
    place: str

    @property
    def blanks(self) -> list[Blank]:
        return [part for part in self.parts if isinstance(part, Blank)]
