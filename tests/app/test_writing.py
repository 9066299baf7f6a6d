import errno
import os
import time

import pytest

from houserule.api.writing import replace_file


def test_a_file_keeps_its_mode_and_nothing_is_left_beside_it(tmp_path):
    path = tmp_path / "a.rules"
    replace_file(path, b"old")
    path.chmod(0o640)
    mode = path.stat().st_mode
    replace_file(path, b"new")
    assert (path.read_bytes(), path.stat().st_mode) == (b"new", mode)
    assert list(tmp_path.iterdir()) == [path]


def test_a_read_only_file_is_not_got_round(tmp_path, monkeypatch):
    path = tmp_path / "a.rules"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(PermissionError, match="read-only"):
        replace_file(path, b"new")
    assert path.read_bytes() == b"old"


@pytest.fixture
def held(monkeypatch):
    """As on Windows, while a sync or antivirus program has the file open for a while."""
    replace, waits = os.replace, []
    monkeypatch.setattr(time, "sleep", waits.append)

    def hold(seconds):
        def refusing(*paths):
            if sum(waits) < seconds:
                raise PermissionError(errno.EACCES, "Access is denied")
            replace(*paths)

        monkeypatch.setattr(os, "replace", refusing)

    return hold


def test_a_file_that_is_held_for_a_moment_is_waited_for(tmp_path, held):
    held(1)
    replace_file(tmp_path / "a.json", b"new")
    assert (tmp_path / "a.json").read_bytes() == b"new"


def test_a_file_that_stays_held_is_left_whole(tmp_path, held):
    path = tmp_path / "a.json"
    path.write_bytes(b"old")
    held(60)
    with pytest.raises(PermissionError, match="another program"):
        replace_file(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])
