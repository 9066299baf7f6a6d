"""Finds fights that nobody can win, so that they are called a draw and not played to the limit.

Every so many rounds the state is noted. Only if one comes round again is it worth asking the
solver's walk whether any fall of the dice at all leads from there to an ending.
"""

from __future__ import annotations

from collections.abc import Hashable

from houserule.dsl.model import Ruleset
from houserule.interpreter.program import Program
from houserule.interpreter.state import Scene

_MOST_PLAYS = 60_000
_MOST_REMEMBERED = 10_000


class Stalemates:
    def __init__(self, ruleset: Ruleset, start: Scene) -> None:
        self._ruleset, self._start = ruleset, start
        self._known: dict[Hashable, bool] = {}

    def is_stuck(self, program: Program, seen: set[object]) -> bool:
        """`seen` holds the states of this fight at earlier looks."""
        now = tuple(map(tuple, (*program.rows, *program.sides, program.game)))
        if now not in seen:
            seen.add(now)
            return False
        if now not in self._known:
            if len(self._known) > _MOST_REMEMBERED:
                self._known.clear()
            self._known[now] = self.is_hopeless(program.scene(self._start))
        return self._known[now]

    def is_hopeless(self, scene: Scene) -> bool:
        from houserule.interpreter.odds.chain import can_end

        return not can_end(self._ruleset, scene, _MOST_PLAYS)
