"""What a file declares and mentions, going by its words alone, so that faults do not matter."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from attrs import frozen

from houserule.dsl.editor.colours import kinds_of
from houserule.dsl.editor.lines import PATCHES, Placed, head_of, placed_lines, text_of
from houserule.dsl.syntax.lexer import Line, lines_of
from houserule.dsl.text.source import Source, Span
from houserule.dsl.text.wording import title_of


@frozen
class Header:
    """`game` is the game that a mod is for, and is None in the header of a game."""

    name: str
    title: str
    game: Span | None
    follows: tuple[str, ...]
    about: str
    span: Span


@frozen(eq=False)
class Heading:
    """A line that declares something, or changes it. `span` is its name."""

    word: str
    name: str
    span: Span
    placed: Placed

    @property
    def is_patch(self) -> bool:
        return self.placed.line.words[0].text in PATCHES


@frozen
class Vocabulary:
    declared: frozenset[str]
    borrowed: frozenset[str]


@lru_cache(maxsize=512)
def header_of(source: Source) -> Header | None:
    for line in _starting_with(source, "game", "mod"):
        texts = list(map(text_of, line.words))
        if line.words[1].sort != "NAME":
            continue
        name, span = texts[1], line.span_of(line.words[1])
        title = next((word.text for word in line.words if word.sort == "STRING"), title_of(name))
        if texts[0] == "game":
            return Header(name, title, None, (), line.about, span)
        if "for" in texts[2:-1]:
            game = line.span_of(line.words[texts.index("for", 2) + 1])
            follows = (texts[i + 1] for i, text in enumerate(texts[:-1]) if text == "follows")
            return Header(name, title, game, tuple(follows), line.about, span)
    return None


@lru_cache(maxsize=512)
def has_chapters(source: Source) -> bool:
    return any(line.words[1].sort == "INT" for line in _starting_with(source, "chapter"))


def _starting_with(source: Source, *words: str) -> Iterator[Line]:
    lowered = source.text.lower()
    lines = lines_of(source) if any(word in lowered for word in words) else ()
    return (line for line in lines if line.words[0].text in words and len(line.words) > 1)


def headings(source: Source) -> Iterator[Heading]:
    for placed in placed_lines(source):
        if placed.level not in ("declaration", "member"):
            continue
        line, head = placed.line, head_of(placed.line.words)
        kinds = kinds_of(placed.level, line.words)
        colon = next((i for i, word in enumerate(line.words) if word.text == ":"), None)
        names = [
            w for w, kind in zip(line.words[:colon], kinds, strict=False) if kind == "definition"
        ]
        if head[0].text in ("test", "chapter"):
            names = [word for word in head if word.sort == "STRING"][:1]
        word = head[1].text if head[0].text == "remove" and names else head[0].text
        yield from (Heading(word, name.text, line.span_of(name), placed) for name in names)


@lru_cache(maxsize=512)
def vocabulary_of(source: Source) -> Vocabulary:
    """The names that a file declares, and those that it uses and leaves to other files."""
    declared = {each.name for each in headings(source) if not each.is_patch}
    used = {
        word.text
        for placed in placed_lines(source)
        for word, kind in zip(
            placed.line.words, kinds_of(placed.level, placed.line.words), strict=True
        )
        if word.sort == "NAME" and kind not in ("keyword", "builtin")
    }
    return Vocabulary(frozenset(declared), frozenset(used - declared))


def block_of(placed: Placed) -> Span:
    """A line together with all the lines under it."""
    under = [each for each in placed_lines(placed.line.source) if placed in each.parents]
    return placed.line.span.to((under[-1] if under else placed).line.span)
