"""One article as HTML: a card for a creature or a trait, and a paragraph or two for the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from houserule.api.listing import is_from_template
from houserule.api.showing import Reading
from houserule.book.articles import Article, Mark
from houserule.book.markup import Content, joined, prose, tag, typeset
from houserule.book.passages import Writer, flat, new_if, shown
from houserule.dsl.english.phrases import Passage, common
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.text.wording import bare, capital, listed

# What these are is plain from their title and text.
_UNLABELLED = ("rule", "event", "setting", "tactics", "criteria", "approve", "veto")
_LABELS = {"tag of creatures": "tag", "pool": "counter", "link": "counter"}
# Past about this many characters, an entry may run on into the next column.
_LONG = 1100


def anchor(article: Article) -> str:
    return "-".join(article.key)


def title_of(article: Article) -> str:
    entry = article.reading.entry
    return typeset(capital(common(entry.title)) if article.key[0] == "tag" else entry.title)


def entry(ruleset: Ruleset, article: Article, same: Sequence[Article] = ()) -> Element:
    """`same` are further articles of which just the same is said."""
    titles = [tag("span", title_of(each), id=anchor(each)) for each in (article, *same)]
    head = tag("header", tag("h4", joined(titles, ", ")), tag("span.sort", _sort(ruleset, article)))
    body = [] if article.is_removed else list(_body(ruleset, article))
    made = tag("article", head, _about(article), body, _marks(article.marks))
    classes = {
        "card" if article.is_card else "entry": True,
        "creature": article.is_creature,
        "removed" if article.is_removed else "house": bool(article.marks),
        "long": len("".join(made.itertext())) > _LONG,
    }
    made.set("class", " ".join(name for name, holds in classes.items() if holds))
    return made


def _sort(ruleset: Ruleset, article: Article) -> Content:
    word, bundle = article.reading.entry.word, article.bundle
    if not (bundle and article.is_card):
        return "" if word in _UNLABELLED else _LABELS.get(word, word)
    old = (article.before or article.reading).tags
    tags = (new_if(each not in old, common(each)) for each in article.reading.tags)
    return joined((common(kind_title(ruleset, word)), *tags), " \xb7 ")


def kind_title(ruleset: Ruleset, word: str) -> str:
    return ruleset.bundles[word].label.title if word in ruleset.bundles else word


def _about(article: Article) -> Element | None:
    """A mod can change a thing and leave its description, which may then be wrong."""
    about, before = article.reading.entry.about, article.before
    is_old = before is not None and before.entry.about == about
    overruled = before and (_gone(article) or set(before.stats) - set(article.reading.stats))
    lead: Content = [tag("b", "Before the change:"), " "] if is_old and overruled else []
    return tag("p.about", lead, prose(about)) if about else None


def _marks(marks: Sequence[Mark]) -> Element | None:
    if not marks:
        return None
    said = []
    for verb, same in groupby(marks, key=lambda mark: mark.verb):
        said.append(f"{verb} by {listed(dict.fromkeys(mark.mod.title for mark in same))}")
    why = " ".join(dict.fromkeys(mark.why for mark in marks if mark.why))
    reason: Content = [". ", tag("i", prose(why))] if why else []
    return tag("p.mark", tag("b", "House rule"), " ", typeset(", ".join(said)), reason)


def _body(ruleset: Ruleset, article: Article) -> Iterator[Content]:
    now, before = article.reading, article.before or article.reading
    if now.stats:
        yield _stats(now, before)
    held = [each.entry.name for each in before.traits]
    for trait in now.traits:
        yield _trait(ruleset, trait, is_new=trait.entry.name not in held)
    for pick in now.picks:
        name, _, options = typeset(pick).partition(": ")
        yield tag("p", tag("b", f"{name}:"), " ", new_if(pick not in before.picks, options))
    rules, old = shown(now.rules, article.is_card), shown(before.rules, article.is_card)
    yield Writer(ruleset, now.entry.name).blocks(rules, old)
    if gone := _gone(article):
        yield tag("p.was", tag("b", "No longer:"), " ", tag("del", joined(map(flat, gone), " ")))


def _gone(article: Article) -> list[Passage]:
    """What has been taken out or overruled. Stats and tables show their own."""
    now, before = article.reading, article.before or article.reading
    rules, old = shown(now.rules, article.is_card), shown(before.rules, article.is_card)
    tabled = any(each.topic == "table" for each in rules)
    held = {each.entry.name for each in now.traits}
    return [
        *(Passage(f"{each.entry.title}.") for each in before.traits if each.entry.name not in held),
        *(Passage(f"Tagged {common(each)}.") for each in before.tags if each not in now.tags),
        *(Passage(each) for each in before.picks if each not in now.picks),
        *(each for each in old if each not in rules and not (tabled and each.topic == "table")),
    ]


def _stats(now: Reading, before: Reading) -> Element:
    old = dict(before.stats)
    cells = []
    for title, value in now.stats:
        was = old.get(title, value)
        both = [new_if(was != value, value), tag("del", was) if was != value else None]
        is_wordy = len(value.split()) > 1
        cells.append(tag("div.wordy" if is_wordy else "div", tag("dt", title), tag("dd", both)))
    return tag("dl.stats", cells)


def _trait(ruleset: Ruleset, trait: Reading, is_new: bool) -> Element:
    entry = trait.entry
    name = bare(entry.name) if is_from_template(entry) else entry.name
    link = tag("a", typeset(entry.title), href=f"#{entry.word}-{name}")
    rules = shown(trait.rules, on_card=True)
    blocks = list(Writer(ruleset, entry.name).blocks(rules, rules))
    if not rules or rules[0].topic == "part":
        blocks.insert(0, tag("p", tag("span.about", prose(entry.about))))
    first, *rest = blocks
    lead = tag(
        "p", tag("b", new_if(is_new, [link, "."])), " ", first.text, list(first), **first.attrib
    )
    return tag("div.trait", lead, rest)
