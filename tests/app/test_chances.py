"""`chances`, against sums of fractions that are worked out here."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import houserule
from houserule.api import histogram
from needs import needs
from support import run, text

BRAWL = """
    game brawl
    ladder d4 d6 d8
    pool life: 6
    stat die: d6
    stat dmg: 2d4 + 1
    state standing if it.life > 0
    creature hero
    creature ogre
    roll to_hit: d6
    action punch on standing enemy:
      if (roll to_hit) >= 3:
        take my die from target.life
    trait cursed:
      die -1 step
    trait salve:
      action bind, downtime:
        add d4 to my life
    rule rest:
      after fight:
        for one in every creature:
          set one.life to 6
"""


@cache
def brawl():
    return houserule.load(text(BRAWL))


def by_hand(value, *dice):
    ways = list(product(*(range(1, sides + 1) for sides in dice)))
    return {each: Fraction(n, len(ways)) for each, n in Counter(value(*w) for w in ways).items()}


def punched(life, hit, damage):
    return max(0, life - damage * (hit >= 3))


def assert_exactly(found, wanted):
    assert found.method == "exact"
    assert dict(found.distribution) == pytest.approx({k: float(v) for k, v in wanted.items()})


@pytest.mark.parametrize(
    ("lineup", "do", "of", "wanted"),
    [
        ("", (), "2d6 + 1", by_hand(lambda a, b: a + b + 1, 6, 6)),
        ("hero vs ogre", (), "d4 - d6", by_hand(lambda a, b: a - b, 4, 6)),
        ("", "let x = d6", "x * x > 9", by_hand(lambda x: x * x > 9, 6)),
        ("hero", (), "hero.dmg", by_hand(lambda a, b: a + b + 1, 4, 4)),
        (
            "hero vs 2 ogre(life=4)",
            "hero does punch ogre_2",
            "ogre_2.life - ogre_1.life",
            by_hand(lambda hit, damage: punched(4, hit, damage) - 4, 6, 6),
        ),
        (
            'hero vs ogre "Old Grub"(life=9)',
            ["set hero.die to d4", "repeat 2 times: hero does punch old_grub"],
            "old_grub is standing and old_grub.life < 5",
            by_hand(lambda a, b, c, d: punched(punched(9, a, b), c, d) < 5, 6, 4, 6, 4),
        ),
        ("hero(salve, life=3)", "hero does bind", "hero.life", by_hand(lambda d: min(6, 3 + d), 4)),
        ("hero", "if d4 is 1: give cursed to hero", "hero.die", {"d4": 0.25, "d6": 0.75}),
    ],
)
def test_exact_chances(lineup, do, of, wanted):
    found = brawl().chances(lineup, do=do, of=of)
    assert_exactly(found, wanted)
    is_numeric = not isinstance(next(iter(wanted)), str)
    mean = pytest.approx(float(sum(k * v for k, v in wanted.items()))) if is_numeric else None
    assert (found.mean, found.tactics) == (mean, None)


@cache
def life_left(mine, theirs):
    """The hero's, who strikes first. A round in which both miss is played again."""
    blows = by_hand(lambda hit, damage: damage * (hit >= 3), 6, 6)
    found = Counter()
    for (dealt, p), (taken, q) in product(blows.items(), repeat=2):
        if dealt >= theirs or taken >= mine:
            found[mine if dealt >= theirs else 0] += p * q
        elif dealt or taken:
            for life, r in life_left(mine - taken, theirs - dealt).items():
                found[life] += p * q * r
    return {life: chance / (1 - blows[0] ** 2) for life, chance in found.items()}


@pytest.mark.parametrize("backend", ["python", "wasm"])
def test_a_value_is_taken_before_the_aftermath(backend, monkeypatch):
    monkeypatch.setenv("HOUSERULE_BACKEND", backend)
    assert_exactly(brawl().chances("hero vs ogre", of="hero.life"), life_left(6, 6))


def test_who_wins():
    lost = life_left(6, 6)[0]
    found = brawl().chances("hero vs ogre", of="winner")
    assert_exactly(found, {"Hero's side": 1 - lost, "Ogre's side": lost})


def test_a_sample_agrees_and_is_the_same_whoever_plays():
    def sampled(**workers):
        return brawl().chances("hero vs ogre", of="hero.life", fights=4000, seed=1, **workers)

    found, wanted = sampled(), life_left(6, 6)
    assert dict(found.distribution) == pytest.approx(wanted, abs=1.5 * found.error)
    assert found.mean == pytest.approx(
        sum(k * v for k, v in wanted.items()), abs=1.5 * found.mean_error
    )
    with ThreadPoolExecutor(2) as executor:
        assert sampled(executor=executor) == found


@pytest.mark.parametrize(
    ("do", "of", "place", "says"),
    [
        ((), "ogre.lif", ("--of", 1, 6), "Did you mean `life`?"),
        ((), "ogre_3.life", ("--of", 1, 1), "no `ogre_3` in this line-up"),
        ((), "hero.life +", ("--of", 1, 12), "error"),
        ((), "every creature", ("--of", 1, 1), "count(every"),
        (["let x = 1", "hero does pnch ogre"], "1", ("--do", 2, 11), "Did you mean `punch`?"),
        ("hero does punch hero", "1", ("--do", 1, 1), "says: action punch on standing enemy"),
        ("hero does bind", "1", ("--do", 1, 1), "in the line-up: CREATURE(salve)"),
        ("repeat 2 times: hero does punch ogre", "1", ("--do", 1, 17), "about 11% of cases"),
        ("while yes: add 1 to hero.life", "1", ("--do", 1, 1), "ran away"),
        ("dice 3", "1", ("--do", 1, 1), "only for a test"),
    ],
)
def test_a_fault_is_shown_in_what_was_typed(do, of, place, says):
    with pytest.raises(houserule.UsageError) as caught:
        brawl().chances("hero vs ogre", do=do, of=of)
    fault = caught.value.diagnostics[0]
    assert (fault.file, fault.line, fault.column) == place and says in str(fault)
    assert fault.line_text in (of, do, *do)


def test_only_dice_need_no_line_up():
    with pytest.raises(houserule.UsageError, match="needs a line-up"):
        brawl().chances(of="hero.life")


def test_the_command_prints_a_histogram_and_json(tmp_path):
    needs("matplotlib")
    (game := tmp_path / "brawl.rules").write_text(text(BRAWL).text)
    ran = run("chances", game, "--of", "2d4", "--chart", tmp_path / "a.svg")
    rows = [line.split() for line in ran.out.splitlines() if line.split()[:1] == ["5"]]
    assert [(row[1], row[-1]) for row in rows] == [("25.00%", "62.50%")]
    assert "The mean is 5." in ran.out and "The mean is 5." in (tmp_path / "a.svg").read_text()
    found = json.loads(run("chances", game, "--of", "d4 > 1", "--json").out)
    assert (found["method"], found["mean"]) == ("exact", 0.75)
    assert found["distribution"] == [[False, 0.25], [True, 0.75]]


@pytest.mark.parametrize(
    ("chances", "names"),
    [
        ({1: 0.5, 3: 0.5}, ["1", "2", "3"]),
        ({-7: 0.5, 900: 0.5}, ["-7", "900"]),
        (dict.fromkeys(range(-5, 15), 0.05), ["-5 to -1", "0 to 4", "5 to 9", "10 to 14"]),
        ({n: 0.8 * 0.2**n for n in range(14)}, ["0", "1", "2", "3", "4 or more"]),
    ],
)
def test_a_histogram_fits_its_room_and_loses_nothing(chances, names):
    found = houserule.Chances("", "x", (), "exact", 0.0, tuple(chances.items()), 0.0)
    bins = histogram.bins(found, 6)
    assert [each.name for each in bins] == names
    assert bins[0].at_least.value == pytest.approx(1)
