"""The types of the IR, and its primitive operations with their signatures."""

from __future__ import annotations

from enum import Enum, IntEnum, StrEnum, auto
from typing import NamedTuple

from houserule.interpreter import state


class Type(StrEnum):
    INT = auto()
    BOOL = auto()
    # A handle of a row: a creature, nobody, a side or the game.
    ROW = auto()
    INTS = auto()
    # It never holds nobody.
    ROWS = auto()
    TABLE = auto()
    # Something that only the host understands, such as a rule. Only effects take one.
    REF = auto()


INT, BOOL, ROW, INTS, ROWS, TABLE, REF = Type
ITEM_OF = {INTS: INT, ROWS: ROW}


class Op(StrEnum):
    """Operands are evaluated from left to right. AND, OR and SELECT stop as soon as they know."""

    ADD = auto()
    SUBTRACT = auto()
    # These two trap if the result is past the limit on numbers.
    MULTIPLY = auto()
    LIMITED = auto()
    # Dividing by 0 gives 0.
    DIVIDE = auto()
    DIVIDE_UP = auto()
    MIN = auto()
    MAX = auto()
    ABS = auto()
    # A ladder, a die, and how many steps.
    STEP = auto()
    BIT_OR = auto()
    BIT_AND = auto()
    EQ = auto()
    NE = auto()
    LT = auto()
    LE = auto()
    GT = auto()
    GE = auto()
    NOT = auto()
    AND = auto()
    OR = auto()
    # Pairs of a test and a value, and then the value for when no test holds.
    SELECT = auto()
    AS_INT = auto()
    # The row of the creature, or the side, that has this number.
    CREATURE = auto()
    SIDE = auto()
    # Everyone in the fight, and everyone who has a slot in the order of the slots. Both change.
    LINEUP = auto()
    ORDER = auto()
    # The number at this index of the scene's policy.
    POLICY = auto()
    LIST = auto()
    COPY = auto()
    LENGTH = auto()
    # By its index from 0, which must be in range.
    ITEM = auto()
    WITHOUT = auto()
    # The first so many items.
    PREFIX = auto()
    CONTAINS = auto()
    # A stable sort. The second list has the same number of keys for each item of the first.
    SORTED = auto()
    # How many different items there are, in a list where equal ones are neighbours.
    DISTINCT = auto()
    # The first times the second, plus the third. The result is known to be in range.
    PACK = auto()
    # See `state/tables.py`.
    ENTRY = auto()
    WITH_ENTRY = auto()
    COUNTED_DOWN = auto()


class Instruction(StrEnum):
    """Changes to the state other than to a cell or a register."""

    # Add an item to a list that a mutable variable holds.
    PUSH = auto()
    # Make a row from a sheet. It has no number until it is enlisted.
    NEW = auto()
    ENLIST = auto()
    DELIST = auto()
    SET_ORDER = auto()
    SET_LINEUP = auto()
    # A creature has paid for an action or a rule, and that is over. Only `usage` listens.
    BEGIN_USE = auto()
    END_USE = auto()
    # Count steps, and trap past the limit.
    SPEND = auto()
    RESET_STEPS = auto()


CHANGES_LINEUP = frozenset({Instruction.ENLIST, Instruction.DELIST, Instruction.SET_LINEUP})


class Register(IntEnum):
    ROUND = state.ROUND
    SLOT = state.SLOT
    PHASE = state.PHASE
    WINNER = state.WINNER
    UNSORTED = state.UNSORTED
    # The symbol of the event that a `cancel NAME` is on its way out to, or 0.
    CANCELLING = auto()


class Fault(Enum):
    """Why a program traps. A `Trap` raises the first and the last two; operations, the rest."""

    DEPTH = auto()
    STEPS = auto()
    NUMBER = auto()
    DICE = auto()
    CREATURES = auto()
    ARRIVALS = auto()
    KEPT_DICE = auto()
    WAITING = auto()


class Decision(StrEnum):
    """What a `Choose` asks for. Its first argument is always who chooses."""

    # Then come the ends of a range, or a list of options, or for a text nothing.
    VALUE = auto()
    # Set the plan columns for a turn's next action. It is given what the last such choice gave.
    DECLARE = auto()
    # The same once the declared action is over, given also how many more the turn has. It gives -1
    # when there is no further action.
    FOLLOW_UP = auto()
    # Between fights: make picks anew, or offer those that have come open.
    RENEW_PICKS = auto()
    TOP_UP_PICKS = auto()


class Point(StrEnum):
    """Where a `Trace` stands. Its value is the method of the handler that hears of it."""

    ROUND = auto()
    STAGE_WON = auto()
    TURN = auto()
    GIVEN_TURN = auto()
    ENTER = auto()
    RESUME = auto()
    LEAVE = auto()
    # These two stand around what a `cancel NAME` may leave with scopes still open.
    MARK = auto()
    UNWIND = auto()
    # A passive rule contributed to a value. The trace returns that value unchanged.
    TOUCH = auto()
    FOLLOW = auto()
    SAY = auto()
    ACTION = auto()
    OPEN_ROLL = auto()
    ADJUST = auto()
    # What the throw that comes next has to reach, and that the next draw picks a target.
    GOAL = auto()
    AIM = auto()
    SIFT = auto()
    SETTLE_ROLL = auto()
    CLOSE_ROLL = auto()
    PLAIN_THROW = auto()
    CHANGE_FIELD = auto()
    OPEN_COUNT = auto()
    OPEN_HOLDING = auto()
    CLOSE_CHANGE = auto()
    RECOUNT = auto()
    LINK = auto()
    REFUSED = auto()
    TURNED = auto()
    SWAPPED = auto()
    BECAME = auto()
    JOINED = auto()
    LEFT = auto()
    CANCEL = auto()
    CANCEL_OUTER = auto()
    FORBIDDEN = auto()
    # A guard has failed, for this reason. The next four say what came of it.
    FAILED = auto()
    STOPPED = auto()
    VOID = auto()
    # The steps of a test.
    REQUIRE = auto()
    EXPECT = auto()
    AT = auto()
    DIRECT = auto()
    FIND = auto()
    TOLD = auto()


TEST_POINTS = frozenset(
    {Point.REQUIRE, Point.EXPECT, Point.AT, Point.DIRECT, Point.FIND, Point.TOLD}
)


class Signature(NamedTuple):
    """With `repeats`, the last operand can come any number of times."""

    operands: tuple[Type, ...]
    result: Type | None
    repeats: bool = False


def _of_lists(*operands: Type | None, result: Type | None) -> list[Signature]:
    """One signature for each sort of list. INTS stands for the list, and None for its item."""
    found = []
    for items, item in ITEM_OF.items():
        meant = {INTS: items, None: item}
        types = tuple(meant.get(each) or each or item for each in operands)
        found.append(Signature(types, meant.get(result, result)))
    return found


def _each(
    ops: tuple[Op | Instruction, ...], signatures: list[Signature]
) -> dict[Op | Instruction, list[Signature]]:
    return dict.fromkeys(ops, signatures)


_UNARY, _BINARY = [Signature((INT,), INT)], [Signature((INT, INT), INT)]
_ORDERING = [Signature((INT, INT), BOOL)]
_EQUALITY = [Signature((each, each), BOOL) for each in (INT, BOOL, ROW)]

# SELECT is left out, since it takes values of any one type.
SIGNATURES: dict[Op | Instruction, list[Signature]] = {
    **_each((Op.ADD, Op.MIN, Op.MAX, Op.BIT_OR), [Signature((INT,), INT, True)]),
    **_each((Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.DIVIDE_UP, Op.BIT_AND), _BINARY),
    **_each((Op.LIMITED, Op.ABS, Op.POLICY), _UNARY),
    **_each((Op.EQ, Op.NE), _EQUALITY),
    **_each((Op.LT, Op.LE, Op.GT, Op.GE), _ORDERING),
    **_each((Op.AND, Op.OR), [Signature((BOOL,), BOOL, True)]),
    **_each((Op.CREATURE, Op.SIDE), [Signature((INT,), ROW)]),
    **_each((Op.LINEUP, Op.ORDER), [Signature((), ROWS)]),
    **_each((Op.WITHOUT, Op.PREFIX), _of_lists(INTS, INT, result=INTS)),
    Op.PACK: [Signature((INT, INT, INT), INT)],
    Op.STEP: [Signature((INTS, INT, INT), INT)],
    Op.NOT: [Signature((BOOL,), BOOL)],
    Op.AS_INT: [Signature((BOOL,), INT)],
    Op.LIST: [Signature((item,), items, True) for items, item in ITEM_OF.items()],
    Op.COPY: _of_lists(INTS, result=INTS),
    Op.LENGTH: [*_of_lists(INTS, result=INT), Signature((TABLE,), INT)],
    Op.ITEM: _of_lists(INTS, INT, result=None),
    Op.CONTAINS: _of_lists(INTS, None, result=BOOL),
    Op.SORTED: [Signature((items, INTS), items) for items in ITEM_OF],
    Op.DISTINCT: [Signature((INTS,), INT)],
    Op.ENTRY: [Signature((TABLE, INT, INT), INT)],
    Op.WITH_ENTRY: [Signature((TABLE, INT, INT, INT), TABLE)],
    Op.COUNTED_DOWN: [Signature((TABLE,), TABLE)],
    Instruction.PUSH: [Signature(pair, None) for pair in ITEM_OF.items()],
    Instruction.NEW: [Signature((REF,), ROW)],
    **_each((Instruction.ENLIST, Instruction.DELIST), [Signature((ROW,), None)]),
    **_each((Instruction.SET_ORDER, Instruction.SET_LINEUP), [Signature((ROWS,), None)]),
    Instruction.BEGIN_USE: [Signature((REF, ROW), None)],
    Instruction.END_USE: [Signature((REF,), None)],
    Instruction.SPEND: [Signature((INT,), None)],
    Instruction.RESET_STEPS: [Signature((), None)],
}
