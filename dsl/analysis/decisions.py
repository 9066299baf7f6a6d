"""Lists what there is to decide in a fight, and what a decision can sensibly rest on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from attrs import evolve

from houserule.dsl.analysis import effects as fx
from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Auto, Event, Field, Hook, Role, Rule, Store, Timing
from houserule.dsl.model.enums import Quantifier, WriteVerb
from houserule.dsl.model.terms import Type

# Limits on gauges of stores and of traits. Each adds code to every policy, and slows a search.
_MOST_GAUGES = 5, 8
MOST_NUMBERS = 3
# A counter with more values than this multiplies the states of a fight beyond solving.
_WIDE = 100
_CHANGES = (
    fx.Gives, fx.GivesTurn, fx.Takes, fx.WritesStore, fx.WritesAttribute, fx.Summons, fx.Transforms,
    fx.Reverts,
)  # fmt: skip


class Reading(Enum):
    """What a gauge reads of a creature."""

    STANDING = auto()
    # A counter or pool, and how far a pool is below its maximum.
    STORED = auto()
    MISSING = auto()
    HOLDS = auto()
    # Whether its slot comes after that of whoever decides.
    LATER = auto()
    # How many creatures stand that the gauge's name fits: `enemy` or `ally`.
    COUNT = auto()


class Gauge(NamedTuple):
    reading: Reading
    name: str = ""

    @property
    def is_yes_or_no(self) -> bool:
        return self.reading in (Reading.STANDING, Reading.HOLDS, Reading.LATER)


class Line(NamedTuple):
    """One way to pick an action and its target. The tactics never follow a `spare` one."""

    auto: Auto
    event: Event
    is_spare: bool = False
    is_between_fights: bool = False

    @property
    def words(self) -> set[str]:
        """Those that say who can be the action's target."""
        return {each.adjective for each in t.walk(self.event.target) if isinstance(each, t.Fits)}

    @property
    def is_for_friends(self) -> bool:
        return "enemy" not in self.words and not self.words.isdisjoint(("friend", "ally"))

    @property
    def is_main(self) -> bool:
        """Whether it competes with others for a turn's action."""
        return "free" not in self.event.flags and not self.is_between_fights


class Question(NamedTuple):
    """A choice in the head of a rule or an event.

    `other` is what the rule calls the creature that it is about, and `numbers` are the names of the
    numbers that are known when it is asked.
    """

    rule: Hook | Event
    name: str
    type: Type
    other: str = ""
    numbers: tuple[str, ...] = ()


Point = Line | Question


class Decisions:
    def __init__(self, reachable: Reachable, between: Iterable[str] = ()) -> None:
        """`between` are the actions that are taken between the fights of a chain."""
        self.reachable, self._ruleset = reachable, reachable.ruleset
        fighting = [event for event in reachable.actions() if event.in_fights]
        planned = {each.subject for each in reachable.autos()}
        others = {e: [*self._changes_by(e)] for e in fighting if e.key not in planned}
        # Actions that only a person would take, and that would leave no end of states to solve.
        self.endless = [e for e, changes in others.items() if any(map(self._is_wide, changes))]
        self.actions = [e for e in fighting if e.key in planned or others[e]]
        events = self._ruleset.events
        self.lines = [Line(a, events[a.subject]) for a in reachable.autos()]
        self.lines = [line for line in self.lines if line.event.in_fights]
        self.lines += [spare for event in self.actions for spare in self._spare_lines(event)]
        for event in (events[key] for key in dict.fromkeys(between)):
            own = [*map(evolve, reachable.autos(event.key))] or [_bare(event)]
            self.lines += (Line(each, event, is_between_fights=True) for each in own)
            if all(each.where or each.target for each in own):
                self.lines.append(Line(_bare(event), event, is_spare=True, is_between_fights=True))
        self.questions = list(self._questions())
        self.points: list[Point] = [*self.lines, *self.questions]
        in_play = (event for event in events.values() if event.key in reachable.events)
        rules = (*reachable.rules, *in_play)
        effects = list(fx.effects(rules))
        # The traits that anyone may come by, and the kinds that may join, with "" for a copy.
        self.given = {e.trait for e in effects if isinstance(e, fx.Gives) and e.trait}
        self.summoned = {e.kind for e in effects if isinstance(e, fx.Summons) and e.joins}
        changed = (each.name for each in effects if isinstance(each, fx.WritesAttribute))
        self.changes_sides = t.AttributeName.SIDE in changed
        self.gauges = list(self._gauges(rules, effects))
        self._numbers: dict[object, int] = {line.auto: at for at, line in enumerate(self.lines)}
        for at, question in enumerate(self.questions, len(self.lines)):
            self._numbers[question.rule, question.name] = at

    def number(self, key: Auto | tuple[object, str]) -> int | None:
        """The place among `points` of a line, or of a rule's choice of that name."""
        return self._numbers.get(key)

    def is_overruled(self, line: Line) -> bool:
        """Whether some `never` line can keep it from being followed."""
        return any(each.overrules(line.auto) for each in self.reachable.autos(never=True))

    def _spare_lines(self, event: Event) -> Iterator[Line]:
        """So that every legal way to take it has a line."""
        whole = [
            line.auto.tags
            for line in self.lines
            if line.event is event
            and line.auto.holder in ("", event.owner)
            and not (line.auto.where or line.auto.target)
        ]
        for number, tags in enumerate(product(*event.tag_choices)):
            if tags not in whole and (number or () not in whole):
                yield Line(_bare(event, tags if number else ()), event, is_spare=True)

    def _changes_by(self, event: Event) -> Iterator[fx.Effect]:
        """By its body, the events that it starts, and the rules on those."""
        events = [event]
        for each in events:
            rules = self.reachable.hooks(each.key, *Timing)
            for effect in fx.effects((each.body, *(rule.body for rule in rules))):
                if (
                    isinstance(effect, fx.Starts)
                    and self._ruleset.events[effect.event] not in events
                ):
                    events.append(self._ruleset.events[effect.event])
                elif isinstance(effect, _CHANGES):
                    yield effect

    def _is_wide(self, effect: fx.Effect) -> bool:
        """Whether it adds to a counter that can go far below 0, and so wanders both ways."""
        if not isinstance(effect, fx.WritesStore) or effect.verb is not WriteVerb.ADD:
            return False
        least = self._ruleset.stores[effect.store].least
        return isinstance(least, t.Const) and least.value < -_WIDE

    def _questions(self) -> Iterator[Question]:
        for hook in self.reachable.rules_of_sort(Hook):
            event = self._ruleset.events.get(hook.event)
            other = "actor" if hook.role is Role.TARGET else "target" * bool(event and event.target)
            numbers = ["natural", "total"][: hook.stage] if event and event.throwing else []
            numbers += _numbers(event.fields) if event else []
            known = other, tuple(numbers[:MOST_NUMBERS])
            if hook.optional:
                yield Question(hook, hook.owner, Type.YES_NO, *known)
            yield from (Question(hook, f.name, f.type, *known) for f in _open(hook.choices))
        for event in (e for e in self._ruleset.events.values() if e.key in self.reachable.events):
            other = "target" * bool(event.target)
            yield from (Question(event, f.name, f.type, other) for f in _open(event.fields))
            if event.most_targets:
                yield Question(event, t.TARGETS.name, Type.CREATURES)
            if event.tag_choices and not event.is_action:
                yield Question(event, event.key, Type.TAG, other)

    def _gauges(self, rules: Iterable[Rule], effects: Iterable[fx.Effect]) -> Iterator[Gauge]:
        reachable, ruleset = self.reachable, self._ruleset
        changing = {each.store for each in effects if isinstance(each, fx.WritesStore)}
        changing |= {
            cost.store for r in rules if isinstance(r, Hook | Event) for cost in r.price.costs
        }
        vital = {r.store for r in fx.readings(ruleset.states["standing"]) if isinstance(r, t.Read)}
        stores = [s for s in reachable.stores if s.key in changing and self._is_telling(s)]
        # Code for the whole ruleset has to follow what was found for any part of it.
        most_stores, most_traits = (None, None) if reachable.is_whole else _MOST_GAUGES
        yield Gauge(Reading.STANDING)
        for store in sorted(stores, key=lambda store: store.key not in vital)[:most_stores]:
            yield Gauge(Reading.STORED, store.key)
            if store.is_pool:
                yield Gauge(Reading.MISSING, store.key)
        yield from (
            Gauge(Reading.LATER),
            Gauge(Reading.COUNT, "enemy"),
            Gauge(Reading.COUNT, "ally"),
        )
        ending = {name for name, _ in ruleset.fates}
        traits = [name for name in reachable.traits() if name in self.given - ending]
        told = (name for name in traits if "quiet" not in ruleset.bundles[name].flags)
        yield from [Gauge(Reading.HOLDS, name) for name in told][:most_traits]

    def _is_telling(self, store: Store) -> bool:
        is_own = not (store.is_keyed or self._ruleset.is_game_rule(store.owner))
        return (
            is_own and store.is_stored and store.type is Type.NUMBER and "quiet" not in store.flags
        )


def is_first_creature(term: t.Term | None) -> bool:
    """Whether it is the first of some creatures, so that they could be put in another order."""
    is_first = isinstance(term, t.Selection) and term.quantifier is Quantifier.FIRST
    return is_first and term is not None and term.type is Type.CREATURE and not t.has_chance(term)


def _bare(event: Event, tags: tuple[str, ...] = ()) -> Auto:
    return Auto("", "", event.span, event.key, tags=tags)


def _numbers(fields: Iterable[Field]) -> list[str]:
    return [field.name for field in fields if field.type is Type.NUMBER]


def _open(fields: Iterable[Field]) -> Iterator[Field]:
    return (f for f in fields if f.options and f.type is not Type.TEXT and f.name != t.TARGETS.name)
