"""Reads names out of a typed line. Case, spaces and underscores in a name do not matter."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text import limits
from houserule.dsl.text.decode import clean
from houserule.dsl.text.diagnostics import UsageError

_T = TypeVar("_T")
_WORD = re.compile(r'"[^"]*"|[^\s,=()".:;]+')
_QUOTES = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u201f\xab\xbb", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
)
_LONGEST_LINE = 4_000
_NUMBER = re.compile(r"[-+]?[0-9]{1,10}")
_LONGEST_NAME = 12


def tidied(line: str) -> str:
    """A line as it was meant, whatever a phone or a word processor did to it."""
    if len(line) > _LONGEST_LINE:
        raise UsageError(f"A line has at most {_LONGEST_LINE:,} characters.")
    line = " ".join(clean(line).translate(_QUOTES).split())
    return re.sub(r"(?<![\w\"])'([^'\"]+)'(?![\w\"])", r'"\1"', line)


@lru_cache(maxsize=4096)
def squashed(name: str) -> str:
    return "".join(letter for letter in name_of(name) if letter.isalnum())


def unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFD", name)
    return "".join(each for each in letters if not unicodedata.combining(each))


def number_in(word: str) -> int | None:
    return int(word) if _NUMBER.fullmatch(word) and abs(int(word)) <= limits.NUMBER else None


def by_name(pairs: Iterable[tuple[str, _T]]) -> dict[str, _T]:
    """A table for `Words.take`. Of two with one name, the first counts."""
    table: dict[str, _T] = {}
    for name, thing in pairs:
        table.setdefault(squashed(name), thing)
        if name.endswith(")"):
            table.setdefault(_exactly(name), thing)
    return table


def _exactly(name: str) -> str:
    """In brackets, signs and commas matter."""
    return "".join(name.lower().split()).rstrip(")")


class Words:
    """The words of a line that have not been read yet."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._left = list(_WORD.finditer(text))

    def __len__(self) -> int:
        return len(self._left)

    def copy(self) -> Words:
        return Words(self.rest)

    @property
    def first(self) -> str:
        return self._left[0][0].strip('"') if self._left else ""

    @property
    def rest(self) -> str:
        """Everything that is left, as it was typed."""
        return self._text[self._left[0].start() :].strip() if self._left else ""

    @property
    def as_typed(self) -> str:
        """All after the first word of the line, with any dots in front, as a path may have."""
        return self._text.strip().partition(" ")[2]

    def pop(self) -> str:
        word = self.first
        del self._left[:1]
        return word

    def pop_all(self) -> str:
        text = self.first if len(self._left) == 1 else self.rest
        self._left.clear()
        return text

    def skip(self, *words: str) -> bool:
        return bool(self._left) and self._left[0][0].lower() in words and bool(self.pop())

    def take(self, table: Mapping[str, _T]) -> _T | None:
        """What the longest run of words from here names."""
        words = [squashed(word[0]) for word in self._left[:_LONGEST_NAME]]
        for count in range(len(words), 0, -1):
            name = "".join(words[:count])
            is_signed = count > 1 and self._left[count - 1][0][0] in "+-"
            if "(" in self._text:
                exact = _exactly(self._text[self._left[0].start() : self._left[count - 1].end()])
                if "(" in exact and exact in table:
                    name, is_signed = exact, False
            if name in table and words[count - 1] and not is_signed:
                del self._left[:count]
                return table[name]
        return None

    def pop_brackets(self) -> str:
        """Read on to the end of the first brackets, and give those."""
        start = end = self._text.index("(", self._left[0].start())
        depth = 0
        while end < len(self._text) and (depth or end == start):
            depth += (self._text[end] == "(") - (self._text[end] == ")")
            end += 1
        self._left = [word for word in self._left if word.start() >= end]
        return self._text[start:end]

    def read_since(self, earlier: str) -> str:
        """What has been read since `rest` was this."""
        return earlier.removesuffix(self.rest).strip()

    def number(self) -> int | None:
        number = number_in(self.first)
        if number is not None:
            self.pop()
        return number

    def finish(self, form: str) -> None:
        if self:
            raise UsageError(f"`{self.rest}` does not fit here. The form is: {form}")
