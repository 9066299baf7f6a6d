"""The walk over Lark's tree, which calls the method named after each rule."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from attrs import evolve
from lark import Token, Tree

from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.source import Source, Span

ParseText = Callable[[t.Text], t.Text]
# These rules wrap a word or two, or are blocks, which have a limit of their own.
_SHALLOW = frozenset(
    {"block", "guarded", "branch", "unless", "each", "counting", "repeat", "members"}
    | {"as_long_as_loop", "wait", "delay", "delay_to_next", "only_compound", "figures"}
)


class TooDeepError(Exception):
    def __init__(self, span: Span) -> None:
        self.span = span


class Walk:
    def __init__(
        self, source: Source, abouts: dict[int, str], report: Report, parse_text: ParseText
    ) -> None:
        self._source = source
        self._abouts = abouts
        self._faults = report
        self._parse_text = parse_text

    def build(self, node: Tree[Token] | Token | None, depth: int = 0) -> Any:
        if node is None:
            return None
        if isinstance(node, Token):
            return self._token(node)
        meta = node.meta
        span = Span(self._source, *((0, 0) if meta.empty else (meta.start_pos, meta.end_pos)))
        if depth > limits.VALUE_DEPTH:
            raise TooDeepError(span)
        deeper = 0 if node.data in _SHALLOW else depth + 1
        parts = [self.build(child, deeper) for child in node.children]
        made = getattr(self, f"_{node.data}")(span, *parts)
        if isinstance(made, t.Definition) and span.start in self._abouts:
            return evolve(made, about=self._abouts[span.start])
        return made

    def _token(self, token: Token) -> t.Value:
        span = Span(self._source, token.start_pos or 0, token.end_pos or 0)
        if token.type == "INT":
            return t.Number(span, self._within(span, token, 0, limits.NUMBER, "A number"))
        if token.type == "DICE":
            count, sides = token.split("d")
            return t.Dice(
                span,
                self._within(span, count or "1", 1, limits.DICE_IN_A_THROW, "A count of dice"),
                self._within(span, sides, 1, limits.DIE_SIDES, "A die's number of sides"),
            )
        if len(token) > limits.LETTERS_IN_A_TEXT and token.type != "LINEUP":
            message = f"A name or a text has at most {limits.LETTERS_IN_A_TEXT:,} letters."
            self._faults.error(span, "limit", message, "Split it into several.")
            token = token.update(value=token[: limits.LETTERS_IN_A_TEXT].replace("{", ""))
        return t.Text(span, str(token)) if token.type == "STRING" else t.Name(span, str(token))

    def _within(self, span: Span, digits: str, least: int, most: int, what: str) -> int:
        digits = digits.lstrip("0") or "0"
        if len(digits) <= len(str(most)) and least <= int(digits) <= most:
            return int(digits)
        self._faults.error(span, "limit", f"{what} must be from {least} to {most:,}.")
        return 1

    # Rules that only pass on what they hold.

    def _all(self, span: Span, *parts: Any) -> tuple[Any, ...]:
        return parts

    def _only(self, span: Span, part: Any) -> Any:
        return part

    def _keyword(self, span: Span, word: t.Name, *rest: t.Name) -> str:
        return word.text

    _details = _names = _instances = _alternatives = _ranking = _block = _all
    _event_head = _bundle_head = _template_head = _all
    _name = _number = _dice = _text = _condition = _where = _key = _only
    _event_word = _store_word = _extremity = _parameters = _index = _plus = _only
    _whose = _sign = _steps = _phase = _easing = _extreme = _keyword
    _verdict = _my_verdict = _rounding = _quantifier = _ability = _not = _no = _keyword


def word_at(span: Span, text: str) -> t.Name:
    """The keyword that a span starts with."""
    return t.Name(Span(span.source, span.start, span.start + len(text)), text)
