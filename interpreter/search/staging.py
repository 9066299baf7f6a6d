"""Sets up an encounter as one scene, for the styles in which its sides play."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import count
from typing import NamedTuple

from attrs import evolve

from houserule.dsl.analysis.decisions import Decisions, Point, Question, is_first_creature
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Lineup, Member, Ruleset, Sort
from houserule.dsl.model.encounter import Encounter, actions_called
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import counted, quoted, suggest
from houserule.interpreter import state
from houserule.interpreter.runtime.compiler import reachable_in
from houserule.interpreter.runtime.names import numbered
from houserule.interpreter.runtime.setup import scene_of
from houserule.interpreter.state import Scenario, Scene, Style, policy
from houserule.interpreter.state.outline import outline_of
from houserule.interpreter.state.policy import Aim, Setting, Settings
from houserule.interpreter.state.scene import Outline

# A search has no time for more. The rest of a side decide as newcomers do.
_MOST_GROUPS = 12
_FOCUS = re.compile(r":\s*([\w.]*(?:\([^:]*\))?)")


class Group(NamedTuple):
    """Those of one side that were typed alike. `number` is also its block in a policy.

    A side's newcomers are a group with no `member`, and so are those who come over to it.
    """

    number: int
    side: int
    member: Member | None = None
    # Their places in the scene.
    creatures: tuple[int, ...] = ()

    @property
    def kind(self) -> str:
        return self.member.kind if self.member else ""


def read_styles(play: str | Sequence[str], sides: int) -> tuple[Style, ...]:
    """One for each side. `best` alone is the first side's, against the tactics."""
    typed = re.findall(r"[^\s,]+", _FOCUS.sub("", _as_text(play)))
    words, known = [word.lower() for word in typed if word.lower() != "vs"], [*map(str, Style)]
    for word in words or [""]:
        if word not in known:
            hint = suggest(word, known) or f"It can be {quoted(known, 'or')}."
            raise UsageError(f"There is no style of play called `{word}`. {hint}")
    styles = [*map(Style, words)]
    if len(styles) == 1:
        styles += [Style.TACTICS if styles[0] is Style.BEST else styles[0]] * (sides - 1)
    if len(styles) != sides:
        raise UsageError(
            f"--play names {counted(len(styles), 'style')}, and there are {sides} sides."
            " Give one for all, or one for each side."
        )
    if styles.count(Style.BEST) > 1:
        raise UsageError(
            "Only one side can play `best`, since it is the best against the style of the others."
            " Try --play best,good or --play good."
        )
    return tuple(styles)


def read_focus(ruleset: Ruleset, play: str | Sequence[str]) -> str:
    """The NAME of `good:NAME`, or "" if there is none."""
    text = _as_text(play)
    names = {re.sub(r"\s", "", found).lower() for found in _FOCUS.findall(text)}
    if not names:
        return ""
    words = [word.lower() for word in re.findall(r"[^\s,]+", _FOCUS.sub(":", text))]
    if len(names) > 1 or {*words} - {"good:", "tactics", "vs"}:
        raise UsageError("`good:NAME` takes one name, and all else then follows the tactics.")
    bundles = ruleset.bundles.items()
    known = {n.lower(): n for n, each in bundles if each.sort in (Sort.TRAIT, Sort.CREATURE)}
    if (name := names.pop()) not in known:
        raise UsageError(f"There is no trait or creature called `{name}`. {suggest(name, known)}")
    return known[name]


def _as_text(play: str | Sequence[str]) -> str:
    return play if isinstance(play, str) else ",".join(map(str, play))


def sides_in(encounter: Encounter) -> int:
    first, *later = encounter.fights()
    return max([len(first), *(1 + len(foes) for foes in later)])


def in_one_order(encounter: Encounter) -> Encounter:
    """The same, however the members of each side were typed."""
    return encounter._replace(
        lineup=tuple(tuple(sorted(s, key=_likeness)) for s in encounter.lineup)
    )


def _likeness(member: Member) -> tuple[object, ...]:
    return member.kind, tuple(sorted(member.traits)), tuple(sorted(member.values))


class Staging:
    def __init__(
        self,
        ruleset: Ruleset,
        encounter: Encounter,
        styles: Sequence[Style] = (),
        measure: t.Term | None = None,
        scene_of: Callable[[Ruleset, Lineup], Scene] = scene_of,
    ) -> None:
        self.ruleset, self.encounter, self.measure = ruleset, encounter, measure
        self.styles = tuple(styles) or (Style.TACTICS,) * sides_in(encounter)
        self._scene = scene = _scene_of(ruleset, encounter, scene_of)
        breaks = tuple(self._actions(stage.actions) for stage in encounter.later)
        best = self.sides_that_play(Style.BEST)
        scene.scenario = Scenario(
            frozenset(self.styles) - {Style.TACTICS},
            breaks,
            measure,
            best_side=best[0] if best else 0,
        )
        self.groups = self._groups() if scene.scenario.styles else []
        for group in self.groups:
            for place in group.creatures:
                scene.creatures[place][state.GROUP] = group.number
        if breaks or scene.scenario.styles:
            scene.game[state.CAST] = len(scene.creatures)

    def _actions(self, names: Sequence[str]) -> tuple[str, ...]:
        return tuple(each.key for name in names for each in actions_called(self.ruleset, name))

    def _groups(self) -> list[Group]:
        first, *later = self.encounter.fights()
        sides = [*enumerate(first), *(side for foes in later for side in enumerate(foes, 1))]
        alike: dict[tuple[int, tuple[object, ...]], tuple[Member, list[int]]] = {}
        places = count()
        for side, members in sides:
            for member in members:
                own = alike.setdefault((side, _likeness(member)), (member, []))[1]
                own += (next(places) for _ in range(member.count))
        found: list[Group] = []
        sizes = Counter[int]()
        for (side, _), (member, own) in sorted(alike.items(), key=lambda pair: pair[0]):
            sizes[side] += 1
            if sizes[side] <= _MOST_GROUPS:
                number = policy.block_of_newcomers(len(self.styles)) + len(found)
                found.append(Group(number, side, member, tuple(own)))
        return found

    def share(self, outline: Outline) -> None:
        """Run on the code of an outline that covers other scenes too."""
        if outline is not self._scene.outline:
            self._scene = evolve(self._scene, outline=outline)
            for name in ("decisions", "_spread"):
                vars(self).pop(name, None)

    @property
    def start(self) -> Scene:
        """With no policy yet."""
        return self._scene

    @cached_property
    def decisions(self) -> Decisions:
        scenario, outline = self._scene.scenario, self._scene.outline
        held = (outline or outline_of(self.ruleset, self._scene)).held
        return _decisions(self.ruleset, held, scenario)

    @property
    def block_count(self) -> int:
        return policy.block_of_newcomers(len(self.styles)) + len(self.groups)

    def blocks_of(self, side: int) -> list[int]:
        joiners = policy.block_of_newcomers(side), policy.block_of_turncoats(side)
        return [*(group.number for group in self.groups if group.side == side), *joiners]

    def deciders(self, side: int) -> list[Group]:
        """Its own groups, and then any that can join it."""
        found = [group for group in self.groups if group.side == side]
        if self.decisions.summoned:
            found.append(Group(policy.block_of_newcomers(side), side))
        return found + [Group(policy.block_of_turncoats(side), side)] * self.decisions.changes_sides

    def points_of(self, group: Group) -> list[int]:
        """The numbers of those that it can come to."""
        ruleset, decisions = self.ruleset, self.decisions
        sheets = [self._scene.creatures[place] for place in group.creatures[:1]]
        if not sheets and "" in decisions.summoned:
            sheets = self._scene.creatures
        elif group.number == policy.block_of_turncoats(group.side):
            sheets = [s for s in self._scene.creatures if s.get(state.SIDE, 0) != group.side]
        names = {c[1] for sheet in sheets for c in sheet if c[0] == "holds"} | decisions.given
        names |= set() if group.member else decisions.summoned - {""}
        held = {each for name in names for each in ruleset.implied(name)}

        def is_held(owner: str) -> bool:
            return (
                not owner
                or owner in held
                or ruleset.bundles[owner].sort in (Sort.RULE, Sort.TACTICS)
            )

        return [
            at for at, point in enumerate(decisions.points) if all(map(is_held, _owners(point)))
        ]

    def sides_that_play(self, style: Style) -> list[int]:
        return [side for side, own in enumerate(self.styles) if own is style]

    def policy(self, searched: Settings) -> Sequence[int]:
        """With these settings for the good sides."""
        if not self._scene.scenario.styles:
            return ()
        solved = [b for side in self.sides_that_play(Style.BEST) for b in self.blocks_of(side)]
        points = len(self.decisions.points)
        return policy.encoded({**self._spread, **searched}, self.block_count, points, solved)

    @cached_property
    def _spread(self) -> Settings:
        blocks = (b for side in self.sides_that_play(Style.SPREAD) for b in self.blocks_of(side))
        aimed = [at for at, point in enumerate(self.decisions.points) if can_be_aimed(point)]
        return {(block, at): Setting(aim=Aim.AT_RANDOM) for block in blocks for at in aimed}

    def scene(self, searched: Settings | None = None) -> Scene:
        return evolve(self._scene, policy=self.policy(searched or {}))


@lru_cache(maxsize=8)
def _decisions(ruleset: Ruleset, held: frozenset[str], scenario: Scenario) -> Decisions:
    between = (key for each in scenario.breaks for key in each)
    return Decisions(reachable_in(ruleset, held, scenario), between)


def _owners(point: Point) -> tuple[str, ...]:
    if isinstance(point, Question):
        return (point.rule.owner,)
    return point.auto.holder, point.event.owner


def can_be_aimed(point: Point) -> bool:
    if isinstance(point, Question):
        return point.type in (t.Type.CREATURE, t.Type.CREATURES)
    named = point.auto.target
    return point.event.target is not None and (named is None or is_first_creature(named))


def _scene_of(
    ruleset: Ruleset, encounter: Encounter, scene_of: Callable[[Ruleset, Lineup], Scene]
) -> Scene:
    """The foes of later fights are in it from the start, though not yet in the line-up."""
    first, *later = encounter.fights()
    scene, party = scene_of(ruleset, first), sum(member.count for member in first[0])
    for stage, foes in enumerate(later, 1):
        other = scene_of(ruleset, (first[0], *foes))
        unmet = {state.STAGE: stage, state.GONE: state.UNMET}
        scene.creatures += (sheet | unmet for sheet in other.creatures[party:])
        scene.sides += other.sides[len(scene.sides) :]
    if later:
        scene.names = numbered(_titles(ruleset, encounter.lineup), [])
    return scene


def _titles(ruleset: Ruleset, lineup: Lineup) -> list[str]:
    members = (member for side in lineup for member in side for _ in range(member.count))
    return [member.name or ruleset.title(member.kind) for member in members]
