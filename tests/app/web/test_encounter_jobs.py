"""The jobs behind the Encounter page, run in this process."""

from pathlib import Path

import pytest

import houserule
from houserule.web.encounter import jobs
from houserule.web.encounter.jobs import Selection
from houserule.web.encounter.varying import varied
from houserule.web.work.lineups import COUNT

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

HITDIE = Selection("hitdie")


@pytest.mark.parametrize("game", houserule.games())
def test_each_game_opens_on_one_fight_that_can_be_played(game):
    found = jobs.setting(Selection(game))
    assert (found.fault, jobs.question(Selection(game), found.usual).count) == (None, 1)


def test_a_picked_mod_stays_picked_while_it_is_faulty_or_away():
    file, chosen = Path("troll.rules"), Selection("hitdie", ("./troll.rules",))
    file.write_text("monster troll like orc:\n  hp 9\n")
    found = jobs.setting(chosen)
    assert (found.usual.split()[0], next(iter(found.roster.creatures))) == ("troll", "troll")
    for spoil in (lambda: file.write_text("monster troll like ork"), file.unlink):
        spoil()
        found = jobs.setting(chosen)
        assert (found.offer.picked, bool(found.fault)) == (chosen.mods, True)


@pytest.mark.parametrize(
    ("text", "count", "ranges", "can_be_tuned"),
    [
        ("fighter vs orc then rest then giant", 1, 0, False),
        ("fighter vs orc then 1..3 orc", 3, 1, True),
        ("1..2 fighter vs orc(die=d4..d8)", 6, 2, False),
        ("class vs orc", 5, 1, False),
    ],
)
def test_a_line_up_is_told_from_a_range_and_a_grid(text, count, ranges, can_be_tuned):
    asked = jobs.question(HITDIE, text)
    assert (asked.count, asked.ranges, asked.can_be_tuned) == (count, ranges, can_be_tuned)


@pytest.mark.parametrize(
    ("foe", "place", "ranged"),
    [
        ("dragon", COUNT, "1..6 dragon"),
        ("5 orc", COUNT, "1..10 orc"),
        ("dragon", ("hp", "value"), "dragon(hp=1..24)"),
        ("dragon(hp=100)", ("hp", "value"), "dragon(hp=50..198 by 4)"),
        ("goblin", ("armor", "value"), "goblin(armor=0..5)"),
        ("1..2 orc", ("die", "die"), "1..2 orc(die=d4..d12)"),
        ("orc", ("bite", "dice"), "orc(bite=1d4+1..6d4+1)"),
    ],
)
def test_a_number_becomes_a_range_around_what_it_is(foe, place, ranged):
    Path("bite.rules").write_text("stat bite: 2d4+1\nrule bites: on damage: +actor.bite\n")
    chosen = Selection("hitdie", ("./bite.rules",))
    assert varied(chosen.loaded, f"fighter vs {foe}", 1, 0, place) == f"fighter vs {ranged}"
    assert jobs.question(chosen, f"fighter vs {ranged}").count > 1


def test_the_other_sides_of_a_chain_share_one_style():
    asked = jobs.question(HITDIE, "thief vs goblin then goblin")
    found = jobs.odds(HITDIE, asked.text, asked.play("tactics", "spread"))
    assert (found.play, len(found.stages)) == (("tactics", "spread"), 2)
