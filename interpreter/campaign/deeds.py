"""The game's own verbs outside a turn: its actions, and the events that the referee starts."""

from __future__ import annotations

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event
from houserule.dsl.model.terms import Type, mentions
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.vocabulary import LOOP_EVENTS
from houserule.dsl.text.wording import listed
from houserule.interpreter.campaign import orders, refusals
from houserule.interpreter.campaign.prompter import Door
from houserule.interpreter.campaign.stage import Stage
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.ports import Option, Question
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.asking import Tags
from houserule.interpreter.session.results import held_by

_EVERYONE = "all"
_MOST_AT_ONCE = 20


def plain_events(stage: Stage) -> list[Event]:
    """Those that the referee can start by name."""
    return [
        event
        for event in stage.ruleset.events.values()
        if not (event.is_action or event.throwing or event.key in LOOP_EVENTS)
        and all(f.default or f.options or f.name == event.amount for f in event.fields)
    ]


def read_verb(stage: Stage, words: Words) -> tuple[list[Row], Event | None]:
    """Who is named first, if anyone, and the action or event that comes next."""
    table = orders.events_by_name(plain_events(stage)) | orders.actions_by_name(stage)
    # A creature may be called as a verb is: only what follows tells them apart.
    trial = words.copy()
    is_named = bool(stage.find(trial)) and bool(trial.take(table) or trial.skip(*orders.VERBS))
    actors = stage.find_all(words) if is_named or not words.copy().take(table) else []
    if not words.copy().take(table):
        words.skip(*orders.VERBS)
    event = words.take(table)
    return actors, event and _as_action(stage, actors, event, words)


def is_referees(event: Event) -> bool:
    return not event.is_action or "referee" in event.flags


def carry_out(door: Door, actors: list[Row], event: Event, words: Words) -> None:
    stage = door.stage
    if not event.is_action:
        _start(door, actors, event, words)
        return
    if stage.fight is None and not event.flags & {"downtime", "anytime", "referee"}:
        raise UsageError(f"{event.label.title} is only for fights. Start one with: fight LINEUP")
    if not stage.program.line and (event.target or not is_referees(event)):
        raise stage.nobody_called(words, "")
    words = _target_first(stage, event, words)
    tags = orders.take_tags(event, words)
    first = [] if actors and not event.target else stage.find_all(words)
    if event.target:
        words.skip(*orders.AT)
    targets = stage.find_all(words) if event.target else []
    named = {row[0] for row in actors or first}
    is_for_some = bool(named) and any(row[0] not in named for row in stage.party())
    if is_referees(event) and not event.target and is_for_some:
        raise UsageError(f"{event.label.title} is for everyone at once. Say just: {event.key}")
    if is_referees(event) and event.target and ((actors and first) or (targets and named)):
        raise _not_theirs(stage, event, [*first, *targets])
    if is_referees(event):
        actors, targets = [stage.program.nobody], (targets or first or actors) * bool(event.target)
    elif event.target and not targets:
        targets = first
    else:
        actors = actors or first
    tags |= orders.take_tags(event, words)
    is_nameless = not (targets if event.target else actors)
    if words and not any(field.options for field in event.fields):
        if is_nameless:
            error = stage.nobody_called(words, f"{event.key} NAME")
            raise UsageError(f"{error}{refusals.instead(stage, event, actors or stage.party())}")
        if not event.target and (meant := stage.find(words.copy())):
            raise UsageError(
                f"{event.label.title} takes no target. For {stage.name(meant[0])} to use it,"
                f" say: {stage.key(meant[0])} {event.key}"
            )
    actors = actors or _ask_who(door, event, targets, tags)
    turns = [(actor, [target]) for actor in actors for target in targets]
    turns = (turns or [(actor, []) for actor in actors]) * _how_many(event, words)
    refused = []
    for actor, aims in turns:
        if refusal := _take(door, event, actor, aims, tags, words):
            refused.append(refusal)
            stage.say(refusal)
    if len(refused) == len(turns):
        raise UsageError(" ".join(dict.fromkeys(refused)))


def _target_first(stage: Stage, event: Event, words: Words) -> Words:
    """People say `THING to NAME`, though the target is asked for before the thing."""
    thing, to, name = words.rest.rpartition(" to ")
    whom = Words(name)
    if to and event.target and event.fields and not stage.find(Words(thing)):
        return Words(f"{name}, {thing}") if stage.find(whom) and not whom else words
    return words


def _how_many(event: Event, words: Words) -> int:
    """A number in front of the trait that an action asks for has it taken that many times."""
    asked = [field.type for field in event.fields if field.options]
    count = words.number() if asked == [Type.TRAIT] and len(words) > 1 else None
    if count is not None and not 0 < count <= _MOST_AT_ONCE:
        raise UsageError(f"Say how many, from 1 to {_MOST_AT_ONCE}.")
    return count or 1


def _not_theirs(stage: Stage, event: Event, targets: list[Row]) -> UsageError:
    """With the actions by which a creature can bring about what the referee just grants."""
    ways = [
        f"`{each.key}`" + f" ({stage.ruleset.title(each.owner)})" * bool(each.owner)
        for each in stage.program.reachable.actions()
        if not is_referees(each)
        and any(isinstance(n, t.Start) and n.event == event.key for n in t.walk(each.body))
    ]
    needs = f" A creature needs {listed(ways, 'or')}." * bool(ways)
    whom = " and ".join(map(stage.key, targets))
    return UsageError(
        f"{event.label.title} is the referee's, and has no actor.{needs}"
        f" As the referee, say: {event.key} {whom}"
    )


def _ways(
    stage: Stage, event: Event, actor: Row, aims: list[Row], tags: set[str]
) -> list[tuple[Row, Tags]]:
    return [
        (target, way)
        for target, way in stage.session.asking.ways(event, actor)
        if tags <= {*way} and (not aims or any(target is aim for aim in aims))
    ]


def _why_not(stage: Stage, event: Event, actor: Row, aims: list[Row], tags: set[str]) -> str:
    anyone = stage.program.line if event.target else [stage.program.nobody]
    return refusals.why_not(stage, event, actor, aims or anyone, tags)


def _ask_who(door: Door, event: Event, targets: list[Row], tags: set[str]) -> list[Row]:
    stage = door.stage
    party = stage.party() or stage.program.line
    able = {stage.key(row): row for row in party if _ways(stage, event, row, targets, tags)}
    if not able:
        holders = [row for row in party if refusals.has_action(stage, row, event)]
        reasons = " ".join(_why_not(stage, event, row, targets, tags) for row in holders)
        raise UsageError(reasons or f"Nobody in the party has {stage.ruleset.title(event.owner)}.")
    if len(able) == 1:
        return list(able.values())
    options = [Option(key, stage.name(row)) for key, row in able.items()]
    options += [] if event.target else [Option(_EVERYONE, "All of them")]
    default = options[-1 if "downtime" in event.flags and not event.target else 0].key
    answer = door.answer(Question("who", f"{event.label.title}: who", 0, default, tuple(options)))
    return [able[answer]] if answer in able else list(able.values())


def _take(
    door: Door, event: Event, actor: Row, aims: list[Row], tags: set[str], words: Words
) -> str:
    """Returns why it cannot be taken, if it cannot."""
    stage, asking = door.stage, door.stage.session.asking
    ways = _ways(stage, event, actor, aims, tags)
    if not ways:
        return _why_not(stage, event, actor, aims, tags)
    targets = list({id(target): target for target, _ in ways}.values())
    target = targets[0]
    if len(targets) > 1:
        prompt = f"{event.label.title}: target"
        target = asking.pick("target", prompt, actor, Type.CREATURE, targets, target)
    left = [way for one, way in ways if one is target]
    way = left[0] if len(left) == 1 else asking.pick_tags(event, actor, left)
    stage.session.story.new_paragraph()
    told = len(stage.session.story.events)
    with door.answering(words):
        stage.program.function(entries.perform, event, way)(actor, target)
    if len(stage.session.story.events) == told:
        stage.say(f"{event.label.title}: nothing changes.")
    return ""


def _start(door: Door, actors: list[Row], event: Event, words: Words) -> None:
    stage = door.stage
    form = " ".join((event.key, "NAME", *["by NUMBER"] * bool(event.amount)))
    if event.target:
        words.skip(*orders.AT)
    named = stage.several(words, form) if event.target or not actors else []
    targets = named if event.target else [stage.program.nobody]
    actors = actors or ([stage.program.nobody] if event.target else named)
    words.skip("by", "for")
    amount = words.number() if event.amount else 0
    if amount is None:
        likely = next((action.key for action in _longer_actions(stage, event)), "")
        hint = f". Or did you mean `{likely}`?" if likely else ""
        raise UsageError(f"Say by how much. The form is: {form}{hint}")
    if event.target and not actors[0][0] and mentions(event.fields, "me", "actor"):
        raise UsageError(f"Say who does it. The form is: NAME {form}")
    told = len(stage.session.story.events)
    for actor in actors:
        for target in targets:
            with door.answering(words):
                stage.carry_out(entries.start_event, (event,), actor, target, amount)
    if len(stage.session.story.events) == told:
        stage.say(f"{event.label.title}: nothing changes.")


def _longer_actions(stage: Stage, event: Event) -> list[Event]:
    return [each for each in stage.program.reachable.actions() if each.key.startswith(event.key)]


def _as_action(stage: Stage, actors: list[Row], event: Event, words: Words) -> Event:
    """With an actor and no amount, a word is sooner short for that actor's action than an event."""
    if len(actors) != 1 or not event.amount:
        return event
    rest = words.copy()
    rest.skip(*orders.AT)
    stage.find(rest)
    if rest:
        return event
    held = held_by(stage.session, actors[0])
    own = [action for action in _longer_actions(stage, event) if action.owner in held]
    return own[0] if len(own) == 1 else event
