"""What is true of a creature: what it holds, its stats, its counters, its states."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import (
    Ban,
    BanRole,
    LoopEffect,
    Modifier,
    ModifierVerb,
    Rule,
    Sort,
    Store,
)
from houserule.dsl.model.terms import AttributeName, Facet
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INT, ROW, TABLE, Op, Point
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import handfuls, selections, terms

_Join = Callable[..., Expr]
_COLUMNS = {
    AttributeName.SIDE: state.SIDE,
    AttributeName.HOME: state.HOME,
    AttributeName.KIND: state.KIND,
    AttributeName.PLACE: state.PLACE,
    AttributeName.PLAN: state.PLAN,
    AttributeName.AIM: state.AIM,
    AttributeName.PLAN_SIDE: state.PLAN_SIDE,
}


def touched(rule: Rule, value: Expr = fold.TRUE) -> Expr:
    """The same value, tracing as it is read that a passive rule had a hand in it."""
    return fold.trace(Point.TOUCH, (fold.ref(rule), value), value.type)


# ---------------------------------------------------------------- Traits


def holds(scope: Scope, who: Expr, bundle: str) -> Expr:
    bearers = scope.unit.reachable.bearers(bundle)
    if len(bearers) == 1:
        return cells.is_set(who, state.holds(bearers[0]))
    return calls.formula(scope, _holds, (bundle,), who)


def _holds(scope: Scope, bundle: str, who: Expr) -> Expr:
    bearers = scope.unit.reachable.bearers(bundle)
    return fold.or_(*(cells.is_set(who, state.holds(name)) for name in bearers))


def holds_any(scope: Scope, who: Expr, trait: Expr) -> Expr:
    """Whether it holds a trait that is only known as the fight goes."""
    return calls.formula(scope, _holds_any, (), who, trait)


def _holds_any(scope: Scope, who: Expr, trait: Expr) -> Expr:
    unit = scope.unit
    names = [name for name in unit.ruleset.bundles if name in unit.reachable.bundles]
    return fold.or_(
        *(fold.and_(fold.eq(trait, unit.symbol(name)), holds(scope, who, name)) for name in names)
    )


def recency(scope: Scope, who: Expr, trait: Expr) -> Expr:
    return calls.formula(scope, _recency, (), who, trait)


def _recency(scope: Scope, who: Expr, trait: Expr) -> Expr:
    cases = (
        (fold.eq(trait, scope.unit.symbol(n)), fold.load(who, state.recency(n)))
        for n in aged(scope)
    )
    return fold.select(*(each for case in cases for each in case), fold.ZERO)


def aged(scope: Scope) -> list[str]:
    """The traits whose `recency` is kept."""
    reachable = scope.unit.reachable
    return [name for name in reachable.traits() if name in reachable.aged] if reachable.aged else []


def stacks(scope: Scope, bundle: str) -> bool:
    return bool(bundle) and state.stacks(scope.unit.ruleset, bundle)


def copies(scope: Scope, who: Expr, bundle: str) -> Expr:
    """Of a trait that stacks."""
    bearers = scope.unit.reachable.bearers(bundle)
    return fold.add(*(fold.load(who, state.holds(name)) for name in bearers))


def is_held(scope: Scope, owner: str) -> bool:
    """Whether rules that are written in `owner` need a holder."""
    bundles = scope.unit.ruleset.bundles
    return bool(owner) and bundles[owner].sort not in (Sort.RULE, Sort.TACTICS)


def applies(scope: Scope, who: Expr, owner: str) -> Expr:
    """Whether the rules written in `owner` are in force for this creature."""
    if not is_held(scope, owner):
        return fold.TRUE
    return fold.and_(holds(scope, who, owner), fold.not_(switched_off(scope, who, owner)))


def switched_off(scope: Scope, who: Expr, owner: str) -> Expr:
    return calls.formula(scope, _switched_off, (owner,), who)


def _switched_off(scope: Scope, owner: str, who: Expr) -> Expr:
    return fold.or_(
        *(
            fold.and_(
                holds(scope, who, ban.owner) if is_held(scope, ban.owner) else fold.TRUE,
                terms.all_hold(scope.only(me=who), ban.condition),
                touched(ban),
            )
            for ban in scope.unit.reachable.bans(BanRole.IGNORING, owner)
        )
    )


def in_force(scope: Scope, who: Expr, rule: Rule, condition: t.Condition) -> Expr:
    """Whether a passive rule of this creature's holds now. `scope` has the event's names."""
    held = applies(scope, who, rule.owner)
    return fold.and_(held, terms.all_hold(scope.bind({"me": who}), condition))


def refuses(scope: Scope, who: Expr, name: str) -> Expr:
    """Whether a `cannot gain` keeps this trait or counter from this creature."""
    bans, inner = scope.unit.reachable.bans(BanRole.GAINING, name), scope.only(me=who)
    return fold.or_(*(forbids(inner, who, ban, name) for ban in bans))


def forbids(scope: Scope, who: Expr, ban: Ban, *names: str) -> Expr:
    """Whether a `cannot` holds now, with no exception for any of these names."""
    permits = scope.unit.reachable.permits(ban, *names)
    excused = (fold.and_(in_force(scope, who, p, p.condition), touched(p)) for p in permits)
    return fold.and_(
        in_force(scope, who, ban, ban.condition), fold.not_(fold.or_(*excused)), touched(ban)
    )


def loop_rule_holds(scope: Scope, who: Expr, *effects: LoopEffect) -> Expr:
    if not scope.unit.reachable.loop_rules(*effects):
        return fold.FALSE
    return calls.formula(scope, _loop_rule_holds, (effects,), who)


def _loop_rule_holds(scope: Scope, effects: tuple[LoopEffect, ...], who: Expr) -> Expr:
    rules, inner = scope.unit.reachable.loop_rules(*effects), scope.only(actor=who)
    held = (fold.and_(in_force(inner, who, r, r.condition), touched(r)) for r in rules)
    return fold.and_(fold.not_(cells.is_set(who, state.GONE)), fold.or_(*held))


def may_have_turn(scope: Scope, who: Expr) -> Expr:
    lingers = loop_rule_holds(scope, who, LoopEffect.TURN, LoopEffect.WHOLE_TURN)
    return fold.or_(standing(scope, who), lingers)


def may_act(scope: Scope, who: Expr) -> Expr:
    return fold.or_(standing(scope, who), loop_rule_holds(scope, who, LoopEffect.WHOLE_TURN))


# ---------------------------------------------------------------- Stats and counters


def row_of(scope: Scope, store: Store, who: Expr) -> Expr:
    """The row in which a store is kept for this creature."""
    if scope.unit.ruleset.is_game_rule(store.owner):
        return fold.GAME
    if "shared" in store.flags:
        return fold.primitive(ROW, Op.SIDE, fold.load(who, state.SIDE))
    return who


def read(
    scope: Scope, name: str, who: Expr, part: Facet = Facet.VALUE, key: Expr | None = None
) -> Expr:
    store = scope.unit.ruleset.stores[name]
    if part is not Facet.VALUE or not store.is_stored:
        define = _base if part is Facet.BASE else _stat
        return calls.formula(scope, define, (name,), who, *filter(None, [key]))
    if key is None:
        return cells.from_cell(store.type, fold.load(row_of(scope, store, who), state.stored(name)))
    if store.is_derived:
        return calls.formula(scope, _left, (name,), who, key)
    return _entry(scope, store, who, key)


def start_of_entry(scope: Scope, store: Store) -> Expr:
    """A pool's entry is the largest number for as long as it is full."""
    return fold.integer(limits.NUMBER) if store.is_derived else terms.value(scope, store.base)


def _entry(scope: Scope, store: Store, who: Expr, key: Expr) -> Expr:
    table = fold.load(row_of(scope, store, who), state.stored(store.key), TABLE)
    return fold.primitive(INT, Op.ENTRY, table, key, start_of_entry(scope, store))


def _left(scope: Scope, name: str, who: Expr, key: Expr) -> Expr:
    most = fold.maximum(read(scope, name, who, Facet.MAX, key), fold.ZERO)
    return fold.minimum(_entry(scope, scope.unit.ruleset.stores[name], who, key), most)


def own_bases(scope: Scope, name: str) -> list[tuple[str, t.Term]]:
    """Each kind of creature in play that gives this store a start of its own."""
    bundles = scope.unit.ruleset.bundles
    return [
        (kind, term)
        for kind in sorted(scope.unit.reachable.bundles)
        if bundles[kind].sort is Sort.CREATURE
        for key, term in bundles[kind].bases
        if key == name
    ]


def by_kind(scope: Scope, who: Expr, cases: Sequence[tuple[str, t.Term]], otherwise: Expr) -> Expr:
    kind = fold.load(who, state.KIND)
    pairs = ((fold.eq(kind, scope.unit.symbol(k)), terms.value(scope, term)) for k, term in cases)
    return fold.select(*(each for pair in pairs for each in pair), otherwise)


def _working_out(scope: Scope, who: Expr, key: Expr | None) -> Scope:
    return scope.only(me=who).bind({t.KEY: cells.number_in(key)} if key else {})


def _base(scope: Scope, name: str, who: Expr, key: Expr | None = None) -> Expr:
    store, scope = scope.unit.ruleset.stores[name], _working_out(scope, who, key)
    cell = fold.load(who, state.base(name))
    plain = cells.from_cell(store.type, cell)
    formulas = [each for each in own_bases(scope, name) if not isinstance(each[1], t.Const)]
    if isinstance(store.base, t.Const) and not formulas:
        return plain
    worked = by_kind(scope, who, formulas, terms.value(scope, store.base))
    return fold.select(fold.eq(cell, fold.integer(state.BY_FORMULA)), worked, plain)


def _stat(scope: Scope, name: str, who: Expr, key: Expr | None = None) -> Expr:
    """The base or the last setting, then the sums, then the steps, then the bounds."""
    store, scope = scope.unit.ruleset.stores[name], _working_out(scope, who, key)
    rules = [rule for rule in scope.unit.reachable.rules_of_sort(Modifier) if rule.store == name]
    settings: list[Expr] = []
    for rule in (rule for rule in rules if rule.verb is ModifierVerb.SET):
        settings[:0] = (
            _holds_for(scope, rule, who, key),
            touched(rule, terms.value(scope, rule.value)),
        )
    result = fold.select(*settings, read(scope, name, who, Facet.BASE, key))
    if result.type is not INT:
        return result
    added, steps = (
        _sum(scope, [rule for rule in rules if rule.verb is verb], who, key)
        for verb in (ModifierVerb.ADD, ModifierVerb.STEP)
    )
    if store.type is t.Type.DICE:
        return handfuls.changed(scope, result, added, steps)
    result = fold.step(scope.unit.ladder, fold.add(result, added), steps)
    return fold.clamp(result, *(terms.optional(scope, each) for each in (store.least, store.most)))


def _sum(scope: Scope, rules: list[Modifier], who: Expr, key: Expr | None) -> Expr:
    """Of each group, the largest bonus and the largest penalty."""
    found = [_change(scope, rule, who, key, fold.add) for rule in rules if not rule.group]
    for group in dict.fromkeys(rule.group for rule in rules if rule.group):
        for join in (fold.maximum, fold.minimum):
            each = (_change(scope, rule, who, key, join) for rule in rules if rule.group == group)
            found.append(join(fold.ZERO, *each))
    return fold.add(*found)


def _holds_for(scope: Scope, rule: Modifier, holder: Expr, key: Expr | None) -> Expr:
    if rule.store_key is None or key is None:
        return in_force(scope, holder, rule, rule.condition)
    own = cells.key_of(rule.store_key.type, terms.value(scope, rule.store_key))
    return fold.and_(fold.eq(key, own), in_force(scope, holder, rule, rule.condition))


def _change(scope: Scope, rule: Modifier, who: Expr, key: Expr | None, join: _Join) -> Expr:
    if rule.others:
        return calls.formula(scope, _lent, (rule, join), who, *filter(None, [key]))
    return fold.select(_holds_for(scope, rule, who, key), _amount(scope, rule, who), fold.ZERO)


def _amount(scope: Scope, rule: Modifier, holder: Expr) -> Expr:
    amount = terms.value(scope, rule.value)
    if stacks(scope, rule.owner) and not rule.group:
        amount = fold.multiply(amount, copies(scope, holder, rule.owner))
    return touched(rule, amount)


def _lent(scope: Scope, rule: Modifier, join: _Join, who: Expr, key: Expr | None = None) -> Expr:
    """What all the standing holders of this rule lend to the creature."""
    assert rule.others is not None
    out = scope.out
    selections.spend_on_searches(scope, fold.LINEUP, (rule.condition, rule.value, rule.others))
    total = out.variable(fold.ZERO)
    with out.for_(fold.LINEUP) as holder:
        seen = _working_out(scope, holder, key).bind({"it": who})
        lends = _holds_for(seen, rule, holder, key), standing(seen, holder)
        with out.if_(fold.and_(*lends, terms.value(seen, rule.others))):
            out.assign(total, join(total, _amount(seen, rule, holder)))
    return total


# ---------------------------------------------------------------- Attributes and states


def attribute(scope: Scope, who: Expr, term: t.Attribute) -> Expr:
    if term.name is AttributeName.SOURCE:
        return calls.formula(scope, _source, (term.trait,), who)
    return cells.from_cell(term.type, fold.load(who, _COLUMNS[term.name]))


def _source(scope: Scope, trait: str, who: Expr) -> Expr:
    givers = [fold.load(who, state.source(each)) for each in scope.unit.reachable.bearers(trait)]
    pairs = (each for giver in givers[:-1] for each in (fold.nonzero(giver), giver))
    return fold.creature(fold.select(*pairs, givers[-1] if givers else fold.ZERO))


def standing(scope: Scope, who: Expr) -> Expr:
    return fits(scope, who, "standing", fold.NOBODY)


def fits(scope: Scope, who: Expr, adjective: str, viewer: Expr) -> Expr:
    return calls.formula(scope, _fits, (adjective,), who, viewer)


def _fits(scope: Scope, adjective: str, it: Expr, me: Expr) -> Expr:
    states = scope.unit.ruleset.states
    if adjective not in states:
        return fold.and_(fold.nonzero(it), _related(it, adjective, me))
    gone = cells.is_set(it, state.GONE) if adjective == "standing" else fold.FALSE
    test = terms.value(scope.only(it=it, me=me), states[adjective].test)
    return fold.and_(fold.nonzero(it), test, fold.not_(gone))


def _related(it: Expr, relation: str, me: Expr) -> Expr:
    sides = fold.load(it, state.SIDE), fold.load(me, state.SIDE)
    return {
        "creature": fold.TRUE,
        "arriving": cells.is_set(it, state.ARRIVING),
        "newcomer": cells.is_set(it, state.NEWCOMER),
        "other": fold.ne(it, me),
        "enemy": fold.and_(fold.nonzero(me), fold.ne(*sides)),
        "friend": fold.and_(fold.nonzero(me), fold.eq(*sides)),
        "ally": fold.and_(fold.nonzero(me), fold.eq(*sides), fold.ne(it, me)),
    }[relation]
