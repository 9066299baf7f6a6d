"""Formats rule text, and files of it in place."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from attrs import frozen

from houserule.api.files import RuleText, existing, files_beside, files_in
from houserule.api.loading import keep_the_parser
from houserule.api.writing import replace_file, with_line_ends_of
from houserule.dsl.text import limits
from houserule.dsl.text.decode import read
from houserule.dsl.text.diagnostics import Diagnostic, RulesError, UsageError, diagnose
from houserule.dsl.text.source import Source, Span
from houserule.dsl.text.wording import closest

_UNREADABLE = "\ufffd"


@frozen
class Formatted:
    """What became of one file. "untidy" is only for a check, which changes nothing."""

    file: str
    status: Literal["tidy", "untidy", "formatted", "refused"]
    diagnostics: tuple[Diagnostic, ...] = ()


def format_text(rules: str | RuleText) -> str:
    """The same rules in the one style. Raises RulesError if they cannot be read whole."""
    rules = RuleText(rules) if isinstance(rules, str) else rules
    source = read(rules.name, rules.text)
    text = _laid_out(source)
    if source.text.count(_UNREADABLE) > rules.text.count(_UNREADABLE):
        raise _would_lose(source)
    return text


def format_files(
    paths: Iterable[str | os.PathLike[str]], *, check: bool = False
) -> tuple[Formatted, ...]:
    """Format files, and the rule files in folders. A faulty one is left, and the rest are done."""
    files = {file.resolve(): file for path in paths for file in _files(os.fspath(path))}
    return tuple(_format_file(file, check) for file in files.values())


def _laid_out(source: Source) -> str:
    from houserule.dsl.syntax.formatter import formatted

    keep_the_parser()
    return formatted(source)


def _files(typed: str) -> list[Path]:
    if path := existing(typed):
        return files_in(path, typed, with_mods=True) if path.is_dir() else [path]
    likely = closest(typed, files_beside(Path(typed)))
    hint = f" Did you mean `{likely}`?" if likely else ""
    raise UsageError(f"There is no file or folder `{typed}`.{hint}")


def _format_file(path: Path, check: bool) -> Formatted:
    try:
        with path.open("rb") as file:
            old = file.read(limits.FILE_BYTES + 1)
        source = read(str(path), old)
        new = _saved_like(old, _laid_out(source))
        if new == old:
            return Formatted(str(path), "tidy")
        if source.text.count(_UNREADABLE) > old.count(_UNREADABLE.encode()):
            raise _would_lose(source)
        if not check:
            replace_file(path.resolve(), new)
        return Formatted(str(path), "untidy" if check else "formatted")
    except RulesError as error:
        return Formatted(str(path), "refused", error.diagnostics)
    except OSError as error:
        message = f"This file cannot be formatted: {error.strerror}."
        fault = diagnose(Span(Source(str(path), ""), 0, 0), "file", message)
        return Formatted(str(path), "refused", (fault,))


def _saved_like(old: bytes, text: str) -> bytes:
    """Always in UTF-8, but with the same line ends, and any byte order mark of UTF-8."""
    # Without its zeros, UTF-16 shows its line ends too.
    text = with_line_ends_of(old.replace(b"\0", b"").decode("latin-1"), text)
    return text.encode("utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8")


def _would_lose(source: Source) -> RulesError:
    start = source.text.index(_UNREADABLE)
    message = "This character cannot be read, and formatting would lose it."
    hint = "Take it out, or save the file again as UTF-8."
    return RulesError([diagnose(Span(source, start, start + 1), "not-text", message, hint)])
