"""The closed sets of words in checked nodes. Each value is the word as rules or keys spell it."""

from enum import StrEnum

# ---------------------------------------------------------------- In values


class Operator(StrEnum):
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"  # rounding down
    DIVIDE_UP = "up"
    MIN = "min"
    MAX = "max"
    CLAMP = "clamp"
    ABS = "abs"
    SIDES = "sides"
    STEP = "step"
    # A count, and a die. Of such dice, ADD changes the bonus, MULTIPLY the count and STEP the die.
    DICE = "of"
    COUNT_OF_DICE = "dice"
    DIE_OF_DICE = "die"
    BONUS_OF_DICE = "bonus"
    DIE = "d"  # of so many sides
    IF = "if"
    # A creature and a trait: the later it was gained, the higher. 0 if it was held from the start.
    RECENCY = "recency"
    COUNT = "count"
    SUM = "sum"
    FACE = "face"
    MATCHES = "matches"
    TOLD = "told"
    AND = "and"
    OR = "or"
    NOT = "not"
    EQUAL = "=="
    LESS = "<"
    AT_MOST = "<="
    MORE = ">"
    AT_LEAST = ">="


COMPARISONS = frozenset(
    {Operator.EQUAL, Operator.LESS, Operator.AT_MOST, Operator.MORE, Operator.AT_LEAST}
)


class Quantifier(StrEnum):
    EVERY = "every"
    ANY = "any"
    FIRST = "first"
    RANDOM = "random"


class WorldValue(StrEnum):
    ROUND = "round"
    SLOT = "slot"
    FIGHTING = "fighting"
    WINNER = "winner"
    GAME = "game"  # the holder of the game's own rules


class Facet(StrEnum):
    """Which of a store's numbers is read."""

    VALUE = "value"
    MAX = "max"
    BASE = "base"


class AttributeName(StrEnum):
    SIDE = "side"
    HOME = "home"
    KIND = "kind"
    PLACE = "place"
    PLAN = "plan"
    AIM = "aim"
    PLAN_SIDE = "plan_side"
    SOURCE = "source"


class ContextKind(StrEnum):
    TAG = "tag"
    FROM = "from"
    DURING = "during"
    CHOSEN = "chosen"
    SINGLE = "single"


# ---------------------------------------------------------------- In statements


class WriteVerb(StrEnum):
    SET = "set"
    ADD = "add"
    TAKE = "take"
    STEP = "step"
    SWAP = "swap"
    RESET = "reset"


class Adjustment(StrEnum):
    BONUS = "bonus"
    BEST = "best"
    WORST = "worst"
    EXPLODE = "explode"
    REROLL = "reroll"
    # Twice the dice, those that rules add too.
    DOUBLE = "double"
    NATURAL = "natural"
    KEEP = "keep"
    DROP = "drop"
    RETHROW = "rethrow"
    # These three change the target number, or the lowest number of a row of the table.
    MOVE = "move"
    LEAST = "least"
    MOST = "most"


# The adjustments that take a selection of faces.
SIFTINGS = (Adjustment.KEEP, Adjustment.DROP, Adjustment.RETHROW)


class ControlKind(StrEnum):
    CANCEL = "cancel"
    TAG = "tag"
    IGNORE = "ignore"


class DirectionKind(StrEnum):
    DICE = "dice"
    ANSWER = "answer"
    PLAY = "play"


class Phase(StrEnum):
    BEFORE = "before"
    AFTER = "after"


# ---------------------------------------------------------------- In declarations


class Timing(StrEnum):
    BEFORE = "before"
    INSTEAD = "instead"
    AFTER = "after"
    ON = "on"
    WHEN = "when"


class Role(StrEnum):
    """The part that a hook's holder has in the event."""

    ACTOR = "actor"
    TARGET = "target"
    ANY = "any"
    GAME = "game"


class ModifierVerb(StrEnum):
    SET = "set"
    ADD = "add"
    STEP = "step"


class BanRole(StrEnum):
    DOING = "doing"
    SUFFERING = "suffering"
    GAINING = "gaining"
    IGNORING = "ignoring"


class LoopEffect(StrEnum):
    NO_TURN = "no turn"
    # Even once it has fallen: the start and end of its turn, or that and its actions.
    TURN = "turn"
    WHOLE_TURN = "whole turn"
    COUNTS_FOR_HOME = "home"
    COUNTS_IF_FALLEN = "fallen"

    @property
    def gives_a_turn(self) -> bool:
        return self in (LoopEffect.TURN, LoopEffect.WHOLE_TURN)


class Sort(StrEnum):
    CREATURE = "creature"
    TRAIT = "trait"
    RULE = "rule"  # held by the game
    TACTICS = "tactics"
    TAG = "tag"
    KIND = "kind"
