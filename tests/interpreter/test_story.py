"""The sentences that the engine supplies, so that homebrew is told without any narration."""

from itertools import groupby

import pytest

import houserule
from support import text


def lines(homebrew, lineup, *steps, game="hitdie"):
    """The story of some test steps, a paragraph to a line."""
    test = "\n  ".join(('test "story":', f"given {lineup}", *steps, "expect yes"))
    rules = houserule.RuleText(f"{text(homebrew).text}\n{test}\n")
    (result,) = houserule.run_tests(game, rules).results
    assert [str(each) for each in result.diagnostics] == []
    paragraphs = groupby(result.events, key=lambda event: event.paragraph)
    return [" ".join(event.text for event in events) for _, events in paragraphs]


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [
        ("before harm against me: halve amount", "Goblin's Knack: 3 counts as 1."),
        ("before harm against me: armor +2", "Goblin's Knack: armor 0 counts as 2."),
        ("cannot be target of harm", "Knack: Goblin is not affected."),
        ("after hit against me: wound actor by 1", "Goblin's Knack: Orc loses 1 hp"),
        ("after hit against me: heal me by 1", " Knack: Goblin gains 1 hp"),
        ("before hit against me: cancel", "Goblin's Knack: Orc's hit comes to nothing."),
    ],
)
def test_a_rule_is_named_where_it_makes_a_difference(rule, sentence):
    dice = "dice 4" if "cancel" in rule else "dice 4, 3"
    homebrew = f"ability knack:\n  {rule}"
    (line,) = lines(homebrew, "orc vs goblin(knack)", dice, "orc does attack goblin")
    assert sentence in line


def test_a_redirected_attack_names_both_targets():
    homebrew = "ability guardian:\n  before attack against ally: set target to me"
    steps = ("dice 1", "giant does attack goblin")
    assert lines(homebrew, "giant vs goblin, orc(guardian)", *steps) == [
        "Orc's Guardian: Orc is the target instead of Goblin. Giant attacks Orc: 1: a miss."
    ]


def test_more_dice_are_told_as_dice():
    homebrew = "ability wound_up:\n  on my damage: set die to 3 of my die"
    (line,) = lines(homebrew, "orc(wound_up) vs giant", "dice 4, 1, 2, 3", "orc does attack giant")
    assert "Damage: 1 + 2 + 3 = 6, 3d6 from Wound Up." in line


def test_a_counter_is_told_in_the_singular_or_the_plural():
    homebrew = """
        ability necks:
          counter heads "Heads": 3
          action sprout on living friend, anytime: add 2 to my heads
        """
    assert lines(homebrew, "orc(necks)", "orc does sprout orc", "take 4 from orc.heads") == [
        "Orc uses Sprout on itself. Orc is up to 5 heads. Orc is down to 1 head."
    ]


def test_a_trait_that_ends_itself_is_named_once():
    homebrew = "status held:\n  after my attack: end this"
    (line,) = lines(homebrew, "orc(held) vs goblin", "dice 1", "orc does attack goblin")
    assert line.endswith("a miss. Orc loses Held.")


def test_a_quiet_trait_is_named_when_its_end_does_something():
    homebrew = "status fuse, quiet:\n  before this ends: wound me by 1"
    assert lines(homebrew, "orc(fuse)", "take fuse from orc") == [
        "Fuse: Orc loses 1 hp and has 5 left."
    ]


def test_a_cancelled_turn_is_a_lost_turn():
    homebrew = "status dazed:\n  before my turn: cancel"
    story = lines(homebrew, "orc(dazed) vs goblin", "dice 6, 1", "play slot")
    assert story[-1] == "Dazed: Orc loses its turn."


def test_a_moved_boundary_is_told_only_when_it_changes_the_outcome():
    steps = ("dice 1, 2", "repeat 2 times: pc does attack npc")
    miss, injury = lines("", "pc(level=1, keen_edge) vs npc", *steps, game="chits")
    assert miss == "PC attacks NPC: 1: a miss."
    assert injury.startswith("PC attacks NPC: 2, injury needs 1 less from Keen Edge: an injury.")


def test_a_moved_target_number_is_told_only_when_it_changes_the_outcome():
    homebrew = "ability slippery:\n  on to_hit against me: needs 1 more"
    steps = ("dice 3, 4", "repeat 2 times: orc does attack goblin")
    assert lines(homebrew, "orc vs goblin(slippery)", *steps) == [
        "Orc attacks Goblin: 3: a miss.",
        "Orc attacks Goblin: 4, needing 1 more from Slippery: a miss.",
    ]


def test_a_deed_and_its_roll_share_a_line():
    (line,) = lines("", "pc(level=1, shadow_step)", "dice 5", "pc does hide", game="chits")
    assert line.startswith("PC uses Hide. PC tries a deed (Hide): 5: a success.")


def test_each_creature_gets_a_line_at_the_start_and_in_the_aftermath():
    steps = ("dice 1, 1, 1, 1", "play opening", "wound every fighter by 10", "dice 1, 1")
    story = lines("", "2 fighters, cleric vs orc", *steps, "play ending")
    assert [line.count("is blessed") for line in story if "is blessed" in line] == [1, 1, 1]
    assert [line.count("clings") for line in story if "clings" in line] == [1, 1]


def test_a_side_goes_by_someone_who_still_stands_for_it():
    steps = ("wound goblin by 4", "dice 6, 1, 1, 4, 4", "play fight")
    story = lines("", "goblin, orc, giant vs skeleton", *steps)
    assert story[-1] == "Orc's side wins after 1 round, with Orc and Giant standing."


@pytest.mark.parametrize(
    ("expectation", "reason"),
    [
        ("wizard can conjure", "no uses left"),
        ("wizard can bolt orc", "Wizard does not have `bolt`"),
        ("wizard can spark", "not a target"),
    ],
)
def test_a_failed_expect_can_says_what_stands_in_the_way(expectation, reason):
    rules = f"""
        test "it cannot":
          given wizard, orc
          wizard does conjure
          expect {expectation}
        """
    (result,) = houserule.run_tests("hitdie", text(rules)).results
    assert not result.passed
    assert reason in result.diagnostics[0].message
