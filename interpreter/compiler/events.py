"""Events: `before` rules, then the first `instead of` or else the body, then `after` rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook
from houserule.dsl.model.terms import Type, walk
from houserule.interpreter.compiler import (
    choices,
    creatures,
    hooks,
    periods,
    procedures,
    statements,
    telling,
    values,
)
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.unit import Flow, Frame, Happening, Marks

LAST_TIERS = 750


def with_tags(frame: Frame, event: Event, tags: Iterable[str] = ()) -> Frame:
    """The frame from which to start an event: its own tags, and its trait's, join those in hand."""
    owner = frame.unit.ruleset.bundles.get(event.owner)
    names = (*tags, *event.tags, *(owner.tags if owner and event.is_action else ()))
    marks = frame.flow.marks.plus(f"tag {name}" for name in names)
    return frame._replace(flow=frame.flow._replace(marks=marks))


def with_own_tags(frame: Frame, actor: Code) -> Frame:
    """The tags in a creature's own header go onto each action that it takes."""
    unit, marks = frame.unit, frame.flow.marks
    for name in sorted(unit.cast.bundles):
        bundle = unit.ruleset.bundles[name]
        bits = sum(unit.bits.get(f"tag {tag}", 0) for tag in bundle.tags)
        if bits and bundle.sort == "creature":
            own = c.choose(creatures.holds(frame, actor, name), c.const(bits), c.ZERO)
            marks = Marks(marks.sure, frame.out.keep(Code(f"{marks.unsure or c.ZERO} | {own}")))
    return frame._replace(flow=frame.flow._replace(marks=marks))


def about(frame: Frame, event: Event, actor: Code, target: Code, chosen: Code = c.FALSE) -> Frame:
    """The frame for asking about an event that has not begun."""
    happening = Happening(event.key, frame.flow, chosen)
    return frame.only(me=actor, actor=actor, target=target)._replace(event=happening)


def filled(
    frame: Frame, event: Event, actor: Code, target: Code, given: Mapping[str, Code]
) -> list[Code]:
    """All of an event's fields: as given, or chosen, or as they start."""
    frame = about(frame, event, actor, target)
    for field in event.fields:
        if field.name in given:
            code = given[field.name]
        elif field.default:
            code = values.computed(frame, field.default)
        else:
            code = choices.chosen(frame, field, actor, frame.unit.cast.autos(event.key), event)
        frame = frame.bind({field.name: frame.out.keep(code)})
    return [frame.names[field.name] for field in event.fields]


def banned(frame: Frame, name: str, actor: Code, target: Code) -> list[tuple[Code, object]]:
    """Each `cannot` on this event: whether it forbids it now, and the rule."""
    found: list[tuple[Code, object]] = []
    for role, who in (("doing", actor), ("suffering", target)):
        for ban in frame.unit.cast.bans(role, name):
            test = c.both(c.exists(who), creatures.in_force(frame, who, ban, ban.condition))
            found.append((c.both(test, telling.touched(frame, ban, c.TRUE)), ban))
    return found


def fits_target(frame: Frame, event: Event, target: Code) -> Code:
    if event.target is None:
        return c.TRUE
    return c.both(c.exists(target), values.value(frame.bind({"it": c.known(target)}), event.target))


def start(frame: Frame, event: Event, actor: Code, target: Code, given: Mapping[str, Code]) -> None:
    """Start an event from a rule or from another event, if it can happen."""
    for _ in frame.out.when(c.exists(target) if event.target else c.TRUE):
        target = c.known(target) if event.target else target
        frame = choices.with_tag_choices(frame, event, actor, target)
        frame = with_own_tags(frame, actor) if event.is_action else frame
        asking = about(frame, event, actor, target).bind(given)
        bans = banned(asking, event.key, actor, target)
        if event.is_action and frame.reacting:
            bans += banned(
                asking.bind({"action": frame.unit.symbol(event.key)}), "act", actor, target
            )
        possible = c.both(
            fits_target(asking, event, target),
            values.all_hold(asking, event.condition),
            *(c.negate(test) for test, _ in bans),
            choices.available(asking, event.fields, given),
        )
        for test, ban in bans if frame.unit.told else ():
            for _ in frame.out.when(c.both(fits_target(asking, event, target), test)):
                telling.report(
                    frame,
                    "forbidden",
                    frame.unit.constant(ban),
                    frame.unit.constant(event),
                    actor,
                    target,
                )
        for _ in frame.out.when(possible):
            happen(frame, event, actor, target, filled(frame, event, actor, target, given), c.FALSE)


def happen(
    frame: Frame, event: Event, actor: Code, target: Code, fields: Sequence[Code], chosen: Code
) -> None:
    def emit(inner: Frame, arguments: Sequence[Code]) -> None:
        actor, target, chosen, *fields = arguments
        before = hooks.possible(inner, event.key, "before")
        inner = entered(inner, event, actor, target, fields, chosen, before)

        def body(frame: Frame) -> None:
            telling.event(frame, event.key)
            statements.block(frame, event.body)

        with telling.within(inner, event, actor):
            unfold(inner, event.key, before, body)

    procedures.procedure(frame, event.key, [actor, target, chosen, *fields], emit)


def entered(
    frame: Frame,
    event: Event,
    actor: Code,
    target: Code,
    fields: Sequence[Code],
    chosen: Code,
    early: Sequence[Hook],
) -> Frame:
    """The frame inside an event. `early` are the rules that can still change it."""
    changed = hooks.written((*early, event.body))
    if "target" in changed:
        target = frame.out.variable(target)._replace(somebody=target.somebody)
    names = {"me": actor, "actor": actor, "target": target}
    for field, code in zip(event.fields, fields, strict=True):
        names[field.name] = frame.out.variable(code) if field.name in changed else code
    own = {event.key, *(frame.unit.ruleset.answers_to(event.owner) if event.is_action else ())}
    return inside(frame._replace(names=names), event.key, own, (*early, event.body), chosen)


def inside(
    frame: Frame, name: str, own: Iterable[str], early: object, chosen: Code = c.FALSE
) -> Frame:
    flow = frame.flow
    controls = [each for each in walk(early) if isinstance(each, t.Control)]
    if any(each.how != "cancel" for each in controls):
        mask = frame.out.variable(flow.marks.unsure or c.ZERO)
        flow = flow._replace(marks=Marks(flow.marks.sure, mask))
    stops = any(each.how == "cancel" for each in controls) or _may_be_replaced(frame, name)
    stopped = frame.out.variable(c.FALSE) if stops else c.FALSE
    own = list(own)
    onward = Flow(
        flow.marks.plus(f"from {each}" for each in own),
        flow.inside.plus(f"during {each}" for each in own),
    )
    return frame._replace(event=Happening(name, flow, chosen, stopped), flow=onward, reacting=False)


def _may_be_replaced(frame: Frame, name: str) -> bool:
    moment, _, what = name.partition(" ")
    bundle = frame.unit.ruleset.bundles.get(what)
    names = [f"{moment} {each}" for each in bundle.family] if bundle else [name]
    return any(hooks.possible(frame, each, "instead") for each in names)


def unfold(frame: Frame, name: str, before: Sequence[Hook], body: Callable[[Frame], None]) -> None:
    with cancellable(frame, name):
        periods.begin(frame, name, frame.names["actor"])
        hooks.run(frame, before)
        hooks.run(frame, hooks.possible(frame, name, "instead"))
        for _ in frame.out.when(c.negate(frame.event.stopped)):
            frame = frame._replace(event=frame.event._replace(stopped=c.FALSE))
            body(frame)
            conclude(frame, name, hooks.possible(frame, name, "after"))


def conclude(frame: Frame, name: str, after: Sequence[Hook]) -> None:
    """What lasts until after an event ends after its `after` rules, bar those marked last."""
    hooks.run(frame, [hook for hook in after if hook.tier < LAST_TIERS])
    periods.end(frame, name, frame.names.get("actor", c.NOBODY))
    hooks.run(frame, [hook for hook in after if hook.tier >= LAST_TIERS])


CANCELS = "(cancels)"


@contextmanager
def cancellable(frame: Frame, name: str, then: Callable[[], None] | None = None) -> Iterator[None]:
    """Catch a `cancel NAME` from any depth inside."""
    unit, out = frame.unit, frame.out
    if name not in unit.cast.cancellable or unit.layout.fixed((CANCELS, name)) is not None:
        yield
        return
    mark = out.effect("STORY.mark()")[0] if unit.told else None
    with out.block("try"):
        yield
    with out.block("except Cancelled as cancelled"):
        out.line(f"if cancelled.args[0] != {unit.symbol(name)}: raise")
        if mark:
            out.line(f"STORY.unwind({mark})")
        if then:
            then()


def control(frame: Frame, statement: t.Control) -> None:
    unit, out, name = frame.unit, frame.out, statement.name
    if statement.how != "cancel":
        mask = frame.event.flow.marks.unsure
        assert mask is not None
        out.assign(mask, Code(f"{mask} | {unit.bits.get(f'{statement.how} {name}', 0)}"))
        return
    telling.cancelled(frame, name or frame.event.name)
    if name:
        for _ in out.when(unit.has(frame.flow.inside, f"during {name}")):
            unit.layout.will_write((CANCELS, name))
            out.line(f"raise Cancelled({unit.symbol(name)})")
    # Outside the event that it names, it still stops the one in hand.
    if frame.event.stopped.const is None and not frame.event.controls:
        out.assign(frame.event.stopped, c.TRUE)


def each_creature(frame: Frame, who: Code, type: Type) -> Iterator[Code]:
    """One creature, or each of several in turn."""
    if type is Type.CREATURES:
        if who.text != "()":
            procedures.spend(frame, c.call("len", who))
            with frame.out.each(who, somebody=True) as one:
                yield one
    else:
        yield who
