"""`after this EVENT:` and `after 2 rounds:`, bodies that wait, and what they keep until then."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import values
from houserule.dsl.checker.statements import durations
from houserule.dsl.model.enums import Phase
from houserule.dsl.model.terms import (
    LEFT,
    NOBODY,
    ONE,
    WHOSE,
    Body,
    Local,
    Part,
    Term,
    Type,
    Wait,
    walk,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import bare, singulars


def scope_inside(scope: Scope, node: t.Wait) -> Scope:
    """It sees the names as they were, and has no event in hand."""
    if scope.timing == "test":
        hint = "A test can `play slot`, and then go on."
        scope.error(node.event.span, "misplaced", "Only a rule or an event can wait.", hint)
    return evolve(scope, event="", timing="wait", writable=frozenset())


def wait(scope: Scope, node: t.Wait, body: Body) -> Wait:
    names = scope.names
    event = names.period(node.event, scope.owner)
    is_use = event == "use" and names.is_built_in(event)
    if not node.delay and (names.event_word(event) == "roll" or is_use):
        hint = f"Write a rule of its own: `after my {node.event.text}:`"
        scope.error(
            node.event.span, "misplaced", f"Nothing can wait for `{node.event.text}`.", hint
        )
    kept = _kept(scope, body)
    for name, term in kept.items():
        if not values.is_keepable(term.type):
            message = f"`{name}` is {term.type.value}, which cannot be kept until then."
            hint = "Go through them with `for` first, and wait inside that."
            scope.error(node.event.span, "type", message, hint)
    within = scope.event if scope.timing == "body" else ""
    home = within or scope.owner
    names.waits[home] = names.waits.get(home, 0) + 1
    key = f"{home}#wait{names.waits[home]}"
    kept |= _clock(scope, node.delay, event) if node.delay else {}
    phase = Phase(node.delay.phase) if node.delay else None
    return Wait(node.span, event, body, tuple(kept.items()), key, scope.owner, within, phase)


def _clock(scope: Scope, delay: t.Until, event: str) -> dict[str, Term]:
    if event not in ("round", "slot", "turn") or not scope.names.is_built_in(event):
        if any(map(scope.names.is_event, singulars(delay.event.text))):
            hint = (
                f"Give a trait `until after next {bare(event)}`, with a rule `before this ends:`."
            )
            scope.error(delay.span, "misplaced", "A delay is in rounds, slots or turns.", hint)
        return {}
    duration = durations.stated(Details(scope, (delay,)), NOBODY)[0]
    whose = duration.whose or scope.doer
    if event == "turn" and whose is NOBODY:
        scope.error(
            delay.span, "ambiguous", "Whose turn?", "Say whose: `after next turn of actor:`"
        )
    return {LEFT: duration.count or ONE, **({WHOSE: whose} if event == "turn" else {})}


def _kept(scope: Scope, body: Body) -> dict[str, Term]:
    outer = {term.name: term for term in scope.locals.values() if isinstance(term, Local)}
    kept: dict[str, Term] = {name: outer[name] for name in ("me", "actor") if name in outer}
    for each in walk(body):
        if isinstance(each, Part) and isinstance(each.of, Local) and each.of.name in outer:
            kept[f"{each.of.name}.{each.name}"] = each
        elif isinstance(each, Local) and each.name in outer:
            is_roll = each.type is Type.ROLL
            total = Part(Type.NUMBER, each, "total", each.roll)
            kept[f"{each.name}.total" if is_roll else each.name] = total if is_roll else each
    return dict(sorted(kept.items()))
