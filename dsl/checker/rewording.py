"""A second look at each faulty line, once every name is known, for the one message that helps.

A line may be one of the known idioms. Or the parser's guess at a mend may have parsed, and then
proved to be nonsense.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from attrs import evolve

from houserule.dsl.checker.environment.names import Names
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.idioms import IDIOMS, Idiom
from houserule.dsl.text.diagnostics import Diagnostic
from houserule.dsl.text.vocabulary import ARTICLES, RELATIONS
from houserule.dsl.text.wording import quoted, singulars

_WORD = r"[^\W\d]\w*"
_SHAPES = {
    "who": r"I|me|actor|target|source|it",
    "number": r"(?:\d*d)?\d+",
    "value": r"(?:my )?[\w.]+",
    "pool": r"(?:my )?[\w.]+",
    "option": r"\w+",
    "words": rf"{_WORD}(?: {_WORD}){{0,3}}",
}
_OF_WORDING = ("syntax", "unknown-name", "type", "misplaced", "ambiguous", "whose")
_LONGEST = 300


def reword(names: Names) -> None:
    files = [file for layer in names.catalogue.layers for file in layer.files]
    guesses = {guess: plain for file in files for guess, plain in file.guesses}
    lines: dict[tuple[str, int], list[Diagnostic]] = {}
    for each in names.report.diagnostics:
        if each.code in _OF_WORDING:
            lines.setdefault((each.file, each.line), []).append(each)
    for found in lines.values():
        errors = [each for each in found if each.severity == "error"]
        if errors and (idiom := _as_idiom(names, errors[0])):
            names.report.replace(found, idiom)
        elif len(errors) > 1 and any(each in guesses for each in errors):
            names.report.replace(found, guesses.get(errors[0], errors[0]))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def group(blank: re.Match[str]) -> str:
        shape = blank[2] or _SHAPES.get(blank[1].rstrip("2"), _WORD)
        return rf"\b(?P<{blank[1]}>{shape})\b"

    return re.compile(re.sub(r"(?<!\(\?P)<(\w+)(?::([^>]+))?>", group, pattern), re.IGNORECASE)


def _as_idiom(names: Names, fault: Diagnostic) -> Diagnostic | None:
    line = fault.line_text[:_LONGEST]
    rules = re.split('["#]', line)[0].strip()
    indent = line.find(rules)
    for idiom in IDIOMS:
        for found, blanks in _matches(names, idiom, rules):
            hint = idiom.hint.format_map(blanks).strip()
            if idiom.mend:
                rest = line[indent + found.end() :].partition(" #")[0].rstrip()
                mend = idiom.mend.format_map(blanks)
                # An `or` needs its brackets only beside an `and`.
                mend = mend[1:-1] if idiom.mend[0] == "(" and " and " not in rules.lower() else mend
                hint = f"Write: {rules[: found.start()]}{mend}{rest}"
            start = found.end() - len(found[0].lstrip(", "))
            marked = evolve(fault, column=indent + start + 1, length=max(1, found.end() - start))
            return evolve(
                marked, code="syntax", message=idiom.message.format_map(blanks), hint=hint
            )
    return None


def _matches(
    names: Names, idiom: Idiom, text: str
) -> Iterator[tuple[re.Match[str], dict[str, str]]]:
    for found in _compiled(idiom.pattern).finditer(text):
        parts = found.groupdict().items()
        given = {sort: word if sort == "head" else word.lower() for sort, word in parts if word}
        known = {sort: _known(names, sort.rstrip("2"), word) for sort, word in given.items()}
        if all(known.values()):
            yield found, _blanks(names, dict.fromkeys(found.groupdict(), "") | known)


def _describes(names: Names, word: str) -> bool:
    return bool(_adjective(names, word))


def _adjective(names: Names, word: str) -> str:
    """The word in the singular, if it is one that describes a creature."""
    known = () if word in names.tags else (names.bundles, names.states, RELATIONS)
    return next((w for w in singulars(word) if any(w in each for each in known)), "")


def _known(names: Names, sort: str, text: str) -> str:
    """The text as a mend would have it, or "" if it is not of this sort in this game."""
    key = names.store_key(text, "")
    match sort:
        case "who":
            return "me" if text == "i" else text
        case "event" | "done":
            stems = singulars(text) if sort == "event" else (text, text[:-1], text[:-2], text[:-3])
            stems = (s for s in stems if s == text or sort == "event" or text.endswith("ed"))
            return next((s for s in stems if names.is_event(s) and s not in names.states), "")
        case "pool":
            return text * bool(_known(names, "counter", re.split("[ .]", text)[-1]))
        case "words":
            words = [word for word in text.split() if word not in ARTICLES]
            plain = [_adjective(names, word) for word in words]
            return " ".join(plain) * all(plain)
    fits = {
        "word": _describes(names, text),
        "option": text.isdigit()
        or _describes(names, text)
        or any(text in names.outcomes(roll) for roll in names.events),
        "counter": bool(key and names.stores[key].definition.word.text in ("counter", "pool")),
        "stat": bool(key),
        "trait": names.sorts.get(text) == "trait",
        "state": text in names.states,
        "roll": names.event_word(text) == "roll",
        "tag": text in names.tags,
        "creature": "creature" in map(names.sorts.get, singulars(text)),
        "action": names.event_word(text) == "action",
        "unknown": not names.what_is(text),
    }
    return text * fits.get(sort, True)


def _blanks(names: Names, known: dict[str, str]) -> dict[str, str]:
    who, number = known.get("who") or "me", known.get("number") or "2"
    whose, counter = "my " if who == "me" else f"{who}.", known.get("counter", "")
    counting = {
        n: e.definition for n, e in names.events.items() if getattr(e.definition, "amount", None)
    }
    blanks = known | {
        "who": who,
        "whose": whose,
        "times": number,
        "timing": known.get("timing") or "after",
        "events": f"The events here are {quoted(names.event_names('event', 'action'))}.",
        "rolls": f"The rolls here are {quoted(names.event_names('roll'))}.",
        "amounts": f"EVENT can be {quoted(counting, 'or')}." * bool(counting),
    }
    for verb, link in (("add", "to"), ("take", "from")):
        # Where the game has an event for it, going round that would skip the game's own rules.
        events = (n for n, event in counting.items() if _changes(event, verb, f"target.{counter}"))
        plain = f"{verb} {number} {link} {whose}{counter}"
        blanks[verb] = next((f"{name} {who} by {number}" for name in events), plain)
    return blanks


def _changes(event: t.Definition, verb: str, place: str) -> bool:
    writes = (each for each in t.walk(event) if isinstance(each, t.Assign))
    return any(each.verb == verb and each.place.span.text == place for each in writes)
