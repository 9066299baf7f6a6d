"""The queues of bodies that wait for the end of an event. `state.waiting` describes their cells.

An event notes how long its queue is as it begins. At its end it runs what has been added since, in
order, and with that whatever those bodies add.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from houserule.dsl.model import terms as t
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INT, TABLE, Op
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import Resume
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import terms
from houserule.interpreter.state import Column


def wait(scope: Scope, statement: t.Wait) -> None:
    out, event = scope.out, statement.event
    kept = {name: terms.kept(scope, term) for name, term in statement.kept}
    end = out.keep(_end(event))
    with out.if_(fold.eq(end, fold.ZERO)):
        calls.request(scope, Resume(statement), *kept.values())
    with out.else_():
        cell = {state.waiting(event, statement.key, n): cells.to_cell(v) for n, v in kept.items()}
        for column, value in {
            state.waiting(event, ""): scope.unit.symbol(statement.key),
            **cell,
        }.items():
            table = fold.load(fold.GAME, column, TABLE)
            out.store(
                fold.GAME,
                column,
                fold.primitive(TABLE, Op.WITH_ENTRY, table, end, value, fold.ZERO),
            )
        out.store(fold.GAME, state.waiting(event), fold.add(end, fold.ONE))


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

    def entry(*part: str) -> Expr:
        table = fold.load(fold.GAME, state.waiting(event, *part), TABLE)
        return out.keep(fold.primitive(INT, Op.ENTRY, table, place, fold.ZERO))

    with out.loop():
        out.break_if(fold.ge(place, _end(event)))
        key = entry("")
        for each in scope.unit.reachable.waits[event]:
            with out.if_(fold.eq(key, scope.unit.symbol(each.key))):
                kept = (
                    cells.from_cell(term.type, entry(each.key, name)) for name, term in each.kept
                )
                calls.request(scope, Resume(each), *kept)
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
