"""Things and money by name."""

import pytest

PARTY = 'party fighter "Brom", thief "Pip"'


def test_things_and_money_are_found_carried_handed_over_and_spent(host):
    table = host("hitdie", PARTY, "give 50 gold to Pip", "brom carry rope", "loot 3 torches, a key")
    table.say("pip take torch", "pip buy a lantern for 10 gold pieces", "pip give 15 gold to brom")
    table.say("brom hand over rope to pip", "pip drop the lantern")
    assert table["Pip"].things == {"torch": 1, "rope": 1, "gold": 25}
    assert table["Brom"].things == {"gold": 15}
    assert table.say("loot") == "Loot: 2 torches, key."
    assert "Pip: Thieves' Tools, torch, rope, 25 gold. Room for 3 more." in table.say("inventory")
    assert "only 25 gold" in table.refusal("pip spend 100 gold")
    assert "Brom has no rope" in table.refusal("take rope from brom")


def test_hitdie_limits_what_is_carried_but_not_money(host):
    table = host("hitdie", PARTY, "give 1,000 gold to pip", "pip carry 5 rations")
    assert "no room for anvil" in table.refusal("pip carry anvil")
    assert "no room" in table.refusal("give anvil to pip")
    assert "room for only 8 of 9" in table.refusal("brom carry 9 spikes")
    assert table["Brom"].things == {}
    table.say("pip discard ration", "pip carry anvil", "give a letter to pip anyway")
    assert table["Pip"].things == {"rations": 4, "anvil": 1, "gold": 1000, "letter": 1}


@pytest.mark.parametrize(
    ("game", "kind"), [("chits", "pc"), ("srd5", "rogue"), ("duel", "duellist")]
)
def test_a_game_with_no_rules_for_things_has_them_all_the_same(host, game, kind):
    table = host(game, f'party {kind} "Ann"', "ann carry 30 arrows", "ann drop 2 arrows")
    assert table["Ann"].things == {"arrows": 28}


def test_money_is_shared_and_what_is_left_over_stays(host):
    table = host("hitdie", PARTY, "loot 31 gold, 3 gems", "share")
    assert table["Pip"].things == table["Brom"].things == {"gold": 15}
    assert table.status().loot == {"gems": 3, "gold": 1}
    assert "too little" in table.refusal("split gold")


def test_what_the_fallen_carried_goes_into_the_loot(host):
    table = host("hitdie", PARTY, "fight goblin", "give a map to goblin", "auto")
    assert table.status().loot == {"map": 1}


def test_a_mistyped_trait_does_not_become_a_thing(host):
    table = host("hitdie", PARTY)
    assert "Did you mean `blessed`?" in table.refusal("give blesed to pip")
    table.say('give "blesed" to pip')
    assert table["Pip"].things == {"blesed": 1}


def test_a_thing_goes_by_its_noun_if_no_other_has_that(host):
    table = host("hitdie", PARTY, "loot a rusty key, 2 potions of healing, a gold ring, a red ring")
    table.say("pip take key", "brom carry potion", "pip give key to brom", "give 5 gold to pip")
    assert table["Brom"].things == {"potion of healing": 1, "rusty key": 1}
    assert "`gold ring` or `red ring`" in table.refusal("pip take ring")
    table.say('give "ring" to pip', "brom drop key")
    assert table["Pip"].things == {"ring": 1, "gold": 5}
    assert table.status().loot == {"gold ring": 1, "red ring": 1, "potion of healing": 1}


def test_what_is_bought_does_not_come_out_of_the_loot(host):
    table = host("hitdie", PARTY, "loot a rope", "give 5 gold to pip", "pip buy rope for 2 gold")
    assert (table["Pip"].things, table.status().loot) == ({"rope": 1, "gold": 3}, {"rope": 1})


@pytest.mark.parametrize(
    "line",
    ["pip pays brom 3 gold", "pip give brom 3 gold", "give 3 gold to brom from pip"],
)
def test_ways_to_say_who_pays_whom(host, line):
    table = host("hitdie", PARTY, "give 5 gold to pip", line)
    assert (table["Pip"].things, table["Brom"].things) == ({"gold": 2}, {"gold": 3})


def test_a_thing_that_is_called_as_a_trait_is_moves_in_quotes(host):
    table = host("srd5", 'party wizard "Zed"')
    assert "double quotes" in table.refusal("loot a longsword")
    table.say('loot 2 "longsword"', 'zed take "longsword"', 'give "longsword" to zed')
    assert table["Zed"].things == {"longsword": 2} and "longsword" not in table["Zed"].traits


def test_a_verb_that_the_game_lacks_is_answered_with_what_can_be_said(host):
    table = host("hitdie", PARTY, "give a potion of healing to pip")
    assert "`pip spend potion of healing`" in table.refusal("pip drinks the potion")
    assert "`attempt`" in table.refusal("brom tries to lift the gate")
