"""Warns of `auto` lines that are never reached, since an action that is always open comes first."""

from __future__ import annotations

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Auto, Ban, Ruleset
from houserule.dsl.model.enums import Operator, Sort
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.wording import bare


def warn_of_shadowed_lines(ruleset: Ruleset, report: Report) -> None:
    barred = _barred(ruleset)
    sure: list[Auto] = []
    # A line on an action with parameters stands for several, and is of use if any of them is.
    found: dict[str, list[tuple[Auto, Auto | None]]] = {}
    for auto in (each for each in ruleset.tactics if not each.never):
        event = ruleset.events[auto.subject]
        if auto.holder and event.in_fights and "free" not in event.flags:
            first = next((each for each in sure if _shadows(ruleset, each, auto)), None)
            found.setdefault(auto.key, []).append((auto, first))
        if auto.subject not in barred and _is_sure(ruleset, auto):
            sure.append(auto)
    for pairs in found.values():
        auto, first = pairs[0]
        if first and all(other for _, other in pairs):
            own, other = bare(auto.subject), bare(first.subject)
            message = f"This is never followed: `{other}` is tried first, and can always be taken."
            hint = f"Declare `{own}` above `{other}`, or give `{other}` an `auto if` of its own."
            if first.key and not first.holder:
                hint = f"In the tactics, put `auto {own}` above {first.span.place}."
            report.warn(auto.span, "no-effect", message, hint)


def _barred(ruleset: Ruleset) -> set[str]:
    """The actions that something can rule out, and leave the others open."""
    found = {auto.subject for auto in ruleset.tactics if auto.never}
    for ban in (rule for rule in ruleset.rules if isinstance(rule, Ban)):
        tests = t.walk(ban.condition)
        asks = any(isinstance(x, t.Context | t.Tagged) for x in tests)
        is_picky = asks or t.mentions(ban.condition, "action", "target")
        found.update(ruleset.events if "act" in ban.names and is_picky else ban.names)
    return found


def _is_sure(ruleset: Ruleset, auto: Auto) -> bool:
    event = ruleset.events[auto.subject]
    is_plain = not (auto.condition or auto.where or auto.target)
    chooses = any(field.options for field in event.fields)
    return is_plain and event.is_always_open and not chooses and _fits_a_foe(event.target or t.YES)


def _fits_a_foe(test: t.Term) -> bool:
    """Whether any standing enemy will do, of which there is one for as long as a fight lasts."""
    if isinstance(test, t.Op) and test.operator is Operator.AND:
        return all(map(_fits_a_foe, test.operands))
    return test is t.YES or (isinstance(test, t.Fits) and test.adjective in ("standing", "enemy"))


def _shadows(ruleset: Ruleset, first: Auto, auto: Auto) -> bool:
    """Another trait can be lost, so it has to be the same one, or what the creature is."""
    event, family = ruleset.events[first.subject], ruleset.bundles[auto.holder].family
    is_creature = ruleset.bundles[auto.holder].sort is Sort.CREATURE
    is_held = {first.holder, event.owner} <= {"", *family}
    is_replaced = bool(event.replaced_in) and (
        not is_creature or not set(family).isdisjoint(event.replaced_in)
    )
    return first.subject != auto.subject and is_held and not is_replaced
