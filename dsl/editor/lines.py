"""Reads each line on its own, as far as it goes, to tell its keywords from its names.

It runs the parser's own table without building a tree, so it is quick, it follows the grammar, and
a faulty line spoils no other. Where a word could be a keyword or a name, it follows both.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, Literal

from attrs import frozen

from houserule.dsl.syntax import lalr
from houserule.dsl.syntax.lexer import Line, Word, lines_of, opens_block
from houserule.dsl.text import limits
from houserule.dsl.text.source import Source
from houserule.dsl.text.vocabulary import ARTICLES, RESERVED, STORES

Level = Literal["declaration", "member", "statement", "step", "row", "value"]
Stack = tuple[int, ...]

# What brings the parser to where such a line starts. The `if` is there for an `else` to follow.
_AFTER_IF = "COLON _NL _INDENT IF NAME COLON NAME _NL"
_OPENINGS: dict[Level, str] = {
    "declaration": "",
    "member": "NAME NAME COLON _NL _INDENT",
    "statement": f"EVENT NAME {_AFTER_IF}",
    "step": f"TEST STRING {_AFTER_IF}",
    "row": "TABLE NAME COLON _NL _INDENT",
    "value": "",
}
TIMINGS = ("before", "after", "on", "instead", "at")
PATCHES = ("change", "replace", "remove")
# The words that can follow the event in the head of a rule.
ENDS_TRIGGER = frozenset({"or", "against", "from", "during", "if", "unless", ",", ":"})
GAINS = {
    **dict.fromkeys(("gain", "gains", "gaining"), "gain"),
    **dict.fromkeys(("lose", "loses", "losing"), "lose"),
}
CHANGES = ("change", "changes")
_HAS_BODY = frozenset({*TIMINGS, "when", "action", "event", "tell"})
_HAS_VALUE = frozenset({*STORES, "roll", "pick"})
_JOINTS = RESERVED | {"by", "does", "for", "from", "has", "in", "like", "of", "on", "to"}
_MOST_READINGS = 12


@frozen(eq=False)
class Placed:
    """A line, what sort of line belongs where it stands, and the lines that it stands under."""

    line: Line
    level: Level
    parents: tuple[Placed, ...]


@frozen
class LineParse:
    """`keywords` has one entry for each word that could be read. `stack` is where that led.

    If some word could not be read, the stack is empty.
    """

    keywords: tuple[bool, ...]
    stack: Stack


@lru_cache(maxsize=32)
def placed_lines(source: Source) -> tuple[Placed, ...]:
    found: list[Placed] = []
    for line in lines_of(source):
        parents = parents_at(found[-1] if found else None, line.indent)
        found.append(Placed(line, level_under(parents), parents))
    return tuple(found)


def parents_at(above: Placed | None, indent: int) -> tuple[Placed, ...]:
    """The lines that one so indented would stand under, if it came next."""
    chain = (*above.parents, above) if above else ()
    found = (each for each in chain if each.line.indent < indent and not _is_closed(each.line))
    return tuple(found)[: limits.BLOCK_DEPTH]


def _is_closed(line: Line) -> bool:
    """With more after its colon, it owns nothing. With no colon, it may only lack one."""
    return not opens_block(line) and any(w.sort == "mark" and w.text == ":" for w in line.words)


def level_under(parents: Sequence[Placed]) -> Level:
    if not parents:
        return "declaration"
    _, level, rest = split_heads(parents[-1].level, parents[-1].line.words)
    # What is left over is a head that lacks its colon.
    return _level_after(level, rest) if rest else level


def _level_after(level: Level, head: Sequence[Word]) -> Level:
    if level not in ("declaration", "member"):
        return level
    first = head_of(head)[0].text
    if first in ("test", "table"):
        return "step" if first == "test" else "row"
    return "statement" if first in _HAS_BODY else "member"


def split_heads(
    level: Level, words: Sequence[Word]
) -> tuple[list[Sequence[Word]], Level, Sequence[Word]]:
    """The heads on a line, each without its colon, and what follows them with its level."""
    heads: list[Sequence[Word]] = []
    while level not in ("row", "value") and len(heads) < limits.BLOCK_DEPTH:
        colon = next((i for i, w in enumerate(words) if (w.sort, w.text) == ("mark", ":")), 0)
        is_part = level in ("declaration", "member")
        if not colon or (is_part and head_of(words[:colon])[0].text in _HAS_VALUE):
            break
        heads.append(words[:colon])
        level, words = _level_after(level, words[:colon]), words[colon + 1 :]
    return heads, level, words


def text_of(word: Word) -> str:
    """A word as patterns see it, so that nothing in quotes is taken for a keyword."""
    return '"' if word.sort == "STRING" else word.text


def head_of(words: Sequence[Word]) -> Sequence[Word]:
    """The words of a line, without a `change` or `replace` in front."""
    patch = words[0].text in ("change", "replace") and len(words) > 1
    return words[patch:]


def without_articles(words: Sequence[Word]) -> list[Word]:
    """Without each "a", "an", "the" and "each" that stands before a name and is not one itself."""
    kept = list(words[:1])
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        is_filler = word.text in ARTICLES or (before.text, word.text) == ("for", "each")
        is_led = after.sort == "DICE" or (after.sort == "NAME" and after.text not in _JOINTS)
        kept += [] if is_filler and word.sort == "NAME" and is_led else [word]
    return kept + list(words[1:][-1:])


def read(level: Level, words: Sequence[Word]) -> LineParse:
    return _read(level, tuple((w.sort, "" if w.sort == "STRING" else w.text) for w in words))


def following(reading: LineParse) -> set[str]:
    """What can come next: keywords and marks as written, or NAME, INT, DICE, STRING or _NL."""
    written = {name: text for text, name in lalr.terminals().items()}
    return {
        written.get(terminal, terminal)
        for terminal in (lalr.parse_table().states[reading.stack[-1]] if reading.stack else ())
        if terminal.isupper() and terminal != "$END" and _fed(reading.stack, terminal)
    }


@lru_cache(maxsize=8192)
def _read(level: Level, words: tuple[tuple[str, str], ...]) -> LineParse:
    readings: dict[Stack, tuple[bool, ...]] = {_opening(level): ()}
    for sort, text in words[: limits.WORDS_IN_A_LINE]:
        further: dict[Stack, tuple[bool, ...]] = {}
        for stack, keywords in readings.items():
            for terminal in _terminals(sort, text):
                moved = _fed(stack, terminal)
                if moved and len(further) < _MOST_READINGS:
                    further.setdefault(moved, (*keywords, sort == "NAME" != terminal))
        if not further:
            return LineParse(next(iter(readings.values())), ())
        readings = further
    ending = "$END" if level == "value" else "_NL"
    # `on my damage` is whole if `on` is a stat, but is far likelier to be half a rule.
    best = next(iter(readings.values()))
    likely = {stack: each for stack, each in readings.items() if each[:1] == best[:1]}
    whole = (keywords for stack, keywords in likely.items() if _fed(stack, ending))
    return LineParse(next(whole, best), next(iter(likely)))


def _terminals(sort: str, text: str) -> Iterator[str]:
    """What a word could be, the likeliest first."""
    if sort in ("NAME", "mark") and (keyword := lalr.terminals().get(text)):
        yield keyword
    if sort != "NAME" or text not in RESERVED:
        yield sort


@cache
def _opening(level: Level) -> Stack:
    stack: Stack = (
        lalr.parse_table().start_states["value" if level == "value" else "declaration"],
    )
    for terminal in _OPENINGS[level].split():
        stack = _fed(stack, terminal)
    return stack


def _fed(stack: Stack, terminal: str) -> Stack:
    """The parser's states after one more terminal, or none if it does not fit."""
    states: Mapping[int, Mapping[str, tuple[Any, Any]]] = lalr.parse_table().states
    while step := states[stack[-1]].get(terminal):
        target = step[1]
        if isinstance(target, int):
            return (*stack, target)
        stack = stack[: len(stack) - len(target.expansion)]
        stack = (*stack, states[stack[-1]][target.origin.name][1])
        if terminal == "$END" and stack[-1] in lalr.parse_table().end_states.values():
            return stack
    return ()
