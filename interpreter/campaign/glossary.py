"""Stable names for what the engine identifies by position, and the types of stored values."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import count

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Cost, Modifier, Timing
from houserule.dsl.model.terms import Read, Term, Type, walk

_PARTS = {"outcome": Type.OUTCOME, "die": Type.DIE}


class Glossary:
    def __init__(self, reachable: Reachable) -> None:
        self._ruleset = reachable.ruleset
        self.limits = _named((limit.key for limit, _ in reachable.limits()))
        self.whens = _named(hook.key for hook in reachable.hooks("", Timing.WHEN))
        self.waits = _named(wait.key for each in reachable.waits.values() for wait in each)

    def key_type(self, store: str) -> Type:
        """The type of a keyed counter's keys."""
        if keys := self.keys.get(store):
            return keys[-1].type
        return Type.NUMBER if self._ruleset.stores[store].is_derived else Type.TEXT

    @cached_property
    def keys(self) -> dict[str, list[Term]]:
        """For each store with keys, all that the rules put in its brackets."""
        ruleset = self._ruleset
        parts = (ruleset.events, ruleset.stores, ruleset.states, ruleset.tells)
        roots = (ruleset.rules, ruleset.tactics, *(tuple(each.values()) for each in parts))
        found: dict[str, list[Term]] = {}
        for node in walk(roots):
            if isinstance(node, Read | Cost | Modifier):
                key = node.store_key if isinstance(node, Modifier) else node.key
                found.setdefault(node.store, []).extend(filter(None, [key]))
        return found

    def part_type(self, roll: str, part: str) -> Type:
        fields = {field.name: field.type for field in self._ruleset.events[roll].fields}
        return (_PARTS | fields).get(part, Type.NUMBER)


def _named(keys: Iterable[str]) -> dict[str, str]:
    """A rule goes by its trait's name, so that adding a line above it changes nothing."""
    keys = list(dict.fromkeys(keys))
    names = {key: key for key in keys if "#" not in key}
    taken = set(names)
    for key in (key for key in keys if "#" in key):
        owner = key.partition("#")[0]
        spellings = (f"{owner} {number}" if number > 1 else owner for number in count(1))
        names[key] = next(name for name in spellings if name not in taken)
        taken.add(names[key])
    return names
