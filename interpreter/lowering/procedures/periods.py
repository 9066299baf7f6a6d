"""Any event can be a period: uses and counters come back as it begins, and durations run out.

It counts for its actor. An event without one, such as a round, counts for everyone.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from houserule.dsl.model.declarations import VISITOR, Event, Hook, Limit, Role, Timing
from houserule.dsl.model.terms import Phase
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import Decision
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import LoseTrait
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import changes, lineup, stores, timers, waiting
from houserule.interpreter.lowering.values import creatures
from houserule.interpreter.state import Column
from houserule.interpreter.state.timers import timers_of


@contextmanager
def _concerned(scope: Scope, event: str) -> Iterator[Expr]:
    if "referee" in scope.unit.ruleset.events[event].flags:
        with scope.out.for_(changes.EVERYONE) as one:
            yield one
    else:
        with scope.out.if_(fold.nonzero(scope.actor)):
            yield scope.actor


def begin(scope: Scope, event: str) -> None:
    reachable = scope.unit.reachable
    if event not in reachable.periods:
        return
    if event != "fight":
        renew(scope, event)
    for who, trait, column in _counting(scope, event):
        if any(each.count for each in reachable.durations(trait) if each.event == event):
            timers.count_down(scope, who, column)
        if column[3] == Phase.BEFORE:
            _expire(scope, trait, column, who)
    waiting.count_down(scope, event)
    waiting.run_due(scope, event, Phase.BEFORE)


def end(scope: Scope, event: str) -> None:
    if event in scope.unit.reachable.periods:
        waiting.run_due(scope, event, Phase.AFTER)
        for who, trait, column in _counting(scope, event):
            if column[3] == Phase.AFTER:
                _expire(scope, trait, column, who)


def _counting(scope: Scope, event: str) -> Iterator[tuple[Expr, str, Column]]:
    """Each timer that the event counts for, with its holder: the actor's own, and then others'."""
    out, found = scope.out, _timers(scope, event)
    with _concerned(scope, event) as who:
        yield from ((who, *each) for each in found if not state.is_anothers(each[1]))
    if others := [each for each in found if state.is_anothers(each[1])]:
        actor = out.keep(cells.to_cell(scope.actor))
        with out.if_(fold.nonzero(actor)), out.for_(changes.EVERYONE) as who:
            for trait, column in others:
                clock = fold.load(who, state.clock(trait))
                # What nobody gave counts its holder's events.
                whose = fold.select(fold.nonzero(clock), clock, cells.to_cell(who))
                with out.if_(fold.eq(whose, actor)):
                    yield who, trait, column


def renew(scope: Scope, event: str) -> None:
    reachable = scope.unit.reachable
    _refill(scope, event, fold.GAME)
    with _concerned(scope, event) as who:
        _refill(scope, event, who)
        if any(pick.period == event for pick in reachable.picks()):
            scope.out.emit(nodes.Choose(None, Decision.RENEW_PICKS, event, (who,), None))
    if renewed := [store.key for store in reachable.stores if store.period == event]:
        changes.settle(scope, changes.change_to(renewed), fold.NOBODY)


def _refill(scope: Scope, event: str, who: Expr) -> None:
    reachable, is_game = scope.unit.reachable, who is fold.GAME
    for limit, rule in reachable.limits():
        is_due = limit.period == event or (event == "fight" and _waits_within_a_fight(limit))
        if is_due and _is_games(rule) == is_game:
            column = state.used(limit.key)
            waits = limit.every > 1 and limit.period == event
            left = fold.maximum(fold.subtract(fold.load(who, column), fold.ONE), fold.ZERO)
            scope.out.store(who, column, left if waits else fold.ZERO)
    for store in reachable.stores:
        if store.period == event and stores.is_games(scope, store) == is_game:
            stores.reset(scope, store, who)


def _waits_within_a_fight(limit: Limit) -> bool:
    return limit.every > 1 and limit.period in ("turn", "slot", "round")


def _is_games(rule: Hook | Event) -> bool:
    return rule.role is Role.GAME if isinstance(rule, Hook) else "referee" in rule.flags


def _timers(scope: Scope, event: str) -> list[tuple[str, Column]]:
    """Traits end in the order of their `before this ends` rules."""

    def tier(trait: str) -> int:
        return min((h.tier for h in scope.unit.hooks(f"end {trait}", Timing.AFTER)), default=0)

    reachable = scope.unit.reachable
    return [
        (trait, column)
        for trait in sorted(reachable.timed(), key=tier)
        for column in timers_of(reachable, trait)
        if column[2] == event
    ]


def _expire(scope: Scope, trait: str, column: Column, who: Expr) -> None:
    out, scope = scope.out, scope.only()
    due = timers.due(scope, who, column)
    with out.if_(fold.nonzero(due)):
        count = out.keep(due)
        timers.clear_due(scope, who, column)
        if trait == VISITOR:
            lineup.dismiss(scope, who)
        elif not creatures.stacks(scope, trait):
            calls.request(scope, LoseTrait(trait, expires=True), who, fold.NOBODY)
        else:
            with out.repeat(count), out.if_(cells.is_set(who, state.holds(trait))):
                calls.request(scope, LoseTrait(trait, expires=True), who, fold.NOBODY)
