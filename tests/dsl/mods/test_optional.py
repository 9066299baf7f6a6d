"""Optional chapters give way, whole, to any other layer's names."""

import pytest

import houserule
from support import text

SPARES = text(
    """
    mod spares for hitdie

    chapter 1 "Burning", optional
    status scorched:
      counter embers: 0
    ability torch:
      after my hit: give scorched to target
    test "it scorches":
      given orc(torch) vs giant
      dice 6, 1
      orc does attack giant
      expect giant is scorched

    chapter 2 "Fanning", optional
    ability bellows:
      on my damage if target is scorched: +1

    chapter 3 "Apart", optional
    ability stout: armor +1
    """,
    "spares.rules",
)


def traits_with(*mods):
    return set(houserule.load("hitdie", mods)._ruleset.bundles) & {"torch", "bellows", "stout"}


def test_they_stay_if_no_name_is_taken():
    assert traits_with(SPARES, text("ability mine: armor +1")) == {"torch", "bellows", "stout"}


@pytest.mark.parametrize(
    "own",
    ["monster scorched", "event scorched: wound target by 1", "ability mine: counter embers: 0"],
)
def test_one_goes_with_its_tests_and_with_those_that_need_it(own):
    mine = text(own, "mine.rules")
    for mods in ((SPARES, mine), (mine, SPARES)):
        found = houserule.check("hitdie", mods)
        assert [(each.severity, each.file) for each in found] == [("warning", "mine.rules")]
        assert traits_with(*mods) == {"stout"}
