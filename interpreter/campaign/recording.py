"""From the live state between two steps to a `Moment`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import evolve

from houserule.dsl.model.declarations import VISITOR, Store
from houserule.dsl.model.terms import SYMBOLS, Facet, Type
from houserule.interpreter import state
from houserule.interpreter.campaign.saved import (
    FULL,
    OTHER_KEY,
    Being,
    Ledger,
    Moment,
    Timer,
    Values,
)
from houserule.interpreter.campaign.stage import FLED, PLAYED, Stage
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import read_store
from houserule.interpreter.session.results import held_by
from houserule.interpreter.state import Sheet, tables
from houserule.interpreter.state.sheets import copies, sheet_of
from houserule.interpreter.state.timers import lengths


def record(stage: Stage) -> Moment:
    program, clock = stage.program, stage.program.clock
    fight = stage.fight and evolve(
        stage.fight,
        round=clock[state.ROUND],
        slot=clock[state.SLOT],
        reorder=bool(clock[state.UNSORTED]),
    )
    sides = [_ledger(stage, row, {}) for row in program.sides]
    while sides and sides[-1] == Ledger():
        sides.pop()
    return Moment(
        tuple(_being(stage, row) for row in program.rows[1:]),
        tuple(sides),
        _ledger(stage, program.game, {}),
        fight,
        stage.cup,
        stage.enemies_played,
    )


def written(stage: Stage, type: Type, cell: Any) -> object:
    """A cell as it is saved and shown."""
    if type is Type.CREATURE:
        return stage.name(stage.program.rows[cell]) if cell else None
    if type in SYMBOLS:
        return stage.program.symbols.name(cell)
    if type is Type.DIE:
        return f"d{cell}"
    return bool(cell) if type is Type.YES_NO else int(cell)


def entries(stage: Stage, store: Store, cell: tuple[int, ...]) -> dict[str, int]:
    """What is in a counter with keys."""
    usual, found = stage.glossary.key_type(store.key), {}
    for key, value in tables.pairs(cell):
        type, which = tables.decode_key(key)
        is_usual = tables.key_class(type) == tables.key_class(usual)
        prefix = "" if is_usual else OTHER_KEY.format(type.name.lower())
        found[f"{prefix}{written(stage, type, which)}"] = value
    return dict(sorted(found.items()))


def timers(stage: Stage, row: Row) -> Iterator[Timer]:
    for column, cell in sorted(stage.program.sheet(row).items()):
        if column[0] != "timer":
            continue
        _, trait, event, phase = column
        for left in lengths(cell):
            yield Timer(f"{phase} {event}", "" if trait == VISITOR else trait, left)


def _ledger(stage: Stage, row: Row, start: Sheet) -> Ledger:
    ruleset, glossary = stage.ruleset, stage.glossary
    held = held_by(stage.session, row) if start else set()
    values: Values = {}
    for store in (store for store in ruleset.stores.values() if store.is_stored):
        column = state.stored(store.key)
        cell = stage.get(row, column)
        if store.is_derived and start and not ruleset.is_game_rule(store.owner):
            if cell != read_store(stage.program, store.key, row, Facet.MAX):
                values[store.key] = cell
            elif store.owner in ("", *held):
                values[store.key] = FULL
        elif cell != start.get(column, state.blank(ruleset, column)):
            keyed = "keyed" in store.flags
            values[store.key] = (
                entries(stage, store, cell) if keyed else written(stage, store.type, cell)
            )
    used = {name: stage.get(row, state.used(key)) for key, name in glossary.limits.items()}
    holding = (name for key, name in glossary.whens.items() if stage.get(row, state.was_true(key)))
    return Ledger(values, {name: times for name, times in used.items() if times}, tuple(holding))


def _being(stage: Stage, row: Row) -> Being:
    program, ruleset, kind = stage.program, stage.ruleset, stage.roster.kind(row)
    start = sheet_of(ruleset, program.symbols, kind, with_picks=False)
    ledger, sheet = _ledger(stage, row, start), program.sheet(row)
    gained = {name: copies(sheet, name) - copies(start, name) for name in ruleset.bundles}
    bases: Values = {}
    for store in (store for store in ruleset.stores.values() if store.is_derived):
        column = state.base(store.key)
        cell = stage.get(row, column)
        if cell not in (start.get(column, state.blank(ruleset, column)), state.BY_FORMULA):
            bases[store.key] = written(stage, store.type, cell)
    sources: dict[str, str] = {}
    rolls: dict[str, Values] = {}
    for (sort, *names), cell in sorted(sheet.items()):
        if sort == "source":
            sources[names[0]] = str(written(stage, Type.CREATURE, cell))
        elif sort == "latest":
            roll, part = names
            type = stage.glossary.part_type(roll, part)
            rolls.setdefault(roll, {})[part] = written(stage, type, cell)
    rank = tuple(int(stage.get(row, column)) for column in state.ranks(ruleset))
    return Being(
        name=stage.name(row),
        kind=kind,
        side=stage.get(row, state.SIDE),
        home=stage.get(row, state.HOME),
        played=bool(stage.get(row, PLAYED)),
        traits=tuple(name for name, more in gained.items() for _ in range(more)),
        lost=tuple(name for name, more in gained.items() for _ in range(-more)),
        values=ledger.values,
        bases=bases,
        used=ledger.used,
        holding=ledger.holding,
        timers=tuple(timers(stage, row)),
        sources=sources,
        rolls=rolls,
        rank=rank if any(rank) else (),
        slot=stage.get(row, state.PLACE),
        newcomer=bool(stage.get(row, state.NEWCOMER)),
        gone=bool(stage.get(row, state.GONE)),
        fled=bool(stage.get(row, FLED)),
    )
