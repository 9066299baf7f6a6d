"""Tests written in the language."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from houserule.dsl.checker import statements, values
from houserule.dsl.checker.names import Names, label_of
from houserule.dsl.checker.scope import Scope
from houserule.dsl.model.declarations import Bundle, Lineup, Store, Test
from houserule.dsl.model.enums import DirectionKind
from houserule.dsl.model.lineup import lineup_at
from houserule.dsl.model.terms import Direction, Expect, Statement, walk
from houserule.dsl.syntax import tree as t
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.diagnostics import UsageError


def test(
    names: Names,
    layer: str,
    node: t.Test,
    bundles: Mapping[str, Bundle],
    stores: Mapping[str, Store],
) -> Test | None:
    lineup: Lineup = ()
    steps = node.steps
    if steps and isinstance(given := steps[0], t.Given):
        try:
            lineup, steps = lineup_at(bundles, stores, given.span), steps[1:]
        except UsageError as error:
            if not names.lost.intersection(given.words.split()):
                names.report.add(*error.diagnostics)
            return None
    cast: Counter[str] = Counter()
    for member in (member for side in lineup for member in side):
        cast["_".join(name_of(member.name).split()) or member.kind] += member.count
    body = statements.body(Scope(names, timing="test", cast=cast), steps)
    if not any(isinstance(each, Expect) for each in walk(body)) and _is_whole(names, node):
        hint = "End it with a line such as: expect CREATURE.COUNTER is 3"
        names.report.error(node.name.span, "empty-test", "This test expects nothing.", hint)
    return Test(label_of(node), layer, lineup, body)


def _is_whole(names: Names, node: t.Test) -> bool:
    """Whether no step has been left out for a fault, here or as its file was read."""
    files = (file for layer in names.catalogue.layers for file in layer.files)
    return not names.report.failed and not any(
        file.diagnostics for file in files if file.source is node.span.source
    )


def step(scope: Scope, node: t.Statement) -> list[Statement]:
    names = scope.names
    match node:
        case t.GivenDice():
            return [Direction(node.span, DirectionKind.DICE, node.faces)]
        case t.Answer():
            known = _questions(names)
            if node.question.text not in known:
                names.unknown(node.question, "choice", known)
            return [Direction(node.span, DirectionKind.ANSWER, (node.question.text, *node.replies))]
        case t.Expect() if scope.cast is None:
            scope.error(node.span, "misplaced", "Only a test can `expect`.", "In a rule, use `if`.")
            return []
        case t.Expect():
            parts = values.conjuncts(node.value)
            return [Expect(node.span, tuple(values.clause(scope, part) for part in parts))]
    scope.error(node.span, "misplaced", "`given` is a test's first line, and it has only one.")
    return []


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
    return ["action", "target", *fields, *picks, *names.bundles, *names.events]
