"""The referee's say over the other side, and hints for the players."""

import re

import pytest

from houserule import Hint
from support import text

CROWD = 'party fighter "Brom", wizard "Zed"(bolt, illusion)', "set party hp max to 500"
CROWD += "set party hp to full", "release party"
GAMBLE = text("""
    game gamble
    pool life: 1
    state standing if it.life > 0
    creature hero
    creature rat
    action jab on standing enemy:
      if d4 > 3: take 1 from target.life
      else: take 1 from my life
    action lunge on standing enemy:
      if d4 > 1: take 1 from target.life
      else: take 1 from my life
    tactics usual:
      auto jab
""")


def victims(table):
    story = table.say("fight 8 goblin")
    return re.findall(r"Goblin \d attacks (Brom|Zed)", story)


def test_enemies_follow_the_tactics_or_spread_their_blows(host):
    assert set(victims(host("hitdie", *CROWD))) == {"Brom"}
    assert set(victims(host("hitdie", *CROWD, "enemies spread"))) == {"Brom", "Zed"}
    assert host("hitdie", guided=True).status().style == "spread"
    assert "`spread`" in host("hitdie").refusal("enemies sprad")


def test_goblins_that_play_well_leave_armor_that_they_cannot_pierce(host):
    table = host("hitdie", 'party fighter "Brom", wizard "Zed"(bolt, illusion)', "enemies good")
    table.say("set brom armor to 4", "release party")
    assert set(victims(table)[:2]) == {"Zed"}


def test_the_odds_count_how_enemies_play(host):
    table = host(GAMBLE, "party hero(life=3), hero")
    plain = table.odds("rat(life=4)").win[0]
    table.say("enemies spread")
    wanted = table.game.odds("hero(life=3), hero vs rat(life=4)", play="tactics,spread").win[0]
    assert table.odds("rat(life=4)").win[0] == pytest.approx(wanted) != pytest.approx(plain)


@pytest.mark.parametrize(
    "lines", [("ambush npc",), ("first enemies", "fight npc"), ("fight npc, enemies first",)]
)
def test_enemies_can_strike_first_for_one_fight(host, lines):
    table = host("chits", 'party pc "Ann"', "control enemies", *lines)
    assert table.question.who == "NPC"
    table.say("end", "fight npc")
    assert table.question.who == "Ann"


def test_whoever_is_put_first_outranks_initiative(host):
    table = host("hitdie", 'party fighter "Ann", thief "Pip"', "pip goes first")
    table.say("dice 8 1 6", "fight orc")
    assert [table[name].slot for name in ("Pip", "Ann", "Orc")] == [1, 2, 3]


def test_the_number_of_foes_can_be_rolled(host):
    table = host("hitdie", "party fighter", "control enemies", "dice 3", "fight 1d4 goblins")
    assert table.names == ["Fighter", "Goblin 1", "Goblin 2", "Goblin 3"]


@pytest.mark.parametrize("foe", ["bog troll(hp=12, armor=1)", "bog troll hp 12, armor 1"])
def test_a_foe_is_made_up_from_its_numbers(host, foe):
    table = host("hitdie", "party fighter", "control enemies", f"fight {foe}")
    assert {"hp": 12, "hp.max": 12, "armor": 1}.items() <= table["Bog Troll"].values.items()
    table.say("end", "fight 2 bog trolls")
    assert table["Bog Troll 2"].values["hp"] == 12


def test_a_foe_that_is_made_up_says_what_it_lacks(host):
    table = host("srd5", "party fighter")
    assert "Did you mean `goblin`?" in table.refusal("add gobiln(hp=3)")
    assert "It has no weapon." in table.say("add blob(hp=30)")
    assert "no weapon" not in table.say("add warg like wolf")
    assert table["Warg"].values["hp"] == 11


def test_a_hint_has_each_answer_with_its_chance_and_changes_nothing(host):
    table = host(GAMBLE, "party hero", "fight rat")
    before = table.status(), table.question, table.log()
    hints = table.hint()
    assert [hint.answer for hint in hints][2:] == ["jab rat"]
    wins = {hint.answer: hint for hint in hints}
    assert (wins["lunge rat"].win, wins["jab rat"].win, wins["jab rat"].error) == (0.75, 0.25, 0)
    assert wins["pass"].win == pytest.approx(0.75, abs=wins["pass"].error * 1.5)
    assert (table.status(), table.question, table.log()) == before


def test_the_hint_for_what_the_tactics_do_is_the_odds(host):
    table = host("hitdie", "party fighter", "dice 8 2", "fight minotaur")
    (usual,) = (hint for hint in table.hint() if hint.answer == table.question.default)
    assert usual.win == pytest.approx(table.odds().win[0], abs=usual.error * 1.5)
    assert 0 < usual.error < 0.03


def test_a_hint_calls_nothing_certain_that_was_only_sampled():
    chances = (Hint("attack", win, error, 0) for win, error in ((1, 0.004), (0, 0.001), (1, 0)))
    assert [each.in_words().split(",")[0] for each in chances] == [">99.6%", "<0.1%", "100.0%"]
