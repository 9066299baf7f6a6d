"""Odd paths, poor terminals and closed pipes."""

import codecs
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from houserule.api import shell
from houserule.cli import main, output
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
    monkeypatch.setattr(sys, "stdout", None)
    with pytest.raises(SystemExit) as caught:
        main(["check", "duel"])
    assert caught.value.code == 0


def test_a_wildcard_that_the_shell_left_is_expanded(folder):
    (folder / "imp.rules").write_text("monster imp:\n  hp 2\n")
    (folder / "notes.txt").write_text("Not rules.")
    assert "2 files already tidy" in run("fmt", "--check", folder / "*.rules").out
    assert "2 files already tidy" in run("fmt", "--check", folder / "*").out
    assert run("check", "hitdie", folder / "i??.rules").status == 0
    assert run("fight", "hitdie", "--with", folder / "*.rules", "troll vs imp").status == 0
    assert run("fight", "hitdie", "troll vs imp", f"--with={folder / '*.rules'}").status == 0
    ran = run("fmt", folder / "z*.rules")
    assert ran.status == 2 and "z*.rules" in ran.err


def test_the_star_in_a_line_up_is_no_wildcard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fighter(old)").mkdir()
    ran = run("sweep", "hitdie", "fighter(*)", "vs", "orc", "--fights", 1, "--jobs", 1, "--csv")
    assert ran.status == 0 and len(ran.out.splitlines()) > 2


@pytest.mark.parametrize(("platform", "mark"), [("linux", b""), ("win32", codecs.BOM_UTF8)])
def test_redirected_csv_is_utf_8_whatever_the_code_page(tmp_path, monkeypatch, platform, mark):
    file = tmp_path / "odds.csv"
    with file.open("w", encoding="cp1252") as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        monkeypatch.setattr(output, "sys", SimpleNamespace(**vars(sys) | {"platform": platform}))
        with pytest.raises(SystemExit):
            main(["sweep", "duel", 'duellist "\u03a9" vs duellist', "--fights", "1", "--csv"])
    assert file.read_bytes().startswith(mark + b"lineup,")
    assert "\u03a9" in file.read_text(encoding="utf-8")


def test_a_story_that_is_sent_to_a_file_keeps_its_letters(tmp_path, monkeypatch):
    with (tmp_path / "story.txt").open("w", encoding="cp1252") as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        with pytest.raises(SystemExit):
            main(["fight", "duel", 'duellist "\u03a9" vs duellist'])
    assert "\u03a9" in (tmp_path / "story.txt").read_text(encoding="utf-8")


def test_a_command_to_copy_is_quoted_as_cmd_reads_it(monkeypatch):
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform="win32"))
    assert shell.as_typed(r"mods\imp.rules", "my imp.rules") == r'mods\imp.rules "my imp.rules"'


def test_a_forgotten_file_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ours.rules").write_text("monster cave_bear\nability keen: armor +1\n")
    (tmp_path / "other.rules").write_text("game other\ncreature wolf\n")
    (tmp_path / "broken.rules").write_bytes(b"%PDF-1.4")
    for lineup in ("fighter vs 2 Cave Bears", "thief(keen) vs orc", "elf vs orc then cave_bear"):
        ran = run("odds", "hitdie", lineup)
        assert ran.status == 2 and "Add to the command: --with ours.rules" in ran.err
    assert "--with" not in run("odds", "hitdie", "fighter vs wolf").err
    assert (
        "--with" not in run("odds", "hitdie", "fighter(cave_bear=1) vs orc", "--with", "ours").err
    )


def test_the_list_of_commands_cuts_no_summary_short():
    listed = run("--help").out.partition("Commands:")[2]
    assert "by sampling." in listed and "..." not in listed
