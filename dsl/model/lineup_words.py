"""Steps through the words of a typed line-up, and reads the numbers and dice among them."""

from __future__ import annotations

from typing import NoReturn

from houserule.dsl.model import dice
from houserule.dsl.syntax.lexer import Word, words_in
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError, diagnose
from houserule.dsl.text.source import Span

_END = Word("end", "", 0, 0)


def refuse(span: Span, message: str, hint: str = "") -> NoReturn:
    """For any fault in a line-up, whichever phase finds it."""
    raise UsageError([diagnose(span, "line-up", message, hint)])


class WordReader:
    """`_words` are those still to be read, with the next one last."""

    def __init__(self, span: Span) -> None:
        self._span = span
        words = words_in(span.source, span.start, span.end)
        self._words = [word for word in words if word.sort != "comment"][::-1]
        self._last = Word("end", "", span.start, span.start)

    @property
    def _next(self) -> Word:
        return self._words[-1] if self._words else _END

    def _pop(self) -> Word:
        self._last = self._words.pop()
        return self._last

    def _take(self, *texts: str) -> bool:
        return self._next.sort != "STRING" and self._next.text in texts and bool(self._pop())

    def _at(self, word: Word) -> Span:
        return Span(self._span.source, word.start, word.end)

    def _unexpected(self, wanted: str) -> NoReturn:
        hint = "A line-up looks like this: NAME(TRAIT, COUNTER=3), NAME vs 3 NAME"
        if self._words:
            place = self._at(self._next)
            refuse(place, f"`{place.text}` does not fit here: {wanted} should come.", hint)
        end = Span(self._span.source, self._last.end, self._last.end + 1)
        refuse(end, f"The line-up stops too soon: {wanted} should come.", hint)

    def _dice(self) -> int:
        start, text = self._at(self._next), ""
        while self._next.sort in ("INT", "DICE") or self._is_bonus_ahead():
            text += self._pop().text
        if not text:
            self._unexpected("dice, such as 2d6+1")
        if (found := dice.read(text)) is None:
            span = start.to(self._at(self._last))
            refuse(span, f"`{span.text}` cannot be kept as dice.", "Write them as 2d6+1.")
        return found

    def _is_bonus_ahead(self) -> bool:
        ahead = self._words[-2].sort if self._words[1:] else ""
        return self._next.text in ("+", "-") and ahead in ("INT", "DICE")

    def _die(self) -> int:
        word = self._next
        count, _, sides = word.text.rpartition("d")
        if word.sort not in ("INT", "DICE") or count not in ("", "1"):
            self._unexpected("one die, such as d8")
        self._words[-1] = Word("INT", sides, word.start, word.end)
        return self._number(1, limits.DIE_SIDES, "A die's number of sides")

    def _signed(self, name: str) -> int:
        sign = -1 if self._take("-") else 1
        self._take("+")
        return sign * self._number(0, limits.NUMBER, f"`{name}`")

    def _number(self, least: int, most: int, what: str) -> int:
        if self._next.sort != "INT":
            self._unexpected("a number")
        word = self._pop()
        if len(word.text) > 20 or not least <= int(word.text) <= most:
            refuse(self._at(word), f"{what} must be from {least} to {most:,}.")
        return int(word.text)
