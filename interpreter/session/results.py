"""What a finished fight is reported as."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import groupby

from attrs import frozen

from houserule.dsl.model import terms as t
from houserule.interpreter import state
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import read_store
from houserule.interpreter.session.session import Session


@frozen
class Creature:
    """A creature as it is now. `values` has its numbers and dice, and each pool's "NAME.max"."""

    name: str
    kind: str
    side: int
    standing: bool
    traits: tuple[str, ...]
    values: Mapping[str, int | str]


@frozen
class FightResult:
    """`winner` is a side's number, from 0, or None for a draw. `creatures` are as they end up."""

    seed: int
    winner: int | None
    rounds: int
    events: tuple[Event, ...]
    creatures: tuple[Creature, ...]

    def story(self) -> str:
        """The fight in sentences, one paragraph to a line."""
        return story_of(self.events)


def story_of(events: Iterable[Event]) -> str:
    paragraphs = groupby(events, key=lambda event: event.paragraph)
    return "\n".join(" ".join(event.text for event in each) for _, each in paragraphs)


def creature_in(session: Session, row: Row) -> Creature:
    program, roster = session.program, session.story.roster
    sheet = program.sheet(row)
    traits = [
        name
        for name in program.reachable.traits()
        for _ in range(int(str(sheet.get(state.holds(name), 0))))
    ]
    held = held_by(session, row)
    values: dict[str, int | str] = {}
    for store in program.reachable.stores:
        if (
            store.owner in ("", *held)
            and store.type in (t.Type.NUMBER, t.Type.DIE, t.Type.DICE)
            and not store.is_keyed
        ):
            value = read_store(program, store.key, row)
            values[store.label.name] = (
                value if store.type is t.Type.NUMBER else roster.show(store.type, value)
            )
            if store.is_pool:
                values[f"{store.label.name}.max"] = read_store(program, store.key, row, t.Facet.MAX)
    standing = bool(program.standing(row))
    return Creature(
        roster.name(row),
        roster.kind(row),
        row[program.place(state.SIDE)],
        standing,
        tuple(traits),
        values,
    )


def held_by(session: Session, row: Row) -> set[str]:
    """Every bundle whose rules this creature carries."""
    program = session.program
    places = program.layout.places
    own = (column[1] for column, place in places.items() if column[0] == "holds" and row[place])
    return {each for name in own for each in program.ruleset.implied(name)}
