"""Writes a file so that, whatever goes wrong, it is afterwards either all old or all new."""

from __future__ import annotations

import errno
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from houserule.dsl.text.diagnostics import UsageError

# In seconds, between tries. A sync or antivirus program holds a file just after it is written.
_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)


def with_line_ends_of(old: str, text: str) -> str:
    """`text`, which has plain line ends, with those that most lines of `old` have."""
    return text.replace("\n", "\r\n") if 2 * old.count("\r\n") > old.count("\n") else text


def write_new(name: str, text: str, mend: str) -> None:
    """Raises UsageError if the file is there already, which is never written over."""
    try:
        with open(name, "x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        raise UsageError(f"`{name}` is there already, and is left as it is. {mend}") from None
    except OSError as error:
        raise UsageError(f"`{name}` cannot be written: {error.strerror}.") from None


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
        _replace(scratch, path)
    finally:
        with suppress(OSError):
            scratch.unlink(missing_ok=True)
    _sync(path.parent)


def _replace(scratch: Path, path: Path) -> None:
    """Windows refuses while another program has either file open."""
    for wait in _WAITS:
        with suppress(PermissionError):
            return os.replace(scratch, path)
        time.sleep(wait)
    try:
        return os.replace(scratch, path)
    except PermissionError as error:
        reason = f"{error.strerror} (another program may have it open)"
        raise PermissionError(errno.EACCES, reason, str(path)) from None


def _sync(folder: Path) -> None:
    """A new name is only safe from a power cut once its folder is. Windows cannot sync one."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
