"""Finds what a game has only to measure homebrew by, and that no table ever plays with."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Bundle, Label, Member, Ruleset

_ROOTS = ("creature", "trait")


def yardsticks(ruleset: Ruleset) -> frozenset[str]:
    """The names of those traits and creatures, and of their kinds.

    A whole kind counts if a ceiling is of it, or if it is declared in a chapter of criteria and
    their trials use it. It does not count if it is judged itself, or if anything else brings it in.
    """
    bundles, criteria = ruleset.bundles, ruleset.criteria.values()
    chapters = {_chapter_of(ruleset, each.label) for each in criteria} - {None}
    tried = {name for each in criteria for name in _tried(tuple(vars(each).values()))}
    heads = {_head(bundles[each.ceiling]) for each in criteria if each.ceiling in bundles}
    heads |= {
        head
        for head in (_head(bundles[name]) for name in tried if name in bundles)
        if _chapter_of(ruleset, bundles[head].label) in chapters
    }
    found = {name for name, each in bundles.items() if heads.intersection(each.family)}
    while played := found & set(_played(ruleset, found)):
        lost = heads.intersection(name for each in played for name in bundles[each].family)
        found = {name for name in found if lost.isdisjoint(bundles[name].family)}
    return frozenset(found)


def _head(bundle: Bundle) -> str:
    """Its kind, or itself if it is a plain creature or trait."""
    return bundle.label.name if bundle.label.word in (*_ROOTS, "kind") else bundle.label.word


def _chapter_of(ruleset: Ruleset, label: Label) -> Label | None:
    path, start = label.span.source.path, label.span.start
    above = [c for c in ruleset.chapters if c.span.source.path == path and c.span.start < start]
    return above[-1] if above else None


def _tried(item: object) -> Iterator[str]:
    if isinstance(item, Member):
        yield from (item.kind, *item.traits)
    elif isinstance(item, tuple):
        yield from (name for each in item for name in _tried(each))


def _played(ruleset: Ruleset, others: set[str]) -> Iterator[str]:
    """All that is judged, or that is named by anything but those `others`."""
    bundles = [each for name, each in ruleset.bundles.items() if name not in others]
    rules = (r for owner, own in ruleset.rules_of.items() if owner not in others for r in own)
    yield from (name for name in others if ruleset.bundles[name].label.word in ruleset.criteria)
    for bundle in bundles:
        yield from (*bundle.has, *(name for pick in bundle.picks for name in pick.options))
    for node in t.walk((*rules, *ruleset.states.values())):
        if isinstance(node, t.Symbol):
            yield node.name
        elif isinstance(node, t.Summon | t.Transform):
            yield node.kind
        elif isinstance(node, t.Start):
            yield node.extra
