"""What sort of thing each word is, judged by its line alone, so that no game is needed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from houserule.dsl.editor.lines import (
    CHANGES,
    ENDS_TRIGGER,
    GAINS,
    PATCHES,
    TIMINGS,
    Level,
    placed_lines,
    read,
    split_heads,
    without_articles,
)
from houserule.dsl.syntax.lalr import terminals
from houserule.dsl.syntax.lexer import BRACES, Word, words_in
from houserule.dsl.text import limits
from houserule.dsl.text.source import Source

Kind = Literal[
    "comment",
    "keyword",
    "string",
    "number",
    "operator",
    "kind",
    "definition",
    "event",
    "property",
    "builtin",
    "name",
]
Colour = tuple[int, int, Kind]

_PLAIN: dict[str, Kind] = {
    "STRING": "string",
    "INT": "number",
    "DICE": "number",
    "mark": "operator",
}
_OPENING_QUOTES = '"\u201c\u201e\xab'
_BUILTIN = frozenset(
    {"me", "actor", "target", "it", "nobody", "source", "cause", "this", "yes", "no"}
    | {"targets", "single", "needs"}
)
# Words that the checker knows by name, and that a reader takes for keywords.
_VERBS = frozenset(
    {"say", "note", "reroll", "explode", "cancel", "tag", "ignore", "end", "become"}
    | {"dismiss", "reset", "halve", "double", "play", "best", "worst"}
)
_DETAILS = frozenset(
    {"optional", "repeats", "first", "last", "precedes", "follows", "free", "manual", "anytime"}
    | {"downtime", "referee", "stacks", "shared", "quiet", "together", "stock", "despite"}
)
# Words that are keywords only beside certain others, each with the words that lead or follow it.
_BEFORE = {
    **dict.fromkeys(("keep", "drop"), ("highest", "lowest")),
    "change": ("back", "side", "sides"),
    "changes": ("side", "sides"),
    **dict.fromkeys(("copy", "copies"), ("of",)),
    **dict.fromkeys(("another", "extra", "whole", "no"), ("turn",)),
}
_AFTER = {
    **dict.fromkeys(("highest", "lowest"), ("keep", "drop", "reroll")),
    "back": ("change",),
    **dict.fromkeys(("newest", "oldest"), ("first",)),
    "limited": ("every", "any", "first", "random", "is", "not", "newest", "oldest"),
}
_GAINS = frozenset({*GAINS, "begins", "ends"})
_DECLARES = frozenset(
    {"game", "mod", "action", "event", "stat", "counter", "pool", "link", "roll", "state"}
    | {"table", "pick", "tags"}
)
_BEFORE_EVENT = frozenset(
    {"does", "roll", "passes", "fails", "pass", "fail", "per", "during", "this"}
)


def colours(source: Source) -> list[Colour]:
    """The start, end and kind of each word, in order."""
    found: list[Colour] = []
    for placed in placed_lines(source):
        found += _line(source, placed.level, placed.line.words)
    start = 0
    for text in source.text.split("\n"):
        if "#" in text:
            words = list(words_in(source, start, start + len(text)))
            if words[-1].sort == "comment" and not any(map(opens_text, words)):
                found.append((words[-1].start, words[-1].end, "comment"))
        start += len(text) + 1
    return sorted(found)


def kinds_of(level: Level, words: Sequence[Word]) -> list[Kind]:
    if level == "step" and words and words[0].text == "given":
        return ["keyword", *map(_in_lineup, words[1:])]
    heads, _, rest = split_heads(level, words)
    if heads and (rest or heads[1:]) and len(words) <= limits.WORDS_IN_A_LINE:
        own = words[: len(heads[0]) + 1]
        inner = split_heads(level, own)[1]
        return [*kinds_of(level, own), *kinds_of(inner, words[len(own) :])]
    kept = without_articles(words)
    if len(kept) < len(words):
        of_kept = dict(zip(kept, kinds_of(level, kept), strict=True))
        return [of_kept.get(word, "keyword") for word in words]
    known = read(level, words).keywords
    # After a fault the parser cannot say, so each word is coloured by its spelling.
    guessed = (word.sort == "NAME" and word.text in terminals() for word in words[len(known) :])
    keywords = [*known, *guessed]
    texts = ["" if word.sort == "STRING" else word.text for word in words]
    kinds: list[Kind] = []
    for index, word in enumerate(words):
        if word.sort != "NAME":
            kinds.append(_PLAIN.get(word.sort, "name"))
        elif keywords[index]:
            kinds.append("keyword")
        else:
            kinds.append(_named(level, texts, kinds, words[index + 1 : index + 2]))
    return kinds


def _in_lineup(word: Word) -> Kind:
    return _PLAIN.get(word.sort) or ("keyword" if word.text == "vs" else "name")


def _named(level: Level, texts: list[str], kinds: list[Kind], after: Sequence[Word]) -> Kind:
    """The kind of the first word that has none yet, which is no keyword of the grammar."""
    index = len(kinds)
    text, before = texts[index], texts[index - 1] if index else ""
    following = after[0].text if after and after[0].sort != "STRING" else ""
    if following in _BEFORE.get(text, ()) or before in _AFTER.get(text, ()):
        return "keyword"
    in_head = level in ("declaration", "member") and ":" not in texts[:index]
    if in_head and (kind := _in_head(level, texts, kinds, after)):
        return kind
    if before in (".", "my") and following != "does":
        return "property"
    if before == "," and text in _DETAILS and following != "=":
        return "keyword"
    if (
        before == ","
        and level == "member"
        and kinds[0] == "property"
        and not _is_bracketed(texts[:index])
    ):
        return "property"
    starts = level in ("statement", "step") and (not index or before == "does")
    if starts and following not in ("does", ".", "needs", "takes"):
        return "property" if following in ("+", "-") else "keyword" if text in _VERBS else "event"
    if before in _BEFORE_EVENT and kinds[-1] == "keyword":
        return "event"
    if before in ("let", "for") and following in ("=", "in"):
        return "definition"
    return "property" if following == "=" else "builtin" if text in _BUILTIN else "name"


def _is_bracketed(texts: list[str]) -> bool:
    return texts.count("(") > texts.count(")")


def _in_head(
    level: Level, texts: list[str], kinds: list[Kind], after: Sequence[Word]
) -> Kind | None:
    index = len(kinds)
    first = int(texts[0] in PATCHES and level == "declaration")
    if index == first:
        opens = (
            (texts[-1] == ":" or "like" in texts[2:4]) and bool(after) and after[0].sort == "NAME"
        )
        return "kind" if level == "declaration" or opens else "property"
    declares = kinds[first] == "kind" or (kinds[first] == "keyword" and texts[first] in _DECLARES)
    if declares and (index == first + 1 or (texts[first] == "tags" and texts[index - 1] == ",")):
        return "definition"
    is_past_trigger = {"if", "unless", ",", "against", "from", "during"} & {*texts[:index]}
    if texts[first] in (*TIMINGS, "tell") and not is_past_trigger:
        if texts[index] in _GAINS:
            return "keyword"
        if texts[index - 1] in CHANGES and kinds[-1] == "keyword":
            return "property"
        is_last = index + 1 == len(texts) or texts[index + 1] in ENDS_TRIGGER
        return "event" if is_last and not _GAINS & {*texts[:index]} else "name"
    return None


def opens_text(word: Word) -> bool:
    return word.sort == "stray" and word.text in _OPENING_QUOTES


def _line(source: Source, level: Level, words: Sequence[Word]) -> Iterator[Colour]:
    done = 0
    for index, (word, kind) in enumerate(zip(words, kinds_of(level, words), strict=True)):
        if word.start < done:
            continue
        if opens_text(word):
            end = source.text.find("\n", word.start)
            done = end if end >= 0 else len(source.text)
            yield word.start, done, "string"
        elif kind == "string" and index and words[index - 1].text in ("say", "note"):
            yield from _sentence(source, word)
        elif word.sort != "stray":
            yield word.start, word.end, kind


def _sentence(source: Source, text: Word) -> Iterator[Colour]:
    done = text.start
    for braces in BRACES.finditer(source.text, text.start, text.end):
        yield done, braces.start(1), "string"
        words = [w for w in words_in(source, *braces.span(1)) if not opens_text(w)]
        yield from _line(source, "value", words)
        done = braces.end(1)
    yield done, text.end, "string"
