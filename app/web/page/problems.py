"""The list of errors and warnings under the editor."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from attrs import field, frozen
from nicegui import ui

from houserule.api.editing.quick_fixes import marked, replacement
from houserule.dsl.text.diagnostics import Diagnostic
from houserule.dsl.text.wording import counted, listed
from houserule.web.page.editor import Editor
from houserule.web.page.widgets import (
    GoTo,
    Handler,
    Text,
    box,
    button,
    link,
    place,
    prose,
    without_flags,
)

_KEYS = "Ctrl+Space suggests. F8 goes to a problem. Esc, then Tab, leaves the editor."
_MOST_LISTED = 50


@frozen
class Remark:
    """No fault of the text, but something to know about how it is read. `label` is of a button."""

    text: str
    label: str = ""
    act: Handler | None = field(default=None, eq=False)


def unsaved_remark(name: str) -> str:
    return f"`{name}` has unsaved changes, which do not count here until they are saved."


def remark_row(remark: Remark) -> None:
    with box("problem warning"):
        ui.icon("info")
        prose(remark.text, "said")
        if act := remark.act:
            button(remark.label, lambda: act())


class Problems:
    def __init__(self, editor: Editor, go: GoTo) -> None:
        self._editor, self._go = editor, go
        self._list = box("problems", aria_label="Problems", role="log")
        with box("status"):
            self._summary = Text("Starting\u2026", "summary")
            Text(_KEYS, "keys")
        self._found: tuple[Diagnostic, ...] = ()
        self._shown: object = None
        self._path, self._version, self._next = "", 0, 0

    def show(
        self, found: tuple[Diagnostic, ...], remarks: Sequence[Remark], path: str, version: int
    ) -> None:
        """`path` is how messages name the file in the editor."""
        self._editor.underline(version, (each for each in found if each.file == path))
        is_same, self._shown = self._shown == (found, remarks, path), (found, remarks, path)
        self._found, self._path, self._version = found, path, version
        sorts = [each.severity for each in found]
        counts = [counted(sorts.count(s), s) for s in ("error", "warning") if s in sorts]
        self._summary.text = listed(counts) or "No problems"
        self._summary.classes(replace=f"summary {min(sorts, default='fine')}")
        if is_same:
            return
        self._next = 0
        with self._list.clear():
            for remark in remarks:
                remark_row(remark)
            for each in sorted(found, key=lambda d: (d.severity, d.file != path))[:_MOST_LISTED]:
                self._row(each)

    def show_failure(self, message: str, version: int) -> None:
        self._editor.underline(version, ())
        self._found, self._shown = (), None
        self._summary.text = "Not checked"
        self._summary.classes(replace="summary error")
        with self._list.clear(), box("problem error"):
            ui.icon("error")
            prose(message)

    def _row(self, fault: Diagnostic) -> None:
        is_here = fault.file == self._path
        with box(f"problem {fault.severity}"):
            ui.icon(fault.severity)
            link(place(fault.file, fault.line, self._path), partial(self._visit, fault))
            with box("said"):
                prose(fault.message)
                for hint in without_flags(fault.hint).splitlines():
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
