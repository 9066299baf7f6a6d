"""Writes a file so that, whatever goes wrong, it is afterwards either all old or all new."""

from __future__ import annotations

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, content: bytes, scratch: Path | None = None) -> None:
    """Raises OSError. Whoever holds a lock can name the `scratch`, so that kills leave only one."""
    is_there = path.exists()
    if is_there and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    scratch = scratch or path.with_name(f".houserule-{os.urandom(6).hex()}")
    try:
        scratch.unlink(missing_ok=True)
        with scratch.open("xb") as file:
            if is_there:
                shutil.copymode(path, scratch)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(scratch, path)
    finally:
        with suppress(OSError):
            scratch.unlink(missing_ok=True)
    _sync(path.parent)


def _sync(folder: Path) -> None:
    """A new name is only safe from a power cut once its folder is. Windows cannot sync one."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
