"""An unattended creature's choice of action: the first line of the tactics that it can follow."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from houserule.dsl.model.declarations import Auto, Event
from houserule.dsl.model.terms import Context, mentions, walk
from houserule.interpreter.compiler import (
    actions,
    creatures,
    events,
    guards,
    selections,
    telling,
    values,
)
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.guards import Guard
from houserule.interpreter.compiler.unit import Frame

Then = Callable[[Frame, Event, Code], None]


def lines(frame: Frame, free: bool) -> list[Auto]:
    events = frame.unit.ruleset.events
    autos = [auto for auto in frame.unit.cast.autos() if events[auto.subject].in_fights]
    return [auto for auto in autos if ("free" in events[auto.subject].flags) == free]


def decide(frame: Frame, actor: Code, autos: Sequence[Auto], then: Then) -> None:
    """Write `then` for the first line that can be followed, with the action's tags in its frame."""
    out = frame.out
    ways = [(auto, way) for auto in autos for way in _ways(frame, actor, auto)]
    waiting = out.variable(Code("True")) if len(ways) > 1 or frame.unit.watched else c.TRUE
    for index, (auto, way) in enumerate(ways):
        event = frame.unit.ruleset.events[auto.subject]
        inner = actions.asking(way, event, actor, c.NOBODY)
        needs = [Guard(waiting if index else c.TRUE, "the tactics put another action first")]
        needs += _needs(inner, event, auto, aimed=False)
        due = c.both(
            *(
                creatures.holds(frame, actor, o)
                for o in (auto.holder, event.owner)
                if _is_held(frame, o)
            )
        )
        for _ in guards.passed(inner, event, actor, needs, due):
            target, fits = _target(way, event, actor, auto) if event.target else (c.NOBODY, c.TRUE)
            found = [Guard(fits, "nobody fits as its target")]
            for _ in guards.passed(inner, event, actor, found, c.TRUE):
                if waiting.const is None:
                    out.assign(waiting, Code("False"))
                telling.followed(frame, auto)
                then(way, event, c.known(target))


def _is_held(frame: Frame, owner: str) -> bool:
    return bool(owner) and frame.unit.ruleset.bundles[owner].sort not in ("rule", "tactics")


def _ways(frame: Frame, actor: Code, auto: Auto) -> Iterator[Frame]:
    """The tags that a line can be followed with. A second try is only of use if something asks."""
    unit = frame.unit
    event = unit.ruleset.events[auto.subject]
    ways = list(actions.tag_variants(events.with_tags(frame, event, auto.tags), event))
    inner = actions.asking(ways[0], event, actor, c.NOBODY)
    impossible = creatures.applies(frame, actor, event.owner).const == 0
    if impossible or (
        len(ways) == 1
        and not unit.watched
        and guards.all_pass(_needs(inner, event, auto, False)).const == 0
    ):
        return
    bans = [
        ban
        for role in ("doing", "suffering")
        for name in ("act", event.key)
        for ban in unit.cast.bans(role, name)
    ]
    asked = walk((event.condition, event.target, auto, *bans))
    yield from (
        ways if any(isinstance(each, Context) and each.how == "tag" for each in asked) else ways[:1]
    )


def _needs(frame: Frame, event: Event, auto: Auto, aimed: bool) -> list[Guard]:
    found = list(actions.requirements(frame, event, aimed))
    if not aimed:
        found.append(
            Guard(creatures.applies(frame, frame.names["actor"], auto.holder), "it is switched off")
        )
    for clause in auto.condition:
        if aimed == (event.target is not None and mentions(clause, "target")):
            found.append(Guard(values.value(frame, clause.test), clause))
    return found


def _target(frame: Frame, event: Event, actor: Code, auto: Auto) -> tuple[Code, Code]:
    """Whom the line would be followed on, and whether it can be."""

    def suits(outer: Frame, one: Code) -> Code:
        inner = actions.asking(outer, event, actor, one)
        where = values.value(inner.bind({"it": one}), auto.where) if auto.where else c.TRUE
        return c.both(guards.all_pass(_needs(inner, event, auto, aimed=True)), where)

    if selections.never(frame, True, suits):
        return c.NOBODY, c.FALSE
    own = actions.asking(frame, event, actor, c.NOBODY)
    if auto.target is None:
        found = selections.first(own, frame.lineup(), suits, auto.ranking)
        return found, c.exists(found)
    named = frame.out.keep(values.computed(own, auto.target))
    return named, c.both(c.exists(named), suits(frame, c.known(named)))
