"""The campaigns in the workbench's folder, and the names of new ones."""

from __future__ import annotations

import hashlib
import itertools
import os
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from houserule.api.save_file import content_of
from houserule.api.saves import FORMAT
from houserule.dsl.text.diagnostics import UsageError
from houserule.web.folder import Folder

_SUFFIX = ".json"
# A save says what it is in its first line or two.
_SNIFFED = 200


@frozen
class SaveName:
    """A save by its name within the folder."""

    folder: Folder
    name: str

    @classmethod
    def typed(cls, folder: Folder, text: str) -> SaveName:
        if not (name := text.strip()):
            raise UsageError("Give the campaign a name.")
        return cls(folder, name + _SUFFIX * (not name.lower().endswith(_SUFFIX)))

    def path(self) -> Path:
        """Raises UsageError if it leads out of the folder."""
        return evolve(self.folder, suffix=_SUFFIX).path(self.name)

    def digest(self) -> str:
        """Changes when the file does."""
        with suppress(OSError, UsageError):
            return digest_of(content_of(self.path()) or b"") if self.path().is_file() else ""
        return ""


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def campaigns_in(folder: Folder) -> list[str]:
    """The one that was played last comes first."""
    listing = evolve(folder, suffix=_SUFFIX).listing()
    names = sorted(listing, key=listing.__getitem__, reverse=True)
    return [name for name in names if _is_campaign(SaveName(folder, name))]


def _is_campaign(save: SaveName) -> bool:
    with suppress(OSError, UsageError), save.path().open("rb") as file:
        return FORMAT.encode() in file.read(_SNIFFED).replace(b"\0", b"")
    return False


def free_name(folder: Folder) -> str:
    names = ("campaign" + f" {number}" * (number > 1) for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(folder.root / (name + _SUFFIX)))
