"""Fights with and without what is judged, in which its holder uses it well."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import hypot
from statistics import fmean
from typing import NamedTuple

from attrs import evolve, frozen

from houserule.dsl.analysis.decisions import Decisions
from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import Event, Lineup, Member, Ruleset, is_holder
from houserule.dsl.model.encounter import Encounter
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.judging.bench import Bench
from houserule.interpreter.judging.subject import (
    WITHOUT,
    Situation,
    Subject,
    counted_for_picks,
    places_in,
    side_of,
)
from houserule.interpreter.lowering import entries
from houserule.interpreter.odds.estimate import Estimate, half_width
from houserule.interpreter.runtime.compiler import reachable_in
from houserule.interpreter.runtime.ports import SeededDice
from houserule.interpreter.runtime.setup import named_in
from houserule.interpreter.search import focus
from houserule.interpreter.search.plan import Plan
from houserule.interpreter.search.staging import sides_in
from houserule.interpreter.session.session import Session
from houserule.interpreter.state import Scene
from houserule.interpreter.state.policy import Settings, When
from houserule.interpreter.state.sheets import hold

_ROUNDING = 1e-9
_MOST_ROOM = 25
_THE_GAMES = "(the game's own)"
# A search that gains less than this over the tactics is not worth telling anyone of.
_LEAST_GAIN = 0.02


class Care(NamedTuple):
    """With no `fights`, a fight is solved if it can be. `work` is for the search for good use."""

    fights: int | None
    seed: int
    work: int


# Many fights are glanced at, and a few are then measured with other dice. So a figure that only
# luck put first decides nothing.
GLANCE = Care(1_000, 2, 150_000)
CLOSE = Care(10_000, 1, focus.WORK)
SOLVED = Care(None, 1, 600_000)
# Placing something among many peers takes many fights, and needs no more than a point or two.
AMONG_PEERS = Care(2_500, 1, 600_000)


@frozen
class Result:
    """The chance that the holder's side wins, and of the tiebreak's fate, with their margins.

    The fate is the holder's, or for a creature among peers, its foes'.
    """

    encounter: Encounter
    win: float
    fate: float
    error: float
    fate_error: float
    fights: int | None = None
    is_searched: bool = False

    def is_like(self, other: Result) -> bool:
        return abs(self.win - other.win) + abs(self.fate - other.fate) <= _ROUNDING


@frozen
class Shift:
    """What something does in one situation. `win` and `fate` are positive if it helps."""

    situation: Situation
    new: Result
    old: Result | None

    @property
    def win(self) -> float:
        return self.new.win - (self.old.win if self.old else 0.0)

    @property
    def fate(self) -> float:
        return self.old.fate - self.new.fate if self.old else self.new.fate

    @property
    def differs(self) -> bool:
        """One seed gives the very same fights for as long as it changes nothing."""
        return not (self.old and self.new.is_like(self.old))

    def error(self, by_fate: bool = False) -> float:
        results = filter(None, (self.new, self.old))
        return self.differs * hypot(*(r.fate_error if by_fate else r.error for r in results))

    def change(self, by_fate: bool = False) -> float:
        return self.fate if by_fate else self.win

    def sign(self, by_fate: bool = False) -> int:
        change = self.change(by_fate)
        return 0 if abs(change) <= self.error(by_fate) + _ROUNDING else 1 if change > 0 else -1

    @property
    def size(self) -> float:
        """In wins or in fates, whichever is more. A fate counts half, since fewer meet it."""
        return max(self.win, self.fate / 2, key=abs)

    @property
    def merit(self) -> float:
        """Wins and fates together, to say whether it helps."""
        return self.win + self.fate * focus.A_FATE


def moves(shifts: Iterable[Shift]) -> bool:
    return any(shift.sign() or shift.sign(by_fate=True) for shift in shifts)


def mean(shifts: Sequence[Shift], by_fate: bool = False) -> float:
    found = fmean(shift.change(by_fate) for shift in shifts)
    return 0.0 if abs(found) < 1e-12 else found


def margin(shifts: Sequence[Shift], by_fate: bool = False) -> float:
    """How far the mean may be off. The errors of samples partly cancel."""
    return hypot(*(shift.error(by_fate) for shift in shifts)) / len(shifts) + _ROUNDING


class Trials:
    """`bench` has the rules as they are. A `variant` of them is used only for what is judged."""

    def __init__(self, subject: Subject, bench: Bench, variant: Bench | None = None) -> None:
        self.subject, self.bench, self._own = subject, bench, variant or bench
        self.ruleset, self.criteria, self.name = subject.ruleset, subject.criteria, subject.name
        self.usual = AMONG_PEERS if subject.is_among_peers else SOLVED
        self.best_peer = ""
        self._found: dict[tuple[str, int], Settings] = {}
        # Whatever else is in the situations, which can bring its own choices.
        self._named = {self.name, subject.holder.kind, *subject.holder.traits}

    @property
    def played(self) -> Ruleset:
        """The rules under which what is judged plays."""
        return self._own.ruleset

    def under(self, ruleset: Ruleset) -> Trials:
        if ruleset is self.ruleset:
            return self
        found = Trials(self.subject, self.bench, Bench(ruleset))
        found.has_choices = self.has_choices
        return found

    # ------------------------------------------------------------ Setting up

    def fitted(self, situation: Situation) -> Situation | None:
        """With a holder that has a pick free for it. None if the rules allow no such fight."""
        holder = self.subject.holder
        keys = counted_for_picks(self.ruleset, holder.kind)
        raised = (_raised(situation, holder, k, n) for n in range(1, _MOST_ROOM) for k in keys)
        return next(filter(self._fits, filter(None, (situation, *raised))), None)

    def _fits(self, situation: Situation) -> bool:
        return all(self.allows(situation, who) for who in self._compared())

    def _compared(self) -> list[str]:
        return [self.name, *[WITHOUT] * self.subject.has_baseline]

    def allows(self, situation: Situation, who: str) -> bool:
        first, *later = self.subject.cast(situation, who).fights()
        try:
            for lineup in (first, *((first[0], *foes) for foes in later)):
                self.bench.scene(lineup)
        except UsageError:
            return False
        return True

    def expect(self, situations: Sequence[Situation]) -> None:
        """Before any is played, so that they share their code."""
        self._named |= {
            n for s in situations for n in named_in(self.subject.cast(s, self.name).lineup)
        }
        ceiling = [self.criteria.ceiling] * (self.criteria.ceiling in self.ruleset.bundles)
        for who in (*self._compared(), *ceiling * self.subject.has_baseline):
            bench = self._own if who == self.name else self.bench
            allowed = (self.subject.cast(s, who) for s in situations if self.allows(s, who))
            bench.expect(allowed, self.name, self.has_choices)

    def expect_peers(self, situations: Sequence[Situation], peers: Sequence[str]) -> None:
        """Each peer in one situation of each sort, and each situation with one peer, cover all."""
        sorts: dict[object, list[Situation]] = {}
        for each in situations:
            sorts.setdefault(tuple(stage.actions for stage in each.later), []).append(each)
        rows = [[(s, peer) for s in alike] for alike in sorts.values() for peer in peers]
        rows += ([(s, peer) for peer in peers] for s in situations)
        pairs = (next((pair for pair in row if self.allows(*pair)), None) for row in rows)
        self.bench.expect((self.subject.cast(*pair) for pair in pairs if pair), _THE_GAMES)

    @cached_property
    def has_choices(self) -> bool:
        rules = self.subject.parts.rules
        between = [r.key for r in rules if isinstance(r, Event) and r.is_action and not r.in_fights]
        return bool(between) or bool(
            focus.points_about(Decisions(Reachable(self.ruleset, self._named)), self.name)
        )

    def _encounter(self, situation: Situation, who: str, bench: Bench) -> Encounter:
        encounter = self.subject.cast(situation, who)
        if not self.allows(situation, who) or bench is not self.bench:
            self._squeeze_in(situation, who, bench)
        return encounter

    def _squeeze_in(self, situation: Situation, who: str, bench: Bench) -> None:
        """On the panel, a holder gets the trait even with no pick free."""
        lineup = self.subject.cast(situation, who).fights()[0]
        try:
            bench.scene(lineup)
        except UsageError:
            plain = self.subject.cast(situation, WITHOUT).fights()[0]
            scene, program = bench.scene(plain), bench.program
            place = places_in(situation.lineup)[0]
            hold(bench.ruleset, scene.creatures[place], [who])
            program.load(scene)
            given = {key for key, *_ in self.subject.holder.values}
            pools = tuple(pool for pool in program.reachable.pools() if pool.key not in given)
            program.function(entries.fill, pools)(program.rows[place + 1])
            bench.stand_in(lineup, program.scene())

    def scene(self, situation: Situation) -> Scene:
        """Of its first fight, with what is judged."""
        return self.bench.scene(self._encounter(situation, self.name, self.bench).fights()[0])

    # ------------------------------------------------------------ Playing

    def result(self, situation: Situation, who: str, care: Care, use: When | None = None) -> Result:
        """With `use`, what is judged is not used well, but always, never, or as by the tactics."""
        is_own = who == self.name
        bench = self._own if is_own else self.bench
        encounter = self._encounter(situation, who, bench)
        is_peer = not is_own and who not in (WITHOUT, self.criteria.ceiling)
        group, is_searched = (_THE_GAMES, False) if is_peer else (self.name, self.has_choices)
        if is_peer and who == self.best_peer and situation.later:
            # It mostly settles a chain, and the code for all peers takes far longer to compile.
            group = who
        settings: Settings = {}
        if is_own and is_searched and use is not When.AS_TACTICS:
            staging, key = bench.staging(encounter, group, True), (str(encounter), care.work)
            if use is None and key not in self._found:
                self._found[key] = focus.good_use(staging, who, care.work).settings
            settings = self._found[key] if use is None else focus.always(staging, who, use)
        found = bench.odds(
            (str(encounter), *settings.items()),
            lambda: bench.staging(encounter, group, is_searched).scene(settings),
            care.fights,
            care.seed,
        )
        return self._result(situation, encounter, found, bool(settings))

    def _result(
        self, situation: Situation, encounter: Encounter, found: Estimate, is_searched: bool
    ) -> Result:
        fates, side = [name for name, _ in self.ruleset.fates], side_of(situation)
        places = places_in(situation.lineup)
        if not self.subject.has_baseline:
            sides = [
                at for at, own in enumerate(situation.lineup) for m in own for _ in range(m.count)
            ]
            places = [place for place, own in enumerate(sides) if own != side]
        fate = 0.0
        if (name := self.criteria.tiebreak) in fates:
            fate = fmean(found.fates[place][fates.index(name)] for place in places)
        fate_error = half_width(fate, found.fights) if found.fights else found.error
        figures = found.win[side], fate, found.error, fate_error
        return Result(encounter, *figures, found.fights, is_searched)

    def shift(
        self, situation: Situation, care: Care, who: str | None = None, use: When | None = None
    ) -> Shift:
        """Of what is judged, or of `who` in its place."""
        who = who or self.name
        old = self.result(situation, WITHOUT, care) if self.subject.has_baseline else None
        found = Shift(situation, self.result(situation, who, care, use), old)
        if who != self.name or use is not None or not self.has_choices or care is GLANCE:
            return found
        # A search goes by samples, so a way of playing that it passed over may be the better.
        usual = Shift(situation, self.result(situation, who, care, When.AS_TACTICS), old)
        found = usual if usual.merit >= found.merit - _ROUNDING else found
        if found.merit >= 0:
            return found
        unused = Shift(situation, self.result(situation, who, care, When.NEVER), old)
        return unused if unused.merit > found.merit else found

    def shifts(
        self, situations: Iterable[Situation], who: str | None = None, use: When | None = None
    ) -> list[Shift]:
        """As carefully as the panel is measured."""
        return [self.shift(each, self.usual, who, use) for each in situations]

    def reproducible(self, shift: Shift) -> Shift:
        """The same as `houserule odds` gives it: by the tactics, or by a search of its own."""
        if not shift.new.is_searched:
            return shift
        care = CLOSE if shift.new.fights else SOLVED
        plain = self.shift(shift.situation, care, use=When.AS_TACTICS)
        if max(0.0, shift.merit - _LEAST_GAIN) <= plain.merit and plain.differs == shift.differs:
            return plain
        encounter = shift.new.encounter
        play = self.style_in(shift.situation)
        found = self.bench.odds(
            (str(encounter), play),
            lambda: Plan(self.ruleset, encounter, play, care.seed).scene,
            care.fights,
            care.seed,
        )
        return evolve(plain, new=self._result(shift.situation, encounter, found, True))

    def style_in(self, situation: Situation) -> str:
        """As `--play` takes it."""
        sides = range(sides_in(situation))
        return ",".join(
            f"good:{self.name}" if at == side_of(situation) else "tactics" for at in sides
        )

    def is_same_as(self, other: str) -> bool:
        """Whether the two do just the same on the panel, and that is not nothing."""
        pairs = [(self.shift(s, GLANCE), self.shift(s, GLANCE, other)) for s in self.subject.panel]
        return any(own.differs for own, _ in pairs) and all(a.new.is_like(b.new) for a, b in pairs)

    def told(self, situation: Situation, who: str, watched: str = "") -> tuple[Session, Scene]:
        """What is judged is used at every chance."""
        bench = self._own if who == self.name else self.bench
        is_eager = who == self.name and self.has_choices
        staging = bench.staging(self._encounter(situation, who, bench), self.name, is_eager)
        scene = staging.scene(focus.always(staging, who, When.ALWAYS) if is_eager else None)
        held = scene.outline.held if scene.outline else scene.held()
        reachable = reachable_in(bench.ruleset, held, scene.scenario)
        return Session(reachable, SeededDice(0), scene.symbols, watched, scene.scenario), scene


def _raised(situation: Situation, holder: Member, key: str, value: int) -> Situation | None:
    """With that much of a counter for the holder. None if it has as much already."""

    def raised(member: Member) -> Member:
        others = (each for each in member.values if each[0] != key)
        return evolve(member, values=(*others, (key, "value", value)))

    own = [member for side in situation.lineup for member in side if is_holder(member)]
    known = {each[0]: each[2] for member in (holder, *own) for each in member.values}
    sides: Lineup = tuple(tuple(raised(m) if m in own else m for m in s) for s in situation.lineup)
    return situation._replace(lineup=sides) if known.get(key, 0) < value else None
