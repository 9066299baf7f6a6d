"""Whatever a file holds, the answer is a game or messages, and its text never becomes code."""

import re
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import houserule
from houserule.api.formatting import format_text
from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.lineup import read_lineup
from houserule.dsl.syntax.lalr import terminals
from houserule.dsl.syntax.parser import parse
from houserule.dsl.text.decode import read
from houserule.dsl.text.source import Source
from houserule.interpreter.runtime.compiler import specialised
from houserule.interpreter.runtime.ports import SeededDice
from houserule.interpreter.runtime.setup import scene_of
from houserule.interpreter.session.session import Session
from support import ROOT, text

LINEUPS = {
    "hitdie": "fighter(lead), cleric, thief, wizard, elf vs 2 goblin, minotaur, giant, dragon",
    "chits": "pc(level=2, grudge, field_medic), pc(glass_jaw) vs npc(level=1, hedge_magic), npc",
}
WORD = re.compile(r'"[^"\n]*"|\w+|\S')
ODD_WORDS = ["0", "-1", "1000", "d1", "2d6", '"{me}"', '"', "{", "\t", "\n", "é", "nobody", "this"]
TOKEN_NAME = re.compile(
    r"\b(_NL|_INDENT|_DEDENT|__ANON_\d+|LPAR|RPAR|COLON|COMMA|DOT|EQUAL|PLUS|MINUS|STAR|SLASH"
    r"|INT|STRING|DICE|COMPARE|LINEUP|Token|Tree)\b|\$END|None"
)


def lines_of(game):
    """A game's lines as one file, without its comments and tests."""
    paths = sorted((ROOT / "rulesets" / game).glob("*.rules"))
    whole = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    whole = re.sub(r'^test ".*\n(?:(?: .*)?\n)*', "", whole, flags=re.MULTILINE)
    return [line for line in whole.splitlines() if line.strip() and line.strip()[0] != "#"]


LINES = {game: lines_of(game) for game in LINEUPS}


def mutate(lines, random):
    at, other = random.randrange(len(lines)), random.choice(lines)
    line = lines[at]
    word = random.choice(list(WORD.finditer(line)) or [re.match("", line)])
    new = random.choice(random.choice((WORD.findall(other) or [""], ODD_WORDS, list(terminals()))))
    head, tail = line[: word.start()], line[word.end() :]
    lines[at] = random.choice(
        (
            "",
            head,
            head + tail,
            head + new + tail,
            f"{head}{new} {word[0]}{tail}",
            f"  {line}",
            line.removeprefix("  "),
            f"{line}\n{other}",
            line.partition(":")[0] + "".join(other.partition(":")[1:]),
        )
    )


def assert_readable(diagnostics):
    assert diagnostics
    for each in diagnostics:
        assert not TOKEN_NAME.search(each.message + each.hint), str(each)


def survives(rules, lineup):
    try:
        game = houserule.load(houserule.RuleText(rules))
        assert game.fight(lineup, seed=1).events
    except (houserule.RulesError, houserule.UsageError) as error:
        assert_readable(error.diagnostics)


@settings(max_examples=settings().max_examples // 2)
@given(st.sampled_from(sorted(LINEUPS)), st.randoms(use_true_random=True), st.integers(1, 3))
def test_a_mutated_game_gives_a_fight_or_messages(game, random, count):
    lines = list(LINES[game])
    for _ in range(count):
        mutate(lines, random)
    survives("\n".join(lines), LINEUPS[game])


def test_the_games_that_are_mutated_start_sound():
    for game, lineup in LINEUPS.items():
        whole = houserule.RuleText("\n".join(LINES[game]))
        assert houserule.load(whole).fight(lineup, seed=1).rounds


HOMEBREW = sorted(
    path
    for pattern in ("*/mods/**/*.rules", "*/tests/*.rules")
    for path in (ROOT / "rulesets").glob(pattern)
    if path.name != "cookbook.rules"
)


def mutated_homebrew(path, random):
    """What becomes of a shipped mod or some tests, mutated: its tests run, or it has messages."""
    lines = path.read_text(encoding="utf-8").splitlines()[:60]
    for _ in range(random.randint(1, 3)):
        mutate(lines, random)
    rules = houserule.RuleText("\n".join(lines))
    game = path.relative_to(ROOT / "rulesets").parts[0]
    leans_on = [path.with_name("cookbook.rules")] * (path.parent.name == "cookbook")
    try:
        tidy = format_text(rules)
        assert format_text(tidy) == tidy
        assert tidy.count("#") == rules.text.count("#")
    except houserule.RulesError as error:
        assert_readable(error.diagnostics)
        assert "format" not in {each.code for each in error.diagnostics}
    if found := houserule.check(game, [*leans_on, rules]):
        assert_readable(found)
    elif 'test "' in rules.text:
        houserule.run_tests(game, [*leans_on, rules])


@settings(max_examples=settings().max_examples // 2)
@given(st.sampled_from(HOMEBREW), st.randoms(use_true_random=True))
def test_mutated_homebrew_formats_and_runs_or_gives_messages(path, random):
    mutated_homebrew(path, random)


@given(st.text() | st.binary())
def test_any_text_gives_messages(content):
    try:
        rules = houserule.RuleText(read("any.rules", content).text)
    except houserule.RulesError as error:
        assert_readable(error.diagnostics)
    else:
        assert_readable(houserule.check(rules))


@given(st.lists(st.sampled_from([*terminals(), *ODD_WORDS, "a", "\n  ", "\n    "]), max_size=30))
def test_a_jumble_of_keywords_gives_messages(words):
    assert_readable(houserule.check(houserule.RuleText(" ".join(words))))


HOSTILE = [
    "'); MARKER(); ('",
    "''' + MARKER + '''",
    "\\",
    "\\nMARKER",
    "%s %(MARKER)d",
    "[/MARKER]",
]


@settings(max_examples=6)
@given(st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=3).map("".join))
def test_what_a_file_says_never_reaches_generated_source(hostile):
    title = f"MARKER {hostile}"
    rules = f"""
    # {title}
    counter marker_count "{title}" (marker_key): 0
    roll marker_roll "{title}": d2
    table marker_roll:
      1: marker_row "{title}"
      2: "{title}"
    tags marker_tag
    monster marker_beast "{title}":
      ability marker_trait "{title}", marker_tag:
        action marker_action "{title}", once per fight, marker_field = "{title}":
          let marker_local = roll marker_roll
          add 1 to my marker_count("{title}")
          say "{title} {{marker_field}} {{marker_local.outcome}}"
          note "{title}"
    """
    ruleset = houserule.load("hitdie", text(rules, f"{title}.rules"))._ruleset
    lineup = read_lineup(ruleset, f'marker_beast(hp=50) "{title}" vs goblin')
    scene = scene_of(ruleset, lineup)
    session = Session(Reachable(ruleset, {"marker_beast", "goblin"}), SeededDice(1))
    session.set_up(lineup)
    session.open(renew=False)
    session.fight.play(5)
    assert any(title in event.text for event in session.story.events if event.kind == "say")
    code = specialised(ruleset, scene)
    for module in (session.program.module, code.sampling, code.enumerating):
        assert "def " in module.source
        assert "marker" not in module.source.lower()


@pytest.mark.parametrize(
    "place", ["{}", "stat s: 1 {} 2", 'tell e: say "{{{} 1}}"', "trait t:\n  {}"]
)
def test_every_mark_gives_a_tree_or_messages(place):
    for mark in (*string.punctuation, *"\u2026\u2264\u2013\xd7\uff1d", "..", "!=", "=="):
        file = parse(Source("marks.rules", place.format(mark)))
        assert file.declarations or file.diagnostics or mark == "#"
