"""The table's own commands, and how a line is told from an answer and from a verb of the game."""

from __future__ import annotations

import re
from collections.abc import Callable

from attrs import frozen

from houserule.dsl.model.declarations import Event
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import bare, closest, quoted, singulars
from houserule.interpreter.campaign import (
    answers,
    company,
    deeds,
    dice,
    enemies,
    fights,
    inventory,
    journal,
    loot,
    orders,
    rulings,
    setting,
)
from houserule.interpreter.campaign.actions import actions_by_name, events_by_name
from houserule.interpreter.campaign.dice_source import ROLL
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.prompter import DIE, NAME, Prompter
from houserule.interpreter.campaign.words import Words, squashed
from houserule.interpreter.runtime.ports import Question
from houserule.interpreter.runtime.program import Row


class UnknownVerbError(UsageError):
    """`words` are the verb and all after it, since a mod that is not in play may have it."""

    def __init__(self, message: str, words: str = "") -> None:
        super().__init__(message)
        self.words = words


def _cancel(prompter: Prompter, words: Words) -> None:
    words.finish("cancel")
    if not prompter.suspended:
        raise UsageError("Nothing is waiting on an answer. `undo` takes back the last command.")
    prompter.cancel()


@frozen
class Command:
    group: str
    form: str
    about: str
    # None for commands that only display, or that read files. The table's host handles those.
    run: Callable[[Prompter, Words], None] | None = None


_PEOPLE, _FIGHTS, _REFEREE, _TABLE = "Characters", "Fights", "The referee", "The table"
_THINGS, _LOG = "Things and money", "The log"
_ALL = (
    Command(_PEOPLE, "new [KIND] [NAME]", "Make a character, pick by pick.", company.new),
    Command(_PEOPLE, "party LINEUP", "Add several to the party at once.", company.party),
    Command(_PEOPLE, "pick [NAME]", "Make a pick that was left open.", company.pick),
    Command(_PEOPLE, "rename NAME to NEW", "Give a creature another name.", company.rename),
    Command(_PEOPLE, "remove NAME", "Take a creature out of the game.", company.remove),
    Command(_FIGHTS, "fight LINEUP", "Start a fight against the party.", fights.fight),
    Command(
        _FIGHTS, "ambush LINEUP", "Start one in which the enemies strike first.", fights.ambush
    ),
    Command(_FIGHTS, "first NAME", "Say who strikes first.", enemies.first),
    Command(_FIGHTS, "enemies tactics|spread|good", "Say how enemies play.", enemies.set_style),
    Command(_FIGHTS, "hint", "Weigh each answer by its chance to win."),
    Command(_FIGHTS, "auto [round]", "Let the tactics play out the rest, or a round.", fights.auto),
    Command(_FIGHTS, "odds [LINEUP]", "Who wins from here, or against a line-up."),
    Command(_FIGHTS, "add LINEUP [to NAME]", "Bring in enemies, or NAME's allies.", company.add),
    Command(_FIGHTS, "flee NAME", "Let someone run from this fight.", company.flee),
    Command(_FIGHTS, "control NAME", "Take a creature over from the tactics.", company.control),
    Command(_FIGHTS, "release NAME", "Leave a creature to the tactics.", company.release),
    Command(_FIGHTS, "end", "Break off the fight.", fights.end),
    Command(_THINGS, "loot [THINGS]", "Add to what the party has found, or list it.", loot.loot),
    Command(_THINGS, "share [MONEY]", "Divide money from the loot among the party.", loot.share),
    Command(_THINGS, "inventory [NAME]", "List who carries what.", inventory.inventory),
    Command(_LOG, "note TEXT", "Put a note in the log.", journal.note),
    Command(_LOG, "evening [TITLE]", "Start a new evening in the log.", journal.evening),
    Command(_LOG, "log [FILE]", "Read this evening's log, or save it as an account."),
    Command(_REFEREE, "set NAME VALUE to N", "Set any stat, counter or link.", setting.set_value),
    Command(_REFEREE, "give TRAIT to NAME", "Give a trait, a counter or a thing.", rulings.give),
    Command(_REFEREE, "take TRAIT from NAME", "Take one away.", rulings.take),
    Command(_REFEREE, "roll 2d6", "Roll dice, or one of the game's rolls.", dice.roll),
    Command(_REFEREE, "dice typed|players|rolled", "Say who rolls the dice.", dice.dice),
    Command(_REFEREE, "with FILE", "Bring in homebrew or a mod, and judge it."),
    Command(_REFEREE, "without MOD", "Go on without one."),
    Command(_REFEREE, "reload", "Read the rules again, after editing them."),
    Command(_TABLE, "status [NAME]", "Show everyone, or one creature in full."),
    Command(_TABLE, "show NAME", "Read a rule in plain English."),
    Command(_TABLE, "undo [NUMBER]", "Take back the last line, or several."),
    Command(_TABLE, "cancel", "Give up a command or an action that is half said.", _cancel),
    Command(_TABLE, "guided on|off", "Ask and tell as for people, or as for scripts."),
    Command(_TABLE, "save FILE", "Keep the campaign in a new file from now on."),
    Command(_TABLE, "help [WORD]", "List what can be said, or explain one word."),
    Command(_TABLE, "quit", "Leave."),
)
COMMANDS = {command.form.split()[0]: command for command in _ALL}
_ALIASES = {
    "exit": "quit",
    "back": "cancel",
    "?": "help",
    "name": "rename",
    "reinforce": "add",
    "look": "status",
    "inv": "inventory",
    "split": "share",
    "play": "enemies",
    "tactics": "enemies",
}
# These came after release 1.0, so they give way to whatever else the line could mean.
_YIELDING = frozenset((
    "ambush", "first", "enemies", "play", "tactics", "hint", "loot", "inventory", "inv", "note",
    "evening", "log", "guided", "share", "split",
))  # fmt: skip
_WHO_FIRST = re.compile(r"(.+?) (?:(?:go|goes|strike|strikes) )?first", re.IGNORECASE)
# Only suggested, since each could as well be the answer to a question.
_AKIN = dict.fromkeys(("run", "escape", "retreat"), "flee")
# These leave the creatures as they are, so a choice that is half made can go on.
_HARMLESS = ("auto", "dice", "roll", "note", "evening", "loot", "share")


def command_in(live: LiveState, said: str, question: Question | None) -> tuple[str, Words]:
    """The name of the command that a line starts with, or "", and the words after it."""
    is_marked = said.startswith("/")
    said = _first_things_first(live, said.removeprefix("/"), question)
    words = Words(said)
    first = words.first.lower() if not words.rest.startswith('"') else ""
    name = first if first in COMMANDS else _ALIASES.get(first, "")
    if name and not is_marked and _is_the_games(live, words, question, first):
        name = ""
    if name:
        words.pop()
    return name, words


def _first_things_first(live: LiveState, said: str, question: Question | None) -> str:
    """`party first` is `first party`."""
    found = _WHO_FIRST.fullmatch(said)
    if not found or (question and answers.is_text(question)):
        return said
    who = Words(found[1])
    is_who = who.skip("party", "enemies", "nobody") or live.find_all(who)
    is_action = Words("first").take(actions_by_name(live))
    return f"first {found[1]}" if is_who and not who and not is_action else said


def _is_the_games(live: LiveState, words: Words, question: Question | None, first: str) -> bool:
    """Whether a line that starts as a command does is better read as a word of the game's."""
    theirs: dict[str, object] = {**actions_by_name(live)}
    theirs |= answers.spellings(question) if question else {}
    theirs |= {squashed(live.name(row)): row for row in live.program.line}
    trial = words.copy()
    if question and question.name == "action" and orders.is_end_of_turn(live, words.rest):
        return True
    if first in _YIELDING:
        theirs |= events_by_name(deeds.plain_events(live))
        if words.copy().take(theirs) or (question and answers.take(question, words.copy())):
            return True
    if trial.take(theirs) is not None:
        is_whole = not trial and question is not None and first in answers.spellings(question)
        is_option = is_whole and first in COMMANDS and COMMANDS[first].run is not None
        if len(words) - len(trial) > 1 or is_option or first not in COMMANDS:
            return True
    # "Pick the lock" is an action of the game.
    if question and answers.is_text(question) and question.name != NAME and len(words) > 1:
        return True
    if question and question.name == DIE and words.rest.lower() == ROLL:
        return True
    actors, event = deeds.read_verb(live, words.copy()) if len(words) > 1 else ([], None)
    is_kind = bool(Words(words.rest.partition(" ")[2]).take(live.titled(live.kinds())))
    return bool(actors and event) and not is_kind


def _read_verb(live: LiveState, words: Words) -> tuple[list[Row], Event | None]:
    """`NAME drop THING` is about what NAME carries, even in a game that has an event `drop`."""
    trial = words.copy()
    actors = live.find_all(trial)
    event = deeds.read_verb(live, words.copy())[1]
    if actors and event and not event.is_action and loot.is_about_own(live, actors, trial):
        return live.find_all(words), None
    return deeds.read_verb(live, words)


class Dispatcher:
    def is_command(self, prompter: Prompter, said: str, question: Question) -> bool:
        live = prompter.live
        if command_in(live, said, question)[0]:
            return True
        if answers.is_text(question) or said.lower() in ("", answers.USUAL):
            return False
        trial = Words(said)
        if trial.take(answers.spellings(question)) and not trial:
            return False
        rest = Words(said)
        actors, event = _read_verb(live, rest)
        is_turn = live.session.asking.offer is not None and question.name == "action"
        if event is None:
            if is_turn and orders.is_end_of_turn(live, said):
                return False
            if actors and loot.is_verb(live, rest) and not answers.take(question, rest.copy()):
                return True
            _hint_at_command(said, question)
            if is_turn and _is_far_from(question, rest):
                hint = _verb_hint(live, rest, actors) or "`?` lists what can be done."
                raise UsageError(f"There is no action or command `{rest.first}`. {hint}")
            return False
        if deeds.is_referees(event) and (live.fight or not event.is_action):
            return True
        is_option = len(trial) < len(Words(said)) and not live.find(Words(said))
        if is_turn or is_option or orders.is_said_again(live, question, Words(said)):
            return False
        raise _waiting(question)

    def run(self, prompter: Prompter, said: str) -> bool:
        live = prompter.live
        name, words = command_in(live, said, prompter.suspended[-1] if prompter.suspended else None)
        if name:
            command = COMMANDS[name]
            if command.run is None:
                raise UsageError(
                    f"`{name}` is not a line of play. It is for whoever hosts the table."
                )
            if name in ("fight", "ambush", "new", "pick") and prompter.suspended and not live.fight:
                raise _waiting(prompter.suspended[-1])
            command.run(prompter, words)
            return name not in _HARMLESS
        actors, event = _read_verb(live, words)
        if event is None and actors and loot.is_verb(live, words):
            loot.by_verb(prompter, actors, words)
            return True
        if event is None:
            raise _unknown(live, words, actors)
        deeds.carry_out(prompter, actors, event, words)
        return True


def _waiting(question: Question) -> UsageError:
    usual = "to have it rolled" if question.name == DIE else f"for `{question.default}`"
    return UsageError(
        f'A question is waiting: "{answers.addressed(question)}". Answer it,'
        f" or type `{answers.USUAL}` {usual}."
    )


def _hint_at_command(said: str, question: Question) -> None:
    """Report a mistyped command as such, not as a mistyped answer."""
    words = Words(said)
    keys = [option.key for option in question.options]
    likely = closest(words.first.lower(), [*COMMANDS, *keys])
    if likely in COMMANDS and likely not in keys and answers.take(question, words.copy()) is None:
        raise UsageError(f"There is no command `{words.first}`. Did you mean `{likely}`?")


def _is_far_from(question: Question, words: Words) -> bool:
    """Whether the words are neither an option of the question nor a typo for one."""
    word, keys = words.first.lower(), [option.key for option in question.options]
    if not word.isalpha() or word == "then" or answers.take(question, words.copy()):
        return False
    return not (closest(word, keys) or closest("_".join(words.rest.lower().split()), keys))


def _verb_hint(live: LiveState, words: Words, actors: list[Row]) -> str:
    """A hint for a verb that the game lacks, based on the shape of the line."""
    rest = words.copy()
    spellings = [_AKIN.get(each, each) for each in singulars(rest.pop().lower())]
    name = next((each for each in spellings if each in COMMANDS), "")
    if name and COMMANDS[name].form in (f"{name} NAME", f"{name} [NAME]"):
        whom = " and ".join(map(live.key, actors or live.find_all(rest))) or "NAME"
        return f"Did you mean `{name} {whom}`?"
    if not live.find_all(rest):
        return ""
    rest.skip("by", "for")
    has_amount = rest.number() is not None
    events = [e for e in deeds.plain_events(live) if e.target and (e.amount or not has_amount)]
    forms = quoted((f"{e.key} NAME{' by N' * bool(e.amount)}" for e in events), "or")
    return f"The referee can say {forms}; `help` explains each." if events else ""


def _deed_hint(live: LiveState, words: Words, actors: list[Row]) -> str:
    """For a creature that is said to do something which the rules do not have."""
    if len(actors) != 1:
        return ""
    who, said = live.key(actors[0]), words.rest.split()
    things = (
        t for at in range(len(said)) for t in live.pack(actors[0]).fitting(" ".join(said[at:]))
    )
    if thing := next(things, None):
        return (
            f"A thing has no rules. `{who} spend {thing}` uses it up, and `note` says what it did."
        )
    own = (
        bare(each.key)
        for each in live.program.reachable.actions()
        if each.flags & {"downtime", "anytime"} and not deeds.is_referees(each)
        if not live.fight and any(live.session.asking.ways(each, actors[0]))
    )
    verbs = quoted(dict.fromkeys(own), "or")
    return f"{live.name(actors[0])} can {verbs}." * bool(verbs)


def _unknown(live: LiveState, words: Words, actors: list[Row]) -> UsageError:
    has_actor = bool(actors)
    if not words:
        return UsageError("Say what to do. `help` lists what can be done now.")
    if not squashed(words.first):
        return UsageError("That is not a command. `help` lists what can be said.")
    events = (*live.program.reachable.actions(), *deeds.plain_events(live))
    verbs = [bare(event.key) for event in events]
    known = verbs if has_actor else [*verbs, *COMMANDS, *map(live.key, live.program.line)]
    word = words.first.lower()
    if not has_actor and (word in (answers.USUAL, "yes", "no", "pass") or word.isdigit()):
        return UsageError(f"Nothing is being asked, so `{words.first}` answers nothing.")
    likely = closest("_".join(words.rest.lower().split()[:2]), known) if len(words) > 1 else None
    later = (each for each in words.rest.lower().split()[1:] if each in (*verbs, *COMMANDS))
    likely = closest(word, known) or likely or next(later, None)
    hint = f"Did you mean `{likely}`?" if likely else "`help` lists what can be said."
    if not likely or word in _AKIN:
        hint = _verb_hint(live, words, actors) or _deed_hint(live, words, actors) or hint
    what = "action" if has_actor else "command, action or name"
    return UnknownVerbError(f"There is no {what} `{words.first or words.rest}`. {hint}", words.rest)
