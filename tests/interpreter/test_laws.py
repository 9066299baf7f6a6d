"""The laws of the language. Those that it can state of itself are tested in laws/."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import houserule
from backends import BACKENDS, only_on
from houserule.dsl.model.lineup import read_lineup
from houserule.interpreter import state
from houserule.interpreter.runtime.compiler import specialised
from houserule.interpreter.runtime.setup import scene_of
from support import ROOT, text

LAWS = Path(__file__).parent / "laws"
LAB = LAWS / "lab.rules"


def codes(rules):
    return [each.code for each in houserule.check(LAB, text(rules))]


@pytest.mark.parametrize(
    "path", sorted({*LAWS.glob("*.rules")} - {LAB}), ids=lambda path: path.stem
)
def test_law(path):
    assert houserule.check(LAB, path) == ()
    results = houserule.run_tests(LAB, path).results
    assert results
    assert [f"{each.name}: {fault}" for each in results for fault in each.diagnostics] == []


def test_no_game_in_the_engine():
    names = set()
    for game in houserule.games():
        ruleset = houserule.load(game)._ruleset
        names |= {n for n, b in ruleset.bundles.items() if b.sort == "creature"}
        names |= {game, *(n for n in (*ruleset.bundles, *ruleset.stores) if "_" in n)}
    names |= {"hp", "armor", "attack", "to_hit", "injuries", "grit", "melee"}
    for path in (*(ROOT / "dsl").rglob("*.py"), *(ROOT / "interpreter").rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert not names & {n.value for n in nodes if isinstance(n, ast.Constant)}, path


@pytest.mark.parametrize("value", ["open(1)", "eval(1)", "me.__class__", "__builtins__", "len(me)"])
def test_no_rule_can_call_python(value):
    assert codes(f"knack a:\n  before my poke: mark by {value}") == ["unknown-name"]


@pytest.mark.parametrize(
    ("rule", "hint"),
    [
        ("before my poke if sharpp: cancel", "`sharp`"),
        ("before my poke if standing: cancel", "target is standing"),
        ("before my poke if target is sharp: cancel", "just `sharp`"),
        ("before my pokee: cancel", "`poke`"),
        ("before my hurt from pokee: cancel", "`poke`"),
        ("before my poke, once per slep: cancel", "`sleep`"),
        ("before my poke, optionl: cancel", "`optional`"),
        ("before my poke, follows journl: cancel", "`journal`"),
        ("on my check if outcome is sucess: +1", "`success`"),
        ("cannot pokee", "`poke`"),
        ("powr +1", "`power`"),
        ('after my poke: say "{target.lif}"', "`life`"),
    ],
)
def test_an_unknown_name_is_an_error_with_a_place_and_a_suggestion(rule, hint):
    (fault,) = houserule.check(LAB, text(f"knack a:\n  {rule}"))
    assert (fault.severity, fault.file, fault.line) == ("error", "homebrew.rules", 2)
    assert hint in fault.hint


def test_file_names_never_matter(tmp_path):
    rules = [f'rule r{n}:\n  before any poke: say "Rule {n}."' for n in (1, 2)]
    stories = set()
    for folder, names in (("one", "ab"), ("two", "ba")):
        (tmp_path / folder).mkdir()
        for name, rule in zip(names, rules, strict=True):
            (tmp_path / folder / f"{name}.rules").write_text(rule)
        stories.add(houserule.load(LAB, tmp_path / folder).fight("ann vs bob", seed=1).story())
    (story,) = stories
    assert "Rule 1. Rule 2." in story


def test_hashing_never_matters(tmp_path):
    lineup = "cleric, wizard, elf, thief vs 3 goblin, giant"
    script = f"import houserule; print(houserule.load('hitdie').fight({lineup!r}, seed=3).story())"
    stories = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            env=os.environ | {"PYTHONHASHSEED": seed, "XDG_CACHE_HOME": str(tmp_path / seed)},
        )
        for seed in "12"
    }
    assert len(stories) == 1


def test_a_rule_that_has_seen_the_dice_cannot_change_them():
    assert codes("knack a:\n  on my check if natural is 1: best of 2") == ["too-late"]


@pytest.mark.parametrize(
    "line",
    [
        "before my poke if 1d6 > 3: cancel",
        "before my poke if I pass check: cancel",
        "before my poke if (random standing enemy) is target: cancel",
        "when roll check: mark by 1",
        "power +1d4",
        "cannot poke if roll check",
        'after my poke: say "{roll check}"',
    ],
)
def test_conditions_stats_and_sentences_roll_nothing(line):
    assert codes(f"knack a:\n  {line}") == ["misplaced"]


def test_a_choice_is_made_only_in_a_head():
    assert codes("knack a:\n  after my poke: hurt target, amount = choose from 1 to 3") != []


def test_given_dice_and_a_seed_share_one_dice_source():
    game = houserule.load("hitdie")
    seeded = game.fight("fighter vs orc", seed=5)
    rolls = (event.details["faces"] for event in seeded.events if event.kind == "roll")
    faces = [face for throw in rolls for face in throw]
    assert game.fight("fighter vs orc", seed=6, dice=faces).story() == seeded.story()


def test_an_action_that_a_mod_adds_comes_before_a_list_without_others():
    rules = """
    action kick on standing enemy, once per fight: hurt target by 5
    tactics plain:
      auto try if round.number is 2
    """
    fight = houserule.load(LAB, text(rules)).fight("ann vs bob", seed=1)
    taken = [each.name for each in fight.events if (each.kind, each.actor) == ("action", "Ann")]
    assert taken[:3] == ["kick", "try", "poke"]


def test_state_is_small_and_holds_only_what_is_read():
    def columns(rules):
        ruleset = houserule.load(LAB, text(rules))._ruleset
        scene = scene_of(ruleset, read_lineup(ruleset, "ann(a) vs bob"))
        places = specialised(ruleset, scene).layout.places
        assert len(places) < 20
        return places

    written = "counter tally: 0\nknack a:\n  after my poke: set my tally to target.life\n"
    assert state.stored("tally") not in columns(written)
    assert state.stored("tally") in columns(written + "  power +my tally")


def test_a_note_is_marked_and_its_uses_are_counted():
    rules = 'knack omen:\n  before my poke, twice per fight: note "The referee drops a hint."'
    fight = houserule.load(LAB, text(rules)).fight("ann(omen) vs bob", seed=1)
    notes = [event for event in fight.events if "drops a hint" in event.text]
    assert [event.kind for event in notes] == ["note", "note"]


def test_a_result_names_each_rule_that_touched_it():
    rules = """
    knack big:
      die +1 step
    knack keen:
      on my check: +1
      action: try
    knack jinx:
      on any check: worst of 2
    """
    fight = houserule.load(LAB, text(rules)).fight("ann(big, keen) vs bob(jinx, power=10)", seed=1)
    roll = next(event for event in fight.events if event.kind == "roll")
    assert {2, 4, 7} <= {each.line for each in roll.rules if each.file == "homebrew.rules"}
    lines = LAB.read_text().splitlines()
    assert any(re.match("roll check", lines[each.line - 1]) for each in roll.rules)


@pytest.mark.parametrize("path", sorted(LAWS.glob("[12]*.rules")), ids=lambda path: path.stem)
def test_rules_load_the_same_without_their_tests(path):
    assert houserule.load(LAB, path).warnings == ()


@pytest.mark.parametrize("backend", BACKENDS)
def test_dice_of_several_sizes_are_solved_exactly(backend):
    """The better of a d4 and a d6 is 4 or more 5 times in 8, so the first to try wins 8 in 11."""
    rules = text("""
        roll wild: d4 + d6, keep highest 1, needs 4+
        change action poke: if roll wild: hurt target by 10
    """)
    with only_on(backend):
        odds = houserule.load(LAB, rules).odds("ann vs bob", exact=True)
    assert odds.win[0] == pytest.approx(8 / 11)
