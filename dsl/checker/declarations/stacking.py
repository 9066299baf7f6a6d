"""`does not stack`: sorts the rules on each event or stat into groups, of which only one counts."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.statements import verbs
from houserule.dsl.model.declarations import Hook, Modifier, Rule, plain_bonus
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import bare

# For a rule's key, what it does not stack with: a name, or with OWN only the rules that say so too.
Declared = dict[str, list[str]]
_OWN = "own "


def note(names: Names, owner: str, key: str, member: t.Member, declared: Declared) -> None:
    own = _OWN + (bare(owner) if names.is_instance(owner) else owner)
    written = [(own, detail) for detail in getattr(member, "details", ())]
    for each in names.lineages[owner]:
        name = bare(each) if names.is_instance(each) else each
        written += ((name, detail) for detail in names.bundles[each].definition.details)
    declared[key] = [
        verbs.ignorable(Scope(names), detail.other) if detail.other else name
        for name, detail in written
        if isinstance(detail, t.Unstacked)
    ]


def grouped(names: Names, rules: list[Rule], declared: Declared) -> list[Rule]:
    if not any(declared.values()):
        return rules
    subjects: dict[tuple[str, str], list[Hook | Modifier]] = {}
    for rule in rules:
        if isinstance(rule, Hook) and rule.event:
            subjects.setdefault((rule.event, rule.timing), []).append(rule)
        elif isinstance(rule, Modifier) and rule.verb != "set":
            subjects.setdefault((rule.store, rule.verb), []).append(rule)
    new: dict[Rule, Rule] = {}
    for (subject, manner), found in subjects.items():
        for label, members in _groups(names, found, declared).items():
            group = f"{manner} {subject} {label}"
            bonuses = [plain_bonus(each) for each in members if isinstance(each, Hook)]
            is_ranked = len({each and each[0] for each in bonuses}) == 1 and all(bonuses)
            for rule in members:
                new[rule] = evolve(rule, group=group)
                if isinstance(rule, Hook):
                    new[rule] = evolve(rule, group=group, is_ranked_in_group=is_ranked)
    return [new.get(rule, rule) for rule in rules]


def _groups(
    names: Names, rules: list[Hook | Modifier], declared: Declared
) -> dict[str, list[Hook | Modifier]]:
    """Two groups that share a rule are one."""
    labels = dict.fromkeys(label for rule in rules for label in declared.get(rule.key, ()))
    groups: dict[str, list[Hook | Modifier]] = {}
    for label in labels:
        owners = set() if label.startswith(_OWN) else set(names.traits_called(label))
        members = [r for r in rules if r.owner in owners or label in declared.get(r.key, ())]
        for other in [name for name, group in groups.items() if set(group) & set(members)]:
            members += (rule for rule in groups.pop(other) if rule not in members)
        groups[label] = members
    return groups
