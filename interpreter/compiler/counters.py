"""Writing to counters, pools, links and fields."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.analysis.dependencies import CLOCK, SIDES
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Store
from houserule.dsl.model.terms import Type
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import (
    creatures,
    events,
    hooks,
    procedures,
    rolls,
    telling,
    values,
)
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.layout import TURNCOATS
from houserule.interpreter.compiler.unit import Frame


def write(frame: Frame, statement: t.Write) -> None:
    place, verb, out = statement.place, statement.verb, frame.out
    if verb == "swap":
        _swap(frame, place, statement.value)
    elif isinstance(place, t.Read) and verb == "reset":
        who = out.keep(values.value(frame, place.who))
        for _ in out.when(c.exists(who)):
            store = frame.unit.ruleset.stores[place.store]
            with telling.recounting(frame, store, c.known(who)):
                reset(frame, store, c.known(who))
            changed(frame, {place.store}, c.known(who))
    elif isinstance(place, t.Local):
        added_to = None if verb == "set" else place
        _write(frame, verb, place, values.named(frame, statement.value, added_to))
    else:
        _write(frame, verb, place, values.computed(frame, statement.value))


def _write(frame: Frame, verb: str, place: t.Term, new: Code) -> None:
    out = frame.out
    if isinstance(place, t.Local):
        _write_field(frame, verb, place, new)
        return
    assert isinstance(place, t.Read | t.Attribute)
    new = out.keep(new)
    who = out.keep(values.value(frame, place.who))
    for _ in out.when(c.exists(who)):
        who = c.known(who)
        if isinstance(place, t.Attribute):
            for _ in out.when(
                c.both(
                    c.compare(">=", new, c.ZERO), c.compare("!=", new, frame.read(who, state.SIDE))
                )
            ):
                frame.unit.layout.will_write(TURNCOATS)
                frame.write(who, state.SIDE, new)
                telling.report(frame, "turned", who)
                changed(frame, {SIDES}, who)
        elif place.part == "base":
            frame.write(who, state.base(place.store), values.cell(frame, place.type, new))
            changed(frame, {f"base {place.store}"}, who)
        else:
            key = None
            if place.key:
                key = out.keep(values.cell(frame, place.key.type, values.value(frame, place.key)))
            change(frame, verb, frame.unit.ruleset.stores[place.store], who, new, key)


def _write_field(frame: Frame, verb: str, place: t.Local, new: Code) -> None:
    old = frame.names[place.name]
    before = frame.out.keep(old) if frame.unit.told else old
    if place.name == "target":
        new = frame.out.keep(new)
        new = c.choose(c.exists(new), new, old)
    elif verb == "step":
        new = creatures.stepped(frame, old, new)
    elif verb != "set":
        new = c.add(old, new) if verb == "add" else c.subtract(old, new)
    if place.name == "total" and frame.event.controls:
        rolls.set_total(frame, new)
    elif place.name == "outcome" and frame.event.controls:
        frame.out.assign(frame.event.controls["outcome"], new)
    else:
        frame.out.assign(old, new)
    telling.field_changed(frame, place, before, old)


def _swap(frame: Frame, one: t.Term, other: t.Term) -> None:
    out = frame.out
    if isinstance(one, t.Attribute) and isinstance(other, t.Attribute):
        first, second = (out.keep(code) for code in values.in_order(frame, (one.who, other.who)))
        for _ in out.when(c.both(c.exists(first), c.exists(second))):
            ranks = [out.keep(frame.read(who, state.RANK)) for who in (first, second)]
            frame.write(first, state.RANK, ranks[1])
            frame.write(second, state.RANK, ranks[0])
            frame.unit.layout.will_write(state.PLACE)
            out.line(f"CLOCK[{state.UNSORTED}] = 1")
            telling.report(frame, "swapped", first, second)
            changed(frame, {CLOCK}, c.NOBODY)
        return
    first, second = (out.keep(code) for code in values.in_order(frame, (one, other)))
    _write(frame, "set", one, second)
    _write(frame, "set", other, first)


def _bounds(frame: Frame, store: Store, who: Code, step: Code) -> tuple[Code, Code | None]:
    frame = frame.only(me=who)
    if store.is_derived:
        return c.ZERO, creatures.read(frame, store.key, who, "max")
    least = values.value(frame, store.least) if store.least else c.ZERO
    if store.most:
        return least, values.value(frame, store.most)
    # Counting up by small steps cannot get out of hand within the limit on steps.
    return least, None if step.const is not None and abs(step.const) < 1000 else c.const(
        limits.NUMBER
    )


def _put(frame: Frame, store: Store, who: Code, new: Code, key: Code | None) -> None:
    row, column = creatures.row_of(frame, store, who), state.stored(store.key)
    if key is not None:
        new = c.call(
            "with_entry", frame.peek(row, column), key, new, values.value(frame, store.base)
        )
    frame.write(row, column, new)


def change(
    frame: Frame, verb: str, store: Store, who: Code, amount: Code, key: Code | None = None
) -> None:
    """Set, add to or take from a store. Taking less than nothing takes nothing."""
    unit, out = frame.unit, frame.out
    if store.type is not Type.NUMBER:
        _put(frame, store, who, values.cell(frame, store.type, amount), None)
        telling.linked(frame, store, who, amount)
        changed(frame, {store.key}, who)
        return
    amount = out.keep(amount)
    watched = unit.told or unit.cast.bans("gaining", store.key)
    ways = (f"gain {store.key}", f"lose {store.key}")
    if watched or any(hooks.possible(frame, way, timing) for way in ways for timing in _TIMINGS):
        if verb == "set":
            amount = out.keep(c.subtract(amount, creatures.read(frame, store.key, who, which=key)))
        if verb != "take":
            for _ in out.when(c.compare(">", amount, c.ZERO)):
                _gain_or_lose(frame, "gain", store, who, amount, key)
        loss = amount if verb == "take" else c.subtract(c.ZERO, amount)
        for _ in out.when(c.compare(">", loss, c.ZERO)):
            _gain_or_lose(frame, "lose", store, who, loss, key)
        return
    least, most = _bounds(frame, store, who, amount)
    old = frame.peek(creatures.row_of(frame, store, who), state.stored(store.key))
    old = old if key is None else c.call("entry", old, key, values.value(frame, store.base))
    for _ in out.when(c.compare(">", amount, c.ZERO) if verb == "take" else c.TRUE):
        if verb == "take":
            new = c.clamp(c.subtract(old, amount), least, None)
        elif verb == "add" and (amount.const or 0) > 0:
            new = c.clamp(c.add(old, amount), None, most)
        else:
            new = c.clamp(c.add(old, amount) if verb == "add" else amount, least, most)
        _put(frame, store, who, new, key)
        changed(frame, {store.key}, who)


_TIMINGS = ("before", "instead", "after")


def _gain_or_lose(
    frame: Frame, way: str, store: Store, who: Code, amount: Code, key: Code | None
) -> None:
    name = f"{way} {store.key}"

    def emit(inner: Frame, arguments: Sequence[Code]) -> None:
        who, cause, amount, *keys = arguments
        who = c.GAME if inner.unit.ruleset.is_game_rule(store.owner) else who
        out, key = inner.out, keys[0] if keys else None
        before = hooks.possible(inner, name, "before")
        amount = out.variable(amount) if "amount" in hooks.written(before) else amount
        inner = events.inside(
            inner.only(actor=who, cause=cause, amount=amount), name, (), tuple(before)
        )
        for _ in out.when(c.negate(refused(inner, store.key, who)) if way == "gain" else c.TRUE):
            hooks.run(inner, before)
            hooks.run(inner, hooks.possible(inner, name, "instead"))
            old = creatures.read(inner, store.key, who, which=key)
            least, most = _bounds(inner, store, who, amount)
            room = c.subtract(old, least) if way == "lose" else most and c.subtract(most, old)
            real = out.keep(c.clamp(amount, None, room))
            for _ in out.when(c.both(c.negate(inner.event.stopped), c.compare(">", real, c.ZERO))):
                _put(
                    inner,
                    store,
                    who,
                    c.add(old, real) if way == "gain" else c.subtract(old, real),
                    key,
                )
                done = inner.bind({"amount": real})
                telling.counted(done, name, store, who, real, old)
                trim_pools(done, {store.key}, who)
                hooks.run(done, hooks.possible(done, name, "after"))
                hooks.notice(done, {store.key}, who, cause)
                counts = tuple(pick.count for pick in inner.unit.cast.picks())
                if inner.unit.told and store.key in inner.unit.readings.of(counts).names:
                    out.line(f"PICKS.top_up({who})")

    procedures.procedure(frame, name, [who, frame.doer, amount, *([key] if key else [])], emit)


def refused(frame: Frame, name: str, who: Code) -> Code:
    """Whether a `cannot gain` keeps this trait or counter from this creature."""
    inner = frame.only(me=who)
    return c.either(
        *(
            c.both(
                creatures.in_force(inner, who, ban, ban.condition),
                telling.touched(frame, ban, c.TRUE),
            )
            for ban in frame.unit.cast.bans("gaining", name)
        )
    )


def reset(frame: Frame, store: Store, who: Code) -> None:
    """Put a store back to how it starts, without any rule firing."""
    unit, column = frame.unit, state.stored(store.key)
    row = creatures.row_of(frame, store, who)
    if store.is_derived:
        frame.write(row, column, creatures.read(frame, store.key, who, "max"))
        return
    blank = state.blank(unit.ruleset, column)
    start = c.const(blank) if isinstance(blank, int) else Code("()")
    for name in sorted(unit.cast.bundles) if row == who != c.GAME else ():
        bundle = unit.ruleset.bundles[name]
        if bundle.sort == "creature" and (own := dict(bundle.bases).get(store.key)):
            is_kind = c.compare("==", frame.read(who, state.KIND), unit.symbol(name))
            start = c.choose(is_kind, values.value(frame, own), start)
    frame.write(row, column, start)


def trim_pools(frame: Frame, names: set[str] | None, who: Code) -> None:
    """When a maximum falls, what is in the pool falls with it."""
    unit = frame.unit
    for pool in unit.cast.pools() if who != c.GAME else ():
        if names is None or names & unit.readings.of_derived(("stat", pool.key)).names:
            most = c.clamp(creatures.read(frame, pool.key, who, "max"), c.ZERO, None)
            now = frame.peek(who, state.stored(pool.key))
            with telling.recounting(frame, pool, who):
                frame.write(who, state.stored(pool.key), c.clamp(now, None, most))
            if names is not None:
                names.add(pool.key)


def changed(frame: Frame, names: set[str] | None, who: Code) -> None:
    if who != c.NOBODY:
        trim_pools(frame, names, who)
    hooks.notice(frame, names, who, frame.doer)
