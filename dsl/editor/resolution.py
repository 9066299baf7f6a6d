"""What the word under a cursor stands for. One name can be several things, so its place decides."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.editor.colours import kinds_of
from houserule.dsl.editor.completion import candidates
from houserule.dsl.editor.cursor import Cursor
from houserule.dsl.editor.lines import placed_lines, text_of
from houserule.dsl.editor.local_scope import LocalScope
from houserule.dsl.editor.symbols import Index, Symbol
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.lexer import name_of, words_in
from houserule.dsl.syntax.parser import parse_value
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import singulars

_LONGEST_PHRASE = 30


def symbol_at(index: Index, cursor: Cursor) -> Symbol | None:
    span = cursor.span
    if not span.text:
        return None
    for symbol in index.declared:
        if symbol.is_at(span):
            return symbol
    names = list(singulars(name_of(span.text)))
    fits = candidates(index, cursor)
    if _kind_of(span) == "keyword":
        words = (each for each in fits if each.sort in ("keyword", "detail"))
        starting = [each for each in words if each.name.lower().split()[0] == names[0]]
        typed = name_of(span.source.text[span.start : span.start + _LONGEST_PHRASE])
        whole = (each for each in starting if typed.startswith(each.name.lower()))
        return max(whole, key=lambda each: len(each.name), default=next(iter(starting), None))
    for symbols in (fits, LocalScope(index, cursor).values(), index.declared):
        for name in names:
            if found := next((each for each in symbols if each.name == name), None):
                if found.sort == "test creature":
                    return evolve(found, name=found.owner, sort="creature", owner="")
                return found
    return None


def instance_at(span: Span) -> str:
    """The name of the instance that starts with this word, as in `resist(fire)`, or else ""."""
    source, depth = span.source, 0
    for word in words_in(source, span.end, span.start - span.column + 1 + len(span.line_text)):
        depth += (text_of(word) == "(") - (text_of(word) == ")")
        if depth <= 0:
            call = parse_value(Span(source, span.start, word.end), Report())
            if isinstance(call, t.Apply) and isinstance(call.function, t.Name):
                return t.instance(call.span, call.function, call.arguments).text
            break
    return ""


def _kind_of(span: Span) -> str:
    for placed in placed_lines(span.source):
        words = placed.line.words
        if words[0].start <= span.start < words[-1].end:
            kinds = zip(words, kinds_of(placed.level, words), strict=True)
            return next((kind for word, kind in kinds if word.start == span.start), "")
    return ""
