"""How long a trait still lasts, counted in events that are yet to begin.

A trait that does not stack has one timer: 0 if it is not running, and else 1 more than that count.
One that stacks has a table from the count to the number of copies that have it.
"""

from __future__ import annotations

from houserule.dsl.analysis.reachability import Reachable
from houserule.interpreter.state import columns, tables
from houserule.interpreter.state.columns import Cell, Column


def timers_of(reachable: Reachable, trait: str) -> list[Column]:
    return list(dict.fromkeys(columns.timer(trait, each) for each in reachable.durations(trait)))


def started(timer: Cell, left: int, copies: int = 1) -> Cell:
    if isinstance(timer, int):
        return left + 1
    return tables.with_entry(timer, left, tables.entry(timer, left, 0) + copies, 0)


def lengths(timer: Cell) -> list[int]:
    """What is left for each copy."""
    if isinstance(timer, int):
        return [timer - 1] * bool(timer)
    return [left for left, copies in tables.pairs(timer) for _ in range(copies)]
