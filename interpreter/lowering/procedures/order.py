"""Arriving in a fight, and the turn order: each creature's rank, and the resulting slots."""

from __future__ import annotations

from houserule.dsl.model import terms as t
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INTS, ROWS, Instruction, Op, Register
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import events
from houserule.interpreter.lowering.values import creatures, selections, terms


def arrive(scope: Scope, group: Expr) -> None:
    """Let a group arrive together, and give each its rank."""
    ruleset, out = scope.unit.ruleset, scope.out
    scope = scope.with_tags(scope.tag_set())

    def mark(arriving: Expr) -> None:
        with out.for_(group) as each:
            out.store(each, state.ARRIVING, arriving)

    def take_places(scope: Scope) -> None:
        mark(fold.ZERO)
        # Dice for an order that is made anew each round are thrown only then.
        if not ("per round" in ruleset.order_flags and t.has_chance(ruleset.order)):
            rank(scope, group)

    mark(fold.ONE)
    with calls.finally_(scope, take_places) as inner, inner.out.for_(group) as one:
        events.unfold(events.entered(inner, ruleset.events["arrival"], one), lambda _: None)


def rank(scope: Scope, group: Expr) -> None:
    ruleset, out = scope.unit.ruleset, scope.out
    columns, by_side = state.ranks(ruleset), "by side" in ruleset.order_flags
    if by_side:
        # The first standing member of each side settles the first part of the order for all.
        with out.for_(group) as one, out.if_(fold.eq(one, _leader(scope, one))):
            out.store(one, columns[0], _keys(scope, one, ruleset.order[:1])[0])
    with out.for_(group) as one:
        keys = _keys(scope, one, ruleset.order[by_side:])
        if by_side:
            keys[:0] = fold.load(_leader(scope, one), columns[0]), fold.load(one, state.SIDE)
        for column, key in zip(columns, (*keys, cells.to_cell(one)), strict=False):
            out.store(one, column, key)
    out.put(Register.UNSORTED, 1)


def _keys(scope: Scope, one: Expr, ranking: t.Ranking) -> list[Expr]:
    out, inner = scope.out, scope.only(me=one, actor=one).bind({terms.ROLLS_OWN: fold.TRUE})
    if not t.has_chance(ranking):
        return selections.sort_keys(inner, one, ranking)
    # The fallen throw no dice.
    keys = [out.variable(fold.ZERO) for _ in ranking]
    with out.if_(creatures.standing(scope, one)):
        for key, value in zip(keys, selections.sort_keys(inner, one, ranking), strict=True):
            out.assign(key, value)
    return [*keys]


def _leader(scope: Scope, one: Expr) -> Expr:
    def leads(inner: Scope, other: Expr) -> Expr:
        sides = (fold.load(who, state.SIDE) for who in (one, other))
        return fold.and_(fold.eq(*sides), creatures.standing(inner, other))

    return selections.first(scope, fold.LINEUP, leads)


def arrange(scope: Scope) -> None:
    """If any rank has changed, sort the line-up by them and number the slots."""
    out, ranks = scope.out, state.ranks(scope.unit.ruleset)

    def sort_key(one: Expr) -> list[Expr]:
        first = [fold.negate(fold.load(one, state.FIRST))] * scope.unit.scenario.has_first
        return [*first, *(fold.load(one, column) for column in ranks)]

    with out.if_(fold.nonzero(nodes.Get(Register.UNSORTED))):
        out.put(Register.UNSORTED, 0)
        with out.for_(fold.ORDER) as one:
            out.store(one, state.PLACE, fold.ZERO)
        keys = out.new_list(INTS)
        with out.for_(fold.LINEUP) as one:
            for key in sort_key(one):
                out.push(keys, key)
        out.do(Instruction.SET_ORDER, fold.primitive(ROWS, Op.SORTED, fold.LINEUP, keys))
        place, last = out.variable(fold.ZERO), out.variable(fold.NOBODY)
        with out.for_(fold.ORDER) as one:
            same = map(fold.eq, sort_key(one), sort_key(last))
            shares = fold.boolean("together" in scope.unit.ruleset.order_flags)
            with out.if_(fold.not_(fold.and_(shares, fold.nonzero(last), *same))):
                out.assign(place, fold.add(place, fold.ONE))
            out.store(one, state.PLACE, place)
            out.assign(last, one)
