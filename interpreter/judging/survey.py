"""All the fights in which one thing is tried, and what it is held against in them."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import cached_property

from houserule.dsl.model.declarations import PICKS
from houserule.dsl.model.encounter import Encounter
from houserule.interpreter.judging import outliers, situations
from houserule.interpreter.judging.outliers import Outlier
from houserule.interpreter.judging.subject import Situation
from houserule.interpreter.judging.trials import GLANCE, Shift, Trials


class Survey:
    """The first of the `rivals` is the one that fights are sized for. It counts `times` over."""

    def __init__(self, trials: Trials, rivals: Sequence[str], times: int = 1) -> None:
        self.trials, self.subject, self.criteria = trials, trials.subject, trials.criteria
        self.rivals, self.times = list(rivals), times
        self.ordinary = situations.ordinary(trials)
        self.probes = [*filter(None, map(trials.fitted, map(Encounter, self.criteria.probes)))]
        self._wished = [*situations.wished(trials), *situations.prepared(trials)]
        known = [*self.subject.panel, *self.ordinary, *self.probes, *self._wished]
        trials.expect(known)
        if self.rivals and self.criteria.ceiling != PICKS:
            trials.expect_peers(known, [r for r in self.rivals if r != self.criteria.ceiling])

    @cached_property
    def panel(self) -> list[Shift]:
        return self.trials.shifts(self.subject.panel)

    @cached_property
    def everywhere(self) -> list[Situation]:
        trials, yardstick = self.trials, next(iter(self.rivals), self.subject.name)
        sized = (s for each in self._wished for s in situations.balanced(trials, each, yardstick))
        usual = (trials.fitted(each) or each for each in self.subject.panel)
        placed = (s for each in sized for s in situations.both_ways(each))
        found = [*usual, *self.ordinary, *self.probes, *placed]
        return situations.distinct(trials, found)

    @property
    def likeliest(self) -> list[Situation]:
        """A few in which its rules have the best chance to apply."""
        return [*self.subject.panel[:2], *self._wished[:4]]

    @cached_property
    def shows(self) -> bool:
        """Whether any fight goes otherwise for it."""
        return any(shift.differs for shift in self.panel) or any(
            self.trials.shift(each, GLANCE).differs for each in self.everywhere
        )

    @cached_property
    def standout(self) -> Outlier:
        if self.criteria.direction >= 0:
            return outliers.outlier(self.trials, self.everywhere, self.rivals, self.times)
        return self.beside_rival(self.furthest(-1) or self.panel[0])

    def under(self, trials: Trials) -> Survey:
        """The same fights, with a variant of the rules for what is judged."""
        found = copy(self)
        found.trials, found.everywhere = trials, self.everywhere
        for name in ("panel", "shows", "standout"):
            vars(found).pop(name, None)
        trials.expect([*self.subject.panel, *self.everywhere])
        return found

    def furthest(self, sign: int, with_fates: bool = True) -> Shift | None:
        return outliers.furthest(self.trials, self.everywhere, sign, with_fates)

    def beside_rival(self, shift: Shift) -> Outlier:
        return outliers.beside(self.trials, shift, self.rivals, self.times)
