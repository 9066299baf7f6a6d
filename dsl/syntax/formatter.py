"""Lays a source out in the one style. Words, comments and line breaks stay in their order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from attrs import frozen

from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.lexer import Line, Word, lines_of, nest, opens_block, words_in
from houserule.dsl.syntax.parser import parse
from houserule.dsl.text.diagnostics import RulesError, diagnose
from houserule.dsl.text.source import Source, Span

_INDENT = "  "
# Deeper than the block that may follow, so that the two are not confused.
_CONTINUED = 2
_NO_SPACE_BEFORE = frozenset({",", ":", ")", ".", ".."})
_NO_SPACE_AFTER = frozenset({"(", ".", ".."})


def formatted(source: Source) -> str:
    """Raises RulesError if the source does not parse, or if the new text would read differently."""
    before = parse(source)
    if any(each.severity == "error" for each in before.diagnostics):
        raise RulesError(before.diagnostics)
    text = "".join(f"{row}\n" for row in _Layout(source, before).rows())
    if text != source.text:
        _check_meaning(before, parse(Source(source.path, text)))
    return text


def _check_meaning(before: t.File, after: t.File) -> None:
    if before == after and not any(each.severity == "error" for each in after.diagnostics):
        return
    pairs = zip(before.declarations, after.declarations, strict=False)
    span = next((old.span for old, new in pairs if old != new), Span(before.source, 0, 0))
    message = "Formatting would change what this means, so the file is left as it is."
    hint = "Lay this part out by hand, with two spaces for each level."
    raise RulesError([diagnose(span, "format", message, hint)])


@frozen
class _Place:
    """Where a line stands: `outer` is the indent and depth of it and of each line around it."""

    line: Line
    outer: tuple[tuple[int, int], ...]

    @property
    def depth(self) -> int:
        return self.outer[-1][1]


def _places(lines: list[Line], outer: tuple[tuple[int, int], ...] = ()) -> Iterator[_Place]:
    for line in lines:
        place = _Place(line, (*outer, (line.indent, len(outer))))
        yield place
        # Under a line with no colon they are declarations that were pasted with extra indentation.
        yield from _places(line.children, place.outer if opens_block(line) else outer)


class _Layout:
    def __init__(self, source: Source, file: t.File) -> None:
        self._source = source
        self._places = list(_places(nest(lines_of(source))))
        self._glued = _glued(file, [word for each in self._places for word in each.line.words])

    def rows(self) -> Iterator[str]:
        above: _Place | None = None
        done = 0
        text = self._source.text
        for place in self._places:
            span = place.line.span
            start = text.rfind("\n", 0, span.start) + 1
            yield from _gap(text[done:start].split("\n")[:-1], above, place)
            done = text.find("\n", span.end) + 1 or len(text)
            yield from self._code(place, start, done)
            above = place
        yield from _gap(text[done:].split("\n"), above, None)

    def _code(self, place: _Place, start: int, end: int) -> Iterator[str]:
        depth = place.depth
        for row in self._source.text[start:end].split("\n"):
            words = list(words_in(self._source, start, start + len(row)))
            start += len(row) + 1
            if words:
                gaps = ["", *(self._between(left, right) for left, right in pairwise(words))]
                spelt = (gap + _spelling(word) for gap, word in zip(gaps, words, strict=True))
                yield _INDENT * depth + "".join(spelt)
                depth = place.depth + _CONTINUED

    def _between(self, left: Word, right: Word) -> str:
        if right.sort == "comment":
            return "  "
        tight = _mark(left) in _NO_SPACE_AFTER or _mark(right) in _NO_SPACE_BEFORE
        return "" if tight or right.start in self._glued else " "


def _gap(rows: list[str], above: _Place | None, below: _Place | None) -> list[str]:
    """The comments and blank lines between two lines of rules.

    A comment that touches the line below describes it, so no blank comes or goes between those.
    """
    laid: list[str] = []
    for row in rows:
        if row.strip():
            laid.append(_INDENT * _comment_depth(row, above, below) + _comment(row.strip()))
        elif laid[-1:] != [""]:
            laid.append("")
    if laid[:1] == [""] and (above is None or opens_block(above.line)):
        del laid[0]
    if below is None:
        return laid[:-1] if laid[-1:] == [""] else laid
    if above is None or below.depth or "" in laid or (laid and laid[0].startswith(_INDENT)):
        return laid
    # Only declarations of one line, with no description, may follow one another without a blank.
    return ["", *laid] if laid or above.depth or opens_block(below.line) else laid


def _comment_depth(row: str, above: _Place | None, below: _Place | None) -> int:
    """That of the line below, unless it is indented as the end of a deeper block above."""
    indent = len(row[: len(row) - len(row.lstrip())].expandtabs(4))
    if below and indent <= below.line.indent:
        return below.depth
    within = [depth for width, depth in (above.outer if above else ()) if width <= indent]
    return max([below.depth if below else 0, *within])


def _comment(text: str) -> str:
    return re.sub(r"^(#+)(?=\w)", r"\1 ", text.rstrip())


def _mark(word: Word) -> str:
    return word.text if word.sort == "mark" else ""


def _spelling(word: Word) -> str:
    if word.sort == "STRING":
        return f'"{word.text}"'
    if word.sort == "comment":
        return _comment(word.text)
    return "I" if word.text == "i" else word.text


def _glued(file: t.File, words: list[Word]) -> set[int]:
    """The starts of the words that touch the one before: in `-1`, `4+`, `min(a)` and `hp=3`.

    The same marks stand apart in a sum, so only the tree can tell.
    """
    starting = {word.start: index for index, word in enumerate(words)}
    ending = {word.end: index for index, word in enumerate(words)}
    # A plus with nothing to its left is a sign, which the tree does not keep.
    marks = enumerate(pairwise(map(_mark, words)), 2)
    glued = {index for index, (left, sign) in marks if sign == "+" and left in ("=", "(", ",")}
    nodes = list(t.walk(file.declarations))
    sums = _read_as_sums(nodes)
    for node in nodes:
        first, last = starting.get(node.span.start), ending.get(node.span.end)
        if first is None or last is None:
            continue  # It is inside the braces of a text.
        own = range(first, last + 1)
        match node:
            case t.Operation(operator="minus"):
                glued.add(first + 1)
            case t.Shift() if id(node) not in sums:
                glued.add(next(i for i in own if _mark(words[i]) in ("+", "-")) + 1)
            case t.Needs() | t.Counts() if _mark(words[last]) == "+":
                glued.add(last)
            case t.Apply() if node.function.span.end in ending:
                glued.add(ending[node.function.span.end] + 1)
            case t.Instance():
                glued.add(first + 1)
            case t.Definition(parameters=(parameter, *_)):
                glued.add(starting[parameter.span.start] - 1)
            case t.Setting(key=t.Value()) | t.Cost(key=t.Value()):
                name = node.name if isinstance(node, t.Setting) else node.store
                glued.add(ending[name.span.end] + 1)
            case t.Setting(if_keyed=t.Modifier(shift=shift)) if id(shift) not in sums:
                glued.add(first + 1)
            case t.Modifier(key=t.Value()) if id(node.shift) not in sums:
                glued.add(first + 1)
            case t.Row():
                colon = next((i for i in own if _mark(words[i]) == ":"), first)
                glued.update(i + 1 for i in range(first, colon) if _mark(words[i]) == "-")
                glued.update(i for i in range(first, colon) if _mark(words[i]) == "+")
            case t.Store(key=t.Name() as key, title=None):
                glued.add(starting[key.span.start] - 1)
            case t.Answer():
                glued.update(i + 1 for i in own if _mark(words[i]) == "-")
            case t.Given():
                glued.update(_glued_in_lineup(words, own))
    return {words[index].start for index in glued if index < len(words)}


def _read_as_sums(nodes: list[t.Node]) -> set[int]:
    """The shifts that only seem so: `hp (my level) + 2` is a sum, unless `hp` has keys.

    Its keys may be declared in another file, so a bracket that touches the name also tells.
    """
    keyed = {node.name.text for node in nodes if isinstance(node, t.Store) and node.key}
    return {
        id(node.if_keyed.shift)
        for node in nodes
        if isinstance(node, t.Setting) and node.if_keyed and node.name.text not in keyed
        if node.name.span.end != node.value.span.start
    }


def _glued_in_lineup(words: list[Word], own: range) -> Iterator[int]:
    for index in own:
        mark = _mark(words[index])
        is_bonus = mark == "+" and words[index - 1].sort == "DICE" and index + 1 in own
        if mark in ("=", "-") or (is_bonus and words[index + 1].sort == "INT"):
            yield from (index, index + 1)
        elif mark == "(" and words[index - 1].sort == "NAME":
            yield index
