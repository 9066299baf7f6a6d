"""Turns a line-up into creatures: their picks made, their values set, their pools filled."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NoReturn

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import BanRole, Lineup, Member, Pick, Ruleset, Sort
from houserule.dsl.model.lineup import written
from houserule.dsl.model.lineup_words import refuse
from houserule.dsl.model.terms import Facet, Operator
from houserule.dsl.text import limits
from houserule.dsl.text.wording import quoted, spaced
from houserule.interpreter import state
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.compiler import General
from houserule.interpreter.runtime.names import numbered
from houserule.interpreter.runtime.program import Program, Row
from houserule.interpreter.state import Scene, Sheet
from houserule.interpreter.state.sheets import hold, sheet_of


def named_in(lineup: Lineup) -> set[str]:
    return {name for side in lineup for member in side for name in (member.kind, *member.traits)}


def evaluate(program: Program, term: t.Term, who: Row) -> int:
    """The value of a term in which `me` and `it` are this creature."""
    result: int = program.function(entries.value, term)(who)
    return result


def read_store(program: Program, key: str, row: Row, part: Facet = Facet.VALUE) -> int:
    result: int = program.function(entries.read, key, part)(row)
    return result


class Unheard:
    """Handles the traces that setting up can give rise to."""

    def touch(self, rule: object, value: int) -> int:
        return value

    def recount(self, *change: object) -> None:
        pass


def untold_program(ruleset: Ruleset, held: Iterable[str]) -> Program:
    """One that can set creatures up and work out their values, but not play."""
    program = Program.general(
        General(Reachable(ruleset, frozenset(held)), state.symbols_for(ruleset))
    )
    program.globals["STORY"] = Unheard()
    return program


def scene_of(ruleset: Ruleset, lineup: Lineup) -> Scene:
    """The creatures of a line-up, ready for a fight."""
    return scene_in(untold_program(ruleset, named_in(lineup)), lineup)


def scene_in(program: Program, lineup: Lineup) -> Scene:
    """The same, by an untold program that has all that the line-up names."""
    program.load(Scene(program.symbols, [], [], []))
    with program.guarded():
        add_sides(program, lineup)
    return program.scene()


def add_sides(program: Program, lineup: Lineup, first_side: int = 0) -> list[Row]:
    """Add creatures to the end of a general program's line-up, and name them."""
    given = {key for side in lineup for member in side for key, _, _ in member.values}
    # What one member gives to a pool of the game's is not undone by the next.
    is_game_rule = program.ruleset.is_game_rule
    pools = [p for p in program.reachable.pools() if not (p.key in given and is_game_rule(p.owner))]
    # The game's come first, since a creature's maximum can rest on them.
    pools.sort(key=lambda pool: not is_game_rule(pool.owner))
    fill = program.function(entries.fill, tuple(pools))
    named = len(program.names)
    made = [
        (member, row)
        for side, members in enumerate(lineup, first_side)
        for member, row in _enlist(program, members, side, fill)
    ]
    # A story that has told of them already has only guessed their names.
    titles = [member.name or program.ruleset.title(member.kind) for member, _ in made]
    program.names[named:] = numbered(titles, program.names[:named])
    # A maximum can rest on others, so values are held against it once everyone is there.
    _refill(program, made)
    for member, row in made:
        _make_room(program, member, row)
    _refill(program, made)
    for _, row in made:
        program.function(entries.bound_counters)(row)
    program.function(entries.trim)()
    return [row for _, row in made]


def pick_counts(program: Program, member: Member) -> list[tuple[Pick, int]]:
    """How many this member gets from each of its picks."""
    return _Recruit(program, member, 0).counts()


def _enlist(
    program: Program, members: Sequence[Member], side: int, fill: Callable[[Row], None]
) -> Iterator[tuple[Member, Row]]:
    while len(program.sides) <= side:
        program.sides.append(program.row_for({}))
    for member in members:
        if member.most or member.every_pick:
            refuse(
                member.span, "Ranges and `*` stand for several line-ups.", "Use `houserule sweep`."
            )
        if program.ruleset.bundles[member.kind].sort is not Sort.CREATURE:
            creatures = program.ruleset.of_sort(Sort.CREATURE)
            known = [each.label.name for each in creatures if member.kind in each.family]
            refuse(member.span, f"Say which {member.kind}.", f"It can be {quoted(known, 'or')}.")
        sheet = _Recruit(program, member, side).sheet()
        for _ in range(member.count):
            program.enlist(row := program.row_for(sheet))
            fill(row)
            for key, part, value in member.values:
                store = program.ruleset.stores[key]
                if store.is_stored and part == Facet.VALUE:
                    keeper = program.sides[side] if "shared" in store.flags else row
                    keeper = program.game if program.ruleset.is_game_rule(store.owner) else keeper
                    keeper[program.place(state.stored(key))] = value
            yield member, row


def _refill(program: Program, made: Sequence[tuple[Member, Row]]) -> None:
    """Fill the pools that were given no value, until no maximum moves."""
    fills = []
    for member, row in made:
        given = {key for key, part, _ in member.values if part == Facet.VALUE}
        pools = (p for p in program.reachable.pools() if not program.ruleset.is_game_rule(p.owner))
        fills.append(
            (program.function(entries.fill, tuple(p for p in pools if p.key not in given)), row)
        )
    for _ in range(limits.REFILLS):
        before = program.snapshot()
        for fill, row in fills:
            fill(row)
        if program.snapshot() == before:
            return


def _make_room(program: Program, member: Member, row: Row) -> None:
    """More in a pool than its maximum can only mean a bigger creature."""
    for key, part, value in member.values:
        store = program.ruleset.stores[key]
        if not store.is_pool or part != Facet.VALUE:
            continue
        over = value - read_store(program, key, row, Facet.MAX)
        if over > 0 and (key, Facet.MAX) not in {each[:2] for each in member.values}:
            row[program.place(state.base(key))] = read_store(program, key, row, Facet.BASE) + over
        most = read_store(program, key, row, Facet.MAX)
        if not 0 <= value <= most:
            refuse(member.span, f"`{store.label.name}` must be from 0 to {most} here.")


class _Recruit:
    def __init__(self, program: Program, member: Member, side: int) -> None:
        self._program, self._ruleset, self._member = program, program.ruleset, member
        self._sheet = sheet_of(self._ruleset, program.symbols, member.kind, with_picks=False)
        self._sheet |= {state.SIDE: side, state.HOME: side}
        for key, part, value in member.values:
            store = self._ruleset.stores[key]
            if not store.is_derived:
                self._sheet[state.stored(key)] = value
            elif not store.is_stored or part == "max":
                self._sheet[state.base(key)] = value

    def counts(self) -> list[tuple[Pick, int]]:
        picks = self._ruleset.bundles[self._member.kind].picks
        return [(pick, max(0, self._value(pick.count))) for pick in picks]

    def sheet(self) -> Sheet:
        member = self._member
        for key, part, value in member.values:
            self._check_bounds(key, part, value)
        picked = list(self._picks())
        hold(self._ruleset, self._sheet, (each for each in picked if each not in member.traits))
        for trait in member.traits:
            self._check_may_gain(trait)
            hold(self._ruleset, self._sheet, [trait])
        return self._sheet

    def _value(self, term: t.Term) -> int:
        if isinstance(term, t.Const):
            return term.value
        return self._ask(self._program.function(entries.value, term))

    def _ask(self, question: Callable[[Row], int]) -> int:
        row = self._program.row_for(self._sheet)
        self._program.rows.append(row)
        try:
            return question(row)
        finally:
            self._program.rows.pop()

    def _check_bounds(self, key: str, part: str, value: int) -> None:
        store = self._ruleset.stores[key]
        if store.is_pool and part == "value":
            return
        least = self._value(store.least) if store.least else None if store.is_derived else 0
        most = self._value(store.most) if store.most else None
        if least is not None and value < least:
            refuse(self._member.span, f"`{store.label.name}` must be at least {least}.")
        if most is not None and value > most:
            refuse(self._member.span, f"`{store.label.name}` must be at most {most}.")

    def _check_may_gain(self, trait: str) -> None:
        for ban in self._program.reachable.bans(BanRole.GAINING, trait):
            if self._ask(self._program.function(entries.ban_holds, ban, trait)):
                message = f"{self._ruleset.title(self._member.kind)} cannot have `{trait}` here."
                refuse(
                    self._member.span,
                    message,
                    f"{ban.span.place} says: {' '.join(ban.span.text.split())}",
                )

    def _picks(self) -> Iterator[str]:
        picks = self._ruleset.bundles[self._member.kind].picks
        spare = sum(max(0, self._value(pick.count)) for pick in picks if not pick.options)
        taken: list[str] = []
        for pick in (pick for pick in picks if pick.options):
            count = min(max(0, self._value(pick.count)), len(pick.options))
            named = [
                each for each in pick.options if each in self._member.traits and each not in taken
            ]
            spare -= max(0, len(named) - count)
            if spare < 0 or (0 < len(named) < count and not pick.optional):
                self._wrong_number(pick, count, named)
            taken += named or ([] if pick.optional else pick.options[:count])
        yield from taken
        if any(not pick.options and not pick.optional for pick in picks):
            yield from [o for pick in picks for o in pick.options if o not in taken][:spare]

    def _wrong_number(self, pick: Pick, count: int, named: list[str]) -> NoReturn:
        member, title = self._member, self._ruleset.title(self._member.kind)
        allowed = f"{'at most ' * pick.optional}{count} for its {spaced(pick.name)}"
        message = f"{title} picks {allowed}, and this names {len(named)}."
        if not count:
            message = f"This {title} has no room for {quoted(named)}."
        hint = f"The options are {quoted(pick.options)}."
        grows, less = pick.count, 0
        if (
            isinstance(grows, t.Op)
            and grows.operator is Operator.SUBTRACT
            and len(grows.operands) == 2
        ):
            less = self._value(grows.operands[1])
            grows = grows.operands[0]
        if isinstance(grows, t.Read):
            others = tuple(each for each in member.values if each[0] != grows.store)
            given = ((grows.store, "value", len(named) + less), *others)
            mended = Member(
                member.kind, member.span, member.count, member.name, member.traits, given
            )
            hint = f"It has one pick for each `{grows.store}`. Write: {written(((mended,),))}"
        refuse(member.span, message, hint)
