"""Picks the back end for a job. Both give the same answers, so this is only about time."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from houserule.dsl.text.diagnostics import UsageError
from houserule.interpreter.backends.faults import OutOfRoomError, TableFullError
from houserule.interpreter.runtime.compiler import Specialised

_Result = TypeVar("_Result")

PYTHON, WASM = "python", "wasm"
_MOST_TABLE_ROOM = 4_096
_NATIVE = "houserule.interpreter.runtime.native"


def forced() -> str:
    """The back end that HOUSERULE_BACKEND names. Worker processes inherit it."""
    wanted = os.environ.get("HOUSERULE_BACKEND", "").strip().lower()
    if wanted not in ("", "auto", PYTHON, WASM):
        raise UsageError(
            f"HOUSERULE_BACKEND is `{wanted}`. Set it to `{WASM}` or `{PYTHON}`, or unset it."
        )
    return "" if wanted == "auto" else wanted


@cache
def _why_not_native() -> str:
    try:
        __import__(_NATIVE)
    except (ImportError, OSError, RuntimeError) as error:
        return str(error) or type(error).__name__
    return ""


def is_warm() -> bool:
    """Whether the time to load `wasmtime` has been paid already."""
    return _NATIVE in sys.modules


def can_go_native() -> bool:
    if forced() == WASM and _why_not_native():
        raise UsageError(
            f"HOUSERULE_BACKEND is `{WASM}`, but wasmtime cannot be loaded: {_why_not_native()}. "
            "Unset it, and Python gives the same answers."
        )
    return forced() != PYTHON and not _why_not_native()


def natively(
    code: Specialised, native: Callable[[], _Result], python: Callable[[], _Result]
) -> _Result:
    """Do a job in WebAssembly, with as much room as it turns out to need, or else in Python."""
    while can_go_native():
        try:
            return native()
        except OutOfRoomError as error:
            if not isinstance(error, TableFullError) or code.table_room >= _MOST_TABLE_ROOM:
                break
            code.table_room *= 8 if code.table_room < 256 else 4
    return python()
