"""The only access to the user's files: those of one ending inside one folder."""

from __future__ import annotations

import os
import re
from collections import deque
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG

from attrs import frozen

from houserule.api.files import SUFFIX
from houserule.api.writing import replace_file
from houserule.dsl.text.decode import read
from houserule.dsl.text.diagnostics import RulesError, UsageError

# A file and its last saved text have to fit in one of NiceGUI's messages, of at most 1 MB.
MOST_BYTES = 200_000
# The folder may be someone's whole home, and it is looked through again and again.
_MOST_FILES, _MOST_FOLDERS = 1000, 200
# Spare copies of the files of a game are `.copies/NUMBER/NAME`, hidden so that no game has them.
COPIES = ".copies/"
_FORBIDDEN = frozenset('\\:*?"<>|')

# For each file, by its name within the folder, numbers that change when it does.
Listing = dict[str, tuple[int, int]]


def original_of(name: str) -> str:
    """The file that a spare copy is a version of. Any other name is given back."""
    return re.sub(rf"^{re.escape(COPIES)}(\d+/)?", "", name)


@frozen
class Folder:
    """Files go by their paths from `root`, with `/` between the parts."""

    root: Path
    suffix: str = SUFFIX

    @classmethod
    def at(cls, typed: str) -> Folder:
        path = Path(typed).expanduser()
        if os.path.isfile(path):
            mend = f"Give the folder that it is in: `{path.parent}`."
            raise UsageError(f"`{typed}` is a file, and the workbench takes a folder. {mend}")
        if not os.path.isdir(path):
            raise UsageError(
                f"There is no folder `{typed}`. Make it first, or leave it out to work in this one."
            )
        if not os.access(path, os.R_OK | os.X_OK):
            raise UsageError(f"The folder `{typed}` cannot be read: permission is denied.")
        return cls(path.resolve())

    def path(self, name: str) -> Path:
        """Raises UsageError for any name that leads out of the folder, or has another ending."""
        parts = name.removeprefix(COPIES).split("/")
        if not name.lower().endswith(self.suffix):
            raise UsageError(f"The workbench keeps only files whose names end in {self.suffix}.")
        if any(not part or part.startswith(".") for part in parts):
            raise UsageError(f"`{name}` is not a plain name inside the workbench's folder.")
        if _FORBIDDEN & set(name) or not name.isprintable():
            raise UsageError("A file's name cannot have any of these in it: \\ : * ? \" < > |")
        if max(len(part.encode()) for part in parts) > 200:
            raise UsageError("That name is too long for a file.")
        path = Path(os.path.realpath(self.root / name))
        if not path.is_relative_to(self.root) or path.suffix.lower() != self.suffix:
            raise UsageError(f"`{name}` is a link to something other than this folder's files.")
        return path

    def listing(self) -> Listing:
        found: Listing = {}
        waiting = deque([""])
        for _ in range(_MOST_FOLDERS):
            if not waiting:
                break
            inner = waiting.popleft()
            with suppress(OSError), os.scandir(self.root / inner) as entries:
                for entry in sorted(entries, key=lambda each: each.name):
                    name = inner + entry.name
                    if entry.is_dir(follow_symlinks=False):
                        is_hidden = entry.name.startswith(".") and name + "/" != COPIES
                        waiting += [name + "/"] * (not is_hidden)
                    elif len(found) < _MOST_FILES:
                        with suppress(OSError, UsageError):
                            if S_ISREG((status := self.path(name).stat()).st_mode):
                                found[name] = status.st_mtime_ns, status.st_size
        return found

    def read(self, name: str) -> str | None:
        """The text as an editor holds it, or None if there is no such file."""
        data = self._bytes(name)
        return None if data is None else _decoded(name, data)

    def save(self, name: str, text: str, over: str | None) -> None:
        """`over` is the text that the writer believes is there, or None for a new file."""
        path, old = self.path(name), self._bytes(name)
        if old is not None and _decoded(name, old) not in (over, text):
            raise UsageError(
                f"`{name}` is there already, and is left as it is."
                if over is None
                else f"`{name}` was changed elsewhere, so it has not been saved."
            )
        data = text.replace("\n", "\r\n" if old and b"\r\n" in old else "\n").encode()
        try:
            if old is None:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    file.write(data)
            else:
                replace_file(path, data)
        except OSError as error:
            raise UsageError(f"`{name}` cannot be saved: {error.strerror}.") from None

    def rename(self, name: str, to: str) -> None:
        """Never over another file. A link is renamed, and not what it leads to."""
        old, new = self.path(name), self.path(to)
        # Some systems take a name in other capitals for the same one.
        is_recased = name.lower() == to.lower() and new.exists() and new.samefile(old)
        if os.path.lexists(self.root / to) and not is_recased:
            raise UsageError(f"`{to}` is there already, and is left as it is.")
        try:
            new.parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).rename(self.root / to)
        except OSError as error:
            raise UsageError(f"`{name}` cannot be renamed: {error.strerror}.") from None

    def delete(self, name: str, text: str) -> None:
        """`text` is what the caller believes is there."""
        if self.read(name) not in (text, None):
            raise UsageError(f"`{name}` was changed elsewhere, so it has not been deleted.")
        try:
            (self.root / name).unlink(missing_ok=True)
        except OSError as error:
            raise UsageError(f"`{name}` cannot be deleted: {error.strerror}.") from None

    def _bytes(self, name: str) -> bytes | None:
        path = self.path(name)
        if not os.path.exists(path):
            return None
        try:
            if not path.is_file():
                raise UsageError(f"`{name}` is not a file.")
            if path.stat().st_size > MOST_BYTES:
                raise UsageError(
                    f"`{name}` is over {MOST_BYTES:,} bytes, too long to edit here. Split it up,"
                    " or use a text editor."
                )
            return path.read_bytes()
        except OSError as error:
            raise UsageError(f"`{name}` cannot be read: {error.strerror}.") from None


def _decoded(name: str, data: bytes) -> str:
    """UTF-8 is kept character for character. Anything else is as every command reads it."""
    try:
        cleaned = read(name, data).text
    except RulesError as error:
        fault = error.diagnostics[0]
        raise UsageError(f"`{name}` cannot be opened. {fault.message} {fault.hint}") from None
    with suppress(UnicodeDecodeError):
        if b"\x00" not in data:
            return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    return cleaned
