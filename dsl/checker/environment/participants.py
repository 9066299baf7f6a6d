"""Who takes part in an event, and the scopes that start from them."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.model.terms import (
    ACTOR,
    ME,
    NOBODY,
    TARGET,
    Local,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.source import NOWHERE

ACTORLESS = ("fight", "round", "slot")


def has_actor(names: Names, event: str) -> bool:
    is_actorless = event in ACTORLESS and names.is_built_in(event)
    return not is_actorless and "referee" not in names.event_flags(event)


def needs_target(names: Names, event: str) -> bool:
    definition = names.events[event].definition if event in names.events else None
    if not isinstance(definition, t.Event):
        return False
    if definition.target or definition.word.text == "action":
        return definition.target is not None
    return any(node == t.Name(NOWHERE, "target") for node in t.walk(definition))


def locals_of(names: Names, event: str) -> list[Local]:
    is_action = event in ("act", "use") and names.is_built_in(event)
    aimed = is_action or names.event_word(event) == "roll" or needs_target(names, event)
    return [ACTOR] * has_actor(names, event) + [TARGET] * aimed


def body_scope(names: Names, event: str) -> Scope:
    people = locals_of(names, event)
    scope = Scope(names, names.events[event].owner, event=event, timing="body")
    target = TARGET if TARGET in people else NOBODY
    return evolve(scope.with_locals(*people, *[ME] * (ACTOR in people)), default_target=target)


def holder_scope(names: Names, owner: str, what: str) -> Scope:
    """The scope of something that is simply true of its holder, with no event in hand."""
    return Scope(names, owner, {"me": ME}, no_dice=what)
