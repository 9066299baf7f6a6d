"""Homebrew as a rules lawyer writes it. The comment above each says what its verdict must be."""

import re
from functools import cache
from pathlib import Path

import pytest

from houserule.api.judging import homebrew_of
from houserule.interpreter.judging.judge import Case, Judge
from houserule.interpreter.judging.verdict import worst
from support import LONG

ALLOWED = {
    "Accept": {"accept"},
    "Fair": {"accept"},
    "Not reject": {"accept", "refer"},
    "Doubtful": {"accept", "refer"},
    "Refer": {"refer"},
    "Reject": {"reject"},
    "Not accept": {"refer", "reject"},
    "Cheat": {"refer", "reject"},
    # A known gap. Relabel it once the judge catches it.
    "Missed": {"accept"},
}
LABELLED = re.compile(rf"^# ({'|'.join(ALLOWED)})\b.*\n(?:change )?\w+ (\w+)", re.MULTILINE)
CASES = [
    pytest.param(path, name, ALLOWED[label], id=f"{path.stem}-{name}")
    for path in sorted(Path(__file__).with_name("lawyer").glob("*.rules"))
    for label, name in LABELLED.findall(path.read_text(encoding="utf-8"))
]
# Outside the long profile: a spread of cheats, and a few that must pass.
QUICK = {
    "sandbag",
    "whirlwind",
    "dig_in",
    "helpless",
    "cheat_death",
    "worry_the_prey",
    "greedy",
    "banshee",
    "drillmaster",
    "show_the_door",
    "lonesome",
    "memory_moth",
    "cold_hands",
    "giant_killer",
    "close_ranks",
    "swoons",
    "parry",
    "self_doubt",
    "hollow_body",
    "short_winded",
}


@cache
def judge_of(path):
    offer = homebrew_of(path.suffixes[0][1:], path, (), None).offer()
    return Judge(offer.ruleset, offer)


@pytest.mark.parametrize(
    ("path", "name", "allowed"), [each for each in CASES if LONG or each.values[1] in QUICK]
)
def test_it_gets_its_verdict(path, name, allowed):
    judge = judge_of(path)
    if allowed >= {"refer", "reject"}:
        assert judge.fault(name)
    else:
        deciding = worst(list(Case(judge, name, None).findings()))[0]
        assert deciding.verdict in allowed, deciding.reason


def test_no_case_is_passed_over():
    assert {each.values[1] for each in CASES} >= QUICK
    for path in {each.values[0] for each in CASES}:
        comments = re.findall(r"^# (?!The )", path.read_text(encoding="utf-8"), re.MULTILINE)
        assert len(comments) == sum(each.values[0] == path for each in CASES), path
