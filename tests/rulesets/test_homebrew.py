"""Homebrew and house rules from outside the cookbook, as a referee would first write them."""

from pathlib import Path

import pytest

import houserule

FILES = sorted((Path(__file__).parent / "homebrew").glob("*.rules"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_its_tests_pass(path):
    results = houserule.run_tests("hitdie", path).results
    assert results
    assert [str(fault) for result in results for fault in result.diagnostics] == []


def test_all_of_it_plays_together():
    held = "berserk, ward_of_light, chain_lightning, dazzle, reflection, mirror_images, bow"
    ours = f"paladin({held}, potion), elf(lullaby, quicken, purify, raise_dead, concentration)"
    theirs = "puffball, 2 wolf, wraith, maw(light_fingers), swarm(grudge_bearer), lich_king"
    game = houserule.load("hitdie", FILES)
    fights = [game.fight(f"{ours}, 2 dragon vs {theirs}", seed=seed) for seed in range(3)]
    assert all(1 < fight.rounds < 30 for fight in fights)
