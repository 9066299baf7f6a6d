"""How long a trait or a newcomer lasts."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.checker.environment.details import Details, header_details
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.expressions import values
from houserule.dsl.model.enums import Phase
from houserule.dsl.model.terms import ME, Const, Duration, Term, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits


def stated(details: Details, holder: Term = ME) -> tuple[Duration, ...]:
    scope, until = details.scope, details.one(t.Until)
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


def with_kinds_limit(
    names: Names, trait: str, durations: tuple[Duration, ...]
) -> tuple[Duration, ...]:
    """Adds the durations of the trait's kind, unless the given ones can outlast a fight."""
    if _outlasts_fights(names, durations):
        return durations
    kinds = (each for each in names.lineages[trait] if each in names.kinds)
    given = {(each.event, each.phase) for each in durations}
    return durations + tuple(d for d in inherited(names, kinds) if (d.event, d.phase) not in given)


def inherited(names: Names, lineage: Iterator[str]) -> tuple[Duration, ...]:
    return next(filter(None, (stated(header_details(names, each)) for each in lineage)), ())


def _outlasts_fights(names: Names, durations: tuple[Duration, ...]) -> bool:
    return any(names.event_flags(each.event) & {"downtime", "referee"} for each in durations)
