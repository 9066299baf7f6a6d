"""Which back end does a job, what is compiled for it, and how it is stopped."""

import json
import os
import signal
import subprocess
import sys
import threading
from textwrap import dedent

import pytest

import houserule
from backends import PYTHON, WASM, forcing, only_on
from houserule.interpreter.backends.wasm import machine
from houserule.interpreter.runtime import compiler, native
from lineups import game
from support import run

WITHOUT_WASMTIME = "import sys; sys.modules['wasmtime'] = None\n"
COMMAND = "import houserule.cli; houserule.cli.main()"
# Large enough to go native, if it can.
SAMPLE = "odds", "hitdie", "orc vs orc", "--fights", "10000", "--seed", "1", "--json"


def in_a_new_process(script, *arguments, backend=""):
    return subprocess.run(
        [sys.executable, "-c", script, *arguments],
        env=os.environ | {"HOUSERULE_BACKEND": backend},
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.fixture
def compiled(monkeypatch):
    """Each module that is compiled."""
    modules = []

    def compile(linked):
        modules.append(machine.Compiled(linked))
        return modules[-1]

    compiler._specialised.cache_clear()
    monkeypatch.setattr(native, "Compiled", compile)
    return modules


@pytest.mark.parametrize("how", [{"fights": 200}, {"exact": True}], ids=["sampled", "solved"])
@pytest.mark.parametrize(
    "lineups",
    [
        ["orc(hp=3) vs goblin", "orc vs goblin", "orc vs 2 goblin(hp=1)", "goblin vs 2 orc"],
        [
            "orc(hp=9) vs goblin",
            "orc(hp=3) vs goblin",
            "orc(hp=12) vs goblin(hp=2)",
            "orc vs 2 goblin(hp=7)",
        ],
        ["orc(armor=0) vs goblin", "orc(armor=3) vs goblin", "orc(armor=2) vs goblin(armor=2)"],
    ],
    ids=["wounds and counts", "maximums", "stats"],
)
def test_line_ups_that_differ_only_in_numbers_share_a_module(compiled, lineups, how):
    rules = game("hitdie")
    with only_on(WASM):
        found = [rules.odds(lineup, seed=1, **how) for lineup in lineups]
    assert len(compiled) == 1
    with only_on(PYTHON):
        for odds, lineup in zip(found, lineups, strict=True):
            assert odds.win == pytest.approx(rules.odds(lineup, seed=1, **how).win, abs=1e-9)


def test_a_large_job_goes_native_unasked():
    with forcing("") as sampled:
        game("hitdie").odds("orc vs orc", fights=100_000, seed=1)
    with forcing("") as solved:
        game("hitdie").odds("fighter, cleric vs dragon", exact=True)
    assert set(sampled) == set(solved) == {WASM}


@pytest.mark.parametrize(
    "arguments",
    [
        ("fight", "hitdie", "fighter, cleric vs dragon", "--seed", "1"),
        ("odds", "hitdie", "orc vs orc", "--json"),
        ("odds", "hitdie", "orc vs orc", "--fights", "100"),
    ],
    ids=["fight", "solve", "sample"],
)
def test_a_small_job_does_not_import_wasmtime(arguments):
    check = "import atexit, sys; atexit.register(lambda: print('wasmtime' in sys.modules))\n"
    ran = in_a_new_process(check + COMMAND, *arguments)
    assert (ran.returncode, ran.stderr, ran.stdout.splitlines()[-1]) == (0, "", "False")


def test_without_wasmtime_python_gives_the_same_answer():
    ran = in_a_new_process(WITHOUT_WASMTIME + COMMAND, *SAMPLE)
    assert (ran.returncode, ran.stderr) == (0, "")
    with only_on(WASM):
        assert json.loads(ran.stdout) == json.loads(run(*SAMPLE).out)


def test_without_wasmtime_forcing_it_is_an_error():
    ran = in_a_new_process(WITHOUT_WASMTIME + COMMAND, *SAMPLE[:-1], backend=WASM)
    assert ran.returncode == 2
    assert "HOUSERULE_BACKEND is `wasm`, but wasmtime cannot be loaded" in ran.stderr
    assert "Traceback" not in ran.stderr


@pytest.mark.parametrize("options", [[], ["--exact"], ["--fights", 1], ["--fights", 100_000]])
def test_an_unknown_back_end_is_an_error(monkeypatch, options):
    monkeypatch.setenv("HOUSERULE_BACKEND", "llvm")
    ran = run("odds", "hitdie", "orc vs orc", *options)
    assert (ran.status, ran.out) == (2, "")
    assert "HOUSERULE_BACKEND is `llvm`. Set it to `wasm` or `python`" in ran.err


def test_a_process_that_still_holds_modules_ends_quietly():
    # Python empties the modules that are still held, the latest first, so `wasmtime` goes early.
    script = """
        import sys, houserule
        houserule.load("hitdie").odds("orc vs orc", fights=10)
        sys.kept = sys.modules.copy()
    """
    ran = in_a_new_process(dedent(script), backend=WASM)
    assert (ran.returncode, ran.stderr) == (0, "")


# Each turn takes 90,000 steps, so a batch would take minutes.
LABORIOUS = """
game toil
pool life: 400
state standing if it.life > 0
creature ann
action poke on standing enemy:
  let work = 0
  for n in 1 to 90000: set work to (work + my life + n) / 3
  if work > 0 and d2 is 1: take 1 from target.life
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It sends a POSIX signal.")
@pytest.mark.parametrize(
    ("kernel", "how"), [("play_batches", {"fights": 10**9}), ("explore", {"exact": True})]
)
def test_ctrl_c_stops_native_code(monkeypatch, kernel, how):
    """The kernel has to be halted. If it comes to its end instead, Ctrl-C was made to wait."""
    real, ends, is_heard = machine.Machine.call, [], threading.Event()
    main, real_interrupt = threading.main_thread().ident, native.NativeProgram.interrupt

    def interrupt(self):
        real_interrupt(self)
        is_heard.set()

    def call(self, name, *arguments):
        if name != kernel or ends:
            return real(self, name, *arguments)
        ends.append("began")
        threading.Timer(0.05, signal.pthread_kill, (main, signal.SIGINT)).start()
        if kernel == "explore":
            # It works in short stretches, so it might be done before the signal came.
            assert is_heard.wait(60)
        try:
            return real(self, name, *arguments)
        except machine.HaltedError:
            ends.append("halted")
            raise

    monkeypatch.setattr(machine.Machine, "call", call)
    monkeypatch.setattr(native.NativeProgram, "interrupt", interrupt)
    rules = houserule.load(houserule.RuleText(LABORIOUS))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with only_on(WASM):
            assert rules.odds("ann vs ann", seed=1, **how).interrupted
    except KeyboardInterrupt:
        # Nothing is known before the first batch is done.
        assert kernel == "play_batches"
    finally:
        signal.signal(signal.SIGINT, usual)
    assert ends == ["began", "halted"]
    with only_on(WASM):
        assert rules.odds("ann(life=1) vs ann(life=1)", exact=True).win_fraction == ("2/3", "1/3")


def test_a_program_that_keeps_an_instance_to_the_end_exits_quietly():
    program = (
        "import sys, houserule\n"
        "houserule.load('hitdie').odds('orc vs orc', exact=True)\n"
        "from houserule.interpreter.runtime import compiler\n"
        "sys.kept = compiler._specialised\n"
    )
    ran = in_a_new_process(program, backend=WASM)
    assert (ran.returncode, ran.stderr) == (0, "")
