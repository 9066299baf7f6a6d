"""What can be said just now: for `help`, and for completion."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from houserule.dsl.english.naming import Glossary
from houserule.dsl.english.phrases import first_sentence
from houserule.dsl.model.declarations import Event
from houserule.dsl.text.wording import bare
from houserule.interpreter.campaign import deeds
from houserule.interpreter.campaign.actions import own_action
from houserule.interpreter.campaign.commands import COMMANDS
from houserule.interpreter.campaign.enemies import STYLES
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.runtime.ports import Question
from houserule.interpreter.session.results import held_by

# More about a command than fits on its line. NAME is a creature, or `party`, `enemies` or `all`.
MORE = {
    "new": 'Say as much as you know: `new`, `new KIND`, `new KIND "Name", PICK, PICK`.',
    "party": 'A line-up is such as: KIND "Name"(PICK, COUNTER=3), 2 KIND',
    "fight": "A count can be dice: `fight 1d4 KIND`. Make a foe up with `NAME(STAT=5)` or"
    " `NAME like KIND`. With no line-up, the party fights those who were brought in with `add`.",
    "first": "Also `first party`, `first enemies` and `first nobody`. It holds for one fight.",
    "enemies": "With `spread` they pick their targets at random, and with `good` they play to win.",
    "hint": "It is for the question that waits in a fight, and never looks at the dice to come.",
    "loot": "Such as `loot 2d6 gold, a rope`. Then `NAME take THING`, `NAME drop THING`,"
    " `NAME give THING to NAME`, `NAME buy THING for 5 gold` and `NAME spend 5 gold`.",
    "log": "`log 20` shows the last 20 paragraphs, and `log all` every evening."
    " A FILE is Markdown, unless its name has another ending, such as .txt.",
    "auto": "The program rolls all the dice, after any that were given beforehand.",
    "odds": "It assumes that the tactics play the party from here on.",
    "add": "`add LINEUP to party` brings help. In a fight, newcomers first act in the next round.",
    "flee": "It is out of this fight. One of the party comes back when the fight is over.",
    "control": "`control enemies` also holds for those of later fights.",
    "set": "Also `set NAME POOL max to 9`, `set party POOL to full`, `set NAME COUNTER(KEY) to 1`,"
    " `set NAME STAT to 2d6+1` and `set NAME side to party`."
    " End with `anyway`, and no rule reacts or refuses.",
    "give": "Also `give 2 COUNTER to NAME` and `give TRAIT(VALUE) to NAME`."
    " End with `anyway`, and no rule reacts or refuses.",
    "take": "Also `take 2 COUNTER from NAME`. End with `anyway`, and no rule reacts or refuses.",
    "roll": "`roll ROLL for NAME against NAME` makes one of the game's rolls, with all its rules.",
    "dice": "With `players`, only the party's dice are typed. `dice 4, 6, 1` gives the next faces.",
    "with": "When a pick is being asked for, a file that holds a new option answers it too.",
    "undo": "It goes back up to 100 lines, also after the campaign is opened again.",
}


def usable(live: LiveState) -> list[Event]:
    """The game's actions that someone here has, and that can be asked for at a time like this."""
    held = {name for row in live.program.line for name in held_by(live.session, row)}
    wanted = {"referee"} if live.fight else {"referee", "downtime", "anytime"}
    actions = live.program.reachable.actions()
    return [
        action
        for action in actions
        if action.flags & wanted
        and (action.owner in ("", *held) or live.ruleset.is_game_rule(action.owner))
    ]


def takes_homebrew(live: LiveState, question: Question) -> bool:
    """Whether it is an optional pick from all of a kind, to which a file can add."""
    ruleset = live.ruleset
    picks = (pick for kind in ruleset.of_sort("creature") for pick in kind.picks)
    return any(
        pick.name == question.name and pick.optional and Glossary(ruleset).kind_of(pick.options)
        for pick in picks
    )


def form_of(action: Event) -> str:
    has_actor = "referee" not in action.flags if action.is_action else not action.target
    who = ["NAME"] * has_actor
    whom = ["NAME"] * bool(action.target) + ["[and NAME]"] * bool(action.most_targets)
    rest = ["by N"] * bool(action.amount) + ["|".join(group) for group in action.tag_choices]
    return " ".join((*who, bare(action.key), *whom, *rest))


def help_sections(live: LiveState) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Under each heading, the form of each line and what it does."""
    for group, commands in groupby(COMMANDS.values(), key=lambda command: command.group):
        yield group, [(command.form, command.about) for command in commands]
    for heading, events in (
        (live.ruleset.label.title, usable(live)),
        ("Events that the referee can start", startable(live)),
    ):
        if forms := {form_of(each): first_sentence(each.label.about) for each in events}:
            yield heading, list(forms.items())


def startable(live: LiveState) -> list[Event]:
    """Those to tell the referee of. A quiet one that asks something is a step of another rule."""
    return [e for e in deeds.plain_events(live) if not ("quiet" in e.flags and deeds.asks(e))]


def candidates(
    live: LiveState, question: Question | None, before: str
) -> Iterator[tuple[str, str]]:
    """The words that could follow what has been typed, each with a few words about it."""
    ruleset, words = live.ruleset, Words(before.lstrip("/"))
    names = [(live.key(row), live.roster.kind(row)) for row in live.program.line]
    templates = [name for name, bundle in ruleset.bundles.items() if bundle.parameters]
    traits = [
        (name if "(" in name else bare(name), ruleset.bundles[name].label.word)
        for name in (*live.program.reachable.traits(), *templates)
    ]
    stores = [(store.label.name, store.label.title) for store in ruleset.stores.values()]
    kinds = [(kind, first_sentence(ruleset.bundles[kind].label.about)) for kind in live.kinds()]
    actions = [(bare(action.key), first_sentence(action.label.about)) for action in usable(live)]
    options = [(option.key, option.about) for option in question.options] if question else []
    first = words.first.lower()
    if not words:
        yield from options
        yield from actions + names if not question else actions * bool(live.fight)
        yield from ((name, command.about) for name, command in COMMANDS.items())
        yield from ((e.key, first_sentence(e.label.about)) for e in deeds.plain_events(live))
    elif first in ("party", "fight", "ambush", "add", "odds", "new"):
        yield from traits + stores if before.count("(") > before.count(")") else kinds
    elif first in ("show", "help"):
        yield from ((name, c.about) for name, c in COMMANDS.items() if first == "help")
        yield from kinds + traits + [(bare(key), e.label.word) for key, e in ruleset.events.items()]
    elif first == "dice":
        yield from ((mode, "") for mode in ("typed", "players", "rolled"))
    elif first in ("enemies", "guided"):
        yield from STYLES.items() if first == "enemies" else (("on", ""), ("off", ""))
    elif first == "set":
        yield from stores if len(words) == 2 else names
    elif first in ("give", "take"):
        is_whom = before.split()[-1].lower() in ("to", "from")
        yield from names if is_whom else traits + stores + names
    elif first == "roll" and len(words) == 1:
        yield from ((key, e.label.title) for key, e in ruleset.events.items() if e.throwing)
    elif first in COMMANDS:
        yield from names
    else:
        actors, event = deeds.read_verb(live, words)
        if event is None:
            yield from (options or actions) if actors else ()
            return
        yield from _targets(live, event, names) if not live.find(words) else ()
        yield from ((tag, "") for group in event.tag_choices for tag in group)


def _targets(live: LiveState, event: Event, names: list[tuple[str, str]]) -> list[tuple[str, str]]:
    offer = live.offer
    key = own_action(live, offer.actor, event).key if offer else ""
    if offer is None or key not in offer.ways:
        return names
    legal = {live.key(target) for target, _ in offer.ways[key]}
    return [each for each in names if each[0] in legal]
