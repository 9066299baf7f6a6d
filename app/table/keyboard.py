"""Reads lines from a person: with history, completion, and the fight at the foot of the screen."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples, fragment_list_width
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from houserule.api.campaign import Campaign, live_state_of
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.interpreter.campaign.guidance import candidates
from houserule.interpreter.campaign.status import Status, in_turn_order
from houserule.table.screens import colour

_STYLE = Style.from_dict(
    {
        "bottom-toolbar": "noreverse",
        "green": "ansigreen",
        "red": "ansired",
        "dim": "ansibrightblack",
        "asked": "bold underline",
    }
)
_FOOTER_LINES = 3
_LAST_WORD = re.compile(r"\w*$")


class WordCompleter(Completer):
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        text = document.text_before_cursor
        command, space, rest = text.lstrip().partition(" ")
        if space and command.lower() in ("with", "save"):
            yield from PathCompleter(expanduser=True).get_completions(
                Document(rest), complete_event
            )
            return
        before = _LAST_WORD.sub("", text, count=1)
        typed = text[len(before) :].lower()
        try:
            found = dict(candidates(live_state_of(self._campaign), self._campaign.question, before))
        except HouseruleError:
            return
        fitting = [word for word in found if word.startswith(typed)]
        for word in fitting or [word for word in found if typed in word]:
            yield Completion(word, -len(typed), display_meta=found[word])


class Keyboard:
    def __init__(self, campaign: Campaign, earlier: Iterable[str]) -> None:
        self._campaign = campaign
        self._session: PromptSession[str] = PromptSession(
            history=InMemoryHistory(list(earlier)),
            completer=WordCompleter(campaign),
            complete_while_typing=False,
            enable_history_search=True,
            style=_STYLE,
            reserve_space_for_menu=4,
            color_depth=ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None,
        )

    def read(self) -> str:
        """Raises EOFError for Ctrl-D, and KeyboardInterrupt for Ctrl-C."""
        question = self._campaign.question
        self._session.bottom_toolbar = self._footer() or None
        suggestion = f"[{question.default}] " if question else ""
        return self._session.prompt([("class:dim", suggestion), ("bold", "> ")])

    def _footer(self) -> StyleAndTextTuples:
        """Everyone in turn order, with as much about each as fits on a line or two."""
        status, question = self._campaign.status(), self._campaign.question
        if status.round is None:
            return []
        room, asked = shutil.get_terminal_size().columns, question.who if question else ""
        for most in (2, 1):
            lines = _wrapped(_entries(status, asked, most), room)
            if len(lines) == 1:
                break
        return [part for line in lines[:_FOOTER_LINES] for part in (("", "\n"), *line)][1:]


def _entries(status: Status, asked: str, most: int) -> Iterator[StyleAndTextTuples]:
    if status.round:
        yield [("class:dim", f"Round {status.round}")]
    for each in (each for each in in_turn_order(status) if each.standing or not each.side):
        said = each.summary[:most] if each.standing else ("fled" if each.fled else "down",)
        style = f"class:{colour(each)}{',asked' * (each.name == asked)}"
        yield [(style, each.name), ("class:dim", f" {', '.join(said)}" * bool(said))]


def _wrapped(entries: Iterable[StyleAndTextTuples], room: int) -> list[StyleAndTextTuples]:
    lines: list[StyleAndTextTuples] = []
    for entry in entries:
        longer: StyleAndTextTuples = [*lines[-1], ("class:dim", " | "), *entry] if lines else []
        if longer and fragment_list_width(longer) < room:
            lines[-1] = longer
        else:
            lines.append(entry)
    return lines
