"""The games and the homebrew in the folder, as the language server would find them."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from houserule.api.editing.discovery import Finder, LayerFiles, Project, Settings
from houserule.api.editing.files import GAMES, Files, real
from houserule.api.editing.workspace import Workspace
from houserule.api.files import MODS, mods_of, shipped_games
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import title_of
from houserule.web.folder import COPIES
from houserule.web.work.draft import own


class _Confined(Files):
    """What lies around a worker's copy of the folder has nothing to do with it."""

    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root = root
        self._inside: dict[Path, list[Path]] = {}

    def _may_see(self, folder: Path) -> bool:
        return folder.is_relative_to(self._root) or folder.is_relative_to(GAMES)

    def inside(self, folder: Path) -> list[Path]:
        if folder not in self._inside:
            self._inside[folder] = super().inside(folder) if self._may_see(folder) else []
        return self._inside[folder]

    def folders(self, folder: Path) -> list[Path]:
        return super().folders(folder) if self._may_see(folder) else []


class Survey:
    """Games and mods go by their keys: shipped names, or paths from `own`.

    `text` stands in for the file called `name`, which it has to be laid over too.
    """

    def __init__(self, name: str = "", text: str = "") -> None:
        self.root = real(".")
        self.path = self.root / (name or "homebrew")
        settings, self._files = Settings(folder=self.root), _Confined(self.root)
        self._workspace = Workspace(settings, self._files)
        if name:
            self._workspace.edit(self.path, text)
        self._finder = Finder(self._files, settings, self.path)

    def project(self, likely: str = "") -> Project:
        """That of the file. `likely` is the game to take if no other fits it better."""
        return self._workspace.project(self.path, self._home(likely) if likely else None)[0]

    def name_of(self, home: Path) -> str:
        return home.relative_to(self.root).as_posix()

    def key(self, home: Path) -> str:
        return own(self.name_of(home)) if home.is_relative_to(self.root) else home.stem

    def _home(self, game: str) -> Path:
        return self.root / game if game.startswith("./") else GAMES / game

    @cached_property
    def _layers(self) -> list[LayerFiles]:
        files = (each for each in sorted(self.root.rglob("*")) if each.is_file())
        live = (each for each in files if not each.is_relative_to(self.root / COPIES))
        return list(dict.fromkeys(map(self._finder.layer_of, live)))

    @cached_property
    def games(self) -> dict[str, LayerFiles]:
        """The user's own come first."""
        shipped = (self._finder.layer_files(GAMES / name) for name in shipped_games())
        every = (*(each for each in self._layers if each.is_game), *shipped)
        return {self.key(each.home): each for each in every}

    def game(self, key: str) -> LayerFiles:
        if key not in self.games:
            raise UsageError(f"`{key.removeprefix('./') or '.'}` is not a game any more.")
        return self.games[key]

    def needed_by(self, key: str) -> tuple[str, ...]:
        """The files beside a game of one file that it cannot do without."""
        home = self._home(key)
        files = self._workspace.project(home)[0].own.files if home.is_file() else ()
        return tuple(self.key(each) for each in files if each != home)

    def title(self, layer: LayerFiles) -> str:
        """The user's own games say what they are made of, and homebrew goes by its file's name."""
        title = layer.header.title if layer.header else title_of(layer.name)
        if not layer.home.is_relative_to(self.root):
            return title
        name = self.name_of(layer.home) + "/" * layer.home.is_dir()
        return f"{title} ({'this folder' if name == './' else name})" if layer.is_game else name

    def mods_in(self, game: LayerFiles) -> dict[str, LayerFiles]:
        """Those in the game's own folder, by name."""
        return {name: self._finder.layer_files(real(p)) for name, p in mods_of(game.home).items()}

    def homebrew_for(self, game: LayerFiles) -> list[LayerFiles]:
        """All in the folder that says that it is for this game, or fits no other better."""

        def is_for(layer: LayerFiles) -> bool:
            if layer.header is None:
                return game in self._finder.fitting(layer, [game, *self.games.values()])
            return bool(layer.header.game and name_of(layer.header.game.text) == game.name)

        others = [each.home / MODS for each in self.games.values() if each != game]
        loose = (each for each in self._layers if each.home.parent not in others)
        return [each for each in loose if is_for(each)]
