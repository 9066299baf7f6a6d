"""Which stats, counters, pools and links a creature has, and where each is kept."""

from __future__ import annotations

from houserule.dsl.model.declarations import Store
from houserule.dsl.model.terms import Type
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter import state
from houserule.interpreter.campaign.stage import Stage
from houserule.interpreter.campaign.words import by_name
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.results import held_by


def spellings(stores: list[Store]) -> dict[str, Store]:
    names = [(store.label.name, store) for store in stores]
    return by_name((*names, *((store.label.title, store) for store in stores)))


def stores_by_name(stage: Stage, numbers_only: bool = False) -> dict[str, Store]:
    stores = list(stage.ruleset.stores.values())
    if numbers_only:
        stores = [
            s for s in stores if s.is_stored and s.type is Type.NUMBER and "keyed" not in s.flags
        ]
    return spellings(stores)


def stores_of(stage: Stage, row: Row) -> list[Store]:
    """Those that this creature has; or for the game's own row, those of its rules."""
    stores, ruleset = stage.ruleset.stores.values(), stage.ruleset
    if row is stage.program.game:
        return [s for s in stores if s.is_stored and ruleset.is_game_rule(s.owner)]
    held = {"", *held_by(stage.session, row)}
    return [
        s for s in stores if s.owner in held or (ruleset.is_game_rule(s.owner) and not s.is_stored)
    ]


def store_for(stage: Stage, row: Row, name: str) -> Store:
    own = spellings([*stores_of(stage, row), *stores_of(stage, stage.program.game)])
    if name in own:
        return own[name]
    store = stores_by_name(stage)[name]
    owner = stage.ruleset.title(store.owner)
    raise UsageError(f"{stage.name(row)} has no `{store.label.name}`, which comes with {owner}.")


def keeper_of(stage: Stage, row: Row, store: Store) -> Row:
    if stage.ruleset.is_game_rule(store.owner):
        return stage.program.game
    return stage.program.sides[stage.get(row, state.SIDE)] if "shared" in store.flags else row
