"""`set`: any stat, counter, pool or link of a creature, a side or the game."""

from __future__ import annotations

from houserule.dsl.model import dice
from houserule.dsl.model.declarations import Store
from houserule.dsl.model.terms import Facet, Type
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import spaced, suggest
from houserule.interpreter import state
from houserule.interpreter.campaign import keyed, traits
from houserule.interpreter.campaign.actions import actions_by_name
from houserule.interpreter.campaign.live_state import ENEMIES, PARTY, LiveState
from houserule.interpreter.campaign.prompter import Prompter
from houserule.interpreter.campaign.stores import (
    keeper_of,
    spellings,
    store_for,
    stores_by_name,
    stores_of,
)
from houserule.interpreter.campaign.words import Words, number_in
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import evaluate, read_store
from houserule.interpreter.state import tables

_FORM = "set NAME VALUE to NUMBER"
_NOTHING = ("none", "nobody", "nothing")


def without_anyway(words: Words) -> tuple[Words, bool]:
    text, _, last = words.rest.rpartition(" ")
    return (Words(text), True) if last.lower() == "anyway" else (words, False)


def set_value(prompter: Prompter, words: Words) -> None:
    live, game = prompter.live, prompter.live.program.game
    words, is_forced = without_anyway(words)
    rows = live.find_all(words)
    is_games = words.copy().take(spellings(stores_of(live, game))) is not None
    if not rows and (words.skip("game") or is_games):
        rows = [game]
    if not rows:
        raise live.nobody_called(words, _FORM)
    table = stores_by_name(live)
    if "side" not in table and words.skip("side"):
        _set_side(live, rows, words)
        return
    is_max = not words.copy().take(table) and words.skip("max", "maximum")
    name = words.take({name: name for name in table})
    if name is None:
        names = [store.label.name for store in stores_of(live, rows[0])]
        hint = suggest(words.first.lower(), names, "values")
        start = f"There is no value called `{words.first}`." if words else "Say which value."
        raise UsageError(f"{start} {hint}".strip())
    is_max = words.skip("max", "maximum") or is_max
    for row in rows:
        _set(live, row, store_for(live, row, name), is_max, words.copy(), is_forced)


def _set(
    live: LiveState, row: Row, store: Store, is_max: bool, words: Words, is_forced: bool
) -> None:
    if store.is_keyed and store.is_derived and (is_max or not store.is_stored):
        what = f"The maximum of `{store.label.name}`" if is_max else f"`{store.label.name}`"
        raise UsageError(
            f"{what} is worked out for each key. To change it, `give` a trait that does."
        )
    if is_max and not store.is_pool:
        raise UsageError(f"`{store.label.name}` has no maximum to set. Only a pool has one.")
    if "keyed" in store.flags:
        _set_entry(live, row, store, words)
        return
    is_change = not words.skip("to") and _is_change(live, row, store, words.first)
    if is_change and store.type is Type.NUMBER and store.is_stored and not is_max:
        amount = _cell(live, store.type, words, store.label.name)
        words.finish(_FORM)
        shift(live, row, store, amount, is_forced)
        return
    if store.is_pool and not is_max and words.skip("full"):
        value = read_store(live.program, store.key, row, Facet.MAX)
    else:
        value = _cell(live, store.type, words, store.label.name)
    words.finish(_FORM)
    if is_change:
        # Packed dice add up, so long as one of the two is only a bonus.
        part = Facet.BASE if store.is_derived else Facet.VALUE
        value += read_store(live.program, store.key, row, part)
    if store.type is Type.DICE and not dice.fits(*dice.unpacked(value)):
        raise UsageError(f"The bonus of dice can be at most {limits.DICE_BONUS:,}, up or down.")
    if store.is_stored and not is_max:
        _write(live, row, store, value, is_forced)
        return
    live.put(row, state.base(store.key), value)
    live.changed(row)
    text = f"{_whose(live, row, store)}{' maximum' * is_max}: {_shown(live, store, value)}"
    now = read_store(live.program, store.key, row, Facet.MAX if is_max else Facet.VALUE)
    if store.type is not Type.CREATURE and now != value:
        text += f", which the rules make {_shown(live, store, now)} just now"
    live.say(f"{text}.")


def _is_change(live: LiveState, row: Row, store: Store, word: str) -> bool:
    """`+2` is two more. So is `-2` two less, unless it could be the value itself."""
    least = evaluate(live.program, store.least, row) if store.least else None
    may_be_negative = not store.is_stored if least is None else least < 0
    if store.type is Type.DICE:
        return word.startswith(("+", "-")) and "d" not in word.lower()
    return store.type is Type.NUMBER and word.startswith("+" if may_be_negative else ("+", "-"))


def shift(live: LiveState, row: Row, store: Store, amount: int, is_forced: bool) -> None:
    least, most = _bounds(live, row, store)
    now = live.get(keeper_of(live, row, store), state.stored(store.key))
    _write(live, row, store, min(max(now + amount, least), most), is_forced)


def _write(live: LiveState, row: Row, store: Store, value: int, is_forced: bool) -> None:
    if store.type is Type.NUMBER:
        _check_bounds(live, row, store, value)
    keeper, column = keeper_of(live, row, store), state.stored(store.key)
    told = len(live.session.story.events)
    if is_forced or store.type is not Type.NUMBER:
        live.put(keeper, column, value)
        live.changed(row if row[0] else live.program.nobody)
    else:
        live.carry_out(entries.set_counter, (store,), row, value)
    now = live.get(keeper, column)
    text = f"{_whose(live, row, store)}: {_shown(live, store, now)}."
    if now != value:
        live.say(f"{text} The rules changed that. To overrule them, add `anyway`.")
    elif is_forced or len(live.session.story.events) == told:
        live.say(text)


def _set_entry(live: LiveState, row: Row, store: Store, words: Words) -> None:
    name, type = store.label.name, live.glossary.key_type(store.key)
    keeper, column = keeper_of(live, row, store), state.stored(store.key)
    text, _, last = words.rest.replace("=", " ").replace(")", " ").rstrip().rpartition(" ")
    is_full, is_exact = (
        store.is_derived and last.lower() == "full",
        f" {text}".rstrip().endswith(" to"),
    )
    which, value = Words(f" {text}".rstrip().removesuffix(" to")), number_in(last)
    if is_full and not which:
        live.put(keeper, column, ())
        live.changed(row if row[0] else live.program.nobody)
        live.say(f"{_whose(live, row, store)}: full.")
        return
    if not which or (value is None and not is_full):
        raise UsageError(
            f"`{name}` has a number for each key. The form is: set NAME {name}(KEY) to 1"
        )
    shown = which.rest.strip()
    key = tables.key(_cell(live, type, which, f"A key of {name}"), tables.key_class(type))
    if store.is_derived:
        most = max(0, keyed.read(live, row, store, key, Facet.MAX))
        value = most if value is None else value
        if last[0] in "+-" and not is_exact:
            value = min(max(keyed.read(live, row, store, key) + value, 0), most)
        if not 0 <= value <= most:
            raise UsageError(f"{_whose(live, row, store)} for {shown} can be from 0 to {most}.")
        # An entry is left out while it is full, so that it follows its maximum.
        start, cell = limits.NUMBER, limits.NUMBER if value == most else value
    else:
        assert value is not None
        _check_bounds(live, row, store, value)
        start, cell = evaluate(live.program, store.base, row), value
    live.put(keeper, column, tables.with_entry(live.get(keeper, column), key, cell, start))
    live.changed(row if row[0] else live.program.nobody)
    live.say(f"{_whose(live, row, store)} for {shown}: {value}.")


def _set_side(live: LiveState, rows: list[Row], words: Words) -> None:
    words.skip("to")
    side = _cell(live, Type.SIDE, words, "side")
    words.finish("set NAME side to party")
    for row in rows:
        if live.get(row, state.SIDE) == side:
            live.say(f"{live.name(row)} is on that side already.")
        live.carry_out(entries.set_side, (), row, side)


def _whose(live: LiveState, row: Row, store: Store) -> str:
    title = store.label.title
    is_games = store.is_stored and live.ruleset.is_game_rule(store.owner)
    return title if is_games else f"{live.name(row)}'s {title.lower()}"


def _shown(live: LiveState, store: Store, cell: int) -> str:
    value = live.program.rows[cell] if store.type is Type.CREATURE else cell
    return live.roster.show(store.type, value)


def _bounds(live: LiveState, row: Row, store: Store) -> tuple[int, int]:
    if store.is_derived:
        return 0, read_store(live.program, store.key, row, Facet.MAX)
    least = evaluate(live.program, store.least, row) if store.least else 0
    return least, evaluate(live.program, store.most, row) if store.most else limits.NUMBER


def _check_bounds(live: LiveState, row: Row, store: Store, value: int) -> None:
    least, most = _bounds(live, row, store)
    if not least <= value <= most:
        span = f"from {least} to {most}" if most < limits.NUMBER else f"{least} or more"
        more = f" For more, first: set {live.key(row)} {store.label.name} max to {value}"
        hint = more if store.is_derived and value > most else ""
        raise UsageError(f"{_whose(live, row, store)} can be {span}.{hint}")


def _cell(live: LiveState, type: Type, words: Words, what: str) -> int:
    typed, program, found = words.rest, live.program, None
    if type is Type.NUMBER:
        found = words.number()
    elif type is Type.DIE:
        sides = number_in(words.pop().lower().removeprefix("1d").removeprefix("d"))
        found = sides if sides and 0 < sides <= limits.DIE_SIDES else None
    elif type is Type.DICE:
        found = dice.read(words.pop_all())
    elif type is Type.YES_NO:
        found = words.take({"yes": 1, "no": 0})
    elif type is Type.SIDE:
        found = words.take({"party": PARTY, "enemies": ENEMIES})
        found = live.get(live.one(words, _FORM), state.SIDE) if found is None else found
        program.sides.extend(program.row_for({}) for _ in range(len(program.sides), found + 1))
    elif words.skip(*_NOTHING):
        found = 0
    elif type is Type.CREATURE:
        found = live.one(words, _FORM)[0]
    elif type is Type.ACTION:
        action = words.take(actions_by_name(live))
        found = program.symbols.number(action.key) if action else None
    elif type is Type.KIND:
        found = program.symbols.number(words.take(live.titled(live.kinds())) or "") or None
    elif type is Type.TRAIT:
        if trait := traits.with_values(live, words) or words.take(traits.traits_by_name(live)):
            traits.check_whole(live, trait)
            found = program.symbols.number(trait)
    elif type is Type.TAG:
        found = program.symbols.number(words.take(live.titled(live.ruleset.tags)) or "") or None
    elif words:
        found = program.symbols.number(words.pop_all().lower())
    if found is None:
        given = f"`{typed}` is not one" if typed else "none is given"
        hint = suggest(typed.lower(), live.ruleset.tags, "tags") if type is Type.TAG else ""
        wanted = "dice, such as 2d6+1" if type is Type.DICE else type.value
        raise UsageError(f"`{spaced(what)}` takes {wanted}, and {given}. {hint}".strip())
    return found
