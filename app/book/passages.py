"""Plain English as paragraphs, lists and tables, with what house rules have brought picked out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from attrs import evolve

from houserule.book.markup import Content, joined, prose, tag, typeset
from houserule.dsl.english.phrases import Passage
from houserule.dsl.text.wording import capital

_ASIDES = ("timing", "default")
_SHORT = 60
_OPENS = re.compile(r"(When|After(?! every)|At|As|Once|Twice|Like) ")
_ADDS = re.compile(r"(This|They|It) ")


def shown(passages: Iterable[Passage], on_card: bool) -> list[Passage]:
    """A card has its tags in its head and a veto at its foot. The rest is for the program."""
    hidden = ("pointer", "tactics", "trial", "veto", *["tags"] * on_card)
    kept = (each for each in passages if each.topic not in hidden)
    return [evolve(each, steps=tuple(shown(each.steps, on_card))) for each in kept]


def new_if(is_new: bool, content: Content) -> Content:
    return tag("ins", content) if is_new else content


def flat(passage: Passage) -> str:
    return typeset(" ".join((passage.text, *map(flat, passage.steps))))


def blocks(
    passages: Sequence[Passage], old: Sequence[Passage], abouts: Mapping[str, str]
) -> Iterator[Element]:
    """`old` is how they read without house rules. `abouts` describe its actions, by title."""
    # Actions that differ only in name are said once.
    for steps, group in groupby(passages, key=lambda p: p.steps if p.topic == "part" else None):
        same = list(group)
        yield from _paragraphs(same, old) if steps is None else _parts(same, old, abouts)


def _parts(
    same: Sequence[Passage], old: Sequence[Passage], abouts: Mapping[str, str]
) -> Iterator[Element]:
    by_lead = {f"{capital(title)}:": about for title, about in abouts.items()}
    names: list[Content] = []
    for each in same:
        name = tag("b.part", new_if(each not in old, typeset(f"{each.text[:-1]}.")))
        names.append([name, " ", tag("span.about", prose(by_lead.get(each.text, "")))])
    yield tag("p.lead", joined(names, " "))
    yield from _paragraphs(same[0].steps, _old_steps(same[0], old))


def _paragraphs(passages: Sequence[Passage], old: Sequence[Passage]) -> Iterator[Element]:
    """Short sentences run on, and so does one that only adds to the last."""
    run: list[Content] = []
    was_short = False
    for each in passages:
        is_short = len(each.text) < _SHORT and not _OPENS.match(each.text)
        adds = each.topic in _ASIDES or _ADDS.match(each.text)
        if run and not (adds or (is_short and was_short)):
            yield tag("p", joined(run, " "))
            run = []
        text = new_if(all(each.text != before.text for before in old), typeset(each.text))
        run.append(tag("span.aside", text) if each.topic in _ASIDES else text)
        was_short = is_short
        if each.steps:
            yield tag("p.lead", joined(run, " "))
            yield _under(each, _old_steps(each, old))
            run = []
    if run:
        yield tag("p", joined(run, " "))


def _old_steps(passage: Passage, old: Sequence[Passage]) -> Sequence[Passage]:
    if passage in old:
        return passage.steps
    alike = (each for each in old if each.text == passage.text or each.steps == passage.steps)
    return next((each.steps for each in alike), ())


def gone(passages: Sequence[Passage], old: Sequence[Passage]) -> Iterator[Passage]:
    """No more of the old ones than what has changed. A table shows its own old rows."""
    for each in (each for each in old if each not in passages):
        same = next((new for new in passages if new.text == each.text and new.steps), None)
        if same is None:
            is_lead_alone = any(new.steps == each.steps for new in passages)
            yield evolve(each, steps=()) if is_lead_alone else each
        elif each.topic != "table" and (steps := tuple(gone(same.steps, each.steps))):
            yield evolve(each, steps=steps)


def _under(passage: Passage, old: Sequence[Passage]) -> Element:
    if passage.topic == "table":
        return _table(passage.steps, old)
    items = []
    for step in passage.steps:
        text = new_if(all(step.text != each.text for each in old), typeset(step.text))
        items.append(tag("li", text, _under(step, _old_steps(step, old)) if step.steps else None))
    return tag("ul", items)


def _table(rows: Sequence[Passage], old: Sequence[Passage]) -> Element:
    def line(row: Passage, wrapper: str) -> Element:
        faces, _, outcome = row.text.partition(": ")
        faces = faces.replace(" to ", "\u2013")
        cells = (tag(wrapper, text) for text in (faces, typeset(capital(outcome))))
        return tag("tr", (tag("td", each) for each in cells))

    head = tag("tr", (tag("th", each, scope="col") for each in ("Total", "Result")))
    lines = [line(row, "span" if row in old else "ins") for row in rows]
    lines += (line(row, "del") for row in old if row not in rows)
    return tag("table", tag("thead", head), tag("tbody", lines))
