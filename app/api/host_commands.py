"""Reads the commands that a table's host carries out, since they show things or touch files."""

from __future__ import annotations

import re

from houserule.api.files import SUFFIX
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.campaign.commands import command_in
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.runtime.ports import Question


def host_command_in(live: LiveState, said: str, question: Question | None) -> tuple[str, Words]:
    """As `command_in`, with each other way to say a host's command put in the usual way."""
    name, words = command_in(live, said, question)
    if (name == "party" and not words) or (name == "show" and _is_about_creatures(live, words)):
        return "status", words
    if name == "save" and words.as_typed.lower().startswith("log "):
        return "log", Words(words.as_typed)
    if not name and question and said.strip('"').lower().endswith(SUFFIX):
        return "with", Words(f"with {said}")
    return name, words


def _is_about_creatures(live: LiveState, words: Words) -> bool:
    trial, is_kind = words.copy(), bool(words.copy().take(live.titled(live.kinds())))
    return not words or bool(live.find(trial) and not trial and not is_kind)


def log_asked_for(words: Words) -> tuple[bool, str]:
    """Whether it is that of every evening; and a file's name, a count of paragraphs, or ""."""
    typed = re.sub(r"(?i)^(save|to)( |$)", "", words.as_typed)
    first, _, rest = typed.partition(" ")
    is_whole = first.lower() == "all"
    return is_whole, (rest if is_whole else typed).strip('"')


def lines_to_undo(words: Words) -> int:
    count = words.number() if words.first.isdecimal() else 1
    words.finish("undo [NUMBER]")
    if not count:
        raise UsageError("Say how many lines to take back, from 1. The form is: undo [NUMBER]")
    return count


def path_in(words: Words, form: str) -> str:
    if not words.as_typed:
        raise UsageError(f"Say which. The form is: {form}")
    return words.as_typed.strip('"')
