"""Runs the rules on an event: the actor's, the target's, everyone else's, then the game's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Hook
from houserule.dsl.model.terms import walk
from houserule.interpreter import state
from houserule.interpreter.compiler import (
    choices,
    creatures,
    prices,
    procedures,
    statements,
    telling,
    values,
)
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.guards import Guard, passed
from houserule.interpreter.compiler.unit import Flow, Frame, Happening, Marks

_ANYONE = Code("v0", None, True, True)


def possible(frame: Frame, event: str, timing: str) -> list[Hook]:
    """The rules on an event that anyone in this fight can hold."""
    found = frame.unit.cast.hooks(event, timing)
    return [
        h for h in found if h.role == "game" or creatures.holds(frame, _ANYONE, h.owner).const != 0
    ]


def written(root: object) -> set[str]:
    """The names of the fields that these rules or statements change."""
    root = tuple(root) if isinstance(root, list) else root
    writes = [each for each in walk(root) if isinstance(each, t.Write)]
    places = [w.place for w in writes] + [w.value for w in writes if w.verb == "swap"]
    return {place.name for place in places if isinstance(place, t.Local)}


def run(frame: Frame, hooks: Sequence[Hook]) -> None:
    actor, target = (frame.names.get(name, c.NOBODY) for name in ("actor", "target"))
    # If a rule turns the event on someone else, it is the new target whose rules are still to run.
    redirects = [hook for hook in hooks if "target" in written(hook)]
    if redirects and len(redirects) < len(hooks):
        run(frame, redirects)
        run(frame, [hook for hook in hooks if hook not in redirects])
        return
    target = frame.out.keep(target)
    for _, group in groupby(hooks, key=lambda hook: hook.tier):
        tier = list(group)
        held = [hook for hook in tier if hook.role != "game"]
        if any(hook.role == "any" for hook in held):
            _ask_everyone(frame, held, actor, target)
        else:
            for role, holder in (("actor", actor), ("target", target)):
                for hook in (hook for hook in held if hook.role == role):
                    fire(frame, hook, holder)
        for hook in (hook for hook in tier if hook.role == "game"):
            fire(frame, hook, c.GAME)


def _ask_everyone(frame: Frame, hooks: list[Hook], actor: Code, target: Code) -> None:
    out = frame.out
    if actor == target == c.NOBODY:
        with out.each(frame.lineup(steady=True), somebody=True) as holder:
            for hook in (hook for hook in hooks if hook.role == "any"):
                fire(frame, hook, holder, stands=creatures.standing(frame, holder))
        return
    with out.numbered(c.call("around", actor, target)) as (place, holder):
        is_actor, is_target = c.compare("==", place, c.ZERO), c.compare("==", place, c.ONE)
        for hook in hooks:
            if hook.role == "any":
                concerns = c.either(is_actor, c.negate(c.same(holder, actor)))
                stands = c.either(
                    c.compare("<", place, c.const(2)), creatures.standing(frame, holder)
                )
                fire(frame, hook, holder, concerns, stands)
            else:
                fire(frame, hook, holder, is_actor if hook.role == "actor" else is_target)


def fire(
    frame: Frame, hook: Hook, holder: Code, concerns: Code = c.TRUE, stands: Code = c.TRUE
) -> None:
    """Write one rule for one holder, with all that may keep it from firing."""
    out = frame.out
    held = c.TRUE if holder == c.GAME else creatures.holds(frame, holder, hook.owner)
    due = c.both(concerns, held)
    if due.const == 0:
        return
    holder = c.known(holder)
    frame = _inside_rule(frame, hook, holder)
    once = hook.timing in ("when", "instead") or hook.event.startswith(("begin ", "end "))
    copies = c.ONE if once or holder == c.GAME else creatures.copies(frame, holder, hook.owner)
    guards = list(_guards(frame, hook, holder, stands))
    if copies.const == 1:
        for _ in passed(frame, hook, holder, guards, due):
            _choose_and_do(frame, hook, holder)
        return
    for _ in out.when(due):
        with out.times(copies):
            for _ in passed(frame, hook, holder, guards, held):
                _choose_and_do(frame, hook, holder)


def _inside_rule(frame: Frame, hook: Hook, holder: Code) -> Frame:
    """What a rule starts carries only its trait's tags, but is inside all that the rule is."""
    ruleset = frame.unit.ruleset
    bundle = ruleset.bundles[hook.owner]
    marks = {f"tag {tag}" for tag in bundle.tags} | {f"from {name}" for name in bundle.family}
    flow = Flow(
        Marks(frozenset(marks)), frame.flow.inside.plus(f"during {n}" for n in bundle.family)
    )
    names = {name: code for name, code in frame.names.items() if name != "me"}
    names |= {} if holder == c.GAME else {"me": holder}
    return frame._replace(names=names, flow=flow, reacting=hook.timing != "instead")


def _guards(frame: Frame, hook: Hook, holder: Code, stands: Code) -> Iterator[Guard]:
    unit, event = frame.unit, frame.event
    yield Guard(c.negate(event.stopped), "another rule had already stopped or replaced the event")
    yield Guard(stands, "its holder is not standing")
    if holder != c.GAME:
        yield Guard(
            c.negate(creatures.switched_off(frame, holder, hook.owner)), "it is switched off"
        )
    names = sorted(unit.ruleset.answers_to(hook.owner))
    ignored = c.either(*(unit.has(event.flow.marks, f"ignore {name}") for name in names))
    yield Guard(c.negate(ignored), "another rule says to ignore it here")
    if _needs_latch(frame, hook):
        idle = c.negate(frame.read(holder, state.busy(hook.key)))
        yield Guard(idle, "this is one of its own consequences, and it does not say `repeats`")
    if "fired" in event.controls:
        fresh = Code(f"({_firing(frame, hook, holder)} not in {event.controls['fired']})")
        yield Guard(fresh, "it has run once on this roll already")
    for clause in hook.condition if hook.timing != "when" else ():
        guard = Guard(values.value(frame, clause.test), clause)
        yield guard
        if guard.test.const == 0 and not unit.watched:
            return
    yield from prices.guards(frame, hook, holder)
    yield Guard(choices.available(frame, hook.choices, {}), "there is nothing to choose")


def _needs_latch(frame: Frame, hook: Hook) -> bool:
    return hook.key in frame.unit.ruleset.reentrant and not hook.repeats


def _firing(frame: Frame, hook: Hook, holder: Code) -> Code:
    return c.tupled((frame.unit.symbol(hook.key), frame.number_of(holder)))


def _choose_and_do(frame: Frame, hook: Hook, holder: Code) -> None:
    out, event = frame.out, frame.event
    for inner in choices.if_taken(frame, hook, frame.doer):
        if "fired" in event.controls:
            fired = event.controls["fired"]
            out.assign(fired, Code(f"(*{fired}, {_firing(frame, hook, holder)})"))
        if hook.timing == "instead":
            out.assign(event.stopped, c.TRUE)
        with telling.within(frame, hook, holder), _latched(frame, hook, holder):
            prices.pay(inner, hook, holder)
            statements.block(inner, hook.body)


@contextmanager
def _latched(frame: Frame, hook: Hook, holder: Code) -> Iterator[None]:
    if not _needs_latch(frame, hook):
        yield
        return
    frame.write(holder, state.busy(hook.key), c.TRUE)
    with frame.out.block("try"):
        yield
    with frame.out.block("finally"):
        frame.write(holder, state.busy(hook.key), c.FALSE)


def notice(
    frame: Frame, changed: set[str] | None, who: Code = c.NOBODY, cause: Code = c.NOBODY
) -> None:
    """Look again at each `when` that rests on what has just changed; with None, at them all."""
    for hook in possible(frame, "", "when"):
        inputs = frame.unit.readings.of(hook.condition)
        if changed is not None and not changed & {*inputs.names, f"holds {hook.owner}"}:
            continue
        if hook.role == "game":
            _poll(frame, hook, c.GAME, who, cause)
        elif inputs.own and who.somebody and who != c.GAME:
            _poll(frame, hook, who, who, cause)
        else:
            with frame.out.each(frame.lineup(steady=True), somebody=True) as holder:
                for _ in frame.out.when(creatures.holds(frame, holder, hook.owner)):
                    _poll(frame, hook, holder, who, cause)


def _poll(frame: Frame, hook: Hook, holder: Code, changed: Code, cause: Code) -> None:
    def emit(inner: Frame, arguments: Sequence[Code]) -> None:
        holder, changed, cause = arguments
        is_game = hook.role == "game"
        holder = c.GAME if is_game else holder
        inner = inner.only(me=holder, cause=cause)._replace(
            event=Happening(flow=Flow(inside=inner.flow.inside))
        )
        held = c.TRUE if is_game else creatures.holds(inner, holder, hook.owner)
        now = inner.out.keep(c.as_bit(c.both(held, values.all_hold(inner, hook.condition))))
        column = state.was_true(hook.key)
        for _ in inner.out.when(c.compare("!=", now, inner.read(holder, column))):
            inner.write(holder, column, now)
            stands = c.either(
                c.const(is_game), c.same(holder, changed), creatures.standing(inner, holder)
            )
            fire(inner, hook, holder, now, stands)

    procedures.procedure(frame, ("when", hook.key), [holder, changed, cause], emit)
