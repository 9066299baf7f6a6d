"""The part of a ruleset that can come into play, from a given start.

Only this much is compiled, which is why abilities that nobody holds cost nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeVar, assert_never

from houserule.dsl.analysis import effects as fx
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import (
    VISITOR,
    Auto,
    Ban,
    Event,
    Hook,
    Limit,
    LoopEffect,
    LoopRule,
    Permit,
    Pick,
    Rule,
    Ruleset,
    Store,
    Timing,
)
from houserule.dsl.model.enums import ControlKind, Sort, WorldValue, WriteVerb
from houserule.dsl.model.terms import Const, Duration, Type
from houserule.dsl.text import limits

_Rule = TypeVar("_Rule", bound=Rule)
_GIVABLE = (Sort.TRAIT, Sort.TAG)


class Reachable:
    def __init__(self, ruleset: Ruleset, held: Iterable[str] | None, extra: object = ()) -> None:
        """`held` are the bundles in play at the start; None is for everything there is."""
        self.ruleset, self.is_whole = ruleset, held is None
        self.bundles: set[str] = set()
        self.events: set[str] = set()
        # The context that some rule asks about: "tag X", "from X", "during X", "ignore X".
        self.asked: set[str] = set()
        self.cancellable: set[str] = set()
        self.remembered_rolls: set[str] = set()
        # The keys of the stores that some statement adds to.
        self.incremented: set[str] = set()
        self.gives_turns = self.reverts = self.loops_freely = False
        # By their queue.
        self.waits: dict[str, list[t.Wait]] = {}
        # The traits of which it is asked which came last.
        self.aged: set[str] = set()
        # No rule can tell any later round from this one.
        self.last_round = 0
        self._round_readings: set[t.World] = set()
        self._compared: set[t.World] = set()
        self._durations: dict[str, list[Duration]] = {}
        self._mentioned: set[str] = set()
        self._gives_any: list[fx.Gives] = []
        self._waiting: list[object] = [extra, ruleset.order, ruleset.fates]
        self._waiting += [
            (store.base, store.least, store.most) for store in ruleset.stores.values()
        ]
        self._waiting += ruleset.states.values()
        self._waiting += (auto for auto in ruleset.tactics if not auto.holder)
        for name in ruleset.bundles if held is None else held:
            self._admit(name)
        for bundle in (*ruleset.of_sort(Sort.RULE), *ruleset.of_sort(Sort.TACTICS)):
            self._admit(bundle.label.name)
        self._admit_rules("")
        self._close()
        self.rules = [rule for rule in ruleset.rules if rule.owner in self.bundles]
        self.stores = [s for s in ruleset.stores.values() if not s.owner or s.owner in self.bundles]
        self._hooks: dict[tuple[str, str], list[Hook]] = {}
        for hook in sorted(self.rules_of_sort(Hook), key=lambda hook: hook.tier):
            self._hooks.setdefault((hook.event, hook.timing), []).append(hook)
        self.periods = {limit.period for limit, _ in self.limits()}
        self.periods |= {pick.period for pick in self.picks()}
        self.periods |= {store.period for store in self.stores}
        self.periods |= {each.event for found in self._durations.values() for each in found}
        self.periods |= {wait.event for wait in self.waits.get(t.DELAYED, ())}
        if self._round_readings - self._compared:
            self.last_round = limits.ROUNDS
        self._bearers: dict[str, list[str]] = {}
        for name in (name for name in ruleset.bundles if name in self.bundles):
            is_trait = ruleset.bundles[name].sort == Sort.TRAIT
            for implied in ruleset.implied(name) if is_trait else (name,):
                self._bearers.setdefault(implied, []).append(name)

    # ------------------------------------------------------------ What is in it

    def hooks(self, event: str, *timings: str) -> list[Hook]:
        return [hook for timing in timings for hook in self._hooks.get((event, timing), ())]

    def rules_of_sort(self, sort: type[_Rule]) -> Iterator[_Rule]:
        return (rule for rule in self.rules if isinstance(rule, sort))

    def bans(self, role: str, name: str) -> list[Ban]:
        return [ban for ban in self.rules_of_sort(Ban) if ban.role == role and name in ban.names]

    def permits(self, ban: Ban, *names: str) -> list[Permit]:
        found = self.rules_of_sort(Permit)
        return [each for each in found if each.covers(ban) and not each.names.isdisjoint(names)]

    def loop_rules(self, *effects: LoopEffect) -> list[LoopRule]:
        return [rule for rule in self.rules_of_sort(LoopRule) if rule.effect in effects]

    def is_heard_of(self, event: str) -> bool:
        """Whether anything rests on one of the loop's events that a ruleset's own can replace."""
        is_heard = self.hooks(event, *Timing) or event in self.periods or event in self.waits
        return bool(is_heard) and self.ruleset.events[event].is_built_in

    def bearers(self, bundle: str) -> list[str]:
        """The bundles whose own column, if set, means that this one is held."""
        found = self._bearers.get(bundle, [])
        is_trait_kind = "trait" in self.ruleset.bundles[bundle].family
        has_no_column = is_trait_kind and self.ruleset.bundles[bundle].sort == Sort.KIND
        return [name for name in found if not has_no_column or self.is_trait(name)]

    def is_trait(self, name: str) -> bool:
        return self.ruleset.bundles[name].sort == Sort.TRAIT

    def traits(self) -> list[str]:
        bundles = self.ruleset.bundles.items()
        return [name for name, each in bundles if name in self.bundles and each.sort in _GIVABLE]

    def actions(self) -> list[Event]:
        events = self.ruleset.events.values()
        return [event for event in events if event.is_action and event.key in self.events]

    def autos(self, event: str | None = None, never: bool = False) -> list[Auto]:
        return [
            auto
            for auto in self.ruleset.tactics
            if auto.subject in self.events
            and auto.never == never
            and event in (None, auto.subject)
            and (not auto.holder or auto.holder in self.bundles)
        ]

    def durations(self, trait: str) -> list[Duration]:
        """Every duration that this trait can be given with."""
        return self._durations.get(trait, [])

    def timed(self) -> list[str]:
        return [name for name in (*self.traits(), VISITOR) if self.durations(name)]

    def limits(self) -> list[tuple[Limit, Hook | Event]]:
        priced: list[Hook | Event] = [*self.rules_of_sort(Hook), *self.actions()]
        found = {limit.key: (limit, rule) for rule in priced if (limit := limit_of(rule))}
        return list(found.values())

    def picks(self) -> list[Pick]:
        return [pick for name in sorted(self.bundles) for pick in self.ruleset.bundles[name].picks]

    def pools(self) -> list[Store]:
        return [store for store in self.stores if store.is_pool]

    # ------------------------------------------------------------ How it is found

    def _admit(self, name: str) -> None:
        waiting = [name]
        while waiting:
            name = waiting.pop()
            if name in self.bundles:
                continue
            self.bundles.add(name)
            bundle = self.ruleset.bundles[name]
            waiting += (*bundle.family, *bundle.has)
            takes_more = any(not pick.optional and not pick.options for pick in bundle.picks)
            waiting += (o for p in bundle.picks if takes_more or not p.optional for o in p.options)
            self._durations.setdefault(name, []).extend(bundle.durations)
            self._waiting.append(bundle)
            self._admit_rules(name)

    def _admit_rules(self, owner: str) -> None:
        for rule in self.ruleset.rules_of.get(owner, ()):
            if not isinstance(rule, Event):
                self._waiting.append(rule)
            elif self.is_whole or rule.in_fights or rule.is_built_in:
                self._admit_event(rule.key)
        self._waiting += (auto for auto in self.ruleset.tactics if owner and auto.holder == owner)

    def _admit_event(self, name: str) -> None:
        if name not in self.events:
            self.events.add(name)
            event = self.ruleset.events[name]
            self._waiting.append(event)
            self.asked.update(f"tag {tag}" for group in event.tag_choices for tag in group)
            # A roll or event that is written inside a trait may use that trait's counters.
            if event.owner:
                self._admit(event.owner)

    def _admit_store(self, key: str) -> None:
        if owner := self.ruleset.stores[key].owner:
            self._admit(owner)

    def _close(self) -> None:
        """Admit what the waiting nodes lead to, until nothing new turns up."""
        self._waiting += self.ruleset.tells.values()
        while self._waiting:
            for effect in fx.effects(self._waiting.pop()):
                self._note(effect)
            # A trait that is not given by name can be any that some rule has as a value.
            if not self._waiting and self._gives_any:
                for name in sorted(self._mentioned):
                    self._admit(name)
        for give in self._gives_any:
            for name in self.traits():
                self._durations[name] += give.durations

    def _note(self, effect: fx.Effect) -> None:
        match effect:
            case fx.Reads():
                self._note_reading(effect.term)
            case fx.Starts():
                self._admit_event(effect.event)
            case fx.Gives():
                if effect.trait is None:
                    self._gives_any.append(effect)
                else:
                    self._admit(effect.trait)
                    self._durations[effect.trait] += effect.durations
            case fx.GivesTurn():
                self.gives_turns = True
            case fx.Reverts():
                self.reverts = True
            case fx.LoopsFreely():
                self.loops_freely = True
            case fx.Waits():
                found = self.waits.setdefault(effect.statement.queue, [])
                found += [effect.statement] * (effect.statement not in found)
            case fx.AsksTags():
                self.asked.update(f"tag {tag}" for tag in self.ruleset.tags)
            case fx.AsksRecency():
                self.aged.update(effect.traits)
            case fx.Summons():
                if effect.kind:
                    self._admit(effect.kind)
                self._durations.setdefault(VISITOR, []).extend(effect.durations)
            case fx.Transforms():
                if effect.kind:
                    self._admit(effect.kind)
            case fx.NamesTrait():
                if self.ruleset.bundles[effect.trait].sort in _GIVABLE:
                    self._mentioned.add(effect.trait)
            case fx.NamesStore():
                self._admit_store(effect.store)
            case fx.WritesStore():
                self._admit_store(effect.store)
                if effect.verb == WriteVerb.ADD:
                    self.incremented.add(effect.store)
            case fx.AsksContext():
                self.asked.add(f"{effect.how} {effect.name}")
            case fx.Controls():
                if effect.how == ControlKind.IGNORE:
                    self.asked.add(f"ignore {effect.name}")
                elif effect.how == ControlKind.CANCEL and effect.name:
                    self.asked.add(f"during {effect.name}")
                    self.cancellable.add(effect.name)
            case fx.ComparesRound():
                self._compared.add(effect.reading)
                self.last_round = min(limits.ROUNDS, max(self.last_round, effect.constant + 1))
            case fx.Takes() | fx.WritesAttribute():
                pass
            case _:
                assert_never(effect)

    def _note_reading(self, term: fx.Reading) -> None:
        match term:
            case t.Read():
                self._admit_store(term.store)
            case t.Able():
                self._admit_event(term.action)
            case t.Latest():
                self.remembered_rolls.add(term.roll)
            case t.World():
                if term.name == WorldValue.ROUND:
                    self._round_readings.add(term)
            case t.Attribute() | t.Holds() | t.Fits() | t.Selection():
                pass
            case _:
                assert_never(term)


def limit_of(rule: Hook | Event) -> Limit | None:
    """A free action with no price of its own could be taken for ever, so it is once per turn."""
    unpriced = not (rule.price.limit or rule.price.costs)
    if isinstance(rule, Event) and "free" in rule.flags and unpriced:
        return Limit(rule.key, Const(Type.NUMBER, 1), "turn")
    return rule.price.limit
