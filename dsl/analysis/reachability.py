"""The part of a ruleset that can come into play, from a given start.

Only this much is compiled, which is why abilities that nobody holds cost nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeVar

from houserule.dsl.model.declarations import (
    VISITOR,
    Auto,
    Ban,
    Event,
    Hook,
    Limit,
    Pick,
    Rule,
    Ruleset,
    Store,
)
from houserule.dsl.model.terms import (
    Able,
    Attribute,
    Const,
    Context,
    Control,
    Duration,
    Give,
    Latest,
    Node,
    Op,
    Read,
    Roll,
    Selection,
    Start,
    Summon,
    Symbol,
    Transform,
    Type,
    World,
    Write,
    walk,
)
from houserule.dsl.text import limits
from houserule.dsl.text.vocabulary import LOOP_EVENTS
from houserule.interpreter import state
from houserule.interpreter.state import Column

_Rule = TypeVar("_Rule", bound=Rule)


class Reachable:
    def __init__(self, ruleset: Ruleset, held: Iterable[str] | None, extra: object = ()) -> None:
        """`held` are the bundles in play at the start; None is for everything there is."""
        self.ruleset = ruleset
        self.bundles: set[str] = set()
        self.events: set[str] = set()
        # The marks that some rule asks about: "tag X", "from X", "during X", "ignore X".
        self.asked: set[str] = set()
        self.cancellable: set[str] = set()
        self.remembered_rolls: set[str] = set()
        self.reads_places = False
        # The rules cannot tell any later round from this one.
        self.last_round = 0
        self._round_readings: set[Node] = set()
        self._compared: set[Node] = set()
        self._added_to: set[str] = set()
        self._durations: dict[str, list[Duration]] = {}
        self._mentioned: set[str] = set()
        self._gives_any: list[Give] = []
        self._whole = held is None
        self._waiting: list[object] = [extra, ruleset.order, ruleset.fates]
        self._waiting += [
            (store.base, store.least, store.most) for store in ruleset.stores.values()
        ]
        self._waiting += ruleset.states.values()
        self._waiting += (auto for auto in ruleset.tactics if not auto.holder)
        for name in ruleset.bundles if held is None else held:
            self._admit(name)
        for bundle in (*ruleset.of_sort("rule"), *ruleset.of_sort("tactics")):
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
        if self._round_readings - self._compared:
            self.last_round = limits.ROUNDS
        self.has_common_stores = any(
            "shared" in store.flags or ruleset.is_game_rule(store.owner) for store in self.stores
        ) or any(
            hook.role == "game" and (hook.price.limit or hook.timing == "when")
            for hook in self.rules_of_sort(Hook)
        )
        self._bearers: dict[str, list[str]] = {}
        for name in (name for name in ruleset.bundles if name in self.bundles):
            is_trait = ruleset.bundles[name].sort == "trait"
            for implied in ruleset.implied(name) if is_trait else (name,):
                self._bearers.setdefault(implied, []).append(name)

    # ------------------------------------------------------------ What is in it

    def hooks(self, event: str, *timings: str) -> list[Hook]:
        return [hook for timing in timings for hook in self._hooks.get((event, timing), ())]

    def rules_of_sort(self, sort: type[_Rule]) -> Iterator[_Rule]:
        return (rule for rule in self.rules if isinstance(rule, sort))

    def bans(self, role: str, name: str) -> list[Ban]:
        return [ban for ban in self.rules_of_sort(Ban) if ban.role == role and name in ban.names]

    def bearers(self, bundle: str) -> list[str]:
        """The bundles whose own column, if set, means that this one is held."""
        found = self._bearers.get(bundle, [])
        is_trait_kind = "trait" in self.ruleset.bundles[bundle].family
        has_no_column = is_trait_kind and self.ruleset.bundles[bundle].sort == "kind"
        return [name for name in found if not has_no_column or self.is_trait(name)]

    def is_trait(self, name: str) -> bool:
        return self.ruleset.bundles[name].sort == "trait"

    def traits(self) -> list[str]:
        sorts = ("trait", "tag")
        return [n for n, b in self.ruleset.bundles.items() if n in self.bundles and b.sort in sorts]

    def actions(self) -> list[Event]:
        events = self.ruleset.events.values()
        return [event for event in events if event.is_action and event.key in self.events]

    def autos(self, event: str | None = None) -> list[Auto]:
        return [
            auto
            for auto in self.ruleset.tactics
            if auto.subject in self.events
            and event in (None, auto.subject)
            and (not auto.holder or auto.holder in self.bundles)
        ]

    def durations(self, trait: str) -> list[Duration]:
        """Every duration that this trait can be given with."""
        return self._durations.get(trait, [])

    def timers(self, trait: str) -> list[Column]:
        return list(
            dict.fromkeys(state.timer(trait, d.event, d.phase) for d in self.durations(trait))
        )

    def timed(self) -> list[str]:
        return [name for name in (*self.traits(), VISITOR) if self.durations(name)]

    def limits(self) -> list[tuple[Limit, Hook | Event]]:
        priced: list[Hook | Event] = [*self.rules_of_sort(Hook), *self.actions()]
        found = {limit.key: (limit, rule) for rule in priced if (limit := limit_of(rule))}
        return list(found.values())

    def may_grow(self, written: set[Column]) -> bool:
        """Whether a fight in which these columns change might have no end of states."""
        stores = [self.ruleset.stores[key] for key in self._added_to]
        open_ended = [state.stored(s.key) for s in stores if not (s.most or s.is_derived)]
        stacking = [n for n in self.traits() if "stacks" in self.ruleset.bundles[n].flags]
        columns = (*open_ended, *map(state.holds, stacking))
        return self.last_round == limits.ROUNDS or not written.isdisjoint(columns)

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
            waiting += (o for pick in bundle.picks if not pick.optional for o in pick.options)
            self._durations.setdefault(name, []).extend(bundle.durations)
            self._waiting.append(bundle)
            self._admit_rules(name)

    def _admit_rules(self, owner: str) -> None:
        for rule in self.ruleset.rules_of.get(owner, ()):
            if not isinstance(rule, Event):
                self._waiting.append(rule)
            elif self._whole or rule.in_fights or rule.key in LOOP_EVENTS:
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

    def _close(self) -> None:
        self._waiting += self.ruleset.tells.values()
        while self._waiting:
            for node in walk(self._waiting.pop()):
                self._note(node)
            if not self._waiting and self._gives_any:
                for name in self._mentioned:
                    self._admit(name)
        for give in self._gives_any:
            for name in self.traits():
                self._durations[name] += give.durations or ()

    def _note(self, node: Node) -> None:
        match node:
            case Start():
                self._admit_event(node.event)
                if node.extra:
                    self._admit(node.extra)
            case Able():
                self._admit_event(node.action)
            case Latest():
                self.remembered_rolls.add(node.roll)
            case Roll():
                self._admit_event(node.roll)
            case Give(trait=Symbol(name=name)):
                self._admit(name)
                self._durations[name] += node.durations or ()
            case Give():
                self._gives_any.append(node)
            case Summon() | Transform() if node.kind:
                self._admit(node.kind)
                self._durations.setdefault(VISITOR, []).extend(getattr(node, "durations", ()))
            case Selection(owner=None):
                self._mentioned.update(node.traits)
            case Symbol(type=Type.TRAIT) if self.ruleset.bundles[node.name].sort in (
                "trait",
                "tag",
            ):
                self._mentioned.add(node.name)
            case Context():
                self.asked.add(f"{node.how} {node.name}")
            case Control(how="ignore"):
                self.asked.add(f"ignore {node.name}")
            case Control(how="cancel") if node.name:
                self.asked.add(f"during {node.name}")
                self.cancellable.add(node.name)
            case Attribute(name="place"):
                self.reads_places = True
            case World(name="round"):
                self._round_readings.add(node)
            case Op(
                operands=(World(name="round"), Const(value=last))
                | (Const(value=last), World(name="round"))
            ) if node.type is Type.YES_NO:
                self._compared.update(node.operands)
                self.last_round = min(limits.ROUNDS, max(self.last_round, last + 1))
            case Write(place=Read(store=key), verb="add"):
                self._added_to.add(key)
            case _ if owner := getattr(
                self.ruleset.stores.get(getattr(node, "store", "")), "owner", ""
            ):
                self._admit(owner)


def limit_of(rule: Hook | Event) -> Limit | None:
    """A free action with no price of its own could be taken for ever, so it is once per turn."""
    unpriced = not (rule.price.limit or rule.price.costs)
    if isinstance(rule, Event) and "free" in rule.flags and unpriced:
        return Limit(rule.key, Const(Type.NUMBER, 1), "turn")
    return rule.price.limit
