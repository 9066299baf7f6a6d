"""Has the line-ups that a range stands for share their compiled code."""

from __future__ import annotations

from math import prod
from typing import NamedTuple

from attrs import evolve

from houserule.dsl.model.declarations import Lineup, Ruleset
from houserule.interpreter import state
from houserule.interpreter.odds.sweep import ranges_in
from houserule.interpreter.runtime import selection
from houserule.interpreter.runtime.compiler import specialised
from houserule.interpreter.state import Column, Scene
from houserule.interpreter.state.outline import outline_of

# Python solves a duel sooner than WebAssembly is compiled, but not this many.
_MANY = 5


class Sharing(NamedTuple):
    """The columns that ranges set, and how many line-ups differ only in those and in counts."""

    varied: frozenset[Column]
    lineups: int


def sharing_in(ruleset: Ruleset, lineup: Lineup) -> Sharing:
    ranges = [each for each in ranges_in(lineup) if not each.is_argument]
    stores = (ruleset.stores[each.key] for each in ranges if each.key)
    varied = frozenset((state.base if s.is_derived else state.stored)(s.key) for s in stores)
    return Sharing(varied, prod(len(each.values) for each in ranges))


def shared(sharing: Sharing, ruleset: Ruleset, scene: Scene) -> Scene:
    """A scene's own outline would take a number as fixed where it happens to be the usual one."""
    own, varied = outline_of(ruleset, scene), sharing.varied
    sheets = (tuple(cell for cell in sheet if cell[0] not in varied) for sheet in own.creatures)
    return evolve(
        scene, outline=own._replace(variable=own.variable | varied, creatures=frozenset(sheets))
    )


def prepare_to_solve(sharing: Sharing, ruleset: Ruleset, scene: Scene) -> None:
    """Compile the solver to WebAssembly, if that will repay itself over all the line-ups."""
    if sharing.lineups < _MANY:
        return
    code = specialised(ruleset, scene)

    def native() -> None:
        from houserule.interpreter.odds.native_chain import NativeChain

        NativeChain(code, scene, len(scene.creatures)).release()

    if not any(driver.enumerates for driver, _ in code.native_modules):
        selection.natively(code, native, lambda: None)
