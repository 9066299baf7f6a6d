"""Odds on which two other implementations of the games agree: one solved, one sampled."""

import json
from fractions import Fraction
from math import sqrt
from pathlib import Path

import pytest

from lineups import game
from support import LONG

ROWS = json.loads((Path(__file__).parent / "known_odds.json").read_text())
FIGHTS, MOST_STATES = (20_000, 20_000) if LONG else (5_000, 2_000)


def rows(wanted):
    return pytest.mark.parametrize(
        "row",
        [row for row in ROWS if wanted(row)],
        ids=lambda row: " ".join((row["game"], *row["mods"], row["lineup"])),
    )


@rows(lambda row: True)
def test_sampled(row):
    found = game(row["game"], *row["mods"]).odds(row["lineup"], fights=FIGHTS, seed=7)
    assert (found.method, found.fights) == ("sampled", FIGHTS)
    for ours, known in zip((*found.win, found.draw), (*row["win"], row["draw"]), strict=True):
        chance = max(known, 1 / FIGHTS)
        spread = 1 / FIGHTS + 1 / row.get("sampled_fights", float("inf"))
        assert abs(ours - known) <= 4.5 * sqrt(chance * (1 - chance) * spread) + 1e-12


@rows(lambda row: row.get("states", float("inf")) <= MOST_STATES)
def test_solved(row):
    found = game(row["game"], *row["mods"]).odds(row["lineup"], exact=True)
    within = max(1e-9, row.get("error", 0))
    assert found.error <= within
    assert (*found.win, found.draw) == pytest.approx((*row["win"], row["draw"]), abs=within)
    if "first_wins" in row:
        assert (found.method, found.error) == ("exact", 0)
        assert found.win_fraction[0] == row["first_wins"]
        assert sum(map(Fraction, found.win_fraction)) <= 1
