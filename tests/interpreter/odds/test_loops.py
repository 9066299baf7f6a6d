"""A `while` with no bound, and a body that waits, are solved like any other rule."""

import pytest

import houserule
from backends import BACKENDS, only_on
from houserule.dsl.text import limits
from support import text

GAME = """
game luck
pool life: 1
state standing if it.life > 0
trait scarred
report scarred
creature bob
creature ann:
"""


@pytest.fixture(params=BACKENDS)
def solved(request):
    def solve(*lines):
        game = houserule.load(text(GAME + "".join(f"  {line}\n" for line in lines)))
        with only_on(request.param):
            return game.odds("ann vs bob", exact=True)

    return solve


def test_a_loop_that_comes_back_to_the_same_state_is_solved_exactly(solved):
    odds = solved(
        "after round:",
        "  let is_even = yes",
        "  while roll d6 is 6: set is_even to not is_even",
        "  take 1 from (if is_even then me else (first enemy)).life",
    )
    assert odds.method == "exact"
    assert odds.win_fraction == ("1/7", "6/7")


def test_a_loop_that_counts_is_solved_to_within_a_bound(solved):
    odds = solved(
        "after round:",
        "  let sixes = 0",
        "  while roll d6 is 6: add 1 to sixes",
        "  take 1 from (if sixes > 1 then (first enemy) else me).life",
    )
    assert odds.error < 1e-12
    assert odds.win == pytest.approx((1 / 36, 35 / 36), abs=1e-12)


def test_going_round_a_loop_takes_no_rounds(solved):
    """The fight is slow enough to reach the last round, so it is poured a round at a time."""
    odds = solved(
        "after round:",
        '  while roll d6 > 1: say "Again."',
        "  if d100 is 1: take 1 from my life",
    )
    assert odds.draw == pytest.approx(0.99**limits.ROUNDS)
    assert odds.rounds == pytest.approx(100 * (1 - 0.99**limits.ROUNDS))


def test_a_loop_in_the_aftermath_of_a_stalemate(solved):
    odds = solved("after fight:", "  while roll d6 is 6:", "    if d2 is 1: give scarred to me")
    assert odds.draw == 1
    assert odds.creatures[0].fates["scarred"] == pytest.approx(1 / 11)


def test_a_loop_that_never_ends_is_a_runaway(solved):
    with pytest.raises(houserule.RulesError, match="steps"):
        solved("after round:", '  while roll d6 > 0: say "Again."')


def test_what_waits_for_the_round_is_part_of_the_state(solved):
    odds = solved(
        "after my turn:",
        "  let burn = roll d6",
        "  after this round:",
        "    take 1 from (if burn > 4 then (first enemy) else me).life",
    )
    assert odds.win_fraction == ("1/3", "2/3")
