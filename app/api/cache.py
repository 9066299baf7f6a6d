"""Keeps the built parser and checked rulesets between runs, so that a command starts quickly.

The files are pickles, so they are only ever read from a folder that is the user's alone.
Any trouble with the cache, at all, just means doing the work again.
"""

from __future__ import annotations

import hashlib
import os
import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from houserule import dsl, grammar
from houserule.dsl.model.declarations import Ruleset

_MOST_FILES = 200


@cache
def _folder() -> Path | None:
    try:
        folder = user_cache_path("houserule")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
    except (OSError, RuntimeError):
        return None
    is_shared = hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o022)
    return None if is_shared else folder


@cache
def _version() -> str:
    """Changes whenever the code that makes what is cached does."""
    folders = [os.path.dirname(package.__file__ or "") for package in (dsl, grammar)]
    return repr((sys.version, sorted(stamp for folder in folders for stamp in _stamps(folder))))


def _stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    """`pathlib` takes several times as long, on every run."""
    for entry in os.scandir(folder):
        if entry.name.endswith((".py", ".lark")):
            yield entry.name, entry.stat().st_mtime_ns, entry.stat().st_size
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _stamps(entry.path)


def path_for(parts: Iterable[str]) -> Path | None:
    digest = hashlib.sha256(repr((_version(), *parts)).encode(errors="replace")).hexdigest()
    folder = _folder()
    return folder / f"{digest[:32]}.pickle" if folder else None


def fetch(path: Path | None) -> Ruleset | None:
    with suppress(Exception):
        found = pickle.loads(path.read_bytes()) if path else None
        return found if isinstance(found, Ruleset) else None
    return None


def keep(path: Path | None, ruleset: Ruleset) -> None:
    if path is None:
        return
    with suppress(OSError, RecursionError):
        scratch = path.with_suffix(f".{os.getpid()}")
        scratch.write_bytes(pickle.dumps(ruleset, pickle.HIGHEST_PROTOCOL))
        scratch.replace(path)
        latest_first = sorted(path.parent.iterdir(), key=lambda each: -each.stat().st_atime)
        for old in latest_first[_MOST_FILES:]:
            old.unlink()
