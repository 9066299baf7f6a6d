"""Puts the articles into chapters: the game's own, and then one for the rest of each mod."""

from __future__ import annotations

import re
from collections.abc import Iterable

from attrs import Factory, define

from houserule.api.game import Game, rules_in, sources_in
from houserule.api.stages import mods_by_file
from houserule.book.articles import Article
from houserule.dsl.english import outdated
from houserule.dsl.model.declarations import Label

_NUMBER = re.compile(r"[0-9]+")


@define(eq=False)
class Chapter:
    """`mod` is set if house rules bring the whole of it."""

    title: str
    about: str = ""
    mod: Label | None = None
    articles: list[Article] = Factory(list)

    @property
    def description(self) -> str:
        losses = [loss for article in self.articles for loss in article.losses]
        return outdated.marked(self.about, losses, is_broad=True)


def chapters_of(game: Game, articles: Iterable[Article]) -> list[Chapter]:
    """Those with nothing in them are left out."""
    ruleset = rules_in(game)
    authors = mods_by_file(game)
    headed: dict[tuple[int, str], Chapter] = {}
    starts: dict[str, list[tuple[int, Chapter]]] = {}
    for label in ruleset.chapters:
        path = label.span.source.path
        chapter = Chapter(label.title, label.about, authors.get(path))
        # A mod, or another file, adds to a chapter by heading its own lines just the same.
        chapter = headed.setdefault((_number(label), label.title), chapter)
        starts.setdefault(path, []).append((label.span.line, chapter))
    is_headed = any(each.mod is None for each in headed.values())
    rest: dict[Label | None, Chapter] = {None: Chapter("Other rules" if is_headed else "The rules")}
    rest.update((mod, Chapter(mod.title, mod.about, mod)) for mod in ruleset.mods)
    files = [source.path for source in sources_in(game)]
    for article in sorted(articles, key=lambda a: (files.index(a.place[0]), a.place[1])):
        path, line = article.place
        above = [chapter for start, chapter in starts.get(path, ()) if start < line]
        (above[-1] if above else rest[authors.get(path)]).articles.append(article)
    numbered = [headed[key] for key in sorted(headed, key=lambda key: key[0])]
    return [chapter for chapter in (*numbered, *rest.values()) if chapter.articles]


def _number(chapter: Label) -> int:
    found = _NUMBER.search(chapter.span.line_text)
    return int(found[0]) if found else 0
