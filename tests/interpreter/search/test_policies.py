"""A policy means one thing: on both back ends, in a told fight, and written out as a mod.

The mod goes through the checker and the usual tactics, so it is a second opinion on the lowering.
"""

import pytest
from attrs import evolve
from policies import any_policy

import houserule
from backends import BACKENDS, only_on
from houserule.api.game import rules_in
from houserule.dsl.model.encounter import read_encounter
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.odds.tally import Task, Trial
from houserule.interpreter.runtime.setup import scene_of
from houserule.interpreter.search.as_mod import as_mod
from houserule.interpreter.search.staging import Staging, read_styles
from houserule.interpreter.session.narrated_fight import tell_fight

CASES = [
    ("hitdie", "thief, elf, wizard(bolt) vs minotaur, 2 orc, orc(hp=3), goblin"),
    ("chits", "pc, pc(injuries=1) vs 2 npc"),
    ("srd5", "cleric(level=3), wizard(level=3) vs wolf, 2 goblin"),
]
FIGHTS = Task(0, 30)


def staged(game, lineup, play="good"):
    ruleset = rules_in(houserule.load(game))
    return Staging(ruleset, read_encounter(ruleset, lineup), read_styles(play, 2))


def outcome(ruleset, scene):
    return Sampler(ruleset, scene, FIGHTS.fights).play(1, FIGHTS)


@pytest.mark.parametrize(("game", "lineup"), CASES)
def test_a_blank_policy_is_the_tactics_and_any_other_is_its_mod(game, lineup):
    staging = staged(game, lineup)
    usual = outcome(staging.ruleset, scene_of(staging.ruleset, staging.encounter.lineup))
    assert outcome(staging.ruleset, staging.scene()) == usual
    settings = any_policy(staging, 1)
    modded = houserule.load(game, houserule.RuleText(as_mod(staging, settings)))
    ruleset = rules_in(modded)
    by_the_mod = outcome(ruleset, scene_of(ruleset, read_encounter(ruleset, lineup).lineup))
    assert outcome(staging.ruleset, staging.scene(settings)) == by_the_mod != usual
    assert not modded.warnings


@pytest.mark.parametrize("play", ["good", "spread"])
def test_back_ends_and_the_story_agree(play, verified):
    staging = staged(*CASES[0], play)
    scene, found = staging.scene(any_policy(staging, 2) if play == "good" else {}), []
    for backend in BACKENDS:
        with only_on(backend):
            found.append(outcome(staging.ruleset, scene))
            if play == "good":
                trial = Trial(scene.policy, 1, range(2**40, 2**40 + 2), 50)
                found.append(Sampler(staging.ruleset, evolve(scene, policy=())).try_out(5, trial))
    assert found[: len(found) // 2] == found[len(found) // 2 :]
    told, first = (
        tell_fight(staging.ruleset, scene, 7),
        Sampler(staging.ruleset, scene, 1).play(7, Task(0, 1)),
    )
    assert (told.rounds, first.wins[-1 if told.winner is None else told.winner]) == (
        first.rounds,
        1,
    )


def test_spread_draws_each_legal_target_alike():
    text = """
game darts
pool life: 1
state standing if it.life > 0
creature board
creature thrower:
  action throw on standing enemy, once per fight: take 1 from target.life
"""
    odds = houserule.load(houserule.RuleText(text)).odds("thrower vs 3 board", play="spread")
    assert [each.drop for each in odds.creatures] == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3])
