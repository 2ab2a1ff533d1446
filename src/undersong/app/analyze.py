"""The scan's whole analysis, for files that are in no library."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path

from undersong.app import jobs
from undersong.app.workers import Workers, default_jobs, outcome, timeout_s
from undersong.domain.errors import ReadError, UndersongError
from undersong.domain.tags import Tags
from undersong.domain.track import Track, assemble

Examined = tuple[jobs.Label, jobs.Analysis]

# Results come out in order, so one long file must not leave the other workers idle.
_AHEAD_PER_WORKER = 16


def analyze(path: str | os.PathLike[str]) -> Track:
    """Analyse one file in this process. Raises `UndersongError` if it cannot be."""
    file = Path(path).expanduser().absolute()
    try:
        return _track(file, jobs.examine(file))
    except UndersongError as error:
        raise type(error)(cannot_analyse(file, str(error))) from error


def analyze_all(paths: Iterable[Path], workers: int | None = None) -> Iterator[Track]:
    """Analyse files in worker processes, in order.

    Bad data gives a `failed` track, and a file that cannot be read an `offline` one.
    """
    count = workers or default_jobs()
    running: deque[tuple[Path, Future[Examined]]] = deque()
    with Workers(count) as pool:
        for path in map(Path.absolute, paths):
            size = path.stat().st_size if os.access(path, os.R_OK) else 0
            running.append((path, pool.submit(jobs.examine, path, timeout_s=timeout_s(size))))
            if len(running) > count * _AHEAD_PER_WORKER:
                yield _finish(*running.popleft())
        while running:
            yield _finish(*running.popleft())


def cannot_analyse(path: Path | str, reason: str | None) -> str:
    return f"{path} cannot be analysed ({reason}); check that it is a music file that you can play."


def _finish(path: Path, future: Future[Examined]) -> Track:
    result = outcome(future)
    if isinstance(result, UndersongError):
        reachable = not isinstance(result, ReadError)
        return assemble(str(path), Tags(), None, failure=str(result), reachable=reachable)
    return _track(path, result)


def _track(path: Path, examined: Examined) -> Track:
    label, analysis = examined
    return assemble(str(path), label.tags, analysis.traits)
