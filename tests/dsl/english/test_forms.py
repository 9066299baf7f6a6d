"""Dice as values, parameters, keys, turns and the rest, as the laws of the language use them."""

import re
from functools import cache
from pathlib import Path

import pytest

import houserule
from houserule.api.game import layers_in
from houserule.api.listing import things_in, with_tests
from houserule.api.showing import describe, reading_of
from houserule.dsl.english import settings
from houserule.dsl.english.naming import Glossary
from houserule.dsl.english.phrases import plural
from houserule.dsl.model import declarations, terms
from support import text

LAWS = Path(__file__).parents[2] / "interpreter" / "laws"
FILES = {int(path.name[:2]): path for path in LAWS.glob("[12][0-9]_*.rules")}
FILES = {number: FILES[number] for number in range(16, 22)}
# Outside the tests, something has to hand `strike` several dice, or its field is one die.
MORE = """
    knack flail:
      after my poke: strike target, dice = 2d6
    knack skilled: power + rank_bonus(my badge)
    knack flurry: repeat poke 2 times
"""
SAID = [
    (16, "blow", "Roll your DMG and add 1."),
    (16, "switched", "When you make a check roll, use your DMG in place of the usual dice."),
    (16, "brutal", "When you are about to strike someone, double the number of dice."),
    (16, "edge", "Your edge is 1 (or 2 if you have Sneaking)."),
    (16, "rank_bonus", "5 to 8: 3"),
    (16, "skilled", "Your power goes up by what the Rank Bonus table gives for your badge."),
    (17, "listener", "After an enemy bites someone, mark by 7."),
    (17, "muzzled", "You cannot bite."),
    (17, "blast", "To blast a creature, hurt the target by 4 (tagged with the sort)."),
    (17, "elemental", "When you are about to hurt someone, count it as tagged with your element."),
    (18, "scholar", "Your maximum slots for level 1 go up by 1."),
    (18, "caster", "Choose a number from 1 to 3 that you can pay for as the level."),
    (18, "surge", "At a cost of as much of your mana as the size, when you make a check roll:"),
    (18, "tough", "This does not stack with itself or with Thick: only the first applies."),
    (19, "score", "Roll 4d6 and drop the lowest die."),
    (19, "picky", "When you roll pair, reroll every die rolled that is at most 2, once."),
    (20, "boss", "At the end of your turn, take a whole turn at once."),
    (20, "drawn", "You have no turn of your own in the turn order."),
    (20, "marked", "Marked lasts until the end of the giver's next turn."),
    (21, "last_blow", "You can still poke, despite Maimed."),
    (21, "loyal", "When you are about to change sides, stop it from happening."),
    (21, "rally", "Choose up to 2 different standing allies."),
    (21, "pacifist", "If nobody is playing you, never use Poke."),
    (21, "unwilling", "A creature that nobody plays never uses this."),
]
OWN_VALUE = {
    "set amount to amount * 3": "multiply the amount by 3",
    "set amount to amount - 1": "take 1 from the amount",
    "set amount to amount / 3": "divide the amount by 3, rounding down",
    "set amount to min(amount, 2)": "lower the amount to 2 if it is higher",
    "set amount to max(1, amount)": "raise the amount to 1 if it is lower",
    "set amount to amount * 2 + 1": "set the amount to (twice the amount) plus 1",
    "set amount to max(amount - 1, 1)": (
        "set the amount to what it is now minus 1, but never less than 1"
    ),
    "actor does blast me, amount = amount": "have that creature blast you (with the same amount)",
}
LEAKS = re.compile(r"[_#{}<>=]|\w\.[a-z]|\w\(|the \(\w+\)|own dice|\bNone\b|  | [,.]|\ba [aeio]")


@cache
def law(number):
    return houserule.load(LAWS / "lab.rules", [FILES[number], *[text(MORE)] * (number == 16)])


def sentences(passages):
    return [said for each in passages for said in (each.text, *sentences(each.steps))]


def read(game, name):
    return [said for reading in describe(game, name) for said in sentences(reading.rules)]


def in_lab(rules):
    return houserule.load(LAWS / "lab.rules", text(rules))


@pytest.mark.parametrize(("number", "name", "said"), SAID)
def test_it_reads_as(number, name, said):
    assert said in read(law(number), name)


@pytest.mark.parametrize("number", FILES)
def test_nothing_internal_shows(number):
    loaded = law(number)
    ruleset = with_tests(loaded)
    game = houserule.Game(ruleset, layers_in(loaded))
    glossary = Glossary(ruleset)
    passages = [p for each in things_in(ruleset) for p in reading_of(game, each, glossary).rules]
    # A test opens with its line-up, as it is typed.
    passages += (p for test in ruleset.tests for p in list(settings.test(glossary, test))[1:])
    said = sentences(passages)
    assert len(said) > 30
    assert [each for each in said if LEAKS.search(re.sub(r'"[^"]*"', "Q", each))] == []


def test_these_reach_every_sort_of_node():
    rulesets = [with_tests(law(number)) for number in FILES]
    parts = tuple((*r.rules, *r.events.values(), *r.tactics, *r.tests) for r in rulesets)
    bases = (terms.BaseTerm, terms.BaseStatement, declarations.Rule)
    every = {sort.__name__ for base in bases for sort in base.__subclasses__()}
    assert every - {type(node).__name__ for node in terms.walk(parts)} == set()


def test_a_rule_that_the_checker_splits_is_said_once():
    assert read(law(20), "bleeding") == [
        "At the start of your turn, if your life is 0, even if you have fallen, mark by 9."
    ]
    game = in_lab("""
        knack lucky:
          on my check: +1
        knack dour:
          on my check or under:
            ignore lucky
            if total is 1: mark by 1
    """)
    lead, *steps = read(game, "dour")
    assert lead == "When you make a check roll or an under roll:"
    assert steps == ["Ignore Lucky this time.", "If the total is 1, mark by 1."]


def test_an_heir_does_not_show_what_it_has_replaced():
    (heir,) = describe(law(17), "dire_wolf")
    assert sentences(heir.rules).count("Bite:") == 1
    assert ("Power", "4 (with Fury)") in heir.stats


@pytest.mark.parametrize(("line", "said"), OWN_VALUE.items())
def test_nothing_is_set_to_itself(line, said):
    game = in_lab(f"""
        event blast, amount = 1: take amount from target.life
        knack odd:
          before hurt against me: {line}
    """)
    assert read(game, "odd") == [f"When anyone is about to hurt you, {said}."]


def test_newcomers_have_their_plurals():
    game = in_lab("figure half\nknack split:\n  before fight: add 2 new half to my side\n")
    assert read(game, "split") == ["At the start of each fight, add 2 new halves to your side."]
    plurals = {
        "dire wolf": "dire wolves",
        "man at arms": "men at arms",
        "shaman": "shamans",
        "giant mouse": "giant mice",
        "chief": "chiefs",
        "harpy": "harpies",
    }
    assert {noun: plural(noun) for noun in plurals} == plurals
