"""The engine agrees with the reference on the shipped games, their mods and the cookbook."""

from functools import cache

import pytest

import houserule
from differential import engine
from differential.compare import Case
from lineups import homebrew_in
from support import LONG, ROOT, part_of

SEEDS = range(20 if LONG else 2)
LINEUPS = {
    "duel": ["duellist vs duellist"],
    "hitdie": [
        "fighter, cleric, thief, wizard vs dragon",
        "fighter(eagle_eye, lead), cleric(curses_of_chaos), elf vs 2 orc, minotaur vs 3 goblin",
        "wizard(blast, illusion, summon), thief(quick, sneak_attack) vs giant, skeleton",
    ],
    "chits": ["2 pc vs 3 npc", "pc(level=2, position=1), pc(injuries=2) vs npc(defense=2), npc"],
}
SMALL_LINEUPS = [
    ("duel", "duellist(dice=1) vs duellist(dice=2)"),
    ("chits", "npc(injuries=2) vs npc(injuries=2)"),
]
MODS = [
    (name, path.stem)
    for name in ("hitdie", "chits")
    for path in sorted((ROOT / "rulesets" / name / "mods").glob("*.rules"))
]
# A trait of the cookbook goes in the braces.
COOKBOOK_LINEUPS = {
    "hitdie": "orc({0}, mace), wizard({0}, in_back) vs giant, goblin({0}), goblin(winter_breath)",
    "chits": "pc({0}), pc({0}, injuries=2) vs npc({0}, position=3), npc(defense=1, position=1)",
}


@cache
def game(name, *mods):
    return houserule.load(name, mods)


def assert_agrees(game, lineup, seeds=SEEDS):
    case = Case(game, lineup)
    for seed in seeds:
        assert "told" in case.told(seed)
    assert {"sampled on python", "sampled on wasm"} <= case.sampled(-1, 2 * len(seeds))


@pytest.mark.parametrize(("name", "lineup"), [(n, each) for n in LINEUPS for each in LINEUPS[n]])
def test_a_game(name, lineup):
    assert_agrees(game(name), lineup)


@pytest.mark.parametrize(("name", "mod"), MODS)
def test_a_mod(name, mod):
    assert_agrees(game(name, mod), LINEUPS[name][0])


@pytest.mark.parametrize("name", COOKBOOK_LINEUPS)
def test_the_traits_of_the_cookbook(name):
    """A few at a time, since each line-up has to be compiled."""
    traits, step = homebrew_in(name), 1 if LONG else 4
    assert len(traits) > 10
    for first in part_of(range(0, len(traits), step), 4):
        lineup = COOKBOOK_LINEUPS[name].format(", ".join(traits[first : first + step]))
        assert_agrees(game(name, "cookbook"), lineup, SEEDS if LONG else [first])


def test_the_creatures_of_the_cookbook():
    plain, cookbook = game("hitdie"), game("hitdie", "cookbook")
    kinds = [bundle.label.name for bundle in engine.ruleset_of(cookbook).of_sort("creature")]
    added = [kind for kind in kinds if kind not in engine.ruleset_of(plain).bundles]
    assert added
    assert_agrees(cookbook, f"{', '.join(added)} vs fighter, cleric, giant")


@pytest.mark.parametrize(("name", "lineup"), SMALL_LINEUPS)
def test_solved_odds(name, lineup):
    assert {"solved on python", "solved on wasm"} <= Case(game(name), lineup).solved(3_000)
