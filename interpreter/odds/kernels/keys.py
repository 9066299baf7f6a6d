"""Packs a state into a key of bytes, and back, as `state_key.py` does with tuples."""

from __future__ import annotations

from houserule.interpreter import state
from houserule.interpreter.backends.kernel import Ints, address_of, bytes_at, ints_at, words_at
from houserule.interpreter.backends.wasm import support
from houserule.interpreter.backends.wasm.memory_map import CELL, ROW_COUNT
from houserule.interpreter.backends.wasm.support import (
    LINEUP,
    MOST_ROWS,
    ORDER,
    REGISTERS,
    STRIDE,
    allocate,
)
from houserule.interpreter.odds.kernels import saving
from houserule.interpreter.odds.kernels.saving import GAME, IS_MEASURED

# Lists of the words of a row, each with its length first and then its room.
DROPPABLE: int = 0
ALWAYS_KEPT: int = 0
FIXED: int = 0
WRITTEN: int = 0
EVERY_WORD: int = 0
PLACE_AT: int = 0
GONE_AT: int = 0
READS_SLOT: bool = False

# A key starts with its sort. That of a state goes on with its result plus 2, and then has a byte
# for each creature, which says whether it stands, or that it is UNMET and so is left out.
STATE_KEY, MEETING_KEY, FATES_KEY = range(1, 4)
HEAD = 4

KEY_ROOM = 16 << 20
_MOST_CIRCUMSTANCES = 1_000
# A number from -2 up to here is one byte. Any other is a marker and then 4 or 8 bytes.
_WORD, _UNKNOWN, _WHOLE = 253, 254, 255

key: int = 0
cursor: int = 0
first_rows: int = 0
start_state: int = 0
# Each circumstance has three situations: of the fallen, of the standing, and of the common rows.
# A situation is the list of the words that are kept.
circumstances: int = 0
circumstance_count: int = 0
situations: int = 0


def prepare_keys() -> None:
    global key, first_rows, start_state, circumstances, situations
    key, first_rows = allocate(KEY_ROOM), ints_at(REGISTERS)[ROW_COUNT]
    start_state = saving.new_saved()
    saving.save(start_state)
    circumstances = allocate(CELL * _MOST_CIRCUMSTANCES)
    situations = allocate(3 * _MOST_CIRCUMSTANCES * (STRIDE + 2 * CELL))


def _situation(number: int) -> Ints:
    return ints_at(situations + number * (STRIDE + 2 * CELL))


def _keep(situation: Ints, word: int) -> None:
    situation[2 + situation[0]] = word
    situation[0] += 1


def needed(unknown: int, word: int) -> None:
    _keep(_situation(state.UNKNOWN - unknown), word)
    support.stop(support.RESTART)


def _circumstance(code: int) -> int:
    global circumstance_count
    known = ints_at(circumstances)
    for number in range(circumstance_count):
        if known[number] == code:
            return number
    number = circumstance_count
    if number == _MOST_CIRCUMSTANCES:
        support.stop(support.NO_ROOM)
    known[number] = code
    circumstance_count += 1
    for sort in range(3):
        situation = _situation(3 * number + sort)
        support.copy_list(address_of(situation), ints_at(ALWAYS_KEPT))
        if code & 1 and sort < 2:
            _keep(situation, PLACE_AT)
    return number


# ---------------------------------------------------------------- Packing


def begin_key(sort: int) -> None:
    global cursor
    words_at(key)[0] = sort
    cursor = key + HEAD


def end_key() -> int:
    """Gives its size, filled up with zeros to a whole number of words."""
    ints_at(cursor)[0] = 0
    return (cursor - key + 7) & -8


def note(value: int) -> None:
    global cursor
    if value >= -2 and value < _WORD - 2:
        bytes_at(cursor)[0] = value + 2
        cursor += 1
    elif value <= state.UNKNOWN or (value > 0 and value < 1 << 32):
        bytes_at(cursor)[0] = _WORD if value > 0 else _UNKNOWN
        words_at(cursor + 1)[0] = value if value > 0 else state.UNKNOWN - value
        cursor += 5
    else:
        note_in_full(value)


def note_in_full(value: int) -> None:
    global cursor
    bytes_at(cursor)[0] = _WHOLE
    ints_at(cursor + 1)[0] = value
    cursor += 9


def _make_room(words: int) -> None:
    if cursor + 9 * words > key + KEY_ROOM // 2:
        support.stop(support.HEAP_FULL)


def _note_cells(row: Ints, words: Ints, must_be_known: bool) -> None:
    global cursor
    at = cursor
    for index in range(2, 2 + words[0]):
        value = row[words[index]]
        if value >= -2 and value < _WORD - 2:
            bytes_at(at)[0] = value + 2
            at += 1
            continue
        # What is kept now must have been kept all along.
        if must_be_known and value <= state.UNKNOWN:
            needed(value, words[index])
        cursor = at
        note(value)
        at = cursor
    cursor = at


def note_row(row: int) -> None:
    """An extra is in no state, so it goes by its cells."""
    _make_room(STRIDE)
    is_listed = row < MOST_ROWS * STRIDE or row == GAME
    note(row // STRIDE if is_listed else -1)
    if not is_listed:
        _note_cells(ints_at(row), ints_at(EVERY_WORD), False)


def note_rows(rows: Ints) -> None:
    note(rows[0])
    for at in range(2, 2 + rows[0]):
        note_row(rows[at])


def note_numbers(numbers: Ints) -> None:
    _make_room(numbers[0])
    note(numbers[0])
    for at in range(2, 2 + numbers[0]):
        note(numbers[at])


def note_whole_state() -> None:
    """In the middle of a step, where nothing more can be left out."""
    registers = ints_at(REGISTERS)
    _make_room(STRIDE // CELL * (registers[ROW_COUNT] + saving.common_rows()))
    note(saving.known_round())
    for register in range(state.SLOT, state.UNSORTED + 1):
        note(registers[register])
    note(registers[ROW_COUNT])
    for number in range(1, registers[ROW_COUNT]):
        words = WRITTEN if number < first_rows else EVERY_WORD
        _note_cells(ints_at(number * STRIDE), ints_at(words), False)
    for number in range(saving.common_rows()):
        _note_cells(ints_at(GAME + number * STRIDE), ints_at(WRITTEN), False)


def pack(result: int) -> None:
    global cursor
    registers, goes_on = ints_at(REGISTERS), result == state.UNDECIDED
    rows, unsorted = registers[ROW_COUNT], registers[state.UNSORTED] if goes_on else 0
    circumstance = _circumstance(goes_on + 2 * unsorted + 4 * rows)
    begin_key(STATE_KEY + ((result + 2) << 8) + (circumstance << 20))
    _make_room(STRIDE // CELL * (rows + saving.common_rows()))
    stands = bytes_at(cursor - 1)
    for number in range(1, rows):
        is_unmet = IS_MEASURED and ints_at(number * STRIDE)[GONE_AT] == state.UNMET
        stands[number] = state.UNMET if is_unmet else saving.is_standing(number * STRIDE)
    cursor += rows - 1
    note(saving.known_round())
    note(registers[state.SLOT] if goes_on or READS_SLOT else 0)
    note(registers[state.PHASE])
    for number in range(1, rows):
        row = ints_at(number * STRIDE)
        if number >= first_rows:
            _note_cells(row, ints_at(FIXED), False)
        if stands[number] != state.UNMET:
            _note_cells(row, _situation(3 * circumstance + stands[number]), True)
    for number in range(saving.common_rows()):
        _note_cells(ints_at(GAME + number * STRIDE), _situation(3 * circumstance + 2), True)


# ---------------------------------------------------------------- Unpacking


def result_in(packed: int) -> int:
    return ((words_at(packed)[0] >> 8) & 0xFFF) - 2


def _next() -> int:
    global cursor
    marker = bytes_at(cursor)[0]
    cursor += 1 if marker < _WORD else 9 if marker == _WHOLE else 5
    if marker < _WORD:
        return marker - 2
    return ints_at(cursor - 8)[0] if marker == _WHOLE else words_at(cursor - 4)[0]


def _read_cells(row: Ints, words: Ints) -> None:
    for index in range(2, 2 + words[0]):
        row[words[index]] = _next()


def _read_row(row: Ints, situation: int) -> None:
    droppable = ints_at(DROPPABLE)
    for index in range(2, 2 + droppable[0]):
        row[droppable[index]] = state.UNKNOWN - situation
    _read_cells(row, _situation(situation))


def unpack(packed: int) -> None:
    global cursor
    saving.restore(start_state)
    registers, circumstance = ints_at(REGISTERS), words_at(packed)[0] >> 20
    code, stands = ints_at(circumstances)[circumstance], bytes_at(packed + HEAD - 1)
    rows = code >> 2
    cursor = packed + HEAD + rows - 1
    for register in range(state.ROUND, state.PHASE + 1):
        registers[register] = _next()
    registers[state.WINNER] = state.NO_WINNER
    registers[state.UNSORTED] = (code >> 1) & 1
    registers[ROW_COUNT] = rows
    lineup, order = ints_at(LINEUP), ints_at(ORDER)
    lineup[0] = 0
    order[0] = 0
    for number in range(1, rows):
        row = ints_at(number * STRIDE)
        if number >= first_rows:
            _read_cells(row, ints_at(FIXED))
        if stands[number] != state.UNMET:
            _read_row(row, 3 * circumstance + stands[number])
        if not row[GONE_AT]:
            lineup[2 + lineup[0]] = number * STRIDE
            lineup[0] += 1
        if row[PLACE_AT] > 0:
            at = 2 + order[0]
            while at > 2 and ints_at(order[at - 1])[PLACE_AT] > row[PLACE_AT]:
                order[at] = order[at - 1]
                at -= 1
            order[at] = number * STRIDE
            order[0] += 1
    for number in range(saving.common_rows()):
        _read_row(ints_at(GAME + number * STRIDE), 3 * circumstance + 2)
