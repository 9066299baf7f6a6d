"""What is true of a creature: what it holds, its stats, its counters, its states."""

from __future__ import annotations

from typing import assert_never

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import BanRole, Modifier, ModifierVerb, Rule, Sort, Store
from houserule.dsl.model.terms import AttributeName, Facet
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import INT, ROW, TABLE, Op, Point
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import selections, terms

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
    """The same value, tracing as it is read that a standing rule had a hand in it."""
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
    """Whether a standing rule of this creature's holds now. `scope` has the event's names."""
    held = applies(scope, who, rule.owner)
    return fold.and_(held, terms.all_hold(scope.bind({"me": who}), condition))


def refuses(scope: Scope, who: Expr, name: str) -> Expr:
    """Whether a `cannot gain` keeps this trait or counter from this creature."""
    bans, inner = scope.unit.reachable.bans(BanRole.GAINING, name), scope.only(me=who)
    return fold.or_(*(fold.and_(in_force(inner, who, b, b.condition), touched(b)) for b in bans))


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
        return calls.formula(scope, _base if part is Facet.BASE else _stat, (name,), who)
    row, column = row_of(scope, store, who), state.stored(name)
    if key is None:
        return cells.from_cell(store.type, fold.load(row, column))
    start = terms.value(scope, store.base)
    return fold.primitive(INT, Op.ENTRY, fold.load(row, column, TABLE), key, start)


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


def by_kind(scope: Scope, who: Expr, cases: list[tuple[str, t.Term]], otherwise: Expr) -> Expr:
    kind = fold.load(who, state.KIND)
    pairs = ((fold.eq(kind, scope.unit.symbol(k)), terms.value(scope, term)) for k, term in cases)
    return fold.select(*(each for pair in pairs for each in pair), otherwise)


def _base(scope: Scope, name: str, who: Expr) -> Expr:
    store, scope = scope.unit.ruleset.stores[name], scope.only(me=who)
    cell = fold.load(who, state.base(name))
    plain = cells.from_cell(store.type, cell)
    formulas = [each for each in own_bases(scope, name) if not isinstance(each[1], t.Const)]
    if isinstance(store.base, t.Const) and not formulas:
        return plain
    worked = by_kind(scope, who, formulas, terms.value(scope, store.base))
    return fold.select(fold.eq(cell, fold.integer(state.BY_FORMULA)), worked, plain)


def _stat(scope: Scope, name: str, who: Expr) -> Expr:
    """The base or the last setting, then the sums, then the steps, then the bounds."""
    store, scope = scope.unit.ruleset.stores[name], scope.only(me=who)
    settings: list[Expr] = []
    sums: list[Expr] = []
    steps: list[Expr] = []
    for rule in scope.unit.reachable.rules_of_sort(Modifier):
        if rule.store != name:
            continue
        match rule.verb:
            case ModifierVerb.SET:
                test = in_force(scope, who, rule, rule.condition)
                settings[:0] = test, touched(rule, terms.value(scope, rule.value))
            case ModifierVerb.ADD:
                sums.append(_change(scope, rule, who))
            case ModifierVerb.STEP:
                steps.append(_change(scope, rule, who))
            case _:
                assert_never(rule.verb)
    result = fold.select(*settings, read(scope, name, who, Facet.BASE))
    if result.type is not INT:
        return result
    result = fold.step(scope.unit.ladder, fold.add(result, *sums), fold.add(*steps))
    return fold.clamp(result, *(terms.optional(scope, each) for each in (store.least, store.most)))


def _change(scope: Scope, rule: Modifier, who: Expr) -> Expr:
    if rule.others:
        return calls.formula(scope, _lent, (rule,), who)
    test = in_force(scope, who, rule, rule.condition)
    return fold.select(test, _amount(scope, rule, who), fold.ZERO)


def _amount(scope: Scope, rule: Modifier, holder: Expr) -> Expr:
    amount = terms.value(scope, rule.value)
    if stacks(scope, rule.owner):
        amount = fold.multiply(amount, copies(scope, holder, rule.owner))
    return touched(rule, amount)


def _lent(scope: Scope, rule: Modifier, who: Expr) -> Expr:
    """The sum of what each standing holder of this rule lends to the creature."""
    assert rule.others is not None
    out = scope.out
    selections.spend_on_searches(scope, fold.LINEUP, (rule.condition, rule.value, rule.others))
    total = out.variable(fold.ZERO)
    with out.for_(fold.LINEUP) as holder:
        seen = scope.only(me=holder, it=who)
        lends = in_force(seen, holder, rule, rule.condition), standing(seen, holder)
        with out.if_(fold.and_(*lends, terms.value(seen, rule.others))):
            out.assign(total, fold.add(total, _amount(seen, rule, holder)))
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
