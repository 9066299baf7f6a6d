"""Says what is wrong with a line that does not parse, and looks for the edit that mends it."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from houserule.dsl import limits
from houserule.dsl.diagnostics import Diagnostic, diagnose
from houserule.dsl.source import Span
from houserule.dsl.syntax.lexer import Line, Word, opens_block
from houserule.dsl.syntax.tokens import Failure, parse_block, terminals
from houserule.dsl.vocabulary import FORMS, RESERVED
from houserule.dsl.wording import closest, listed

_SORTS = {
    "NAME": "a name",
    "INT": "a number",
    "DICE": "dice",
    "STRING": "text in quotes",
    "LINEUP": "a line-up",
    "_NL": "the end of the line",
}
_MEMBER_STARTS = frozenset({"before", "after", "instead", "on", "when", "has", "cannot", "auto"})
_TOP_STARTS = frozenset({"game", "mod", "chapter", "ladder", "tags", "order", "report", "remove"})
_DETAIL_STARTS = frozenset({"once", "twice", "per", "until", "for", "optional", "needs", "at"})
# What people write, and what the language calls it.
_SYNONYMS = {
    "=": ("is", ":", ""),
    "==": ("is",),
    "!=": ("is not",),
    "&": ("and",),
    "|": ("or",),
    "!": ("not",),
    ";": (":", ",", ""),
    ".": ("",),
    ",": ("", ":", "and"),
    ":": ("", ","),
    "x": ("*",),
    "am": ("is",),
    "are": ("is",),
    "equals": ("is",),
    "is": ("am", "=", ""),
    "has": ("have",),
    "have": ("has",),
    "then": (":", ""),
    "when": ("if",),
    "while": ("if",),
    "unless": ("if not",),
    "and": (",",),
    "a": ("per",),
    "each": ("every", "per"),
    "all": ("every",),
    "every": ("per",),
    "for": ("by",),
    "on": ("to", "against"),
    "elif": ("else if",),
    "otherwise": ("else",),
}
_FILLERS = frozenset({"the", "a", "an", "of"})
_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

Edit = tuple[int, int, str, str]  # first word, how many words go, what comes instead, the message


def inserted(text: str, offset: int) -> Word:
    sort = "INT" if text.isdigit() else "NAME" if text[0].isalpha() else "mark"
    return Word(sort, text, offset, offset)


# ---------------------------------------------------------------- Layout


def wants_colon(line: Line, depth: int) -> bool:
    if any(word.sort == "mark" and word.text == ":" for word in line.words):
        return False
    first, under = line.words[0].text, line.children[0]
    if depth:
        blocks = {"if", "else", "unless", "for", "repeat", "action", "event", "table"}
        return first in blocks | _MEMBER_STARTS - {"has", "cannot", "auto"} or (
            len(line.words) > 1 and under.words[0].text in _MEMBER_STARTS and first not in FORMS
        )
    return first not in _TOP_STARTS


def missing_colon(line: Line) -> Diagnostic:
    end = line.words[-1].end
    return diagnose(
        Span(line.source, end, end + 1),
        "syntax",
        "A colon is missing at the end of this line.",
        f"The indented lines below belong to it, so write: {_flat(line.span.text)}:",
    )


def empty_block(line: Line) -> Diagnostic:
    message = "Nothing follows this colon."
    hint = "Indent the lines that belong to it by two spaces, or take the colon away."
    return diagnose(line.span_of(line.words[-1]), "indent", message, hint)


def uneven(line: Line, above: Line) -> Diagnostic:
    message = f"This line does not line up with line {above.span.line}, in the same block."
    tabs = "\t" in line.span.line_text + above.span.line_text
    hint = "Indent both alike." + (" One of them has a tab, which counts as 4 spaces." * tabs)
    return diagnose(line.span, "indent", message, hint)


def too_indented(line: Line, above: Line) -> Diagnostic:
    message = f"This line is indented under line {above.span.line}, which does not end in a colon."
    hint = (
        "To do several things, end that line at its colon and put each on a line of its own."
        if any(word.text == ":" for word in above.words)
        else "Line it up with that line."
    )
    return diagnose(line.span, "indent", message, hint)


def too_big(line: Line, deep: bool) -> Diagnostic:
    if deep:
        message = f"Blocks are nested more than {limits.BLOCK_DEPTH} deep, which is the limit."
        return diagnose(line.span, "limit", message, "Move the inner part to an `event`.")
    message = f"This line has more than {limits.WORDS_IN_A_LINE} words, which is the limit."
    return diagnose(line.span, "limit", message, "Split it into several.")


# ---------------------------------------------------------------- Words


def explain_value(failure: Failure) -> Diagnostic:
    message = "What stands between these braces is not a value."
    return diagnose(_place(failure), "syntax", message, _expectation(failure.expected()))


def explain(failure: Failure, top: Line, as_names: set[int]) -> tuple[Diagnostic, bool]:
    """The message for a failure, and whether the line was mended so that parsing can go on."""
    line = failure.line
    expected = failure.expected()
    if known := _known_fault(failure, is_top=line is top):
        return diagnose(_place(failure), "syntax", *known), False
    written = line.words
    for index, removed, text, message in _edits(failure, expected):
        offset = written[index].start if index < len(written) else written[-1].end
        new = [inserted(each, offset) for each in text.split()]
        line.words = written[:index] + new + written[index + removed :]
        if line.words and opens_block(line) == bool(line.children):
            result = parse_block(top, "declaration", set(as_names))
            if not isinstance(result, Failure) or result.line.span.start > written[-1].start:
                mended, line.words = line.words, written
                place = _place(evolve(failure, index=index))
                hint = f"Write: {_rewritten(line, index, removed, text)}"
                line.words = mended
                return diagnose(place, "syntax", message, hint), True
    line.words = written
    return _plain(failure, expected), False


def _known_fault(failure: Failure, is_top: bool) -> tuple[str, str] | None:
    words = failure.line.words
    first = words[0].text
    word = words[failure.index] if failure.index < len(words) else None
    if word and word.sort == "stray" and (stray := _stray(word, failure.line)):
        return stray
    if first == "else" and failure.index == 0:
        return "This `else` has no `if` above it.", "Line it up with its `if`."
    if is_top and (first in _MEMBER_STARTS or first in ("if", "given", "dice", "expect")):
        owner = 'test "What it shows":' if first not in _MEMBER_STARTS | {"if"} else "rule NAME:"
        hint = f"Indent it under the trait or creature that it belongs to, or under `{owner}`"
        return "This line cannot stand on its own.", hint
    if word and word.text in RESERVED and word.sort == "NAME" and failure.index == 1:
        if word.text == "i" or (first in FORMS and "NAME" in FORMS[first].split()[1]):
            return f"`{word.text}` is one of the few words that cannot be a name.", "Pick another."
    return None


def _stray(word: Word, line: Line) -> tuple[str, str] | None:
    text = word.text
    if text in '"\u201c\u201d\u201e':
        return "This text has no closing quote.", 'End it with " on the same line.'
    if text in "'\u2018\u2019":
        if line.source.text[word.start - 1 : word.start].isalpha():
            hint = "For what a creature has, write a dot: `target.side`, not `target's side`."
            return "The language has no apostrophes.", hint
        return "Text goes in double quotes.", 'Write it "like this".'
    if text == "%":
        return "There are no percentages.", "Roll for it: `if roll d100 <= 25:`, or divide: `/ 2`."
    if text[0].isdigit():
        hint = "Put a space after the number. A name cannot start with a digit."
        return f"`{text}` is neither a number, nor dice, nor a name.", hint
    return None


def _edits(failure: Failure, expected: set[str]) -> Iterator[Edit]:
    """Small edits at or just before the fault, the likeliest first."""
    words, at = failure.line.words, failure.index
    for index in range(min(at, len(words) - 1), max(at - 4, -1), -1):
        word = words[index]
        if word.sort == "STRING":
            continue
        if word.text in _DETAIL_STARTS and index:
            yield index, 0, ",", f"A comma is missing before `{word.text}`."
        for other in _SYNONYMS.get(word.text, ()):
            says = f"The language says `{other}` here, not `{word.text}`."
            yield index, 1, other, says if other else f"This `{word.text}` does not belong here."
        if word.text in _NUMBER_WORDS:
            yield index, 1, str(_NUMBER_WORDS.index(word.text)), "Numbers are written in digits."
    for index in (*range(min(at, len(words) - 1), max(at - 3, 0), -1), 0):
        word = words[index]
        if word.sort == "NAME" and word.text not in terminals():
            if likely := closest(word.text, (k for k in terminals() if len(k) > 1)):
                yield index, 1, likely, f"`{word.text}` looks like a misspelling of `{likely}`."
    if 2 <= at < len(words) and words[at].sort == words[at - 1].sort == "NAME" and at == 2:
        end = next((i for i in range(at, len(words)) if words[i].sort != "NAME"), len(words))
        name = "_".join(word.text for word in words[1:end])
        yield 1, end - 1, name, "A name is one word; join its parts with `_`."
    for index in range(at, max(at - 4, 0), -1):
        yield index, 0, ":", "A colon is missing here."
    for index in range(min(at, len(words) - 1), max(at - 3, 0), -1):
        if words[index].text in _FILLERS:
            yield index, 1, "", f"The word `{words[index].text}` does not belong here."
    for text in (")", "by", "to", "from", "of", "times", "+", ",", "="):
        if text in expected:
            yield at, 0, text, f"{'A comma' if text == ',' else f'`{text}`'} is missing here."


def _rewritten(line: Line, index: int, removed: int, text: str) -> str:
    source, words = line.source.text, line.words
    before = source[words[0].start : words[index - 1].end] if index else ""
    rest = words[index + removed :]
    after = source[rest[0].start : words[-1].end] if rest else ""
    glued = text in (":", ",", ")", "+") or (not text and after[:1] in ":,")
    joint = "" if after[:1] in (":", ",", ")") else " "
    return _flat(f"{before}{'' if glued else ' '}{text}{joint}{after}")


def _plain(failure: Failure, expected: set[str]) -> Diagnostic:
    words = failure.line.words
    hints = [_expectation(expected)]
    colons = [i for i, word in enumerate(words[: failure.index]) if word.text == ":"]
    start = words[colons[-1] + 1] if colons and colons[-1] + 1 < len(words) else words[0]
    if start.text == "if" and start is not words[0]:
        hints = ["An `if` goes before the colon, or on an indented line of its own below it."]
    elif failure.index < len(words) and words[failure.index].text == "if" and colons:
        hints = ["A condition goes before the colon: `... if CONDITION: WHAT HAPPENS`."]
    elif start.text in FORMS:
        hints.append(f"The usual form is: {FORMS[start.text]}")
    elif colons:
        hints.append("An event is started like this: EVENT target by 2")
    elif failure.line.indent == 0:
        hints.append("A declaration starts with a kind and a name. A comment starts with #.")
    if failure.index == len(words):
        message = "This line stops too soon."
    else:
        message = f"`{_place(failure).text}` does not fit here."
    return diagnose(_place(failure), "syntax", message, "\n".join(filter(None, hints)))


def _expectation(expected: set[str]) -> str:
    if {"NAME", "INT", "my"} <= expected:
        return "A value is needed here, such as `2`, `1d6` or `target.side`."
    operators = {*"+-*/.(<>", "<=", ">=", "passes", "fails", "of"}
    wanted = sorted(expected - operators - {"_INDENT", "_DEDENT", "$END"})
    if not 0 < len(wanted) <= 6:
        return ""
    return f"What can come next is {listed((_SORTS.get(w, f'`{w}`') for w in wanted), 'or')}."


def _place(failure: Failure) -> Span:
    line = failure.line
    if failure.index < len(line.words):
        return line.span_of(line.words[failure.index])
    return Span(line.source, line.words[-1].end, line.words[-1].end + 1)


def _flat(text: str) -> str:
    return " ".join(text.split())
