"""Giving and taking traits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from houserule.dsl.analysis.dependencies import ANY_TRAIT
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Hook
from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import (
    counters,
    events,
    hooks,
    layout,
    procedures,
    telling,
    values,
)
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.unit import Frame


def _each_possible(frame: Frame, trait: t.Term) -> Iterator[str]:
    """The trait that a statement names or, under a test for each, any that its value can be."""
    if isinstance(trait, t.Symbol):
        yield trait.name
        return
    which = frame.out.keep(values.computed(frame, trait))
    for name in frame.unit.cast.traits():
        for _ in frame.out.when(c.compare("==", which, frame.unit.symbol(name))):
            yield name


def give(frame: Frame, statement: t.Give) -> None:
    out = frame.out
    receivers = out.keep(values.computed(frame, statement.who))
    giver = values.value(frame, statement.giver)
    fields = {key: out.keep(values.computed(frame, term)) for key, term in statement.fields}
    lengths = lengths_of(frame, statement.durations or ())
    for trait in _each_possible(frame, statement.trait):
        for who in events.each_creature(frame, receivers, statement.who.type):
            for _ in out.when(c.exists(who)):
                own = frame.unit.ruleset.bundles[trait].durations
                timers = (
                    lengths if statement.durations else lengths_of(frame.only(me=c.known(who)), own)
                )
                _gain(frame, trait, c.known(who), giver, timers, fields)


def lengths_of(frame: Frame, durations: Sequence[t.Duration]) -> dict[tuple[str, str], Code]:
    found = {}
    for duration in durations:
        length = values.value(frame, duration.count) if duration.count else c.ZERO
        length = c.clamp(length, c.ZERO, c.const(limits.DURATION))
        found[duration.event, duration.phase] = frame.out.keep(length)
    return found


def start_timers(frame: Frame, trait: str, who: Code, lengths: dict[tuple[str, str], Code]) -> None:
    for (event, phase), length in lengths.items():
        column = state.timer(trait, event, phase)
        one = Code(f"(1 << {state.TIMER_BITS} * {length})") if length.const != 0 else c.ONE
        frame.write(who, column, c.add(frame.peek(who, column), one))


def _gain(
    frame: Frame,
    trait: str,
    who: Code,
    giver: Code,
    lengths: dict[tuple[str, str], Code],
    fields: dict[str, Code],
) -> None:
    unit = frame.unit
    name, column = f"gain {trait}", state.holds(trait)
    stacks = "stacks" in unit.ruleset.bundles[trait].flags

    def emit(inner: Frame, arguments: Sequence[Code]) -> None:
        out = inner.out
        who, giver, *rest = arguments
        timers = dict(zip(lengths, rest, strict=False))
        given = dict(zip(fields, rest[len(lengths) :], strict=True))
        before = _family_hooks(inner, name, "before")
        inner = events.inside(inner.only(actor=who, cause=giver), name, (), tuple(before))
        unit.layout.will_write(column)
        held = inner.read(who, column)
        with out.block(f"if {c.compare('>=', held, c.const(limits.COPIES)) if stacks else held}"):
            if not stacks:
                _refresh(inner, trait, who, giver, timers, given)
        if (refusal := counters.refused(inner, trait, who)).const != 0:
            with out.block(f"elif {refusal}"):
                telling.report(inner, "refused", who, unit.constant(trait))
        with out.block("else"):
            hooks.run(inner, before)
            hooks.run(inner, _family_hooks(inner, name, "instead"))
            for _ in out.when(c.negate(inner.event.stopped)):
                inner.write(who, column, c.add(held, c.ONE) if stacks else c.ONE)
                for _ in out.when(c.compare("==", held, c.ONE) if stacks else c.TRUE):
                    _reset_own(inner, trait, who, pools=True)
                _renew(inner, trait, who, giver, timers, given)
                names = _inputs(inner, trait)
                counters.trim_pools(inner, names, who)
                telling.held(inner, name, trait, who)
                hooks.run(inner, _family_hooks(inner, f"begin {trait}", "after"))
                hooks.run(inner, _family_hooks(inner, name, "after"))
                hooks.notice(inner, names, who, giver)

    key = (name, *lengths, *fields)
    procedures.procedure(frame, key, [who, giver, *lengths.values(), *fields.values()], emit)


def _refresh(
    frame: Frame,
    trait: str,
    who: Code,
    giver: Code,
    lengths: dict[tuple[str, str], Code],
    given: dict[str, Code],
) -> None:
    """Start its time afresh. What was held for good does not become passing."""
    timers = layout.timers(frame.unit.cast, trait)
    for column in timers:
        frame.unit.layout.will_write(column)
    for _ in frame.out.when(c.either(*(frame.read(who, column) for column in timers))):
        for column in timers:
            frame.write(who, column, c.ZERO)
        start_timers(frame, trait, who, lengths)
    _renew(frame, trait, who, giver, {}, given)
    if given:
        counters.changed(frame, set(given), who)


def _renew(
    frame: Frame,
    trait: str,
    who: Code,
    giver: Code,
    lengths: dict[tuple[str, str], Code],
    given: dict[str, Code],
) -> None:
    frame.write(who, state.source(trait), frame.number_of(giver))
    start_timers(frame, trait, who, lengths)
    for key, code in given.items():
        frame.write(
            who, state.stored(key), values.cell(frame, frame.unit.ruleset.stores[key].type, code)
        )


def _inputs(frame: Frame, trait: str) -> set[str]:
    return {ANY_TRAIT, *(f"holds {name}" for name in frame.unit.ruleset.implied(trait))}


def _family_hooks(frame: Frame, event: str, timing: str) -> list[Hook]:
    """The rules on gaining or losing a trait, or anything that it is like."""
    moment, _, trait = event.partition(" ")
    family = frame.unit.ruleset.bundles[trait].family
    found = [hook for name in family for hook in hooks.possible(frame, f"{moment} {name}", timing)]
    return sorted(found, key=lambda hook: hook.tier)


def ending_tier(frame: Frame, trait: str) -> int:
    return min((hook.tier for hook in frame.unit.cast.hooks(f"end {trait}", "after")), default=0)


def _reset_own(frame: Frame, trait: str, who: Code, pools: bool) -> None:
    """A trait's pools fill as it comes, and its counters clear as it goes."""
    ruleset = frame.unit.ruleset
    for name in ruleset.implied(trait) if pools else ruleset.bundles[trait].family:
        for store in ruleset.stores_of.get(name, ()):
            if store.is_stored and store.is_derived == pools and "shared" not in store.flags:
                counters.reset(frame, store, who)


def take(frame: Frame, statement: t.Take) -> None:
    out, unit = frame.out, frame.unit
    losers = out.keep(values.computed(frame, statement.who))
    for trait in _each_possible(frame, statement.trait):
        # `end this` in a trait's rules also ends whatever is `like` that trait.
        alike = [name for name in unit.cast.traits() if trait in unit.ruleset.bundles[name].family]
        for who in events.each_creature(frame, losers, statement.who.type):
            for name in alike if unit.ruleset.bundles[trait].sort != "tag" else [trait]:
                for _ in out.when(frame.read(who, state.holds(name))):
                    lose(frame, name, c.known(who))


def lose(frame: Frame, trait: str, who: Code) -> None:
    """Take away one copy of a trait that is held."""
    name, column = f"lose {trait}", state.holds(trait)

    def emit(inner: Frame, arguments: Sequence[Code]) -> None:
        out = inner.out
        who, cause = arguments
        before = _family_hooks(inner, name, "before")
        inner = events.inside(inner.only(actor=who, cause=cause), name, (), tuple(before))
        inner.unit.layout.will_write(column)
        hooks.run(inner, before)
        hooks.run(inner, _family_hooks(inner, name, "instead"))
        for _ in out.when(c.negate(inner.event.stopped)):
            telling.held(inner, name, trait, who)
            hooks.run(inner, _family_hooks(inner, f"end {trait}", "after"))
            held = inner.read(who, column)
            stacks = "stacks" in inner.unit.ruleset.bundles[trait].flags
            inner.write(
                who, column, c.clamp(c.subtract(held, c.ONE), c.ZERO, None) if stacks else c.ZERO
            )
            for _ in out.when(c.negate(held) if stacks else c.TRUE):
                forget(inner, trait, who)
            names = _inputs(inner, trait)
            counters.trim_pools(inner, names, who)
            hooks.run(inner, _family_hooks(inner, name, "after"))
            hooks.notice(inner, names, who, cause)

    procedures.procedure(frame, name, [who, frame.doer], emit)


def forget(frame: Frame, trait: str, who: Code) -> None:
    """Clear all that a creature kept for a trait which it no longer holds, bar its uses."""
    _reset_own(frame, trait, who, pools=False)
    columns = [state.source(trait), *layout.timers(frame.unit.cast, trait)]
    whens = frame.unit.cast.hooks("", "when")
    columns += [state.was_true(hook.key) for hook in whens if hook.owner == trait]
    for column in columns:
        frame.write(who, column, c.ZERO)
