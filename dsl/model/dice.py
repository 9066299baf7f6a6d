"""Dice such as `2d6 + 4` as one integer, which is how stats, fields and line-ups keep them."""

from __future__ import annotations

import re

from houserule.dsl.text import limits

# More than the most dice in a throw, and than the most sides of a die.
RADIX = 1_024
_WRITTEN = re.compile(r"(?:(\d{0,4})d(\d{1,4}))?(?:(?:^|(?=[+-]))([+-]?\d{1,7}))?")


def packed(count: int, sides: int, bonus: int = 0) -> int:
    return (bonus * RADIX + count) * RADIX + sides


def unpacked(dice: int) -> tuple[int, int, int]:
    rest, sides = divmod(dice, RADIX)
    bonus, count = divmod(rest, RADIX)
    return count, sides, bonus


def fits(count: int, sides: int, bonus: int) -> bool:
    is_few = 0 <= count <= limits.DICE_IN_A_THROW and 0 <= sides <= limits.DIE_SIDES
    return is_few and abs(bonus) <= limits.DICE_BONUS


def written(dice: int) -> str:
    count, sides, bonus = unpacked(dice)
    return f"{count}d{sides}{f'{bonus:+}' * bool(bonus)}" if count else str(bonus)


def read(text: str) -> int | None:
    """The reverse of `written`, which also takes spaces and `d6`."""
    found = _WRITTEN.fullmatch("".join(text.lower().split()))
    if not found or not found[0] or (found[2] and not int(found[2])):
        return None
    parts = (int(found[1] or 1), int(found[2])) if found[2] else (0, 0)
    bonus = int(found[3] or 0)
    return packed(*parts, bonus) if fits(*parts, bonus) else None
