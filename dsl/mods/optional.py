"""Chapters marked `optional`, which are left out whole where another layer has one of their names.

So a game or a mod can gain content in a later release, whatever its users have called their own.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from houserule.dsl.mods.layers import Layer
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.vocabulary import STORES


class _Chapter(NamedTuple):
    layer: Layer
    is_optional: bool
    declarations: list[t.Declaration]


class _Declared(NamedTuple):
    definition: t.Definition
    is_part: bool


def left_out(layers: Sequence[Layer], report: Report) -> set[int]:
    """The ids of their declarations, and of those in the optional chapters that need them."""
    chapters = [chapter for layer in layers for chapter in _chapters(layer)]
    kept = [chapter for chapter in chapters if chapter.is_optional]
    others: dict[str, list[tuple[Layer, _Declared]]] = {}
    for chapter in (chapter for chapter in chapters if kept and not chapter.is_optional):
        for each in _declared(chapter):
            others.setdefault(each.definition.name.text, []).append((chapter.layer, each))
    gone = [chapter for chapter in kept if _is_displaced(chapter, others, report)]
    for chapter in gone:
        names = {each.definition.name.text for each in _declared(chapter) if not each.is_part}
        kept = [each for each in kept if each is not chapter]
        needy = (each for each in kept if all(each is not other for other in gone))
        gone += [each for each in needy if _needs(each, names)]
    return {id(each) for chapter in gone for each in chapter.declarations}


def _chapters(layer: Layer) -> Iterator[_Chapter]:
    for file in layer.files:
        chapter = _Chapter(layer, False, [])
        for each in file.declarations:
            if isinstance(each, t.Chapter):
                yield chapter
                flags = (d.names[0].text for d in each.details if isinstance(d, t.Flag))
                chapter = _Chapter(layer, "optional" in flags, [])
            chapter.declarations.append(each)
        yield chapter


def _declared(chapter: _Chapter) -> Iterator[_Declared]:
    for top in chapter.declarations:
        if isinstance(top, t.Definition) and not isinstance(top, t.Test | t.Chapter | t.Header):
            yield _Declared(top, False)
        members = getattr(top.definition if isinstance(top, t.Patch) else top, "members", ())
        parts = (each for each in t.walk(members) if isinstance(each, t.Definition))
        yield from (_Declared(each, True) for each in parts if each.name.text)


def _is_displaced(
    chapter: _Chapter, others: dict[str, list[tuple[Layer, _Declared]]], report: Report
) -> bool:
    for own in _declared(chapter):
        name = own.definition.name
        for layer, other in others.get(name.text, ()):
            if layer is not chapter.layer and _clash(own, other):
                message = (
                    f"`{name.text}` is also at {name.span.place}, so that chapter is left out."
                )
                hint = "To have both, pick another name."
                report.warn(other.definition.name.span, "shadows", message, hint)
                return True
    return False


def _clash(one: _Declared, other: _Declared) -> bool:
    """Two parts can share a name, except that a store's is then no longer known from outside."""
    if one.is_part and other.is_part:
        return all(each.definition.word.text in STORES for each in (one, other))
    marks = [getattr(each.definition, "for_creatures", None) for each in (one, other)]
    return marks[0] is None or marks[0] != marks[1]


def _needs(chapter: _Chapter, names: set[str]) -> bool:
    nodes = list(t.walk(tuple(chapter.declarations)))
    words = {each.text for each in nodes if isinstance(each, t.Name)}
    words.update(word for each in nodes if isinstance(each, t.Given) for word in each.words.split())
    return not names.isdisjoint(words)
