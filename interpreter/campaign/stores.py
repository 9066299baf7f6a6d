"""Which stats, counters, pools and links a creature has, and where each is kept."""

from __future__ import annotations

from houserule.dsl.model.declarations import Store
from houserule.dsl.model.terms import Type
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter import state
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.words import by_name
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.results import held_by


def spellings(stores: list[Store]) -> dict[str, Store]:
    names = [(store.label.name, store) for store in stores]
    return by_name((*names, *((store.label.title, store) for store in stores)))


def stores_by_name(live: LiveState, numbers_only: bool = False) -> dict[str, Store]:
    stores = list(live.ruleset.stores.values())
    if numbers_only:
        stores = [
            s for s in stores if s.is_stored and s.type is Type.NUMBER and "keyed" not in s.flags
        ]
    return spellings(stores)


def stores_of(live: LiveState, row: Row) -> list[Store]:
    """Those that this creature has; or for the game's own row, those of its rules."""
    stores, ruleset = live.ruleset.stores.values(), live.ruleset
    if row is live.program.game:
        return [s for s in stores if s.is_stored and ruleset.is_game_rule(s.owner)]
    held = {"", *held_by(live.session, row)}
    return [
        s for s in stores if s.owner in held or (ruleset.is_game_rule(s.owner) and not s.is_stored)
    ]


def store_for(live: LiveState, row: Row, name: str) -> Store:
    own = spellings([*stores_of(live, row), *stores_of(live, live.program.game)])
    if name in own:
        return own[name]
    store = stores_by_name(live)[name]
    owner = live.ruleset.title(store.owner)
    raise UsageError(f"{live.name(row)} has no `{store.label.name}`, which comes with {owner}.")


def keeper_of(live: LiveState, row: Row, store: Store) -> Row:
    if live.ruleset.is_game_rule(store.owner):
        return live.program.game
    return live.program.sides[live.get(row, state.SIDE)] if "shared" in store.flags else row
