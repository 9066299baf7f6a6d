"""How the enemies play: by the tactics, spread over their targets, or by a searched policy.

Good play is searched for in the line-up that a fight's `plan` names. A search always finds the
same, so the save keeps only that line-up. A policy is laid out for the rules that are compiled with
it, so what was found is kept by what each choice is, and laid out anew for the table and for odds.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache

from attrs import evolve, frozen

from houserule.dsl.analysis.decisions import Decisions, Line, Point
from houserule.dsl.model.declarations import Ruleset
from houserule.dsl.model.encounter import Encounter
from houserule.dsl.model.lineup import read_lineup
from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter import state
from houserule.interpreter.runtime.compiler import reachable_in
from houserule.interpreter.runtime.program import Program
from houserule.interpreter.runtime.rows import Snapshot
from houserule.interpreter.search.staging import Staging, can_be_aimed
from houserule.interpreter.state import Scenario, Scene, Style, policy
from houserule.interpreter.state.outline import outline_of
from houserule.interpreter.state.policy import BLANK, Aim, Setting, Settings, Subject, Test

# Code for the styles is slower to compile, so a table has it only from when it is first needed.
UNSTYLED = Scenario(has_first=True)
STYLED = Scenario(frozenset({Style.SPREAD, Style.GOOD}), has_first=True)
# In turns of a duel: a fraction of a second, since the players are waiting.
_SEARCH = 10_000_000


class UnstyledError(Exception):
    """The program was compiled only for the tactics."""


@frozen(eq=False)
class Searched:
    """`groups` has the number of each creature's group, by its name."""

    settings: Settings
    decisions: Decisions
    blocks: int
    groups: Mapping[str, int]


@lru_cache(maxsize=16)
def searched_for(ruleset: Ruleset, plan: tuple[str, ...]) -> Searched | None:
    """None if edited rules no longer have that line-up. The party is taken to spread its blows."""
    from houserule.interpreter.search.lessons import good_play

    try:
        lineup = tuple(read_lineup(ruleset, side)[0] if side else () for side in plan)
        styles = (Style.SPREAD, *[Style.GOOD] * (len(plan) - 1))
        staging = Staging(ruleset, Encounter(lineup), styles)
    except UsageError:
        return None
    names = [member.name for side in lineup for member in side]
    groups = {names[at]: group.number for group in staging.groups for at in group.creatures}
    settings = good_play(staging, _SEARCH).settings
    return Searched(settings, staging.decisions, staging.block_count, groups)


class TableProgram(Program):
    """Its scenes are ready for the odds: each asks only for what is in use, and has a policy."""

    style = Style.TACTICS
    _searched: Searched | None = None

    def follow(self, style: Style, plan: tuple[str, ...]) -> None:
        """Call it again whenever creatures or sides have been added."""
        if not self.unit.scenario.styles:
            if style is not Style.TACTICS:
                raise UnstyledError
            return
        self.style = style
        self._searched = searched_for(self.ruleset, plan) if style is Style.GOOD and plan else None
        groups, place = self._searched.groups if self._searched else {}, self.place(state.GROUP)
        for row, name in zip(self.rows, self.names, strict=False):
            row[place] = groups.get(name, 0) if row[0] else 0
        self.policy[:] = self._policy(self.unit.decisions)

    def _policy(self, decisions: Decisions) -> Sequence[int]:
        return _laid_out(decisions, self.style, self._searched, max(2, len(self.sides)))

    def scene(self, snapshot: Snapshot | None = None) -> Scene:
        return self.staged(super().scene(snapshot))[0]

    def staged(self, *scenes: Scene) -> list[Scene]:
        """Several are given one outline, so that they share compiled code."""
        has_first = any(sheet.get(state.FIRST) for each in scenes for sheet in each.creatures)
        scenario = Scenario(frozenset({self.style} - {Style.TACTICS}), has_first=has_first)
        outline = outline_of(self.ruleset, *scenes) if scenario.styles or scenes[1:] else None
        numbers: Sequence[int] = ()
        if outline and scenario.styles:
            numbers = self._policy(_decisions(self.ruleset, outline.held, scenario))
        return [evolve(each, scenario=scenario, policy=numbers, outline=outline) for each in scenes]


@lru_cache(maxsize=16)
def _decisions(ruleset: Ruleset, held: frozenset[str], scenario: Scenario) -> Decisions:
    return Decisions(reachable_in(ruleset, held, scenario))


@lru_cache(maxsize=16)
def _laid_out(
    decisions: Decisions, style: Style, searched: Searched | None, sides: int
) -> Sequence[int]:
    blocks, points = policy.block_of_newcomers(sides), decisions.points
    settings: Settings = {}
    if searched:
        blocks, settings = max(blocks, searched.blocks), _moved(searched, decisions)
    elif style is Style.SPREAD:
        aimed = [at for at, point in enumerate(points) if can_be_aimed(point)]
        enemies = range(policy.block_of_newcomers(1), blocks)
        settings = {(block, at): Setting(aim=Aim.AT_RANDOM) for block in enemies for at in aimed}
    return list(policy.encoded(settings, blocks, len(points)))


def _moved(searched: Searched, decisions: Decisions) -> Settings:
    """A setting that reads what these rules cannot is left to the tactics."""
    old = searched.decisions
    places = {_identity(point): at for at, point in enumerate(decisions.points)}
    gauges = {
        at: decisions.gauges.index(gauge)
        for at, gauge in enumerate(old.gauges)
        if gauge in decisions.gauges
    }

    def moved(test: Test) -> Test:
        sign = -1 if test.subject >= Subject.NUMBER and test.gauge < 0 else 1
        return test._replace(gauge=sign * gauges[abs(test.gauge)])

    found = {}
    for block in {block for block, _ in searched.settings}:
        for at, point in enumerate(old.points):
            own, place = searched.settings.get((block, at), BLANK), places.get(_identity(point))
            tests = own.lead, own.tie, *own.tests
            if place is not None and all(abs(test.gauge) in gauges for test in tests):
                lead, tie, *others = map(moved, tests)
                # A line's priority counts from its place, which has moved.
                priority = own.priority - at + place
                found[block, place] = own._replace(
                    priority=priority, lead=lead, tie=tie, tests=tuple(others)
                )
    return found


def _identity(point: Point) -> Hashable:
    if isinstance(point, Line):
        return (point.event.key, point.auto.tags) if point.is_spare else point.auto
    return point.rule, point.name
