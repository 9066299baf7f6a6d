"""The grammar of the language, and the LALR parser that Lark builds from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lark import Lark

STARTS = ("declaration", "value")


def grammar_text() -> str:
    from importlib.resources import files

    return files(__name__).joinpath("houserule.lark").read_text(encoding="utf-8")


def build_parser(*, cache_file: str | None = None, strict: bool = False) -> Lark:
    """Build the parser. That takes about half a second, or a tenth of it from `cache_file`."""
    from lark import Lark

    return Lark(
        grammar_text(),
        parser="lalr",
        lexer="basic",
        start=list(STARTS),
        propagate_positions=True,
        maybe_placeholders=True,
        strict=strict,
        cache=cache_file or False,
    )
