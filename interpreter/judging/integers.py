"""Counts the numbers in a trait that say how much, how long or how many."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import chain, islice, product

from attrs import evolve

from houserule.dsl.english.as_written import shape
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook
from houserule.dsl.model.dice import unpacked, written
from houserule.dsl.model.enums import COMPARISONS, Operator, WorldValue
from houserule.interpreter.judging.form import MechanicChange, plain
from houserule.interpreter.judging.partial_evaluation import evaluate, may_hold

_ROUNDS_LOOKED_AT = range(1, 60)
# Far more than any criteria allow.
_MOST_CASES = 64

Case = tuple[tuple[t.Term, ...], t.Term]


def integers(changes: list[MechanicChange]) -> list[str]:
    """Each in words. Changes that add up count as one."""
    totals: dict[Hashable, int] = {}
    found: dict[Hashable, str] = {}
    for change in chain.from_iterable(map(_by_case, changes)):
        if isinstance(change.amount, t.Const) and change.amount.type is t.Type.DICE:
            found[shape(change.amount)] = f"how much ({written(change.amount.value)})"
        elif isinstance(change.amount, t.Const):
            key = change.mechanic, frozenset(map(shape, change.tests)), change.extents
            totals[key] = totals.get(key, 0) + change.amount.value
        elif (
            change.amount
            and change.amount.type in (t.Type.NUMBER, t.Type.DICE)
            and _is_a_number(change.amount)
        ):
            found[shape(change.amount)] = f"how much ({_quoted(change)})"
    found |= {abs(total): f"how much ({abs(total)})" for total in totals.values() if total}
    is_least = set(found) <= {1}
    for change in changes:
        found |= {extent: extent for extent in change.extents}
        limit = change.rule.price.limit if isinstance(change.rule, Hook | Event) else None
        # A limit on uses counts as a number only if the change itself is bigger than 1.
        if limit and isinstance(limit.times, t.Const) and limit.times.value > 1 and not is_least:
            found["uses"] = f"how many times ({limit.times.value})"
        # So do in how many rounds it works, and how many creatures it needs.
        found |= {rounds: rounds for rounds in _rounds(change) if not is_least}
        for count in _head_counts(change) if not is_least else ():
            found["heads"] = f"how many creatures ({count})"
    return list(found.values())


def largest(root: object) -> int:
    """The biggest fixed number or mean of dice, apart from those that are only compared."""
    match root:
        case tuple():
            return max(map(largest, root), default=0)
        case t.Op() if root.operator in COMPARISONS:
            return 0
        case t.Const(type=t.Type.DICE):
            count, sides, bonus = unpacked(root.value)
            return abs(count * (sides + 1) // 2 + bonus)
        case t.Lookup():
            return largest(tuple(row for _, row in root.rows))
        case t.Const() | t.Op() if root.type is t.Type.NUMBER:
            if (value := evaluate(lambda _: None, root)) is not None:
                return abs(value)
    return largest(tuple(vars(root).values())) if isinstance(root, t.Node) else 0


def _is_a_number(amount: t.Term) -> bool:
    """Not if it only hands on what the event in hand came with, or some dice that one has."""
    return any(
        (isinstance(each, t.Const) and each.value != 0)
        or (isinstance(each, t.Read) and each.type is t.Type.NUMBER)
        or (isinstance(each, t.Selection | t.World))
        for each in t.walk(amount)
    )


def _head_counts(change: MechanicChange) -> Iterator[int]:
    for test in t.walk(change.tests):
        match test:
            case t.Op(
                operands=(
                    t.Op(operator=Operator.COUNT, operands=(t.Selection() as among,)),
                    t.Const(value=count),
                )
            ):
                least = count + (test.operator is Operator.MORE)
                yield from [least] * (among.among is t.Type.CREATURES and least > 1)


def _quoted(change: MechanicChange) -> str:
    match change.amount:
        case t.Throw(dice=t.Const(value=dice)):
            return written(dice)
    return f"`{' '.join(change.span.text.split())}`"


def _by_case(change: MechanicChange) -> Iterator[MechanicChange]:
    """An amount that rests on a condition or a table counts as the `if` lines it stands for."""
    if change.amount is None:
        return iter((change,))
    return (
        evolve(change, tests=(*change.tests, *tests), amount=plain(amount))
        for tests, amount in _cases(change.amount)
    )


def _cases(term: t.Term) -> list[Case]:
    match term:
        case t.Op(operator=Operator.IF, operands=(test, then, otherwise)):
            ways = [(test, then), (t.Op(t.Type.YES_NO, Operator.NOT, (test,)), otherwise)]
        case t.Lookup(key=key, rows=rows) if evaluate(lambda _: None, term) is None:
            starts = (t.Const(t.Type.NUMBER, low) for low, _ in rows)
            tests = (t.Op(t.Type.YES_NO, Operator.EQUAL, (key, low)) for low in starts)
            ways = list(zip(tests, (row for _, row in rows), strict=True))
        case t.Throw():
            return [(tests, evolve(term, dice=dice)) for tests, dice in _cases(term.dice)]
        case t.Op():
            mixes = islice(product(*map(_cases, term.operands)), _MOST_CASES)
            return [
                (
                    tuple(test for tests, _ in mix for test in tests),
                    evolve(term, operands=tuple(operand for _, operand in mix)),
                )
                for mix in mixes
            ]
        case _:
            return [((), term)]
    return [((test, *tests), each) for test, way in ways for tests, each in _cases(way)]


def _rounds(change: MechanicChange) -> list[str]:
    def in_round(number: int) -> bool:
        return may_hold(lambda term: number if _is_round(term) else None, change.tests)

    count = sum(map(in_round, _ROUNDS_LOOKED_AT))
    span = min(count, len(_ROUNDS_LOOKED_AT) - count)
    return [f"how long ({span} rounds)"] * (span > 1)


def _is_round(term: t.Term) -> bool:
    return isinstance(term, t.World) and term.name == WorldValue.ROUND
