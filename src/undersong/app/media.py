"""A track's sound and cover, for a player."""

import shutil
import threading
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from undersong.app import jobs, shelf
from undersong.app.library import Library
from undersong.app.workers import Workers, outcome, timeout_s
from undersong.connect.patience import patiently
from undersong.domain.errors import UndersongError, cause
from undersong.domain.sound import Span
from undersong.domain.track import Track

if TYPE_CHECKING:
    from undersong.audio.probe import Cover

# Enough for the last tracks, the present one and the next ones.
_KEPT_TRANSCODES = 6
_COVER_WITHIN_S = 10.0


class UnreachableError(UndersongError):
    def __init__(self) -> None:
        super().__init__(
            "That track cannot be reached; plug in its drive, or scan its folder again."
        )


class Media:
    def __init__(self, library: Library) -> None:
        self._database = library.database
        self._folder = library.home.transcodes
        self._workers = Workers(2, background=False)
        self._transcoding: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def audio(self, track: str, *, transcode: bool) -> Path:
        """The track's file, or a FLAC copy, which every browser can play and seek in.

        A part of an album image is always a copy, so that its times count from its own start.
        """
        copy = self._reach(track)  # This also proves that the id is one, and not a path.
        if not transcode and copy.start_s is None:
            return Path(copy.path)
        target = self._folder / f"{track}.flac"
        with self._transcoding.setdefault(track, threading.Lock()):
            if not target.exists():
                self._transcode(Path(copy.path), target, (copy.start_s or 0.0, copy.end_s or inf))
        return target

    def cover(self, track: str) -> "Cover | None":
        from undersong.audio.probe import cover

        try:
            return patiently(cover, Path(self._reach(track).path), _COVER_WITHIN_S)
        except (UndersongError, OSError):
            return None

    def close(self) -> None:
        self._workers.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _reach(self, track: str) -> Track:
        if copy := shelf.reach(self._database, track):
            return copy
        raise UnreachableError

    def _transcode(self, source: Path, target: Path, span: Span) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        finished = sorted(self._folder.glob("*.flac"), key=lambda path: path.stat().st_mtime)
        for old in finished[: 1 - _KEPT_TRANSCODES]:
            old.unlink(missing_ok=True)
        draft = target.with_suffix(".part")
        limit_s = timeout_s(source.stat().st_size)
        problem = outcome(
            self._workers.submit(jobs.transcode, source, draft, span, timeout_s=limit_s)
        )
        if problem is None:
            draft.replace(target)
            return
        draft.unlink(missing_ok=True)
        if isinstance(problem, OSError):
            raise UndersongError(
                f"{self._folder} cannot be written ({cause(problem)}); free some space on its disk."
            )
        raise UndersongError(f"{source} cannot be played ({problem}); scan its folder again.")
