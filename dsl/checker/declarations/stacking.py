"""`does not stack`: sorts the rules on each event or stat into groups, of which only one counts."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.statements import verbs
from houserule.dsl.model.declarations import Hook, Modifier, Rule, plain_bonus
from houserule.dsl.model.enums import Adjustment, Operator, WriteVerb
from houserule.dsl.model.terms import (
    Adjust,
    Body,
    Const,
    Local,
    Node,
    Op,
    Term,
    Write,
    mentions,
    walk,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import bare

# For a rule's key, what it does not stack with: a name, or with OWN only the rules that say so too.
Declared = dict[str, list[str]]
_OWN = "own "
# Which way `set amount to amount * 2` and its like pull.
_DIRECTIONS = {
    **dict.fromkeys((Operator.ADD, Operator.MULTIPLY, Operator.STEP), 1),
    **dict.fromkeys((Operator.SUBTRACT, Operator.DIVIDE, Operator.DIVIDE_UP), -1),
}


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
            for way, alike in _by_direction(members, declared).items():
                group = f"{manner} {subject} {label}{way}"
                for rule in alike:
                    new[rule] = evolve(rule, group=group)
                    if isinstance(rule, Hook):
                        new[rule] = evolve(rule, group=group, is_ranked_in_group=_is_ranked(alike))
    return [new.get(rule, rule) for rule in rules]


def _is_ranked(rules: list[Hook | Modifier]) -> bool:
    bonuses = [plain_bonus(each) for each in rules if isinstance(each, Hook)]
    return len({each and each[0] for each in bonuses}) == 1 and all(bonuses)


def _by_direction(
    rules: list[Hook | Modifier], declared: Declared
) -> dict[str, list[Hook | Modifier]]:
    """Rules that pull opposite ways do not exclude each other, so they make two groups.

    Those that pull neither way stay with the first that asked for the group.
    """
    ways = {rule: _direction(rule.body) if isinstance(rule, Hook) else 0 for rule in rules}
    if not {1, -1} <= set(ways.values()) or _is_ranked(rules):
        return {"": rules}
    asking_first = sorted(rules, key=lambda rule: not declared.get(rule.key))
    usual = next(filter(None, (ways[rule] for rule in asking_first)))
    return {
        word: [rule for rule in rules if (ways[rule] or usual) == way]
        for word, way in ((" up", 1), (" down", -1))
    }


def _direction(body: Body) -> int:
    """1 if it only raises what it is about, -1 if it only lowers it, and else 0."""
    ways = set(map(_direction_of, walk(body))) - {0}
    return ways.pop() if len(ways) == 1 else 0


def _direction_of(node: Node) -> int:
    match node:
        case Adjust(how=Adjustment.BEST | Adjustment.DOUBLE | Adjustment.EXPLODE):
            return 1
        case Adjust(how=Adjustment.WORST):
            return -1
        case Adjust(how=Adjustment.BONUS):
            return _sign(node.value)
        case Write(place=Local(), verb=WriteVerb.ADD | WriteVerb.STEP | WriteVerb.TAKE):
            return _sign(node.value) * (-1 if node.verb is WriteVerb.TAKE else 1)
        case Write(place=Local(name=name), value=Op() as new) if mentions(new.operands[0], name):
            return _DIRECTIONS.get(new.operator, 0) * _sign(new.operands[-1])
    return 0


def _sign(amount: Term) -> int:
    """As it is written, since its value may not be known until the fight."""
    match amount:
        case Const(value=value) if value < 0:
            return -1
        case Op(operator=Operator.SUBTRACT, operands=(Const(value=0), _)):
            return -1
    return 1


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
