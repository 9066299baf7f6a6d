"""What specialised code may assume of a scene. It omits the numbers that a line-up can set."""

from __future__ import annotations

from typing import NamedTuple

from houserule.dsl.model.declarations import Ruleset
from houserule.interpreter.state import columns
from houserule.interpreter.state.columns import Cell, Column, Sheet
from houserule.interpreter.state.scene import Scene
from houserule.interpreter.state.sheets import sheet_of

_Cells = tuple[tuple[Column, Cell], ...]


class Outline(NamedTuple):
    held: frozenset[str]
    # The columns in which anyone differs from its kind, other than in what it holds.
    variable: frozenset[Column]
    # Without those columns: each different sheet. Those of the game and the sides are then blank.
    creatures: frozenset[_Cells]


def outline_of(ruleset: Ruleset, scene: Scene) -> Outline:
    variable = {columns.SIDE, columns.HOME, *(c for s in (scene.game, *scene.sides) for c in s)}
    for key in (key for key, store in ruleset.stores.items() if store.is_pool):
        variable |= {columns.stored(key), columns.base(key)}
    usual: dict[Cell, Sheet] = {}
    for sheet in scene.creatures:
        kind = sheet[columns.KIND]
        if kind not in usual and isinstance(kind, int):
            usual[kind] = sheet_of(ruleset, scene.symbols, scene.symbols.name(kind))
        for column in (c for c in {*sheet, *usual[kind]} if c[0] != "holds"):
            blank = columns.blank(ruleset, column)
            if sheet.get(column, blank) != usual[kind].get(column, blank):
                variable.add(column)
    fixed = (sorted(each for each in s.items() if each[0] not in variable) for s in scene.creatures)
    return Outline(frozenset(scene.held()), frozenset(variable), frozenset(map(tuple, fixed)))
