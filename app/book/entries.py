"""One article as HTML: a card for a creature or a trait, and a paragraph or two for the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from houserule.api.listing import is_from_template
from houserule.api.showing import Reading
from houserule.book.articles import Article, Mark
from houserule.book.markup import Content, joined, prose, tag, typeset
from houserule.book.passages import blocks, flat, gone, new_if, shown
from houserule.dsl.english.phrases import Passage, common
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.text.wording import bare, capital, listed

# What these are is plain from their title and text.
_UNLABELLED = ("rule", "event", "setting", "tactics", "criteria")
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
    about = article.reading.entry.about
    body = [] if article.is_out else list(_body(article))
    described = tag("p.about", prose(about)) if about else None
    made = tag("article", head, described, body, _marks(article.marks))
    classes = {
        "card" if article.is_card else "entry": True,
        "creature": article.is_creature,
        "removed" if article.is_out else "house": bool(article.marks),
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


def _marks(marks: Sequence[Mark], subject: str = "") -> Element | None:
    if not marks:
        return None
    said = []
    for verb, same in groupby(marks, key=lambda mark: mark.verb):
        mods = dict.fromkeys(mark.mod.title if mark.mod else "the referee" for mark in same)
        said.append(f"{verb} by {listed(mods)}")
    why = " ".join(dict.fromkeys(mark.why for mark in marks if mark.why))
    reason: Content = [". ", tag("i", prose(why))] if why else []
    return tag("p.mark", tag("b", "House rule"), " ", typeset(subject + ", ".join(said)), reason)


def _body(article: Article) -> Iterator[Content]:
    now, before = article.reading, article.before or article.reading
    if now.stats:
        yield _stats(now, before)
    held = [each.entry.name for each in before.traits]
    for trait in article.traits:
        yield _trait(trait, is_new=trait.thing.entry.name not in held)
    for pick in now.picks:
        name, _, options = typeset(pick).partition(": ")
        yield tag("p", tag("b", f"{name}:"), " ", new_if(pick not in before.picks, options))
    yield from _rules(article)


def _rules(article: Article) -> Iterator[Element]:
    now, before = article.reading, article.before or article.reading
    rules, old = shown(now.rules, article.is_card), shown(before.rules, article.is_card)
    yield from blocks(rules, old, article.parts)
    if lost := _lost(article):
        yield tag("p.was", tag("b", "No longer:"), " ", tag("del", joined(map(flat, lost), " ")))


def _lost(article: Article) -> list[Passage]:
    """What has been taken out or overruled. Stats and tables show their own."""
    now, before = article.reading, article.before or article.reading
    rules, old = shown(now.rules, article.is_card), shown(before.rules, article.is_card)
    held = {each.entry.name for each in now.traits}
    return [
        *(Passage(f"{each.entry.title}.") for each in before.traits if each.entry.name not in held),
        *(Passage(f"Tagged {common(each)}.") for each in before.tags if each not in now.tags),
        *(Passage(each) for each in before.picks if each not in now.picks),
        *gone(rules, old),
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


def _trait(trait: Article, is_new: bool) -> Element:
    """As on its own card, with what house rules have done to it."""
    entry = trait.reading.entry
    name = bare(entry.name) if is_from_template(entry) else entry.name
    link = tag("a", typeset(entry.title), href=f"#{entry.word}-{name}")
    rules, written = shown(trait.reading.rules, on_card=True), list(_rules(trait))
    if not rules or rules[0].topic == "part":
        written.insert(0, tag("p", tag("span.about", prose(entry.about))))
    first, *rest = written
    lead = tag(
        "p", tag("b", new_if(is_new, [link, "."])), " ", first.text, list(first), **first.attrib
    )
    marks = [mark for mark in trait.marks if mark.verb in ("changed", "vetoed")]
    return tag("div.trait", lead, rest, _marks(marks, f"{entry.title}: "))
