"""Builds the chain of a fight in WebAssembly, as `python_chain.py` does in Python.

Each node has a record in the heap: a few 32-bit fields, and then its key. A hash table leads from
keys to records. The edges lie in the heap too, so `targets` and `chances` of `graph.py` are all of
memory.
"""

from __future__ import annotations

from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.backends.kernel import (
    Ints,
    address_of,
    bytes_at,
    floats_at,
    ints_at,
    shift_right,
    words_at,
)
from houserule.interpreter.backends.wasm import dice, support
from houserule.interpreter.backends.wasm.memory_map import CELL
from houserule.interpreter.backends.wasm.support import (
    REGISTERS,
    STRIDE,
    allocate,
    allocate_cleared,
    copy,
)
from houserule.interpreter.odds.kernels import branching, graph, keys, saving
from houserule.interpreter.odds.kernels.saving import FATE_COUNT, IS_MEASURED

# The fields of a record. A meeting has the state that it comes from, and after its key the throws.
NUMBER, KEY_SIZE, EDGE, ORIGIN, THROW_COUNT = range(5)
KEY_AT = 24

_MOST_WAYS = 1 << 21

is_under_way: bool = False
creatures: int = 0
plays: int = 0
count: int = 0
room: int = 0
unplayed_count: int = 0
# Arrays with an item for each node. `wholes` has the total of the weights of its edges.
records: int = 0
first: int = 0
last: int = 0
kinds: int = 0
reach: int = 0
wholes: int = 0
table: int = 0
table_mask: int = 0
# The state that plays start from, and the edges of the node in hand.
base: int = 0
ways: int = 0
heap_mark: int = 0
# How far `explore`, or `wander`, has got.
position: int = 0
wandered: int = 0
wander_key: int = 0
has_wander_key: bool = False
wander_visits: int = 0


def prepare_chain(under_way: bool, size: int) -> None:
    global is_under_way, creatures, base, ways, wholes, wander_key, wander_visits, heap_mark
    keys.prepare_keys()
    branching.prepare_branching()
    is_under_way, creatures, base = under_way, size, saving.new_saved()
    ways, wholes = allocate(2 * CELL * _MOST_WAYS), allocate(CELL * graph.MOST_IN_FRACTIONS)
    wander_key = allocate(keys.KEY_ROOM)
    wander_visits = allocate(CELL * (1 + 3 * graph.MOST_WANDERED))
    heap_mark = support.heap_top
    start_over()


def start_over() -> None:
    global count, room, unplayed_count, table_mask, position, has_wander_key
    support.heap_top = heap_mark
    branching.forget_outcomes()
    count, room, unplayed_count, table_mask, position, has_wander_key = 0, 0, 0, 0, 0, False
    _new_node(graph.UNPLAYED, allocate_cleared(KEY_AT))
    _new_node(0, allocate_cleared(KEY_AT))
    floats_at(reach)[graph.START] = 1.0


def _grown(array: int) -> int:
    new = allocate(CELL * room)
    support.move(new, array, CELL * count)
    return new


def _grow() -> None:
    """The table is never more than half full. Half of a hash is in it, so no key is read again."""
    global room, records, first, last, kinds, reach, table, table_mask
    old, old_size = ints_at(table), 2 * room
    room = 4 * room if room and room < 1 << 18 else 2 * room if room else 1024
    records, first, last = _grown(records), _grown(first), _grown(last)
    kinds, reach = _grown(kinds), _grown(reach)
    table, table_mask = allocate_cleared(2 * CELL * room), 2 * room - 1
    new = ints_at(table)
    for index in range(old_size):
        if old[index]:
            at = shift_right(old[index], 32) & table_mask
            while new[at]:
                at = (at + 1) & table_mask
            new[at] = old[index]


def _new_node(kind: int, record: int) -> None:
    global count, unplayed_count
    if count == room:
        _grow()
    words_at(record)[NUMBER] = count
    ints_at(records)[count] = record
    ints_at(first)[count] = 0
    ints_at(last)[count] = 0
    ints_at(kinds)[count] = kind
    floats_at(reach)[count] = 0.0
    count += 1
    unplayed_count += (kind & graph.UNPLAYED) != 0


def _find(kind: int, origin: int) -> int:
    """The record for the key that has just been packed. A new one is of that kind."""
    size, key = keys.end_key(), ints_at(keys.key)
    tag = shift_right(saving.mixed(size, keys.key, size) * 0x2545F4914F6CDD1D, 32)
    slots, at = ints_at(table), tag & table_mask
    while slots[at]:
        record = slots[at] & 0xFFFFFFFF
        if shift_right(slots[at], 32) == tag and words_at(record)[KEY_SIZE] == size:
            other, word = ints_at(record + KEY_AT), 0
            while word < size >> 3 and other[word] == key[word]:
                word += 1
            if word == size >> 3:
                return record
        at = (at + 1) & table_mask
    throws = branching.thrown_count if origin else 0
    record = allocate(KEY_AT + size + CELL * throws)
    copy(record + KEY_AT, keys.key, size)
    copy(record + KEY_AT + size, branching.thrown, CELL * throws)
    fields = words_at(record)
    fields[KEY_SIZE] = size
    fields[ORIGIN] = origin
    fields[THROW_COUNT] = throws
    slots[at] = tag << 32 | record
    _new_node(kind, record)
    return record


# ---------------------------------------------------------------- Playing


def _play(packed: int) -> int:
    """Play one step from the state in `base`, and pack what it leads to. Gives that node's kind.

    `packed` is the key of that state, or 0 for the start.
    """
    saving.restore(base)
    branching.begin_play()
    is_aftermath = packed and keys.result_in(packed) != state.UNDECIDED
    result = 0
    if is_aftermath:
        saving.close_fight(keys.result_in(packed))
    elif packed:
        result = saving.advance(limits.ROUNDS, True)
    else:
        result = saving.find_winner() if is_under_way else saving.open_fight()
    if branching.is_meeting:
        keys.note_whole_state()
        return graph.UNPLAYED | (graph.AFTERMATH if is_aftermath else 0)
    if is_aftermath:
        keys.begin_key(keys.FATES_KEY)
        for number in range(1, creatures + 1):
            for fate in range(FATE_COUNT):
                keys.note(saving.meets_fate(number * STRIDE, fate) - 2)
        if IS_MEASURED:
            keys.note_in_full(saving.measure())
        return graph.FATES
    return _pack(result)


def _pack(result: int) -> int:
    keys.pack(result)
    if result != state.UNDECIDED:
        return graph.ending(result)
    return (
        graph.UNPLAYED
        | graph.STATE
        | (0 if ints_at(REGISTERS)[state.SLOT] else graph.BETWEEN_ROUNDS)
    )


def _cost() -> int:
    return 1 + (branching.spent + support.steps) // graph.STEPS_IN_A_PLAY


def _set_base(packed: int) -> None:
    if packed:
        keys.unpack(packed)
    else:
        saving.restore(keys.start_state)
    saving.save(base)


def _begin_at(node: int) -> int:
    """Get ready to play on from it. Gives the record of the state that its step starts from."""
    own = ints_at(records)[node]
    origin = words_at(own)[ORIGIN] if words_at(own)[ORIGIN] else own
    _set_base(_key_in(origin))
    branching.begin_ways(own + KEY_AT + words_at(own)[KEY_SIZE], words_at(own)[THROW_COUNT])
    return origin


def _key_in(record: int) -> int:
    return record + KEY_AT if words_at(record)[NUMBER] else 0


def follow(node: int, script: Ints) -> int:
    """As `Chain.follow`. The length of the script becomes the number of throws."""
    origin = _begin_at(node)
    branching.script = address_of(script)
    kind = _play(_key_in(origin))
    branching.script = 0
    script[0] = branching.thrown_count - branching.given
    return words_at(_find(kind, origin if branching.is_meeting else 0))[NUMBER]


def _expand(node: int, most_plays: int) -> None:
    global plays
    origin = _begin_at(node)
    packed = _key_in(origin)
    targets, chances, size, whole = ints_at(ways), floats_at(ways), 0, 1
    while True:
        support.poll()
        record, cost = ints_at(records)[graph.UNKNOWN], 1
        if not branching.is_too_far():
            kind = _play(packed)
            record, cost = _find(kind, origin if branching.is_meeting else 0), _cost()
        plays += cost
        if plays > most_plays or size == 2 * _MOST_WAYS:
            support.stop(support.HEAP_FULL)
        fields = words_at(record)
        edge = fields[EDGE] & -2
        if edge >= size or targets[edge] != fields[NUMBER]:
            edge, size = size, size + 2
            fields[EDGE] = edge
            targets[edge] = fields[NUMBER]
            chances[edge + 1] = 0.0
        chances[edge + 1] += branching.chance_of_way()
        if count <= graph.MOST_IN_FRACTIONS:
            whole = _common_multiple(whole, branching.total_of_way())
        if not branching.next_way():
            break
    for edge in range(0, size, 2):
        floats_at(reach)[targets[edge]] += floats_at(reach)[node] * chances[edge + 1]
    _set_edges(node, size, whole)
    ints_at(kinds)[node] |= graph.CHOICE if branching.is_choice else 0


def _set_edges(node: int, size: int, whole: int) -> None:
    global unplayed_count
    edges, kind = allocate(CELL * size), ints_at(kinds)[node]
    copy(edges, ways, CELL * size)
    ints_at(first)[node] = edges // CELL
    ints_at(last)[node] = edges // CELL + size
    unplayed_count -= (kind & graph.UNPLAYED) != 0
    ints_at(kinds)[node] = graph.once_played(kind)
    if node < graph.MOST_IN_FRACTIONS:
        ints_at(wholes)[node] = whole


def _common_multiple(one: int, other: int) -> int:
    divisor, rest = one, other
    while rest:
        divisor, rest = rest, divisor % rest
    return branching.exact_product(one // divisor, other) if divisor else 0


def explore(least: float, until: int, most_plays: int) -> bool:
    """Go on through the nodes, from `position`, until there have been so many plays."""
    global position
    while position < count and plays < until:
        kind = ints_at(kinds)[position]
        if kind & graph.UNPLAYED and (
            kind & graph.AFTERMATH or floats_at(reach)[position] >= least
        ):
            _expand(position, most_plays)
        position += 1
    return position == count


def add_draws(nodes: Ints, size: int) -> None:
    """Put in place of each state the node where the fight is a draw there."""
    for at in range(size):
        support.poll()
        keys.unpack(ints_at(records)[nodes[at]] + KEY_AT)
        nodes[at] = words_at(_find(_pack(state.NO_WINNER), 0))[NUMBER]


def call_off(node: int, ending: int) -> None:
    ints_at(ways)[0] = ending
    floats_at(ways)[1] = 1.0
    _set_edges(node, 2, 1)
    ints_at(kinds)[node] = graph.STATE | graph.STALEMATE


def begin_wandering() -> None:
    global wandered, has_wander_key
    ints_at(wander_visits)[0] = 0
    dice.seed(words_at(wander_visits), 1)
    wandered, has_wander_key = 0, False
    branching.is_wandering = True


def wander(steps: int) -> None:
    """After their count, each visit has a hash of a state, its kind, and a hash of who stands."""
    global wandered, has_wander_key
    visits = ints_at(wander_visits)
    while wandered < steps:
        support.poll()
        wandered += 1
        packed = wander_key if has_wander_key else 0
        _set_base(packed)
        branching.begin_ways(0, 0)
        kind = _play(packed)
        wandered += _cost() - 1
        has_wander_key = kind != graph.FATES
        if has_wander_key:
            size, at, stands = keys.end_key(), 1 + 3 * visits[0], 0
            copy(wander_key, keys.key, size)
            for number in range(creatures):
                stands = stands * 0x2545F4914F6CDD1D + bytes_at(keys.key + keys.HEAD)[number] + 1
            visits[at] = saving.mixed(size, keys.key, size)
            visits[at + 1] = kind
            visits[at + 2] = stands
            visits[0] += 1
    branching.is_wandering = False
