"""Makes a fast program faster, for runs that are long enough to repay it.

The compiler writes each rule on its own, so its code asks again what it asked a moment ago. These
passes work on Python's syntax tree, and know rows and columns but no rule. They keep every throw
of the dice and every line number, so a seed gives the same fights with them and without.
"""

from __future__ import annotations

import ast

from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.optimiser import foes, searches, shortcuts
from houserule.interpreter.optimiser.effects import Change, Effects
from houserule.interpreter.optimiser.expressions import Folder
from houserule.interpreter.optimiser.statements import simplify
from houserule.interpreter.runtime import primitives
from houserule.interpreter.runtime.program import Program


def optimise(program: Program, last: str) -> None:
    """The program must stand at its start, and be put back there after its function `last`."""
    module, last = ast.parse(program.source), program[last].__name__
    functions = {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}
    effects, side = Effects(functions), program.place(state.SIDE)
    late = effects.reached_from(last)
    early = {each for name in functions.keys() - late for each in effects.reached_from(name, last)}
    steady = _ranges(program, effects.in_rows(functions))
    steady_at_first = _ranges(program, effects.in_rows(early))
    spending = {name for name, function in functions.items() if shortcuts.spends_steps(function)}
    steps: set[int] = set()
    for name, function in functions.items():
        if spending.isdisjoint(effects.reached_from(name)):
            shortcuts.stop_counting(function.body)
        searches.stop_at_first(function.body)
        simplify(function, effects, Folder(steady if name in late else steady_at_first, steps))
        searches.selective_first(function.body, side)
        shortcuts.skip_faces(function)
        if name not in late:
            foes.search_among_them(function.body, side)
        searches.read_once(function.body)
        if name in early:
            foes.keep_them_up(function.body, side, set())
    ladder, dice = program.ruleset.ladder, range(limits.DIE_SIDES + 1)
    program.globals["RUNGS"] = {by: [primitives.step(ladder, d, by) for d in dice] for by in steps}
    program.globals |= foes.Foes(program.line, side, len(program.sides)).globals
    program.redefine(module)


def _ranges(program: Program, written: set[Change]) -> dict[int, tuple[int, int]]:
    """The least and most of each column that nothing writes, over every row that there can be."""
    written = written | {program.place(state.NUMBER), program.place(state.PLACE)}
    kinds = (program.globals[name] for name in program.unit.kinds.values())
    columns = zip(*program.rows, *program.sides, program.game, *kinds, strict=True)
    return {
        at: (min(cells), max(cells))
        for at, cells in enumerate(columns)
        if at not in written and all(isinstance(cell, int) for cell in cells)
    }
