"""Takes the text of an `auto` line apart, and puts one together."""

from __future__ import annotations

import re
from typing import NamedTuple

from houserule.dsl.model.declarations import Auto, Ruleset
from houserule.dsl.syntax.lexer import words_in
from houserule.dsl.text.wording import bare

_STARTS = {"on": 0, "where": 1, "with": 2, "if": 3, "unless": 3, ",": 4}
_LEADS = (" on ", " where ", " with ", " if ", ", ")
_OF_THE_ACTOR = (
    (r"\bmy ", "actor."),
    (r"\bI am\b", "actor is"),
    (r"\bI have\b", "actor has"),
    (r"\b(any friend|every standing (?:enemy|ally))(?! of\b)", r"\1 of actor"),
)


class Parts(NamedTuple):
    on: str = ""
    where: str = ""
    ranking: str = ""
    condition: str = ""
    details: str = ""

    def line(self, subject: str) -> str:
        parts = (lead + text for lead, text in zip(_LEADS, self, strict=True) if text)
        return f"auto {subject}{''.join(parts)}"


def parts_of(ruleset: Ruleset, auto: Auto) -> Parts:
    """With what only has a meaning inside the line's own trait spelt out."""
    if not auto.key:
        return Parts(details=", ".join(auto.tags))
    source, texts = auto.span.source, [""] * len(_LEADS)
    trait, own = bare(auto.owner), ruleset.stores_of.get(auto.owner, ())
    spelt = {"source": f"my {trait}.source", "this": trait}
    spelt |= {each.label.name: f"my {each.label.name}" for each in own}
    spelt = {} if ruleset.is_game_rule(auto.owner) else spelt
    depth, part, is_negated, last = 0, -1, False, ""
    for word in words_in(source, auto.span.start, auto.span.end):
        text = source.text[word.start : word.end]
        starts = _STARTS.get(word.text, -1) if word.sort != "STRING" and not depth else -1
        depth += (text == "(") - (text == ")")
        if starts > part:
            part, is_negated = starts, is_negated or word.text == "unless"
        elif part >= 0 and word.sort != "comment":
            is_bare = word.sort == "NAME" and last not in (".", "my")
            text = spelt.get(word.text, text) if is_bare else text
            texts[part] += " " * source.text[word.start - 1].isspace() + text
        last = word.text
    found = Parts(*map(str.strip, texts))
    return found._replace(condition=f"not ({found.condition})") if is_negated else found


def as_the_actor(line: str) -> str:
    """A rule of the game's has no `me`. Its choices are the actor's."""
    for mine, theirs in _OF_THE_ACTOR:
        line = re.sub(mine, theirs, line)
    return line


def all_of(*tests: str) -> str:
    """The empty ones are left out."""
    kept = [each for each in tests if each]
    return " and ".join(f"({each})" if " or " in each and kept[1:] else each for each in kept)
