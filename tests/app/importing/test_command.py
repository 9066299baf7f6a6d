import json
from pathlib import Path

import pytest

import houserule
from support import run, text

SRD = """Name,CR,XP,AC,HP,Str,Resists,Attack 1,Count 1,Bonus 1,Damage 1,Type 1,\
Attack 2,Count 2,Bonus 2,Damage 2,Type 2
Will-o'-Wisp,2,450,19,22,1,"acid, cold",Shock,1,+4,2d8,lightning,,,,,
Werewolf (Hybrid Form),3,700,12,58,15,,Bite (Wolf Form Only),2,-1,1d4-1,piercing,Attack,,0,1,Fire
Succubus/Incubus,30,155000,15,66,8,,1) Claw,1,+5,1,slashing,1) Claw,1,+5,1,slashing
Shrieker Cap,0,10,5,13,1,,,,,,,,,,,
"""


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def imported(game, sheet, *more):
    Path("sheet.csv").write_text(sheet, encoding="utf-8")
    ran = run("import", game, "sheet.csv", "-o", "out.rules", "--json", *more)
    return ran.status, json.loads(ran.out)


def first_of(lineup, game="hitdie", *mods):
    return houserule.load(game, [*mods, "out.rules"]).fight(lineup, seed=1).creatures[0]


def test_monsters_for_srd5():
    status, made = imported("srd5", SRD, "--kind", "monster")
    names = ["will_o_wisp", "werewolf_hybrid_form", "succubus_incubus", "shrieker_cap"]
    assert (status, made["creatures"]) == (0, names)
    for line in (
        "has resist(acid), resist(cold)",
        'has attacks("Bite (Wolf Form Only)", 2, -1, 1d4 - 1, piercing)',
        'has attacks("Attack", 1, +0, 1, fire)',
        'has attacks("1) Claw 2", 1, +5, 1, slashing)',
    ):
        assert f"  {line}\n" in Path("out.rules").read_text()
    assert run("check", "srd5", "out.rules").out == "No errors or warnings.\n"
    assert run("fmt", "--check", "out.rules").status == 0
    assert first_of("succubus_incubus vs shrieker_cap", "srd5").values["hp.max"] == 66


def test_a_game_with_no_import_of_its_own():
    sheet = 'name,die,Hit points,armor,abilities,tags\nWight,8,9,2,"Charge, gang_up",undead\n'
    assert imported("hitdie", sheet, "--kind", "Monsters")[1]["diagnostics"] == []
    assert Path("out.rules").read_text() == (
        'monster wight "Wight", undead:\n  die d8\n  hp 9\n  armor 2\n  has charge, gang_up\n'
    )


def test_taken_names():
    sheet = "Name,HP\nOrc,11\nOrc,12\nFighter,13\nIf,14\n3 Heads,15\nOrc 2,16\n"
    _, made = imported("hitdie", sheet, "--kind", "monster")
    assert made["creatures"] == ["orc", "orc_3", "fighter_2", "if_2", "monster_3_heads", "orc_2"]
    assert [each["code"] for each in made["diagnostics"]] == ["replaces", *["renamed"] * 4]
    fight = houserule.load("hitdie", "out.rules").fight(" vs ".join(made["creatures"]), seed=1)
    assert [each.values["hp.max"] for each in fight.creatures] == [11, 12, 13, 14, 15, 16]


def test_what_a_replaced_creature_had_is_named():
    (warning,) = imported("hitdie", "Name,HP\nDragon,11\n", "--kind", "monster")[1]["diagnostics"]
    assert "The game's has Fire Breath." in warning["hint"]


def test_the_game_can_keep_its_creature():
    _, made = imported("hitdie", "Name,HP\nOrc,11\n", "--kind", "monster", "--keep-both")
    assert made["creatures"] == ["orc_2"] and "write `orc_2`" in made["diagnostics"][0]["hint"]
    assert first_of("orc vs orc_2").values["hp.max"] == 6


def test_a_mod_is_followed_and_what_it_needs_is_not_replaced():
    Path("Mine.rules").write_text(
        "stat luck: 0\nmonster imp\nmonster hag:\n  ability cackle: luck +1\n"
        "monster crone: has cackle\n"
    )
    _, made = imported("hitdie", "Name,Luck\nImp,3\nHag,4\n", "--kind=monster", "--with=Mine.rules")
    assert made["creatures"] == ["imp", "hag_2"]
    assert first_of("imp vs hag").values["luck"] == 3


def test_a_cell_stays_text():
    name = 'Imp": hp 99 {actor} # \u201d\nreplace monster orc'
    _, made = imported(
        "hitdie", f'Name,HP\n"{name.replace(chr(34), chr(34) * 2)}",3\n', "--kind=monster"
    )
    (creature,) = made["creatures"]
    assert len(made["text"].splitlines()) == 2
    fighter = first_of(f"{creature} vs orc")
    assert fighter.name == "Imp': hp 99 (actor) # ' replace monster orc"
    assert fighter.values["hp.max"] == 3


def test_a_bad_sheet_writes_nothing():
    status, made = imported("hitdie", "Name,HP,Traits\nImp,x,\nHag,3,chrage\n", "--kind=monster")
    assert (status, made["creatures"], Path("out.rules").exists()) == (1, [], False)
    assert [(each["line"], each["column"]) for each in made["diagnostics"]] == [(2, 2), (3, 3)]
    assert "Did you mean `charge`?" in made["diagnostics"][1]["hint"]


def test_a_file_is_only_written_over_when_asked():
    Path("out.rules").write_text("mine")
    status, made = imported("duel", "Name,Dice\nAnn,4\n")
    assert status == 2 and "--force" in made["error"] and Path("out.rules").read_text() == "mine"
    assert imported("duel", "Name,Dice\nAnn,4\n", "--force")[0] == 0
    assert imported("duel", "Name,Dice\nAnn,4\n")[0] == 0
    assert run("import", "duel", "sheet.csv", "-o", "sheet.csv", "--force").status == 2


def test_the_python_call_writes_only_if_asked():
    Path("units.tsv").write_text("Unit\tLevel\nAnn\t2\n")
    made = houserule.import_sheet("chits", "units.tsv", kind="unit")
    assert (made.creatures, made.file, list(Path().glob("*.rules"))) == (("ann",), None, [])
    assert houserule.check("chits", text(made.text)) == ()


def test_the_kind_must_be_known():
    assert "`class`, `monster`" in imported("hitdie", "Name\nImp\n")[1]["error"]
    assert (
        "Did you mean `monster`?" in imported("hitdie", "Name\nImp\n", "--kind=monstr")[1]["error"]
    )
