"""Gets the odds of many line-ups from one ruleset, on as few compiled programs as will do."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from attrs import evolve

from houserule.dsl.model.declarations import Lineup, Ruleset
from houserule.dsl.model.encounter import Encounter
from houserule.dsl.model.enums import Sort
from houserule.interpreter import state
from houserule.interpreter.odds import methods
from houserule.interpreter.odds.estimate import Estimate
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.odds.tally import Task
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.runtime.setup import scene_in, untold_program
from houserule.interpreter.search.staging import Staging, sides_in
from houserule.interpreter.state import Scene, Style
from houserule.interpreter.state.outline import outline_of
from houserule.interpreter.state.scene import Outline

_SOLVING = methods.Effort(plays=60_000, worst_error=1e-6, turns=400_000, most_fights=40_000)


class _Shared:
    """An outline that grows to cover each scene that it is asked for."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset, self._scenes = ruleset, list[Scene]()
        self._covered: set[Hashable] = set()
        self._outline: Outline | None = None

    def add(self, scene: Scene) -> None:
        own = outline_of(self._ruleset, scene)
        needs = {*own.held, *own.variable, *(sheet[state.KIND] for sheet in scene.creatures)}
        if not needs <= self._covered:
            self._scenes.append(scene)
            self._covered |= needs
            self._outline = None

    @property
    def outline(self) -> Outline:
        if self._outline is None:
            found, bundles = outline_of(self._ruleset, *self._scenes), self._ruleset.bundles
            # Then anyone may hold any of these, in any number.
            loose = (n for n in found.held if bundles[n].sort in (Sort.TRAIT, Sort.TAG))
            self._outline = found._replace(variable=found.variable | {*map(state.holds, loose)})
        return self._outline


class Bench:
    """Line-ups of one `group` share their code. The odds are the same whichever they share."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self._shared: dict[Hashable, _Shared] = {}
        self._scenes: dict[str, Scene] = {}
        self._stagings: dict[Hashable, tuple[Staging, _Shared]] = {}
        self._known: dict[Hashable, Estimate] = {}

    @cached_property
    def program(self) -> Program:
        """One that sets up anyone."""
        return untold_program(self.ruleset, self.ruleset.bundles)

    def scene(self, lineup: Lineup) -> Scene:
        """Raises UsageError for a line-up that the rules do not allow."""
        if (key := str(Encounter(lineup))) not in self._scenes:
            self._scenes[key] = scene_in(self.program, lineup)
        known = self._scenes[key]
        creatures, sides = ([*map(dict, each)] for each in (known.creatures, known.sides))
        return evolve(known, game=dict(known.game), creatures=creatures, sides=sides)

    def stand_in(self, lineup: Lineup, scene: Scene) -> None:
        """Use this scene for a line-up that the rules do not allow."""
        self._scenes[str(Encounter(lineup))] = scene

    def expect(
        self, encounters: Iterable[Encounter], group: str, is_searched: bool = False
    ) -> None:
        """So that the code is compiled once for them all."""
        for each in encounters:
            self._entry(each, group, is_searched)

    def staging(self, encounter: Encounter, group: str, is_searched: bool = False) -> Staging:
        staging, shared = self._entry(encounter, group, is_searched)
        staging.share(shared.outline)
        return staging

    def _entry(
        self, encounter: Encounter, group: str, is_searched: bool
    ) -> tuple[Staging, _Shared]:
        if (key := (str(encounter), group, is_searched)) not in self._stagings:
            styles = [Style.GOOD] * sides_in(encounter) * is_searched
            staging = Staging(self.ruleset, encounter, styles, None, lambda _, x: self.scene(x))
            code = group, staging.start.scenario
            shared = self._shared.setdefault(code, _Shared(self.ruleset))
            shared.add(staging.start)
            self._stagings[key] = staging, shared
        return self._stagings[key]

    def odds(
        self, key: Hashable, scene: Callable[[], Scene], fights: int | None, seed: int
    ) -> Estimate:
        """Without `fights`, it is solved if that is quick. `key` says which scene it is."""
        if (key := (key, fights, seed)) not in self._known:
            if fights is None:
                found = methods.estimate(
                    self.ruleset, scene(), seed, effort=_SOLVING, fractions=False
                )
            else:
                with Sampler(self.ruleset, scene()) as sampler:
                    found = sampler.play(seed, Task(0, fights)).estimate()
            self._known[key] = found
        return self._known[key]
