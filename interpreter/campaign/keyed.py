"""Pools and stats with keys. They have a number for any key, so only some keys are shown."""

from __future__ import annotations

from houserule.dsl.model.declarations import Store
from houserule.dsl.model.terms import Const, Facet, Symbol, Type
from houserule.interpreter import state
from houserule.interpreter.campaign import recording
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.stores import keeper_of
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.state import tables

_SMALL_NUMBERS = range(1, 10)


def read(live: LiveState, row: Row, store: Store, key: int, part: Facet = Facet.VALUE) -> int:
    found: int = live.program.function(entries.read_entry, store.key, part)(row, key)
    return found


def shown(live: LiveState, row: Row, store: Store, part: Facet = Facet.VALUE) -> dict[str, int]:
    """By key, for those that have a maximum; or of a stat, for those that are not 0."""
    found = {}
    for key in _likely_keys(live, row, store):
        most = read(live, row, store, key, Facet.MAX if store.is_stored else Facet.VALUE)
        if most > 0 or (most and not store.is_stored):
            found[recording.key_name(live, store, key)] = read(live, row, store, key, part)
    return found


def _likely_keys(live: LiveState, row: Row, store: Store) -> list[int]:
    """Those that the rules name, small numbers, and any that has been spent from."""
    named = live.glossary.keys.get(store.key, [])
    numbers = {each.value for each in named if isinstance(each, Const) and each.type is Type.NUMBER}
    if live.glossary.key_type(store.key) is Type.NUMBER:
        numbers.update(_SMALL_NUMBERS)
    names = sorted({each.name for each in named if isinstance(each, Symbol)})
    keys = [tables.key(number, tables.key_class(Type.NUMBER)) for number in sorted(numbers)]
    keys += (tables.key(live.program.symbols.number(n), tables.key_class(Type.TEXT)) for n in names)
    if store.is_stored:
        keys += live.get(keeper_of(live, row, store), state.stored(store.key))[::2]
    return list(dict.fromkeys(keys))
