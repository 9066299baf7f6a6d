"""The jobs behind the page, run in this process on a folder that stands for a worker's copy."""

import shutil
from pathlib import Path
from textwrap import indent

import pytest
from attrs import evolve

import houserule
from houserule.api.files import SHIPPED
from houserule.web.work import examples, lineups, quick_jobs, slow_jobs
from houserule.web.work.choices import choices
from houserule.web.work.draft import Draft
from houserule.web.work.quick_jobs import review, source_of
from support import part_of

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def opened(name, game=""):
    return choices(name, Path(name).read_text(), game)


def works(draft):
    found = review(draft)
    assert found.diagnostics == ()
    assert found.readings
    tested = slow_jobs.tests(draft)
    assert tested.own
    assert [each.name for each in tested.own if not each.passed] == []
    sample = slow_jobs.fight(draft, "", 1)
    assert sample.result.events
    assert sample.remark == ""


@pytest.mark.parametrize("game", houserule.games())
def test_every_game_has_a_working_example(game):
    works(examples.example(game, ()))
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("game", [g for g in houserule.games() if examples.recipes(g)])
def test_every_recipe_works_out_of_its_cookbook_and_comes_up_in_its_suggested_fight(game):
    for recipe in part_of(examples.recipes(game), 10):
        draft = examples.copied(recipe.name, game, (), ())
        assert recipe.text.strip() in draft.text and "\nchapter " not in f"\n{draft.text}"
        tested = slow_jobs.tests(draft)
        assert (recipe.name, {each.passed for each in tested.own}) == (recipe.name, {True})
        sample = slow_jobs.fight(draft, "", 1)
        assert (recipe.name, sample.remark) == (recipe.name, "")
        told = {rule.file for event in sample.result.events for rule in event.rules}
        assert draft.path in told or recipe.name in sample.lineup, recipe.name


@pytest.mark.parametrize("home", [".", "mine"])
def test_unsaved_text_stands_in_for_one_file_of_a_game_of_many(home):
    shutil.copytree(SHIPPED / "chits", home, dirs_exist_ok=True)
    name = Path(home, "strengths.rules").as_posix()
    found = opened(name, "hitdie")
    assert Path(found.draft.game) == Path(home)
    assert "cookbook" in found.offer.mods
    draft = evolve(found.draft, text=found.draft.text + "\nstrength keen:\n  on my battle: +1\n")
    assert review(draft).readings[-1].entry.name == "keen"
    compared = slow_jobs.odds(draft, "pc(level=1, keen) vs npc")
    assert compared.after.win[0] > compared.before.win[0]
    assert Path(name).read_text() == found.draft.text

    recipe = opened(Path(home, "mods/cookbook/shed_skin.rules").as_posix())
    assert Path(recipe.draft.mods[-1]) == Path(home, "mods/cookbook")
    works(recipe.draft)
    mod = examples.started("mod", "Harsh", found.draft.game, (), ())
    assert Path(mod.name) == Path(home, "mods/harsh.rules")
    works(mod)


def test_a_file_opens_with_the_game_that_it_fits_and_others_are_offered_as_mods():
    made = examples.started("game", "Brawl", "chits", (), ())
    works(made)
    Path(made.name).write_text(made.text)
    for game in ("chits", "hitdie", made.game):
        draft = examples.example(game, ())
        Path(draft.name).write_text(draft.text)
        # The plainest example would do for any game.
        assert opened(draft.name, made.game).draft.game == game
    assert opened("brawl.rules", "chits").draft.game == "./brawl.rules"
    mods = opened("my_strength.rules").offer.mods
    assert not {"brawl", "my_strength", "my_ability"} & mods.keys()
    assert "my_strength" in choices("more.rules", "mod more for chits\n").offer.mods


def test_a_mod_is_read_back_and_compared_with_the_game_without_it():
    text = "mod harsh for chits\nchange stat lethal_injuries: 2\nremove rule injuries_hinder\n"
    draft = Draft("harsh.rules", text, "chits")
    assert [each.entry.name for each in review(draft).readings] == [
        "lethal_injuries",
        "injuries_hinder",
    ]
    compared = slow_jobs.odds(draft, "pc vs npc")
    assert compared.before.win == houserule.load("chits").odds("pc vs npc").win
    assert compared.after.win != compared.before.win


def test_a_new_creature_is_left_out_of_the_fight_without_it():
    draft = Draft("a.rules", "creature master:\n  dice 4\n", "duel")
    compared = slow_jobs.odds(draft, "master, duellist vs duellist")
    assert compared.before.lineup == "duellist vs duellist"
    alone = slow_jobs.odds(draft, "master vs duellist")
    assert alone.before is None
    assert "one side is empty" in alone.remark


def test_only_the_files_of_the_game_can_be_viewed():
    draft = Draft("a.rules", "", "duel")
    assert "game duel" in source_of(draft, "duel/duel.rules")
    with pytest.raises(houserule.UsageError):
        source_of(draft, str(SHIPPED / "__init__.py"))


def test_a_game_that_was_pasted_with_extra_indentation_is_known_for_one():
    made = examples.started("game", "Brawl", "chits", (), ())
    found = choices(made.name, indent(made.text, "    "), "chits")
    assert found.offer.games[found.draft.game] == "Brawl (brawl.rules)"
    assert review(found.draft).diagnostics == ()


BEASTS = """
stat dmg: 2d4
trait thick(points):
  life +points
creature wolf:
  trait fury: dmg +1
creature spider:
  has thick(1)
  trait fury: dmg +2
"""
PIT = """game pit
pool life: 3
state standing if it.life > 0
creature rat
trait tough(points): life +points
action bite on standing enemy: take d2 from target.life
"""


@pytest.fixture
def beasts():
    Path("pit.rules").write_text(PIT)
    return Draft("beasts.rules", BEASTS, "./pit.rules")


def test_all_that_the_builder_offers_can_be_read_back(beasts):
    found = review(beasts)
    roster = found.roster
    assert list(roster.traits) == ["thick(1)"]
    assert ("dmg", "dice") in roster.values
    assert {"wolf", "spider", "thick"} <= {each.entry.name for each in found.readings}
    typed = f"rat({', '.join(roster.traits)}, thick(9), dmg=2d6+1) vs rat"
    read = lineups.made_playable(beasts.loaded, typed)
    assert str(read) == "rat(dmg=2d6+1, thick(1), thick(9)) vs rat"
    for group in quick_jobs.reference(beasts):
        assert all(quick_jobs.look_up(beasts, entry) for entry in group.entries)
    assert "tough" not in examples.kinds("./pit.rules")


def test_the_fight_without_the_file_keeps_an_instance_that_the_game_can_make(beasts):
    compared = slow_jobs.odds(beasts, "rat(thick(4), tough(2)) vs 2 rat")
    assert compared.before.lineup == "rat(tough(2)) vs 2 rat"
    assert compared.after.win[0] > compared.before.win[0]
