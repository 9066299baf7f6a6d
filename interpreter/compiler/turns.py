"""Slots and turns.

In a slot, each creature's turn opens; each takes its free actions and declares one more; then each
in turn resolves what it declared, takes any further actions, and its turn closes. For a creature
that has a slot to itself nothing can change in between, so a fast program does it all in one go.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from houserule.dsl.analysis.dependencies import CLOCK
from houserule.dsl.model.declarations import Auto, Event
from houserule.interpreter import state
from houserule.interpreter.compiler import (
    actions,
    creatures,
    events,
    guards,
    hooks,
    layout,
    periods,
    procedures,
    selections,
    tactics,
    telling,
)
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.guards import Guard
from houserule.interpreter.compiler.layout import PLANS_READ, TURNCOATS
from houserule.interpreter.compiler.unit import Flow, Frame, Marks

_IN_TURN = Flow(inside=Marks(frozenset({"during turn"})))
_FREE_ACTIONS = ("(free actions)",)
# For each action that can be declared, the tags that it can be declared with.
Plans = dict[str, dict[frozenset[str], None]]


def solo(frame: Frame, actor: Code) -> None:
    """The turn of one standing creature that shares its slot with nobody."""
    hooks.notice(frame, {CLOCK})
    procedures.start_counting(frame)
    _open(frame, actor)
    with _going_on(frame, actor, stands=_may_fall(frame)) as goes_on:
        for _ in frame.out.when(goes_on):
            _free_actions(frame, actor)
            for _ in frame.out.when(_ready(frame, actor)):
                _act_at_once(frame, actor, tactics.lines(frame, free=False))
            _further_actions(frame, actor)
    _close(frame, actor)
    if frame.unit.layout.may(PLANS_READ):
        actions.clear_plan(frame, actor)
    else:
        frame.write(actor, state.HALTED, c.FALSE)


def shared(frame: Frame, members: Code) -> None:
    out, plans = frame.out, Plans()
    hooks.notice(frame, {CLOCK})
    acting = selections.every(frame, members, creatures.standing, ())
    procedures.start_counting(frame)
    with out.each(acting, somebody=True) as actor:
        _open(frame, actor)
    with (
        out.each(acting, somebody=True) as actor,
        _going_on(frame, actor, _may_fall(frame)) as goes_on,
    ):
        for _ in out.when(goes_on):
            with _unless_attended(frame, actor, "declare"):
                _free_actions(frame, actor)
                for _ in out.when(_ready(frame, actor)):
                    declare(frame, actor, tactics.lines(frame, free=False), plans)
    with out.each(acting, somebody=True) as actor:
        procedures.start_counting(frame)
        with _going_on(frame, actor, stands=False) as goes_on:
            for _ in out.when(goes_on):
                if frame.unit.told:
                    out.line(f"{frame.unit.function('resolve', resolve_any)}({actor})")
                else:
                    _resolve(frame, actor, plans)
                with _unless_attended(frame, actor, "follow_up"):
                    _further_actions(frame, actor)
        _close(frame, actor)
        if not frame.unit.layout.may(PLANS_READ):
            actions.clear_plan(frame, actor)
    if frame.unit.layout.may(PLANS_READ):
        with out.each(acting, somebody=True) as actor:
            actions.clear_plan(frame, actor)


@contextmanager
def _unless_attended(frame: Frame, actor: Code, step: str) -> Iterator[None]:
    if frame.unit.told:
        with frame.out.block(f"if TURNS.attends({actor})"):
            frame.out.line(f"TURNS.{step}({actor})")
        with frame.out.block("else"):
            yield
    else:
        yield


def _turn(frame: Frame, actor: Code, before: Sequence[object] = ()) -> Frame:
    return events.inside(
        frame.only(actor=actor)._replace(flow=Flow()), "turn", ["turn"], tuple(before)
    )


def _may_fall(frame: Frame) -> bool:
    """Whether anything can happen to a creature between the opening of its slot and its action."""
    cast = frame.unit.cast
    timers = (column for trait in cast.timed() for column in layout.timers(cast, trait))
    events = (("turn", "before"), ("turn", "instead"), ("", "when"))
    return (
        any(column[2:] == ("turn", "before") for column in timers)
        or any(hooks.possible(frame, *event) for event in events)
        or _acts_freely(frame)
    )


def _acts_freely(frame: Frame) -> bool:
    return frame.unit.layout.may(_FREE_ACTIONS)


def _open(frame: Frame, actor: Code) -> None:
    telling.report(frame, "turn", actor)
    before = hooks.possible(frame, "turn", "before")
    inner = _turn(frame, actor, before)
    with _halting(frame, actor):
        periods.begin(inner, "turn", actor)
        hooks.run(inner, before)
        hooks.run(inner, hooks.possible(inner, "turn", "instead"))
        for _ in frame.out.when(inner.event.stopped):
            frame.write(actor, state.HALTED, c.TRUE)


@contextmanager
def _halting(frame: Frame, actor: Code) -> Iterator[None]:
    with events.cancellable(frame, "turn", lambda: frame.write(actor, state.HALTED, c.TRUE)):
        yield


@contextmanager
def _going_on(frame: Frame, actor: Code, stands: bool) -> Iterator[Code]:
    standing = creatures.standing(frame, actor) if stands else c.TRUE
    with _halting(frame, actor):
        yield c.both(c.negate(frame.read(actor, state.HALTED)), standing)


def _close(frame: Frame, actor: Code) -> None:
    """A turn that was cancelled has no `after` rules, but still counts toward durations."""
    inner = _turn(frame, actor)
    inner = inner._replace(event=inner.event._replace(stopped=frame.read(actor, state.HALTED)))
    with _halting(frame, actor):
        events.conclude(inner, "turn", hooks.possible(frame, "turn", "after"))


def _still_up(frame: Frame, actor: Code) -> Code:
    return creatures.standing(frame, actor) if _acts_freely(frame) else c.TRUE


def _ready(frame: Frame, actor: Code) -> Code:
    has_action = c.compare(">", creatures.read(frame, "actions", actor), c.ZERO)
    return c.both(has_action, _still_up(frame, actor))


def _act_at_once(frame: Frame, actor: Code, autos: Sequence[Auto]) -> None:
    def take(inner: Frame, event: Event, target: Code) -> None:
        if "free" in event.flags:
            frame.unit.layout.will_write(_FREE_ACTIONS)
        if frame.unit.layout.may(PLANS_READ):
            actions.note_plan(inner, event, actor, target)
        actions.perform(inner, event, actor, target, {})

    tactics.decide(frame._replace(flow=_IN_TURN), actor, autos, take)


def _free_actions(frame: Frame, actor: Code) -> None:
    """Unattended, each free action is taken at most once, before the turn's own action."""
    free = tactics.lines(frame, free=True)
    order = list(dict.fromkeys(auto.subject for auto in free))
    ordered = sorted(free, key=lambda auto: order.index(auto.subject))
    for index, (_, autos) in enumerate(groupby(ordered, key=lambda auto: auto.subject)):
        for _ in frame.out.when(_still_up(frame, actor) if index else c.TRUE):
            _act_at_once(frame, actor, list(autos))
    if _acts_freely(frame) and frame.unit.layout.may(PLANS_READ):
        frame.write(actor, state.PLAN, c.ZERO)


def _further_actions(frame: Frame, actor: Code) -> None:
    count = creatures.read(frame, "actions", actor)
    if count.const is not None and count.const <= 1:
        return
    more = frame.out.keep(c.subtract(count, c.ONE))
    for _ in frame.out.when(c.compare(">", more, c.ZERO)):
        procedures.spend(frame, more)
        with frame.out.times(more):
            for _ in frame.out.when(creatures.standing(frame, actor)):
                _act_at_once(frame, actor, tactics.lines(frame, free=False))


def declare(frame: Frame, actor: Code, autos: Sequence[Auto], plans: Plans) -> None:
    def note(inner: Frame, event: Event, target: Code) -> None:
        actions.note_plan(inner, event, actor, target)
        inner.write(actor, state.PLAN_TAGS, inner.unit.mask(inner.flow.marks))
        plans.setdefault(event.key, {})[inner.flow.marks.sure] = None

    tactics.decide(frame._replace(flow=_IN_TURN), actor, autos, note)


def _resolve(frame: Frame, actor: Code, plans: Plans) -> None:
    unit, out = frame.unit, frame.out
    plan = out.keep(frame.read(actor, state.PLAN))
    # The last lines of the tactics are the ones that are followed most.
    for index, (name, ways) in enumerate(reversed(plans.items())):
        event = unit.ruleset.events[name]
        sure = frozenset.intersection(*ways) if ways else frozenset()
        marks = Marks(sure, frame.read(actor, state.PLAN_TAGS) if len(ways) != 1 else None)
        with out.block(f"{'elif' if index else 'if'} {plan} == {unit.symbol(name)}"):
            inner = events.with_tags(frame._replace(flow=_IN_TURN._replace(marks=marks)), event)
            target = c.NOBODY
            if event.target:
                target = c.known(out.keep(creatures.linked(frame.read(actor, state.AIM))))
            asking = actions.asking(inner, event, actor, target)
            loyal = c.TRUE
            if unit.layout.may(TURNCOATS):
                sides = (frame.read(actor, each) for each in (state.SIDE, state.PLAN_SIDE))
                loyal = c.compare("==", *sides)
            needs = [
                Guard(loyal, "it has changed sides"),
                *actions.all_requirements(asking, event, declared=True),
            ]
            if unit.told:
                failure = out.keep(guards.first_failure(asking, needs))
                for _ in out.when(failure):
                    telling.report(frame, "void", actor, unit.constant(event), target, failure)
            for _ in out.when(c.negate(failure) if unit.told else guards.all_pass(needs)):
                actions.perform(inner, event, actor, target, {})


def resolve_any(frame: Frame) -> None:
    """Resolves whatever a creature has declared, for a person may declare anything."""
    plans: Plans = {event.key: {} for event in frame.unit.cast.actions() if event.in_fights}
    _resolve(frame, frame.out.parameter(somebody=True), plans)
