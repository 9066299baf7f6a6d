"""Nothing that passes `check` does nothing in silence: it works, or there is a warning."""

from pathlib import Path

import pytest

import houserule
from support import text

FAULTS = Path(__file__).parent / "faults"


@pytest.mark.parametrize("game", ["hitdie", "chits"])
def test_what_once_did_the_wrong_thing(game):
    results = houserule.run_tests(game, FAULTS / f"{game}.rules").results
    assert [f"{each.name}: {fault}" for each in results for fault in each.diagnostics] == []
    assert results


def said(rules):
    return [f"{each.message} {each.hint}" for each in houserule.check("hitdie", text(rules))]


def ability(*lines):
    return "\n  ".join(("ability probe:", *lines))


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("before my turn if my hp is 0: heal me by 1", "add `, even if fallen`"),
        ("before my turn if I am fled and my armor > 1: heal me by 1", "they have no turns"),
        ("after round if my hp < 1: heal me by 1", "add `, even if fallen`"),
        ("after fight if I am not standing: heal me by 1", "add `, even if fallen`"),
        ("on my damage if my hp < 0: +1", "never true"),
        ("on my damage if my armor > 2 and my armor < 3: +1", "never true"),
        ("on my save from attack: +1", "`during attack`"),
        ("on my damage if total > 2: ignore gang_up", None),
        ("on my to_hit if total > 2: ignore gang_up", "a rule of its own"),
        ("before my turn if my hp is 0, even if fallen: heal me by 1", None),
        ("before my turn if my hp is 1: heal me by 1", None),
        ("after my turn if my hp is 0: heal me by 1", None),
        ("after hit against me if my hp is 0: heal me by 1", None),
        ("on my damage if my hp < 0 or target.hp > 3: +1", None),
    ],
)
def test_a_rule_that_cannot_fire_gets_a_warning(rule, words):
    found = said(ability(rule))
    assert [words in each for each in found] == [True] * bool(words)


def test_a_turn_for_the_fallen_ends_the_warning():
    assert said(ability("has a turn", "before my turn if my hp is 0: heal me by 1")) == []


@pytest.mark.parametrize(
    ("parent", "child", "warns"),
    [
        ("knack 2", "knack -1", True),
        ("knack -1", "knack -1", True),
        ("knack -1", "knack 3", True),
        ("knack 2", "knack = -1", False),
        ("knack 2", "knack +1", False),
        ("hp 9", "hp -2", False),
        ("hp 9", "knack -1", False),
    ],
)
def test_a_figure_that_may_be_meant_as_a_base_below_0_gets_a_warning(parent, child, warns):
    found = said(f"stat knack: 0\nmonster elder: {parent}\nmonster whelp like elder: {child}")
    assert ["knack = -1" in each for each in found] == [True] * warns


def test_a_lowered_figure_still_subtracts():
    rules = text("stat knack: 0\nmonster elder: knack 2\nmonster whelp like elder: knack -1")
    whelp = houserule.load("hitdie", rules).fight("whelp vs orc", seed=1).creatures[0]
    assert whelp.values["knack"] == 1


def test_dice_in_the_turn_order_are_told_as_whose_they_are():
    fight = houserule.load("hitdie", text("change order by most d20")).fight("orc vs goblin")
    assert "Orc rolls 1d20" in fight.story()
    assert "Goblin rolls 1d20" in fight.story()


RESIST = "ability resist(sort):\n  before harm against me if sort: halve amount\n"


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (RESIST, "have not been checked"),
        (RESIST + "monster imp: has resist(fyre)", "Did you mean `fire`?"),
        (RESIST + "monster imp: has resist", "as in `resist(sort)`"),
        (RESIST + "monster imp: has resist(fire, cold)", "takes 1 value"),
        (RESIST + "monster imp: has resits(fire)", "Did you mean `resist`?"),
        ("monster imp: has charge(2)", "takes no values"),
        ("ability grow(n): has grow(n + 1)\nmonster imp: has grow(1)", "name itself"),
        ("status lit(n): armor +n\n" + ability("after my harm: give lit(amount) to me"), "fixed"),
        ("stat dmg: 1d8 + 1d6", "of one size"),
        ("roll stunt: max(my die, d6)", "my die + d6, keep highest 1"),
        ("roll stunt: d6 - d4", "on my ROLL: -1d4"),
        (ability("on my damage: explode", "on my damage: +1d4"), "do not explode"),
        (
            "roll stunt: d6 + more, more = 0\n"
            + ability("on my stunt: explode", "after my hit: heal me by (roll stunt, more = d4)"),
            "more = 0 of d6",
        ),
        (ability("after my hit: heal me by (roll save, needs target.armor)"), "goal = target"),
        (ability("after my hit: heal me by (roll save, needs 5+)"), "goal = 5"),
        (ability("after my hit: heal me by half amount"), "`harm` and `wound` have one"),
        (ability("after my hit: heal me by half damage"), "`my damage`"),
        ("status lit, for 1 turn of source", "while source is standing"),
        (
            "monster imp:\n  action jab on standing enemy: wound target by 1\n"
            "  action rest_up: heal me by 1\n  auto if my hp < 2",
            "Declare `rest_up` above `jab`",
        ),
        (
            "status lit\n" + ability("after my hit: give lit to target, until after my next turn"),
            "while source is standing",
        ),
        ("monster imp: die 2d6", "Only one die"),
        ("status lit, stacks, for 1 turn of source", "stacks"),
        (ability("after my hit: after this turn: cancel"), "the event is over"),
        (
            ability("after my hit:", "  let all = every ally", "  after this turn: heal all by 1"),
            "kept",
        ),
    ],
)
def test_a_slip_in_a_newer_form_is_named(rules, words):
    assert [words in each for each in said(rules)] == [True]


def test_a_copy_of_a_monsters_own_ability_takes_its_place_with_a_warning():
    rules = (
        "ability undead_fortitude:\n"
        "  before wound against me if amount >= my hp and not radiant and not critical:\n"
        "    if (roll save for me, constitution, dc = 5 + amount): set amount to my hp - 1"
    )
    assert [each.code for each in houserule.check("srd5", text(rules))] == ["shadows"]


def test_why_names_the_rule_that_refuses_a_named_target():
    game = houserule.load("chits", text("ability aloof: cannot be target of attack"))
    story = game.fight("npc vs pc(aloof), pc", seed=1, why="attack").story()
    assert "Aloof says `cannot be target of attack`" in story


def test_a_line_up_can_name_values_that_no_rule_does():
    game = houserule.load("hitdie", text(RESIST))
    lineup = "thief(Resist(Fire)) vs dragon"
    assert "resist(fire)" in game.fight(lineup, seed=1).creatures[0].traits
    plain = game.odds("thief vs dragon", exact=True).win[0]
    assert game.odds(lineup, exact=True).win[0] > plain
    with pytest.raises(houserule.HouseruleError, match="Did you mean `fire`"):
        game.fight("thief(resist(fyre)) vs dragon")


def test_a_name_in_a_line_up_comes_before_another_creatures_title():
    game = houserule.load("hitdie", text('monster big_orc "Orc": hp 11'))
    assert game.fight("orc vs goblin", seed=1).creatures[0].kind == "orc"


def test_a_line_up_can_give_a_text_as_a_value():
    game = houserule.load("hitdie", text('ability motto(words): before fight: say "{words}!"'))
    assert "Fear (not) us!" in game.fight('orc(motto("Fear (not) us")) vs goblin').story()
