"""Rules that are compiled to Python, with a state to work on."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from houserule.interpreter.backends.faults import RunawayError
from houserule.interpreter.backends.python.module import Module
from houserule.interpreter.lowering import entries
from houserule.interpreter.lowering.entries import Entry
from houserule.interpreter.runtime.compiler import General, Specialised
from houserule.interpreter.runtime.rows import Row as Row
from houserule.interpreter.runtime.rows import Rows
from houserule.interpreter.runtime.runaways import runaway


class Program(Rows):
    def __init__(self, code: General | Specialised, module: Module) -> None:
        super().__init__(code)
        self.module = module
        self._functions: dict[Hashable, Callable[..., Any]] = {}
        # Whoever runs the program adds the handlers of its effects.
        self.globals: dict[str, Any] = {
            "NOBODY": self.nobody,
            "GAME": self.game,
            "ROWS": self.rows,
            "SIDES": self.sides,
            "LINE": self.line,
            "ORDER": self.order,
            "CLOCK": self.clock,
            "POLICY": self.policy,
            "new_row": self._new_row,
            "enlist": self.enlist,
        }
        self.standing: Callable[[Row], bool] = self.function(entries.standing)

    @classmethod
    def general(cls, code: General) -> Program:
        return cls(code, code.module)

    def function(self, entry: Entry, *key: Hashable) -> Callable[..., Any]:
        found = self._functions.get((entry, *key))
        if found is None:
            root = self.code.function(entry, *key)
            self.module.define_in(self.globals)
            self._widen()
            found = self._functions[entry, *key] = self.module.compiled(root, self.globals)
        return found

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turn a runaway into an error that shows the chain of rules which led there."""
        try:
            yield
        except RunawayError as error:
            sites = self.module.sites(error.__traceback__)
            raise runaway(self.ruleset, str(error), sites) from None
