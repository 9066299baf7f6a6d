"""What `houserule odds` prints besides the chances, and the mod that it writes."""

import io
import json
from contextlib import redirect_stdout

import pytest
from attrs import evolve

import houserule
from houserule.cli.odds_report import print_odds
from support import run, text

# The frail one hits hard, so it matters who is listed first.
PIT = """
game pit
pool life: 8
stat might: 1
state standing if it.life > 0
order by most it.might
creature hero:
  life 20, might 3
  pool salves: 1
  action salve, costs salves: add 5 to my life
creature lump
creature viper:
  life 3, might 4
action hit on standing enemy: take d(my might) from target.life
"""


@pytest.fixture
def pit(tmp_path):
    (path := tmp_path / "pit.rules").write_text(text(PIT).text)
    return path


def test_plain_odds_tells_of_waste_of_the_order_and_of_good_play(pit):
    out = run("odds", pit, "hero vs lump, viper", "--seed", 1).out
    assert "Hero: hit " in out and "salve 1.0; left with life" in out
    assert 'matters here. For "hero vs viper, lump"' in out
    assert "Hero: strike the viper first, then the lump (+" in out
    wasted = run("odds", pit, "hero vs lump", "--exact").out
    assert "Mostly wasted: Hero's salve changes nothing 100% of the time." in wasted
    assert "Good play" not in wasted


def test_fractions_are_shown_for_every_side_or_for_none():
    quills = "ability quills:\n  after hit against me if melee: wound actor by 1\n"
    found = houserule.load("hitdie", text(quills)).odds("thief(quills) vs orc", exact=True)
    long, short = found.win_fraction
    assert len(short) < len(long)
    for fractions, is_shown in (((long, short), False), ((short, short), True)):
        with redirect_stdout(io.StringIO()) as out:
            print_odds(evolve(found, win_fraction=fractions))
        assert (short in out.getvalue()) == is_shown


def test_a_mod_is_written_once_and_gives_the_same_odds(pit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    asked = "odds", pit, "hero vs lump, viper", "--json"
    good = json.loads(run(*asked, "--write-mod", "clever.rules", "--seed", 1).out)
    again = json.loads(run(*asked, "--with", "clever.rules").out)
    assert good["play"] == ["good", "good"] and again["play"] == ["tactics", "tactics"]
    assert again["win"] == pytest.approx(good["win"], abs=1e-12)
    assert "is there already" in run(*asked[:-1], "--write-mod", "clever.rules").err
    assert "--play good" in run(*asked[:-1], "--write-mod", "b.rules", "--play", "best").err


def test_a_chain_is_reported_and_told_by_its_stages(pit):
    lineup = "hero vs viper then 2 lump"
    out = run("odds", pit, lineup, "--exact").out
    assert "Hero wins them all" in out and "1. viper" in out and "2. 2 lump" in out
    story = run("fight", pit, lineup, "--play", "spread", "--seed", 1).out
    assert "This fight is won" in story and "Lump 1 and Lump 2 join the fight." in story
