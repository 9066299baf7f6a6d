"""The protocol's forms of places, diagnostics, completions and colours."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from lsprotocol import types
from pygls.workspace import PositionCodec

from houserule.api.editing.quick_fixes import replacement
from houserule.api.highlighting import highlight
from houserule.dsl.editor.buffer import Buffer, Place
from houserule.dsl.editor.colours import Kind
from houserule.dsl.editor.outline import block_of, headings
from houserule.dsl.editor.symbols import Symbol
from houserule.dsl.text.diagnostics import Diagnostic
from houserule.dsl.text.source import Span

SOURCE = "houserule"
# Only the protocol's standard types, so that every theme has a colour for them.
_TOKENS: dict[Kind, tuple[str, tuple[str, ...]]] = {
    "comment": ("comment", ()),
    "keyword": ("keyword", ()),
    "string": ("string", ()),
    "number": ("number", ()),
    "operator": ("operator", ()),
    "kind": ("type", ()),
    "definition": ("function", ("declaration",)),
    "event": ("function", ()),
    "property": ("property", ()),
    "builtin": ("variable", ("defaultLibrary",)),
    "name": ("variable", ()),
}
LEGEND = types.SemanticTokensLegend(
    token_types=list(dict.fromkeys(name for name, _ in _TOKENS.values())),
    token_modifiers=["declaration", "defaultLibrary"],
)
_Item = types.CompletionItemKind
_ITEMS = {
    **dict.fromkeys(("keyword", "detail"), _Item.Keyword),
    **dict.fromkeys(("event", "action", "roll"), _Item.Event),
    **dict.fromkeys(("stat", "pool", "counter", "link", "attribute"), _Item.Property),
    **dict.fromkeys(("creature", "trait", "rule", "tactics"), _Item.Class),
    **dict.fromkeys(("creature kind", "trait kind"), _Item.Interface),
    **dict.fromkeys(("tag", "mark", "state", "relation", "outcome"), _Item.EnumMember),
    **dict.fromkeys(("game", "mod"), _Item.Module),
    "function": _Item.Function,
}
_OUTLINED = {
    **dict.fromkeys(("game", "mod", "chapter"), types.SymbolKind.Module),
    **dict.fromkeys(("event", "action", "roll"), types.SymbolKind.Event),
    **dict.fromkeys(("stat", "pool", "counter", "link", "pick"), types.SymbolKind.Property),
    **dict.fromkeys(("tags", "state", "table"), types.SymbolKind.Enum),
    "test": types.SymbolKind.Function,
}
_MARKDOWN = re.compile(r"\\(.)|(`[^`\n]+`)|\*")


def markup(markdown: str, client: types.ClientCapabilities) -> types.MarkupContent:
    """As it is, unless the client lists the formats that it shows and Markdown is not one."""
    hover = client.text_document and client.text_document.hover
    formats = hover.content_format if hover else None
    if not formats or types.MarkupKind.Markdown in formats:
        return types.MarkupContent(types.MarkupKind.Markdown, markdown)
    plain = _MARKDOWN.sub(lambda found: found[1] or found[2] or "", markdown)
    return types.MarkupContent(types.MarkupKind.PlainText, plain)


def outline_for(
    client: types.ClientCapabilities, uri: str, nested: Sequence[types.DocumentSymbol]
) -> Sequence[types.DocumentSymbol] | Sequence[types.SymbolInformation]:
    """As a flat list, unless the client says that it can nest symbols."""
    outline = client.text_document and client.text_document.document_symbol
    can_nest = outline and outline.hierarchical_document_symbol_support
    return nested if can_nest else list(_flattened(uri, nested, None))


def _flattened(
    uri: str, symbols: Sequence[types.DocumentSymbol], parent: str | None
) -> Iterator[types.SymbolInformation]:
    for each in symbols:
        place = types.Location(uri, each.range)
        yield types.SymbolInformation(place, each.name, each.kind, container_name=parent)
        yield from _flattened(uri, each.children or (), each.name)


class Translator:
    """Places in one text. The client counts from 0, and its columns are in the agreed units."""

    def __init__(self, buffer: Buffer, codec: PositionCodec) -> None:
        self._buffer = buffer
        self._codec = codec

    def cursor(self, position: types.Position) -> tuple[int, int]:
        column = units = 0
        for character in self._buffer.line(position.line + 1):
            units += self._codec.client_num_units(character)
            column += units <= position.character
        return position.line + 1, column + 1

    def position(self, line: int, column: int) -> types.Position:
        before = self._buffer.line(line)[: column - 1]
        return types.Position(line - 1, self._codec.client_num_units(before))

    def range(self, place: Place) -> types.Range:
        line, start = place.line, place.column
        return types.Range(self.position(line, start), self.position(line, start + place.length))

    def whole(self) -> types.Range:
        return types.Range(types.Position(0, 0), self.range(self._buffer.end).end)

    def diagnostic(self, found: Diagnostic) -> types.Diagnostic:
        severities = types.DiagnosticSeverity
        return types.Diagnostic(
            range=self.range(Place(found.line, found.column, found.length)),
            message=f"{found.message}\n{found.hint}".strip(),
            severity=severities.Error if found.severity == "error" else severities.Warning,
            code=found.code,
            source=SOURCE,
        )

    def completion(self, symbol: Symbol, place: Place, rank: int) -> types.CompletionItem:
        inside = f" in {symbol.owner}" if symbol.owner not in ("", symbol.name) else ""
        return types.CompletionItem(
            label=symbol.name,
            kind=_ITEMS.get(symbol.sort, _Item.Variable),
            detail=symbol.owner if symbol.sort == "test creature" else symbol.word + inside,
            documentation=symbol.about or None,
            sort_text=f"{rank:05}",
            text_edit=types.TextEdit(self.range(place), symbol.name),
        )

    def quick_fix(self, uri: str, found: types.Diagnostic) -> types.CodeAction | None:
        """The edit that a diagnostic suggests, if it is one word for another."""
        (line, start), (_, end) = self.cursor(found.range.start), self.cursor(found.range.end)
        word = replacement(self._buffer.line(line)[start - 1 : end - 1], found.message)
        is_elsewhere = found.message.startswith("In ")
        if word is None or found.source != SOURCE or is_elsewhere:
            return None
        return types.CodeAction(
            title=f"Change to {word}",
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[found],
            is_preferred=True,
            edit=types.WorkspaceEdit(changes={uri: [types.TextEdit(found.range, word)]}),
        )

    def tokens(self) -> Iterator[int]:
        """Five numbers for each, with its place counted from that of the one before."""
        last = types.Position(0, 0)
        for token in highlight(self._buffer.text):
            at = self.range(Place(token.line, token.column, token.length))
            name, modifiers = _TOKENS[token.kind]
            down = at.start.line - last.line
            yield down
            yield at.start.character - (0 if down else last.character)
            yield at.end.character - at.start.character
            yield LEGEND.token_types.index(name)
            yield sum(1 << LEGEND.token_modifiers.index(each) for each in modifiers)
            last = at.start

    def outline(self) -> Sequence[types.DocumentSymbol]:
        top: list[types.DocumentSymbol] = []
        lists = {}
        for heading in headings(self._buffer.source):
            children: list[types.DocumentSymbol] = []
            lists[heading.placed] = children
            parents = (lists[each] for each in heading.placed.parents[::-1] if each in lists)
            next(parents, top).append(
                types.DocumentSymbol(
                    name=heading.name.strip() or heading.word,
                    detail=heading.word,
                    kind=_OUTLINED.get(heading.word, types.SymbolKind.Class),
                    range=self._spanning(block_of(heading.placed)),
                    selection_range=self._spanning(heading.span),
                    children=children,
                )
            )
        return top

    def _spanning(self, span: Span) -> types.Range:
        first, last = (self._buffer.place(at, at) for at in (span.start, span.end))
        return types.Range(self.range(first).start, self.range(last).start)
