"""An executor for a Dask cluster that fails, with the reason, where Dask's own would wait."""

from __future__ import annotations

import logging
import pkgutil
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

from distributed import Client, KilledWorker

from houserule.api import fingerprint
from houserule.api.workers import ClusterError

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# In seconds. A worker that dies is usually restarted, which takes a few.
_TIME_TO_ANSWER = 10
_TIME_WITHOUT_WORKERS = 10
_TIME_BETWEEN_CHECKS = 0.5
# Asked for by name through the standard library, which works where houserule is missing too.
_ASK_FINGERPRINT = pkgutil.resolve_name, f"{fingerprint.__name__}:FINGERPRINT"


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """Raises ClusterError unless the scheduler and all its workers run this very code."""
    with _quiet():
        try:
            client = Client(address, timeout=_TIME_TO_ANSWER, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise ClusterError(f"No Dask scheduler answers at `{address}`: {error}") from None
        try:
            with _Cluster(client, address) as cluster:
                yield cluster
        finally:
            with suppress(OSError):
                client.close(timeout=1)  # type: ignore[no-untyped-call]


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for each fault that a ClusterError reports in a sentence."""
    # Its modules set their own levels, so one level on their parent would not do.
    disabled = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            yield
    finally:
        logging.disable(disabled)


class _Cluster(Executor):
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._checked: set[str] = set()
        # Dask drops a task once nothing refers to its future.
        self._pending: dict[Future[Any], Any] = {}
        self._failure: ClusterError | None = None
        self._stopped = threading.Event()
        try:
            self._check_scheduler()
            has_workers = self._check_workers()
        except OSError:
            raise self._scheduler_lost() from None
        if not has_workers:
            raise ClusterError(
                f"The Dask scheduler at `{address}` has no workers. Start one: "
                f"dask worker {address}"
            )
        threading.Thread(target=self._monitor, daemon=True).start()

    def submit(
        self,
        fn: Callable[_Arguments, _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> Future[_Result]:
        future: Future[_Result] = Future()
        try:
            remote = self._client.submit(partial(fn, *args, **kwargs), pure=False)
        except Exception:
            if self._client.status == "running":
                raise
            raise self._scheduler_lost() from None
        self._pending[future] = remote
        remote.add_done_callback(partial(self._settle_apart, future))
        if self._failure:
            raise self._failure
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._stopped.set()

    def _settle_apart(self, future: Future[Any], remote: Any) -> None:
        """Fetching can hang as a client closes, and all clients share one thread for callbacks."""
        threading.Thread(target=self._settle, args=(future, remote), daemon=True).start()

    def _settle(self, future: Future[Any], remote: Any) -> None:
        with suppress(InvalidStateError):
            try:
                future.set_result(remote.result())
            except KilledWorker:
                future.set_exception(
                    ClusterError(
                        "Several Dask workers died on one line-up. "
                        "They may lack memory, or this version of houserule."
                    )
                )
            except BaseException as error:
                is_the_tasks_own = remote.status == "error"
                future.set_exception(error if is_the_tasks_own else self._scheduler_lost())
        self._pending.pop(future, None)

    def _monitor(self) -> None:
        last_seen = time.monotonic()
        try:
            while not self._stopped.wait(_TIME_BETWEEN_CHECKS):
                if self._check_workers():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > _TIME_WITHOUT_WORKERS:
                    raise ClusterError(
                        f"The Dask scheduler at `{self._address}` has lost its last worker."
                    )
        except Exception as error:
            self._failure = error if isinstance(error, ClusterError) else self._scheduler_lost()
            for future in list(self._pending):
                with suppress(InvalidStateError):
                    future.set_exception(self._failure)

    def _check_scheduler(self) -> None:
        try:
            answer = self._client.run_on_scheduler(*_ASK_FINGERPRINT)
        except (ImportError, AttributeError) as error:
            answer = error
        _check(f"The Dask scheduler at `{self._address}`", answer)

    def _check_workers(self) -> bool:
        """Check those that are new, and say whether there are any at all."""
        workers = self._client.nthreads(callback_timeout=_TIME_TO_ANSWER)
        if new := sorted(workers.keys() - self._checked):
            answers = self._client.run(*_ASK_FINGERPRINT, workers=new, on_error="return")
            for worker, answer in answers.items():
                # One that cannot be reached has left, or is asked again next time.
                if not isinstance(answer, OSError):
                    _check(f"The Dask worker at `{worker}`", answer)
                    self._checked.add(worker)
        return bool(workers)

    def _scheduler_lost(self) -> ClusterError:
        return ClusterError(f"The Dask scheduler at `{self._address}` no longer answers.")


def _check(who: str, answer: object) -> None:
    if answer == fingerprint.FINGERPRINT:
        return
    missing = answer.name if isinstance(answer, ModuleNotFoundError) else None
    if missing == "houserule":
        fault = "does not have houserule"
    elif isinstance(answer, str) or missing == fingerprint.__name__:
        fault = "has another version of houserule, or other code, which could change the figures"
    else:
        fault = f"cannot load houserule: {answer}"
    raise ClusterError(
        f"{who} {fault}. Install this same houserule for the scheduler and every worker, "
        "and restart them."
    )
