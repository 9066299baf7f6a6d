"""Why an action cannot be taken, in a referee's words."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any

from houserule.dsl.english import conditions, selections
from houserule.dsl.english.phrases import a
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ban, BanRole, Event
from houserule.dsl.text.wording import bare, listed, quoted
from houserule.interpreter.campaign.actions import has_action
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.lowering import entries
from houserule.interpreter.narration.bans import ban_in_words, voice_for
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import evaluate
from houserule.interpreter.session.results import held_by


def why_not(live: LiveState, event: Event, actor: Row, targets: list[Row], tags: set[str]) -> str:
    """What keeps an action from being taken on any of these, as a sentence."""
    ways = [way for way in product(*event.tag_choices) if tags <= {*way}]
    refusal, title = live.session.asking.refusal, event.label.title
    failures = [(one, refusal(event, way, actor, one)) for one in targets for way in ways]
    # A creature that is no possible target does not explain why the others are refused.
    reasons = [
        _reason(live, event, actor, one, failure)
        for one, failure in failures
        if failure and failure[0] != entries.NO_TARGET
    ]
    said = listed(dict.fromkeys(reasons), "or") or _misfit(live, event, actor, targets)
    who = f"{live.name(actor)} cannot use {title}" if actor[0] else f"{title} cannot be done"
    return f"{who}: {said}.{instead(live, event, [actor])}"


def instead(live: LiveState, event: Event, actors: list[Row]) -> str:
    """A sentence on what else the same trait allows just now, if it allows anything."""
    others = [
        bare(each.key)
        for each in live.program.reachable.actions()
        if event.owner and each.owner == event.owner and each is not event
        if (each.in_fights if live.fight else each.flags & {"downtime", "anytime"})
        and any(any(live.session.asking.ways(each, actor)) for actor in actors if actor[0])
    ]
    return f" There is also {quoted(others)}." if others else ""


def _reason(
    live: LiveState, event: Event, actor: Row, target: Row, failure: tuple[Any, ...]
) -> str:
    cause, ruleset = failure[0], live.ruleset
    me, whom = live.name(actor), live.name(target)
    if isinstance(cause, Ban):
        holder = whom if cause.role == "suffering" else me
        return ban_in_words(ruleset, cause, holder, actor=me, target=whom)
    if isinstance(cause, t.Clause):
        return _untrue(live, event, cause.test, me=me, actor=me, target=whom)
    if cause != entries.NOT_HELD:
        return str(cause)
    if has_action(live, actor, event):
        return listed(_switched_off(live, event, actor)) or "it is switched off"
    source = ruleset.title(event.owner)
    if source == event.label.title:
        return f"{me} does not have it"
    return f"it comes with {source}, and {me} does not have it"


def _switched_off(live: LiveState, event: Event, actor: Row) -> Iterator[str]:
    held, ruleset = held_by(live.session, actor), live.ruleset
    for ban in live.program.reachable.bans(BanRole.IGNORING, event.owner):
        is_held = ban.owner in held or ruleset.is_game_rule(ban.owner)
        if is_held and all(evaluate(live.program, each.test, actor) for each in ban.condition):
            yield ban_in_words(ruleset, ban, live.name(actor))


def _misfit(live: LiveState, event: Event, actor: Row, targets: list[Row]) -> str:
    if event.target is None:
        return "it cannot be done in that way"
    me = live.name(actor)
    for test in conditions.conjuncts(event.target) if len(targets) == 1 else ():
        if not _is_true(live, event, test, actor, targets[0]):
            whom = live.name(targets[0])
            return _untrue(live, event, test, me=me, actor=me, it=whom, target=whom)
    voice = voice_for(live.ruleset, event.owner)
    return f"it needs {a(selections.creature(voice, event.target))}, and there is none"


def _is_true(live: LiveState, event: Event, test: t.Term, actor: Row, target: Row) -> bool:
    return bool(live.program.function(entries.target_fits, event, test)(actor, target))


def _untrue(live: LiveState, event: Event, test: t.Term, **names: str) -> str:
    match test:
        case t.Op(operator="<", operands=(t.Read() as now, t.Read(part="max") as most)) if (
            now.store == most.store and isinstance(now.who, t.Local) and now.who.name in names
        ):
            pool = live.ruleset.title(now.store).lower()
            return f"{names[now.who.name]} has no {pool} to regain just now"
    return conditions.clause(voice_for(live.ruleset, event.owner, **names), test, truly=False)
