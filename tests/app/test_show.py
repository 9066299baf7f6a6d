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
    assert "Rules on it can use the words actor, target, amount and armor." in out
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


BEASTS = """
game beasts
tags fire, cold
pool life: 6
stat bite_die: d4
ladder d4 d6 d8
state standing if it.life > 0
event hurt by amount: take amount from target.life
trait resist(sort) "{sort} Resistance":
  before hurt against me if sort: halve amount
trait burning:
  before my turn: hurt me by 1, fire
  before this ends: give sore to me
trait sore: life -1
creature wolf:
  has resist(fire)
  bite_die +1 step
  action bite on standing enemy: hurt target by my bite_die
creature salamander:
  action bite on standing enemy: give burning to target
"""


@pytest.fixture(scope="module")
def beasts():
    return houserule.load(text(BEASTS, "beasts.rules"))


def test_a_name_that_creatures_share_shows_each_ones(beasts):
    assert [each.entry.owner for each in describe(beasts, "bite")] == ["wolf", "salamander"]
    assert [each.entry.owner for each in describe(beasts, "salamander bite")] == ["salamander"]


def test_a_trait_with_values_shows_with_or_without_them(beasts):
    (template,) = describe(beasts, "resist")
    assert template.entry.parameters == ("sort",)
    assert template.rules[1].text == "Fire Resistance, for one:"
    for sort in ("fire", "cold"):
        (made,) = describe(beasts, f"Resist( {sort} )")
        assert made.entry.title == f"{sort.title()} Resistance"
        assert f"tagged {sort}" in made.rules[0].text
    with pytest.raises(houserule.HouseruleError, match="takes 1 value"):
        describe(beasts, "resist(fire, cold)")


def test_the_list_has_the_names_that_are_typed(tmp_path):
    (tmp_path / "beasts.rules").write_text(BEASTS)
    out = run("show", str(tmp_path / "beasts.rules")).out
    assert "Write it as resist(sort)." in out
    assert "In salamander." in out
    assert "salamander.bite" not in out
    assert "resist(fire)" not in out


def test_what_is_given_is_shown_with_what_gives_it(beasts):
    (salamander,) = describe(beasts, "salamander")
    burning, sore = salamander.rules[1:]
    assert (burning.text, sore.text) == ("What Burning means:", "What Sore means:")
    assert sore.steps[0].text == "Your maximum life goes down by 1."


def test_a_card_has_the_numbers_that_are_played(beasts):
    game = houserule.load("hitdie", text("change kind monster:\n  armor +1\n"))
    (orc,), (monster, *_) = describe(game, "orc"), describe(game, "monster")
    assert ("Armor", "2") in orc.stats
    assert monster.rules[-1].text == "Your armor goes up by 1, which stat blocks already include."
    assert ("Bite Die", "d6") in describe(beasts, "wolf")[0].stats
