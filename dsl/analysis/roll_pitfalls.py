"""Warns of rules on a roll that work with other dice than their author will expect."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Hook, Ruleset
from houserule.dsl.model.enums import SIFTINGS, Adjustment, Operator, Role, Timing
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.wording import bare

_THROWING_AGAIN = (Adjustment.REROLL, Adjustment.BEST, Adjustment.WORST)


def warn_of_roll_pitfalls(ruleset: Ruleset, report: Report) -> None:
    on_roll: dict[str, list[Hook]] = {}
    for rule in ruleset.rules:
        if isinstance(rule, Hook) and rule.timing is Timing.ON:
            on_roll.setdefault(rule.event, []).append(rule)
    for hooks in on_roll.values():
        for hook in hooks:
            _warn_of_old_dice(hook, report)
            _warn_of_counting_once(hook, hooks, report)
        _warn_of_overruling_twice(hooks, report)


def _after_a_reroll(body: t.Body) -> Iterator[t.Statement]:
    has_rerolled = False
    for statement in body:
        if has_rerolled:
            yield statement
        elif isinstance(statement, t.If):
            for block in (*(block for _, block in statement.branches), statement.otherwise):
                yield from _after_a_reroll(block)
        elif isinstance(statement, t.Loop | t.While):
            yield from _after_a_reroll(statement.body)
        has_rerolled = has_rerolled or _always_rerolls(statement)


def _always_rerolls(statement: t.Statement) -> bool:
    """After a conditional reroll, the next line may be meant for when there is none."""
    return isinstance(statement, t.Adjust) and statement.how is Adjustment.REROLL


def _warn_of_old_dice(hook: Hook, report: Report) -> None:
    for line in _after_a_reroll(hook.body):
        if t.mentions(line, *t.RESULT_PARTS) or t.adjustments(line, Adjustment.NATURAL):
            message = "`reroll` throws only when this rule is over, so this is about the old dice."
            hint = (
                "To keep one of the two throws, write `reroll, keep worse` or "
                "`reroll, keep better`.\nIf the old dice are meant, move this above the `reroll`."
            )
            report.warn(line.span, "too-early", message, hint)
            return


def _counts_set(hook: Hook) -> Iterator[t.Statement]:
    """The lines that make a count of faces the roll's total or natural."""
    writes = (each for each in t.walk(hook.body) if isinstance(each, t.Write))
    totals = (each for each in writes if t.is_local(each.place, "total"))
    lines: list[t.Write | t.Adjust] = [*totals, *t.adjustments(hook.body, Adjustment.NATURAL)]
    for line in lines:
        is_set = isinstance(line, t.Adjust) or line.verb is t.WriteVerb.SET
        ops = (each for each in t.walk(line.value) if isinstance(each, t.Op))
        counts = any(op.operator is Operator.COUNT and t.mentions(op, "faces") for op in ops)
        if is_set and counts and not t.mentions(line.value, "natural", "total"):
            yield line


def _spoils(other: Hook, count: Hook) -> bool:
    """Whether it changes the dice once they are counted, or goes by their sum."""
    is_early = other.stage < count.stage
    if t.adjustments(other.body, *_THROWING_AGAIN, *(() if is_early else SIFTINGS)):
        return True
    is_held = other.role is not Role.GAME and count.role is Role.GAME
    is_ahead = other.tier < count.tier or (other.tier == count.tier and is_held)
    asks = t.mentions(other.condition, "natural", "total", "outcome")
    return asks and (is_early or (other.stage == count.stage and is_ahead))


def _warn_of_counting_once(hook: Hook, hooks: list[Hook], report: Report) -> None:
    for line in _counts_set(hook):
        if other := next(
            (each for each in hooks if each is not hook and _spoils(each, hook)), None
        ):
            message = (
                "This counts the dice only once, and the rule at "
                f"{other.span.place} still goes by their sum."
            )
            hint = f"Let the roll itself count, as in: roll {bare(hook.event)}: 3d6, counts 6+"
            report.warn(line.span, "too-early", message, hint)


def _overrules_blindly(hook: Hook) -> bool:
    """Whether it offers to set the natural, whatever the roll is for and however it stands."""
    asked = hook.condition, hook.autos
    is_narrow = any(isinstance(each, t.Context) for each in t.walk(asked))
    lines = [each for each in hook.body if each in t.adjustments(each, Adjustment.NATURAL)]
    is_blind = not (is_narrow or t.mentions((asked, *lines), *t.RESULT_PARTS))
    return hook.optional and bool(lines) and is_blind and not hook.group


def _warn_of_overruling_twice(hooks: list[Hook], report: Report) -> None:
    of_owner: dict[tuple[str, Role], list[Hook]] = {}
    for hook in filter(_overrules_blindly, hooks):
        of_owner.setdefault((hook.owner, hook.role), []).append(hook)
    for first, second in (each[:2] for each in of_owner.values() if each[1:]):
        message = (
            f"This and the rule at {first.span.place} can both be spent on one roll, "
            "and only the later natural counts."
        )
        hint = f"To use one at most, add `, does not stack` to the head of `{bare(first.owner)}`."
        report.warn(second.span, "no-effect", message, hint)
