"""Chosen actions: whether one can be taken, and taking it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import product

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ban, Event, Repetition
from houserule.dsl.model.terms import mentions
from houserule.dsl.text.source import Span
from houserule.interpreter import state
from houserule.interpreter.compiler import (
    choices,
    creatures,
    events,
    guards,
    hooks,
    prices,
    procedures,
    selections,
    telling,
    values,
)
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.guards import Guard
from houserule.interpreter.compiler.unit import Flow, Frame

NOT_HELD = "it does not have it, or it is switched off"
NO_TARGET = "that is not a target for it"


def asking(frame: Frame, event: Event, actor: Code, target: Code) -> Frame:
    inner = events.about(frame, event, actor, target, c.TRUE)
    return inner.bind({"action": frame.unit.symbol(event.key)})


def _is_aimed(event: Event, root: object) -> bool:
    return event.target is not None and mentions(root, "target")


def requirements(
    frame: Frame, event: Event, aimed: bool, declared: bool = False
) -> Iterator[Guard]:
    """What an action asks of its actor, or with `aimed`, of its target. `frame` is from `asking`.

    Once it is `declared`, an ordinary `cannot` and the action's own `if` are not asked again.
    """
    actor, target = frame.names["actor"], frame.names["target"]
    if aimed:
        yield Guard(events.fits_target(frame, event, target), NO_TARGET)
    elif actor != c.NOBODY:
        yield Guard(creatures.applies(frame, actor, event.owner), NOT_HELD)
    priced = (event.price, tuple(field.options for field in event.fields))
    if aimed == _is_aimed(event, priced):
        yield from prices.guards(frame, event, actor if actor != c.NOBODY else c.GAME)
        yield Guard(choices.available(frame, event.fields, {}), "there is nothing to choose")
    for clause in event.condition if not declared else ():
        if aimed == _is_aimed(event, clause):
            yield Guard(values.value(frame, clause.test), clause)
    for name in ("act", event.key):
        for test, ban in events.banned(frame, name, actor, target):
            assert isinstance(ban, Ban)
            on_target = ban.role == "suffering" or _is_aimed(event, ban.condition)
            if aimed == on_target and (ban.even_if_declared or not declared):
                yield Guard(c.negate(test), ban)


def all_requirements(frame: Frame, event: Event, declared: bool = False) -> list[Guard]:
    found = list(requirements(frame, event, False, declared))
    return found + list(requirements(frame, event, True, declared) if event.target else ())


def tag_variants(frame: Frame, event: Event) -> Iterator[Frame]:
    """Each way of settling the action's `melee or ranged` that the tags in hand leave open."""
    sure = frame.flow.marks.sure
    groups = [g for g in event.tag_choices if not any(f"tag {tag}" in sure for tag in g)]
    return (events.with_tags(frame, event, tags) for tags in product(*groups))


def perform(
    frame: Frame, event: Event, actor: Code, target: Code, given: Mapping[str, Code]
) -> None:
    """Take an action that is known to be legal. `frame.flow` has its tags."""
    frame = events.with_own_tags(frame, actor)
    fields = events.filled(frame, event, actor, target, given)
    telling.action(frame, event, actor, target)
    inner = asking(frame, event, actor, target)
    prices.pay(inner, event, actor if actor != c.NOBODY else c.GAME)
    if actor == c.NOBODY:
        events.happen(frame, event, actor, target, fields, c.TRUE)
        return

    def body(acting: Frame) -> None:
        times = _times(inner, event, actor)
        if times.const == 1:
            events.happen(acting, event, actor, target, fields, c.TRUE)
            return
        times = acting.out.keep(times)
        procedures.spend(acting, times)
        aim = acting.out.variable(target)._replace(somebody=target.somebody)
        with acting.out.each(c.call("range", times)) as turn:
            if event.target:
                _move_on(inner, event, actor, aim)
            stands = c.either(c.negate(turn), creatures.standing(inner, actor))
            fits = events.fits_target(asking(frame, event, actor, aim), event, aim)
            for _ in acting.out.when(c.both(stands, fits)):
                events.happen(acting, event, actor, aim, fields, c.TRUE)

    before = hooks.possible(frame, "act", "before")
    act = frame.unit.ruleset.events["act"]
    action = [frame.unit.symbol(event.key)]
    events.unfold(
        events.entered(frame, act, actor, target, action, c.TRUE, before), "act", before, body
    )


def _move_on(frame: Frame, event: Event, actor: Code, aim: Code) -> None:
    """When the target of a repeated action has fallen, turn to the first other that is legal."""

    def is_legal(outer: Frame, one: Code) -> Code:
        needs = requirements(asking(outer, event, actor, one), event, aimed=True)
        return c.both(creatures.standing(outer, one), guards.all_pass(list(needs)))

    rules = [rule for rule in frame.unit.cast.rules_of_sort(Repetition) if rule.action == event.key]
    roams = c.either(
        *(creatures.in_force(frame, actor, r, r.condition) for r in rules if not r.one_target)
    )
    for _ in frame.out.when(c.both(roams, c.negate(creatures.standing(frame, aim)))):
        other = selections.first(frame, frame.lineup(), is_legal, ())
        for _ in frame.out.when(c.exists(other)):
            frame.out.assign(aim, other)


def _times(frame: Frame, event: Event, actor: Code) -> Code:
    """Of several `repeat`s of one action, the largest counts."""
    counts = []
    for rule in frame.unit.cast.rules_of_sort(Repetition):
        test = (
            creatures.in_force(frame, actor, rule, rule.condition)
            if rule.action == event.key
            else c.FALSE
        )
        if test.const != 0:
            count = frame.out.variable(c.const(-1))
            for _ in frame.out.when(test):
                frame.out.assign(
                    count, telling.touched(frame, rule, values.value(frame, rule.count))
                )
            counts.append(count)
    if not counts:
        return c.ONE
    most = frame.out.keep(reduce(lambda one, other: c.extreme(True, one, other), counts))
    return c.choose(c.compare("<", most, c.ZERO), c.ONE, most)


def timely(event: Event) -> Iterator[Guard]:
    if "downtime" in event.flags:
        yield Guard(Code(f"(not CLOCK[{state.PHASE}])"), "it is only for between fights")


def demand(
    frame: Frame, event: Event, actor: Code, target: Code, given: Mapping[str, Code], span: Span
) -> None:
    """A test's `X does ACTION`: as if chosen, and an error if it is not legal."""
    unit, out = frame.unit, frame.out
    frame = next(tag_variants(frame, event))
    inner = asking(frame, event, actor, target)
    needs = [*timely(event), *all_requirements(inner, event)]
    step = unit.constant(span), unit.constant(event.key), actor
    out.line(c.call("TEST.require", *step, guards.first_failure(inner, needs)).text)
    for _ in out.when(c.exists(actor)):
        note_plan(frame, event, actor, target)
    perform(frame, event, actor, c.known(target), given)
    for _ in out.when(c.exists(actor)):
        clear_plan(frame, actor)


def note_plan(frame: Frame, event: Event, actor: Code, target: Code) -> None:
    frame.write(actor, state.PLAN, frame.unit.symbol(event.key))
    frame.write(actor, state.AIM, frame.number_of(target))
    frame.write(actor, state.PLAN_SIDE, frame.read(actor, state.SIDE))


def clear_plan(frame: Frame, actor: Code) -> None:
    for column in state.TURN_COLUMNS:
        frame.write(actor, column, c.ZERO)


def able(frame: Frame, term: t.Able) -> Code:
    """`X can ACTION`: in any way, and on anyone if it names no target."""
    if t.has_chance(term):
        return _able(frame, term)
    return procedures.helper(frame, lambda inner: _able(inner, term))


def _able(frame: Frame, term: t.Able) -> Code:
    event = frame.unit.ruleset.events[term.action]
    actor = frame.out.keep(values.value(frame, term.who))
    named = term.target and frame.out.keep(values.value(frame, term.target))
    # The tags of the event in hand are not those of an action that might be chosen.
    frame = frame._replace(flow=Flow())

    def legal(inner: Frame, target: Code) -> Code:
        ways = (asking(way, event, actor, target) for way in tag_variants(inner, event))
        return c.either(
            *(guards.all_pass([*timely(event), *all_requirements(w, event)]) for w in ways)
        )

    if named or event.target is None:
        is_legal = legal(frame, named or c.NOBODY)
    else:
        is_legal = c.exists(selections.first(frame, frame.lineup(), legal, ()))
    return c.both(c.exists(actor), is_legal)


def actor_of(event: Event, given: Code) -> Code:
    return c.NOBODY if "referee" in event.flags else c.known(given)
