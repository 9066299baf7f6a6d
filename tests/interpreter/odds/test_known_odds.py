"""Odds on which two other implementations of the games agree: one solved, one sampled."""

import json
from fractions import Fraction
from math import sqrt
from pathlib import Path

import pytest

from backends import BACKENDS, PYTHON, WASM, only_on
from lineups import game
from support import LONG

ROWS = json.loads((Path(__file__).parent / "known_odds.json").read_text())
FIGHTS = {PYTHON: 20_000 if LONG else 5_000, WASM: 1_000_000 if LONG else 50_000}
MOST_STATES_IN_PYTHON = 20_000 if LONG else 2_000


def rows(wanted):
    return pytest.mark.parametrize(
        "row",
        [row for row in ROWS if wanted(row)],
        ids=lambda row: " ".join((row["game"], *row["mods"], row["lineup"])),
    )


@pytest.mark.parametrize("backend", BACKENDS)
@rows(lambda row: True)
def test_sampled(row, backend):
    fights = FIGHTS[backend]
    with only_on(backend):
        found = game(row["game"], *row["mods"]).odds(row["lineup"], fights=fights, seed=7)
    assert (found.method, found.fights) == ("sampled", fights)
    for ours, known in zip((*found.win, found.draw), (*row["win"], row["draw"]), strict=True):
        chance = max(known, 1 / fights)
        spread = 1 / fights + 1 / row.get("sampled_fights", float("inf"))
        assert abs(ours - known) <= 4.5 * sqrt(chance * (1 - chance) * spread) + 1e-12


@rows(lambda row: "states" in row)
def test_solved_natively(row):
    assert_solved(row, WASM)


@rows(lambda row: row.get("states", float("inf")) <= MOST_STATES_IN_PYTHON)
def test_solved_in_python(row):
    assert_solved(row, PYTHON)


def assert_solved(row, backend):
    with only_on(backend):
        found = game(row["game"], *row["mods"]).odds(row["lineup"], exact=True)
    within = max(1e-9, row.get("error", 0))
    assert found.error <= within
    assert (*found.win, found.draw) == pytest.approx((*row["win"], row["draw"]), abs=within)
    if "first_wins" in row:
        assert (found.method, found.error) == ("exact", 0)
        assert found.win_fraction[0] == row["first_wins"]
        assert sum(map(Fraction, found.win_fraction)) <= 1
