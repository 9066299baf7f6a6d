"""One program as it is being lowered."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from houserule.dsl.analysis.decisions import Decisions
from houserule.dsl.analysis.dependencies import Dependencies
from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Hook, Timing
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Const, Function
from houserule.interpreter.ir.operations import INTS
from houserule.interpreter.state import Scenario, Symbols


class Unit:
    def __init__(
        self,
        reachable: Reachable,
        symbols: Symbols,
        fulfil: Callable[..., None],
        watched: str,
        scenario: Scenario,
    ) -> None:
        self.reachable, self.ruleset, self.symbols = reachable, reachable.ruleset, symbols
        self.scenario = scenario
        self.dependencies = Dependencies(self.ruleset)
        # Lowers the body of the procedure that a request asks for.
        self.fulfil = fulfil
        # The trait or action whose every chance to fire is to be traced.
        self.watched = watched
        # Besides what rules ask, "open X" says that a `cancel X` has an event to go out to.
        asked = sorted({*reachable.asked, *(f"open {name}" for name in reachable.cancellable)})
        self.bits = {name: 1 << bit for bit, name in enumerate(asked)}
        self.words = -(-len(asked) // state.TAGS_IN_A_WORD)
        self.ladder = Const(INTS, self.ruleset.ladder)
        self.grouped = [hook for hook in reachable.rules_of_sort(Hook) if hook.group]
        self.reads_slot = False
        self.functions: dict[Hashable, Function] = {}
        self._unwritten: list[Callable[[], None]] = []
        self._listened = {rule.event for rule in self.ruleset.rules if isinstance(rule, Hook)}

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions(self.reachable, (key for each in self.scenario.breaks for key in each))

    def symbol(self, name: str) -> Const:
        return fold.integer(self.symbols.number(name))

    def mask(self, names: Iterable[str]) -> int:
        return sum({self.bits.get(name, 0) for name in names})

    def split(self, mask: int) -> list[int]:
        size = state.TAGS_IN_A_WORD
        return [(mask >> size * word) & (2**size - 1) for word in range(self.words)]

    def hooks(self, event: str, timing: Timing) -> list[Hook]:
        return self.reachable.hooks(event, timing)

    def has_listeners(self, event: str) -> bool:
        """Whether any rule of the whole ruleset is on it, in play or not."""
        return event in self._listened

    def later(self, write: Callable[[], None]) -> None:
        self._unwritten.append(write)

    def finish(self) -> None:
        """Write the body of every procedure that has been asked for."""
        while self._unwritten:
            self._unwritten.pop()()
