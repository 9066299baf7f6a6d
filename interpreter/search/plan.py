"""An encounter that is ready to be played in its styles, and the report of its odds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.model.encounter import Encounter
from houserule.dsl.model.lineup import written
from houserule.interpreter import state
from houserule.interpreter.odds.estimate import Estimate, Progress
from houserule.interpreter.odds.methods import USUAL, Effort
from houserule.interpreter.odds.report import Odds, StageOdds, is_prose, is_unused, odds_of
from houserule.interpreter.search.staging import Staging, read_focus, read_styles, sides_in
from houserule.interpreter.state import Scene, Style

if TYPE_CHECKING:
    from houserule.interpreter.search.lessons import GoodPlay

_ROUNDING = 1e-12
_BY_THE_TACTICS = (Style.TACTICS, Style.SPREAD)


class Plan:
    def __init__(
        self,
        ruleset: Ruleset,
        encounter: Encounter,
        play: str | Sequence[str],
        seed: int,
        effort: Effort = USUAL,
        progress: Progress | None = None,
        measure: t.Term | None = None,
    ) -> None:
        """Any search for good play is made here."""
        self.ruleset, self.encounter, self.seed = ruleset, encounter, seed
        self.styles = read_styles(play, sides_in(encounter))
        self._staging = Staging(ruleset, encounter, self.styles, measure)
        self.is_searched = Style.GOOD in self.styles
        self._found: GoodPlay | None = None
        self._focus = read_focus(ruleset, play)
        if self._focus:
            from houserule.interpreter.search.focus import good_use

            self._found = good_use(self._staging, self._focus, progress=progress)
        elif self.is_searched:
            from houserule.interpreter.search.lessons import good_play

            self._found = good_play(self._staging, effort.search, progress)
        self.scene = self._staging.scene(self._found.settings if self._found else None)

    @property
    def advice(self) -> tuple[str, ...]:
        if not self._found:
            return ()
        from houserule.interpreter.search.advice import advice

        return advice(self._staging, self._found.lessons)

    @property
    def mod(self) -> str | None:
        if not self._found:
            return None
        from houserule.interpreter.search.as_mod import as_mod

        return as_mod(self._staging, self._found.settings)

    def odds(self, estimate: Callable[[Scene], Estimate], with_mod: bool = False) -> Odds:
        """Solving can show that one good side does better by the tactics, which sampling missed."""
        found, good = estimate(self.scene), self._staging.sides_that_play(Style.GOOD)
        is_alone = len(good) == 1 and Style.BEST not in self.styles
        if self._found and is_alone and not (found.fights or found.interrupted):
            usual = estimate(plain := self._staging.scene())
            if (
                not usual.fights
                and usual.win[good[0]] > found.win[good[0]] + found.error + _ROUNDING
            ):
                found, self.scene = usual, plain
                self._found = self._found._replace(settings={}, lessons=())
            found = evolve(found, interrupted=usual.interrupted)
        return self.report(found, with_mod)

    def report(self, found: Estimate, with_mod: bool = False) -> Odds:
        odds = odds_of(self.ruleset, self.scene, str(self.encounter), found, self.seed)
        focus = f":{self._focus}" * bool(self._focus)
        play = tuple(f"{style}{focus * (style is Style.GOOD)}" for style in self.styles)
        odds = evolve(odds, play=play, advice=self.advice)
        if self.is_searched:
            odds = evolve(odds, mod=self.mod if with_mod else None)
        if {Style.GOOD, Style.BEST} & {*self.styles} and not self._focus:
            odds = evolve(odds, unused=self._unused())
        elif self._focus:
            title = self.ruleset.title(self._focus)
            odds = evolve(odds, unused=tuple(each for each in odds.unused if each != title))
        return (
            self._of_chain(odds, found)
            if self.encounter.later and not self.scene.scenario.measure
            else odds
        )

    def _unused(self) -> tuple[str, ...]:
        """Only what the sides that follow the tactics hold, and what is too wide to solve."""
        ruleset, sheets = self.ruleset, self.scene.creatures
        plain = (
            s for s in sheets if self.styles[int(str(s.get(state.SIDE, 0)))] in _BY_THE_TACTICS
        )
        held = {name for s in plain for c in s if c[0] == "holds" for name in ruleset.implied(c[1])}
        idle = [
            n
            for n in ruleset.bundles
            if n in held and is_unused(ruleset, n) and not is_prose(ruleset, n)
        ]
        endless = self._staging.decisions.endless if Style.BEST in self.styles else []
        return (*map(ruleset.title, idle), *(event.label.title for event in endless))

    def _of_chain(self, odds: Odds, found: Estimate) -> Odds:
        """The measure is how many fights were won. Foes that were never met have no odds."""
        first, *later = self.encounter.fights()
        stages = tuple(
            StageOdds(
                written(foes), min(1.0, sum(share for won, share in found.measures if won > number))
            )
            for number, foes in enumerate((first[1:], *later))
        )
        party = tuple(creature for creature in odds.creatures if creature.side == 0)
        return evolve(odds, stages=stages, creatures=party)
