import codecs
import json
import os

import pytest

from houserule import RulesError
from houserule.api.formatting import format_text
from support import ROOT, run

MESSY, TIDY = "STAT luck:1\n", "stat luck: 1\n"


def test_all_shipped_rules_are_formatted():
    ran = run("fmt", "--check", ROOT / "rulesets")
    assert ran.status == 0, ran.out + ran.err


def test_check_changes_nothing(tmp_path):
    file = tmp_path / "a.rules"
    file.write_text(MESSY)
    ran = run("fmt", "--check", file)
    assert (ran.status, file.read_text()) == (1, MESSY)
    assert f"Needs formatting: {file}" in ran.out


def test_a_folder_is_done_around_a_faulty_file(tmp_path):
    (tmp_path / "mods").mkdir()
    contents = {"a.rules": "stat : :\n", "b.rules": TIDY, "mods/c.rules": MESSY, "d.txt": MESSY}
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    ran = run("fmt", tmp_path, "--json")
    files = json.loads(ran.out)["files"]
    assert ran.status == 1
    assert [each["status"] for each in files] == ["refused", "tidy", "formatted"]
    assert files[0]["diagnostics"][0]["line"] == 1
    now = {name: (tmp_path / name).read_text() for name in contents}
    assert now == contents | {"mods/c.rules": TIDY}


def test_links_and_permissions_are_kept(tmp_path):
    file, link = tmp_path / "a.rules", tmp_path / "link.rules"
    file.write_bytes(MESSY.encode("utf-16"))
    file.chmod(0o640)
    link.symlink_to(file)
    assert run("fmt", link).status == 0
    assert link.is_symlink()
    assert (file.read_text(), file.stat().st_mode & 0o777) == (TIDY, 0o640)


def test_a_failed_write_leaves_the_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file = tmp_path / "a.rules"
    file.write_text(MESSY)
    monkeypatch.setattr(os, "fsync", full)
    ran = run("fmt", file)
    assert ran.status == 1
    assert "No space left" in ran.err
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], MESSY)


def test_what_cannot_be_read_is_not_written_over(tmp_path):
    file = tmp_path / "a.rules"
    file.write_bytes(b"# \x81\x8d\nSTAT luck:1\n")
    ran = run("fmt", file)
    assert (ran.status, file.read_bytes()) == (1, b"# \x81\x8d\nSTAT luck:1\n")
    assert "UTF-8" in ran.err


def test_a_missing_file_stops_the_call_before_any_change(tmp_path):
    file = tmp_path / "troll.rules"
    file.write_text(MESSY)
    ran = run("fmt", file, tmp_path / "trol.rules")
    assert (ran.status, file.read_text()) == (2, MESSY)
    assert f"Did you mean `{file}`?" in ran.err


def test_text_in_an_editor_loses_no_character_either():
    with pytest.raises(RulesError, match="formatting would lose it"):
        format_text("creature a : # \x01\n  hp 1\n")


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_a_file_from_windows_keeps_its_line_ends_and_its_mark(tmp_path, mark):
    file, tidy = tmp_path / "a.rules", mark + TIDY.replace("\n", "\r\n").encode()
    file.write_bytes(tidy)
    assert run("fmt", "--check", file).status == 0
    file.write_bytes(mark + MESSY.replace("\n", "\r\n").encode())
    assert (run("fmt", file).status, file.read_bytes()) == (0, tidy)


@pytest.mark.parametrize(("usual", "stray"), [("\n", "\r\n"), ("\r\n", "\n")])
def test_mixed_line_ends_become_the_commoner_one(tmp_path, usual, stray):
    file = tmp_path / "a.rules"
    file.write_bytes(f"# a{usual}# b{stray}# c{usual}".encode())
    run("fmt", file)
    assert file.read_bytes() == f"# a{usual}# b{usual}# c{usual}".encode()
