"""Rules that would never stop, and fights that would never end."""

from pathlib import Path

import pytest

import houserule
from houserule.dsl.text import limits
from support import run, text

LAB = Path(__file__).parent / "laws" / "lab.rules"
ECHOES = """
knack a:
  after hurt against me, repeats: hurt actor by 0
knack b:
  after hurt against me, repeats: hurt actor by 0
"""


def fight(rules, lineup="ann(a) vs bob"):
    return houserule.load(LAB, text(rules)).fight(lineup, seed=1)


def runaway(rules, lineup="ann(a) vs bob"):
    with pytest.raises(houserule.RulesError) as caught:
        fight(rules, lineup)
    (fault,) = caught.value.diagnostics
    assert fault.code == "runaway"
    return fault


def test_the_chain_names_each_rule_with_its_place():
    fault = runaway(ECHOES, "ann(a) vs bob(b)")
    assert f"{limits.EVENT_DEPTH} deep" in fault.message
    assert fault.file == "homebrew.rules"
    for link in ("poke (", "A (homebrew.rules:2), ", "B (homebrew.rules:4), "):
        assert link in fault.hint


@pytest.mark.parametrize(
    "rules",
    [
        "event spin: spin\nknack a:\n  before my turn: spin",
        "knack a:\n  on my check, repeats: +(roll check)\n  action: try",
        "knack a:\n  after I lose life, repeats:\n    add 1 to my life\n    take 1 from my life",
        "mood m:\n  after this begins, repeats: end this\nknack a:\n  before fight: give m to me\n"
        "  after I lose m, repeats: give m to me",
        "knack a:\n  instead of my poke, repeats: poke target",
        "knack a:\n  when my life < 10, repeats:\n    set my life to 10\n    set my life to 9",
        "figure spawn:\n  after my arrival, repeats: add new spawn to my side\n"
        "knack a:\n  before my turn: add new spawn to my side",
    ],
    ids=["event", "roll", "counter", "trait", "instead", "when", "arrival"],
)
def test_every_sort_of_circle_stops_at_the_depth_limit(rules):
    assert f"{limits.EVENT_DEPTH} deep" in runaway(rules).message


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("before my turn:\n    repeat 1000000000 times: mark by 0", limits.STEPS_IN_A_TURN),
        ("before my turn:\n    for n in 1 to 999999: let m = n", limits.STEPS_IN_A_TURN),
        ("before my turn: add 5000 new cy to my side", limits.CREATURES),
        ("before my turn: hurt me by 5000 of d6", limits.DICE_IN_A_THROW),
        ("before my turn: hurt me by my life * 999999 * 999999", limits.NUMBER),
        (
            "action: try\n  on my check:\n    set die to d1\n    explode",
            limits.DICE_IN_A_THROW,
        ),
    ],
)
def test_a_limit_is_named(line, limit):
    assert f"{limit:,}" in runaway(f"knack a:\n  {line}").message


@pytest.mark.parametrize("wait", ["this turn: echo", "my next turn:\n    repeat 40 times: echo"])
def test_a_block_that_queues_itself_again_stops(wait):
    fault = runaway(f"event echo:\n  after {wait}\nknack a:\n  before my turn: echo")
    assert f"{limits.WAITING:,}" in fault.message
    assert "wait" in fault.message


def test_a_tree_of_events_stops_though_it_is_shallow():
    events = "".join(f"event e{n}:\n  e{n + 1}\n  e{n + 1}\n" for n in range(30))
    fault = runaway(f"{events}event e30: mark by 0\nknack a:\n  before my turn: e0")
    assert f"{limits.STEPS_IN_A_TURN:,} steps" in fault.message


def test_rules_that_feed_each_other_get_a_warning_and_end():
    rules = ECHOES.replace(", repeats", "")
    (warning,) = houserule.check(LAB, text(rules))
    assert (warning.severity, warning.code) == ("warning", "feeds-itself")
    assert fight(rules, "ann(a) vs bob(b)").winner == 0


def test_a_fight_that_nobody_can_win_is_a_draw():
    result = fight("", "ann(power=0) vs bob(power=0)")
    assert result.winner is None
    assert "neither side can ever win" in result.story()


def test_a_fight_that_keeps_changing_is_a_draw_at_the_round_limit():
    rules = (
        "counter age: 0, quiet\nknack a:\n  after round: add 1 to my age\n  power +(my age / 5000)"
    )
    result = fight(rules, "ann(a, power=0) vs bob(power=0)")
    assert (result.winner, result.rounds) == (None, limits.ROUNDS)


def test_copies_of_a_trait_stop_at_their_limit():
    rules = (
        "knack pip, stacks, quiet\nknack a:\n  before fight:\n    repeat 1500 times: give pip to me"
    )
    assert fight(rules).creatures[0].traits.count("pip") == limits.COPIES


def test_a_runaway_fails_one_test_and_the_next_still_runs():
    tests = """
test "runs away":
  given ann(a) vs bob(b)
  ann does poke bob
  expect bob.life is 9
test "is sound":
  given ann vs bob
  ann does poke bob
  expect bob.life is 9
"""
    results = houserule.run_tests(LAB, text(ECHOES + tests)).results
    assert [each.passed for each in results] == [False, True]


def test_the_command_reports_a_runaway_as_faulty_rules(tmp_path):
    (tmp_path / "echoes.rules").write_text(ECHOES)
    ran = run("fight", LAB, "ann(a) vs bob(b)", "--with", tmp_path / "echoes.rules")
    assert ran.status == 1
    assert "The chain of rules that led there" in ran.err


def once(statement, more=""):
    return f"{more}knack a:\n  before my turn, once per fight:\n    {statement}"


DIVE = "event dive by left:\n  if left > 0: dive by left - 1\n"
# Rules of a given size, the largest size that runs, and the limit that stops the next.
EDGES = {
    "depth": (lambda n: once(f"dive by {n}", DIVE), 99, limits.EVENT_DEPTH),
    "steps": (lambda n: once(f"repeat {n} times: let m = 1"), 100_000, limits.STEPS_IN_A_TURN),
    "creatures": (
        lambda n: once(f"add {n} new cy to my side\n    dismiss every cy"),
        998,
        limits.CREATURES,
    ),
    "dice": (lambda n: once(f"mark by (my badge * {n}) of d6"), 1000, limits.DICE_IN_A_THROW),
    "product": (
        lambda n: once(f"if my life * {n} < 0: mark by 0"),
        limits.NUMBER // 10,
        limits.NUMBER,
    ),
    "sum": (
        lambda n: once(f"let x = 1\n    repeat {n} times: set x to x + x"),
        29,
        limits.NUMBER,
    ),
}


@pytest.mark.parametrize("name", EDGES)
def test_at_and_just_past_a_limit(name):
    make, most, limit = EDGES[name]
    assert fight(make(most)).winner == 0
    assert f"{limit:,}" in runaway(make(most + 1)).message


def first_of_a_chain(start, count, order):
    """What a new creature has in a pool whose maximum rests on a chain of pools that ends in 3."""
    pools = [*(f"pool p{n}: my p{n + 1}\n" for n in range(1, count)), f"pool p{count}: 3\n"]
    shown = 'event show: say "{actor.p1}"\nfigure imp:\n  after my arrival: show\n'
    told = fight(once(start, "".join(order(pools)) + shown)).events
    (said,) = (each.text for each in told if each.kind == "say")
    return int(said.split()[-1])


@pytest.mark.parametrize("start", ["I do show", "new imp does show", "add 1 new imp to my side"])
def test_a_chain_of_pools_starts_full_at_its_limit_or_if_declared_in_order(start):
    assert first_of_a_chain(start, limits.REFILLS, list) == 3
    assert first_of_a_chain(start, limits.REFILLS * 3, reversed) == 3


def test_pools_are_filled_no_more_often_than_their_limit():
    assert first_of_a_chain("new imp does show", limits.REFILLS + 1, list) == 0


def test_a_story_stops_at_its_limit(monkeypatch):
    # The last sentence, which says who won, is always told.
    told = len(fight("knack a").events) - 1
    monkeypatch.setattr(limits, "SENTENCES", told)
    assert fight("knack a").winner == 0
    monkeypatch.setattr(limits, "SENTENCES", told - 1)
    assert f"past {told - 1} sentences" in runaway("knack a").message
