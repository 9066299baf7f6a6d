from fractions import Fraction

import pytest

import houserule
from support import text

DUEL = ('party fighter "Ann"', "dice 8, 1", "fight 2 orc")


def test_a_turn_offers_what_is_legal_and_says_why_not_the_rest(host):
    table = host("hitdie", "party wizard(bolt)", "dice 4, 1, 1, 1", "fight dragon(die=d4)")
    assert table.question.default == "necromancy"
    assert {"attack", "bolt", "pass"} <= {*table.options} and "spark" not in table.options
    assert "does not have it" in table.refusal("spark dragon")
    assert "Wizard is not" in table.refusal("bolt wizard")
    assert "only for between fights" in table.refusal("rest")
    assert "Did you mean `bolt`?" in table.refusal("bolk")
    assert "Dragon's turn" not in table.refusal("dragon attack wizard")
    table.say("dice 1", "Wizard casts Bolt on the Dragon")
    assert table["Dragon"].values["hp"] == 10
    assert "no uses left" in table.refusal("bolt")


def test_a_turn_is_said_whole_or_piece_by_piece(host):
    whole, pieces = host("hitdie", *DUEL), host("hitdie", *DUEL)
    assert "Say which one: `orc_1` or `orc_2`" in whole.refusal("attack orc")
    whole.say("attack Orc 2 ranged")
    pieces.say("1", "orc_1", "back", "attack", "2", "ranged")
    assert whole.status() == pieces.status()
    assert whole.recap().question == pieces.question


def test_an_optional_ability_is_asked_for_each_time_and_spent_only_when_taken(host):
    table = host("hitdie", *DUEL, "dice 4", "attack orc 1")
    assert (table.question.who, table.question.prompt) == ("Ann", "Use Powerful Swing?")
    table.say("dice 2, 1, 1, 5", "n", "attack orc 1")
    assert table["Ann"].uses[0].left == 1
    assert "2 and 5, best of two from Powerful Swing" in table.say("dice 2 5 1", "Y")
    assert table["Ann"].uses[0].left == 0 and table["Orc 1"].values["hp"] == 1


def test_typed_dice(host):
    table = host("hitdie", "party fighter(eagle_eye)", "dice players", "fight skeleton(die=d1)")
    assert table.question.prompt == "Roll a d8 for Fighter's initiative"
    for wrong in ("9", "0", "six", "-3"):
        assert "not a face of a d8" in table.refusal(wrong)
    assert "Skeleton rolls initiative" in table.say("D8: 7")
    table.say("attack skeleton ranged", "yes")
    assert "9 is not a face of the d8" in table.refusal("3, 9")
    assert "3 and 6, best of two" in table.say("3, 6")
    assert "Fighter wins" in table.say("8")


def test_a_given_face_that_does_not_fit_is_asked_for_again(host):
    table = host("duel", "party duellist", "fight duellist", "dice 7, 2")
    assert "7 is not a face of the d6" in table.say("exchange")
    assert table.question.numbers == range(1, 7)


def test_free_actions_and_their_fields(host):
    table = host("chits", "party pc", "fight npc(position=2, speed=0)")
    assert "a living enemy that is in reach, and there is none" in table.refusal("attack")
    assert "from -1 to 1" in table.refusal("move 2")
    table.say("move", "cancel", "move 1", "pass", "move", "1", "dice 1", "attack npc")
    assert table["PC"].values["position"] == 2
    table.say("dice 1", "attack")
    assert table.question.prompt == "PC's turn: anything else?"
    assert "no action left" in table.refusal("attack")


def test_the_referee_rules_in_the_middle_of_a_roll(host):
    table = host("hitdie", *DUEL, "dice 4", "attack orc 1", "set orc 1 armor to 0")
    assert table.question.name == "powerful_swing"
    table.say("dice 5 1 1", "no")
    assert table["Orc 1"].values["hp"] == 1


def test_a_ruling_changes_what_is_on_offer(host):
    table = host("hitdie", *DUEL, "attack", "give bolt to ann", "flee orc 1")
    assert "bolt" in table.options and table.question.default == "bolt orc_2"
    assert "Orc 1 has left" in table.refusal("attack orc 1")
    assert "Ann wins" in table.say("wound orc 2 by 6")


def test_monsters_are_taken_over_and_given_back(host):
    table = host("hitdie", *DUEL, "control orc 2", "pass")
    assert table.question.who == "Orc 2"
    assert "Orc 2 attacks Ann" in table.say("release orc 2")


def test_reinforcements_roll_initiative_and_wait_for_the_next_round(host):
    table = host("hitdie", *DUEL, "dice 12, 1", "add dragon", 'add thief "Tom" to Ann')
    assert (table["Dragon"].side, table["Tom"].side, table["Dragon"].slot) == (1, 0, 0)
    first, second = table.say("dice 1 1 1 1", "pass").split("Round 2")
    assert "Dragon" not in first and "Dragon uses Fire Breath" in second


def test_one_who_flees_comes_back_with_the_fights_effects_ended(host):
    table = host("hitdie", "party cleric", "fight orc", "dice 8 1", "yes")
    story = table.say("flee")
    assert "Orc wins" in story and "blessing fades" in story
    assert table.names == ["Cleric"] and table["Cleric"].values["die"] == "d6"


def test_auto_for_a_round_and_ending_a_fight(host):
    table = host("hitdie", "party fighter(armor=9)", "fight orc(hp=99)", "auto round")
    assert table.status().round == 2
    assert "broken off" in table.say("end")
    assert table.status().round is None and table.question is None


def test_a_fight_that_nobody_can_win_is_called_off(host):
    table = host("hitdie", "party orc(armor=9)", "fight orc(armor=9)")
    assert "neither side can ever win" in table.say("auto")


def test_status_shows_durations(host):
    rules = text("status dizzy, for 2 rounds:\n  armor -1")
    table = host("hitdie", *DUEL, "give dizzy to ann", mods=rules)
    assert table["Ann"].durations == {"dizzy": "for 2 more rounds"}
    table.say("dice 1 1", "pass")
    assert "Dizzy (for 1 more round)" in table["Ann"].summary


@pytest.mark.usefixtures("unjudged")
def test_status_shows_a_wait_and_a_condition_that_a_trait_hangs_on(host):
    rules = text("""
        status awed, while source is standing
        ability roar:
          action on standing enemy, once per 3 rounds: give awed to target
    """)
    table = host("hitdie", *DUEL, "give roar to ann", "dice 1 1", "roar orc 1", mods=rules)
    assert [(u.left, u.wait) for u in table["Ann"].uses if u.name == "Roar"] == [(0, 2)]
    assert table["Orc 1"].durations["awed"].endswith("while source is standing")


def test_an_action_may_be_called_as_a_command_is(host):
    rules = text("""
        action take_cover: say "{me} ducks."
        action give on standing enemy: say "{me} hands it over."
    """)
    table = host("hitdie", "party fighter(armor=9)", "fight orc", mods=rules)
    assert "ducks" in table.say("take cover")
    assert "hands it over" in table.say("give")
    assert "hands it over" in table.say("fighter give orc")
    assert "gains Gear" in table.say("give gear to fighter")


def test_odds_are_for_the_party_as_it_is(host):
    table = host("hitdie", "party fighter", "set fighter hp 3")
    fresh = houserule.load("hitdie").odds("fighter(hp=3) vs orc")
    assert table.odds("orc").win_fraction == fresh.win_fraction is not None
    assert table.names == ["Fighter"]


def test_odds_at_the_start_of_a_turn_are_exact_and_count_rulings(host):
    rules = text("""
        game coin
        pool life: 1
        state standing if it.life > 0
        creature one
        action toss on standing enemy:
          if roll d2 is 2: take 1 from target.life
    """)
    table = host(rules, "party one(life=3)", "fight one", "set one life to 1")
    assert Fraction(table.odds().win_fraction[0]) == Fraction(2, 3)
    # Having passed, the party is the second to toss.
    table.say("dice typed", "pass")
    assert Fraction(table.odds().win_fraction[0]) == Fraction(1, 3)


def test_odds_in_the_middle_of_a_turn_count_what_has_been_rolled(host):
    rules = text("""
        game coin
        pool life: 1
        state standing if it.life > 0
        creature one
        action toss on standing enemy:
          if roll 2d2 > 3: take 1 from target.life
          else: take 1 from my life
    """)
    table = host(rules, "party one", "dice typed", "fight one")
    assert table.odds().win_fraction == ("1/4", "3/4")
    table.say("toss", "2")
    question, odds = table.question, table.odds()
    assert odds.method == "sampled" and "middle of this turn" in odds.lineup
    assert odds.win[0] == pytest.approx(1 / 2, abs=2 * odds.error) and odds.error < 0.03
    assert table.recap().question == question
    table.say("undo", "1")
    assert table.odds().win == (0, 1)
