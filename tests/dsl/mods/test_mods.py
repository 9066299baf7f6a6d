"""Mods patch by name."""

import pytest

import houserule
from houserule.api.diffing import diff
from houserule.api.game import rules_in
from support import text


def mods(*texts):
    return [text(rules, f"m{number}.rules") for number, rules in enumerate(texts, 1)]


def holds(rules, given, *steps, game="hitdie"):
    """Whether a test of these steps passes, under one mod or several."""
    test = "\n  ".join(('test "it":', f"given {given}", *steps))
    files = mods(*([rules] if isinstance(rules, str) else rules), test)
    assert houserule.check(game, files) == ()
    (result,) = houserule.run_tests(game, files).results
    return not result.diagnostics


def fault(*texts, game="hitdie"):
    (found,) = houserule.check(game, mods(*texts))
    return found


def test_change_sets_what_it_names_and_keeps_the_rest():
    expect = "expect orc.hp is 8 and orc.armor is 1"
    assert holds("change monster orc:\n  hp 8", "orc", expect)
    assert not holds("", "orc", expect)


def test_replace_keeps_nothing():
    assert holds("replace monster orc:\n  hp 8", "orc", "expect orc.hp is 8 and orc.armor is 0")


def test_a_change_reaches_what_is_like_it():
    rules = ("monster chief like orc", "change monster orc:\n  hp 8")
    assert holds(rules, "chief", "expect chief.hp is 8")


def test_a_change_to_a_kind_reaches_all_of_that_kind():
    rules = "change kind monster:\n  armor +1"
    assert holds(rules, "orc vs elf", "expect orc.armor is 2 and elf.armor is 1")


def test_change_adds_and_removes_what_a_creature_has():
    rules = "change monster goblin:\n  remove gang_up\n  has charge"
    assert holds(rules, "goblin", "expect goblin has charge and goblin has no gang_up")


def test_an_option_joins_a_pick():
    rules = "ability parry\nchange class fighter:\n  add parry to style"
    assert holds(rules, "fighter(parry)", "expect fighter has no powerful_swing")


def test_a_roll_keeps_its_dice_when_its_target_number_changes():
    steps = ("dice 4", "orc does attack elf", "expect elf.hp is 6")
    assert holds("change roll to_hit, needs 5+", "orc vs elf", *steps)


def test_a_change_to_a_table_moves_only_its_rows():
    steps = ("dice 3, 4", "repeat 2 times: pc does attack npc", "expect npc.injuries is 1")
    assert holds("change table battle:\n  3: miss", "pc vs npc", *steps, game="chits")


def test_a_part_of_a_trait_is_found_by_its_own_name():
    assert holds("change stat soldiers: 3", "fighter(lead)", "expect fighter.soldiers is 3")


def test_an_action_keeps_its_head_when_its_body_changes():
    steps = ("wizard does spark orc", "wizard does spark orc", "expect orc.hp is 4")
    rules = "change action spark: wound target by 1"
    assert holds(rules, "wizard vs orc", *steps, "expect wizard cannot spark")


def test_a_removed_trait_leaves_the_lists_that_held_it():
    assert holds("remove ability powerful_swing", "fighter", "expect fighter has eagle_eye")


def test_a_rule_that_needs_what_was_removed_says_where_it_went():
    found = houserule.check("hitdie", mods("remove event heal"))
    assert found
    assert all("removed at m1.rules:1" in each.hint for each in found)


@pytest.mark.parametrize(
    "patch", ["change monster orcc:\n  hp 1", "replace monster orcc", "remove monster orcc"]
)
def test_a_missing_target_is_an_error(patch):
    found = fault(patch)
    assert (found.code, found.hint) == ("unknown-name", "Did you mean `orc`?")


def test_a_shipped_name_is_not_taken_over_by_accident():
    found = fault("monster orc:\n  hp 1")
    assert found.severity == "error"
    assert "replace monster orc" in found.hint


@pytest.mark.parametrize(
    ("game", "rules", "gone"),
    [
        ("hitdie", "remove action eat", "camp sleep next_day"),
        ("hitdie", "remove action camp", "camp sleep next_day"),
        ("hitdie", "remove action eat\nreplace action camp, referee: day", ""),
        (
            "hitdie",
            "replace action rest on ally, downtime: heal target by 1",
            "camp sleep next_day",
        ),
        ("hitdie", "replace action rest, downtime: heal me by 1", ""),
        ("hitdie", "roll camp: d6", "sleep next_day"),
        ("chits", "action camp on standing ally, once per fight: injure target", "sleep next_day"),
        ("chits", "ability hex:\n  action sleep on standing enemy: injure target", ""),
        ("hitdie", "remove criteria ability", "item"),
        ("hitdie", 'criteria item:\n  holder "elf"\n  panel "holder vs orc"', ""),
        ("chits", 'criteria unit:\n  panel "holder vs npc"', "pc"),
    ],
)
def test_stock_goes_with_what_it_rests_on(game, rules, gone):
    before, after = (rules_in(houserule.load(game, each)) for each in ((), mods(rules)))
    lost = {*before.events, *before.criteria} - {*after.events, *after.criteria}
    assert lost - {"eat", "ability"} == set(gone.split())


def test_stock_gives_way_with_a_warning():
    found = fault("roll save: d20, needs 11+")
    assert (found.severity, found.code) == ("warning", "shadows")


CHANGE = "change monster orc:\n  hp {}"


@pytest.mark.parametrize(
    "other", [CHANGE.format(9), "replace monster orc:\n  hp 9", "remove monster orc"]
)
def test_two_mods_that_set_one_thing_collide(other):
    found = houserule.check("hitdie", mods(CHANGE.format(8), other))
    (collision,) = (each for each in found if each.code == "collision")
    assert "m1.rules:1" in collision.message
    assert "follows m1" in collision.hint


def test_two_mods_can_change_different_parts():
    rules = (CHANGE.format(8), "change monster orc:\n  armor 2")
    assert holds(rules, "orc", "expect orc.hp is 8 and orc.armor is 2")


@pytest.mark.parametrize("order", [1, -1])
def test_the_mod_that_follows_wins_in_whatever_order_they_are_given(order):
    rules = [
        "mod a for hitdie\n" + CHANGE.format(7),
        "mod b for hitdie, follows a\n" + CHANGE.format(8),
        "mod c for hitdie, follows b\n" + CHANGE.format(9),
    ]
    assert holds(rules[::order], "orc", "expect orc.hp is 9")


def test_a_followed_mod_is_brought_along(tmp_path):
    (tmp_path / "base.rules").write_text("mod base for hitdie, follows odd_dice")
    (tmp_path / "top.rules").write_text("mod top for hitdie, follows base")
    assert houserule.load("hitdie", tmp_path / "top.rules").mods == ("odd_dice", "base", "top")


@pytest.mark.parametrize(
    ("texts", "code"),
    [
        (["mod a for hitdie, follows b", "mod b for hitdie, follows a"], "circle"),
        (["mod a for hitdie, follows nothing"], "unknown-name"),
        (["mod a for hitdie", "mod a for hitdie"], "duplicate"),
        (["mod a for chits"], "header"),
        (["game a"], "header"),
        (["ability a", "ability a"], "duplicate"),
    ],
)
def test_mods_that_do_not_fit_together(texts, code):
    assert fault(*texts).code == code


def test_a_mod_leaves_the_game_as_it_was():
    before = houserule.load("hitdie").fight("orc vs elf", seed=2)
    assert houserule.load("hitdie", mods(CHANGE.format(1))).fight("orc vs elf", seed=2) != before
    assert houserule.load("hitdie").fight("orc vs elf", seed=2) == before


def test_a_test_of_the_game_that_names_what_a_mod_removed_is_left_out():
    game = text("""
    game tiny
    state standing if yes
    kind figure like creature
    figure ann
    figure bob
    test "ann":
      given ann
      expect ann is not bob
    test "another":
      given ann
      expect ann is standing
    """)
    report = houserule.run_tests(game, mods("remove figure bob"), everything=True)
    assert [(each.name, each.passed) for each in report.results] == [("another", True)]
    assert [each.name for each in report.left_out] == ["ann"]


@pytest.mark.parametrize(
    ("rules", "given", "expect"),
    [
        ("remove ability eagle_eye", "fighter", "fighter has powerful_swing"),
        ("remove monster orc, giant", "goblin", "goblin is standing"),
        ("remove tags fire, cold", "goblin", "goblin is standing"),
        ("remove tag ranged", "goblin vs orc", "goblin can attack orc"),
        ("remove item spellbook", "wizard vs orc", "wizard cannot spark"),
        ("replace ability bolt:\n  armor +1", "wizard(bolt)", "wizard.armor is 1"),
        ("replace ability weak_spot:\n  armor +1", "thief", "thief.armor is 2"),
    ],
)
def test_what_only_asks_about_something_removed_gets_a_no(rules, given, expect):
    assert holds(rules, given, f"expect {expect}")


def test_a_tag_of_creatures_can_be_removed():
    steps = ("dice 4, 2", "cleric does attack skeleton", "expect skeleton.hp is 2")
    assert holds("remove tag undead", "cleric vs skeleton", *steps)


def test_a_mod_cannot_ask_about_what_it_removes_itself():
    found = fault("remove tag undead\nability a:\n  armor +1 if I am undead")
    assert found.hint == "It was removed at m1.rules:1."


def test_the_way_forward_that_a_removal_offers_works():
    assert "add `remove ability necromancy` too" in fault("remove monster skeleton").hint
    rules = "remove monster skeleton\nremove ability necromancy"
    assert holds(rules, "wizard", "expect wizard has summon")


@pytest.mark.parametrize(
    "rules",
    [
        "remove stat actions",
        "replace stat actions: d6",
        "remove kind trait",
        "replace kind creature like trait",
        "change kind trait like ability",
    ],
)
def test_what_every_game_rests_on_has_to_stay(rules):
    assert fault(rules).code == "built-in"


def test_a_change_reaches_the_parts_that_are_written_inside_it():
    rules = "change ability lead:\n  stat soldiers: 3\n  action, twice per fight"
    steps = ("dice 1", "fighter does lead", "expect fighter.soldiers is 3 and fighter can lead")
    assert holds(rules, "fighter(lead) vs orc", *steps)
    edits = diff("hitdie", mods(rules)).mods[0].edits
    assert [(part.old, part.new) for edit in edits for part in edit.parts] == [
        ("8", "3"),
        ("once per fight", "twice per fight"),
    ]


def test_a_change_can_make_an_action_like_another():
    steps = ("dice 6", "orc does search", 'expect told("works")')
    assert holds("change action search like exert", "orc", *steps)
    assert not holds("", "orc", *steps)


@pytest.mark.parametrize(
    "texts",
    [
        ("change stat soldiers: 4", "remove ability lead"),
        ("change stat soldiers: 4", "replace ability lead:\n  stat soldiers: 2"),
        ("replace ability lead:\n  stat soldiers: 2", "change stat soldiers: 4"),
        ("change stat soldiers: 4", "change ability lead:\n  stat soldiers: 2"),
        ("change roll save, needs 5+", "roll save: d20, needs 11+"),
        ("roll save: d20, needs 11+", "change roll save, needs 5+"),
    ],
)
def test_mods_collide_over_inner_parts_and_stock(texts):
    found = houserule.check("hitdie", mods(*texts))
    assert [each.code for each in found if each.severity == "error"] == ["collision"]
    assert len(diff("hitdie", mods(*texts)).collisions) == 1


@pytest.mark.parametrize("trial", ["panel", "situation", "probe"])
def test_two_mods_can_each_add_to_the_lists_of_criteria(trial):
    rules = 'change criteria strength:\n  {} "holder vs {} npc"\n  reserved {}'
    texts = mods(rules.format(trial, 2, "injure"), rules.format(trial, 3, "travel"))
    assert houserule.check("chits", texts) == ()


@pytest.mark.parametrize("rules", ["change report fled", "replace report fled", "remove report"])
def test_a_tiebreak_lapses_with_its_word_in_the_report(rules):
    criteria = rules_in(houserule.load("hitdie", mods(rules))).criteria
    assert {each.tiebreak for each in criteria.values()} == {""}
    own = f"{rules}\nchange criteria ability:\n  tiebreak dead"
    assert "does not fit after `tiebreak`" in fault(own).message


def test_a_new_body_drops_the_sentence_that_did_the_old_ones_sums():
    rules = "change event harm: wound target by amount\n"
    steps = ("dice 4, 1", "goblin does attack fighter")
    assert holds(rules, "goblin vs fighter", *steps, 'expect not told("stops it all")')
    rules += 'replace tell harm: say "Ouch."'
    assert holds(rules, "goblin vs fighter", *steps, 'expect told("Ouch")')


@pytest.mark.parametrize("verb", ["change", "replace"])
def test_a_state_cannot_be_patched_as_if_it_were_a_trait(verb):
    assert fault(f"{verb} state living like dead").hint.endswith("state NAME if CONDITION")
