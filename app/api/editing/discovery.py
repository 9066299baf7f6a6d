"""Finds the game that a file is to be checked with. docs/guide/editors.md says how."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from attrs import evolve, frozen

from houserule.api.editing.files import GAMES, Files, real
from houserule.api.files import MODS, SUFFIX, file_followed, mods_of, shipped_games
from houserule.api.listing import plain
from houserule.dsl.editor.outline import Header, has_chapters, header_of, headings, vocabulary_of
from houserule.dsl.syntax.lexer import name_of
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.source import Source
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
        self._wholes: dict[Path, LayerFiles | None] = {}

    def project(self, likely: Path | None = None) -> Project:
        """Raises UsageError if a setting names what is not there.

        `likely` is the home of the game to take, if it has to be guessed and none fits better.
        """
        own = self.layer_of(self._path)
        if own.is_game:
            own = self._with_needed(own, ())
            return Project(own, own)
        game = self._named_game(own)
        guesses = self._best_fits(own, likely) if game is None and own.header is None else ()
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

    def layer_of(self, path: Path) -> LayerFiles:
        """The folder that a file is part of, or else the file alone."""
        for folder in takewhile(lambda each: each.name != MODS, path.parents[:_HEIGHT]):
            is_mod = folder.parent.name == MODS and self._whole_folder(folder.parent.parent)
            found = self.layer_files(folder) if is_mod else self._whole_folder(folder)
            if found and path in found.files:
                return found
        return self.layer_files(path)

    def _whole_folder(self, folder: Path) -> LayerFiles | None:
        """The folder, if it is one game or mod, and not just a place where files are kept."""
        if folder not in self._wholes:
            headed = [path for path in self._files.inside(folder) if self._header(path)]
            found = self.layer_files(folder) if len(headed) == 1 else None
            self._wholes[folder] = found if found and self._is_whole(found, headed[0]) else None
        return self._wholes[folder]

    def _is_whole(self, found: LayerFiles, headed: Path) -> bool:
        others = [path for path in found.files if path != headed]
        if plain(found.home.name) == found.name:
            return True
        if any(map(self._header, others)):
            return False
        # A game that is one file is called after itself, and homebrew may well lie beside it.
        is_part = found.is_game and plain(headed.stem) != found.name
        has_parts = any(has_chapters(self._files.source(path)) for path in others)
        if found.home != real(self._settings.folder):
            mods = found.home / MODS
            has_mods = bool(self._files.inside(mods) or self._files.folders(mods))
            return is_part or has_parts or (found.is_game and has_mods)
        # All sorts are kept at the top of a workspace, so there it takes more than a file's name.
        head = self._files.source(headed)
        is_bare = found.is_game and not _has_creatures(head)
        return (has_parts and has_chapters(head)) or (is_bare and (is_part or has_parts))

    def _named_game(self, own: LayerFiles) -> LayerFiles | None:
        around = (f.parent for f in own.home.parents[:_HEIGHT] if f.name == MODS)
        sure = [g for g in map(self._whole_folder, around) if g and g.is_game]
        sure += filter(None, [self._set_game()])
        if own.header is None or own.header.game is None:
            return next(iter(sure), None)
        name = name_of(own.header.game.text)
        shipped = [self.layer_files(GAMES / name)] if name in shipped_games() else []
        known = [each for each in (*sure, *shipped) if each.name == name]
        return next(iter(known or (g for g in self._games_near() if g.name == name)), None)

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

    def _best_fits(self, own: LayerFiles, likely: Path | None) -> tuple[LayerFiles, ...]:
        """The games that declare most of what the file uses. Its neighbours settle a tie."""
        games = self.fitting(own, self.games())
        beside = [path for path in self._files.inside(own.home.parent) if path not in own.files]
        headers = filter(None, map(self._header, beside))
        votes = Counter(name_of(h.game.text) if h.game else h.name for h in headers)

        def score(game: LayerFiles) -> tuple[int, ...]:
            is_own = not game.home.is_relative_to(GAMES)
            return game.home == likely, votes[game.name], self._fit(game, beside), is_own

        return _highest(games, score) if games[1:] else games

    def fitting(self, own: LayerFiles, games: Iterable[LayerFiles]) -> tuple[LayerFiles, ...]:
        """Those of the games that declare most of what it uses."""
        return _highest(games, lambda game: (self._fit(game, own.files),))

    def _fit(self, game: LayerFiles, files: Iterable[Path]) -> int:
        declared = self._declared(game.files)
        return sum(_is_among(word, declared) for word in self._borrowed(files))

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
                saved = None if name in mods_of(game.home) else file_followed(name, mod.home)
                home = saved or self.mods(game).get(name)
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


def _highest(
    games: Iterable[LayerFiles], score: Callable[[LayerFiles], tuple[int, ...]]
) -> tuple[LayerFiles, ...]:
    scores = {game: score(game) for game in games}
    return tuple(game for game, each in scores.items() if each == max(scores.values()))


def _has_creatures(source: Source) -> bool:
    kinds, declared = {"creature"}, list(headings(source))
    for each in declared:
        if each.word == "kind" and any(word.text in kinds for word in each.placed.line.words):
            kinds.add(each.name)
    return any(each.word in kinds for each in declared)


def _is_among(word: str, names: set[str]) -> bool:
    return any(each in names for each in singulars(word))
