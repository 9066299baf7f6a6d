"""Reads a turn as it is typed, such as `ACTION TARGET TAG`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from attrs import evolve

from houserule.dsl.model.declarations import Event
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import bare, quoted
from houserule.interpreter.campaign import answers
from houserule.interpreter.campaign import targets as several
from houserule.interpreter.campaign.actions import actions_by_name, own_action
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.refusals import why_not
from houserule.interpreter.campaign.words import Words, by_name
from houserule.interpreter.runtime.ports import Question
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.asking import PASS, Offer, Tags

VERBS = ("does", "do", "uses", "use", "casts", "cast")
AT = ("on", "at", "against", "to", "toward")
# Among the answers that a line settles: the targets after the first.
FURTHER = "(further)"
# And what a player said of an action that only the referee can judge.
SAID = "(said)"
_ENDS = ("done", "end turn", "end my turn", "end the turn", "nothing", "nothing else")


def take_tags(event: Event, words: Words) -> set[str]:
    table = by_name((tag, tag) for group in event.tag_choices for tag in group)
    found = set()
    while tag := words.take(table):
        found.add(tag)
    return found


def turn_question(live: LiveState, question: Question, offer: Offer) -> Question:
    """The question of which action to take, with all of the tactics' choice as its default."""
    default = PASS
    if ways := offer.ways.get(offer.plan):
        target = offer.aim if any(one is offer.aim for one, _ in ways) else ways[0][0]
        tags = usual_tags(live, offer, offer.plan, target)
        default = written(live, offer.names[offer.plan], target, tags)
    prompt = f"{question.who}'s turn" + ": anything else?" * (not offer.has_main)
    return evolve(question, prompt=prompt, default=default)


def is_end_of_turn(live: LiveState, said: str) -> bool:
    return said.lower() in _ENDS and not Words(said).take(actions_by_name(live))


def is_said_again(live: LiveState, question: Question, words: Words) -> bool:
    """Takes the action's name, if it is repeated in front of the target that is asked for."""
    trial, asking = words.copy(), live.session.asking
    event = trial.take(actions_by_name(live)) if asking.offer else None
    is_same = event and question.name == "target" and bare(event.key) == bare(asking.choosing)
    return bool(
        is_same and trial and not live.find(words.copy()) and words.take(actions_by_name(live))
    )


def takes_words(event: Event) -> bool:
    """Whether it is a deed that a player puts in words, though no rule reads them."""
    is_bare = not (event.target or any(field.options for field in event.fields))
    return is_bare and "manual" in event.flags


def split_then(live: LiveState, said: str) -> tuple[str, str | None]:
    """`ACTION then ACTION`. With nothing after the `then`, the second is to be asked for."""
    for found in re.finditer(r"(?i),? (?:and )?then\b,? ?", said):
        rest = said[found.end() :]
        is_action = not rest or Words(rest).take(actions_by_name(live)) is not None
        if is_action and said.count('"', 0, found.start()) % 2 == 0:
            return said[: found.start()], rest
    return said, None


def afterwards(live: LiveState, question: Question) -> list[str]:
    """The free actions that a guided table does not offer after the turn's own, unless told to."""
    offer, events = live.offer, live.ruleset.events
    if not (live.is_guided and offer and offer.has_main and question.name == "action"):
        return []
    return [offer.names[key] for key in offer.ways if {"free", "manual"} <= events[key].flags]


def every_turn(live: LiveState, offer: Offer) -> Iterator[str]:
    """Each whole order that can make a difference to the fight, as it would be typed."""
    useful = {event.key for event in live.program.unit.decisions.actions}
    for key in (key for key in offer.ways if key in useful):
        yield from (written(live, offer.names[key], *way) for way in offer.ways[key])
    yield offer.names[PASS]


def read_turn(
    live: LiveState, question: Question, offer: Offer, words: Words
) -> tuple[str, dict[str, str], str]:
    """The action; the answers that were given with it, by question; and all that in plain form."""
    table = actions_by_name(live)
    if is_end_of_turn(live, words.rest):
        words.pop_all()
        return PASS, {}, PASS
    if not words.copy().take(table) and (named := live.find(words)):
        if not any(row is offer.actor for row in named):
            raise UsageError(f"It is {question.who}'s turn. To let it go by, type `{PASS}`.")
        words.skip("then")
    if not words.copy().take(table):
        words.skip(*VERBS)
    line = words.rest
    is_named = bool(event := words.take(table))
    if event:
        key = own_action(live, offer.actor, event, words.read_since(line)).key
    elif name := answers.by_number(question, words) or answers.take(question, words):
        key = next(key for key, each in offer.names.items() if each == name)
    else:
        raise answers.misfit(question, words)
    if key == PASS and key not in offer.ways:
        words.finish(PASS)
        return PASS, {}, PASS
    event = live.ruleset.events[key]
    if key not in offer.ways and not live.find(words.copy()):
        raise UsageError(_refusal(live, event, offer, [], set()))
    tags = take_tags(event, words)
    targets, further = _targets(live, event, offer, words), []
    if event.most_targets:
        targets, further = targets[:1], [live.key(each) for each in targets[1:]]
    tags |= take_tags(event, words)
    ways = [(one, way) for one, way in offer.ways.get(key, ()) if tags <= {*way}]
    ways = [(one, way) for one, way in ways if not targets or any(one is t for t in targets)]
    if not ways:
        raise UsageError(_refusal(live, event, offer, targets, tags))
    said = words.pop_all() if is_named and takes_words(event) else ""
    _check_rest(event, words)
    settled: dict[str, str] = {}
    target = ways[0][0] if targets and all(one is ways[0][0] for one, _ in ways) else None
    if targets and target is None:
        keys = dict.fromkeys(live.key(one) for one, _ in ways)
        raise UsageError(f"Say which one: {quoted(keys, 'or')}.")
    if target is not None:
        settled["target"] = live.key(target)
    if further:
        settled[FURTHER] = _joined(further)
    # If the line names the target, use the default tags instead of asking.
    if event.tag_choices and (tags or target is not None):
        left = [way for _, way in ways]
        settled[bare(key)] = " ".join(live.session.asking.usual_tags(left, offer.mask))
    if said:
        settled[SAID] = said
    name = offer.names[key]
    # A name that two of the creature's actions share could not be read again.
    return name, settled, " ".join((key if "(" in key else name, *settled.values()))


def read_rest(
    live: LiveState,
    offer: Offer,
    question: Question,
    found: str,
    words: Words,
    settled: dict[str, str],
) -> str:
    """After the answer to "which target?" may come how."""
    if question.name != "target":
        return ""
    event = live.ruleset.events[live.session.asking.choosing]
    name, further = bare(event.key), ""
    if event.most_targets:
        named = several.read(live, event, offer.actor, words, live.one(Words(found), ""))
        if further := _joined(map(live.key, named[1:])):
            settled[FURTHER] = further
    tags = take_tags(event, words)
    _check_rest(event, words)
    ways = [way for one, way in offer.ways[event.key] if live.key(one) == found]
    if (tags or name in settled) and ways != [()]:
        tags |= {*settled.get(name, "").split()}
        if not (ways := [way for way in ways if tags <= {*way}]):
            target = live.one(Words(found), "")
            raise UsageError(why_not(live, event, offer.actor, [target], tags))
        settled[name] = " ".join(ways[0])
    return "".join(f" {word}" for word in (further, *sorted(tags)) if word)


def _joined(keys: Iterable[str]) -> str:
    return " ".join(f"and {key}" for key in keys)


def further_in(settled: dict[str, str]) -> list[str]:
    """Takes out the targets that were named after the first."""
    return settled.pop(FURTHER, "").split()[1::2]


def usual_tags(live: LiveState, offer: Offer, key: str, target: Row) -> Tags:
    ways = [way for one, way in offer.ways[key] if one is target]
    return live.session.asking.usual_tags(ways, offer.mask)


def written(live: LiveState, key: str, target: Row, tags: Tags) -> str:
    return " ".join((key, *([live.key(target)] if target[0] else ()), *tags))


def _targets(live: LiveState, event: Event, offer: Offer, words: Words) -> list[Row]:
    if event.target is None or not words:
        return []
    words.skip(*AT)
    found = (
        several.read(live, event, offer.actor, words) if event.most_targets else live.find(words)
    )
    if not found and not any(field.options for field in event.fields):
        raise live.nobody_called(words, f"{bare(event.key)} TARGET")
    return found


def _check_rest(event: Event, words: Words) -> None:
    if not any(field.options for field in event.fields):
        tags = ("|".join(group) for group in event.tag_choices)
        words.finish(" ".join((bare(event.key), *["TARGET"] * bool(event.target), *tags)))


def _refusal(
    live: LiveState, event: Event, offer: Offer, targets: list[Row], tags: set[str]
) -> str:
    if not event.in_fights:
        return f"{event.label.title} is only for between fights."
    if not offer.has_main and "free" not in event.flags:
        return f"{live.name(offer.actor)} has no action left this turn. To end it, type `{PASS}`."
    anyone = live.program.line if event.target else [live.program.nobody]
    return why_not(live, event, offer.actor, targets or anyone, tags)
