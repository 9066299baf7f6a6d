"""Cells that hold a table of integers: counters with keys, and the timers of traits that stack."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from houserule.dsl.model.terms import SYMBOLS, Type
from houserule.interpreter.state.columns import Table

# A counter's key is its value times KEY_CLASSES, plus the place of its type here. So the creature
# with number 2 and the number 2 are two keys.
KEY_TYPES = (Type.NUMBER, Type.CREATURE, Type.TEXT, Type.DIE, Type.SIDE, Type.YES_NO)
KEY_CLASSES = 8


def key_class(type: Type) -> int:
    return KEY_TYPES.index(Type.TEXT if type in SYMBOLS else type)


def key(cell: int, key_class: int) -> int:
    return cell * KEY_CLASSES + key_class


def decode_key(key: int) -> tuple[Type, int]:
    return KEY_TYPES[key % KEY_CLASSES], key // KEY_CLASSES


def pairs(table: Table) -> Iterator[tuple[int, int]]:
    return zip(table[::2], table[1::2], strict=True)


def table_of(entries: Iterable[tuple[int, int]]) -> Table:
    return tuple(each for pair in sorted(entries) for each in pair)


def _place(table: Table, key: int) -> tuple[int, bool]:
    """Where the key is or would go, and whether it is there."""
    at = 2 * bisect_left(range(0, len(table), 2), key, key=table.__getitem__)
    return at, at < len(table) and table[at] == key


def entry(table: Table, key: int, default: int) -> int:
    at, is_there = _place(table, key)
    return table[at + 1] if is_there else default


def with_entry(table: Table, key: int, value: int, default: int) -> Table:
    """Entries that have the default are left out, so that equal tables are equal cells."""
    at, is_there = _place(table, key)
    return table[:at] + (key, value) * (value != default) + table[at + 2 * is_there :]


def counted_down(table: Table) -> Table:
    """Each key is 1 less, but not under 0. Entries that come to share a key are summed."""
    entries: dict[int, int] = {}
    for key, value in pairs(table):
        entries[max(key - 1, 0)] = entries.get(max(key - 1, 0), 0) + value
    return table_of(entries.items())
