import os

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
