"""What was written or saved against a release works in every later one.

Each folder here is one release, and is never edited. A new release adds a folder for what is new.
"""

import runpy
import shutil
from pathlib import Path

import pytest

import houserule

HERE = Path(__file__).parent


def frozen(pattern):
    found = sorted(HERE.glob(f"*/{pattern}"))
    assert found
    return pytest.mark.parametrize("path", found, ids=lambda path: str(path.relative_to(HERE)))


def test_no_name_flag_or_key_has_gone():
    now = runpy.run_path(str(HERE / "surface.py"))["surface"]()
    listed = [fact for path in HERE.glob("*/surface.txt") for fact in path.read_text().splitlines()]
    assert listed
    assert [fact for fact in listed if fact not in now] == []


def assert_passes(game, *mods):
    assert [str(each) for each in houserule.check(game, mods) if each.severity == "error"] == []
    results = houserule.run_tests(game, mods).results
    assert results
    assert [each.name for each in results if not each.passed] == []


@frozen("games/*.rules")
def test_a_game_still_passes_its_tests(path):
    assert_passes(path)


@frozen("homebrew/*/*.rules")
def test_homebrew_still_passes_its_tests(path):
    """Its folder is named for its game, which is a shipped one or one of that release's own."""
    game = path.parent.name
    assert_passes(game if game in houserule.games() else path.parents[2] / f"{game}.rules", path)


@frozen("program.py")
def test_a_program_still_runs_and_its_saves_open(path, tmp_path, monkeypatch):
    shutil.copytree(path.parent / "saves", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(path))
