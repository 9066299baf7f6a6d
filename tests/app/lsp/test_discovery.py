import shutil

import pytest

from houserule.api.editing.discovery import Finder, Settings
from houserule.api.editing.files import GAMES, Files
from houserule.api.editing.workspace import Workspace

BRAWL = "game brawl\npool wind: 2\nstate standing if it.wind > 0\nkind brawler like creature\n"
SAILOR = "brawler sailor:\n  wind 3\n"
QUILLS = "ability quills:\n  after hit against me: wound actor by 1\n"


@pytest.fixture
def errors(tmp_path):
    """Saves some files, opens the last of them, and gives its errors."""

    def check(files, game="", mods=(), unsaved=None):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        workspace = Workspace(Settings(game, mods, tmp_path))
        for other, held in {**(unsaved or {}), name: text}.items():
            workspace.edit(tmp_path / other, held)
        return [f"{each.message} {each.hint}" for each in workspace.diagnostics()[tmp_path / name]]

    return check


@pytest.mark.parametrize(
    "files",
    [
        {"brawl.rules": BRAWL},
        {"a.rules": QUILLS},
        {"a.rules": "mod a for hitdie, follows cookbook\nmonster m:\n  has adder_fang\n"},
        {
            "b.rules": "mod base for hitdie\n" + QUILLS,
            "a.rules": "mod a for hitdie, follows base\nmonster m:\n  has quills\n",
        },
        {"g/core.rules": BRAWL, "g/deep/down.rules": SAILOR},
        {"g/core.rules": BRAWL, "g/mods/a.rules": SAILOR},
        {
            "g/core.rules": BRAWL,
            "g/mods/m/a.rules": SAILOR,
            "g/mods/m/b.rules": "brawler mate like sailor",
        },
        {"g/core.rules": BRAWL, "a.rules": "mod a for brawl\n" + SAILOR},
        {"brawl/brawl.rules": BRAWL, "mine/a.rules": SAILOR},
        {"brawl.rules": BRAWL, "other.rules": SAILOR, "a.rules": SAILOR},
        {"brawl.rules": BRAWL, "a.rules": QUILLS},
        {"more.rules": "stat grit: 1", "brawl.rules": BRAWL + "brawler b:\n  grit 2\n"},
        {"m/m.rules": "mod m for hitdie\n" + QUILLS, "m/b.rules": "monster imp:\n  has quills\n"},
        {"b.rules": QUILLS, "a.rules": "monster imp:\n  has quills\n"},
        {
            "b.rules": "ability lost\nability quills",
            "a.rules": "ability quills:\n  after my wound if lost > 1: eat",
        },
        {"b.rules": "ability (", "c.rules": QUILLS, "a.rules": QUILLS},
    ],
)
def test_the_game_is_found(errors, files):
    assert errors(files) == []


def test_each_shipped_file_belongs_to_its_own_game():
    for path in GAMES.rglob("*.rules"):
        project = Finder(Files(), Settings(), path).project()
        assert project.game.name == path.relative_to(GAMES).parts[0] and path in project.own.files


def test_homebrew_without_a_header_is_taken_for_the_game_that_it_was_written_for(tmp_path):
    for original in GAMES.glob("*/mods/cookbook/*.rules"):
        files, path = Files(), tmp_path / original.stem / "a.rules"
        path.parent.mkdir(exist_ok=True)
        shutil.copy(original, path)
        project = Finder(files, Settings(folder=path.parent), path).project()
        assert project.game.name == original.relative_to(GAMES).parts[0]


def test_a_file_of_a_game_is_not_taken_for_another_game_that_it_fits_better(errors):
    assert "`ability`" in errors({"g/core.rules": BRAWL, "g/a.rules": QUILLS})[0]


def test_homebrew_is_checked_though_it_shares_a_word_with_the_game_beside_it(errors):
    files = {"brawl.rules": BRAWL + "event e by force: take force from my wind\n"}
    assert "`zzz`" in errors({**files, "a.rules": "trait force:\n  zzz +1"})[0]


def test_a_name_that_two_files_of_a_game_declare_is_an_error(errors):
    files = {"g/core.rules": BRAWL, "g/a.rules": "stat wind: 1"}
    assert "already" in errors(files)[0]


def test_a_buffer_stands_in_for_its_file_even_one_that_is_not_saved_yet(errors):
    files = {"g/core.rules": BRAWL, "g/a.rules": "brawler mate like sailor"}
    assert errors(files) != []
    assert errors(files, unsaved={"g/new.rules": SAILOR}) == []


def test_a_setting_goes_before_a_guess_but_after_a_header(errors):
    assert errors({"a.rules": QUILLS}, game="chits") != []
    assert errors({"a.rules": "mod a for hitdie\n" + QUILLS}, game="chits") == []
    far = {"x/y/z/g.rules": BRAWL, "x/y/z/m.rules": SAILOR, "a.rules": "brawler mate like sailor"}
    assert errors(far, game="x/y/z/g.rules", mods=("x/y/z/m",)) == []


def test_a_mod_in_the_settings_is_not_loaded_twice(errors):
    assert errors({"a.rules": QUILLS}, game="hitdie", mods=("a.rules",)) == []


def test_a_guess_is_owned_up_to_where_it_may_be_the_fault(errors):
    [error] = errors({"a.rules": QUILLS + "  zzzz +1\n"})
    assert "taken for `hitdie`" in error


def test_an_unknown_game_is_one_error_and_the_wording_is_still_checked(errors):
    found = errors({"a.rules": "mod a for hitdei\n" + QUILLS + "  armor + +\n"})
    assert len(found) == 2 and "Did you mean `hitdie`?" in found[0]


def test_what_a_mod_breaks_in_the_game_shows_in_the_mod(errors):
    assert "In hitdie/" in errors({"a.rules": "mod a for hitdie\nremove roll damage"})[0]
