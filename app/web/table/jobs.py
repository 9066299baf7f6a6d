"""The Table page's jobs, which run in workers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from attrs import evolve, frozen

from houserule.api.campaign import Reply, live_state_of
from houserule.api.campaign_log import account
from houserule.api.files import SUFFIX, mods_of
from houserule.api.game import Game, layers_in, rules_in
from houserule.api.host_commands import host_command_in, lines_to_undo, log_asked_for, path_in
from houserule.api.saves import Save
from houserule.api.showing import Reading, describe
from houserule.dsl.model.encounter import Encounter
from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.dsl.text.wording import capital, spaced
from houserule.interpreter.campaign import guidance, orders
from houserule.interpreter.campaign.commands import COMMANDS, command_in
from houserule.interpreter.campaign.details import Details, details_of
from houserule.interpreter.campaign.enemies import assumed
from houserule.interpreter.campaign.hints import Hint
from houserule.interpreter.campaign.live_state import GUIDED
from houserule.interpreter.campaign.words import Words, tidied
from houserule.interpreter.odds.report import Odds
from houserule.web.folder import Folder
from houserule.web.table.hosting import Hosted, HostedFile, forget, hosted, key_of
from houserule.web.table.prompt import (
    Choice,
    counters_of,
    order,
    prompt_for,
    rulings_on,
    transfers_of,
)
from houserule.web.table.saves import SaveName
from houserule.web.table.view import View, asides, view_of
from houserule.web.work.draft import own
from houserule.web.work.lineups import Roster, made_playable, roster_of
from houserule.web.work.progress import reporter
from houserule.web.work.survey import Survey

MOVED_ON = "The game had moved on elsewhere, so that was not done. This is how it stands now."
# The page shows these apart from the story.
_SHOWN = ("odds", "hint", "status", "show", "help", "log", "quit")


@frozen
class Update:
    """`asked` is a command for the page to show, and all that followed it in the line."""

    view: View
    asides: tuple[str, ...] = ()
    asked: tuple[str, str] | None = None


def _update(campaign: Hosted, *replies: Reply) -> Update:
    view = view_of(campaign)
    return Update(view, tuple(text for each in replies for text in asides(each.events, view.log)))


def look(save: SaveName) -> Update:
    campaign = hosted(save)
    return _update(campaign, campaign.opening)


def say(save: SaveName, stamp: tuple[str, str], line: str) -> Update:
    """The line is carried out only if things still stand as they did at the `stamp`."""
    campaign, said = hosted(save), tidied(line)
    name, words = host_command_in(live_state_of(campaign), said, campaign.question)
    if name in _SHOWN:
        rest = words.as_typed if name == "log" else words.rest
        return Update(view_of(campaign), asked=(name, rest))
    if stamp != campaign.stamp:
        return Update(view_of(campaign), (MOVED_ON,))
    match name:
        case "undo":
            # One that fails half way would leave the page behind the save.
            count = min(lines_to_undo(words), max(1, len(view_of(campaign).history)))
            return _update(campaign, *(campaign.undo() for _ in range(count)))
        case "with":
            mod = _mod_named(campaign, path_in(words, "with FILE"))
            return _update(campaign, campaign.add_mod(mod))
        case "without":
            return _update(campaign, campaign.remove_mod(path_in(words, "without MOD")))
        case "reload":
            return Update(view_of(campaign), ("The page reads the rules whenever they are saved.",))
        case "save":
            if words:
                forget()
                campaign.save_as(SaveName.typed(save.folder, path_in(words, "save FILE")).name)
            return Update(view_of(campaign), (f"Every line is saved in `{campaign.file.shown}`.",))
    return _update(campaign, campaign.send(said))


def _mod_named(campaign: Hosted, typed: str) -> str:
    """One of the game's own mods, or a file or folder in the workbench's folder."""
    name, known = typed.removeprefix("./").rstrip("/"), mods_of(layers_in(campaign.game)[0].home)
    if (mod := "_".join(typed.lower().replace("-", " ").split())) in known:
        return mod
    Folder(Path.cwd()).path(name + SUFFIX * (not name.lower().endswith(SUFFIX)))
    return own(name)


def games() -> dict[str, str]:
    """Titles by key."""
    survey = Survey()
    return {key: survey.title(game) for key, game in survey.games.items()}


def begin(save: SaveName, game: str) -> None:
    survey = Survey()
    survey.game(game)
    Hosted(save, game, survey.needed_by(game))


# ---------------------------------------------------------------- Mods


@frozen
class Mod:
    title: str
    is_in_play: bool
    # What brings it in or takes it out.
    line: str


def mods(save: SaveName) -> list[Mod]:
    """Those in play, and then all in the folder and the game that could be."""
    survey, (game, *in_play) = Survey(), hosted(save).places
    key, titles = key_of(game), {}
    if found := survey.games.get(key):
        every = (*survey.homebrew_for(found), *survey.mods_in(found).values())
        names = {each.home: name for name, each in survey.mods_in(found).items()}
        titles = {names.get(e.home) or survey.key(e.home): survey.title(e) for e in every}
    hidden = (GUIDED, *survey.needed_by(key))
    used = {key_of(place): place for place in in_play}
    return [
        Mod(titles.get(k) or capital(spaced(used[k].stem)), True, f"/without {used[k].stem}")
        if k in used
        else Mod(titles[k], False, f"/with {k}")
        for k in {**titles, **used}
        if k not in hidden
    ]


def mods_named_in(save: SaveName) -> list[str]:
    """For one that does not open."""
    with suppress(HouseruleError):
        return (
            [place.stem for place in found.mods] if (found := HostedFile(save, {}).read()) else []
        )
    return []


def open_without(save: SaveName, stem: str) -> None:
    def edit(old: Save) -> Save:
        return evolve(old, mods=tuple(place for place in old.mods if place.stem != stem))

    Hosted(save, edit=edit).write()


# ---------------------------------------------------------------- Looking


def game_of(save: SaveName) -> Game:
    return hosted(save).game


def playable(save: SaveName, lineup: str) -> Encounter:
    return made_playable(partial(game_of, save), lineup)


def roster(save: SaveName) -> Roster:
    ruleset = rules_in(game_of(save))
    return roster_of(ruleset, lambda bundle: Path(bundle.label.span.source.path).exists())


@frozen
class Sheet:
    """`counters` are by name, each in words. They can be moved up and down."""

    key: str
    details: Details
    counters: dict[str, str]
    rulings: tuple[Choice, ...]
    transfers: tuple[Choice, ...]


def sheets(save: SaveName, who: str) -> list[Sheet]:
    live, words = live_state_of(hosted(save)), Words(who or "all")
    rows = live.several(words, "status [NAME]")
    words.finish("status [NAME]")
    return [
        Sheet(
            live.key(row),
            details_of(live, row),
            counters_of(live, row),
            tuple(rulings_on(live, row)),
            tuple(transfers_of(live, row)),
        )
        for row in rows
    ]


def readings(save: SaveName, name: str) -> tuple[Reading, ...]:
    return describe(game_of(save), name)


def help_sections(save: SaveName, word: str) -> list[tuple[str, list[tuple[str, str]]]]:
    """With a word that is no command, there are none."""
    live = live_state_of(hosted(save))
    if not word:
        return list(guidance.help_sections(live))
    if not (name := command_in(live, f"/{word}", None)[0]):
        return []
    command = COMMANDS[name]
    return [(command.group, [(command.form, f"{command.about} {guidance.MORE.get(name, '')}")])]


def written_up(save: SaveName, rest: str) -> tuple[str, str]:
    """The name and the text of an account. `rest` is what follows `log`."""
    is_whole, name = log_asked_for(Words(f"log {rest}"))
    name = Path(save.name).stem if not name or name.isdecimal() else Path(name).name
    return account(hosted(save), name, is_whole=is_whole)


def _as_at(save: SaveName, stamp: tuple[str, str]) -> Hosted:
    if (campaign := hosted(save)).stamp != stamp:
        raise UsageError("The game has moved on since this was asked for.")
    return campaign


def odds(save: SaveName, stamp: tuple[str, str], lineup: str) -> tuple[Odds, str]:
    """With what they assume."""
    campaign = _as_at(save, stamp)
    found = campaign.odds(lineup, progress=reporter("Playing"))
    return found, assumed(live_state_of(campaign).style)


def hints(save: SaveName, stamp: tuple[str, str]) -> tuple[list[tuple[Choice, Hint]], str]:
    campaign = _as_at(save, stamp)
    found = campaign.hint(progress=reporter("Weighing each answer"))
    known = dict(_answers(campaign))
    pairs = [(known.get(each.answer) or Choice(each.answer, each.answer), each) for each in found]
    return pairs, assumed(live_state_of(campaign).style)


def _answers(campaign: Hosted) -> Iterator[tuple[str, Choice]]:
    live, question = live_state_of(campaign), campaign.question
    assert question is not None
    keys = (option.key for option in question.options)
    yield from zip(keys, prompt_for(live, question).choices, strict=False)
    if (offer := live.offer) and question.name == "action":
        for key, way in ((key, way) for key, ways in offer.ways.items() for way in ways):
            line = orders.written(live, offer.names[key], *way)
            yield line, order(live, question, offer, key, way, has_tags=True)
