"""A campaign in a worker. Its save is the real one, and its rules are the worker's copies.

The save is all that lasts. Any worker can open it, and keeps it open only for as long as neither
it nor any rule file has changed, so tabs, workers and a console can take turns.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path

from attrs import evolve

from houserule.api.campaign import Campaign, Reply
from houserule.api.campaign_rules import Place
from houserule.api.save_file import SaveFile, SharedSaveFile
from houserule.api.saves import UNTOUCHED, Save
from houserule.dsl.text.diagnostics import UsageError
from houserule.web.folder import Folder, Listing
from houserule.web.table.saves import SaveName, digest_of
from houserule.web.work.draft import own

# Where in a worker's copy the paths that leave the folder are made to lead. Nothing is there.
_OUTSIDE = ".outside"
# At most one: the campaign that this worker last opened, with the rule files as they were then.
_kept: dict[SaveName, tuple[Listing, Hosted]] = {}


class HostedFile(SharedSaveFile):
    """`outside` has the places that lead out of the folder, by the paths that stand in for them."""

    def __init__(self, save: SaveName, outside: dict[str, Place], *, is_new: bool = False) -> None:
        super().__init__(save.path(), save.name, is_new=is_new)
        self._root, self._copy, self._outside = save.folder.root, Path.cwd(), outside

    def _found(self, place: Place) -> Place:
        found = super()._found(place)
        if found.path and (path := Path(os.path.realpath(found.path))).is_relative_to(self._root):
            return evolve(found, path=str(self._copy / path.relative_to(self._root)))
        # A name is tried as a path too.
        if not found.path and re.fullmatch(r"\w[^/\\:]*", found.name):
            return found
        stand_in = str(self._copy / _OUTSIDE / str(len(self._outside)) / found.stem)
        self._outside[stand_in] = found
        return Place(path=stand_in)

    def _seen(self, place: Place) -> Place:
        if place.path in self._outside:
            place = self._outside[place.path]
        elif place.path:
            place = evolve(place, path=str(self._root / Path(place.path).relative_to(self._copy)))
        return super()._seen(place)

    def check_inside(self, place: Place) -> None:
        if outside := self._outside.get(place.path):
            raise UsageError(
                f"`{self.shown}` needs `{outside.path or outside.name}`, which is outside the"
                " workbench's folder. Start the workbench in a folder that holds both, or go on"
                f" with `houserule play`. {UNTOUCHED}"
            )


class Hosted(Campaign):
    """With a `game` it is new, and guided. `edit` is given the save before that is opened."""

    _file: HostedFile

    def __init__(
        self,
        save: SaveName,
        game: str | None = None,
        mods: tuple[str, ...] = (),
        edit: Callable[[Save], Save] = lambda save: save,
    ) -> None:
        self._folder, self._is_new, self._edit = save.folder, game is not None, edit
        self._outside: dict[str, Place] = {}
        super().__init__(game, mods, save=save.name, guided=True)

    def _file_at(self, path: str | os.PathLike[str], *, is_new: bool = False) -> SaveFile:
        save = SaveName(self._folder, os.fspath(path))
        return HostedFile(save, self._outside, is_new=is_new or self._is_new)

    def _read(self) -> Save | None:
        if (save := self._file.read()) is None:
            if self._is_new:
                return None
            raise UsageError(f"`{self._file.shown}` is no longer in the folder.")
        save = self._edit(save)
        for place in (save.rules, *save.mods):
            self._file.check_inside(place)
        return save

    def write(self) -> None:
        self._save = self._file.write(self._save)

    @property
    def file(self) -> HostedFile:
        return self._file

    @property
    def stamp(self) -> tuple[str, str]:
        """The digests of the file and of the rules, which together say how things stand."""
        return digest_of(self._file.content), self._save.digest

    @property
    def opening(self) -> Reply:
        """What there was to say on opening it, until the next line."""
        return self._opening or Reply((), self.question)

    @property
    def places(self) -> tuple[Place, ...]:
        """The game, and then its mods."""
        return self._save.rules, *self._save.mods


def key_of(place: Place) -> str:
    """As a `Survey` has it."""
    return own(Path(place.path).relative_to(Path.cwd()).as_posix()) if place.path else place.name


def hosted(save: SaveName) -> Hosted:
    listing = Folder(Path.cwd()).listing()
    if save not in _kept or _kept[save][0] != listing or not _kept[save][1].file.is_current:
        _kept.clear()
        _kept[save] = listing, Hosted(save)
    return _kept[save][1]


def forget() -> None:
    _kept.clear()
