"""The reference stands apart from the engine, and is right on fights that are known on paper."""

import ast
from pathlib import Path

import pytest

from differential.engine import load, ruleset_of
from houserule.dsl.model import terms as t
from houserule.dsl.model.lineup import read_lineup
from reference import statements, values
from reference.enumeration import enumerate_fight
from reference.fight import Fight
from reference.rulebook import Rulebook
from reference.setup import set_up

ALLOWED = (
    "houserule.dsl.model",
    "houserule.dsl.text.limits",
    "houserule.dsl.analysis.dependencies",
    "reference",
)
OTHER_CODE = ("houserule", "differential", "random_rules", "support", "lineups", "importlib")
GAME = """\
game bout
pool life: {life}
state standing if it.life > 0
state hurt if it.life < it.life.max
report hurt
creature ann
action poke on standing enemy:
  if {hits}: take 1 from target.life
"""


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{each.name}" for each in node.names)


def test_it_imports_nothing_below_the_checker():
    files = [path for path in Path(__file__).parent.glob("*.py") if path != Path(__file__)]
    ours = {name for path in files for name in imported_by(path) if name.startswith(OTHER_CODE)}
    assert len(ours) > 20
    assert {name for name in ours if not name.startswith(ALLOWED)} == set()


def start(rules, lineup="ann vs ann"):
    ruleset = ruleset_of(load(rules))
    rulebook = Rulebook(ruleset)
    return rulebook, set_up(rulebook, read_lineup(ruleset, lineup))


def test_it_fails_on_a_node_that_it_does_not_know():
    scope = Fight(*start(GAME.format(life=1, hits="yes")), roll=None).scope
    with pytest.raises(NotImplementedError):
        values.evaluate(scope, t.Node())
    with pytest.raises(NotImplementedError):
        statements.run_block(scope, (t.Node(),))


def test_the_first_to_toss_for_a_hit_wins_two_times_in_three():
    odds = enumerate_fight(*start(GAME.format(life=1, hits="d2 is 1")), most_plays=100)
    assert odds.wins == pytest.approx([2 / 3, 1 / 3, 0], abs=1e-9)
    assert odds.drops == pytest.approx([1 / 3, 2 / 3])
    assert odds.fates == [pytest.approx([1 / 3]), pytest.approx([2 / 3])]
    assert odds.rounds == pytest.approx(4 / 3)
    assert not odds.can_stall


def test_a_slow_fight_is_a_draw_if_it_reaches_the_limit_of_rounds():
    odds = enumerate_fight(*start(GAME.format(life=1, hits="d1000 is 1")), most_plays=3_000)
    assert odds.wins[-1] == odds.at_limit == pytest.approx(0.999**2000)
    assert odds.rounds == pytest.approx((1 - 0.999**2000) / (1 - 0.999**2))
    assert not odds.can_stall


def test_a_stalemate_lasts_until_the_limit_of_rounds():
    rules = GAME.format(life=2, hits="target.life > 1 and d2 is 1")
    odds = enumerate_fight(*start(rules), most_plays=100)
    assert odds.wins == pytest.approx([0, 0, 1])
    assert odds.fates == [pytest.approx([1]), pytest.approx([1])]
    assert odds.rounds == pytest.approx(1_000)
    assert odds.can_stall
