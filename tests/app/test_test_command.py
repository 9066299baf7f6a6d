import json

import pytest

from support import run

GAME = """game tiny
pool life: 2
state standing if it.life > 0
creature ann
creature bob
trait sting:
  action on standing enemy: take 1 from target.life
test "ann has 2":
  given ann
  expect ann.life is 2
test "bob has 2":
  given bob
  expect bob.life is 2
"""


@pytest.fixture
def tested(tmp_path):
    def under(mod, *options):
        (tmp_path / "tiny.rules").write_text(GAME)
        (tmp_path / "mine.rules").write_text(mod)
        return run("test", tmp_path / "tiny.rules", tmp_path / "mine.rules", *options)

    return under


def test_a_mod_with_no_tests_is_told_that_the_games_ran(tested):
    ran = tested("change creature ann:\n  life 3")
    assert ran.status == 1
    assert "no tests of its own, so the game's ran under it. A failure may be" in ran.out
    assert "1 passed, 1 failed" in ran.out


def test_tests_in_a_file_of_their_own_cover_the_games_rules(tested):
    ran = tested('test "ann is there":\n  given ann\n  expect ann is standing', "--coverage")
    assert "fired 0 of 1 rule" in ran.out


def test_a_rule_that_never_fired_is_shown_by_its_line(tested):
    ran = tested('trait shy:\n  before my turn: say "Oh."', "--coverage")
    assert 'Shy (before my turn: say "Oh.")' in ran.out


def test_tests_that_no_longer_fit_are_named(tested):
    ran = tested("remove creature bob")
    assert ran.status == 0
    assert 'left out "bob has 2"' in ran.out
    document = json.loads(tested("remove creature bob", "--json").out)
    assert ([each["name"] for each in document["left_out"]], document["borrowed"]) == (
        ["bob has 2"],
        True,
    )


def test_the_tests_of_a_followed_mod_run_only_with_all(tested, tmp_path):
    test = 'test "t":\n  given ann\n  expect ann is standing'
    (tmp_path / "base.rules").write_text(f"mod base for tiny\n{test}")
    mod = f"mod mine for tiny, follows base\n{test}"
    assert "1 passed" in tested(mod).out
    assert "4 passed" in tested(mod, "--all").out


@pytest.mark.parametrize("step", ["ann does sting bob", "expect ann can sting bob"])
def test_a_failure_names_who_lacks_what(tested, step):
    ran = tested(f'test "t":\n  given ann vs bob\n  {step}\n  expect yes')
    assert "Ann does not have `sting`" in ran.err
