"""The search behind `tune`, on made-up curves whose answers are known."""

from math import exp, sqrt
from random import Random

import pytest

from houserule.interpreter.odds.tuning import Point, Search

FIGHTS = (3_000, 30_000, 200_000)


def searched(curve, size, target, seed=None):
    """With a seed, each measurement has the noise of its level's number of fights."""
    search, random = Search(size, target, (120, 10, 4)), Random(seed)
    while wanted := search.wanted():
        for place, level in wanted:
            chance = curve(place)
            spread = 0 if seed is None else sqrt((chance * (1 - chance) + 1e-3) / FIGHTS[level])
            chance = random.gauss(chance, spread)
            ends = chance - 1.96 * spread, chance + 1.96 * spread
            search.points[place] = Point(level, chance, *ends, is_solved=seed is None)
    return search


def falling(middle, width):
    return lambda place: 1 / (1 + exp(min(500, (place - middle) / width)))


@pytest.mark.parametrize("size", [1, 2, 40, 41, 5_000, 10**9])
@pytest.mark.parametrize("target", [0.1, 0.5, 0.7])
def test_it_finds_the_nearest_place_in_few_steps(size, target):
    curve = falling(20, 6)
    search = searched(curve, size, target)
    best = min(range(min(size, 200)), key=lambda place: abs(curve(place) - target))
    assert (search.nearest(), search.ties(), search.other_crossings()) == (best, [], [])
    assert search.is_monotone() and search.is_in_reach() == (size > 2)
    assert all(place in search.points for place in (best - 1, best + 1) if 0 <= place < size)
    assert len(search.points) <= 45


@pytest.mark.parametrize("seed", range(20))
def test_noise_on_a_slow_curve_is_admitted_and_costs_little(seed):
    curve = falling(2_500, 900)
    search = searched(curve, 5_000, 0.7, seed)
    assert curve(search.nearest()) == pytest.approx(0.7, abs=0.007)
    assert search.ties() and search.is_monotone() and not search.other_crossings()


@pytest.mark.parametrize("seed", range(20))
def test_more_fights_tell_close_neighbours_apart(seed):
    search = searched(lambda place: 0.5 + place / 100, 40, 0.701, seed)
    assert (search.nearest(), search.ties()) == (20, [])


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_a_hump_has_two_answers_and_a_top(seed):
    def hump(place):
        return 0.8 * exp(-(((place - 430) / 150) ** 2))

    search = searched(hump, 1_000, 0.4, seed)
    places = sorted([search.nearest(), *search.other_crossings()])
    assert places == pytest.approx([305, 555], abs=6) and not search.is_monotone()
    search = searched(hump, 1_000, 0.9, seed)
    assert not search.is_in_reach() and hump(search.nearest()) > 0.785


def test_out_of_reach_on_a_noisy_plateau_gives_an_end():
    search = searched(lambda place: 0.2 + 0.3 * falling(500, 20)(place), 1_000, 0.7, seed=3)
    assert (search.is_in_reach(), search.is_monotone(), search.nearest()) == (False, True, 0)
