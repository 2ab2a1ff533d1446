"""Worker processes, so that a decoder which crashes or hangs costs one file."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Protocol, Self, TypeVar

from loky import cpu_count
from loky.backend.context import LokyContext
from pebble import ProcessExpired, ProcessPool

from undersong.app.threads import keep_numpy_to_one_thread
from undersong.domain.errors import BadAudioError, ReadError, UndersongError

if sys.platform == "win32":
    import psutil

T = TypeVar("T")

_NICENESS = 15
_LARGEST_DEFAULT = 8
_KILLS = 9, 15  # SIGKILL and SIGTERM

# Time enough to compile on a slow machine, and then to read from a slow network drive.
_BASE_TIMEOUT_S = 90.0
_SLOWEST_BYTES_PER_S = 100_000


class CrashError(UndersongError):
    """The worker died. If it does so again on the same file, the file is to blame."""


class PoolError(UndersongError):
    """The pool can run nothing more, which says nothing of any file."""


def default_jobs() -> int:
    """Every core, since the workers yield to other programs, up to what a disk can feed."""
    return min(int(cpu_count()), _LARGEST_DEFAULT)


def timeout_s(size: int) -> float:
    """How long a job on a file of this many bytes may take before it counts as hung."""
    return _BASE_TIMEOUT_S + size / _SLOWEST_BYTES_PER_S


class Pool(Protocol):
    """Where a scan's jobs run. Read their futures with `outcome`."""

    @property
    def count(self) -> int:
        """How many jobs can run at once. It may change."""

    def submit(self, job: Callable[..., T], *arguments: object, timeout_s: float) -> Future[T]: ...

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None: ...


class Workers:
    """A pool on this machine, which starts with its first job."""

    def __init__(self, count: int, *, background: bool = True) -> None:
        self.count = count
        self._background = background
        self._pool: ProcessPool | None = None
        self._lock = threading.RLock()

    def submit(self, job: Callable[..., T], *arguments: object, timeout_s: float) -> Future[T]:
        with self._lock:
            # One worker's death can break Pebble's pool, which leaves the others running.
            if self._pool and not self._pool.active:
                self.close()
            self._pool = self._pool or _start_pool(self.count, self._background)
            return self._pool.schedule(job, arguments, timeout=timeout_s)

    def close(self) -> None:
        """Stop at once, abandoning the jobs under way."""
        with self._lock:
            if self._pool:
                self._pool.stop()  # type: ignore[no-untyped-call]
                self._pool.join()
                self._pool = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def outcome(future: Future[T]) -> T | BadAudioError | ReadError | CrashError:
    """A job's result, or what went wrong as a clause about its file. Raises `PoolError`."""
    match error := future.exception():
        case None:
            return future.result()
        case BadAudioError() | ReadError():
            return error
        case PoolError():
            raise error
        case TimeoutError():
            return ReadError("reading it took too long")
        # Killed from outside, as when memory runs out, which is not the file's doing.
        case ProcessExpired(exitcode=code) if -code in _KILLS:
            return ReadError("its worker was killed")
        case ProcessExpired():
            return CrashError("it crashes the decoder")
        case BrokenProcessPool():
            return ReadError("no worker could run, as `undersong doctor` may show")
        case _:
            # Our own fault, so nothing is held against the file.
            return ReadError(f"Undersong met an error of its own: {error!r}")


def _start_pool(count: int, background: bool) -> ProcessPool:
    # Unlike the standard "spawn", loky does not run the caller's script again.
    # By its class, since joblib takes over the name, and imports NumPy before we can set it up.
    context = LokyContext()
    pool = ProcessPool(count, 0, _settle_in, (background, os.getpid()), context)
    if sys.platform != "win32":
        # Ctrl-C reaches the workers too, and one that is still starting would print a traceback.
        # They inherit this mask. The first lock starts loky's tracker, which would clear it.
        context.Lock()
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            _ = pool.active  # Starts the workers.
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return pool


def _settle_in(background: bool, parent: int) -> None:
    keep_numpy_to_one_thread()
    if background:
        _yield_to_others()
    # Pebble's own handler is Python code, which a hung decoder would keep from running.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()


def _yield_to_others() -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)


def _follow(parent: int) -> None:
    """Leave no worker behind when the parent is killed."""
    if sys.platform == "win32":  # An orphan keeps its parent's id there.
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(1)
    os._exit(1)
