"""Shares work out through a standard executor: processes by default, or any that is given."""

from __future__ import annotations

import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from houserule.dsl.text.diagnostics import UsageError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
# How many tasks are handed to an executor of unknown size at once. Memory does not grow past it.
_IN_FLIGHT = 256
_MOST_PROCESSES = 256
# On Windows, Ctrl-C does not interrupt a wait.
_LONGEST_WAIT = 0.2


class ClusterError(UsageError):
    """The workers that were given cannot do the work, or can no longer."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    work: Callable[[bytes, _Task], _Result],
    common: object,
    tasks: Iterable[_Task],
    jobs: int,
    executor: Executor | None,
) -> Generator[_Result, None, None]:
    """`work` for each task, in order. It gets `common` as bytes, to read with `unpacked`.

    After Ctrl-C or a ClusterError, the results that are ready come first, and then the exception.
    Close the generator to stop the workers.
    """
    run = partial(work, pickle.dumps(common, pickle.HIGHEST_PROTOCOL))
    if executor is not None:
        from houserule.api.fingerprint import FINGERPRINT

        yield from _in_order(partial(_if_same_code, FINGERPRINT, run), tasks, executor, _IN_FLIGHT)
    elif jobs <= 1:
        yield from map(run, tasks)
    else:
        from houserule.api.process_pool import ProcessPool

        with ProcessPool(min(jobs, _MOST_PROCESSES)) as pool:
            yield from _in_order(run, tasks, pool, 4 * jobs)


@lru_cache(maxsize=2)
def unpacked(packed: bytes) -> Any:
    return pickle.loads(packed)


def _in_order(
    run: Callable[[_Task], _Result], tasks: Iterable[_Task], executor: Executor, most_pending: int
) -> Generator[_Result, None, None]:
    from concurrent.futures import BrokenExecutor, Future, wait

    pending: deque[tuple[_Task, Future[_Result]]] = deque()

    def submit(task: _Task) -> Future[_Result]:
        try:
            return executor.submit(run, task)
        except BrokenExecutor as error:
            failed: Future[_Result] = Future()
            failed.set_exception(error)
            return failed

    def oldest() -> _Result:
        task, future = pending[0]
        while not future.done():
            wait([future], _LONGEST_WAIT)
        pending.popleft()
        with suppress(BrokenExecutor):
            return future.result()
        # Its worker was lost. A task gives the same result anywhere.
        return run(task)

    try:
        for task in tasks:
            pending.append((task, submit(task)))
            if len(pending) >= most_pending:
                yield oldest()
        while pending:
            yield oldest()
    except (KeyboardInterrupt, ClusterError):
        yield from [future.result() for _, future in pending if _has_result(future)]
        raise
    finally:
        for _, future in pending:
            future.cancel()


def _has_result(future: Future[Any]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None


def _if_same_code(expected: str, run: Callable[[_Task], _Result], task: _Task) -> _Result:
    """Each task checks, since a worker can join a cluster at any time."""
    from houserule.api.fingerprint import FINGERPRINT

    if expected != FINGERPRINT:
        raise ClusterError(
            "A worker has another version of houserule, which could change the figures. "
            "Install this one on every worker, and restart them."
        )
    return run(task)
