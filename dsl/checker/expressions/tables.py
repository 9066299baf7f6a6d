"""Tables that give numbers or dice."""

from __future__ import annotations

from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import dice, rolls, values
from houserule.dsl.model.terms import Const, Lookup, Term, Type
from houserule.dsl.syntax import tree as t


def rows(scope: Scope, table: str) -> tuple[Type, tuple[tuple[int, Term], ...]]:
    """What it gives, and each row with its lowest number."""
    scope = Scope(scope.names, no_dice="A table")
    written = [(row.low, row.value) for row in scope.names.valued_rows(table) if row.value]
    terms = [
        values.value(scope, node, Type.DICE) if _is_plain(node) else None for _, node in written
    ]
    types = {term.type for term in terms if term}
    type = types.pop() if len(types) == 1 else Type.DICE
    found = []
    for (low, node), term in zip(written, terms, strict=True):
        term = term and dice.constant(scope, values.coerce(scope, term, type, node.span), node.span)
        if not isinstance(term, Const):
            hint = "It can give a name, a number such as `4`, or dice such as `2d6 + 1`."
            term = scope.error(node.span, "table", "A row cannot give this.", hint)
        found.append((low, term))
    return type, tuple(found)


def _is_plain(node: t.Value) -> bool:
    return all(isinstance(each, t.Number | t.Dice | t.Operation) for each in t.walk(node))


def looked_up(scope: Scope, table: str, node: t.Apply) -> Term:
    if node.arguments[1:]:
        return scope.error(
            node.span, "type", "A table is read with one number.", f"Write: {table}(3)"
        )
    key = values.value(scope, node.arguments[0], Type.NUMBER)
    if key.type is Type.ROLL and rolls.roll_name(key) == table:
        key = rolls.part(key, "total")
    type, found = rows(scope, table)
    return Lookup(
        type, table, values.coerce(scope, key, Type.NUMBER, node.arguments[0].span), found
    )


def of_roll(scope: Scope, roll: Term) -> Term | None:
    """What a roll comes to, if it has such a table."""
    table = rolls.roll_name(roll)
    if not scope.names.valued_rows(table):
        return None
    type, found = rows(scope, table)
    return Lookup(type, table, rolls.part(roll, "total"), found)
