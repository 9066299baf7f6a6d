"""The one door for choices. Each has an `auto` answer, which stands unless someone is asked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from houserule.dsl.model.declarations import Auto, Event, Field, Hook, Rule
from houserule.dsl.model.terms import Type, mentions
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import creatures, events, guards, telling, values
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.unit import Frame, Marks

UNNAMED_TEXT = "something"


def _ask(
    frame: Frame, rule: Rule, name: str, type: Type, who: Code, options: Code, auto: Code
) -> Code:
    if not frame.unit.told:
        return frame.out.keep(auto)
    question = frame.unit.constant((rule, name, type))
    return frame.out.effect(c.call("ASK", question, who, options, auto).text)[0]


def _options(frame: Frame, field: Field) -> Code:
    if isinstance(field.options, tuple):
        low, high = (values.value(frame, end) for end in field.options)
        return c.call("range", low, c.add(high, c.ONE))
    assert field.options is not None
    return (
        Code("None", None, True) if field.type is Type.TEXT else values.value(frame, field.options)
    )


def available(frame: Frame, fields: Sequence[Field], given: Mapping[str, Code]) -> Code:
    """Whether there is something to choose for each field that does not wait on another."""
    names = [field.name for field in fields if field.name not in given]
    open_fields = [f for f in fields if f.options and f.name in names and f.type is not Type.TEXT]
    return c.both(*(_options(frame, f) for f in open_fields if not mentions(f.options, *names)))


def _auto_answer(
    frame: Frame, field: Field, who: Code, autos: Sequence[Auto], tested: bool
) -> tuple[Code, Code]:
    out = frame.out
    options = out.keep(_options(frame, field))
    none = c.NOBODY if field.type is Type.CREATURE else c.ZERO
    wish = Code("None")
    for auto in reversed(autos):
        if (term := dict(auto.fields).get(field.name)) is not None:
            test = creatures.applies(frame, who, auto.holder)
            test = c.both(test, values.all_hold(frame, auto.condition if tested else ()))
            wish = c.choose(test, telling.touched(frame, auto, values.value(frame, term)), wish)
    if field.type is Type.TEXT:
        return options, Code(f"({wish} or {frame.unit.symbol(UNNAMED_TEXT)})")
    return options, c.call("nearest", options, wish, none)


def chosen(frame: Frame, field: Field, who: Code, autos: Sequence[Auto], event: Event) -> Code:
    options, auto = _auto_answer(frame, field, who, autos, tested=True)
    return _ask(frame, event, field.name, field.type, who, options, auto)


def if_taken(frame: Frame, hook: Hook, who: Code) -> Iterator[Frame]:
    """Yields the frame for a rule's body, under the test of whether its holder takes it."""
    out, wishes = frame.out, frame
    for field in hook.choices:
        if field.options:
            answer = _auto_answer(wishes, field, who, hook.autos, tested=False)[1]
        else:
            answer = values.computed(wishes, field.default) if field.default else c.ZERO
        wishes = wishes.bind({field.name: out.keep(answer)})
    taken = c.TRUE
    if hook.optional:
        tests = [(auto, values.all_hold(wishes, auto.condition)) for auto in hook.autos]
        taken = c.either(
            *(c.both(test, telling.touched(frame, auto, c.TRUE)) for auto, test in tests)
        )
        taken = c.as_bit(taken) if tests and frame.unit.told else taken if tests else c.TRUE
        if frame.unit.told:
            taken = _ask(frame, hook, hook.owner, Type.YES_NO, who, Code("(1, 0)"), taken)
        if guards.is_watched(frame, hook):
            for _ in out.when(c.negate(taken)):
                reason = frame.unit.constant(hook.autos[0] if hook.autos else "it was declined")
                guards.stopped(frame, hook, who, c.tupled([reason]))
    for _ in out.when(taken):
        for field in hook.choices if frame.unit.told else ():
            if field.options:
                options, auto = _auto_answer(frame, field, who, hook.autos, tested=False)
                answer = _ask(frame, hook, field.name, field.type, who, options, auto)
            else:
                answer = (
                    out.keep(values.computed(frame, field.default)) if field.default else c.ZERO
                )
            frame = frame.bind({field.name: answer})
        yield frame if frame.unit.told else wishes


def with_tag_choices(frame: Frame, event: Event, actor: Code, target: Code) -> Frame:
    """Settle each `melee or ranged` that is still open. What a rule starts takes the first."""
    unit = frame.unit
    for group in event.tag_choices:
        marks = frame.flow.marks
        settled = c.either(*(unit.has(marks, f"tag {tag}") for tag in group))
        if settled.const:
            continue
        pick = _auto_tag(events.about(frame, event, actor, target), event, actor, group)
        if pick.const is not None and settled.const == 0 and (event.is_action or not unit.told):
            marks = marks.plus([f"tag {unit.symbols.name(pick.const)}"])
        else:
            mask = frame.out.variable(marks.unsure or c.ZERO)
            for _ in frame.out.when(c.negate(settled)):
                symbols = tuple(unit.symbols.number(tag) for tag in group)
                if not event.is_action:
                    pick = _ask(
                        frame, event, event.key, Type.TEXT, actor, unit.constant(symbols), pick
                    )
                bits = unit.constant(tuple(unit.bits[f"tag {tag}"] for tag in group))
                frame.out.assign(
                    mask, Code(f"{mask} | {bits}[{unit.constant(symbols)}.index({pick})]")
                )
            marks = Marks(marks.sure, mask._replace(stable=True))
        frame = frame._replace(flow=frame.flow._replace(marks=marks))
    return frame


def _auto_tag(frame: Frame, event: Event, actor: Code, group: tuple[str, ...]) -> Code:
    pick = frame.unit.symbol(group[0])
    for auto in reversed(frame.unit.cast.autos(event.key)) if not event.is_action else ():
        if tag := next((tag for tag in auto.tags if tag in group), None):
            test = c.both(
                creatures.applies(frame, actor, auto.holder), values.all_hold(frame, auto.condition)
            )
            pick = c.choose(test, telling.touched(frame, auto, frame.unit.symbol(tag)), pick)
    return pick
