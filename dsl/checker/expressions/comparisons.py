"""`is`, `has`, `can`, `<` and their kin."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, rolls, selections, signatures, values
from houserule.dsl.model.enums import Operator
from houserule.dsl.model.terms import (
    ELEMENT_OF,
    INVALID,
    NO,
    Able,
    Among,
    Const,
    Holds,
    Named,
    Op,
    Symbol,
    Term,
    Type,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.wording import bare, singulars


def are_die_sizes(terms: Sequence[Term]) -> bool:
    """`it.die > d6` compares sizes, while `1d6 > 1d4` throws both."""
    return all(x.type is Type.DIE for x in terms) and not all(isinstance(x, Const) for x in terms)


def ordering(scope: Scope, node: t.Operation) -> Term:
    terms = [values.value(scope, operand) for operand in node.operands]
    return _compared(scope, Operator(node.operator), terms, node.operands)


def _compared(
    scope: Scope, operator: Operator, terms: list[Term], nodes: Sequence[t.Value]
) -> Term:
    if any(term.type is Type.UNKNOWN for term in terms):
        return INVALID
    if are_die_sizes(terms) or all(term.type is Type.SIDE for term in terms):
        return Op(Type.YES_NO, operator, tuple(terms))
    pairs = list(zip(terms, nodes, strict=True))
    for term, node in pairs:
        if term.type is Type.DIE and not isinstance(term, Const):
            text = node.span.text
            hint = f"Compare it with a die, such as `d6`. To throw it, write `roll {text}`."
            return scope.error(node.span, "type", f"`{text}` is a die, not a number.", hint)
    numbers = tuple(values.coerce(scope, term, Type.NUMBER, node.span) for term, node in pairs)
    return Op(Type.YES_NO, operator, numbers)


def sameness(scope: Scope, node: t.Is) -> Term:
    left, other = values.value(scope, node.subject), node.other
    if left.type is Type.UNKNOWN:
        return INVALID
    if left.type is Type.CREATURE:
        return _creature_is(scope, left, other)
    if among := _among(scope, left, other):
        return among
    if left.type is Type.YES_NO and lookups.is_tag(scope, other):
        signatures.use_as_tag(scope, left, node.span)
    if isinstance(other, t.Words) or left.type in ELEMENT_OF:
        hint = "Say `any ... where it is ...`." * (left.type in ELEMENT_OF)
        message = f"`{node.subject.span.text}` is {left.type.value}, so `is` cannot ask this of it."
        return scope.error(node.span, "type", message, hint)
    named = isinstance(other, t.Name) and not lookups.is_bound(scope, other.text)
    if isinstance(other, t.Name) and named and left.type in (Type.ROLL, Type.OUTCOME):
        return rolls.has_outcome(scope, left, other)
    right = values.value(scope, other, left.type)
    if left.type in (Type.NUMBER, Type.ROLL, Type.DIE, Type.DICE):
        return _compared(scope, Operator.EQUAL, [left, right], (node.subject, other))
    return Op(
        Type.YES_NO, Operator.EQUAL, (left, values.coerce(scope, right, left.type, other.span))
    )


def _among(scope: Scope, left: Term, other: t.Value) -> Term | None:
    """`trait is limited`, and `action is bite` where several creatures each have one."""
    names = scope.names
    words = other.words if isinstance(other, t.Words) else (other,) * isinstance(other, t.Name)
    if not isinstance(other, t.Words | t.Name) or lookups.is_bound(scope, other.span.text.lower()):
        return None
    called = cast("t.Names", words)
    said = " ".join(bare(word.text) for word in selections.without_articles(names, called))
    last = called[-1].text
    is_group = last in names.kinds or last in names.tags or last == "limited" or called[1:]
    if left.type is Type.ACTION and is_group and not names.events_meant(said):
        fitting = selections.actions(names, selections.without_articles(names, called))
        return Among(Type.YES_NO, left, fitting, said)
    if left.type in (Type.ACTION, Type.TEXT) and isinstance(other, t.Name):
        found = names.events_meant(other.text, scope.owner)
        is_plain = not found[1:] and found == names.events_called(other.text, scope.owner)
        return None if is_plain else Among(Type.YES_NO, left, tuple(found), said)
    if left.type is not Type.TRAIT or (
        names.sorts.get(last) in ("trait", "tag") and not called[1:]
    ):
        return None
    if not is_group:
        return None
    fitting = selections.traits(names, selections.without_articles(names, called))
    return Among(Type.YES_NO, left, fitting, said)


def holds(names: Names, who: Term, trait: str) -> Term:
    return values.any_of(
        *(Holds(Type.YES_NO, who, Symbol(Type.TRAIT, each)) for each in names.traits_named(trait))
    )


def _creature_is(scope: Scope, who: Term, other: t.Value) -> Term:
    match other:
        # In `is half orc`, the first word describes too.
        case t.Operation(operands=(t.Name() as noun, two)) if two.span.text.lower() == "half":
            other = t.Words(other.span, (t.Name(two.span, "half"), noun))
    if isinstance(other, t.Words):
        words = selections.without_articles(scope.names, other.words)
        other = words[0] if len(words) == 1 else other
    if isinstance(other, t.Words):
        return selections.described_as(scope, who, other.words)
    if isinstance(other, t.Name) and not lookups.names_someone(scope, other.text):
        return selections.described_as(scope, who, (other,))
    right = values.value(scope, other, Type.CREATURE)
    if right.type in (Type.TRAIT, Type.KIND):
        return Holds(Type.YES_NO, who, right)
    return Op(
        Type.YES_NO, Operator.EQUAL, (who, values.coerce(scope, right, Type.CREATURE, other.span))
    )


def having(scope: Scope, node: t.Has) -> Term:
    """What follows `has` is a trait, a tag, a whole kind of trait, or a counter that is over 0."""
    who, what, names = values.typed(scope, node.subject, Type.CREATURE), node.trait, scope.names
    if isinstance(what, t.Name) and what.text not in scope.locals:
        for word in singulars(what.text):
            if names.root(word) in ("trait", "tag") and not lookups.is_bound(scope, what.text):
                return holds(names, who, word)
        key = names.store_key(what.text, scope.owner)
        if key and signatures.store_type(names, key) is Type.NUMBER:
            amount = lookups.dot(scope, t.Dot(what.span, node.subject, what))
            return Op(Type.YES_NO, Operator.MORE, (amount, Const(Type.NUMBER, 0)))
        if names.was_removed_later(what):
            return NO
    return Holds(Type.YES_NO, who, values.typed(scope, what, Type.TRAIT))


def able(scope: Scope, node: t.Able) -> Term:
    names, action = scope.names, node.action.text
    if not scope.asks_ability:
        message = "`can` is not for here, since what one can do may itself rest on this."
        hint = "Ask for what would allow or forbid it, or ask in a rule on an event."
        return scope.error(node.span, "misplaced", message, hint)
    if not names.is_action(action):
        names.unknown(node.action, "action", names.event_names("action"), "actions")
    found = names.events_meant(action, scope.owner) or [action]
    if node.target and found[0] in names.events:
        found = [each for each in found if participants.needs_target(names, each)]
        if not found:
            return scope.error(node.target.span, "type", f"`{action}` takes no target.")
    target = values.typed(scope, node.target, Type.CREATURE) if node.target else None
    who = values.typed(scope, node.subject, Type.CREATURE)
    if isinstance(who, Named):
        found = [
            k for k in found if k in names.events_meant(action, lookups.kind_of(scope, who))
        ] or found
    can = values.any_of(*(Able(Type.YES_NO, who, each, target) for each in found))
    return can if node.able else Op(Type.YES_NO, Operator.NOT, (can,))
