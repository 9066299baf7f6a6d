"""Cuts a source into words, joins continued lines, and nests the lines by their indentation.

The lexer never fails. What it cannot read becomes a word of the sort "stray", which the parser
then reports along with every other fault of the file.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from attrs import Factory, define, frozen

from houserule.dsl.text.source import Source, Span

_QUOTES = '"\u201c\u201d\u201e\u201f\u2033\xab\xbb'
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63\uff0d"
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys(_DASHES, "-")
    | {"\xd7": "*", "\xf7": "/", "\u2264": "<=", "\u2265": ">=", "\u2026": ".."}
    | dict(zip("\uff1a\uff0c\uff08\uff09\uff0b\uff1d", ":,()+=", strict=True))
)
_MARKS = frozenset({"<=", ">=", "..", *"<>=+-*/.,:()"})
# Vowel signs and accents that `\w` leaves out, though names in many scripts need them.
_LETTER = r"[\w\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0eff]"
_CONTINUES = frozenset({",", "and", "or"})
_TAB_WIDTH = 4
# A value or a blank inside a text.
BRACES = re.compile(r"\{([^{}]*)\}")


@cache
def _word_pattern(is_ascii: bool) -> re.Pattern[str]:
    """The wide sets of characters are slow to compile, and most text needs none of them."""
    letter, quotes = (r"\w", '"') if is_ascii else (_LETTER, _QUOTES)
    return re.compile(
        rf"""(?P<comment>\#.*)
           | (?P<STRING>"[^"\n]*"(?!\w)|[{quotes}][^{quotes}\n]*[{quotes}])
           | (?P<DICE>[0-9]*[dD][0-9]+(?!{letter}))
           | (?P<INT>[0-9]+(?!{letter}))
           | (?P<NAME>{letter}+)
           | (?P<mark>[<>=!]=|\.\.|\S)""",
        re.VERBOSE,
    )


@frozen
class Word:
    """`sort` is NAME, INT, DICE, STRING, mark or stray. `text` is in its plain, lower-case form."""

    sort: str
    text: str
    start: int
    end: int


@define(eq=False)
class Line:
    """One logical line, which may span several in the file, and the lines under it."""

    source: Source
    indent: int
    words: list[Word]
    # The comment that stands directly above, which describes what the line declares.
    about: str = ""
    children: list[Line] = Factory(list)

    @property
    def span(self) -> Span:
        return Span(self.source, self.words[0].start, self.words[-1].end)

    def span_of(self, word: Word) -> Span:
        return Span(self.source, word.start, word.end)


def words_in(source: Source, start: int, end: int) -> Iterator[Word]:
    """The words of a stretch of text, its comments among them."""
    for found in _word_pattern(source.text.isascii()).finditer(source.text, start, end):
        sort, text = found.lastgroup or "stray", found[0]
        if sort == "STRING":
            text = text[1:-1]
        elif sort == "mark":
            text = text.translate(_PLAIN_MARKS)
            sort = sort if text in _MARKS else "stray"
        elif sort != "comment":
            text = name_of(text)
            sort = "stray" if sort == "NAME" and text[0].isdigit() else sort
        yield Word(sort, text, found.start(), found.end())


def name_of(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text.lower())


def lines_of(source: Source) -> list[Line]:
    """The source's lines in order, with continued lines joined, and not yet nested."""
    lines: list[Line] = []
    comments: list[str] = []
    brackets = start = 0
    for text in source.text.split("\n"):
        words = list(words_in(source, start, start + len(text)))
        start += len(text) + 1
        if words and words[0].sort == "comment":
            comments.append(words[0].text.lstrip("#").strip())
            continue
        words = [word for word in words if word.sort != "comment"]
        if words:
            indent = len(text[: len(text) - len(text.lstrip())].expandtabs(_TAB_WIDTH))
            if lines and _continues(lines[-1], brackets, indent, words[0]):
                lines[-1].words += words
            else:
                lines.append(Line(source, indent, words, " ".join(comments)))
                brackets = 0
            brackets += sum(_is_mark(w, "(") - _is_mark(w, ")") for w in words)
        comments = []
    return lines


def _is_mark(word: Word, text: str) -> bool:
    return word.sort == "mark" and word.text == text


def _continues(line: Line, brackets: int, indent: int, first: Word) -> bool:
    # Only a deeper line continues, so one forgotten bracket cannot swallow the file.
    if indent <= line.indent:
        return brackets > 0 and _is_mark(first, ")")
    last = line.words[-1]
    if last.sort == "STRING":
        return brackets > 0
    return last.text in _CONTINUES or (brackets > 0 and last.text != ":")


def opens_block(line: Line) -> bool:
    return _is_mark(line.words[-1], ":")


def nest(lines: list[Line]) -> list[Line]:
    """Hang each line under the nearest one above it that is indented less."""
    top: list[Line] = []
    open_lines: list[Line] = []
    for line in lines:
        while open_lines and open_lines[-1].indent >= line.indent:
            open_lines.pop()
        (open_lines[-1].children if open_lines else top).append(line)
        open_lines.append(line)
    return top
