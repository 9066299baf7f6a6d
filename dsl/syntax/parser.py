"""Parses a file one declaration at a time, and goes on after a faulty line.

A line that fails is reported, then repaired if one small edit makes it parse, or else left out.
Either way the rest of its declaration is still read, so that every fault shows in one run.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from attrs import evolve

from houserule.dsl.syntax import recovery
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.builder import Builder, TooDeepError
from houserule.dsl.syntax.lalr import Failure, parse_block
from houserule.dsl.syntax.lexer import BRACES, Line, lines_of, nest, opens_block, words_in
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import MOST_SHOWN, Diagnostic, Report
from houserule.dsl.text.source import Source, Span

# Each fault costs another pass over its declaration, so in a long one it counts as several.
_LINES_TO_A_FAULT = 100


def parse(source: Source, *, with_tests: bool = True) -> t.File:
    parser = _Parser(source)
    declarations = tuple(parser.declarations(with_tests))
    lost, guesses = frozenset(parser.lost_names), tuple(parser.guesses)
    return t.File(source, declarations, parser.report.diagnostics, lost, guesses)


def parse_value(span: Span, report: Report) -> t.Value | None:
    parser = _Parser(span.source)
    value: t.Value | None = parser.value(span)
    report.add(*parser.report.diagnostics)
    return value


def _is_test(top: Line) -> bool:
    return top.words[0].text == "test" and [word.sort for word in top.words[1:2]] == ["STRING"]


def _size(line: Line) -> int:
    return sum(1 + _size(child) for child in line.children)


class _Parser:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.report = Report()
        self.lost_names: set[str] = set()
        self.guesses: list[tuple[Diagnostic, Diagnostic]] = []
        self._abouts: dict[int, str] = {}
        self._faults = 0

    def declarations(self, with_tests: bool) -> Iterator[t.Declaration]:
        lines = lines_of(self.source)
        self._abouts = {line.words[0].start: line.about for line in lines if line.about}
        for top in self._usable(nest(lines), depth=0):
            if not with_tests and _is_test(top):
                continue
            if _size(top) > limits.LINES_IN_A_DECLARATION:
                self.report.add(recovery.too_long(top))
                self._lose(top)
                continue
            made = self._declaration(top)
            yield from made if isinstance(made, tuple) else [made] if made else []
            if self._faults >= MOST_SHOWN:
                message = "The limit on faults is reached here, so the rest is not read."
                self.report.error(top.span, "limit", message, "Mend these, and check again.")
                return

    def value(self, span: Span) -> Any:
        line = Line(self.source, 0, list(words_in(self.source, span.start, span.end)))
        if not line.words:
            self.report.error(span, "syntax", "These braces are empty.", "Name a value: {target}")
        elif len(line.words) > limits.WORDS_IN_A_LINE:
            self.report.add(recovery.too_big(line, deep=False))
        elif isinstance(result := parse_block(line, "value", set()), Failure):
            self.report.add(recovery.explain_value(result))
        else:
            return self._build(result)
        return None

    def _usable(self, lines: list[Line], depth: int) -> list[Line]:
        """Report and set right what is wrong with the layout, before any line is parsed."""
        usable: list[Line] = []
        waiting = lines[::-1]
        while waiting:
            line = waiting.pop()
            if len(line.words) > limits.WORDS_IN_A_LINE or depth > limits.BLOCK_DEPTH:
                self.report.add(recovery.too_big(line, deep=depth > limits.BLOCK_DEPTH))
                self._lose(line)
                continue
            if line.children and not opens_block(line):
                waiting += self._stray_children(line, depth)[::-1]
            elif opens_block(line) and not line.children:
                while waiting and recovery.lacks_indent(waiting[-1], depth):
                    line.children.append(waiting.pop())
                self.report.add(recovery.empty_block(line))
            line.children = self._usable(line.children, depth + 1)
            usable.append(line)
        for above, below in pairwise(lines if depth else ()):
            if below.indent != above.indent:
                self.report.add(recovery.uneven(below, above))
        return usable

    def _stray_children(self, line: Line, depth: int) -> list[Line]:
        """Lines indented under one without a colon: either it lacks one, or they are too deep."""
        if recovery.wants_colon(line, depth):
            self.report.add(recovery.missing_colon(line))
            line.words.append(recovery.inserted(":", line.words[-1].end))
            return []
        strays, line.children = line.children, []
        # At the top level this is a block that was pasted with extra indentation.
        if depth:
            self.report.add(recovery.too_indented(strays[0], line))
        return strays

    def _declaration(self, top: Line) -> Any:
        reinterpreted: set[int] = set()
        while isinstance(result := parse_block(top, "declaration", reinterpreted), Failure):
            self._faults += 1 + _size(top) // _LINES_TO_A_FAULT
            diagnostic, repaired, otherwise = recovery.explain(result, top)
            self.guesses += [(diagnostic, otherwise)] if otherwise else []
            self.report.add(diagnostic)
            if self._faults >= MOST_SHOWN or (not repaired and not self._drop(top, result.line)):
                self._lose(top)
                return None
        return self._build(result)

    def _drop(self, parent: Line, line: Line) -> bool:
        if line not in parent.children:
            return any(self._drop(child, line) for child in parent.children)
        index = parent.children.index(line)
        self._lose(parent.children.pop(index))
        # An action without a name would have had that of its trait.
        if line.words[0].text == "action":
            self.lost_names.update(word.text for word in parent.words[1:2])
        # An `else` whose `if` was dropped is not reported as well.
        while index < len(parent.children) and parent.children[index].words[0].text == "else":
            self._lose(parent.children.pop(index))
        return True

    def _lose(self, line: Line) -> None:
        waiting = [line]
        while waiting:
            lost = waiting.pop()
            is_list = lost.words[0].text == "tags" or lost.words[0].sort == "INT"
            declared = lost.words[1:] if is_list else lost.words[1:2]
            self.lost_names.update(word.text for word in declared)
            waiting += lost.children

    def _build(self, parsed: Any) -> Any:
        try:
            return Builder(self.source, self._abouts, self.report, self._template).build(parsed)
        except TooDeepError as error:
            message = f"This is nested more than {limits.VALUE_DEPTH} deep, which is the limit."
            self.report.error(error.span, "limit", message, "Work it out in steps, with `let`.")
            return None

    def _template(self, text: t.Text) -> t.Text:
        parts: list[str | t.Value] = []
        offset = text.span.start + 1
        done = 0
        for found in BRACES.finditer(text.text):
            inside = Span(self.source, offset + found.start(1), offset + found.end(1))
            parts += [text.text[done : found.start()], self.value(inside) or ""]
            done = found.end()
        if (stray := BRACES.sub(lambda found: " " * len(found[0]), text.text).find("{")) >= 0:
            place = Span(self.source, offset + stray, offset + stray + 1)
            self.report.error(place, "syntax", "This brace is not closed.", "Write it so: {target}")
        return evolve(text, parts=tuple(part for part in (*parts, text.text[done:]) if part))
