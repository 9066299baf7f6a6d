"""The values that a creature brings to a fight, read from the code that would play it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from houserule.dsl.english.stat_block import is_plain
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Member, Modifier, Ruleset, Sort
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.runtime.setup import Unheard, add_sides, read_store, untold_program
from houserule.interpreter.state import Scene

# Compiling is nearly all the work, and takes little longer for this many creatures than for one.
_TOGETHER = 32


class Start(NamedTuple):
    """`changes` are those in force on the stat, with what each adds or sets."""

    value: t.Const | t.Symbol
    changes: Mapping[Modifier, int]


class _Witness(Unheard):
    """Notes each passive rule that changes a stat as it is read."""

    def __init__(self) -> None:
        self.changes: dict[Modifier, int] = {}

    def touch(self, rule: object, value: int) -> int:
        if isinstance(rule, Modifier):
            self.changes[rule] = value
        return value


def starting_values(ruleset: Ruleset, creature: str) -> Mapping[str, Start]:
    """By the key of each plain store, when it is alone in a line-up with its default picks.

    What would stop a fight with an error is left out.
    """
    names = [each.label.name for each in ruleset.of_sort(Sort.CREATURE)]
    first = names.index(creature) // _TOGETHER * _TOGETHER
    return _of_several(ruleset, tuple(names[first : first + _TOGETHER]))[creature]


@lru_cache(maxsize=16)
def _of_several(ruleset: Ruleset, creatures: tuple[str, ...]) -> dict[str, dict[str, Start]]:
    program = untold_program(ruleset, creatures)
    return {name: dict(_of_one(program, name)) for name in creatures}


def _of_one(program: Program, creature: str) -> Iterator[tuple[str, Start]]:
    witness = program.globals["STORY"] = _Witness()
    program.load(Scene(program.symbols, [], [], []))
    alone = Member(creature, program.ruleset.bundles[creature].label.span)
    rows = []
    with suppress(HouseruleError), program.guarded():
        rows = add_sides(program, ((alone,),))
    for row, store in ((r, s) for r in rows for s in program.reachable.stores if is_plain(s)):
        witness.changes.clear()
        with suppress(HouseruleError), program.guarded():
            part = t.Facet.MAX if store.is_pool else t.Facet.VALUE
            cell = read_store(program, store.key, row, part)
            changes = {rule: n for rule, n in witness.changes.items() if rule.store == store.key}
            if store.type in t.SYMBOLS:
                yield store.key, Start(t.Symbol(store.type, program.symbols.name(cell)), changes)
            else:
                yield store.key, Start(t.Const(store.type, cell), changes)
