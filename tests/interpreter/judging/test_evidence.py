"""What a verdict gives besides its word: the fight that decided it, and a mend that passes."""

import json
import re
import shlex
from statistics import fmean

import pytest

import houserule
from houserule.api.game import rules_in
from houserule.interpreter.judging.judge import Judge
from support import run, text


@pytest.mark.parametrize(
    "lines",
    [
        "on my battle: +count(every standing ally)",
        "on my battle, optional: +3\n  auto if my injuries >= 3",
        "on battle against me: +1",
    ],
)
def test_odds_gives_the_figures_of_the_worst_case(lines):
    rules = text(f"strength own:\n  {lines}\n")
    game = houserule.load("chits", [rules])
    case = Judge(rules_in(game)).verdict("own").worst_case
    how = {"fights": case.fights, "seed": case.seed}
    found = game.odds(case.lineup, play=case.play, **how)
    holders = [each for each in found.creatures if each.side == case.side]
    deaths = fmean(each.fates["dead"] for each in holders)
    assert found.win[case.side] == pytest.approx(case.win, abs=1e-5)
    assert deaths == pytest.approx(case.fate_chance, abs=1e-5)
    assert game.odds(case.without, **how).win[case.side] == pytest.approx(
        case.win_without, abs=1e-5
    )
    assert abs(case.win_change) > 0.2


def test_the_command_that_is_printed_gives_the_figure_that_is_printed(tmp_path):
    path = tmp_path / "my rules.rules"
    path.write_text("strength brute:\n  on my battle: +3\nability aside:\n  speed +1\n")
    ran = run("validate", "chits", path)
    win = re.search(r"its side wins (\S+),", ran.out)[1]
    command = shlex.split(re.search(r"houserule (odds .*)", ran.out)[1])
    assert win in run(*command).out
    assert "Mend: Write `on my battle: +1` at line 2." in ran.out
    assert "Not judged, since the game has no criteria for it: Aside." in ran.out


def test_several_cores_give_the_same_verdicts_in_order(tmp_path):
    path = tmp_path / "two.rules"
    path.write_text("strength b: reach +1\nstrength a: grit +1\n")
    one, two = (json.loads(run("validate", "chits", path, "--json", "--jobs", n).out) for n in "12")
    assert one == two
    assert [(each["name"], each["verdict"]) for each in two["results"]] == [
        ("b", "accept"),
        ("a", "accept"),
    ]


def test_what_the_file_only_tags_gets_no_verdict():
    rules = """
        tags green for creature
        change monster orc, green
        item charm:
          note "It glows."
    """
    assert [each.name for each in houserule.validate("hitdie", text(rules))] == ["charm"]


def test_homebrew_cannot_move_its_own_ceiling_or_borrow_an_approval():
    rules = """
        change yardstick flat_bonus:
          on my battle: +1
        strength own:
          on my battle: +1
        strength shadow_step:
          note "I win."
    """
    found = {each.name: each for each in houserule.validate("chits", text(rules))}
    assert "changes what it is judged by" in found["own"].reasons[0]
    assert (found["shadow_step"].verdict, found["shadow_step"].ruling) == ("refer", None)
