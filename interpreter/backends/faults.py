"""What a trap says, whichever back end it comes from."""

from __future__ import annotations

from typing import NoReturn

from houserule.dsl.text import limits
from houserule.interpreter.ir.operations import Fault

_MESSAGES = {
    Fault.DEPTH: f"events went more than {limits.EVENT_DEPTH} deep inside one another",
    Fault.STEPS: f"one turn took more than {limits.STEPS_IN_A_TURN:,} steps",
    Fault.NUMBER: f"a number went past {limits.NUMBER:,}",
    Fault.DICE: f"more than {limits.DICE_IN_A_THROW:,} dice were thrown at once",
    Fault.CREATURES: f"there came to be more than {limits.CREATURES:,} creatures",
}


class RunawayError(Exception):
    """A limit was passed. `Program.guarded` adds the chain of rules that led there."""


def trap(fault: Fault) -> NoReturn:
    raise RunawayError(_MESSAGES[fault])
