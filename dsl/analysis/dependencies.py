"""What a value rests on: the stored things that can change it, followed through stats and states.

The search for cycles uses this to find stats that rest on themselves. The compiler uses it to know
which writes can turn a `when` true, or lower a pool's maximum.

Becoming another kind changes bases and traits wholesale, so it has no name here: it counts as a
change to everything.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import assert_never

from attrs import frozen

from houserule.dsl.analysis.effects import Reading, readings
from houserule.dsl.model.declarations import Ban, Modifier, Ruleset
from houserule.dsl.model.enums import AttributeName, BanRole, Facet, Quantifier, Sort
from houserule.dsl.model.terms import (
    IT,
    NOBODY,
    Able,
    Attribute,
    Fits,
    Holds,
    Latest,
    Read,
    Selection,
    Symbol,
    Type,
    World,
    is_local,
)

# Something that is worked out afresh at each reading: ("stat", key), ("base", key),
# ("state", name), or ("active", trait): whether a trait's rules are switched on.
Derived = tuple[str, str]
# Stored things that are not a ruleset's own. No ruleset can spell these names.
SIDES, LINEUP, CLOCK, ANY_TRAIT = "(sides)", "(line-up)", "(clock)", "(any trait)"
# A change that one creature makes to others' stats rests on who is there and standing.
_ANYONE_STANDING = Selection(
    Type.YES_NO, Quantifier.ANY, Type.CREATURES, Fits(Type.YES_NO, IT, "standing", NOBODY)
)


@frozen
class Inputs:
    """`names` are the keys of stores, "base X", "holds X", "source X", and the constants above."""

    names: frozenset[str]
    # Whether all of them belong to the one creature that is asked.
    own: bool


def terms_of(rule: Modifier | Ban) -> object:
    """What says whether a rule applies, and how much it changes."""
    return rule.condition, (rule.value, rule.store_key) if isinstance(rule, Modifier) else None


class Dependencies:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._known: dict[Derived, Inputs] = {}
        self._searching: dict[Derived, bool] = {}
        self._changers: dict[Derived, list[Modifier | Ban]] = {}
        for rule in ruleset.rules:
            if isinstance(rule, Modifier):
                self._changers.setdefault(("stat", rule.store), []).append(rule)
            elif isinstance(rule, Ban) and rule.role == BanRole.IGNORING:
                for name in rule.names:
                    self._changers.setdefault(("active", name), []).append(rule)
        self._bases: dict[str, dict[int, object]] = {}
        for bundle in ruleset.of_sort(Sort.CREATURE):
            for key, base in bundle.bases:
                self._bases.setdefault(key, {})[id(base)] = base

    def changers(self, derived: Derived) -> list[Modifier | Ban]:
        return self._changers.get(derived, [])

    def formula(self, derived: Derived) -> tuple[object, ...]:
        """All the terms that go into working it out."""
        sort, name = derived
        if sort == "state":
            return (self._ruleset.states[name].test,)
        if sort == "base":
            return (self._ruleset.stores[name].base, *self._bases.get(name, {}).values())
        changers = self.changers(derived)
        if sort == "active":
            return tuple(map(terms_of, changers))
        auras = [rule.others for rule in changers if isinstance(rule, Modifier) and rule.others]
        store = self._ruleset.stores[name]
        return (
            store.least,
            store.most,
            *map(terms_of, changers),
            *((_ANYONE_STANDING, others) for others in auras),
        )

    def rests_on(self, derived: Derived) -> Iterator[Derived]:
        """What it reads directly, once for each reading."""
        yield from self.derived_in(self.formula(derived))
        if derived[0] == "stat":
            yield "base", derived[1]
            yield from (("active", rule.owner) for rule in self.changers(derived))

    def derived_in(self, root: object) -> Iterator[Derived]:
        for term in readings(root):
            if isinstance(term, Fits) and term.adjective in self._ruleset.states:
                yield "state", term.adjective
            elif isinstance(term, Read) and term.part == Facet.BASE:
                yield "base", term.store
            elif isinstance(term, Read) and self._is_worked_out(term):
                yield "stat", term.store

    def searches(self, root: object) -> bool:
        """Whether working this out goes through creatures, traits or faces, one by one."""
        if any(isinstance(term, Selection) for term in readings(root)):
            return True
        return any(map(self._searches, set(self.derived_in(root))))

    def _searches(self, derived: Derived) -> bool:
        if derived not in self._searching:
            below = any(map(self._searches, set(self.rests_on(derived))))
            self._searching[derived] = below or self.searches(self.formula(derived))
        return self._searching[derived]

    def _is_worked_out(self, read: Read) -> bool:
        """A pool with keys is held to its maximum as it is read."""
        store = self._ruleset.stores[read.store]
        return not self._is_stored(read) or (store.is_keyed and store.is_derived)

    def _is_stored(self, read: Read) -> bool:
        return read.part == Facet.VALUE and self._ruleset.stores[read.store].is_stored

    def of_derived(self, derived: Derived) -> Inputs:
        if derived not in self._known:
            asked = "it" if derived[0] == "state" else "me"
            inputs = self._direct(self.formula(derived), asked)
            names = {f"holds {rule.owner}" for rule in self.changers(derived)}
            names |= {f"base {derived[1]}"} if derived[0] == "base" else set()
            self._known[derived] = self._joined(inputs, names, self.rests_on(derived))
        return self._known[derived]

    def of(self, root: object) -> Inputs:
        return self._joined(self._direct(root, "me"), set(), self.derived_in(root))

    def of_trait(self, trait: str) -> frozenset[str]:
        """What gaining or losing a trait changes."""
        implied, stores = self._ruleset.implied(trait), self._ruleset.stores_of
        keys = (store.key for name in implied for store in stores.get(name, ()))
        return frozenset((ANY_TRAIT, *(f"holds {name}" for name in implied), *keys))

    def affected(self, names: frozenset[str]) -> Inputs:
        """These names, and each pool that a change to them can trim, directly or through others.

        `own` is whether only the pools of the creature that changed can be trimmed.
        """
        found, waiting, own = set(names), list(names), True
        while waiting:
            for key in self._pools_resting_on.get(waiting.pop(), ()):
                own = own and self.of_derived(("stat", key)).own
                if key not in found:
                    found.add(key)
                    waiting.append(key)
        return Inputs(frozenset(found), own)

    @cached_property
    def pools_are_own(self) -> bool:
        """Whether no change to one creature can trim another's pools."""
        return self.affected(frozenset(self._pools_resting_on)).own

    @cached_property
    def _pools_resting_on(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for pool in (store for store in self._ruleset.stores.values() if store.is_pool):
            for name in self.of_derived(("stat", pool.key)).names:
                found.setdefault(name, []).append(pool.key)
        return found

    def _joined(self, direct: Inputs, names: set[str], others: Iterator[Derived]) -> Inputs:
        parts = [direct, *map(self.of_derived, set(others))]
        return Inputs(frozenset(names).union(*(p.names for p in parts)), all(p.own for p in parts))

    def _direct(self, root: object, asked: str) -> Inputs:
        """`asked` is the local that stands for the creature of which this is worked out."""
        found = list(readings(root))
        names = frozenset(name for term in found for name in self._names(term))
        return Inputs(names, all(self._is_own(term, asked) for term in found))

    def _names(self, term: Reading) -> tuple[str, ...]:
        """What one reading rests on, apart from the stats and states that it reads."""
        match term:
            case Read():
                if not self._is_stored(term):
                    return ()
                return (term.store, SIDES) if self._is_shared(term) else (term.store,)
            case Holds():
                return (
                    f"holds {term.trait.name}" if isinstance(term.trait, Symbol) else ANY_TRAIT,
                )
            case Selection():
                return (LINEUP, ANY_TRAIT) if term.traits else (LINEUP,)
            case Fits(adjective="arriving"):
                return SIDES, LINEUP, CLOCK
            case Fits():
                return SIDES, LINEUP
            case Attribute(name=AttributeName.SOURCE):
                return SIDES, LINEUP, CLOCK, f"holds {term.trait}", f"source {term.trait}"
            case Attribute():
                return SIDES, LINEUP, CLOCK
            case World() | Latest():
                return (CLOCK,)
            case Able():
                raise AssertionError("The checker allows no `can` in a stat, a state or a `when`.")
            case _:
                assert_never(term)

    def _is_own(self, term: Reading, asked: str) -> bool:
        match term:
            case Read():
                return is_local(term.who, asked) and not self._is_shared(term)
            case Holds() | Fits() | Attribute() | Latest():
                # Outside a selection, the viewer of an adjective is whoever asks, or nobody.
                return is_local(term.who, asked)
            case World():
                return True
            case Selection() | Able():
                return False
            case _:
                assert_never(term)

    def _is_shared(self, read: Read) -> bool:
        return "shared" in self._ruleset.stores[read.store].flags
