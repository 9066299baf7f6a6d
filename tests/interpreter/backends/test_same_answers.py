"""Python and WebAssembly give one answer, also at the edges of what native code can hold."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from attrs import evolve

import houserule
from backends import BACKENDS, PYTHON, WASM, forcing, only_on
from houserule.dsl.text import limits
from houserule.interpreter.odds import methods
from houserule.interpreter.runtime import selection
from lineups import game, homebrew_in
from support import ROOT, text

LAB = ROOT / "tests" / "interpreter" / "laws" / "lab.rules"
SAMPLED, SOLVED = {"fights": 300}, {"exact": True}
EACH_METHOD = pytest.mark.parametrize("how", [SAMPLED, SOLVED], ids=["sampled", "solved"])


def lab(rules):
    return houserule.load(LAB, text(rules))


def floats(odds):
    own = [share for each in odds.creatures for share in (each.drop, *each.fates.values())]
    return [*odds.win, odds.draw, odds.error, odds.rounds, *own]


def assert_same(found, expected):
    """Counts are equal. Chances may have been added up in another order."""
    if expected.method == "sampled":
        assert found == expected
    assert floats(found) == pytest.approx(floats(expected), rel=0, abs=1e-9)
    rest = {name: getattr(expected, name) for name in ("win", "draw", "error", "rounds")}
    assert evolve(found, creatures=expected.creatures, **rest) == expected


def on(backend, rules, lineup, seed=1, **how):
    with only_on(backend):
        return rules.odds(lineup, seed=seed, **how)


def agreed(rules, lineup, **how):
    expected, found = (on(backend, rules, lineup, **how) for backend in (PYTHON, WASM))
    assert_same(found, expected)
    return found


# ------------------------------------------------------------ The shipped games


@pytest.mark.parametrize(
    ("rules", "lineup"),
    [
        (["hitdie"], "fighter, cleric, thief, wizard vs giant, 2 orc, 4 goblin"),
        (["hitdie"], "wizard(blast, summon), elf vs cleric(curses_of_chaos) vs 2 skeleton"),
        (["hitdie", "odd_dice"], "cleric, thief vs minotaur, goblin"),
        (["chits"], "2 pc vs 3 npc"),
        (["chits", "skirmish", "stacking_defense"], "pc(level=1), pc vs npc(defense=2), npc"),
    ],
    ids=lambda each: each if isinstance(each, str) else " ".join(each),
)
def test_a_sample_of_several_batches(rules, lineup):
    assert agreed(game(*rules), lineup, fights=701).fights == 701


@pytest.mark.parametrize(
    ("rules", "lineup"),
    [
        (["hitdie"], "cleric(curses_of_chaos) vs orc"),
        (["hitdie"], "orc(hp=1), goblin(armor=9) vs goblin(armor=4)"),
        (["hitdie", "odd_dice"], "cleric vs minotaur"),
        (["chits"], "pc(injuries=1) vs 2 npc(injuries=2)"),
        (["chits", "stacking_defense"], "npc(defense=2) vs pc(defense=3)"),
    ],
    ids=lambda each: each if isinstance(each, str) else " ".join(each),
)
def test_solved_odds(rules, lineup):
    agreed(game(*rules), lineup, **SOLVED)


@pytest.mark.parametrize("first", range(2))
@pytest.mark.parametrize(
    ("name", "lineup"),
    [("hitdie", "orc({0}), wizard vs giant, goblin({0})"), ("chits", "pc({0}), pc vs npc({0})")],
    ids=["hitdie", "chits"],
)
def test_a_sample_of_the_cookbook(name, lineup, first):
    traits = ", ".join(homebrew_in(name)[first::7])
    agreed(game(name, "cookbook"), lineup.format(traits), **SAMPLED)


@pytest.mark.parametrize("place", [0, 5, 10])
@pytest.mark.parametrize(
    ("name", "lineup"),
    [("hitdie", "orc({}, hp=3) vs goblin"), ("chits", "pc({}, injuries=2) vs npc(injuries=2)")],
    ids=["hitdie", "chits"],
)
def test_solved_odds_of_the_cookbook(name, lineup, place):
    agreed(game(name, "cookbook"), lineup.format(homebrew_in(name)[place]), **SOLVED)


@pytest.mark.parametrize("seed", [0, -1, 2**31, 2**32, -(2**63), 2**64, 10**40, 7**9_000], ids=hash)
def test_a_seed_of_any_size(seed):
    agreed(game("hitdie"), "orc vs orc", seed=seed, fights=1_100)


@pytest.mark.parametrize("backend", BACKENDS)
def test_any_number_of_workers(monkeypatch, backend):
    monkeypatch.setattr("houserule.api.odds._WORTH_PROCESSES", 0.0)
    rules, lineup, how = game("hitdie"), "thief vs 2 orc", {"fights": 10_001}
    alone = on(WASM, rules, lineup, **how)
    with ThreadPoolExecutor(3) as threads:
        assert on(backend, rules, lineup, executor=threads, **how) == alone
    assert on(backend, rules, lineup, jobs=2, **how) == alone


# ------------------------------------------------------------ Runaways


def runaway(backend, rules, lineup, **how):
    with only_on(backend), pytest.raises(houserule.RulesError) as raised:
        rules.odds(lineup, seed=1, **how)
    (fault,) = raised.value.diagnostics
    assert fault.code == "runaway"
    return fault


RUNAWAYS = {
    "depth": ("after hurt against me, repeats: hurt actor by 0", limits.EVENT_DEPTH),
    "steps": ("after my poke:\n    repeat 999999 times: mark by 0", limits.STEPS_IN_A_TURN),
    "creatures": ("after my poke: add 5000 new cy to my side", limits.CREATURES),
    "dice": ("after my poke: hurt me by (my life * 500) of d6", limits.DICE_IN_A_THROW),
    "product": ("after my poke: hurt me by my life * 999999 * 999999", limits.NUMBER),
    # With wrapping, each of these would come to 0.
    "2 ** 32": ("after my poke: hurt me by (my life + 65526) * (my life + 65526)", limits.NUMBER),
    "2 ** 64": (
        "after my poke:\n    let x = my life + 536870902\n"
        "    hurt me by (x + x + x + x + x + x + x + x) * (x + x + x + x + x + x + x + x)",
        limits.NUMBER,
    ),
    "doubling": (
        "after my poke:\n    let x = 0 - my life\n    repeat 70 times: set x to x + x\n"
        "    hurt me by x",
        limits.NUMBER,
    ),
}


@EACH_METHOD
@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_shows_the_same_chain_of_rules(name, how):
    rule, limit = RUNAWAYS[name]
    rules = lab(f"knack a:\n  {rule}")
    expected, found = (runaway(backend, rules, "ann(a) vs bob(a)", **how) for backend in BACKENDS)
    assert found == expected
    assert f"{limit:,}" in found.message
    assert "A (homebrew.rules:2)" in found.hint


def test_too_many_arrivals_run_away():
    rules = lab("""
        knack a:
          before my turn:
            repeat 50 times:
              add 10 new cy to my side
              dismiss every cy
    """)
    lineup = "ann(a, life=999) vs bob(life=999)"
    expected, found = (runaway(backend, rules, lineup, fights=1) for backend in BACKENDS)
    assert found == expected
    assert f"{limits.ARRIVALS:,} creatures came" in found.message
    assert "A (homebrew.rules:2)" in found.hint


# ------------------------------------------------------------ Huge numbers


@EACH_METHOD
@pytest.mark.parametrize(
    "truth",
    [
        "x + x + x + x + x > x + x + x + x",
        "(x + x + x + x + x) / 5 is x",
        "(0 - x - x - x - x - x) / x is -5",
        "abs(0 - x - x - x) - x - x is x",
        "max(x + x + x, 1) > x",
        "(x + x + x + x + x) * (my life - 10) is 0",
    ],
)
def test_a_sum_may_pass_32_bits(truth, how):
    rules = lab(f"""
        knack a:
          before fight:
            let x = my life * 100000000
            if {truth}: hurt (first standing enemy) by 10
            else: hurt me by 10
    """)
    assert agreed(rules, "ann(a) vs bob", **how).win == (1, 0)


@EACH_METHOD
def test_a_counter_that_is_added_to_stops_at_the_largest_number(how):
    rules = lab("""
        counter hoard: 0
        knack a:
          before my turn:
            repeat 9 times: add 1000000000 to my hoard
            if my hoard is 1000000000: hurt (first standing enemy) by 10
    """)
    found = agreed(rules, "ann(a) vs bob", **how)
    assert (found.win, found.rounds) == ((1, 0), 1)


@EACH_METHOD
def test_python_takes_over_from_a_sum_that_is_too_large(how):
    rules = lab(f"""
        knack a:
          before fight:
            let x = my life
            repeat 50000 times: set x to x + 1000000000
            if ({" + ".join("x" * 30)}) / x is 30: hurt (first standing enemy) by 10
            else: hurt me by 10
    """)
    with forcing(WASM) as begun:
        assert rules.odds("ann(a) vs bob", seed=1, **how).win == (1, 0)
    assert begun[WASM] and begun[PYTHON]


def test_weights_too_large_for_a_word_give_the_same_fractions():
    rules = lab("knack a:\n  before fight:\n    if 30d6 > 105: hurt me by 1")
    expected = on(PYTHON, rules, "ann(a) vs bob", **SOLVED)
    with forcing(WASM):
        assert_same(rules.odds("ann(a) vs bob", seed=1, **SOLVED), expected)
    assert expected.win_fraction


# ------------------------------------------------------------ Tables that outgrow their room


def with_keys(count):
    """Ann wins if every key has kept its own number, and a coin comes up."""
    return lab(f"""
        counter score (key): 0
        knack a:
          before fight:
            for n in 1 to {count}: add n to my score({count} - n)
            let right = 0
            for n in 1 to {count}:
              if my score({count} - n) is n: set right to right + 1
            if right is {count} and d2 is 1: hurt (first standing enemy) by 10
            else: hurt me by 10
    """)


@EACH_METHOD
@pytest.mark.parametrize("count", [4, 5, 40])
def test_a_keyed_counter_gets_more_room(count, how):
    assert agreed(with_keys(count), "ann(a) vs bob", **how).win[0] == pytest.approx(0.5, abs=0.15)


@EACH_METHOD
def test_so_do_the_timers_of_a_trait_that_stacks(how):
    rules = lab("""
        counter length: 0
        mood fury, stacks:
          power +1
        knack a:
          before fight:
            for n in 1 to 9:
              set my length to n
              give fury to me, for my length rounds
          before my poke:
            if d2 is 1: cancel
    """)
    assert 0.1 < agreed(rules, "ann(a) vs bob(life=30)", **how).win[0] < 0.9


def test_a_table_may_first_be_full_in_a_late_fight():
    rules = lab("""
        counter score (key): 0
        knack a:
          before my poke:
            if d20 is 1:
              add 1 to my score(round.number)
              add 1 to my score(0 - round.number)
              hurt target by my score(1)
    """)
    agreed(rules, "ann(a, life=4) vs bob(life=5)", fights=5_000)


@EACH_METHOD
def test_python_takes_over_from_a_table_that_is_too_large(monkeypatch, how):
    monkeypatch.setattr(selection, "_MOST_TABLE_ROOM", 32)
    rules = with_keys(33)
    with forcing(WASM) as begun:
        found = rules.odds("ann(a) vs bob", seed=1, **how)
    assert begun[WASM] and begun[PYTHON]
    assert_same(found, on(PYTHON, rules, "ann(a) vs bob", **how))


# ------------------------------------------------------------ Dice in a long loop


@pytest.mark.parametrize(
    "loop",
    [
        "let x = 1\n    repeat 5000 times:\n      if x < 6: set x to d6",
        "let x = 0\n    repeat 5000 times: set x to d6",
        "let x = 0\n    repeat 5000 times: set x to x + d6",
    ],
    ids=["until a six", "the last counts", "all count"],
)
def test_exact_answers_or_refuses(monkeypatch, loop):
    """Its budget is made small here. What matters is that the loop counts against it."""
    monkeypatch.setattr(methods, "UTMOST", evolve(methods.UTMOST, plays=20_000))
    rules = lab(f"knack a:\n  before fight:\n    {loop}\n    if x < 6: hurt me by 1")
    for backend in BACKENDS:
        try:
            with forcing(backend):
                found = rules.odds("ann(a) vs bob", exact=True)
        except houserule.UsageError as error:
            assert "--fights" in str(error)
        else:
            right = 1 / 6 if loop.endswith("times: set x to d6") else 1
            assert found.win[0] == pytest.approx(right, abs=found.error + 1e-9)


def test_a_game_without_dice_costs_the_same_work_to_prove():
    """The aftermath takes a step for each copy, so only the later proofs are within the budget."""
    rules = houserule.load(
        text(
            "game truce\n"
            "pool life: 2\n"
            "state standing if it.life > 0\n"
            "report sore\n"
            "trait sore, stacks, until after fight\n"
            "creature ann\n"
            "action poke on standing enemy: give sore to target\n"
        )
    )
    assert agreed(rules, "ann vs ann", fights=1).draw == 1
