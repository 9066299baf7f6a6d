"""The odds of srd5 agree with a simulation written apart from it.

test_games.py checks the game, runs its own tests, and requires that they fire every rule.
"""

import random
from math import sqrt
from statistics import fmean, pstdev

import pytest
import srd5_simulation as plain

import houserule

FIGHTS = 2500
# So many standard errors. The seeds are fixed, and about twenty figures are compared.
TOLERANCE = 3.5

LINEUPS = {
    "troll, wolf vs hell_hound, 2 dire_wolf": (
        [plain.Troll, plain.Wolf],
        [plain.HellHound, plain.DireWolf, plain.DireWolf],
    ),
    "fighter(level=3) vs 2 wolf, orc": ([plain.Fighter], [plain.Wolf, plain.Wolf, plain.Orc]),
    "fighter(level=3), rogue(level=3), cleric(level=3), wizard(level=3) vs 4 ogre": (
        [plain.Fighter, plain.Rogue, plain.Cleric, plain.Wizard],
        [plain.Ogre] * 4,
    ),
}


@pytest.fixture(scope="module")
def game():
    return houserule.load("srd5")


def agrees(mean, samples):
    return abs(mean - fmean(samples)) <= TOLERANCE * pstdev(samples) * sqrt(2 / FIGHTS)


@pytest.mark.parametrize("lineup", LINEUPS)
def test_wins_rounds_and_deaths_agree_with_the_simulation(game, lineup):
    odds = game.odds(lineup, fights=FIGHTS, seed=1)
    random.seed(1)
    wins, rounds, deaths = zip(*(plain.fight(*LINEUPS[lineup]) for _ in range(FIGHTS)), strict=True)
    assert 0.2 < odds.win[0] < 0.9
    assert agrees(odds.win[0], wins)
    assert agrees(odds.rounds, rounds)
    for creature, dead in zip(odds.creatures, zip(*deaths, strict=True), strict=True):
        assert agrees(creature.fates["dead"], dead), creature.name
