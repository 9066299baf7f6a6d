"""What a guided table asks and tells, and what any table takes as people say it."""

import pytest

import houserule

BROM = 'party fighter "Brom"(powerful_swing, lead)'


def test_the_cleric_says_who_is_cursed(host):
    lines = "party cleric(curses_of_chaos)", "dice 1", "fight 2 goblin, giant", "yes"
    assert "Goblin 1 is cursed" in host("hitdie", *lines[:3]).say("yes")
    table = host("hitdie", *lines, guided=True)
    assert table.options == ["goblin_1", "goblin_2", "giant", "nobody"]
    assert "Giant is cursed" in table.say("giant") and "cursed" not in table["Goblin 1"].traits


def test_lead_takes_a_target_and_another_when_that_drops(host):
    table = host("hitdie", BROM, "dice 8 1 1", "fight 2 goblin, giant", guided=True)
    story = table.say("set giant hp 1", "dice 7 2 8 8", "lead giant")
    assert "A soldier attacks Giant" in story and table.options == ["goblin_1", "goblin_2"]
    assert "A soldier attacks Goblin 2" in table.say("goblin 2")


def test_the_giant_picks_whom_its_blow_sweeps_on_to(host):
    table = host("hitdie", "party giant", "dice 10 1", "fight 3 goblin", guided=True)
    table.say("dice 10 6", "attack goblin 1")
    assert "Goblin 3 loses 2 hp" in table.say("goblin 3")


def test_what_the_guided_mod_rewords_is_not_judged_as_homebrew(host):
    reply = host("hitdie", guided=True).send("party fighter(lead), cleric(curses_of_chaos), giant")
    assert "verdict" not in {event.kind for event in reply.events}


def test_a_spell_of_srd5_takes_the_targets_that_are_named(host):
    table = host("srd5", 'party wizard "Zed"(level=5)', "first zed", "fight 5 ogre", guided=True)
    story = table.say("no", "fireball ogre 2 and ogre 5")
    assert "Ogre 5 loses" in story and "Ogre 1 loses" not in story


def test_hitdies_guided_mod_changes_no_unattended_fight():
    lineup = "fighter(lead), cleric(curses_of_chaos), thief vs 2 goblin, giant"
    games = (houserule.load("hitdie", mods) for mods in ([], ["guided"]))
    plain, guided = (game.odds(lineup, fights=500, seed=1) for game in games)
    assert (plain.win, plain.rounds, plain.creatures) == (
        guided.win,
        guided.rounds,
        guided.creatures,
    )


@pytest.mark.parametrize("night", ["camp", "sleep", "next day"])
def test_a_night_feeds_heals_and_brings_back_daily_uses(host, night):
    table = host("hitdie", 'party wizard "Zed"(hp=1)', "zed conjure", night)
    assert table["Zed"].values["hp"] == 4
    assert {uses.name: uses.left for uses in table["Zed"].uses}["Conjure"] == 1


def test_a_rest_points_to_camp_and_a_day_asks_before_anyone_starves(host):
    table = host("hitdie", BROM, guided=True)
    assert "`camp`" in table.say("rest")
    table.say("day", "yes")
    assert table["Brom"].values["hp"] == 8
    assert "goes hungry" in table.say("day", "no")


def test_a_prompt_shows_the_whole_throw_and_takes_its_total(host):
    party = 'party wizard "Zed"(bolt), fighter "Brom"(powerful_swing)'
    table = host("hitdie", party, "dice players", "dice 4 3 1", "fight giant", guided=True)
    assert table.send("bolt giant").question.prompt.startswith("Roll 2d4 for Bolt")
    assert "from 2 to 8" in table.refusal("9")
    assert "2d4 comes up 3. Giant loses 3 hp" in table.say("3")
    assert "(needs 4 or more)" in table.send("attack giant").question.prompt
    table.say("8", "yes")
    assert table.question.prompt == "Roll a d8 twice for Brom's damage (the higher counts)"
    assert "3 and 6, best of two" in table.say("3, 6")


def test_a_script_still_gives_one_face_at_a_time_or_else_a_total_that_is_no_face(host):
    table = host("hitdie", "party wizard(bolt)", "dice typed", "dice 4 1", "fight giant", "bolt")
    assert table.question.prompt == "Roll a d4 for Bolt"
    assert "loses 5 hp" in table.say("5")
    table.undo()
    assert "3 + 4 = 7" in table.say("3", "4")


def test_a_tie_is_announced_and_so_is_each_order_in_it(host):
    table = host("hitdie", "party 2 thief(weak_spot, sneak_attack)", "dice 3 3 3", guided=True)
    assert "Thief 1, Thief 2 and Orc act at the same time." in table.say("fight orc")
    assert "Thief 1 declares Attack on Orc." in table.say("set orc hp 1", "attack orc")
    story = table.say("dice 6 6 1", "pass", "no")
    assert story.index("Orc is dead") < story.index("Orc was acting at the same time")


def test_chits_asks_for_more_of_a_turn_only_when_told_to(host):
    lines = 'party pc "Ann", pc "Bob"', "fight npc", "dice 1"
    table = host("chits", *lines, "attack npc", guided=True)
    assert table.question.prompt == "Bob's turn"
    table.say("dice 1", "attack npc then move 1")
    assert table["Bob"].values["position"] == 1
    for end in ("done", "end turn"):
        table = host("chits", *lines, "attack npc")
        assert table.question.prompt == "Ann's turn: anything else?"
        assert table.send(end).question.who == "Bob"


def test_the_menu_of_a_level_has_the_rule_of_each_strength(host):
    question = host("chits", "party pc", "level up pc").question
    about = {option.key: option.about for option in question.options}
    assert "add 1" in about["weapon_master"] and "injure" in about["hedge_magic"]
    assert "Cast" in about["hedge_magic"]
    assert "with advancement" in host("hitdie", BROM).refusal("level up brom")


def test_hitdie_takes_a_deed_in_a_players_words(host):
    table = host("hitdie", BROM, 'party thief "Pip"', "dice 1 6")
    assert "persuade the guard.\nBrom uses Attempt." in table.say("brom attempt persuade the guard")
    assert "Pip: climb the wall." in table.say("pip climb the wall")


def test_an_elf_enchants_outside_a_fight_and_gives_the_orders(host):
    table = host("hitdie", 'party elf "Lia"(enchant)', "lia enchant a goblin", guided=True)
    assert table["Goblin"].side == 0
    table.say("camp", "dice 1 4 2", "fight orc")
    assert table.question.who == "Goblin"
    table.say("pass", "enchant orc")
    assert table["Orc"].played


def test_finishing_the_maimed_gives_its_reason(host):
    table = host("chits", 'party pc "Ann"(maimed, injuries=2), pc', "control enemies", "ambush npc")
    story = table.say("dice 3", "attack ann")
    assert "3: enough to finish off the maimed. Ann is dead." in story


@pytest.mark.parametrize("junk", ["2 goblins please", "+1 against wounded foes"])
def test_junk_is_not_taken_for_a_number_of_the_menu(host, junk):
    table = host("chits", "new Bob")
    assert "is not an answer here" in table.refusal(junk)
    table.say("1", "level up bob")
    assert "is not an answer here" in table.refusal(junk)


def test_an_action_can_be_said_again_with_its_target(host):
    table = host("hitdie", BROM, "dice 8 1", "fight 2 goblin", "attack", "dice 1")
    assert "attacks Goblin 2" in table.say("attack goblin 2 melee")


def test_being_guided_is_switched_and_undone(host):
    table = host("hitdie", BROM, "dice 8 1", "fight goblin, goblin")
    assert "does not fit" in table.refusal("lead goblin 2")
    table.say("guided on", "lead goblin 2", "undo", "undo")
    assert "does not fit" in table.refusal("lead goblin 2")


def test_a_name_can_be_typed_without_its_accents_unless_another_has_that_spelling(host):
    table = host("chits", 'party pc "Zo\xeb"', "give 1 gold to zoe", 'party pc "Zoe"')
    table.say("give 2 gold to zoe")
    assert (table["Zo\xeb"].things, table["Zoe"].things) == ({"gold": 1}, {"gold": 2})


def test_one_who_has_fled_is_not_asked_for_a_roll(host):
    table = host("hitdie", 'party thief "Pip", elf "Lir"', "dice players", "fight orc", guided=True)
    assert table.question.who == "Pip"
    table.say("flee pip")
    assert table.question.who == "Lir"


def test_what_follows_the_answer_to_who_is_not_dropped(host):
    party = 'party fighter "Brom", thief "Pip"'
    table = host("hitdie", party, "rest", guided=True)
    assert "Nothing here asks for `whistles`" in table.refusal("pip whistles")
    table.say("pip", "carry", "brom rope")
    assert table.question is None and table["Brom"].things == {"rope": 1}
    assert host("hitdie", party, "carry", "brom rope").question.who == "Brom"


def test_spells_are_cast_between_fights_one_after_another(host):
    table = host("srd5", 'party cleric "Mira", fighter "Brom"(level=5, hp=1)')
    table.say("mira cast cure wounds on brom", "mira casts cure wounds on brom")
    assert table["Mira"].values["slots"] == {"1": 0} and "spent" not in table["Mira"].traits
