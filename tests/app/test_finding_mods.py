"""A followed mod is found however its file is named, and a clash is blamed on the homebrew."""

import pytest

import houserule
from support import text

TOUGH = "change monster orc:\n  hp 8\n"
LORDS = "mod lords for hitdie, follows Tough_Orcs\nchange monster orc:\n  hp 9\n"


@pytest.mark.parametrize("header", ["", "mod tough_orcs for hitdie\n"])
@pytest.mark.parametrize("name", ["Tough_Orcs.rules", "tough_orcs.rules.txt", "Tough Orcs.RULES"])
def test_follows_finds_the_file_beside_it(tmp_path, name, header):
    (tmp_path / name).write_text(header + TOUGH)
    (tmp_path / "lords.rules").write_text(LORDS)
    for given in (["lords.rules"], ["lords.rules", name]):
        game = houserule.load("hitdie", [tmp_path / each for each in given])
        assert len(game.mods) == 2 and game.mods[-1] == "lords"
    assert game.fight("orc vs goblin", seed=1).creatures[0].values["hp.max"] == 9


@pytest.fixture
def game(tmp_path):
    """A small game with a mod of its own, as a cookbook is."""
    (tmp_path / "mods").mkdir()
    (tmp_path / "core.rules").write_text(
        "game small\npool hp: 3\nstate standing if it.hp > 0\nevent hurt: take 1 from target.hp\n"
    )
    (tmp_path / "mods" / "extras.rules").write_text(
        "mod extras for small\n"
        "trait hunter:\n  link quarry: creature\n  counter marks: 0\n"
        "  action stalk on standing enemy: set my quarry to target\n"
        "trait hound:\n  has hunter\n  after my stalk if my marks > 0: hurt my quarry\n"
    )
    return tmp_path


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    "homebrew",
    [
        "creature hunter",
        "event stalk: hurt target",
        "stat quarry: 1",
        "trait mine:\n  counter marks: 0",
        "mod extras for small",
    ],
)
def test_a_reused_name_is_an_error_in_the_homebrew(game, homebrew, is_first):
    mods = [text(homebrew), "extras"]
    (fault,) = houserule.check(game, mods if is_first else mods[::-1])
    assert (fault.file, fault.code) == ("homebrew.rules", "duplicate")
    assert "extras.rules:" in fault.message


def test_so_it_is_with_the_shipped_cookbook():
    found = houserule.check("hitdie", [text("monster red_thirst"), "cookbook"])
    assert [(each.file, each.code) for each in found] == [("homebrew.rules", "duplicate")]
