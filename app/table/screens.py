"""What the console shows: replies, questions, and the state of the table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import groupby
from typing import TYPE_CHECKING, Any

from attrs import frozen

from houserule.api.game import Game
from houserule.dsl.text.diagnostics import Diagnostic, HouseruleError
from houserule.dsl.text.wording import spaced
from houserule.interpreter.campaign import answers
from houserule.interpreter.campaign.details import Details, values_in_words
from houserule.interpreter.campaign.journal import LogEntry
from houserule.interpreter.campaign.prompter import DIE
from houserule.interpreter.campaign.status import (
    Character,
    Status,
    Uses,
    in_turn_order,
    marks_of,
    uses_in_words,
)
from houserule.interpreter.campaign.words import squashed
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.ports import Option, Question

if TYPE_CHECKING:
    from houserule.interpreter.odds.report import Odds

Piece = str | tuple[str, str]
_WIDEST_NAME = 24


@frozen
class Printer:
    """The command line's ways of printing, which it lends to the console."""

    line: Callable[..., None]
    paragraph: Callable[..., None]
    # A label, and text that is wrapped to the right of it.
    hanging: Callable[[Sequence[Piece], Piece], None]
    story: Callable[[Iterable[Event]], None]
    odds: Callable[[Odds], None]
    verdict: Callable[[Any], None]
    rules: Callable[[Game, str], None]
    diagnostics: Callable[[Iterable[Diagnostic]], None]
    progress: Callable[[str], AbstractContextManager[Callable[[int, int], None] | None]]


class Screens:
    def __init__(self, printer: Printer) -> None:
        self.out = printer

    def events(self, events: Iterable[Event]) -> None:
        for is_verdict, group in groupby(events, key=lambda event: event.kind == "verdict"):
            if not is_verdict:
                self.out.story(group)
            for event in group if is_verdict else ():
                self.out.verdict(event.details["verdict"])

    def log(self, entries: Sequence[LogEntry]) -> None:
        for entry in entries:
            if entry.kind in ("story", "note"):
                self.out.paragraph(entry.text, 2, "italic" if entry.kind == "note" else "")
            else:
                self.out.paragraph(entry.text, 0, "bold")
        if not entries:
            self.out.paragraph("Nothing has happened yet.", 2)

    def help(self, sections: Iterable[tuple[str, list[tuple[str, str]]]]) -> None:
        for heading, rows in sections:
            self.out.line((heading, "bold"))
            self.rows(rows)
        self.out.paragraph(
            "NAME can also be `party`, `enemies` or `all`. Answer a question with a word or its"
            " number; Enter, or `ok`, takes the suggestion.",
            0,
            "dim",
        )

    def failure(self, error: HouseruleError, place: str = "") -> None:
        """A fault in the line itself is put in a sentence, and one in the rules is shown there."""
        found = error.diagnostics
        in_rules = [each for each in found if each.code != "line-up"]
        text = " ".join(f"{each.message} {each.hint}".strip() for each in found) or str(error)
        text = "That was not done, because of a fault in the rules." if in_rules else text
        self.out.line((place, "bold"), ("error: ", "bold red"), text, errors=True)
        self.out.diagnostics(in_rules)

    def rows(self, rows: Iterable[tuple[str, str]], indent: int = 2) -> None:
        rows = list(rows)
        width = min(_WIDEST_NAME + 4, max((len(name) for name, _ in rows), default=0))
        for name, text in rows:
            self.out.hanging([" " * indent, (name.ljust(width), "cyan"), "  "], text)

    # ------------------------------------------------------------ Questions

    def question(self, question: Question, about: str = "", *, is_brief: bool = False) -> None:
        """One that `is_brief` has its options in a row, without what they mean."""
        keys = [option.key for option in question.options]
        head = answers.addressed(question)
        if question.numbers and question.name != DIE:
            head += f" ({question.numbers[0]} to {question.numbers[-1]})"
        elif keys and not answers.is_numbered(question):
            head += f" ({'/'.join(keys)})"
        self.out.paragraph(head, 0, "bold yellow")
        if about:
            self.out.paragraph(about, 2, "dim")
        if not keys or not answers.is_numbered(question):
            return
        if is_brief:
            # A space that does not break keeps each number with its option.
            listing = "   ".join(f"{number}\xa0{key}" for number, key in enumerate(keys, 1))
            self.out.hanging(["  "], (listing, "cyan"))
            return
        digits = len(str(len(keys)))
        options = enumerate(question.options, 1)
        self.rows((f"{number:>{digits}} {each.key}", _about(each)) for number, each in options)

    # ------------------------------------------------------------ Status

    def status(self, status: Status, asked: str, *remarks: str) -> None:
        if status.round is None:
            self.out.line(("Between fights", "bold"))
        else:
            self.out.line((f"Round {status.round}" if status.round else "A fight opens", "bold"))
        characters = in_turn_order(status)
        width = min(_WIDEST_NAME, max((len(each.name) for each in characters), default=0))
        digits = len(str(max((each.slot for each in characters), default=0)))
        for each in characters:
            slot = f"{each.slot or '-':>{digits}} " if status.round else ""
            label: list[Piece] = [
                ("> " if each.name == asked else "  ", "bold yellow"),
                (slot, "dim"),
                (each.name.ljust(width), colour(each)),
                "  ",
            ]
            kind = [] if squashed(each.kind) in squashed(each.name) else [spaced(each.kind)]
            self.out.hanging(label, ", ".join((*kind, *marks_of(each, status), *each.summary)))
            if each.uses and each.standing:
                room = " " * (4 + len(slot) + width)
                self.out.hanging([room], (", ".join(map(_uses, each.uses)), "dim"))
        if not characters:
            self.out.line("  Nobody is here yet.")
        for remark in filter(None, (values_in_words(status.values), *remarks)):
            self.out.paragraph(remark, 2, "dim")

    def character(self, details: Details, status: Status) -> None:
        each = details.character
        marks = ", ".join((details.kind, *marks_of(each, status)))
        self.out.line((each.name, f"bold {colour(each)}"), (f"  ({marks})", "dim"))
        rows: tuple[tuple[str, Iterable[str]], ...] = (
            ("Values", map(_unbroken, details.values)),
            ("Traits", details.traits),
            ("Uses", map(_uses, each.uses)),
            ("Carries", details.things),
        )
        self.rows((name, text) for name, parts in rows if (text := ", ".join(parts)))
        if rest := ", ".join(map(_unbroken, details.usual)):
            self.out.hanging(["  "], (f"As usual: {rest}", "dim"))


def _about(option: Option) -> str:
    return option.about or option.label * (squashed(option.label) != squashed(option.key))


def _unbroken(text: str) -> str:
    return text.replace(" ", "\xa0")


def colour(each: Character) -> str:
    return "dim" if not each.standing else "red" if each.side else "green"


def _uses(uses: Uses) -> str:
    """A line is broken only within the name."""
    return uses.name + _unbroken(f" {uses_in_words(uses)}")
