"""The functions that the host can call: all that the rest of the interpreter sees of lowering.

An entry takes a scope and a key, and its docstring gives the parameters of the function it builds.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ban, Event, Store, Test
from houserule.dsl.model.terms import Facet, WriteVerb
from houserule.dsl.text.source import NOWHERE
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr, Function
from houserule.interpreter.ir.operations import BOOL, INT, ROW, ROWS, Point
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.requests import Arrive
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.context.unit import Unit as Unit
from houserule.interpreter.lowering.procedures import chain, dispatch, tactics, traits
from houserule.interpreter.lowering.procedures.chain import advance as advance
from houserule.interpreter.lowering.procedures.chain import measure as measure
from houserule.interpreter.lowering.procedures.chain import renew as renew
from houserule.interpreter.lowering.procedures.chain import rounds as rounds
from houserule.interpreter.lowering.procedures.chain import score as score
from houserule.interpreter.lowering.procedures.fight import winner as winner
from houserule.interpreter.lowering.procedures.question import close as close
from houserule.interpreter.lowering.procedures.question import creature as creature
from houserule.interpreter.lowering.procedures.question import open as open
from houserule.interpreter.lowering.statements import blocks, changes, guards, starts, stores
from houserule.interpreter.lowering.values import creatures, legality, terms
from houserule.interpreter.lowering.values.legality import NO_TARGET as NO_TARGET
from houserule.interpreter.lowering.values.legality import NOT_HELD as NOT_HELD
from houserule.interpreter.state import PLAIN, Scenario, Symbols

Entry = Callable[..., None]
Tags = tuple[str, ...]


def new_unit(
    reachable: Reachable, symbols: Symbols, watched: str = "", scenario: Scenario = PLAIN
) -> Unit:
    return Unit(reachable, symbols, dispatch.fulfil, watched, scenario)


def lower(unit: Unit, entry: Entry, *key: Hashable) -> Function:
    """The function for an entry, with all that it calls."""
    function = unit.functions.get((entry, *key))
    if function is None:
        function = unit.functions[entry, *key] = Function(entry.__name__)
        entry(Scope.of(unit, function), *key)
        unit.finish()
    return function


# ---------------------------------------------------------------- Questions


def _about_one(scope: Scope) -> tuple[Scope, Expr]:
    calls.reset_steps(scope)
    who = scope.out.parameter(ROW)
    return scope.only(me=who, it=who), who


def standing(scope: Scope) -> None:
    """(creature) -> whether it stands."""
    scope.out.return_(creatures.standing(scope, scope.out.parameter(ROW)))


def may_act(scope: Scope) -> None:
    """(creature) -> whether it can take actions in a turn of its own."""
    scope.out.return_(creatures.may_act(scope, scope.out.parameter(ROW)))


def value(scope: Scope, term: t.Term) -> None:
    """(creature) -> the value, where `me` and `it` are that creature."""
    scope.out.return_(terms.value(_about_one(scope)[0], term))


def read(scope: Scope, store: str, part: Facet = Facet.VALUE) -> None:
    """(creature) -> its stat, counter or pool."""
    scope, who = _about_one(scope)
    scope.out.return_(creatures.read(scope, store, who, part))


def read_entry(scope: Scope, store: str, part: Facet) -> None:
    """(creature, key) -> that entry of its stat, counter or pool with keys."""
    scope, who = _about_one(scope)
    scope.out.return_(creatures.read(scope, store, who, part, scope.out.parameter(INT)))


def fate(scope: Scope, index: int) -> None:
    """(creature) -> whether it meets one of the fates that the game reports."""
    value(scope, scope.unit.ruleset.fates[index][1])


def ban_holds(scope: Scope, ban: Ban, trait: str) -> None:
    """(creature) -> whether it holds this `cannot gain`, and that keeps the trait from it."""
    scope, who = _about_one(scope)
    is_held = creatures.is_held(scope, ban.owner)
    held = creatures.holds(scope, who, ban.owner) if is_held else fold.TRUE
    excused = (
        creatures.in_force(scope, who, p, p.condition)
        for p in scope.unit.reachable.permits(ban, trait)
    )
    scope.out.return_(
        fold.and_(held, terms.all_hold(scope, ban.condition), fold.not_(fold.or_(*excused)))
    )


def _people(scope: Scope, event: Event) -> tuple[Expr, Expr]:
    actor, target = scope.out.parameter(ROW), scope.out.parameter(ROW)
    return (
        fold.NOBODY if "referee" in event.flags else actor,
        target if event.target else fold.NOBODY,
    )


def is_refused(scope: Scope, event: Event, tags: Tags) -> None:
    """(actor, target) -> whether the action cannot be taken so. The reason is traced."""
    tagged = terms.with_tags(scope, event, tags)
    asking = legality.about_choosing(tagged, event, *_people(scope, event))
    scope.out.return_(guards.explain(asking, legality.on_demand(asking, event)))


def target_fits(scope: Scope, event: Event, test: t.Term) -> None:
    """(actor, target) -> whether one part of what an action asks of its target is true."""
    asking = legality.about_choosing(scope, event, *_people(scope, event))
    scope.out.return_(terms.value(asking.bind({"it": asking.target}), test))


def suggest(scope: Scope, free: bool) -> None:
    """(actor): declare the free action, or the other, that the tactics would take first."""
    tactics.follow(scope, scope.out.parameter(ROW), tactics.lines(scope, free))


# ---------------------------------------------------------------- Setting up


def fill(scope: Scope, pools: tuple[Store, ...]) -> None:
    """(creature): fill these pools."""
    scope, who = _about_one(scope)
    for pool in pools:
        stores.reset(scope, pool, who)


def bound_counters(scope: Scope) -> None:
    """(creature): hold the counters of one who is new to their bounds."""
    scope, who = _about_one(scope)
    stores.bound_starts(scope, scope.unit.reachable.stores, who)


def trim(scope: Scope) -> None:
    """(): cut every pool down to its maximum."""
    calls.reset_steps(scope)
    changes.trim_pools(scope, changes.Change(None))


def stays(scope: Scope) -> None:
    """(creature, whether a rule called it up) -> whether it is still there after a fight."""
    out = scope.out
    out.return_(chain.stays(scope, out.parameter(ROW), out.parameter(BOOL)))


# ---------------------------------------------------------------- Tests, and the referee's hand


def test(scope: Scope, test: Test) -> None:
    """(): the steps of a test."""
    calls.reset_steps(scope)
    for index, step in enumerate(test.steps):
        scope.out.trace(Point.AT, fold.ref(step.span))
        scope = blocks.statement(scope, step, test.steps[index + 1 :])


def perform(scope: Scope, event: Event, tags: Tags) -> None:
    """(actor, target): take a legal action, outside any turn."""
    calls.reset_steps(scope)
    starts.perform_now(terms.with_tags(scope, event, tags), event, *_people(scope, event), {})


def start_event(scope: Scope, event: Event) -> None:
    """(actor, target, amount): start an event, as a rule would."""
    names = {"actor": ROW, "target": ROW, "amount": INT}
    scope = scope.only(**{name: scope.out.parameter(type) for name, type in names.items()})
    fields = ((event.amount, t.Local(t.Type.NUMBER, "amount")),) if event.amount else ()
    target = t.TARGET if event.target else None
    calls.reset_steps(scope)
    blocks.block(scope, (t.Start(NOWHERE, event.key, t.ACTOR, target, fields, ()),))


def roll(scope: Scope, event: Event) -> None:
    """(roller, target): make a named roll."""
    scope = _about_one(scope)[0].bind({"target": scope.out.parameter(ROW)})
    terms.value(scope, t.Roll(t.Type.ROLL, event.key, t.ME, t.TARGET))


def give(scope: Scope, trait: str, giver: t.Term) -> None:
    """(creature): it gains a trait, from itself or from nobody."""
    symbol = t.Symbol(t.Type.TRAIT, trait)
    blocks.block(_about_one(scope)[0], (t.Give(NOWHERE, symbol, t.ME, giver),))


def take(scope: Scope, trait: str) -> None:
    """(creature): it loses a copy of a trait."""
    blocks.block(_about_one(scope)[0], (t.Take(NOWHERE, t.Symbol(t.Type.TRAIT, trait), t.ME),))


def forget(scope: Scope, trait: str) -> None:
    """(creature): clear what it kept for a trait, with no rule firing."""
    traits.forget(scope, trait, scope.out.parameter(ROW))


def set_counter(scope: Scope, store: Store) -> None:
    """(creature, number): set a counter or a pool, as a rule would."""
    holder = t.GAME if stores.is_games(scope, store) else t.ME
    _set(scope, t.Read(store.type, store.key, holder))


def set_side(scope: Scope) -> None:
    """(creature, side)"""
    _set(scope, t.Attribute(t.Type.SIDE, t.AttributeName.SIDE, t.ME))


def _set(scope: Scope, place: t.Read | t.Attribute) -> None:
    scope = _about_one(scope)[0].bind({"value": scope.out.parameter(INT)})
    blocks.block(scope, (t.Write(NOWHERE, WriteVerb.SET, place, t.Local(place.type, "value")),))


def arrive(scope: Scope) -> None:
    """(creatures): they join a fight that is under way."""
    calls.reset_steps(scope)
    calls.request(scope, Arrive(), scope.out.parameter(ROWS))


def changed(scope: Scope) -> None:
    """(creature): trim pools and poll `when` rules after the host has changed its cells."""
    scope, who = _about_one(scope)
    changes.settle(scope.only(), changes.Change(None, who))
