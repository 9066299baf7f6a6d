"""Forces a back end, and sees which one really did the work."""

import os
from collections import Counter
from contextlib import contextmanager
from unittest import mock

from houserule.interpreter.runtime import selection
from houserule.interpreter.runtime.selection import PYTHON, WASM

BACKENDS = (PYTHON, WASM)


@contextmanager
def forcing(backend):
    """Gives a count of the jobs that each back end began. Python takes over what has no room."""
    begun, real = Counter(), selection.natively

    def counted(name, job):
        def run():
            begun[name] += 1
            return job()

        return run

    def natively(code, native, python):
        return real(code, counted(WASM, native), counted(PYTHON, python))

    with (
        mock.patch.dict(os.environ, HOUSERULE_BACKEND=backend),
        mock.patch.object(selection, "natively", natively),
    ):
        yield begun


@contextmanager
def only_on(backend):
    """Fails if the other back end did any of the work."""
    with forcing(backend) as begun:
        yield
    assert set(begun) <= {backend}, f"{backend} was forced, but the jobs went to {dict(begun)}"
    assert backend == PYTHON or begun, "nothing ran natively"
