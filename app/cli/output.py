"""Printing. Styles reach only a terminal, and what users wrote is never read as markup."""

from __future__ import annotations

import codecs
import io
import os
import re
import stat
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, TextIO

import attrs

from houserule.dsl.text.diagnostics import Diagnostic, HouseruleError

if TYPE_CHECKING:
    from rich.console import Console

# Plain text, or text and a Rich style.
Piece = str | tuple[str, str]
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212\xd7\ufffd", "''\"\"---x?")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def prepare() -> None:
    codecs.register_error("houserule", _nearest_ascii)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            # Windows gives a file the old code page of its region, which lacks most letters.
            stream.reconfigure(encoding="utf-8" if _is_file(stream) else None, errors="houserule")


def _is_file(stream: TextIO) -> bool:
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except (OSError, ValueError):
        return False


def prepare_for_csv(sample: str) -> None:
    """A program is to read it, so no letter may be swapped for another, even in a pipe.

    Excel takes a file for UTF-8 only if it starts with a mark. That can trip other readers, so it
    is written only on Windows, and if `sample` is more than ASCII.
    """
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        is_for_excel = sys.platform == "win32" and _is_file(sys.stdout) and not sample.isascii()
        sys.stdout.reconfigure(
            encoding="utf-8-sig" if is_for_excel else "utf-8", errors="houserule"
        )


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    """For a terminal that cannot show a letter: the letter without its accent, or else its code."""
    import unicodedata

    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    plain = unicodedata.normalize("NFKD", letter.translate(_PLAIN_MARKS)).encode("ascii", "ignore")
    return (plain or letter.encode("ascii", "backslashreplace")).decode(), error.start + 1


def stop_writing(stream: TextIO | None = None) -> None:
    """The reader has gone, as `head` does. Keep Python from complaining when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), (stream or sys.stdout).fileno())


@cache
def console(errors: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=errors, markup=False, emoji=False, highlight=False)


def _is_styled(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


def line(*pieces: Piece, errors: bool = False) -> None:
    stream = sys.stderr if errors else sys.stdout
    # Rules are cleaned as they are read, but the names of files and what is typed are not.
    parts = [(each, "") if isinstance(each, str) else each for each in pieces]
    parts = [(_CONTROLS.sub("\ufffd", text), style) for text, style in parts]
    if _is_styled(stream):
        from rich.text import Text

        console(errors).print(Text.assemble(*parts), soft_wrap=True)
    else:
        _write(stream, "".join(text for text, _ in parts) + "\n")


def _write(stream: TextIO, text: str) -> None:
    """If the reader has gone, the command still ends with the status that it would have had."""
    try:
        stream.write(text)
        if not text:
            stream.flush()
    except BrokenPipeError:
        stop_writing(stream)


def flush() -> None:
    """Keep the order of lines when both streams go to one place."""
    _write(sys.stdout, "")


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

    _write(sys.stdout, json.dumps(value, indent=2, default=_plain) + "\n")


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return attrs.asdict(value, recurse=False) if attrs.has(type(value)) else str(value)  # type: ignore[arg-type]
