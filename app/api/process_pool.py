"""An executor whose worker processes can be stopped at once, and are replaced if they die.

The standard ProcessPoolExecutor waits for running tasks, fails them all when one worker dies,
outlives a killed parent, and has each worker import the caller's main module. A worker here is a
new interpreter that reads pickled calls from its input, and exits when that input closes.
"""

from __future__ import annotations

import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Call = Callable[[], object]

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# A call that kills two workers would probably kill a third.
_ATTEMPTS = 2
_PIPE_ERRORS = (EOFError, OSError, ValueError, pickle.UnpicklingError)


class ProcessPool(Executor):
    """A call that no worker could finish fails with BrokenExecutor. `shutdown` kills workers."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._calls: SimpleQueue[tuple[Future[Any], _Call] | None] = SimpleQueue()
        # Each thread has one worker at a time, and waits for its replies.
        self._threads: list[threading.Thread] = []
        self._workers: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._is_shut_down = False

    def submit(
        self,
        fn: Callable[_Arguments, _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> Future[_Result]:
        future: Future[_Result] = Future()
        self._calls.put((future, partial(fn, *args, **kwargs)))
        if len(self._threads) < self._size:
            self._threads.append(threading.Thread(target=self._dispatch, daemon=True))
            self._threads[-1].start()
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._lock:
            self._is_shut_down = True
            for worker in self._workers:
                worker.kill()
        for _ in self._threads:
            self._calls.put(None)
        for thread in self._threads:
            # At the interpreter's exit, daemon threads no longer run.
            if wait and thread.is_alive() and not sys.is_finalizing():
                thread.join()

    def _dispatch(self) -> None:
        worker = None
        while waiting := self._calls.get():
            future, call = waiting
            if not future.set_running_or_notify_cancel():
                continue
            outcome: object = BrokenExecutor()
            for _ in range(_ATTEMPTS):
                try:
                    worker = worker or self._start()
                    assert worker.stdin and worker.stdout
                    _send(worker.stdin, call)
                    outcome = pickle.load(worker.stdout)
                    break
                except _PIPE_ERRORS:
                    self._stop(worker)
                    worker = None
                except Exception as error:
                    # Whoever waits for the future must hear of it.
                    outcome = error
                    break
            if isinstance(outcome, BaseException):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)
        self._stop(worker)

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_shut_down or not sys.executable or getattr(sys, "frozen", False):
                raise ChildProcessError
            worker = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # Ctrl-C goes to a whole process group, and only the parent should act on it.
                process_group=0,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            self._workers.add(worker)
            return worker

    def _stop(self, worker: subprocess.Popen[bytes] | None) -> None:
        if worker is None:
            return
        with self._lock:
            self._workers.discard(worker)
        with suppress(OSError), worker:
            worker.kill()
        worker.wait()


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    """The main function of a worker. It replies to each call with its result or its exception."""
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    gc.set_threshold(50_000)
    calls: SimpleQueue[_Call] = SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    while True:
        try:
            outcome = calls.get()()
        except Exception as error:
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
            outcome = error
        try:
            _send(replies, outcome)
        except OSError:
            os._exit(0)


def _listen(calls: SimpleQueue[_Call]) -> None:
    """The input closes when the parent ends, even if it is killed in the middle of a long call."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
