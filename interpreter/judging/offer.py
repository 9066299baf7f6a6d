"""The files that are offered for judging, and what they do to the rules that were there."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property

from attrs import evolve

from houserule.dsl.analysis.parts import parts_of
from houserule.dsl.english.as_written import shape
from houserule.dsl.model.declarations import Criteria, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.source import Span
from houserule.interpreter.judging.subject import criteria_for


class Offer:
    """`edited` gives the rules with a span of the files replaced, or with none, without the files.

    It gives None if those rules are faulty.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        paths: frozenset[str],
        edited: Callable[[Span | None, str], Ruleset | None],
    ) -> None:
        self.ruleset, self.paths, self.edited = ruleset, paths, edited
        self._changes = [each for each in ruleset.changes if each.span.source.path in paths]

    @cached_property
    def _before(self) -> Ruleset | None:
        return self.edited(None, "")

    @cached_property
    def names(self) -> list[str]:
        """The traits and creatures that the files write out, or that work otherwise for them."""
        bundles, changed = self.ruleset.bundles, {change.name for change in self._changes}
        is_patched = any(
            change.verb != "add" and change.word != "approve" for change in self._changes
        )
        return [
            name
            for name, bundle in bundles.items()
            if bundle.sort in (Sort.CREATURE, Sort.TRAIT)
            if bundle.label.span.source.path in self.paths
            or (is_patched and self._is_reached(name, changed) and not self.is_as_before(name))
        ]

    def _is_reached(self, name: str, changed: set[str]) -> bool:
        """A change to a part that is judged by itself is judged there alone."""
        ruleset = self.ruleset
        parts = (
            p for p in parts_of(ruleset, name).bundles if p == name or not criteria_for(ruleset, p)
        )
        return any(
            part in changed or any(rule.key in changed for rule in ruleset.rules_of.get(part, ()))
            for part in parts
        )

    def is_as_before(self, name: str) -> bool:
        before = self._before
        return bool(before and name in before.bundles) and _substance(before, name) == _substance(
            self.ruleset, name
        )

    def alters(self, criteria: Criteria) -> bool:
        """Whether the files change what they are to be judged by."""
        changed = {change.name for change in self._changes if change.verb != "add"}
        is_stated = any(
            change.word == "criteria" and change.verb != "add" for change in self._changes
        )
        return is_stated or (
            criteria.ceiling in changed and not self.is_as_before(criteria.ceiling)
        )


def _substance(ruleset: Ruleset | None, name: str) -> Hashable:
    """All that it does, without its tags, and without what it is called or described as."""
    assert ruleset is not None
    parts, found = parts_of(ruleset, name), list[object]()
    for each in (ruleset.bundles[part] for part in sorted(parts.bundles)):
        if each.sort is not Sort.TAG:
            picks = tuple((pick.count, pick.optional) for pick in each.picks)
            found += (each.has, picks, each.bases, each.durations, each.flags, each.notes)
            found += (_untitled(store) for store in ruleset.stores_of.get(each.label.name, ()))
    return shape((*found, *map(_untitled, parts.rules)))


def _untitled(node: object) -> object:
    label = getattr(node, "label", None)
    blank = {"label": evolve(label, title="", about="")} if label else {}
    blank |= {"tags": frozenset()} if hasattr(node, "tags") else {}
    return evolve(node, **blank)  # type: ignore[misc]
