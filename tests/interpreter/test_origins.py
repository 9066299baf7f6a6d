"""Each sentence of a told fight leads to the lines that made it so."""

import pytest

import houserule
from support import text

GAME = """game pit
pool life: 3
stat hide: 0
stat frail: 1
state standing if it.life > 0
state weak if it.life <= it.frail
creature rat
creature mole:
  hide 0
roll snap: d6, needs 7+
roll luck: d2
table luck:
  1: bad
  2: good
action bite on standing enemy:
  if roll luck is good: say "Ha."
  if roll snap: take 2 - target.hide from target.life
rule pity:
  after bite if target is weak: say "Pity."
"""


def lines_behind(mod, words, lineup="rat vs mole"):
    game = houserule.load(text(GAME, "pit.rules"), text(f"change roll snap, needs 1+\n{mod}"))
    event = next(each for each in game.fight(lineup, seed=1).events if words in each.text)
    return [each.line for each in event.rules if each.file == "homebrew.rules"], event


def test_a_change_comes_before_the_rule_that_it_overruled():
    _, event = lines_behind("", "snap")
    assert [(each.file, each.line, each.is_change) for each in event.rules] == [
        ("homebrew.rules", 1, True),
        ("pit.rules", 10, False),
    ]


@pytest.mark.parametrize(
    ("mod", "words", "lines"),
    [
        ("change table luck:\n  1: good\n", "luck", [2]),
        ("change stat frail: 3\n", "Pity", [2]),
        ("replace state weak if it.life < 9\n", "Pity", [2]),
        ("change creature mole:\n  frail 1\n  hide 1\n", "Mole is down", [4]),
        ("change creature mole:\n  hide 1\n", "Rat is down", []),
        ("change stat frail: 3\n", "luck", []),
        ("replace roll luck: d2\n", "luck", [2]),
    ],
)
def test_a_change_to_what_a_rule_reads_is_named_where_it_bears(mod, words, lines):
    assert lines_behind(mod, words)[0] == lines
