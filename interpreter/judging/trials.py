"""Fights with and without a piece of homebrew, in the line-ups that the criteria name."""

from __future__ import annotations

from collections.abc import Sequence
from math import hypot
from statistics import fmean

from attrs import evolve, frozen

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import HOLDER, PEERS, Criteria, Lineup, Member, Ruleset
from houserule.dsl.model.lineup import written
from houserule.interpreter import state
from houserule.interpreter.lowering import entries
from houserule.interpreter.odds import methods
from houserule.interpreter.runtime.ports import SeededDice
from houserule.interpreter.runtime.setup import named_in
from houserule.interpreter.session.session import Session
from houserule.interpreter.state import Scene
from houserule.interpreter.state.outline import outline_of
from houserule.interpreter.state.sheets import hold

_SEED = 1
_SOLVING = methods.Effort(plays=60_000, worst_error=1e-6, turns=400_000, most_fights=40_000)
# Placing something among many peers takes many fights, and needs no more than a point or two.
_FIGHTS_AMONG_PEERS = 2_500
_ROUNDING = 1e-9


@frozen
class Result:
    """The chance that the holder's side wins, and that the holder meets the tiebreak's fate."""

    win: float
    fate: float
    error: float


@frozen
class Shift:
    """What holding something does in one line-up. Both numbers are positive if it helps."""

    lineup: Lineup
    win: float
    fate: float
    error: float

    def sign(self, by_fate: bool = False) -> int:
        change = self.fate if by_fate else self.win
        return 0 if abs(change) <= self.error + _ROUNDING else 1 if change > 0 else -1


def mean(shifts: Sequence[Shift]) -> float:
    found = fmean(shift.win for shift in shifts)
    return 0.0 if abs(found) < 1e-12 else found


def margin(shifts: Sequence[Shift]) -> float:
    """How far the mean may be off. The errors of samples partly cancel."""
    return hypot(*(shift.error for shift in shifts)) / len(shifts) + _ROUNDING


class Trials:
    """`results` may be shared by all trials of one ruleset, which have the same baselines."""

    def __init__(
        self, ruleset: Ruleset, criteria: Criteria, holder: Member, results: dict[object, Result]
    ) -> None:
        self.ruleset, self.criteria, self.holder = ruleset, criteria, holder
        self._results = results

    def under(self, ruleset: Ruleset) -> Trials:
        return Trials(ruleset, self.criteria, self.holder, self._results)

    def of(self, holder: Member) -> Trials:
        return Trials(self.ruleset, self.criteria, holder, self._results)

    def filled(self, lineup: Lineup) -> tuple[Lineup, int, int]:
        """The line-up with the holder in its place, the holder's side, and its place from 0."""
        members = [(side, member) for side, each in enumerate(lineup) for member in each]
        at = next(index for index, (_, member) in enumerate(members) if member.kind == HOLDER)
        side, stand_in = members[at]
        values = {each[:2]: each for each in (*self.holder.values, *stand_in.values)}
        traits = (*self.holder.traits, *stand_in.traits)
        holder = evolve(
            self.holder,
            traits=traits,
            values=tuple(values.values()),
            name=self.holder.name or "Holder",
        )
        whole = tuple(
            tuple(holder if member is stand_in else member for member in each) for each in lineup
        )
        return whole, side, sum(member.count for _, member in members[:at])

    def set_up(self, lineup: Lineup, trait: str, watched: str = "") -> tuple[Session, Scene]:
        """A session and its starting scene. The holder gets the trait even with no pick free."""
        whole, _, place = self.filled(lineup)
        reachable = Reachable(self.ruleset, named_in(whole) | ({trait} if trait else set()))
        session = Session(reachable, SeededDice(_SEED), state.symbols_for(self.ruleset), watched)
        session.set_up(whole)
        scene = session.program.scene()
        if not trait:
            return session, scene
        hold(self.ruleset, scene.creatures[place], [trait])
        session.load(scene)
        given = {
            key for each in whole for member in each for key, *_ in member.values if member.name
        }
        pools = tuple(pool for pool in session.program.reachable.pools() if pool.key not in given)
        session.program.function(entries.fill, pools)(session.program.rows[place + 1])
        return session, session.program.scene()

    def _key(self, lineup: Lineup, trait: str) -> object:
        whole, is_among_peers = self.filled(lineup)[0], self.criteria.ceiling == PEERS
        return written(whole), trait, self.ruleset if trait else None, is_among_peers

    def try_all(self, lineups: Sequence[Lineup], traits: Sequence[str]) -> None:
        """Find these results with one compiled program, since compiling takes the most time."""
        cases = [(x, t) for x in lineups for t in traits if self._key(x, t) not in self._results]
        scenes = [self.set_up(*case)[1] for case in cases]
        outline = outline_of(self.ruleset, *scenes) if scenes else None
        for case, scene in zip(cases, scenes, strict=True):
            self.result(*case, evolve(scene, outline=outline))

    def result(self, lineup: Lineup, trait: str = "", scene: Scene | None = None) -> Result:
        _, side, place = self.filled(lineup)
        if (key := self._key(lineup, trait)) not in self._results:
            fights = _FIGHTS_AMONG_PEERS if self.criteria.ceiling == PEERS else None
            scene = scene or self.set_up(lineup, trait)[1]
            found = methods.estimate(
                self.ruleset, scene, _SEED, fights=fights, effort=_SOLVING, fractions=False
            )
            fates = dict(zip(dict(self.ruleset.fates), found.fates[place], strict=True))
            self._results[key] = Result(
                found.win[side], fates.get(self.criteria.tiebreak, 0.0), found.error
            )
        return self._results[key]

    def shifts(
        self, lineups: Sequence[Lineup], trait: str, against: Trials | None = None
    ) -> list[Shift]:
        """Against not holding it; or with `against`, against holding it under other rules."""
        found = []
        for lineup in lineups:
            new, old = (
                self.result(lineup, trait),
                against.result(lineup, trait) if against else self.result(lineup),
            )
            # One seed gives the very same fights for as long as the trait changes nothing.
            error = 0.0 if new == old else hypot(new.error, old.error)
            found.append(Shift(lineup, new.win - old.win, old.fate - new.fate, error))
        return found

    def stands_with(self, store: str, value: int) -> bool:
        """Whether the holder is still standing once a fight has opened, with a counter set so."""
        lineup = self.criteria.panel[0]
        session, scene = self.set_up(lineup, "")
        place = self.filled(lineup)[2]
        scene.creatures[place][state.stored(store)] = value
        session.load(scene)
        session.open(renew=False)
        return bool(session.program.standing(session.program.rows[place + 1]))
