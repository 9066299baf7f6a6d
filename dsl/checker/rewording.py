"""A second look at each faulty line, once every name is known, for the one message that helps.

A line may be a known idiom, a slip that the parser has repaired or has not noticed, or prose.
The likeliest mend of each line is tried out, then the next, and only one that checks is offered.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping

from attrs import evolve

from houserule.dsl.checker import offers
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.offers import Offer
from houserule.dsl.checker.trial import errors_with
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.lexer import Line, lines_of, name_of, nest, words_in
from houserule.dsl.text.diagnostics import Diagnostic
from houserule.dsl.text.wording import quoted

_OF_WORDING = ("syntax", "unknown-name", "type", "misplaced", "ambiguous", "whose")
_NO_TRAIT = re.compile(r"There is no trait called `")
_LIKELY = "Did you mean"
# Each is one more check of the whole ruleset.
_MOST_TRIALS = 4

# Each of the parser's repairs, and what to say if it proves to be nonsense.
_Repairs = Mapping[Diagnostic, Diagnostic]


def reword(names: Names) -> None:
    files = [file for layer in names.catalogue.layers for file in layer.files]
    repairs = {repair: plain for file in files for repair, plain in file.guesses}
    faults = {line: found for file in files for line, found in _faulty_lines(names, file).items()}
    waiting = {line: _offers(names, line, found, repairs) for line, found in faults.items()}
    for _ in range(0 if names.report.is_full else _MOST_TRIALS):
        tried = {line: offer for line in waiting if (offer := next(waiting[line], None))}
        texts = {line: offer.text for line, offer in tried.items() if offer.text}
        errors = errors_with(names.catalogue.layers, texts) if texts else {}
        for line, offer in tried.items():
            if _settled(names, faults[line], offer, errors.get(line, [])):
                del waiting[line]
    for found in (faults[line] for line in waiting):
        if repair := next((each for each in found if each in repairs), None):
            names.report.replace(found, repairs[repair])
    for file in files:
        _point_to_renamed(names, file)


def _faulty_lines(names: Names, file: t.File) -> dict[Line, list[Diagnostic]]:
    """The lines with an error of wording, each with its messages, errors first."""
    found = (each for each in names.report.diagnostics if each.file == file.source.path)
    faults = sorted((d for d in found if d.code in (*_OF_WORDING, "duplicate")), key=_is_lesser)
    lines = lines_of(file.source) if faults else []
    nest(lines)
    ends = [0, *(end.end() for end in re.finditer("\n", file.source.text))]
    numbers = [bisect_right(ends, line.span.start) for line in lines]
    by_line: dict[Line, list[Diagnostic]] = {}
    for each in (each for each in faults if numbers and each.line >= numbers[0]):
        line = lines[bisect_right(numbers, each.line) - 1]
        is_on_it = each.line <= bisect_right(ends, line.span.end)
        if is_on_it and (not _is_lesser(each) or line in by_line):
            by_line.setdefault(line, []).append(each)
    return by_line


def _is_lesser(fault: Diagnostic) -> bool:
    """Whether it may be only a consequence of an error of wording on the same line."""
    return fault.severity != "error" or fault.code == "duplicate"


def _offers(
    names: Names, line: Line, found: list[Diagnostic], repairs: _Repairs
) -> Iterator[Offer]:
    """The likeliest first."""
    yield from offers.idioms(names, found[0], line)
    repair = next((each for each in found if each in repairs), None)
    is_misspelt = any(_LIKELY in each.hint for each in found)
    if not is_misspelt:
        yield from offers.keywords(names, line)
    if repair:
        yield Offer(repair, repair.hint.removeprefix("Write: "), partly="")
    else:
        yield from offers.colons(names, line)
    if repair or not is_misspelt:
        yield from offers.note(names, line)


def _settled(names: Names, found: list[Diagnostic], offer: Offer, left: list[Diagnostic]) -> bool:
    """Make the offer, if the errors that it would leave do not show it to be nonsense."""
    if not left:
        names.report.replace(found, offer.diagnostic)
        return True
    if offer.partly is None or left[1:] or not _is_another_slip(names, left[0], offer):
        return False
    # The line has two faults, so the whole of it cannot be offered yet.
    others = [d for d in found if d.message == left[0].message and d != offer.diagnostic]
    names.report.replace(found, evolve(offer.diagnostic, hint=offer.partly))
    names.report.add(*(evolve(d, hint=d.hint * (d.code != "syntax")) for d in others))
    return True


def _is_another_slip(names: Names, left: Diagnostic, offer: Offer) -> bool:
    """An unknown name or a small slip, away from the place that was mended."""
    word = name_of(left.line_text[left.column - 1 :][: left.length])
    if left.code == "unknown-name" and not offers.is_known(names, word):
        mended = offer.diagnostic
        is_apart = not mended.column - left.length - 2 <= left.column <= mended.column + 2
        return _LIKELY in left.hint or is_apart
    return left.code == "syntax" and "misspelling" in left.message


def _point_to_renamed(names: Names, file: t.File) -> None:
    """A test may still have the old name of a trait. Then no test has the new one."""
    faults = [
        each
        for each in names.report.diagnostics
        if each.file == file.source.path and _NO_TRAIT.match(each.message)
        if _LIKELY not in each.hint and "remove" not in each.hint
    ]
    tests = [each.span for each in file.declarations if isinstance(each, t.Test) and faults]
    tested = {word.text for span in tests for word in words_in(span.source, span.start, span.end)}
    own = (n for n, e in names.bundles.items() if e.definition.span.source is file.source)
    untested = [name for name in own if names.sorts[name] == "trait" and name not in tested]
    for fault in faults if untested else ():
        if any(0 <= fault.line - span.line <= span.text.count("\n") for span in tests):
            hint = (
                f"{_LIKELY} {quoted(untested, 'or')}? "
                "If you have renamed a trait, its tests need the new name too."
            )
            names.report.replace([fault], evolve(fault, hint=hint))
