"""The kernel that printed code calls, for operations that take more than a few instructions."""

from __future__ import annotations

from houserule.dsl.text import limits
from houserule.interpreter.backends.kernel import External, Ints, address_of, ints_at
from houserule.interpreter.backends.wasm.memory_map import (
    CELL,
    LIST_HEAD,
    PAGE,
    ROW_COUNT,
    STEP_LIMIT,
)

# Why the code has stopped, if not for a `Fault`. Those have their own values, from 1.
INTERRUPTED, NO_ROOM, TABLE_FULL, HEAP_FULL, HOST_FAILED, RESTART = range(-1, -7, -1)

# From the memory map.
STRIDE: int = 0
MOST_ROWS: int = 0
MOST_ENTRIES: int = 0
REGISTERS: int = 0
LINEUP: int = 0
ORDER: int = 0
SITES: int = 0
ARENA: int = 0
ARENA_END: int = 0
MOST_MEMORY: int = 0

status: int = 0
# How many sites a trap was inside.
depth: int = 0
steps: int = 0
cancelling: int = 0
arena_top: int = 0
heap_top: int = 0


def halt() -> None:
    raise External


def copy(to: int, source: int, size: int) -> None:
    """Rounds the size up to 16 bytes. It is quicker than `move` for a few rows."""
    raise External


def move(to: int, source: int, size: int) -> None:
    raise External


def clear(address: int, size: int) -> None:
    raise External


def grow_memory(pages: int) -> int:
    """Gives how many there were, or -1 if there can be no more."""
    raise External


def stop(why: int) -> None:
    global status
    status = why
    halt()


def poll() -> None:
    """The host interrupts by making the limit on steps negative, so counting them checks too."""
    if ints_at(REGISTERS)[STEP_LIMIT] < 0:
        stop(INTERRUPTED)


def trap(fault: int, site: int, sites: int) -> None:
    global depth
    poll()
    ints_at(sites)[0] = site
    depth = (sites - SITES) // CELL + 1
    stop(fault)


def reset() -> None:
    """Forget what was under way."""
    global arena_top, cancelling, steps
    arena_top, cancelling, steps = ARENA, 0, 0


def allocate(size: int) -> int:
    """From the heap, which holds what outlasts a call from the host. It is not cleared."""
    global heap_top
    address = heap_top
    heap_top += (size + 15) & -16
    if heap_top > MOST_MEMORY:
        stop(HEAP_FULL)
    # `copy` may go a little past the end.
    if (heap_top + 16) // PAGE != address // PAGE:
        wanted = (heap_top + 16) // PAGE + 1 - grow_memory(0)
        if wanted > 0 and grow_memory(wanted + 64) < 0:
            stop(HEAP_FULL)
    return address


def allocate_cleared(size: int) -> int:
    address = allocate(size)
    clear(address, size)
    return address


# ---------------------------------------------------------------- Numbers


def divide(left: int, right: int) -> int:
    if right == 0:
        return 0
    if right < 0:
        left, right = 0 - left, 0 - right
    return left // right if left >= 0 else 0 - (right - 1 - left) // right


def divide_up(left: int, right: int) -> int:
    return 0 - divide(0 - left, right)


def step(ladder: Ints, sides: int, by: int) -> int:
    rung = sides
    for at in range(ladder[0] if sides else 0):
        if by > 0 and ladder[2 + at] > sides:
            rung, by = ladder[2 + at], by - 1
        elif by < 0 and ladder[1 + ladder[0] - at] < sides:
            rung, by = ladder[1 + ladder[0] - at], by + 1
    return rung


# ---------------------------------------------------------------- Lists


def temporary(size: int) -> int:
    global arena_top
    address = arena_top
    arena_top += (size + 15) & -16
    if arena_top > ARENA_END:
        stop(NO_ROOM)
    return address


def new_list(room: int) -> Ints:
    """As `temporary`, but with one call fewer."""
    global arena_top
    items = ints_at(arena_top)
    arena_top += (LIST_HEAD + CELL * room + 15) & -16
    if arena_top > ARENA_END:
        stop(NO_ROOM)
    items[0] = 0
    items[1] = room
    return items


def with_room(items: Ints, room: int) -> Ints:
    """A copy of as much of the list as fits."""
    new = new_list(room)
    new[0] = items[0] if items[0] < room else room
    copy(address_of(new) + LIST_HEAD, address_of(items) + LIST_HEAD, CELL * new[0])
    return new


def prefix(items: Ints, count: int) -> Ints:
    return with_room(items, count if count < items[0] else items[0])


def without(items: Ints, index: int) -> Ints:
    new = with_room(items, items[0] - 1)
    for at in range(2 + index, 2 + new[0]):
        new[at] = items[at + 1]
    return new


def contains(items: Ints, item: int) -> bool:
    at = 2
    while at < 2 + items[0] and items[at] != item:
        at += 1
    return at < 2 + items[0]


def distinct(items: Ints) -> int:
    found = items[0]
    for at in range(3, 2 + items[0]):
        found -= items[at] == items[at - 1]
    return found


def sort(items: Ints, keys: Ints) -> Ints:
    """By insertion, since most lists are short and nearly sorted. It sorts the indices."""
    count = items[0]
    new = new_list(count)
    new[0] = count
    width = keys[0] // count if count else 0
    for index in range(count):
        at, own = 2 + index, 2 + index * width
        while at > 2:
            other, part = 2 + new[at - 1] * width, 0
            while part < width - 1 and keys[other + part] == keys[own + part]:
                part += 1
            if keys[other + part] <= keys[own + part]:
                break
            new[at] = new[at - 1]
            at -= 1
        new[at] = index
    for at in range(2, 2 + count):
        new[at] = items[2 + new[at]]
    return new


# ---------------------------------------------------------------- Tables, in their rows


def entry(table: Ints, key: int, default: int) -> int:
    for at in range(1, 1 + 2 * table[0], 2):
        if table[at] == key:
            return table[at + 1]
    return default


def set_entry(table: Ints, key: int, value: int, default: int) -> None:
    at, end = 1, 1 + 2 * table[0]
    while at < end and table[at] < key:
        at += 2
    is_there = at < end and table[at] == key
    if is_there and value == default:
        _remove_entry(table, at)
    elif is_there:
        table[at + 1] = value
    elif value != default:
        if table[0] == MOST_ENTRIES:
            stop(TABLE_FULL)
        for later in range(end - 1, at - 1, -1):
            table[later + 2] = table[later]
        table[at] = key
        table[at + 1] = value
        table[0] += 1


def _remove_entry(table: Ints, at: int) -> None:
    """What is unused stays 0, so that equal tables have equal words."""
    table[0] -= 1
    end = 1 + 2 * table[0]
    for later in range(at, end):
        table[later] = table[later + 2]
    table[end] = 0
    table[end + 1] = 0


def count_down(table: Ints) -> None:
    for at in range(1, 1 + 2 * table[0], 2):
        table[at] -= table[at] > 0
    if table[0] > 1 and table[3] == 0:
        table[2] += table[4]
        _remove_entry(table, 3)


def set_table(table: Ints, source: Ints) -> None:
    for at in range(1 + 2 * (table[0] if table[0] > source[0] else source[0])):
        table[at] = source[at]


# ---------------------------------------------------------------- The line-up


def next_row() -> int:
    count = ints_at(REGISTERS)[ROW_COUNT]
    if count >= MOST_ROWS and count <= limits.ARRIVALS:
        stop(NO_ROOM)
    return count * STRIDE if count < MOST_ROWS else temporary(STRIDE)


def enlist(row: Ints) -> None:
    lineup, registers = ints_at(LINEUP), ints_at(REGISTERS)
    row[0] = registers[ROW_COUNT]
    registers[ROW_COUNT] += 1
    lineup[2 + lineup[0]] = address_of(row)
    lineup[0] += 1


def delist(row: int) -> None:
    lineup, kept = ints_at(LINEUP), 2
    for at in range(2, 2 + lineup[0]):
        lineup[kept] = lineup[at]
        kept += lineup[at] != row
    lineup[0] = kept - 2


def copy_list(to: int, items: Ints) -> None:
    copy(to, address_of(items), LIST_HEAD + CELL * items[0])
