import io
from textwrap import dedent
from unittest import mock

import pytest

from support import run


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def play():
    """Run a script through `houserule play`, with save.json as its save."""

    def follow(script, *arguments, save="save.json"):
        with mock.patch("sys.stdin", io.StringIO(dedent(script).lstrip("\n"))):
            return run("play", *arguments, "--save", save)

    return follow
