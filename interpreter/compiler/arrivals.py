"""Creatures coming, going and changing, and their places in the turn order."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import VISITOR, Store
from houserule.interpreter import state
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import (
    counters,
    creatures,
    events,
    hooks,
    layout,
    procedures,
    selections,
    telling,
    traits,
    values,
)
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.layout import LINEUP
from houserule.interpreter.compiler.unit import Flow, Frame
from houserule.interpreter.state.sheets import sheet_of


def fill_pools(frame: Frame, who: Code) -> None:
    for pool in frame.unit.cast.pools():
        counters.reset(frame, pool, who)


def _new(frame: Frame, kind: str, side: Code) -> Code:
    one = frame.out.effect(frame.unit.new_row(kind).text)[0]._replace(somebody=True)
    frame.write(one, state.SIDE, side)
    frame.write(one, state.HOME, side)
    fill_pools(frame, one)
    return one


def _start_with(frame: Frame, who: Code, store: Store, value: Code) -> None:
    """A pool that is given a value has it as its maximum too."""
    column = state.base(store.key) if store.is_derived else state.stored(store.key)
    frame.write(who, column, values.cell(frame, store.type, value))
    fill_pools(frame, who)


def extra(frame: Frame, kind: str, leader: Code) -> Code:
    """Someone on the leader's side who acts once, and is never in the line-up."""
    return _new(frame, kind, frame.read(leader, state.SIDE))


def summon(frame: Frame, statement: t.Summon) -> None:
    out = frame.out
    count, side = map(out.keep, values.in_order(frame, (statement.count, statement.side)))
    lengths = traits.lengths_of(frame, statement.durations)
    given = {key: out.keep(values.computed(frame, term)) for key, term in statement.fields}
    for _ in out.when(c.both(c.compare(">", count, c.ZERO), c.compare(">=", side, c.ZERO))):
        frame.unit.layout.will_write(LINEUP)
        # Whoever looks at the scene later has to know what each newcomer is.
        frame.unit.layout.place(state.KIND)
        with out.times(count):
            one = _new(frame, statement.kind, side)
            for key, code in given.items():
                _start_with(frame, one, frame.unit.ruleset.stores[key], code)
            frame.write(one, state.NEWCOMER, c.TRUE)
            traits.start_timers(frame, VISITOR, one, lengths)
            out.line(f"enlist({one})")
        group = out.keep(Code(f"LINE[-{count}:]"))
        telling.report(frame, "joined", group)
        for _ in out.when(Code(f"CLOCK[{state.PHASE}] == {state.FIGHTING}")):
            arrive(frame, group)
        hooks.notice(frame, None, cause=frame.doer)


def arrive(frame: Frame, group: Code) -> None:
    """Let a group arrive together, and give each its rank in the turn order."""

    def emit(inner: Frame, arguments: Sequence[Code]) -> None:
        (group,) = arguments
        out, event = inner.out, inner.unit.ruleset.events["arrival"]
        _mark(inner, group, c.TRUE)
        with out.each(group, somebody=True) as one:
            before = hooks.possible(inner, "arrival", "before")
            arriving = events.entered(inner, event, one, c.NOBODY, (), c.FALSE, before)
            events.unfold(arriving, "arrival", before, lambda _: None)
        _mark(inner, group, c.FALSE)
        # Dice for an order that is made anew each round are thrown only then.
        ruleset = inner.unit.ruleset
        if not ("per round" in ruleset.order_flags and t.has_chance(ruleset.order)):
            rank(inner, group)

    procedures.procedure(
        frame._replace(flow=Flow(inside=frame.flow.inside)), "arrive", [group], emit
    )


def _mark(frame: Frame, group: Code, arriving: Code) -> None:
    with frame.out.each(group, somebody=True) as one:
        frame.write(one, state.ARRIVING, arriving)


def is_in_lineup_order(frame: Frame) -> bool:
    """Whether the line-up itself is the turn order, all through the fight."""
    unit = frame.unit
    if unit.told or unit.ruleset.order or unit.cast.reads_places:
        return False
    return unit.layout.fixed(LINEUP) is not None


def rank(frame: Frame, group: Code) -> None:
    if is_in_lineup_order(frame):
        return
    ruleset = frame.unit.ruleset
    by_side = "by side" in ruleset.order_flags
    if by_side:
        _rank_leaders(frame, group)
    with frame.out.each(group, somebody=True) as one:
        key = _key(frame, one, ruleset.order[by_side:])
        if by_side:
            leaders = frame.read(frame.out.keep(_leader(frame, one)), state.RANK)
            key = Code(f"(({leaders} or (0,))[0], {frame.read(one, state.SIDE)}, *{key},)")
        if "together" not in ruleset.order_flags:
            key = Code(f"{key.text[:-1]}{frame.number_of(one)},)")
        frame.write(one, state.RANK, key)
    frame.unit.layout.read.add(state.RANK)
    frame.unit.layout.will_write(state.PLACE)
    frame.out.line(f"CLOCK[{state.UNSORTED}] = 1")


def _key(frame: Frame, one: Code, ranking: t.Ranking) -> Code:
    inner = frame.only(me=one)
    if not t.has_chance(ranking):
        return selections.rank(inner, one, ranking)
    # The fallen throw no dice.
    key = frame.out.variable(c.tupled(c.ZERO for _ in ranking))
    for _ in frame.out.when(creatures.standing(frame, one)):
        frame.out.assign(key, selections.rank(inner, one, ranking))
    return Code(f"(*{key},)")


def _leader(frame: Frame, one: Code) -> Code:
    def leads(inner: Frame, other: Code) -> Code:
        sides = (inner.read(who, state.SIDE) for who in (one, other))
        return c.both(c.compare("==", *sides), creatures.standing(inner, other))

    return selections.first(frame, frame.lineup(), leads, ())


def _rank_leaders(frame: Frame, group: Code) -> None:
    """The first standing member of each side settles the first part of the order for all."""
    with frame.out.each(group, somebody=True) as one:
        for _ in frame.out.when(c.same(one, _leader(frame, one))):
            frame.write(one, state.RANK, _key(frame, one, frame.unit.ruleset.order[:1]))


def dismiss(frame: Frame, who: Code) -> None:
    frame.unit.layout.will_write(LINEUP)
    frame.unit.layout.will_write(state.GONE)
    for _ in frame.out.when(c.both(frame.number_of(who), c.negate(frame.read(who, state.GONE)))):
        telling.report(frame, "left", who)
        frame.write(who, state.GONE, c.TRUE)
        frame.out.line(f"delist({who})")
        hooks.notice(frame, None, cause=frame.doer)


def transform(frame: Frame, statement: t.Transform) -> None:
    group = frame.out.keep(values.computed(frame, statement.who))
    for who in events.each_creature(frame, group, statement.who.type):
        for _ in frame.out.when(c.exists(who)):
            if statement.kind:
                _become(frame, c.known(who), statement.kind)
            else:
                dismiss(frame, c.known(who))


def _become(frame: Frame, who: Code, kind: str) -> None:
    """Swap all that a creature is and holds for another kind's. Counters and timed traits stay."""
    unit = frame.unit
    sheet = sheet_of(unit.ruleset, unit.symbols, kind)

    def put(column: state.Column) -> None:
        cell = sheet.get(column, state.blank(unit.ruleset, column))
        assert isinstance(cell, int)
        frame.write(who, column, c.const(cell))

    telling.report(frame, "became", who, unit.constant(kind))
    put(state.KIND)
    for store in (store for store in unit.cast.stores if store.is_derived):
        put(state.base(store.key))
    for name in sorted(unit.cast.bundles):
        timers = layout.timers(unit.cast, name)
        for _ in frame.out.when(
            c.negate(c.either(*(frame.read(who, column) for column in timers)))
        ):
            for column in (state.holds(name), *timers):
                put(column)
    for pool in unit.cast.pools():
        if pool.owner and sheet.get(state.holds(pool.owner)):
            counters.reset(frame, pool, who)
    counters.changed(frame, None, who)
