"""What lies between one fight and the next, and the loop of a whole scenario.

A chain runs as one long fight: when the first side wins any stage but the last, `open` and
`advance` go on to the next. So it is told, sampled and solved as any fight is. The table plays each
fight on its own, but takes `stays` and `renew` from here.
"""

from __future__ import annotations

from houserule.dsl.model.declarations import Event, Role, Timing
from houserule.interpreter import state
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr, Get
from houserule.interpreter.ir.operations import (
    BOOL,
    INT,
    ROWS,
    Instruction,
    Op,
    Point,
    Register,
)
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import fight, periods, tactics
from houserule.interpreter.lowering.statements import changes, starts
from houserule.interpreter.lowering.values import creatures, legality, selections, terms

_PARTY = fold.ZERO
_UNDECIDED = fold.integer(state.UNDECIDED)
_STAGE = fold.load(fold.GAME, state.STAGE)
# A win outweighs all else in a score. The rest only shows the way where wins are too rare or too
# sure to tell two policies apart.
WIN, _STAGE_WON, _ALL_STANDING = 4_000, 200, 120


def open(scope: Scope) -> None:
    """() -> the winner, if it is all over before a round is fought."""
    if not scope.unit.scenario.breaks:
        fight.open(scope)
        return
    scope.out.return_(_go_on(scope, calls.subroutine(scope, fight.open, (), results=[INT])[0]))


def advance(scope: Scope) -> None:
    """(last round, one slot) -> the winner, or UNDECIDED. Each fight counts its own rounds."""
    out = scope.out
    last_round, one_slot = out.parameter(INT), out.parameter(BOOL)
    if not scope.unit.scenario.breaks:
        fight.advance(scope, last_round, one_slot)
        return
    winner = out.variable(_UNDECIDED)
    with out.loop():
        (found,) = calls.subroutine(scope, fight.advance, (), last_round, one_slot, results=[INT])
        out.break_if(fold.eq(found, _UNDECIDED))
        out.assign(winner, _go_on(scope, found))
        out.break_if(fold.or_(one_slot, fold.ne(winner, _UNDECIDED)))
    out.return_(winner)


def close(scope: Scope) -> None:
    """(winner): take the measure, and play the aftermath."""
    out, scenario = scope.out, scope.unit.scenario
    winner = out.parameter(INT)
    if scenario.measure:
        out.put(Register.WINNER, winner)
        calls.reset_steps(scope)
        out.store(fold.GAME, state.MEASURE, cells.to_cell(terms.kept(scope, scenario.measure)))
    elif scenario.breaks:
        out.store(fold.GAME, state.MEASURE, fold.add(_STAGE, fold.as_int(fold.eq(winner, _PARTY))))
    if scenario.breaks:
        calls.subroutine(scope, fight.close, (), winner)
    else:
        fight.close(scope, winner)


def measure(scope: Scope) -> None:
    """() -> what `close` measured."""
    scope.out.return_(fold.load(fold.GAME, state.MEASURE))


def rounds(scope: Scope) -> None:
    """() -> those of all the fights so far."""
    scope.out.return_(fold.add(fold.load(fold.GAME, state.PAST_ROUNDS), Get(Register.ROUND)))


def score(scope: Scope) -> None:
    """(winner, side) -> how well the fighting has gone for that side."""
    out = scope.out
    winner, side = out.parameter(INT), out.parameter(INT)
    lead = out.variable(fold.ZERO)
    with out.for_(fold.LINEUP) as one:
        is_counted = fold.not_(cells.is_set(one, state.NEWCOMER))
        with out.if_(fold.and_(is_counted, creatures.standing(scope, one))):
            is_own = fold.eq(fold.load(one, state.SIDE), side)
            out.assign(lead, fold.add(lead, fold.select(is_own, fold.ONE, fold.integer(-1))))
    total = fold.multiply(lead, fold.integer(_ALL_STANDING))
    parts = [
        fold.select(fold.eq(winner, side), fold.integer(WIN), fold.ZERO),
        fold.primitive(INT, Op.DIVIDE, total, fold.load(fold.GAME, state.CAST)),
    ]
    if scope.unit.scenario.breaks:
        worth = fold.select(fold.eq(side, _PARTY), *map(fold.integer, (_STAGE_WON, -_STAGE_WON)))
        parts.append(fold.multiply(_STAGE, worth))
    out.return_(fold.add(*parts))


# ---------------------------------------------------------------- Between fights


def stays(scope: Scope, one: Expr, is_called: Expr) -> Expr:
    """The party's own stay, standing or not. So does anyone else who stands on its side."""
    is_own = fold.and_(fold.eq(fold.load(one, state.HOME), _PARTY), fold.not_(is_called))
    return fold.or_(is_own, fold.and_(_is_in_party(one), creatures.standing(scope, one)))


def renew(scope: Scope) -> None:
    """(): bring back what comes back `per fight`. A new line-up needs none of it.

    A `when` rule waits for the opening, and fires then if it is true, whatever it was.
    """
    calls.reset_steps(scope)
    _mark_whens(scope, fold.ONE)
    periods.renew(scope, "fight")
    _mark_whens(scope, fold.ZERO)


def _mark_whens(scope: Scope, was_true: Expr) -> None:
    out = scope.out
    for hook in scope.unit.hooks("", Timing.WHEN):
        if hook.role is Role.GAME:
            out.store(fold.GAME, state.was_true(hook.key), was_true)
        else:
            with out.for_(fold.LINEUP) as one:
                out.store(one, state.was_true(hook.key), was_true)


def _is_in_party(one: Expr) -> Expr:
    return fold.eq(fold.load(one, state.SIDE), _PARTY)


def _go_on(scope: Scope, found: Expr) -> Expr:
    """Gives the winner of the whole chain, or UNDECIDED once another fight is under way."""
    out, last = scope.out, fold.integer(len(scope.unit.scenario.breaks))
    winner = out.variable(found)
    with out.loop():
        out.break_if(fold.or_(fold.ne(winner, _PARTY), fold.ge(_STAGE, last)))
        calls.subroutine(scope, _next_fight, ())
        out.assign(winner, calls.subroutine(scope, fight.open, (), results=[INT])[0])
    return out.keep(winner)


def _next_fight(scope: Scope) -> None:
    out = scope.out
    out.trace(Point.STAGE_WON)
    past = fold.add(fold.load(fold.GAME, state.PAST_ROUNDS), Get(Register.ROUND))
    out.store(fold.GAME, state.PAST_ROUNDS, past)
    calls.subroutine(scope, fight.close, (), _PARTY)
    _keep(scope, lambda inner, one: stays(inner, one, cells.is_set(one, state.NEWCOMER)))
    _clear_order(scope)
    for stage, actions in enumerate(scope.unit.scenario.breaks):
        with out.if_(fold.eq(_STAGE, fold.integer(stage))):
            for key in actions:
                calls.subroutine(scope, _take, (scope.unit.ruleset.events[key],))
    _keep(
        scope,
        lambda _, one: fold.or_(_is_in_party(one), fold.eq(fold.load(one, state.HOME), _PARTY)),
    )
    _clear_order(scope)
    renew(scope)
    out.store(fold.GAME, state.STAGE, fold.add(_STAGE, fold.ONE))
    _bring_in(scope)


def _keep(scope: Scope, test: selections.Test) -> None:
    """The others leave, with no rule hearing of it."""
    out = scope.out
    kept = selections.every(scope, fold.LINEUP, test)
    with (
        out.for_(fold.LINEUP) as one,
        out.if_(fold.not_(fold.primitive(BOOL, Op.CONTAINS, kept, one))),
    ):
        out.store(one, state.GONE, fold.ONE)
    out.do(Instruction.SET_LINEUP, kept)


def _clear_order(scope: Scope) -> None:
    out = scope.out
    with out.for_(fold.ORDER) as one:
        out.store(one, state.PLACE, fold.ZERO)
    out.do(Instruction.SET_ORDER, out.new_list(ROWS))
    with out.for_(fold.LINEUP) as one:
        for column in (state.NEWCOMER, *state.ranks(scope.unit.ruleset)):
            out.store(one, column, fold.ZERO)


def _take(scope: Scope, event: Event) -> None:
    """By each of the party who can. The referee's happens once, or once to each whom it fits."""
    out, way = scope.out, legality.ways(scope, event)[0]
    party = selections.every(scope, fold.LINEUP, lambda _, one: _is_in_party(one))
    if "referee" not in event.flags:
        between = (line for line in scope.unit.decisions.lines if line.is_between_fights)
        lines = tuple(line.auto for line in between if line.event is event)
        with out.for_(party) as actor:
            calls.reset_steps(scope)
            with out.if_(tactics.follow(scope, actor, lines)):
                aim = fold.creature(fold.load(actor, state.AIM)) if event.target else fold.NOBODY
                starts.perform_now(way, event, actor, out.keep(aim), {})
        return
    with out.for_(party) if event.target else out.if_(fold.TRUE) as one:
        target = one if event.target else fold.NOBODY
        asking = legality.about_choosing(way, event, fold.NOBODY, target)
        calls.reset_steps(scope)
        with out.if_(legality.all_pass(legality.on_demand(asking, event))):
            starts.perform_now(way, event, fold.NOBODY, target, {})


def _bring_in(scope: Scope) -> None:
    """The line-up stays in the order of the creatures' numbers, as the solver's states have it."""
    out, cast = scope.out, fold.load(fold.GAME, state.CAST)
    foes, lineup = out.new_list(ROWS), out.new_list(ROWS)
    with out.repeat(cast) as left:
        one = out.keep(fold.creature(fold.subtract(fold.add(cast, fold.ONE), left)))
        with out.if_(fold.eq(fold.load(one, state.STAGE), _STAGE)):
            out.store(one, state.GONE, fold.ZERO)
            out.push(foes, one)
        with out.if_(fold.not_(cells.is_set(one, state.GONE))):
            out.push(lineup, one)
    with out.for_(fold.LINEUP) as one, out.if_(fold.gt(cells.to_cell(one), cast)):
        out.push(lineup, one)
    out.do(Instruction.SET_LINEUP, lineup)
    _start_sides(scope, foes)
    out.trace(Point.JOINED, out.keep(foes))
    changes.trim_pools(scope, changes.Change(None))


def _start_sides(scope: Scope, foes: Expr) -> None:
    """What a side shares starts afresh, or as the line-up gave it to one of its members."""
    out = scope.out
    for store in (each for each in scope.unit.reachable.stores if "shared" in each.flags):
        column = state.stored(store.key)
        blank = cells.literal(state.blank(scope.unit.ruleset, column))
        with out.for_(foes) as one:
            out.store(creatures.row_of(scope, store, one), column, blank)
        if not store.is_keyed:
            with out.for_(foes) as one, out.if_(fold.ne(fold.load(one, column), blank)):
                out.store(creatures.row_of(scope, store, one), column, fold.load(one, column))
