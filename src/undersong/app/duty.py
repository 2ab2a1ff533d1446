"""Keeping a chore that is always wanted again, as during a scan, to a share of the time."""

import time


class Duty:
    """Do the chore inside `with`, so that it is timed."""

    def __init__(self) -> None:
        self._began = self._took_s = 0.0

    def rest_s(self, parts: float) -> float:
        """How long to wait still, for it to take one part in so many of the time. 0 when due."""
        return max(self._began + self._took_s * parts - time.monotonic(), 0)

    def __enter__(self) -> None:
        self._began = time.monotonic()

    def __exit__(self, *_: object) -> None:
        self._took_s = time.monotonic() - self._began
