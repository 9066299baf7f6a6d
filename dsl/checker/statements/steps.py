"""The statements that only a test has."""

from __future__ import annotations

from typing import assert_never

from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import values
from houserule.dsl.model.enums import DirectionKind
from houserule.dsl.model.terms import Direction, Expect, Statement
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import bare


def step(scope: Scope, node: t.TestStep) -> list[Statement]:
    names = scope.names
    match node:
        case t.GivenDice():
            return [Direction(node.span, DirectionKind.DICE, node.faces)]
        case t.Answer():
            known = _questions(names)
            if node.question.text not in known:
                names.unknown(node.question, "choice", known)
            return [Direction(node.span, DirectionKind.ANSWER, (node.question.text, *node.replies))]
        case t.Expect() if scope.lineup is None:
            scope.error(node.span, "misplaced", "Only a test can `expect`.", "In a rule, use `if`.")
            return []
        case t.Expect():
            parts = values.conjuncts(node.value)
            return [Expect(node.span, tuple(values.clause(scope, part) for part in parts))]
        case t.Given():
            message = "`given` is a test's first line, and it has only one."
            scope.error(node.span, "misplaced", message)
            return []
        case _:
            assert_never(node)


def _questions(names: Names) -> list[str]:
    holders = [entry.definition for entry in (*names.events.values(), *names.bundles.values())]
    hooks = [m for each in holders for m in getattr(each, "members", ()) if isinstance(m, t.Hook)]
    details = [d for each in holders for d in each.details] + [d for h in hooks for d in h.details]
    fields = [detail.name.text for detail in details if isinstance(detail, t.Field)]
    picks = [
        m.name.text
        for each in holders
        for m in getattr(each, "members", ())
        if isinstance(m, t.Pick)
    ]
    named = map(bare, (*names.bundles, *names.events))
    return ["action", "target", "targets", *fields, *picks, *named]
