"""Works out the `Outline` of some scenes."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.model.declarations import Ruleset
from houserule.interpreter.state import columns
from houserule.interpreter.state.columns import Cell, Sheet
from houserule.interpreter.state.scene import Outline, Scene
from houserule.interpreter.state.sheets import sheet_of


def outline_of(ruleset: Ruleset, *scenes: Scene) -> Outline:
    """One that covers them all. They have the same symbols."""
    symbols, creatures = scenes[0].symbols, [s for scene in scenes for s in scene.creatures]
    common = (sheet for scene in scenes for sheet in (scene.game, *scene.sides))
    variable = {columns.SIDE, columns.HOME, columns.GROUP, columns.FIRST}
    variable |= {column for sheet in common for column in sheet}
    for key in (key for key, store in ruleset.stores.items() if store.is_pool):
        variable |= {columns.stored(key), columns.base(key)}
    usual: dict[Cell, Sheet] = {}
    for sheet in creatures:
        kind = sheet[columns.KIND]
        if kind not in usual and isinstance(kind, int):
            usual[kind] = sheet_of(ruleset, symbols, symbols.name(kind))
        for column in (c for c in {*sheet, *usual[kind]} if c[0] != "holds"):
            blank = columns.blank(ruleset, column)
            if sheet.get(column, blank) != usual[kind].get(column, blank):
                variable.add(column)
    fixed = (sorted(each for each in s.items() if each[0] not in variable) for s in creatures)
    held = frozenset(
        name for scene in scenes for name in (*scene.held(), *_waiting_in(ruleset, scene))
    )
    return Outline(held, frozenset(variable), frozenset(map(tuple, fixed)))


def _waiting_in(ruleset: Ruleset, scene: Scene) -> Iterator[str]:
    """The bundles with a body that still waits, though nobody may hold them by now."""
    for column, queue in scene.game.items():
        if column[::2] == ("waiting", "") and isinstance(queue, tuple):
            for home in (scene.symbols.name(key).partition("#")[0] for key in queue[1::2]):
                owner = home if home in ruleset.bundles else ruleset.events[home].owner
                yield from filter(None, [owner])
