"""The name by which rules can speak of a file. It is apart so that a warm start needs no parser."""

from __future__ import annotations

from houserule.dsl.syntax.lexer import name_of


def followed_as(stem: str) -> str:
    """How `follows` spells the name of a file, which is also that of a mod with no header."""
    return "_".join(name_of(stem).replace("-", " ").split())
