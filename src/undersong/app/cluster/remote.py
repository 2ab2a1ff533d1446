"""What happens on a Dask worker, and the parcels that travel there and back.

A Dask task is a thread, which nothing can stop and whose crash ends its worker. So each hands its
job to a process of the same pool that a local scan uses.
"""

import asyncio
import multiprocessing
import os
import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from distributed import Status, Worker, get_worker

from undersong.app.cluster.fitness import Edition, check_sight, run_as
from undersong.app.workers import Workers, timeout_s

# Long enough to keep the processes between scans in a row, which then compile nothing again.
_LINGER_S = 60.0
_GLANCE_S = 0.2
# Dask samples its threads every 10 ms and its event loop every 20, at a cost of some 2% of a core.
# Threads that only wait for our processes have nothing to show.
_SAMPLERS, _SELDOM_MS = ("profile", "tick"), 250
_ENDING = Status.closing, Status.closed


@dataclass(frozen=True, slots=True)
class Order:
    """A job for a worker. Unpickling it does the job, and gives the answer for `unpack`.

    So a task is `pickle.loads` of a list of them: the scheduler needs no Undersong, and has no
    path or credential to show in a log or on its dashboard.
    """

    edition: Edition
    job: Callable[..., object]
    arguments: tuple[object, ...] = field(repr=False)
    timeout_s: float

    def __reduce__(self) -> tuple[object, ...]:
        return _carry_out, (self.edition, self.job, self.arguments, self.timeout_s)


def unpack(answer: bytes) -> tuple[Any, BaseException | None]:
    """A job's result and its error. Dask would log an error, so it travels as a value."""
    result, error = pickle.loads(answer)
    return result, error


async def interview(edition: Edition, folders: list[Path], dask_worker: Worker) -> bytes:
    """For `Client.run`: the answer to a trial job, from a process like those that do the work."""
    trial = run_as, edition, check_sight, folders
    with _processes(dask_worker).running(*trial, timeout_s=timeout_s(0)) as future:
        await asyncio.to_thread(wait, [future])
        return _pack(future)


class _Processes:
    """The pool of one Dask worker. It ends when idle, since a coordinator may never say goodbye."""

    def __init__(self, worker: Worker) -> None:
        # A nanny's worker is a daemon, which may have no children lest they outlive it. Ours
        # watch their parent, and follow it.
        multiprocessing.current_process().daemon = False
        # With this, which a nanny sets, glibc maps and unmaps every large array afresh. That cost
        # the analysis a third of its speed.
        os.environ.pop("MALLOC_TRIM_THRESHOLD_", None)
        self._workers = Workers(worker.state.nthreads)
        timers = (x for name, x in worker.periodic_callbacks.items() if name in _SAMPLERS)
        self._usual_ms = {timer: timer.callback_time for timer in timers}
        self._lock = threading.Lock()
        self._users = 0
        self._closing: threading.Timer | None = None

    @contextmanager
    def running(
        self, job: Callable[..., object], *arguments: object, timeout_s: float
    ) -> Iterator[Future[object]]:
        """The job's future. Leaving early kills its process."""
        with self._lock:
            future = self._workers.submit(job, *arguments, timeout_s=timeout_s)
            self._count(+1)
        try:
            yield future
        finally:
            future.cancel()
            with self._lock:
                self._count(-1)
                if self._closing:
                    self._closing.cancel()
                self._closing = threading.Timer(_LINGER_S, self._close_if_idle)
                self._closing.daemon = True
                self._closing.start()

    def _count(self, more: int) -> None:
        """Sampling slows only while every thread is ours, so other users' profiles stay true."""
        self._users += more
        least_ms = _SELDOM_MS if self._users >= self._workers.count else 0
        for timer, usual_ms in self._usual_ms.items():
            timer.callback_time = max(usual_ms, least_ms)

    def _close_if_idle(self) -> None:
        with self._lock:
            if not self._users:
                self._workers.close()


@cache
def _processes(worker: Worker) -> _Processes:
    return _Processes(worker)


def _carry_out(
    edition: Edition, job: Callable[..., object], arguments: tuple[object, ...], timeout_s: float
) -> bytes:
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    processes = _processes(worker)
    with processes.running(run_as, edition, job, *arguments, timeout_s=timeout_s) as future:
        while not wait([future], _GLANCE_S).done:
            # Dask marks a task so when its client has let go of it, or is gone.
            if task.state == "cancelled" or worker.status in _ENDING:
                return b""
        return _pack(future)


def _pack(future: Future[object]) -> bytes:
    error = future.exception()
    return pickle.dumps((None if error else future.result(), error))
