"""A stat block must have the numbers that a fight starts with."""

import pytest

import houserule
from houserule.api.game import rules_in
from houserule.api.showing import describe
from support import run, text

AWKWARD = """
    game awkward
    tags fire, cold
    ladder d4 d6 d8
    pool life: 6
    stat armor: 1, at most 3 + my size
    stat size: 0
    stat die: d6
    stat ward(sort): 0
    stat element: fire
    counter rage: 0
    state standing if it.life > 0
    kind beast like creature:
      life = 4 + 2 * my size
    kind charm like trait
    charm shell: armor +2
    charm plate, does not stack with hide: armor +2
    charm hide: armor +1
    trait drum: armor +1 to every friend
    trait fresh: armor +1 if my life > 3
    trait growth: size +1

    beast big:
      size 2, armor 9, die d8, element cold
    beast grown like big:
      has growth
    beast drummer:
      has drum
    beast rested:
      has fresh
    beast plain:
      has shell
      ignore charm
    beast chooser:
      pick cover: 1 of shell, drum
    beast layered:
      has plate, hide
    beast angry:
      rage 2
      armor +my rage
    beast social:
      armor = 1 + count(every ally)
    beast warded:
      ward 2
      ward(fire) +1
"""


@pytest.fixture(scope="module")
def awkward():
    return houserule.load(text(AWKWARD, "awkward.rules"))


def stats(game, name):
    return dict(describe(game, name)[0].stats)


@pytest.mark.parametrize(
    ("creature", "stat", "shown"),
    [
        ("big", "Life", "8"),
        ("big", "Armor", "5"),
        ("big", "Element", "cold"),
        ("grown", "Life", "10"),
        ("grown", "Size", "3 (with Growth)"),
        ("drummer", "Armor", "2 (with Drum)"),
        ("rested", "Armor", "2 (with Fresh)"),
        ("plain", "Armor", "1"),
        ("chooser", "Armor", "3 (with Shell)"),
        ("layered", "Armor", "3 (with Plate)"),
        ("angry", "Armor", "3 (with a rule of Angry)"),
        ("social", "Armor", "1 (when alone, before a fight)"),
    ],
)
def test_a_number_is_the_one_that_is_played(awkward, creature, stat, shown):
    assert stats(awkward, creature)[stat] == shown


def test_what_one_number_cannot_say_is_said_in_words(awkward):
    def said(name):
        return [each.text for each in describe(awkward, name)[0].rules]

    assert "Your maximum life is normally 4 plus (twice your size)." in said("beast")
    assert "Your ward for each sort is normally 2." in said("warded")
    assert "Ward" not in stats(awkward, "warded")
    assert not any("stat blocks" in each for each in said("warded"))


@pytest.mark.parametrize("name", houserule.games())
def test_every_shipped_block_passes_as_a_test_of_the_game(name):
    game, steps = houserule.load(name), []
    ruleset = rules_in(game)
    keys = {store.label.title: key for key, store in ruleset.stores.items() if not store.owner}
    creatures = [each.label for each in ruleset.of_sort("creature")][:6]
    for label in creatures:
        for title, value in stats(game, f"{label.word} {label.name}").items():
            if value.lstrip("-d").isdigit() and ruleset.stores[keys[title]].type.name != "TEXT":
                steps.append(f"  expect {label.name}.{keys[title]} is {value}")
    given = " vs ".join(label.name for label in creatures)
    rules = "\n".join(('test "blocks":', f"  given {given}", *steps))
    (result,) = houserule.run_tests(name, [text(rules)]).results
    assert steps and not result.diagnostics


def test_show_marks_a_description_that_a_mod_has_made_false(tmp_path):
    mod = tmp_path / "easy.rules"
    mod.write_text("change roll to_hit, needs 3+\nchange status blessed:\n  hp +1\n")
    old = "[Before the change: An attack hits on 4 or more.]"
    assert old in run("show", "hitdie", "to_hit", "--with", mod).out
    listed = run("show", "hitdie", "--with", mod).out
    assert old in listed and "[Before the change: A bigger die and 2 more hp.]" in listed
    assert listed.count("Before the change") == 2


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("ox", ["g.rules:8", "g.rules:7", "m.rules:2", "m.rules:3", "m.rules:4", "m.rules:6"]),
        ("horns", ["g.rules:11", "m.rules:4"]),
        ("gnat", ["g.rules:13", "m.rules:6"]),
    ],
)
def test_a_card_leads_to_each_line_that_made_it_so(name, lines):
    game = """
        game g
        pool life: 3
        stat size: 2
        stat luck: 0
        state standing if it.life > 0
        kind beast like creature:
          life +1
        beast ox:
          life = 1 + my size
          has horns
        trait horns:
          action gore on standing enemy: take 1 from target.life
        creature gnat: life 1
    """
    mod = """
        mod m for g
        change stat size: 3
        change kind beast: life +2
        change action gore, once per fight
        rule hardy:
          life +1
        change stat luck: 1
    """
    loaded = houserule.load(text(game, "g.rules"), [text(mod, "m.rules")])
    found = [f"{each.file}:{each.line}" for each in describe(loaded, name)[0].sources]
    assert sorted(found) == sorted(lines)
