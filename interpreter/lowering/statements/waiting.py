"""The queues of bodies that wait for the end of an event. `state.waiting` describes their cells.

An event notes how long its queue is as it begins. At its end it runs what has been added since, in
order, and with that whatever those bodies add. Delayed bodies share one queue, which lasts until
the end of a fight, and each leaves it when its count of events has run out.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from houserule.dsl.model import terms as t
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr, Trap
from houserule.interpreter.ir.operations import INT, TABLE, Fault, Op
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import Resume
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import terms
from houserule.interpreter.state import Column


def wait(scope: Scope, statement: t.Wait) -> None:
    out, queue = scope.out, statement.queue
    kept = {name: terms.kept(scope, term) for name, term in statement.kept}
    if statement.phase:
        with out.if_(fold.gt(_end(queue), fold.integer(limits.WAITING))):
            calls.subroutine(scope, _close_gaps, ())
    end = out.keep(fold.maximum(_end(queue), fold.ONE) if statement.phase else _end(queue))
    with out.if_(fold.eq(end, fold.ZERO)):
        calls.request(scope, Resume(statement), *kept.values())
    with out.else_():
        with out.if_(fold.gt(end, fold.integer(limits.WAITING))):
            out.emit(Trap(Fault.WAITING))
        _put(scope, state.waiting(queue, ""), end, scope.unit.symbol(statement.key))
        for name, value in kept.items():
            _put(scope, state.waiting(queue, statement.key, name), end, cells.to_cell(value))
        out.store(fold.GAME, state.waiting(queue), fold.add(end, fold.ONE))


def _entry(scope: Scope, column: Column, place: Expr) -> Expr:
    table = fold.load(fold.GAME, column, TABLE)
    return scope.out.keep(fold.primitive(INT, Op.ENTRY, table, place, fold.ZERO))


def _put(scope: Scope, column: Column, place: Expr, value: Expr) -> None:
    table = fold.load(fold.GAME, column, TABLE)
    new = fold.primitive(TABLE, Op.WITH_ENTRY, table, place, value, fold.ZERO)
    scope.out.store(fold.GAME, column, new)


def _kept(scope: Scope, wait: t.Wait, place: Expr) -> list[Expr]:
    columns = ((term.type, state.waiting(wait.queue, wait.key, name)) for name, term in wait.kept)
    return [cells.from_cell(type, _entry(scope, column, place)) for type, column in columns]


def _end(event: str) -> Expr:
    return fold.load(fold.GAME, state.waiting(event))


def open(scope: Scope, event: str) -> Expr:
    """Gives the end of the queue as it was, for the functions below."""
    if event not in scope.unit.reachable.waits:
        return fold.ZERO
    outer = scope.out.keep(_end(event))
    scope.out.store(fold.GAME, state.waiting(event), fold.maximum(outer, fold.ONE))
    return outer


def run(scope: Scope, event: str, outer: Expr) -> None:
    if event in scope.unit.reachable.waits:
        calls.subroutine(scope, _run, (event,), scope.depth, fold.maximum(outer, fold.ONE))


def _run(scope: Scope, event: str, depth: Expr, first: Expr) -> None:
    out, scope = scope.out, scope._replace(depth=depth)
    place = out.variable(first)
    with out.loop():
        out.break_if(fold.ge(place, _end(event)))
        key = _entry(scope, state.waiting(event, ""), place)
        for each in scope.unit.reachable.waits[event]:
            with out.if_(fold.eq(key, scope.unit.symbol(each.key))):
                calls.request(scope, Resume(each), *_kept(scope, each, place))
        out.assign(place, fold.add(place, fold.ONE))
    out.store(fold.GAME, state.waiting(event), first)


def discard(scope: Scope, event: str, outer: Expr) -> None:
    """Once no such event is under way, its tables are emptied, so that equal states are equal."""
    if event in scope.unit.reachable.waits:
        scope.out.store(fold.GAME, state.waiting(event), outer)
        with scope.out.if_(fold.eq(outer, fold.ZERO)):
            for column in _tables(scope, event):
                scope.out.store(fold.GAME, column, cells.literal(()))


def _tables(scope: Scope, event: str) -> Iterator[Column]:
    yield state.waiting(event, "")
    for each in scope.unit.reachable.waits[event]:
        yield from (state.waiting(event, each.key, name) for name, _ in each.kept)


def close(scope: Scope, event: str, outer: Expr) -> None:
    run(scope, event, outer)
    discard(scope, event, outer)


@contextmanager
def during(scope: Scope, event: str) -> Iterator[Scope]:
    """If an outer event is cancelled from inside this one, what waits for this one never runs."""
    if event not in scope.unit.reachable.waits:
        yield scope
        return
    outer = open(scope, event)
    yield scope.on_leaving(lambda out: discard(scope._replace(out=out), event, outer))
    close(scope, event, outer)


# ---------------------------------------------------------------- Delayed bodies


def count_down(scope: Scope, event: str) -> None:
    """One more such event has begun."""
    if _delayed(scope, event):
        calls.subroutine(scope, _count_down, (event,), scope.actor)


def run_due(scope: Scope, event: str, phase: t.Phase) -> None:
    if any(each.phase is phase for each in _delayed(scope, event)):
        calls.subroutine(scope, _run_due, (event, phase), scope.depth, scope.actor)


def _delayed(scope: Scope, event: str) -> list[t.Wait]:
    return [each for each in scope.unit.reachable.waits.get(t.DELAYED, ()) if each.event == event]


def _counts(scope: Scope, wait: t.Wait, place: Expr, actor: Expr) -> Expr:
    """Whether the body at this place is that one, and counts the events of this actor."""
    key = _entry(scope, state.waiting(t.DELAYED, ""), place)
    is_it = fold.eq(key, scope.unit.symbol(wait.key))
    if t.WHOSE not in dict(wait.kept):
        return is_it
    whose = _entry(scope, state.waiting(t.DELAYED, wait.key, t.WHOSE), place)
    return fold.and_(is_it, fold.nonzero(whose), fold.eq(whose, cells.to_cell(actor)))


def _count_down(scope: Scope, event: str, actor: Expr) -> None:
    out = scope.out
    place = out.variable(fold.ONE)
    with out.loop():
        out.break_if(fold.ge(place, _end(t.DELAYED)))
        for each in _delayed(scope, event):
            column = state.waiting(t.DELAYED, each.key, t.LEFT)
            with out.if_(_counts(scope, each, place, actor)):
                left = fold.subtract(_entry(scope, column, place), fold.ONE)
                _put(scope, column, place, fold.maximum(left, fold.ZERO))
        out.assign(place, fold.add(place, fold.ONE))


def _run_due(scope: Scope, event: str, phase: t.Phase, depth: Expr, actor: Expr) -> None:
    """A body may give a turn in which others run, so the search starts over after each."""
    out, scope = scope.out, scope._replace(depth=depth)
    place = out.variable(fold.ONE)
    with out.loop():
        out.break_if(fold.ge(place, _end(t.DELAYED)))
        for each in (each for each in _delayed(scope, event) if each.phase is phase):
            left = _entry(scope, state.waiting(t.DELAYED, each.key, t.LEFT), place)
            with out.if_(fold.and_(_counts(scope, each, place, actor), fold.gt(fold.ONE, left))):
                kept = [out.keep(value) for value in _kept(scope, each, place)]
                for column in _tables(scope, t.DELAYED):
                    _put(scope, column, place, fold.ZERO)
                calls.spend(scope, fold.ONE)
                calls.request(scope, Resume(each), *kept)
                out.assign(place, fold.ZERO)
        out.assign(place, fold.add(place, fold.ONE))
    calls.subroutine(scope, _close_gaps, ())


def _close_gaps(scope: Scope) -> None:
    """Those that still wait move up, and an empty queue is 0, so that equal states are equal."""
    out = scope.out
    place, free = out.variable(fold.ONE), out.variable(fold.ONE)
    with out.loop():
        out.break_if(fold.ge(place, _end(t.DELAYED)))
        with out.if_(fold.nonzero(_entry(scope, state.waiting(t.DELAYED, ""), place))):
            with out.if_(fold.lt(free, place)):
                for column in _tables(scope, t.DELAYED):
                    _put(scope, column, free, _entry(scope, column, place))
                    _put(scope, column, place, fold.ZERO)
            out.assign(free, fold.add(free, fold.ONE))
        out.assign(place, fold.add(place, fold.ONE))
    out.store(
        fold.GAME, state.waiting(t.DELAYED), fold.select(fold.gt(free, fold.ONE), free, fold.ZERO)
    )
