"""`import KIND:` is checked, can be changed by mods, and leaves `import` free as a name."""

import pytest

import houserule
from support import text

GAME = """
game bites
tags fire, sharp
pool hp: 5
stat luck: 2
stat dmg: 2d4
state standing if it.hp > 0
kind beast like creature
event hurt by amount: take amount from target.hp
action weapon(harm, sort) on standing enemy, sort: hurt target by harm
trait resist(sort):
  before hurt against me if sort: halve amount
beast cub:
  has resist(fire)
  action bite like weapon(1, sharp)
import beast:
  about "# From {Home}."
  wards "has resist({Wards})"
  fortune "luck {Fortune: number}"
  attacks "action {Attack #} like weapon({Harm #: dice}, {Type #: tag = sharp})"
  flurry "repeat {Attack #} {Count #: number = 1} times"
"""


def imported(tmp_path, sheet, *mods):
    (tmp_path / "sheet.csv").write_text(sheet)
    return houserule.import_sheet(text(GAME, "game.rules"), tmp_path / "sheet.csv", mods=mods)


def test_lines_are_filled_in(tmp_path):
    sheet = """Name,Home,Wards,Fortune,Attack 1,Harm 1,Count 1,Attack 2,Harm 2,Type 2
Imp,the pit,Fire and sharp,-1,Bite,1d4-1,2,Bite,3,fire
Toad,,,,,,,,,
Ox,,,3,Hurt,d6,,On (the Run),1,
"""
    mod = text("change import beast: remove flurry")
    assert imported(tmp_path, sheet, mod).text.partition("\n\n")[2] == (
        "# From the pit.\n"
        'beast imp "Imp":\n'
        "  luck = -1\n"
        "  has resist(fire), resist(sharp)\n"
        "  action bite like weapon(1d4 - 1, sharp)\n"
        '  action bite_2 "Bite" like weapon(3, fire)\n\n'
        'beast ox "Ox":\n'
        "  luck 3\n"
        '  action ox_hurt "Hurt" like weapon(1d6, sharp)\n'
        '  action on_the_run "On (the Run)" like weapon(1, sharp)\n'
    )
    assert "  repeat bite 2 times\n" in imported(tmp_path, sheet).text


@pytest.mark.parametrize(
    "name", ["Like", "If", "Fire", "Say", "Weapon", "Imp", "2 Claws", "d6", "?"]
)
def test_an_action_can_be_called_anything(tmp_path, name):
    made = imported(tmp_path, f"Name,Attack,Harm,Type\nImp,{name},5,fire\n")
    game = houserule.load(text(GAME, "game.rules"), text(made.text))
    fight = game.fight("imp vs cub(hp=2)", seed=1)
    assert (fight.winner, fight.rounds) == (0, 1) and name in fight.story()


def test_a_mod_sets_a_line_by_its_label(tmp_path):
    mod = text('change import beast:\n  fortune "luck = {Fortune: number} * 2"')
    assert "  luck = 4 * 2\n" in imported(tmp_path, "Name,Fortune\nImp,4\n", mod).text


def test_a_mod_can_remove_it_all(tmp_path):
    made = imported(tmp_path, "Name,Fortune\nImp,4\n", text("remove import beast"))
    assert [each.code for each in made.diagnostics] == ["unused-column"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('x "lukc {Luck}"', "Did you mean `luck`?"),
        ('x "has resits({A})"', "Did you mean `resist`?"),
        ('x "has resist({A}, {B})"', "takes 1 value"),
        ('x "luck {A: numbre}"', "Did you mean `number`?"),
        ('x "luck {A"', "no partner"),
        ('x "luck {}"', "does not name a column"),
        ('x "luck 3"', "names no column"),
        ('x "luck {A: dice} ) ("', "not a line of a creature"),
        ("luck 3", "a label of your own"),
        ("remove wrads", "Did you mean `wards`?"),
    ],
)
def test_a_faulty_line_is_found_by_check(line, said):
    (fault,) = houserule.check(text(GAME, "game.rules"), text(f"change import beast:\n  {line}"))
    assert (fault.file, fault.line) == ("homebrew.rules", 2) and said in str(fault)


def test_import_is_still_a_name(tmp_path):
    rules = text("""
        kind import like trait
        stat import: 1
        import silk:
          import +1
        import tea
        change import silk: luck +1
        remove import tea
        """)
    assert houserule.check(text(GAME, "game.rules"), rules) == ()
    made = imported(tmp_path, "Name,Traits,Fortune\nImp,silk,4\n", rules)
    assert made.text.endswith("  luck 4\n  has silk\n")
