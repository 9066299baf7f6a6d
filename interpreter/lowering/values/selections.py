"""Selections, as plain loops over creatures, traits or faces."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import assert_never

from houserule.dsl.model import terms as t
from houserule.dsl.model.terms import Quantifier, Type, has_chance
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INTS, ITEM_OF, Op
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import dice, terms

Test = Callable[[Scope, Expr], Expr]


def select(scope: Scope, term: t.Selection) -> Expr:
    lower = terms.kept if has_chance(term) else terms.value
    count, owner = (lower(scope, each) if each else None for each in (term.count, term.owner))

    def test(inner: Scope, it: Expr) -> Expr:
        return terms.value(inner.bind({"it": it}), term.condition)

    def search(inner: Scope) -> Expr:
        items = inner.out.keep(_items(inner, term, owner))
        spend_on_searches(inner, items, (term.condition, term.ranking, term.weight))
        if term.quantifier is Quantifier.ANY:
            return _any(inner, items, test)
        if term.quantifier is Quantifier.FIRST and count is None:
            return first(inner, items, test, term.ranking)
        return every(inner, items, test, term.ranking)

    found = calls.outlined(scope, term.quantifier, search)
    match term.quantifier:
        case Quantifier.RANDOM if term.weight:
            return _weighted(scope, term, term.weight, scope.out.keep(found), count)
        case Quantifier.RANDOM:
            found = scope.out.keep(found)
            return dice.draw_several(scope, found, count) if count else dice.draw_one(scope, found)
        case Quantifier.FIRST if count:
            return fold.primitive(found.type, Op.PREFIX, found, fold.maximum(count, fold.ZERO))
        case Quantifier.FIRST | Quantifier.EVERY | Quantifier.ANY:
            return found
        case _:
            assert_never(term.quantifier)


def _weighted(
    scope: Scope, term: t.Selection, weight: t.Term, found: Expr, count: Expr | None
) -> Expr:
    out, is_one = scope.out, term.type is not term.among
    items, weights = out.new_list(found.type), out.new_list(INTS)
    with out.for_(found) as it:
        lots = terms.kept(scope.bind({"it": it}), weight)
        with out.if_(fold.gt(lots, fold.ZERO)):
            out.push(items, it)
            out.push(weights, lots)
    most = fold.ONE if is_one else count or fold.length(items)
    drawn = dice.draw_in_order(scope, items, weights, most)
    return first(scope, drawn, lambda *_: fold.TRUE) if is_one else drawn


def _items(scope: Scope, term: t.Selection, owner: Expr | None) -> Expr:
    unit, out = scope.unit, scope.out
    if term.among is Type.CREATURES:
        return fold.LINEUP
    if owner is None:
        return fold.constant(INTS, tuple(map(unit.symbols.number, term.traits)))
    if term.among is Type.FACES:
        return owner
    owner, held = out.keep(owner), out.new_list(INTS)
    for name in (name for name in term.traits if name in unit.reachable.bundles):
        copies = fold.load(owner, state.holds(name))
        # A trait that stacks can have a thousand copies, and `any` needs to see only one.
        with (
            out.if_(fold.nonzero(copies))
            if term.quantifier is Quantifier.ANY
            else out.repeat(copies)
        ):
            out.push(held, unit.symbol(name))
    return held


def spend_on_searches(scope: Scope, items: Expr, asked_of_each: object) -> None:
    """Searches inside searches multiply, so each inner one is a step."""
    if scope.unit.dependencies.searches(asked_of_each):
        calls.spend(scope, fold.length(items))


def _any(scope: Scope, items: Expr, test: Test) -> Expr:
    out = scope.out
    found = out.variable(fold.FALSE)
    with out.for_(items) as it, out.if_(test(scope, it)):
        out.assign(found, fold.TRUE)
        out.break_()
    return found


def first(scope: Scope, items: Expr, test: Test, ranking: t.Ranking = ()) -> Expr:
    """Of equals, the earliest."""
    if ranking:
        return lowest(scope, items, test, partial(sort_keys, ranking=ranking), len(ranking))
    out = scope.out
    found = out.variable(fold.zero(ITEM_OF[items.type]))
    with out.for_(items) as it, out.if_(test(scope, it)):
        out.assign(found, it)
        out.break_()
    return out.keep(found)


def lowest(
    scope: Scope, items: Expr, test: Test, keys_of: Callable[[Scope, Expr], list[Expr]], count: int
) -> Expr:
    """Each item has so many keys. Of equals, the earliest."""
    out = scope.out
    found = out.variable(fold.zero(ITEM_OF[items.type]))
    is_first, best = out.variable(fold.TRUE), [out.variable(fold.ZERO) for _ in range(count)]
    with out.for_(items) as it, out.if_(test(scope, it)):
        keys = keys_of(scope, it)
        with out.if_(fold.or_(is_first, _precedes(keys, best))):
            for var, value in zip((found, is_first, *best), (it, fold.FALSE, *keys), strict=True):
                out.assign(var, value)
    return out.keep(found)


def _precedes(keys: Sequence[Expr], others: Sequence[Expr]) -> Expr:
    *leading, last = zip(keys, others, strict=True)
    tests = (each for pair in leading for each in (fold.ne(*pair), fold.lt(*pair)))
    return fold.select(*tests, fold.lt(*last))


def every(scope: Scope, items: Expr, test: Test, ranking: t.Ranking = ()) -> Expr:
    out = scope.out
    found, keys = out.new_list(items.type), out.new_list(INTS)
    with out.for_(items) as it, out.if_(test(scope, it)):
        out.push(found, it)
        for key in sort_keys(scope, it, ranking):
            out.push(keys, key)
    return out.keep(fold.primitive(items.type, Op.SORTED, found, keys) if ranking else found)


def sort_keys(scope: Scope, it: Expr, ranking: t.Ranking) -> list[Expr]:
    """The one that should come first has the lowest."""
    inner = scope.bind({"it": it})
    keys = ((most, cells.to_cell(terms.value(inner, term))) for most, term in ranking)
    return [scope.out.keep(fold.negate(key) if most else key) for most, key in keys]


def tally(scope: Scope, group: t.Term, each: t.Term | None = None) -> Expr:
    """How many there are, or the sum of a value over them."""
    items = terms.value(scope, group)
    if each is None:
        return fold.length(items)

    def add_up(inner: Scope) -> Expr:
        out = inner.out
        kept, total = out.keep(items), out.variable(fold.ZERO)
        spend_on_searches(inner, kept, each)
        with out.for_(kept) as it:
            out.assign(total, fold.add(total, terms.value(inner.bind({"it": it}), each)))
        return total

    return calls.outlined(scope, "sum", add_up)
