"""Checks that a picture can be made, and writes it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from houserule.api.writing import replace_file
from houserule.dsl.text.diagnostics import UsageError

if TYPE_CHECKING:
    from houserule.api.sweep import SweepRow
    from houserule.api.tuning import Tuning
    from houserule.interpreter.odds.chances import Chances
    from houserule.interpreter.odds.report import Odds

    Result = Odds | Tuning | Chances | Iterable[SweepRow]

_FORMATS = (".png", ".svg")


def checked_path(file: str | os.PathLike[str]) -> Path:
    """Raises UsageError for all that can be foreseen, so that no work is lost to it."""
    path = Path(os.path.expanduser(file))
    if path.suffix.lower() not in _FORMATS:
        raise UsageError(f"The name of a chart ends in .png or .svg, and `{file}` does not.")
    if find_spec("matplotlib") is None:
        raise UsageError("A chart needs the `charts` extra of houserule, which is not installed.")
    try:
        path = path.resolve()
        faults = {
            "it is a folder": path.is_dir(),
            f"there is no folder `{path.parent}`": not path.parent.is_dir(),
            "it is read-only": path.exists() and not os.access(path, os.W_OK),
            "its folder is read-only": not os.access(path.parent, os.W_OK),
        }
    except (OSError, ValueError, RuntimeError) as error:
        faults = {getattr(error, "strerror", None) or str(error): True}
    for fault in (fault for fault, holds in faults.items() if holds):
        raise UsageError(f"The chart `{file}` cannot be written: {fault}.")
    return path


def save(game: str, result: Result, file: str | os.PathLike[str]) -> None:
    """`game` is its title."""
    path = checked_path(file)
    from houserule.api.pictures.drawing import rendered

    content = rendered(game, result, path.suffix.lower()[1:])
    try:
        replace_file(path, content)
    except OSError as error:
        raise UsageError(f"The chart `{file}` cannot be written: {error.strerror}.") from None
