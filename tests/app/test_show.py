import json

import pytest

import houserule
from houserule.api.showing import describe
from support import run, text


def test_the_list_has_what_an_author_can_use():
    out = run("show", "hitdie").out
    for heading in ("Classes", "Events", "Rolls", "Stats", "Counters", "States", "Tags"):
        assert f"\n{heading}\n" in out
    assert "One creature's turn." in out
    assert "Has actor, target, amount and armor." in out
    assert "Outcomes: success, failure." in out


@pytest.mark.parametrize("typed", ["rolls", "Roll", "rols"])
def test_one_group(typed):
    (group,) = json.loads(run("show", "chits", typed, "--json").out)["groups"]
    battle = next(entry for entry in group["entries"] if entry["name"] == "battle")
    assert battle["outcomes"] == ["miss", "guard", "injury", "maiming", "death"]


@pytest.mark.parametrize(
    "typed",
    [["eagle_eye"], ["Eagle", "Eye"], ["EAGLE-EYE"], ["egle eye"], ["ability", "eagle_eye"]],
)
def test_a_name_is_forgiven(typed):
    assert run("show", "hitdie", *typed).out.startswith("Eagle Eye  (ability eagle_eye)\n")


def test_things_that_share_a_name_all_show():
    readings = describe(houserule.load("hitdie"), "initiative")
    assert [each.entry.word for each in readings] == ["roll", "counter"]


def test_a_group_and_a_stat_of_one_name_both_show():
    shown = json.loads(run("show", "hitdie", "actions", "--json").out)
    assert [group["name"] for group in shown["groups"]] == ["actions"]
    assert [reading["entry"]["word"] for reading in shown["readings"]] == ["stat"]


def test_an_unknown_name_is_a_wrong_call():
    ran = run("show", "hitdie", "zzyzx")
    assert (ran.status, ran.out) == (2, "")
    assert "--with" in ran.err


def test_a_creature_is_a_card():
    (cleric,) = describe(houserule.load("hitdie"), "clerics")
    assert cleric.stats == (("Die", "d6"), ("Armor", "2"), ("Hit points", "6"))
    assert "Healing Magic" in [trait.entry.title for trait in cleric.traits]
    assert cleric.picks == ("Faith: one of Blessings of Law or Curses of Chaos.",)


def test_the_source_comes_with_each_change_to_it():
    mod = text("tags a\n\nchange monster orc:\n  # Tougher.\n  hp 9\n\ntags b\n", "mod.rules")
    (orc,) = describe(houserule.load("hitdie", mod), "orc")
    own, change = orc.sources
    assert (own.file, own.text.split("\n")[0]) == ("hitdie/monsters.rules", 'monster orc "Orc":')
    assert (change.file, change.line) == ("mod.rules", 3)
    assert change.text == "change monster orc:\n  # Tougher.\n  hp 9"
    assert ("Hit points", "9") in orc.stats


def test_a_roll_comes_with_its_table():
    (battle,) = describe(houserule.load("chits"), "battle")
    assert [source.text.split()[0] for source in battle.sources] == ["roll", "table"]
