"""`give`, and `add new`."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, signatures, values
from houserule.dsl.checker.statements import durations
from houserule.dsl.model.terms import (
    NOBODY,
    ONE,
    Give,
    GiveTurn,
    Statement,
    Summon,
    Symbol,
    Type,
)
from houserule.dsl.syntax import tree as t


def give(scope: Scope, node: t.Give) -> Statement:
    names, text = scope.names, node.trait.text
    details = Details(scope, node.details)
    if text == "turn" and not (
        text in names.bundles or lookups.is_bound(scope, text) or node.origin
    ):
        details.finish("a turn")
        return GiveTurn(node.span, values.creatures(scope, node.receiver))
    _check_is_fixed(scope, node.trait)
    trait = lookups.name(scope, node.trait, Type.TRAIT)
    trait = values.coerce(scope, trait, Type.TRAIT, node.trait.span)
    if node.origin:
        details.finish("what is handed over, which stays as it is")
        origin, who = (values.typed(scope, x, Type.CREATURE) for x in (node.origin, node.receiver))
        return Give(node.span, trait, who, scope.doer, origin=origin)
    who = values.creatures(scope, node.receiver)
    made = Give(node.span, trait, who, scope.doer, durations.stated(details, who) or None)
    if isinstance(trait, Symbol):
        made = _to_named_trait(scope, made, trait.name, details)
    else:
        for each in names.of_sort("trait") if made.durations else ():
            durations.check_one_clock(scope, each, made.durations or (), node.span)
    details.finish("what is given")
    return made


def _check_is_fixed(scope: Scope, trait: t.Name) -> None:
    """An argument is worked out by the trait's holder, each time, and not here and now."""
    for each in t.walk(trait.arguments) if isinstance(trait, t.Instance) else ():
        is_local = isinstance(each, t.Name) and lookups.is_bound(scope, each.text)
        if is_local and isinstance(trait, t.Instance):
            name = trait.template.text
            hint = (
                "For one that is only known here, give the trait a counter or a link, and write:\n"
                f"give {name} to target, NAME = {trait.arguments[0].span.text}"
            )
            scope.error(each.span, "unknown-name", f"The values of `{name}` must be fixed.", hint)


def _to_named_trait(scope: Scope, made: Give, trait: str, details: Details) -> Give:
    own = signatures.trait_fields(scope.names, trait)
    known = {name: type for name, (_, type) in own.items()}
    fields = signatures.given_fields(scope, details.take(t.Field), known, trait)
    durations.check_one_clock(scope, trait, made.durations or (), made.span)
    return evolve(
        made,
        fields=tuple((own[name][0], term) for name, term in fields),
        durations=made.durations and durations.with_kinds_limit(scope.names, trait, made.durations),
    )


def summon(scope: Scope, node: t.Summon) -> Summon:
    count = values.number(scope, node.count) if node.count else ONE
    details = Details(scope, node.details)
    stay = durations.stated(details, NOBODY)
    original = values.typed(scope, node.original, Type.CREATURE) if node.original else None
    if original and node.kind.text not in ("copy", "copies"):
        hint = "Write `new CREATURE`, or `new copy of me`."
        scope.error(node.kind.span, "syntax", "Only a copy is `of` someone.", hint)
    kind = "" if original else lookups.creature_kind(scope, node.kind)
    inner, given = evolve(scope, owner=kind or scope.owner), details.take(t.Field)
    keys = {f.name.text: key for f in given if (key := lookups.settable(inner, f.name))}
    fields = []
    for field in (field for field in given if field.name.text in keys):
        key = keys[field.name.text]
        lookups.read(scope, key, NOBODY, field.name)
        fields.append((key, signatures.given_to_store(scope, field.value, key)))
    details.finish("a newcomer")
    side = values.typed(scope, node.side, Type.SIDE)
    return Summon(node.span, count, kind, side, stay, tuple(dict(fields).items()), original)
