"""Small edits that might repair a line which does not parse. The parser is asked about each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from houserule.dsl.syntax.lalr import Failure, terminals
from houserule.dsl.syntax.lexer import Line, Word, name_of
from houserule.dsl.text.wording import closest

PEOPLE = frozenset({"me", "actor", "target", "it", "source"})
RULE_STARTS = frozenset({"before", "after", "instead", "on", "when"})
_DETAIL_STARTS = frozenset({"once", "twice", "per", "until", "for", "optional", "needs", "at"})
_FILLERS = frozenset({"the", "a", "an"})
NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# What people write, and what the language calls it.
_SYNONYMS = {
    "=": ("is", ":", "", "to"),
    "==": ("is",),
    "!=": ("is not",),
    "&": ("and",),
    "|": ("or",),
    "!": ("not",),
    ";": (":", ",", ""),
    ".": ("",),
    ",": ("", ":", "and"),
    ":": ("", ","),
    "-": ("to",),
    "..": ("to", ""),
    "x": ("*",),
    "plus": ("+",),
    "minus": ("-",),
    "am": ("is",),
    "are": ("is",),
    "equals": ("is",),
    "is": ("am", "=", ""),
    "has": ("have",),
    "have": ("has",),
    "then": (":", ""),
    "when": ("if",),
    "while": ("if",),
    "unless": ("if not",),
    "and": (",",),
    "a": ("per",),
    "each": ("every", "per"),
    "all": ("every",),
    "every": ("per",),
    "for": ("by",),
    "on": ("to", "against"),
    "highest": ("most",),
    "lowest": ("least",),
    "as": ("for",),
    "elif": ("else if",),
    "otherwise": ("else",),
}
# These are looked for anywhere in the line, the longer before those that they contain.
_PHRASES = {
    "<=": ("is less than or equal to", "= <"),
    ">=": ("is greater than or equal to", "= >"),
    "<": ("is less than", "is fewer than", "is below", "is under", "less than", "below", "under"),
    ">": ("is more than", "is greater than", "is above", "is over", "more than", "above", "over"),
    "is": ("is equal to",),
    "is not": ("isn ' t",),
    "has no": ("does not have", "doesn ' t have", "has not"),
    "have no": ("do not have", "don ' t have", "have not"),
    "cannot": ("can not", "can ' t", "may not"),
    "I am": ("i ' m",),
    "before": ("the start of", "start of"),
    "after": ("the end of the", "the end of", "end of the", "end of"),
    "at most": ("up to", "no more than"),
    "after this": ("after the", "at the end of the", "at the end of", "at end of"),
    "and": ("& &",),
    "or": ("| |",),
}
# What people leave out, and the word that must be in the line for it to be likely.
_MISSING = {
    ")": "",
    "by": "",
    "to": "",
    "times": "",
    "+": "needs",
    ",": "",
    "=": "",
    "from": "take",
    "this": "after",
}
_OPENINGS = ("whenever", "every time", "each time")


class Edit(NamedTuple):
    """`text` takes the place of `removed` words, from the one at `first`."""

    first: int
    removed: int
    text: str
    message: str


def edits(failure: Failure, top: Line, expected: set[str]) -> Iterator[Edit]:
    """The likeliest first."""
    line, at = failure.line, failure.index
    yield from _phrases(line)
    yield from _names(line, at, is_head=line is top or bool(line.children))
    yield from _reorderings(line, at)
    yield from _joinings(line.words, at, in_test=top.words[0].text == "test")
    yield from _swaps(line.words, at)
    yield from _omissions(line.words, at, expected)


def plain(words: Sequence[Word]) -> list[str]:
    """The words' texts, with quoted ones masked so that they match no keyword or mark."""
    return ['""' if w.sort == "STRING" else w.text.replace("\u2019", "'") for w in words]


def _written(line: Line, first: int, end: int) -> str:
    words = line.words[first:end]
    return line.source.text[words[0].start : words[-1].end] if words else ""


def _phrases(line: Line) -> Iterator[Edit]:
    texts = plain(line.words)
    for meant, phrases in (*_PHRASES.items(), ("after", _OPENINGS)):
        for phrase in map(str.split, phrases):
            for index in range(len(texts)):
                if texts[index : index + len(phrase)] == phrase:
                    said = _written(line, index, index + len(phrase))
                    message = f"The language says `{meant}` here, not `{said}`."
                    yield Edit(index, len(phrase), meant, message)


def _names(line: Line, at: int, is_head: bool) -> Iterator[Edit]:
    words, texts = line.words, plain(line.words)
    first = 2 if texts[0] in ("change", "replace") else 1
    nameless = RULE_STARTS.union(("order",)) & {*texts[:first]}
    if not is_head or not first <= at < len(words) or nameless:
        return
    if at == first and words[at].sort == "STRING":
        name = "_".join("".join(c if c.isalnum() else " " for c in name_of(words[at].text)).split())
        yield Edit(at, 0, name, "A name goes before the title, for rules to call it by.")
    elif at == first + 1 and words[first].sort == "NAME":
        ends = (i for i in range(at, len(texts)) if texts[i] in ("like", ",", ":", '""'))
        end = next(ends, len(words))
        if at < end <= first + 6 and all(t.isalnum() or t in "-'" for t in texts[at:end]):
            name = "_".join(t for t in texts[first:end] if t != "-").replace("_'_", "")
            yield Edit(first, end - first, name, "A name is one word; join its parts with `_`.")


def _reorderings(line: Line, at: int) -> Iterator[Edit]:
    words, texts = line.words, plain(line.words)
    last = len(words)
    if at == 0 and texts[0] in ("-", "*", "\u2022") and words[1:2] and words[1].sort == "NAME":
        yield Edit(0, 1, "", "Lines are indented, without bullets.")
    number = int(texts[0] in ("+", "-"))
    if at == 0 and number + 1 < last <= number + 3 and words[number].sort in ("INT", "DICE"):
        steps = " ".join(text for text in texts[number + 1 : -1] if text.startswith("step"))
        text = f"{texts[-1]} {_written(line, 0, number + 1)} {steps}"
        yield Edit(0, last, text, "The name comes first, and then the number.")
    if 2 <= at < last and texts[at - 2] == "give" and texts[at - 1] in PEOPLE:
        yield Edit(at - 1, 2, f"{texts[at]} to {texts[at - 1]}", "Say what is given, then to whom.")
    colon = texts.index(":") if ":" in texts else last
    if texts[at : at + 1] == ["if"] and "if" not in texts[:at] and texts[at - 1] != ":":
        end = colon if at < colon else last
        condition = _written(line, at, end)
        if colon == last and texts[0] not in RULE_STARTS:
            text = f"{condition}: {_written(line, 0, at)}"
            yield Edit(0, last, text, "The condition comes first, and then what happens.")
        home = min(colon, texts.index(",") if "," in texts else last)
        if home < at:
            text = condition + _written(line, home, at)
            yield Edit(home, end - home, text, "A condition goes before the commas and the colon.")
    if colon < at < last - 1 and texts[at] == "," and _DETAIL_STARTS & {*texts[at + 1 :]}:
        text = _written(line, at, last) + _written(line, colon, at)
        message = f"`{_written(line, at + 1, last)}` goes before the colon."
        yield Edit(colon, last - colon, text, message)


def _joinings(words: list[Word], at: int, in_test: bool) -> Iterator[Edit]:
    if not 0 < at < len(words):
        return
    texts = plain(words)
    before, here = words[at - 1], words[at]
    if before.sort == "INT" and here.sort == "DICE":
        yield Edit(at - 1, 2, before.text + here.text, "Dice are written without a space.")
    if before.sort == "NAME" and texts[at : at + 2] == ["'", "s"] and words[at + 2 :]:
        text = f"{before.text}.{texts[at + 2]}"
        yield Edit(at - 1, 4, text, "What a creature has follows a dot, with no apostrophe.")
    if texts[at - 1] in PEOPLE and here.sort == "NAME" and here.text not in terminals():
        text = f"my {here.text}" if before.text == "me" else f"{before.text}.{here.text}"
        if here.text not in _SYNONYMS:
            yield Edit(at - 1, 2, text, f"This is written `{text}`.")
    if in_test and at == 2 and texts[0] not in terminals() and before.text.endswith("s"):
        yield Edit(1, 1, f"does {before.text[:-1]}", "A creature acts with `does`.")


def _swaps(words: list[Word], at: int) -> Iterator[Edit]:
    texts = plain(words)
    # The head of a rule has parsed, if the fault is past its colon.
    colon = texts.index(":") if texts[0] in RULE_STARTS and ":" in texts[:at] else -1
    near = range(min(at, len(words) - 1), max(at - 4, colon), -1)
    for index in near:
        text = texts[index]
        if text in _DETAIL_STARTS and index:
            yield Edit(index, 0, ",", f"A comma is missing before `{text}`.")
        for other in _SYNONYMS.get(text, ()):
            says = f"The language says `{other}` here, not `{text}`."
            yield Edit(index, 1, other, says if other else f"This `{text}` does not belong here.")
        if text in NUMBER_WORDS:
            yield Edit(index, 1, str(NUMBER_WORDS.index(text)), "Numbers are written in digits.")
    for index in (*near[:3], colon + 1) if near else ():
        text = texts[index]
        unknown = words[index].sort == "NAME" and text not in terminals() and text not in PEOPLE
        if unknown and (likely := closest(text, (k for k in terminals() if len(k) > 1))):
            yield Edit(index, 1, likely, f"`{text}` looks like a misspelling of `{likely}`.")
    for index in near[:3]:
        if index and texts[index] in _FILLERS:
            yield Edit(index, 1, "", f"The word `{texts[index]}` does not belong here.")


def _omissions(words: list[Word], at: int, expected: set[str]) -> Iterator[Edit]:
    texts = plain(words)
    for index in range(at, max(at - 8, 0), -1) if ":" not in texts else ():
        # Almost any word parses as the start of a statement, but these never mean one.
        if not {*texts[index : index + 1]} & {*PEOPLE, "by", "to", "from", "of"}:
            yield Edit(index, 0, ":", "A colon is missing here.")
    if at and texts[at - 1] in ("instead", "best", "worst"):
        yield Edit(at, 0, "of", "`of` is missing here.")
    if len(words) == at == 1:
        yield Edit(0, 0, "has", "A trait or tag that it holds follows `has`.")
    for text, cue in _MISSING.items():
        if text in expected and (not cue or cue in texts):
            if text == "+" and texts[at - 2] != "needs":
                place = texts.index("needs") + 1
                yield Edit(place, 0, "at least", "Say which way it counts.")
            what = "A comma" if text == "," else f"`{text}`"
            yield Edit(at, 0, text, f"{what} is missing here.")
