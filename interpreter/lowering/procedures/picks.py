"""The policy for picks that come open between fights: the first option that is not yet held."""

from __future__ import annotations

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Pick, Sort
from houserule.dsl.text.source import NOWHERE
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import ROW, Decision, Register
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import traits
from houserule.interpreter.lowering.values import terms


def top_up(scope: Scope, who: Expr) -> None:
    with scope.out.if_(fold.eq(nodes.Get(Register.PHASE), fold.integer(state.IDLE))):
        policy = calls.procedure(scope, _take_defaults, (), [ROW])
        scope.out.emit(nodes.Choose(None, Decision.TOP_UP_PICKS, None, (who,), policy))


def _take_defaults(scope: Scope, who: Expr) -> None:
    unit, out = scope.unit, scope.out
    kind = out.keep(fold.load(who, state.KIND))
    for bundle in unit.ruleset.of_sort(Sort.CREATURE):
        if bundle.label.name in unit.reachable.bundles:
            with out.if_(fold.eq(kind, unit.symbol(bundle.label.name))):
                for pick in (pick for pick in bundle.picks if not pick.optional):
                    _fill(scope.only(me=who, it=who), (pick,) if pick.options else bundle.picks)


def _fill(scope: Scope, lists: tuple[Pick, ...]) -> None:
    out, who = scope.out, scope.doer
    options = dict.fromkeys(option for each in lists for option in each.options)
    held = {option: cells.is_set(who, state.holds(option)) for option in options}
    due = fold.add(*(fold.maximum(terms.value(scope, each.count), fold.ZERO) for each in lists))
    due = fold.minimum(due, fold.integer(len(options)))
    with out.repeat(fold.subtract(due, fold.add(*map(fold.as_int, held.values())))):
        waiting = out.variable(fold.TRUE)
        for option, is_held in held.items():
            with out.if_(fold.and_(waiting, fold.not_(is_held))):
                out.assign(waiting, fold.FALSE)
                traits.give(scope, t.Give(NOWHERE, t.Symbol(t.Type.TRAIT, option), t.ME, t.ME))
