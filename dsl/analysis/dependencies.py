"""What a value rests on: the stored things that can change it, followed through stats and states.

The checker uses this to find stats that rest on themselves. The compiler uses it to know which
writes can turn a `when` true, or lower a pool's maximum.
"""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from houserule.dsl.model.declarations import Ban, Modifier, Ruleset
from houserule.dsl.model.terms import (
    IT,
    NOBODY,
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
    walk,
)

# Something that is worked out afresh at each reading: ("stat", key), ("base", key),
# ("state", name), or ("active", trait): whether a trait's rules are switched on.
Derived = tuple[str, str]
# Stored things that are not a ruleset's own. No ruleset can spell these names.
SIDES, LINEUP, CLOCK, ANY_TRAIT = "(sides)", "(line-up)", "(clock)", "(any trait)"


@frozen
class Inputs:
    """`names` are the keys of stores, "base X" and "holds X", and the four constants above."""

    names: frozenset[str]
    # Whether all of them belong to the one creature that is asked.
    own: bool


class Dependencies:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._known: dict[Derived, Inputs] = {}
        self._searching: dict[Derived, bool] = {}
        self._changers: dict[Derived, list[Modifier | Ban]] = {}
        for rule in ruleset.rules:
            if isinstance(rule, Modifier):
                self._changers.setdefault(("stat", rule.store), []).append(rule)
            elif isinstance(rule, Ban) and rule.role == "ignoring":
                for name in rule.names:
                    self._changers.setdefault(("active", name), []).append(rule)
        self._bases: dict[str, dict[int, object]] = {}
        for bundle in ruleset.of_sort("creature"):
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
        rules: tuple[object, ...] = tuple(
            (r.condition, getattr(r, "value", None)) for r in self.changers(derived)
        )
        if sort == "active":
            return rules
        # What one creature lends to others rests on who is there, and on whether it stands.
        for others in filter(
            None, (getattr(rule, "others", None) for rule in self.changers(derived))
        ):
            lenders = Fits(Type.YES_NO, IT, "standing", NOBODY)
            rules += ((Selection(Type.YES_NO, "any", Type.CREATURES, lenders), others),)
        store = self._ruleset.stores[name]
        return (store.least, store.most, *rules)

    def rests_on(self, derived: Derived) -> Iterator[Derived]:
        """What it reads directly, once for each reading."""
        yield from self.derived_in(self.formula(derived))
        if derived[0] == "stat":
            yield "base", derived[1]
            yield from (("active", rule.owner) for rule in self.changers(derived))

    def derived_in(self, root: object) -> Iterator[Derived]:
        for term in walk(root):
            if isinstance(term, Fits) and term.adjective in self._ruleset.states:
                yield "state", term.adjective
            elif isinstance(term, Read) and term.part == "base":
                yield "base", term.store
            elif isinstance(term, Read) and not self._is_stored(term):
                yield "stat", term.store

    def searches(self, root: object) -> bool:
        """Whether working this out goes through creatures, traits or faces, one by one."""
        if any(isinstance(term, Selection) for term in walk(root)):
            return True
        return any(map(self._searches, set(self.derived_in(root))))

    def _searches(self, derived: Derived) -> bool:
        if derived not in self._searching:
            below = any(map(self._searches, set(self.rests_on(derived))))
            self._searching[derived] = below or self.searches(self.formula(derived))
        return self._searching[derived]

    def _is_stored(self, read: Read) -> bool:
        return read.part == "value" and self._ruleset.stores[read.store].is_stored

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

    def _joined(self, direct: Inputs, names: set[str], others: Iterator[Derived]) -> Inputs:
        parts = [direct, *map(self.of_derived, set(others))]
        return Inputs(frozenset(names).union(*(p.names for p in parts)), all(p.own for p in parts))

    def _direct(self, root: object, asked: str) -> Inputs:
        names: set[str] = set()
        own = True
        for term in walk(root):
            own = own and is_local(getattr(term, "who", None), asked) == hasattr(term, "who")
            match term:
                case Read() if self._is_stored(term):
                    names.add(term.store)
                    own = own and "shared" not in self._ruleset.stores[term.store].flags
                    names |= set() if own else {SIDES}
                case Holds(trait=Symbol(name=name)):
                    names.add(f"holds {name}")
                case Holds():
                    names.add(ANY_TRAIT)
                case Selection():
                    names |= {LINEUP, ANY_TRAIT} if term.traits else {LINEUP}
                    own = False
                case Fits() | Attribute():
                    names |= {SIDES, LINEUP} | ({CLOCK} if isinstance(term, Attribute) else set())
                case World() | Latest():
                    names.add(CLOCK)
        return Inputs(frozenset(names), own)
