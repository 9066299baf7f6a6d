"""Printing. Styles reach only a terminal, and what users wrote is never read as markup."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, TextIO

import attrs

from houserule.dsl.diagnostics import Diagnostic, HouseruleError

if TYPE_CHECKING:
    from rich.console import Console

# Plain text, or text and a Rich style.
Piece = str | tuple[str, str]
# The status that shells give a command which Ctrl-C stopped.
INTERRUPTED = 130


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def stop_writing() -> None:
    """The reader has gone, as `head` does. Keep Python from complaining when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@cache
def console(errors: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=errors, markup=False, emoji=False, highlight=False)


def _is_styled(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


def line(*pieces: Piece, errors: bool = False) -> None:
    stream = sys.stderr if errors else sys.stdout
    if _is_styled(stream):
        from rich.text import Text

        console(errors).print(Text.assemble(*pieces), soft_wrap=True)
    else:
        print(
            "".join(piece if isinstance(piece, str) else piece[0] for piece in pieces), file=stream
        )


def flush() -> None:
    """Keep the order of lines when both streams go to one place."""
    sys.stdout.flush()


def paragraph(text: str, indent: int = 0, style: str = "") -> None:
    """On a terminal, wrapped between words. Anywhere else, one line."""
    lines = [" " * indent + text]
    if sys.stdout.isatty():
        import shutil
        import textwrap

        width = max(30, min(100, shutil.get_terminal_size().columns - 1))
        lines = textwrap.wrap(
            lines[0], width, subsequent_indent=" " * (indent + 2), break_on_hyphens=False
        )
    for each in lines:
        line((each, style))


def diagnostics(found: Iterable[Diagnostic]) -> None:
    for each in found:
        colour = "bold red" if each.severity == "error" else "bold yellow"
        place = f"{each.file}:{each.line}:{each.column}: "
        line((place, "bold"), (f"{each.severity}: ", colour), each.message, errors=True)
        for text, style in zip(each.excerpt(), ("", colour), strict=False):
            margin, _, rest = text.partition("|")
            line((f"{margin}|", "dim"), (rest, style), errors=True)
        for hint in each.hint.splitlines():
            line((f"  {hint}", "cyan"), errors=True)
        line(errors=True)


def failure(error: HouseruleError, as_json: bool) -> None:
    diagnostics(error.diagnostics)
    if not error.diagnostics:
        line(("error: ", "bold red"), str(error), errors=True)
    if as_json:
        message = error.diagnostics[0].message if error.diagnostics else str(error)
        document({"error": message, "diagnostics": error.diagnostics})


def crash(error: Exception) -> None:
    if isinstance(error, OSError):
        line(
            ("error: ", "bold red"),
            f"{error.strerror or error}: {error.filename or ''}".strip(": "),
            errors=True,
        )
        return
    line(("error: ", "bold red"), f"houserule has a fault of its own: {error!r}", errors=True)
    line("  Please report it, with what you ran. HOUSERULE_DEBUG=1 shows the details.", errors=True)


def document(value: object) -> None:
    import json

    print(json.dumps(value, indent=2, default=_plain))


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return attrs.asdict(value, recurse=False) if attrs.has(type(value)) else str(value)  # type: ignore[arg-type]
