"""From the live state between two steps to a `Moment`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from attrs import evolve

from houserule.dsl.model import dice
from houserule.dsl.model.declarations import VISITOR, Store
from houserule.dsl.model.terms import SYMBOLS, Facet, Type, Wait
from houserule.interpreter import state
from houserule.interpreter.campaign import waits
from houserule.interpreter.campaign.live_state import FLED, PLAYED, LiveState
from houserule.interpreter.campaign.saved import (
    FULL,
    OTHER_KEY,
    Counts,
    Moment,
    SavedCreature,
    Shape,
    Timer,
    Values,
    WaitingBody,
)
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import read_store
from houserule.interpreter.session.results import held_by
from houserule.interpreter.state import Column, Sheet, tables
from houserule.interpreter.state.sheets import copies, sheet_of
from houserule.interpreter.state.timers import lengths


def record(live: LiveState) -> Moment:
    program, clock = live.program, live.program.clock
    fight = live.fight and evolve(
        live.fight,
        round=clock[state.ROUND],
        slot=clock[state.SLOT],
        reorder=bool(clock[state.UNSORTED]),
    )
    sides = [_counts(live, row, {}) for row in program.sides]
    while sides and sides[-1] == Counts():
        sides.pop()
    return Moment(
        tuple(_saved_creature(live, row) for row in program.rows[1:]),
        tuple(sides),
        _counts(live, program.game, {}),
        fight,
        live.dice,
        live.enemies_played,
        live.style,
        live.enemies_first,
        dict(live.pack(program.game)),
        tuple(_waiting_body(live, *each) for each in waits.queued(live, fight)),
    )


def written(live: LiveState, type: Type, cell: Any) -> object:
    """A cell as it is saved and shown."""
    if type is Type.CREATURE:
        return live.name(live.program.rows[cell]) if cell else None
    if type in SYMBOLS:
        return live.program.symbols.name(cell)
    if type is Type.DIE:
        return f"d{cell}"
    if type is Type.DICE:
        count, sides, bonus = dice.unpacked(cell)
        # Rules can read either part of dice that have none to throw.
        is_odd = bool(count) != bool(sides)
        return f"{count}d{sides}{bonus:+}" if is_odd else dice.written(cell)
    return bool(cell) if type is Type.YES_NO else int(cell)


def entries(live: LiveState, store: Store, cell: tuple[int, ...]) -> dict[str, int]:
    """What is in a counter with keys."""
    return dict(sorted((key_name(live, store, key), value) for key, value in tables.pairs(cell)))


def key_name(live: LiveState, store: Store, key: int) -> str:
    type, which = tables.decode_key(key)
    is_usual = tables.key_class(type) == tables.key_class(live.glossary.key_type(store.key))
    prefix = "" if is_usual else OTHER_KEY.format(type.name.lower())
    return f"{prefix}{written(live, type, which)}"


def timers(live: LiveState, row: Row) -> Iterator[Timer]:
    for column, cell in sorted(live.program.sheet(row).items()):
        if column[0] != "timer":
            continue
        _, trait, event, phase = column[:4]
        whose = None
        if state.is_anothers(column):
            whose = str(written(live, Type.CREATURE, live.get(row, state.clock(trait))) or "")
        for left in lengths(cell):
            yield Timer(f"{phase} {event}", "" if trait == VISITOR else trait, left, whose)


def _waiting_body(live: LiveState, wait: Wait, cells: Mapping[str, int]) -> WaitingBody:
    kept = {name: written(live, term.type, cells[name]) for name, term in wait.kept}
    return WaitingBody(wait.event, live.glossary.waits[wait.key], kept)


def _counts(live: LiveState, row: Row, start: Sheet) -> Counts:
    ruleset, glossary = live.ruleset, live.glossary
    held = held_by(live.session, row) if start else set()
    values: Values = {}
    for store in (store for store in ruleset.stores.values() if store.is_stored):
        column = state.stored(store.key)
        cell = live.get(row, column)
        if store.is_pool and start and not ruleset.is_game_rule(store.owner):
            if cell != read_store(live.program, store.key, row, Facet.MAX):
                values[store.key] = cell
            elif store.owner in ("", *held):
                values[store.key] = FULL
        elif cell != start.get(column, state.blank(ruleset, column)):
            keyed = "keyed" in store.flags
            values[store.key] = (
                entries(live, store, cell) if keyed else written(live, store.type, cell)
            )
    used = {name: live.get(row, state.used(key)) for key, name in glossary.limits.items()}
    holding = (name for key, name in glossary.whens.items() if live.get(row, state.was_true(key)))
    return Counts(values, {name: times for name, times in used.items() if times}, tuple(holding))


def _saved_creature(live: LiveState, row: Row) -> SavedCreature:
    program, ruleset, kind = live.program, live.ruleset, live.roster.kind(row)
    start = sheet_of(ruleset, program.symbols, kind, with_picks=False)
    counts, sheet = _counts(live, row, start), program.sheet(row)
    shape = _shape(live, kind, lambda column: sheet.get(column, state.blank(ruleset, column)))
    ages = sorted((cell, column[1]) for column, cell in sheet.items() if column[0] == "recency")
    sources: dict[str, str] = {}
    rolls: dict[str, Values] = {}
    for (sort, *names), cell in sorted(sheet.items()):
        if sort == "source":
            sources[names[0]] = str(written(live, Type.CREATURE, cell))
        elif sort == "latest":
            roll, part = names
            type = live.glossary.part_type(roll, part)
            rolls.setdefault(roll, {})[part] = written(live, type, cell)
    rank = tuple(int(live.get(row, column)) for column in state.ranks(ruleset))
    return SavedCreature(
        name=live.name(row),
        kind=kind,
        side=live.get(row, state.SIDE),
        home=live.get(row, state.HOME),
        played=bool(live.get(row, PLAYED)),
        traits=shape.traits,
        lost=shape.lost,
        values=counts.values,
        bases=shape.bases,
        used=counts.used,
        holding=counts.holding,
        timers=tuple(timers(live, row)),
        sources=sources,
        rolls=rolls,
        rank=rank if any(rank) else (),
        slot=live.get(row, state.PLACE),
        newcomer=bool(live.get(row, state.NEWCOMER)),
        gone=bool(live.get(row, state.GONE)),
        fled=bool(live.get(row, FLED)),
        gained=tuple(name for _, name in ages),
        former=_former(live, sheet),
        things=dict(live.pack(row).things),
        purse=dict(live.pack(row).purse),
        first=bool(live.get(row, state.FIRST)),
    )


def _shape(live: LiveState, kind: str, cell_in: Callable[[Column], Any]) -> Shape:
    """How its traits and bases differ from those of a new one of its kind."""
    ruleset = live.ruleset
    start = sheet_of(ruleset, live.program.symbols, kind, with_picks=False)
    more = {name: cell_in(state.holds(name)) - copies(start, name) for name in ruleset.bundles}
    bases: Values = {}
    for store in (store for store in ruleset.stores.values() if store.is_derived):
        column = state.base(store.key)
        cell = cell_in(column)
        if cell not in (start.get(column, state.blank(ruleset, column)), state.BY_FORMULA):
            bases[store.key] = written(live, store.type, cell)
    return Shape(
        kind,
        tuple(name for name, count in more.items() for _ in range(count)),
        tuple(name for name, count in more.items() for _ in range(-count)),
        bases,
    )


def _former(live: LiveState, sheet: Sheet) -> Shape | None:
    def cell_in(column: Column) -> Any:
        return sheet.get(state.former(column), 0)

    if not cell_in(state.KIND):
        return None
    cuts = {pool.key: cell_in(state.stored(pool.key)) for pool in live.program.reachable.pools()}
    shape = _shape(live, live.program.symbols.name(cell_in(state.KIND)), cell_in)
    return evolve(shape, cut={key: cut for key, cut in cuts.items() if cut})
