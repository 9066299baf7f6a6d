"""What counts as a mechanic, as an integer, and as working for others."""

from functools import cache

import pytest

import houserule
from houserule.api.game import rules_in
from houserule.interpreter.judging.form import changes_of, mechanics
from houserule.interpreter.judging.integers import integers
from support import text

GAME = """
game duel
ladder d4 d6 d8
tags sharp, loud
stat power: 1
stat dmg: 1d4 + 1
stat ward(sort): 0
pool life: 4
state standing if it.life > 0
kind knack like trait
trait maimed: cannot act
trait lucky:
  on my check: +1
creature ann
creature wolf:
  action bite on standing enemy: hurt target by 1
creature spider:
  action bite on standing enemy: hurt target by 2
roll check: d6, needs 4+
roll score: 3d4, drop lowest
table rank:
  1: 2
  2 to 9: 3
event hurt by amount: take amount from target.life
event strike, dice = 2d4: hurt target by dice
action poke on standing enemy:
  if roll check: hurt target by 2
criteria knack:
  holder "ann"
  panel "holder vs ann"
  mechanics 1
  integers 1
  affects holder
  direction better
"""
# A trait's lines, and how many mechanics and integers it has.
FORMS = {
    "dmg 2d6 + 1": (1, 1),
    "dmg 2d6\n  dmg +3 if my life < 2": (1, 2),
    "on my check: set die to my dmg": (1, 0),
    "on my check: set die to 2d6 + 1": (1, 1),
    "on my check: double all dice": (1, 0),
    "on my check: set natural to 5": (1, 0),
    "on my score: keep highest 2": (1, 1),
    "on my score: reroll every face where it is 1": (1, 0),
    "on my check: + (if my life < 2 then 3 else 2)": (1, 2),
    "on my check: + (if my life < 2 then 3 else 0)": (1, 1),
    "on my check: + rank(my power)": (1, 2),
    "on my check: + rank(4)": (1, 1),
    "on my check:\n    ignore lucky\n    if total is 1: +2": (2, 1),
    "after my poke: strike target, dice = 3d6": (1, 1),
    "after my poke:\n    after this round: hurt target by 2": (1, 1),
    "after my poke:\n    while roll check, at most 3 times: hurt target by 1": (1, 1),
    "after my poke: target does bite me": (1, 1),
    "after my turn: take another turn": (1, 1),
    "after my turn:\n    take another turn\n    hurt me by 2": (2, 2),
    "before my turn, even if fallen: add 1 to my life": (1, 1),
    "has no turn": (1, 0),
    "has a whole turn if my life is 0\n  counts for my home": (2, 0),
    "can poke, despite maimed": (1, 0),
    "ward(sharp) +2": (1, 1),
    "ward(sharp) +2\n  ward(loud) +2": (2, 1),
    "action on up to 2 standing enemies: hurt target by 3": (1, 2),
    "before fight, few = choose up to 2 standing enemies: hurt few by 3": (1, 2),
    "before fight: add a copy of me to my side": (1, 1),
    "after my poke: give lucky from target to me": (1, 0),
    "after my poke: change back": (1, 0),
    "before I change side: cancel": (1, 0),
    "before enemy use if trait is limited: cancel": (1, 0),
}
FOR_OTHERS = {
    "before enemy use: cancel": True,
    "on ally check: double all dice": True,
    "before ally changes side: cancel": True,
    "after ally turn: I take a turn": False,
    "after enemy poke:\n    after this round: hurt actor by 1": False,
}
LINES = [*FORMS, *FOR_OTHERS]


@cache
def ruleset():
    traits = "".join(f"knack sample_{i}:\n  {lines}\n" for i, lines in enumerate(LINES))
    return rules_in(houserule.load(text(GAME, "duel.rules"), text(traits)))


def changes(lines):
    return changes_of(ruleset(), f"sample_{LINES.index(lines)}")


def verdicts(rules):
    return {each.name: each for each in houserule.validate(text(GAME, "duel.rules"), text(rules))}


@pytest.mark.parametrize("lines", FORMS)
def test_mechanics_and_integers(lines):
    assert (len(mechanics(changes(lines))), len(integers(changes(lines)))) == FORMS[lines]


@pytest.mark.parametrize("lines", FOR_OTHERS)
def test_whether_it_changes_the_rules_for_others(lines):
    assert any(each.on_others for each in changes(lines)) == FOR_OTHERS[lines]


def test_dice_are_named_as_they_are_written():
    assert integers(changes("dmg 2d6 + 1")) == ["how much (2d6+1)"]


def test_a_template_gets_no_verdict_and_each_instance_does():
    found = verdicts("""
        knack keen(points):
          on my check: + points
        creature bob:
          has keen(1), keen(-1)
    """)
    assert {name: each.verdict for name, each in found.items()} == {
        "keen(1)": "accept",
        "keen(-1)": "reject",
    }


def test_an_instance_that_only_homebrew_names_is_not_one_of_the_games_own():
    game = GAME.replace("  direction better", "  ceiling peers") + (
        "knack keen(points):\n  on my check: + points\ncreature cy:\n  has keen(1)\n"
    )
    homebrew = "creature bob:\n  has keen(5)\nknack sure:\n  on my check: +3\n"
    (found,) = houserule.validate(text(game, "duel.rules"), text(homebrew))
    assert (found.verdict, found.ceiling_name) == ("refer", "Keen (1)")


def test_a_natural_that_dropping_a_die_allows_is_not_proved_impossible():
    found = verdicts("""
        knack low:
          on my score if natural is 2: +1
        knack lowest:
          on my check if natural is 0: +1
    """)
    assert "is proved" not in found["low"].reasons[0]
    assert "is proved" in found["lowest"].reasons[0]
