"""The details that follow commas. Each reader takes those it knows; what is left is reported."""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import TypeVar

from houserule.dsl.checker import lookups, values
from houserule.dsl.checker.names import Names
from houserule.dsl.checker.scope import Scope
from houserule.dsl.model.declarations import Limit, Price
from houserule.dsl.model.enums import Phase
from houserule.dsl.model.terms import ME, ONE, Const, Duration, Read, Term, Type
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
}
_FLAGS = {
    "a rule": ("optional", "repeats", "first", "last"),
    "an action": ("free", "manual", "anytime", "downtime", "referee"),
    "a trait": ("stacks",),
    "a counter": ("shared",),
}


class Details:
    def __init__(self, scope: Scope, details: t.Details) -> None:
        self._scope = scope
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
            self._scope.error(extra.span, "duplicate", message, "Keep one of them.")
        return taken[0] if taken else None

    def flags(self, words: Iterable[str]) -> frozenset[str]:
        known = list(words)
        self._offered += known
        taken = [d for d in self._left if len(_names(d)) == 1 and _names(d)[0] in known]
        self._left = [detail for detail in self._left if detail not in taken]
        return frozenset(_names(detail)[0] for detail in taken)

    def options(self, *words: str) -> list[t.Option]:
        taken = [d for d in self._left if isinstance(d, t.Option) and d.word.text in words]
        self._left = [detail for detail in self._left if detail not in taken]
        return taken

    def tags(self) -> tuple[str, ...]:
        self._takes_tags = True
        return tuple(sorted(self.flags(self._scope.names.tags)))

    def tag_choices(self) -> tuple[tuple[str, ...], ...]:
        names = self._scope.names
        groups = [d for d in self._left if isinstance(d, t.Flag) and len(d.names) > 1]
        self._left = [detail for detail in self._left if detail not in groups]
        for name in (name for group in groups for name in group.names):
            if name.text not in names.tags and not names.is_excused(name):
                names.unknown(name, "tag", names.tags, "tags", f"Add the line: tags {name.text}")
        if prod(len(group.names) for group in groups) > limits.WAYS_OF_AN_ACTION:
            message = f"These tags give more than {limits.WAYS_OF_AN_ACTION} ways, the limit."
            self._scope.error(groups[-1].span, "limit", message, "Make it several actions.")
        kept = (tuple(name for name in _names(group) if name in names.tags) for group in groups)
        return tuple(filter(None, kept))

    def bounds(self, scope: Scope, type: Type) -> tuple[Term | None, Term | None]:
        found = {b.most: values.typed(scope, b.value, type) for b in self.take(t.Bound)}
        return found.get(False), found.get(True)

    def period(self) -> t.Period | None:
        """A plain `per EVENT`, at which something starts afresh."""
        period = self.one(t.Period)
        if period and (period.times or period.every != 1):
            event = self._scope.names.period(period.event)
            hint = f"Write just `per {event}`: it then starts afresh each time."
            self._scope.error(period.span, "misplaced", "There are no uses to count here.", hint)
        return period

    def price(self, key: str) -> Price:
        scope = self._scope.diceless("A limit or a cost")
        limit = None
        if period := self.one(t.Period):
            times = values.number(scope, period.times) if period.times else ONE
            limit = Limit(key, times, scope.names.period(period.event), period.every)
            if period.every != 1 and not (isinstance(times, Const) and times.value == 1):
                hint = f"Write `once per {period.every} {period.event.text}`."
                scope.error(period.span, "misplaced", "Only one use can wait so long.", hint)
            elif not 1 <= period.every <= limits.DURATION:
                message = f"A wait is from 1 to {limits.DURATION:,} events long."
                scope.error(period.span, "limit", message)
        costs = []
        for cost in self.take(t.Cost):
            payer = t.Name(cost.span, getattr(scope.doer, "name", "me"))
            store = lookups.dot(scope, t.Dot(cost.store.span, payer, cost.store))
            word = (
                scope.names.stores[store.store].definition.word if isinstance(store, Read) else None
            )
            if isinstance(store, Read) and word and word.text in ("counter", "pool"):
                amount = values.number(scope, cost.amount) if cost.amount else ONE
                costs.append((store.store, amount))
            elif store.type is not Type.UNKNOWN:
                scope.error(cost.store.span, "type", "Only a counter or a pool can pay a cost.")
        return Price(limit, tuple(costs))

    def durations(self, holder: Term = ME) -> tuple[Duration, ...]:
        scope, until = self._scope, self.one(t.Until)
        if until is None:
            return ()
        if until.mine and holder is not ME:
            message = "A duration counts the events of whoever holds the trait, so `my` misleads."
            hint = (
                "To count theirs, leave out `my`. To count the giver's, put this in the trait:\n"
                f"{until.phase} any {until.event.text} if actor is source: end this"
            )
            scope.error(until.span, "misplaced", message, hint)
        count = values.number(scope, until.count) if until.count else None
        plain = count.value if isinstance(count, Const) and count.type is Type.NUMBER else 1
        if not 1 <= plain <= limits.DURATION:
            message = f"A duration is from 1 to {limits.DURATION:,} events long."
            scope.error(until.span, "limit", message)
        duration = Duration(scope.names.period(until.event), Phase(until.phase), count)
        # There are no turns or rounds outside a fight, so it could never run out there.
        ends_too = duration.event in ("turn", "round")
        return (duration, Duration("fight", Phase.AFTER)) if ends_too else (duration,)

    def finish(self, what: str) -> None:
        scope = self._scope
        for detail in self._left:
            text = detail.span.text
            if isinstance(detail, t.Flag) and scope.names.is_excused(detail.names[0]):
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


def outlasts_fights(names: Names, durations: tuple[Duration, ...]) -> bool:
    return any(names.event_flags(each.event) & {"downtime", "referee"} for each in durations)
