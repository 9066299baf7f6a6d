"""A game as it stands before its mods, and after each of them."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from attrs import frozen

from houserule.api.files import Found
from houserule.api.game import Game, layers_in, rules_in
from houserule.api.loading import ruleset_of
from houserule.dsl.model.declarations import Label
from houserule.dsl.text.diagnostics import RulesError


@frozen
class Stage:
    """`mods` are those applied since the stage before: several, if the first is not whole alone."""

    game: Game
    mods: tuple[Label, ...]


@lru_cache(maxsize=4)
def stages_of(game: Game) -> tuple[Stage, ...]:
    """The last one has the game itself."""
    mods, stages = rules_in(game).mods, list[Stage]()
    applied = 0
    for count in range(len(mods)):
        layers = [layers_in(game)[0], *(_layer_of(game, mod) for mod in mods[:count])]
        with suppress(RulesError):
            stages.append(Stage(Game(ruleset_of(layers), layers), mods[applied:count]))
            applied = count
    return (*stages, Stage(game, mods[applied:]))


def first_with(game: Game, path: str) -> Game:
    """The game as it stands once that file has been read."""
    games = (stage.game for stage in stages_of(game))
    return next((each for each in games if any(_has(x, path) for x in layers_in(each))), game)


def mods_by_file(game: Game) -> dict[str, Label]:
    mods = rules_in(game).mods
    return {source.path: mod for mod in mods for source in _layer_of(game, mod).sources}


def _layer_of(game: Game, mod: Label) -> Found:
    return next(layer for layer in layers_in(game)[1:] if _has(layer, mod.span.source.path))


def _has(layer: Found, path: str) -> bool:
    return any(source.path == path for source in layer.sources)
