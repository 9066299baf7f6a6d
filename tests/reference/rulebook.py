"""The ruleset, with its rules filed by what they are about. Each list is in the order declared."""

from collections import defaultdict
from functools import cached_property

from houserule.dsl.analysis.dependencies import Dependencies
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import (
    Ban,
    Hook,
    Limit,
    LoopRule,
    Modifier,
    Permit,
    Repetition,
    Sort,
)


class Rulebook:
    def __init__(self, ruleset):
        self.ruleset = ruleset
        self.bundles, self.stores, self.events = ruleset.bundles, ruleset.stores, ruleset.events
        self.dependencies = Dependencies(ruleset)
        self.pools = [store for store in self.stores.values() if store.is_pool]
        self.own_pools = [pool for pool in self.pools if not ruleset.is_game_rule(pool.owner)]
        self.traits = [n for n, b in self.bundles.items() if b.sort in (Sort.TRAIT, Sort.TAG)]
        self.hooks = defaultdict(list)  # by (event, timing)
        self.modifiers = defaultdict(list)  # by store
        self.bans = defaultdict(list)  # by (role, name)
        self.repetitions = defaultdict(list)  # by action
        self.permits, self.loop_rules = [], []
        for rule in ruleset.rules:
            match rule:
                case Hook():
                    self.hooks[rule.event, rule.timing].append(rule)
                case Modifier():
                    self.modifiers[rule.store].append(rule)
                case Ban():
                    for name in rule.names:
                        self.bans[rule.role, name].append(rule)
                case Permit():
                    self.permits.append(rule)
                case LoopRule():
                    self.loop_rules.append(rule)
                case Repetition():
                    self.repetitions[rule.action].append(rule)
                case _:
                    raise NotImplementedError(rule)
        self._known = {}

    def once(self, function, *nodes):
        """`function(*nodes)`, for one that rests on the rules alone and so is worked out once."""
        key = function, *nodes
        if key not in self._known:
            self._known[key] = function(*nodes)
        return self._known[key]

    @cached_property
    def bearers(self):
        """For each bundle, those that mean it is held: itself, and the traits that imply it."""
        found = {name: [] for name in self.bundles}
        for name, bundle in self.bundles.items():
            for implied in self.ruleset.implied(name) if bundle.sort == Sort.TRAIT else [name]:
                found[implied].append(name)
        return found

    @cached_property
    def limits(self):
        """Each limit on uses, once, with a rule or action that it is on."""
        hooks = [rule for rule in self.ruleset.rules if isinstance(rule, Hook)]
        priced = [(limit_of(rule), rule) for rule in (*hooks, *self.events.values())]
        return list({limit.key: (limit, rule) for limit, rule in priced if limit}.values())

    @cached_property
    def nodes(self):
        """Every node that a fight could run."""
        ruleset = self.ruleset
        named = (self.bundles, self.stores, ruleset.states, self.events)
        declared = tuple(each for table in named for each in table.values())
        return list(t.walk((declared, ruleset.rules, ruleset.tactics, ruleset.order)))

    @cached_property
    def remembered_rolls(self):
        return {node.roll for node in self.nodes if isinstance(node, t.Latest)}

    @cached_property
    def awaited(self):
        return {node.queue for node in self.nodes if isinstance(node, t.Wait)}

    @cached_property
    def reverts(self):
        return any(isinstance(node, t.Revert) for node in self.nodes)

    @cached_property
    def aged(self):
        """The traits of which some rule asks which is the newest."""
        selections = (node for node in self.nodes if isinstance(node, t.Selection))
        return {
            trait
            for each in selections
            if any(getattr(key, "operator", "") == "recency" for _, key in each.ranking)
            for trait in each.traits
        }

    @cached_property
    def pick_inputs(self):
        """What the count of any pick rests on."""
        counts = tuple(pick.count for bundle in self.bundles.values() for pick in bundle.picks)
        return self.dependencies.of(counts).names


def limit_of(rule):
    """A free action with no price of its own is once per turn."""
    is_free = not isinstance(rule, Hook) and "free" in rule.flags
    if is_free and not rule.price.limit and not rule.price.costs:
        return Limit(rule.key, t.ONE, "turn")
    return rule.price.limit
