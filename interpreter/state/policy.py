"""A policy: how each group of creatures decides, as a list of numbers that compiled code reads.

So one compiled module serves every policy, and a search only has to write new numbers. All zeros
are the game's tactics. The list has a block for each group that decides. A block starts with
whether its choices are solved for, and then has a `Setting` for each of the `Decisions.points`.
The tables of ranks come last.
"""

from __future__ import annotations

from array import array
from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple


class When(IntEnum):
    AS_TACTICS = 0
    NEVER = 1
    # Whatever the `if` of its line says.
    ALWAYS = 2


class Aim(IntEnum):
    AS_TACTICS = 0
    AT_RANDOM = 1
    # By `lead`, then `ranks`, then `tie`, and then as the tactics would.
    RANKED = 2


class Subject(IntEnum):
    """Whom a test reads its gauge of. From NUMBER on, it reads one of the numbers in hand.

    From such a number it takes the other's gauge, or with a gauge under 0 its own, or with 0 none.
    """

    OTHER = 0
    ME = 1
    NUMBER = 2


class Test(NamedTuple):
    """As a test: with a `sign` of 1 that the gauge reaches `cut`, and with -1 that it does not.

    As a key for ranking: those who pass come first. With a `cut` of 0, the highest come first, or
    with a `sign` of -1 the lowest. With a `sign` of 0 it says nothing.
    """

    sign: int = 0
    subject: int = Subject.OTHER
    gauge: int = 0
    cut: int = 0


NO_TEST = Test()
MOST_TESTS = 3
# In place of a rank: the setting does not apply to that group.
BARRED = 1_000


class Setting(NamedTuple):
    """`ranks` has one for each group, and the lowest comes first. Newcomers are group 0.

    Of two lines that can be followed, that with the higher `priority` less its place is taken.
    `option` counts from 1, or from -1 at the end. With 0, the tactics answer.
    """

    when: int = When.AS_TACTICS
    priority: int = 0
    aim: int = Aim.AS_TACTICS
    option: int = 0
    ranks: tuple[int, ...] = ()
    lead: Test = NO_TEST
    tie: Test = NO_TEST
    tests: tuple[Test, ...] = ()


# Where the parts of a setting lie. RANKS has the index of its table, or 0.
WHEN, PRIORITY, AIM, OPTION, RANKS, LEAD = range(6)
SIGN, SUBJECT, GAUGE, CUT = range(TEST_SIZE := len(Test._fields))
TIE = LEAD + TEST_SIZE
TESTS = TIE + TEST_SIZE
SETTING_SIZE = TESTS + MOST_TESTS * TEST_SIZE

BLANK = Setting()
# A block, and the number of a point. A search keeps notes under NO_POINT, which are not encoded.
Key = tuple[int, int]
NO_POINT = -1
# Those that are not blank.
Settings = Mapping[Key, Setting]
# New values for some fields of a setting.
Change = dict[str, Any]


def block_size(points: int) -> int:
    return 1 + points * SETTING_SIZE


def block_of_newcomers(side: int) -> int:
    """Block 0 is nobody's. That of a line-up's own creature is its group, numbered after these."""
    return 1 + 2 * side


def block_of_turncoats(side: int) -> int:
    """For those who have come over to it from another side."""
    return 2 + 2 * side


def encoded(
    settings: Settings, blocks: int, points: int, solved: Collection[int] = ()
) -> Sequence[int]:
    size = block_size(points)
    found = array("q", bytes(8 * blocks * size))
    tables: dict[tuple[int, ...], int] = {(): 0}
    for block in solved:
        found[block * size] = 1
    for (block, point), setting in settings.items():
        if point == NO_POINT:
            continue
        if setting.ranks not in tables:
            tables[setting.ranks] = len(found)
            found.extend(setting.ranks)
        at = block * size + 1 + point * SETTING_SIZE
        numbers = _numbers(setting)
        found[at : at + len(numbers)] = numbers
        found[at + RANKS] = tables[setting.ranks]
    return found


@lru_cache(maxsize=1024)
def _numbers(setting: Setting) -> array[int]:
    tests = (number for test in (setting.lead, setting.tie, *setting.tests) for number in test)
    return array("q", (setting.when, setting.priority, setting.aim, setting.option, 0, *tests))
