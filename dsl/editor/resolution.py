"""What the word under a cursor stands for. One name can be several things, so its place decides."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.editor.colours import kinds_of
from houserule.dsl.editor.completion import candidates
from houserule.dsl.editor.cursor import Cursor
from houserule.dsl.editor.lines import placed_lines
from houserule.dsl.editor.local_scope import LocalScope
from houserule.dsl.editor.symbols import Index, Symbol
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import singulars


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
        return next((each for each in words if each.name.lower().split()[0] == names[0]), None)
    for symbols in (fits, LocalScope(index, cursor).values(), index.declared):
        for name in names:
            if found := next((each for each in symbols if each.name == name), None):
                if found.sort == "test creature":
                    return evolve(found, name=found.owner, sort="creature", owner="")
                return found
    return None


def _kind_of(span: Span) -> str:
    for placed in placed_lines(span.source):
        words = placed.line.words
        if words[0].start <= span.start < words[-1].end:
            kinds = zip(words, kinds_of(placed.level, words), strict=True)
            return next((kind for word, kind in kinds if word.start == span.start), "")
    return ""
