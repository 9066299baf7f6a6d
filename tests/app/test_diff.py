import json
from textwrap import indent

import pytest

import houserule
from houserule.api.diffing import Part, diff
from support import run, text


def mod(name, rules, follows=""):
    header = f"mod {name} for hitdie" + f", follows {follows}" * bool(follows)
    return text(f"{header}\n{rules}\n", f"{name}.rules")


def only_edit(rules, game="hitdie"):
    found = diff(game, text(rules))
    assert not found.failed, found.diagnostics
    ((edit,),) = [each.edits for each in found.mods]
    return edit


def test_a_change_shows_each_part_old_and_new():
    edit = only_edit('change monster orc, undead:\n  hp 8\n  armor 1\n  action roar: say "Rr"')
    assert (edit.verb, edit.word, edit.name, edit.line) == ("change", "monster", "orc", 1)
    assert edit.parts == (
        Part("hp", "6", "8"),
        Part("", "", "undead"),
        Part("", "", 'action roar: say "Rr"'),
    )


def test_a_replacement_shows_what_is_lost():
    edit = only_edit('replace monster goblin "Goblin":\n  die d6')
    assert edit.parts == (Part("die", "d4", "d6"), Part("hp", "4", ""), Part("", "has gang_up", ""))


def test_blocks_keep_their_lines():
    body = "if target is pc:\n  wound target by 1\nelse: wound target by 2"
    (part,) = only_edit("change event hit:\n" + indent(body, "  ")).parts
    assert part == Part("body", "harm target by roll damage", body)
    rule = "after my hit:\n  heal me by 1"
    assert only_edit("change monster orc:\n" + indent(rule, "  ")).parts == (Part("", "", rule),)


def test_one_row_of_a_table():
    edit = only_edit("change table battle:\n  4: maiming", "chits")
    assert edit.parts == (Part("row 4", 'injury "an injury"', "maiming"),)


def test_criteria_gain_fights_and_change_limits():
    edit = only_edit('change criteria strength:\n  integers 2\n  panel "holder vs 2 npc"', "chits")
    assert edit.parts == (Part("integers", "1", "2"), Part("", "", 'panel "holder vs 2 npc"'))


def test_taking_a_stock_name_is_a_replacement():
    edit = only_edit('roll save "Save": d20, needs 11+')
    assert edit.verb == "replace"
    assert Part("value", "actor.die", "d20") in edit.parts


# One declaration of each sort, as a mod would write it anew.
SORTS = [
    ("monster orc", ":\n  hp 9"),
    ("ability eagle_eye", ":\n  armor +1"),
    ("rule physical_deeds", ":\n  on any deed: +1"),
    ("kind item", " like trait, stacks"),
    ("action bandage", ", downtime: heal me by 2"),
    ("action climb", ", anytime: heal me by 2"),
    ("event starve", ": wound target by 1"),
    ("roll save", ": d20, needs 11+"),
    ("stat priority", ": 1"),
    ("stat soldiers", ": 4"),
    ("counter hunger", ": 1"),
    ("pool hp", ": 7"),
    ("state living", " if it.hp > 0"),
    ("tactics standard", ":\n  auto attack, ranged"),
    ("tell damage", ': say "Ow."'),
    ("tell gaining dead", ': say "Oh."'),
    ("ladder", " d4 d6 d8 d12"),
    ("order", " by most it.hp"),
    ("report", " fled"),
]


@pytest.mark.parametrize("verb", ["change", "replace"])
@pytest.mark.parametrize(("head", "rest"), SORTS)
def test_every_sort_can_be_changed_and_replaced(verb, head, rest):
    edit = only_edit(f"{verb} {head}{rest}")
    assert (edit.verb, edit.word) == (verb, head.split()[0])
    assert edit.parts


@pytest.mark.parametrize("head", [head for head, _ in SORTS])
def test_every_sort_can_be_removed(head):
    found = diff("hitdie", text(f"remove {head}"))
    assert [(edit.verb, edit.word) for edit in found.mods[0].edits] == [("remove", head.split()[0])]
    # Only what still needs it may complain.
    assert all(each.file != "homebrew.rules" for each in found.diagnostics)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("change monster orc:\n  hp 7", "change monster orc:\n  hp 8"),
        ("change monster orc:\n  hp 7", "remove monster orc"),
        ("remove monster orc", "change monster orc:\n  hp 8"),
        ("monster troll:\n  hp 7", "monster troll:\n  hp 8"),
    ],
)
def test_colliding_mods_are_still_listed(first, second):
    found = diff("hitdie", [mod("a", first), mod("b", second)])
    (collision,) = found.collisions
    assert [len(each.edits) for each in found.mods] == [1, 1]
    assert (collision.other.file, collision.other.line) == ("a.rules", 2)
    assert (collision.diagnostic.file, collision.diagnostic.line) == ("b.rules", 2)
    assert (found.failed, found.diagnostics) == (True, ())


def test_a_follower_is_compared_with_what_it_follows():
    mods = [mod("b", "change monster orc:\n  hp 8", "a"), mod("a", "change monster orc:\n  hp 7")]
    found = diff("hitdie", mods)
    assert not found.failed
    assert [each.edits[0].parts for each in found.mods] == [
        (Part("hp", "6", "7"),),
        (Part("hp", "7", "8"),),
    ]


def test_the_command_lists_and_fails_on_a_collision(tmp_path):
    files = [tmp_path / "a.rules", tmp_path / "b.rules"]
    for hp, file in enumerate(files, 7):
        file.write_text(f"change monster orc:\n  hp {hp}\n")
    ran = run("diff", "hitdie", *files)
    assert ran.status == 1
    for said in ("hp: 6 -> 7", "hp: 6 -> 8", f"{files[0]}:1: ", "mod b for hitdie, follows a"):
        assert said in ran.out
    as_json = run("diff", "hitdie", *files, "--json")
    assert (as_json.status, len(json.loads(as_json.out)["collisions"])) == (1, 1)


def test_a_faulty_mod_fails_with_its_errors():
    found = diff("hitdie", text("change monster orc:\n  armour 2"))
    assert found.failed
    assert "Did you mean `armor`?" in found.diagnostics[0].hint


def test_it_needs_a_mod():
    with pytest.raises(houserule.UsageError, match="`advancement`"):
        diff("hitdie")


def test_parameters_and_a_creatures_own_names_are_shown_as_written(tmp_path):
    (tmp_path / "beasts.rules").write_text(
        "game beasts\npool life: 6\nstate standing if it.life > 0\n"
        "trait hardy(points): life + points\n"
        "creature wolf:\n  action bite on standing enemy: take 1 from target.life\n"
        "creature spider:\n  action bite on standing enemy: take 2 from target.life\n"
    )
    (tmp_path / "ours.rules").write_text(
        "mod ours for beasts\nreplace trait hardy(points, more): life + points + more\n"
        "change creature spider:\n  has hardy(1, 2)\n  action bite: take 3 from target.life\n"
    )
    out = run("diff", tmp_path / "beasts.rules", tmp_path / "ours.rules").out
    assert "parameters: points -> points, more" in out
    assert "changes action bite in spider" in out
    assert "take 2 from target.life -> take 3 from target.life" in out
