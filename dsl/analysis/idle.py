"""Warns of rules that pass the checker and can be shown to do nothing."""

from __future__ import annotations

from houserule.dsl.analysis import effects as fx
from houserule.dsl.analysis.contradictions import can_hold
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Hook, LoopRule, Role, Ruleset, Timing
from houserule.dsl.model.enums import ContextKind, ControlKind
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.wording import bare

_STANDING = t.Fits(t.Type.YES_NO, t.ME, "standing", t.NOBODY)


def warn_of_idle_rules(ruleset: Ruleset, report: Report) -> None:
    hooks = [rule for rule in ruleset.rules if isinstance(rule, Hook)]
    origins = _Origins(ruleset, hooks)
    by_key: dict[str, list[Hook]] = {}
    for hook in hooks:
        by_key.setdefault(hook.key, []).append(hook)
    for parts in by_key.values():
        # A rule on several events is of use if any of them is.
        found = [_why_idle(ruleset, hook, origins) for hook in parts]
        if all(found) and found[0]:
            report.warn(parts[0].span, "no-effect", *found[0])
        _warn_of_late_ignores(ruleset, parts, hooks, report)


def _why_idle(ruleset: Ruleset, hook: Hook, origins: _Origins) -> tuple[str, str] | None:
    tests = [clause.test for clause in hook.condition]
    # A test for something that a mod has removed is always false, but is not a mistake.
    if not tests or any(each is t.NO for each in t.walk(tuple(tests))):
        return None
    if not can_hold(ruleset, tests):
        return "This rule can never fire, since its condition is never true.", ""
    if _needs_standing(ruleset, hook) and not can_hold(ruleset, [*tests, _STANDING]):
        what = "have no turns" if hook.event == "turn" else "have no rules on others' events"
        message = f"This is only true of the fallen, and they {what}."
        return message, "To have it fire for them too, add `, even if fallen` before the colon."
    for test in tests:
        if (
            isinstance(test, t.Context)
            and test.how == ContextKind.FROM
            and not origins.can_come_from(hook.event, test.name)
        ):
            name, event = bare(test.name), bare(hook.event)
            hint = (
                f"`from` does not reach through a rule. `during {name}` does, "
                f"or the rule that starts it can add `, from {name}`."
            )
            return f"No `{event}` ever comes from `{name}`, so this rule cannot fire.", hint
    return None


def _needs_standing(ruleset: Ruleset, hook: Hook) -> bool:
    if hook.even_if_fallen or hook.role is Role.GAME:
        return False
    if (hook.event, hook.timing, hook.role) == ("turn", Timing.BEFORE, Role.ACTOR):
        rules = (rule for rule in ruleset.rules if isinstance(rule, LoopRule))
        return not any(r.effect.gives_a_turn and _may_share_holder(ruleset, r, hook) for r in rules)
    event = ruleset.events.get(hook.event)
    return event is not None and event.is_built_in and "referee" in event.flags


def _may_share_holder(ruleset: Ruleset, rule: LoopRule, hook: Hook) -> bool:
    """Another trait's exception is no cure, since most who hold this one will not have that."""
    is_common = ruleset.bundles[rule.owner].sort in ("rule", "kind")
    related = ruleset.implied(hook.owner)
    return is_common or rule.owner in related or hook.owner in ruleset.implied(rule.owner)


class _Origins:
    """Which events each event, action or trait can start, with no rule between."""

    def __init__(self, ruleset: Ruleset, hooks: list[Hook]) -> None:
        self._ruleset, self._hooks = ruleset, hooks
        self._known: dict[str, set[str] | None] = {}
        bodies = (*hooks, *ruleset.events.values())
        self._marked = {
            each.event if isinstance(each, t.Start) else each.roll
            for each in t.walk(bodies)
            if isinstance(each, t.Start | t.Roll)
            and any(m.type is not t.Type.TAG for m in each.marks)
        }

    def can_come_from(self, event: str, origin: str) -> bool:
        if origin not in self._known:
            self._known[origin] = self._reached(origin)
        found = self._known[origin]
        return (
            found is None
            or event not in self._ruleset.events
            or event in found
            or self._ruleset.events[event].is_built_in
        )

    def _reached(self, origin: str) -> set[str] | None:
        ruleset = self._ruleset
        if origin in ruleset.events and ruleset.events[origin].is_built_in:
            return None
        waiting: list[object] = [h for h in self._hooks if origin in ruleset.answers_to(h.owner)]
        waiting += (
            e for e in ruleset.events.values() if origin in (e.key, *ruleset.answers_to(e.owner))
        )
        # An origin with no rules or events is a placeholder for a mod to fill in.
        if not waiting:
            return None
        found = set(self._marked)
        waiting += (ruleset.events[name] for name in found)
        while waiting:
            for name in fx.started(waiting.pop()):
                if name not in found:
                    found.add(name)
                    waiting.append(ruleset.events[name])
        return found


def _warn_of_late_ignores(
    ruleset: Ruleset, parts: list[Hook], hooks: list[Hook], report: Report
) -> None:
    early = set(t.walk(tuple(hook.body for hook in parts if not hook.stage)))
    for hook in (hook for hook in parts if hook.stage):
        for each in t.walk(hook.body):
            if not isinstance(each, t.Control) or each.how != ControlKind.IGNORE or each in early:
                continue
            others = (h for h in hooks if h.event == hook.event and h.timing is Timing.ON)
            if any(
                h.stage < hook.stage and each.name in ruleset.answers_to(h.owner) for h in others
            ):
                message = f"`{each.name}` has run by then, since this rule waits for the result."
                hint = (
                    f"Ignore it in a rule of its own: `on my {bare(hook.event)}: {each.span.text}`"
                )
                report.warn(each.span, "too-late", message, hint)
