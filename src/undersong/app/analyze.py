"""The scan's whole analysis, for files that are in no library."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from undersong.app import jobs
from undersong.app.front.arguments import checking
from undersong.app.home import absolute
from undersong.app.workers import Workers, default_jobs, outcome, timeout_s
from undersong.connect import cue
from undersong.connect.text import BadTextError
from undersong.domain.errors import ReadError, UndersongError, cause
from undersong.domain.sound import Descriptor
from undersong.domain.tags import Tags
from undersong.domain.track import Track, assemble

Examined = tuple[jobs.Label, list[jobs.Analysis]]

# Results come out in order, so one long file must not leave the other workers idle.
_AHEAD_PER_WORKER = 16


@dataclass(frozen=True, slots=True)
class Result:
    track: Track
    descriptors: tuple[Descriptor, ...] = ()


@checking
def analyze(path: str | os.PathLike[str]) -> Track:
    """Analyse one file, whole, in this process. Raises `UndersongError` if it cannot be."""
    file = absolute(path)
    try:
        return _results(file, jobs.examine(file))[0].track
    except UndersongError as error:
        raise type(error)(cannot_analyse(file, str(error))) from error


def analyze_all(paths: Iterable[Path], workers: int | None = None) -> Iterator[Result]:
    """Analyse files in worker processes, in order: audio whole, and a cue sheet as its tracks.

    Bad data gives a `failed` track, and a file that cannot be read an `offline` one.
    """
    count = workers or default_jobs()
    running: deque[tuple[Path, Future[Examined]]] = deque()
    with Workers(count) as pool:
        for path in map(Path.absolute, paths):
            running += _start(pool, path)
            while len(running) > count * _AHEAD_PER_WORKER:
                yield from _finish(*running.popleft())
        while running:
            yield from _finish(*running.popleft())


def cannot_analyse(path: Path | str, reason: str | None) -> str:
    return f"{path} cannot be analysed ({reason}); check that it is a music file that you can play."


def _start(pool: Workers, path: Path) -> list[tuple[Path, Future[Examined]]]:
    try:
        sheets = cue.Sheets((path.name,)) if path.suffix.lower() == ".cue" else None
        return [
            (
                file,
                pool.submit(jobs.examine, file, sheets, timeout_s=timeout_s(file.stat().st_size)),
            )
            for file in (cue.files_of(path) if sheets else [path])
        ]
    except (OSError, BadTextError) as error:
        refused: Future[Examined] = Future()
        refused.set_exception(ReadError(cause(error) if isinstance(error, OSError) else error))
        return [(path, refused)]


def _finish(path: Path, future: Future[Examined]) -> list[Result]:
    result = outcome(future)
    if isinstance(result, UndersongError):
        reachable = not isinstance(result, ReadError)
        return [Result(assemble(str(path), Tags(), None, failure=str(result), reachable=reachable))]
    return _results(path, result)


def _results(path: Path, examined: Examined) -> list[Result]:
    label, analyses = examined
    return [
        Result(
            assemble(str(path), tags, x.traits, span=span, note=label.note, spoken=label.spoken),
            x.descriptors,
        )
        for (span, tags), x in zip(label.parts.items(), analyses, strict=True)
    ]
