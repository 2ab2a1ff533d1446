"""A track's sound and cover, for a player."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakValueDictionary

from undersong.app import copies, jobs, servers
from undersong.app.library import Library
from undersong.app.relay import Relay
from undersong.app.workers import Workers, outcome, timeout_s
from undersong.connect.patience import patiently
from undersong.domain.errors import BadAudioError, UndersongError, cause
from undersong.domain.remote import AudioFile, server_of, size_of
from undersong.domain.sound import Span
from undersong.domain.track import Status, Track
from undersong.store import drafts

if TYPE_CHECKING:
    from undersong.audio.probe import Cover
    from undersong.connect.subsonic.remote import RemoteSong

T = TypeVar("T")

# Enough for the last tracks, the present one and the next ones.
_KEPT_TRANSCODES = 6
_COVER_WITHIN_S = 10.0


class UnreachableError(UndersongError):
    def __init__(self, why: str | None = None) -> None:
        super().__init__(
            why or "That track cannot be reached; plug in its drive, or scan its folder again."
        )


class Media:
    def __init__(self, library: Library) -> None:
        self._database = library.database
        self._home = library.home.path
        self._folder: Path | None = None
        self._making, self._closing = threading.Lock(), ExitStack()
        self._workers = Workers(2, background=False)
        self._transcoding: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def audio(self, track: str, part: str | None = None) -> Path | Relay:
        """The track's file, or of one on a server, the `part` that a Range header names.

        A part of an album image is always a copy, so that its times count from its own start.
        """

        def send(copy: Track, file: "Path | RemoteSong") -> Path | Relay:
            if copy.start_s is not None:
                return self._copy(track, copy, file)
            return file if isinstance(file, Path) else Relay(file, part)

        return self._from_nearest(track, send)

    def as_flac(self, track: str) -> Path:
        """A copy that every browser can play and seek in."""
        return self._from_nearest(track, partial(self._copy, track))

    def cover(self, track: str) -> "Cover | None":
        """From the track's own files, or else from another encoding of its recording."""
        from undersong.audio.probe import cover

        found = copies.encodings(self._database, track)
        for copy in (x for x in found if x.status is not Status.OFFLINE):
            with suppress(UndersongError, OSError):
                (file,) = servers.files_at(self._database, [copy.path])
                read = partial(lambda file, _: cover(file), file)
                if picture := patiently(read, Path(copy.path), _COVER_WITHIN_S):
                    return picture
        return None

    def close(self) -> None:
        self._workers.close()
        self._closing.close()

    def _from_nearest(self, track: str, use: Callable[[Track, "Path | RemoteSong"], T]) -> T:
        """A server that fails is looked at, and if it has gone, the next copy takes its place."""
        failure: UndersongError = UnreachableError()
        # This also proves that the id is one, and not a path.
        while copy := copies.reach(self._database, track):
            try:
                servers.confirm(self._database, copy.path)
                return use(copy, *servers.files_at(self._database, [copy.path]))
            except UndersongError as error:
                if not (name := server_of(copy.path)):
                    raise
                server = servers.find(self._database, name)
                if not (gone := servers.check(self._database, server.root, hurried=True)):
                    if isinstance(error, BadAudioError):
                        raise _unplayable(copy.path, error) from None
                    raise UndersongError(server.discreet(str(error))) from None
                failure = UnreachableError(server.discreet(str(gone)))
        raise failure

    def _copy(self, track: str, copy: Track, file: AudioFile) -> Path:
        target = self._transcodes() / f"{track}.flac"
        with self._transcoding.setdefault(track, threading.Lock()):
            if not target.exists():
                self._transcode(file, target, (copy.start_s or 0.0, copy.end_s or inf))
        return target

    def _transcodes(self) -> Path:
        """A draft, so that the next command removes it if the server is killed."""
        with self._making:
            try:
                self._folder = self._folder or self._closing.enter_context(
                    drafts.folder(self._home)
                )
            except OSError as error:
                raise _unwritable(self._home, error) from error
            return self._folder

    def _transcode(self, source: AudioFile, target: Path, span: Span) -> None:
        with self._making:  # Or one thread deletes a file whose age another is about to ask.
            finished = sorted(target.parent.glob("*.flac"), key=lambda path: path.stat().st_mtime)
            for old in finished[: 1 - _KEPT_TRANSCODES]:
                with suppress(PermissionError):  # Windows deletes no file that is being sent.
                    old.unlink(missing_ok=True)
        draft = target.with_suffix(".part")
        limit_s = timeout_s(size_of(source))
        problem = outcome(
            self._workers.submit(jobs.transcode, source, draft, span, timeout_s=limit_s)
        )
        if problem is None:
            draft.replace(target)
            return
        draft.unlink(missing_ok=True)
        if isinstance(problem, OSError):
            raise _unwritable(self._home, problem)
        raise _unplayable(source, problem)


def _unwritable(home: Path, error: OSError) -> UndersongError:
    return UndersongError(
        f"{home} cannot be written ({cause(error)}); free some space on its disk."
    )


def _unplayable(file: object, problem: Exception) -> UndersongError:
    return UndersongError(f"{file} cannot be played ({problem}); scan its folder again.")
