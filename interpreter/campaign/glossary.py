"""Stable names for what the engine identifies by position, and the types of stored values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.english import naming
from houserule.dsl.model.declarations import Cost, Modifier, Timing
from houserule.dsl.model.terms import Node, Part, Read, Term, Type, is_local, walk

_PARTS = {"outcome": Type.OUTCOME, "die": Type.DIE}
_MOST_STATS = 6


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
        found: dict[str, list[Term]] = {}
        for node in self._nodes():
            if isinstance(node, Read | Cost | Modifier):
                key = node.store_key if isinstance(node, Modifier) else node.key
                found.setdefault(node.store, []).extend(filter(None, [key]))
        return found

    @cached_property
    def _common_stats(self) -> set[str]:
        """Those that most creatures have a base of their own for."""
        kinds = list(self._ruleset.of_sort("creature"))
        counts = Counter(key for kind in kinds for key, _ in kind.bases)
        return {key for key, times in counts.items() if 2 * times > len(kinds)}

    @property
    def has_many_stats(self) -> bool:
        return len(self._common_stats) > _MOST_STATS

    @cached_property
    def key_stats(self) -> set[str]:
        """Those to show at a glance. Of many, they are the ones that are read of a target."""
        if not self.has_many_stats:
            return self._common_stats
        read = (n.store for n in self._nodes() if isinstance(n, Read) and is_local(n.who, "target"))
        return self._common_stats.intersection(read)

    @cached_property
    def english(self) -> naming.Glossary:
        return naming.Glossary(self._ruleset)

    @cached_property
    def reads_plain_faces(self) -> bool:
        """Whether any rule looks at the single dice of a throw that is no named roll."""
        return any(isinstance(n, Part) and n.name == "faces" and not n.roll for n in self._nodes())

    def _nodes(self) -> Iterator[Node]:
        ruleset = self._ruleset
        parts = (ruleset.events, ruleset.stores, ruleset.states, ruleset.tells)
        return walk((ruleset.rules, ruleset.tactics, *(tuple(each.values()) for each in parts)))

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
