"""The shipped games and their mods pass the tests written in their own files."""

import re

import pytest

import houserule
from houserule.api.files import SHIPPED, find_layers, mods_of
from houserule.api.loading import ruleset_of
from support import text

GAMES = ["hitdie", "chits", "srd5"]
LAYERS = [(game, []) for game in GAMES]
LAYERS += [
    (game, [mod])
    for game in GAMES
    for mod, path in mods_of(SHIPPED / game).items()
    if path.is_file()
]


@pytest.fixture(scope="module", params=GAMES)
def report(request):
    return houserule.run_tests(request.param)


def test_every_test_passes_without_a_warning(report):
    assert report.results
    assert [str(each) for result in report.results for each in result.diagnostics] == []
    assert report.passed


def test_every_rule_is_fired_by_some_test(report):
    assert report.rules > 0
    assert report.unfired == ()


def test_no_two_tests_of_a_file_share_a_title(report):
    titles = [(result.file, result.name) for result in report.results]
    assert len(set(titles)) == len(titles)


def name_of(value):
    return "+".join(value) if isinstance(value, list) else value


@pytest.mark.parametrize(("game", "mods"), LAYERS, ids=name_of)
def test_checks_without_a_warning(game, mods):
    assert [str(each) for each in houserule.check(game, mods)] == []


def labels_of(ruleset):
    """Every named declaration that is written in a file."""
    named = (ruleset.bundles, ruleset.stores, ruleset.states, ruleset.events)
    labels = [ruleset.label, *ruleset.mods, *ruleset.chapters, *ruleset.tags.values()]
    labels += [each.label for group in named for each in group.values()]
    return [label for label in labels if label.span.source.text]


# A template's title can hold its values, so it is not written as it is shown.
TITLED = re.compile(r'^\w+ \w+\([\w, ]+\) "')


def has_written_title(label, ruleset):
    """A tag has no title, and a trait's own action goes by the trait's."""
    if label.word == "action" and label.name in ruleset.bundles:
        label = ruleset.bundles[label.name].label
    line = label.span.source.text.splitlines()[label.span.line - 1]
    return line.startswith("tags ") or f'"{label.title}"' in line or bool(TITLED.search(line))


@pytest.mark.parametrize(("game", "mods"), LAYERS, ids=name_of)
def test_everything_declared_has_a_title_and_a_description(game, mods):
    ruleset = ruleset_of(find_layers(game, mods))
    labels = labels_of(ruleset)
    assert len(labels) > 50
    assert [label.name for label in labels if not has_written_title(label, ruleset)] == []
    assert [label.name for label in labels if not label.about] == []


# ---------------------------------------------------------------- The key mechanics of chits

# What one line of a strength does to a roll: (line, whose roll, face, outcome without it, with it).
BATTLE_CHANGES = [
    ("on my battle: +1", "own", 4, "injury", "maiming"),
    ("on battle against me: -1", "enemy's", 3, "injury", "guard"),
    ("on my battle: guard needs 1 less", "own", 1, "miss", "guard"),
    ("on my battle: injury needs 1 less", "own", 2, "guard", "injury"),
    ("on my battle: maiming needs 1 less", "own", 4, "injury", "maiming"),
    ("on my battle: death needs 1 less", "own", 5, "maiming", "death"),
    ("on my battle: death needs 3 less", "own", 3, "injury", "death"),
    ("on battle against me: guard needs 1 more", "enemy's", 2, "guard", "miss"),
    ("on battle against me: injury needs 1 more", "enemy's", 3, "injury", "guard"),
    ("on battle against me: maiming needs 1 more", "enemy's", 5, "maiming", "injury"),
    ("on battle against me: death needs 1 more", "enemy's", 6, "death", "maiming"),
]
SPECIAL_CHANGES = [
    ("on my special: +1", 4, "progress", "success"),
    ('on my special if task is "climb": +1', 2, "failure", "progress"),
    ("on my special: progress needs 1 less", 2, "failure", "progress"),
    ("on my special: success needs 1 less", 4, "progress", "success"),
]


def assert_passes_in_chits(homebrew):
    (result,) = houserule.run_tests("chits", text(homebrew)).results
    assert [str(each) for each in result.diagnostics] == []
    assert result.passed


@pytest.mark.parametrize(("line", "whose", "face", "usual", "changed"), BATTLE_CHANGES)
def test_a_strength_changes_battle_rolls_for_its_owner_alone(line, whose, face, usual, changed):
    ways = ["for pc_1 against npc", "for npc against pc_1"]
    applies, reverse = ways if whose == "own" else ways[::-1]
    assert_passes_in_chits(f"""
        strength knack:
          {line}
        test "only the rolls that it names change":
          given pc(level=1, knack), pc vs npc
          dice {face}, {face}, {face}
          let owners = roll battle {applies}
          let allys = roll battle {applies.replace("pc_1", "pc_2")}
          let reversed = roll battle {reverse}
          expect owners is {changed} and allys is {usual} and reversed is {usual}
        """)


@pytest.mark.parametrize(("line", "face", "usual", "changed"), SPECIAL_CHANGES)
def test_a_strength_changes_special_rolls_for_its_owner_alone(line, face, usual, changed):
    assert_passes_in_chits(f"""
        strength knack:
          {line}
        test "only the rolls that it names change":
          given pc(level=1, knack), pc
          dice {face}, {face}, {face}
          let owners = (roll special for pc_1, task = "climb")
          let allys = (roll special for pc_2, task = "climb")
          let other = (roll special for pc_1, task = "swim")
          expect owners is {changed} and allys is {usual}
          expect other is {usual if "task" in line else changed}
        """)


@pytest.mark.parametrize(
    "mechanic",
    [
        "injury_penalty",
        "injuries_to_maim",
        "injuries_to_kill",
        "defense_worth",
        "defense_gain",
        "chit_worth",
        "grit",
        "speed",
        "reach",
    ],
)
def test_counts_and_distances_stop_at_zero(mechanic):
    assert_passes_in_chits(f"""
        weakness flaw:
          {mechanic} -5
        test "it stops at 0":
          given pc(level=1, flaw)
          expect pc.{mechanic} is 0
        """)
