"""Statements that keep, drop or reroll some of a roll's dice."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, values
from houserule.dsl.checker.statements import assignments
from houserule.dsl.model.enums import Adjustment, Quantifier
from houserule.dsl.model.terms import (
    ONE,
    YES,
    Adjust,
    Local,
    Selection,
    Statement,
    Type,
    is_local,
)
from houserule.dsl.syntax import tree as t

_VERBS = {"keep": Adjustment.KEEP, "drop": Adjustment.DROP, "reroll": Adjustment.RETHROW}


def is_sifting(scope: Scope, node: t.Call) -> bool:
    """Its operand tells it from an event of the ruleset's own with the same name."""
    operand = node.operand
    if node.name.text not in _VERBS or node.doer or node.extra or node.details:
        return False
    if isinstance(operand, t.Selection):
        return operand.words[-1].text in ("face", "faces") and "face" not in scope.names.bundles
    is_end = isinstance(operand, t.Name) and operand.text in ("highest", "lowest")
    return is_end and isinstance(operand, t.Name) and not lookups.names_someone(scope, operand.text)


def sifting(scope: Scope, node: t.Call) -> list[Statement]:
    assert node.operand is not None
    if isinstance(node.operand, t.Selection) and node.operand.owner and node.name.text == "reroll":
        return _refuse_named(scope, node, node.operand, node.operand.owner)
    if scope.timing != "on":
        return assignments.only_on_a_roll(scope, node.span)
    if isinstance(node.operand, t.Name):
        count = values.number(scope, node.amount) if node.amount else ONE
        ranking = ((node.operand.text == "highest", Local(Type.NUMBER, "it")),)
        faces = scope.locals["faces"]
        chosen = Selection(Type.FACES, Quantifier.FIRST, Type.FACES, YES, ranking, count, faces)
        return [Adjust(node.span, _VERBS[node.name.text], chosen)]
    found = values.value(scope, node.operand)
    if not isinstance(found, Selection):
        return []
    if found.quantifier == Quantifier.ANY or not is_local(found.owner, "faces") or node.amount:
        hint = f"It is written: {node.name.text} every face where it is 1"
        scope.error(node.span, "type", "Say which dice of the roll in hand.", hint)
    most = found.count or (None if found.type is Type.FACES else ONE)
    return [Adjust(node.span, _VERBS[node.name.text], evolve(found, type=Type.FACES, count=most))]


def _refuse_named(scope: Scope, node: t.Call, faces: t.Selection, roll: t.Value) -> list[Statement]:
    name = roll.span.text
    hint = (
        f"Throw that many afresh: let again = roll count({faces.span.text}) of {name}.die\n"
        "Or do it in a rule `on` the roll, and leave out the `of`."
    )
    scope.error(node.span, "misplaced", f"`{name}` is over, so its dice cannot be changed.", hint)
    return []
