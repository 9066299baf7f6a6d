"""Tests guards in such a way that the story can say which one failed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from houserule.dsl.model.declarations import Rule
from houserule.dsl.model.terms import Clause
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import Point
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import terms
from houserule.interpreter.lowering.values.legality import Guard, all_pass


def explain(scope: Scope, guards: Sequence[Guard]) -> Expr:
    """Whether any fails. The first that does is traced, with the values that show why."""
    out = scope.out
    failed = out.variable(fold.FALSE)
    for test, reason in (guard for guard in guards if guard.test is not fold.TRUE):
        shown = reason.shown if isinstance(reason, Clause) else ()
        with out.if_(fold.and_(fold.not_(failed), fold.not_(test))):
            out.assign(failed, fold.TRUE)
            out.trace(Point.FAILED, fold.ref(reason), *(terms.value(scope, x) for _, x in shown))
    return failed


def is_watched(scope: Scope, rule: Rule) -> bool:
    return bool(scope.unit.watched) and scope.unit.watched in (rule.owner, rule.key)


@contextmanager
def passing(
    scope: Scope, rule: Rule, holder: Expr, guards: Sequence[Guard], due: Expr = fold.TRUE
) -> Iterator[None]:
    """What is built inside runs when the rule is due and every guard passes."""
    out = scope.out
    if not is_watched(scope, rule):
        with out.if_(fold.and_(due, all_pass(guards))):
            yield
        return
    with out.if_(due):
        with out.if_(explain(scope, guards)):
            out.trace(Point.STOPPED, fold.ref(rule), holder, scope.actor, scope.target)
        with out.else_():
            yield
