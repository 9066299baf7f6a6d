"""The compiled rules as kernels see them, and copying the state that they work on."""

from __future__ import annotations

from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.backends.kernel import External, ints_at, shift_right
from houserule.interpreter.backends.wasm.memory_map import CELL, LIST_HEAD, ROW_COUNT, SIDE_COUNT
from houserule.interpreter.backends.wasm.support import (
    LINEUP,
    MOST_ROWS,
    ORDER,
    REGISTERS,
    STRIDE,
    allocate,
    copy,
    copy_list,
)

# The rows of the sides follow that of the game.
GAME: int = 0
HAS_COMMON_ROWS: bool = False
LINEUP_CHANGES: bool = False
FATE_COUNT: int = 0
LAST_ROUND: int = 0
IS_MEASURED: bool = False

# A saved state has the registers, the order and the line-up, and then the rows.
_ORDER_AT = 8 * CELL
_LINEUP_AT = _ORDER_AT + LIST_HEAD + CELL * limits.CREATURES
_ROWS_AT = _LINEUP_AT + LIST_HEAD + CELL * limits.CREATURES


def open_fight() -> int:
    raise External


def advance(last_round: int, one_slot: bool) -> int:
    raise External


def close_fight(winner: int) -> None:
    raise External


def find_winner() -> int:
    raise External


def is_standing(row: int) -> bool:
    raise External


def meets_fate(row: int, fate: int) -> bool:
    raise External


def measure() -> int:
    raise External


def all_rounds() -> int:
    raise External


def score(winner: int, side: int) -> int:
    raise External


def common_rows() -> int:
    return 1 + ints_at(REGISTERS)[SIDE_COUNT] if HAS_COMMON_ROWS else 0


def known_round() -> int:
    """As far as any rule can tell."""
    round = ints_at(REGISTERS)[state.ROUND]
    return round if round < LAST_ROUND else LAST_ROUND


def new_saved() -> int:
    rows = MOST_ROWS if LINEUP_CHANGES else ints_at(REGISTERS)[ROW_COUNT]
    return allocate(_ROWS_AT + STRIDE * (rows + common_rows()))


def save(to: int) -> None:
    common = STRIDE * common_rows()
    copy(to, REGISTERS, _ORDER_AT)
    copy_list(to + _ORDER_AT, ints_at(ORDER))
    copy_list(to + _LINEUP_AT, ints_at(LINEUP))
    copy(to + _ROWS_AT, GAME, common)
    copy(to + _ROWS_AT + common, STRIDE, STRIDE * (ints_at(REGISTERS)[ROW_COUNT] - 1))


def restore(source: int) -> None:
    """The limit on steps is left alone, since the host may be changing it."""
    registers, saved, common = ints_at(REGISTERS), ints_at(source), 0
    registers[state.ROUND] = saved[state.ROUND]
    registers[state.SLOT] = saved[state.SLOT]
    registers[state.PHASE] = saved[state.PHASE]
    registers[state.WINNER] = saved[state.WINNER]
    registers[state.UNSORTED] = saved[state.UNSORTED]
    copy(ORDER, source + _ORDER_AT, LIST_HEAD + CELL * ints_at(source + _ORDER_AT)[0])
    if LINEUP_CHANGES:
        registers[ROW_COUNT] = saved[ROW_COUNT]
        copy_list(LINEUP, ints_at(source + _LINEUP_AT))
    if HAS_COMMON_ROWS:
        common = STRIDE * common_rows()
        copy(GAME, source + _ROWS_AT, common)
    copy(STRIDE, source + _ROWS_AT + common, STRIDE * (saved[ROW_COUNT] - 1))


def mixed(hash: int, address: int, size: int) -> int:
    """The hash, with so many more bytes in it. They are a whole number of words."""
    words = ints_at(address)
    for at in range(size >> 3):
        hash = (hash ^ words[at]) * 0x2545F4914F6CDD1D
        hash ^= shift_right(hash, 29)
    return hash
