"""Each limit on what a file may hold: just within it a fight runs, and past it the limit is named.

The limits on what a fight may do are tested in tests/interpreter/test_runaways.py.
"""

import re

import pytest

import houserule
from houserule.dsl.text import limits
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


def ways(count):
    tags = [f"t{n}" for n in range(count)]
    return f"tags {', '.join(tags)}\nknack a:\n  action, manual, {' or '.join(tags)}: mark by 0"


def instances(count):
    holders = "".join(f"figure f{n}: has plus({n})\n" for n in range(count))
    return f"knack a\nknack plus(n): power +n\n{holders}"


def wide(count):
    """A stat that reads another, of about a hundred steps, so many times."""
    part = f"stat part: {' + '.join(['max(' + ', '.join('1' * 9) + ')'] * 9)}\n"
    return (
        f"{part}stat whole: max({', '.join(['my part'] * count)})\n{rule('mark by my whole - 9')}"
    )


# The limit, a file of a given size, and the largest size that is within the limit.
SIZES = {
    "FILE_BYTES": (lambda n: "knack a\n#".ljust(n, "."), limits.FILE_BYTES),
    "WORDS_IN_A_LINE": (
        lambda n: rule(f"mark by max({'-' * (n % 2)}0{', 0' * (n // 2 - 5)})"),
        400,
    ),
    "LINES_IN_A_DECLARATION": (lambda n: "knack a:" + '\n  note ""' * n, 1000),
    "LETTERS_IN_A_TEXT": (lambda n: rule(f'say "{"x" * n}"'), 2000),
    "VALUE_DEPTH": (lambda n: rule(f"mark by {'abs(' * n}trail{')' * n} * 0"), 38),
    "BLOCK_DEPTH": (lambda n: nested("if my life > 1:", n), 10),
    "LOOP_DEPTH": (lambda n: nested("repeat 1 times:", n), 5),
    "STAT_SIZE": (wide, 49),
    "STAT_DEPTH": (lambda n: stats(n, "{0}"), 39),
    "LIKENESS": (alike, 40),
    "WAYS_OF_AN_ACTION": (ways, 32),
    "NUMBER": (lambda n: rule(f"hurt target by {n}"), limits.NUMBER),
    "DICE_BONUS": (lambda n: f"stat big: d6 + {n}\n" + rule("hurt target by my big"), 1_000_000),
    "INSTANCES": (instances, 3000),
    "DIE_SIDES": (lambda n: rule(f"hurt target by 1d{n}"), 1000),
    "DICE_IN_A_THROW": (lambda n: rule(f"hurt target by {n}d6"), 1000),
    "DURATION": (lambda n: "mood m\n" + rule(f"give m to me, for {n} turns"), 1000),
}
OF_A_FIGHT = {
    "ARRIVALS",
    "COPIES",
    "CREATURES",
    "REFILLS",
    "ROUNDS",
    "EVENT_DEPTH",
    "STEPS_IN_A_TURN",
    "SENTENCES",
    "WAITING",
}


def test_no_limit_is_left_out():
    assert {name for name in vars(limits) if name.isupper()} == {*SIZES, *OF_A_FIGHT}


def test_the_reference_states_every_limit():
    page = (
        (ROOT / "docs" / "reference" / "language.md")
        .read_text(encoding="utf-8")
        .partition("## Size limits")[2]
    )
    stated = set(re.findall(r"\d[\d,]*\d|\d", page))
    assert {f"{getattr(limits, name):,}" for name in (*SIZES, *OF_A_FIGHT)} <= stated


@pytest.mark.parametrize("name", SIZES)
def test_at_a_limit(name):
    make, most = SIZES[name]
    assert houserule.load(LAB, text(make(most))).fight("ann(a) vs bob", seed=1).winner == 0


@pytest.mark.parametrize("name", SIZES)
def test_just_past_a_limit(name):
    make, most = SIZES[name]
    (fault,) = houserule.check(LAB, text(make(most + 1)))
    assert (fault.code, fault.file) == ("limit", "homebrew.rules")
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
        "".join(f"knack k{n}:\n  powr +1\n" for n in range(300)),
    ],
    ids=["digits", "sides", "no sides", "signs", "sum", "blocks", "stats", "faults", "names"],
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
