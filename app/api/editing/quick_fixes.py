"""The quick fix that an editor can make by itself: replacing one word with another."""

from __future__ import annotations

import re

from houserule.dsl.text.diagnostics import Diagnostic

_LIKELY = re.compile(r"Did you mean `(\w+)`\?")


def marked(fault: Diagnostic) -> str:
    return fault.line_text[fault.column - 1 :][: fault.length]


def replacement(word: str, hint: str) -> str | None:
    """What a hint would put in place of the marked text, if that is one word."""
    likely = _LIKELY.search(hint)
    return likely[1] if likely and word.isidentifier() else None
