"""Tests that need an extra or a program skip without it, unless HOUSERULE_TEST_ALL=1 is set.

Call these in a test, in a fixture, or at the top of a module before the imports that they guard.
"""

import os
import shutil
from importlib.util import find_spec

import pytest


def needs(*modules):
    if missing := [name for name in modules if find_spec(name) is None]:
        _go_without(f'{" and ".join(missing)}, which `pip install ".[dev]"` brings')


def needs_program(name, *other_names):
    """The path of a program on PATH, under any of its names."""
    for each in (name, *other_names):
        if path := shutil.which(each):
            return path
    return _go_without(f"the program `{name}` on PATH")


def _go_without(what):
    if os.environ.get("HOUSERULE_TEST_ALL") == "1":
        pytest.fail(f"HOUSERULE_TEST_ALL=1, but this needs {what}", pytrace=False)
    pytest.skip(f"needs {what}", allow_module_level=True)
