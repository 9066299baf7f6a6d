"""Writes out a command for the user to copy."""

from __future__ import annotations

import shlex
import sys


def as_typed(*words: str) -> str:
    """Quoted for this system's shell. cmd takes single quotes for part of a name."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(
        w if w and not set(w) & set(" \t&()[]{}^=;!'+,`<>|@") else f'"{w}"' for w in words
    )
