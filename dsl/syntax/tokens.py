"""Feeds lines to Lark's parser, deciding for each word whether it is a keyword or a name.

A word is a keyword if the parser can take it as one just there. If the line then fails, it is
tried again with some of its keywords read as names. So `first`, `order` and `step` can all be
names, and a keyword added later cannot break a name that someone has chosen. Before that, it
is tried without its articles.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice, pairwise

from attrs import evolve, frozen
from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from houserule.dsl.syntax.lexer import Line, Word, opens_block
from houserule.dsl.vocabulary import ARTICLES, RESERVED
from houserule.grammar import build_parser

_COMPARISONS = frozenset({"<", "<=", ">", ">="})
_MOST_RETRIES = 60
_cache_file: str | None = None


def cache_parser_in(path: str | None) -> None:
    """Name a private file in which the built parser may be kept between runs."""
    global _cache_file
    _cache_file = path


@cache
def _lark() -> Lark:
    return build_parser(cache_file=_cache_file)


@cache
def terminals() -> dict[str, str]:
    """The name that Lark gave to each keyword and mark."""
    named = {t.pattern.value: t.name for t in _lark().terminals if t.pattern.type == "str"}
    return named | dict.fromkeys(_COMPARISONS, "COMPARE")


@frozen
class Failure:
    """Where the parser stopped: at `line.words[index]`, or past the last word at the line's end."""

    line: Line
    index: int
    # The parser as it stood there, for asking what it would have taken.
    parser: InteractiveParser
    # The offsets of the words of this line that were read as keywords but could be names.
    doubtful: tuple[int, ...]

    def expected(self) -> set[str]:
        """Keywords and marks as they are written; otherwise NAME, INT, DICE, STRING or _NL."""
        written = {name: text for text, name in terminals().items()}
        accepted = self.parser.accepts()  # type: ignore[no-untyped-call]
        return {written.get(name, name) for name in accepted}


def parse_block(top: Line, start: str, as_names: set[int]) -> Tree[Token] | Failure:
    """Parse a line and those under it.

    `as_names` gathers the keywords that proved to be names, and the articles that were skipped.
    """
    result = _feed(top, start, as_names)
    while isinstance(result, Failure):
        first = result
        articles = _articles(first.line) - as_names
        for attempt in _readings(first.doubtful, articles):
            result = _feed(top, start, as_names | attempt)
            if not isinstance(result, Failure) or _is_past(result, first, attempt == articles):
                as_names |= attempt
                break
        else:
            return _feed(top, start, as_names) if result is not first else first
    return result


def _is_past(failure: Failure, other: Failure, within_a_line: bool) -> bool:
    if failure.line is other.line:
        return within_a_line and failure.index > other.index + 1
    return failure.line.words[0].start > other.line.words[0].start


def _articles(line: Line) -> set[int]:
    found = set()
    for (before, word), after in zip(pairwise(line.words), line.words[2:], strict=False):
        is_filler = word.text in ARTICLES or (before.text, word.text) == ("for", "each")
        # `once a day` has a message of its own.
        counts = before.text in ("once", "twice", "times")
        if is_filler and word.sort == "NAME" and after.sort in ("NAME", "DICE") and not counts:
            found.add(word.start)
    return found


def _readings(doubtful: tuple[int, ...], articles: set[int]) -> Iterator[set[int]]:
    if articles:
        yield articles
    tries = (set(some) for size in (1, 2, 3) for some in combinations(doubtful[::-1], size))
    yield from islice(tries, _MOST_RETRIES)


def _feed(top: Line, start: str, as_names: set[int]) -> Tree[Token] | Failure:
    parser = _lark().parse_interactive(start=start)
    failure = _feed_line(parser, top, as_names, ends=start == "declaration")
    if failure:
        return failure
    try:
        tree: Tree[Token] = parser.feed_token(_token("$END", "", top.words[-1]))
    except UnexpectedToken:
        return Failure(top, len(top.words), parser, _doubtful(top, len(top.words), as_names))
    return tree


def _feed_line(
    parser: InteractiveParser, line: Line, as_names: set[int], ends: bool = True
) -> Failure | None:
    index = 0
    last = line.words[-1]
    try:
        for word in line.words:
            terminal = _terminal(parser, word, as_names)
            if word.start not in as_names or word.text in terminals():
                parser.feed_token(_token(terminal, word.text, word))
            index += 1
            if terminal == "GIVEN" and (rest := line.words[index:]):
                text = " ".join(each.text for each in rest)
                parser.feed_token(_token("LINEUP", text, evolve(last, start=rest[0].start)))
                break
        if ends:
            parser.feed_token(_token("_NL", "", last))
        if ends and opens_block(line):
            parser.feed_token(_token("_INDENT", "", last))
            for child in line.children:
                if failure := _feed_line(parser, child, as_names):
                    return failure
            parser.feed_token(_token("_DEDENT", "", last))
    except UnexpectedToken:
        return Failure(line, index, parser, _doubtful(line, index, as_names))
    return None


def _doubtful(line: Line, index: int, as_names: set[int]) -> tuple[int, ...]:
    return tuple(
        word.start
        for word in line.words[: index + 1]
        if word.sort == "NAME"
        and word.text in terminals()
        and word.text not in RESERVED
        and word.start not in as_names
    )


def _terminal(parser: InteractiveParser, word: Word, as_names: set[int]) -> str:
    if word.sort == "mark":
        return terminals()[word.text]
    if word.sort == "NAME" and word.start not in as_names:
        keyword = terminals().get(word.text)
        choices = parser.choices()  # type: ignore[no-untyped-call]
        if keyword and (word.text in RESERVED or keyword in choices):
            return keyword
    return word.sort


def _token(terminal: str, text: str, word: Word) -> Token:
    return Token(terminal, text, word.start, 1, 1, 1, 1, word.end)
