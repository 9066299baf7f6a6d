import pytest

from support import text


def test_a_character_is_made_pick_by_pick(host):
    table = host("hitdie", "new")
    assert "dragon" in table.options
    table.say("Thieves", "\u201cOld Tom\u201d", "Sneak Attack")
    assert table.options == ["quick", "weak_spot"]
    table.say("2", "new fighter Ann, eagle eye, lead")
    assert {"sneak_attack", "weak_spot"} <= {*table["Old Tom"].traits}
    assert "quick" not in table["Old Tom"].traits
    assert {"eagle_eye", "lead"} <= {*table["Ann"].traits}
    assert "Given up: new wizard" in table.say("new wizard", "Zed", "cancel")
    assert table.names == ["Old Tom", "Ann"] and table.question is None


def test_names(host):
    table = host("hitdie", 'party elf "Dr. Zo\u00eb", thief "orc"', "party orc")
    assert table.names == ["Dr. Zo\u00eb", "orc", "Orc 2"]
    assert "already" in table.refusal("rename orc to dr zo\u00eb")
    assert "several" in table.refusal("new elf Party")
    assert "cannot be a name" in table.refusal("new elf 12")
    table.say("set DR. ZO\u00cb\u2019s hit points = 2", "rename orc 2 to \x1b[31mRed")
    assert table["Dr. Zo\u00eb"].values["hp"] == 2 and "\x1b" not in "".join(table.names)


@pytest.mark.parametrize(
    "line",
    [
        "mira healing_magic ann",
        "Mira uses Healing Magic on Ann",
        "healing magic ann",
        "mira heals ann",
        "healing_magic mira ann",
    ],
)
def test_ways_to_say_an_action(host, line):
    table = host("hitdie", 'party fighter "Ann"(hp=1), cleric "Mira"', "dice 4", line)
    assert table["Ann"].values["hp"] == 5
    assert "no uses left" in table.refusal(line)


def test_an_action_for_several_passes_over_those_who_cannot(host):
    table = host("hitdie", "party fighter(hp=1), thief(hp=1), elf(dead, hp=0)")
    assert "Elf cannot use Bandage" in table.say("party bandage")
    assert [each.values["hp"] for each in table.status().characters] == [2, 2, 0]
    assert "only for fights" in table.refusal("fighter attack thief")


def test_a_question_holds_up_other_actions_but_no_rulings(host):
    table = host("hitdie", "party thief", "dice 1", "thief climb")
    assert "A question is waiting" in table.refusal("thief rest")
    table.say("wound thief by 2")
    assert "1, rerolled by Thief Skills to 6" in table.say("dice 6", "yes")
    assert table["Thief"].values["hp"] == 4


def test_a_deed_is_any_words(host):
    table = host("chits", "party pc", "dice 3 4", "attempt", "Pick the lock")
    assert table["PC"].values["chit"] == {"pick the lock": 1}
    assert "4 + 1 from Practice = 5" in table.say("pc attempts pick the LOCK")


def test_setting_values(host):
    table = host("hitdie", "party fighter, thief")
    assert "set fighter hp max to 12" in table.refusal("set fighter hp to 12")
    assert "Did you mean `armor`?" in table.refusal("set fighter armour 1")
    assert "takes a die" in table.refusal("set fighter die big")
    assert "comes with Lead" in table.refusal("set thief soldiers 2")
    table.say("set fighter.hp.max = 12", "set party hp full", "take 2 hp from thief")
    table.say("set thief die D10", "set thief side to enemies")
    assert (table["Fighter"].values["hp"], table["Thief"].values["hp"]) == (12, 4)
    assert (table["Thief"].values["die"], table["Thief"].side) == ("d10", 1)


def test_a_sign_moves_a_value_unless_it_could_be_the_value(host):
    table = host("chits", "party pc(injuries=1, position=1)", "set pc injuries +2")
    table.say("set pc injuries -1", "set pc position -2", "set pc speed +1")
    assert [table["PC"].values[name] for name in ("injuries", "position", "speed")] == [2, -2, 2]


def test_a_when_rule_fires_as_each_fight_starts(host):
    rules = text("""
        ability hunter:
          link prey: creature, per fight
          when prey is not a standing enemy: set prey to first standing enemy
    """)
    table = host("hitdie", "party fighter(hunter, armor=9)", mods=rules)
    for enemy in ("Orc", "Goblin"):
        assert "nobody" not in table.say(f"fight {enemy}")
        assert table["Fighter"].values["prey"] == enemy
        table.say("auto")


def test_setting_every_sort_of_store(host):
    rules = text("""
        link ward: creature
        link motto: text
        counter morale: 0, shared
        counter grudge (foe): 0
        state hated if my grudge(it) > 0
        rule weather:
          counter storm: 0
    """)
    table = host("hitdie", "party fighter, thief", mods=rules)
    table.say("set fighter ward to thief", "set fighter motto to Never again", "set storm 3")
    table.say("set fighter morale 2", "set fighter grudge(thief) to 4", "rename thief to Tom")
    values = table["Fighter"].values
    assert (values["ward"], values["motto"], values["grudge"]) == ("Tom", "never again", {"Tom": 4})
    assert table["Tom"].values["morale"] == 2 and table.status().values == {"storm": 3}
    table.say("remove tom")
    assert (table["Fighter"].values["ward"], table["Fighter"].values["grudge"]) == (None, {})


def test_rulings_go_through_the_rules_unless_told_otherwise(host):
    table = host("chits", "party 2 pc", "set pc 1 injuries 4", "set pc 2 injuries 4 anyway")
    assert (table["PC 1"].standing, table["PC 2"].standing) == (False, True)
    assert "add `anyway`" in table.refusal("give grudge to pc 2")
    table.say("give Grudge to PC 2 anyway", "take dead from pc 1")
    assert "grudge" in table["PC 2"].traits and table["PC 1"].standing
    assert "does not have" in table.refusal("take grudge from pc 1")
    assert "for everyone at once" in table.refusal("rest pc 1")


def test_the_referee_rolls(host):
    table = host("chits", "party pc(injuries=1)", "dice 2 5 4")
    assert "2 + 5 - 1 = 6" in table.say("roll 2D6 - 1")
    assert "4 - 1 from Injuries = 3" in table.say("roll special for pc")


def test_a_pick_is_judged_and_the_referee_has_the_last_word(host):
    table = host("chits", "party pc", "level_up pc")
    reply = table.add_mod(text("strength greedy:\n  on my battle: +3"))
    assert [e.details["verdict"].verdict for e in reply.events if e.kind == "verdict"] == ["reject"]
    assert "`without MOD`" in table.say("no", "none")
    assert "1 talent to pick" in table["PC"].summary
    table.say("pick pc greedy", "yes")
    assert "greedy" in table["PC"].traits


def test_a_strength_that_is_mended_is_judged_again(host):
    table = host("chits", "party pc", "level_up pc")
    table.add_mod(text("strength brave:\n  on my battle: +3"))
    table.add_mod(text("strength brave:\n  on my battle if my injuries > 0: +1"))
    assert table.question is None and "brave" in table["PC"].traits


def test_only_the_party_and_its_followers_outlast_a_fight(host):
    table = host("hitdie", "party elf", "dice 6 1", "fight orc", "enchant orc")
    assert table.names == ["Elf", "Orc"] and table["Orc"].side == 0
    table.say("dice 1", "orc strain")
    assert table["Orc"].side == 1
    assert "Orc is left behind" in table.say("dice 6 1", "fight goblin")
    assert table.names == ["Elf", "Goblin"]


def test_a_deed_in_other_words_has_the_same_chit(host):
    table = host("chits", "party pc", "dice 3 4", "pc attempt climb the wall")
    assert "4 + 1 from Practice" in table.say("pc attempt to climb walls")


def test_items_are_carried_by_number_and_handed_over(host):
    table = host("hitdie", "party thief, wizard")
    assert "at most as many items as its die has sides" in table.say("wizard carry 4 gear")
    table.say("wizard discard 2 gear", "thief hand over thieves tools to wizard")
    assert table["Wizard"].traits.count("gear") == 1 and "thieves_tools" in table["Wizard"].traits
    assert "thieves_tools" not in table["Thief"].traits


def test_the_price_of_a_revival_is_explained_and_stays_paid(host):
    table = host("chits", "party pc(level=1, grudge, dead)", "revive pc")
    assert all(option.about for option in table.question.options)
    assert "gives up Grudge" in table.say("diminished")
    assert "no pick to make" in table.refusal("pick pc")


def test_a_day_tells_each_hunger_apart_and_shows_who_has_eaten(host):
    table = host("hitdie", "party fighter, thief, wizard", "eat wizard")
    assert table["Wizard"].summary[-1] == "Fed (until the next day)"
    table.say("day")
    assert "afresh each day" in table.question.prompt
    assert [line.count("goes hungry") for line in table.say("ok").splitlines()] == [0, 1, 1]


def test_one_who_never_joins_a_fight_is_not_offered_as_a_character(host):
    rules = text("ability haunt:\n  action on enemy: new skeleton does attack target")
    table = host("hitdie", "new", mods=rules)
    assert "soldier" not in table.options and "skeleton" in table.options


def _verdicts(reply):
    return [(e.name, e.details["verdict"].verdict) for e in reply.events if e.kind == "verdict"]


FREE = text("weakness free:\n  on my battle if I am maimed: -1\n")


def test_the_weakness_that_pays_for_a_revival_is_judged(host):
    table = host("chits", "party pc(dead)", "revive pc weakened", mods=FREE)
    assert _verdicts(table.send("free")) == [("free", "reject")]
    assert table.question is None and "free" in table["PC"].traits


def test_at_a_guided_table_the_referee_can_refuse_whatever_is_gained(host):
    table = host("chits", "party pc(dead)", "revive pc weakened", "free", mods=FREE, guided=True)
    assert table.question.name == "allow"
    table.say("no")
    assert "dead" in table["PC"].traits and "free" not in table["PC"].traits
    table.say("revive pc weakened")
    assert _verdicts(table.send("thin_blood")) == [("thin_blood", "accept")]
    assert table.question is None and "dead" not in table["PC"].traits


def test_homebrew_that_a_newcomer_brings_is_judged_at_a_guided_table(host):
    brute, party = (
        text("strength brute:\n  on my battle: +2\n"),
        "party pc(level=2, brute, die_hard)",
    )
    assert _verdicts(host("chits", mods=brute).send(party)) == []
    table = host("chits", mods=brute, guided=True)
    assert _verdicts(table.send(party)) == [("brute", "reject")]
    table.say("yes")
    assert _verdicts(table.send("rest")) == []
