"""A Dask cluster that cannot give the right answer is refused, and one that is lost says so."""

import json
import logging
import os
import shutil
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import pytest

import houserule
from needs import needs
from support import run

needs("distributed")

from distributed import Client  # noqa: E402

from houserule.api import cluster  # noqa: E402

UNEVEN = Path(__file__).parent / "uneven.rules"


class LocalCluster:
    """Real processes on 127.0.0.1. `path` is a folder whose houserule a process gets."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def _start(self, name, path, *arguments):
        paths = filter(None, [path and str(path), os.environ.get("PYTHONPATH")])
        common = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        process = subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.dask_{name}", *common, *arguments],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(paths)},
            cwd=self.folder,
            stderr=subprocess.DEVNULL,
        )
        self.processes.append(process)
        return process

    def start_scheduler(self, path=None):
        file = self.folder / "scheduler.json"
        self.scheduler = self._start("scheduler", path, "--port", "0", "--scheduler-file", file)
        deadline = time.monotonic() + 60
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def start_worker(self, path=None):
        # A thread for each row, so that the quick one never waits for the others.
        options = "--no-nanny", "--nthreads", "3", "--local-directory", self.folder
        with Client(self.address, set_as_default=False) as client:
            count = len(client.nthreads())
            self.worker = self._start("worker", path, self.address, *options)
            client.wait_for_workers(count + 1, timeout=60)

    def sweep(self):
        options = "--fights", 20_000, "--seed", 1, "--json", "--dask", self.address
        return run("sweep", UNEVEN, "hunter vs prey", *options)


@pytest.fixture
def local(tmp_path):
    started = LocalCluster(tmp_path)
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


@pytest.fixture
def without(tmp_path):
    (tmp_path / "without").mkdir()
    (tmp_path / "without/houserule.py").write_text("raise ModuleNotFoundError(name='houserule')")
    return tmp_path / "without"


@pytest.fixture
def edited(tmp_path):
    """The same version, with one more line in the engine."""
    copy = tmp_path / "edited/houserule"
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(houserule.__file__).parent, copy, ignore=ignored)
    with (copy / "interpreter/__init__.py").open("a") as file:
        file.write("EDITED = True\n")
    return copy.parent


def after_the_first_row(monkeypatch, action):
    progress = nullcontext(lambda done, _: done == 1 and action())
    monkeypatch.setattr("houserule.cli.sweep.progress_bar", lambda _: progress)


def assert_keeps_the_first_row(ran, words):
    assert ran.status == 2
    assert words in ran.err
    assert len(ran.err.splitlines()) == 2
    found = json.loads(ran.out)
    assert found["interrupted"]
    assert [row["lineup"] for row in found["rows"]] == ["hunter vs hare"]


def test_a_scheduler_without_houserule_is_refused(local, without):
    local.start_scheduler(without)
    ran = local.sweep()
    assert ran.status == 2
    assert f"scheduler at `{local.address}` does not have houserule" in ran.err


def test_a_worker_with_other_code_is_refused(local, edited):
    local.start_scheduler()
    assert "has no workers" in local.sweep().err
    local.start_worker(edited)
    ran = local.sweep()
    assert ran.status == 2
    assert "worker at `tcp://127.0.0.1:" in ran.err
    assert "other code" in ran.err
    # An executor of the caller's own is checked too, by each task.
    with Client(local.address) as client, pytest.raises(houserule.UsageError, match="version"):
        next(houserule.load(UNEVEN).sweep("hunter vs hare", executor=client.get_executor()))


def test_a_worker_without_houserule_is_refused_whenever_it_joins(local, without, monkeypatch):
    local.start_scheduler()
    local.start_worker()
    after_the_first_row(monkeypatch, lambda: local.start_worker(without))
    assert_keeps_the_first_row(local.sweep(), "does not have houserule")
    ran = local.sweep()
    assert ran.status == 2
    assert "does not have houserule" in json.loads(ran.out)["error"]


@pytest.mark.parametrize(
    ("lost", "words"), [("scheduler", "no longer answers"), ("worker", "lost its last worker")]
)
def test_a_loss_is_reported_and_keeps_the_finished_rows(local, monkeypatch, caplog, lost, words):
    monkeypatch.setattr(cluster, "_TIME_WITHOUT_WORKERS", 0.5)
    local.start_scheduler()
    local.start_worker()
    after_the_first_row(monkeypatch, getattr(local, lost).kill)
    monkeypatch.setattr(logging.getLogger("distributed"), "handlers", [caplog.handler])
    assert_keeps_the_first_row(local.sweep(), words)
    assert "Traceback" not in caplog.text
