"""The search for good play, and what is reported of any play."""

import pytest

import houserule
from houserule.api.game import rules_in
from houserule.dsl.model.encounter import read_encounter
from houserule.interpreter.odds import methods
from houserule.interpreter.search.plan import Plan

HITDIE = houserule.load("hitdie")
# With no tactics, the healer spends every spell on the unhurt.
NO_TACTICS = houserule.RuleText("""
game shrine
pool life: 10
state standing if it.life > 0
creature healer:
  pool spells: 3
  action mend on standing friend, costs spells: add 8 to target.life
creature brute
action strike on standing enemy: take d4 from target.life
order by most it.life.max
""")


def searched(game, lineup, play):
    ruleset = rules_in(game)
    plan = Plan(ruleset, read_encounter(ruleset, lineup), play, 1, methods.BRIEF)
    return plan.report(methods.estimate(ruleset, plan.scene, 1, fights=20_000), with_mod=True)


def test_good_play_finds_the_best_target_and_says_so():
    odds = HITDIE.odds("fighter(armor=3) vs orc, giant", play="good,tactics")
    assert odds.win[0] == pytest.approx(0.199006743653, abs=2e-3)
    assert odds.advice[0].startswith("Fighter: strike the giant first, then the orc (+")
    assert odds.play == ("good", "tactics") and odds.method == "exact"


def test_two_ways_to_rank_targets_that_only_pay_together_are_found():
    hurt = "npc(injuries=2, defense=1)"
    lineup = f"pc(injuries=1, defense=1) vs {hurt}, {hurt}"
    odds = houserule.load("chits").odds(lineup, play="good,tactics")
    # The tactics win 27.21%, and the best play 27.75%.
    assert odds.win[0] > 0.275 and "least defense" in odds.advice[0]


def test_a_use_is_kept_for_the_blow_that_it_tips():
    odds = HITDIE.odds("thief vs orc, orc", play="good,tactics")
    # The tactics win 9.46%, and the best play 10.64%.
    assert odds.win[0] > 0.106 and "Weak Spot only when" in odds.advice[0]


def test_the_order_typed_does_not_sway_the_search():
    one, other = (
        searched(HITDIE, lineup, "good")
        for lineup in (
            "fighter, thief vs minotaur, 2 skeleton",
            "thief, fighter vs 2 skeleton, minotaur",
        )
    )
    assert one.mod.splitlines()[1:] == other.mod.splitlines()[1:]
    assert one.win[0] == pytest.approx(other.win[0], abs=0.03)


def test_a_wasted_spell_is_reported_and_good_play_saves_it():
    game = houserule.load(NO_TACTICS)
    usual = game.odds("healer vs brute(actions=0), brute")
    assert (
        usual.creatures[0].uses["mend"] == pytest.approx(3)
        and usual.creatures[0].pools["spells"] == 0
    )
    alone = game.odds("healer vs brute(actions=0)").creatures[0]
    assert alone.wasted == {"mend": 1.0} and alone.pools["life"] == pytest.approx(10)
    good = searched(game, "healer vs brute(life=20)", "good,tactics")
    tactics, best = (game.odds("healer vs brute(life=20)", play=p) for p in ("tactics", "best"))
    assert good.win[0] - tactics.win[0] > 0.85 * (best.win[0] - tactics.win[0]) > 0.5
    assert "use Mend only when" in good.advice[0]


def test_pools_with_keys_are_reported_by_key():
    wizard = houserule.load("srd5").odds("wizard(level=3) vs ogre", fights=50, seed=1).creatures[0]
    assert {"hp", "slots(1)", "slots(2)"} <= {*wizard.pools} and "slots(3)" not in wizard.pools
    assert wizard.pools["slots(2)"] < 2
