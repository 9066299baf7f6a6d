"""`houserule fight`, with `--dice`, `--explain` and `--why`."""

import json
import re

import pytest

from houserule.api.files import locate
from support import run

GANG = ("fight", "hitdie", "thief vs 2 goblin", "--seed", 1, "--dice", "1,4,1,1,1,4,3")


def words(ran):
    """The output with its wrapping undone."""
    assert (ran.status, ran.err) == (0, "")
    return " ".join(ran.out.split())


def events(*arguments):
    return json.loads(run(*arguments, "--json").out)["events"]


def why(lineup, dice, name, *more):
    told = events("fight", "hitdie", lineup, "--seed", 1, "--dice", dice, "--why", name, *more)
    return [event["text"] for event in told if event["kind"] == "why"]


def test_given_dice_are_used_in_order():
    told = words(run(*GANG))
    assert "Goblin 2 attacks Thief: 1 and 4, best of two from Gang Up: a hit. Damage: 3." in told


def test_a_face_that_its_die_does_not_have_is_a_wrong_call():
    ran = run("fight", "hitdie", "goblin vs orc", "--dice", "5")
    assert ran.status == 2
    assert "Goblin's initiative, on a d4" in " ".join(ran.err.split())


def test_an_unseeded_fight_prints_a_seed_that_repeats_it():
    first = run("fight", "chits", "2 pc vs 3 npc")
    seed = re.search(r"seed (\d+)", words(first))[1]
    assert run("fight", "chits", "2 pc vs 3 npc", "--seed", seed).out == first.out


def test_json_has_the_result_and_the_same_sentences():
    result = json.loads(run(*GANG, "--json").out)
    assert {"seed", "winner", "rounds", "events", "creatures"} <= result.keys()
    assert words(run(*GANG)).endswith(" ".join(event["text"] for event in result["events"]))


def test_explain_gives_the_file_and_line_of_each_rule():
    told = words(run(*GANG, "--explain"))
    hit = told.partition("best of two from Gang Up: a hit.")[2].partition("Damage:")[0]
    cited = {
        title: locate(file).read_text(encoding="utf-8").splitlines()[int(line) - 1].strip()
        for title, file, line in re.findall(r" ([\w ]+) \((\S+):(\d+)\)", hit)
    }
    assert cited.keys() == {"Roll to hit", "Gang Up"}
    assert cited["Roll to hit"].startswith("roll to_hit")
    assert cited["Gang Up"].startswith("on my to_hit")


def test_explain_cites_homebrew_by_its_own_file(tmp_path):
    path = tmp_path / "mine.rules"
    path.write_text("ability lucky:\n  on my to_hit: +1\n")
    ran = run("fight", "hitdie", "orc(lucky) vs orc", "--with", path, "--seed", 1, "--explain")
    assert f"Lucky({path}:2)" in "".join(ran.out.split())


@pytest.mark.parametrize("seed", range(3))
def test_why_does_not_change_the_fight(seed):
    fight = ("fight", "hitdie", "fighter, wizard, thief vs 3 goblin, giant", "--seed", seed)
    plain = [event["text"] for event in events(*fight)]
    for name in ("gang_up", "defensive_magic", "spark"):
        watched = events(*fight, "--why", name)
        assert [event["text"] for event in watched if event["kind"] != "why"] == plain


def test_why_says_when_a_rule_fires_and_when_its_uses_are_gone():
    told = why("fighter vs giant", "8,1,4,3,3,1,4,3", "powerful_swing")
    assert told[:2] == [
        "Fighter's Powerful Swing fires.",
        "Fighter's Powerful Swing does not fire: it has no uses left until the next fight.",
    ]


def test_why_quotes_the_part_of_a_condition_that_fails():
    first = why("cleric vs orc", "8,1,4,3", "Rebuke the Dead")[0]
    assert first.startswith("Cleric's Rebuke the Dead does not fire: `target is undead` is not so")


def test_why_points_at_the_tactics_when_they_hold_a_rule_back():
    first = why("thief vs goblin", "6,1,4,3", "weak_spot")[0]
    assert "`auto weak_spot if target.armor > 0` (hitdie/tactics.rules:" in first


def test_why_marks_its_lines_in_the_story():
    assert "? Goblin 2's Gang Up fires." in words(run(*GANG, "--why", "gang_up"))


def test_why_says_so_when_a_rule_never_came_up():
    assert "`fire_breath` was never considered" in words(run(*GANG, "--why", "fire_breath"))


def test_why_with_a_misspelt_name_suggests_the_right_one():
    ran = run(*GANG, "--why", "gang_upp")
    assert ran.status == 2
    assert "`gang_up`" in ran.err
