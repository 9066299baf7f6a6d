"""The details that follow commas. Callers take those they know, and the rest are reported."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import prod
from typing import TypeVar

from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.model.terms import ME
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.wording import quoted

_Detail = TypeVar("_Detail", bound=t.Detail)
_BELONGS = {
    t.Period: "A limit goes on a rule, an action or a trait. `per EVENT` also resets a counter.",
    t.Until: "A duration goes on a trait, or after `give ... to ...`.",
    t.While: "It goes in the head of a trait. For a rule, write `if`.",
    t.Cost: "A cost goes on a rule or an action.",
    t.Bound: "A bound goes on a stat, a counter or a roll.",
    t.Needs: "A target number goes on a roll.",
    t.Counts: "It goes on a roll, where that is declared.",
    t.Unstacked: "It goes on a rule, a passive rule or a trait.",
    t.TagValue: "A tag that is kept somewhere goes on what a statement starts, or after `tag`.",
}
_FLAGS = {
    "a rule": ("optional", "repeats", "first", "last", "even if fallen"),
    "an action": ("free", "manual", "anytime", "downtime", "referee"),
    "a trait": ("stacks",),
    "a counter": ("shared",),
}


class Details:
    def __init__(self, scope: Scope, details: t.Details) -> None:
        self.scope = scope
        self._left = list(details)
        self._offered: list[str] = []
        self._takes_tags = False

    def take(self, sort: type[_Detail]) -> list[_Detail]:
        taken = [detail for detail in self._left if isinstance(detail, sort)]
        self._left = [detail for detail in self._left if not isinstance(detail, sort)]
        return taken

    def one(self, sort: type[_Detail]) -> _Detail | None:
        taken = self.take(sort)
        for extra in taken[1:]:
            message = f"This clashes with `{taken[0].span.text}`."
            self.scope.error(extra.span, "duplicate", message, "Keep one of them.")
        return taken[0] if taken else None

    def flags(self, words: Iterable[str]) -> frozenset[str]:
        known = list(words)
        self._offered += known
        taken = [d for d in self._left if len(_names(d)) == 1 and _names(d)[0] in known]
        self._left = [detail for detail in self._left if detail not in taken]
        return frozenset(_names(detail)[0] for detail in taken)

    def words(self, fits: Callable[[str], bool]) -> list[t.Name]:
        taken = [d for d in self._left if isinstance(d, t.Flag) and not d.names[1:]]
        taken = [detail for detail in taken if fits(detail.names[0].text)]
        self._left = [detail for detail in self._left if detail not in taken]
        return [detail.names[0] for detail in taken]

    def options(self, *words: str) -> list[t.Option]:
        taken = [d for d in self._left if isinstance(d, t.Option) and d.word.text in words]
        self._left = [detail for detail in self._left if detail not in taken]
        return taken

    def tags(self) -> tuple[str, ...]:
        self._takes_tags = True
        return tuple(sorted(self.flags(self.scope.names.tags)))

    def tag_choices(self) -> tuple[tuple[str, ...], ...]:
        names = self.scope.names
        groups = [d for d in self._left if isinstance(d, t.Flag) and len(d.names) > 1]
        self._left = [detail for detail in self._left if detail not in groups]
        for name in (name for group in groups for name in group.names):
            if name.text not in names.tags and not names.was_removed_later(name):
                names.unknown(name, "tag", names.tags, "tags", f"Add the line: tags {name.text}")
        if prod(len(group.names) for group in groups) > limits.WAYS_OF_AN_ACTION:
            message = f"These tags give more than {limits.WAYS_OF_AN_ACTION} ways, the limit."
            self.scope.error(groups[-1].span, "limit", message, "Make it several actions.")
        kept = (tuple(name for name in _names(group) if name in names.tags) for group in groups)
        return tuple(filter(None, kept))

    def period(self) -> t.Period | None:
        """A plain `per EVENT`, at which something starts afresh."""
        period = self.one(t.Period)
        if period and (period.times or period.every != 1):
            event = self.scope.names.period(period.event)
            hint = f"Write just `per {event}`: it then starts afresh each time."
            self.scope.error(period.span, "misplaced", "There are no uses to count here.", hint)
        return period

    def finish(self, what: str) -> None:
        scope = self.scope
        for detail in self._left:
            text = detail.span.text
            if isinstance(detail, t.Flag) and scope.names.was_removed_later(detail.names[0]):
                continue
            home = [place for place, flags in _FLAGS.items() if text in flags]
            if isinstance(detail, t.Flag) and not home and not scope.names.what_is(text):
                hint = f"To make it a tag, add the line: tags {text}" * self._takes_tags
                hint = "Say how often: `once per fight`." if text in ("once", "twice") else hint
                scope.names.unknown(detail.names[0], "tag or detail", self._offered, "ones", hint)
                continue
            hint = f"It belongs on {home[0]}." if home else _BELONGS.get(type(detail), "")
            if text in scope.names.tags:
                hint = f"To ask for it, put it in the condition: `if {text}`."
            if isinstance(detail, t.Option):
                hint = f"To give it a value, write `{detail.word.text} = {detail.name.text}`."
            hint = hint or (f"It can have {quoted(self._offered, 'or')}." if self._offered else "")
            scope.error(detail.span, "misplaced", f"`{text}` cannot be said of {what}.", hint)


def _names(detail: t.Detail) -> tuple[str, ...]:
    return tuple(name.text for name in detail.names) if isinstance(detail, t.Flag) else ()


def header_details(names: Names, name: str) -> Details:
    return Details(Scope(names, name, {"me": ME}), names.bundles[name].definition.details)
