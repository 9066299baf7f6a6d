"""Games unlike the first two need no engine code: the shipped duel, and three small ones."""

from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import houserule
from support import ROOT

GAMES = Path(__file__).parent / "games"
# Percent chance that the row's dice beat the column's, from the README of the risus-py package.
PUBLISHED = [
    [50.0, 5.0, 0.1, 0.0, 0.0, 0.0],
    [95.0, 50.0, 8.2, 0.3, 0.0, 0.0],
    [99.9, 91.8, 50.0, 10.5, 0.7, 0.0],
    [100.0, 99.7, 89.5, 50.0, 12.2, 1.1],
    [100.0, 100.0, 99.3, 87.8, 50.0, 13.7],
    [100.0, 100.0, 100.0, 98.9, 86.3, 50.0],
]


def first_wins(game, lineup):
    return Fraction(houserule.load(GAMES / game).odds(lineup, exact=True).win_fraction[0])


@pytest.mark.parametrize(
    "game", ["duel", *sorted(GAMES.glob("*.rules"))], ids=lambda g: Path(g).stem
)
def test_its_own_tests_pass_and_fire_every_rule(game):
    report = houserule.run_tests(game)
    assert report.results
    assert report.passed
    assert report.unfired == ()
    assert houserule.check(game) == ()


@pytest.mark.parametrize("row", range(1, 7))
def test_the_duel_has_the_published_odds(row):
    duel = houserule.load("duel")
    lineups = [f"duellist(dice={row}) vs duellist(dice={column})" for column in range(1, 7)]
    solved = [duel.odds(lineup, exact=True) for lineup in lineups]
    assert {odds.method for odds in solved} == {"exact"}
    assert [round(100 * odds.win[0], 1) for odds in solved] == PUBLISHED[row - 1]


def test_sampled_duels_agree():
    odds = houserule.load("duel").odds("duellist(dice=5) vs duellist(dice=4)", fights=5000, seed=1)
    assert odds.win[0] == pytest.approx(0.878, abs=2 * odds.error)


def test_no_engine_code_knows_the_duel():
    sources = [p for name in ("dsl", "interpreter", "app") for p in (ROOT / name).rglob("*.py")]
    assert sources
    assert [path for path in sources if "duellist" in path.read_text().lower()] == []


def test_a_game_with_no_roll_to_hit():
    # The scrapper wins at once on a 2 or more. Otherwise the knight, who cannot miss, does.
    lineup = "scrapper(guard=1) vs knight(guard=1)"
    assert first_wins("no_miss.rules", lineup) == Fraction(5, 6)


def test_a_game_with_turns_by_side():
    # Whoever leads a round wins in it with chance 1/2, the other with 1/4. Side 1 leads on a tie.
    leads = Fraction(21, 36)
    wins_a_round = leads / 2 + (1 - leads) / 4
    lineup = "raider(health=1) vs raider(health=1)"
    assert first_wins("by_side.rules", lineup) == wins_a_round / Fraction(3, 4)


def test_turns_by_side_never_mix_the_sides():
    game = houserule.load(GAMES / "by_side.rules")
    first_to_act = set()
    for seed in range(20):
        fight = game.fight("3 raider vs 3 raider", seed=seed)
        side = {creature.name: creature.side for creature in fight.creatures}
        for number in range(1, fight.rounds + 1):
            order = [
                side[e.actor] for e in fight.events if e.kind == "action" and e.round == number
            ]
            assert order in (sorted(order), sorted(order, reverse=True))
            first_to_act.add(order[0])
    assert first_to_act == {0, 1}


def test_a_game_with_dice_compared_in_pairs():
    def chances(ours, theirs):
        """That the army about to assault wins, counted out die by die."""
        if not ours or not theirs:
            return Fraction(ours > 0)
        count = min(3, ours)
        throws = list(product(range(1, 7), repeat=count + min(2, theirs)))
        tally = Counter()
        for throw in throws:
            pairs = zip(sorted(throw[:count])[::-1], sorted(throw[count:])[::-1], strict=False)
            won = [charge > stand for charge, stand in pairs]
            tally[theirs - won.count(True), ours - won.count(False)] += 1
        return sum((1 - chances(*left)) * times for left, times in tally.items()) / len(throws)

    assert first_wins("pairs.rules", "army(troops=4) vs army(troops=3)") == chances(4, 3)


def test_dice_in_the_order_are_thrown_once_for_each_creature():
    rules = (GAMES / "by_side.rules").read_text().replace("d6, by side, per round", "d6")
    game = houserule.load(houserule.RuleText(rules))
    odds = game.odds("raider(health=1) vs raider(health=1)", exact=True)
    leads = Fraction(21, 36)
    assert Fraction(odds.win_fraction[0]) == leads * Fraction(2, 3) + (1 - leads) / 3
