"""Finds the game that a file is to be checked with. docs/guide/editors.md says how."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import evolve, frozen

from houserule.api.editing.files import GAMES, Files, real
from houserule.api.files import MODS, SUFFIX, file_followed, mods_of, shipped_games
from houserule.api.listing import plain
from houserule.dsl.editor.outline import Header, has_chapters, header_of, vocabulary_of
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import singulars, suggest

# How many folders up a game or a mod is looked for.
_HEIGHT = 4


@frozen
class Settings:
    """The game for files that do not say, and mods to add to it. Paths start from `folder`."""

    game: str = ""
    mods: tuple[str, ...] = ()
    folder: Path = Path()


@frozen
class LayerFiles:
    """A game or a mod as files. `home` is the file or folder that would be named for it."""

    home: Path
    files: tuple[Path, ...]
    header: Header | None

    @property
    def name(self) -> str:
        return self.header.name if self.header else self.home.stem

    @property
    def is_game(self) -> bool:
        return self.header is not None and self.header.game is None


@frozen
class Project:
    """`own` holds the file in hand. Without a `game`, its header names one that is not found.

    If the game had to be guessed, `guesses` are all that fit equally well, and it is the first.
    """

    own: LayerFiles
    game: LayerFiles | None
    mods: tuple[LayerFiles, ...] = ()
    guesses: tuple[LayerFiles, ...] = ()

    @property
    def all_layer_files(self) -> list[LayerFiles]:
        every = (self.game, *self.mods, self.own)
        return list(dict.fromkeys(each for each in every if each))


class Finder:
    def __init__(self, files: Files, settings: Settings, path: Path) -> None:
        self._files = files
        self._settings = settings
        self._path = path

    def project(self) -> Project:
        """Raises UsageError if a setting names what is not there."""
        own = self._folder_of(self._path) or self.layer_files(self._path)
        if own.is_game:
            own = self._with_needed(own, ())
            return Project(own, own)
        game = self._named_game(own)
        guesses = self._best_fits(own) if game is None and own.header is None else ()
        game = guesses[0] if guesses else game
        if game is None:
            return Project(own, None)
        if self._path in game.files:
            return Project(game, game)
        mods = [] if game != self._set_game() else [self._mod(n, game) for n in self._settings.mods]
        # A mod that is in the settings is checked in its place there, with those before it.
        for index, mod in enumerate(mods):
            if self._path in mod.files:
                own, mods = mod, mods[:index]
                break
        mods = self._with_followed([*mods, own], game)
        mods.remove(own)
        return Project(self._with_needed(own, [game, *mods]), game, tuple(mods), guesses)

    def games(self) -> list[LayerFiles]:
        """Those that a header could name, in the order in which they are tried."""
        shipped = (self.layer_files(GAMES / name) for name in shipped_games())
        return [*filter(None, [self._set_game()]), *shipped, *self._games_near()]

    def mods(self, game: LayerFiles) -> dict[str, Path]:
        """Those that a header could follow."""
        beside = {
            header.name: path
            for path in self._files.inside(self._path.parent)
            if (header := self._header(path)) and header.game and path != self._path
        }
        return beside | {name: real(path) for name, path in mods_of(game.home).items()}

    def _header(self, path: Path) -> Header | None:
        return header_of(self._files.source(path))

    def layer_files(self, home: Path) -> LayerFiles:
        files = tuple(self._files.layer(home))
        return LayerFiles(home, files, next(filter(None, map(self._header, files)), None))

    def _whole_folder(self, folder: Path) -> LayerFiles | None:
        """The folder, if it is one game or mod, and not just a place where files are kept."""
        headed = [path for path in self._files.inside(folder) if self._header(path)]
        if len(headed) != 1:
            return None
        found = self.layer_files(folder)
        others = [path for path in found.files if path != headed[0]]
        if plain(folder.name) == found.name:
            return found
        if any(map(self._header, others)):
            return None
        # A game that is one file is called after itself, and homebrew may well lie beside it.
        is_part = found.is_game and plain(headed[0].stem) != found.name
        has_parts = any(has_chapters(self._files.source(path)) for path in others)
        return found if is_part or has_parts else None

    def _folder_of(self, path: Path) -> LayerFiles | None:
        for folder in path.parents[:_HEIGHT]:
            if folder.name == MODS:
                return None
            is_mod = folder.parent.name == MODS and self._whole_folder(folder.parent.parent)
            found = self.layer_files(folder) if is_mod else self._whole_folder(folder)
            if found and path in found.files:
                return found
        return None

    def _named_game(self, own: LayerFiles) -> LayerFiles | None:
        around = (f.parent for f in own.home.parents[:_HEIGHT] if f.name == MODS)
        sure = [g for g in (*map(self._files_if_game, around), self._set_game()) if g]
        if own.header is None or own.header.game is None:
            return next(iter(sure), None)
        name = name_of(own.header.game.text)
        shipped = [self.layer_files(GAMES / name)] if name in shipped_games() else []
        known = [each for each in (*sure, *shipped) if each.name == name]
        return next(iter(known or (g for g in self._games_near() if g.name == name)), None)

    def _files_if_game(self, folder: Path) -> LayerFiles | None:
        headers = filter(None, map(self._header, self._files.inside(folder)))
        return self.layer_files(folder) if any(each.game is None for each in headers) else None

    def _games_near(self) -> Iterator[LayerFiles]:
        """Those beside the file or its folder, and at the top of the workspace."""
        for folder in dict.fromkeys((*self._path.parents[:2], self._settings.folder)):
            whole = self._whole_folder(folder)
            if whole and whole.is_game:
                yield whole
                continue
            alone = map(self.layer_files, self._files.inside(folder))
            yield from (self._with_needed(each, ()) for each in alone if each.is_game)
            inner = filter(None, map(self._whole_folder, self._files.folders(folder)))
            yield from (each for each in inner if each.is_game)

    def _best_fits(self, own: LayerFiles) -> tuple[LayerFiles, ...]:
        """The games that declare most of what the file uses. Its neighbours settle a tie."""
        games = self.games()
        beside = [path for path in self._files.inside(own.home.parent) if path not in own.files]
        headers = filter(None, map(self._header, beside))
        votes = Counter(name_of(h.game.text) if h.game else h.name for h in headers)
        declared = {game: self._declared(game.files) for game in games}

        def fit(game: LayerFiles, files: Iterable[Path]) -> int:
            return sum(_is_among(word, declared[game]) for word in self._borrowed(files))

        scores = {g: (fit(g, own.files), votes[g.name], fit(g, beside)) for g in games}
        return tuple(game for game, score in scores.items() if score == max(scores.values()))

    def _declared(self, files: Iterable[Path]) -> set[str]:
        return {name for f in files for name in vocabulary_of(self._files.source(f)).declared}

    def _borrowed(self, files: Iterable[Path]) -> set[str]:
        return {name for f in files for name in vocabulary_of(self._files.source(f)).borrowed}

    def _with_needed(self, own: LayerFiles, under: Iterable[LayerFiles]) -> LayerFiles:
        """A lone file, with those beside it that declare what it uses and nothing else does."""
        if os.path.isdir(own.home):
            return own
        known = self._declared(file for each in (*under, own) for file in each.files)
        beside = self._files.inside(own.home.parent)
        headed = [path for path in beside if self._header(path)]
        # A folder's only mod may be this file's other half.
        half = headed if len(headed) == 1 and not self.layer_files(headed[0]).is_game else []
        spare = [path for path in beside if path not in headed or (path in half and not own.header)]
        files = list(own.files)
        for file in files:
            for word in sorted(self._borrowed([file])):
                having = (
                    p for p in spare if p not in files and _is_among(word, self._declared([p]))
                )
                if not _is_among(word, known) and (other := next(having, None)):
                    files.append(other)
                    known |= self._declared([other])
        return evolve(own, files=tuple(files))

    def _with_followed(self, mods: list[LayerFiles], game: LayerFiles) -> list[LayerFiles]:
        found = list(mods)
        for mod in found:
            for name in mod.header.follows if mod.header else ():
                folder = mod.home.with_name(name)
                home = self.mods(game).get(name) or file_followed(name, mod.home)
                home = home or (folder if os.path.exists(folder) else None)
                if home and all(name != each.name and home != each.home for each in found):
                    found.append(self.layer_files(home))
        return found

    def _set_game(self) -> LayerFiles | None:
        name = self._settings.game
        shipped = {each: GAMES / each for each in shipped_games()}
        return self._set(name, shipped, "game") if name else None

    def _mod(self, name: str, game: LayerFiles) -> LayerFiles:
        return self._set(name, mods_of(game.home), "mod")

    def _set(self, name: str, known: dict[str, Path], sort: str) -> LayerFiles:
        paths = (self._settings.folder / os.path.expanduser(name + end) for end in ("", SUFFIX))
        home = known.get(name.lower()) or next(filter(os.path.exists, paths), None)
        if home is None:
            hint = suggest(name, known, f"{sort}s")
            raise UsageError(f"The settings name a {sort} `{name}`, and there is none. {hint}")
        return self.layer_files(real(home))


def _is_among(word: str, names: set[str]) -> bool:
    return any(each in names for each in singulars(word))
