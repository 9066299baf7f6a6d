"""Takes the text of an `auto` line apart, and puts one together."""

from __future__ import annotations

from typing import NamedTuple

from houserule.dsl.model.declarations import Auto
from houserule.dsl.syntax.lexer import words_in

_STARTS = {"on": 0, "where": 1, "with": 2, "if": 3, "unless": 3, ",": 4}
_LEADS = (" on ", " where ", " with ", " if ", ", ")


class Parts(NamedTuple):
    on: str = ""
    where: str = ""
    ranking: str = ""
    condition: str = ""
    details: str = ""

    def line(self, subject: str) -> str:
        parts = (lead + text for lead, text in zip(_LEADS, self, strict=True) if text)
        return f"auto {subject}{''.join(parts)}"


def parts_of(auto: Auto) -> Parts:
    if not auto.key:
        return Parts(details=", ".join(auto.tags))
    source, texts = auto.span.source, [""] * len(_LEADS)
    depth, part, is_negated = 0, -1, False
    for word in words_in(source, auto.span.start, auto.span.end):
        text = source.text[word.start : word.end]
        starts = _STARTS.get(word.text, -1) if word.sort != "STRING" and not depth else -1
        depth += (text == "(") - (text == ")")
        if starts > part:
            part, is_negated = starts, is_negated or word.text == "unless"
        elif part >= 0 and word.sort != "comment":
            texts[part] += " " * source.text[word.start - 1].isspace() + text
    found = Parts(*map(str.strip, texts))
    return found._replace(condition=f"not ({found.condition})") if is_negated else found


def all_of(*tests: str) -> str:
    """The empty ones are left out."""
    kept = [each for each in tests if each]
    return " and ".join(f"({each})" if " or " in each and kept[1:] else each for each in kept)
