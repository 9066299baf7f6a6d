"""What an event is handed that is only known as the fight goes: tags, origins, and `single`."""

from __future__ import annotations

from collections.abc import Sequence

from houserule.dsl.model import terms as t
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.scope import Scope, TagSet
from houserule.interpreter.lowering.values import terms

SEVERAL = f"{t.ContextKind.SINGLE} {t.SEVERAL}"


def one_of_several(name: str) -> str:
    """In a loop, the name of whether there are other passes than this one."""
    return f"(several) {name}"


def among_several(scope: Scope, test: Expr) -> Scope:
    if SEVERAL not in scope.unit.bits:
        return scope
    return scope.with_tags(tuple(map(scope.out.keep, scope.plus(scope.flow.tags, [SEVERAL], test))))


def with_marks(scope: Scope, marks: Sequence[t.Term]) -> Scope:
    for mark in marks:
        scope = scope.with_tags(marked(scope, scope.flow.tags, mark))
    return scope


def marked(scope: Scope, tags: TagSet, mark: t.Term) -> TagSet:
    unit, which = scope.unit, terms.kept(scope, mark)
    ruleset = unit.ruleset
    if mark.type is t.Type.TAG:
        meanings = {tag: [f"tag {tag}"] for tag in ruleset.tags}
    elif mark.type is t.Type.TRAIT:
        meanings = {name: [f"from {n}" for n in b.family] for name, b in ruleset.bundles.items()}
    else:
        own = ((key, (key, *ruleset.answers_to(e.owner))) for key, e in ruleset.events.items())
        meanings = {key: [f"from {name}" for name in names] for key, names in own}
    for name, bits in meanings.items():
        if unit.mask(bits):
            tags = tuple(
                map(scope.out.keep, scope.plus(tags, bits, fold.eq(which, unit.symbol(name))))
            )
    return tags


def is_tagged(scope: Scope, term: t.Tagged) -> Expr:
    return calls.formula(
        scope, _is_tagged, (), terms.value(scope, term.tag), *scope.event.flow.tags
    )


def _is_tagged(scope: Scope, which: Expr, *tags: Expr) -> Expr:
    return fold.or_(
        *(
            fold.and_(fold.eq(which, scope.unit.symbol(tag)), scope.has_any(tags, [f"tag {tag}"]))
            for tag in scope.unit.ruleset.tags
        )
    )
