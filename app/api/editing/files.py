"""Rule files as an editor sees them: an unsaved buffer stands in for what is on the disk."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from houserule.api.files import MODS, SHIPPED, is_rules_file, read_file
from houserule.dsl.editor.buffer import Buffer
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.dsl.text.source import Source

GAMES = SHIPPED.resolve()
# A rule file may lie in a folder that holds a great deal else, such as someone's home.
_MOST_FOLDERS = 200


def real(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(path))


def shown(path: Path) -> str:
    """How messages name a file."""
    return path.relative_to(GAMES).as_posix() if path.is_relative_to(GAMES) else str(path)


def path_of(name: str) -> Path:
    """The file that messages call so."""
    return GAMES / name


class Files:
    """Every path given to it, and every one that it gives, is `real`."""

    def __init__(self) -> None:
        self.open: dict[Path, Buffer] = {}

    def buffer(self, path: Path) -> Buffer:
        """A file that cannot be read counts as empty, so that it does not hold up the others."""
        if path in self.open:
            return self.open[path]
        try:
            status = path.stat()
        except OSError:
            return Buffer("", shown(path))
        return _saved(path, status.st_mtime_ns, status.st_size)

    def source(self, path: Path) -> Source:
        return self.buffer(path).source

    def inside(self, folder: Path) -> list[Path]:
        """The rule files directly in a folder."""
        return sorted(
            {
                real(each)
                for each in _listing(folder)
                if is_rules_file(each) and os.path.isfile(each)
            }
            | {each for each in self.open if each.parent == folder and is_rules_file(each)}
        )

    def folders(self, folder: Path) -> list[Path]:
        visible = (each for each in _listing(folder) if not each.name.startswith("."))
        return list(islice((each for each in visible if os.path.isdir(each)), _MOST_FOLDERS))

    def layer(self, home: Path) -> list[Path]:
        """The files of a game or a mod, which is one file or a folder."""
        if not os.path.isdir(home):
            return [home]
        return [
            file
            for folder in islice(self._walk(home), _MOST_FOLDERS)
            for file in self.inside(folder)
        ]

    def _walk(self, home: Path) -> Iterator[Path]:
        waiting = [home]
        for folder in waiting:
            yield folder
            inner = (each for each in self.folders(folder) if not each.is_symlink())
            waiting += (each for each in inner if each != home / MODS)


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


@lru_cache(maxsize=512)
def _saved(path: Path, modified: int, size: int) -> Buffer:
    """`modified` and `size` are only for the cache to tell one version from the next."""
    try:
        return Buffer(read_file(path).text, shown(path))
    except HouseruleError:
        return Buffer("", shown(path))
