"""Runs jobs in other processes, so that the page stays alive and cancelling really stops them."""

from __future__ import annotations

import asyncio
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.folder import Folder
from houserule.web.work.worker import send

_Result = TypeVar("_Result")
_START = "from houserule.web.work.worker import work; work()"
# No job waits for one of these: more are started if they are needed.
_MOST_KEPT = 2


class _Worker:
    """A Python of its own: a fork would hold on to the server's sockets and threads."""

    def __init__(self, folder: Folder, niceness: int) -> None:
        self._scratch = tempfile.mkdtemp(prefix="houserule-")
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(folder.root), self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Out of Ctrl-C's reach, since the server stops its workers itself. Windows ignores
            # the first of these, and only Windows has the second.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        if niceness and hasattr(os, "setpriority"):
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, os.nice(0) + niceness)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, job: object) -> None:
        assert self._process.stdin
        send(self._process.stdin, job)

    def receive(self) -> tuple[str, Any]:
        assert self._process.stdout
        reply: tuple[str, Any] = pickle.load(self._process.stdout)
        return reply

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
        self._process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)


class Pool:
    """A worker does one job at a time. One whose job is cancelled is killed."""

    def __init__(self, folder: Folder, niceness: int = 0) -> None:
        """`niceness` is how far its workers give way to the browser when cores are short."""
        self._folder, self._niceness = folder, niceness
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._is_closed = False

    def warm(self) -> None:
        """Have one ready before it is needed, since starting takes a moment."""
        if not self._idle:
            self._idle.append(_Worker(self._folder, self._niceness))

    async def run(
        self, job: Callable[[], _Result], hear: Callable[[Any], None] | None = None
    ) -> _Result:
        """`job` must pickle. `hear` is given whatever the job tells on its way."""
        if self._is_closed:
            raise HouseruleError("The workbench has been stopped.")
        worker = self._take()
        is_spent = True
        try:
            await asyncio.to_thread(worker.send, job)
            while (reply := await asyncio.to_thread(worker.receive))[0] == "told":
                if hear:
                    hear(reply[1])
            is_spent = False
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise HouseruleError("The work stopped short, perhaps for want of memory.") from None
        finally:
            self._busy.discard(worker)
            if is_spent or len(self._idle) >= _MOST_KEPT:
                worker.stop()
            else:
                self._idle.append(worker)
        if reply[0] == "failed":
            raise reply[1]
        result: _Result = reply[1]
        return result

    def _take(self) -> _Worker:
        self.warm()
        worker = self._idle.pop()
        if not worker.is_alive:
            worker.stop()
            worker = _Worker(self._folder, self._niceness)
        self._busy.add(worker)
        if len(self._busy) < _MOST_KEPT:
            self.warm()
        return worker

    def close(self) -> None:
        self._is_closed = True
        for worker in (*self._idle, *self._busy):
            worker.stop()
        self._idle.clear()
