"""The graph of which rules and events can set off which others.

A node is a hook, an event, or a signal. A signal is a string: the name of an event as a hook has
it ("hit", "gain hp", "end cursed"), "give X" or "drop X" for one trait as it comes or goes, or
"write NAME" for a change to one of the names of `Dependencies`.

Direct edges are those that an author can read off the rules, and warnings rest on them. With the
indirect ones too, the graph has every way in which one rule can come to run inside another.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import assert_never

from houserule.dsl.analysis import effects as fx
from houserule.dsl.analysis.dependencies import CLOCK, SIDES, Dependencies
from houserule.dsl.analysis.graphs import components
from houserule.dsl.model.declarations import CHANGE_OF_SIDE, Event, Hook, Ruleset
from houserule.dsl.model.enums import AttributeName, Facet, Sort, Timing, WriteVerb
from houserule.dsl.model.terms import Duration

Firing = Hook | Event
_Node = Firing | str
# Every `when` is looked at again. No ruleset can spell this name.
_ANY_CHANGE = "(any change)"


class TriggerGraph:
    def __init__(self, ruleset: Ruleset, indirect: bool) -> None:
        self._ruleset, self._indirect = ruleset, indirect
        self._dependencies = Dependencies(ruleset)
        self._edges: dict[_Node, list[_Node]] = {}
        hooks = [rule for rule in ruleset.rules if isinstance(rule, Hook)]
        self.rules: list[Firing] = [*hooks, *ruleset.events.values()]
        for hook in hooks:
            for signal in self._awaited_by(hook):
                self._link(signal, [hook])
        for name, event in ruleset.events.items():
            self._link(name, [event])
        for name, bundle in ruleset.bundles.items():
            self._link_expiry([name], bundle.durations)
        for rule in self.rules:
            self._link(rule, self._signals(rule))
            if (
                indirect
                and (rule.price.limit or rule.price.costs)
                and ruleset.events["use"].is_built_in
            ):
                self._link(rule, ["use"])
        self._link_durations((ruleset.rules, tuple(ruleset.events.values())))
        if indirect:
            self._link_durations(ruleset.tests)
            self._link_renewals()

    def cycles(self, among: Iterable[Firing]) -> Iterator[list[Firing]]:
        """Each group of these rules in which all can set off one another."""
        roots: list[_Node] = list(among)
        allowed = set(roots)

        def onward(node: _Node) -> Iterator[_Node]:
            linked = self._edges.get(node, ())
            yield from (each for each in linked if isinstance(each, str) or each in allowed)
            yield from self._implied_by(node) if isinstance(node, str) else ()

        for group in components(roots, onward):
            if len(group) > 1 and (rules := [each for each in group if not isinstance(each, str)]):
                yield rules

    def _link(self, node: _Node, onward: Iterable[_Node]) -> None:
        self._edges.setdefault(node, []).extend(onward)

    def _awaited_by(self, hook: Hook) -> list[str]:
        if hook.timing != Timing.WHEN:
            return [hook.event]
        names = (*self._dependencies.of(hook.condition).names, f"holds {hook.owner}")
        return [_ANY_CHANGE, *(f"write {name}" for name in names)]

    # ------------------------------------------------------------ What a period sets off

    def _link_durations(self, root: object) -> None:
        for effect in fx.effects(root):
            if isinstance(effect, fx.Gives):
                self._link_expiry(self._traits(effect.trait), effect.durations)
            elif isinstance(effect, fx.Summons):
                for duration in effect.durations:
                    self._link(self._ruleset.events[duration.event], [_ANY_CHANGE])

    def _link_expiry(self, traits: list[str], durations: Iterable[Duration]) -> None:
        for duration in durations:
            self._link(self._ruleset.events[duration.event], (f"drop {name}" for name in traits))

    def _link_renewals(self) -> None:
        """Counters start afresh, and picks are made anew or as their count grows."""
        ruleset = self._ruleset
        for store in ruleset.stores.values():
            if store.period:
                self._link(ruleset.events[store.period], [f"write {store.key}"])
        for bundle in (each for each in ruleset.bundles.values() if each.picks):
            gives = [f"give {option}" for pick in bundle.picks for option in pick.options]
            for pick in bundle.picks:
                for name in self._dependencies.of(pick.count).names:
                    self._link(f"write {name}", gives)
                if pick.period:
                    drops = (f"drop {option}" for option in pick.options)
                    self._link(ruleset.events[pick.period], (*gives, *drops))

    # ------------------------------------------------------------ What a statement sets off

    def _signals(self, root: object) -> Iterator[str]:
        for effect in fx.effects(root):
            match effect:
                case fx.Starts():
                    yield effect.event
                case fx.Gives():
                    yield from (f"give {name}" for name in self._traits(effect.trait))
                case fx.Takes():
                    yield from (f"drop {name}" for name in self._taken(effect.trait))
                case fx.WritesStore():
                    yield from (f"{way} {effect.store}" for way in self._ways(effect.verb))
                    yield f"write {'base ' * (effect.facet == Facet.BASE)}{effect.store}"
                case fx.WritesAttribute():
                    yield f"write {SIDES if effect.name == AttributeName.SIDE else CLOCK}"
                    yield from [CHANGE_OF_SIDE] * (effect.name == AttributeName.SIDE)
                case fx.GivesTurn():
                    if self._indirect:
                        actions = (e.key for e in self._ruleset.events.values() if e.in_fights)
                        yield from ("turn", "act", *actions, _ANY_CHANGE)
                        yield from self._signals(self._ruleset.tactics)
                case fx.Summons():
                    if effect.joins:
                        yield from ("arrival", _ANY_CHANGE)
                        # Taking a place in the turn order may make a roll.
                        yield from self._signals(self._ruleset.order) if self._indirect else ()
                case fx.Transforms() | fx.Reverts():
                    yield _ANY_CHANGE
                case fx.Reads() | fx.ComparesRound() | fx.AsksContext() | fx.Controls():
                    pass
                case fx.NamesTrait() | fx.NamesStore() | fx.AsksTags() | fx.AsksRecency():
                    pass
                case fx.Waits() | fx.LoopsFreely():
                    pass
                case _:
                    assert_never(effect)

    def _ways(self, verb: WriteVerb) -> tuple[str, ...]:
        if verb == WriteVerb.TAKE:
            return ("lose",)
        # Adding less than nothing is a loss.
        return ("gain",) if verb == WriteVerb.ADD and not self._indirect else ("gain", "lose")

    def _traits(self, trait: str | None) -> list[str]:
        if trait is not None:
            return [trait]
        sorts = (Sort.TRAIT, Sort.TAG) if self._indirect else (Sort.TRAIT,)
        return [name for name, bundle in self._ruleset.bundles.items() if bundle.sort in sorts]

    def _taken(self, trait: str | None) -> list[str]:
        """Taking a trait also takes whatever is like it."""
        if trait is None or not self._indirect:
            return self._traits(trait)
        return [name for name in self._traits(None) if trait in self._ruleset.bundles[name].family]

    def _implied_by(self, signal: str) -> Iterator[str]:
        verb, _, name = signal.partition(" ")
        if verb in ("give", "drop") and name:
            moments = ("gain", "begin") if verb == "give" else ("lose", "end")
            yield from (f"{way} {each}" for each in self._ruleset.implied(name) for way in moments)
            yield from (f"write {each}" for each in self._dependencies.of_trait(name))
            if verb == "give" and self._indirect:
                # How long it lasts may be rolled.
                yield from self._signals(self._ruleset.bundles[name].durations)
        elif verb == "write" and name and self._indirect:
            trimmed = self._dependencies.affected(frozenset({name})).names - {name}
            yield from (f"write {key}" for key in trimmed)
