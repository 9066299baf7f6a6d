"""What is done and used up in a fight, from a small sample of its own.

Counting would slow down the sampler and swell the solver's states, so neither does it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from houserule.dsl.model.declarations import Event, Hook, Store
from houserule.dsl.model.terms import Facet, Type
from houserule.dsl.text.diagnostics import RulesError
from houserule.dsl.text.wording import bare
from houserule.interpreter import state
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime import dice
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.runtime.loop import Fight
from houserule.interpreter.runtime.ports import stream
from houserule.interpreter.runtime.program import Program, Row
from houserule.interpreter.runtime.setup import untold_program
from houserule.interpreter.state import Cell, Scene, tables

if TYPE_CHECKING:
    from houserule.interpreter.odds.optimal import Follower

_MOST_FIGHTS, _FEWEST_FIGHTS, _MOST_USES = 200, 10, 6_000
# Of one action by one creature, so many uses are watched to see whether they change anything.
_WATCHED = 100
# Its own stream, apart from every batch of a sample.
_BATCH = 1 << 39
# What is full again so soon is not used up.
_BRIEF = ("turn", "slot", "round")
_SMALL_KEYS = range(1, 10)


class Usage(NamedTuple):
    """For each creature of the scene, by name, as means over so many fights.

    `idle` has the share of its uses of each action that changed nothing, and `limited` the names
    that have a limit or a cost.
    """

    fights: int
    uses: list[dict[str, float]]
    idle: list[dict[str, float]]
    left: list[dict[str, float]]
    limited: frozenset[str]


class _Counts:
    """The `USES` of compiled code."""

    def __init__(self, program: Program) -> None:
        layout = program.layout
        lasting = (c for c in layout.written if not state.is_transient(c) and c[0] != "latest")
        self._cells = itemgetter(0, *(layout.places[column] for column in lasting))
        self._program = program
        self.uses: Counter[tuple[int, Hook | Event]] = Counter()
        self.idle: Counter[tuple[int, Hook | Event]] = Counter()
        self.open: list[tuple[int, Hook | Event, object]] = []

    def _state(self) -> object:
        program = self._program
        return [*map(self._cells, (*program.rows, program.game, *program.sides))]

    def begin_use(self, rule: Hook | Event, who: Row) -> None:
        key = who[0], rule
        self.uses[key] += 1
        if rule.__class__ is Event:
            self.open.append((*key, self.uses[key] <= _WATCHED and self._state()))

    def end_use(self, rule: Event) -> None:
        """An action that was left by a `cancel` has no end."""
        while self.open:
            who, begun, before = self.open.pop()
            if begun is rule:
                if before and before == self._state():
                    self.idle[who, rule] += 1
                return


def usage_in(
    code: Specialised, scene: Scene, seed: int, last_round: int, follower: Follower | None = None
) -> Usage | None:
    """None if it meets a runaway, which is for the odds themselves to report."""
    program = Program(code, code.counting)
    program.load(scene)
    counts, fight, random = _Counts(program), Fight(program), stream(seed, _BATCH).random
    program.globals |= {"USES": counts, "WALK": follower, **dice.drawing_from(random)}
    restore, rows, fights = program.saved(), program.rows[1:], 0
    pools = {p: program.layout.places.get(state.stored(p.key)) for p in _pools(code)}
    cells = [(row, pool, at) for row in rows for pool, at in pools.items() if at is not None]
    ends: Counter[tuple[int, Store, Cell]] = Counter()
    try:
        with program.guarded():
            while fights < _MOST_FIGHTS and (
                fights < _FEWEST_FIGHTS or counts.uses.total() < _MOST_USES
            ):
                restore()
                counts.open.clear()
                if follower:
                    follower.begin(lambda sides: int(random() * sides) + 1)
                if fight.open() is None:
                    fight.play(last_round)
                ends.update([(row[0], pool, row[at]) for row, pool, at in cells])
                fights += 1
    except RulesError:
        return None
    return _summed(code, scene, fights, counts, ends)


def _pools(code: Specialised) -> Iterator[Store]:
    for store in code.unit.reachable.stores:
        is_own = not code.unit.ruleset.is_game_rule(store.owner)
        if store.label.word == "pool" and is_own and store.period not in _BRIEF:
            yield store


def name_of(rule: Hook | Event) -> str:
    return bare(rule.key if isinstance(rule, Event) else rule.owner)


def _summed(
    code: Specialised,
    scene: Scene,
    fights: int,
    counts: _Counts,
    ends: Counter[tuple[int, Store, Cell]],
) -> Usage:
    reachable, ruleset = code.unit.reachable, code.unit.ruleset
    rules: list[Hook | Event] = [*reachable.rules_of_sort(Hook), *reachable.actions()]
    priced = [rule for rule in rules if rule.price.limit or rule.price.costs]
    usage = Usage(fights, [], [], [], frozenset(map(name_of, priced)))
    for sheet in scene.creatures:
        held = {name for c in sheet if c[0] == "holds" for name in ruleset.implied(c[1])}
        own = (rule for rule in priced if rule.owner in held and rule in code.used)
        usage.uses.append(dict.fromkeys(map(name_of, own), 0.0))
        usage.idle.append({})
        usage.left.append({})
    for (who, rule), count in counts.uses.items():
        if 0 < who <= len(scene.creatures):
            uses = usage.uses[who - 1]
            uses[name_of(rule)] = uses.get(name_of(rule), 0.0) + count / fights
            if counts.idle[who, rule]:
                usage.idle[who - 1][name_of(rule)] = counts.idle[who, rule] / min(count, _WATCHED)
    maxima = _Maxima(code, scene)
    for (who, pool, cell), count in ends.items():
        for name, left in maxima.left(who, pool, cell):
            usage.left[who - 1][name] = usage.left[who - 1].get(name, 0.0) + left * count / fights
    return usage


class _Maxima:
    def __init__(self, code: Specialised, scene: Scene) -> None:
        self._ruleset, self._scene = code.unit.ruleset, scene
        self._entries: dict[tuple[int, Store], dict[int, int]] = {}

    def left(self, who: int, pool: Store, cell: Cell) -> Iterator[tuple[str, int]]:
        """Of a pool that it had something in at the start. One with keys has a name for each."""
        sheet, name = self._scene.creatures[who - 1], bare(pool.key)
        if pool.owner and not any(
            c[0] == "holds" and pool.owner in self._ruleset.implied(c[1]) for c in sheet
        ):
            return
        if isinstance(cell, int):
            yield from [(name, cell)] * bool(sheet.get(state.stored(pool.key)))
            return
        for number, most in self._keyed(who, pool).items():
            key = tables.key(number, tables.key_class(Type.NUMBER))
            yield f"{name}({number})", min(tables.entry(cell, key, most), most)

    def _keyed(self, who: int, pool: Store) -> dict[int, int]:
        if (who, pool) not in self._entries:
            read, row = (
                self._program.function(entries.read_entry, pool.key, Facet.MAX),
                self._program.rows[who],
            )
            found = {
                n: read(row, tables.key(n, tables.key_class(Type.NUMBER))) for n in _SMALL_KEYS
            }
            self._entries[who, pool] = {number: most for number, most in found.items() if most > 0}
        return self._entries[who, pool]

    @cached_property
    def _program(self) -> Program:
        program = untold_program(self._ruleset, self._scene.held())
        program.load(self._scene)
        return program
