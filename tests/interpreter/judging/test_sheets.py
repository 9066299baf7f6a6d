"""Whole sheets, and what a creature costs."""

import pytest

from houserule.api.judging import homebrew_of
from houserule.interpreter.judging.judge import Judge
from support import text


def judge(rules, game="chits"):
    offer = homebrew_of(game, text(rules), (), None).offer()
    return Judge(offer.ruleset, offer)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (
            "ability kit: has keen_edge, thick_hide\nunit own like pc: level 1, has kit",
            "two of the strengths",
        ),
        (
            "unit own like pc:\n  level 1\n  has grudge\n  before fight: give die_hard to me",
            "two of the strengths",
        ),
        (
            "strength twin:\n  on my battle: +1\nunit own like pc:\n  level 2\n"
            "  has weapon_master, twin",
            "same bonus as Weapon Master",
        ),
        ("unit own like pc:\n  on my battle: +1", "Besides its strengths"),
        (
            "weakness rusty:\n  on my special if from cast: -1\nunit own like pc: has rusty",
            "does not bite",
        ),
        ("unit own like npc:\n  on my battle: +5", "is worth"),
    ],
)
def test_a_sheet_is_judged_as_a_whole(rules, words):
    assert words in judge(rules).fault("own").reason


def test_a_weakness_to_what_the_character_can_do_counts():
    rules = """
        weakness rusty:
          on my special if from cast: -1
        unit own like pc:
          level 1
          has hedge_magic, rusty
    """
    assert judge(rules).fault("own") is None


def test_the_mend_of_a_sheet_gives_it_room():
    found = judge("unit own like pc:\n  level 1\n  has grudge, die_hard\n").verdict("own")
    assert found.mends == ("Write `level 2` at line 2.",)


def test_a_monster_far_from_its_cost_is_told_the_cost_that_fits():
    own = judge("monster dear like goblin: xp 900\nmonster plain like goblin", "srd5")
    fault = own.fault("dear")
    assert (fault.verdict, "far weaker" in fault.reason) == ("refer", True)
    assert fault.fitting[0] == "xp" and 25 <= fault.fitting[1] <= 100
    assert own.fault("plain") is None
