import json
import shlex
from pathlib import Path

import pytest

from houserule.api.formatting import format_text
from houserule.api.starters import starter
from support import ROOT, part_of, run

OWN = [(p.stem, p.parts[-3]) for p in sorted(ROOT.glob("rulesets/*/starters/*.starter"))]
PLAIN = [("class", "hitdie"), ("condition", "chits"), ("mod", "duel"), ("game", None)]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("kind", "game"), part_of(OWN + PLAIN, 2))
def test_a_starter_works_as_it_is(kind, game):
    ran = run("new", kind, "Élan Vital", "--json", *(["--for", game] if game else []))
    made, text = json.loads(ran.out), Path("élan_vital.rules").read_text(encoding="utf-8")
    assert 'élan_vital "Élan Vital"' in text
    assert format_text(text) == text
    assert run("check", made["game"], made["file"]).out == "No errors or warnings.\n"
    assert made["commands"][0].startswith("houserule test ")
    for command in made["commands"]:
        _, *words = shlex.split(command)
        if words[0] != "validate":
            is_sampled = words[0] in ("odds", "tune")
            assert run(*words, *["--fights", "20"] * is_sampled).status == 0, command


@pytest.mark.parametrize(
    ("kind", "game"),
    [
        ("ability", "hitdie"),
        ("monster", "hitdie"),
        ("strength", "chits"),
        ("mod", "hitdie"),
        ("creature", "duel"),
        ("trait", "chits"),
    ],
)
def test_the_kind_picks_the_game(kind, game):
    made = starter(kind)
    assert (made.game, made.file) == (game, f"my_{kind}.rules")


@pytest.mark.parametrize(
    ("typed", "name", "title"),
    [
        ("cave troll", "cave_troll", "Cave Troll"),
        ('3-Headed "Dog" of $kind', "three_headed_dog_of_kind", "3-Headed 'Dog' of $kind"),
        ("../Hag's Pet", "hags_pet", "../Hag's Pet"),
    ],
)
def test_names(typed, name, title):
    made = starter("monster", typed)
    assert (made.name, made.title, made.file) == (name, title, f"{name}.rules")


@pytest.mark.parametrize(
    ("arguments", "mend"),
    [
        (["monster", "Orc"], "`change monster orc:`"),
        (["ability", "attack"], "`my_attack`"),
        (["mod", "advancement"], "`my_advancement`"),
        (["game", "chits"], "`my_chits`"),
        (["ability", "if"], "`my_if`"),
        (["ability", "!?"], "starts with a letter"),
        (["abilty"], "Did you mean `ability`?"),
        (["monster", "--for", "chits"], "`unit`"),
        (["monster", "-o", "no/folder.rules"], "cannot be written"),
    ],
)
def test_a_wrong_call_writes_nothing(arguments, mend):
    ran = run("new", *arguments)
    assert (ran.status, list(Path().iterdir())) == (2, [])
    assert mend in ran.err


def test_it_never_overwrites():
    Path("mine.rules").write_text("precious")
    assert run("new", "monster", "-o", "mine.rules").status == 2
    assert Path("mine.rules").read_text() == "precious"


def test_ones_own_game_gets_starters():
    assert run("new", "game", "-o", "my game.rules").status == 0
    out = run("new", "trait", "lucky", "--for", "my game.rules").out
    assert "houserule test 'my game.rules' lucky.rules" in out
    assert run("test", "my game.rules", "lucky.rules").status == 0
