"""Ranges in a line-up: reading them, sweeping them, and tuning one."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

import houserule
from houserule.api.game import ready_for, rules_in
from houserule.dsl.model.lineup import read_lineup, written
from houserule.interpreter.odds.sweep import family
from houserule.interpreter.runtime import compiler
from support import run, text

# The first to act hits on a d20 of `aim` or less, and else the other wins at once.
COIN = """
    game coin
    pool life: 1
    stat aim: 10, at most 20
    stat luck: 0
    stat die: d6
    stat dmg: 2d6
    state standing if it.life > 0
    creature hero
    creature ogre:
      aim 20
    trait lucky(points):
      luck +points
    action strike on standing enemy:
      if d20 <= my aim - max(my luck, 0 - my luck):
        take 1 from target.life
"""


@cache
def coin():
    return houserule.load(text(COIN))


def spelt_out(typed):
    ruleset = rules_in(ready_for(coin(), typed))
    lineup = read_lineup(ruleset, typed, ranges=True)
    assert written(read_lineup(ruleset, written(lineup), ranges=True)) == written(lineup)
    count, lineups = family(ruleset, lineup)
    found = [written(each) for each in lineups]
    assert count == len(found)
    return found


@pytest.mark.parametrize(
    ("typed", "form", "values"),
    [
        ("hero(luck=-2..1)", "hero(luck={})", [-2, -1, 0, 1]),
        ("hero(luck=-3..-2)", "hero(luck={})", [-3, -2]),
        ("hero(luck=1 to 2)", "hero(luck={})", [1, 2]),
        ("hero(life.max=10..45 by 10)", "hero(life.max={})", [10, 20, 30, 40]),
        ("2..7 by 2 hero", "{} hero", [2, 4, 6]),
        ("hero(die=d8..d20)", "hero(die=d{})", [8, 10, 12, 20]),
        ("hero(die=d4..d12 by 2)", "hero(die=d{})", [4, 8, 12]),
        ("hero(dmg=1d6+1..3d6+1)", "hero(dmg={}d6+1)", [1, 2, 3]),
        ("hero(dmg=2d4..2d8)", "hero(dmg=2d{})", [4, 6, 8]),
        ("hero(dmg=2d6-1..2d6+1)", "hero(dmg=2d6{})", ["-1", "", "+1"]),
        ("hero(lucky(-1..1))", "hero(lucky({}))", [-1, 0, 1]),
    ],
)
def test_what_a_range_stands_for(typed, form, values):
    assert spelt_out(typed) == [form.format(value) for value in values]


def test_the_last_range_moves_fastest():
    assert spelt_out("2..3 hero(luck=1..2, aim=4..5)") == [
        f"{count} hero(luck={luck}, aim={aim})"
        for count in (2, 3)
        for luck in (1, 2)
        for aim in (4, 5)
    ]


def test_a_range_can_change_the_number_of_picks():
    ruleset = rules_in(houserule.load("chits"))

    def members(typed):
        return {written(x) for x in family(ruleset, read_lineup(ruleset, typed, ranges=True))[1]}

    assert members("pc(*, level=0..2)") == set().union(
        *(members(f"pc(*, level={level})") for level in range(3))
    )


@pytest.mark.parametrize(
    ("command", "typed", "says"),
    [
        ("odds", "orc(armor=1..5) vs orc", "Use `houserule sweep`"),
        ("fight", "orc(die=d4..d8) vs orc", "Use `houserule sweep`"),
        ("sweep", "orc(armor=5..1) vs orc", "Write it as 1..5"),
        ("sweep", "orc vs 3..2 orc", "Write it as 2..3"),
        ("sweep", "orc(die=d8..d4) vs orc", "Write it as d4..d8"),
        ("sweep", "orc(die=d4..d20) vs orc", "d4 d6 d8 d10 d12"),
        ("sweep", "orc(armor=1..) vs orc", "a number should come"),
        ("sweep", "orc(hp=1..9 by 0) vs orc", "A step must be from 1"),
        ("sweep", "orc(armor=-1..2) vs orc", "at least 0"),
        ("sweep", "orc(hp.max=4, hp=1..5) vs orc", "from 0 to 4"),
        ("sweep", "orc(hp=1..999999999) vs orc", "at most 1,000,000 line-ups"),
        ("tune", "orc(hp.max=4, hp=1..5) vs orc", "from 0 to 4"),
        ("tune", "orc vs orc", "no range to tune"),
        ("tune", "1..2 orc vs 1..2 orc", "`orc count (side 1)` and `orc count (side 2)`"),
        ("tune", "orc vs 1..2 monster", "several creatures"),
        ("tune --win 101", "orc vs 1..2 orc", "from 0 to 100"),
        ("tune --win nan", "orc vs 1..2 orc", "from 0 to 100"),
    ],
)
def test_a_wrong_range_is_refused_before_any_work(command, typed, says, monkeypatch):
    monkeypatch.delattr("houserule.interpreter.odds.methods.estimate")
    ran = run(*command.split(), "hitdie", typed)
    assert (ran.status, ran.out) == (2, "") and says in ran.err


def test_only_one_part_of_dice_can_change():
    with pytest.raises(houserule.UsageError, match="Only one part"):
        spelt_out("hero(dmg=1d4..2d6)")


def test_the_rows_of_a_range_share_their_code():
    before = compiler._specialised.cache_info().misses
    rows = list(coin().sweep("hero(aim=9..11, luck=0..1) vs ogre"))
    assert compiler._specialised.cache_info().misses - before <= 1
    assert rows[1].values == {"hero aim": 9, "hero luck": 1}
    assert [row.odds.win[0] * 20 for row in rows] == pytest.approx([9, 8, 10, 9, 11, 10])


def test_a_baseline_keeps_a_trait_with_values_beside_one_that_it_lacks():
    modded = houserule.load(text(COIN), text("trait keen:\n  aim +5\n"))
    rows = list(modded.sweep("hero(keen, lucky(1..2)) vs ogre", baseline=coin()))
    assert [row.baseline.win[0] * 20 for row in rows] == pytest.approx([9, 8])
    assert [row.change for row in rows] == pytest.approx([0.25, 0.25])


@pytest.fixture
def coin_file(tmp_path):
    (path := tmp_path / "coin.rules").write_text(text(COIN).text)
    return path


def test_two_ranges_print_as_a_grid(coin_file):
    ran = run("sweep", coin_file, "hero(aim=9..11, luck=0..1) vs ogre", "--jobs", 1)
    assert [line.split() for line in ran.out.splitlines()[2:7]] == [
        ["Wins", "hero", "luck"],
        ["hero", "aim", "0", "1"],
        ["9", "45.0%", "40.0%"],
        ["10", "50.0%", "45.0%"],
        ["11", "55.0%", "50.0%"],
    ]


def test_tuning_gives_the_value_and_its_neighbours(coin_file):
    ran = run("tune", coin_file, "hero(aim=1..20) vs ogre", "--win", "71%", "--json")
    found = json.loads(ran.out)
    assert (found["value"], found["win"]) == (14, pytest.approx(0.7))
    assert [each["value"] for each in found["neighbours"]] == [13, 15]
    assert found["in_reach"] and found["monotone"] and not found["ties"]


@pytest.mark.parametrize(
    ("lineup", "win", "sayings"),
    [
        ("hero(aim=1..5)", 70, ["70% is out of reach", "hero aim 5"]),
        (
            "hero(luck=-900..2000)",
            30,
            ["luck -4,", "rises and falls", "30% near 4", "2,901 values"],
        ),
        ("hero(die=d4..d12)", 50, ["make no difference"]),
    ],
)
def test_tuning_says_what_is_amiss(coin_file, lineup, win, sayings):
    out = run("tune", coin_file, f"{lineup} vs ogre", "--win", win, "--jobs", 1).out
    assert [each for each in sayings if each not in out] == []


def test_tuning_admits_noise_and_gives_one_answer_whoever_works():
    def tuned(**workers):
        return coin().tune("hero(aim=1..20) vs ogre", win=0.5, fights=50, seed=3, **workers)

    with ThreadPoolExecutor(2) as executor:
        assert tuned() == tuned(executor=executor)
    assert tuned().ties and tuned().odds.fights == 50


def test_slow_tuning_moves_to_processes_with_the_same_answer(monkeypatch):
    alone = coin().tune("hero(aim=1..4) vs ogre", win=0.1, fights=50, seed=3)
    monkeypatch.setattr("houserule.api.tuning._WORTH_PROCESSES", 0)
    assert coin().tune("hero(aim=1..4) vs ogre", win=0.1, fights=50, seed=3, jobs=2) == alone


def test_tuning_that_is_stopped_gives_what_it_knows():
    def progress(done, total):
        if done == 3:
            raise KeyboardInterrupt

    found = coin().tune("hero(aim=1..20) vs ogre", win=0.7, progress=progress)
    assert (found.interrupted, found.value, len(found.tried)) == (True, 3, 3)
