"""Decodes bytes or pasted text, however they were saved, into a clean `Source`.

Dashes and quotes are left to the lexer, since inside a title they are the author's own.
"""

from __future__ import annotations

import codecs
import re
import unicodedata

from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import RulesError, diagnose
from houserule.dsl.text.source import Source, Span

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = (
    (b"pk\x03\x04", "a word processor's document or an archive"),
    (b"\xd0\xcf\x11\xe0", "a word processor's document"),
    (b"{\\rtf", "rich text"),
    (b"%pdf", "a PDF"),
    (b"<!doctype html", "a web page"),
    (b"<html", "a web page"),
)
# These patterns are slow to compile, and plain text needs none, so that is left to `re.sub`.
# Python keeps each byte that is not UTF-8 as one of these.
_STRAY_BYTES = "[\udc80-\udcff]+"
_LINE_ENDS = "\r+\n|[\r\x0b\x0c\x85\u2028\u2029]"
_SPACES = "[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]"
_INVISIBLE = "[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\x1a]"
# What is copied from a terminal can bring its colours along.
_COLOURS = "\x1b\\[[0-9;]*m"
# Escape codes in a title would otherwise reach the terminal.
_CONTROLS = "[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]"


def read(path: str, content: bytes | str) -> Source:
    if len(content) > limits.FILE_BYTES:
        message = f"This file is over the limit of {limits.FILE_BYTES:,} bytes."
        raise _refusal(path, "limit", message, "Split it into several files.")
    text = content if isinstance(content, str) else _decode(path, content)
    return Source(path, clean(text))


def clean(text: str) -> str:
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    # A terminal that says it is ASCII passes on what is typed as stray bytes.
    text = re.sub(_COLOURS, "", re.sub(_STRAY_BYTES, _recovered, text))
    text = re.sub(_INVISIBLE, "", re.sub(_SPACES, " ", re.sub(_LINE_ENDS, "\n", text)))
    return unicodedata.normalize("NFC", re.sub(_CONTROLS, "\ufffd", text))


def encoding_of(path: str, start: bytes) -> str:
    """Of a file that starts so. In UTF-8, `clean` recovers any stray bytes of Windows-1252."""
    for mark, what in _NOT_TEXT:
        if start[: len(mark)].lower() == mark:
            raise _not_text(path, f"This file is {what}, not plain text.")
    return _wide_encoding(start) or "utf-8"


def _decode(path: str, data: bytes) -> str:
    if (encoding := encoding_of(path, data)) != "utf-8":
        # A file that was cut short ends in half a character.
        text = codecs.getincrementaldecoder(encoding)("replace").decode(data)
    else:
        # Two editors can leave UTF-8 and Windows-1252 in one file, so `clean` has the rest.
        text = data.decode("utf-8", "surrogateescape")
    if "\x00" in text.rstrip("\x00"):
        raise _not_text(path, "This file is not plain text.")
    return text.rstrip("\x00")


def _recovered(stray: re.Match[str]) -> str:
    data = stray[0].encode("utf-8", "surrogateescape")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows itself by the zero in every other byte.
    data = data.rstrip(b"\x00")
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if data[offset::2].count(0) > len(data) / 4:
            return encoding
    return None


def _not_text(path: str, message: str) -> RulesError:
    return _refusal(path, "not-text", message, "Save it again as plain text.")


def _refusal(path: str, code: str, message: str, hint: str) -> RulesError:
    return RulesError([diagnose(Span(Source(path, ""), 0, 0), code, message, hint)])
