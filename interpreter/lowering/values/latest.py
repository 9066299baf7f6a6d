"""Keeps `my ROLL` meaning the roll of the event in hand, whatever is rolled inside that event.

A body that makes a roll marks it as in hand until the body and its `after` rules are over. One that
finds the mark already set puts the outer roll back as it ends.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from houserule.dsl.model import terms as t
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.builder import Builder
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import terms


@contextmanager
def in_hand(scope: Scope, body: t.Body) -> Iterator[Scope]:
    out, remembered = scope.out, scope.unit.reachable.remembered_rolls
    made = (each.roll for each in t.walk(body) if isinstance(each, t.Roll)) if remembered else ()
    rolls = sorted(remembered.intersection(made))
    if not rolls:
        yield scope
        return
    people = dict.fromkeys(scope.names[n] for n in ("me", "actor", "target") if n in scope.names)
    rollers = tuple(map(out.keep, people))
    saved = []
    for who, roll in ((who, roll) for who in rollers for roll in rolls):
        mark = out.keep(fold.load(who, state.in_hand(roll)))
        types = terms.part_types(scope.unit.ruleset.events[roll]).items()
        columns = (state.latest(roll, name) for name, type in types if terms.is_remembered(type))
        # The solver may have left an earlier roll out of the state, so it is not read in vain.
        outer = {c: fold.select(fold.nonzero(mark), fold.load(who, c), fold.ZERO) for c in columns}
        saved.append((who, roll, mark, {c: out.keep(cell) for c, cell in outer.items()}))

    def restore(out: Builder) -> None:
        for who, roll, mark, cells in saved:
            with out.if_(fold.nonzero(who)):
                out.store(who, state.in_hand(roll), mark)
            with out.if_(fold.nonzero(mark)):
                for column, cell in cells.items():
                    out.store(who, column, cell)

    yield scope.on_leaving(restore)._replace(rollers=rollers)
    restore(out)


def note_roll(scope: Scope, roll: str, roller: Expr) -> None:
    if scope.rollers and roll in scope.unit.reachable.remembered_rolls:
        is_own = fold.or_(*(fold.eq(roller, each) for each in scope.rollers))
        with scope.out.if_(fold.and_(fold.nonzero(roller), is_own)):
            scope.out.store(roller, state.in_hand(roll), fold.ONE)
