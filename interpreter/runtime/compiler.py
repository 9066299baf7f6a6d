"""Takes rules through the phases: lowering, the passes, and the back end."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.text.source import NOWHERE
from houserule.interpreter import state
from houserule.interpreter.backends.python import rolls
from houserule.interpreter.backends.python.module import Module
from houserule.interpreter.backends.python.printer import Options
from houserule.interpreter.ir import nodes
from houserule.interpreter.ir.nodes import Function
from houserule.interpreter.ir.operations import Instruction
from houserule.interpreter.lowering import entries
from houserule.interpreter.lowering.entries import Entry
from houserule.interpreter.passes.layout import Layout
from houserule.interpreter.passes.simplify import Simplifier
from houserule.interpreter.state import PLAIN, Column, Scenario, Scene, Sheet, Style, Symbols
from houserule.interpreter.state.outline import outline_of
from houserule.interpreter.state.scene import Outline

# Called with the name of each phase and what it gave. Tests put the verifier here.
observers: list[Entry] = []

# The phases recurse over values, and over stats that rest on stats, each up to its own limit.
_STACK = 4_000


def _observed(phase: str, roots: Sequence[Function]) -> Sequence[Function]:
    for observe in observers:
        observe(phase, roots)
    return roots


def deep_stack() -> None:
    """The limit is never lowered again, since another thread may be compiling."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK))


class General:
    """Code that assumes nothing, and reports all that it does. It grows an entry at a time."""

    def __init__(
        self, reachable: Reachable, symbols: Symbols, watched: str = "", scenario: Scenario = PLAIN
    ) -> None:
        deep_stack()
        self.unit = entries.new_unit(reachable, symbols, watched, scenario)
        self.layout = Layout()
        self.module = Module(self.layout, Options(rolls.told))
        self._simplifier = Simplifier()

    def function(self, entry: Entry, *key: Hashable) -> Function:
        (lowered,) = _observed("lower", [entries.lower(self.unit, entry, *key)])
        (root,) = _observed("simplify", [self._simplifier.run(lowered)])
        new = nodes.functions([root], known=self.module.names)
        self.layout.add(new)
        self.module.add_lazily(new)
        return root


class Specialised:
    """Code for the unattended fights that go on from any scene with the same `Outline`."""

    def __init__(
        self, ruleset: Ruleset, symbols: Symbols, outline: Outline, scenario: Scenario
    ) -> None:
        from houserule.interpreter.passes.dead_code import remove_dead_code
        from houserule.interpreter.passes.inline import inline
        from houserule.interpreter.passes.specialise import Assumptions, specialise

        deep_stack()
        self.unit = unit = entries.new_unit(
            reachable_in(ruleset, outline.held, scenario), symbols, "", scenario
        )
        parts = (entries.open, entries.advance, entries.close, entries.winner, entries.standing)
        keys: list[tuple[Entry, *tuple[Hashable, ...]]] = [(entry,) for entry in parts]
        keys += [(entries.fate, index) for index in range(len(ruleset.fates))]
        keys += [(entries.measure,), (entries.rounds,)] * scenario.is_measured
        keys += [(entries.score,)] * (Style.GOOD in scenario.styles)
        roots = _observed("lower", [entries.lower(unit, *key) for key in keys])
        # The rules on a counter of the game's have the game as their actor.
        sheets = [*map(dict, outline.creatures), *[Sheet()] * self._is_game_heard_of()]
        assumptions = Assumptions(sheets, partial(state.blank, ruleset), outline.variable)
        roots = _observed("specialise", specialise(roots, assumptions))
        roots = _observed("inline", inline(roots, assumptions))
        # A scene is made of these, even where no rule reads them.
        kept = (state.PLACE, state.GONE, state.KIND)
        remove_dead_code(roots, kept)
        self.functions = nodes.functions(_observed("dead code", roots))
        self.layout = Layout(kept)
        self.layout.add(self.functions)
        self.roots, self._entries = roots, dict(zip(keys, roots, strict=True))
        # What has been compiled to WebAssembly, and for how many entries each table there has room.
        self.native_modules: dict[tuple[Any, int], Any] = {}
        self.table_room = 4

    def _is_game_heard_of(self) -> bool:
        unit = self.unit
        own = (s.key for s in unit.reachable.stores if unit.ruleset.is_game_rule(s.owner))
        return any(unit.has_listeners(f"{way} {key}") for key in own for way in ("gain", "lose"))

    def function(self, entry: Entry, *key: Hashable) -> Function:
        return self._entries[entry, *key]

    @cached_property
    def droppable(self) -> set[Column]:
        """The columns that the solver may leave out of a state."""
        ruleset, always = self.unit.ruleset, (state.NUMBER, state.GONE)
        lasting = (c for c in self.layout.written if not state.is_transient(c) and c not in always)
        return {column for column in lasting if not state.is_table(ruleset, column)}

    @cached_property
    def sampling(self) -> Module:
        return self._printed(Options(rolls.sampled))

    @cached_property
    def rolling(self) -> set[Function]:
        """The functions that may roll. Each roll now has its cut, and says what is live."""
        from houserule.interpreter.passes.cuts import annotate_cuts
        from houserule.interpreter.passes.liveness import annotate_liveness

        for function in self.functions:
            annotate_cuts(function)
        return annotate_liveness(self.functions)

    @cached_property
    def enumerating(self) -> Module:
        return self._printed(Options(rolls.enumerated, self.rolling, self.droppable))

    @cached_property
    def used(self) -> set[object]:
        """The actions, and the rules with a price, that have any code left."""
        steps = (each for function in self.functions for each in nodes.statements(function.body))
        uses = (
            s for s in steps if isinstance(s, nodes.Do) and s.instruction is Instruction.BEGIN_USE
        )
        return {use.args[0].value for use in uses if isinstance(use.args[0], nodes.Const)}

    @cached_property
    def counting(self) -> Module:
        """It reports each use. With choices that are solved for, its rolls go to a `WALK`."""
        if Style.BEST in self.unit.scenario.styles:
            return self._printed(Options(rolls.enumerated, self.rolling, counts_uses=True))
        return self._printed(Options(rolls.sampled, counts_uses=True))

    def _printed(self, options: Options) -> Module:
        module = Module(self.layout, options)
        module.add(self.functions)
        return module


def specialised(ruleset: Ruleset, scene: Scene) -> Specialised:
    """Scenes that differ only in numbers get the same code, whatever was asked for before."""
    outline = scene.outline or outline_of(ruleset, scene)
    return _specialised(ruleset, scene.symbols, outline, scene.scenario)


def reachable_in(ruleset: Ruleset, held: Iterable[str], scenario: Scenario) -> Reachable:
    between = (
        t.Start(NOWHERE, key, t.ME, None, (), ()) for each in scenario.breaks for key in each
    )
    return Reachable(ruleset, held, (*between, scenario.measure, scenario.steps))


_specialised = lru_cache(maxsize=32)(Specialised)
