"""Random well-typed rules run, end and replay, and every way of playing them gives the same odds.

For a long run: HYPOTHESIS_PROFILE=long pytest tests/dsl/test_random_rules.py
"""

from math import sqrt

from hypothesis import event, given, note, settings
from hypothesis import strategies as st
from random_rules import KNACKS, MOODS, homebrew

import houserule
from houserule.api.formatting import format_text
from houserule.api.showing import describe
from houserule.dsl.model.lineup import read_lineup
from houserule.interpreter.odds import methods
from houserule.interpreter.odds.sampling import Sampler
from houserule.interpreter.session.session import scene_of
from support import ROOT, text

LAB = ROOT / "tests" / "interpreter" / "laws" / "lab.rules"
TOLD = 5 if settings().derandomize else 40
BRIEFLY = methods.Effort(plays=6_000, worst_error=1e-4, turns=1_000, most_fights=100)


def assert_agrees(chances, shares, fights):
    """Within five standard errors, with a few fights to spare for outcomes that are rare."""
    for chance, share in zip(chances, shares, strict=True):
        spread = sqrt(max(chance * (1 - chance), 0) / fights)
        assert abs(share - chance) <= 5 * spread + 3 / fights, (chances, shares)


def assert_sound(rules, lineup):
    game = houserule.load(LAB, text(rules))
    told = [game.fight(lineup, seed=seed) for seed in range(2)]
    assert game.fight(lineup, seed=0) == told[0]
    tidy = houserule.load(LAB, text(format_text(rules)))
    assert tidy.fight(lineup, seed=1).story() == told[1].story()
    assert all(describe(game, name) for name in (*KNACKS, *MOODS))
    if max(fight.rounds for fight in told) > 50:
        return "endless"

    ruleset = game._ruleset
    scene = scene_of(ruleset, read_lineup(ruleset, lineup))
    plain, optimised = Sampler(ruleset, scene), Sampler(ruleset, scene)
    optimised.expect(10**9)
    assert plain.play(1, [(0, 50)]) == optimised.play(1, [(0, 50)])

    solved = methods.estimate(ruleset, scene, 1, effort=BRIEFLY)
    if solved.method == "sampled":
        return "too big to solve"
    chances = [float(chance) for chance in solved.win]
    assert_agrees(chances, game.odds(lineup, fights=1000, seed=2).win, 1000)
    winners = [game.fight(lineup, seed=seed).winner for seed in range(TOLD)]
    assert all(chances[side] > 0 for side in winners if side is not None)
    assert_agrees(chances, [winners.count(side) / TOLD for side in (0, 1)], TOLD)
    return "solved"


@settings(max_examples=settings().max_examples // 4)
@given(st.randoms(use_true_random=True))
def test_random_rules_are_sound(random):
    rules, lineup = homebrew(random)
    note(f"{rules}\n{lineup}")
    try:
        event(assert_sound(rules, lineup))
    except houserule.RulesError as error:
        assert {each.code for each in error.diagnostics} == {"runaway"}, str(error)
        event("ran away")


def test_a_stalemate_is_seen_after_a_newcomer_has_come_and_gone():
    rules = """
    knack a:
      cannot be target of hurt
      after round, once per fight: add new cy to my side, for 1 round
    """
    game = houserule.load(LAB, text(rules))
    assert game.odds("ann(a) vs bob(a)", fights=5, seed=1).draw == 1
