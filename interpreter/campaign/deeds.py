"""The game's own verbs outside a turn: its actions, and the events that the referee starts."""

from __future__ import annotations

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event
from houserule.dsl.model.terms import Type, mentions
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.vocabulary import LOOP_EVENTS, YIELDING_EVENTS
from houserule.dsl.text.wording import bare, closest, listed, spaced
from houserule.interpreter.campaign import carrying, company, orders, refusals
from houserule.interpreter.campaign import targets as several
from houserule.interpreter.campaign.actions import (
    actions_by_name,
    events_by_name,
    has_action,
    own_action,
)
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.lots import Lot
from houserule.interpreter.campaign.prompter import Prompter
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.ports import Option, Question
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.asking import Tags
from houserule.interpreter.session.results import held_by

_EVERYONE = "all"
_MOST_AT_ONCE = 20


def plain_events(live: LiveState) -> list[Event]:
    """Those that the referee can start by name."""
    return [
        event
        for event in live.ruleset.events.values()
        if not (event.is_action or event.throwing or _is_the_loops(event))
        and all(f.default or f.options or f.name == event.amount for f in event.fields)
    ]


def _is_the_loops(event: Event) -> bool:
    return event.is_built_in or (event.key in LOOP_EVENTS and event.key not in YIELDING_EVENTS)


def read_verb(live: LiveState, words: Words) -> tuple[list[Row], Event | None]:
    """Who is named first, if anyone, and the action or event that comes next."""
    table = events_by_name(plain_events(live)) | actions_by_name(live)
    # A creature may have the same name as a verb; only the next words tell them apart.
    trial = words.copy()
    is_named = bool(live.find(trial)) and bool(trial.take(table) or trial.skip(*orders.VERBS))
    actors = live.find_all(words) if is_named or not words.copy().take(table) else []
    if not words.copy().take(table):
        words.skip(*orders.VERBS)
    event = words.take(table)
    return actors, event and _as_action(live, actors, event, words)


def asks(event: Event) -> bool:
    return any(field.options for field in event.fields)


def is_referees(event: Event) -> bool:
    return not event.is_action or "referee" in event.flags


def carry_out(prompter: Prompter, actors: list[Row], event: Event, words: Words) -> None:
    live = prompter.live
    if not event.is_action:
        _start(prompter, actors, event, words)
        return
    if live.fight is None and not event.flags & {"downtime", "anytime", "referee"}:
        raise UsageError(f"{event.label.title} is only for fights. Start one with: fight LINEUP")
    if not live.program.line and (event.target or not is_referees(event)):
        raise live.nobody_called(words, "")
    words = _target_first(live, event, words)
    _bring_in(prompter, event, words)
    tags = orders.take_tags(event, words)
    first = [] if actors and not event.target else live.find_all(words)
    said = _description(live, event, words, bool(actors or first))
    if event.target:
        words.skip(*orders.AT)
    targets = live.find_all(words) if event.target else []
    named = {row[0] for row in actors or first}
    is_for_some = bool(named) and any(row[0] not in named for row in live.party())
    if is_referees(event) and not event.target and is_for_some:
        raise UsageError(
            f"{event.label.title} is for everyone at once. Say just: {bare(event.key)}"
        )
    if is_referees(event) and event.target and ((actors and first) or (targets and named)):
        raise _not_theirs(live, event, [*first, *targets])
    if is_referees(event):
        actors, targets = [live.program.nobody], (targets or first or actors) * bool(event.target)
    elif event.target and not targets:
        targets = first
    else:
        actors = actors or first
    tags |= orders.take_tags(event, words)
    is_nameless = not (targets if event.target else actors)
    if words and not asks(event):
        if is_nameless:
            error = live.nobody_called(words, f"{bare(event.key)} NAME")
            raise UsageError(f"{error}{refusals.instead(live, event, actors or live.party())}")
        if not event.target and (meant := live.find(words.copy())):
            raise UsageError(
                f"{event.label.title} takes no target. For {live.name(meant[0])} to use it,"
                f" say: {live.key(meant[0])} {bare(event.key)}"
            )
    if not actors:
        actors = _ask_who(prompter, event, targets, tags)
        # In a script of release 1.0, what follows the name answers nothing.
        if live.is_guided and not words:
            words = prompter.rest_of_answer()
            said = said or _description(live, event, words, True)
    if carrying.offering(live, event) and len(actors) == 1 and len(targets) < 2:
        found = carrying.lots_for(prompter, event, actors[0], words)
        if isinstance(found, list):
            _take_on_things(prompter, event, actors[0], targets, tags, found)
            return
        words = found
    if said:
        live.say(f"{listed(map(live.name, actors))}: {spaced(bare(event.key))} {said}.")
    groups = [targets] if event.most_targets and targets else [[target] for target in targets]
    turns = [(actor, group) for actor in actors for group in groups]
    turns = (turns or [(actor, []) for actor in actors]) * _how_many(event, words)
    refused = []
    for actor, aims in turns:
        own = own_action(live, actor, event)
        if refusal := _take(prompter, own, actor, aims, tags, words):
            refused.append(refusal)
            live.say(refusal)
    if len(refused) == len(turns):
        raise UsageError(" ".join(dict.fromkeys(refused)))


def _description(live: LiveState, event: Event, words: Words, has_actor: bool) -> str:
    """Takes what a player says of a deed, and leaves what could answer a rule's question."""
    if not orders.takes_words(event) or is_referees(event):
        return ""
    trial, text = words.copy(), words.rest
    names = live.titled((*live.ruleset.bundles, *live.ruleset.tags))
    while trial.skip("yes", "no", "y", "n", "with", "by", "on", "and") or (
        trial.number() is not None or live.find(trial) or trial.take(names) is not None
    ):
        pass
    is_misspelt = not has_actor and closest(text.lower(), map(live.key, live.party()))
    return words.pop_all() if trial and not is_misspelt else ""


def _take_on_things(
    prompter: Prompter,
    event: Event,
    actor: Row,
    targets: list[Row],
    tags: set[str],
    lots: list[Lot],
) -> None:
    live = prompter.live

    def deed() -> None:
        own = own_action(live, actor, event)
        if refusal := _take(prompter, own, actor, targets, tags, Words(live.nameable)):
            raise UsageError(refusal)

    for lot in lots:
        carrying.by_action(live, event, lot, actor, targets[0] if targets else None, deed)


def _bring_in(prompter: Prompter, event: Event, words: Words) -> None:
    """Between fights, an action on an enemy can name the kind of one who is not yet here."""
    live, trial = prompter.live, words.copy()
    fits = (each.adjective for each in t.walk(event.target) if isinstance(each, t.Fits))
    if live.fight or "enemy" not in fits:
        return
    trial.skip(*orders.AT)
    trial.skip("a", "an", "the")
    if not live.find(trial.copy()) and (kind := trial.take(live.titled(live.kinds()))):
        company.add(prompter, Words(kind))
        words.skip(*orders.AT)
        words.skip("a", "an")


def _target_first(live: LiveState, event: Event, words: Words) -> Words:
    """People say `THING to NAME`, though the target is asked for before the thing."""
    thing, to, name = words.rest.rpartition(" to ")
    whom = Words(name)
    if to and event.target and event.fields and not live.find(Words(thing)):
        return Words(f"{name}, {thing}") if live.find(whom) and not whom else words
    return words


def _how_many(event: Event, words: Words) -> int:
    """A number in front of the trait that an action asks for has it taken that many times."""
    asked = [field.type for field in event.fields if field.options]
    count = words.number() if asked == [Type.TRAIT] and len(words) > 1 else None
    if count is not None and not 0 < count <= _MOST_AT_ONCE:
        raise UsageError(f"Say how many, from 1 to {_MOST_AT_ONCE}.")
    return count or 1


def _not_theirs(live: LiveState, event: Event, targets: list[Row]) -> UsageError:
    """With the actions by which a creature can bring about what the referee just grants."""
    ways = [
        f"`{bare(each.key)}`" + f" ({live.ruleset.title(each.owner)})" * bool(each.owner)
        for each in live.program.reachable.actions()
        if not is_referees(each)
        and any(isinstance(n, t.Start) and n.event == event.key for n in t.walk(each.body))
    ]
    needs = f" A creature needs {listed(ways, 'or')}." * bool(ways)
    whom = " and ".join(map(live.key, targets))
    return UsageError(
        f"{event.label.title} is the referee's, and has no actor.{needs}"
        f" As the referee, say: {event.key} {whom}"
    )


def _ways(
    live: LiveState, event: Event, actor: Row, aims: list[Row], tags: set[str]
) -> list[tuple[Row, Tags]]:
    return [
        (target, way)
        for target, way in live.session.asking.ways(event, actor)
        if tags <= {*way} and (not aims or any(target is aim for aim in aims))
    ]


def _why_not(live: LiveState, event: Event, actor: Row, aims: list[Row], tags: set[str]) -> str:
    anyone = live.program.line if event.target else [live.program.nobody]
    return refusals.why_not(live, event, actor, aims or anyone, tags)


def _ask_who(prompter: Prompter, event: Event, targets: list[Row], tags: set[str]) -> list[Row]:
    live = prompter.live
    party = live.party() or live.program.line
    own = [(row, own_action(live, row, event)) for row in party]
    able = {live.key(row): row for row, each in own if _ways(live, each, row, targets, tags)}
    if not able:
        holders = [(row, each) for row, each in own if has_action(live, row, each)]
        reasons = " ".join(_why_not(live, each, row, targets, tags) for row, each in holders)
        raise UsageError(reasons or f"Nobody in the party has {live.ruleset.title(event.owner)}.")
    if len(able) == 1:
        return list(able.values())
    options = [Option(key, live.name(row)) for key, row in able.items()]
    options += [] if event.target else [Option(_EVERYONE, "All of them")]
    default = options[-1 if "downtime" in event.flags and not event.target else 0].key
    answer = prompter.answer(
        Question("who", f"{event.label.title}: who", 0, default, tuple(options))
    )
    return [able[answer]] if answer in able else list(able.values())


def _take(
    prompter: Prompter, event: Event, actor: Row, aims: list[Row], tags: set[str], words: Words
) -> str:
    """Returns why it cannot be taken, if it cannot."""
    live, asking = prompter.live, prompter.live.session.asking
    ways = _ways(live, event, actor, aims, tags)
    if not ways:
        return _why_not(live, event, actor, aims, tags)
    targets = list({id(target): target for target, _ in ways}.values())
    target, further = targets[0], []
    if event.most_targets and aims:
        legal = {target[0] for target in targets}
        for left_out in (aim for aim in aims if aim[0] not in legal):
            live.say(_why_not(live, event, actor, [left_out], tags))
        target, *further = (aim for aim in aims if aim[0] in legal)
        several.check_count(live, event, actor, 1 + len(further))
    elif len(targets) > 1:
        prompt = f"{event.label.title}: target"
        target = asking.pick("target", prompt, actor, Type.CREATURE, targets, target)
    left = [way for one, way in ways if one is target]
    way = left[0] if len(left) == 1 else asking.pick_tags(event, actor, left)
    live.session.story.new_paragraph()
    told = len(live.session.story.events)
    prompter.aim_at(actor[0], [live.key(each) for each in further])
    with prompter.answering(words):
        live.program.function(entries.perform, event, way)(actor, target)
    if len(live.session.story.events) == told:
        live.say(f"{event.label.title}: nothing changes.")
    return ""


def _start(prompter: Prompter, actors: list[Row], event: Event, words: Words) -> None:
    live = prompter.live
    form = " ".join((event.key, "NAME", *["by NUMBER"] * bool(event.amount)))
    if event.target:
        words.skip(*orders.AT)
    named = live.several(words, form) if event.target or not actors else []
    targets = named if event.target else [live.program.nobody]
    actors = actors or ([live.program.nobody] if event.target else named)
    words.skip("by", "for")
    amount = words.number() if event.amount else 0
    if amount is None:
        likely = next((action.key for action in _longer_actions(live, event)), "")
        hint = f". Or did you mean `{likely}`?" if likely else ""
        raise UsageError(f"Say by how much. The form is: {form}{hint}")
    if event.target and not actors[0][0] and mentions(event.fields, "me", "actor"):
        raise UsageError(f"Say who does it. The form is: NAME {form}")
    told = len(live.session.story.events)
    for actor in actors:
        for target in targets:
            with prompter.answering(words):
                live.carry_out(entries.start_event, (event,), actor, target, amount)
    if len(live.session.story.events) == told:
        live.say(f"{event.label.title}: nothing changes.")


def _longer_actions(live: LiveState, event: Event) -> list[Event]:
    return [each for each in live.program.reachable.actions() if each.key.startswith(event.key)]


def _as_action(live: LiveState, actors: list[Row], event: Event, words: Words) -> Event:
    """With an actor and no amount, prefer reading a word as that actor's action, not an event."""
    if len(actors) != 1 or not event.amount:
        return event
    rest = words.copy()
    rest.skip(*orders.AT)
    live.find(rest)
    if rest:
        return event
    held = held_by(live.session, actors[0])
    own = [action for action in _longer_actions(live, event) if action.owner in held]
    return own[0] if len(own) == 1 else event
