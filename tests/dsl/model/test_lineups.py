"""Line-ups, as they are typed in a hurry."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import houserule
from houserule.dsl.model.lineup import read_faces, read_lineup, written
from houserule.interpreter.runtime.setup import scene_of
from support import text


@cache
def ruleset():
    return houserule.load("hitdie")._ruleset


def expects(lineup, expectation, game="hitdie"):
    test = text(f'test "it":\n  given {lineup}\n  expect {expectation}')
    (result,) = houserule.run_tests(game, test).results
    return result.passed


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Fighter, CLERIC vs 3 Goblins", "fighter, cleric vs 3 goblin"),
        ("a fighter and an elf versus the dragon.", "fighter, elf vs dragon"),
        ("2 thieves, 2 elves, and wizard v. 3x orc", "2 thief, 2 elf, wizard vs 3 orc"),
        ("elf + elf against 2 x orc", "elf, elf vs 2 orc"),
        ("  elf,\n vs\torc ", "elf vs orc"),
        ("Summoned Monster vs summoned-monster", "summoned_monster vs summoned_monster"),
        ("fighter (Eagle Eye, hp: 3) vs orc(die d8)", "fighter(hp=3, eagle_eye) vs orc(die=d8)"),
        ('orc(hp.max=9) "Grub" vs orc \u201cSnag\u201d', 'orc "Grub"(hp.max=9) vs orc "Snag"'),
        ("two elves vs orc x3, goblin(hp=1) x 2", "2 elf vs 3 orc, 2 goblin(hp=1)"),
        ("'elf(Thieves' Tools) vs orc'", "elf(thieves_tools) vs orc"),
        ("\u201celf(Thieves\u2019 Tools) vs orc\u201d", "elf(thieves_tools) vs orc"),
        ("elf vs orc vs dragon", "elf vs orc vs dragon"),
        ("fighter(*) vs 1 to 4 orc", "fighter(*) vs 1..4 orc"),
    ],
)
def test_ways_to_write_a_lineup(typed, meant):
    assert written(read_lineup(ruleset(), typed)) == meant
    assert written(read_lineup(ruleset(), meant)) == meant


@pytest.mark.parametrize(
    ("lineup", "expectation"),
    [
        ("fighter", "fighter has powerful_swing and fighter has break_stuff"),
        ("fighter(lead)", "fighter has powerful_swing and fighter has no break_stuff"),
        ("orc(quick)", "orc has quick"),
        ("orc(hp=2)", "orc.hp is 2 and orc.hp.max is 6"),
        ("orc(hp=9)", "orc.hp is 9 and orc.hp.max is 9"),
        ("orc(hp.max=3)", "orc.hp is 3 and orc.hp.max is 3"),
        ("orc(die=d10, armor=0)", "orc.die is d10 and orc.armor is 0"),
        ("orc(gear, gear)", "count(every item of orc) is 2"),
        ("orc(hp=1) vs orc", "orc_1.hp is 1 and orc_2.side is not orc_1.side"),
        ('orc "Old Grub"(hp=1), orc', "old_grub.hp is 1 and orc.hp is 6"),
    ],
)
def test_what_a_lineup_makes(lineup, expectation):
    assert expects(lineup, expectation)
    assert not expects(lineup, f"not ({expectation})")


@pytest.mark.parametrize(
    ("game", "typed", "says"),
    [
        ("hitdie", "", "stops too soon"),
        ("hitdie", "elf", "two sides"),
        ("hitdie", "elf vs", "stops too soon"),
        ("hitdie", "elf vs gobin", "Did you mean `goblin`?"),
        ("hitdie", "elf vs quick", "`quick` is an ability"),
        ("hitdie", "elf(quik) vs orc", "Did you mean `quick`?"),
        ("hitdie", "elf(armour=1) vs orc", "Did you mean `armor`?"),
        ("hitdie", "elf(hp) vs orc", "needs a value"),
        ("hitdie", "elf(hp=1, hp=2) vs orc", "set twice"),
        ("hitdie", "elf(hp=-1) vs orc", "from 0 to 6"),
        ("hitdie", "elf(armor=-1) vs orc", "at least 0"),
        ("hitdie", "elf(die=2d6) vs orc", "one die"),
        ("hitdie", "elf(hp=1", "stops too soon"),
        ("hitdie", "elf vs 0 orc", "from 1 to 1,000"),
        ("hitdie", "600 elf vs 600 orc", "at most 1,000"),
        ("hitdie", "elf vs 1..3 orc", "sweep"),
        ("hitdie", "thief(quick) vs orc", "picks 2"),
        ("hitdie", "wizard(spark, bolt) vs orc", "picks 1"),
        ("chits", "pc(grudge) vs npc", "pc(level=1, grudge)"),
    ],
)
def test_a_faulty_lineup_says_how_to_mend_it(game, typed, says):
    with pytest.raises(houserule.UsageError) as caught:
        houserule.load(game).fight(typed, seed=1)
    assert says in str(caught.value)


PIECES = 'orc elf(  wizard( ) , vs 2 0 hp= die= .max d8 quick bolt gear "A" " * .. - x é \x00'


@given(st.lists(st.sampled_from(PIECES.split()), max_size=8))
def test_any_text_is_a_lineup_or_a_usage_error(pieces):
    try:
        assert scene_of(ruleset(), read_lineup(ruleset(), "orc vs " + " ".join(pieces))).creatures
    except houserule.UsageError as error:
        assert error.diagnostics


@pytest.mark.parametrize("typed", ["4,6,1", "4 6 1", "[4, 6, 1]", "4, 6 and 1."])
def test_ways_to_write_dice(typed):
    assert read_faces(typed) == (4, 6, 1)


@pytest.mark.parametrize("typed", ["four", "-1", "1.5", "2d6"])
def test_what_is_not_a_face(typed):
    with pytest.raises(houserule.UsageError, match="not the face of a die"):
        read_faces(typed)
