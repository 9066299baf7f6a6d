"""`give` and `take`."""

from __future__ import annotations

from collections.abc import Callable

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Sort
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import GainTrait, LoseTrait
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import targets, timers
from houserule.interpreter.lowering.values import creatures, terms


def _for_trait(scope: Scope, trait: t.Term, build: Callable[[str], None]) -> None:
    """For the trait that a statement names or, under a test for each, any that it can be."""
    if isinstance(trait, t.Symbol):
        build(trait.name)
        return
    which = terms.kept(scope, trait)
    for name in scope.unit.reachable.traits():
        with scope.out.if_(fold.eq(which, scope.unit.symbol(name))):
            build(name)


def give(scope: Scope, statement: t.Give) -> None:
    if statement.origin:
        _hand_over(scope, statement, statement.origin)
        return
    receivers, giver = terms.kept(scope, statement.who), terms.value(scope, statement.giver)
    given = {key: terms.kept(scope, term) for key, term in statement.fields}
    stated = timers.lengths(scope, statement.durations or ())

    def build(trait: str) -> None:
        with targets.each(scope, receivers) as who, scope.out.if_(fold.nonzero(who)):
            lengths = timers.by_column(trait, stated or _own_lengths(scope, trait, who, giver))
            request = GainTrait(trait, tuple(lengths), tuple(given))
            calls.request(scope, request, who, giver, *lengths.values(), *given.values())

    _for_trait(scope, statement.trait, build)


def _own_lengths(
    scope: Scope, trait: str, who: Expr, giver: Expr
) -> dict[t.Duration, timers.Length]:
    durations = scope.unit.ruleset.bundles[trait].durations
    return timers.lengths(scope.only(me=who, cause=giver), durations)


def _hand_over(scope: Scope, statement: t.Give, origin: t.Term) -> None:
    """The one who had it loses it only if the other has gained it."""
    out = scope.out
    old, new = terms.kept(scope, origin), terms.kept(scope, statement.who)
    giver = terms.value(scope, statement.giver)

    def build(trait: str) -> None:
        column, stacks = state.holds(trait), creatures.stacks(scope, trait)
        before = out.keep(fold.load(new, column))
        has_room = fold.TRUE if stacks else fold.eq(before, fold.ZERO)
        with out.if_(
            fold.and_(fold.nonzero(new), fold.ne(new, old), cells.is_set(old, column), has_room)
        ):
            lengths = timers.by_column(
                trait, _own_lengths(scope, trait, new, giver) if stacks else {}
            )
            request = GainTrait(trait, tuple(lengths), (), handed_over=True)
            calls.request(scope, request, new, giver, *lengths.values(), old)
            with out.if_(
                fold.and_(fold.gt(fold.load(new, column), before), cells.is_set(old, column))
            ):
                calls.request(scope, LoseTrait(trait), old, scope.doer)

    _for_trait(scope, statement.trait, build)


def take(scope: Scope, statement: t.Take) -> None:
    bundles, losers = scope.unit.ruleset.bundles, terms.kept(scope, statement.who)

    def build(trait: str) -> None:
        # `end this` in a trait's rules also ends whatever is `like` that trait.
        alike = [name for name in scope.unit.reachable.traits() if trait in bundles[name].family]
        with targets.each(scope, losers) as who:
            for name in [trait] if bundles[trait].sort is Sort.TAG else alike:
                with scope.out.if_(cells.is_set(who, state.holds(name))):
                    calls.request(scope, LoseTrait(name), who, scope.doer)

    _for_trait(scope, statement.trait, build)
