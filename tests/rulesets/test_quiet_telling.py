"""What a story leaves out, because it would tell the reader nothing."""

import pytest

import houserule
from support import ROOT, text

LAB = ROOT / "tests" / "interpreter" / "laws" / "lab.rules"


def story(rules):
    (result,) = houserule.run_tests(LAB, text(rules)).results
    return " ".join(event.text for event in result.events)


@pytest.mark.parametrize(
    ("trait", "event", "is_told"), [("", "", True), (", quiet", "", False), ("", ", quiet", False)]
)
def test_a_change_to_a_field_is_not_told_where_it_is_quiet(trait, event, is_told):
    rules = f"""
    event strike, size = 0{event}: hurt target by size
    knack heavy{trait}:
      before my strike: set size to 6
    test "it":
      given ann(heavy) vs bob
      ann does strike bob
      expect bob.life is 4
    """
    assert ("size 0 counts as 6" in story(rules)) == is_told


def test_a_quiet_trait_that_ends_itself_is_not_named_before_its_own_sentence():
    rules = """
    mood flat, quiet:
      after my poke: end this
    tell losing flat: say "{actor} gets up."
    test "it":
      given ann(flat) vs bob
      ann does poke bob
      expect ann is not flat
    """
    assert story(rules).endswith(". Ann gets up.")


def test_a_roll_that_nobody_makes_is_not_called_nobodys():
    rules = 'roll draw: d6\ntest "it":\n  given ann\n  dice 7\n  expect roll draw is 7\n'
    (result,) = houserule.run_tests(LAB, text(rules)).results
    assert "it falls to the draw" in result.diagnostics[0].message
