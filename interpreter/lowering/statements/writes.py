"""`set`, `add`, `take`, `swap` and `reset`, and paying a price."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import assert_never

from houserule.dsl.analysis.dependencies import CLOCK
from houserule.dsl.analysis.reachability import limit_of
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import CHANGE_OF_SIDE, Event, Hook, Store
from houserule.dsl.model.terms import Adjustment, Facet, Type, WriteVerb
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import BOOL, Instruction, Point, Register
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import ChangeCounter, ChangeSide, Use
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import changes, stores
from houserule.interpreter.lowering.statements.changes import change_to
from houserule.interpreter.lowering.values import creatures, legality, terms


def written(root: object) -> set[str]:
    """The names of the fields that these rules or statements change."""
    found = [each for each in t.walk(root) if isinstance(each, t.Write)]
    places = [w.place for w in found] + [w.value for w in found if w.verb is WriteVerb.SWAP]
    return {place.name for place in places if isinstance(place, t.Local)}


def write(scope: Scope, statement: t.Write) -> None:
    place, value = statement.place, statement.value
    match verb := statement.verb:
        case WriteVerb.SWAP:
            _swap(scope, place, value)
        case WriteVerb.RESET:
            assert isinstance(place, t.Read)
            _reset(scope, place)
        case WriteVerb.SET | WriteVerb.ADD | WriteVerb.TAKE | WriteVerb.STEP:
            if isinstance(place, t.Local):
                new = terms.to_name(scope, value, None if verb is WriteVerb.SET else place)
            else:
                new = terms.value(scope, value)
            _write(scope, verb, place, scope.out.keep(new), statement.cause)
        case _:
            assert_never(verb)


def _key_of(scope: Scope, place: t.Read) -> Expr | None:
    if place.key is None:
        return None
    return scope.out.keep(cells.key_of(place.key.type, terms.value(scope, place.key)))


def _reset(scope: Scope, place: t.Read) -> None:
    store, who = scope.unit.ruleset.stores[place.store], terms.kept(scope, place.who)
    with scope.out.if_(fold.nonzero(who)):
        key = _key_of(scope, place)
        with stores.recounting(scope, store, who):
            if key:
                stores.put(scope, store, who, creatures.start_of_entry(scope, store), key)
            else:
                stores.reset(scope, store, who)
        changes.settle(scope, change_to([store.key], who))


def _write(
    scope: Scope, verb: WriteVerb, place: t.Term, new: Expr, cause: t.Term | None = None
) -> None:
    if isinstance(place, t.Local):
        _write_field(scope, verb, place, new)
        return
    assert isinstance(place, t.Read | t.Attribute)
    out, who = scope.out, terms.kept(scope, place.who)
    with out.if_(fold.nonzero(who)):
        if isinstance(place, t.Attribute):
            _change_sides(scope, who, new, terms.kept(scope, cause) if cause else scope.doer)
        elif place.part is Facet.BASE:
            out.store(who, state.base(place.store), cells.to_cell(new))
            changes.settle(scope, change_to([f"base {place.store}"], who))
        else:
            key = _key_of(scope, place)
            change(scope, verb, scope.unit.ruleset.stores[place.store], who, new, key)


def _change_sides(scope: Scope, who: Expr, side: Expr, cause: Expr) -> None:
    out = scope.out
    with out.if_(fold.and_(fold.ge(side, fold.ZERO), fold.ne(side, fold.load(who, state.SIDE)))):
        calls.request(scope, ChangeSide(scope.unit.has_listeners(CHANGE_OF_SIDE)), who, cause, side)


def _write_field(scope: Scope, verb: WriteVerb, place: t.Local, new: Expr) -> None:
    out, field, controls = scope.out, scope.names[place.name], scope.event.controls
    old = out.keep(field)
    if place.name == "target":
        new = fold.select(fold.nonzero(new), new, old)
    elif verb is WriteVerb.STEP:
        new = fold.step(scope.unit.ladder, old, new)
    elif verb is not WriteVerb.SET:
        new = fold.add(old, new) if verb is WriteVerb.ADD else fold.subtract(old, new)
    if place.name == "total" and controls:
        # The new total holds for this throw alone, so a reroll starts from the dice again.
        unshifted = fold.add(scope.names["natural"], controls[Adjustment.BONUS])
        out.assign(controls["shift"], fold.subtract(new, unshifted))
    else:
        out.assign(controls["outcome"] if place.name == "outcome" and controls else field, new)
    out.trace(Point.CHANGE_FIELD, fold.ref(place), old, field)


def _swap(scope: Scope, one: t.Term, other: t.Term) -> None:
    if isinstance(one, t.Attribute) and isinstance(other, t.Attribute):
        _swap_places(scope, terms.kept(scope, one.who), terms.kept(scope, other.who))
        return
    first, second = terms.kept(scope, one), terms.kept(scope, other)
    _write(scope, WriteVerb.SET, one, second)
    _write(scope, WriteVerb.SET, other, first)


def _swap_places(scope: Scope, one: Expr, other: Expr) -> None:
    out = scope.out
    with out.if_(fold.and_(cells.is_set(one, state.NUMBER), cells.is_set(other, state.NUMBER))):
        for column in state.ranks(scope.unit.ruleset):
            rank = out.keep(fold.load(one, column))
            out.store(one, column, fold.load(other, column))
            out.store(other, column, rank)
        out.put(Register.UNSORTED, 1)
        out.trace(Point.SWAPPED, one, other)
        changes.settle(scope, change_to([CLOCK]))


def change(
    scope: Scope, verb: WriteVerb, store: Store, who: Expr, amount: Expr, key: Expr | None = None
) -> None:
    """Set, add to or take from a store. Taking less than nothing takes nothing."""
    out = scope.out
    if store.type is not Type.NUMBER:
        stores.put(scope, store, who, amount)
        if "quiet" not in store.flags:
            out.trace(Point.LINK, fold.ref(store), who, amount)
        changes.settle(scope, change_to([store.key], who))
        return
    if verb is WriteVerb.SET:
        amount = fold.subtract(amount, creatures.read(scope, store.key, who, key=key))
    amount = out.keep(amount)
    if verb is not WriteVerb.TAKE:
        _gain_or_lose(scope, True, store, who, amount, key)
    loss = amount if verb is WriteVerb.TAKE else fold.negate(amount)
    _gain_or_lose(scope, False, store, who, loss, key)


def _gain_or_lose(
    scope: Scope, gains: bool, store: Store, who: Expr, amount: Expr, key: Expr | None
) -> None:
    is_positive = fold.gt(amount, fold.ZERO)
    if is_positive is not fold.FALSE:
        is_event = any(scope.unit.has_listeners(f"{way} {store.key}") for way in ("gain", "lose"))
        request = ChangeCounter(store, gains, is_event)
        with scope.out.if_(is_positive):
            calls.request(scope, request, who, scope.doer, amount, *filter(None, [key]))


def pay(scope: Scope, rule: Hook | Event, holder: Expr) -> None:
    if limit := limit_of(rule):
        # For `once per 3 rounds`, this counts the rounds that are still to wait.
        column = state.used(limit.key)
        spent = fold.add(fold.load(holder, column), fold.integer(limit.every))
        scope.out.store(holder, column, spent)
    for cost in rule.price.costs:
        store, key = scope.unit.ruleset.stores[cost.store], legality.key_of(scope, cost)
        key = key and scope.out.keep(key)
        change(scope, WriteVerb.TAKE, store, scope.doer, terms.value(scope, cost.amount), key)


@contextmanager
def using(scope: Scope, rule: Hook | Event, holder: Expr, target: Expr) -> Iterator[None]:
    """What is built inside is a `use` of the rule's trait if it has a price, and may not run."""
    unit, price = scope.unit, rule.price
    is_priced = price.limit or price.costs
    is_limited = is_priced and rule.owner and unit.reachable.is_trait(rule.owner)
    if is_priced or isinstance(rule, Event):
        scope.out.do(Instruction.BEGIN_USE, fold.ref(rule), holder)
    if is_limited and unit.reachable.is_heard_of("use"):
        args = holder, target, unit.symbol(rule.owner)
        with scope.out.if_(calls.request(scope, Use(is_over=False), *args, results=[BOOL])[0]):
            yield
            calls.request(scope, Use(is_over=True), *args)
    else:
        yield
    if isinstance(rule, Event):
        scope.out.do(Instruction.END_USE, fold.ref(rule))
