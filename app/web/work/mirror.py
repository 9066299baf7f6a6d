"""A worker's own copy of the folder's rules, which is its working directory.

Unsaved text is laid over the copy, so the API reads it just as the commands will once it is saved,
even when it is one file of a game of many. Nothing that `Folder` refuses gets into the copy.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from houserule.dsl.text.diagnostics import UsageError
from houserule.web.folder import Folder, Listing


class Mirror:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._copied: Listing = {}

    def refresh(self) -> None:
        listing = self._folder.listing()
        for name in self._copied.keys() - listing.keys():
            _put(Path(name), None)
        for name, stamp in listing.items():
            if self._copied.get(name) != stamp:
                with suppress(OSError, UsageError):
                    Path(name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(self._folder.path(name), name)
        self._copied = listing


@contextmanager
def laid_over(name: str, text: str | None) -> Iterator[None]:
    """For a while, the copy of that file has this text, or with None is gone."""
    path = Path(name)
    old = path.read_bytes() if path.exists() else None
    _put(path, None if text is None else text.encode(errors="replace"))
    try:
        yield
    finally:
        _put(path, old)


def _put(path: Path, data: bytes | None) -> None:
    if data is None:
        path.unlink(missing_ok=True)
        # An empty folder could pass for a mod.
        with suppress(OSError):
            os.removedirs(path.parent)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
