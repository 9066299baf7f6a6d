"""No figure is shown with more digits than its sample or its bound supports."""

import re

import pytest
from attrs import evolve

import houserule
from houserule.api import histogram, phrasing, precision
from houserule.cli.odds_report import print_odds
from support import run

SURE = "duellist(dice=30) vs duellist(dice=1)"
BLANK = houserule.Odds("", "exact", (0.5, 0.5), 0, 0, 3.456, (), "", (), ())


def sample(fights):
    return evolve(BLANK, method="sampled", fights=fights)


def bounded(error):
    return evolve(BLANK, method="bounded", error=error)


def words(*arguments):
    ran = run(*arguments, "--seed", 1, "--jobs", 1)
    assert (ran.status, ran.err) == (0, "")
    return [re.sub("[\u2588-\u258f#]", "", line).split() for line in ran.out.splitlines()]


def test_the_ends_of_an_interval():
    """Wilson's for 81 of 263, and Newcombe's for 56 of 70 against 48 of 80."""

    def ends(figure):
        return figure.value - figure.below, figure.value + figure.above

    one, new, old = (
        precision.interval(sample(fights), wins / fights)
        for wins, fights in ((81, 263), (56, 70), (48, 80))
    )
    assert ends(one) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert ends(precision.difference(new, old)) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize(
    ("fights", "share", "shown", "margin"),
    [
        (20, 0.55, "55%", "21"),
        (20, 0.05, "5%", "19"),
        (100, 0.5, "50%", "10"),
        (10_000, 0.5, "50.0%", "1.0"),
        (1_000_000, 0.123456, "12.35%", "0.07"),
    ],
)
def test_digits_follow_from_the_sample(fights, share, shown, margin):
    figure = precision.interval(sample(fights), share)
    assert (precision.percent(figure, 2), precision.margin(figure, 2)) == (shown, margin)


@pytest.mark.parametrize(
    ("fights", "never", "always"),
    [
        (1, "<80%", ">20%"),
        (20, "<17%", ">83%"),
        (1000, "<0.4%", ">99.6%"),
        (20_000, "<0.02%", ">99.98%"),
    ],
)
def test_what_never_or_always_happened_is_a_bound(fights, never, always):
    """The bound is 3.84 / (fights + 3.84)."""
    assert [precision.chance(sample(fights), share, 2) for share in (0, 1)] == [never, always]


@pytest.mark.parametrize(
    ("error", "share", "shown", "bound"),
    [
        (1e-12, 0.123456, "12.35%", "0.0001"),
        (1e-12, 0, "<0.01%", "0.0001"),
        (4.2e-4, 0.123456, "12.3%", "0.05"),
        (0.004, 0.123456, "12%", "0.4"),
        (0.74, 0.126, "12% to 87%", "74"),
        (1, 0, "0% to 100%", "100"),
    ],
)
def test_digits_follow_from_the_solvers_bound(error, share, shown, bound):
    odds = bounded(error)
    assert (precision.chance(odds, share, 2), precision.solver_bound(odds)) == (shown, bound)


def test_only_an_exact_0_or_1_is_shown_as_one():
    shown = [precision.chance(BLANK, share) for share in (0, 1e-9, 1 - 1e-9, 1)]
    assert shown == ["0.0%", "<0.1%", ">99.9%", "100.0%"]


def test_the_mean_rounds_lose_their_decimal_too():
    shown = map(precision.mean_rounds, (BLANK, sample(1000), sample(20), bounded(0.5)))
    assert list(shown) == ["3.5", "3.5", "3", "at least 3"]


def test_odds_gives_bounds_for_wins_and_for_each_creature():
    lines = words("odds", "hitdie", "dragon vs goblin", "--fights", 20)
    assert lines[2:4] == [["Dragon", "wins", ">83%"], ["Goblin", "wins", "<17%"]]
    assert lines[6:8] == [["Dragon", "<17%", "<17%"], ["Goblin", ">83%", ">83%"]]


def test_a_sweep_gives_bounds_for_wins_and_draws():
    assert words("sweep", "duel", SURE, "--fights", 20)[3][3:] == [">83%", "<17%", "1.0"]


def test_a_comparison_of_samples_with_no_losses_keeps_its_margin():
    lines = words("sweep", "hitdie", "dragon vs goblin", "--compare", "odd_dice", "--fights", 20)
    assert lines[3][3:] == [">83%", ">83%", "+0", "17"]


def test_a_big_sample_with_no_losses_is_not_called_solved():
    assert words("sweep", "duel", SURE, "--fights", 25_000)[3][3:] == [">99.9%", "<0.1%", "1.0"]


def test_a_solve_that_is_stopped_at_once_claims_nothing(capsys):
    print_odds(evolve(bounded(1), win=(0, 0), interrupted=True))
    assert capsys.readouterr().out == "  Stopped early, before anything was known.\n"


def test_a_verdicts_worth_follows_from_its_error():
    blank = houserule.Verdict(
        "a", "A", "trait", "accept", (), (), None, 0.1234, 0, 0.2, "", None, "", 1
    )
    shown = [phrasing.gauges(evolve(blank, error=error)) for error in (0, 0.0123, 0.042)]
    assert [(worth.change, worth.margin, most.change) for worth, most in shown] == [
        ("+12.3", "", "+20.0"),
        ("+12.3", "1.3", "+20.0"),
        ("+12", "5", "+20"),
    ]


@pytest.mark.parametrize(("error", "bound"), [(0.999, "100"), (0.00124, "0.2"), (1e-9, "0.0001")])
def test_the_bound_on_a_values_chances_is_rounded_up_and_in_plain_digits(error, bound):
    found = evolve(houserule.load("duel").chances(of="d2 > 1"), method="bounded", error=error)
    assert f"more than {bound} points too low" in histogram.remarks(found)[-1]
