"""How early a rule runs among the others on its event, going by what it reads and does."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.model.declarations import Hook
from houserule.dsl.model.enums import SIFTINGS, Adjustment, ControlKind
from houserule.dsl.model.terms import (
    OPTIONAL_PARTS,
    RESULT_PARTS,
    Adjust,
    Body,
    Condition,
    Control,
    If,
    Let,
    Statement,
    Write,
    adjustments,
    has_chance,
    is_local,
    mentions,
    walk,
)

# A rule that switches others off, or doubles the dice that they add, has to run before them.
_IGNORING, _DOUBLING = -500, -400
# One that keeps, drops or rethrows some dice has to run before those that read what is left.
_SIFTING = -300
# One that reads what a roll needs, or its advantage, has to run after those that change it.
_READING = 500
_BEFORE_THE_THROW = (Adjustment.BEST, Adjustment.WORST, Adjustment.EXPLODE, Adjustment.DOUBLE)


def usual_tier(condition: Condition, body: Body) -> int:
    if any(map(_is_ignore, walk(body))):
        return _IGNORING
    if adjustments(body, Adjustment.DOUBLE):
        return _DOUBLING
    if adjustments(body, *SIFTINGS):
        return _SIFTING
    return _READING * mentions((condition, body), *OPTIONAL_PARTS)


def _is_ignore(node: object) -> bool:
    return isinstance(node, Control) and node.how == ControlKind.IGNORE


def stage(scope: Scope, hook: Hook) -> int:
    parts = hook.condition, hook.body, hook.choices, hook.autos, hook.price
    rerolls = adjustments(parts, Adjustment.REROLL)
    # Whoever may choose to overrule the dice sees them first.
    overrules = adjustments(parts, Adjustment.NATURAL) and (hook.optional or hook.choices)
    is_late = rerolls or mentions(parts, "total", "outcome")
    found = 2 if is_late else 1 if overrules or mentions(parts, "natural", "faces") else 0
    dice = [e for e in walk(parts) if isinstance(e, Write) and is_local(e.place, "die", "dice")]
    for each in (*adjustments(parts, *_BEFORE_THE_THROW), *dice) if found and not rerolls else ():
        message = "This rule looks at what was rolled, so it runs too late to change the dice."
        hint = "Use `reroll`, or add to the total: `+1d6`."
        if isinstance(each, Adjust) and each.how in (Adjustment.BEST, Adjustment.WORST):
            kept = "better" if each.how is Adjustment.BEST else "worse"
            hint = f"To throw again once it is seen, write `reroll, keep {kept}`."
        if adjustments(parts, *SIFTINGS):
            message = "This works before the throw, but its rule picks among the dice after it."
            hint = "Give this line a rule of its own, with the same head."
        scope.error(each.span, "too-late", message, hint)
    return found


def early_part(hook: Hook) -> Iterator[Hook]:
    """A rule that waits for the result still ignores, before the throw, what it always would."""
    is_sure = not (hook.optional or hook.choices or hook.price.limit or hook.price.costs)
    if hook.stage and is_sure and not mentions(hook.condition, *RESULT_PARTS):
        later = (*RESULT_PARTS, *(each.name for each in walk(hook.body) if isinstance(each, Let)))
        if body := tuple(_ignores(hook.body, later)):
            yield evolve(hook, body=body, stage=0)


def _ignores(body: Body, later: tuple[str, ...]) -> Iterator[Statement]:
    for each in body:
        if _is_ignore(each):
            yield each
        elif isinstance(each, If) and any(map(_is_ignore, walk(each))):
            tests = tuple(test for test, _ in each.branches)
            if not mentions(tests, *later) and not has_chance(tests):
                branches = tuple((test, tuple(_ignores(b, later))) for test, b in each.branches)
                yield If(each.span, branches, tuple(_ignores(each.otherwise, later)))
