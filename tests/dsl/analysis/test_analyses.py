"""What the analyses say of small rules: dependencies, reachability and re-entry."""

from textwrap import dedent

import pytest

import houserule
from houserule.api.game import rules_in
from houserule.dsl.analysis.dependencies import ANY_TRAIT, SIDES, Dependencies, Inputs
from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.text import limits
from support import text

GAME = """
game tiny
stat power: 1
pool life: 10
counter rage: 0
counter luck: 0
state standing if it.life > 0
creature ann:
  power 2
roll check: d6, needs 4+
event ping: say "Ping."
"""


def ruleset_of(rules):
    return rules_in(houserule.load(text(GAME + dedent(rules), "tiny.rules")))


def inputs_of_when(rules):
    ruleset = ruleset_of(rules)
    (hook,) = ruleset.rules_of["watch"]
    return Dependencies(ruleset).of(hook.condition)


def test_a_shared_counter_concerns_every_creature():
    inputs = inputs_of_when("counter morale: 0, shared\ntrait watch:\n  when my morale > 1: ping\n")
    assert inputs == Inputs(frozenset({"morale", SIDES}), own=False)


def test_a_counter_read_through_a_link_is_not_ones_own():
    inputs = inputs_of_when("link ward: creature\ntrait watch:\n  when my ward.rage > 1: ping\n")
    assert inputs == Inputs(frozenset({"ward", "rage"}), own=False)


def test_the_bounds_of_a_stat_are_among_its_inputs():
    inputs = inputs_of_when("stat cap: 5, at most my rage\ntrait watch:\n  when my cap > 1: ping\n")
    assert inputs == Inputs(frozenset({"base cap", "rage"}), own=True)


def test_the_giver_of_a_trait_changes_as_it_is_given():
    rules = "trait hex:\n  power -1\ntrait watch:\n  when my hex.source is me: ping\n"
    assert inputs_of_when(rules).names >= {"holds hex", "source hex"}


def test_a_change_affects_each_pool_whose_maximum_rests_on_it():
    found = Dependencies(ruleset_of("pool vim: my rage\npool zest: my vim\n"))
    assert found.affected(frozenset({"rage"})) == Inputs(frozenset({"rage", "vim", "zest"}), True)
    assert found.affected(frozenset({"luck"})) == Inputs(frozenset({"luck"}), True)


def test_a_maximum_that_rests_on_others_is_not_ones_own():
    found = Dependencies(ruleset_of("pool pack: count(every standing ally)\n"))
    assert found.affected(frozenset({"life"})) == Inputs(frozenset({"life", "pack"}), False)


def test_a_trait_brings_the_stores_of_all_that_it_implies():
    ruleset = ruleset_of("trait wand:\n  pool charges: 3\ntrait mage:\n  has wand\n")
    expected = {ANY_TRAIT, "holds mage", "holds wand", "wand.charges"}
    assert Dependencies(ruleset).of_trait("mage") >= expected


@pytest.mark.parametrize(
    ("condition", "last_round"),
    [
        ("my rage > 3", 0),
        ("round.number > 3", 4),
        ("3 <= round.number", 4),
        ("round.number > my rage", limits.ROUNDS),
        ("round.number > 3 and round.number / 2 is 4", limits.ROUNDS),
    ],
)
def test_the_last_round_that_rules_can_tell_from_later_ones(condition, last_round):
    ruleset = ruleset_of(f"trait watch:\n  after my turn if {condition}: ping\n")
    assert Reachable(ruleset, ["ann", "watch"]).last_round == last_round
    assert Reachable(ruleset, ["ann"]).last_round == 0


def test_stores_that_are_added_to():
    body = "    add 1 to my rage\n    set my luck to 2\n    take 1 from my life\n"
    reachable = Reachable(ruleset_of(f"trait busy:\n  after my turn:\n{body}"), ["busy"])
    assert reachable.incremented == {"rage"}


def test_a_cost_brings_in_the_trait_that_declares_its_pool():
    rules = "trait wand:\n  pool charges: 3\ntrait zap:\n  after my turn, costs 1 charges: ping\n"
    assert "wand" in Reachable(ruleset_of(rules), ["zap"]).bundles


# In each, the first rule of `loop` can be reached from its own consequences.
REENTRANT = {
    "a trimmed pool": """
        pool vim: 5 - my rage
        trait loop:
          when my vim < 5: add 1 to my rage
        """,
    "a trait's own counter, cleared as it goes": """
        trait hex:
          counter doom: 0
        trait loop:
          when my doom < 1: take hex from me
        """,
    "a counter that starts afresh": """
        counter echo: 0, per ping
        trait loop:
          when my echo < 1: ping
        """,
    "a newcomer whose time runs out": """
        trait loop:
          when not any standing ally: ping
          after my turn: add new ann to my side, until after ping
        """,
    "a summons": """
        trait loop:
          when my rage > 1: add new ann to my side
        """,
    "becoming another kind": """
        trait loop:
          when my power > 1: become ann
        """,
    "the second place of a swap": """
        trait loop:
          after I gain luck: swap my rage with my luck
        """,
    "adding less than nothing": """
        trait loop:
          after I lose rage: add -1 to my rage
        """,
    "a roll for a place in the turn order": """
        order by most roll check
        trait loop:
          after any check: add new ann to my side
        """,
    "a roll for how long a trait lasts": """
        trait hex, for (roll check) rounds:
          power -1
        trait loop:
          after any check: give hex to me
        """,
    "a trait that is like the one taken": """
        trait hex:
          power -1
        trait worse_hex like hex:
          power -1
        trait loop:
          after I lose worse_hex: take hex from me
        """,
    "the trait that holds the `when`": """
        trait loop:
          when my rage > 1: give loop to first standing enemy
        """,
}


@pytest.mark.parametrize("way", REENTRANT)
def test_a_hook_is_reentrant_through(way):
    assert "loop#1" in ruleset_of(REENTRANT[way]).reentrant


def test_a_hook_that_leads_nowhere_is_not_reentrant():
    assert not ruleset_of("trait calm:\n  when my rage > 1: add 1 to my luck\n").reentrant


def test_no_warning_rests_on_an_indirect_path():
    assert not ruleset_of(REENTRANT["adding less than nothing"]).warnings
