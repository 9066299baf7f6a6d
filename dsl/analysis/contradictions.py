"""Whether some tests can all be true at once, going by what they ask of the holder.

Each number of the holder's that is compared with constants is tried at and beside them, within its
bounds, and each trait as held and as not. Whatever else a test asks may be true or false. So the
answer is no only where that is certain.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from math import prod

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.model.enums import Facet, Operator

_MOST_TRIES = 2_000
_COMPARISONS: dict[Operator, Callable[[int, int], bool]] = {
    Operator.EQUAL: operator.eq,
    Operator.LESS: operator.lt,
    Operator.AT_MOST: operator.le,
    Operator.MORE: operator.gt,
    Operator.AT_LEAST: operator.ge,
}
# A test, and the local that stands for the holder in it.
_Asked = tuple[t.Term, str]


def can_hold(ruleset: Ruleset, tests: Sequence[t.Term]) -> bool:
    tried: dict[str, set[int]] = {}
    for term, me in (atom for test in tests for atom in _atoms(ruleset, test, "me")):
        if trait := _trait(term, me):
            tried[trait] = {0, 1}
        elif compared := _compared(term, me):
            store, number, _ = compared
            tried.setdefault(store, set()).update(_near(ruleset, store, number))
    if not tried or prod(map(len, tried.values())) > _MOST_TRIES:
        return True
    worlds = (dict(zip(tried, values, strict=True)) for values in product(*tried.values()))
    return any(all(_truth(ruleset, test, "me", w) is not False for test in tests) for w in worlds)


def _parts(ruleset: Ruleset, term: t.Term, me: str) -> list[_Asked]:
    if isinstance(term, t.Op) and term.operator in (Operator.AND, Operator.OR, Operator.NOT):
        return [(each, me) for each in term.operands]
    if isinstance(term, t.Fits) and t.is_local(term.who, me) and term.adjective in ruleset.states:
        return [(ruleset.states[term.adjective].test, "it")]
    return []


def _atoms(ruleset: Ruleset, term: t.Term, me: str) -> Iterator[_Asked]:
    parts = _parts(ruleset, term, me)
    yield from (
        (atom for part in parts for atom in _atoms(ruleset, *part)) if parts else [(term, me)]
    )


def _trait(term: t.Term, me: str) -> str:
    match term:
        case t.Holds(who=who, trait=t.Symbol(name=name)) if t.is_local(who, me):
            return f"holds {name}"
    return ""


def _compared(term: t.Term, me: str) -> tuple[str, int, bool] | None:
    """The store, the constant, and whether the store stands first."""
    if isinstance(term, t.Op) and term.operator in _COMPARISONS:
        for is_first, (one, other) in ((True, term.operands), (False, term.operands[::-1])):
            is_own = isinstance(one, t.Read) and t.is_local(one.who, me) and one.key is None
            is_plain = one.type is t.Type.NUMBER and getattr(one, "part", None) == Facet.VALUE
            if isinstance(one, t.Read) and isinstance(other, t.Const) and is_own and is_plain:
                return one.store, other.value, is_first
    return None


def _near(ruleset: Ruleset, key: str, number: int) -> set[int]:
    store = ruleset.stores[key]
    least, most = (b.value if isinstance(b, t.Const) else None for b in (store.least, store.most))
    if store.is_pool:
        least, most = 0, None if most is None else max(most, 0)
    found = {number - 1, number, number + 1}
    found = found if most is None else {min(each, most) for each in found}
    return found if least is None else {max(each, least) for each in found}


def _truth(ruleset: Ruleset, term: t.Term, me: str, world: Mapping[str, int]) -> bool | None:
    """None if it may be either."""
    if trait := _trait(term, me):
        return bool(world[trait])
    if isinstance(term, t.Op) and (compared := _compared(term, me)):
        store, number, is_first = compared
        sides = (world[store], number) if is_first else (number, world[store])
        return _COMPARISONS[term.operator](*sides)
    found = [_truth(ruleset, *part, world) for part in _parts(ruleset, term, me)]
    if not isinstance(term, t.Op):
        return found[0] if found else None
    if term.operator == Operator.NOT:
        return None if found[0] is None else not found[0]
    decisive = term.operator == Operator.OR
    return decisive if decisive in found else None if None in found or not found else not decisive
