"""The rules that a save calls for: its game and mods, and all that was first named at the table."""

from __future__ import annotations

import re
from contextlib import suppress

from attrs import evolve

from houserule.api import campaign_rules as places
from houserule.api.campaign_rules import Place
from houserule.api.files import Rules, files_in, mods_of, read_file
from houserule.api.game import Game, layers_in, new_seed, rules_in
from houserule.api.saves import UNTOUCHED, Save
from houserule.dsl.model.lineup import MissingInstanceError
from houserule.dsl.text.diagnostics import HouseruleError, RulesError, UsageError
from houserule.interpreter.campaign.commands import UnknownVerbError
from houserule.interpreter.campaign.foes import NewKindError
from houserule.interpreter.campaign.live_state import GUIDED
from houserule.interpreter.campaign.saved import Moment
from houserule.interpreter.campaign.words import Words, by_name

_ACTION = re.compile(r"^\s*action\s+(\w+)", re.MULTILINE | re.IGNORECASE)


def opened(
    old: Save | None,
    game: Rules | None,
    mods: list[Rules],
    seed: int | None,
    guided: bool,
    shown: str,
) -> Save:
    """A new save, or the old one with any new place for its game and any more mods."""
    if game is not None:
        rules, first = places.game_places(game)
        if old and (name := places.loaded(rules, ()).name) != old.game:
            raise UsageError(f"`{shown}` is a campaign of {old.game}, not of {name}. {UNTOUCHED}")
    elif old:
        rules, first = old.rules, ()
    else:
        start = f"There is no campaign in `{shown}` yet. " if shown else ""
        raise UsageError(f"{start}Say which game to play.")
    more = (*first, *(places.mod_place(rules, mod) for mod in mods))
    seed = new_seed() if seed is None else seed
    now = Moment(style="spread" if guided else "tactics")
    save = old or Save(game="", rules=rules, guided=guided, seed=seed, now=now)
    # Opening is not a line, so `undo` does not take back these mods.
    undo = tuple(evolve(step, mods=places.merged(step.mods, more)) for step in save.undo)
    return evolve(save, rules=rules, mods=places.merged(save.mods, more), undo=undo)


def game_of(save: Save) -> Game:
    """The game's guided mod gives way to any homebrew that it does not fit."""
    if save.guided and _has_guided_mod(save):
        with suppress(RulesError):
            return _loaded(save, (Place(GUIDED), *save.mods))
    return _loaded(save, save.mods)


def _has_guided_mod(save: Save) -> bool:
    with suppress(UsageError):
        return not places.mod_place(save.rules, GUIDED).path
    return False


def lacks_guided_mod(save: Save, game: Game) -> list[str]:
    """A note, if it had to give way."""
    is_there = any(layer.name == GUIDED for layer in layers_in(game))
    note = f"The game's `{GUIDED}` mod does not fit your homebrew, so it is left out."
    return [note] * (save.guided and not is_there and _has_guided_mod(save))


def _loaded(save: Save, mods: tuple[Place, ...]) -> Game:
    """An instance that someone holds is made even if no rule names it any more."""
    game = places.loaded(save.rules, mods, save.instances)
    lacking = [name for name in _held_instances(save) if name not in rules_in(game).bundles]
    return places.loaded(save.rules, mods, (*save.instances, *lacking)) if lacking else game


def _held_instances(save: Save) -> list[str]:
    held = (name for creature in save.now.creatures for name in creature.traits)
    return [name for name in dict.fromkeys(held) if "(" in name and name not in save.instances]


def with_made(
    save: Save, game: Game, missing: MissingInstanceError | NewKindError
) -> tuple[Save, Game]:
    """With a `resist(fire)` that is named for the first time, or a foe that is made up."""
    if isinstance(missing, MissingInstanceError):
        known = (*save.instances, *_held_instances(save))
        kept = (name for name in known if name in rules_in(game).bundles)
        save = evolve(save, instances=(*kept, missing.name))
        return save, places.with_instances(game, save.instances)
    names = {mod.stem for mod in save.mods}
    stem = missing.name + "_made_up" * (missing.name in names)
    save = evolve(save, mods=(*save.mods, Place(f"{stem}.rules", text=missing.declaration)))
    try:
        return save, game_of(save)
    except RulesError as error:
        first = next(each for each in error.diagnostics if each.severity == "error")
        raise UsageError(f"`{missing.name}` cannot be made up. {first.message}") from None


def naming_mod(error: UnknownVerbError, game: Game) -> UsageError:
    """The same fault, but with the game's own mod that has that action, if one does."""
    in_play = {layer.name for layer in layers_in(game)}
    for name, path in mods_of(layers_in(game)[0].home).items():
        with suppress(HouseruleError):
            files = files_in(path, name, with_mods=False) if path.is_dir() else [path]
            actions = (each for file in files for each in _ACTION.findall(read_file(file).text))
            action = Words(error.words).take(by_name((each, each) for each in actions))
            if action and name not in in_play:
                return UsageError(
                    f"`{action}` comes with the mod `{name}`. To play with it, type: with {name}"
                )
    return error
