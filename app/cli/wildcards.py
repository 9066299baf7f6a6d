"""Expands `*.rules` and the like, which cmd and PowerShell pass on as they are typed."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

_REPEATED = ("--with", "--compare")


def expanded(arguments: list[str]) -> Iterator[str]:
    """As a POSIX shell would leave them, but with an option repeated before each of its files."""
    for before, argument in zip(["", *arguments], arguments, strict=False):
        option, _, value = argument.partition("=")
        if option in _REPEATED and value:
            yield from (f"{option}={path}" for path in _matches(value))
        elif before in _REPEATED:
            first, *rest = _matches(argument)
            yield from (first, *(word for path in rest for word in (before, path)))
        else:
            yield from _matches(argument)


def _matches(typed: str) -> list[str]:
    """A line-up can have a `*` too, but never at its end, and it has no `.rules`."""
    is_path = typed.endswith("*") or ".rules" in typed.lower()
    if not (is_path and {"*", "?"} & set(typed)) or os.path.exists(typed):
        return [typed]
    import glob

    from houserule.api.files import is_rules_file

    # Brackets are common in the names of folders, and mean nothing to those shells.
    paths = map(Path, sorted(glob.glob(os.path.expanduser(typed).replace("[", "[[]"))))
    return [str(path) for path in paths if is_rules_file(path) or path.is_dir()] or [typed]
