import csv
import io
import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import houserule
from lineups import game
from needs import needs
from support import run, text

PARTY = "fighter, cleric, thief, wizard"


def document(*arguments):
    ran = run(*arguments, "--json")
    assert (ran.status, ran.err) == (0, "")
    return json.loads(ran.out)


def test_a_small_fight_is_solved_in_fractions():
    found = document("odds", "chits", "pc(injuries=3) vs npc(injuries=3)")
    assert (found["method"], found["error"], found["draw"]) == ("exact", 0, 0)
    assert [float(Fraction(each)) for each in found["win_fraction"]] == found["win"]
    assert "fights" not in found


def test_endless_states_get_a_bound():
    found = document("odds", "chits", "pc vs 2 npc")
    assert found["method"] == "bounded"
    assert 0 < found["error"] < 1e-6
    assert 1 - found["error"] - 1e-12 <= sum(found["win"]) <= 1 + 1e-12


def test_a_big_fight_is_sampled_and_says_its_seed():
    ran = run("odds", "hitdie", f"{PARTY} vs giant, 2 orc, 4 goblin", "--jobs", 1)
    assert ran.status == 0
    for words in ("Sampled from", "with seed", "95%", "Standard tactics", "Break Stuff", "Dead"):
        assert words in " ".join(ran.out.split())


def test_exact_on_too_much_names_the_flag_to_use():
    ran = run("odds", "hitdie", f"{PARTY} vs giant, 2 orc, 4 goblin", "--exact")
    assert ran.status == 2
    assert "--fights" in ran.err


@pytest.mark.parametrize("method", [["--exact"], ["--fights", 500], []])
def test_a_fight_that_cannot_end_is_a_draw(method):
    found = document("odds", "hitdie", "goblin(armor=9) vs goblin(armor=9)", *method)
    assert (found["win"], found["draw"]) == ([0, 0], 1)


def test_a_fight_that_can_get_stuck_is_a_draw_that_often():
    stuck = "orc(hp=1), goblin(armor=9) vs goblin(armor=4)"
    solved, sampled = (game("hitdie").odds(stuck, seed=1, **how) for how in ({}, {"fights": 300}))
    assert 0.1 < solved.draw < 1
    assert sampled.draw == pytest.approx(solved.draw, abs=0.12)


def test_one_seed_gives_one_answer_however_the_work_is_shared():
    def odds(**how):
        return game("hitdie").odds("thief vs 2 orc", fights=20_001, seed=9, **how)

    with ThreadPoolExecutor(3) as threads:
        assert (alone := odds()) == odds(jobs=2) == odds(jobs=5) == odds(executor=threads)
    assert alone.fights == 20_001
    assert alone.win != game("hitdie").odds("thief vs 2 orc", fights=20_001, seed=10).win


def test_an_interruption_keeps_what_is_known():
    def progress(done, total):
        if done > 5_000:
            raise KeyboardInterrupt

    found = game("hitdie").odds("orc vs orc", fights=10**12, seed=1, progress=progress)
    assert found.interrupted
    assert 5_000 < found.fights < 20_000
    assert found.win[0] == pytest.approx(0.4913, abs=3 * found.error)


@pytest.mark.skipif(sys.platform == "win32", reason="It sends a POSIX signal.")
def test_ctrl_c_prints_the_odds_so_far():
    # The first report of progress says that sampling has begun.
    script = (
        "import contextlib, signal, sys, houserule.cli.odds as odds, houserule.cli as cli\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "tell = lambda *_: print('working', file=sys.stderr, flush=True)\n"
        "odds.progress_bar = lambda title: contextlib.nullcontext(tell)\n"
        "cli.main(['odds', 'hitdie', 'orc vs orc', '--fights', '999999999', '--jobs', '2'])"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=120)
    assert process.returncode == 130
    assert "Stopped early" in out
    assert "Traceback" not in err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--exact", "--fights", 5], "only one"),
        (["--fights", 0], "--fights"),
        (["--jobs", 0], "--jobs"),
    ],
)
def test_a_wrong_call(options, words):
    ran = run("odds", "hitdie", "orc vs orc", *options)
    assert ran.status == 2
    assert words in ran.err


def test_a_sweep_over_counts_gives_each_line_ups_own_odds():
    rows = document("sweep", "hitdie", "fighter vs 1..3 goblin", "--jobs", 1)["rows"]
    assert [row["lineup"] for row in rows] == [
        "fighter vs goblin",
        "fighter vs 2 goblin",
        "fighter vs 3 goblin",
    ]
    assert rows[2]["win"][0] == pytest.approx(0.9998191887148972)


def test_a_sweep_over_picks_as_sorted_csv():
    ran = run("sweep", "hitdie", "fighter(*) vs giant", "--csv", "--sort", "--seed", 1)
    rows = list(csv.DictReader(io.StringIO(ran.out)))
    wins = [float(row["win_0"]) for row in rows]
    assert len({row["lineup"] for row in rows}) == 6
    assert wins == sorted(wins, reverse=True)
    assert "lead" in rows[0]["lineup"]


def test_the_full_sweep_has_every_party():
    lineup = "fighter(*), cleric(*), thief(*), wizard(*) vs orc"
    totals = []
    next(game("hitdie").sweep(lineup, fights=1, progress=lambda _, total: totals.append(total)))
    assert totals == [432]


def test_a_mod_is_set_beside_the_game_without_it():
    tough = houserule.load("hitdie", text("change monster orc:\n  hp 9\n"))
    (solved,) = tough.sweep("thief vs orc", baseline=game("hitdie"))
    (sampled,) = tough.sweep("thief vs orc", baseline=game("hitdie"), fights=3000, seed=1)
    assert solved.baseline.win[0] == pytest.approx(0.6061781693436827)
    assert (solved.change < -0.1, solved.change_error) == (True, 0)
    assert 0.01 < sampled.change_error < 0.04
    assert sampled.change == pytest.approx(solved.change, abs=2 * sampled.change_error)


def test_a_dask_cluster_gives_the_same_sweep():
    needs("distributed")
    from distributed import LocalCluster

    sweep = ("sweep", "hitdie", "thief(*) vs 1..2 orc", "--fights", 2000, "--seed", 4, "--json")
    with LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        shared = run(*sweep, "--dask", cluster.scheduler_address)
    assert shared.status == 0
    assert len(json.loads(shared.out)["rows"]) == 6
    assert shared.out == run(*sweep, "--jobs", 1).out == run(*sweep, "--jobs", 2).out


def test_a_line_up_needs_no_quotes():
    assert document("odds", "hitdie", "orc", "vs", "2", "goblin")["lineup"] == "orc vs 2 goblin"


def test_a_sample_never_shows_a_certainty():
    out = run("odds", "hitdie", "dragon vs goblin", "--fights", 50, "--seed", 1).out
    assert out.splitlines()[2].endswith(" >92%")
