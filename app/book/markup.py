"""Builds HTML as a tree, so that whatever users wrote can only ever be text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from houserule.dsl.english.outdated import LEAD

Content = Element | str | None | Iterable["Content"]

# A word in backticks, or a lone word and a colon that lead a sentence, as "Note:" does.
_MARKED = re.compile(r"`([^`]+)`|(?:^|(?<=^ )|(?<=[.!?] ))([A-Z][a-z]+:)(?= )")
_OUTDATED = re.compile(rf"\[{LEAD}(.*?)\](?!\S)")
_CURLS = (
    (re.compile(r'(?:^|(?<=[\s(\[]))"'), "\u201c"),
    (re.compile('"'), "\u201d"),
    (re.compile(r"(?<=\w)'"), "\u2019"),
)


def tag(name: str, /, *content: Content, **attributes: str) -> Element:
    """`name` may go on with classes, as in "p.about"."""
    name, *classes = name.split(".")
    classed = {"class": " ".join(filter(None, classes))} if any(classes) else {}
    element = Element(name, classed | attributes)
    _fill(element, content)
    return element


def _fill(element: Element, content: Content) -> None:
    if isinstance(content, Element):
        element.append(content)
    elif isinstance(content, str):
        if len(element):
            element[-1].tail = (element[-1].tail or "") + content
        else:
            element.text = (element.text or "") + content
    else:
        for each in content or ():
            _fill(element, each)


def typeset(text: str) -> str:
    for straight, curled in _CURLS:
        text = straight.sub(curled, text)
    return text


def prose(text: str) -> list[Content]:
    """An author's comment, in which what is out of date has been marked."""
    return [
        tag("span.outdated", "[", tag("b", LEAD), _stressed(part), "]")
        if i % 2
        else _stressed(part)
        for i, part in enumerate(_OUTDATED.split(text))
    ]


def _stressed(text: str) -> list[Content]:
    parts = _MARKED.split(typeset(text))
    wrappers = ("", "code", "b")
    return [tag(wrappers[i % 3], p) if i % 3 else p for i, p in enumerate(parts) if p]


def joined(items: Iterable[Content], between: str) -> list[Content]:
    return [part for item in items for part in (between, item)][1:]


def css_string(text: str) -> str:
    """Text for a style sheet, with nothing in it that could end the string or the sheet."""
    escaped = "".join(c if c.isascii() and c.isalnum() else f"\\{ord(c):x} " for c in text)
    return f'"{escaped}"'
