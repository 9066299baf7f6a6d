"""What a trap says, whichever back end it comes from."""

from __future__ import annotations

from typing import NoReturn

from houserule.dsl.text import limits
from houserule.interpreter.ir.operations import Fault

MESSAGES = {
    Fault.DEPTH: f"events went more than {limits.EVENT_DEPTH} deep inside one another",
    Fault.STEPS: f"one turn took more than {limits.STEPS_IN_A_TURN:,} steps",
    Fault.NUMBER: f"a number went past {limits.NUMBER:,}",
    Fault.DICE: f"more than {limits.DICE_IN_A_THROW:,} dice were thrown at once",
    Fault.CREATURES: f"there came to be more than {limits.CREATURES:,} creatures",
    Fault.ARRIVALS: f"more than {limits.ARRIVALS:,} creatures came to one fight",
    Fault.WAITING: f"more than {limits.WAITING:,} blocks waited for one event",
    Fault.KEPT_DICE: (
        f"dice were to be kept that are more than {limits.DICE_IN_A_THROW:,}, or have more than "
        f"{limits.DIE_SIDES:,} sides, or more than {limits.DICE_BONUS:,} added"
    ),
}


class RunawayError(Exception):
    """A limit was passed. `Program.guarded` adds the chain of rules that led there."""


class OutOfRoomError(Exception):
    """Native code cannot hold a number or a list, or cannot run here. Python can take over."""


class TableFullError(OutOfRoomError):
    """A module with more room for tables may do."""


def trap(fault: Fault) -> NoReturn:
    raise RunawayError(MESSAGES[fault])
