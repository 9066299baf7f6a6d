"""Moves things and money between creatures and the loot, and tells of it.

What nobody carries lies in the loot, which is the pack of the game's own row. Where a game has a
nameable trait, each thing is a copy of it, so the game's own rules say who has room.
"""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from houserule.dsl.model import terms as t
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import a, listed, quoted
from houserule.interpreter import state
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.lots import Lot
from houserule.interpreter.campaign.packs import amount, is_money, one_of
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.program import Row

_MOST_KINDS = 200


def move(
    live: LiveState,
    lot: Lot,
    giver: Row | None,
    taker: Row | None,
    is_forced: bool = False,
    deed: Callable[[], object] | None = None,
    *,
    is_new: bool = False,
) -> None:
    """A `deed` moves one copy of the nameable trait, which is otherwise just given and taken.

    With no giver, it comes from the loot as far as that has it, unless it `is_new`.
    """
    pile, trait = live.program.game, live.nameable
    may_be_loot = giver is None and taker is not pile and not is_new
    if giver is not None or may_be_loot:
        lot = _in_full(live, lot, giver or pile)
    name = lot.name
    if may_be_loot and live.pack(pile).spelling(name):
        found = live.pack(pile).count(name) if lot.is_all else lot.count
        found = min(found, live.pack(pile).count(name))
        move(live, evolve(lot, count=found), pile, taker, is_forced, deed)
        if found < lot.count:
            move(live, Lot(name, lot.count - found), None, taker, is_forced, deed, is_new=True)
        return
    if giver is taker:
        raise UsageError("That is where it is already.")
    count = available(live, lot, giver)
    lot = evolve(lot, count=count)
    if giver is not None and count == 1 and live.pack(giver).count(name) > 1:
        name = one_of(live.pack(giver).spelling(name) or name)
        lot = Lot(name, article=a(name).removesuffix(name))
    was_light = giver is not None and live.pack(giver).is_light(name)
    is_light = is_money(name) or is_forced or (was_light and giver is not pile) or not trait
    if taker is not None and live.pack(taker).spelling(name):
        is_light = live.pack(taker).is_light(name)
    if giver is not None:
        live.pack(giver).remove(name, count)
    loser = giver if giver is not pile and not was_light else None
    gainer = taker if taker is not pile and not is_light else None
    if trait and (loser or gainer):
        is_whole = (loser or giver in (None, pile)) and (gainer or taker is None)
        _move_copies(live, lot, loser, gainer, deed if is_whole else None)
    if taker is not None:
        pack = live.pack(taker)
        pack.add(name, count, is_light or (taker is pile and is_money(name)))
        if pack.count(name) > limits.NUMBER or len([*pack]) > _MOST_KINDS:
            raise UsageError("That is more than one place can hold.")
    live.say(_told(live, lot, giver, taker), "loot")


def _in_full(live: LiveState, lot: Lot, holder: Row) -> Lot:
    pack = live.pack(holder)
    found = [] if lot.is_quoted or pack.spelling(lot.name) else pack.fitting(lot.name)
    if len(found) > 1:
        raise UsageError(f"Say which one: {quoted(found, 'or')}.")
    if not found:
        return lot
    name = one_of(found[0]) if pack.count(found[0]) > 1 else found[0]
    return evolve(lot, name=name, article="the " * bool(lot.article))


def available(live: LiveState, lot: Lot, giver: Row | None) -> int:
    if giver is None:
        if lot.is_all:
            raise UsageError(f"The loot has no {lot.name}. Say how many.")
        return lot.count
    there, who = live.pack(giver).count(lot.name), _holder(live, giver)
    if not there:
        has = listed(live.pack(giver).in_words())
        raise UsageError(f"{who} has no {lot.name}." + f" There is {has}." * bool(has))
    if there < lot.count:
        known = live.pack(giver).spelling(lot.name) or lot.name
        raise UsageError(f"{who} has only {'one ' * (there == 1)}{amount(there, known)}.")
    return there if lot.is_all else lot.count


def _move_copies(
    live: LiveState,
    lot: Lot,
    loser: Row | None,
    gainer: Row | None,
    deed: Callable[[], object] | None,
) -> None:
    trait, events = live.nameable, live.session.story.events
    changes = [(row, change) for row, change in ((gainer, 1), (loser, -1)) if row]
    if lot.count > limits.COPIES:
        raise UsageError("That is too many to count one by one. End the line with `anyway`.")
    for done in range(lot.count):
        told, before = len(events), [live.get(row, state.holds(trait)) for row, _ in changes]
        if deed:
            deed()
        for row, change in () if deed else changes:
            key = (entries.give, (trait, t.NOBODY)) if change > 0 else (entries.take, (trait,))
            live.carry_out(*key, row)
        for (row, change), old in zip(changes, before, strict=True):
            if live.get(row, state.holds(trait)) != max(0, old + change):
                why = " ".join(e.text for e in events[told:] if e.kind in ("void", "cancel"))
                raise UsageError(_no_room(live, lot, row, done, why) if change > 0 else why)
        events[told:] = [each for each in events[told:] if each.name != trait]


def _no_room(live: LiveState, lot: Lot, row: Row, done: int, why: str) -> str:
    room = f"room for only {done} of" if done else "no room for"
    return (
        f"{live.name(row)} has {room} {amount(lot.count, lot.name)}. {why} For what takes no room,"
        f" say: give {amount(lot.count, lot.name)} to {live.key(row)} anyway"
    )


def _holder(live: LiveState, row: Row) -> str:
    return "The loot" if row is live.program.game else live.name(row)


def _told(live: LiveState, lot: Lot, giver: Row | None, taker: Row | None) -> str:
    pile, what = live.program.game, amount(lot.count, lot.name)
    what = lot.article * (what == lot.name) + what
    who = giver if taker is None or (taker is pile and giver) else taker
    assert who is not None
    if taker is None:
        text = f"{_holder(live, who)} gives up {what}"
    elif taker is pile:
        text = f"{live.name(who)} puts {what} with the loot" if giver else f"The party finds {what}"
    else:
        source = "" if giver is None else " from the loot" if giver is pile else ""
        source = f" from {live.name(giver)}" if giver and giver is not pile else source
        text = f"{live.name(who)} gets {what}{source}"
    now = live.pack(who).count(lot.name)
    is_news = now != (lot.count if who is taker else 0)
    return text + f", and has {now:,}" * is_news + "."


def gather(live: LiveState, row: Row) -> None:
    """All that it has goes into the loot."""
    for name, count in [*live.pack(row)]:
        live.pack(row).remove(name, count)
        live.pack(live.program.game).add(name, count, is_money(name) or not live.nameable)
        live.say(f"{live.name(row)} leaves {amount(count, name)} for the loot.", "loot")
