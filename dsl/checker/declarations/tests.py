"""Tests written in the language."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from houserule.dsl.checker.environment.names import Names, label_of
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.statements import blocks
from houserule.dsl.model.declarations import Bundle, Lineup, Store, Test
from houserule.dsl.model.terms import Expect, walk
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
            lineup, steps = names.lineup(bundles, stores, given.span), steps[1:]
        except UsageError as error:
            if not names.lost.intersection(given.words.split()):
                names.report.add(*error.diagnostics)
            return None
    counts: Counter[str] = Counter()
    for member in (member for side in lineup for member in side):
        counts["_".join(name_of(member.name).split()) or member.kind] += member.count
    body = blocks.body(Scope(names, timing="test", lineup=counts), steps)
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
