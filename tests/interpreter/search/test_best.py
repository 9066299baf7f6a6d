"""Best play, against a solver that was written apart, and against sums done by hand."""

import json
from pathlib import Path

import pytest

import houserule
from backends import BACKENDS, only_on
from houserule import RuleText

KNOWN = json.loads((Path(__file__).parent / "known_play.json").read_text())
HITDIE = houserule.load("hitdie")

# The gambler wins with a 6. Whoever is still there after round 3 is struck down.
GAMBLE = RuleText("""
game gamble
pool life: 1
state standing if it.life > 0
creature gambler:
  pool tries: 2
  roll luck: d6
  on my luck if natural < 6, optional, costs tries: reroll
  auto never
  action bet on standing enemy, stake = choose from 0 to 2:
    if roll luck + stake >= 6: take 1 from target.life
    else if stake is 2: take 1 from my life
  action yield_up: take 1 from my life
creature house:
  action collect on standing enemy if round.number is 3: take 1 from target.life
""")


@pytest.mark.parametrize("row", KNOWN["best"], ids=lambda row: row["lineup"])
def test_known_best_play(row):
    best = HITDIE.odds(row["lineup"], play="best,tactics")
    assert best.method == "exact" and best.play == ("best", "tactics")
    assert best.win[0] == pytest.approx(row["best"], abs=1e-9)


def worth(rounds, tries):
    """By hand: the gambler's chance with so many bets and rerolls left."""
    if not rounds:
        return 0.0

    def with_stake(stake):
        def kept(face, left):
            return 1.0 if face + stake >= 6 else 0.0 if stake == 2 else worth(rounds - 1, left)

        again = sum(kept(face, tries - 1) for face in range(1, 7)) / 6 if tries else 0.0
        return sum(max(kept(face, tries), again * (face < 6)) for face in range(1, 7)) / 6

    return max(map(with_stake, range(3)))


@pytest.mark.parametrize("backend", BACKENDS)
def test_actions_numbers_and_optional_rules_are_all_chosen(backend, verified):
    with only_on(backend):
        odds = houserule.load(GAMBLE).odds("gambler vs house", play="best")
    assert odds.win[0] == pytest.approx(worth(3, 2), abs=1e-12)
    assert "yield_up" not in odds.creatures[0].uses and odds.creatures[0].uses["gambler"] > 0.5


def test_the_second_side_can_be_the_one():
    odds = houserule.load(GAMBLE).odds("house vs gambler", play=["tactics", "best"])
    assert odds.win[1] == pytest.approx(worth(2, 2), abs=1e-12)


def test_an_endless_fight_is_bounded_and_says_what_it_leaves_out():
    chits, lineup = houserule.load("chits"), "pc(injuries=2) vs npc(injuries=2)"
    best, usual = chits.odds(lineup, play="best"), chits.odds(lineup)
    assert best.error < 1e-6 and best.win[0] > usual.win[0] - 1e-6
    assert best.unused == ("Move",)


def test_a_told_fight_makes_the_solved_choices():
    game = houserule.load(GAMBLE)
    usual, best = (
        game.fight("gambler vs house", play=play, dice=[2, 2, 1, 3, 4])
        for play in ("tactics", "best")
    )
    # It saves both rerolls for its last bet, and only then stakes enough to win with a 4.
    assert (best.winner, best.rounds) == (0, 3) and usual.winner == 1


@pytest.mark.parametrize(
    ("play", "message"),
    [("best,best", "Only one side"), ("god", "Did you mean `good`"), ("good,good,good", "2 sides")],
)
def test_a_wrong_style_is_refused(play, message):
    with pytest.raises(houserule.UsageError, match=message):
        HITDIE.odds("orc vs orc", play=play)
