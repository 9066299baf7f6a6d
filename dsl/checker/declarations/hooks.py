"""Rules on events: whose event it is, how early on a roll they can run, and in what order."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from houserule.dsl.checker.declarations import events, prices, stages, tactics
from houserule.dsl.checker.environment import participants
from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.names import Names
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import selections, signatures, values
from houserule.dsl.checker.statements import blocks
from houserule.dsl.model.declarations import CHANGE_OF_SIDE, Hook, LoopEffect, LoopRule, Rule
from houserule.dsl.model.enums import Role, Timing
from houserule.dsl.model.terms import (
    ACTOR,
    CAUSE,
    ME,
    TARGET,
    Clause,
    Local,
    Type,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.vocabulary import ARTICLES, RELATIONS
from houserule.dsl.text.wording import bare, quoted, singulars

LAST = 1000
_FIRST = -1000
_DETAILS = ("once", "twice", "per", "optional", "repeats", "costs")
_GAINS = {"gain": "gain", "gains": "gain", "lose": "lose", "loses": "lose"}

_CHANGES = ("change", "changes", "switch", "switches")
_VERDICTS = {"fail": "failure", "fails": "failure", "pass": "success", "passes": "success"}

Orderings = list[tuple[str, t.Option]]


def hooks(names: Names, owner: str, key: str, node: t.Hook, orderings: Orderings) -> Iterator[Rule]:
    """One hook for each event that a rule names. They share its key, and so its uses."""
    scope = Scope(names, owner, {} if names.sorts[owner] == "rule" else {"me": ME})
    if node.trigger is None:
        role = Role.ACTOR if scope.locals else Role.GAME
        yield _hook(evolve(scope, timing="when"), key, node, role, (), orderings)
        return
    subjects, found = _events(scope, node.trigger)
    for event in found:
        if not (timing := _timing(scope, node.trigger, event)):
            continue
        inner = events.rule_scope(scope, event, timing)
        _warn_if_passive(inner, node.trigger)
        role, clauses = _role(inner, node.trigger, subjects)
        if role in (Role.ACTOR, Role.GAME) and "target" in inner.locals:
            inner = evolve(inner, default_target=TARGET)
        hook = _hook(inner, key, node, role, clauses, orderings)
        yield hook
        yield from stages.early_part(hook)
        if hook.even_if_fallen and (event, role) == ("turn", Role.ACTOR):
            yield LoopRule(key, owner, hook.span, LoopEffect.TURN, hook.condition)


def _events(scope: Scope, trigger: t.Trigger) -> tuple[t.Names, list[str]]:
    """The words that describe the actor, and the events."""
    names = scope.names
    *subjects, first = trigger.words
    for word in (*trigger.words[1:], *getattr(trigger.against, "words", ())[1:]):
        if word.text in _DETAILS and not names.what_is(word.text):
            scope.error(word.span, "syntax", f"A comma is missing before `{word.text}`.")
            return (), []
    if any(word.text == "next" for word in subjects) and not names.what_is("next"):
        hint = "To count from some moment, indent it under a rule or an action."
        scope.error(trigger.span, "misplaced", "A rule fires each time, and has no `next`.", hint)
        return (), []
    if trigger.whose == "this":
        word = {"begins": "begin", "ends": "end"}.get(first.text)
        if word and not subjects and names.root(scope.owner) == "trait":
            return (), [f"{word} {scope.owner}"]
        hint = "A trait can say `after this begins:` and `before this ends:`."
        scope.error(trigger.span, "misplaced", "`this` cannot be used so here.", hint)
        return (), []
    verb = subjects[-1].text if subjects else ""
    kept = tuple(word for word in subjects[:-1] if word.text not in ("anyone", "someone"))
    if verb in _CHANGES and first.text in ("side", "sides") and not names.is_event(first.text):
        return kept, [CHANGE_OF_SIDE]
    if verb in _GAINS:
        found = [gainable(scope, name) for name in (first, *trigger.others)]
        meant = (one for each in found if each for one in names.traits_named(each))
        return kept, [f"{_GAINS[verb]} {each}" for each in meant]
    if _verdict(names, trigger):
        subjects = [word for word in subjects if word.text not in _VERDICTS]
    found = []
    for name in (first, *trigger.others):
        found.append(next((each for each in singulars(name.text) if names.is_meant(each)), None))
        if found[-1] is None:
            words = ("roll",) if trigger.timing == "on" else ()
            what = "roll" if words else "event"
            names.unknown(name, what, names.event_names(*words), f"{what}s")
    kept = selections.without_articles(names, tuple(subjects))
    kept = tuple(w for w in kept if w.text not in ("each", "every") or w.text in names.bundles)
    called = (names.events_meant(each, scope.owner) or [each] for each in found if each)
    return kept, [key for keys in called for key in keys]


def _verdict(names: Names, trigger: t.Trigger) -> t.Name | None:
    """The outcome that `after I fail save` or `after ally passes save` waits for."""
    *before, roll = selections.without_articles(names, trigger.words) or trigger.words
    verb = before[-1] if before else roll
    if verb.text not in _VERDICTS or names.what_is(verb.text) or not names.outcomes(roll.text):
        return None
    return t.Name(verb.span, _VERDICTS[verb.text])


def gainable(scope: Scope, name: t.Name) -> str | None:
    """A trait, or the key of a counter or pool."""
    names = scope.names
    if names.root(name.text) in ("trait", "tag"):
        return name.text
    key = names.store_key(name.text, scope.owner)
    if key and names.stores[key].definition.word.text in ("counter", "pool"):
        return key
    counters = [
        e.definition.name.text for e in names.stores.values() if e.definition.word.text != "stat"
    ]
    names.unknown(name, "trait or counter", [*names.of_sort("trait"), *counters])
    return None


def _timing(scope: Scope, trigger: t.Trigger, event: str) -> str:
    timing = trigger.timing
    if trigger.whose == "this":
        return "after"
    if scope.names.event_word(event) == "roll":
        if timing == "instead":
            hint = f"Change it `on` the roll: `on my {event}: set total to 4`."
            scope.error(trigger.span, "misplaced", "A roll cannot be replaced.", hint)
        return "after" if timing == "after" else "on"
    if timing == "on":
        hint = "Write `before` to change it or stop it, or `after` to react to it."
        if rolls := scope.names.event_names("roll"):
            hint += f"\nThe rolls are {quoted(rolls)}."
        scope.error(
            trigger.span, "misplaced", f"`on` is for rolls, and `{event}` is an event.", hint
        )
        return ""
    if (
        timing == "instead"
        and event in ("fight", "round", "slot", "arrival")
        and scope.names.is_built_in(event)
    ):
        scope.error(trigger.span, "misplaced", f"`{event}` cannot be replaced.", "Write `before`.")
    return timing


def _role(scope: Scope, trigger: t.Trigger, subjects: t.Names) -> tuple[Role, tuple[Clause, ...]]:
    against, span = trigger.against, trigger.span
    # `against my ward` names a link, and `against my ally` describes someone.
    if isinstance(against, t.Dot) and RELATIONS.keys() & singulars(against.name.text):
        against = against if scope.names.stores_called(against.name.text) else against.name
    role = Role.ANY if "me" in scope.locals else Role.GAME
    clauses: list[Clause] = []
    if trigger.whose in ("my", "i", "this") and "actor" in scope.locals:
        if role == Role.GAME:
            hint = "Write `any`, or put the rule in a trait."
            scope.error(
                span, "misplaced", "No creature holds this rule, so there is no `my`.", hint
            )
        role = Role.ACTOR
    tags = [word for word in subjects if _is_only_a_tag(scope.names, word)]
    subjects = tuple(word for word in subjects if word not in tags)
    if isinstance(against, t.Name) and _is_only_a_tag(scope.names, against):
        tags, against = [*tags, against], None
    clauses += (values.clause(scope, tag) for tag in tags)
    if outcome := _verdict(scope.names, trigger):
        clauses.append(values.clause(scope, t.Is(span, t.Name(outcome.span, "outcome"), outcome)))
    if subjects:
        actor = values.typed(scope, t.Name(span, "actor"), Type.CREATURE)
        words = subjects[0].span.to(subjects[-1].span)
        clauses.append(Clause(selections.described_as(scope, actor, subjects), words))
    if against == t.Name(span, "me") and role == Role.ANY and "target" in scope.locals:
        role = Role.TARGET
    elif against:
        clause = values.clause(scope, t.Is(span, t.Name(against.span, "target"), against))
        clauses.append(Clause(clause.test, span, (("the target", TARGET),)))
    for how, name in (("from", trigger.origin), ("during", trigger.during)):
        if name:
            clauses.append(Clause(values.value(scope, t.Inside(name.span, how, name)), span))
    plain = not (trigger.whose or subjects or against or " " in scope.event)
    if plain and role == Role.ANY and ACTOR in scope.locals.values():
        *timing, last = span.text.rpartition(trigger.words[-1].span.text)[0].split()
        said = " ".join(timing if last.lower() in ARTICLES else [*timing, last])
        hint = f"Write `{said} my {scope.event}` for the holder's, or `{said} any {scope.event}`."
        scope.names.report.warn(span, "whose", f"This fires on anyone's `{scope.event}`.", hint)
    return role, tuple(clauses)


def _is_only_a_tag(names: Names, word: t.Name) -> bool:
    """In `my melee damage` and `my save against fire`, the word is about the event."""
    describes = word.text in names.bundles or word.text in names.states or word.text in RELATIONS
    return word.text in names.tags and not describes and not names.stores_called(word.text)


def _warn_if_passive(scope: Scope, trigger: t.Trigger) -> None:
    """Read aloud, `after I drop` or `after ally drops` may well mean that it is done to them."""
    event, names = scope.event, scope.names
    spoken = trigger.whose == "i" or bare(trigger.words[-1].text) != bare(event)
    if " " in event or not spoken or trigger.against or trigger.others:
        return
    if names.event_word(event) == "event" and participants.needs_target(names, event):
        who = " ".join(word.text for word in trigger.words[:-1])
        timing = trigger.timing.replace("instead", "instead of")
        hint = (
            f"If you mean that, write `{timing} {who or 'my'} {event}`. "
            f"For when it is done to them: `{timing} {event} against {who or 'me'}`."
        )
        message = f"This fires when they `{event}` someone else."
        names.report.warn(trigger.span, "whose", message, hint)


def _hook(
    scope: Scope, key: str, node: t.Hook, role: Role, clauses: tuple[Clause, ...], order: Orderings
) -> Hook:
    names, owner = scope.names, scope.owner
    details = Details(scope, node.details)
    flags = details.flags(("optional", "repeats", "first", "last", "even if fallen"))
    order += [(key, option) for option in details.options("precedes", "follows")]
    choices = signatures.fields_of(scope, details.take(t.Field))
    price = prices.price_in(scope, details, key, choices)
    if node.trigger:
        details.take(t.Unstacked)
    details.finish("a rule")
    asking = evolve(scope, asks_ability=node.trigger is not None)
    condition = clauses + values.condition(asking, node.condition)
    inner = scope.with_locals(*(Local(field.type, field.name) for field in choices))
    body = blocks.body(inner.with_locals(*[CAUSE] * (node.trigger is None)), node.body)
    optional = "optional" in flags or "optional" in names.flagged(owner)
    autos = tactics.for_hook(scope, node, choices) if optional or choices else ()
    tier = (
        LAST
        if "last" in flags
        else _FIRST
        if "first" in flags
        else stages.usual_tier(condition, body)
    )
    span = (node.trigger or node).span
    timing, event = Timing(scope.timing), scope.event
    shape = (condition, body, price, choices, autos, optional, "repeats" in flags)
    hook = Hook(key, owner, span, timing, event, role, *shape, tier, 0, "even if fallen" in flags)
    return evolve(hook, stage=stages.stage(scope, hook)) if scope.timing == "on" else hook


def ordered(names: Names, found: list[Hook], orderings: Orderings) -> list[Hook]:
    """Move each hook that `precedes` or `follows` a trait to a tier before or after its rules."""
    tiers = {hook.key: hook.tier for hook in found}
    known = [bare(name) for name in names.of_sort("trait", "rule", "creature")]
    for _, option in orderings:
        if bare(option.name.text) not in known and option.name.text not in names.catalogue.removed:
            names.unknown(option.name, "trait or rule", known)
    moved = None
    for _ in range(len(orderings) + 1):
        moved = None
        for key, option in orderings:
            step = 1 if option.word.text == "follows" else -1
            for other in found:
                named = option.name.text in (other.owner, bare(other.owner)) and other.key != key
                if named and (tiers[key] - tiers[other.key]) * step <= 0:
                    tiers[key], moved = tiers[other.key] + step, option
    if moved:
        message = "These rules each ask to come before the other."
        names.report.error(moved.span, "circle", message, "Take one `precedes` or `follows` away.")
    return [
        hook if tiers[hook.key] == hook.tier else evolve(hook, tier=tiers[hook.key])
        for hook in found
    ]
