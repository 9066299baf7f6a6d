"""Each limit on what a file may hold: just within it a fight runs, and past it the limit is named.

The limits on what a fight may do are tested in tests/interpreter/test_runaways.py.
"""

import pytest

import houserule
from houserule.dsl import limits
from support import ROOT, text

LAB = ROOT / "tests" / "interpreter" / "laws" / "lab.rules"


def rule(statement):
    return f"knack a:\n  before my poke: {statement}"


def nested(head, depth):
    lines = [f"{'  ' * (n + 2)}{head}" for n in range(depth)]
    return rule("\n" + "\n".join(lines) + f"\n{'  ' * (depth + 2)}mark by 0")


def stats(count, formula):
    chain = "".join(f"stat s{n + 1}: {formula.format(f'my s{n}')}\n" for n in range(count))
    return f"stat s0: 0\n{chain}{rule(f'mark by my s{count}')}"


def alike(count):
    return "knack a\n" + "".join(f"knack a{'x' * (n + 1)} like a{'x' * n}\n" for n in range(count))


# The limit, a file of a given size, a size that is within the limit, and one that is past it.
SIZES = {
    "FILE_BYTES": (lambda n: "knack a\n#".ljust(n, "."), limits.FILE_BYTES, limits.FILE_BYTES + 1),
    "WORDS_IN_A_LINE": (lambda n: rule(f"mark by max(0{', 0' * n})"), 190, 200),
    "VALUE_DEPTH": (lambda n: rule(f"mark by {'abs(' * n}trail{')' * n} * 0"), 30, 41),
    "BLOCK_DEPTH": (lambda n: nested("if my life > 1:", n), 10, 11),
    "LOOP_DEPTH": (lambda n: nested("repeat 1 times:", n), 5, 6),
    "STAT_SIZE": (lambda n: stats(n, "{0} + {0}"), 6, 20),
    "STAT_DEPTH": (lambda n: stats(n, "{0}"), 38, 42),
    "LIKENESS": (alike, 40, 41),
    "NUMBER": (lambda n: rule(f"hurt target by {n}"), limits.NUMBER, limits.NUMBER + 1),
    "DIE_SIDES": (lambda n: rule(f"hurt target by 1d{n}"), 1000, 1001),
    "DICE_IN_A_THROW": (lambda n: rule(f"hurt target by {n}d6"), 1000, 1001),
    "DURATION": (lambda n: "mood m\n" + rule(f"give m to me, for {n} turns"), 1000, 1001),
}
OF_A_FIGHT = {"COPIES", "CREATURES", "ROUNDS", "EVENT_DEPTH", "STEPS_IN_A_TURN"}


def test_no_limit_is_left_out():
    assert {name for name in vars(limits) if name.isupper()} == {*SIZES, *OF_A_FIGHT}


@pytest.mark.parametrize("name", SIZES)
def test_within_a_limit(name):
    make, within, _ = SIZES[name]
    assert houserule.load(LAB, text(make(within))).fight("ann(a) vs bob", seed=1).winner == 0


@pytest.mark.parametrize("name", SIZES)
def test_past_a_limit(name):
    make, _, past = SIZES[name]
    (fault,) = houserule.check(LAB, text(make(past)))
    assert fault.code == "limit"
    assert f"{getattr(limits, name):,}" in fault.message


@pytest.mark.parametrize(
    "rules",
    [
        rule(f"mark by {'9' * 5000}"),
        rule(f"mark by 1d{'9' * 5000}"),
        rule("mark by 1d0"),
        rule(f"mark by {'-' * 300}1"),
        rule(f"mark by 1{' + 1' * 190}"),
        nested("if yes:", 600),
        stats(1200, "{0}"),
        "? ?\n" * 2000,
    ],
    ids=["digits", "sides", "no sides", "signs", "sum", "blocks", "stats", "faults"],
)
def test_far_past_a_limit(rules):
    found = houserule.check(LAB, text(rules))
    assert "limit" in {each.code for each in found}
    assert len(found) <= 101


@pytest.mark.parametrize(
    "rules",
    [
        "stat s: my s + 1",
        "stat s: my t\nstat t: my s",
        "knack a:\n  power +1 if my power > 2",
        "knack a like b\nknack b like a",
        "state calm if it is not calm",
    ],
)
def test_what_rests_on_itself_is_an_error(rules):
    assert {each.code for each in houserule.check(LAB, text(rules))} == {"circle"}
