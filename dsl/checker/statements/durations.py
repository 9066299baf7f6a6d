"""How long a trait or a newcomer lasts."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details, header_details
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import values
from houserule.dsl.model.enums import Phase
from houserule.dsl.model.terms import CAUSE, INVALID, ME, Const, Duration, Term, Type
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import a, capital


def stated(details: Details, holder: Term | None = None) -> tuple[Duration, ...]:
    """Without a `holder`, it is in the head of a trait."""
    scope, until = details.scope, details.one(t.Until)
    if until is None:
        return ()
    count = values.number(scope, until.count) if until.count else None
    plain = count.value if isinstance(count, Const) and count.type is Type.NUMBER else 1
    if not 1 <= plain <= limits.DURATION:
        message = f"A duration is from 1 to {limits.DURATION:,} events long."
        scope.error(until.span, "limit", message)
    event = scope.names.period(until.event, scope.owner)
    duration = Duration(event, Phase(until.phase), count, _whose(scope, until, event, holder))
    # There are no turns or rounds outside a fight, so it could never run out there.
    ends_too = event in ("turn", "slot", "round") and scope.names.is_built_in(event)
    return (duration, Duration("fight", Phase.AFTER)) if ends_too else (duration,)


def _whose(scope: Scope, until: t.Until, event: str, holder: Term | None) -> Term | None:
    node = until.whose or (t.Name(until.span, "me") if until.mine else None)
    if node is None:
        return None
    if holder is None and node == t.Name(node.span, "source"):
        whose: Term = CAUSE
    elif (whose := values.typed(scope, node, Type.CREATURE)) is (holder or ME):
        return None
    elif holder is None and whose is not INVALID:
        hint = "For anyone else's, put the duration after `give ... to ...`."
        scope.error(node.span, "misplaced", "Here it can only be `of source`.", hint)
    if not participants.has_actor(scope.names, event):
        message = f"{capital(a(event))} is nobody's, so it counts for everyone."
        scope.error(until.span, "misplaced", message, "Leave out whose it is.")
    return whose


def check_one_clock(scope: Scope, trait: str, found: tuple[Duration, ...], span: Span) -> None:
    if "stacks" in scope.names.flagged(trait) and any(each.whose for each in found):
        message = f"`{trait}` stacks, so its copies cannot each count someone else's events."
        scope.error(span, "misplaced", message, "Count the holder's, or rounds.")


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
