"""From a `Moment` to the live state, under rules that may have been edited since.

What a player would miss (a kind, a trait, a value) must still be in the rules. Bookkeeping for a
rule that is gone (its uses, its last roll) goes with it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator

from houserule.dsl.model import dice
from houserule.dsl.model.declarations import VISITOR, Store
from houserule.dsl.model.terms import SYMBOLS, Facet, Type
from houserule.dsl.text import limits
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import closest, counted
from houserule.interpreter import state
from houserule.interpreter.campaign import waits
from houserule.interpreter.campaign.live_state import FLED, PLAYED, LiveState
from houserule.interpreter.campaign.packs import Pack, is_money
from houserule.interpreter.campaign.saved import (
    FULL,
    OTHER_KEY,
    Counts,
    Moment,
    SavedCreature,
    Shape,
    Values,
)
from houserule.interpreter.campaign.words import number_in
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import read_store
from houserule.interpreter.state import Cell, Scene, Sheet, tables
from houserule.interpreter.state.sheets import copies, hold, sheet_of
from houserule.interpreter.state.timers import started, timers_of


class MisfitError(UsageError):
    """A moment that these rules cannot hold, with a line for each thing that does not fit."""

    def __init__(self, faults: Iterable[str]) -> None:
        super().__init__("\n".join(f"  {fault}" for fault in dict.fromkeys(faults)))


def restore(live: LiveState, moment: Moment) -> None:
    live.session.load(_Reader(live, moment).scene())
    live.dice, live.fight, live.enemies_played = moment.dice, moment.fight, moment.enemies_played
    live.style, live.enemies_first = moment.style, moment.enemies_first
    live.packs = {0: Pack()}
    for name, count in moment.loot.items():
        live.packs[0].add(name, count, is_light=is_money(name) or not live.nameable)
    for row, creature in zip(live.program.rows[1:], moment.creatures, strict=True):
        _fit_pools(live, row, creature)
        live.packs[row[0]] = Pack(dict(creature.things), dict(creature.purse))
    live.follow_style()


def _fit_pools(live: LiveState, row: Row, creature: SavedCreature) -> None:
    for pool in live.program.reachable.pools():
        most, kept = (
            read_store(live.program, pool.key, row, Facet.MAX),
            creature.values.get(pool.key),
        )
        now = min(kept, most) if isinstance(kept, int) else most
        live.put(row, state.stored(pool.key), max(0, now))


def _dice_in(text: str) -> int | None:
    """Also dice without sides, which are what nobody has."""
    if sideless := re.fullmatch(r"([0-9]{1,3})d0([-+][0-9]{1,6})?", text):
        return dice.packed(int(sideless[1]), 0, int(sideless[2] or 0))
    return dice.read(text)


class _Reader:
    def __init__(self, live: LiveState, moment: Moment) -> None:
        self._live, self._moment, self._ruleset = live, moment, live.ruleset
        self._symbols, self._reachable = live.program.symbols, live.program.reachable
        self._numbers = {creature.name: n for n, creature in enumerate(moment.creatures, 1)}
        self._faults: list[str] = []

    def scene(self) -> Scene:
        moment, fight = self._moment, self._moment.fight
        names = [creature.name for creature in moment.creatures]
        self._faults += (
            f"{counted(times, 'creature')} are called {name}."
            for name, times in Counter(names).items()
            if times > 1
        )
        self._check("The number of creatures", sum(not b.gone for b in moment.creatures))
        self._check("The number of dice rolled", moment.dice.rolled, 2**62)
        packs = (moment.loot, *(p for b in moment.creatures for p in (b.things, b.purse)))
        self._faults += (
            f"There cannot be {count} of a thing called `{name}`."
            for pack in packs
            for name, count in pack.items()
            if not (0 < count <= limits.NUMBER and name.strip())
        )
        creatures = [self._creature(creature) for creature in moment.creatures]
        sides = [self._counts("A side", counts) for counts in moment.sides]
        game, clock = self._counts("The game", moment.game), state.new_clock()
        if fight and fight.phase != "opening":
            self._check("The round", fight.round, limits.ROUNDS)
            self._check("The slot", fight.slot, limits.NUMBER)
            clock = [fight.round, fight.slot, state.FIGHTING, state.NO_WINNER, int(fight.reorder)]
        game |= waits.sheet_for(self._live, fight, self._waiting())
        if self._faults:
            raise MisfitError(self._faults)
        last = max((max(creature.side, creature.home) for creature in moment.creatures), default=0)
        sides += ({} for _ in range(len(sides), last + 1))
        return Scene(self._symbols, creatures, names, sides, game, clock)

    def _waiting(self) -> Iterator[waits.Queued]:
        names, every = self._live.glossary.waits, self._reachable.waits.values()
        known = {(wait.event, names[wait.key]): wait for each in every for wait in each}
        for body in self._moment.waiting:
            if (wait := known.get((body.event, body.rule))) is None:
                continue
            cells = {}
            for name, term in wait.kept:
                cell = self._cell(term.type, body.kept[name]) if name in body.kept else None
                if cell is None:
                    self._faults.append(
                        f"A rule of `{body.rule}` is waiting for the end of the {body.event}, and"
                        f" did not keep `{name}` as {term.type.value}, which it now needs."
                    )
                cells[name] = cell or 0
            yield wait, cells

    def _check(self, what: str, number: int, most: int = limits.CREATURES) -> int:
        if not 0 <= number <= most:
            self._faults.append(f"{what} is {number}, and must be from 0 to {most:,}.")
        return min(max(number, 0), most)

    def _missing(self, who: str, what: str, name: str, known: Iterable[str]) -> None:
        likely = closest(name, known)
        hint = f" (is it `{likely}` now?)" if likely else ""
        self._faults.append(f"{who} {what} `{name}`, which the rules do not have{hint}.")

    def _creature(self, creature: SavedCreature) -> Sheet:
        who, ruleset = creature.name, self._ruleset
        if creature.kind not in self._live.kinds():
            self._missing(who, "is of the kind", creature.kind, self._live.kinds())
            return {}
        sheet = sheet_of(ruleset, self._symbols, creature.kind, with_picks=False)
        self._traits(creature, sheet)
        sheet |= self._counts(who, Counts(creature.values, creature.used, creature.holding))
        sheet |= self._bases(who, creature.bases)
        sheet |= self._former(who, creature.former) if creature.former else {}
        gained = (t for t in creature.gained if t in self._reachable.aged and copies(sheet, t))
        sheet |= {state.recency(trait): place for place, trait in enumerate(gained, 1)}
        for trait, giver in creature.sources.items():
            if trait in ruleset.bundles:
                sheet[state.source(trait)] = self._numbers.get(giver, 0)
        for roll in self._reachable.remembered_rolls.intersection(creature.rolls):
            for part, value in creature.rolls[roll].items():
                if cell := self._cell(self._live.glossary.part_type(roll, part), value):
                    sheet[state.latest(roll, part)] = cell
        return sheet | {
            state.SIDE: self._check(f"{who}'s side", creature.side),
            state.HOME: self._check(f"{who}'s home", creature.home),
            state.PLACE: self._check(f"{who}'s slot", creature.slot),
            **dict(zip(state.ranks(ruleset), creature.rank, strict=False)),
            state.NEWCOMER: int(creature.newcomer),
            state.GONE: int(creature.gone),
            state.FIRST: int(creature.first),
            PLAYED: int(creature.played),
            FLED: int(creature.fled),
        }

    def _bases(self, who: str, bases: Values) -> Sheet:
        sheet: Sheet = {}
        for key, value in bases.items():
            if store := self._store(who, key, derived=True):
                sheet[state.base(key)] = self._value(who, store, value, keyed=False)
        return sheet

    def _former(self, who: str, shape: Shape) -> Sheet:
        ruleset = self._ruleset
        if shape.kind not in self._live.kinds():
            self._missing(who, "changes back into", shape.kind, self._live.kinds())
            return {}
        bases = (state.base(key) for key, store in ruleset.stores.items() if store.is_derived)
        sheet = {column: state.blank(ruleset, column) for column in bases}
        sheet |= sheet_of(ruleset, self._symbols, shape.kind, with_picks=False)
        self._hold(who, shape, sheet)
        sheet |= self._bases(who, shape.bases)
        sheet = {c: cell for c, cell in sheet.items() if c[0] in ("kind", "holds", "base")}
        for key in (pool.key for pool in self._reachable.pools() if pool.key in shape.cut):
            cut = self._check(f"What was cut from {who}'s {key}", shape.cut[key], limits.NUMBER)
            sheet[state.stored(key)] = cut
        return {state.former(column): cell for column, cell in sheet.items()}

    def _hold(self, who: str, shape: Shape | SavedCreature, sheet: Sheet) -> None:
        known = self._reachable.traits()
        for trait in shape.traits:
            if trait in known:
                hold(self._ruleset, sheet, [trait])
            else:
                self._missing(who, "has the trait", trait, known)
        for trait in (trait for trait in shape.lost if copies(sheet, trait)):
            sheet[state.holds(trait)] = copies(sheet, trait) - 1

    def _traits(self, creature: SavedCreature, sheet: Sheet) -> None:
        self._hold(creature.name, creature, sheet)
        afresh = {column: sheet.pop(column) for column in list(sheet) if column[0] == "timer"}
        for timer in creature.timers:
            trait, (phase, _, event) = timer.trait or VISITOR, timer.until.partition(" ")
            column = ("timer", trait, event, phase, *["of"] * (timer.of is not None))
            if timer.trait and not copies(sheet, trait):
                continue
            if column in timers_of(self._reachable, trait):
                left = self._check(f"A timer of {creature.name}'s", timer.left, limits.DURATION)
                sheet[column] = started(sheet.get(column, state.blank(self._ruleset, column)), left)
                if timer.of is not None:
                    sheet[state.clock(trait)] = self._numbers.get(timer.of, 0)
            else:
                # The rules give it another duration now, which starts from here.
                sheet |= {each: cell for each, cell in afresh.items() if each[1] == trait}
                giver = self._numbers.get(creature.sources.get(trait, ""), 0)
                if any(state.is_anothers(each) for each in afresh if each[1] == trait):
                    sheet[state.clock(trait)] = giver

    def _counts(self, who: str, counts: Counts) -> Sheet:
        glossary = self._live.glossary
        sheet: Sheet = {}
        for key, value in counts.values.items():
            is_open = value == FULL and (
                key not in self._ruleset.stores or self._ruleset.stores[key].type is Type.NUMBER
            )
            if not is_open and (store := self._store(who, key, derived=False)):
                sheet[state.stored(key)] = self._value(who, store, value, store.is_keyed)
        for key, name in glossary.limits.items():
            if times := counts.used.get(name):
                sheet[state.used(key)] = self._check(f"{who}'s use of {name}", times, limits.NUMBER)
        holding = (key for key, name in glossary.whens.items() if name in counts.holding)
        return sheet | {state.was_true(key): 1 for key in holding}

    def _store(self, who: str, key: str, derived: bool) -> Store | None:
        stores = self._ruleset.stores
        fitting = [k for k, s in stores.items() if (s.is_derived if derived else s.is_stored)]
        if key in fitting:
            return stores[key]
        if key in stores:
            self._faults.append(
                f"{who} has a value for `{key}`, which is now a {stores[key].label.word}."
            )
        else:
            self._missing(who, "has a value for", key, fitting)
        return None

    def _value(self, who: str, store: Store, value: object, keyed: bool) -> Cell:
        cell = self._entries(store, value) if keyed else self._cell(store.type, value)
        if cell is None:
            wanted = "a number for each key" if keyed else store.type.value
            self._faults.append(f"{who}'s `{store.key}` is `{value}`, and the rules want {wanted}.")
        return 0 if cell is None else cell

    def _entries(self, store: Store, value: object) -> Cell | None:
        if not isinstance(value, dict):
            return None
        usual, pairs = self._live.glossary.key_type(store.key), []
        prefixes = {OTHER_KEY.format(each.name.lower()): each for each in tables.KEY_TYPES}
        for written, count in value.items():
            prefix = next((each for each in prefixes if written.startswith(each)), "")
            type, text = prefixes.get(prefix, usual), written.removeprefix(prefix)
            type = Type.TEXT if type is Type.TAG else type
            if type is Type.CREATURE and text not in self._numbers:
                continue
            plain = {"True": True, "False": False}.get(text, number_in(text))
            key = self._cell(type, text if type in (*SYMBOLS, Type.CREATURE, Type.DIE) else plain)
            if not isinstance(key, int) or self._cell(Type.NUMBER, count) is None:
                return None
            pairs.append((tables.key(key, tables.key_class(type)), count))
        return tables.table_of(pairs)

    def _cell(self, type: Type, value: object) -> int | None:
        """None if the value is not of that type."""
        ruleset = self._ruleset
        match value:
            case bool():
                return int(value) if type is Type.YES_NO else None
            case str() | None if type is Type.CREATURE:
                return self._numbers.get(value or "", 0)
            case str() if type in SYMBOLS:
                homes: dict[Type, Container[str]] = {
                    Type.ACTION: ruleset.events,
                    Type.TRAIT: ruleset.bundles,
                }
                known = (homes | {Type.KIND: ruleset.bundles, Type.TAG: ruleset.tags}).get(
                    type, (value,)
                )
                return self._symbols.number(value) if not value or value in known else None
            case str() | int() if type is Type.DICE:
                return _dice_in(str(value))
            case str() if type is Type.DIE:
                sides = number_in(value.removeprefix("1d").removeprefix("d"))
                return sides if sides is not None and 0 <= sides <= limits.DIE_SIDES else None
            case int() if type is Type.SIDE:
                return value if -1 <= value <= limits.CREATURES else None
            case int() if type is Type.NUMBER:
                return value if abs(value) < 2**39 else None
        return None
