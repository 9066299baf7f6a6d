"""The whole page: its title, contents, house rules and chapters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby
from xml.etree.ElementTree import Element, tostring

from houserule.api.game import Game, rules_in
from houserule.book import basics
from houserule.book.articles import Article, articles_of
from houserule.book.chapters import Chapter, chapters_of
from houserule.book.entries import anchor, entry, kind_title, title_of
from houserule.book.markup import Content, css_string, joined, prose, tag, typeset
from houserule.dsl.english.phrases import common, plural
from houserule.dsl.model.declarations import Label, Ruleset
from houserule.dsl.text.wording import capital, listed

# A second guard: the browser is told to run nothing and fetch nothing.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_FEW = 3
_LEADS = {
    "changed": "Changes",
    "removed": "Removes",
    "vetoed": "Vetoes",
    "added": "Adds",
    "approved": "Approves",
}


def rulebook(game: Game) -> str:
    """The rules as they are played with the game's mods, as one HTML document."""
    ruleset, articles = rules_in(game), articles_of(game)
    chapters = chapters_of(game, articles)
    is_long = len(chapters) > 1
    style = files(__package__).joinpath("book.css").read_text(encoding="utf-8")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", **{"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        tag("title", game.title),
        tag("style", style + _feet(game.title, chapters if is_long else ())),
    )
    body = tag(
        "body",
        _title(ruleset),
        tag(
            "div.front",
            _contents(chapters, bool(ruleset.mods)) if is_long else None,
            _basics(ruleset),
        ),
        _house_rules(ruleset, articles) if ruleset.mods else None,
        (_chapter(ruleset, each, number * is_long) for number, each in enumerate(chapters, 1)),
    )
    page = tostring(tag("html", head, body, lang="en"), encoding="unicode", method="html")
    return f"<!DOCTYPE html>\n{page}\n"


def _feet(title: str, chapters: Sequence[Chapter]) -> str:
    """Pages are numbered within each chapter, as in 4-2.

    No browser can work out on which page of the whole a chapter starts, and that differs with the
    paper. Each chapter starts a page, so the contents can give these numbers and be right.
    """
    feet = [f"@page {{ @bottom-left {{ content: {css_string(title)}; }} }}"]
    feet += ["@page { @bottom-right { content: counter(page, lower-roman); } }"] * bool(chapters)
    for number, chapter in enumerate(chapters, 1):
        name, heading = f"chapter{number}", css_string(f"{title} \xb7 {chapter.title}")
        feet.append(
            f"#{name} {{ page: {name}; }} @page {name} {{ counter-increment: {name};"
            f" @bottom-left {{ content: {heading}; }}"
            f' @bottom-right {{ content: "{number}-" counter({name}); }} }}'
        )
    return "\n".join(feet)


def _about(text: str) -> Element | None:
    return tag("p.about", prose(text)) if text else None


def _title(ruleset: Ruleset) -> Element:
    edition = "The rules as this table plays them" if ruleset.mods else "Rulebook"
    title = tag("h1", typeset(ruleset.label.title))
    return tag("header.title", title, tag("p.edition", edition), _about(ruleset.label.about))


def _contents(chapters: Sequence[Chapter], has_mods: bool) -> Element:
    house = tag("p", tag("a", "House rules at a glance", href="#house-rules")) if has_mods else None
    items = (
        tag(
            "li",
            tag(
                "a",
                tag("span", typeset(each.title), _house(each)),
                tag("span.folio", f"{number}-1"),
                href=f"#chapter{number}",
            ),
        )
        for number, each in enumerate(chapters, 1)
    )
    return tag("nav", tag("h3", "Contents"), house, tag("ol", items))


def _house(chapter: Chapter) -> Element | None:
    return tag("span.sort", "house rules") if chapter.mod else None


def _basics(ruleset: Ruleset) -> Element:
    return tag(
        "section",
        tag("h3", "How a fight goes"),
        tag("ol", (tag("li", typeset(each)) for each in basics.course_of_a_fight(ruleset))),
        tag("h3", "Reading the rules"),
        tag("ul", (tag("li", typeset(each)) for each in basics.conventions(ruleset))),
    )


def _house_rules(ruleset: Ruleset, articles: Sequence[Article]) -> Element:
    key: list[Content] = [
        "Each is marked where it stands. In a rule that is changed, what is new is ",
        tag("ins", "highlighted"),
        ", and what no longer holds is ",
        tag("del", "struck out"),
        ". Where a description in italics disagrees with a rule, the rule counts.",
    ]
    mods = (
        tag(
            "article.entry",
            tag("header", tag("h4", typeset(mod.title))),
            _about(mod.about),
            _mod_changes(mod, articles),
        )
        for mod in ruleset.mods
    )
    head = tag("header", tag("h2", "House rules at a glance"), tag("p.about", key))
    return tag(
        "section.chapter",
        head,
        tag("div.columns" if len(ruleset.mods) > 1 else "div", mods),
        id="house-rules",
    )


def _mod_changes(mod: Label, articles: Sequence[Article]) -> list[Element]:
    said = []
    for verb, lead in _LEADS.items():
        marked = [a for a in articles if any((m.verb, m.mod) == (verb, mod) for m in a.marks)]
        marked.sort(key=lambda each: title_of(each).casefold())
        links = [tag("a", title_of(each), href=f"#{anchor(each)}") for each in marked]
        said += [tag("p", tag("b", lead), " ", joined(links, ", "), ".")] if links else []
    return said or [tag("p", "It changes none of the rules in this book.")]


def _chapter(ruleset: Ruleset, chapter: Chapter, number: int) -> Element:
    """The only chapter of a book has the number 0, which is not shown."""
    numbered = tag("span.number", f"{number} ") if number else None
    title = tag("h2", numbered, typeset(chapter.title), _house(chapter))
    written = [each for each in chapter.articles if not each.is_card]
    parts: list[Content] = [
        tag("div.columns", _entries(ruleset, written)) if written else None,
        _cards(ruleset, [each for each in chapter.articles if each.is_card]),
    ]
    # The author's first declaration shows what the chapter is mainly about.
    if written and chapter.articles[0].is_card:
        parts = [parts[1], tag("header", tag("h3", "Rules that go with them")), parts[0]]
    head = tag("header", title, _about(chapter.description))
    return tag("section.chapter", head, parts, id=f"chapter{number}")


def _entries(ruleset: Ruleset, articles: Sequence[Article]) -> Iterator[Element]:
    """Tags that were declared on one line, and mark the same things, are one entry."""
    for _, group in groupby(articles, key=lambda a: (a.place, a.key[0], a.reading.rules, a.marks)):
        first, *same = group
        yield entry(ruleset, first, same)


def _cards(ruleset: Ruleset, articles: Sequence[Article]) -> Iterator[Element]:
    """Creatures first. Each kind has a heading, but one with few cards shares that before it."""
    kinds: dict[str, list[Article]] = {}
    for article in sorted(articles, key=lambda each: not each.is_creature):
        kinds.setdefault(article.key[0], []).append(article)
    groups: list[list[Article]] = []
    for cards in kinds.values():
        is_small = groups and min(len(cards), len(groups[-1])) < _FEW
        if is_small and (
            len(groups[-1]) < _FEW or groups[-1][0].is_creature == cards[0].is_creature
        ):
            groups[-1] += cards
        else:
            groups.append(list(cards))
    for cards in groups:
        words = dict.fromkeys(each.key[0] for each in cards)
        titles = listed(plural(common(kind_title(ruleset, word))) for word in words)
        yield tag("header", tag("h3", typeset(capital(titles))), _shared(ruleset, cards))
        yield tag("div.cards", (entry(ruleset, each) for each in cards))


def _shared(ruleset: Ruleset, cards: Sequence[Article]) -> Element | None:
    """Points to the rules of their kinds, which no card repeats."""
    names = dict.fromkeys(name for each in cards if each.bundle for name in each.bundle.family)
    ruled = (n for n in names if n in ruleset.rules_of or n in ruleset.stores_of)
    said: list[Content] = [
        [
            f"Every {common(kind.title)} also follows the rules under ",
            tag("a", typeset(kind.title), href=f"#kind-{kind.name}"),
            ".",
        ]
        for kind in (ruleset.bundles[name].label for name in ruled)
        if kind.word == "kind"
    ]
    return tag("p.about.shared", joined(said, " ")) if said else None
