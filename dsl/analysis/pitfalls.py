"""Warns of rules that have a meaning, but hardly the one that their author had in mind."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.analysis.roll_pitfalls import warn_of_roll_pitfalls
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook, LoopRule, Rule, Ruleset
from houserule.dsl.model.enums import (
    Adjustment,
    AttributeName,
    Role,
    Sort,
    Timing,
    WorldValue,
)
from houserule.dsl.text.diagnostics import Report
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import bare


def warn_of_pitfalls(ruleset: Ruleset, report: Report) -> None:
    for event in ruleset.events.values():
        _warn_of_early_tell(event, ruleset.tells.get(event.key, ()), report)
    for rule in (*ruleset.rules, *ruleset.events.values()):
        _warn_of_unheld_pools(ruleset, rule, report)
        if isinstance(rule, Hook) and rule.event.startswith("end "):
            _warn_of_ending_with_the_fight(ruleset, rule, report)
        if isinstance(rule, Hook) and rule.role is Role.GAME:
            _warn_of_shared_uses(rule, report)
        if isinstance(rule, Hook) and rule.role is Role.TARGET:
            _warn_of_holder_as_target(rule, report)
    warn_of_roll_pitfalls(ruleset, report)
    _warn_of_dice_that_cannot_explode(ruleset, report)
    _warn_of_stopped_clocks(ruleset, report)


def _warn_of_early_tell(event: Event, tell: t.Body, report: Report) -> None:
    writes = (each for each in t.walk(event.body) if isinstance(each, t.Write))
    written = {each.place.name: each for each in writes if isinstance(each.place, t.Local)}
    for name in (field.name for field in event.fields if field.name in written):
        for line in (line for line in tell if t.mentions(line, name)):
            message = (
                f"This tells `{name}` as it is before the body of `{bare(event.key)}` "
                f"changes it, at {written[name].span.place}."
            )
            hint = (
                "Move this `say` into the body, below that line. Or change it in a `before` rule."
            )
            report.warn(line.span, "too-early", message, hint)


def _warn_of_unheld_pools(ruleset: Ruleset, rule: Rule, report: Report) -> None:
    """A trait's pool is full for everyone who lacks the trait, as it was in release 1.0."""
    nodes = list(t.walk(rule))
    for read in (each for each in nodes if isinstance(each, t.Read)):
        store = ruleset.stores[read.store]
        if not store.is_pool or not store.owner or ruleset.is_game_rule(store.owner):
            continue
        is_giver = isinstance(read.who, t.Attribute) and read.who.name is AttributeName.SOURCE
        is_chosen = isinstance(rule, Event) and rule.is_action
        if is_giver or (t.is_local(read.who, "me", "actor") and (rule.owner or not is_chosen)):
            continue
        if all(store.owner not in ruleset.implied(each) for each in _asked_for(ruleset, nodes)):
            name, owner = store.label.name, bare(store.owner)
            message = f"For a creature without `{owner}`, its pool `{name}` counts as full."
            hint = f"Ask too whether the creature `is {owner}`, or declare the pool at the margin."
            report.warn(rule.span, "unheld", message, hint)


def _asked_for(ruleset: Ruleset, nodes: list[t.Node]) -> Iterator[str]:
    """The bundles that these nodes name, or the states that they ask about."""
    states = (ruleset.states.get(each.adjective) for each in nodes if isinstance(each, t.Fits))
    for each in (*nodes, *t.walk(tuple(states))):
        if isinstance(each, t.Symbol) and each.name in ruleset.bundles:
            yield each.name


def _warn_of_ending_with_the_fight(ruleset: Ruleset, hook: Hook, report: Report) -> None:
    """A `before this ends` rule also fires when the end of the fight clears its trait."""
    bundle, nodes = ruleset.bundles[hook.owner], list(t.walk(hook))
    is_timed = any(each.event in ("turn", "slot", "round") for each in bundle.durations)
    asks = any(isinstance(each, t.World) and each.name is WorldValue.FIGHTING for each in nodes)
    starts = (each for each in nodes if isinstance(each, t.Start) and each.target)
    reaches_others = any(not t.is_local(each.target, "me", "actor") for each in starts)
    summons = any(isinstance(each, t.Summon) for each in nodes)
    if bundle.sort is Sort.TRAIT and is_timed and not asks and (reaches_others or summons):
        message = f"This also fires when the end of the fight clears `{bare(hook.owner)}` early."
        hint = (
            "To leave that out, add `if fighting` before the colon.\n"
            "What only has to happen later needs no trait: write `after 2 rounds:` in a body."
        )
        report.warn(hook.span, "too-late", message, hint)


def _warn_of_shared_uses(hook: Hook, report: Report) -> None:
    """A limit that comes back with each turn or act is, in effect, that creature's own."""
    limit = hook.price.limit
    if limit is None or limit.period in ("turn", "act", hook.event):
        return
    if t.mentions((hook.condition, hook.body), "actor", "target"):
        message = "The game holds this rule, so all creatures share its uses."
        hint = (
            "For uses of each one's own, put it in a trait or a kind of creature, with `my` or "
            f"`against me`.\nTo share them, give the rule `pool uses: 1, per {bare(limit.period)}`,"
            " and write `costs uses` here."
        )
        report.warn(hook.span, "whose", message, hint)


def _warn_of_holder_as_target(hook: Hook, report: Report) -> None:
    """In `after hit against me: wound target by 1`, the author means whoever struck."""
    nodes = list(t.walk(hook.body))
    is_redirected = any(isinstance(n, t.Write) and t.mentions(n, "target") for n in nodes)
    if is_redirected or t.mentions(hook.body, "actor"):
        return
    starts = (n for n in nodes if isinstance(n, t.Start) and t.is_local(n.actor, "me"))
    gifts = (n for n in nodes if isinstance(n, t.Give))
    done = [n.span for n in starts if t.is_local(n.target, "target")]
    done += (n.span for n in gifts if t.is_local(n.who, "target"))
    if done and hook.timing is not Timing.INSTEAD:
        message = "In a rule `against me`, the `target` is the holder itself."
        hint = f"Write `actor` for whoever does the `{bare(hook.event)}`, or `me` for the holder."
        report.warn(done[0], "whose", message, hint)


def _has_plain_dice(term: t.Term) -> bool:
    return any(isinstance(each, t.Throw) for each in t.walk(term))


def _warn_of_dice_that_cannot_explode(ruleset: Ruleset, report: Report) -> None:
    """Only the dice in a roll's own line do."""
    hooks = [rule for rule in ruleset.rules if isinstance(rule, Hook) and rule.timing is Timing.ON]
    exploding: dict[str, set[str]] = {}
    for hook in (hook for hook in hooks if t.adjustments(hook.body, Adjustment.EXPLODE)):
        exploding.setdefault(hook.event, set()).add(hook.owner)
    for hook in hooks:
        owners = exploding.get(hook.event, ())
        is_due = hook.owner in owners or any(map(ruleset.is_game_rule, owners))
        for each in t.adjustments(hook.body, Adjustment.BONUS) if is_due else ():
            if _has_plain_dice(each.value):
                hint = (
                    f"If they should, write `roll {bare(hook.event)}: ... + extra, "
                    "extra = 0 of d6`, and here `set extra to d6`."
                )
                report.warn(each.span, "no-effect", "Dice that a rule adds do not explode.", hint)
    for rule in (*ruleset.rules, *ruleset.events.values()) if exploding else ():
        for roll in (x for x in t.walk(rule) if isinstance(x, t.Roll) and x.roll in exploding):
            _warn_of_thrown_fields(ruleset, roll, rule.span, report)


def _warn_of_thrown_fields(ruleset: Ruleset, roll: t.Roll, span: Span, report: Report) -> None:
    throwing = ruleset.events[roll.roll].throwing
    for name, given in roll.fields:
        if throwing and t.mentions(throwing.bonus, name) and _has_plain_dice(given):
            message = f"`{name}` is a number, so the dice given for it here do not explode."
            hint = f"To keep them as dice of `{bare(roll.roll)}`, start it as: {name} = 0 of d6"
            report.warn(span, "no-effect", message, hint)


def _warn_of_stopped_clocks(ruleset: Ruleset, report: Report) -> None:
    """What lasts for its giver's turns stays for the whole fight once the giver has fallen."""
    loops = (rule for rule in ruleset.rules if isinstance(rule, LoopRule) and not rule.condition)
    if any(rule.effect.gives_a_turn and ruleset.is_game_rule(rule.owner) for rule in loops):
        return
    timed = {
        give.trait.name
        for give in t.walk((ruleset.rules, *ruleset.events.values()))
        if isinstance(give, t.Give) and isinstance(give.trait, t.Symbol)
        if any(t.is_local(d.whose, "me") and d.event == "turn" for d in give.durations or ())
    }
    for name, bundle in ruleset.bundles.items():
        if name not in timed and not any(d.whose and d.event == "turn" for d in bundle.durations):
            continue
        rules = tuple(rule for each in bundle.family for rule in ruleset.rules_of.get(each, ()))
        whens = tuple(r for r in rules if isinstance(r, Hook) and r.timing is Timing.WHEN)
        if not any(getattr(each, "name", None) is AttributeName.SOURCE for each in t.walk(whens)):
            message = "This lasts for the whole fight if its giver falls and has no more turns."
            hint = "To end it then, add `, while source is standing` to its head."
            report.warn(bundle.label.span, "too-late", message, hint)
