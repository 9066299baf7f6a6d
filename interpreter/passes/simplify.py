"""Propagates constants and copies, and writes small formulas in line. It assumes nothing."""

from __future__ import annotations

from houserule.interpreter.ir import nodes
from houserule.interpreter.ir.nodes import Function, Var
from houserule.interpreter.passes.rewrite import Rewriter, Values
from houserule.interpreter.state import Column, Sheet


class Simplifier:
    """It remembers what it has done, so a program can be simplified one entry at a time."""

    is_unattended = False

    def __init__(self) -> None:
        self._procedures: dict[Function, Function] = {}
        self._formulas: dict[tuple[Function, tuple[bool, ...]], Function] = {}
        self._sources: dict[Function, Function] = {}
        self._waiting: list[Function] = []

    def run(self, root: Function) -> Function:
        new = self.procedure(root)
        self._finish()
        return new

    def _finish(self) -> None:
        while self._waiting:
            source = self._waiting.pop()
            self._rewrite(source, self._procedures[source])

    def _rewrite(
        self, source: Function, target: Function, somebodies: tuple[bool, ...] = ()
    ) -> None:
        Rewriter(self).run(source, target, somebodies)

    def _like(self, source: Function) -> Function:
        params = tuple(Var(param.type, param.mutable) for param in source.params)
        new = Function(source.name, params, source.results, [], source.is_formula)
        self._sources[new] = source
        return new

    def procedure(self, source: Function) -> Function:
        if source not in self._procedures:
            self._procedures[source] = self._like(source)
            self._waiting.append(source)
        return self._procedures[source]

    def formula(self, source: Function, somebodies: tuple[bool, ...]) -> Function:
        """Formulas are not recursive, so each is finished before its caller goes on."""
        source = self._sources.get(source, source)
        new = self._formulas.get((source, somebodies))
        if new is None or self._is_stale(new):
            new = self._formulas[source, somebodies] = self._like(source)
            self._rewrite(source, new, somebodies)
            new.has_effect = nodes.has_effect(new.body)
        return new

    def _is_stale(self, function: Function) -> bool:
        return False

    def values(self, column: Column, of_somebody: bool) -> Values:
        return None

    def note_store(self, column: Column, values: Values, is_constant: bool) -> None:
        pass

    def note_new(self, sheet: Sheet) -> None:
        pass

    def inlines(self, source: Function, into: Rewriter) -> bool:
        return False
