"""Calls to a drive that may never answer."""

import errno
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

# A call into a dead mount cannot be cancelled. Its thread is left behind, but only one a path.
_unanswered: dict[Path, threading.Thread] = {}


def patiently(call: Callable[[Path], T], path: Path, timeout_s: float) -> T:
    """The result of `call(path)`, or a `TimeoutError`, which is an `OSError` like any other."""
    answer: Future[T] = Future()

    def ask() -> None:
        try:
            answer.set_result(call(path))
        except Exception as error:  # noqa: BLE001  # raised again in the caller's thread
            answer.set_exception(error)

    deadline = time.monotonic() + timeout_s
    if thread := _unanswered.pop(path, None):
        thread.join(timeout_s)
    if thread is None or not thread.is_alive():
        thread = threading.Thread(target=ask, name=f"reading {path}", daemon=True)
        thread.start()
        thread.join(deadline - time.monotonic())
        if answer.done():
            return answer.result()
    _unanswered[path] = thread
    raise TimeoutError(errno.ETIMEDOUT, "The drive does not answer", str(path))
