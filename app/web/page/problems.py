"""The list of errors and warnings under the editor."""

from __future__ import annotations

from functools import partial

from nicegui import ui

from houserule.api.editing.quick_fixes import marked, replacement
from houserule.dsl.text.diagnostics import Diagnostic
from houserule.dsl.text.wording import counted, listed
from houserule.web.page.editor import Editor
from houserule.web.page.widgets import GoTo, Text, box, button, link, prose

_KEYS = "Ctrl+Space suggests. F8 goes to a problem. Esc, then Tab, leaves the editor."
_MOST_LISTED = 50


class Problems:
    def __init__(self, editor: Editor, go: GoTo) -> None:
        self._editor, self._go = editor, go
        self._list = box("problems", aria_label="Problems", role="log")
        with box("status"):
            self._summary = Text("Starting\u2026", "summary")
            Text(_KEYS, "keys")
        self._found: tuple[Diagnostic, ...] = ()
        self._path, self._version, self._next = "", 0, 0

    def show(self, found: tuple[Diagnostic, ...], path: str, version: int) -> None:
        """`path` is how messages name the file in the editor."""
        self._editor.underline(version, (each for each in found if each.file == path))
        is_same = (found, path) == (self._found, self._path)
        self._found, self._path, self._version = found, path, version
        sorts = [each.severity for each in found]
        counts = [counted(sorts.count(s), s) for s in ("error", "warning") if s in sorts]
        self._summary.text = listed(counts) or "No problems"
        self._summary.classes(replace=f"summary {min(sorts, default='fine')}")
        if is_same:
            return
        self._next = 0
        with self._list.clear():
            for each in sorted(found, key=lambda d: (d.severity, d.file != path))[:_MOST_LISTED]:
                self._row(each)

    def show_failure(self, message: str) -> None:
        self._found, self._path = (), ""
        self._summary.text = "Not checked"
        self._summary.classes(replace="summary error")
        with self._list.clear(), box("problem error"):
            ui.icon("error")
            prose(message)

    def _row(self, fault: Diagnostic) -> None:
        is_here = fault.file == self._path
        with box(f"problem {fault.severity}"):
            ui.icon(fault.severity)
            place = f"Line {fault.line}" if is_here else f"{fault.file}:{fault.line}"
            link(place, partial(self._visit, fault))
            with box("said"):
                prose(fault.message)
                for hint in fault.hint.splitlines():
                    prose(hint, "quiet")
            if is_here and (word := replacement(marked(fault), fault.hint)):
                button(f"Use {word}", partial(self._mend, fault, word))

    def _mend(self, fault: Diagnostic, word: str) -> None:
        self._editor.run_method("mend", self._version, fault.line, fault.column, fault.length, word)

    async def _visit(self, fault: Diagnostic) -> None:
        if fault.file == self._path:
            self._editor.run_method("reveal", fault.line, fault.column)
        else:
            await self._go(fault.file, fault.line)

    async def visit_next(self) -> None:
        if self._found:
            self._next += 1
            await self._visit(self._found[(self._next - 1) % len(self._found)])
