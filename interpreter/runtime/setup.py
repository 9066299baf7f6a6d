"""Turns a line-up into creatures: their picks made, their values set, their pools filled."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NoReturn

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ban, Lineup, Member, Pick
from houserule.dsl.model.lineup import written
from houserule.dsl.text.diagnostics import UsageError, diagnose
from houserule.dsl.text.wording import quoted, spaced
from houserule.interpreter import state
from houserule.interpreter.compiler import arrivals, values
from houserule.interpreter.compiler.unit import Frame
from houserule.interpreter.narration.roster import numbered
from houserule.interpreter.runtime.primitives import Row
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.state import Sheet
from houserule.interpreter.state.sheets import hold, sheet_of


def named_in(lineup: Lineup) -> set[str]:
    return {name for side in lineup for member in side for name in (member.kind, *member.traits)}


def evaluate(program: Program, term: t.Term, who: Row) -> int:
    """The value of a term in which `me` and `it` are this creature."""

    def write(frame: Frame) -> None:
        me = frame.out.parameter(somebody=True)
        frame.out.line(f"return {values.value(frame.only(me=me, it=me), term)}")

    result: int = program.function(term, write)(who)
    return result


def muster(program: Program, members: tuple[Member, ...], side: int) -> list[Row]:
    """Add creatures to the end of a told program's line-up. `christen` then names them."""
    while len(program.sides) <= side:
        program.sides.append(program.row_for({}))
    added = []
    for member in members:
        if member.most or member.every_pick:
            _fail(member, "Ranges and `*` stand for several line-ups.", "Use `houserule sweep`.")
        if program.ruleset.bundles[member.kind].sort != "creature":
            known = [
                b.label.name for b in program.ruleset.of_sort("creature") if member.kind in b.family
            ]
            _fail(member, f"Say which {member.kind}.", f"It can be {quoted(known, 'or')}.")
        sheet = _Recruit(program, member, side).sheet()
        for _ in range(member.count):
            added.append(program.row_for(sheet))
            program.enlist(added[-1])
            _fill(program, member, added[-1], side)
    return added


def pick_counts(program: Program, member: Member) -> list[tuple[Pick, int]]:
    """How many this member gets from each of its picks."""
    return _Recruit(program, member, 0).counts()


def christen(program: Program, members: tuple[Member, ...]) -> None:
    titles = [m.name or program.ruleset.title(m.kind) for m in members for _ in range(m.count)]
    program.names += numbered(titles, program.names)


def _fill(program: Program, member: Member, row: Row, side: int) -> None:
    def write(frame: Frame) -> None:
        arrivals.fill_pools(frame, frame.out.parameter(somebody=True))

    program.function("fill", write)(row)
    for key, part, value in member.values:
        store = program.ruleset.stores[key]
        if store.is_pool and part == "value":
            place = program.place(state.stored(key))
            # More than the maximum can only mean a bigger creature.
            if value > row[place] and (key, "max") not in {each[:2] for each in member.values}:
                base = evaluate(program, t.Read(t.Type.NUMBER, key, t.ME, "base"), row)
                row[program.place(state.base(key))] = base + value - row[place]
                program.function("fill", write)(row)
            if not 0 <= value <= row[place]:
                _fail(member, f"`{store.label.name}` must be from 0 to {row[place]} here.")
            row[place] = value
        elif "shared" in store.flags:
            program.sides[side][program.place(state.stored(key))] = value
        elif program.ruleset.is_game_rule(store.owner) and store.is_stored:
            program.game[program.place(state.stored(key))] = value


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
        row = self._program.row_for(self._sheet)
        self._program.rows.append(row)
        try:
            return evaluate(self._program, term, row)
        finally:
            self._program.rows.pop()

    def _check_bounds(self, key: str, part: str, value: int) -> None:
        store = self._ruleset.stores[key]
        if store.is_pool and part == "value":
            return
        least = self._value(store.least) if store.least else None if store.is_derived else 0
        most = self._value(store.most) if store.most else None
        if least is not None and value < least:
            _fail(self._member, f"`{store.label.name}` must be at least {least}.")
        if most is not None and value > most:
            _fail(self._member, f"`{store.label.name}` must be at most {most}.")

    def _check_may_gain(self, trait: str) -> None:
        for ban in self._program.unit.cast.bans("gaining", trait):
            if self._value(_ban_holds(self._program, ban)):
                message = f"{self._ruleset.title(self._member.kind)} cannot have `{trait}` here."
                _fail(
                    self._member,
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
        if isinstance(grows, t.Op) and grows.operator == "-" and len(grows.operands) == 2:
            less = self._value(grows.operands[1])
            grows = grows.operands[0]
        if isinstance(grows, t.Read):
            others = tuple(each for each in member.values if each[0] != grows.store)
            given = ((grows.store, "value", len(named) + less), *others)
            mended = Member(
                member.kind, member.span, member.count, member.name, member.traits, given
            )
            hint = f"It has one pick for each `{grows.store}`. Write: {written(((mended,),))}"
        _fail(member, message, hint)


def _ban_holds(program: Program, ban: Ban) -> t.Term:
    held = (
        ()
        if program.ruleset.is_game_rule(ban.owner)
        else (t.Holds(t.Type.YES_NO, t.ME, t.Symbol(t.Type.TRAIT, ban.owner)),)
    )
    key = ("ban holds", ban)
    term: t.Term = program.unit.templates.setdefault(
        key, t.Op(t.Type.YES_NO, "and", (t.YES, *held, *(clause.test for clause in ban.condition)))
    )
    return term


def _fail(member: Member, message: str, hint: str = "") -> NoReturn:
    raise UsageError([diagnose(member.span, "line-up", message, hint)])
