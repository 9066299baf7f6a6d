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

# Python does the first in about the time that loading `wasmtime` and compiling take. Most duels
# need fewer plays, and most other fights far more, so those are given up sooner.
_FEW_PLAYS, _FEW_IF_NO_DUEL = 9_000, 400


def with_chain(
    code: Specialised, scene: Scene, size: int, job: Callable[[Chain], _Result]
) -> _Result:
    def native() -> _Result:
        from houserule.interpreter.odds.native_chain import NativeChain

        result = job(chain := NativeChain(code, scene, size))
        chain.release()
        return result

    is_compiled = any(driver.enumerates for driver, _ in code.native_modules)
    if not (selection.forced() or is_compiled):
        with suppress(OutgrownError):
            few = _FEW_PLAYS if len(scene.creatures) <= 2 else _FEW_IF_NO_DUEL
            return job(PythonChain(code, scene, size, few))
    return selection.natively(code, native, lambda: job(PythonChain(code, scene, size)))
