"""Worker processes stop when they should, and their loss costs no work."""

import importlib
import os
import signal
import subprocess
import sys
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

import houserule
from houserule.api import workers

posix = pytest.mark.skipif(sys.platform == "win32", reason="It sends a POSIX signal.")
UNEVEN = Path(__file__).parent / "uneven.rules"
TASKS = """
import os
from houserule.api.workers import unpacked

def dying(packed, task):
    '''Notes each attempt, and ends its worker on the first few attempts at task 3.'''
    folder, deaths, parent = unpacked(packed)
    with open(folder / str(task), "a") as file:
        file.write("x")
    if task == 3 and os.getpid() != parent and len((folder / "3").read_text()) <= deaths:
        os._exit(9)
    return task, os.getpid() == parent
"""


@pytest.fixture
def dying(tmp_path, monkeypatch):
    """Runs eight tasks. For each it gives how often it ran, and whether that ended up here."""
    (tmp_path / "worker_tasks.py").write_text(TASKS)
    monkeypatch.syspath_prepend(tmp_path)
    work = importlib.import_module("worker_tasks").dying

    def run(deaths, executor=None):
        found = list(workers.spread(work, (tmp_path, deaths, os.getpid()), range(8), 2, executor))
        assert [task for task, _ in found] == list(range(8))
        return [(len((tmp_path / str(task)).read_text()), is_here) for task, is_here in found]

    return run


@pytest.mark.parametrize(("deaths", "third"), [(1, (2, False)), (99, (3, True))])
def test_only_the_task_of_a_dead_worker_is_done_again(dying, deaths, third):
    assert dying(deaths) == [third if task == 3 else (1, False) for task in range(8)]


def test_the_work_goes_on_here_if_no_worker_can_start(dying, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    assert dying(0) == [(1, True)] * 8


def test_the_work_goes_on_here_if_a_given_executor_breaks(dying):
    with ProcessPoolExecutor(1) as executor:
        assert dying(99, executor)[2:5] == [(1, False), (2, True), (1, True)]


def test_an_error_in_a_worker_keeps_its_diagnostics():
    endless = UNEVEN.read_text() + "  before fight: add 1000 new hare to my side\n"
    game = houserule.load(houserule.RuleText(endless))
    with pytest.raises(houserule.RulesError) as raised:
        list(game.sweep("hunter vs 1..2 bear", fights=1, jobs=2))
    assert raised.value.diagnostics


def test_ctrl_c_keeps_results_that_were_ready_out_of_order():
    class FirstIsSlow(ThreadPoolExecutor):
        def submit(self, run, task):
            if task == 3:
                raise KeyboardInterrupt
            future = Future()
            if task:
                future.set_result(run(task))
            return future

    found = []
    with pytest.raises(KeyboardInterrupt):
        found.extend(workers.spread(lambda _, task: task, None, range(9), 1, FirstIsSlow()))
    assert found == [1, 2]


@contextmanager
def long_sweep():
    """Its first row is done, and its workers are busy. They hold its standard error open."""
    script = (
        "import signal, houserule.cli\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "houserule.cli.main()"
    )
    options = "--fights", "20000", "--seed", "1", "--jobs", "2", "--csv"
    command = sys.executable, "-c", script, "sweep", UNEVEN, "hunter vs prey", *options
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, process_group=0, **pipes) as process:
        try:
            assert process.stdout.readline().startswith("lineup,")
            assert process.stdout.readline().startswith("hunter vs hare,1.0,")
            yield process
        finally:
            process.kill()


@posix
def test_ctrl_c_does_not_wait_for_running_rows():
    with long_sweep() as process:
        os.killpg(process.pid, signal.SIGINT)
        _, err = process.communicate(timeout=30)
    assert process.returncode == 130
    assert err == "Stopped early. Only the line-ups that were done are given.\n"


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_workers_end_with_their_parent(name):
    with long_sweep() as process:
        process.send_signal(getattr(signal, name))
        assert process.communicate(timeout=30) == ("", "")


@pytest.mark.parametrize("module", ["typer", "houserule.cli.sweep", "houserule.api.process_pool"])
def test_ctrl_c_during_start_up_prints_no_traceback(module):
    script = f"""
import sys
class Interrupt:
    def find_spec(name, *_):
        if name == {module!r}:
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupt)
from houserule.cli import main
main(["sweep", "duel", "duellist vs 1..2 duellist", "--jobs", "2"])
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert ran.returncode == 130
    assert "Traceback" not in ran.stderr


@pytest.mark.parametrize("method", ["spawn", pytest.param("forkserver", marks=posix)])
def test_a_script_needs_no_main_guard(method, tmp_path):
    (tmp_path / "script.py").write_text(f"""
import multiprocessing, houserule
multiprocessing.set_start_method({method!r}, force=True)
for row in houserule.load("duel").sweep("duellist vs 1..2 duellist", fights=9, seed=1, jobs=2):
    print(row.odds.fights)
""")
    command = sys.executable, tmp_path / "script.py"
    ran = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "9\n9\n", "")
