"""The life of a worker process. Jobs come in on its input, and replies go out, both as pickles."""

from __future__ import annotations

import gc
import os
import pickle
import queue
import shutil
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from houserule.api.highlighting import highlight
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.folder import Folder
from houserule.web.work.mirror import Mirror

_Job = Callable[[], object]
# Empty, unless this process is a worker.
_replies: list[IO[bytes]] = []


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def tell(news: object) -> None:
    """Pass on progress, or part of a result, while a job is still running."""
    _reply("told", news)


def _reply(sort: str, content: object) -> None:
    for pipe in _replies:
        with suppress(BrokenPipeError):
            send(pipe, (sort, content))


def work() -> None:
    root, scratch = sys.argv[1:]
    _replies.append(sys.stdout.buffer)
    sys.stdout = sys.stderr
    gc.set_threshold(50_000)
    # The folder's name can be what makes it a game.
    copy = Path(scratch, Path(root).name)
    copy.mkdir(exist_ok=True)
    os.chdir(copy)
    mirror = Mirror(Folder(Path(root)))
    # Load the grammar while there is nothing else to do.
    highlight("rule")
    jobs: queue.SimpleQueue[_Job] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs, scratch), daemon=True).start()
    while True:
        _reply(*_outcome(jobs.get(), mirror))


def _listen(jobs: queue.SimpleQueue[_Job], scratch: str) -> None:
    """The input ends when the server does, even if it is killed in the middle of a long job."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    except Exception as error:
        if not isinstance(error, EOFError):
            traceback.print_exc()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


def _outcome(job: _Job, mirror: Mirror) -> tuple[str, object]:
    try:
        mirror.refresh()
        return "done", job()
    except HouseruleError as error:
        return "failed", error
    except Exception as error:
        if os.environ.get("HOUSERULE_DEBUG"):
            traceback.print_exc()
        return "failed", HouseruleError(
            f"houserule has a fault of its own: {error!r}. Please report it, with these rules."
        )
