"""Giving memory back to the system, which glibc otherwise keeps for as long as a server runs.

Fitting a mix to a large library needs hundreds of megabytes for a moment, in whichever thread.
"""

import ctypes
import gc
import sys
import time

import psutil

_M_ARENA_MAX = -8
_WORTH_RETURNING = 16 * 2**20
# A download that a browser breaks off leaves a few dozen objects in a cycle, and its last chunk
# with them. Commands put off Python's own collection until there are 100,000.
_WORTH_COLLECTING = 5000
# A collection holds up every thread.
_BETWEEN_COLLECTIONS_S = 60


class Heap:
    """Make it before any thread starts. With another C library it only collects cycles."""

    def __init__(self) -> None:
        libc = ctypes.CDLL(None) if sys.platform == "linux" else None
        self._libc = libc if hasattr(libc, "malloc_trim") else None
        self._process, self._trimmed_to = psutil.Process(), 0
        self._collected_at = time.monotonic()
        if self._libc:
            # What one thread frees, the next can then use.
            self._libc.mallopt(_M_ARENA_MAX, 1)

    def trim(self) -> None:
        """Costs next to nothing unless the process has grown."""
        rested = time.monotonic() > self._collected_at + _BETWEEN_COLLECTIONS_S
        if rested and gc.get_count()[0] > _WORTH_COLLECTING:
            gc.collect()
            self._collected_at = time.monotonic()
        if self._libc and self._process.memory_info().rss > self._trimmed_to + _WORTH_RETURNING:
            self._libc.malloc_trim(0)
            # What is still in use now may be free by the next call, so the mark rises by steps.
            left = self._process.memory_info().rss
            self._trimmed_to = min(left, self._trimmed_to + _WORTH_RETURNING)
