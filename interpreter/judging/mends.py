"""Small edits to the text of some homebrew. Only one that is then accepted is put forward."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple, assert_never

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook
from houserule.dsl.model.enums import Adjustment
from houserule.dsl.syntax.lexer import Word, words_in
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import a
from houserule.interpreter.judging.subject import Subject
from houserule.interpreter.judging.verdict import Finding, Remedy

# Each try is a whole verdict, unless it fails early.
_MOST_TRIES, _MOST_NUMBERS = 8, 3
_OPPOSITES = {"+": "-", "less": "more", "best": "worst", "worst": "best", "more": "less", "-": "+"}


class Edit(NamedTuple):
    span: Span
    text: str
    # What to tell the author. Without this, the line as it then reads.
    told: str = ""

    def __str__(self) -> str:
        span, line = self.span, self.span.line_text
        before = line[: span.column - 1]
        after = span.source.text[span.end :].partition("\n")[0].partition("#")[0]
        new = " ".join(f"{before}{self.text}{after}".split())
        return self.told or f"Write `{new}` at line {span.line}."


class Mender:
    def __init__(self, subject: Subject, passes: Callable[[Edit], bool]) -> None:
        self._subject, self._passes = subject, passes
        ruleset, names = subject.ruleset, subject.parts.bundles
        spans = {c.span: c.name for c in ruleset.changes if c.name in names and c.word != "approve"}
        self._declarations = sorted(spans, key=lambda span: spans[span] != subject.name)
        self._rules = [
            rule
            for rule in {rule.key: rule for rule in subject.parts.own}.values()
            if any(_is_within(rule.span, each) for each in spans)
        ]

    def mend(self, findings: Sequence[Finding]) -> str:
        """The first edit that passes, in words, or "" if none does."""
        if not self._declarations:
            return ""
        remedies = dict.fromkeys(remedy for finding in findings for remedy in finding.remedies)
        fits = (self._setting(*finding.fitting) for finding in findings if finding.fitting)
        series = (*([each] for each in fits), *(s for r in remedies for s in self._series(r)))
        found = (self._mildest(each) for each in islice(series, _MOST_TRIES))
        return str(next(filter(None, found), ""))

    def _mildest(self, series: Sequence[Edit]) -> Edit | None:
        """They run from the most drastic to the mildest, and are searched by halves."""
        if not self._passes(series[0]):
            return None
        low, high = 0, len(series) - 1
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self._passes(series[middle]) else (low, middle - 1)
        return series[low]

    def _series(self, remedy: Remedy) -> Iterator[Sequence[Edit]]:
        match remedy:
            case Remedy.SMALLER:
                yield from self._smaller()
                edits = self._as_one()
            case Remedy.LIMIT:
                edits = self._limited()
            case Remedy.REVERSE:
                edits = self._reversed()
            case Remedy.FEWER_LINES:
                edits = chain(self._without_a_name(), self._without_a_line())
            case Remedy.NO_CONDITION:
                edits = self._unconditional()
            case Remedy.NO_CHOICE:
                edits = self._compulsory()
            case _:
                assert_never(remedy)
        yield from ([each] for each in edits)

    def _words(self) -> Iterator[tuple[Word, Span]]:
        for span in self._declarations:
            for word in words_in(span.source, span.start, span.end):
                yield word, Span(span.source, word.start, word.end)

    def _smaller(self) -> Iterator[list[Edit]]:
        """Numbers in conditions come last, and those in `auto` lines decide nothing."""
        clauses = [c.span for rule in self._rules for c in getattr(rule, "condition", ())]
        found = []
        for word, span in self._words():
            count, die, sides = word.text.partition("d")
            number = count if word.sort in ("INT", "DICE") else ""
            if number.isdecimal() and int(number) > 1 and span.line_text.split()[0] != "auto":
                edits = [Edit(span, f"{each}{die}{sides}") for each in _lower_than(int(number))]
                found.append((any(_is_within(span, each) for each in clauses), -int(number), edits))
        yield from (each[2] for each in sorted(found, key=lambda each: each[:2])[:_MOST_NUMBERS])

    def _as_one(self) -> Iterator[Edit]:
        for each in t.walk(tuple(self._rules)):
            is_bonus = isinstance(each, t.Adjust) and each.how is Adjustment.BONUS
            if isinstance(each, t.Adjust) and is_bonus and not isinstance(each.value, t.Const):
                sign = each.span.text.lstrip()[:1]
                yield from [Edit(each.span, f"{sign}1")] * (sign in "+-")

    def _limited(self) -> Iterator[Edit]:
        for rule in self._rules:
            if (
                isinstance(rule, Hook | Event)
                and not rule.price.limit
                and (end := self._colon(rule.span))
            ):
                yield Edit(end, ", once per fight:")

    def _colon(self, head: Span) -> Span | None:
        after = (s for w, s in self._words() if w.text == ":" and s.source is head.source)
        return next((span for span in after if span.start >= head.end), None)

    def _reversed(self) -> Iterator[Edit]:
        marks = ((w, span) for w, span in self._words() if w.sort != "STRING")
        yield from islice(
            (Edit(s, _OPPOSITES[w.text]) for w, s in marks if w.text in _OPPOSITES), 1
        )
        subject = self._subject
        word, span = next(self._words())
        for kind, criteria in subject.ruleset.criteria.items():
            if (
                criteria.direction == -subject.criteria.direction
                and word.text == subject.criteria.label.name
            ):
                yield Edit(span, kind, f"Offer it as {a(kind)}.")

    def _without_a_name(self) -> Iterator[Edit]:
        """The last name of a list of what it has, and then the first."""
        has = self._subject.ruleset.bundles[self._subject.name].has
        pairs = [
            (first, second)
            for first, second in pairwise(self._words())
            if first[0].text in (*has, ",") and second[0].text in (*has, ",")
        ]
        for (_, first), (_, second) in dict.fromkeys((*pairs[-1:], *pairs[:1])):
            yield Edit(first.to(second), "")

    def _without_a_line(self) -> Iterator[Edit]:
        """Each line of a declaration goes with those that are indented under it."""
        for whole in self._declarations:
            firsts = {
                s.line: s
                for w, s in [*self._words()][::-1]
                if _is_within(s, whole) and w.sort != "comment"
            }
            inner = [firsts[line] for line in sorted(firsts)[1:]]
            heads = [span for span in inner if span.column == inner[0].column]
            ends = (*(each.start for each in heads), whole.end)
            for start, end in [*pairwise(ends)][::-1] if len(heads) > 1 else ():
                span = Span(whole.source, start, end)
                yield Edit(span, "", f"Take out `{span.line_text.strip()}` at line {span.line}.")

    def _unconditional(self) -> Iterator[Edit]:
        for rule in self._rules:
            if clauses := getattr(rule, "condition", ()):
                before = [s for w, s in self._words() if w.text in ("if", "unless", "while")]
                own = (s for s in before[::-1] if rule.span.start < s.start < clauses[0].span.start)
                if start := next(own, None):
                    yield Edit(Span(start.source, start.start - 1, clauses[-1].span.end), "")

    def _compulsory(self) -> Iterator[Edit]:
        for (_, comma), (word, span) in pairwise(self._words()):
            if word.text == "optional":
                yield Edit(comma.to(span), "")

    def _setting(self, key: str, value: int) -> Edit:
        name, whole = self._subject.ruleset.stores[key].label.name, self._declarations[0]
        own = [pair for pair in self._words() if _is_within(pair[1], whole)]
        for (word, _), (number, span) in pairwise(each for each in own if each[0].text != "="):
            if word.text == name and number.sort == "INT":
                return Edit(span, str(value))
        has_lines = any(word.text == ":" for word, _ in own)
        last = [span for word, span in own if word.sort != "comment"][-1]
        below = [span for _, span in own if span.line > whole.line]
        lead = "\n" + " " * (below[0].column - 1) if below else ", " if has_lines else ": "
        told = f"Give it the line `{name} {value}`."
        return Edit(Span(last.source, last.end, last.end), f"{lead}{name} {value}", told)


def _is_within(span: Span, whole: Span) -> bool:
    return span.source is whole.source and whole.start <= span.start < whole.end


def _lower_than(number: int) -> list[int]:
    """All of the small ones, and ever fewer of the larger."""
    found = [1]
    while (following := max(found[-1] + 1, found[-1] * 6 // 5)) < number:
        found.append(following)
    return found
