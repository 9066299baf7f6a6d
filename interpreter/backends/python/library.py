"""The functions that printed code calls, for operations that Python has no one expression for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import floor
from typing import Any

from houserule.dsl.text import limits
from houserule.interpreter.backends.faults import trap
from houserule.interpreter.ir import arithmetic, fold
from houserule.interpreter.ir.operations import Fault, Op
from houserule.interpreter.state import tables

# Cells are integers or tables, and printed code knows which is where.
Row = list[Any]


def limited(number: int) -> int:
    if not -limits.NUMBER <= number <= limits.NUMBER:
        trap(Fault.NUMBER)
    return number


def without(items: Sequence[Any], index: int) -> list[Any]:
    return [*items[:index], *items[index + 1 :]]


def sorted_by(items: Sequence[Any], keys: Sequence[int]) -> list[Any]:
    """Each item's keys are followed by its index, so that items are never compared."""
    columns = [iter(keys)] * (len(keys) // len(items) if items else 0)
    return [each[-1] for each in sorted(zip(*columns, range(len(items)), items, strict=True))]


def distinct(items: Sequence[int]) -> int:
    return len(set(items))


# Each is called by the name of its operation.
OPERATIONS: dict[Op, Any] = {
    Op.LIMITED: limited,
    Op.DIVIDE: arithmetic.divide,
    Op.DIVIDE_UP: arithmetic.divide_up,
    Op.MIN: min,
    Op.MAX: max,
    Op.ABS: abs,
    Op.STEP: lru_cache(maxsize=4096)(arithmetic.step),
    Op.ADD: fold.EVALUATE[Op.ADD],
    Op.BIT_OR: fold.EVALUATE[Op.BIT_OR],
    Op.LENGTH: len,
    Op.WITHOUT: without,
    Op.SORTED: sorted_by,
    Op.DISTINCT: distinct,
    Op.PACK: fold.EVALUATE[Op.PACK],
    Op.ENTRY: tables.entry,
    Op.WITH_ENTRY: tables.with_entry,
    Op.COUNTED_DOWN: tables.counted_down,
}

GLOBALS: dict[str, object] = {
    "__builtins__": {},
    "steps": 0,
    "spent": 0,
    "cancelling": 0,
    **{op.value: function for op, function in OPERATIONS.items()},
    **{each.__name__: each for each in (enumerate, floor, range, sum, trap)},
    **{fault.name: fault for fault in Fault},
}
