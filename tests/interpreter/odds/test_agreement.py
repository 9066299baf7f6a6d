"""Told, sampled, solved and hand-coded fights are the same fights."""

import runpy
from math import sqrt

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from houserule.interpreter.runtime.ports import SeededDice
from lineups import game, homebrew_in, lineups
from support import ROOT

HAND_CODED = runpy.run_path(str(ROOT / "tests/benchmarks/peers/handcoded.py"))["simulate"]
GAMES = pytest.mark.parametrize("name", ["hitdie", "chits"])
FEWER = settings(max_examples=settings().max_examples // 2)


def assert_near(one, other, *fights):
    chance = min(max((one + other) / 2, 0.005), 0.995)
    assert abs(one - other) <= 4.5 * sqrt(chance * (1 - chance) * sum(1 / n for n in fights))


@GAMES
@FEWER
@given(data=st.data())
def test_sampled_odds_are_the_hand_coded_ones(name, data):
    lineup = data.draw(lineups(name))
    ours = game(name).odds(lineup, fights=1500, seed=1)
    theirs = HAND_CODED(name, lineup, 1500, 2)
    for one, other in zip((*ours.win, ours.draw), (*theirs["win"], theirs["draw"]), strict=True):
        assert_near(one, other, 1500, 1500)


@GAMES
@FEWER
@given(data=st.data())
def test_solved_odds_are_the_sampled_and_hand_coded_ones(name, data):
    lineup = data.draw(lineups(name, most=1))
    assume("necromancy" not in lineup and lineup.count("wizard") < 2)
    solved = game(name).odds(lineup, exact=True)
    sampled = game(name).odds(lineup, fights=4000, seed=1)
    assert sum(solved.win) + solved.draw == pytest.approx(1)
    assert_near(solved.win[0], sampled.win[0], 4000)
    assert_near(solved.win[0], HAND_CODED(name, lineup, 4000, 2)["win"][0], 4000)
    assert solved.rounds == pytest.approx(sampled.rounds, rel=0.1)
    for one, other in zip(solved.creatures, sampled.creatures, strict=True):
        assert_near(one.drop, other.drop, 4000)
        assert_near(one.fates["dead"], other.fates["dead"], 4000)


@GAMES
@FEWER
@given(data=st.data(), seed=st.integers(-1000, 1000))
def test_a_told_fight_ends_as_the_untold_one_of_its_seed(name, data, seed):
    rules = game(name, "cookbook")
    lineup = data.draw(lineups(name) | lineups(name, 2, homebrew_in(name)))
    told, untold = rules.fight(lineup, seed=seed), rules.odds(lineup, fights=1, seed=seed)
    assert untold.win == (told.winner == 0, told.winner == 1)
    assert untold.rounds == told.rounds
    for creature, odds in zip(told.creatures, untold.creatures, strict=False):
        assert odds.fates["dead"] == ("dead" in creature.traits)


def test_a_seed_gives_the_same_dice_on_every_python():
    def faces(seed):
        dice = SeededDice(seed)
        return [dice.roll(20, "a test") for _ in range(8)]

    assert faces(5) == [7, 12, 16, 7, 11, 19, 10, 14]
    assert faces(-5) != faces(5)
