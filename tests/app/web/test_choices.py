"""Which game and mods a file has, and what it is called. Only its text and the folder say."""

from pathlib import Path

import pytest

import houserule
from houserule.web.work import examples, naming
from houserule.web.work.choices import choices, headed, moved
from houserule.web.work.draft import Draft
from houserule.web.work.quick_jobs import examine

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

PIT = """game pit
pool life: 3
state standing if it.life > 0
creature rat
action bite on standing enemy: take d2 from target.life
"""
TOUGH = "trait tough: life +9\n"
KEEN = "ability keen:\n  on my to_hit: +1\n"
HARSH = "mod harsh for chits\nchange stat lethal_injuries: 2\n"
SPITE = "strength spite: on my battle: +1\n"


def folder_of(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def checked(name, text=None, game=""):
    """The draft as it is played, and its errors."""
    chosen, found = examine(Draft(name, Path(name).read_text() if text is None else text, game))
    return chosen.draft, [each.message for each in found.diagnostics]


@pytest.mark.parametrize(
    ("old", "new"), [("creature", "creatur"), ("game pit", "gme pit"), ("d2", "d2 +")]
)
def test_a_typo_that_is_saved_and_mended_leaves_a_game_of_one_file_as_it_was(old, new):
    folder_of({"pit.rules": PIT.replace(old, new), "giants.rules": "change pool life: 30\n"})
    broken, errors = checked("pit.rules", game="./pit.rules")
    assert errors
    assert "./" not in choices("giants.rules", "").offer.games
    assert checked("pit.rules", PIT, broken.game) == (Draft("pit.rules", PIT, "./pit.rules"), [])


def test_homebrew_for_a_shipped_game_is_no_part_of_the_game_beside_it():
    folder_of({"pit.rules": PIT, "keen.rules": KEEN, "old/tough.rules": TOUGH})
    draft, errors = checked("keen.rules", game="./pit.rules")
    assert (draft.game, errors) == ("hitdie", [])
    draft, errors = checked("old/tough.rules")
    assert (draft.game, errors) == ("./pit.rules", [])


def test_a_second_new_game_is_sound_and_listed_before_it_is_saved():
    first = examples.started("game", "Brawl", "chits", (), ())
    folder_of({first.name: first.text})
    second = examples.started("game", "Joust", first.game, (), [first.name])
    chosen, found = examine(second)
    assert (found.diagnostics, chosen.offer.game) == ((), "./joust.rules")
    assert {"./brawl.rules", "./joust.rules"} <= chosen.offer.games.keys()


def test_picked_mods_are_written_in_the_file_so_the_command_line_has_them_too():
    folder_of({"harsh.rules": HARSH})
    text = headed("spite.rules", SPITE, "chits", ["harsh"])
    assert text == f"mod spite for chits, follows harsh\n\n{SPITE}"
    folder_of({"spite.rules": text})
    assert checked("spite.rules")[0].loaded().mods == ("harsh", "spite")
    assert houserule.load("chits", "spite.rules").mods == ("harsh", "spite")
    assert headed("spite.rules", text, "chits").startswith("mod spite for chits\n")
    new = examples.started("strength", "Vigil", "chits", ["harsh"], ())
    assert new.loaded().mods == ("harsh", "vigil")


@pytest.mark.parametrize(
    "harsh", [None, HARSH.replace("for", "fr"), HARSH.replace("chits", "cits")]
)
def test_a_mod_that_is_away_or_misspelt_is_an_error_and_stays_picked(harsh):
    text = f"mod spite for chits, follows harsh\n{SPITE}"
    folder_of({"harsh.rules": harsh} if harsh else {})
    chosen, found = examine(Draft("spite.rules", text, "chits"))
    assert chosen.offer.picked == ("harsh",)
    assert found.roster is None
    assert found.diagnostics[0].severity == "error"


def test_a_file_moves_to_another_game_only_if_it_suits_that_one():
    folder_of({"harsh.rules": HARSH})
    faulty = f"mod spite for chits, follows harsh\n{SPITE}strenth"
    assert moved(Draft("spite.rules", faulty, "chits"), "hitdie") is None
    lost = Draft("spite.rules", f"mod spite for cits, follows harsh\n{SPITE}", "hitdie")
    assert examine(lost)[1].diagnostics[0].file == "spite.rules"
    assert moved(lost, "chits") == lost.text.replace("cits", "chits")


def test_a_file_beside_it_that_declares_what_it_uses_is_offered():
    folder_of({"spite.rules": SPITE})
    chosen = choices("foe.rules", "mod foe for chits\ncreature foe like npc:\n  has spite\n")
    assert chosen.lacks == {"spite.rules": "spite"}


def test_a_new_file_that_suits_several_games_is_saved_with_the_name_of_its_own():
    saved = naming.as_saved(Draft("my_trait.rules", "trait brave\n", "srd5"), True, ())
    assert (saved.name, choices(saved.name, saved.text).draft.game) == ("brave.rules", "srd5")
    assert naming.as_saved(Draft("spite.rules", SPITE, "chits"), True, ()).text == SPITE


def test_a_name_of_two_words_names_the_file():
    draft = Draft("my_ability.rules", "ability Iron Will:\n  on my to_hit: +1\n", "hitdie")
    assert naming.as_saved(draft, True, ()).name == "iron_will.rules"


def test_a_second_version_of_part_of_a_game_stays_out_of_the_game():
    folder_of({"pit/pit.rules": PIT, "pit/tough.rules": TOUGH, "spite.rules": SPITE})
    assert naming.name_for_copy("spite.rules", ()) == "spite_2.rules"
    copy = naming.name_for_copy("pit/tough.rules", [".copies/1/pit/tough.rules"])
    assert copy == ".copies/2/pit/tough.rules"
    folder_of({copy: TOUGH})
    assert houserule.check("./pit") == ()
    assert checked("pit/tough.rules") == (Draft("pit/tough.rules", TOUGH, "./pit"), [])
