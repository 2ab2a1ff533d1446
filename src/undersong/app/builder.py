"""Building a snapshot in a worker, so that no press waits, and the memory is given back."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from undersong.app.workers import Workers
from undersong.domain.errors import UndersongError
from undersong.store.database import Database

Build = Callable[[Database], int]
"""Saves a snapshot, and gives the stamp of the library that it shows."""

# Far longer than the largest library needs, in a worker that yields to every other program.
_HUNG_AFTER_S = 1800.0


class Builder:
    def __init__(self, database: Database) -> None:
        self._path = database.path
        self._closed: Future[None] = Future()

    def run(self, build: Build, *, background: bool = True) -> int | None:
        """Gives the stamp, or None if the worker failed. Raises `UndersongError` once closed."""
        with suppress(OSError), Workers(1, background=background) as workers:
            job = workers.submit(_build_at, self._path, build, background, timeout_s=_HUNG_AFTER_S)
            either: list[Future[Any]] = [job, self._closed]
            wait(either, return_when=FIRST_COMPLETED)
            if job.done() and not job.exception():
                return job.result()
        if self._closed.done():
            raise UndersongError("Undersong is stopping; start it again.")
        return None

    def close(self) -> None:
        """Abandon any build that is under way."""
        self._closed.set_result(None)


def _build_at(path: Path, build: Build, background: bool) -> int:
    """Those that nobody waits for take turns, since each needs over a kilobyte a track."""
    turn = FileLock(path.with_suffix(".building.lock")) if background else nullcontext()
    with turn, closing(Database(path)) as database:
        return build(database)
