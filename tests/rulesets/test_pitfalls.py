"""Faults that rule engines are known to have, where showing them takes homebrew or a faulty file.

Those that the shipped rules can show are tested in the games' own `tests` folders.
"""

import itertools

import pytest

import houserule
from houserule.api.files import SHIPPED
from support import text


def assert_passes(game, *mods):
    report = houserule.run_tests(game, mods)
    assert report.results
    assert all(not result.file.startswith(f"{game}/") for result in report.results)
    assert [str(each) for result in report.results for each in result.diagnostics] == []
    assert report.passed


def errors(game, *mods):
    return [each for each in houserule.check(game, mods) if each.severity == "error"]


# ---------------------------------------------------------------- Changes depend on their order


@pytest.mark.parametrize("order", list(itertools.permutations(["shrunk", "grown", "blessed"])))
def test_steps_and_bonuses_do_not_depend_on_their_order(order):
    homebrew = """
        status shrunk:
          die -2 steps
          armor -2
        status grown:
          die +1 step
          armor +3
        test "the same in any order":
          given wizard
          give {} to wizard
          give {} to wizard
          give {} to wizard
          expect wizard.die is d4 and wizard.armor is 1
          take shrunk from wizard
          expect wizard.die is d8 and wizard.armor is 3
        """
    assert_passes("hitdie", text(homebrew.format(*order)))


# ---------------------------------------------------------------- Granted hp outlive their effect


def test_hp_above_the_maximum_go_with_the_effect_that_made_room():
    homebrew = """
        status swollen:
          hp +4
          after this begins: heal me by 4
        test "nothing is left over":
          given fighter vs orc
          dice 1, 1
          play opening
          give swollen to fighter
          expect fighter.hp is 12
          play ending
          expect fighter.hp is 8 and fighter.hp.max is 8
        """
    assert_passes("hitdie", text(homebrew))


# ---------------------------------------------------------------- Uses


@pytest.mark.parametrize(("limit", "after_blast"), [("once", 2), ("twice", 3)])
def test_a_limited_rule_spends_one_use_each_time_within_a_batch(limit, after_blast):
    homebrew = f"""
        ability reaper:
          after drop against enemy, {limit} per fight: heal me by 1
        test "one blast drops three":
          given wizard(blast, reaper, hp=1) vs 3 goblins, orc
          dice 4
          wizard does blast
          expect count(every dead goblin) is 3 and wizard.hp is {after_blast}
          dice 4, 4
          wizard does attack orc
          expect orc is dead and wizard.hp is {after_blast}
        """
    assert_passes("hitdie", text(homebrew))


def test_a_rule_whose_condition_fails_spends_no_use():
    homebrew = """
        ability lucky:
          on my to_hit if natural is 1, once per fight: reroll
        test "only a 1 spends it":
          given orc(lucky) vs goblin
          dice 2, 3, 1, 4, 1, 1
          repeat 4 times: orc does attack goblin
          expect goblin.hp is 3
        """
    assert_passes("hitdie", text(homebrew))


def test_each_use_comes_back_with_its_own_period_and_no_other():
    homebrew = """
        ability breather:
          action, anytime, once per rest: heal me by 1
        test "only its own rest brings it back":
          given 2 fighters(breather) vs orc
          fighter_1 does breather
          expect fighter_2 can breather
          dice 1, 1, 1, 1, 1, 1
          play ending
          play ending
          day
          fighter_2 does rest
          expect fighter_1 cannot breather
          fighter_1 does rest
          expect fighter_1 can breather
        """
    assert_passes("hitdie", text(homebrew))


# ---------------------------------------------------------------- A rule feeds itself

COPYCAT = """
    ability copycat:
      after ally gains defense: add 1 to my defense
    test "it ends":
      given 2 pcs(copycat) vs npc
      dice 2
      pc_1 does attack npc
      expect pc_1.defense is 2 and pc_2.defense is 1
    """


def test_a_rule_that_feeds_itself_ends():
    assert_passes("chits", text(COPYCAT))


def test_check_warns_of_a_rule_that_feeds_itself():
    (warning,) = houserule.check("chits", text(COPYCAT))
    assert (warning.severity, warning.file, warning.line) == ("warning", "homebrew.rules", 2)


def test_two_rules_that_feed_each_other_end():
    homebrew = """
        ability thorns:
          after wound against me: wound actor by 1
        test "it ends":
          given orc(thorns) vs orc(thorns)
          dice 4, 2
          orc_1 does attack orc_2
          expect orc_1.hp is 5 and orc_2.hp is 4
        """
    assert_passes("hitdie", text(homebrew))


# ---------------------------------------------------------------- Negative damage heals


def test_amounts_under_zero_do_nothing():
    homebrew = """
        ability feeble:
          on my damage: -9
        test "neither heals nor hurts":
          given orc(feeble) vs giant(hp=5)
          dice 4, 1
          orc does attack giant
          harm giant by -3
          wound giant by -3
          expect giant.hp is 5
          heal giant by -3
          expect giant.hp is 5
        """
    assert_passes("hitdie", text(homebrew))


# ---------------------------------------------------------------- A misspelt name


def test_a_misspelt_tag_in_the_game_is_an_error_with_its_place(tmp_path):
    for path in (SHIPPED / "hitdie").glob("*.rules"):
        rules = path.read_text(encoding="utf-8").replace("target is undead", "target is undaed")
        (tmp_path / path.name).write_text(rules, encoding="utf-8")
    (error,) = errors(tmp_path)
    assert error.file.endswith("classes.rules")
    assert error.line_text[error.column - 1 :].startswith("undaed")
    assert "`undead`" in error.hint


def test_a_mod_that_changes_a_misspelt_name_is_an_error_with_its_place():
    mod = """
        mod horns for hitdie
        change monster minotuar:
          hp 9
        """
    (error,) = errors("hitdie", text(mod))
    assert (error.file, error.line, error.column) == ("homebrew.rules", 2, 16)
    assert "`minotaur`" in error.hint


# ---------------------------------------------------------------- A patch wipes the rest


def test_a_patch_keeps_what_it_does_not_name():
    mod = """
        mod horns for hitdie
        change monster minotaur:
          has weak_spot
        test "it keeps its charge and its stats":
          given minotaur vs giant
          expect minotaur.die is d8 and minotaur.hp is 8 and minotaur.armor is 1
          expect minotaur has charge and minotaur has weak_spot and minotaur is npc
          dice 1, 8, 2, 4, 1, 5
          play slot
          expect giant.hp is 5
        """
    assert_passes("hitdie", text(mod))


# ---------------------------------------------------------------- Pasted text

PLAIN = """\
weakness shaky "Shaky Hands":
  on my battle: -1

test "a 3 is only a guard":
  given pc(shaky) vs npc
  dice 3
  pc does attack npc
  expect pc.defense is 1 and told("Shaky Hands")
"""


@pytest.mark.parametrize("minus", ["\N{MINUS SIGN}", "\N{EN DASH}"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_pasted_text_means_the_same_as_plain(tmp_path, minus, encoding):
    quotes = itertools.cycle("\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}")
    pasted = "".join(next(quotes) if each == '"' else each for each in PLAIN)
    path = tmp_path / "pasted.rules"
    path.write_bytes(pasted.replace("-", minus).replace("\n", "\r\n").encode(encoding))

    def story(rules):
        fight = houserule.load("chits", rules).fight("2 pc(shaky) vs 2 npc", seed=1)
        return [event.text for event in fight.events]

    assert houserule.check("chits", path) == ()
    assert_passes("chits", path)
    assert story(path) == story(text(PLAIN))
