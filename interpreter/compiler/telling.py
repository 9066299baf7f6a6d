"""The calls that keep the record of a fight. In a program that nobody reads, none are written."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Auto, Event, Hook, Rule, Store
from houserule.interpreter import state
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import creatures, statements, values
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.unit import Frame


def report(frame: Frame, what: str, *details: Code) -> None:
    """Call the method of that name on the `Story`."""
    if frame.unit.told:
        frame.out.line(c.call(f"STORY.{what}", *details).text)


@contextmanager
def within(frame: Frame, rule: Hook | Event, holder: Code, again: bool = False) -> Iterator[None]:
    """Mark code as a rule's or event's own, for the record and for the chain of a runaway."""
    outer = frame.out.chain
    frame.out.chain = (*outer, rule)
    if frame.unit.told:
        people = (frame.names.get(name, c.NOBODY) for name in ("actor", "target"))
        report(frame, "resume" if again else "enter", frame.unit.constant(rule), holder, *people)
    yield
    report(frame, "leave")
    frame.out.chain = outer


def touched(frame: Frame, rule: Rule, value: Code) -> Code:
    """The same value, noting as it is read that a standing rule had a hand in it."""
    return c.call("STORY.touch", frame.unit.constant(rule), value) if frame.unit.told else value


def followed(frame: Frame, auto: Auto) -> None:
    if frame.unit.told and auto.key:
        report(frame, "follow", frame.unit.constant(auto), frame.names.get("actor", c.NOBODY))


def say(frame: Frame, statement: t.Say) -> None:
    if frame.unit.told:
        shown = (values.value(frame, part) for part in statement.parts if isinstance(part, t.Term))
        report(frame, "say", frame.unit.constant(statement), *shown)


def _tell(frame: Frame, name: str) -> bool:
    """Write the ruleset's own sentences for something, if it has any."""
    body = frame.unit.ruleset.tells.get(name)
    if body is not None:
        statements.block(frame, body)
    return body is not None


def event(frame: Frame, name: str) -> None:
    if frame.unit.told:
        _tell(frame, name)


def action(frame: Frame, event: Event, actor: Code, target: Code) -> None:
    if frame.unit.told:
        tells_itself = event.key in frame.unit.ruleset.tells or "quiet" in event.flags
        tells_itself |= any(isinstance(each, t.Say) and not each.is_note for each in event.body[:1])
        report(
            frame, "action", frame.unit.constant(event), actor, target, c.const(not tells_itself)
        )


def open_roll(frame: Frame, roll: Event) -> None:
    if frame.unit.told:
        report(
            frame,
            "open_roll",
            frame.unit.constant(roll),
            frame.names["actor"],
            frame.names["target"],
        )


def adjusted(frame: Frame, how: str, amount: Code, outcome: str) -> None:
    if frame.unit.told:
        report(frame, "adjust", frame.unit.constant((how, outcome)), amount)


def close_roll(frame: Frame, roll: Event) -> None:
    if frame.unit.told:
        parts = (frame.names[name] for name in ("natural", "total", "outcome"))
        (worked,) = frame.out.effect(c.call("STORY.settle_roll", *parts).text)
        own = _tell(frame.bind({"sum": worked}), roll.key)
        report(frame, "close_roll", c.const(not own and "quiet" not in roll.flags))


def plain_throw(frame: Frame, throw: t.Throw | None = None) -> None:
    if not frame.unit.told:
        return
    if throw and isinstance(throw.die, t.Read):
        report(frame, "plain_throw", values.value(frame, throw.die.who), c.TRUE)
    else:
        report(frame, "plain_throw", frame.doer, c.FALSE)


@contextmanager
def recounting(frame: Frame, store: Store, who: Code) -> Iterator[None]:
    """Tell of a change that is made inside, and that is not a gain or a loss to any rule."""
    if not frame.unit.told or store.type is not t.Type.NUMBER or store.flags & {"quiet", "keyed"}:
        yield
        return
    cell = frame.peek(creatures.row_of(frame, store, who), state.stored(store.key))
    (old,) = frame.out.effect(cell.text)
    yield
    report(frame, "recount", frame.unit.constant(store), who, old, cell)


def field_changed(frame: Frame, field: t.Local, old: Code, new: Code) -> None:
    if frame.unit.told:
        report(frame, "change_field", frame.unit.constant(field), old, new)


def cancelled(frame: Frame, name: str) -> None:
    if frame.unit.told:
        report(frame, "cancel", frame.unit.constant(name), frame.names.get("actor", c.NOBODY))


def linked(frame: Frame, store: Store, who: Code, value: Code) -> None:
    if frame.unit.told and "quiet" not in store.flags:
        report(frame, "link", frame.unit.constant(store), who, value)


def counted(frame: Frame, name: str, store: Store, who: Code, amount: Code, now: Code) -> None:
    if frame.unit.told:
        signed = amount if name.startswith("gain") else c.subtract(c.ZERO, amount)
        report(frame, "open_count", frame.unit.constant(store), who, signed, now)
        report(
            frame, "close_change", c.const(not _tell(frame, name) and "quiet" not in store.flags)
        )


def held(frame: Frame, name: str, trait: str, who: Code) -> None:
    if frame.unit.told:
        gained = name.startswith("gain")
        report(frame, "open_holding", frame.unit.constant(trait), who, c.const(gained))
        quiet = _tell(frame, name) or "quiet" in frame.unit.ruleset.bundles[trait].flags
        # Nobody cares what wears off the fallen.
        matters = c.TRUE if gained else creatures.standing(frame, who)
        report(frame, "close_change", c.FALSE if quiet else matters)
