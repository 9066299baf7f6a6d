"""The dice of the native solver, as `enumerate.py` has them in Python.

The host gives the ways that a handful can fall as a table: how many there are and the total of
their weights, and for each its sum, its chance and its faces.
"""

from __future__ import annotations

from houserule.interpreter.backends.kernel import External, floats_at, ints_at
from houserule.interpreter.backends.wasm import dice, support
from houserule.interpreter.backends.wasm.memory_map import CELL
from houserule.interpreter.backends.wasm.support import allocate
from houserule.interpreter.odds.kernels import graph, keys

# The sum of the throws that explode further than is followed.
TOO_FAR = -(2**61)
# A total of weights past this is given as 0, since a chance no longer tells its weight.
MOST_EXACT = 2**40

_TABLE_HEAD, _WAY = 2 * CELL, 3 * CELL
_CACHED, _CACHE_ENTRY = 1024, 8
_MOST_THROWS = 1 << 20

cache: int = 0
# The way that each throw of this play falls. Those before `given` led to a meeting.
thrown: int = 0
thrown_count: int = 0
given: int = 0
next_throw: int = 0
# For each throw past the given ones: its table, and then how many branches there were before it.
tables: int = 0
branches: int = 0
is_meeting: bool = False
is_wandering: bool = False
# Whether the throws past the given ones are the options of a choice.
is_choice: bool = False
# If not 0, a list with the index of the way that each of those throws is to fall.
script: int = 0
# The steps of the turns of this play that are over.
spent: int = 0


def outcomes_from_host(
    sides: int, count: int, advantage: int, explodes: bool, with_faces: bool, cut: int
) -> int:
    raise External


def prepare_branching() -> None:
    global cache, thrown, tables
    cache = allocate(CELL * _CACHE_ENTRY * _CACHED)
    thrown, tables = allocate(CELL * _MOST_THROWS), allocate(2 * CELL * _MOST_THROWS)


def forget_outcomes() -> None:
    support.clear(cache, CELL * _CACHE_ENTRY * _CACHED)


def _outcomes(
    sides: int, count: int, advantage: int, explodes: bool, with_faces: bool, cut: int
) -> int:
    sort = 4 * advantage + 2 * explodes + with_faces
    hash = (sides + 1031 * count + 8191 * sort + 131 * cut) * 0x2545F4914F6CDD1D
    entry = ints_at(cache + CELL * _CACHE_ENTRY * ((hash >> 40) & (_CACHED - 1)))
    if (
        not entry[0]
        or entry[1] != sides
        or entry[2] != count
        or entry[3] != sort
        or entry[4] != cut
    ):
        table = outcomes_from_host(sides, count, advantage, explodes, with_faces, cut)
        if table < 0:
            support.stop(support.HOST_FAILED)
        entry[0] = table
        entry[1] = sides
        entry[2] = count
        entry[3] = sort
        entry[4] = cut
    return entry[0]


def branch(
    sides: int, count: int, advantage: int, explodes: bool, with_faces: bool, cut: int
) -> int:
    global next_throw, thrown_count, branches, is_meeting
    if next_throw < thrown_count:
        way = ints_at(thrown)[next_throw]
    else:
        table = _outcomes(sides, count, advantage, explodes, with_faces, cut)
        way = table + _TABLE_HEAD
        if is_wandering:
            way = _at_random(table)
        elif branches >= graph.WORTH_MEETING:
            is_meeting = True
            keys.begin_key(keys.MEETING_KEY)
        elif thrown_count == _MOST_THROWS:
            support.stop(support.HEAP_FULL)
        else:
            if script and thrown_count - given < ints_at(script)[0]:
                way += _WAY * ints_at(script)[2 + thrown_count - given]
            ints_at(tables)[2 * thrown_count] = table
            ints_at(tables)[2 * thrown_count + 1] = branches
            ints_at(thrown)[thrown_count] = way
            thrown_count += 1
            branches *= ints_at(table)[0]
    next_throw += 1
    dice.kept_faces = ints_at(way)[2]
    return ints_at(way)[0]


def choose(count: int) -> int:
    """A choice is all that branches at its node, so each edge from there is an option."""
    global branches, is_choice
    if next_throw < thrown_count or is_wandering:
        return branch(count, 1, 0, False, False, dice.NO_CUT)
    if thrown_count > given:
        branches = graph.WORTH_MEETING
        return branch(count, 1, 0, False, False, dice.NO_CUT)
    face = branch(count, 1, 0, False, False, dice.NO_CUT)
    ints_at(tables)[2 * given + 1] = graph.WORTH_MEETING
    branches, is_choice = graph.WORTH_MEETING, True
    return face


def _at_random(table: int) -> int:
    left = dice.random()
    for way in range(table + _TABLE_HEAD, table + _TABLE_HEAD + _WAY * ints_at(table)[0], _WAY):
        left -= floats_at(way)[1]
        if left < 0.0 and ints_at(way)[0] != TOO_FAR:
            return way
    return table + _TABLE_HEAD


def begin_ways(earlier: int, count: int) -> None:
    global thrown_count, given, branches, is_choice
    support.copy(thrown, earlier, CELL * count)
    thrown_count, given, branches, is_choice = count, count, 1, False


def begin_play() -> None:
    global next_throw, is_meeting, spent
    next_throw, is_meeting, spent = 0, False, 0
    support.reset()


def is_too_far() -> bool:
    return thrown_count > given and ints_at(ints_at(thrown)[thrown_count - 1])[0] == TOO_FAR


def chance_of_way() -> float:
    chance = 1.0
    for at in range(given, thrown_count):
        chance *= floats_at(ints_at(thrown)[at])[1]
    return chance


def total_of_way() -> int:
    found = 1
    for at in range(given, thrown_count):
        found = exact_product(found, ints_at(ints_at(tables)[2 * at])[1])
    return found


def exact_product(one: int, other: int) -> int:
    return one * other if other and one <= MOST_EXACT // other else 0


def next_way() -> bool:
    """Move on to the next way that the throws can fall. False when there is none."""
    global thrown_count, branches
    ways, opened = ints_at(thrown), ints_at(tables)
    while thrown_count > given:
        at = thrown_count - 1
        table = opened[2 * at]
        ways[at] += _WAY
        if ways[at] < table + _TABLE_HEAD + _WAY * ints_at(table)[0]:
            branches = opened[2 * at + 1] * ints_at(table)[0]
            return True
        thrown_count = at
    return False
