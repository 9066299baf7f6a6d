"""Reads what a person typed as the answer to a question."""

from __future__ import annotations

from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import closest, quoted, singulars
from houserule.interpreter.campaign.words import Words, by_name, number_in, squashed
from houserule.interpreter.runtime.ports import Question

# What takes the suggested answer, where an empty line cannot be typed or would be skipped.
USUAL = "ok"
_YES_NO = {"y": "yes", "n": "no"}
# The last option of a choice of several, and all that can be typed for it.
_NO_MORE = ("nobody", "none")
_STOPS = (*_NO_MORE, "stop", "done", "pass")


def is_yes_no(question: Question) -> bool:
    return {option.key for option in question.options} == {*_YES_NO.values()}


def stop_of(question: Question) -> str | None:
    """The answer that ends a choice of several, if it is one."""
    last = question.options[-1].key if question.options else None
    return last if last in _NO_MORE else None


def addressed(question: Question) -> str:
    """The prompt, with whose question it is."""
    is_plain = not question.who or f"{question.who}'s" in question.prompt
    return question.prompt if is_plain else f"{question.who}: {question.prompt}"


def is_text(question: Question) -> bool:
    return not question.options and question.numbers is None


def spellings(question: Question) -> dict[str, str]:
    options = question.options
    table = by_name((*((o.key, o.key) for o in options), *((o.label, o.key) for o in options)))
    if stop := stop_of(question):
        table = dict.fromkeys(_STOPS, stop) | table
    return table | (_YES_NO if is_yes_no(question) else {})


def take(question: Question, words: Words) -> str | None:
    """The answer that the words start with, if they do."""
    if question.numbers is not None:
        number = number_in(words.first)
        return str(words.number()) if number is not None and number in question.numbers else None
    if not question.options:
        return words.pop_all().replace('"', "").strip() or None
    if any(number_in(option.key) is not None for option in question.options):
        return words.pop() if question.accepts(words.first) else None
    table = spellings(question)
    if found := words.take(table):
        return found
    word = squashed(words.first)
    fitting = {table[each] for each in singulars(word) if each in table}
    fitting = fitting or {key for name, key in table.items() if name.startswith(word)}
    return fitting.pop() if len(fitting) == 1 and len(word) > 2 and words.pop() else None


def by_number(question: Question, words: Words) -> str | None:
    """An option by its place in the list, unless the options are numbers themselves."""
    keys, number = [option.key for option in question.options], number_in(words.first)
    if number is None or not 0 < number <= len(keys) or not is_numbered(question):
        return None
    if not words.first.isdecimal():
        return None
    words.pop()
    return keys[number - 1]


def is_numbered(question: Question) -> bool:
    has_numbers = any(number_in(option.key) is not None for option in question.options)
    return not has_numbers and not is_yes_no(question)


def misfit(question: Question, words: Words) -> UsageError:
    keys = [option.key for option in question.options]
    whole = "_".join(words.rest.lower().split())
    likely = closest(whole, keys) or closest(words.first.lower(), keys)
    hint = f"Did you mean `{likely}`?" if likely else f"It can be {quoted(keys, 'or')}."
    if question.numbers:
        hint = f"It can be from {question.numbers[0]} to {question.numbers[-1]}."
    elif not keys:
        hint = "Type a word or two."
    wrong = "cannot be done now" if question.name == "action" else "is not an answer here"
    return UsageError(f"`{words.rest}` {wrong}. {hint}")
