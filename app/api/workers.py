"""Shares work out through a standard executor: processes by default, or any that is given."""

from __future__ import annotations

import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from houserule.dsl.text.diagnostics import UsageError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
# How many tasks are handed to an executor of unknown size at once. Memory does not grow past it.
_IN_FLIGHT = 256


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    work: Callable[[bytes, _Task], _Result],
    common: object,
    tasks: Iterable[_Task],
    jobs: int,
    executor: Executor | None,
) -> Iterator[_Result]:
    """`work` for each task, in order. It gets `common` as bytes, to read with `unpacked`."""
    packed = pickle.dumps(common, pickle.HIGHEST_PROTOCOL)
    if executor is None and jobs <= 1:
        yield from (work(packed, task) for task in tasks)
        return
    with _running(jobs, executor) as pool:
        pending: deque[Future[_Result]] = deque()
        try:
            for task in tasks:
                pending.append(pool.submit(work, packed, task))
                if len(pending) >= (_IN_FLIGHT if executor else 4 * jobs):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


@lru_cache(maxsize=2)
def unpacked(packed: bytes) -> Any:
    return pickle.loads(packed)


@contextmanager
def _running(jobs: int, executor: Executor | None) -> Iterator[Executor]:
    if executor is not None:
        yield executor
        return
    from concurrent.futures import ProcessPoolExecutor

    # Ctrl-C reaches every process. Only this one should act on it, by printing what it has.
    pool = ProcessPoolExecutor(
        min(jobs, 61), initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    from distributed import Client

    try:
        client = Client(address, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at `{address}`: {error}") from None
    with client:
        if not client.scheduler_info()["workers"]:
            raise UsageError(
                f"The Dask scheduler at `{address}` has no workers. Start one: "
                f"dask worker {address}"
            )
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
