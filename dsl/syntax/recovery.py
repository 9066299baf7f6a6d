"""Says what is wrong with a line that does not parse, and looks for an edit that repairs it."""

from __future__ import annotations

import re
from typing import NamedTuple

from attrs import evolve

from houserule.dsl.syntax.lalr import Failure, terminals
from houserule.dsl.syntax.lexer import Line, Word, opens_block, words_in
from houserule.dsl.syntax.repairs import RULE_STARTS, Edit, edits, plain
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import Diagnostic, diagnose
from houserule.dsl.text.source import Source, Span
from houserule.dsl.text.vocabulary import FORMS, RESERVED
from houserule.dsl.text.wording import listed

_SORTS = {
    "NAME": "a name",
    "INT": "a number",
    "DICE": "dice",
    "STRING": "text in quotes",
    "LINEUP": "a line-up",
    "_NL": "the end of the line",
}
_MEMBER_STARTS = RULE_STARTS | {"has", "cannot", "auto", "pick"}
_STEP_STARTS = frozenset({"given", "dice", "answer", "expect"})
_TOP_STARTS = frozenset({"game", "mod", "chapter", "ladder", "tags", "order", "report", "remove"})
_STORES = ("stat", "counter", "pool", "link", "roll")
_ONE_A_LINE = "End the line at its colon, and put each on an indented line of its own below it."
_BRACES = "The language has no braces.", "End the line with a colon, and indent what belongs to it."
AS_A_COMMENT = "To keep it as a comment, put # before it."

Fault = tuple[str, str]  # a message and a hint


def inserted(text: str, offset: int) -> Word:
    return Word("mark", text, offset, offset)


# ---------------------------------------------------------------- Layout


def wants_colon(line: Line, depth: int) -> bool:
    if any(word.sort == "mark" and word.text == ":" for word in line.words):
        return False
    first, under = line.words[0].text, line.children[0]
    if depth:
        blocks = {"if", "else", "unless", "for", "repeat", "action", "event", "table"}
        return first in blocks | RULE_STARTS or (
            len(line.words) > 1 and under.words[0].text in _MEMBER_STARTS and first not in FORMS
        )
    return first not in _TOP_STARTS


def missing_colon(line: Line) -> Diagnostic:
    end = line.words[-1].end
    if plain(line.words)[-1] == "{":
        return diagnose(line.span_of(line.words[-1]), "syntax", *_BRACES)
    return diagnose(
        Span(line.source, end, end + 1),
        "syntax",
        "A colon is missing at the end of this line.",
        f"The indented lines below belong to it, so write: {_flat(line.span.text)}:",
    )


def lacks_indent(line: Line, depth: int) -> bool:
    """Whether a line that comes level with an empty block above it was meant to be inside it."""
    first, *rest = plain(line.words)
    if depth:
        return first not in _MEMBER_STARTS | {"action", "else"}
    if first in _TOP_STARTS or first == "test":
        return False
    nameless = not rest or line.words[1].sort != "NAME" or rest[0] in ("on", "does")
    return first in _MEMBER_STARTS | _STEP_STARTS | {"if", "else", "for"} or nameless


def empty_block(line: Line) -> Diagnostic:
    if line.children:
        message = f"This belongs to line {line.span.line}, so it must be indented under it."
        hint = "Put two more spaces before it, and before each further line that belongs there."
        return diagnose(line.children[0].span, "indent", message, hint)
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


def too_long(line: Line) -> Diagnostic:
    most = f"{limits.LINES_IN_A_DECLARATION:,}"
    message = f"This has more than {most} lines under it, which is the limit."
    return diagnose(line.span, "limit", message, "Split it into several.")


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


class Explanation(NamedTuple):
    diagnostic: Diagnostic
    # Whether the line was repaired, so that parsing can go on.
    repaired: bool = False
    # The message without the repair, which may parse and yet prove to be nonsense.
    otherwise: Diagnostic | None = None


def explain(failure: Failure, top: Line) -> Explanation:
    line, expected = failure.line, failure.expected()
    above = _above(top, line)
    if above and above.indent < line.indent and not above.children:
        # The check of the layout has reported this already.
        return Explanation(too_indented(line, above))
    fault = _misplaced(failure, top) or _reserved(failure, top, expected)
    usual = fault or _stray(failure) or _several_statements(failure, top) or _prose(line)
    unrepaired = diagnose(_place(failure), "syntax", *(usual or _plain(failure, top, expected)))
    for edit in () if fault else edits(failure, top, expected):
        if words := _tried(edit, failure):
            place = _place(evolve(failure, index=edit.first))
            found = diagnose(place, "syntax", edit.message, f"Write: {_rewritten(line, edit)}")
            # Words that were moved have no place in the file for a later message to point to.
            if goes_on := edit.removed <= 1 or line is top or bool(line.children):
                line.words = words
            return Explanation(found, goes_on, unrepaired)
    return Explanation(unrepaired)


def _above(parent: Line, line: Line) -> Line | None:
    """The line before this one in its block."""
    if line in parent.children[1:]:
        return parent.children[parent.children.index(line) - 1]
    return next(filter(None, (_above(child, line) for child in parent.children)), None)


def _tried(edit: Edit, failure: Failure) -> list[Word]:
    """The line's words after an edit, if it then parses."""
    written = failure.line.words
    offset = written[edit.first].start if edit.first < len(written) else written[-1].end
    new = words_in(Source("", edit.text), 0, len(edit.text))
    words = [
        *written[: edit.first],
        *(evolve(word, start=offset, end=offset) for word in new),
        *written[edit.first + edit.removed :],
    ]
    line = evolve(failure.line, words=words)
    is_whole = bool(words) and opens_block(line) == bool(line.children)
    return words if is_whole and failure.is_repaired_by(line) else []


def _rewritten(line: Line, edit: Edit) -> str:
    source, words = line.source.text, line.words
    before = source[words[0].start : words[edit.first - 1].end] if edit.first else ""
    rest = words[edit.first + edit.removed :]
    after = source[rest[0].start : words[-1].end] if rest else ""
    text = before
    for part in filter(None, (edit.text, after)):
        text += part if part[0] in ":,)" or part == "+" else f" {part}"
    return _flat(text)


def _misplaced(failure: Failure, top: Line) -> Fault | None:
    line, at = failure.line, failure.index
    first, *rest = plain(line.words)
    if first == "else" and at == 0:
        above = _above(top, line)
        if above and above.words[0].text == "unless":
            return "An `unless` has no `else`.", "Write `if not` for `unless`."
        return "This `else` has no `if` above it.", "Line it up with its `if`."
    nested_step = top.words[0].text == "test" and line not in top.children
    if first in _STEP_STARTS and at <= 1 and (line is top or nested_step):
        hint = 'It goes directly under a line such as: test "What it shows":'
        return f"`{first}` is a step of a test, and cannot stand here.", hint
    if line is not top:
        return _nested_template(line, at, top)
    if rest == [":"] and first not in FORMS:
        hint = f"Start with a kind that the game has: KIND {first}:"
        return f"Say what kind of thing `{first}` is.", hint
    if line.words[0].sort == "NAME" and first not in ("test", "tell", *_TOP_STARTS):
        numbered = at == 1 and rest and (line.words[1].sort in ("INT", "DICE") or rest[0] in "+-")
        if first in _MEMBER_STARTS | {"if"} or (numbered and not opens_block(line)):
            hint = "Indent it under the trait or creature that it belongs to, or under `rule NAME:`"
            return "This line cannot stand on its own.", hint
    return None


def _nested_template(line: Line, at: int, top: Line) -> Fault | None:
    texts = plain(line.words)
    is_named = [word.sort for word in line.words[:2]] == ["NAME", "NAME"] and texts[2:3] == ["("]
    if not is_named or texts[0] in terminals() or ":" not in texts[at:] or ")" not in texts:
        return None
    hint = (
        f"Move it out of `{top.words[:2][-1].text}`, with the lines under it.\n"
        f"In its place, give it its values: has {texts[1]}(...)"
    )
    return "A trait with parameters is declared at the margin.", hint


def _reserved(failure: Failure, top: Line, expected: set[str]) -> Fault | None:
    first, *rest = plain(failure.line.words)
    declares = failure.line is top or FORMS.get(first, "").startswith(f"{first} NAME")
    alone = rest[1:2] in ([], [":"], [","], ['""'], ["like"], ["="])
    if declares and alone and failure.index == 1 and RESERVED & {*rest[:1]} and "NAME" in expected:
        return f"`{rest[0]}` is one of the few words that cannot be a name.", "Pick another."
    return None


def _stray(failure: Failure) -> Fault | None:
    """A mark that the language does not have, or does not have for this."""
    line = failure.line
    if failure.index == len(line.words):
        return None
    word, text = line.words[failure.index], line.source.text
    before, after = text[max(word.start - 2, 0) : word.start], text[word.start : word.start + 3]
    if re.match(r"//|/\*|--", after) or (before[-1:], after[:1]) == ("/", "/"):
        return "This is not how a comment is marked.", "Start it with #."
    if after == "```":
        return "This line only marks the rules off in a page or a chat.", "Take it away."
    if re.fullmatch(r"\d\.", before) and word.sort == "INT":
        return "Numbers are whole.", "For one and a half times, write `* 3 / 2`."
    if word.sort != "stray":
        return None
    if word.text in '"\u201c\u201d\u201e':
        return "This text has no closing quote.", 'End it with " on the same line.'
    if word.text in "'\u2018\u2019" and not before[-1:].isalpha():
        return "Text goes in double quotes.", 'Write it "like this".'
    if word.text in "'\u2019":
        return "The language has no apostrophes.", "For what a creature has, write `target.side`."
    if word.text in "[]":
        return "The language has only round brackets.", "Write `(` and `)`."
    if word.text in "{}":
        return _BRACES
    if word.text == "%":
        return "There are no percentages.", "Roll for it: `if roll d100 <= 25:`, or divide: `/ 2`."
    if word.text[0].isdigit():
        hint = "Put a space after the number. A name cannot start with a digit."
        return f"`{word.text}` is neither a number, nor dice, nor a name.", hint
    return None


def _member_start(failure: Failure, top: Line) -> int:
    """Where a member starts that shares the line of its trait and has the fault; or 0."""
    texts = plain(failure.line.words)
    is_shared = failure.line is top and texts[0] not in terminals()
    return texts.index(":") + 1 if is_shared and ":" in texts[2 : failure.index] else 0


def _several_statements(failure: Failure, top: Line) -> Fault | None:
    """The message for several statements on one line."""
    words, start = plain(failure.line.words), _member_start(failure, top)
    texts, at = words[start:], failure.index - start
    has_body = bool({*RULE_STARTS, "at", "action", "event"} & {*texts[:1]})
    if start and not has_body and {",", "and", "then", ";"} & {*texts[: at + 1]}:
        return f"What belongs to `{words[1]}` goes on lines of its own.", _ONE_A_LINE
    done = texts[texts.index(":") :] if ":" in texts[:at] else []
    joins = {"and", "then", ";"} & {*texts[at : at + 1]}
    second_call = texts[:at][-3:-2] == [","] and texts[at : at + 1] in (["by"], ["to"], ["from"])
    if done and (joins or second_call):
        return "A line does only one thing.", _ONE_A_LINE
    simple = failure.line is not top and ":" not in texts and texts[0] not in _STEP_STARTS
    if simple and (joins or second_call or texts[at : at + 1] == [","]):
        return "A line says only one thing.", "Put each on a line of its own."
    return None


def _prose(line: Line) -> Fault | None:
    texts = plain(line.words)
    wordy = len(texts) > 3 and all(text.isalnum() or text in ".,!?'" for text in texts)
    if wordy and not line.children and line.span.text[0].isupper() and texts[0] not in FORMS:
        hint = 'For the referee to judge, write it as: note "..."'
        return "This reads as prose, not as a rule.", hint if line.indent else AS_A_COMMENT
    return None


def _plain(failure: Failure, top: Line, expected: set[str]) -> Fault:
    start = min(_member_start(failure, top), len(failure.line.words) - 1)
    texts, at = plain(failure.line.words)[start:], failure.index - start
    hints = [_expectation(expected)]
    colons = [index for index, text in enumerate(texts[:at]) if text == ":"]
    begin = colons[-1] + 1 if colons and colons[-1] + 1 < len(texts) else 0
    if texts[begin] == "if" and at > 1 and texts[at - 2] in ("passes", "fails", "pass", "fail"):
        hints = ["With tags or fields, write: `if not (roll save for target, fire, dc = 13):`"]
    elif texts[begin] == "if" and begin:
        hints = ["With `else` or another `if`, put it on an indented line of its own."]
    elif texts[at : at + 1] == ["if"] and colons:
        hints = ["A condition goes before the colon: `... if CONDITION: WHAT HAPPENS`."]
    elif texts[0] == "expect" and texts[at : at + 1] == [","]:
        hints = ["An `expect` takes nothing after a comma. Join two questions with `and`."]
    elif texts[begin] in FORMS:
        hints.append(f"The usual form is: {FORMS[texts[begin]]}")
    elif texts[0] in _STORES:
        hints.append(f"The usual form is: {FORMS[texts[0]]}")
    elif texts[begin] in ("+", "-"):
        hints = ["A change is just a sign and a value. When it applies goes before the colon."]
    elif colons and failure.line.words[0].sort == "NAME":
        hints = ["Say what happens, to whom, and by how much: EVENT target by 2"]
    elif failure.line.indent == 0 and not start:
        hints.append("A declaration starts with a kind and a name. A comment starts with #.")
    elif not hints[0]:
        hints = ["A line is a change, as in `STAT +1`, or a rule: `after my EVENT: WHAT HAPPENS`"]
    hint = "\n".join(filter(None, hints))
    if at == len(texts):
        return "This line stops too soon.", hint
    return f"`{_place(failure).text}` does not fit here.", hint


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
