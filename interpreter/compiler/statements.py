"""Statements. Each sort is written here, or handed to the module that knows it."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.model import terms as t
from houserule.dsl.model.terms import Type, has_chance
from houserule.interpreter.compiler import (
    actions,
    arrivals,
    counters,
    events,
    guards,
    hooks,
    procedures,
    rolls,
    telling,
    traits,
    values,
)
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.guards import Guard
from houserule.interpreter.compiler.unit import Frame


def block(frame: Frame, body: t.Body) -> None:
    for index, statement in enumerate(body):
        if isinstance(statement, t.Let):
            frame = _let(frame, statement, body[index + 1 :])
        else:
            _statement(frame, statement)


def _let(frame: Frame, statement: t.Let, rest: t.Body) -> Frame:
    term, name = statement.value, statement.name
    if isinstance(term, t.Throw | t.Roll):
        parts = (each for each in t.walk(rest) if isinstance(each, t.Part | t.Let))
        uses = [
            p
            for p in parts
            if t.is_local(getattr(p, "of", None) or getattr(p, "value", None), name)
        ]
        wants_faces = any(isinstance(use, t.Let) or use.name == "faces" for use in uses)
        return frame.bind({name: rolls.made(frame, term, "faces" if wants_faces else "total")})
    code = values.named(frame, term)
    changes = name in hooks.written(rest)
    return frame.bind({name: frame.out.variable(code) if changes else frame.out.keep(code)})


def _statement(frame: Frame, statement: t.Statement) -> None:
    match statement:
        case t.Start():
            _start(frame, statement)
        case t.If():
            _branches(frame, statement.branches, statement.otherwise)
        case t.Loop():
            _loop(frame, statement)
        case t.Write():
            counters.write(frame, statement)
        case t.Adjust():
            rolls.adjust(frame, statement)
        case t.Give():
            traits.give(frame, statement)
        case t.Take():
            traits.take(frame, statement)
        case t.Summon():
            arrivals.summon(frame, statement)
        case t.Transform():
            arrivals.transform(frame, statement)
        case t.Control():
            events.control(frame, statement)
        case t.Say():
            telling.say(frame, statement)
        case t.Direction():
            frame.out.line(f"TEST.direct({frame.unit.constant(statement)})")
        case t.Expect():
            for clause in statement.condition:
                failure = guards.first_failure(
                    frame, [Guard(values.value(frame, clause.test), clause)]
                )
                frame.out.line(f"TEST.expect({failure})")
        case _:
            raise AssertionError(type(statement))


def _start(frame: Frame, statement: t.Start) -> None:
    out = frame.out
    event = frame.unit.ruleset.events[statement.event]
    actor = out.keep(values.computed(frame, statement.actor))
    targets = out.keep(values.computed(frame, statement.target)) if statement.target else c.NOBODY
    given = {name: out.keep(values.computed(frame, term)) for name, term in statement.fields}
    frame = events.with_tags(frame, event, statement.tags)
    # An action needs someone to do it, though an event may well have no actor.
    for _ in out.when(
        c.exists(actor) if event.is_action and "referee" not in event.flags else c.TRUE
    ):
        if statement.extra:
            actor = arrivals.extra(frame, statement.extra, actor)
        elif event.is_action:
            actor = c.known(actor)
        type = statement.target.type if statement.target else Type.CREATURE
        for target in events.each_creature(frame, targets, type):
            if statement.chosen:
                actions.demand(frame, event, actor, target, given, statement.span)
            else:
                events.start(frame, event, actor, target, given)


def _branches(frame: Frame, branches: Sequence[tuple[t.Term, t.Body]], otherwise: t.Body) -> None:
    out = frame.out
    if has_chance(tuple(test for test, _ in branches[1:])):
        waiting = out.variable(c.TRUE)
        for test, body in branches:
            for _ in out.when(waiting):
                for _ in out.when(values.value(frame, test)):
                    out.assign(waiting, c.FALSE)
                    block(frame, body)
        for _ in out.when(waiting if otherwise else c.FALSE):
            block(frame, otherwise)
        return
    word = "if"
    for test, body in branches:
        code = values.value(frame, test)
        if code.const:
            otherwise = body
            break
        if code.const is None:
            with out.block(f"{word} {code}"):
                block(frame, body)
            word = "elif"
    if word == "if":
        block(frame, otherwise)
    elif otherwise:
        with out.block("else"):
            block(frame, otherwise)


def _loop(frame: Frame, loop: t.Loop) -> None:
    out = frame.out
    if loop.last and not loop.name:
        count = out.keep(values.value(frame, loop.last))
        procedures.spend(frame, c.clamp(count, c.ZERO, None))
        with out.times(count):
            block(frame, loop.body)
        return
    if loop.last is None:
        items = out.keep(values.computed(frame, loop.over))
    else:
        first, last = values.in_order(frame, (loop.over, loop.last))
        items = out.keep(c.call("range", first, c.add(last, c.ONE)))
    procedures.spend(frame, Code(f"len({items})"))
    with out.each(items, somebody=loop.over.type is Type.CREATURES) as item:
        block(frame.bind({loop.name: item}), loop.body)
