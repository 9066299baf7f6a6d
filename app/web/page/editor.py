"""The server's handle on the editor in static/editor.js."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

# Importing it is what makes NiceGUI serve CodeMirror.
import nicegui.elements.codemirror  # noqa: F401
from attrs import frozen
from nicegui import ui

from houserule.api.highlighting import Token
from houserule.dsl.text.diagnostics import Diagnostic
from houserule.web.folder import MOST_BYTES
from houserule.web.page.widgets import STATIC

_PATIENCE = 30


@frozen
class Document:
    """What the editor holds. `base` is the saved text that it began as, or None if it is new."""

    name: str = ""
    text: str = ""
    base: str | None = ""
    version: int = -1

    @property
    def is_saved(self) -> bool:
        return self.text == self.base


class Editor(ui.element, component=STATIC / "editor.js", default_classes="editor"):
    @classmethod
    def for_drafts(cls, draft_key: str) -> Editor:
        """Unsaved text is kept in the browser, under `draft_key` and the file's name."""
        editor = cls()
        editor.props.update({"draft-key": draft_key, "label": "Rules", "most-bytes": MOST_BYTES})
        return editor

    @classmethod
    def showing(cls, label: str, text: str, tokens: Iterable[Token], line: int = 0) -> Editor:
        editor = cls()
        shown = {"text": text, "tokens": _rows(tokens), "line": line}
        editor.props.update({"label": label, "read-only": True, "shown": shown})
        return editor

    async def ask(self, method: str, *arguments: object) -> Any:
        return await self.run_method(method, *arguments, timeout=_PATIENCE)

    def colour(self, version: int, tokens: Iterable[Token]) -> None:
        self.run_method("colour", version, _rows(tokens))

    def underline(self, version: int, faults: Iterable[Diagnostic]) -> None:
        rows = [
            (d.line, d.column, d.length, d.severity, f"{d.message}\n{d.hint}".strip())
            for d in faults
        ]
        self.run_method("underline", version, rows)


def _rows(tokens: Iterable[Token]) -> list[tuple[int, int, int, str]]:
    return [(each.line, each.column, each.length, each.kind) for each in tokens]
