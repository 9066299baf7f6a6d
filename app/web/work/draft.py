"""The text in the editor, with the game and mods that it is read under."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import frozen

from houserule.api.files import SHIPPED, Found, find_layers
from houserule.api.game import Game, load, rules_in, sources_in
from houserule.api.loading import ruleset_of
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.work.mirror import laid_over


def own(name: str) -> str:
    """How a file or folder of the user's is given to the API, never to be taken as shipped."""
    return "./" if name == "." else f"./{name}"


def home_of(game: str) -> Path:
    return Path(game) if game.startswith("./") else SHIPPED / game


@frozen
class Draft:
    """`game` and `mods` are as the API takes them: shipped names, or paths from `own`."""

    name: str
    text: str
    game: str
    mods: tuple[str, ...] = ()

    @property
    def other_mods(self) -> tuple[str, ...]:
        return tuple(mod for mod in self.mods if mod != own(self.name))

    @contextmanager
    def in_place(self) -> Iterator[tuple[str, ...]]:
        """Lays the text over its file, and gives the mods with which the game then has it."""
        with laid_over(self.name, self.text):
            layers = find_layers(self.game, self.other_mods)
            is_in = any(each.path == self.path for layer in layers for each in layer.sources)
            yield self.other_mods if is_in else (*self.other_mods, own(self.name))

    @property
    def path(self) -> str:
        """Its name as messages give it."""
        return str(Path(self.name))

    def loaded(self) -> Game:
        with self.in_place() as mods:
            return load(self.game, mods)

    def checked(self) -> Game:
        """Loaded with the tests of the game or mod that it is part of."""
        with self.in_place() as mods:
            found = find_layers(self.game, mods)
        return Game(ruleset_of(found, tests_from=self.place_in(found)), found)

    def place_in(self, layers: Sequence[Found]) -> int:
        paths = ([source.path for source in layer.sources] for layer in layers)
        return next(index for index, each in enumerate(paths) if self.path in each)

    def baseline(self) -> tuple[Game, bool] | None:
        """The game to compare with, and whether that has the saved file, as it can't do without."""
        with suppress(HouseruleError), laid_over(self.name, None):
            game = load(self.game, self.other_mods)
            if any(rules_in(game).of_sort(Sort.CREATURE)):
                return game, False
        with suppress(HouseruleError):
            game = load(self.game, self.other_mods)
            saved = [source.text for source in sources_in(game) if source.path == self.path]
            if saved and saved != [self.text]:
                return game, True
        return None
