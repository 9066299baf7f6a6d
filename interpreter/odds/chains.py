"""Gives a job on a chain to the back end that suits it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from houserule.interpreter.odds.chain import Chain
from houserule.interpreter.odds.python_chain import OutgrownError, PythonChain
from houserule.interpreter.runtime import selection
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.state import Scene

_Result = TypeVar("_Result")

# Python does this many in about the time that loading `wasmtime` and compiling take.
_FEW_PLAYS = 6_000


def with_chain(
    code: Specialised, scene: Scene, size: int, job: Callable[[Chain], _Result]
) -> _Result:
    def native() -> _Result:
        from houserule.interpreter.odds.native_chain import NativeChain

        return job(NativeChain(code, scene, size))

    is_compiled = any(driver.enumerates for driver, _ in code.native_modules)
    if not (selection.forced() or is_compiled):
        with suppress(OutgrownError):
            return job(PythonChain(code, scene, size, _FEW_PLAYS))
    return selection.natively(code, native, lambda: job(PythonChain(code, scene, size)))
