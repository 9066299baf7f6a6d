"""Fragments of Python, and operations on them that fold whatever is known beforehand."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import NamedTuple

from houserule.dsl.text import limits


class Code(NamedTuple):
    """An expression without effects."""

    text: str
    const: int | None = None
    # Cheap to repeat, and the same whenever it is read: a constant, or a variable set only once.
    stable: bool = False
    # A creature that is known not to be nobody.
    somebody: bool = False
    # For an outcome, the test for each symbol that it can be. For a roll, its parts by name.
    cases: Mapping[int, Code] | None = None
    parts: Mapping[str, Code] | None = None
    # For a creature that is looked up by its number, that number.
    number: Code | None = None

    def __format__(self, spec: str) -> str:
        return self.text

    @property
    def is_cheap(self) -> bool:
        return self.stable or self.text.isidentifier()


def const(value: int) -> Code:
    value = int(value)
    return Code(str(value) if value >= 0 else f"({value})", value, True)


TRUE, FALSE = const(1), const(0)
ONE, ZERO = TRUE, FALSE
NOBODY = Code("NOBODY", None, True)
GAME = Code("GAME", None, True, True)

_COMPARE: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_temporaries = count()


def both(*codes: Code) -> Code:
    if any(code.const == 0 for code in codes):
        return FALSE
    return _joined(" and ", (code for code in codes if code.const is None), TRUE)


def either(*codes: Code) -> Code:
    if any(code.const for code in codes):
        return TRUE
    return _joined(" or ", (code for code in codes if code.const is None), FALSE)


def _joined(word: str, codes: Iterable[Code], empty: Code) -> Code:
    kept = list({code.text: code for code in codes}.values())
    if len(kept) < 2:
        return kept[0] if kept else empty
    return Code(f"({word.join(code.text for code in kept)})")


def negate(code: Code) -> Code:
    return const(not code.const) if code.const is not None else Code(f"(not {code})")


def as_bit(code: Code) -> Code:
    """A yes or no is any true or false value until it is stored, added or compared."""
    return choose(code, ONE, ZERO)


def choose(test: Code, yes: Code, no: Code) -> Code:
    if test.const is not None:
        return yes if test.const else no
    if yes.text == no.text:
        return yes
    return Code(f"({yes} if {test} else {no})", somebody=yes.somebody and no.somebody)


def compare(sign: str, left: Code, right: Code) -> Code:
    if left.const is not None and right.const is not None:
        return const(_COMPARE[sign](left.const, right.const))
    if sign == "==" and left.cases is not None and right.const is not None:
        return left.cases.get(right.const, FALSE)
    if left.text == right.text:
        return const(_COMPARE[sign](0, 0))
    return Code(f"({left} {sign} {right})")


def same(left: Code, right: Code) -> Code:
    """Whether two creatures are one."""
    if left.text == right.text:
        return TRUE
    if NOBODY in (left, right) and (left.somebody or right.somebody):
        return FALSE
    if left.number and right.number:
        return compare("==", left.number, right.number)
    return Code(f"({left} is {right})")


def exists(creature: Code) -> Code:
    if creature.somebody or creature == NOBODY:
        return const(creature.somebody)
    return Code(f"({creature} is not NOBODY)")


def known(creature: Code) -> Code:
    """The same creature, in a place where it has been seen to be somebody."""
    return creature if creature == NOBODY else creature._replace(somebody=True)


def add(*codes: Code) -> Code:
    fixed = sum(code.const for code in codes if code.const is not None)
    rest = [code for code in codes if code.const is None]
    if len(rest) + bool(fixed) < 2:
        return rest[0] if rest else const(fixed)
    tail = f" {'+' if fixed > 0 else '-'} {abs(fixed)}" if fixed else ""
    return Code(f"({' + '.join(code.text for code in rest)}{tail})")


def subtract(left: Code, right: Code) -> Code:
    if right.const is not None:
        return add(left, const(-right.const))
    return Code(f"(-{right})" if left.const == 0 else f"({left} - {right})")


def multiply(left: Code, right: Code) -> Code:
    for factor, other in ((left, right), (right, left)):
        if factor.const in (0, 1):
            return other if factor.const else ZERO
        if factor.const == -1:
            return subtract(ZERO, other)
    known = None if left.const is None or right.const is None else left.const * right.const
    if known is not None and abs(known) <= limits.NUMBER:
        return const(known)
    return Code(f"product({left}, {right})")


def divide(left: Code, right: Code, up: bool) -> Code:
    if up:
        return subtract(ZERO, divide(subtract(ZERO, left), right, up=False))
    if not right.const:
        return Code(f"quotient({left}, {right})")
    return Code(f"({left} // {right})") if left.const is None else const(left.const // right.const)


def twice(code: Code) -> tuple[Code, Code]:
    """For a value that one expression needs twice: its first reading, and any later one."""
    if code.is_cheap:
        return code, code
    name = f"w{next(_temporaries)}"
    return Code(f"({name} := {code})"), Code(name)


def extreme(most: bool, left: Code, right: Code) -> Code:
    if left.const is not None and right.const is not None:
        return const(max(left.const, right.const) if most else min(left.const, right.const))
    (left, left_again), (right, right_again) = twice(left), twice(right)
    return Code(f"({left_again} if {left} {'>' if most else '<'} {right} else {right_again})")


def clamp(code: Code, least: Code | None, most: Code | None) -> Code:
    code = code if most is None else extreme(False, code, most)
    return code if least is None else extreme(True, code, least)


def call(function: str, *arguments: Code) -> Code:
    return Code(f"{function}({', '.join(argument.text for argument in arguments)})")


def tupled(codes: Iterable[Code]) -> Code:
    return Code(f"({''.join(f'{code}, ' for code in codes)})")
