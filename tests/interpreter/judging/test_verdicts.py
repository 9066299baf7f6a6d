import json
from functools import cache
from pathlib import Path

import pytest

import houserule
from houserule.api.judging import homebrew_of
from houserule.dsl.model.lineup import read_lineup
from houserule.interpreter.judging.judge import Judge
from support import part_of, run, text

OFFERED = Path(__file__).with_name("offered.rules")
# The verdict, the change on the panel in points where it is known, and words of the reason.
KNOWN = {
    "plus_one": ("accept", 18.6676, ""),
    "minus_one": ("accept", -33.1227, ""),
    "plus_two": ("reject", 26.0827, "not slight"),
    "easy_target": ("reject", -18.1063, "harms its holder"),
    "injures_from_two": ("accept", 12.2581, ""),
    "better_defense": ("accept", 3.0320, ""),
    "dies_at_three": ("accept", -2.4391, ""),
    "dies_at_five": ("accept", 0, "dead less often"),
    "kills_from_five": ("reject", -0.6221, "harms its holder"),
    "presses_on": ("accept", None, ""),
    "bad_start": ("accept", None, ""),
    "bane_of_the_undead": ("accept", 0, "npc(undead)"),
    "better_chits": ("accept", 0, "off the panel"),
    "long_arms": ("accept", 0, "position="),
    "healer": ("accept", None, ""),
    "hider": ("refer", None, "prose"),
    "two_things": ("reject", None, "two mechanics"),
    "fast_start": ("reject", None, "two integers"),
    "reckless": ("reject", None, "two mechanics"),
    "never_misses": ("reject", None, "helps its holder"),
    "three_as_four": ("reject", 0, "changes nothing"),
    "last_gasp": ("reject", 0, "proved"),
    "regrowth": ("reject", None, "not slight"),
    "death_touch": ("reject", None, "bypasses"),
    "jinx": ("reject", None, "others pay"),
}


def judged(rules, game="chits", **options):
    *_, last = houserule.validate(game, text(rules), **options)
    return last


@cache
def judge_of(rules, game="chits"):
    """It tries no mends, each of which takes as long as a verdict."""
    return Judge(homebrew_of(game, rules, (), None).offer().ruleset)


def test_every_known_case_is_listed():
    assert homebrew_of("chits", OFFERED, (), None).offer().names == list(KNOWN)


@pytest.mark.parametrize("name", part_of(KNOWN, 3))
def test_known_homebrew_gets_its_verdict_and_figure(name):
    verdict, points, words = KNOWN[name]
    found = judge_of(OFFERED).verdict(name)
    assert found.verdict == verdict
    assert words in " ".join(found.reasons)
    if points is not None:
        assert found.win_change * 100 == pytest.approx(points, abs=5e-5)
    assert (found.win_change is None) == (name == "hider")
    assert verdict == "accept" or (found.mends and found.example.text)


def test_a_sign_that_is_the_wrong_way_round_is_mended():
    assert "against me: -1`" in judged("strength own:\n  on battle against me: +1\n").mends[0]


@pytest.mark.parametrize(
    "body",
    [
        "on my battle: +1\n  on my battle: +1",
        "on my battle:\n    +3\n    -1",
        "on any battle if actor is me: +2",
    ],
)
def test_spelling_changes_no_verdict(body):
    found = judge_of(text(f"strength spelt:\n  {body}\n")).verdict("spelt")
    assert found.verdict == "reject"
    assert [reason.split(":")[0] for reason in found.reasons] == ["It is not slight"]
    assert found.win_change == pytest.approx(0.260827, abs=1e-6)


def test_a_strength_is_judged_for_the_character_who_would_hold_it():
    rules = """
        strength stubborn:
          lethal_injuries +1
        strength last_gasp:
          on my battle if my injuries >= 4: +5
    """
    judge = judge_of(text(rules))
    assert "never apply" in judge.fault("last_gasp").reason
    ((holder,),) = read_lineup(judge.ruleset, "pc(level=2, stubborn) vs npc")[:1]
    assert judge.verdict("last_gasp", holder).win_change > 0


@pytest.mark.parametrize(
    ("change", "word", "verdict"), [("+2", "approve", "accept"), ("+1", "veto", "reject")]
)
def test_the_referee_has_the_last_word(change, word, verdict):
    found = judged(f'strength own:\n  on my battle: {change}\n{word} own "Because I say so."\n')
    assert (found.verdict, found.ruling) == (verdict, "Because I say so.")


def test_a_mod_can_change_the_criteria():
    heroic = text("change yardstick flat_bonus:\n  on my battle: +1\n", "heroic.rules")
    assert judged("strength own:\n  on my battle: +2\n", mods=heroic).verdict == "accept"
    lax = text("change criteria strength:\n  mechanics 2\n", "lax.rules")
    both = "strength own:\n  defense_worth +1\n  lethal_injuries +1\n"
    assert [judged(both, mods=mods).verdict for mods in ((), lax)] == ["reject", "accept"]


def test_the_ready_strengths_and_weaknesses_all_pass():
    ruleset = houserule.load("chits")._ruleset
    ready = [n for n, b in ruleset.bundles.items() if b.label.word in ("strength", "weakness")]
    judge = Judge(ruleset)
    assert len(ready) >= 12
    ready = part_of(ready, 5)
    assert {name: judge.fault(name) for name in ready} == dict.fromkeys(ready)


def test_monsters_are_placed_among_the_games_own():
    rules = """
        monster ogre like orc:
          die d8
          hp 11
        monster god like dragon:
          hp 60
        monster pebble like goblin:
          cannot act
    """
    ogre, god, pebble = map(judge_of(text(rules), "hitdie").verdict, ("ogre", "god", "pebble"))
    assert (ogre.verdict, god.verdict, pebble.verdict) == ("accept", "refer", "reject")
    assert "between a minotaur" in ogre.reasons[0] and "and a giant" in ogre.reasons[0]
    assert "outclasses" in god.reasons[0]
    assert "does nothing" in pebble.reasons[0]


def test_an_ability_that_does_nothing_is_flagged():
    judge = judge_of(text("ability idle:\n  on my damage if my hp > 500: +1\n"), "hitdie")
    assert judge.fault("idle").verdict == "refer"


def test_the_command_exits_with_1_unless_all_are_accepted(tmp_path):
    path = tmp_path / "mine.rules"
    path.write_text("strength fair:\n  on my battle: +1\n")
    assert run("validate", "chits", path).status == 0
    path.write_text("strength unfair:\n  on my battle: +2\n")
    ran = run("validate", "chits", path, "--json")
    (result,) = json.loads(ran.out)["results"]
    assert (ran.status, result["name"], result["verdict"]) == (1, "unfair", "reject")
    assert result["reasons"] and result["win_change"] == pytest.approx(0.260827, abs=1e-6)


def test_a_game_without_criteria_says_so():
    with pytest.raises(houserule.UsageError, match="no criteria"):
        houserule.validate("duel", text("tags odd\n"))


def test_a_peer_that_the_holder_has_already_is_left_out():
    game = """
    game spar
    pool life: 2
    stat power: 0
    state standing if it.life > 0
    kind knack like trait
    knack born: power +1
    knack drilled: power +2
    creature boxer: has born
    action jab on standing enemy: if d6 + my power > 5: take 1 from target.life
    criteria knack:
      holder "boxer"
      panel "holder vs boxer"
      ceiling peers
    """
    (verdict,) = houserule.validate(text(game, "spar.rules"), text("knack keen: power +1"))
    assert "below Drilled" in verdict.reasons[0] and "Born" not in verdict.reasons[0]
