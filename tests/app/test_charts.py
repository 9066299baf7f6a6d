"""`--chart`. An SVG file keeps its words as text, so they can be read back."""

import subprocess
import sys
from functools import cache
from xml.etree import ElementTree

import pytest
from attrs import evolve

import houserule
from needs import needs
from support import run

needs("matplotlib")
FEW = ("--fights", 40, "--seed", 1, "--jobs", 1)


@cache
def hitdie():
    return houserule.load("hitdie")


def words_in(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return " ".join(each.text or "" for each in texts)


@pytest.mark.parametrize(
    ("command", "lineup", "options", "shown"),
    [
        ("odds", 'orc "_$a^$ <b>" vs orc', FEW, ["_$a^$ <b> wins", "40 fights", "No margin"]),
        ("odds", "goblin vs goblin", (), ["Goblin 1 wins", "Solved exactly", "Drops"]),
        ("sweep", "orc(die=d4..d8) vs orc", (*FEW, "--csv"), ["Orc die", "d6", "seed 1"]),
        ("sweep", "orc(armor=1..2) vs 1..2 orc", FEW, ["Orc armor", "Orc count", "to win"]),
        ("sweep", "orc vs 1..2 orc", (*FEW, "--compare", "odd_dice"), ["odd_dice", "Without"]),
        ("sweep", "fighter(*) vs orc", (*FEW, "--json"), ["fighter(eagle_eye, lead) vs orc"]),
        ("tune", "orc vs orc(hp=1..3)", (*FEW, "--win", 70), ["Target: 70%", "Nearest: "]),
    ],
)
def test_a_chart_says_what_it_shows(tmp_path, command, lineup, options, shown):
    ran = run(command, "hitdie", lineup, *options, "--chart", tmp_path / "a.svg")
    assert (ran.status, ran.out) == (0, run(command, "hitdie", lineup, *options).out)
    words = words_in(tmp_path / "a.svg")
    assert [each for each in ("Hit Die", lineup, *shown) if each not in words] == []


def test_a_long_sweep_shows_its_best_and_its_worst(tmp_path):
    odds = hitdie().odds("orc vs orc", fights=100, seed=1)
    rows = [houserule.SweepRow(evolve(odds, lineup=f"<{n}>", win=(n / 99, 0))) for n in range(100)]
    hitdie().chart(rows, tmp_path / "a.svg")
    words = words_in(tmp_path / "a.svg")
    assert [n for n in range(100) if f"<{n}>" not in words] == list(range(30, 70))
    assert "of 100 line-ups" in words


def test_a_png_is_drawn_whatever_the_letters(tmp_path, recwarn):
    hitdie().chart(hitdie().odds('orc "\u9b3c" vs orc', fights=10), tmp_path / "a.PNG")
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")
    assert not [each for each in recwarn if "Glyph" in str(each.message)]


@pytest.mark.parametrize(
    ("name", "says"),
    [("a.jpg", ".png or .svg"), ("gone/a.png", "no folder"), ("folder.png", "is a folder")],
)
def test_a_wrong_file_is_refused_before_any_work(tmp_path, name, says):
    (tmp_path / "folder.png").mkdir()
    ran = run("odds", "no_such_game", "orc vs orc", "--chart", tmp_path / name)
    assert ran.status == 2 and says in ran.err


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    ran = run("tune", "hitdie", "orc vs 1..2 orc", "--chart", tmp_path / "a.png")
    assert (ran.status, ran.out) == (2, "") and "[charts]" in ran.err
    with pytest.raises(houserule.UsageError, match="`charts` extra"):
        hitdie().chart([], tmp_path / "a.png")


def test_only_results_can_be_drawn(tmp_path):
    with pytest.raises(houserule.UsageError, match="has returned"):
        hitdie().chart(hitdie().fight("orc vs orc", seed=1), tmp_path / "a.png")


def test_no_command_loads_matplotlib_unasked():
    names = ", ".join(f"houserule.cli.{name}" for name in ("odds", "sweep", "tune"))
    code = f"import sys, houserule.api.game, {names}; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
