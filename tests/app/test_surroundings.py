"""Odd paths, poor terminals and closed pipes."""

import os
import subprocess
import sys

import pytest

from support import run

RULES = 'monster troll "Tr\xf4ll \u2014 \u9b3c":\n  hp 9\n'
posix_only = pytest.mark.skipif(os.name != "posix", reason="It needs POSIX locales and pipes.")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    path = tmp_path / "my r\xe8gles [new]"
    path.mkdir()
    (path / "big troll.rules").write_text(RULES, encoding="utf-8")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    return path


def command(*arguments):
    return [sys.executable, "-m", "houserule", *map(str, arguments)]


@pytest.mark.parametrize(
    "form",
    ["{}", "{}/big troll.rules", "{}/big troll", '"{}/big troll.rules" ', "~/my r\xe8gles [new]"],
)
def test_ways_to_write_a_path(folder, form):
    path = form.format(folder)
    assert run("fight", "hitdie", "troll vs orc", "--with", path).status == 0
    assert "1 file already tidy" in run("fmt", path).out


@pytest.mark.parametrize("name", ["", "big troll.rules"])
def test_a_file_that_notepad_renamed_is_found(folder, name):
    (folder / "big troll.rules").rename(folder / "big troll.rules.txt")
    assert run("fight", "hitdie", "troll vs orc", "--with", folder / name).status == 0


@posix_only
def test_a_terminal_that_knows_only_ascii(folder):
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    env.pop("PYTHONIOENCODING", None)
    arguments = command("fight", "hitdie", 'troll vs orc "Zo\xeb"', "--with", folder)
    story = subprocess.run(arguments, env=env, capture_output=True, check=True).stdout
    assert b"Troll - \\u9b3c attacks Zoe" in story or b"Zoe attacks Troll - \\u9b3c" in story


@posix_only
@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["fight", "duel", "99 duellist vs 99 duellist"], 0), (["check", "duel", "nothing"], 2)],
)
def test_a_closed_pipe_changes_no_status(arguments, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command(*arguments), stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == status


def test_there_may_be_no_standard_output_at_all(monkeypatch):
    from houserule.cli import main

    monkeypatch.setattr(sys, "stdout", None)
    with pytest.raises(SystemExit) as caught:
        main(["check", "duel"])
    assert caught.value.code == 0
