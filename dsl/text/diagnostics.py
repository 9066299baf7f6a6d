"""The one type in which every error and warning travels, to terminal and editor alike.

A message says what is wrong in a referee's words. A hint says how to mend it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal

from attrs import evolve, frozen

from houserule.dsl.text.source import Span

Severity = Literal["error", "warning"]
# Nobody reads more messages than this, and each costs a search for the likely name.
MOST_SHOWN = 100
_TOO_MANY = f"There are more than {MOST_SHOWN} errors. Mend those shown, and check again."
_SHOWN_WIDTH = 160
_LONG_WORD = re.compile(r"(\w{80})\w+")


@frozen
class Diagnostic:
    """One error or warning. `line` and `column` count from 1; `length` is in characters."""

    severity: Severity
    code: str
    message: str
    hint: str
    file: str
    line: int
    column: int
    length: int
    line_text: str

    def __str__(self) -> str:
        head = f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message}"
        lines = [head, *self.excerpt(), *(f"  {line}" for line in self.hint.splitlines())]
        return "\n".join(lines)

    def excerpt(self) -> tuple[str, ...]:
        """The faulty line and, under it, the marks."""
        if not self.line_text:
            return ()
        skipped = max(0, self.column - 1 - _SHOWN_WIDTH // 2)
        shown = self.line_text[skipped : skipped + _SHOWN_WIDTH].replace("\t", " ")
        number = str(self.line)
        marks = " " * (self.column - 1 - skipped) + "^" * min(self.length, _SHOWN_WIDTH // 2)
        return f"  {number} | {shown}", f"  {' ' * len(number)} | {marks}"


def diagnose(
    span: Span, code: str, message: str, hint: str = "", severity: Severity = "error"
) -> Diagnostic:
    text, column = span.line_text, span.column
    length = max(1, min(span.end - span.start, len(text) - column + 1))
    path = span.source.path
    message, hint = (_LONG_WORD.sub(r"\1...", each) for each in (message, hint))
    return Diagnostic(severity, code, message, hint, path, span.line, column, length, text)


class HouseruleError(Exception):
    """The base of every error that houserule raises on purpose."""

    def __init__(self, diagnostics: Iterable[Diagnostic] | str) -> None:
        found = () if isinstance(diagnostics, str) else tuple(diagnostics)
        self.diagnostics: tuple[Diagnostic, ...] = found
        super().__init__(found or diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics)) or str(self.args[0])


class RulesError(HouseruleError):
    """The rules are faulty: they do not pass the checker, or they ran past a limit."""


class UsageError(HouseruleError):
    """The call is wrong: an unknown game, a missing file, a line-up that cannot be read."""


def _key(diagnostic: Diagnostic) -> tuple[str, int, str]:
    return diagnostic.file, diagnostic.line, f"{diagnostic.column}{diagnostic.code}"


class Report:
    """Collects diagnostics, so that all of a file's errors come at once."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, int, str], Diagnostic] = {}
        self._errors = 0

    def error(self, span: Span, code: str, message: str, hint: str = "") -> None:
        if not self.is_full:
            self.add(diagnose(span, code, message, hint))

    def warn(self, span: Span, code: str, message: str, hint: str = "") -> None:
        if len(self._found) < MOST_SHOWN:
            self.add(diagnose(span, code, message, hint, "warning"))

    def add(self, *diagnostics: Diagnostic) -> None:
        # A line that is checked twice, as in `on my a or b`, still gets one message.
        for each in diagnostics:
            if _key(each) not in self._found and not self.is_full:
                self._errors += each.severity == "error"
                if self.is_full:
                    each = evolve(each, code="limit", message=_TOO_MANY, hint="")
                self._found[_key(each)] = each

    def replace(self, old: Iterable[Diagnostic], new: Diagnostic) -> None:
        for each in old:
            self._errors -= self._found.pop(_key(each)).severity == "error"
        self.add(new)

    @property
    def failed(self) -> bool:
        return self._errors > 0

    @property
    def is_full(self) -> bool:
        return self._errors > MOST_SHOWN

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(sorted(self._found.values(), key=lambda d: (d.file, d.line, d.column)))
